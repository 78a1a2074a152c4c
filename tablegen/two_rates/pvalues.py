"""p-values and verdicts for many outcomes at once."""

from fractions import Fraction

import numpy as np

from tablegen.two_rates.outcomes import Outcome, as_cells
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
    rule.check_runs(int(max(np.max(n_a, initial=0), np.max(n_b, initial=0))))
    return rule.log_pvalues_of_many(as_cells(a, n_a, b, n_b), alternative, threads)


def rejects(
    rule: Rule, alternative: str, a: int, n_a: int, b: int, n_b: int, alpha: Fraction
) -> bool:
    """The exact verdict on one outcome."""
    return rule.rejects(Outcome(int(a), int(n_a), int(b), int(n_b)), alternative, alpha)
