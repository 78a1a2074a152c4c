"""How many runs an experiment needs, from the exact power at each number of runs."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from math import ceil, isqrt
from statistics import NormalDist

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.sides import Alternative, per_side
from tablegen.basics.significance import Power, SignificanceTest
from tablegen.basics.work import in_threads
from tablegen.difference.margin import MarginRule
from tablegen.numerics.staircase_chance import binomial_law

# Powers are good to about 1e-13, and one that is exactly the target reaches it.
_SLACK = 1e-12
ADVISED_POWER = 0.8
_NORMAL = NormalDist()

Real = float | Fraction


@dataclass(frozen=True)
class Needed:
    """Power is not monotone in the runs, so there are two answers."""

    first: int  # the least number of runs that reaches the power
    steady: int  # the least from which it stays reached, up to `checked`
    checked: int


@dataclass(frozen=True)
class Design:
    """A test in which B gets `ratio` times A's runs, rounded up.

    `p_a` and `p_b` are the rates or, for paired runs, the chances that only A succeeds and only B.
    """

    rule: SignificanceTest
    alternative: Alternative
    alpha: Fraction
    ratio: Fraction = Fraction(1)

    def n_b(self, n_a: int) -> int:
        return -(-n_a * self.ratio.numerator // self.ratio.denominator)

    @cached_property
    def power(self) -> Power:
        return self.rule.power_function(self.alternative, self.alpha)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Pickle without the regions that `power` has kept."""
        return Design, (self.rule, self.alternative, self.alpha, self.ratio)

    def power_at(self, n_a: int, p_a: float, p_b: float) -> float:
        return self.power(n_a, self.n_b(n_a), p_a, p_b)

    @property
    def limit(self) -> int:
        """The most runs of A that a search tries."""
        return int(self.rule.most_planned / max(self.ratio, Fraction(1)))

    def estimate(self, p_a: float, p_b: float, target: float) -> float:
        """Roughly the runs of A, by a normal approximation. It decides no answer."""
        shift = normal_shift(self.alternative, self.alpha, target)
        if self.rule.margin and self.alternative == "less":
            p_a, p_b = 1 - p_a, 1 - p_b
        normal = self.rule.runs_per_unit_shift(p_a, p_b, self.ratio) * shift**2
        # With a power near α that is near 0, but rare events must still have time to happen.
        return max(normal, target / max(abs(p_a - p_b + self.rule.margin), 1e-100))

    def needed(self, p_a: float, p_b: float, target: float, threads: int = 1) -> Needed:
        """The runs of A that give the power `target`, for rates that differ."""
        if found := self.needed_within_limit(p_a, p_b, target, threads):
            return found
        mend = "Plan for a larger difference or less power"
        runs = self.estimate(p_a, p_b, target) * max(self.ratio, Fraction(1))
        paired = self.rule.paired
        if self.rule.margin:
            mend = "Plan for a wider margin or less power"
        elif max(runs, self.rule.most_planned) < SignificanceTest.most_planned:
            mend += f", or use {option('rule', 'mcnemar' if paired else 'calibrated')}"
        raise InputError(
            f"The {'pairs' if paired else 'runs'} needed for that power are past the limit of "
            f"{self.rule.most_planned:,}{'' if paired else ' a side'} for the rule "
            f"{self.rule.name}{' with a margin' * bool(self.rule.margin)}. {mend}."
        )

    def needed_within_limit(
        self, p_a: float, p_b: float, target: float, threads: int = 1
    ) -> Needed | None:
        if not (limit := self.limit):
            return None
        estimate = self.estimate(p_a, p_b, target)

        power_at = partial(self.power_at, p_a=p_a, p_b=p_b)
        start = 1
        if self.rule.holds_level and not self.rule.paired and estimate > 8:
            start = self._first_possible(p_a, p_b, target, estimate)
        # Where the answer may lie past the limit, look there before the long search.
        hopeless = start > limit or (estimate > limit / 2 and power_at(limit) < target)
        threads = threads if estimate > 150 and not self.rule.paired else 1
        window = tooth if self.rule.paired else partial(self._window, rate=(p_a + p_b) / 2)
        return (
            None if hopeless else scan(power_at, target, range(start, limit + 1), window, threads)
        )

    def _window(self, n_a: int, rate: float) -> int:
        """The further runs of A that span a tooth of the saw, which follows the smaller sample."""
        pace = min(self.ratio, Fraction(1))
        runs = ceil(n_a * pace)
        # Where successes or failures are rare, a tooth lasts until about one more is expected.
        rare = min(round(1 / max(min(rate, 1 - rate), 1e-9)), runs // 3)
        return ceil(max(tooth(runs), rare) / pace)

    def _first_possible(self, p_a: float, p_b: float, target: float, estimate: float) -> int:
        """A number of runs below which no test that holds the level can have the power."""
        two_sided = self.alternative == "two-sided"
        # At equal sizes a rule with a p-value treats A and B alike, so each half has at most α/2.
        halves_alike = two_sided and (
            self.rule.doubles or (self.ratio == 1 and self.rule.has_pvalue)
        )
        level = float(self.alpha) / (1 + halves_alike)
        if self.rule.margin:
            # Such a region has no second half, and its side less is that of the failures.
            two_sided, flip = False, self.alternative == "less"
            p_a, p_b = abs(flip - p_a), abs(flip - p_b)

        def shift(chance: float) -> float:
            chance = min(max(chance, 1e-9), 1 - 1e-9)
            return max(_NORMAL.inv_cdf(chance) - _NORMAL.inv_cdf(level), 1e-3)

        # The wrong half's share shrinks as more runs are ruled out, so begin well short.
        too_few, enough, wrong_half = 0, self.limit + 1, float(self.alpha) * two_sided
        n = min(int(0.7 * estimate), self.limit)
        for _ in range(10):
            most = _most_power(self.rule, n, self.n_b(n), p_a, p_b, level)
            if most + wrong_half < target:
                too_few = n
                wrong_half = float(self.alpha) * two_sided * _wrong_way(n, self.n_b(n), p_a, p_b)
            else:
                enough = n
            # Aim just under where the normal law says that the bound reaches the target.
            aim = 0.999 * n * (shift(target - wrong_half) / shift(most)) ** 2
            n = min(int(aim - 0.5), 2 * n, enough - 1 - enough // 200 * (n == enough))
            if n <= too_few + 1 + too_few // 1000:
                break
        return too_few + 1


def normal_shift(alternative: str, alpha: Fraction, target: float) -> float:
    """The standard deviations by which a normal statistic must move to give the power."""
    side = float(per_side(alpha, alternative))
    return max(_NORMAL.inv_cdf(target) - _NORMAL.inv_cdf(side), 0.0)


def tooth(n: int) -> int:
    """Runs enough to span a rise and fall of the power, near n runs."""
    return max(20, 2 * isqrt(n))


def scan(
    power_at: Callable[[int], float],
    target: float,
    sizes: range,
    window: Callable[[int], int] = tooth,
    threads: int = 1,
) -> Needed | None:
    """Try each n until the power has held from some n for `window(n)` more."""
    first = steady = last = 0
    powers = in_threads(power_at, sizes, threads, "Searching", open_ended=True)
    for n, chance in zip(sizes, powers, strict=True):
        if chance < target - _SLACK:
            steady = 0
            continue
        if not steady:
            first, steady, last = first or n, n, n + window(n)
        if n in (last, sizes[-1]):
            return Needed(first, steady, n)
    return None


def detectable_rate(
    power_at: Callable[[float], float], base: float, end: float, target: float
) -> float | None:
    """The rate nearest to `base`, on the way to `end`, that has the power; None if none has."""
    if base == end or power_at(end) < target - _SLACK:
        return None
    while abs(end - base) > 1e-12:
        middle = (base + end) / 2
        base, end = (middle, end) if power_at(middle) < target - _SLACK else (base, middle)
    return end


def can_show(rule: SignificanceTest, alternative: str, p_a: Real, p_b: Real) -> bool:
    """Whether the test's claim is true at these rates, so that enough runs would show it."""
    if alternative == "two-sided" and not rule.margin:
        return p_a != p_b
    return (p_b - p_a if alternative == "less" else p_a - p_b) > -rule.margin


def advised_runs(
    rule: SignificanceTest, alternative: Alternative, alpha: Fraction, p_a: float, p_b: float
) -> int | None:
    """Runs a side for 80% power at these rates, or None where that is slow to find or has none."""
    if not can_show(rule, alternative, p_a, p_b) or (rule.margin and rule.paired):
        return None
    design = Design(rule, alternative, alpha)
    if design.estimate(p_a, p_b, ADVISED_POWER) > min(
        2000 if rule.paired else 400, rule.most_planned // (10 if rule.paired else 12)
    ):
        return None
    found = design.needed_within_limit(p_a, p_b, ADVISED_POWER)
    return found.steady if found else None


def _most_power(
    rule: SignificanceTest, n_a: int, n_b: int, p_a: float, p_b: float, level: float
) -> float:
    """Neyman and Pearson's bound. It covers fewer runs too, since a test may ignore some."""
    q_a = q_b = (n_a * p_a + n_b * p_b) / (n_a + n_b)
    if isinstance(rule, MarginRule):
        q_a, q_b = rule.nearest_null(n_a, n_b, p_a, p_b)
    true_laws, null_laws = [], []
    for n, p, q in ((n_a, p_a, q_a), (n_b, p_b, q_b)):
        law = binomial_law(n, p)
        likely = law > 1e-6 / (n + 1)
        true_laws.append(law[likely])
        null_laws.append(binomial_law(n, q)[likely])
    true, null = np.outer(*true_laws).ravel(), np.outer(*null_laws).ravel()
    order = np.argsort(null / true)
    spent, gained = (np.concatenate(([0], each[order].cumsum())) for each in (null, true))
    return float(np.interp(level, spent, gained)) + 3e-6  # for the outcomes left out


def _wrong_way(n_a: int, n_b: int, p_a: float, p_b: float) -> float:
    """Chernoff's bound on the likelihood ratio of any outcome with the worse method ahead."""
    share = n_a / max(n_a + n_b, 1)
    overlap = p_a**share * p_b ** (1 - share) + (1 - p_a) ** share * (1 - p_b) ** (1 - share)
    return overlap ** (n_a + n_b)
