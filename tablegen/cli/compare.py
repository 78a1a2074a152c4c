"""`tablegen compare`."""

from typing import Any

import click

import tablegen
from tablegen.basics.errors import InputError
from tablegen.cli.options import (
    TAKES_NEGATIVES,
    alpha_option,
    alternative_option,
    given,
    margin_option,
    positional,
    rule_option,
    typed_rates,
)
from tablegen.cli.output import Output, json_option, output_options


@click.command(context_settings=TAKES_NEGATIVES)
@click.argument("seen", metavar="A B", nargs=-1, required=True)
@rule_option
@alternative_option
@alpha_option
@margin_option
@click.option(
    "--scale", metavar="NAME", help="difference, ratio or odds-ratio.  [default: difference]"
)
@click.option("--interval", metavar="NAME", help="exact, chan-zhang or newcombe.  [default: exact]")
@click.option("--all", "every_rule", is_flag=True, help="Set every rule side by side.")
@click.option("--paired", is_flag=True, help="A and B are the pairs that each alone won.")
@click.option("--pairs", metavar="N", help="All pairs, with those on which A and B agree.")
@click.option("--up-to", metavar="N", help="Stop, go on or give up, with at most N runs each.")
@json_option
@output_options
def compare(
    seen: tuple[str, ...], every_rule: bool, paired: bool, output: Output, **typed: Any
) -> None:
    """Test whether two success rates differ.

    Write each rate as successes/runs: 9/10, or 90%/10.

    \b
    Examples:
      tablegen compare 9/10 4/10
      tablegen compare 9/10 4/10 --rule boschloo --alternative greater --json
      tablegen compare 45/50 46/50 --margin 0.1
      tablegen compare --paired 8 1 --pairs 40
      tablegen compare 14/20 6/20 --up-to 50
    """
    options = given(typed)
    if every_rule and "up_to" in options:
        raise InputError("The rules of --all do not hold their level after stopping. Leave it out.")
    if paired:
        if options.pop("scale", "difference") != "difference" or "interval" in options:
            raise InputError(
                "Paired runs have one interval, the melded one for the difference. Leave out "
                "--scale and --interval, and give --pairs."
            )
        result = tablegen.compare_paired(*_wins(seen), **options)
    elif "pairs" in options:
        raise InputError("--pairs is for paired runs. Write them as --paired 8 1 --pairs 40.")
    else:
        a, n_a, b, n_b = typed_rates(seen, ("a", "n_a"), ("b", "n_b"))
        result = tablegen.compare(a, n_a, b, n_b, **options)
    if not output.asked_for:
        output.say(f"{result}\n" if every_rule else result)
    if output.asked_for or every_rule:
        output.write(result, **({"all": True} if every_rule else {}))


def _wins(seen: tuple[str, ...]) -> tuple[str, str]:
    if len(positional(seen)) != 2 or "/" in "".join(seen):
        raise InputError(
            "With --paired, give two counts: the pairs in which only A succeeded, and those in "
            "which only B did, as in --paired 8 1."
        )
    return seen[0], seen[1]
