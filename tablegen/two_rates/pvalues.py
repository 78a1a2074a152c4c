"""p-values and verdicts for many outcomes at once."""

from fractions import Fraction

import numpy as np

from tablegen.basics.work import in_threads
from tablegen.two_rates.outcomes import Outcome, as_cells, canonical, facing
from tablegen.two_rates.rule import Rule


def log_pvalues(
    rule: Rule,
    alternative: str,
    a: np.ndarray,
    n_a: np.ndarray,
    b: np.ndarray,
    n_b: np.ndarray,
    threads: int = 1,
) -> np.ndarray:
    """log p for each outcome. Those that are the same, or mirror images, are worked out once."""
    cells = canonical(facing(as_cells(a, n_a, b, n_b), alternative))
    if not len(cells):
        return np.empty(0)
    rule.check_runs(int(cells.max()))
    order = np.lexsort(cells.T[[2, 0, 3, 1]])
    cells = cells[order]
    new = np.r_[True, (cells[1:] != cells[:-1]).any(axis=1)]
    side = "two-sided" if alternative == "two-sided" else "greater"
    distinct = cells[new]
    shares = 1 / np.array([*map(rule.outcomes_per_job, distinct[:, 1::2].sum(axis=1).tolist())])
    jobs = np.split(distinct, np.diff(shares.cumsum().astype(int)).nonzero()[0] + 1)
    parts = in_threads(lambda job: rule.log_pvalues(job, side), jobs, threads, "Testing")
    result = np.empty(len(cells))
    result[order] = np.concatenate(list(parts))[new.cumsum() - 1]
    return result


def rejects(
    rule: Rule, alternative: str, a: int, n_a: int, b: int, n_b: int, alpha: Fraction
) -> bool:
    """The exact verdict on one outcome."""
    return rule.rejects(Outcome(int(a), int(n_a), int(b), int(n_b)), alternative, alpha)
