"""The options for how `report` and `means` read files, and the commands that a stop offers."""

import os
import shlex
from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from tablegen.cli.options import Decorator, stacked

Command = Callable[..., Any]

_COLUMNS: dict[str, Any] = {"metavar": "COLUMNS", "multiple": True}

_FILES = click.argument("source", metavar="FILE...", nargs=-1, required=True)
_SUCCESSES = (
    click.option("--method", **_COLUMNS, help="What names the method.  [default: or the paths]"),
    click.option("--problem", **_COLUMNS, help="What names the problem; none adds them all up."),
    click.option("--success", metavar="COLUMN", help="Outcomes, counts, or cells such as 9/10."),
    click.option("--success-if", metavar="EXPR", help='A success, as in "best <= 1.01 * optimum".'),
    click.option(
        "--runs",
        metavar="COLUMNS|N",
        multiple=True,
        help="The number of runs, or one for each method or problem.",
    ),
    click.option("--methods", **_COLUMNS, help="The results, if each method has a column."),
    click.option("--problems", **_COLUMNS, help="The results, if each problem has a column."),
    click.option("--percent", is_flag=True, help="The results are percentages of the runs."),
    click.option("--proportion", is_flag=True, help="The results are rates from 0 to 1."),
    click.option(
        "--counts", is_flag=True, help="The results are counts, though they look like rates."
    ),
    click.option("--pair-by", **_COLUMNS, help="The items or seeds that the methods share."),
)
_MEASUREMENTS = (
    click.option(
        "--value",
        metavar="COLUMN",
        multiple=True,
        help="The measurements. Twice for a column a group.",
    ),
    click.option("--group", metavar="COLUMN", help="The column that names each row's group."),
    click.option(
        "--only", metavar="NAME", multiple=True, help="A group to use. Twice to pick and order two."
    ),
    click.option("--pair-by", metavar="COLUMN", help="The column that pairs the rows."),
)
_ROWS = (
    click.option("--where", metavar="EXPR", help='The rows that count, as in "size >= 20".'),
    click.option("--keep", metavar="first|last", help="Of rows that repeat a run, keep one."),
    click.option("--pool", is_flag=True, help="Rows that repeat are further runs: add them up."),
    click.option("--all-rows", is_flag=True, help="Every row is data, even one like a total."),
    click.option("--records", metavar="KEY", help="Where the rows lie in nested JSON."),
    click.option("--encoding", metavar="NAME", help="A code page, such as cp1251."),
    click.option("--sheet", metavar="NAME", help="The worksheet, or a Markdown table's number."),
)


def _with(*options: Decorator) -> Decorator:
    """Add the options. The command gets `source`, and the others, less lists that are empty."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(source: tuple[str, ...], **arguments: Any) -> Any:
            from tablegen.reading.stops import Stop

            given = {name: value for name, value in arguments.items() if value != ()}
            try:
                return command(source=source[0] if len(source) == 1 else list(source), **given)
            except Stop as stop:
                stop.spell_out(_command_with)
                raise

        return stacked(_FILES, *options, *_ROWS)(run)

    return decorate


success_options = _with(*_SUCCESSES)
measurement_options = _with(*_MEASUREMENTS)


def _command_with(changes: dict[str, Any]) -> str:
    """The command that is running, with these changes, as a shell takes it."""
    from tablegen.reading.stops import changed

    context = click.get_current_context()
    typed = {
        name: value
        for name, value in context.params.items()
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }
    files = changes.get("source", typed["source"])
    words = ["tablegen", *context.command_path.split(" ")[-_depth(context) :]]
    words += [os.path.join(".", file) if file[1:] and file[0] == "-" else file for file in files]
    options = {p.name: p for p in context.command.params if isinstance(p, click.Option)}
    for name, value in changed(typed, changes).items():
        option = options[name]
        if option.is_flag:
            words += option.opts[:1] if value else option.secondary_opts
            continue
        values = list(map(str, value if isinstance(value, list | tuple) else [value]))
        if (option.metavar or "").startswith("COLUMNS") and "," not in "".join(values):
            values = [",".join(values)]
        words += [word for text in values for word in (option.opts[0], text)]
    return " ".join(map(_quoted, words))


def _depth(context: click.Context) -> int:
    return 0 if context.parent is None else 1 + _depth(context.parent)


def _quoted(word: str) -> str:
    """Double quotes read better round 'text', where no shell would expand what is inside."""
    if "'" in word and not set(word.replace("!=", "")) & set('"$`\\!'):
        return f'"{word}"'
    return shlex.quote(word)
