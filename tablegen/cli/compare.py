"""`tablegen compare`."""

import click

from tablegen.basics.errors import InputError
from tablegen.cli.options import (
    TAKES_NEGATIVES,
    alpha_option,
    alternative_option,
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
@click.option("--all", "every_rule", is_flag=True, help="Set every rule side by side.")
@click.option("--paired", is_flag=True, help="A and B are the pairs that each alone won.")
@json_option
@output_options
def compare(
    seen: tuple[str, ...],
    rule: str | None,
    alternative: str,
    alpha: str,
    every_rule: bool,
    paired: bool,
    output: Output,
) -> None:
    """Test whether two success rates differ.

    Write each rate as successes/runs: 9/10, or 90%/10.

    \b
    Examples:
      tablegen compare 9/10 4/10
      tablegen compare 9/10 4/10 --rule boschloo --alternative greater --json
      tablegen compare --paired 8 1
    """
    import tablegen

    if not paired:
        a, n_a, b, n_b = typed_rates(seen, ("a", "n_a"), ("b", "n_b"))
        result = tablegen.compare(a, n_a, b, n_b, rule or "calibrated", alternative, alpha)
        _show(result, output, every_rule)
    elif len(positional(seen)) == 2 and "/" not in "".join(seen):
        _show(
            tablegen.compare_paired(seen[0], seen[1], rule or "mcnemar", alternative, alpha),
            output,
            every_rule,
        )
    else:
        raise InputError(
            "With --paired, give two counts: the pairs in which only A succeeded, and those in "
            "which only B did, as in --paired 8 1."
        )


def _show(result: object, output: Output, every_rule: bool) -> None:
    if not output.asked_for:
        output.say(f"{result}\n" if every_rule else result)
    if output.asked_for or every_rule:
        output.write(result, all=every_rule)
