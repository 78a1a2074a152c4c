"""A margin, and the interval that goes with a test, whether the runs are paired or not."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf, nextafter
from typing import overload

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number
from tablegen.basics.sides import Alternative, per_side
from tablegen.basics.significance import SignificanceTest
from tablegen.difference.intervals import Interval, IntervalMethod, IntervalRecipe, Scale
from tablegen.difference.margin import ORDERS, MarginRule, parse_margin
from tablegen.paired.mcnemar import MCNEMAR
from tablegen.paired.melded import Melded, melded_interval
from tablegen.paired.paired_rule import PairedRule
from tablegen.two_rates.outcomes import Outcome
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules.calibrated import CALIBRATED


def takes_margin(test: SignificanceTest) -> bool:
    return test == MCNEMAR or test.name in ORDERS


@overload
def with_margin(test: Rule, margin: Number | None) -> Rule: ...
@overload
def with_margin(test: PairedRule, margin: Number | None) -> PairedRule: ...
@overload
def with_margin(test: SignificanceTest, margin: Number | None) -> SignificanceTest: ...
def with_margin(test: SignificanceTest, margin: Number | None) -> SignificanceTest:
    """The same rule's test that A is no worse than B by more than a margin, if there is one."""
    if margin is None:
        return test
    if not test.paired:
        return MarginRule.checked(test, margin)
    if not takes_margin(test):
        raise InputError(
            f"The rule {test.name} has no test with a margin. Use {option('rule', MCNEMAR.name)}, "
            f"or leave out {option('margin')}."
        )
    return Melded(margin=parse_margin(margin))


def interval_of(
    test: SignificanceTest,
    counts: Sequence[int],
    alternative: Alternative,
    alpha: Fraction,
    scale: Scale = "difference",
    method: IntervalMethod = "exact",
) -> Interval:
    """The interval for a row of the test's counts.

    By default it agrees with the test, if that is the default rule or has a margin.
    """
    if test.paired:
        wins_a, wins_b, pairs = counts
        limits = melded_interval(wins_a, wins_b, pairs, alternative, alpha)
        found = Interval((wins_a - wins_b) / pairs, *limits, "melded")
    else:
        margin = test if isinstance(test, MarginRule) else None
        recipe = IntervalRecipe(alpha, alternative, scale, method, margin)
        found = recipe.interval(Outcome(*counts))
    if (
        method == "exact"
        and found.method in ("melded", "score")
        and (test.margin or test == CALIBRATED)
    ):
        return _agreeing(found, test, counts, alternative, alpha, float(scale == "ratio"))
    return found


def _agreeing(
    found: Interval,
    test: SignificanceTest,
    counts: Sequence[int],
    alternative: Alternative,
    alpha: Fraction,
    null: float,
) -> Interval:
    """Where a limit that is not exact comes near the null value, the exact test picks its side."""
    tail, limits = per_side(alpha, alternative), []
    for side, sign, limit in (("greater", 1, found.lower), ("less", -1, found.upper)):
        edge = null - sign * float(test.margin)
        near = abs(limit - edge) < abs(found.estimate - limit) / 2
        if near and alternative in (side, "two-sided"):
            rejects = test.rejects(counts, side, tail)
            if rejects != (sign * limit > sign * edge):
                limit = nextafter(edge, sign * inf) if rejects else edge
        limits.append(limit)
    return found._replace(lower=limits[0], upper=limits[1])
