"""The size of a staircase on a line: the proved supremum of its chance f(t) along it.

f is a polynomial of degree N = n_a + n_b with no negative Bernstein coefficient. So its fourth
derivative is bounded by its own supremum (docs/method.md), and that bounds the error of a cubic
between two points. Only `chance` needs floats; the rest also runs on numbers of higher precision.
"""

from collections.abc import Callable
from fractions import Fraction
from math import exp, log, sqrt
from typing import Any

import numpy as np

from tablegen.difference.lines import INSET, Line, margin_line, rates_at
from tablegen.numerics import many_digits
from tablegen.numerics.binomial import quick_log_pmf
from tablegen.numerics.jit import inner, kernel
from tablegen.numerics.supremum import CLOSE, DEPTH, TOLERANCE, cubic_peak, first_pieces, rate_at

# Running terms are kept between these, and the rest goes into a logarithm.
_RANGE = (1e-30, 1e30)
# A size of more than this many units is sought again in a larger unit.
_LOG_MOST_UNITS = 230.0


@inner
def _walk(
    b_max: np.ndarray,
    n_b: int,
    line: Line,
    rates: tuple[float, float, float, float],
    window: tuple[int, int, int, int],
    term: float,
    log_scale: float,
    kept: tuple[float, float],
) -> tuple[float, float]:
    """f and its slope, from the outcomes in a window whose first corner is in the staircase.

    That corner has the chance `term` × exp(`log_scale`). Only the edge adds to the slope.
    """
    n_a, (p_a, q_a, p_b, q_b), (a, last_a, b, last_b) = len(b_max) - 1, rates, window
    odds_a, odds_b, weight = p_a / q_a, p_b / q_b, exp(min(log_scale, 400.0))
    column, value, rise, fall = term, 0 * term, term * weight * a, 0 * term
    while a <= last_a:
        if b < last_b and b < b_max[a]:
            term *= odds_b * (n_b - b) / (b + 1)
            column, rise, b = column + term, rise + term * weight * a, b + 1
        else:
            value, fall = value + column * weight, fall + term * weight * (n_b - b)
            step = odds_a * (n_a - a) / (a + 1)
            term, column, a = term * step, column * step, a + 1
        if column > kept[1] or 0 < column < kept[0]:
            log_scale += log(column)
            term, column, weight = term / column, 1.0, exp(min(log_scale, 400.0))
    return value, rise * line[1] / p_a - fall * line[4] / q_b


@inner
def _likely(n: int, p: float, q: float, depth: float) -> tuple[int, int]:
    """Counts beyond these have a chance under exp(−depth), by Bernstein's inequality."""
    reach = depth / 3 + sqrt(depth * (depth / 9 + 2 * n * p * q))
    return max(int(n * p - reach), 0), min(int(n * p + reach) + 1, n)


@inner
def chance(model: tuple[np.ndarray, int, Line, float], t: float) -> tuple[float, float]:
    """f(t) and its slope, in units of exp(`log_unit`)."""
    b_max, n_b, line, log_unit = model
    p_a, q_a, p_b, q_b = rates = rates_at(line, t, INSET)
    a, last_a = _likely(len(b_max) - 1, p_a, q_a, 36 - log_unit)
    b, last_b = _likely(n_b, p_b, q_b, 36 - log_unit)
    while a <= last_a and b_max[a] < b:
        a += 1
    if a > last_a:
        return 0.0, 0.0
    log_scale = (
        quick_log_pmf(a, len(b_max) - 1, p_a, q_a) + quick_log_pmf(b, n_b, p_b, q_b) - log_unit
    )
    return _walk(b_max, n_b, line, rates, (a, last_a, b, last_b), 1.0, log_scale, _RANGE)


