"""A margin, and the interval that goes with a test, whether the runs are paired or not."""

from collections.abc import Sequence
from fractions import Fraction
from math import nextafter

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number
from tablegen.basics.sides import Alternative
from tablegen.basics.significance import SignificanceTest
from tablegen.difference.intervals import Interval, IntervalMethod, IntervalRecipe, Scale
from tablegen.difference.margin import ORDERS, MarginRule, parse_margin
from tablegen.paired.mcnemar import MCNEMAR
from tablegen.paired.melded import Melded, melded_interval
from tablegen.two_rates.outcomes import Outcome


def takes_margin(test: SignificanceTest) -> bool:
    return test == MCNEMAR or test.name in ORDERS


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
    """The interval for a row of the test's counts. By default it agrees with the test's margin."""
    if not test.paired:
        margin = test if isinstance(test, MarginRule) else None
        return IntervalRecipe(alpha, alternative, scale, method, margin).interval(Outcome(*counts))
    wins_a, wins_b, pairs = counts
    limits = list(melded_interval(wins_a, wins_b, pairs, alternative, alpha))
    # A limit errs outwards, which must not carry it over a margin that the test has ruled out.
    tail, edge = alpha / (1 + (alternative == "two-sided")), float(test.margin)
    for i, (side, sign) in enumerate((("greater", -1), ("less", 1))):
        if edge and 0 <= sign * limits[i] - edge < 1e-8 and test.rejects(counts, side, tail):
            limits[i] = sign * nextafter(edge, 0)
    return Interval((wins_a - wins_b) / pairs, limits[0], limits[1], "melded")
