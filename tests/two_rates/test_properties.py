from fractions import Fraction
from itertools import product
from math import exp

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import tablegen
from tablegen.two_rates.rules import RULES

CASES = [(n, s) for n, r in RULES.items() for s in ("greater", "two-sided") if s in r.alternatives]
REACH = {"optimal": 9, "csm": 25}

alphas = st.sampled_from([0.05, 0.01, 0.2, 0.001, 0.3, 1e-7, 0.037])


def sizes_for(name):
    return st.lists(st.integers(1, REACH.get(name, 90)), min_size=1, max_size=4, unique=True)


@pytest.mark.parametrize(("name", "side"), CASES)
@settings(max_examples=12)
@given(data=st.data(), alpha=alphas)
def test_regions(name, side, data, alpha):
    n_a, n_b = data.draw(sizes_for(name)), data.draw(sizes_for(name))
    table = tablegen.critical_values(name, n_a, n_b, alpha, side)
    turned = tablegen.critical_values(name, n_b, n_a, alpha, side)
    for m, n in product(n_a, n_b):
        b_max, rejected = table.b_max(m, n), table.rejected(m, n)
        assert (np.diff(b_max) >= 0).all()
        assert (b_max * m < np.arange(m + 1) * n).all(), "A is ahead"
        if name != "optimal" or m != n:
            assert (turned.rejected(n, m) == rejected[::-1, ::-1].T).all()
        if RULES[name].holds_level:
            assert table.true_size(m, n) <= alpha * (1 + 1e-12)
        rates = np.linspace(0, 1, 101)[:, None]
        laws = [stats.binom.pmf(np.arange(k + 1), k, rates) for k in (m, n)]
        on_grid = np.einsum("pa,ab,pb->p", laws[0], rejected, laws[1]).max()
        assert on_grid * (1 - 1e-9) <= table.true_size(m, n) <= on_grid * 1.2
        expected = laws[0][70] @ rejected @ laws[1][45]
        assert table.power(m, n, 0.7, 0.45) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(("name", "side"), [x for x in CASES if x[0] != "optimal"])
def test_the_region_is_the_outcomes_whose_value_passes(name, side):
    """The sweep takes a staircase for granted; this looks at every outcome."""
    pairs = [(11, 46), (46, 11), (25, 25), (3, 60), (19, 38)]
    for (n_a, n_b), alpha in product(pairs, (0.05, 0.013)):
        rejected = tablegen.critical_values(name, n_a, n_b, alpha, side).rejected(n_a, n_b)
        a, b = np.ogrid[: n_a + 1, : n_b + 1]
        lead = a * n_b - b * n_a
        if name == "taillard":
            values = tablegen.max_s(a, n_a, b, n_b)
            if side == "two-sided":
                values = 2 * np.minimum(values, tablegen.max_s(b, n_b, a, n_a))
        else:
            frame = tablegen.values(name, n_a, n_b, side).to_frame()
            values = frame.iloc[:, -1].to_numpy().reshape(rejected.shape)
        assert (rejected == (values < alpha) & (lead > 0 if side == "greater" else lead != 0)).all()


@pytest.mark.parametrize(("name", "side"), CASES)
def test_compare_agrees_with_the_whole_table(name, side):
    n_a, n_b = [1, 2, 3, 5, 8, 11], [1, 3, 4, 8, 10]
    table = tablegen.critical_values(name, n_a, n_b, 0.05, side)
    for m, n in product(n_a, n_b):
        for (a, b), expected in np.ndenumerate(table.rejected(m, n)):
            assert tablegen.compare(a, m, b, n, name, side).significant == expected, (a, m, b, n)


@pytest.mark.parametrize("name", ["taillard", "calibrated", "barnard", "fisher"])
def test_threads_and_sub_ranges_change_nothing(name):
    sizes = range(1, 181 if name == "taillard" else 81)
    whole = tablegen.critical_values(name, sizes, sizes, threads=1)
    assert tablegen.critical_values(name, sizes, sizes, threads=5).to_csv() == whole.to_csv()
    n_a, n_b = [3, 17, 18, 60, 79], [1, 2, 17, 20, 75, 76, 80]
    part = tablegen.critical_values(name, n_a, n_b)
    for m, n in product(n_a, n_b):
        assert (part.b_max(m, n) == whole.b_max(m, n)).all()


