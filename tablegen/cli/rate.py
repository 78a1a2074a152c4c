"""`tablegen rate`: one rate with its errors and intervals."""

import click

from tablegen.cli.efficiency_options import METHOD_NAMES, level_option, prior_option
from tablegen.cli.options import TAKES_NEGATIVES, typed_rates
from tablegen.cli.output import Output, json_option, output_options


@click.command(context_settings=TAKES_NEGATIVES)
@click.argument("observed", metavar="K/N", nargs=-1, required=True)
@click.option("--method", metavar="NAME", help=f"Show only one: {METHOD_NAMES}")
@level_option
@prior_option
@json_option
@output_options
def rate(
    observed: tuple[str, ...], method: str | None, level: str, prior: str | None, output: Output
) -> None:
    """Give the errors and intervals of one rate: K successes in N trials.

    If in doubt, quote the first interval, clopper-pearson.

    \b
    Examples:
      tablegen rate 9/10
      tablegen rate 400/400 --method shortest --level 1sigma
      tablegen rate 3/1e9 --json
    """
    import tablegen

    k, n = typed_rates(observed, ("k", "n"))
    output.write(tablegen.rate(k, n, method, level, prior))
