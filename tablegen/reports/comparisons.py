"""Every pair of methods on each problem, tested and corrected."""

import logging
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import Number, parse_alpha
from tablegen.paired.mcnemar import (
    PAIRED_RULES,
    PAIRED_TITLES,
    names_paired_rule,
    paired_log_pvalue,
    paired_rejects,
)
from tablegen.planning.paired_design import advised_pairs
from tablegen.planning.search import advised_runs
from tablegen.reading.counts import Counts, Integers
from tablegen.reading.stops import listing, plural
from tablegen.reports.corrections import CORRECTIONS, Floats, correct
from tablegen.two_rates.pvalues import log_pvalues, rejects
from tablegen.two_rates.rules import find_rule

MOST_COMPARISONS = 5_000_000
# With this many runs a side, the most extreme outcome passes any level and correction allowed.
_AMPLE_RUNS = 400
_MOST_ADVISED = 3

_log = logging.getLogger("tablegen")


@dataclass(frozen=True)
class Procedure:
    """How the methods are compared. `checked` makes one from what a user typed."""

    rule: str
    title: str
    holds_level: bool
    alternative: str
    alpha: Fraction
    correction: str
    family: str
    baseline: str | None

    @classmethod
    def checked(
        cls,
        rule: str | None,
        alternative: str,
        alpha: Number,
        correction: str,
        family: str,
        baseline: object,
        is_paired: bool,
    ) -> "Procedure":
        alternative = choose(alternative, ("two-sided", "greater", "less"), "alternative")
        if alternative != "two-sided" and baseline is None:
            raise InputError(
                "A one-sided test needs a direction chosen beforehand. Pass --baseline NAME; "
                f"{alternative} then says how each other method stands to it."
            )
        name, title, holds_level = _paired_rule(rule) if is_paired else _rule(rule, alternative)
        return cls(
            name,
            title,
            holds_level,
            alternative,
            parse_alpha(alpha),
            choose(correction, CORRECTIONS, "correction"),
            choose(family, ("table", "problem"), "family"),
            None if baseline is None else str(baseline).strip(),
        )


@dataclass(frozen=True)
class Comparisons:
    """One entry for each comparison, by problem. With matched runs, the counts are of those."""

    procedure: Procedure
    counts: Counts
    baseline: int | None
    problem: Integers
    first: Integers
    second: Integers  # the baseline, if there is one
    outcome: Integers  # the rows a, n_a, b, n_b
    wins: Integers | None  # the matched runs that only the first solved, and only the second
    log_pvalue: Floats
    log_adjusted: Floats
    significant: NDArray[np.bool_]
    hopeless: Integers  # the problems on which no outcome at all could be significant
    unmatched: Integers  # the runs left out of each comparison
    untested: int  # pairs of methods that have no matched run

    @property
    def lead(self) -> Floats:
        """The first method's rate less the second's."""
        a, n_a, b, n_b = self.outcome
        return a / n_a - b / n_b


def compare_all(counts: Counts, procedure: Procedure, threads: int) -> Comparisons:
    baseline = _find_baseline(counts.methods, procedure.baseline)
    problem, first, second = _pairs(counts.runs > 0, baseline)
    outcome = np.array(
        [t[problem, m] for m in (first, second) for t in (counts.successes, counts.runs)]
    )
    wins, all_runs, pairs = None, outcome[1] + outcome[3], len(problem)
    if counts.matched:
        n, both, only_a, only_b = counts.matched.tally(problem, first, second)
        outcome = np.array([both + only_a, n, both + only_b, n])
        _note_unmatched(counts, problem, first, second, n)
        problem, first, second, all_runs = (x[n > 0] for x in (problem, first, second, all_runs))
        outcome, wins = outcome[:, n > 0], np.array([only_a, only_b])[:, n > 0]
    if not len(problem):
        shared = f" with the same {listing(counts.matched.columns)}" if counts.matched else ""
        raise InputError(
            f"There is nothing to compare: no problem was run by two of the methods{shared}. "
            f"Check --problem, --method and {'--pair-by' if shared else '--baseline'}."
        )
    family = problem if procedure.family == "problem" else np.zeros_like(problem)
    tested = outcome if wins is None else wins
    log_pvalue = _log_pvalues(procedure, tested, threads)
    log_adjusted, significant = _corrected(procedure, tested, log_pvalue, family)
    open_ = ~np.isin(family, family[significant])
    hopeless = _hopeless(procedure, outcome[:, open_], family[open_], threads)
    return Comparisons(
        procedure,
        counts,
        baseline,
        problem,
        first,
        second,
        outcome,
        wins,
        log_pvalue,
        log_adjusted,
        significant,
        np.unique(problem[open_][hopeless]),
        all_runs - outcome[1] - outcome[3],
        pairs - len(problem),
    )


def advised(found: Comparisons) -> dict[int, int]:
    """Runs a side for 80% power, for the few undecided comparisons with the least p-values."""
    undecided = np.flatnonzero(~found.significant & (found.lead != 0))
    nearest = undecided[np.argsort(found.log_pvalue[undecided], kind="stable")[:_MOST_ADVISED]]
    rule, test = found.procedure.rule, (found.procedure.alternative, found.procedure.alpha)
    if found.wins is None:
        runs_for = partial(advised_runs, find_rule(rule), *test)
        seen = found.outcome[::2, nearest] / found.outcome[1::2, nearest]
    else:
        runs_for = partial(advised_pairs, rule, *test)
        seen = np.vstack([found.wins[:, nearest], found.outcome[1, nearest]])
    needed = zip(nearest.tolist(), map(cache(runs_for), *seen.tolist()), strict=True)
    return {index: runs for index, runs in needed if runs is not None}


