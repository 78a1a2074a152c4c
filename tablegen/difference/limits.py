"""Exact lower limits: the least line that a one-sided test does not reject.

The p-value jumps whenever an outcome crosses the one seen, so the lines that are not rejected can
form islands. Both searches therefore clear every line from the far end upwards. They rest on one
fact: a staircase's size never falls as the line's angle rises.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil, exp, floor, inf, log, nextafter, sqrt

import numpy as np

from tablegen.difference.line_size import log_size
from tablegen.difference.lines import RIGHT_ANGLE, Line, Lines, margin_angle, margin_line
from tablegen.difference.margin import MarginRule
from tablegen.difference.orders import as_extreme, statistic
from tablegen.numerics.supremum import CLOSE
from tablegen.two_rates.kernels.statistics import MAX_S, MINUS_Z
from tablegen.two_rates.outcomes import Outcome
from tablegen.two_rates.rules.calibrated import CALIBRATED
from tablegen.two_rates.sweep import single_region
from tablegen.two_rates.unconditional import UnconditionalRule

# The angle between two knots, as a share of √(1/n_a + 1/n_b).
SPACING = 1 / 8
# Limits are found to within this angle, and err outwards.
_RESOLUTION = 1e-10

# From one angle to another, and the outcomes that are there as extreme as the one seen.
Stretch = tuple[float, float, np.ndarray]


@dataclass(frozen=True)
class _Null:
    """A line at which the interval must give a test's verdict."""

    margin: float
    angle: float
    kind: int
    line: Line
    rejected: np.ndarray


@lru_cache(maxsize=64)
def _null(n_a: int, n_b: int, alpha: Fraction, test: MarginRule | UnconditionalRule) -> _Null:
    rejected = single_region(test, "greater", alpha, n_a, n_b).b_max(n_a, n_b)
    margin = test.margin
    return _Null(float(margin), margin_angle(margin), test.kind, margin_line(margin), rejected)


@dataclass(frozen=True)
class LowerLimit:
    """The lower limit for one outcome, which leaves a chance of at most α below it."""

    seen: Outcome
    lines: Lines
    alpha: Fraction

    def by_max_s(self, margin: MarginRule | None) -> float:
        """The limit that agrees with `calibrated` and, before that, with the test of a margin."""
        tests = (margin, CALIBRATED) if margin else (CALIBRATED,)
        nulls = [_null(self.seen.n_a, self.seen.n_b, self.alpha, test) for test in tests]
        angle = next(x for s in self._stretches(nulls) if (x := self._crossing(*s)) is not None)
        limit = self.lines.value(angle)
        # A p-value of exactly α puts the limit on the null value, and the verdict picks the side.
        for null in nulls:
            value = self.lines.value(0.0) - null.margin
            if not self._is_rejected(null):
                limit = min(limit, value)
            elif angle >= null.angle:
                limit = max(limit, nextafter(value, inf))
        return limit

    def by_score(self) -> float:
        """Chan and Zhang's limit, for which every line has an order of its own."""
        waiting = [(-RIGHT_ANGLE, RIGHT_ANGLE)]
        while True:
            low, high = waiting.pop()
            first, last = self.lines.line(low), self.lines.line(high)
            # Statistics rise with the angle, so this holds the region of every line between.
            if self._exceeds(self._as_extreme(MINUS_Z, first, last), high):
                if high - low < _RESOLUTION:
                    return self.lines.value(low)
                middle = (low + high) / 2
                waiting += [(middle, high), (low, middle)]

    def _stretches(self, nulls: list[_Null]) -> Iterator[Stretch]:
        """In rising order, all that no bound has cleared.

        Around a null line the order is its test's own. Below it, the outcomes that the test
        rejects come first. They have a chance of at most α there, so they need no search.
        """
        start, reach = -RIGHT_ANGLE, self._spacing / 2
        if len(nulls) > 1:
            reach = min(reach, -nulls[0].angle / 2, nulls[0].angle - start)
        for null in nulls:
            low = null.angle
            if not self._is_rejected(null):
                low -= reach
                yield from self._between_knots(start, low, null.rejected)
            start = null.angle + reach
            yield low, start, self._as_extreme(null.kind, null.line, null.line)
        yield from self._between_knots(start, RIGHT_ANGLE, None)

    def _between_knots(
        self, low: float, high: float, first: np.ndarray | None
    ) -> Iterator[Stretch]:
        """Each line takes the order of the next knot above it, after the outcomes in `first`."""

        def knot(i: int) -> float:
            return min(max(i * self._spacing, low), high)

        knots = range(floor(low / self._spacing) + 1, ceil(high / self._spacing) + 1)
        cleared = bisect_left(knots, True, key=lambda i: self._may_exceed(knot(i), first))
        for i in knots[cleared:]:
            line = self.lines.line(knot(i))
            region = self._as_extreme(MAX_S, line, line)
            yield knot(i - 1), knot(i), region if first is None else np.maximum(region, first)

    def _may_exceed(self, angle: float, first: np.ndarray | None) -> bool:
        """False only if every line up to a knot is rejected.

        S is the product of two independent p-values, which is at most m with a chance of at most
        m (1 − log m).
        """
        log_max_s = statistic(MAX_S, *self.seen, self.lines.line(angle))
        spare = 1 - 1e-6 - exp(log_max_s - self._log_alpha) * (1 - log_max_s)
        if spare <= 0 or first is None:
            return spare <= 0
        return self._exceeds(first, angle, spare)

    def _crossing(self, low: float, high: float, region: np.ndarray) -> float | None:
        """The angle from which the region's size is over α; None if that is past `high`."""

        def excess(angle: float) -> float:
            least, line = self._log_alpha - 20, self.lines.line(angle)
            return log_size(region, self.seen.n_b, line, least, 0.0) - self._log_alpha

        return last_below_zero(excess, low, high) if self._exceeds(region, high) else None

    def _exceeds(self, region: np.ndarray, angle: float, share: float = 1.0) -> bool:
        """False only if the size is proved to be at most this share of α."""
        level, line = self._log_alpha + log(share), self.lines.line(angle)
        return log_size(region, self.seen.n_b, line, level, level + CLOSE) > level

    def _as_extreme(self, kind: int, others: Line, own: Line) -> np.ndarray:
        value = statistic(kind, *self.seen, own)
        return as_extreme(kind, self.seen.n_a, self.seen.n_b, others, value)

    def _is_rejected(self, null: _Null) -> bool:
        return bool(self.seen.b <= null.rejected[self.seen.a])

    @cached_property
    def _log_alpha(self) -> float:
        """A shade under α, for the rounding of a size."""
        return log(self.alpha) - CLOSE

    @cached_property
    def _spacing(self) -> float:
        return SPACING * sqrt(1 / self.seen.n_a + 1 / self.seen.n_b)


def last_below_zero(rising: Callable[[float], float], low: float, high: float) -> float:
    """An angle just short of where a function passes 0, or `low` if it has passed by then."""
    below, above, moved = rising(low), rising(high), 0
    if above <= 0:
        return high
    while below < 0 and high - low > _RESOLUTION:
        # False position, with the Illinois rule. Keeping off the ends closes the bracket.
        trial = low + (high - low) * below / (below - above)
        trial = min(max(trial, low + _RESOLUTION / 2), high - _RESOLUTION / 2)
        if (value := rising(trial)) <= 0:
            low, below, above, moved = trial, value, above / (2 if moved < 0 else 1), -1
        else:
            high, above, below, moved = trial, value, below / (2 if moved > 0 else 1), 1
    return low
