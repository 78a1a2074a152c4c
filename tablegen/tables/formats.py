"""The output formats, by name and by file ending."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike
from tablegen.tables.model import Table
from tablegen.tables.printing import DEFAULT, Printing

_RENDERERS = {"md": "markdown", "tex": "latex", "html": "html", "pdf": "pdf"}
FORMATS = ("csv", *_RENDERERS, "json")


def format_of(path: PathLike) -> str:
    """The format that a file's ending names."""
    ending = Path(path).suffix.lower().lstrip(".")
    ending = {"markdown": "md", "htm": "html"}.get(ending, ending)
    if ending not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(f"Cannot tell the format of {path}. End its name in one of {endings}.")
    return ending


def render(tables: Sequence[Table], format: str, printing: Printing = DEFAULT) -> bytes:
    """The tables, one after the other, in any format but CSV."""
    renderer = import_module(f"tablegen.tables.{_RENDERERS[format]}")
    document: str | bytes = renderer.render(tuple(printing.dress(tables)), printing)
    return document.encode() if isinstance(document, str) else document
