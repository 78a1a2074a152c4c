"""The sign-flip test: the sum of A's leads, against that sum over all choices of their signs.

With the sizes of the leads as whole weights, the p-value is the share of all subsets of them that
weigh no more than the leads that went against A.
"""

from fractions import Fraction
from math import exp, lcm, log, log1p, pi, sqrt

import numpy as np

from tablegen.basics.arrays import Integers

# Up to this many leads, each half of them has few enough subsets to list.
_LISTED = 32
# Up to this many, the subsets are counted by their sums. More need Fourier's inversion.
_COUNTED = 300
# More leads than are listed, with more sums than this to tell apart, are rounded to the second.
MOST_SUMS, _ROUNDED_SUMS = 2**22, 2**20
_MOST_EXACT_STEPS = 3 * 10**7
# What the inversion leaves out is below exp(-_DEPTH).
_DEPTH = 40.0


class SignFlip:
    """The one-sided test that A leads, from the counts on each item or problem.

    Leads are differences of rates. Rounding them, past `MOST_SUMS`, treats both signs alike, so
    that the test still has its exact level.
    """

    def __init__(self, a: Integers, n_a: Integers, b: Integers, n_b: Integers) -> None:
        lead, runs = a * n_b - b * n_a, n_a * n_b
        lead, runs = lead[lead != 0], runs[lead != 0]
        self._weights, slack = _whole(abs(lead), runs)
        self._against = int(self._weights[lead < 0].sum()) + slack
        self._weights = np.sort(self._weights[self._weights > 0])
        self.log_pvalue = _log_share(self._weights, self._against)

    def rejects(self, level: Fraction) -> bool:
        """Whether p ≤ `level`. A near tie that is too long to settle in integers is a no."""
        count = len(self._weights)
        if count > _LISTED and count * self._against > _MOST_EXACT_STEPS:
            return self.log_pvalue < log(level) - 1e-10
        return Fraction(int(_subsets(self._weights, self._against, object)), 2**count) <= level


def _whole(top: Integers, bottom: Integers) -> tuple[Integers, int]:
    """Whole numbers in the proportions of these fractions, and how far equal sums may differ."""
    if not len(top):
        return top, 0
    shared = np.gcd(top, bottom)
    top, bottom = top // shared, bottom // shared
    unit = 1
    for size in np.unique(bottom).tolist():
        if (unit := lcm(unit, size)) * len(top) > 2**62:
            break
    else:
        weights = top * (unit // bottom)
        weights //= np.gcd.reduce(weights)
        if len(top) <= _LISTED or _sums(weights) <= MOST_SUMS:
            return weights, 0
    sizes = top / bottom
    if len(top) <= _LISTED:
        return np.rint(sizes * 2**53).astype(np.int64), len(top)
    return np.rint(sizes * (_ROUNDED_SUMS / _sums(sizes))).astype(np.int64), 0


def _sums(weights: np.ndarray) -> float:
    """How many sums the method for these weights goes through, at most."""
    if len(weights) <= _COUNTED:
        return float(weights.sum()) / 2
    return 2 * _width(float(np.square(weights, dtype=float).sum()) / 4, float(weights.max()))


def _width(variance: float, largest: float) -> float:
    """How far from its mean a sum can matter, by Bernstein's inequality."""
    reach = _DEPTH * largest / 3
    return reach + sqrt(reach**2 + 2 * _DEPTH * variance)


def _log_share(weights: Integers, most: int) -> float:
    """log of the share of subsets of the sorted `weights` that weigh at most `most`."""
    total = int(weights.sum())
    if most >= total:
        return 0.0
    if 2 * most >= total:
        return log1p(-exp(_log_share(weights, total - most - 1)))
    if heavy := int(np.count_nonzero(weights > most)):
        return _log_share(weights[:-heavy], most) - heavy * log(2)
    if len(weights) <= _COUNTED:
        return log(_subsets(weights, most, float)) - len(weights) * log(2)
    return _log_inverted(weights, most)


def _subsets(weights: Integers, most: int, number: type) -> float:
    """How many subsets weigh at most `most`, counted in floats or in Python's integers."""
    if len(weights) <= _LISTED and most > 2 ** (len(weights) // 2):
        halves = [np.zeros(1, np.int64)] * 2
        for i, weight in enumerate(weights):
            halves[i % 2] = np.concatenate([halves[i % 2], halves[i % 2] + weight])
        return int(np.searchsorted(np.sort(halves[0]), most - np.sort(halves[1]), "right").sum())
    ways: np.ndarray = np.zeros(most + 1, number)
    ways[0], reached = 1, 0
    for weight in weights[weights <= most].tolist():
        reached = min(reached + weight, most)
        ways[weight : reached + 1] += ways[: reached + 1 - weight]
    return ways.sum()


def _log_inverted(weights: Integers, most: int) -> float:
    """`_log_share`, from the characteristic function of the law tilted to have its mean there."""
    sizes, counts = np.unique(weights, return_counts=True)
    tilt = 0.0
    while True:  # The mean falls and is convex in the tilt, so Newton's method converges.
        chance = np.exp(-np.logaddexp(0, tilt * sizes))
        spread = counts * chance * (1 - chance)
        excess, variance = float(counts * chance @ sizes) - most, float(spread * sizes @ sizes)
        if excess < 1e-3 * sqrt(variance) and tilt:
            break
        tilt += excess / variance
    width = int(_width(variance, float(sizes[-1])) + excess) + 1
    period = 1 << (2 * width).bit_length()
    # The function is at most exp(−Σ spread (1 − cos(size ω))), which rules out most frequencies.
    bound = np.fft.rfft(np.bincount(sizes, spread), period).real - spread.sum()
    kept = np.flatnonzero(bound > -_DEPTH)
    angle = 2j * pi / period
    values = np.exp(-angle * (kept * most % period))
    for size, count, p in zip(sizes.tolist(), counts.tolist(), chance.tolist(), strict=True):
        values *= (1 + p * np.expm1(angle * (kept * size % period))) ** count
    # Each frequency's share of the sums from `most` downwards is a geometric series.
    terms = min(width, most) + 1
    values *= np.expm1(angle * (kept * terms % period) - tilt * terms)
    values /= np.expm1(angle * kept - tilt)
    tail = float(np.where(2 * kept % period, 2, 1) @ values.real) / period
    return log(tail) + tilt * most + float(counts @ np.log1p(np.expm1(-tilt * sizes) / 2))
