"""`tablegen values`."""

from typing import Any

import click

import tablegen
from tablegen.basics.errors import InputError
from tablegen.cli.options import size_options, table_side_option, threads_option
from tablegen.cli.output import check_ending, opened


@click.command()
@click.argument("rule")
@size_options
@table_side_option
@threads_option
@click.option("-o", "--output", "path", metavar="FILE", help="Write a .csv file.")
@click.option("--format", metavar="csv", help="The only format.")
def values(
    rule: Any,
    na: str,
    nb: str,
    alternative: Any,
    threads: str | None,
    path: str | None,
    format: str | None,
) -> None:
    """Write a rule's value for every outcome, as CSV.

    For taillard that is max S and the p where it peaks; for the other rules, the p-value.
    `tablegen table --help` lists the rules.

    \b
    Examples:
      tablegen values taillard -o max-s.csv
      tablegen values calibrated --na 10 --nb 10 --alternative two-sided
    """
    only = "Values come as CSV only. For print, use tablegen table."
    if (format or "csv").lower() != "csv":
        raise InputError(only)
    try:
        check_ending(path, "csv")
    except InputError as error:
        raise InputError(f"{error} {only}") from None
    result = tablegen.values(rule, na, nb, alternative, threads)
    with opened(path) as stream:
        stream.writelines(result.chunks("csv"))
