"""Barnard's CSM order: keep adding the outcome that leaves the size smallest.

A candidate's size only grows as the region does, so an old value is a lower bound, and only the
candidates that could still win are looked at again.
"""

from math import exp, inf

import numpy as np

from tablegen.numerics.hypergeometric import log_point
from tablegen.numerics.jit import inner, kernel
from tablegen.numerics.supremum import DEPTH, TOLERANCE, first_pieces, mixture, search
from tablegen.two_rates.kernels.statistics import minus_z

# Sizes within this share of each other tie.
TIE = 1e-9

# What is known of the candidate in each column: a lower bound on its size, the rate that gives
# it, the candidate's pooled z, and how fresh the bound is.
BOUND, RATE, Z, STATE = range(4)
STALE, PROBED, EXACT = 0.0, 1.0, 2.0


@inner
def _refresh(
    known: np.ndarray, h: np.ndarray, k: int, chance: float, size: float, nodes: np.ndarray
) -> None:
    """Raise a candidate's bound: first by a look at its old peak, then to its true size."""
    before = h[k]
    h[k] += chance
    if known[STATE] == STALE:
        value, state = mixture(h, known[RATE], TOLERANCE / 1000)[0], PROBED
    else:
        floor, state = max(size, known[BOUND]), EXACT
        value, rate = search(h, (0.0, 1.0), (floor + floor * TOLERANCE, inf), TOLERANCE, nodes)
        if value > floor:
            known[RATE] = rate
    known[BOUND], known[STATE] = max(known[BOUND], value), state
    h[k] = before


@inner
def _next_to_refresh(known: np.ndarray, columns: np.ndarray, size: float) -> int:
    """The column to look at next, or −1 once the winners are marked with a state of −1."""
    lowest = columns[0]
    for a in columns:
        if known[a, BOUND] < known[lowest, BOUND]:
            lowest = a
    least, best = max(known[lowest, BOUND], size), lowest
    for a in columns:
        if known[a, BOUND] <= least * (1 + TIE) and known[a, Z] > known[best, Z]:
            best = a
    if known[best, STATE] != EXACT:
        return best
    if known[lowest, STATE] != EXACT and known[best, BOUND] > least * (1 + 3 * TOLERANCE):
        return lowest
    # Within the size limit, two values of z that differ do so by more than this.
    tied_z = known[best, Z] - 2e-15 * abs(known[best, Z])
    for a in columns:
        tied = known[a, BOUND] <= least * (1 + TIE) and known[a, Z] >= tied_z
        if tied and known[a, STATE] != EXACT:
            return a
    for a in columns:
        if known[a, BOUND] <= least * (1 + TIE) and known[a, Z] >= tied_z:
            known[a, STATE] = -1.0
    return -1


@kernel
def csm_order(until: np.ndarray, most_size: float, entered: np.ndarray, sizes: np.ndarray) -> int:
    """Add outcomes until the region covers the staircase `until` or is over `most_size`.

    Write the step at which each outcome entered and the size after each step; return the steps.
    """
    n_a, n_b = entered.shape[0] - 1, entered.shape[1] - 1
    n = n_a + n_b
    h, nodes = np.zeros(n + 1), np.empty((first_pieces(n) + DEPTH, 3))
    known, columns = np.zeros((n_a + 1, 4)), np.empty(n_a + 1, np.int64)
    next_b = np.zeros(n_a + 1, np.int64)
    size, steps = 0.0, 0
    while size <= most_size:
        count, covered = 0, True
        for a in range(n_a + 1):
            b = next_b[a]
            covered &= b > until[a]
            # At equal sizes an outcome and its mirror image tie, so one stands for both.
            if b < (n_b + 1 if a == n_a else next_b[a + 1]) and (n_a != n_b or a + b <= n_a):
                if known[a, BOUND] == 0:
                    known[a, RATE], known[a, Z] = (a + b) / n, -minus_z(a, n_a, b, n_b)
                known[a, STATE], columns[count] = STALE, a
                count += 1
        if covered:
            break
        while True:
            a = _next_to_refresh(known, columns[:count], size)
            if a < 0:
                break
            chance = exp(log_point(a, n_a, next_b[a], n_b))
            _refresh(known[a], h, a + next_b[a], chance, size, nodes)

        added = 0
        for a in columns[:count]:
            if known[a, STATE] < 0:
                b, size = next_b[a], max(size, known[a, BOUND])
                chance, known[a, BOUND] = exp(log_point(a, n_a, b, n_b)), 0.0
                for _ in range(2 if n_a == n_b and a + b < n_a else 1):
                    h[a + b] += chance
                    entered[a, b], next_b[a], added = steps, b + 1, added + 1
                    a, b = n_b - b, n_a - a
        if added > 1:
            size = max(size, search(h, (0.0, 1.0), (size, inf), TOLERANCE, nodes)[0])
        sizes[steps] = size
        steps += 1
    return steps
