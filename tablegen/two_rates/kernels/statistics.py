"""The statistics that order outcomes. For each, smaller is more extreme in A's favour.

Kernels choose a statistic by number, so that one compiled search serves every rule.
"""

from math import erfc, inf, log, pi, sqrt

import numpy as np

from tablegen.numerics.hypergeometric import log_point, log_tail, log_two_tails
from tablegen.numerics.jit import inner, kernel
from tablegen.two_rates.kernels.max_s import near_peak

# All are logarithms of probabilities, except the last, which is minus the pooled z.
MAX_S, FISHER, FISHER_MIDP, FISHER_TWO_TAILS, POINT, MINUS_Z = range(6)
# From zero on, a region holds (0, 0). From here on, it holds all but 1e-100 of the mass.
WHOLE = -1e-100


@inner
def margin(value: float) -> float:
    """Several times the rounding error of any statistic near `value`."""
    return 1e-10 * min(abs(value), 1.0) + 1e-13 * abs(value)


@inner
def minus_z(a: int, n_a: int, b: int, n_b: int) -> float:
    k, n = a + b, n_a + n_b
    lead = a * n_b - b * n_a
    return -lead * sqrt(n / (float(n_a * n_b) * (k * (n - k)))) if lead else 0.0


@inner
def closed_form(kind: int, a: int, n_a: int, b: int, n_b: int) -> float:
    """A statistic that needs no sum."""
    if kind == MINUS_Z:
        return minus_z(a, n_a, b, n_b)
    if kind == POINT:
        return log_point(a, n_a, b, n_b)
    raise NotImplementedError("unknown statistic")


@inner
def bounds(
    kind: int, a: int, n_a: int, b: int, n_b: int, below: float, above: float, hint: float
) -> tuple[float, float, float]:
    """Bounds on a statistic, tight unless they put it under `below` or over `above`.

    The third result is the `hint` that speeds up the next call for a nearby outcome.
    """
    if kind == MAX_S:
        if a == 0 or b == n_b:
            return 0.0, 0.0, hint
        return near_peak(a, n_a, b, n_b, below, above, hint)[:3]
    if kind == FISHER_TWO_TAILS:
        low, high = log_two_tails(a, n_a, b, n_b)
        return low, high, hint
    if kind in (FISHER, FISHER_MIDP):
        value = log_tail(a, n_a, b, n_b, 1.0 if kind == FISHER else 0.5)
    else:
        value = closed_form(kind, a, n_a, b, n_b)
    return value, value, hint


@kernel
def evaluate(kind: int, cells: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    """Tight bounds on a statistic for each row (a, n_a, b, n_b) of `cells`."""
    for i in range(len(cells)):
        low[i], high[i], _ = bounds(
            kind, cells[i, 0], cells[i, 1], cells[i, 2], cells[i, 3], -inf, inf, 0.0
        )


@kernel
def evaluate_pair(
    kind: int,
    a: np.ndarray,
    n_a: int,
    b: np.ndarray,
    n_b: int,
    values: np.ndarray,
    log_points: np.ndarray,
) -> None:
    """A statistic, and the chance given the total, for neighbouring outcomes of two sizes."""
    hint = 0.0
    for i in range(len(a)):
        x, y = int(a[i]), int(b[i])
        values[i], _, hint = bounds(kind, x, n_a, y, n_b, -inf, inf, hint if y else 0.0)
        log_points[i] = log_point(x, n_a, y, n_b)


@kernel
def mark_near_ties(rising: np.ndarray, near: np.ndarray) -> None:
    """Whether each value of a statistic is too near the next for floats to tell them apart."""
    for i in range(len(rising)):
        near[i] = i + 1 < len(rising) and rising[i + 1] - rising[i] <= 2 * margin(rising[i])


@kernel
def log_normal_tails(values: np.ndarray) -> None:
    """Replace each x by log Φ(x)."""
    for i in range(len(values)):
        x = values[i]
        if x > -35:
            values[i] = log(erfc(-x / sqrt(2.0)) / 2)
        else:
            # The asymptotic series, whose next term is under 1e-14.
            y = 1 / (x * x)
            series = 1 - y * (1 - 3 * y * (1 - 5 * y * (1 - 7 * y * (1 - 9 * y))))
            values[i] = log(series / -x) - (x * x + log(2 * pi)) / 2
