"""Beside the stratified verdict on a pair: its record, its odds ratio and a second verdict."""

from dataclasses import dataclass
from math import inf

import numpy as np

from tablegen.basics.arrays import Flags, Floats, Integers
from tablegen.basics.sides import per_side
from tablegen.numerics.beta import quantiles
from tablegen.numerics.noncentral import odds_ratio
from tablegen.one_rate.settings import normal_deviate
from tablegen.reports.comparisons import Comparisons, judged
from tablegen.reports.corrections import correct
from tablegen.reports.exact_tests import conditional, sign_flips
from tablegen.reports.procedure import Procedure
from tablegen.reports.tallies import NOISE, Tallies


@dataclass(frozen=True)
class Record:
    """An entry for each pair of methods, over the problems that both ran."""

    tally: Integers  # three rows: the problems that the first won, tied and lost
    odds_ratio: Floats  # three rows: the estimate and its limits; NaN for items with samples
    mean_lead: Floats  # with every problem weighing the same
    in_general: Comparisons  # on problems like these, by the sign-flip test
    is_opposed: Flags  # some problems are shown to favour each method


def record(overall: Tallies, procedure: Procedure, threads: int) -> Record:
    parts, order, starts = overall.grouping()
    leads = parts.lead[order]
    tally = np.add.reduceat([leads > 0, leads == 0, leads < 0], starts[:-1], 1, np.int64)
    mean = np.add.reduceat(leads, starts[:-1]) / np.diff(starts)
    mean[abs(mean) <= NOISE] = 0
    counts = _rates_as_counts(parts)[:, order]
    tested = sign_flips(lambda i: counts[:, starts[i] : starts[i + 1]], mean, procedure.alternative)
    return Record(
        tally,
        _odds_ratios(overall, procedure),
        mean,
        judged(overall, tested, procedure),
        _is_opposed(overall, procedure, threads),
    )


def _rates_as_counts(parts: Tallies) -> Integers:
    """Rows a, n_a, b, n_b that give each lead, to nine places where it is a mean over items."""
    if not parts.is_sampled:
        return parts.outcome
    a, n_a, b, n_b = parts.outcome
    is_count = abs(a / n_a - b / n_b - parts.lead) <= NOISE
    a, b = np.rint(np.maximum([parts.lead, -parts.lead], 0) * 10**9).astype(np.int64)
    runs = np.full_like(a, 10**9)
    return np.where(is_count, parts.outcome, [a, runs, b, runs])


def _odds_ratios(overall: Tallies, procedure: Procedure) -> Floats:
    side = procedure.alternative
    tail = float(per_side(procedure.alpha, side))
    if overall.is_sampled:  # Samples of one item are not independent runs.
        return np.full((3, len(overall)), np.nan)
    if overall.wins is None:
        parts, order, starts = overall.grouping()
        strata = np.split(parts.outcome[:, order], starts[1:-1], axis=1)
        found = np.array([odds_ratio(a, n_a, b, n_b, tail) for a, n_a, b, n_b in strata]).T
    else:  # Each pair of runs is a stratum, so the law is binomial.
        wins, losses = overall.wins[:2].astype(float)
        lower, upper = np.empty((2, len(overall)))
        quantiles(wins, losses + 1, tail, normal_deviate(tail), lower)
        quantiles(losses, wins + 1, tail, normal_deviate(tail), upper)
        with np.errstate(divide="ignore", invalid="ignore"):
            found = np.array([wins / losses, np.exp(lower), np.exp(-upper)])
    if side == "greater":
        found[2] = inf
    elif side == "less":
        found[1] = 0
    return found


def _is_opposed(overall: Tallies, procedure: Procedure, threads: int) -> Flags:
    """Simes's test over a pair's problems rejects, at α, in both directions."""
    parts, order, starts = overall.grouping()
    pair = np.arange(len(overall)).repeat(np.diff(starts))
    logs, rejects = conditional(parts, "two-sided", threads)
    opposed = np.ones(len(overall), np.bool_)
    for sign in (1, -1):
        one_sided = np.where(sign * parts.lead > 0, logs - np.log(2), 0.0)[order]
        _, passed = correct(
            one_sided, pair, "bh", procedure.alpha, lambda i, level: rejects(order[i], 2 * level)
        )
        opposed &= np.logical_or.reduceat(passed, starts[:-1])
    return opposed
