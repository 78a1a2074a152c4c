"""Exact and 60-digit arithmetic, for comparisons that are too close for floats."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

MOST_EXACT_RUNS = 5000
DIGITS = 60
_SPARE_DIGITS = 15

Real = Any  # a Fraction, or an mpmath number


@cache
def context(digits: int = DIGITS) -> Any:
    """An mpmath context of our own; the global one belongs to the user."""
    from mpmath import MPContext

    mp = MPContext()
    mp.dps = digits
    return mp


def sign(first: Real, second: Real) -> int:
    """−1, 0 or 1 as `first` is below, equal to or above `second`."""
    contexts = [x.context for x in (first, second) if not isinstance(x, Fraction)]
    if contexts:
        mp = min(contexts, key=lambda mp: mp.dps)
        first, second = mp.convert(first), mp.convert(second)
        if abs(first - second) <= abs(second) * mp.eps * 10**_SPARE_DIGITS:
            return 0
    return (first > second) - (first < second)


def binomial_tail(k: int, n: int, p: Real, mp: Any) -> tuple[Real, Real]:
    """P(X ≥ k) and P(X = k)."""
    q = 1 - p
    term = mp.binomial(n, k) * p**k * q ** (n - k)
    unit = 1 << mp.prec + 60
    up = int(p * unit)
    if k >= (n + 1) * p:
        ratios = ((up * (n - j), (unit - up) * (j + 1)) for j in range(k, n))
        return term * series(ratios, mp), term
    ratios = (((unit - up) * j, up * (n - j + 1)) for j in range(k, 0, -1))
    return 1 + term - term * series(ratios, mp), term


def series(ratios: Iterator[tuple[int, int]], mp: Any, unit: int = 0) -> Real:
    """1 + r₁ + r₁r₂ + …, for falling terms, in whole numbers since those are quick.

    If `mp` is None the sum is exact, and `unit` must make every term whole.
    """
    total = term = unit = unit or 1 << mp.prec + 30
    for above, below in ratios:
        term = term * above // below
        total += term
        if not term:
            break
    return mp.mpf(total) / unit if mp else Fraction(total, unit)