@settings(max_examples=40)
@given(st.integers(1, 400), st.integers(1, 3000), st.floats(-230, -1.4), st.integers(1, 60))
def test_the_lanes_equal_the_plain_search(n_a, start, log_alpha, step):
    rule, alpha = RULES["taillard"], Fraction(exp(log_alpha))
    sizes_b = start + step * np.arange(1500 // (step + 10))
    found = np.empty(len(sizes_b) * (n_a + 1), np.int16)
    rule.fill(np.full_like(sizes_b, n_a), sizes_b, found, False, alpha)
    np.testing.assert_array_equal(found, rule.rows(n_a, sizes_b, False, alpha).b_max.ravel())


def test_equality_with_the_level():
    assert tablegen.compare(3, 3, 0, 3, "fisher", "greater", 0.05).significant
    assert not tablegen.compare(
        3, 3, 0, 3, "fisher", "greater", "0.04999999999999999999"
    ).significant
    for alpha, b_max in (("0.03456", -1), ("0.03456000000000000000001", 0)):
        assert tablegen.critical_values("taillard", 3, 2, alpha).b_max(3, 2)[3] == b_max
    for alpha, b_max in (("0.03456", 0), ("0.03455999999999999999999", -1)):
        assert tablegen.critical_values("calibrated", 3, 2, alpha).b_max(3, 2)[3] == b_max


def test_every_lead_of_one_ties_at_equal_sizes():
    pvalues = {tablegen.compare(b + 1, 40, b, 40, alternative="greater").pvalue for b in range(40)}
    assert len(pvalues) == 1
    b_max = tablegen.critical_values("taillard", 40, 40, 0.25).b_max(40, 40)
    assert b_max[1:].tolist() == list(range(-1, 39))


def test_the_hole_in_two_sided_fisher():
    table = tablegen.critical_values("fisher", [11, 46], [11, 46], alternative="two-sided")
    assert table.b_max(11, 46)[11] == 30
    assert table.rejected(11, 46)[11, 29:34].tolist() == [True, True, False, True, False]
    assert "\nfisher,two-sided,0.05,11,46,11,30,32\n" in table.to_csv()
    assert "11/11 against 32/46" in table.to_markdown()
    assert set(table.to_frame().query("n_a == 11").also_b) == {"", "32"}


@pytest.mark.parametrize(
    ("a", "n_a", "b", "n_b"),
    [
        (50_600, 100_000, 50_000, 100_000),
        (50_020_000, 10**8, 3_500_000, 7 * 10**6),
        (40, 10**8, 0, 10**8),
    ],
)
def test_large_sizes_keep_their_accuracy(a, n_a, b, n_b):
    result = tablegen.compare(a, n_a, b, n_b, "fisher", "greater")
    with mpmath.workdps(30):
        choose, p = mpmath.binomial, mpmath.mpf(result.at_p)

        def falling_sum(term, ratio):
            total, j = term, 0
            while term > total * 1e-18:
                term, j = term * ratio(j), j + 1
                total += term
            return total

        first = choose(n_a, a) * choose(n_b, b) / choose(n_a + n_b, a + b)
        fisher = falling_sum(
            first, lambda j: mpmath.mpf((n_a - a - j) * (b - j)) / ((a + j + 1) * (n_b - b + j + 1))
        )
        s = 1
        for k, n, x in ((a, n_a, p), (n_b - b, n_b, 1 - p)):
            term = choose(n, k) * x**k * (1 - x) ** (n - k)
            s *= falling_sum(term, lambda j, k=k, n=n, x=x: x / (1 - x) * (n - k - j) / (k + j + 1))
    assert result.pvalue == pytest.approx(float(fisher), rel=1e-10)
    assert result.max_s == pytest.approx(float(s), rel=1e-10)


@pytest.mark.parametrize("name", ["calibrated", "boschloo", "barnard"])
def test_pvalues_below_the_range_of_a_float(name):
    # The region is the one outcome, whose chance peaks at one half.
    result = tablegen.compare(3000, 3000, 0, 3000, name, "greater")
    assert result.log_pvalue == pytest.approx(-6000 * np.log(2), rel=1e-12)
    assert "6.61e-1807" in str(result)


@pytest.mark.parametrize("name", ["calibrated", "boschloo", "barnard"])
@pytest.mark.parametrize(
    "outcome", [(700, 1500, 600, 1400), (9, 12, 900, 3000), (200, 300, 5, 2500)]
)
def test_a_level_at_the_pvalue_of_a_large_outcome(name, outcome):
    a, n_a, b, n_b = outcome
    pvalue = Fraction(tablegen.compare(*outcome, name, "greater").pvalue)
    if pvalue < 1e-100:
        assert tablegen.critical_values(name, n_a, n_b, 1e-100).b_max(n_a, n_b)[a] >= b
        return
    for shift in (1, -1):
        alpha = pvalue * (1 + Fraction(shift, 10**10))
        assert tablegen.compare(*outcome, name, "greater", alpha).significant == (shift > 0)
        assert (tablegen.critical_values(name, n_a, n_b, alpha).b_max(n_a, n_b)[a] >= b) == (
            shift > 0
        )


@pytest.mark.parametrize(("n_a", "alpha"), [(3, 0.05), (25, 0.3), (40, 1e-12)])
def test_a_long_run_of_sizes_gives_the_regions_of_single_ones(n_a, alpha):
    """`calibrated` carries its sums from one n_b to the next, but not across a gap."""
    run = tablegen.critical_values("calibrated", n_a, range(40, 400), alpha=alpha)
    apart = tablegen.critical_values("calibrated", n_a, range(40, 400, 2), alpha=alpha)
    for n_b in range(40, 400, 2):
        assert list(run.b_max(n_a, n_b)) == list(apart.b_max(n_a, n_b))
