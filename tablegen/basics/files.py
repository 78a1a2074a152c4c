"""Files that are replaced whole or not at all."""

import os
import platform
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tablegen.basics.errors import InputError

PathLike = str | os.PathLike[str]
Chunks = Iterable[bytes | memoryview]

_DRAFT_ENDING = re.compile(r"(\d{1,9})\.[0-9a-f]{8}\.part")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` only if the block ends without an error."""
    path = os.path.expanduser(path)
    with _explained(path):
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device cannot be replaced, and a folder gives its own error.
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        prefix = f".{target.name[:50]}.{platform.node()[:64]}."
        _remove_abandoned(target.parent, prefix)
        draft = target.with_name(f"{prefix}{os.getpid()}.{os.urandom(4).hex()}.part")
        if target.exists():
            open(target, "ab").close()  # A rename would ignore write protection.
        try:
            with open(draft, "xb") as stream:
                yield stream
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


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
