"""Fisher's exact test, whose two-sided region may have holes, and its mid-p form."""

from fractions import Fraction
from math import log

import numpy as np

from tablegen.numerics import many_digits
from tablegen.two_rates import precise
from tablegen.two_rates.kernels.staircase import diagonal_edge
from tablegen.two_rates.kernels.statistics import FISHER, FISHER_MIDP, FISHER_TWO_TAILS
from tablegen.two_rates.outcomes import Outcome, statistic_bounds
from tablegen.two_rates.rule import Rows
from tablegen.two_rates.threshold import ThresholdRule


class _Fisher(ThresholdRule):
    def has_holes(self, alternative: str) -> bool:
        return alternative == "two-sided"

    def precise_value(self, outcome: Outcome, both: bool) -> many_digits.Real:
        return precise.statistic(FISHER_TWO_TAILS if both else FISHER, outcome)

    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        if not both:
            return super().log_values(cells, both)
        low, high = statistic_bounds(FISHER_TWO_TAILS, cells)
        for i in (low < high).nonzero()[0]:
            high[i] = precise.log(self.precise_value(Outcome(*cells[i].tolist()), both))
        return np.minimum(high, 0.0)

    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        if not both:
            return super().rows(n_a, sizes_b, both, alpha)
        found, columns = Rows(np.empty((len(sizes_b), n_a + 1), np.int32)), np.arange(n_a + 1)
        for row, n_b in zip(found.b_max, sizes_b.tolist(), strict=True):
            first = self._first_rejected(n_a, n_b, alpha)
            # Column a runs unbroken up to the first total whose rejections start beyond it.
            unbroken = np.maximum.accumulate(first)
            row[:] = unbroken.searchsorted(columns, side="right") - columns - 1
            for k in (first < unbroken).nonzero()[0].tolist():
                found.also.setdefault(n_b, []).extend(
                    (a, k - a) for a in range(first[k], unbroken[k])
                )
        return found

    def _first_rejected(self, n_a: int, n_b: int, alpha: Fraction) -> np.ndarray:
        """For each total, the least a that is ahead and rejected, or one more than there is."""
        first, doubts = np.empty(n_a + n_b + 1, np.int64), np.empty(n_a + n_b + 1, bool)
        diagonal_edge(FISHER_TWO_TAILS, n_a, n_b, log(alpha), first, doubts)
        for k in doubts.nonzero()[0].tolist():
            a = int(first[k]) - 1
            while (next_in := Outcome(a, n_a, k - a, n_b)).lead > 0 and self.settle(
                next_in, True, alpha
            ):
                first[k], a = a, a - 1
        return first


FISHER_EXACT = _Fisher(
    name="fisher",
    title="Fisher's exact test",
    summary="Fisher's exact conditional test.",
    holds_level=True,
    doubles=False,
    kind=FISHER,
)
FISHER_MID_P = ThresholdRule(
    name="fisher-midp",
    title="Fisher's mid-p test",
    summary="Fisher's test with the mid-p value.",
    holds_level=False,
    kind=FISHER_MIDP,
    most_planned=5_000,
)
