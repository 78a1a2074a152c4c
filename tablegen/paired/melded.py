"""Fay and Lumbard's melded interval for a paired difference, and the test with a margin in it.

The p-value of the null "difference ≤ δ" is P(T (2B − 1) ≤ δ). B is Beta(wins, losses + 1), for A's
share of the discordant pairs. T is for the share of all pairs that disagree, and is whichever of
its two Clopper–Pearson laws makes that chance the greater.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import exp, inf, log, log1p, sqrt
from statistics import NormalDist

import numpy as np

from tablegen.basics.digits import CLOSE_CALL
from tablegen.basics.sides import Alternative, per_side
from tablegen.numerics import many_digits
from tablegen.numerics.beta import log_tail, log_weight
from tablegen.numerics.jit import inner, kernel
from tablegen.paired.mcnemar import MCNEMAR
from tablegen.paired.paired_rule import PairedRule

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_GOLDEN = (sqrt(5) - 1) / 2


def melded_interval(
    wins_a: int, wins_b: int, pairs: int, alternative: Alternative, alpha: Fraction
) -> tuple[float, float]:
    """Limits for A's rate less B's. They exclude 0 exactly when McNemar's exact test rejects."""
    tail = per_side(alpha, alternative)
    lower = -1.0 if alternative == "less" else _lower_limit(wins_a, wins_b, pairs, tail)
    upper = 1.0 if alternative == "greater" else -_lower_limit(wins_b, wins_a, pairs, tail)
    return lower, upper


