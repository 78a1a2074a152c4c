"""Unconditional tests: the size of all outcomes at least as extreme by some statistic."""

from math import inf, nan

import numpy as np

from tablegen.numerics.jit import inner, kernel, quick
from tablegen.numerics.staircase_size import log_size
from tablegen.numerics.supremum import DEPTH, first_pieces
from tablegen.two_rates.kernels.staircase import trace
from tablegen.two_rates.kernels.statistics import FISHER, MAX_S, WHOLE, bounds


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
    return value, trace(kind, n_b, value, b_max, most, b_max, None)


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
