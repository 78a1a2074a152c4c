import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tablegen import efficiency
from tablegen.one_rate.methods import METHODS
from tests.one_rate import naive

LEVELS = [0.5, "1sigma", 0.9, 0.95, 0.999, "5sigma"]
# Made by TEfficiency of ROOT 6.40, and good to about 1e-8.
ROOT_VALUES = Path(__file__).parent.parent / "data" / "efficiency_root.csv"


def miss(level):
    return 2 * stats.norm.sf(int(level[0])) if isinstance(level, str) else 1 - level


def triangle(most):
    n, k = np.tril_indices(most + 1)
    return k[1:], n[1:]


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def assert_matches(rows):
    assert rows
    for row in rows:
        counts = int(row["k"]), int(row["n"])
        got = efficiency(*counts, row["method"], row["level"], row.get("prior") or None)
        wanted = float(row["lower"]), float(row["upper"])
        tolerance = float(row.get("tolerance", 1e-7))
        assert (got.lower, got.upper) == pytest.approx(wanted, abs=tolerance), row


@pytest.mark.parametrize("method", [name for name in METHODS if name != "blaker"])
def test_matches_root(method):
    assert_matches([row for row in rows_of(ROOT_VALUES) if row["method"] == method])


def test_blaker_matches_published_values(public):
    assert_matches(rows_of(public("blaker_published.csv")))


@pytest.mark.parametrize("level", LEVELS)
def test_clopper_pearson_and_mid_p_leave_the_right_tails(level):
    k, n = triangle(120)
    exact, mid = efficiency(k, n, level=level), efficiency(k, n, "mid-p", level)
    half, some = miss(level) / 2, k > 0
    k, n = k[some], n[some]
    np.testing.assert_allclose(stats.binom.sf(k - 1, n, exact.lower[some]), half, rtol=1e-11)
    tails = stats.binom.sf([k - 1, k], n, mid.lower[some])
    np.testing.assert_allclose(tails.mean(0), half, rtol=1e-11)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("prior", [(1, 1), (0.5, 0.5), (2.5, 40), (1.05, 3), (0.1, 7)])
def test_posterior_intervals_hold_their_mass(level, prior):
    k, n = triangle(70)
    k, n = k[2 * k < n], n[2 * k < n]  # near 1, a float cannot hold the limit closely enough
    law = stats.beta(k + prior[0], n - k + prior[1])
    central, shortest = (efficiency(k, n, name, level, prior) for name in ("central", "shortest"))
    for tail in (law.cdf(central.lower), law.sf(central.upper)):
        np.testing.assert_allclose(tail, miss(level) / 2, rtol=1e-9)
    outside = law.cdf(shortest.lower) + law.sf(shortest.upper)
    np.testing.assert_allclose(outside, miss(level), rtol=1e-9)
    peaked = k + prior[0] > 1
    assert ((shortest.lower > 0) == peaked).all()
    heights = law.logpdf(shortest.lower)[peaked], law.logpdf(shortest.upper)[peaked]
    np.testing.assert_allclose(*heights, atol=1e-9)


@pytest.mark.parametrize(
    ("method", "pvalues"),
    [("blaker", naive.blaker_pvalues), ("feldman-cousins", naive.feldman_cousins_pvalues)],
)
@pytest.mark.parametrize("level", [0.51, "1sigma", 0.95, 0.999, "5sigma"])
def test_belts_are_the_hull_of_the_accepted_rates(method, pvalues, level):
    grid = np.random.default_rng(0).random(3000)
    for n in [*range(1, 16), 31, 64, 150]:
        got = efficiency(np.arange(n + 1), n, method, level)
        accepted = pvalues(n, grid) > miss(level)
        assert not (accepted & ((grid[:, None] < got.lower) | (grid[:, None] > got.upper))).any()
        inside, outside = (pvalues(n, got.lower[1:] * (1 + way * 1e-9)) for way in (1, -1))
        assert (inside.diagonal(1) > miss(level)).all()
        assert (outside.diagonal(1) <= miss(level)).all()


@pytest.mark.parametrize("n", [10**6, 10**9, 10**12, 10**15])
@pytest.mark.parametrize("share", [0, 1e-4, 0.3])
def test_huge_counts_keep_their_digits(n, share):
    k = int(n * share) + 3
    got = efficiency(k, n)
    assert naive.beta_error(k, n - k + 1, got.lower, "0.025") < 1e-13
    assert naive.beta_error(k + 1, n - k, got.upper, "0.975") < 1e-13


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [10**9, 10**12, 10**15])
def test_huge_counts_reach_the_normal_law(method, n):
    got = efficiency(3 * n // 10, n, method, "2sigma")
    np.testing.assert_allclose(got.errors, 2 * (0.21 / n) ** 0.5, rtol=1e-4)


def test_rare_events_reach_the_poisson_belt():
    # Feldman and Cousins, Phys. Rev. D 57 (1998): 90% intervals with no background.
    got = efficiency([0, 1, 2, 3], 1e12, "feldman-cousins", 0.9)
    np.testing.assert_allclose(got.lower * 1e12, [0, 0.11, 0.53, 1.10], atol=0.006)
    np.testing.assert_allclose(got.upper * 1e12, [2.44, 4.36, 5.91, 7.42], atol=0.006)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("level", LEVELS)
def test_edges_order_and_mirror(method, level):
    for n in (1, 2, 3, 10, 62, 63, 500):
        got = efficiency(np.arange(n + 1), n, method, level)
        assert (got.lower[0] == 0) == (got.upper[-1] == 1) == (method != "central")
        assert (np.diff(got.lower) >= 0).all() and (np.diff(got.upper) >= 0).all()
        np.testing.assert_allclose(got.lower, 1 - got.upper[::-1], atol=1e-15, rtol=0)


@pytest.mark.parametrize(("method", "prior"), [("blaker", None), ("shortest", (2, 5))])
def test_a_bin_does_not_depend_on_its_neighbours(method, prior):
    random = np.random.default_rng(1)
    for most, bins in ((40, 70_000), (10**6, 40_000)):
        n = random.integers(0, most, bins)
        k = random.integers(0, n + 1)
        whole = efficiency(k, n, method, prior=prior)
        for i in random.integers(0, bins, 30):
            one = efficiency(k[i], n[i], method, prior=prior)
            assert (one.lower, one.upper) == pytest.approx((whole.lower[i], whole.upper[i]), 1e-14)


@given(
    st.integers(0, 15).flatmap(lambda power: st.integers(0, 10**power)),
    st.integers(0, 14).flatmap(lambda power: st.integers(0, 10**power)),
    st.sampled_from([*LEVELS, "8sigma"]),
)
def test_exact_intervals_nest_around_the_estimate(n, k, level):
    n = max(n, k, 1)
    outer, blaker, belt, mid = (
        efficiency(k, n, method, level)
        for method in ("clopper-pearson", "blaker", "feldman-cousins", "mid-p")
    )
    for got in (outer, blaker, belt, mid):
        assert 0 <= got.lower <= k / n <= got.upper <= 1
    for got in (blaker, mid):
        assert outer.lower <= got.lower * (1 + 1e-13) and got.upper <= outer.upper * (1 + 1e-13)
