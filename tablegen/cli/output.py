"""The options that say where a command's output goes, and in what format."""

import os
import re
import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import wraps
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from tablegen.basics.errors import InputError, choose

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tablegen.tables.model import Table

# A result, the options of its view, and those of its print.
Collected = tuple[Any, dict[str, Any], dict[str, Any]]

_COLLECTED = "tablegen.collected"
_ALIASES = {"markdown": "md", "latex": "tex", "htm": "html"}
_TELLING_ENDINGS = {
    *("md", "csv", "tex", "html", "pdf", "json"),
    *("tsv", "jsonl", "xlsx", "xls", "ods", "docx", "parquet", "xml", "gz", "zip"),
    *("png", "svg", "jpg", "jpeg", "eps"),
}


@dataclass(frozen=True)
class Output:
    stream: BinaryIO
    format: str
    asked_for: bool  # an option says that a table is wanted, or how
    printing: dict[str, Any]  # the keywords that every printed table takes

    def write(self, result: Any, **options: Any) -> None:
        """Write a `Result`."""
        self.stream.writelines(result.chunks(self.format, **self.printing, **options))

    def say(self, words: object) -> None:
        self.stream.write(f"{words}\n".encode())


@dataclass(frozen=True)
class _Collector(Output):
    """Takes a command's results in place of its output."""

    results: list[Collected]

    def write(self, result: Any, **options: Any) -> None:
        self.results.append((result, options, self.printing))


def collected(context: click.Context) -> list[Collected]:
    """Run the command of a context, and give what it would write."""
    results: list[Collected] = []
    with context:
        context.meta[_COLLECTED] = results
        context.command.invoke(context)
    return results


def tables_of(command: str) -> list["Table"]:
    """Run one of our commands, such as `table t --df 1-30`, for the tables that it would print."""
    from tablegen.tables.printing import Printing

    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"Cannot read {command} as a command: {error}.") from error
    root = click.get_current_context().find_root()
    name, *arguments = words[words[0] == root.info_name :] or [""]
    found = root.command.get_command(root, name)  # type: ignore[attr-defined]
    tables: list[Table] = []
    if found and name not in ("build", "plot", "cite", "values"):
        for result, view, printing in collected(found.make_context(name, arguments, parent=root)):
            tables += Printing(**printing).dress(result.view(**view).tables())
    if not tables:
        raise InputError(f"{command} prints no table. Give a command such as: table t --df 1-30")
    return tables


def opened(path: str | None) -> AbstractContextManager[BinaryIO]:
    """Standard output, or a file that is replaced only when the block succeeds."""
    from tablegen.basics.files import replacing, standard_output

    return standard_output() if path is None else replacing(path)


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add -o, --format and the options of a printed table, and pass on `output: Output`.

    The file is opened before the command runs, so a bad path fails before any long work.
    """

    @click.option(
        "-o",
        "--output",
        "path",
        metavar="FILE",
        help="Write .md, .csv, .tex, .html, .pdf or .json.",
    )
    @click.option("--format", metavar="md|csv|tex|html|json", help="[default: from -o, or else md]")
    @click.option("--standalone", is_flag=True, help="Make a whole LaTeX or HTML document.")
    @click.option("--caption", metavar="TEXT", help="Your own caption; ours moves to a note.")
    @click.option("--label", metavar="NAME", help="The name for \\ref, such as tab:results.")
    @click.option("--width", metavar="WIDTH", help="column, text, page, slide, or such as 84mm.")
    @click.option("--bare", is_flag=True, help="The grid alone: no float, caption or notes.")
    @wraps(command)
    def run(path: str | None, format: str | None, **arguments: Any) -> None:
        from tablegen.tables.printing import KEYWORDS, Printing

        chosen = _chosen_format(path, format, arguments.pop("as_json", False))
        printing = {name: arguments.pop(name) for name in (*KEYWORDS, "standalone")}
        checked = Printing(**printing)
        if (results := click.get_current_context().meta.get(_COLLECTED)) is not None:
            command(output=_Collector(BytesIO(), "pdf", True, printing, results), **arguments)
            return
        if chosen in ("csv", "json"):
            checked.refuse_for(chosen)
        if chosen == "pdf":
            from tablegen.tables.pdf import find_pdflatex

            find_pdflatex()
        with opened(path) as stream:
            asked_for = any((path, format, chosen == "json", *printing.values()))
            printing["command"] = _typed_command()
            command(output=Output(stream, chosen, asked_for, printing), **arguments)

    return run


# Goes above `output_options`, for a result that has `to_dict`.
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Give every number, unrounded, as JSON."
)


def figure_option(draw: Callable[..., "Figure"]) -> Callable[..., None]:
    """Add -o, and save there the figure that `draw` returns."""

    @click.option(
        "-o", "--output", "path", required=True, metavar="FILE", help="Write .pdf, .svg or .png."
    )
    @wraps(draw)
    def run(path: str, **arguments: Any) -> None:
        from tablegen.plots.figure import figure_format, save_figure

        figure_format(path)
        save_figure(draw(**arguments), path)

    return run


def check_ending(path: str | None, format: str) -> None:
    """Refuse a name that promises another format. An ending such as .txt promises none."""
    ending = _ending(path)
    if ending != format and ending in _TELLING_ENDINGS:
        raise InputError(
            f"The output is {format}, but {path} is named as {ending}. End its name in .{format}."
        )


def _typed_command() -> str:
    """A paper's source is often public, so a path shows nothing above the working folder."""
    words = []
    for word in click.get_current_context().obj or ():
        path = re.sub(r"^(--[\w-]+=|-o)", "", word)
        flag = word.removesuffix(path)
        if os.path.isabs(path) and os.path.isdir(os.path.dirname(path)):
            inside = Path(path).is_relative_to(Path.cwd())
            path = str(Path(path).relative_to(Path.cwd())) if inside else Path(path).name
        words.append(flag + path)
    return shlex.join(["tablegen", *words])


def _ending(path: str | None) -> str:
    ending = os.path.splitext(path or "")[1].lower().lstrip(".")
    return _ALIASES.get(ending, ending)


def _chosen_format(path: str | None, format: str | None, as_json: bool) -> str:
    from tablegen.basics.files import is_stream
    from tablegen.tables.formats import FORMATS, format_of

    if format:
        chosen = choose(_ALIASES.get(format.lower(), format), FORMATS, "format")
        if as_json and chosen != "json":
            raise InputError(f"--json and --format {format} ask for two formats. Leave one out.")
    elif as_json:
        chosen = "json"
    else:
        chosen = format_of(path) if path and not is_stream(path) else "md"
    check_ending(path, chosen)
    return chosen
