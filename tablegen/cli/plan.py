"""`tablegen plan` and `tablegen table runs`."""

from typing import Any

import click

import tablegen
from tablegen.cli.options import (
    TAKES_NEGATIVES,
    alpha_option,
    alternative_option,
    margin_option,
    option,
    positional,
    rule_option,
    side_option,
    threads_option,
)
from tablegen.cli.output import Output, json_option, output_options


@click.command(context_settings=TAKES_NEGATIVES)
@click.argument("rates", metavar="[P_A] P_B", nargs=-1, required=True)
@click.option("--power", metavar="CHANCE", help="The chance of a verdict.  [default: 0.8]")
@click.option("--na", "n_a", metavar="N", help="Runs of A, or the pairs.")
@click.option("--nb", "n_b", metavar="N", help="Runs of B.  [default: as many as A]")
@click.option("--ratio", metavar="R", help="Runs of B for each run of A.  [default: 1]")
@rule_option
@alternative_option
@alpha_option
@click.option("--paired", is_flag=True, help="Both methods are run on the same cases.")
@click.option(
    "--discordant",
    metavar="CHANCE",
    help="That a pair disagrees.  [default: as if its two runs were independent]",
)
@margin_option
@click.option("--stopping", is_flag=True, help="Plan for a table that is read after every run.")
@threads_option
@json_option
@output_options
def plan(rates: tuple[str, ...], output: Output, **options: Any) -> None:
    """Find the runs needed, the power, or the difference that can be detected.

    P_A and P_B are the true success rates that you suppose, such as 0.9 or 90%.

    \b
    Examples:
      tablegen plan 0.9 0.5                  the runs needed for 80% power
      tablegen plan 0.9 0.5 --na 10 --nb 12  the power with these runs
      tablegen plan 0.5 --na 30              the rates that 30 runs tell from 0.5
      tablegen plan 0.9 0.9 --margin 0.1     the runs to show that A is no worse
      tablegen plan 0.9 0.7 --paired --discordant 0.25
      tablegen plan 0.9 0.5 --stopping       the most runs to allow, and those to expect
    """
    result = tablegen.plan(*positional(rates), **options)
    (output.write if output.asked_for else output.say)(result)


@click.command()
@click.option("--rates", metavar="RATES", help="With commas.  [default: 0.1,0.2,…,0.9,0.95,1]")
@option("--power", "0.8", "CHANCE", "The chance of a verdict.")
@option("--rule", "calibrated", "RULE", "Any rule for two independent rates.")
@side_option("two-sided or greater.")
@alpha_option
@threads_option
@output_options
def runs(rates: str | None, output: Output, **options: Any) -> None:
    """Runs needed, by the two true rates.

    \b
    Example:
      tablegen table runs --rates 50%,70%,90% --power 0.9
    """
    from tablegen.planning.results.runs_table import RATES

    output.write(tablegen.runs_table(rates or RATES, **options))
