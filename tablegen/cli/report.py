"""`tablegen report`."""

import logging
from typing import Any

import click

from tablegen.cli.options import alpha_option, threads_option
from tablegen.cli.output import Output, output_options
from tablegen.cli.reading_options import success_options


@click.command()
@success_options
@click.option("--rule", metavar="RULE", help="[default: calibrated; mcnemar with --pair-by]")
@click.option("--baseline", metavar="NAME", help="Compare each method with this one only.")
@click.option(
    "--alternative",
    metavar="two-sided|greater|less",
    help="greater: above the baseline.  [default: two-sided]",
)
@alpha_option
@click.option("--correction", metavar="holm|bh|none", help="[default: holm]")
@click.option("--family", metavar="table|problem", help="What is corrected over.  [default: table]")
@click.option("--layout", metavar="grid|pairs", help="pairs lists p-values.  [default: grid]")
@click.option("--cells", metavar="counts|rate|interval", help="[default: counts]")
@click.option(
    "--transpose/--no-transpose", default=None, help="Methods in rows.  [default: what fits]"
)
@click.option("--raw-labels", is_flag=True, help="Labels are your own LaTeX: do not escape them.")
@threads_option
@output_options
def report(source: Any, output: Output, **options: Any) -> None:
    """Turn a results file into a table for a paper.

    FILE is CSV, TSV, .xlsx or JSON Lines, or - for standard input. It has a row for each run, or
    counts; a column of method names, or a column for each method. Columns with usual names need no
    options. COLUMNS are one or more names, with commas between them. CSV output lists every
    comparison.

    \b
    Examples:
      tablegen report results.csv -o table.tex
      tablegen report results.xlsx --baseline GA --cells interval
      tablegen report runs.jsonl --method solver,preset --pair-by seed
      tablegen report rates.csv --percent --runs 30 --layout pairs
    """
    from tablegen.reports.results.report import report

    result = report(source, **{name: value for name, value in options.items() if value is not None})
    output.write(result)
    output.stream.flush()
    if advice := result.advice():
        logging.getLogger("tablegen").info(advice)
