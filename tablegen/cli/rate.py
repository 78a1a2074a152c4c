"""`tablegen rate`: one rate with its errors and intervals."""

import click

from tablegen.cli.efficiency_options import METHOD_NAMES, level_option, prior_option
from tablegen.cli.output import Output, output_options


@click.command()
@click.argument("observed", metavar="K/N")
@click.option("--method", metavar="NAME", help=f"Show only one: {METHOD_NAMES}")
@level_option
@prior_option
@click.option("--json", "as_json", is_flag=True, help="Give every number, unrounded, as JSON.")
@output_options
def rate(
    observed: str, method: str | None, level: str, prior: str | None, as_json: bool, output: Output
) -> None:
    """Give the errors and intervals of one rate: K successes in N trials.

    If in doubt, quote the first interval, clopper-pearson.

    \b
    Examples:
      tablegen rate 9/10
      tablegen rate 400/400 --method shortest --level 1sigma
      tablegen rate 3/1e9 --json
    """
    import json

    import tablegen
    from tablegen.basics.inputs import parse_rate

    result = tablegen.rate(*parse_rate(observed), method, level, prior)
    if as_json:
        output.stream.write(f"{json.dumps(result.to_dict(), indent=2)}\n".encode())
    else:
        output.write(result)
