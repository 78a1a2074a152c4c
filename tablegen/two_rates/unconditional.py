"""Rules that order the outcomes by a statistic and take the supremum over the common rate."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import log
from statistics import NormalDist

import numpy as np

from tablegen.basics.work import in_threads, interruptible, thread_count
from tablegen.two_rates.kernels import extreme_regions as kernels
from tablegen.two_rates.kernels.level_regions import level_rows
from tablegen.two_rates.outcomes import Outcome, last_behind_row, oriented, statistic_bounds
from tablegen.two_rates.ranking import all_log_pvalues, exact_order, ranked
from tablegen.two_rates.rule import Rows, Rule
from tablegen.two_rates.size import holds_level, log_size
from tablegen.two_rates.threshold import widen

# All outcomes of two sizes can be ranked at once up to this many, at some 60 bytes each.
MOST_RANKED = 100_000_000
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
            rows[:] = np.minimum(rows, last_behind_row(n_a, sizes_b[:, None]))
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

    def log_pvalue_grid(self, n_a: int, n_b: int, alternative: str) -> np.ndarray:
        """log p for each [a, b], for "greater" or "two-sided", in about a microsecond each."""
        two_sided = alternative == "two-sided"
        work = partial(all_log_pvalues, self.kind, n_a, n_b, two_sided and not self.doubles)
        logs = interruptible(work, long=n_a * n_b > 200_000)
        if two_sided:
            logs = np.minimum(np.minimum(logs, logs[::-1, ::-1]) + log(2) * self.doubles, 0.0)
        return logs

    def log_pvalues_of_many(
        self, cells: np.ndarray, alternative: str, threads: int | None = None
    ) -> np.ndarray:
        """Sizes that have many of the outcomes are ranked whole."""
        if len(cells) < 100:
            return super().log_pvalues_of_many(cells, alternative, threads)
        cells, side = self.reduced(cells, alternative)
        pairs = cells[:, 1] * (self.most_runs + 1) + cells[:, 3]
        order = pairs.argsort()
        _, starts, counts = np.unique(pairs[order], return_index=True, return_counts=True)
        n_a, n_b = cells[order[starts], 1::2].T
        # In microseconds, one p-value takes about a fifth of the runs, and a grid as follows.
        grid_time = 100 + 5 * (n_a + n_b) + n_a * n_b
        whole = (counts * (n_a + n_b) > 5 * grid_time) & (n_a * n_b <= MOST_RANKED)

        def look_up(i: int) -> None:
            rows = order[starts[i] : starts[i] + counts[i]]
            grid = self.log_pvalue_grid(int(n_a[i]), int(n_b[i]), side)
            result[rows] = grid[cells[rows, 0], cells[rows, 2]]

        result, rest = np.empty(len(cells)), order[~whole.repeat(counts)]
        list(in_threads(look_up, whole.nonzero()[0].tolist(), thread_count(threads), "Testing"))
        result[rest] = super().log_pvalues_of_many(cells[rest], side, threads)
        return result

    def may_favour_behind(self, cells: np.ndarray, logs: np.ndarray) -> np.ndarray:
        """Both sides are in one order, so the less extreme cannot have the smaller p-value."""
        if len(rows := super().may_favour_behind(cells, logs)):
            ahead = statistic_bounds(self.kind, cells[rows])[1]
            behind = statistic_bounds(self.kind, oriented(cells[rows], "less"))[0]
            rows = rows[behind < ahead + 1e-9]
        return rows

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
        work = partial(level_rows, self.kind, both, sizes_b, alpha, z, small, large, doubts)
        interruptible(work, long=n_a >= _MANY_RUNS)
        return small, large, doubts

    def _as_extreme(self, seen: Outcome) -> np.ndarray:
        """The staircase of all outcomes at least as extreme as `seen`, ties included."""
        b_max = np.empty(seen.n_a + 1, np.int32)
        value, doubt = kernels.as_extreme(self.kind, *seen, b_max)
        if doubt:
            most = np.full_like(b_max, seen.n_b)

            def belongs(outcome: Outcome) -> bool:
                return exact_order(self.kind, outcome, seen) <= 0

            widen(b_max, most, seen.n_b, self.kind, value, belongs)
        return b_max

    def _last_within_level(
        self, small: np.ndarray, large: np.ndarray, n_b: int, both: bool, alpha: Fraction
    ) -> np.ndarray:
        """Finish a kernel's bisection, between a staircase that holds α and one that does not."""
        n_a = len(small) - 1
        a = np.arange(n_a + 1).repeat(large - small)
        b = small[a] + 1 + np.arange(len(a)) - a.searchsorted(a)
        order, tied, _ = ranked(self.kind, a.astype(np.int32), n_a, b.astype(np.int32), n_b)
        cuts = [0, *((~tied).nonzero()[0] + 1).tolist()]

        def staircase(cut: int) -> np.ndarray:
            return small + np.bincount(a[order[:cut]], minlength=n_a + 1)

        def exceeds(cut: int) -> bool:
            return not holds_level(staircase(cut), n_b, both, alpha)

        last = cuts[bisect_left(cuts, True, lo=1, key=exceeds) - 1]
        return staircase(last) if last else small
