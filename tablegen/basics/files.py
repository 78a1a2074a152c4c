"""Files that are replaced whole or not at all, and never if they are an input."""

import os
import platform
import re
import shutil
import stat
import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from tablegen.basics.errors import InputError

PathLike = str | os.PathLike[str]
Chunks = Iterable[bytes | memoryview]

_DRAFT_ENDING = re.compile(r"(\d{1,9})\.[0-9a-f]{8}\.part")
_MOST_LINKS = 40

# What this process has read, and what it is writing now, by the marks of `_marks`.
_inputs: dict[Hashable, str] = {}
_outputs: list[tuple[PathLike, set[Hashable]]] = []


@contextmanager
def opened_input(path: PathLike) -> Iterator[BinaryIO]:
    """Open a user's file, or standard input for `-`. No output of this process may land on it."""
    name = "standard input" if path == "-" else os.fspath(path)
    if path == "-" and sys.stdin is None:
        raise InputError("Standard input is closed. Pipe the results in, or name their file.")
    file = os.path.expanduser(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(file, "rb") as stream:
            _inputs.update(dict.fromkeys(_marks(stream if path == "-" else file), name))
            for output in _outputs:
                _check_no_input(*output)
            yield stream
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from None


def guard_piped(copy: IO[bytes], name: str) -> None:
    """Refuse an output that holds just what came down a pipe, as after `cat in.csv |`."""
    size = copy.seek(0, os.SEEK_END)
    for path, marks in _outputs:
        if marks and os.path.isfile(path) and 0 < size == os.path.getsize(path):
            copy.seek(0)
            with open(path, "rb") as stream:
                if all(x == copy.read(len(x)) for x in iter(lambda: stream.read(1 << 20), b"")):
                    _inputs.update(dict.fromkeys(marks, name))
            _check_no_input(path, marks)


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    if sys.stdout is None:
        raise InputError("Standard output is closed. Open it, or write a file with -o.")
    with _guarded("standard output", sys.stdout):
        yield sys.stdout.buffer
    sys.stdout.flush()


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` only if the block ends without an error."""
    path = os.path.expanduser(path)
    with _explained(path), _guarded(path, path):
        if is_stream(path):
            # Opened anew, the file behind /dev/stdout would be emptied.
            number = _descriptor(path)
            with open(path if number is None else os.dup(number), "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        prefix = f".{target.name[:50]}.{platform.node()[:64]}."
        _remove_abandoned(target.parent, prefix)
        draft = target.with_name(f"{prefix}{os.getpid()}.{os.urandom(4).hex()}.part")
        check_replaceable(target)
        try:
            with open(draft, "xb") as stream:
                yield stream
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def check_replaceable(path: Path) -> None:
    """Raise if there is a file that is an input, or whose write protection a rename would miss."""
    if path.exists():
        _check_no_input(path, _marks(path))
        open(path, "ab").close()


def is_stream(path: PathLike) -> bool:
    """Whether a path names a pipe, a device or an open file such as /dev/stdout."""
    special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return special or _descriptor(path) is not None


def write_file(path: PathLike, content: str | Chunks) -> None:
    """Replace `path` with text, as UTF-8, or with a stream of bytes."""
    with replacing(path) as stream:
        stream.writelines([content.encode()] if isinstance(content, str) else content)


def make_folder(path: PathLike) -> Path:
    """Create a folder and its parents, if they are missing."""
    path = os.path.expanduser(path)  # make passes OUT=~/tables on as it is
    with _explained(path):
        os.makedirs(path, exist_ok=True)
    return Path(path)


def _marks(file: str | Path | IO[Any]) -> set[Hashable]:
    """What a regular file is known by: its real path, and its state under any other name."""
    try:
        status = os.stat(file) if isinstance(file, str | Path) else os.fstat(file.fileno())
    except (OSError, ValueError):  # There is no such file, or the stream lies in memory.
        return set()
    if not stat.S_ISREG(status.st_mode):
        return set()
    # The number of a deleted file is used again, so it does not stand alone.
    state = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
    return {state, os.path.realpath(file)} if isinstance(file, str | Path) else {state}


def _check_no_input(name: PathLike, marks: set[Hashable]) -> None:
    for mark in marks & _inputs.keys():
        raise InputError(
            f"Cannot write {name}: it is the same file as the input, {_inputs[mark]}. "
            "Choose another name for the output."
        )


@contextmanager
def _guarded(name: PathLike, file: str | IO[Any]) -> Iterator[None]:
    """Refuse an output that has been read, or that is read while the block runs."""
    output = name, _marks(file)
    _check_no_input(*output)
    _outputs.append(output)
    try:
        yield
    finally:
        _outputs.remove(output)


def _descriptor(path: PathLike) -> int | None:
    """The number of the open file that a path leads to, by way of /dev/fd."""
    link = Path(path)
    for _ in range(_MOST_LINKS):
        if link.name.isdecimal() and os.path.realpath(link.parent) == os.path.realpath("/dev/fd"):
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Delete the drafts of a file that killed processes on this machine left; they can be huge."""
    if os.name != "posix":
        return
    with suppress(OSError):
        for name in os.listdir(folder):
            found = name.startswith(prefix) and _DRAFT_ENDING.fullmatch(name, len(prefix))
            try:
                if found:
                    os.kill(int(found[1]), 0)  # Signal 0 only asks whether the process lives.
            except ProcessLookupError:
                (folder / name).unlink()


@contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except FileNotFoundError as error:
        raise InputError(
            f"Cannot write {path}: its folder does not exist. Create it, or choose another path."
        ) from error
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Choose a path that is writable and has room."
        ) from error