@inner
def _highest(
    f: Callable[[Any, float], tuple[float, float]],
    model: Any,
    n: int,
    levels: tuple[float, float],
    tolerance: float,
    nodes: np.ndarray,
) -> tuple[float, float]:
    """The greater of the floor and a value that f reaches, and roughly where.

    With `levels` = (floor, ceiling): either that is over the ceiling, or f is nowhere over
    (1 + tolerance) times it. `nodes` is room for first_pieces + DEPTH rows of three.
    """
    (best, ceiling), top, where = levels, first_pieces(n), 0 * levels[0]
    for i in range(top + 1):
        nodes[i, 0] = t = rate_at((0 * best + i) / top)
        nodes[i, 1], nodes[i, 2] = f(model, t)
        if nodes[i, 1] > best:
            best, where = nodes[i, 1], t
            if best > ceiling:
                return best, where
    while top > 0 and best <= ceiling:
        left, right = nodes[top - 1, 0], nodes[top, 0]
        width = right - left
        spread = max(min(left * (1 - left), right * (1 - right)), 0.368 / n)
        # The cubic is within `error` times the supremum.
        error = 11.2 / 384 * (n * width * width / spread) ** 2
        ends = nodes[top - 1, 1], nodes[top - 1, 2] * width, nodes[top, 1], nodes[top, 2] * width
        peak, share = cubic_peak(ends[0] / best, ends[1] / best, ends[2] / best, ends[3] / best)
        peak *= best
        if peak > best * (1 + error):
            best, where = peak / (1 + error), left + share * width
        if peak >= (best + best * tolerance) * (1 - error):
            for field in range(3):
                nodes[top + 1, field] = nodes[top, field]
            nodes[top, 0] = t = (left + right) / 2
            nodes[top, 1], nodes[top, 2] = f(model, t)
            top += 1
        else:
            top -= 1
    return best, where


@kernel
def highest_point(
    b_max: np.ndarray, n_b: int, line: Line, floor: float, ceiling: float
) -> tuple[float, float]:
    """log of the size, kept between `floor` and `ceiling`, and roughly where f reaches that."""
    n = len(b_max) - 1 + n_b
    nodes = np.empty((first_pieces(n) + DEPTH, 3))
    while True:
        # Where f is flat at 1, nothing is gained by proving that to the last digit.
        most = exp(min(min(ceiling, -TOLERANCE) - floor, _LOG_MOST_UNITS))
        units, t = _highest(chance, (b_max, n_b, line, floor), n, (1.0, most), TOLERANCE, nodes)
        floor += log(units)
        if floor >= min(ceiling, -TOLERANCE):
            return ceiling, t
        if log(units) < _LOG_MOST_UNITS:
            return floor, t
        # Start again a little lower, so that the peak is seen to rise above the floor.
        floor -= 1


def holds_level(b_max: np.ndarray, n_b: int, margin: Fraction, alpha: Fraction) -> bool:
    """Whether the size is at most α where A is worse by the margin, however close the two are."""
    floor, ceiling = log(alpha) - CLOSE, log(alpha) + CLOSE
    found, _ = highest_point(b_max, n_b, margin_line(margin), floor, ceiling)
    if not floor < found < ceiling:
        return found <= floor
    mp, n_a, staircase = many_digits.context(), len(b_max) - 1, b_max.tolist()
    line, first = margin_line(margin, mp.convert), int(np.argmax(b_max >= 0))

    def precise_chance(_: None, t: float) -> tuple[float, float]:
        p_a, q_a, _p_b, q_b = rates = rates_at(line, t, mp.eps)
        term = mp.binomial(n_a, first) * p_a**first * q_a ** (n_a - first) * q_b**n_b
        return _walk(staircase, n_b, line, rates, (first, n_a, 0, n_b), term, 0.0, (0, mp.inf))

    tolerance = mp.mpf(10) ** -45
    level = mp.convert(alpha) * (1 + tolerance)
    nodes = np.empty((first_pieces(n_a + n_b) + DEPTH, 3), object)
    size, _ = _highest(precise_chance, None, n_a + n_b, (level, level), tolerance / 1000, nodes)
    return size <= level
