"""`tablegen table stopping` and `tablegen plot stopping`."""

from typing import Any

import click

import tablegen
from tablegen.cli.options import alpha_option, option, side_option, stacked
from tablegen.cli.output import Output, figure_option, output_options

_table_options = stacked(
    option("--n", "30", "N", "The most runs each; with --paired, the most discordant pairs."),
    alpha_option,
    side_option("two-sided, or greater (only A can win)."),
    click.option("--paired", is_flag=True, help="Both methods are run on the same cases."),
)


@click.command("stopping")
@_table_options
@output_options
def table(output: Output, **options: Any) -> None:
    """A table to read after every run: stop, go on or give up.

    Fix the most runs before the first one.

    \b
    Examples:
      tablegen table stopping --n 30 -o bench.pdf
      tablegen table stopping --n 200 --alternative greater -o table.csv
      tablegen table stopping --n 50 --paired
    """
    output.write(tablegen.stopping_table(**options))


@click.command("stopping")
@click.argument("a", metavar="[A B]", default="")
@click.argument("b", metavar="", default="")
@_table_options
@figure_option
def plot(**options: Any) -> Any:
    """A stopping table's boundaries, with your path on them.

    A and B are each method's runs in order, 1 for a success and 0 for a failure.

    \b
    Example:
      tablegen plot stopping 1110111111 0100010000 --n 30 -o path.pdf
    """
    from tablegen.plots.stopping import stopping_figure

    return stopping_figure(**options)
