"""`tablegen table mcnemar`."""

from typing import Any

import click

import tablegen
from tablegen.cli.options import alphas_option, option
from tablegen.cli.output import Output, output_options


def _command(rule: Any, summary: str) -> click.Command:
    example = f"tablegen table {rule} --n 1-50 --alternative two-sided -o paired.tex"

    @click.command(rule, help=f"{summary}\n\n\b\nExample:\n  {example}")
    @option("--n", "1-100", "SIZES", "The numbers of pairs on which the methods disagree.")
    @alphas_option("0.05,0.01")
    @click.option("--alternative", metavar="SIDE", help="greater or two-sided.  [default: both]")
    @output_options
    def table(n: str, alpha: str, alternative: Any, output: Output) -> None:
        output.write(tablegen.mcnemar_table(n, alpha, alternative, rule))

    return table


mcnemar = _command("mcnemar", "Critical counts for paired runs (the sign test).")
mcnemar_midp = _command("mcnemar-midp", "The same by mid-p, which does not hold its level.")
