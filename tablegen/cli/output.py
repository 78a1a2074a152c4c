"""The options that say where a command's output goes, and in what format."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, BinaryIO

import click

if TYPE_CHECKING:
    from tablegen.api.printable import Printable


@dataclass(frozen=True)
class Output:
    stream: BinaryIO
    format: str
    standalone: bool
    asked_for: bool  # -o or --format was given

    def write(self, result: "Printable", **options: Any) -> None:
        self.stream.writelines(result.chunks(self.format, self.standalone, **options))


@contextmanager
def opened(path: str | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that is replaced only when the block succeeds."""
    from tablegen.basics.files import replacing

    if path is None:
        yield sys.stdout.buffer
        sys.stdout.flush()
    else:
        with replacing(path) as stream:
            yield stream


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add -o, --format and --standalone, and pass them on as `output: Output`.

    The file is opened before the command runs, so a bad path fails before any long work.
    """

    @click.option(
        "-o", "--output", "path", metavar="FILE", help="Write .md, .csv, .tex, .html or .pdf."
    )
    @click.option("--format", metavar="md|csv|tex|html", help="[default: from -o, or else md]")
    @click.option("--standalone", is_flag=True, help="Make a whole LaTeX or HTML document.")
    @wraps(command)
    def run(path: str | None, format: str | None, standalone: bool, **arguments: Any) -> None:
        from tablegen.basics.errors import choose
        from tablegen.render.formats import FORMATS, format_of

        if format:
            chosen = choose(
                {"markdown": "md", "latex": "tex"}.get(format, format), FORMATS, "format"
            )
        else:
            chosen = format_of(path) if path else "md"
        with opened(path) as stream:
            command(output=Output(stream, chosen, standalone, bool(path or format)), **arguments)

    return run
