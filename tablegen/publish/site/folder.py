"""A folder that is rebuilt without harm to the old build, or to anyone else's files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike, make_folder, write_file

MANIFEST = ".tablegen-files"  # the files that builds wrote, one a line


@contextmanager
def staged(folder: PathLike) -> Iterator[Path]:
    """An empty folder, whose files move into `folder` only if the block ends without an error."""
    target = make_folder(folder)
    try:
        manifest = target / MANIFEST
        ours = set(manifest.read_text("utf-8").splitlines()) if manifest.exists() else set()
        _check_free(target, ["index.html"], ours)  # the likeliest clash, before any work is done
        with TemporaryDirectory(".part", ".", target) as stage:
            yield Path(stage)
            _move(Path(stage), target, ours)
    except OSError as error:
        raise InputError(
            f"Cannot write the site to {folder}: {error.strerror} ({error.filename}). Choose a "
            "folder that is writable and has room."
        ) from error


def _move(stage: Path, target: Path, ours: set[str]) -> None:
    names = {path.relative_to(stage).as_posix() for path in stage.rglob("*") if path.is_file()}
    _check_free(target, names, ours)
    # Claimed first, so that a build that stops half way through can be run again.
    _record(target, ours | names)
    for name in sorted(names, key=lambda name: name.endswith(".html")):
        make_folder((target / name).parent)
        os.replace(stage / name, target / name)
    for name in ours - names:
        path = target / name
        if path.is_file() and path.resolve().is_relative_to(target.resolve()):
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()  # only if empty
    _record(target, names)


def _check_free(target: Path, names: Iterable[str], ours: set[str]) -> None:
    for name in sorted(set(names) - ours):
        if os.path.lexists(target / name):
            raise InputError(
                f"The site would replace {target / name}, which no build of it wrote. Move that "
                "file, or choose another folder."
            )


def _record(target: Path, names: set[str]) -> None:
    write_file(target / MANIFEST, "".join(f"{name}\n" for name in sorted(names)))