@dataclass(frozen=True, kw_only=True)
class Melded(PairedRule):
    """Whether A is no worse than B by more than `margin` or, for "less", B no worse than A."""

    name: str = "mcnemar"
    title: str = "the melded test for paired runs"
    holds_level: bool = True
    needs_pairs: bool = True

    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        rows, delta = cells[:, [1, 0, 2]] if alternative == "less" else cells, -float(self.margin)
        logs = np.array([log_pvalue(wins, losses, n, delta) for wins, losses, n in rows.tolist()])
        return np.minimum(logs + log(2) * (alternative == "two-sided"), 0.0)

    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        wins, losses, pairs = counts
        if alternative == "less":
            wins, losses = losses, wins
        tail = per_side(alpha, alternative)
        excess = log_pvalue(wins, losses, pairs, -float(self.margin)) - log(tail)
        if abs(excess) > CLOSE_CALL:
            return excess < 0
        return many_digits.sign(precise_pvalue(wins, losses, pairs, self.margin), tail) <= 0

    def may_reject(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        return np.ones(len(cells), bool)

    def outcomes_per_job(self, runs: int) -> int:
        return 200

    def most_losses(self, pairs: int, alternative: str, alpha: Fraction) -> np.ndarray:
        raise NotImplementedError("With a margin, a loser may pass; `PlanRequest` refuses it.")


def precise_pvalue(wins: int, losses: int, pairs: int, margin: Fraction) -> many_digits.Real:
    """The p-value at δ = −margin, to 60 digits.

    There T B, T (1 − B) and 1 − T are Dirichlet, so this is a race of Poisson processes: the chance
    that two negative binomial counts come to at most `losses`.
    """
    mp = many_digits.context()

    def law(size: int, chance: Fraction) -> list[many_digits.Real]:
        step, terms = mp.convert(chance), [mp.convert(1 - chance) ** size]
        for k in range(losses):
            terms.append(terms[-1] * step * (size + k) / (k + 1))
        return terms

    total = below = mp.zero
    first, second = law(wins, (1 + margin) / 2), law(pairs - wins - losses, margin)
    for one, other in zip(reversed(first), second, strict=True):
        below += other
        total += one * below
    return total


def _lower_limit(wins: int, losses: int, pairs: int, tail: Fraction) -> float:
    if losses == pairs:
        return -1.0
    ahead = MCNEMAR.rejects((wins, losses, pairs), "greater", tail)
    # The least float over 0, so that a p-value of exactly α still excludes 0.
    low, high = (5e-324, 1.0) if ahead else (-1.0, -5e-324)
    estimate, target = (wins - losses) / pairs, sqrt(-log(tail))
    step = sqrt(wins + losses + 1 - pairs * estimate**2 * (1 - 1 / pairs)) / pairs
    delta, last = estimate + NormalDist().inv_cdf(float(tail)) * step, None
    # Secant steps on √(−log p), which is nearly straight, kept within a bracket.
    for attempt in range(200):
        if not low < delta < high or (attempt > 12 and attempt % 2):
            delta = (low + high) / 2
        gap = sqrt(-log_pvalue(wins, losses, pairs, delta)) - target
        low, high = (delta, high) if gap > 0 else (low, delta)
        move = (
            step * gap
            if last is None or gap == last[1]
            else gap * (delta - last[0]) / (last[1] - gap)
        )
        if high - low < 1e-10 * step + 1e-15:
            break
        # Overshoot a little, so that the bracket closes from both sides.
        last, delta = (delta, gap), delta + move + (3e-11 * step if gap > 0 else -3e-11 * step)
    return low


@inner
def _log_integrand(shapes: tuple[float, float, float, float], delta: float, s: float) -> float:
    """At T = exp(s): the density of s, times P(2B − 1 ≤ δ / T). It has a single peak."""
    wins, losses, disagree, agree = shapes
    t = exp(s)
    rest = -np.expm1(s)
    if rest <= 0 or t <= abs(delta):
        return -inf
    value = log_weight(disagree, agree, t, rest) + log(disagree * agree / (disagree + agree) / rest)
    if wins == 0:
        return value
    return value + log_tail(wins, losses + 1, log((t + delta) / (t - delta)))[0]


@inner
def _panel(
    shapes: tuple[float, float, float, float], delta: float, start: float, stop: float, unit: float
) -> float:
    middle, half, total = (start + stop) / 2, abs(stop - start) / 2, 0.0
    for i in range(len(_NODES)):
        total += _WEIGHTS[i] * exp(_log_integrand(shapes, delta, middle + half * _NODES[i]) - unit)
    return half * total


@inner
def _peak(shapes: tuple[float, float, float, float], delta: float, left: float) -> float:
    """A golden-section search, to within a small part of the narrowest peak there can be."""
    right = 0.0
    near, far = right - _GOLDEN * (right - left), left + _GOLDEN * (right - left)
    at_near, at_far = _log_integrand(shapes, delta, near), _log_integrand(shapes, delta, far)
    while (right - left) * (shapes[2] + shapes[3]) > 0.01:
        if at_near < at_far:
            left, near, at_near = near, far, at_far
            far = left + _GOLDEN * (right - left)
            at_far = _log_integrand(shapes, delta, far)
        else:
            right, far, at_far = far, near, at_near
            near = right - _GOLDEN * (right - left)
            at_near = _log_integrand(shapes, delta, near)
    return (left + right) / 2


@inner
def _log_integral(shapes: tuple[float, float, float, float], delta: float) -> float:
    """Gauss–Legendre panels outwards from the peak, each narrowed until it equals its halves."""
    first = log(abs(delta))
    peak = _peak(shapes, delta, first)
    unit, total = _log_integrand(shapes, delta, peak), 0.0
    for end in (first, 0.0):
        here, height = peak, unit
        width = min(abs(end - peak), 2 / sqrt(shapes[2]))
        while here != end and height > unit - 34:
            there = end if width >= abs(end - here) else here + (width if end > here else -width)
            middle = (here + there) / 2
            # Just inside, since the integrand is cut off at the ends.
            next_height = _log_integrand(shapes, delta, there + (here - there) * 1e-3)
            if width > 1e-14 and next_height < height - 40:
                width = abs(there - here) / 2
                continue
            halves = _panel(shapes, delta, here, middle, unit)
            halves += _panel(shapes, delta, middle, there, unit)
            error = abs(halves - _panel(shapes, delta, here, there, unit))
            if width > 1e-14 and error > (1e-10 - 1e-14 * unit) * (total + halves):
                width = abs(there - here) / 2
                continue
            total, here, height, width = total + halves, there, next_height, 2 * width
    return unit + log(total)


@kernel
def log_pvalue(wins: int, losses: int, pairs: int, delta: float) -> float:
    """log p of the null "A's rate less B's is at most `delta`", for 0 < |delta| < 1."""
    disagree = float(wins + losses)
    if losses == pairs or (wins == 0 and delta > 0):
        return 0.0
    if delta < 0 and disagree == pairs:
        return log_tail(float(wins), losses + 1.0, log((1 + delta) / (1 - delta)))[0]
    disagree += delta < 0
    value = _log_integral((float(wins), float(losses), disagree, pairs + 1 - disagree), delta)
    if delta > 0:
        rare = log_tail(disagree, pairs + 1 - disagree, log(delta / (1 - delta)))[0]
        value = max(value, rare) + log1p(exp(-abs(value - rare)))
    return min(value, 0.0)
