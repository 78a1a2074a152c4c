"""`tablegen report` and `tablegen plot report`."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

import tablegen
from tablegen.cli.options import alpha_option, given, stacked, threads_option
from tablegen.cli.output import Output, figure_option, json_option, output_options
from tablegen.cli.reading_options import success_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_FAILURES = 20

_shared_options = stacked(
    success_options,
    click.option("--rule", metavar="RULE", help="[default: calibrated; mcnemar with --pair-by]"),
    click.option("--baseline", metavar="NAME", help="Compare each method with this one only."),
    click.option("--margin", metavar="D", help="Test for no worse than the baseline by D, as 0.1."),
    click.option(
        "--alternative",
        metavar="two-sided|greater|less",
        help="greater: above the baseline.  [default: two-sided]",
    ),
    alpha_option,
    click.option("--correction", metavar="holm|bh|none", help="[default: holm]"),
    click.option(
        "--family", metavar="table|problem", help="What is corrected over.  [default: table]"
    ),
    click.option("--rename", metavar="OLD=NEW", multiple=True, help="A method's name in print."),
    click.option("--order", metavar="NAMES", multiple=True, help="The methods that come first."),
    threads_option,
)


def _exits_on_failures(command: Callable[..., None]) -> Callable[..., None]:
    """Goes above `output_options`, so that the file is written before the command fails."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        failures: list[str] = []
        command(failures=failures, **arguments)
        if more := failures[_MOST_FAILURES:]:
            failures[_MOST_FAILURES:] = [f"and {len(more):,} more"]
        if failures:
            logging.getLogger("tablegen").error("\n".join(failures))
            click.get_current_context().exit(1)

    return run


@click.command()
@_shared_options
@click.option(
    "--layout",
    metavar="grid|pairs|overall",
    help="pairs lists p-values; overall, the verdicts over all problems.  [default: grid]",
)
@click.option("--cells", metavar="counts|percent|rate|interval", help="[default: counts]")
@click.option("--intervals", is_flag=True, help="List each difference with its exact interval.")
@click.option(
    "--transpose/--no-transpose", default=None, help="Methods in rows.  [default: what fits]"
)
@click.option("--raw-labels", is_flag=True, help="Labels are your own LaTeX: do not escape them.")
@click.option("--fail-if", metavar="worse", help="Exit 1 if a method is worse than the baseline.")
@_exits_on_failures
@json_option
@output_options
def report(output: Output, failures: list[str], **options: Any) -> None:
    """Turn results into a table for a paper, with verdicts on each problem and over all.

    FILE is CSV, TSV, JSON, JSON Lines, Parquet, .xlsx or Markdown; several of them; a folder; or -
    for standard input. It has a row for each run, or counts; a column of method names, or a column
    for each method. Columns with usual names need no options. COLUMNS and NAMES are one or more
    names, with commas between them. CSV output lists every comparison.

    \b
    Examples:
      tablegen report results.csv -o table.tex
      tablegen report results.csv --layout overall
      tablegen report results.xlsx --baseline GA --cells interval
      tablegen report runs.jsonl --method solver,preset --pair-by seed
      tablegen report old.jsonl new.jsonl --baseline old --margin 0.05 --fail-if worse
    """
    result = tablegen.report(**given(options))
    output.write(result)
    output.stream.flush()
    if advice := result.advice():
        logging.getLogger("tablegen").info(advice)
    failures += result.failures


@click.command("report")
@_shared_options
@click.option(
    "--kind",
    default="rates",
    metavar="rates|forest",
    show_default=True,
    help="Rates with their letters, or differences with the overall line.",
)
@figure_option
def plot_report(kind: Any, **options: Any) -> "Figure":
    """Draw a results file, one column of a paper wide. It is read and tested as by `report`.

    \b
    Examples:
      tablegen plot report results.csv -o rates.pdf
      tablegen plot report results.csv --kind forest --baseline GA -o forest.pdf
    """
    from tablegen.plots.report import report_figure

    return report_figure(tablegen.report(**given(options)), kind)
