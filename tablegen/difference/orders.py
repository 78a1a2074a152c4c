"""The two orders of outcomes along a line: by max S, and by the score. Smaller is more extreme.

Each statistic comes from the peak of a concave function on the line, log S or the log likelihood.
Each rises with the line's angle and with b, and falls with a.
"""

from math import inf, log, sqrt
from typing import Any

import numpy as np

from tablegen.difference.lines import INSET, Line, rates_at
from tablegen.numerics.binomial import quick_log_pmf, tail_from_term
from tablegen.numerics.jit import inner, kernel
from tablegen.two_rates.kernels.statistics import MAX_S, MINUS_Z, margin

Cell = tuple[int, int, int, int]  # a, n_a, b, n_b


@inner
def _log_s(cell: Cell, line: Line, t: float) -> tuple[float, float, float, float]:
    """log S; its slope as a rise less a fall; and how fast log(rise / fall) drops."""
    a, n_a, b, n_b = cell
    p_a, q_a, p_b, q_b = rates_at(line, t, INSET)
    term_a, term_b = quick_log_pmf(a, n_a, p_a, q_a), quick_log_pmf(b, n_b, p_b, q_b)
    tail_a, share_a = tail_from_term(float(a), float(n_a), p_a / q_a, term_a)
    tail_b, share_b = tail_from_term(float(n_b - b), float(n_b), q_b / p_b, term_b)
    rise, fall = a * share_a / p_a, (n_b - b) * share_b / q_b
    closing = line[1] * (rise - (a - 1) / p_a + (n_a - a) / q_a)
    closing += line[4] * (fall - (n_b - b - 1) / q_b + b / p_b)
    return tail_a + tail_b, line[1] * rise, line[4] * fall, closing


@inner
def _minus_score(cell: Cell, line: Line, t: float) -> tuple[float, float, float, float]:
    """−z with its variance taken at t, and the slope of the log likelihood as `_log_s` has it."""
    a, n_a, b, n_b = cell
    p_a, q_a, p_b, q_b = rates_at(line, t, INSET)
    lead = (a / n_a - line[0]) * line[4] - (b / n_b - line[3]) * line[1]
    variance = line[4] ** 2 * p_a * q_a / n_a + line[1] ** 2 * p_b * q_b / n_b
    up_a, down_a, up_b, down_b = line[1] / p_a, line[1] / q_a, line[4] / p_b, line[4] / q_b
    rise, fall = a * up_a + b * up_b, (n_a - a) * down_a + (n_b - b) * down_b
    closing = 0.0
    if rise > 0 and fall > 0:
        closing = (a * up_a**2 + b * up_b**2) / rise
        closing += ((n_a - a) * down_a**2 + (n_b - b) * down_b**2) / fall
    return -lead / sqrt(variance), rise, fall, closing


@inner
def _climb(kind: int, cell: Cell, line: Line, t: float, limit: float) -> tuple[float, float]:
    """The statistic and where its peak is, by Newton's method from t.

    For max S it stops early at a value that is proved to be on the statistic's side of `limit`.
    """
    # An end that has not been tried lies outside [0, 1].
    left, right, value = -1.0, 2.0, 0.0
    for _ in range(200):
        if kind == MAX_S:
            value, rise, fall, closing = _log_s(cell, line, t)
        elif kind == MINUS_Z:
            value, rise, fall, closing = _minus_score(cell, line, t)
        else:
            raise NotImplementedError("unknown statistic")
        if rise == fall or t == (1.0 if rise > fall else 0.0):
            break
        left, right = (t, right) if rise > fall else (left, t)
        reach = (min(right, 1.0) if rise > fall else max(left, 0.0)) - t
        step = reach
        # At an end, one of the slopes can be so steep that Newton's method would only creep.
        if t in (0.0, 1.0):
            step = reach / 8
        elif min(rise, fall) > 0 and closing > 0:
            step = (log(rise) - log(fall)) / closing
        if kind == MAX_S:
            # A concave function lies under its tangent.
            decided = value > limit or value + (rise - fall) * reach < limit < inf
            if decided or (rise - fall) * step < -1e-15 * value:
                return value, min(max(t + step, 0.0), 1.0)
        if abs(step) <= 1e-13 * min(t, 1 - t) + 3e-16 * t:
            break
        t = t + step if left < t + step < right else t + reach / 2
        t = min(max(t, 0.0), 1.0)
    return value, t


@inner
def _first_guess(cell: Cell, line: Line) -> float:
    """Where the line expects as many successes as were seen."""
    a, n_a, b, n_b = cell
    t = (a + b + 0.25 - n_a * line[0] - n_b * line[3]) / (n_a * line[1] + n_b * line[4] + 0.5)
    return min(max(t, 0.1 / (n_a + n_b)), 1 - 0.1 / (n_a + n_b))


@inner
def tie_width(kind: int, value: float) -> float:
    """Statistics this close count as tied, which can only raise a p-value."""
    return margin(value) + (1e-10 if kind == MINUS_Z else 1e-280)


@kernel
def statistic(kind: int, cell: Cell, line: Line) -> float:
    """log max S, or minus the score."""
    return _climb(kind, cell, line, _first_guess(cell, line), inf)[0]


def likeliest(a: Any, n_a: Any, b: Any, n_b: Any, line: Line) -> float:
    """Where on the line the likelihood peaks. The counts need not be whole."""
    return _climb(MINUS_Z, (a, n_a, b, n_b), line, 0.5, inf)[1]


@kernel
def statistics(kind: int, cells: np.ndarray, line: Line) -> np.ndarray:
    """`statistic` for each row (a, n_a, b, n_b)."""
    values = np.empty(len(cells))
    for i in range(len(cells)):
        values[i] = statistic(kind, (cells[i, 0], cells[i, 1], cells[i, 2], cells[i, 3]), line)
    return values


@kernel
def as_extreme(kind: int, n_a: int, n_b: int, line: Line, value: float) -> np.ndarray:
    """The staircase of all outcomes whose statistic is at most `value`, by a walk on its edge."""
    b_max, limit = np.empty(n_a + 1, np.int64), value + tie_width(kind, value)
    b, offset = 0, 0.0
    for a in range(n_a + 1):
        while b <= n_b:
            cell = (a, n_a, b, n_b)
            guess = _first_guess(cell, line)
            start = guess + offset if 0 < guess + offset < 1 else guess
            found, peak = _climb(kind, cell, line, start, limit)
            offset = peak - guess
            if found > limit:
                break
            b += 1
        b_max[a] = b - 1
    return b_max
