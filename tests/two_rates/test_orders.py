"""The searches follow a region's edge, which is right only if every order is a staircase."""

from itertools import product

import numpy as np
import pytest

from tablegen.two_rates import precise
from tablegen.two_rates.kernels.statistics import POINT, margin
from tablegen.two_rates.outcomes import Outcome, as_cells, leads, statistic_bounds
from tablegen.two_rates.rules import RULES

KINDS = {name: rule.kind for name, rule in RULES.items() if hasattr(rule, "kind")}
SIZES = [*product(range(1, 13), repeat=2), (3, 400), (61, 47), (150, 150), (2100, 9)]


def grid(n_a, n_b):
    a, b = np.ogrid[: n_a + 1, : n_b + 1]
    return as_cells(a, n_a, b, n_b)


def assert_staircase(values, counted, slack):
    """One more success for A, or one fewer for B, is at least as extreme."""
    assert (values[1:] <= values[:-1] + slack[:-1])[counted[:-1]].all()
    assert (values[:, :-1] <= values[:, 1:] + slack[:, 1:])[counted[:, 1:]].all()


@pytest.mark.parametrize("name", KINDS)
def test_every_statistic_orders_outcomes_as_a_staircase(name):
    for n_a, n_b in SIZES:
        cells = grid(n_a, n_b)
        values = statistic_bounds(KINDS[name], cells)[0].reshape(n_a + 1, -1)
        # An outcome's own chance falls on both sides of its mode; only those ahead are rejected.
        counted = (leads(cells) > 0) | (KINDS[name] != POINT)
        slack = np.vectorize(margin)(values) + 1e-290
        assert_staircase(values, counted.reshape(values.shape), slack)


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if rule.has_pvalue])
def test_every_one_sided_pvalue_is_a_staircase(name):
    for n_a, n_b in [(1, 1), (2, 9), (7, 7), (12, 5), (20, 23)]:
        logs = RULES[name].log_pvalues(grid(n_a, n_b), "greater").reshape(n_a + 1, -1)
        assert_staircase(logs, np.ones(logs.shape, bool), np.full(logs.shape, 1e-9))


def test_an_unknown_statistic_raises():
    with pytest.raises(NotImplementedError, match="unknown statistic"):
        statistic_bounds(99, grid(2, 2))
    with pytest.raises(NotImplementedError, match="unknown statistic"):
        precise.statistic(99, Outcome(9, 10, 4, 10))
