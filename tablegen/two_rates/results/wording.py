"""The words and figures that every two-rate layout shares."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING

from tablegen.basics.inputs import decimal_text, percent_text, points_text
from tablegen.basics.sides import side_name
from tablegen.basics.significance import SignificanceTest

if TYPE_CHECKING:
    from tablegen.two_rates.regions import Regions


def rule_name(rule: SignificanceTest) -> str:
    return re.sub(r"\bmax S\b", "$max S$", rule.title)


def naming(regions: "Regions") -> str:
    """Rule, side and level. A rule that does not hold its level gets its criterion instead."""
    name = rule_name(regions.rule)
    if regions.rule.margin:
        name += f" with a margin of {points_text(regions.rule.margin)}"
    if regions.rule.holds_level:
        return f"{name}, {side_name(regions.alternative)}, {percent_text(regions.alpha)} level"
    return f"{name}, {side_name(regions.alternative)}: {criterion(regions)}"


def criterion(regions: "Regions") -> str:
    return f"${regions.rule.criterion(regions.alpha, regions.alternative)}$"


def verdict(regions: "Regions") -> str:
    """What an outcome in the region may be said to show."""
    if regions.rule.margin:
        return f"At the {percent_text(regions.alpha)} level, {conclusion(regions)}"
    if regions.rule.holds_level:
        return f"A is significantly better than B at {percent_text(regions.alpha)}"
    return f"A beats B by the criterion {criterion(regions)}"


def conclusion(regions: "Regions") -> str:
    if regions.rule.margin:
        return f"A is no worse than B by more than {points_text(regions.rule.margin)}"
    return "A is significantly better" if regions.rule.holds_level else "A wins"


def direction(regions: "Regions", both_orders: bool) -> str:
    """`both_orders` if the table holds (n_b, n_a) wherever it holds (n_a, n_b)."""
    if regions.alternative == "two-sided" and regions.rule.margin:
        return (
            "A is the method on trial, and need not be ahead. If the failures of A and B also "
            "pass, in place of $a$ and $b$, then B is no worse either, and the two are equivalent "
            f"within {points_text(regions.rule.margin)}. The table is two-sided: each of these two "
            "tests has half the level."
        )
    if regions.alternative == "two-sided" and both_orders:
        return "The table is two-sided, so call the leader A: the method with the higher rate."
    if regions.alternative == "two-sided":
        return (
            "Where B is ahead, look up the failures, $n_a − a$ and $n_b − b$, "
            "in place of $a$ and $b$; the verdict is then for B."
        )
    return "The table is one-sided, so A must be chosen before the data are seen."


def about_sizes(regions: "Regions", shown: Iterable[str], where: str) -> str:
    """What the true sizes are and, for a rule that does not hold its level, how far they go."""
    level = percent_text(regions.alpha)
    null = "the rates are equal"
    if regions.rule.margin:
        level = percent_text(regions.rule.side(regions.alternative, regions.alpha)[1])
        null = "A is worse by the margin or more"
    meaning = f"{where} the true size: the greatest chance of a verdict when {null}"
    if regions.rule.holds_level:
        return f"{meaning}. It never exceeds {level}."
    worst = max(shown, key=lambda size: float(size[:-1]))
    return (
        f"{meaning} (never rounded down to {level}). Under this rule it can exceed {level}; "
        f"the largest here is {worst}. "
        "To hold the level, use the calibrated table."
    )


def size_text(regions: "Regions", n_a: int, n_b: int) -> str:
    """The true size in per cent, rounded to the nearest but never across the level."""
    level = regions.alpha * 100
    if regions.rule.margin:
        level = regions.rule.side(regions.alternative, level)[1]
    places = max(1, 1 - Decimal(decimal_text(level)).adjusted())
    scale = 10**places
    shown = round(Fraction(regions.true_size(n_a, n_b)) * 100 * scale)
    highest_within = floor(level * scale)
    if regions.exceeds_level(n_a, n_b):
        shown = max(shown, highest_within + 1)
    else:
        shown = min(shown, highest_within)
    if places < 7:
        return f"{Decimal(f'{shown}e-{places}'):f}%"
    return f"{Decimal(f'{shown}e-{places}'):e}%" if shown else "0%"
