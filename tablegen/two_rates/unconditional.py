"""Rules that order the outcomes by a statistic and take the supremum over the common rate."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, partial
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from tablegen.basics.work import interruptible
from tablegen.two_rates import precise
from tablegen.two_rates.kernels import extreme_regions as kernels
from tablegen.two_rates.kernels.statistics import margin
from tablegen.two_rates.outcomes import Outcome, as_cells, last_behind_row, statistic_bounds
from tablegen.two_rates.rule import Rows, Rule
from tablegen.two_rates.size import holds_level, log_size
from tablegen.two_rates.threshold import widen

_MANY_RUNS = 10_000
_NORMAL = NormalDist()


@dataclass(frozen=True, kw_only=True)
class UnconditionalRule(Rule):
    kind: int  # a statistic of two_rates/kernels/statistics.py
    holds_level: bool = True
    most_runs: int = 1_000_000
    batch: int = 50_000

    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        level = alpha.numerator / alpha.denominator
        rows, too_large, doubts = self._bisect(n_a, sizes_b, both, level)
        for i in doubts.nonzero()[0]:
            small, large = rows[i], too_large[i]
            if (large - small).sum() > 16:
                # The kernel met a size too close to α and gave up early. Close in from each side.
                small = self._bisect(n_a, sizes_b[i : i + 1], both, level * (1 - 1e-7))[0][0]
                large = self._bisect(n_a, sizes_b[i : i + 1], both, level * (1 + 1e-7))[1][0]
            rows[i] = self._last_within_level(small, large, int(sizes_b[i]), both, alpha)
        # An outcome that is not ahead has p ≥ 1/4.
        if level >= 0.25:
            rows[:] = np.minimum(rows, [last_behind_row(n_a, n_b) for n_b in sizes_b])
        return Rows(rows)

    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        result = np.full(len(cells), np.nan)
        # Near ties are common in large samples, where a first try would only be work done twice.
        if cells[0, 1] < _MANY_RUNS:
            kernels.log_pvalues(self.kind, both, cells, result)
        for i in np.isnan(result).nonzero()[0]:
            outcome = Outcome(*cells[i].tolist())
            work = partial(self._log_pvalue, outcome, both)
            result[i] = interruptible(work, long=outcome.n_a >= _MANY_RUNS)
        return result

    def outcomes_per_job(self, runs: int) -> int:
        return 1 + 200_000 // runs

    def settle(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        return holds_level(self._as_extreme(outcome), outcome.n_b, both, alpha)

    def _log_pvalue(self, outcome: Outcome, both: bool) -> float:
        return log_size(self._as_extreme(outcome), outcome.n_b, both)

    def _bisect(
        self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Staircases that hold α, ones that do not, and whether any lie between the two."""
        small = np.empty((len(sizes_b), n_a + 1), np.int32)
        large = np.empty_like(small)
        doubts, z = np.empty(len(sizes_b), bool), -_NORMAL.inv_cdf(alpha / (1 + both))
        work = partial(kernels.level_rows, self.kind, both, sizes_b, alpha, z, small, large, doubts)
        interruptible(work, long=n_a >= _MANY_RUNS)
        return small, large, doubts

    def _as_extreme(self, seen: Outcome) -> np.ndarray:
        """The staircase of all outcomes at least as extreme as `seen`, ties included."""
        b_max = np.empty(seen.n_a + 1, np.int32)
        value, doubt = kernels.as_extreme(self.kind, *seen, b_max)
        if doubt:
            most = np.full_like(b_max, seen.n_b)
            widen(b_max, most, seen.n_b, self.kind, value, lambda x: self._order(x, seen) <= 0)
        return b_max

    def _order(self, first: Outcome, second: Outcome) -> int:
        first, second = first.canonical(), second.canonical()
        if first == second:
            return 0
        return precise.sign(*(precise.statistic(self.kind, x) for x in (first, second)))

    def _last_within_level(
        self, small: np.ndarray, large: np.ndarray, n_b: int, both: bool, alpha: Fraction
    ) -> np.ndarray:
        """Finish a kernel's bisection, between a staircase that holds α and one that does not."""
        n_a = len(small) - 1
        between = [
            Outcome(a, n_a, b, n_b)
            for a in (large > small).nonzero()[0].tolist()
            for b in range(small[a] + 1, large[a] + 1)
        ]
        values = statistic_bounds(self.kind, as_cells(*zip(*between, strict=True)))[0]
        rough = dict(zip(between, values.tolist(), strict=True))

        def order(first: Outcome, second: Outcome) -> float:
            gap = rough[first] - rough[second]
            return gap if abs(gap) > 2 * margin(rough[first]) else self._order(first, second)

        between.sort(key=cmp_to_key(order))  # type: ignore[arg-type]
        cuts = [0] + [i for i, pair in enumerate(pairwise(between), 1) if order(*pair)]

        def staircase(cut: int) -> np.ndarray:
            return small + np.bincount([x.a for x in between[:cut]], minlength=n_a + 1)

        def exceeds(cut: int) -> bool:
            return not holds_level(staircase(cut), n_b, both, alpha)

        last = cuts[bisect_left(cuts, True, lo=1, key=exceeds) - 1]
        return staircase(last) if last else small
