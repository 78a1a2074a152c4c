"""`tablegen report`."""

import logging
from typing import Any

import click

from tablegen.cli.options import alpha_option, threads_option
from tablegen.cli.output import Output, output_options

_COLUMNS: dict[str, Any] = {"metavar": "COLUMNS", "multiple": True}


@click.command()
@click.argument("file")
@click.option("--method", **_COLUMNS, help="What names the method.")
@click.option("--problem", **_COLUMNS, help="What names the problem; none adds them all up.")
@click.option("--success", metavar="COLUMN", help="Outcomes, counts, or cells such as 9/10.")
@click.option("--runs", metavar="COLUMN|N", help="The number of runs.")
@click.option("--methods", **_COLUMNS, help="The results, if each method has a column.")
@click.option("--problems", **_COLUMNS, help="The results, if each problem has a column.")
@click.option("--percent", is_flag=True, help="The results are percentages of the runs.")
@click.option("--proportion", is_flag=True, help="The results are rates from 0 to 1.")
@click.option("--pool", is_flag=True, help="Add up counts that repeat a problem and method.")
@click.option("--pair-by", **_COLUMNS, help="What matches runs, for McNemar's test.")
@click.option("--encoding", metavar="NAME", help="A code page, such as cp1251.")
@click.option("--sheet", metavar="NAME", help="The worksheet, if a workbook has several.")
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
def report(file: str, output: Output, **options: Any) -> None:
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

    given = {name: value for name, value in options.items() if value not in (None, ())}
    result = report(file, **given)
    output.write(result)
    output.stream.flush()
    if advice := result.advice():
        logging.getLogger("tablegen").info(advice)
