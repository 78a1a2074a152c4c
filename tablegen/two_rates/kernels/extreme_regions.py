"""Unconditional tests: the size of all outcomes at least as extreme by some statistic."""

from math import exp, inf, log, nan

import numpy as np

from tablegen.numerics.jit import inner, kernel, quick
from tablegen.numerics.staircase_size import conditional_chances, log_size
from tablegen.numerics.supremum import (
    CLOSE,
    DEPTH,
    SUSPECT,
    TOLERANCE,
    first_pieces,
    screen,
    span_pieces,
)
from tablegen.two_rates.kernels.sliding import KEPT_FIELDS, carry_over
from tablegen.two_rates.kernels.staircase import fill, trace
from tablegen.two_rates.kernels.statistics import FISHER, MAX_S, MINUS_Z, WHOLE, bounds, margin

HOLDS, EXCEEDS, TOO_CLOSE = range(3)


@inner
def _trace_as_extreme(
    kind: int, a: int, b: int, n_b: int, most: np.ndarray, b_max: np.ndarray
) -> tuple[float, bool]:
    """Find all outcomes surely as extreme as (a, b); return its statistic and whether in doubt."""
    n_a = len(b_max) - 1
    value, _, _ = bounds(kind, a, n_a, b, n_b, -inf, inf, 0.0)
    whole = value > WHOLE
    for column in range(n_a + 1):
        most[column] = n_b
        b_max[column] = n_b if whole else b if column >= a else -1
        if n_a == n_b and column >= n_a - b:
            # The mirror image ties under every statistic.
            b_max[column] = max(b_max[column], n_a - a)
        if n_a == n_b and a == b + 1 and kind in (MAX_S, FISHER):
            # Every lead of one has max S = 1/4 and Fisher's p = 1/2.
            b_max[column] = max(b_max[column], column - 1)
    return value, trace(kind, n_b, value, True, b_max, most, b_max, None)


@kernel
def as_extreme(
    kind: int, a: int, n_a: int, b: int, n_b: int, b_max: np.ndarray
) -> tuple[float, bool]:
    """`_trace_as_extreme`, for Python."""
    return _trace_as_extreme(kind, a, b, n_b, np.empty(n_a + 1, np.int32), b_max)


@kernel
def log_pvalues(kind: int, both: bool, cells: np.ndarray, result: np.ndarray) -> None:
    """log p for each row (a, n_a, b, n_b), or NaN where a near tie leaves the region in doubt."""
    n = 0
    for i in range(len(cells)):
        n = max(n, cells[i, 1] + cells[i, 3] + 1)
    h, nodes = np.empty(n), np.empty((first_pieces(n) + DEPTH, 3))
    most, room = np.empty(n, np.int32), np.empty(n, np.int32)
    cells = quick(cells)
    for i in range(len(cells)):
        a, n_a, b, n_b = cells[i, 0], cells[i, 1], cells[i, 2], cells[i, 3]
        b_max = room[: n_a + 1]
        _, doubt = _trace_as_extreme(kind, a, b, n_b, most, b_max)
        result[i] = nan if doubt else log_size(b_max, n_b, both, h, nodes)


@inner
def _judge(
    b_max: np.ndarray,
    n_b: int,
    both: bool,
    alpha: float,
    suspects: np.ndarray,
    room: tuple[np.ndarray, np.ndarray],
) -> tuple[int, float]:
    """Set a staircase's size against α, at the rates where no larger one is known to hold it.

    Also return roughly by what share of α the two differ.
    """
    if b_max[0] >= 0:
        return EXCEEDS, 1.0
    h = room[0][: len(b_max) + n_b]
    log_level = log(alpha) - conditional_chances(b_max, n_b, both, h)
    if log_level > 700:
        return HOLDS, 1.0
    level = exp(log_level)
    value = screen(h, _rates(len(b_max) - 1, n_b, both), level, suspects, room[1])
    miss = min(abs(value / level - 1), 1.0)
    if value > level * (1 + CLOSE):
        return EXCEEDS, miss
    return HOLDS if value * (1 + TOLERANCE) <= level * (1 - CLOSE) else TOO_CLOSE, miss


@inner
def _rates(n_a: int, n_b: int, both: bool) -> float:
    """The share of all rates to look at: half, where the size is symmetric."""
    return 0.5 if both or n_a == n_b else 1.0


