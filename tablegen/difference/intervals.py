"""The estimate and the interval for two independent rates, on each scale and by each method."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Literal, NamedTuple, get_args

import numpy as np

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.sides import per_side
from tablegen.basics.work import in_threads, interruptible
from tablegen.difference.approximate import newcombe_limit, score_limit
from tablegen.difference.lines import DIFFERENCES, RATIOS, Lines
from tablegen.difference.lower_limits import lower_limits
from tablegen.difference.margin import MarginRule
from tablegen.numerics.noncentral import odds_ratio
from tablegen.two_rates.outcomes import Outcome

Scale = Literal["difference", "ratio", "odds-ratio"]
IntervalMethod = Literal["exact", "chan-zhang", "newcombe"]

SCALES: tuple[Scale, ...] = get_args(Scale)
METHODS: tuple[IntervalMethod, ...] = get_args(IntervalMethod)
# Runs a side. Past them, the interval is the approximate one by the score.
MOST_RUNS = {"exact": 20_000, "chan-zhang": 10_000}
_MANY_RUNS = 5_000


class Interval(NamedTuple):
    estimate: float
    lower: float
    upper: float
    method: str  # one of METHODS, or "score", "conditional" or "melded"

    @property
    def is_exact(self) -> bool:
        return self.method not in ("score", "newcombe")


@dataclass(frozen=True)
class IntervalRecipe:
    """All that turns counts into an interval of level 1 − α."""

    alpha: Fraction
    alternative: str = "two-sided"
    scale: Scale = "difference"
    method: IntervalMethod = "exact"
    margin: MarginRule | None = None  # a test that the exact interval must agree with

    @cached_property
    def tail(self) -> Fraction:
        """The chance that is left beyond a limit."""
        return per_side(self.alpha, self.alternative)

    def interval(self, seen: Outcome) -> Interval:
        """A one-sided interval runs to the end of the scale on its other side."""
        has_lower, has_upper = self.alternative != "less", self.alternative != "greater"
        if self.scale == "odds-ratio":
            estimate, lower, upper = odds_ratio(*seen, float(self.tail))
            limits = lower if has_lower else 0.0, upper if has_upper else inf
            return Interval(estimate, *limits, "conditional")
        lines, least = (RATIOS, 0.0) if self.scale == "ratio" else (DIFFERENCES, -1.0)
        method = "score" if max(seen) > MOST_RUNS.get(self.method, inf) else self.method
        lower = self._lower(seen, lines, method) if has_lower else least
        upper = lines.swapped(self._lower(seen.swapped(), lines, method) if has_upper else least)
        return Interval(lines.estimate(seen), lower, upper, method)

    def _lower(self, seen: Outcome, lines: Lines, method: str) -> float:
        if lines.ratio and not seen.a:
            return 0.0
        if method in MOST_RUNS:
            # An outcome and its mirror image have the same difference, and get the same limit.
            a, n_a, b, n_b = seen if lines.ratio else seen.canonical()
            limits = lower_limits(n_a, n_b, lines, self.tail, self.margin)
            search = limits.by_max_s if method == "exact" else limits.by_score
            return interruptible(lambda: search(a, b), long=n_a + n_b > _MANY_RUNS)
        if method == "score":
            return min(score_limit(seen, lines, self.tail), lines.estimate(seen))
        return newcombe_limit(seen, self.tail)


def all_lower_limits(n_a: int, n_b: int, alpha: Fraction, threads: int) -> np.ndarray:
    """Those of the default two-sided interval by [a, b], for n_a ≤ n_b."""
    limits = lower_limits(n_a, n_b, DIFFERENCES, alpha / 2, None)

    def row(a: int) -> list[float]:
        # At equal sizes, the outcomes past a + b = n are mirror images.
        return [limits.by_max_s(a, b) for b in range(n_b + 1 - a * (n_a == n_b))]

    lower = np.empty((n_a + 1, n_b + 1))
    rows = in_threads(row, range(n_a + 1), threads if lower.size > 1000 else 1, "Intervals")
    for a, found in enumerate(rows):
        lower[a, : len(found)] = found
        if n_a == n_b:
            lower[a:, n_b - a] = found[::-1]
    return lower


def parse_convention(scale: str, method: str, has_margin: bool) -> tuple[Scale, IntervalMethod]:
    """A scale and a method that go together."""
    on, by = choose(scale, SCALES, "scale"), choose(method, METHODS, "interval")
    if by != "exact" and on != "difference" and (on, by) != ("ratio", "chan-zhang"):
        raise InputError(
            f"There is no {by} interval for the {on.replace('-', ' ')}. Leave out "
            f"{option('interval', by)} to get the exact one."
        )
    if has_margin and on != "difference":
        raise InputError(
            f"A margin is a difference of rates. Leave out {option('scale', on)} or "
            f"{option('margin')}."
        )
    return on, by
