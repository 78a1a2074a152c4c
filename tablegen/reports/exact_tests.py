"""The p-value of each comparison, by the test that its counts call for."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import log
from typing import NamedTuple

import numpy as np

from tablegen.basics.arrays import Flags, Floats, Integers
from tablegen.basics.significance import SignificanceTest
from tablegen.basics.work import in_threads, with_progress
from tablegen.numerics.noncentral import exact_upper_tail, log_upper_tails
from tablegen.paired.mcnemar import MCNEMAR
from tablegen.reports.sign_flip import SignFlip
from tablegen.reports.tallies import Tallies

# Integers settle a stratified test that is too close to call, up to this many runs in all.
MOST_EXACT_RUNS = 6_000
_STRATA_PER_JOB = 50_000


class Tested(NamedTuple):
    logs: Floats  # of the p-values
    rejects: Callable[[int, Fraction], bool]  # whether an entry's is at most a level, exactly


def by_rule(test: SignificanceTest, cells: Integers, alternative: str, threads: int) -> Tested:
    test.check_runs(int(cells.max(initial=0)))
    logs = test.log_pvalues_of_many(cells, alternative, threads)
    exactly = cache(lambda counts, level: test.rejects(counts, alternative, level))
    return Tested(logs, lambda i, level: exactly(tuple(cells[i].tolist()), level))


def conditional(tallies: Tallies, alternative: str, threads: int) -> Tested:
    """The exact test within problems, or within items if the runs are matched."""
    if tallies.is_sampled:
        return sign_flips(tallies.on_items, tallies.lead, alternative)
    if tallies.wins is not None:
        return by_rule(MCNEMAR, tallies.cells, alternative, threads)

    parts, order, starts = tallies.grouping()
    turned, sides = _facing(tallies.lead, alternative)
    outcome = parts.outcome.take(order, axis=1)
    strata = np.where(turned.repeat(np.diff(starts)), outcome[[2, 3, 0, 1]], outcome).T.copy()

    def tails(entries: Integers) -> Floats:
        own = starts[entries[0] : entries[-1] + 2]
        return log_upper_tails(strata[own[0] : own[-1]], own - own[0])

    cuts = np.flatnonzero(np.diff(starts[:-1] // _STRATA_PER_JOB)) + 1
    jobs = np.split(np.arange(len(tallies)), cuts)
    logs = np.concatenate(list(in_threads(tails, jobs, threads, "Testing"))) + log(sides)

    def rejects(i: int, level: Fraction) -> bool:
        own = strata[starts[i] : starts[i + 1]]
        if own[:, 1::2].sum() > MOST_EXACT_RUNS:  # Still in doubt is not significant.
            return bool(logs[i] < log(level) - 1e-9)
        return sides * exact_upper_tail(own) <= level

    return Tested(np.minimum(logs, 0.0), rejects)


def sign_flips(counts: Callable[[int], Integers], lead: Floats, alternative: str) -> Tested:
    """`counts` gives an entry's rows a, n_a, b, n_b, and `lead` the sign of its summed leads."""
    turned, sides = _facing(lead, alternative)

    def test(i: int) -> SignFlip:
        return SignFlip(*counts(i)[[2, 3, 0, 1] if turned[i] else [0, 1, 2, 3]])

    tests = with_progress(map(test, range(len(lead))), len(lead), "Testing")
    logs = np.array([each.log_pvalue for each in tests]) + log(sides)
    return Tested(np.minimum(logs, 0.0), lambda i, level: test(i).rejects(level / sides))


def _facing(lead: Floats, alternative: str) -> tuple[Flags, int]:
    """Where the second method's tail is the one to take, and what it is multiplied by."""
    if alternative == "two-sided":
        return lead < 0, 2
    return np.full(len(lead), alternative == "less"), 1