@inner
def _outcomes(b_max: np.ndarray, n_b: int) -> int:
    """How many a staircase holds. At equal sizes, mirror images tie and count as one."""
    total, equal = 0, len(b_max) == n_b + 1
    for a in range(len(b_max)):
        total += min(b_max[a], n_b - a * equal) + 1
    return total


@inner
def _one_z_between(small: np.ndarray, large: np.ndarray, n_b: int) -> bool:
    """Whether all outcomes between two staircases tie in z, as far as 64 bits can show it."""
    n_a, above, below = len(small) - 1, 0, 0
    n = n_a + n_b
    if n_a * n_b * n > 2**31:
        return False
    for a in range(n_a + 1):
        for b in range(int(small[a]) + 1, int(large[a]) + 1):
            lead, spread = a * n_b - b * n_a, (a + b) * (n - a - b)
            if lead <= 0 or lead * lead * below != above * spread:
                return False
            above, below = lead * lead, spread
    return True


@inner
def _first_threshold(kind: int, n_a: int, n_b: int, z: float) -> float:
    """The statistic of an outcome just outside the normal law's edge, at a rate near 1/2."""
    gap = z * (1 / n_a + 1 / n_b) ** 0.5 / 2
    a = max(min(int(n_a * (0.5 + gap * n_b / (n_a + n_b))) + 1, n_a), 1)
    b = max(int(n_b * (a / n_a - gap) + 1.5), 0)
    return bounds(kind, a, n_a, min(b, n_b - 1), n_b, -inf, inf, 0.0)[0] - 1e-3


@kernel
def level_rows(
    kind: int,
    both: bool,
    sizes_b: np.ndarray,
    alpha: float,
    z: float,
    rows: np.ndarray,
    too_large: np.ndarray,
    doubts: np.ndarray,
) -> None:
    """For each n_b, bisect the statistic's threshold for the last region of size ≤ α.

    `rows` hold the level and `too_large` do not. They end one outcome or one tie apart,
    unless a near tie or a size too close to α leaves a doubt. `z` is the normal law's edge.
    """
    n = rows.shape[1] + sizes_b[-1]
    room = np.empty(n), np.empty((first_pieces(n) + DEPTH, 3))
    trial, pieces = quick(np.empty(rows.shape[1], np.int32)), np.empty(first_pieces(n), np.int32)
    kept = quick(np.empty((len(trial), KEPT_FIELDS)))
    guess = _first_threshold(kind, len(trial) - 1, int(sizes_b[0]), z)
    # About the statistic's change for a small share of the size, and how far its guess may be out.
    slope = 1 / (z + 0.8) if kind == MINUS_Z else 1.0
    unit = 0.25 * slope / len(trial) ** 0.5
    for i in range(len(sizes_b)):
        n_b, small, large = int(sizes_b[i]), quick(rows[i]), quick(too_large[i])
        suspects = pieces[: span_pieces(len(trial) - 1 + n_b, _rates(len(trial) - 1, n_b, both))]
        fill(suspects, SUSPECT)
        fill(small, -1)
        fill(large, n_b)
        carry_over(kind, kept, int(sizes_b[max(i - 1, 0)]), n_b)
        low, high, threshold, step = -inf, 1.0, min(guess + unit, -1e-3), unit
        fewest, most = 0, _outcomes(large, n_b)
        while most - fewest > 1 and high - low > 1e-7 * max(1.0, -high):
            if trace(kind, n_b, threshold, True, small, large, trial, kept):
                # Any threshold will do, so move off this one.
                threshold += 4 * margin(threshold) + 1e-12
                continue
            count, verdict, miss = _outcomes(trial, n_b), HOLDS, 0.0
            if count == most:
                verdict = EXCEEDS
            elif count > fewest:
                verdict, miss = _judge(trial, n_b, both, alpha, suspects, room)
            if verdict == TOO_CLOSE:
                break
            bound = small if verdict == HOLDS else large
            for a in range(len(trial)):
                bound[a] = trial[a]
            if verdict == HOLDS:
                low, fewest = threshold, count
                threshold = min(low + slope * miss + step, (low + high) / 2)
            else:
                high, most = threshold, count
                threshold = max(high - slope * miss - step, (low + high) / 2)
            step *= 2
            if kind == MINUS_Z and most - fewest < 9 and _one_z_between(small, large, n_b):
                most = fewest + 1
        doubts[i] = most - fewest > 1
        guess = (guess + threshold) / 2
