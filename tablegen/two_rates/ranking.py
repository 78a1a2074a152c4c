"""Outcomes in the exact order of a statistic, and the p-values of all outcomes of two sizes."""

from functools import cmp_to_key
from itertools import pairwise
from math import log

import numpy as np

from tablegen.numerics import many_digits
from tablegen.numerics.running_supremum import running_suprema
from tablegen.two_rates import precise
from tablegen.two_rates.kernels.statistics import WHOLE, evaluate_pair, mark_near_ties
from tablegen.two_rates.outcomes import Outcome


def exact_order(kind: int, first: Outcome, second: Outcome) -> int:
    """−1, 0 or 1 as `first` is more extreme than `second`, ties with it, or is less extreme."""
    first, second = first.canonical(), second.canonical()
    if first == second:
        return 0
    return many_digits.sign(precise.statistic(kind, first), precise.statistic(kind, second))


def ranked(
    kind: int, a: np.ndarray, n_a: int, b: np.ndarray, n_b: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The indices of outcomes, the most extreme first; whether each ties with the next; and log
    of its chance given its total. Those whose region would hold (0, 0) are left out.
    """
    values, log_chances = np.empty((2, len(a)))
    evaluate_pair(kind, a, n_a, b, n_b, values, log_chances)
    order = values.argsort()[: np.count_nonzero(values <= WHOLE)]
    tied = np.empty(len(order), bool)
    mark_near_ties(values[order], tied)

    def compare(i: int, j: int) -> int:
        return exact_order(kind, *(Outcome(int(a[k]), n_a, int(b[k]), n_b) for k in (i, j)))

    if tied.any():
        for start, last in np.diff(tied, prepend=False).nonzero()[0].reshape(-1, 2).tolist():
            near = sorted(order[start : last + 1].tolist(), key=cmp_to_key(compare))
            order[start : last + 1] = near
            tied[start:last] = [compare(i, j) == 0 for i, j in pairwise(near)]
    return order, tied, log_chances[order]


def all_log_pvalues(kind: int, n_a: int, n_b: int, both: bool) -> np.ndarray:
    """log p for each [a, b]: the region grows an outcome at a time, and its size is kept up."""
    a, b = np.indices((n_a + 1, n_b + 1), np.int32)
    # At equal sizes an outcome and its mirror image tie, so one stands for both.
    equal = n_a == n_b
    a, b = (a[half := a + b <= n_a], b[half]) if equal else (a.ravel(), b.ravel())
    order, tied, logs = ranked(kind, a, n_a, b, n_b)
    a, b = a[order], b[order]
    totals = a + b
    if equal:
        logs += log(2) * (int(both) - (totals == n_a))
    running_suprema(n_a + n_b, both or equal, totals, logs)
    logs[tied] = 0.0
    logs = np.minimum.accumulate(logs[::-1])[::-1]  # Each of a tie has the size with all of it in.
    result = np.zeros((n_a + 1, n_b + 1))
    result[a, b] = logs
    if equal:
        result[n_b - b, n_a - a] = logs
    return result
