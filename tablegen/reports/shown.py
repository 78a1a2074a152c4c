"""The rates that a report shows, and the marks that agree with them.

Each pair is tested on the runs that it shares, but a row has one number for each method. So a row
counts what all its methods share, and no mark is given against the numbers.
"""

from dataclasses import dataclass

import numpy as np

from tablegen.basics.arrays import Flags, Floats, Integers
from tablegen.one_rate.methods import Recipe
from tablegen.one_rate.settings import parse_level
from tablegen.reading.counts import Counts
from tablegen.reading.matching import Items
from tablegen.reports.letters import letters
from tablegen.reports.tallies import NOISE, Tallies


@dataclass(frozen=True)
class Rates:
    """A row for each problem, or one for them all, and a column for each method."""

    successes: Integers
    runs: Integers
    rate: Floats  # NaN for not run
    # For each row: its items or problems, those that it counts, and whether all methods ran those.
    units: Integers
    counted: Integers
    is_shared: Flags

    @property
    def is_count(self) -> Flags:
        """The rows whose rates are their successes over their runs."""
        return (
            np.nanmax(abs(self.successes / np.maximum(self.runs, 1) - self.rate), axis=1) <= NOISE
        )


@dataclass(frozen=True)
class Marks:
    best: Flags
    agreed: Flags  # the comparisons that are significant, and the way that the rates are
    withheld: Integers  # those that are significant against the rates
    is_best_withheld: bool
    apart: Floats  # two rows: the rates that a mark tells apart

    @classmethod
    def none(cls, rates: Rates) -> "Marks":
        best = np.zeros(rates.runs.shape, np.bool_)
        return cls(best, np.empty(0, np.bool_), np.empty(0, np.int64), False, np.empty((2, 0)))


def rate_limits(successes: Integers, runs: Integers) -> tuple[Floats, Floats]:
    """The 95% Clopper–Pearson limits."""
    recipe = Recipe("clopper-pearson", parse_level(0.95))
    return recipe.limits(successes.astype(float), runs.astype(float))


def plain_rates(successes: Integers, runs: Integers) -> Rates:
    rate = np.where(runs > 0, successes / np.maximum(runs, 1), np.nan)
    one = np.ones(len(runs), np.int64)
    return Rates(successes, runs, rate, one, one, one > 0)


def item_rates(items: Items) -> Rates:
    """Every item weighs the same, as in the test."""
    return _over_units(items.successes, items.runs, items.problem, np.ones(len(items.runs)))


def overall_rates(counts: Counts) -> Rates:
    """A problem weighs the same for every method: as the harmonic mean of their runs on it.

    For two methods, or equal runs, those are the weights of the stratified test.
    """
    ran = counts.runs > 0
    weights = ran.sum(axis=1) / (ran / np.maximum(counts.runs, 1)).sum(axis=1)
    return _over_units(counts.successes, counts.runs, np.zeros(len(ran), np.int64), weights)


def marks(rates: Rates, tallies: Tallies, significant: Flags, margin: float | None) -> Marks:
    """The best cell has the highest rate of its row, and is behind in no comparison.

    With a `margin`, a verdict says that the first rate less the second is on its side of −margin.
    """
    rate, row, first, second = rates.rate, tallies.problem, tallies.first, tallies.second
    pairs, lead = rate[row, np.array([first, second])], tallies.lead
    gap = pairs[0] - pairs[1]
    agrees = (gap + (margin or 0)) * np.sign(lead if margin is None else margin) > NOISE
    highest, lowest = (f(rate, axis=1, keepdims=True) for f in (np.nanmax, np.nanmin))
    top = (rate >= highest - NOISE) & (highest > lowest + NOISE)
    best = top.copy()
    best[row[lead != 0], np.where(lead < 0, first, second)[lead != 0]] = False
    if tallies.parts is not None:
        best &= rates.is_shared[:, None]  # A method may have skipped the hard problems.
    agreed, withheld = significant & agrees, np.flatnonzero(significant & ~agrees)
    next_best = np.where(top | np.isnan(rate), lowest, rate).max(axis=1)
    apart = np.hstack([pairs[:, agreed], [highest[:, 0], next_best]])
    return Marks(best, agreed, withheld, bool((best != top).any()), apart)


def row_letters(rates: Rates, tallies: Tallies, differs: Flags) -> dict[tuple[int, int], str]:
    """The letters of each row and method, in the rows where some pair differs."""
    order = np.argsort(-rates.rate, axis=1, kind="stable")  # NaN, for not run, goes last.
    rank = np.argsort(order, axis=1)
    row, first, second = (x[differs] for x in (tallies.problem, tallies.first, tallies.second))
    pairs = list(zip(rank[row, first].tolist(), rank[row, second].tolist(), strict=True))
    sizes = (rates.runs > 0).sum(axis=1).tolist()
    rows, starts, lengths = (
        x.tolist() for x in np.unique(row, return_index=True, return_counts=True)
    )
    return {
        (on, method): own
        for on, start, length in zip(rows, starts, lengths, strict=True)
        for method, own in zip(
            order[on].tolist(), letters(sizes[on], pairs[start : start + length]), strict=False
        )
    }


def _over_units(successes: Integers, runs: Integers, row: Integers, weights: Floats) -> Rates:
    """Rates over the units that all of a row's methods ran. `row` is sorted, and skips none.

    If those are under half of the units that any two ran, each method keeps all its own.
    """
    starts = np.flatnonzero(np.diff(row, prepend=-1))

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, starts, axis=0, dtype=np.result_type(values, np.int64))

    ran = runs > 0
    methods = ran.sum(axis=1)
    is_common = methods == (total(ran) > 0).sum(axis=1)[row]
    common = total(is_common)
    is_shared = 2 * common >= np.maximum(total(methods > 1), 1)
    counts = is_common | ~is_shared[row]
    ran &= counts[:, None]
    share = ran * weights[:, None]
    with np.errstate(invalid="ignore"):
        rate = total(share * (successes / np.maximum(runs, 1))) / total(share)
    units = total(methods > 0)
    return Rates(total(successes * ran), total(runs * ran), rate, units, total(counts), is_shared)