def _rule(name: str | None, alternative: str) -> tuple[str, str, bool]:
    if names_paired_rule(name):
        raise InputError(f"{name} is for matched runs. Pass --pair-by COLUMNS, such as the seed.")
    rule = find_rule(name or "calibrated")
    if not rule.has_pvalue:
        raise InputError(
            f"{rule.name} has no p-value to correct for many comparisons. Use --rule calibrated."
        )
    if alternative not in rule.alternatives:
        raise InputError(f"{rule.name} has no one-sided form. Drop --alternative, or use --rule z.")
    return rule.name, rule.title, rule.holds_level


def _paired_rule(name: str | None) -> tuple[str, str, bool]:
    rule = choose(name or "mcnemar", PAIRED_RULES, "rule for --pair-by")
    return rule, PAIRED_TITLES[rule], rule == "mcnemar"


def _find_baseline(methods: list[str], name: str | None) -> int | None:
    if name is None:
        return None
    found = [m for m in methods if m == name]
    found = found or [m for m in methods if m.casefold() == name.casefold()]
    if len(found) != 1:
        raise InputError(
            f"No method is called {name!r}. Choose --baseline from: {listing(methods, 40)}."
        )
    return methods.index(found[0])


def _pairs(ran: NDArray[np.bool_], baseline: int | None) -> tuple[Integers, Integers, Integers]:
    """The problem and the two methods of each comparison."""
    per_problem = ran.sum(axis=1)
    if baseline is None:
        total = int((per_problem * (per_problem - 1) // 2).sum())
    else:
        total = int((per_problem - 1)[ran[:, baseline]].sum())
    if total > MOST_COMPARISONS:
        raise InputError(
            f"This table has {total:,} comparisons, past the limit of {MOST_COMPARISONS:,}. "
            f"{'Pass --baseline NAME, or split' if baseline is None else 'Split'} the file."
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


def _note_unmatched(
    counts: Counts, problem: Integers, first: Integers, second: Integers, matched: Integers
) -> None:
    spare = counts.runs[problem, first] - matched, counts.runs[problem, second] - matched
    affected = np.flatnonzero(spare[0] + spare[1])
    if not len(affected) or not matched.any():
        return
    _log.warning(f"Runs without a match are left out of {plural(len(affected), 'comparison')}:")
    for i in affected[:10]:
        name = counts.problems[problem[i]]
        _log.warning(
            f"  {name + ': ' if name else ''}{spare[0][i]:,} of {counts.methods[first[i]]} and "
            f"{spare[1][i]:,} of {counts.methods[second[i]]}; {matched[i]:,} pairs remain"
        )
    if len(affected) > 10:
        _log.warning(f"  and {len(affected) - 10:,} more")


def _log_pvalues(procedure: Procedure, tested: Integers, threads: int) -> Floats:
    """`tested` has the rows a, n_a, b, n_b, or for matched runs the two rows of wins."""
    rule, side = procedure.rule, procedure.alternative
    if rule in PAIRED_RULES:
        of_wins = cache(lambda a, b: paired_log_pvalue(rule, side, a, b))
        return np.array(list(map(of_wins, *tested.tolist())), np.float64)
    a, n_a, b, n_b = map(np.ascontiguousarray, tested)
    return log_pvalues(find_rule(rule), side, a, n_a, b, n_b, threads)


def _corrected(
    procedure: Procedure, tested: Integers, log_pvalue: Floats, family: Integers
) -> tuple[Floats, NDArray[np.bool_]]:
    rule, side = procedure.rule, procedure.alternative

    @cache
    def exactly(level: Fraction, *numbers: int) -> bool:
        if rule in PAIRED_RULES:
            return paired_rejects(rule, side, numbers[0], numbers[1], level)
        a, n_a, b, n_b = numbers
        return rejects(find_rule(rule), side, a, n_a, b, n_b, level)

    return correct(
        log_pvalue,
        family,
        procedure.correction,
        procedure.alpha,
        lambda i, level: exactly(level, *tested[:, i].tolist()),
    )


def _hopeless(
    procedure: Procedure, outcome: Integers, family: Integers, threads: int
) -> NDArray[np.bool_]:
    """Marks the families that would show nothing even if each comparison were all against none."""
    if not len(family):
        return np.zeros(0, np.bool_)
    _, n_a, _, n_b = outcome
    small = ~np.isin(family, family[np.minimum(n_a, n_b) >= _AMPLE_RUNS])
    if not small.any():
        return small
    n_a, n_b, family = n_a[small], n_b[small], family[small]
    a, b = (0 * n_a, n_b) if procedure.alternative == "less" else (n_a, 0 * n_b)
    extreme = np.array([a, b] if procedure.rule in PAIRED_RULES else [a, n_a, b, n_b])
    _, passes = _corrected(procedure, extreme, _log_pvalues(procedure, extreme, threads), family)
    small[small] = ~np.isin(family, family[passes])
    return small
