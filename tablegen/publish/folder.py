"""A folder that is rebuilt without harm to the old build, or to anyone else's files."""

import filecmp
import hashlib
import logging
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike, check_replaceable, make_folder, write_file
from tablegen.publish.unlisted import own_index, unlisted_files

# They lead to the other files, so they are the first to go and the last to come.
_INDEXES = (".html", "README.md", "datapackage.json")


def manifest_name(build: str) -> str:
    """The file that lists what a build wrote. Each has its own, so builds can share a folder."""
    return ".tablegen-files" if build == "site" else f".tablegen-files-{build}"


@contextmanager
def staged(folder: PathLike, build: str, planned: Collection[str] = ()) -> Iterator[Path]:
    """An empty folder, whose files take the place of the last `build` if the block succeeds.

    `planned` names files that it will hold, so that a clash is found before any work is done.
    """
    target = make_folder(folder)
    manifest = target / manifest_name(build)
    try:
        with _alone(target), _scratch(target) as scratch:
            if manifest.exists():
                listed = set(manifest.read_text("utf-8").splitlines())
                listed -= {"README.md"} - own_index(target, build)
            else:
                listed = unlisted_files(target, build)
            _check_free(target, planned, listed, build)
            yield (stage := make_folder(scratch / "new"))
            names = {x.relative_to(stage).as_posix() for x in stage.rglob("*") if x.is_file()}
            _check_free(target, names, listed, build)
            _exchange(scratch, manifest, names, {x for x in listed if _is_within(target, x)})
    except OSError as error:
        raise InputError(
            f"Cannot build in {folder}: {error.strerror} ({error.filename}). Choose a folder "
            "that is writable and has room."
        ) from error


def _is_within(target: Path, name: str) -> bool:
    path = target / name
    inside = path.parent.resolve().is_relative_to(target.resolve())
    return inside and (path.is_file() or path.is_symlink())


def _check_free(target: Path, names: Iterable[str], listed: set[str], build: str) -> None:
    for name in sorted(names):
        if os.path.lexists(target / name) and not (name in listed and _is_within(target, name)):
            raise InputError(
                f"This would replace {target / name}, which `tablegen build {build}` did not "
                "write. Move that file, or choose another folder."
            )


def _exchange(scratch: Path, manifest: Path, new: set[str], old: set[str]) -> None:
    """Move the old files out and then the new ones in, so that the two sets never mix."""
    target, stage, attic = manifest.parent, scratch / "new", make_folder(scratch / "old")
    same = {x for x in old & new if _is_same(target / x, stage / x)}
    leaving = sorted(old - same, key=lambda name: not name.endswith(_INDEXES))
    coming = sorted(new - same, key=lambda name: name.endswith(_INDEXES))
    for name in leaving:
        check_replaceable(target / name)
        if name in new and (target / name).is_file():
            shutil.copymode(target / name, stage / name)
    moves = [(target / name, attic / str(i)) for i, name in enumerate(leaving)]
    moves += [(stage / name, target / name) for name in coming]

    begun = []
    held = old
    try:
        # Claimed first, so that the next build can mend even a power cut.
        _record(manifest, old | new)
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, destination))
            os.replace(source, destination)
        held = new
    except BaseException:
        for source, destination in reversed(begun):
            if not os.path.lexists(source):
                os.replace(destination, source)
        raise
    finally:
        _record(manifest, held)
        emptied = {parent for name in (old | new) - held for parent in Path(name).parents[:-1]}
        for parent in sorted(emptied, reverse=True):
            with suppress(OSError):
                (target / parent).rmdir()  # only if it is empty


def _is_same(old: Path, new: Path) -> bool:
    return old.is_file() and filecmp.cmp(old, new, shallow=False)


def _record(manifest: Path, names: set[str]) -> None:
    if names:
        write_file(manifest, "".join(f"{name}\n" for name in sorted(names)))
    else:
        manifest.unlink(missing_ok=True)


@contextmanager
def _scratch(target: Path) -> Iterator[Path]:
    """A folder on the disk of `target`, but outside it if possible: a kill leaves it behind."""
    real = target.resolve()
    prefix = f".tablegen-{hashlib.sha256(os.fsencode(real)).hexdigest()[:12]}-"
    outside = Path(tempfile.gettempdir()), real.parent
    for place in (*outside, real):
        for abandoned in place.glob(f"{prefix}*.part"):
            shutil.rmtree(abandoned, ignore_errors=True)
    for pieces in real.glob(".????????.part/data"):  # A site build of 0.1.0 was killed.
        shutil.rmtree(pieces.parent, ignore_errors=True)
    # Made inside, so that its files inherit the folder's group and access rights.
    scratch = real / f"{prefix}{os.urandom(8).hex()}.part"
    scratch.mkdir()
    try:
        for place in outside:
            with suppress(OSError):  # It is on another disk, or read-only.
                scratch = scratch.rename(place / scratch.name)
                break
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _alone(target: Path) -> Iterator[None]:
    """Wait for any other build in the folder. The lock ends with its process, however that ends."""
    if (lock := _try_lock(target)) is None:
        logging.getLogger("tablegen").info(f"Waiting for another build in {target}.")
    while lock is None:
        time.sleep(0.1)
        lock = _try_lock(target)
    try:
        yield
    finally:
        os.close(lock)


def _try_lock(target: Path) -> int | None:
    if sys.platform == "win32":
        try:
            return os.open(target / ".tablegen-lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            return None
    import fcntl

    lock = os.open(target, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    except OSError:  # Some cluster file systems have no locks, which is no reason to refuse.
        pass
    return lock
