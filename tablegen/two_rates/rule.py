"""What every rule for two independent rates is, and can do."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import asin, log, sqrt
from typing import Literal

import numpy as np

from tablegen.basics.significance import Power, SignificanceTest
from tablegen.two_rates.outcomes import Outcome, leads, oriented
from tablegen.two_rates.power import power
from tablegen.two_rates.size import log_sizes

RuleName = Literal[
    "calibrated", "taillard", "boschloo", "barnard", "csm", "optimal",
    "fisher", "fisher-midp", "z", "chi2", "point",
]  # fmt: skip
# The cells of a planning table share their regions, but large ones are not kept in their thousands.
_KEPT_RUNS = 1000
_LOG_QUARTER = log(0.25)

# For a pair of sizes, the outcomes (a, b) that are rejected past a hole.
Holes = dict[tuple[int, int], list[tuple[int, int]]]


@dataclass
class Rows:
    """The regions for one n_a and several n_b."""

    b_max: np.ndarray  # int32, a row for each n_b
    # Outcomes (a, b) that are rejected past a hole, by n_b.
    also: dict[int, list[tuple[int, int]]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Rule(SignificanceTest):
    """A subclass deals only in outcomes that favour A, and in sizes with n_a ≤ n_b.

    Its methods take `both`, which asks for a two-sided test of the rule's own. It is never set
    for a rule that `doubles`.
    """

    name: RuleName
    summary: str = ""  # for the list in `tablegen table --help`
    batch: int = 200_000  # table entries that take a few hundredths of a second
    steps_through_n_b: bool = False  # `fill` is quickest on long runs of n_b, and takes n_a > n_b

    @abstractmethod
    def rows(self, n_a: int, sizes_b: np.ndarray, both: bool, alpha: Fraction) -> Rows:
        """The rejected outcomes where A is ahead, for each n_b in rising order."""

    @abstractmethod
    def log_values(self, cells: np.ndarray, both: bool) -> np.ndarray:
        """For each row, log of the value that is set against α: the p-value, if there is one."""

    @abstractmethod
    def settle(self, outcome: Outcome, both: bool, alpha: Fraction) -> bool:
        """Whether an outcome with A ahead is rejected, however close its value is to α."""

    def fill(
        self, n_a: np.ndarray, n_b: np.ndarray, store: np.ndarray, both: bool, alpha: Fraction
    ) -> Holes:
        """Write the staircases of pairs of sizes, in rising order, one after another."""
        holes: Holes = {}
        start = begin = 0
        while start < len(n_a):
            size = int(n_a[start])
            stop = int(n_a.searchsorted(size, "right"))
            rows = self.rows(size, n_b[start:stop], both, alpha)
            store[begin : begin + rows.b_max.size] = rows.b_max.ravel()
            holes.update(((size, other), cells) for other, cells in rows.also.items())
            start, begin = stop, begin + rows.b_max.size
        return holes

    def has_holes(self, alternative: str) -> bool:
        """Whether a region can fail to be a staircase."""
        return False

    def log_sizes(self, rows: np.ndarray, sizes_b: np.ndarray, two_halves: bool) -> np.ndarray:
        """log of the true size of staircases of one n_a, in rising order of n_b."""
        return log_sizes(rows, sizes_b, two_halves)

    def side(self, alternative: str, alpha: Fraction) -> tuple[bool, Fraction]:
        """`both` and α, as the methods above take them."""
        if alternative != "two-sided":
            return False, alpha
        return (False, alpha / 2) if self.doubles else (True, alpha)

    def level(self, alternative: str, alpha: Fraction) -> Fraction:
        """Only a p-value is doubled for two sides; any other value meets half of α."""
        return alpha if self.has_pvalue else self.side(alternative, alpha)[1]

    def leads(self, cells: np.ndarray) -> np.ndarray:
        return leads(cells)

    def reduced(self, cells: np.ndarray, alternative: str) -> tuple[np.ndarray, str]:
        return oriented(cells, alternative), "greater" if alternative == "less" else alternative

    def log_pvalues(self, cells: np.ndarray, alternative: str) -> np.ndarray:
        two_sided, cells = alternative == "two-sided", oriented(cells, alternative)
        smaller = self.log_values(cells, two_sided and not self.doubles)
        if not (two_sided and self.doubles and self.has_pvalue):
            return smaller
        if len(large := self.may_favour_behind(cells, smaller)):
            behind = self.log_values(oriented(cells[large], "less"), False)
            smaller[large] = np.minimum(smaller[large], behind)
        return np.minimum(smaller + log(2), 0.0)

    def may_favour_behind(self, cells: np.ndarray, logs: np.ndarray) -> np.ndarray:
        """The rows whose p-value for the method that is behind may be the smaller one."""
        # That p-value is at least 1/4, and at equal sizes it is for the less extreme outcome.
        large = (logs > _LOG_QUARTER).nonzero()[0]
        return large[cells[large, 1] != cells[large, 3]] if len(large) else large

    def rejects(self, counts: Sequence[int], alternative: str, alpha: Fraction) -> bool:
        outcome = Outcome(*counts).facing(alternative).canonical()
        return outcome.lead > 0 and self.settle(outcome, *self.side(alternative, alpha))

    def runs_per_unit_shift(self, p_a: float, p_b: float, ratio: Fraction) -> float:
        gap = max(2 * abs(asin(sqrt(p_a)) - asin(sqrt(p_b))), 1e-100)
        return (1 + 1 / ratio) / gap**2

    def power_function(self, alternative: str, alpha: Fraction) -> Power:
        side, two_sided = self.side(alternative, alpha), alternative == "two-sided"
        kept: dict[tuple[int, int], Rows] = {}

        def chance(n_a: int, n_b: int, p_a: float, p_b: float) -> float:
            if alternative == "less":
                n_a, n_b, p_a, p_b = n_b, n_a, p_b, p_a
            if n_a > n_b:
                n_a, n_b, p_a, p_b = n_b, n_a, 1 - p_b, 1 - p_a
            # Straight from the rule: at small sizes a sweep costs more than its one region.
            if (rows := kept.get((n_a, n_b))) is None:
                if n_b > _KEPT_RUNS and len(kept) > _KEPT_RUNS:
                    kept.clear()
                rows = kept[n_a, n_b] = self.rows(n_a, np.array([n_b], np.int64), *side)
            return power(rows.b_max[0], rows.also.get(n_b, ()), n_b, two_sided, p_a, p_b)

        return chance
