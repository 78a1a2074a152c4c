"""The true size of a staircase: the greatest chance of falling in it when the rates are equal.

Given k successes in all, the chance h[k] of the region does not depend on the common rate, so
the size is the supremum of a binomial mixture of h.
"""

from math import exp, inf, log

import numpy as np

from tablegen.numerics.hypergeometric import log_point
from tablegen.numerics.jit import inner, kernel, quick
from tablegen.numerics.supremum import DEPTH, TOLERANCE, first_pieces, search

# The recurrence gets a fresh value after this many steps, or before it can underflow.
_RUN = (256, 1e-280)
# A region with an outcome likelier than this needs no unit of its own.
_LEAST_LOG = -200.0


@inner
def follow_edge(
    b_max: np.ndarray,
    n_b: int,
    a: int,
    b: int,
    chance: float,
    run: tuple[int, float],
    h: np.ndarray,
) -> tuple[int, int]:
    """Fill h along the edge from (a, b), whose conditional chance is given; return where it ends.

    Draw the runs one at a time. From one total to the next, the only flow across the edge is
    into one outcome: from outside if that outcome is in the region, and from inside if not.
    `run` gives the most steps to take and the least chance to carry on with.
    """
    n_a, one = len(b_max) - 1, 0 * chance + 1  # in the precision of `chance`
    total = h[a + b - 1]
    for _ in range(run[0]):
        k, inside = a + b, b <= b_max[a]
        h[k] = total = total + chance * (a if inside else -b) / k
        left, drawn = (n_b - b, b + 1) if inside else (n_a - a, a + 1)
        a, b = (a, b + 1) if inside else (a + 1, b)
        if left == 0 or chance < run[1]:
            break
        chance *= one * (left * (k + 1)) / (drawn * (n_a + n_b - k))
    return a, b


@inner
def finish_edge(b_max: np.ndarray, n_b: int, a: int, b: int, both: bool, h: np.ndarray) -> None:
    """Fill h past the end (a, b) of the edge and, if `both`, add the region turned about."""
    n = len(h) - 1
    for k in range(a + b, n + 1):
        h[k] = h[k - 1] if b > n_b else h[0]
    if both:
        for k in range(n // 2 + 1):
            h[k] = h[n - k] = h[k] + h[n - k]


@inner
def conditional_chances(b_max: np.ndarray, n_b: int, both: bool, h: np.ndarray) -> float:
    """Fill h for a region without (0, 0), in units of exp(result). An empty one gives −inf."""
    n_a, log_unit, first, b_max, h = len(b_max) - 1, -inf, 1, quick(b_max), quick(h)
    while first <= n_a and b_max[first] < 0:
        first += 1
    for a in range(n_a, first - 1, -1):
        b = int(b_max[a]) + 0  # as int64, so that callees compile once
        log_unit = max(log_unit, log_point(a, n_a, b, n_b) if a * n_b > b * n_a else 0.0)
        if log_unit > _LEAST_LOG:
            log_unit = 0.0
            break
    for k in range(first):
        h[k] = 0.0
    a, b = first, 0
    while a <= n_a and b <= n_b:
        chance = exp(log_point(a, n_a, b, n_b) - log_unit)
        a, b = follow_edge(b_max, n_b, a, b, chance, _RUN, h)
    finish_edge(b_max, n_b, a, b, both, h)
    return log_unit


@inner
def change_chances(
    old: np.ndarray, new: np.ndarray, both: bool, log_unit: float, h: np.ndarray
) -> None:
    """Turn the `conditional_chances` of one staircase into those of another, outcome by outcome."""
    n, n_a = len(h) - 1, len(new) - 1
    for a in range(n_a + 1):
        if old[a] != new[a]:
            for b in range(int(min(old[a], new[a])) + 1, int(max(old[a], new[a])) + 1):
                chance = exp(log_point(a, n_a, b, n - n_a) - log_unit)
                change = chance if new[a] > old[a] else -chance
                h[a + b] += change
                h[n - a - b] += change * both


@inner
def log_size(b_max: np.ndarray, n_b: int, both: bool, h: np.ndarray, nodes: np.ndarray) -> float:
    """log of the size. `h` and `nodes` are room to work in."""
    if b_max[0] >= 0:
        return 0.0
    h = h[: len(b_max) + n_b]
    log_unit = conditional_chances(b_max, n_b, both, h)
    if log_unit == -inf:
        return -inf
    value, _ = search(h, (0.0, 0.5 if both else 1.0), (0.0, inf), TOLERANCE, nodes)
    return min(log_unit + log(value), 0.0)


@kernel
def log_sizes(rows: np.ndarray, sizes_b: np.ndarray, both: bool, result: np.ndarray) -> None:
    """log of the size of each row's staircase, together with its other half if `both`."""
    n = rows.shape[1] + sizes_b[-1]
    h, nodes = np.empty(n), np.empty((first_pieces(n) + DEPTH, 3))
    for i in range(len(sizes_b)):
        result[i] = log_size(rows[i], int(sizes_b[i]), both, h, nodes)


@kernel
def fill_chances(b_max: np.ndarray, n_b: int, both: bool, h: np.ndarray) -> float:
    """`conditional_chances`, for Python."""
    return conditional_chances(b_max, n_b, both, h)


@kernel
def highest_point(h: np.ndarray, start: float, stop: float, floor: float) -> tuple[float, float]:
    """`search`, for Python."""
    nodes = np.empty((first_pieces(len(h)) + DEPTH, 3))
    return search(h, (start, stop), (floor, inf), TOLERANCE, nodes)
