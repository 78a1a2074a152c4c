"""Statistics in exact or 60-digit arithmetic, for comparisons that are too close for floats.

z is always exact, and so are Fisher's probabilities up to `MOST_EXACT_RUNS` runs in all. Two
numbers that are not exact count as equal when they agree to 45 digits.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import comb, log10
from typing import Any

from tablegen.numerics.hypergeometric import log_point, past_mode
from tablegen.numerics.many_digits import (
    DIGITS,
    MOST_EXACT_RUNS,
    Real,
    binomial_tail,
    context,
    series,
    sign,
)
from tablegen.two_rates.kernels.statistics import (
    FISHER,
    FISHER_MIDP,
    FISHER_TWO_TAILS,
    MAX_S,
    MINUS_Z,
    POINT,
)
from tablegen.two_rates.outcomes import Outcome, log_max_s, statistic_bounds


def log(value: Real) -> float:
    """The logarithm of a positive number, however small."""
    if isinstance(value, Fraction):
        return math.log(value.numerator) - math.log(value.denominator)
    return float(value.context.log(value))


@lru_cache(maxsize=4096)
def statistic(kind: int, outcome: Outcome) -> Real:
    """The probability whose logarithm is the kernels' statistic, or for MINUS_Z, −z |z|."""
    a, n_a, b, n_b = outcome
    if kind == MINUS_Z:
        spread = n_a * n_b * (a + b) * (n_a + n_b - a - b)
        return Fraction(-outcome.lead * abs(outcome.lead) * (n_a + n_b), spread or 1)
    if kind in (MAX_S, FISHER) and (a == 0 or b == n_b):
        return Fraction(1)
    if kind in (MAX_S, FISHER) and n_a == n_b and a == b + 1:
        # S is F (1 − F) here, and Fisher's law is symmetric about a point between a and b.
        return Fraction(1, 4 if kind == MAX_S else 2)
    if kind == MAX_S:
        return _max_s(outcome, _context_for(kind, outcome))
    mp = None if n_a + n_b <= MOST_EXACT_RUNS else _context_for(kind, outcome)
    if kind == POINT:
        return _point(outcome, mp)
    if kind in (FISHER, FISHER_MIDP):
        return _tail(outcome, mp) - (_point(outcome, mp) / 2 if kind == FISHER_MIDP else 0)
    if kind == FISHER_TWO_TAILS:
        return _two_tails(outcome, mp)
    raise NotImplementedError("unknown statistic")


def normal_tail(minus_z_squared: Fraction) -> Real:
    """The chance that a standard normal value is z or more, for z ≥ 0."""
    mp = context()
    return mp.erfc(mp.sqrt(mp.convert(-minus_z_squared / 2))) / 2


def _context_for(kind: int, outcome: Outcome) -> Any:
    """More digits for a probability so near 1 that its leading nines would use them up."""
    log_value = statistic_bounds(kind, outcome.row())[1][0]
    return context(DIGITS + 20 * int(-log10(min(max(-log_value, 1e-300), 1)) / 20 + 0.9))


def _max_s(outcome: Outcome, mp: Any) -> Real:
    a, n_a, b, n_b = outcome
    p = mp.mpf(log_max_s(outcome.row())[1, 0])
    while True:
        tail_a, term_a = binomial_tail(a, n_a, p, mp)
        tail_b, term_b = binomial_tail(n_b - b, n_b, 1 - p, mp)
        rise, fall = a * (1 - p) * term_a / tail_a, (n_b - b) * p * term_b / tail_b
        step = mp.log(rise / fall) / (rise + fall + 1 - a + b + (n_a - n_b) * p)
        if abs((rise - fall) * step) < 1000 * mp.eps:
            return tail_a * tail_b
        p = 1 / (1 + (1 - p) / p * mp.exp(-step))


def _point(outcome: Outcome, mp: Any) -> Real:
    a, n_a, b, n_b = outcome
    choose: Callable[[int, int], Real] = mp.binomial if mp else lambda n, k: Fraction(comb(n, k))
    return choose(n_a, a) * choose(n_b, b) / choose(n_a + n_b, a + b)


def _tail(outcome: Outcome, mp: Any) -> Real:
    """Fisher's one-sided p."""
    if not past_mode(*outcome):
        return 1 + _point(outcome, mp) - _falling_tail(outcome.swapped(), mp)
    return _falling_tail(outcome, mp)


def _falling_tail(outcome: Outcome, mp: Any) -> Real:
    a, n_a, b, n_b = outcome
    ratios = (
        ((n_a - a - j) * (b - j), (a + j + 1) * (n_b - b + j + 1)) for j in range(min(n_a - a, b))
    )
    return _point(outcome, mp) * series(ratios, mp, 0 if mp else comb(n_a, a) * comb(n_b, b))


def _two_tails(outcome: Outcome, mp: Any) -> Real:
    """The chance of all outcomes no likelier than this one."""
    if past_mode(*outcome.swapped()):
        outcome = outcome.swapped()
    if not past_mode(*outcome):
        return Fraction(1)
    a, n_a, b, n_b = outcome
    k, own, log_own = a + b, _point(outcome, mp), log_point(*outcome)

    def likelier(i: int) -> bool:
        other = Outcome(i, n_a, k - i, n_b)
        gap = log_point(*other) - log_own
        return gap > 0 if abs(gap) > 1e-6 else sign(_point(other, mp), own) > 0

    last, beyond = max(0, k - n_b) - 1, a - 1
    while beyond - last > 1:
        middle = (last + beyond) // 2
        last, beyond = (last, middle) if likelier(middle) else (middle, beyond)
    far = _tail(Outcome(k - last, n_b, last, n_a), mp) if last >= max(0, k - n_b) else 0
    return _tail(outcome, mp) + far
