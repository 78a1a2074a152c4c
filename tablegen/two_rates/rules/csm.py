"""Barnard's original test, which builds its region one outcome at a time."""

from bisect import bisect_left
from fractions import Fraction
from functools import partial
from math import log

import numpy as np

from tablegen.basics.work import interruptible
from tablegen.numerics.supremum import CLOSE
from tablegen.two_rates.kernels.csm_order import csm_order
from tablegen.two_rates.outcomes import Outcome, last_behind_row, log_max_s
from tablegen.two_rates.rule import Rows, Rule
from tablegen.two_rates.size import holds_level

# From here on, every p-value is 1 to the stated accuracy.
_WHOLE = 1 - 1e-10


class _Order:
    """The start of the order: enough to cover the staircase `until`, or to pass `most_size`."""

    def __init__(self, until: np.ndarray, n_b: int, most_size: float) -> None:
        outcomes = len(until) * (n_b + 1)
        self.entered = np.full((len(until), n_b + 1), outcomes, np.int32)
        self.log_sizes = np.zeros(outcomes + 1)
        work = partial(
            csm_order, until.astype(np.int64), log(most_size), self.entered, self.log_sizes
        )
        self.steps = interruptible(work, long=outcomes > 5000)

    def staircase(self, steps: int) -> np.ndarray:
        return (self.entered < steps).sum(axis=1) - 1


class _Csm(Rule):
    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        return Rows(np.array([_region(n_a, n_b, alpha) for n_b in sizes_b.tolist()], np.int32))

    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        result = np.empty(len(cells))
        pairs, pair_of = np.unique(cells[:, 1::2], axis=0, return_inverse=True)
        for index, (n_a, n_b) in enumerate(pairs.tolist()):
            a, _, b, _ = cells[chosen := pair_of.ravel() == index].T
            until = np.full(n_a + 1, -1)
            # p is at least max S, so outcomes that are far behind need no place in the order.
            needed = log_max_s(cells[chosen])[0] < np.log(_WHOLE)
            np.maximum.at(until, a[needed], b[needed])
            order = _Order(until, n_b, _WHOLE)
            result[chosen] = np.minimum(order.log_sizes[order.entered[a, b]], 0.0)
        return result

    def settle(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        return bool(outcome.b <= _region(outcome.n_a, outcome.n_b, alpha)[outcome.a])


def _region(n_a: int, n_b: int, alpha: Fraction) -> np.ndarray:
    ahead = last_behind_row(n_a, n_b)
    order = _Order(ahead, n_b, float(alpha) * (1 + CLOSE))
    sure = int(order.log_sizes[: order.steps].searchsorted(log(alpha) - CLOSE))

    def exceeds(steps: int) -> bool:
        return not holds_level(order.staircase(steps), n_b, False, alpha)

    steps = bisect_left(range(order.steps + 1), True, lo=sure + 1, key=exceeds) - 1
    return np.minimum(order.staircase(steps), ahead)


CSM = _Csm(
    name="csm",
    title="Barnard's CSM test",
    summary="Barnard's original exact test.",
    holds_level=True,
    most_runs=1000,
    most_planned=300,
    batch=1,
)
