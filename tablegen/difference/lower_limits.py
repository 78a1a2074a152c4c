"""Exact lower limits: the least line that a one-sided test does not reject.

The p-value jumps whenever an outcome crosses the one seen, so the lines that are not rejected can
form islands. Both searches therefore clear every line from the far end upwards.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf, isnan, log, nextafter, sqrt
from typing import NamedTuple

import numpy as np

from tablegen.difference.crossings import crossing, crossing_by_knots, crossing_by_score
from tablegen.difference.lines import RIGHT_ANGLE, Line, Lines, margin_angle, margin_line
from tablegen.difference.margin import MarginRule
from tablegen.difference.orders import as_extreme, statistic
from tablegen.numerics.supremum import CLOSE
from tablegen.two_rates.outcomes import Outcome
from tablegen.two_rates.rules.calibrated import CALIBRATED
from tablegen.two_rates.sweep import single_region
from tablegen.two_rates.unconditional import UnconditionalRule

# The angle between two knots, as a share of √(1/n_a + 1/n_b).
SPACING = 1 / 8


class _Null(NamedTuple):
    """A line at which the interval must give a test's verdict."""

    margin: float
    angle: float
    kind: int
    line: Line
    rejected: np.ndarray


class LowerLimits:
    """For one pair of sizes, limits that the true value is under with a chance of at most α."""

    def __init__(
        self, n_a: int, n_b: int, lines: Lines, alpha: Fraction, margin: MarginRule | None
    ) -> None:
        self._n_a, self._n_b, self._lines, self._alpha = n_a, n_b, lines, alpha
        self._margin = margin
        self._level = log(alpha) - CLOSE  # a shade under α, for the rounding of a size
        self._spacing = SPACING * sqrt(1 / n_a + 1 / n_b)

    def by_max_s(self, a: int, b: int) -> float:
        """The limit that agrees with `calibrated` and, before that, with the test of a margin."""
        angle = next(found for found in self._crossings(a, b) if not isnan(found))
        limit = self._limit(angle, a, b)
        # A p-value of exactly α puts the limit on the null value, and the verdict picks the side.
        for null in self._nulls:
            value = self._lines.value(0.0) - null.margin
            if b > null.rejected[a]:
                limit = min(limit, value)
            elif angle >= null.angle:
                limit = max(limit, nextafter(value, inf))
        return limit

    def by_score(self, a: int, b: int) -> float:
        """Chan and Zhang's limit, for which every line has an order of its own."""
        seen = (a, self._n_a, b, self._n_b)
        return self._limit(crossing_by_score(seen, self._lines.ratio, self._level), a, b)

    def _limit(self, angle: float, a: int, b: int) -> float:
        """An interval always holds its estimate, even at a level near one half."""
        estimate = self._lines.estimate(Outcome(a, self._n_a, b, self._n_b))
        return min(self._lines.value(angle), estimate)

    def _crossings(self, a: int, b: int) -> Iterator[float]:
        """That of each stretch of angles, in rising order.

        Around a null line the order is its test's own. Below it, the outcomes that the test
        rejects come first. They have a chance of at most α there, so they need no search.
        """
        n_a, n_b, ratio, level = self._n_a, self._n_b, self._lines.ratio, self._level
        seen, start, reach = (a, n_a, b, n_b), -RIGHT_ANGLE, self._spacing / 2
        if angle := self._nulls[0].angle:
            reach = min(reach, -angle / 2, angle - start)
        for null in self._nulls:
            low = null.angle
            if b > null.rejected[a]:
                low -= reach
                yield crossing_by_knots(
                    seen, ratio, (start, low), self._spacing, null.rejected, level
                )
            start, own = null.angle + reach, statistic(null.kind, seen, null.line)
            region = as_extreme(null.kind, n_a, n_b, null.line, own)
            yield crossing(region, n_b, ratio, low, start, level)
        none = np.full(n_a + 1, -1, np.int64)
        yield crossing_by_knots(seen, ratio, (start, RIGHT_ANGLE), self._spacing, none, level)

    @cached_property
    def _nulls(self) -> list[_Null]:
        margin = [self._null(self._margin)] if self._margin else []
        return [*margin, self._null(CALIBRATED)]

    def _null(self, test: MarginRule | UnconditionalRule) -> _Null:
        sizes, margin = (self._n_a, self._n_b), test.margin
        rejected = single_region(test, "greater", self._alpha, *sizes).b_max(*sizes)
        return _Null(float(margin), margin_angle(margin), test.kind, margin_line(margin), rejected)


# The outcomes of one pair of sizes share the regions of their null lines.
lower_limits = lru_cache(maxsize=64)(LowerLimits)
