"""Comparisons with their verdicts, corrected."""

from dataclasses import dataclass
from math import log

import numpy as np

from tablegen.basics.arrays import Flags, Floats, Integers
from tablegen.reports.corrections import correct
from tablegen.reports.exact_tests import Tested, by_rule
from tablegen.reports.procedure import Procedure
from tablegen.reports.tallies import Tallies

# With this many runs a side, the most extreme outcome passes any level and correction allowed.
_AMPLE_RUNS = 400


@dataclass(frozen=True)
class Comparisons:
    tallies: Tallies
    log_pvalue: Floats
    log_adjusted: Floats
    alone: Flags  # significant before the correction
    significant: Flags


def judged(tallies: Tallies, tested: Tested, procedure: Procedure) -> Comparisons:
    logs, rejects = tested
    _, alone = correct(logs, np.zeros(len(logs), np.intp), "none", procedure.alpha, rejects)
    adjusted, significant = _corrected(tested, _families(tallies, procedure), procedure)
    return Comparisons(tallies, logs, adjusted, alone, significant)


def by_procedure(procedure: Procedure, cells: Integers, threads: int) -> Tested:
    """Where a rule gives no verdict whatever its value, the p-value is kept above every α."""
    side = procedure.alternative
    logs, rejects = by_rule(procedure.test, cells, side, threads)
    barred = ~procedure.test.may_reject(cells, side) & (logs <= log(procedure.alpha) + 1e-8)
    return Tested(np.where(barred, log(0.5), logs), rejects)


def hopeless(found: Comparisons, procedure: Procedure, threads: int) -> Integers:
    """The problems in families that would show nothing even if all were successes against none."""
    tallies, family = found.tallies, _families(found.tallies, procedure)
    n_a, n_b = tallies.outcome[1::2] if tallies.wins is None else tallies.wins[[2, 2]]
    hopeful = np.zeros(family[-1] + 1, np.bool_)
    hopeful[family[found.significant | (np.minimum(n_a, n_b) >= _AMPLE_RUNS)]] = True
    if (open_ := ~hopeful[family]).any():
        n_a, n_b = n_a[open_], n_b[open_]
        a, b = (0 * n_a, n_b) if procedure.alternative == "less" else (n_a, 0 * n_b)
        cells = np.column_stack([a, n_a, b, n_b] if tallies.wins is None else [a, b, n_a])
        tested = by_procedure(procedure, cells, threads)
        hopeful[family[open_][_corrected(tested, family[open_], procedure)[1]]] = True
    return np.unique(tallies.problem[~hopeful[family]])


def _families(tallies: Tallies, procedure: Procedure) -> Integers:
    return tallies.problem if procedure.family == "problem" else np.zeros_like(tallies.problem)


def _corrected(tested: Tested, family: Integers, procedure: Procedure) -> tuple[Floats, Flags]:
    return correct(tested.logs, family, procedure.correction, procedure.alpha, tested.rejects)
