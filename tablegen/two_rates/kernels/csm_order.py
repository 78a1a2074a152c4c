"""Barnard's CSM order: keep adding the outcome that leaves the size smallest.

A candidate's size only grows as the region does, so an old value is a lower bound, and only the
candidates that could still win are looked at again.
"""

from math import inf

import numpy as np

from tablegen.numerics.hypergeometric import log_point
from tablegen.numerics.jit import inner, kernel
from tablegen.numerics.running_supremum import TERMS, add_chance, empty_curve, try_chance
from tablegen.numerics.supremum import TOLERANCE

# Sizes within this share of each other tie.
TIE = 1e-9

# What is known of the candidate in each column: a lower bound on log of its size, a number that
# rises with its pooled z, and whether the bound is the size itself.
BOUND, Z, STATE = range(3)
STALE, EXACT, CHOSEN = 0.0, 1.0, 2.0


@inner
def _z_rank(a: int, n_a: int, b: int, n_b: int) -> float:
    """One division of whole numbers, so that equal values of z give the same float."""
    lead = a * n_b - b * n_a
    return lead * abs(lead) / max((a + b) * (n_a + n_b - a - b), 1)


@inner
def _next_to_refresh(known: np.ndarray, columns: np.ndarray, log_size: float) -> int:
    """The column to look at next, or −1 once the winners are marked as chosen."""
    lowest = columns[0]
    for a in columns:
        if known[a, BOUND] < known[lowest, BOUND]:
            lowest = a
    least, best = max(known[lowest, BOUND], log_size), lowest
    for a in columns:
        if known[a, BOUND] <= least + TIE and known[a, Z] > known[best, Z]:
            best = a
    if known[best, STATE] == STALE:
        return best
    if known[lowest, STATE] == STALE and known[best, BOUND] > least + 3 * TOLERANCE:
        return lowest
    for a in columns:
        tied = known[a, BOUND] <= least + TIE and known[a, Z] == known[best, Z]
        if tied and known[a, STATE] == STALE:
            return a
    for a in columns:
        if known[a, BOUND] <= least + TIE and known[a, Z] == known[best, Z]:
            known[a, STATE] = CHOSEN
    return -1


@kernel
def csm_order(until: np.ndarray, log_most: float, entered: np.ndarray, logs: np.ndarray) -> int:
    """Add outcomes until the region covers the staircase `until`, or its size is over the most.

    Write the step at which each outcome entered and log of the size after each; return the steps.
    """
    n_a, n_b = entered.shape[0] - 1, entered.shape[1] - 1
    # At equal sizes an outcome and its mirror image tie, so one stands for both.
    equal = n_a == n_b
    curve, room = empty_curve(n_a + n_b, equal), np.empty(TERMS)
    known, columns = np.full((n_a + 1, 3), -inf), np.empty(n_a + 1, np.int64)
    next_b = np.zeros(n_a + 1, np.int64)
    log_size, steps = -inf, 0
    while log_size <= log_most:
        count, covered = 0, True
        for a in range(n_a + 1):
            b = next_b[a]
            covered &= b > until[a]
            if b < (n_b + 1 if a == n_a else next_b[a + 1]) and (not equal or a + b <= n_a):
                if known[a, BOUND] == -inf:
                    known[a, Z] = _z_rank(a, n_a, b, n_b)
                known[a, STATE], columns[count] = STALE, a
                count += 1
        if covered:
            break
        while True:
            a = _next_to_refresh(known, columns[:count], log_size)
            if a < 0:
                break
            b = next_b[a]
            known[a, BOUND] = try_chance(curve, a + b, log_point(a, n_a, b, n_b), room)
            known[a, STATE] = EXACT

        for a in columns[:count]:
            if known[a, STATE] == CHOSEN:
                b, known[a, BOUND] = next_b[a], -inf
                mirrored = equal and a + b < n_a
                log_size = add_chance(curve, mirrored, a + b, log_point(a, n_a, b, n_b))
                entered[a, b], next_b[a] = steps, b + 1
                if mirrored:
                    entered[n_b - b, n_a - a], next_b[n_b - b] = steps, n_a - a + 1
        logs[steps] = log_size
        steps += 1
    return steps
