"""Fisher's exact test, whose two-sided region may have holes, and its mid-p form."""

from fractions import Fraction
from math import log

import numpy as np

from tablegen.numerics import many_digits
from tablegen.two_rates import precise
from tablegen.two_rates.kernels.statistics import FISHER, FISHER_MIDP, FISHER_TWO_TAILS
from tablegen.two_rates.kernels.two_tails import first_rejected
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
        first, height = self._first_rejected(n_a, sizes_b, alpha), n_a + 2
        # Column a runs unbroken up to the first total whose rejections start beyond it.
        unbroken = np.maximum.accumulate(first, axis=1)
        places = unbroken + height * np.arange(len(first))[:, None]
        totals = np.bincount(places.ravel(), minlength=height * len(first)).reshape(-1, height)
        found = Rows((totals[:, :-1].cumsum(axis=1) - np.arange(1, height)).astype(np.int32))
        for i, k in _places(first < unbroken):
            found.also.setdefault(int(sizes_b[i]), []).extend(
                (a, k - a) for a in range(first[i, k], unbroken[i, k])
            )
        return found

    def _first_rejected(self, n_a: int, sizes_b: np.ndarray, alpha: Fraction) -> np.ndarray:
        """For each n_b and total, the least a that is ahead and rejected, or one too many."""
        first = np.full((len(sizes_b), n_a + sizes_b[-1] + 1), n_a + 1, np.int32)
        doubts = np.zeros(first.shape, bool)
        first_rejected(n_a, sizes_b, log(alpha), first, doubts)
        for i, k in _places(doubts):
            a, n_b = int(first[i, k]) - 1, int(sizes_b[i])
            while (next_in := Outcome(a, n_a, k - a, n_b)).lead > 0 and self.settle(
                next_in, True, alpha
            ):
                first[i, k], a = a, a - 1
        return first


def _places(marked: np.ndarray) -> list[tuple[int, int]]:
    """`np.argwhere`, which is slow for two dimensions."""
    return [divmod(place, marked.shape[1]) for place in np.flatnonzero(marked).tolist()]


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
