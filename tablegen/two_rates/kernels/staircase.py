"""Staircases: regions that hold (a, b) for every b ≤ b_max[a], with b_max never falling.

A kernel never guesses. It leaves out an outcome that floats cannot place, and reports the doubt.
"""

import numpy as np

from tablegen.numerics.jit import inner, kernel
from tablegen.two_rates.kernels.statistics import bounds, margin


@inner
def fill(row: np.ndarray, value: int) -> None:
    for a in range(len(row)):
        row[a] = value


@inner
def last_behind(a: int, n_a: int, n_b: int) -> int:
    """The greatest b with b/n_b < a/n_a."""
    return (a * n_b - 1) // n_a


@inner
def _complete_by_mirror(b_max: np.ndarray, done: int) -> None:
    """At equal sizes, the half of an edge past a + b = n is the image of the half before it."""
    n, image = len(b_max) - 1, done
    for a in range(done + 1, n + 1):
        while image > 0 and b_max[image - 1] >= n - a:
            image -= 1
        b_max[a] = n - image


@inner
def trace(
    kind: int, n_b: int, threshold: float, least: np.ndarray, most: np.ndarray, b_max: np.ndarray
) -> bool:
    """Find the staircase where the statistic is under `threshold`; return whether in doubt.

    It is known to lie between `least` and `most`, either of which may be `b_max` itself.
    """
    n_a = len(b_max) - 1
    below, above = threshold - margin(threshold), threshold + margin(threshold)
    doubt, hint = False, 0.0
    previous, stride = -1, 0.0
    for a in range(n_a + 1):
        inside, outside = max(least[a], previous), most[a] + 1
        # Gallop from where the last steps point, then bisect: about two decisions a column.
        b, jump = previous + int(stride + 0.5), 1
        while outside - inside > 1:
            b = min(max(b, inside + 1), outside - 1)
            low, high, hint = bounds(kind, a, n_a, b, n_b, below, above, hint)
            if high < below:
                inside = b
                b = min(b + jump, (inside + outside) // 2)
            else:
                doubt |= not low > above
                outside = b
                b = max(b - jump, (inside + outside) // 2)
            jump *= 2
        stride = (stride + inside - previous) / 2
        b_max[a] = previous = inside
        if n_a == n_b and a + inside >= n_a:
            _complete_by_mirror(b_max, a)
            break
    return doubt


@inner
def trace_ahead(
    kind: int, n_b: int, threshold: float, spare: np.ndarray, b_max: np.ndarray
) -> bool:
    """`trace` among the outcomes where A is ahead."""
    for a in range(len(b_max)):
        spare[a], b_max[a] = -1, last_behind(a, len(b_max) - 1, n_b)
    return trace(kind, n_b, threshold, spare, b_max, b_max)


@kernel
def threshold_rows(
    kind: int, sizes_b: np.ndarray, threshold: float, rows: np.ndarray, doubts: np.ndarray
) -> None:
    """One staircase for each n_b, of the outcomes ahead whose statistic is under `threshold`."""
    spare = np.empty(rows.shape[1], np.int32)
    for i in range(len(sizes_b)):
        doubts[i] = trace_ahead(kind, sizes_b[i], threshold, spare, rows[i])


@kernel
def diagonal_edge(
    kind: int, n_a: int, n_b: int, threshold: float, first: np.ndarray, doubts: np.ndarray
) -> None:
    """For each total k, the least a ahead from which the statistic is under `threshold`.

    This serves a statistic that falls along each diagonal but makes no staircase.
    """
    below, above = threshold - margin(threshold), threshold + margin(threshold)
    a = 0
    for k in range(n_a + n_b + 1):
        outside, inside = k * n_a // (n_a + n_b), min(k, n_a) + 1
        doubts[k] = False
        while inside - outside > 1:
            a = min(max(a, outside + 1), inside - 1)
            low, high, _ = bounds(kind, a, n_a, k - a, n_b, below, above, 0.0)
            if high < below:
                inside = a
            else:
                doubts[k] |= not low > above
                outside = a
        first[k] = a = inside
