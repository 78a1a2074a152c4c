"""Rules that set a statistic against a threshold that depends on α alone."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import log

import numpy as np

from tablegen.basics.inputs import decimal_text
from tablegen.basics.work import in_threads, thread_count
from tablegen.numerics import many_digits
from tablegen.two_rates import precise
from tablegen.two_rates.kernels.staircase import threshold_rows
from tablegen.two_rates.kernels.statistics import margin
from tablegen.two_rates.outcomes import Outcome, as_cells, last_behind_row, statistic_bounds
from tablegen.two_rates.rule import Rows, Rule


@dataclass(frozen=True, kw_only=True)
class ThresholdRule(Rule):
    """Rejects when a probability is at most α or, if it is no p-value, strictly under α."""

    kind: int  # a statistic of two_rates/kernels/statistics.py

    def threshold(self, alpha: Fraction) -> float:
        """The statistic's value at α."""
        return log(alpha.numerator / alpha.denominator)

    def precise_value(self, outcome: Outcome, both: bool) -> many_digits.Real:
        return precise.statistic(self.kind, outcome)

    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        rows, doubts = np.empty((len(sizes_b), n_a + 1), np.int32), np.empty(len(sizes_b), bool)
        threshold = self.threshold(alpha)
        threshold_rows(self.kind, sizes_b, threshold, rows, doubts)
        for i in doubts.nonzero()[0]:
            n_b = int(sizes_b[i])
            most = last_behind_row(n_a, n_b)
            widen(rows[i], most, n_b, self.kind, threshold, lambda x: self._passes(x, both, alpha))
        return Rows(rows)

    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        return statistic_bounds(self.kind, cells)[0]

    def log_pvalues_of_many(
        self, cells: np.ndarray, alternative: str, threads: int | None = None
    ) -> np.ndarray:
        """These values cost less than a search for repeated outcomes would."""
        if len(cells) <= 1:
            return self.log_pvalues(cells, alternative)
        step = self.outcomes_per_job(2 * int(cells.max()))
        jobs = [cells[start : start + step] for start in range(0, len(cells), step)]
        work = partial(self.log_pvalues, alternative=alternative)
        return np.concatenate(list(in_threads(work, jobs, thread_count(threads), "Testing")))

    def settle(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        excess = self.log_values(outcome.row(), both)[0] - log(alpha)
        return bool(excess < 0) if abs(excess) > 1e-9 else self._passes(outcome, both, alpha)

    def criterion(self, alpha: Fraction, alternative: str) -> str:
        if self.has_pvalue:
            return super().criterion(alpha, alternative)
        return f"{self.value_name} < {decimal_text(self.side(alternative, alpha)[1])}"

    def _passes(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        order = many_digits.sign(self.precise_value(outcome, both), alpha)
        return order < 0 or (order == 0 and self.has_pvalue)


def widen(
    b_max: np.ndarray,
    most: np.ndarray,
    n_b: int,
    kind: int,
    threshold: float,
    belongs: Callable[[Outcome], bool],
) -> None:
    """Add to a staircase those outcomes that a kernel left in doubt and that belong in it."""
    n_a, slack = len(b_max) - 1, 2 * margin(threshold)
    columns = np.flatnonzero(b_max < most)
    while len(columns):
        cells = as_cells(columns, n_a, b_max[columns] + 1, n_b)
        low, high = statistic_bounds(kind, cells)
        inside = high < threshold - slack
        for i in np.flatnonzero(~inside & (low <= threshold + slack)):
            inside[i] = belongs(Outcome(*cells[i].tolist()).canonical())
        columns = columns[inside]
        b_max[columns] += 1
        columns = columns[b_max[columns] < most[columns]]
