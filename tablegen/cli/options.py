"""Options and arguments that several commands share. Their values are checked further in."""

import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import click

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import parse_rate

# Lets -1/10 reach the check that can say what is wrong with it.
TAKES_NEGATIVES = {"ignore_unknown_options": True}

Decorator = Callable[[Any], Any]


def option(name: str, default: str, metavar: str, text: str) -> Decorator:
    return click.option(name, default=default, metavar=metavar, help=text, show_default=True)


def side_option(text: str) -> Decorator:
    return option("--alternative", "two-sided", "SIDE", text)


def stacked(*options: Decorator) -> Decorator:
    """Several options as one, listed by --help in this order."""
    return lambda command: reduce(lambda inner, add: add(inner), reversed(options), command)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Less those that were left out, for which the function has its own default."""
    return {name: value for name, value in options.items() if value is not None}


alpha_option = option("--alpha", "0.05", "LEVEL", "The level, such as 0.05 or 5%.")
alternative_option = side_option("two-sided, greater (A is better) or less.")
rule_option = click.option(
    "--rule",
    metavar="RULE",
    help="Any rule that `tablegen table --help` lists; with --paired, mcnemar, mcnemar-midp or "
    "mcnemar-unconditional.  [default: calibrated]",
)
table_side_option = click.option(
    "--alternative", metavar="SIDE", help="greater or two-sided.  [default: greater]"
)
margin_option = click.option(
    "--margin",
    metavar="D",
    help="Ask whether A is no worse than B by more than this, such as 0.1 or 10%.",
)
threads_option = click.option("--threads", metavar="N", help="[default: one for each core]")
size_options = stacked(
    option("--na", "1-15", "SIZES", "Runs of A, such as 10, 1-15 or 10,20,50-55."),
    option("--nb", "1-13", "SIZES", "Runs of B."),
)


def alphas_option(default: str) -> Decorator:
    return option("--alpha", default, "LEVELS", "Such as 0.05, 5% or 0.05,0.01.")


def positional(words: tuple[str, ...]) -> tuple[str, ...]:
    """The arguments of a command that `TAKES_NEGATIVES`, once none is a mistyped option."""
    context = click.get_current_context()
    for word in words:
        if re.match(r"--|-[a-zA-Z]", word):
            known = [name for parameter in context.command.params for name in parameter.opts]
            raise click.NoSuchOption(word, possibilities=known, ctx=context)
    return words


def typed_rates(words: tuple[str, ...], *names: tuple[str, str]) -> list[int]:
    """Successes and runs, in a row, of one rate for each pair of names. `9 / 10` may be split."""
    texts = re.sub(r"\s*([/%])\s*(?=/)|\s*(/)\s*", r"\1\2", " ".join(positional(words))).split()
    if len(texts) != len(names):
        wanted = "one rate, such as 9/10" if len(names) == 1 else "two rates, such as 9/10 4/10"
        raise InputError(f"Give {wanted}, not {' '.join(words)!r}.")
    return [count for pair in map(parse_rate, texts, names) for count in pair]
