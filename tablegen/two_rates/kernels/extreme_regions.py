"""Unconditional tests: the size of all outcomes at least as extreme by some statistic."""

from math import exp, inf, nan

import numpy as np

from tablegen.numerics.jit import inner, kernel
from tablegen.numerics.staircase_size import conditional_chances, log_size
from tablegen.numerics.supremum import CLOSE, DEPTH, TOLERANCE, first_pieces, mixture, search
from tablegen.two_rates.kernels.staircase import fill, trace
from tablegen.two_rates.kernels.statistics import FISHER, MAX_S, WHOLE, bounds, margin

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
    return value, trace(kind, n_b, value, b_max, most, b_max)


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
    witness: float,
    room: tuple[np.ndarray, np.ndarray],
) -> tuple[int, float]:
    """Set a staircase's size against α. `witness` is the rate that last showed an excess."""
    if b_max[0] >= 0:
        return EXCEEDS, witness
    h, nodes = room[0][: len(b_max) + n_b], room[1]
    level = alpha * exp(-conditional_chances(b_max, n_b, both, h))
    if level == inf:
        return HOLDS, witness
    floor, ceiling = level * (1 - CLOSE), level * (1 + CLOSE)
    if mixture(h, witness, TOLERANCE / 1000)[0] > ceiling:
        return EXCEEDS, witness
    value, where = search(h, (0.0, 0.5 if both else 1.0), (floor, ceiling), TOLERANCE, nodes)
    if value > ceiling:
        return EXCEEDS, where
    return HOLDS if value * (1 + TOLERANCE) <= floor else TOO_CLOSE, witness


@inner
def _outcomes(b_max: np.ndarray, n_b: int) -> int:
    """How many a staircase holds. At equal sizes, mirror images tie and count as one."""
    total, equal = 0, len(b_max) == n_b + 1
    for a in range(len(b_max)):
        total += min(b_max[a], n_b - a * equal) + 1
    return total


@inner
def _first_threshold(kind: int, n_a: int, n_b: int, z: float) -> float:
    """The statistic of an outcome that the normal law puts on the edge, at a rate near 1/2."""
    gap = z * (1 / n_a + 1 / n_b) ** 0.5 / 2
    a = min(int(n_a * (0.5 + gap * n_b / (n_a + n_b))) + 1, n_a)
    b = max(int(n_b * (a / n_a - gap)), 0)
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

    `rows` hold the level and `too_large` do not. They end one outcome apart, unless a near tie
    or a size too close to α leaves a doubt. `z` is the normal law's critical value.
    """
    n = rows.shape[1] + sizes_b[-1]
    room = np.empty(n), np.empty((first_pieces(n) + DEPTH, 3))
    trial, witness = np.empty(rows.shape[1], np.int32), 0.5
    guess = _first_threshold(kind, len(trial) - 1, sizes_b[0], z)
    for i in range(len(sizes_b)):
        n_b, small, large = sizes_b[i], rows[i], too_large[i]
        fill(small, -1)
        fill(large, n_b)
        low, high, threshold, step = -inf, 1.0, guess, 0.4 / len(trial) ** 0.5
        fewest, most = 0, _outcomes(large, n_b)
        while most - fewest > 1 and high - low > 1e-7 * max(1.0, -high):
            if trace(kind, n_b, threshold, small, large, trial):
                # Any threshold will do, so move off this one.
                threshold += 4 * margin(threshold) + 1e-12
                continue
            count, verdict = _outcomes(trial, n_b), HOLDS
            if count == most:
                verdict = EXCEEDS
            elif count > fewest:
                verdict, witness = _judge(trial, n_b, both, alpha, witness, room)
            if verdict == TOO_CLOSE:
                break
            kept = small if verdict == HOLDS else large
            for a in range(len(trial)):
                kept[a] = trial[a]
            if verdict == HOLDS:
                low, fewest = threshold, count
                threshold = min(low + step, (low + high) / 2)
            else:
                high, most = threshold, count
                threshold = max(high - step, (low + high) / 2)
            step *= 2
        doubts[i] = most - fewest > 1
        guess = (guess + threshold) / 2
