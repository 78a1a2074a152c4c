"""All that a report can say about some counts. Each part is worked out when it is first needed."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from tablegen.basics.arrays import Flags, Integers
from tablegen.basics.errors import InputError, option
from tablegen.basics.phrasing import listing
from tablegen.basics.work import in_threads
from tablegen.comparison.claims import interval_of
from tablegen.difference.intervals import Interval
from tablegen.planning.search import advised_runs
from tablegen.reading.counts import Counts
from tablegen.reports.comparisons import Comparisons, by_procedure, hopeless, judged
from tablegen.reports.exact_tests import Tested, conditional
from tablegen.reports.overall import Record, record
from tablegen.reports.procedure import Procedure
from tablegen.reports.shown import Rates, item_rates, overall_rates, plain_rates
from tablegen.reports.tallies import Tallies, count_pairs, summed, tally

MOST_INTERVALS = 50_000
_FEW_INTERVALS = 50  # Threads would start the compiler, which costs more than these do.
_MOST_ADVISED = 3


@dataclass(frozen=True, eq=False)
class Study:
    counts: Counts
    procedure: Procedure
    baseline: int | None
    threads: int

    @property
    def is_single(self) -> bool:
        """Whether only one method was run, so that there is nothing to test."""
        return int(self.counts.runs.any(axis=0).sum()) == 1

    @property
    def is_summed(self) -> bool:
        """Whether the table's one row adds up problems. Matched runs are within them already."""
        return self.counts.strata is not None and self.counts.matched is None

    @cached_property
    def unsummed(self) -> "Study":
        """The same, with a row for each problem that was added up."""
        return replace(self, counts=self.counts.strata) if self.counts.strata else self

    @property
    def has_overall(self) -> bool:
        return len(self.counts.problems) > 1

    @cached_property
    def has_samples(self) -> bool:
        """Whether some item has several runs of one method, under any key."""
        items = self.counts.by_item or self.counts.matched
        return items is not None and bool(items.runs.max() > 1)

    @property
    def by_problem(self) -> Counts:
        return self.unsummed.counts if self.is_summed else self.counts

    @cached_property
    def tallies(self) -> Tallies:
        """On each problem, also those that the table adds up."""
        tallies = tally(self.by_problem, self.baseline)
        if not len(tallies):
            matched = self.counts.matched
            shared = f" with the same {listing(matched.columns)}" if matched else ""
            raise InputError(
                f"There is nothing to compare: no problem was run by two of the methods{shared}. "
                f"Check {option('problem')}, {option('method')} and "
                f"{option('pair_by' if matched else 'baseline')}."
            )
        return tallies

    @cached_property
    def comparisons(self) -> Comparisons:
        """Those of the table's own rows."""
        if self.is_summed:
            return self.overall
        procedure, tallies = self.procedure, self.tallies
        if tallies.is_sampled:
            tested = conditional(tallies, procedure.alternative, self.threads)
        else:
            tested = by_procedure(procedure, tallies.cells, self.threads)
        return judged(tallies, tested, procedure)

    @cached_property
    def equivalent(self) -> Flags:
        """With a two-sided margin: where the baseline also passes against the method."""
        found, procedure = self.comparisons, self.procedure
        if procedure.alternative != "two-sided":
            return np.zeros_like(found.significant)
        cells = found.tallies.cells
        swapped = cells[:, [1, 0, 2] if procedure.test.paired else [2, 3, 0, 1]]
        logs, rejects = by_procedure(procedure, swapped, self.threads)
        both = Tested(
            np.maximum(found.log_pvalue, logs),
            lambda i, level: (
                rejects(i, level) and procedure.test.rejects(cells[i].tolist(), "two-sided", level)
            ),
        )
        return judged(found.tallies, both, procedure).significant

    @property
    def significant_at_worst(self) -> Flags:
        """The verdicts, had each method failed the matched runs that only the baseline has."""
        found, counts = self.comparisons, self.counts
        tallies = found.tallies
        if tallies.wins is None:
            return found.significant
        baseline = tallies.problem, tallies.second
        cells = tallies.cells.copy()
        cells[:, 1] += counts.successes[baseline] - tallies.outcome[2]
        cells[:, 2] = counts.runs[baseline]
        tested = by_procedure(self.procedure, cells, self.threads)
        return judged(tallies, tested, self.procedure).significant

    @cached_property
    def intervals(self) -> list[Interval]:
        """For each comparison's difference. A weighted one has no limits."""
        tallies, procedure = self.comparisons.tallies, self.procedure
        if tallies.is_weighted:
            return [Interval(lead, np.nan, np.nan, "") for lead in tallies.lead.tolist()]
        cells, which = np.unique(tallies.cells, axis=0, return_inverse=True)
        if len(cells) > MOST_INTERVALS:
            raise InputError(
                f"{len(cells):,} different intervals are past the limit of {MOST_INTERVALS:,}. "
                f"Pass {option('baseline', 'NAME')}, or choose fewer rows with {option('where')}."
            )
        asked = procedure.alternative, procedure.alpha
        threads = self.threads if len(cells) > _FEW_INTERVALS else 1
        found = list(
            in_threads(
                lambda row: interval_of(procedure.test, row, *asked),
                cells.tolist(),
                threads,
                "Intervals",
            )
        )
        return [found[i] for i in which.ravel().tolist()]

    @cached_property
    def overall(self) -> Comparisons:
        """Each pair over all problems, as a family of its own. It has no margin."""
        tallies = summed(self.tallies)
        tested = conditional(tallies, self.procedure.alternative, self.threads)
        return judged(tallies, tested, self.procedure)

    @cached_property
    def record(self) -> Record:
        return record(self.overall.tallies, self.procedure, self.threads)

    @cached_property
    def by_item(self) -> "Study | None":
        """The same with the samples of an item taken together, if the key told them apart."""
        if self.counts.by_item is None or self.is_single:
            return None
        counts = replace(self.counts, matched=self.counts.by_item, by_item=None, strata=None)
        return replace(self, counts=counts, procedure=replace(self.procedure, margin=None))

    @cached_property
    def rates(self) -> Rates:
        if self.is_summed:
            return self.overall_rates
        if self.counts.matched:
            return item_rates(self.counts.matched)
        return plain_rates(self.counts.successes, self.counts.runs)

    @cached_property
    def overall_rates(self) -> Rates:
        if items := self.counts.matched:
            return item_rates(replace(items, problem=np.zeros_like(items.problem)))
        return overall_rates(self.by_problem)

    @cached_property
    def hopeless(self) -> Integers:
        """The problems on which no outcome at all could be significant."""
        if self.is_summed or self.is_single:
            return np.empty(0, np.int64)
        return hopeless(self.comparisons, self.procedure, self.threads)

    @property
    def unmatched(self) -> Integers:
        """The runs that each comparison leaves out: a row for each of its methods."""
        tallies = self.tallies
        all_runs = self.by_problem.runs[tallies.problem, [tallies.first, tallies.second]]
        return all_runs - tallies.outcome[1::2]

    @property
    def untested(self) -> int:
        """The pairs of methods that ran a problem, but no item of it in common."""
        return count_pairs(self.by_problem.runs > 0, self.baseline) - len(self.tallies)

    def advised(self) -> dict[int, int]:
        """Runs a side for 80% power, for the few comparisons nearest to a verdict of their own."""
        found, procedure = self.comparisons, self.procedure
        tallies = found.tallies
        if tallies.is_weighted or procedure.margin:
            return {}
        undecided = np.flatnonzero(~found.alone & (tallies.lead != 0))
        nearest = undecided[np.argsort(found.log_pvalue[undecided], kind="stable")[:_MOST_ADVISED]]
        seen = tallies.rates if tallies.wins is None else tallies.wins[:2] / tallies.wins[2]
        asked = procedure.test, procedure.alternative, procedure.alpha
        runs_for = cache(lambda p_a, p_b: advised_runs(*asked, p_a, p_b))
        needed = zip(nearest.tolist(), map(runs_for, *seen[:, nearest].tolist()), strict=True)
        return {index: runs for index, runs in needed if runs is not None}
