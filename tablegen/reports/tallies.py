"""The counts that each pair of methods is compared on: on one problem, or over all of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tablegen.basics.arrays import Flags, Floats, Integers
from tablegen.basics.errors import InputError, option
from tablegen.reading.counts import Counts
from tablegen.reading.matching import Items

MOST_COMPARISONS = 5_000_000
# Rates that are sums of floats are taken as equal within this.
NOISE = 1e-13


@dataclass(frozen=True)
class Tallies:
    """An entry for each comparison, in order of problem, first method and second."""

    problem: Integers
    first: Integers
    second: Integers  # the baseline, if there is one
    outcome: Integers  # the rows a, n_a, b, n_b; with `items`, of the items that both ran
    rates: Floats  # two rows, weighted as the test weighs them
    # With `items`, three rows: those that only the first solved, only the second, and both ran.
    # The first two mean nothing if `is_sampled`.
    wins: Integers | None = None
    items: Items | None = None
    is_sampled: bool = False  # some item has several runs of one method
    # Over all problems: the entries that each one sums, as runs of `order` between two `starts`.
    parts: "Tallies | None" = None
    order: Integers | None = None
    starts: Integers | None = None

    def __len__(self) -> int:
        return len(self.problem)

    @property
    def lead(self) -> Floats:
        """The first method's rate less the second's."""
        lead = self.rates[0] - self.rates[1]
        return np.where(abs(lead) > NOISE, lead, 0.0) if self.is_weighted else lead

    @property
    def is_weighted(self) -> bool:
        """Whether the rates can differ from those of the outcome."""
        return self.is_sampled or self.parts is not None

    @property
    def cells(self) -> Integers:
        """A row for each entry, as a rule takes it."""
        return np.ascontiguousarray((self.outcome if self.wins is None else self.wins).T)

    def grouping(self) -> tuple["Tallies", Integers, Integers]:
        """`parts`, `order` and `starts`. An entry for one problem is its own only part."""
        if self.parts is None or self.order is None or self.starts is None:
            return self, np.arange(len(self)), np.arange(len(self) + 1)
        return self.parts, self.order, self.starts

    def on_items(self, entry: int) -> Integers:
        """The rows a, n_a, b, n_b of each item that both methods of an entry ran."""
        assert self.items is not None
        tables = self.items.of(self.problem[entry])
        methods = self.first[entry], self.second[entry]
        rows = np.array([table[:, method] for method in methods for table in tables], np.int64)
        return rows[:, (rows[1] > 0) & (rows[3] > 0)]


def tally(counts: Counts, baseline: int | None) -> Tallies:
    """Every pair, or every method with the baseline, on each problem where they share runs."""
    problem, first, second = pairs_run(counts.runs > 0, baseline)
    if (items := counts.matched) is None:
        tables = counts.successes, counts.runs
        outcome = np.array([t[problem, m] for m in (first, second) for t in tables])
        return Tallies(problem, first, second, outcome, outcome[::2] / outcome[1::2])

    is_sampled = bool(items.runs.max() > 1)
    sums = np.hstack([np.empty((8, 0)), *_matched_sums(items, problem, first, second, is_sampled)])
    kept = sums[0] > 0
    shared, a, n_a, b, n_b, both = sums[:6, kept].round().astype(np.int64)
    return Tallies(
        problem[kept],
        first[kept],
        second[kept],
        np.array([a, n_a, b, n_b]),
        sums[6:, kept] / shared,
        np.array([a - both, b - both, shared]),
        items,
        is_sampled,
    )


def summed(parts: Tallies) -> Tallies:
    """Each pair over all the problems that it shares, as one problem."""
    size = int(max(parts.first.max(), parts.second.max())) + 1
    pair = parts.first * size + parts.second
    # numpy sorts narrow integers in linear time.
    order = np.argsort(pair.astype(np.min_scalar_type(size * size)), kind="stable")
    starts = np.flatnonzero(np.diff(pair[order], prepend=-1, append=-1))
    heads = order[starts[:-1]]

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values.take(order, axis=-1), starts[:-1], axis=-1)

    # With Mantel and Haenszel's weights, the lead has the sign of the stratified statistic.
    _, n_a, _, n_b = parts.outcome
    weights = n_a / (n_a + n_b) * n_b if parts.wins is None else parts.wins[2]
    return Tallies(
        np.zeros_like(heads),
        parts.first[heads],
        parts.second[heads],
        total(parts.outcome),
        total(parts.rates * weights) / total(weights),
        None if parts.wins is None else total(parts.wins),
        parts.items and replace(parts.items, problem=np.zeros_like(parts.items.problem)),
        parts.is_sampled,
        parts,
        order,
        starts,
    )


def pairs_run(ran: Flags, baseline: int | None) -> tuple[Integers, Integers, Integers]:
    """The problem and the two methods of each pair that was run."""
    per_problem = ran.sum(axis=1)
    if (total := count_pairs(ran, baseline)) > MOST_COMPARISONS:
        mend = f"Pass {option('baseline', 'NAME')}, or split" if baseline is None else "Split"
        raise InputError(
            f"This table has {total:,} comparisons, past the limit of {MOST_COMPARISONS:,}. "
            f"{mend} the file."
        )
    if baseline is not None:
        others = ran & ran[:, [baseline]]
        others[:, baseline] = False
        problem, method = np.nonzero(others)
        return problem, method, np.full_like(method, baseline)
    # Each cell that was run meets the later cells of its row.
    problem, method = np.nonzero(ran)
    later = np.cumsum(per_problem)[problem] - np.arange(len(problem)) - 1
    left = np.repeat(np.arange(len(problem)), later)
    right = left + 1 + np.arange(total) - (np.cumsum(later) - later)[left]
    return problem[left], method[left], method[right]


def count_pairs(ran: Flags, baseline: int | None) -> int:
    per_problem = ran.sum(axis=1)
    if baseline is None:
        return int((per_problem * (per_problem - 1) // 2).sum())
    return int((per_problem - 1)[ran[:, baseline]].sum())


def _matched_sums(
    items: Items, problem: Integers, first: Integers, second: Integers, is_sampled: bool
) -> Iterator[Floats]:
    """For each problem's pairs, sums over the items that both ran.

    They are of 1, a, n_a, b, n_b, a × b, a / n_a and b / n_b.
    """
    problems, starts = np.unique(problem, return_index=True)
    ends = np.r_[starts, len(problem)][1:]
    for on, start, end in zip(problems.tolist(), starts.tolist(), ends.tolist(), strict=True):
        k, n = (table.astype(float) for table in items.of(on))
        yield _products(k, n, first[start:end], second[start:end], is_sampled)


def _products(k: Floats, n: Floats, first: Integers, second: Integers, is_sampled: bool) -> Floats:
    seconds = slice(second.min(), second.max() + 1)  # one column, with a baseline

    def over(left: Floats, right: Floats) -> Floats:
        return (left.T @ right[:, seconds])[first, second - seconds.start]

    ran = np.minimum(n, 1)
    shared, a, b = over(ran, ran), over(k, ran), over(ran, k)
    if not is_sampled:
        return np.array([shared, a, shared, b, shared, over(k, k), a, b])
    rate = k / np.maximum(n, 1)
    n_a, n_b = over(n, ran), over(ran, n)
    return np.array([shared, a, n_a, b, n_b, 0 * a, over(rate, ran), over(ran, rate)])
