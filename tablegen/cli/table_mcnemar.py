"""`tablegen table mcnemar`."""

import click

from tablegen.cli.options import alphas_option, option
from tablegen.cli.output import Output, output_options


@click.command()
@option("--n", "1-100", "SIZES", "The numbers of pairs on which the methods disagree.")
@alphas_option("0.05,0.01")
@click.option("--alternative", metavar="SIDE", help="greater or two-sided.  [default: both]")
@option("--rule", "mcnemar", "RULE", "mcnemar, which is exact, or mcnemar-midp.")
@output_options
def mcnemar(n: str, alpha: str, alternative: str | None, rule: str, output: Output) -> None:
    """Critical counts for paired runs (the sign test).

    \b
    Example:
      tablegen table mcnemar --n 1-50 --alternative two-sided -o paired.tex
    """
    import tablegen

    output.write(tablegen.mcnemar_table(n, alpha, alternative, rule))
