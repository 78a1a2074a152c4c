"""`tablegen table rules`."""

from typing import Any

import click

import tablegen
from tablegen.cli.options import alpha_option, option, side_option, threads_option
from tablegen.cli.output import Output, output_options


@click.command()
@option("--na", "10", "SIZES", "Runs of A, such as 10 or 10,20,50.")
@click.option("--nb", metavar="SIZES", help="Runs of B.  [default: as many as A]")
@alpha_option
@side_option("two-sided or greater.")
@threads_option
@output_options
def rules(na: str, nb: str | None, output: Output, **options: Any) -> None:
    """The true size and average power of every rule.

    \b
    Examples:
      tablegen table rules --na 15 --nb 13 --alternative greater
      tablegen table rules --na 10,20,50 -o rules.csv
    """
    output.write(tablegen.rules_table(na, nb, **options))
