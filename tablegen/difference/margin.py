"""The exact test that A is no worse than B by more than a margin."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf, log
from statistics import NormalDist
from typing import Self

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, decimal_text, parse_proportion
from tablegen.basics.significance import Power, SignificanceTest
from tablegen.difference.line_size import highest_point, holds_level
from tablegen.difference.lines import Line, margin_line, rates_at
from tablegen.difference.orders import as_extreme, likeliest, statistic, statistics, tie_width
from tablegen.two_rates.kernels.statistics import MAX_S, MINUS_Z
from tablegen.two_rates.outcomes import Outcome, as_cells, oriented
from tablegen.two_rates.rule import Rows, Rule, RuleName

# The rules that take a margin, each with its order and its title.
ORDERS: dict[RuleName, tuple[int, str]] = {
    "calibrated": (MAX_S, "the calibrated max S test"),
    "barnard": (MINUS_Z, "Barnard's score test"),
}
# A margin any nearer to 0 or to 1 is lost in the rounding of the rates.
_FINEST = Fraction(1, 10**9)


@dataclass(frozen=True, kw_only=True)
class MarginRule(Rule):
    """The test of p_a − p_b ≤ −margin or, for "less", of p_b − p_a ≤ −margin.

    Two-sided is the test for A at α/2, as the lower limit of a two-sided interval is.
    """

    kind: int
    holds_level: bool = True
    most_runs: int = 100_000
    most_planned: int = 10_000
    batch: int = 3_000

    @classmethod
    def checked(cls, rule: SignificanceTest, margin: Number) -> Self:
        size = parse_margin(margin)
        if not isinstance(rule, Rule) or rule.name not in ORDERS:
            raise InputError(
                f"The rule {rule.name} has no test with a margin. Use {' or '.join(ORDERS)}, or "
                f"leave out {option('margin')}."
            )
        kind, title = ORDERS[rule.name]
        return cls(name=rule.name, title=title, kind=kind, margin=size)

    @cached_property
    def line(self) -> Line:
        return margin_line(self.margin)

    def reduced(self, cells: np.ndarray, alternative: str) -> tuple[np.ndarray, str]:
        return oriented(cells, _side(alternative)), alternative.replace("less", "greater")

    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        logs = self.log_values(oriented(cells, _side(alternative)), False)
        return np.minimum(logs + log(2) * (alternative == "two-sided"), 0.0)

    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        return np.array([self._log_pvalue(Outcome(*row)) for row in cells.tolist()])

    def may_reject(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        """No verdict comes from trailing by the margin or more."""
        a, n_a, b, n_b = oriented(cells, _side(alternative)).T
        return b <= self._last_within(a, n_a, n_b)

    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        seen = Outcome(*counts).facing(_side(alternative)).canonical()
        within = bool(self.may_reject(seen.row(), "greater")[0])
        return within and self.settle(seen, *self.side(alternative, alpha))

    def settle(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        return holds_level(self._as_extreme(outcome), outcome.n_b, self.margin, alpha)

    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        return Rows(np.array([self._region(n_a, n, alpha) for n in sizes_b.tolist()], np.int32))

    def log_sizes(self, rows: np.ndarray, sizes_b: np.ndarray, two_halves: bool) -> np.ndarray:
        def log_size(b_max: np.ndarray, n_b: int) -> float:
            if b_max[-1] < 0:
                return -inf
            # Every staircase holds the corner (n_a, 0).
            floor = statistic(MAX_S, (len(b_max) - 1, len(b_max) - 1, 0, n_b), self.line)
            return highest_point(b_max, n_b, self.line, floor, 0.0)[0]

        return np.array([*map(log_size, rows.astype(np.int64), sizes_b.tolist())])

    def power_function(self, alternative: str, alpha: Fraction) -> Power:
        return super().power_function(_side(alternative), self.side(alternative, alpha)[1])

    def runs_per_unit_shift(self, p_a: float, p_b: float, ratio: Fraction) -> float:
        q_a, q_b = self.nearest_null(1, float(ratio), p_a, p_b)
        return 0.5 / max(_divergence(p_a, q_a) + ratio * _divergence(p_b, q_b), 1e-200)

    def nearest_null(self, n_a: float, n_b: float, p_a: float, p_b: float) -> tuple[float, float]:
        """The rates on the null line that these runs can least tell from `p_a` and `p_b`."""
        q_a, _, q_b, _ = rates_at(
            self.line, likeliest(n_a * p_a, n_a, n_b * p_b, n_b, self.line), 1e-9
        )
        return q_a, q_b

    def outcomes_per_job(self, runs: int) -> int:
        return 1 + 40_000 // (runs + 20)

    def check_runs(self, runs: int) -> None:
        if runs > self.most_runs:
            raise InputError(
                f"{runs:,} runs is past the limit of {self.most_runs:,} a side for a test with a "
                f"margin. Leave out {option('margin')}: the approximate interval shows how much "
                "worse A may be."
            )

    def _log_pvalue(self, seen: Outcome) -> float:
        # The outcomes as extreme include the corner whose greatest chance is max S.
        floor = statistic(MAX_S, seen[:], self.line)
        return highest_point(self._as_extreme(seen), seen.n_b, self.line, floor, 0.0)[0]

    def _last_within(
        self, a: np.ndarray, n_a: np.ndarray | int, n_b: np.ndarray | int
    ) -> np.ndarray:
        """The greatest b that A trails by less than the margin, in integers of any size."""
        top, bottom = self.margin.as_integer_ratio()
        runs = np.asarray(n_a, object)
        last = ((a.astype(object) * bottom + runs * top) * n_b - 1) // (runs * bottom)
        return last.astype(np.int64)

    def _region(self, n_a: int, n_b: int, alpha: Fraction) -> np.ndarray:
        """Rank the outcomes between two staircases, and bisect for the last that holds α."""
        small, large = self._bracket(n_a, n_b, alpha)
        a = np.repeat(np.arange(n_a + 1), large - small)
        b = small[a] + 1 + np.arange(len(a)) - np.searchsorted(a, a)
        values = statistics(self.kind, as_cells(a, n_a, b, n_b), self.line)

        def up_to(value: float) -> np.ndarray:
            tied_or_less = values <= value + tie_width(self.kind, value)
            return small + np.bincount(a[tied_or_less], minlength=n_a + 1)

        def exceeds(value: float) -> bool:
            return not holds_level(up_to(value), n_b, self.margin, alpha)

        ranked = np.sort(values).tolist()
        held = bisect_left(ranked, True, key=exceeds)
        b_max = up_to(ranked[held - 1]) if held else small
        return np.minimum(b_max, self._last_within(np.arange(n_a + 1), n_a, n_b))

    def _as_extreme(self, seen: Outcome) -> np.ndarray:
        value = statistic(self.kind, seen[:], self.line)
        return as_extreme(self.kind, seen.n_a, seen.n_b, self.line, value)

    def _bracket(self, n_a: int, n_b: int, alpha: Fraction) -> tuple[np.ndarray, np.ndarray]:
        """A staircase that holds the level, and one near it that does not."""
        z = NormalDist().inv_cdf(float(alpha))
        # A first guess: in large samples, the p-value is about 2 + 0.9 |z| times max S.
        value = z if self.kind == MINUS_Z else log(alpha) - log(2 - 0.9 * z)
        step = (1 if self.kind == MINUS_Z else -z + 1) * min(n_a, n_b) ** -0.5
        found: dict[bool, np.ndarray] = {}
        while len(found) < 2:
            trial = as_extreme(self.kind, n_a, n_b, self.line, value)
            holds = holds_level(trial, n_b, self.margin, alpha)
            found[holds] = trial
            value, step = value + (step if holds else -step), 2 * step
        return found[True], found[False]


def _divergence(p: float, q: float) -> float:
    """Kullback and Leibler's, for one run."""
    return sum(x * log(x / y) for x, y in ((p, q), (1 - p, 1 - q)) if x)


def _side(alternative: str) -> str:
    return "less" if alternative == "less" else "greater"


def parse_margin(margin: Number) -> Fraction:
    """A difference of rates between 0 and 1, as `0.1` or `10%`."""
    size = parse_proportion(margin, "The margin")
    if _FINEST <= size <= 1 - _FINEST:
        return size
    mend = "For 10 points, write 0.1 or 10%."
    if 1 <= size < 100:
        mend = f"For {decimal_text(size)} points, write {decimal_text(size / 100)}."
    elif -1 < size < 0:
        mend = f"It is how much worse A may be: write {decimal_text(-size)}."
    elif size == 0:
        mend = "Leave it out to test for any difference."
    elif 0 < size < 1:
        mend = f"It must also stay {float(_FINEST):g} away from both."
    raise InputError(f"The margin must lie between 0 and 1, but is {margin}. {mend}")
