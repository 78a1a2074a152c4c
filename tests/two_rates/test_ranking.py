from itertools import pairwise
from math import factorial, sqrt

import numpy as np
import pytest

import tablegen
from tablegen.numerics import running_supremum as running
from tablegen.two_rates.outcomes import as_cells
from tablegen.two_rates.rules import RULES
from tablegen.two_rates.unconditional import UnconditionalRule

UNCONDITIONAL = [name for name, rule in RULES.items() if isinstance(rule, UnconditionalRule)]


@pytest.mark.parametrize("side", ["greater", "two-sided"])
@pytest.mark.parametrize("name", UNCONDITIONAL)
@pytest.mark.parametrize("sizes", [(1, 1), (1, 30), (12, 12), (21, 14), (100, 100), (5, 2100)])
def test_a_whole_grid_equals_each_pvalue_alone(name, side, sizes):
    grid = RULES[name].log_pvalue_grid(*sizes, side)
    chosen = np.random.default_rng(1).permutation(grid.size)[:350]
    a, b = np.unravel_index(chosen, grid.shape)
    alone = RULES[name].log_pvalues(as_cells(a, sizes[0], b, sizes[1]), side)
    assert grid[a, b] == pytest.approx(alone, abs=3e-11)


def test_a_grid_below_the_range_of_a_float():
    grid = RULES["boschloo"].log_pvalue_grid(640, 600, "greater")
    a = np.arange(640, 300, -17)
    alone = RULES["boschloo"].log_pvalues(as_cells(a, 640, 640 - a, 600), "greater")
    assert alone[0] < -800 and grid[a, 640 - a] == pytest.approx(alone, abs=1e-10)


@pytest.mark.parametrize("side", ["greater", "less", "two-sided"])
def test_arrays_that_mix_crowded_and_lone_sizes(side):
    random = np.random.default_rng(2)
    n_a, n_b = np.r_[[[20, 31], [31, 20], [25, 25]] * 150, random.integers(1, 60, (50, 2))].T
    a, b = random.integers(0, n_a + 1), random.integers(0, n_b + 1)
    alone = np.exp(RULES["calibrated"].log_pvalues(as_cells(a, n_a, b, n_b), side))
    together = tablegen.compare(a, n_a, b, n_b, alternative=side).pvalue
    assert together == pytest.approx(alone, rel=3e-11)


@pytest.mark.parametrize("n", [*range(2, 60), 100, 1000, 12_345, 200_000])
def test_the_bounds_behind_the_running_supremum(n):
    """Taylor's remainder on each piece, and Chernoff's bound beyond a term's band."""
    m, pieces = running.TERMS, running.piece_count(n)
    edges = np.array([running.rate_at(i / pieces) for i in range(pieces + 1)])
    for left, right in pairwise(edges):
        radius, least_pq = (right - left) / 2, min(left * (1 - left), right * (1 - right))
        by_differences = (2 * n * radius) ** m / factorial(m)
        by_moments = (radius * sqrt(n / max(least_pq, 1e-20))) ** m / sqrt(factorial(m))
        assert min(by_differences, by_moments) / 2 < 2e-13
    angles = np.arcsin(np.sqrt(edges))
    assert (n * (angles[running.REACH :] - angles[: -running.REACH]) ** 2 > 34).all()
