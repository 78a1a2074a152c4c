"""Every rule's true size and average power, side by side."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tablegen.basics.inputs import decimal_text, percent_text
from tablegen.basics.sides import side_name
from tablegen.tables.model import Block, Table
from tablegen.tables.prose import prose
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.results.wording import size_text
from tablegen.two_rates.rules import RULES


class Merit(NamedTuple):
    regions: Regions
    sizes: tuple[int, int]
    average_power: float


def rules_layout(merits: Sequence[Merit]) -> Table:
    """A block for each pair of sizes: the rules that hold their level first, each lot by power."""
    header = ("rule", "holds its level", "true size", "average power")
    blocks, left_out = [], set()
    for (n_a, n_b), group in groupby(merits, lambda merit: merit.sizes):
        rows = tuple(map(_row, sorted(group, key=_rank)))
        left_out |= RULES.keys() - {row[0] for row in rows}
        blocks.append(Block(header, rows, prose(f"$n_a = {n_a}$, $n_b = {n_b}$"), align="llrr"))
    regions = merits[0].regions
    level = percent_text(regions.alpha)
    names = ", ".join(name for name in RULES if name in left_out)
    side = side_name(regions.alternative)
    return Table(
        f"True size and average power of each rule, {side}, at {level}",
        tuple(blocks),
        prose(
            "The true size is the greatest chance of a verdict when the rates are equal. "
            "Power is averaged uniformly over all rates with $p_a > p_b$."
        ),
        (f"Left out, for their side or size limit: {names}.",) if names else (),
        label=f"rules-{side}-{decimal_text(regions.alpha)}",
    )


def _rank(merit: Merit) -> tuple[bool, float]:
    return not merit.regions.rule.holds_level, -round(merit.average_power, 12)


def _row(merit: Merit) -> tuple[str, ...]:
    regions, sizes, power = merit
    holds = "yes" if regions.rule.holds_level else "no"
    return regions.rule.name, holds, size_text(regions, *sizes), f"{100 * power:.2f}%"
