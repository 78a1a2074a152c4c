"""`tablegen table difference`."""

import click

import tablegen
from tablegen.cli.options import alpha_option, size_options, threads_option
from tablegen.cli.output import Output, output_options


@click.command()
@size_options
@alpha_option
@threads_option
@output_options
def difference(na: str, nb: str, alpha: str, threads: str | None, output: Output) -> None:
    """The exact interval for A's rate less B's, for every outcome.

    \b
    Examples:
      tablegen table difference --na 10 --nb 10
      tablegen table difference --na 20,30 --nb 20,30 --alpha 0.1 -o intervals.csv
    """
    output.write(tablegen.difference_table(na, nb, alpha, threads))
