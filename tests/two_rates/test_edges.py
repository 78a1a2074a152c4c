"""The shortcuts along a region's edge, against each outcome's own statistic."""

from fractions import Fraction
from itertools import product
from math import log

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binom

import tablegen
from tablegen.numerics import jit
from tablegen.two_rates.kernels import lanes
from tablegen.two_rates.kernels.max_s import decay, headroom
from tablegen.two_rates.kernels.sliding import KEPT_FIELDS, anchor, carry_over
from tablegen.two_rates.kernels.staircase import trace_ahead
from tablegen.two_rates.kernels.statistics import FISHER, MAX_S
from tablegen.two_rates.outcomes import as_cells, last_behind_row, statistic_bounds
from tablegen.two_rates.rules import RULES

SIZES = [(9, 14), (40, 2500), (700, 700), (1500, 2300), (30_000, 30_001)]


@pytest.mark.parametrize("name", ["taillard", "fisher", "fisher-midp"])
@pytest.mark.parametrize("alpha", ["0.45", "0.24", "0.03", "1e-9", "1e-100"])
def test_sliding_finds_the_edge_that_whole_sums_do(name, alpha):
    rule, threshold = RULES[name], log(float(alpha))
    for n_a, n_b in SIZES:
        b_max = rule.rows(n_a, np.array([n_b]), False, Fraction(alpha)).b_max[0]
        a = np.arange(0, n_a + 1, 1 + n_a // 3000)
        inside, outside = a[b_max[a] >= 0], a[b_max[a] < last_behind_row(n_a, n_b)[a]]
        last = statistic_bounds(rule.kind, as_cells(inside, n_a, b_max[inside], n_b))[0]
        beyond = statistic_bounds(rule.kind, as_cells(outside, n_a, b_max[outside] + 1, n_b))[0]
        assert (last < threshold + 1e-10).all() and (beyond > threshold - 1e-10).all()


@pytest.mark.parametrize("name", ["calibrated", "boschloo", "barnard"])
@pytest.mark.parametrize("side", ["greater", "two-sided"])
def test_a_bisected_region_is_the_start_of_the_ranking(name, side):
    for n_a, n_b in [(23, 61), (4, 900), (250, 250), (180, 330)]:
        logs = RULES[name].log_pvalue_grid(n_a, n_b, side)
        for alpha in (0.21, 0.013, 1e-6, 1e-40):
            table = tablegen.critical_values(name, n_a, n_b, alpha, side)
            assert (table.rejected(n_a, n_b) == (logs <= log(alpha))).all()


@pytest.mark.parametrize("alpha", [0.41, 0.033, 1e-30])
def test_two_sided_fisher_by_totals_equals_its_pvalues(alpha):
    for n_a, n_b in [(11, 46), (3, 2200), (120, 120), (100, 300), (333, 401)]:
        a, b = np.ogrid[: n_a + 1, : n_b + 1]
        logs = RULES["fisher"].log_pvalues(as_cells(a, n_a, b, n_b), "two-sided")
        table = tablegen.critical_values("fisher", n_a, n_b, alpha, "two-sided")
        assert (table.rejected(n_a, n_b).ravel() == (logs <= log(alpha))).all()


@pytest.mark.parametrize(
    ("n_a", "n_b"), [([70], range(1, 90)), ([2, 9, 31], [3, 9, 12, 40]), (range(20, 30), [1, 25])]
)
def test_any_grid_stores_the_same_staircases(n_a, n_b):
    table = tablegen.critical_values("taillard", n_a, n_b)
    for pair in product(n_a, n_b):
        alone = tablegen.critical_values("taillard", *pair)
        assert table.b_max(*pair).tolist() == alone.b_max(*pair).tolist()


def tails(eta, a, n_a, b, n_b):
    """log S, and the slopes of the logarithms of its two tails, from scipy."""
    p, q = expit(eta), expit(-eta)
    x, y = binom.sf(a - 1, n_a, p), binom.cdf(b, n_b, p)
    return log(x * y), a * q * binom.pmf(a, n_a, p) / x, (n_b - b) * p * binom.pmf(b, n_b, p) / y


def test_headroom_brackets_max_s_from_any_rate():
    rng, told = np.random.default_rng(19), 0
    for _ in range(2000):
        n_a, n_b = (int(n) for n in np.exp(rng.uniform(0, 8, 2)))
        rate, lead = rng.uniform(), rng.uniform(-1, 4) * (1 / n_a + 1 / n_b) ** 0.5 / 2
        a = int(np.clip((rate + lead) * n_a, 1, n_a))
        b = int(np.clip((rate - lead) * n_b, 0, n_b - 1))
        pooled = (a + b) / (n_a + n_b)
        spread = min(((n_a + n_b) * pooled * (1 - pooled)) ** -0.5, 1)
        eta = logit(pooled) + rng.normal() * spread / 2
        p, q, (log_s, rise, fall) = expit(eta), expit(-eta), tails(eta, a, n_a, b, n_b)
        least, most = headroom(rise, fall, decay(rise, a, n_a, p), decay(fall, n_b - b, n_b, q))
        assert least - 1e-9 <= log(tablegen.max_s(a, n_a, b, n_b)) - log_s <= most + 1e-9
        told += most < np.inf
    assert told > 1200


@pytest.mark.parametrize("outcome", [(1, 1, 0, 3), (7, 9, 2, 30), (400, 700, 20, 50)])
def test_a_shifted_lane_holds_the_tails_at_its_new_rate(outcome):
    _, n_a, b, n_b = outcome
    block = np.empty(lanes.BLOCK_SIZE)
    # A threshold this far off ends the climb at its first point, away from the peak.
    cursor = anchor(MAX_S, *outcome, -40.0, 2 / n_a**0.5)[2]
    for i in range(4):
        lanes.adopt(block, i, b, cursor, n_a, n_b)
    for _ in range(25):
        lanes.shift(block, 4, n_a, n_b)
    log_s, rise, fall = tails(logit(block[lanes.P]), *outcome)
    assert log(block[lanes.S]) - 40 == pytest.approx(log_s, abs=1e-10)
    assert [block[lanes.RISE], block[lanes.FALL], fall] == pytest.approx([rise] * 3, rel=1e-9)


@pytest.mark.parametrize("name", ["calibrated", "boschloo"])
@pytest.mark.parametrize("outcome", [(590, 600, 10, 600), (900, 1000, 100, 1000)])
def test_plain_python_goes_past_the_range_of_floats(name, outcome, monkeypatch):
    compiled = RULES[name].log_values(np.array([outcome]), False)
    monkeypatch.setattr(jit, "mode", "never")
    assert compiled < -700
    assert RULES[name].log_values(np.array([outcome]), False) == pytest.approx(compiled, rel=1e-12)


@pytest.mark.parametrize("kind", [MAX_S, FISHER])
def test_what_is_kept_from_other_thresholds_changes_no_edge(kind):
    n_a, n_b = 100, 100_000
    kept, (spare, found, fresh) = np.zeros((n_a + 1, KEPT_FIELDS)), np.empty((3, n_a + 1), np.int64)
    carry_over(kind, kept, n_b, n_b)
    for threshold in (-790.0, -555.17, -690.0, -610.0, -590.0, -520.0, -520.01, -230.0, -231.0):
        trace_ahead(kind, n_b, threshold, spare, found, kept)
        trace_ahead(kind, n_b, threshold, spare, fresh, None)
        assert found.tolist() == fresh.tolist()
