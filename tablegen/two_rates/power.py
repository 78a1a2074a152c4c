"""The chance that a region is reached, at given rates or on average."""

from collections.abc import Sequence

import numpy as np

from tablegen.numerics.staircase_chance import (
    binomial_law,
    staircase_chance,
)
from tablegen.two_rates.kernels.statistics import FISHER
from tablegen.two_rates.outcomes import as_cells, statistic_bounds


def power(
    b_max: np.ndarray,
    also: Sequence[tuple[int, int]],
    n_b: int,
    two_sided: bool,
    p_a: float,
    p_b: float,
) -> float:
    """The chance of a rejection, in either half of a two-sided region."""
    total = staircase_chance(np.asarray(b_max, np.int32), n_b, two_sided, float(p_a), float(p_b))
    if also:
        law_a, law_b = binomial_law(len(b_max) - 1, p_a), binomial_law(n_b, p_b)
        total += sum(law_a[a] * law_b[b] + two_sided * law_a[~a] * law_b[~b] for a, b in also)
    return min(float(total), 1.0)


def ahead_chances(n_a: int, n_b: int) -> np.ndarray:
    """For each [a, b], the chance that p_a > p_b when both rates were uniform beforehand.

    Every outcome is then equally likely, so these are the weights of the average power. Each is
    1 less Fisher's p with one more success for A and one more failure for B.
    """
    a, b = np.ogrid[: n_a + 1, : n_b + 1]
    log_fisher = statistic_bounds(FISHER, as_cells(a + 1, n_a + 1, b, n_b + 1))[0]
    return -np.expm1(log_fisher).reshape(n_a + 1, n_b + 1)
