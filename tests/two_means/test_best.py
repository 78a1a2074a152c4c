import csv
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import tablegen
from tablegen.two_means import grid
from tablegen.two_means.likelihood import log_density
from tablegen.two_means.posterior import posterior
from tablegen.two_means.scores import standard_scores

DATA = Path(__file__).parent.parent / "data"
PYMC = json.loads((DATA / "best_pymc.json").read_text())  # made by benchmarks/best_pymc.py
X, Y = PYMC["groups of 5"]["x"], PYMC["groups of 5"]["y"]


def figures(estimate):
    return np.array([estimate.mean, *estimate.hdi])


def reference(file, data):
    with open(DATA / file) as stream:
        return [row for row in csv.DictReader(stream) if row["data"] == data]


@pytest.mark.parametrize("data", ["smart_drug", "best_two_designs"])
def test_reference_quadrature_and_long_chains(data, public):
    result = tablegen.best(public(f"{data}.csv") if data == "smart_drug" else DATA / f"{data}.csv")
    (row,) = reference("best_quadrature.csv", data)
    ours = [result.mu1.mean, result.mu2.mean, *figures(result.difference), result.p_greater]
    ours += [result.sigma1.mean, result.sigma2.mean, result.nu.mean]
    assert ours == pytest.approx([float(value) for value in list(row.values())[1:]], abs=1e-4)
    for row in reference("best_mcmc.csv", data):
        found = figures(getattr(result, row["quantity"].replace("diff", "difference")))
        wanted = [float(row[name]) for name in ("mean", "hdi95_lo", "hdi95_hi")]
        errors = [float(row[name]) for name in ("mcse_mean", "approx_mcse_lo", "approx_mcse_hi")]
        assert np.all(np.abs(found - wanted) < 3 * np.array(errors)), row["quantity"]


@pytest.mark.parametrize("case", PYMC)
def test_awkward_data_against_pymc(case):
    sampled = PYMC[case]
    result = tablegen.best(sampled["x"], sampled["y"])
    for name, rows in sampled["mean_low_high"].items():
        wanted, errors = np.transpose(rows)
        # The ends of a sampled HDI converge as the cube root of the draws, not as the square
        # root that the 20 batches assume.
        errors[1:] *= 20 ** (1 / 6)
        estimate = getattr(result, name)
        close = np.abs(figures(estimate) - wanted) < 4 * errors
        # Batches say nothing about an end that lies among the ten outermost of 100,000 draws.
        close[1] |= max(estimate.cdf([estimate.hdi[0], wanted[1]])) < 1e-4
        assert close.all(), name
    assert result.p_greater == pytest.approx(
        sampled["p_greater"][0], abs=4 * sampled["p_greater"][1]
    )


@pytest.mark.parametrize("case", ["groups of 2", "ties at the bound", "two humps"])
def test_a_far_finer_grid_changes_nothing(case):
    x, y = PYMC[case]["x"], PYMC[case]["y"]
    groups = standard_scores([np.array(x, float), np.array(y, float)])
    usual, fine = (posterior(groups, 0.0, 0.95, t).marginals for t in (grid.TOLERANCE, 1e-4))
    for name, exact in fine.items():
        allowed = (1e-2 if name == "effect_size" else 1e-4) * np.ptp(exact.hdi)
        assert figures(usual[name]) == pytest.approx(figures(exact), abs=allowed), name


def test_the_product_kernel_is_the_t_density():
    values = np.random.default_rng(1).standard_cauchy(1003).clip(-30, 30)
    values[[5, 6, 500, 1001]] = 1e45, -1e45, 2e4, 1e20
    nu, log_sigma, mu = np.array([1.0, 40.0]), np.log([[1e-3, 1e3]] * 2), np.array([[0.1, 2e4]] * 2)
    found = log_density(values, nu, log_sigma, mu) - len(values) * np.log(np.pi) / 2
    for k, i, j in np.ndindex(2, 2, 2):
        plain = stats.t.logpdf(values, nu[k], mu[k, j], np.exp(log_sigma[k, i])).sum()
        plain += log_sigma[k, i] - (mu[k, j] / 1000) ** 2 / 2
        assert found[k, i, j] == pytest.approx(plain, rel=1e-11)


def test_one_group_against_a_plain_grid():
    values = np.random.default_rng(2).normal(1, 2, 20)
    nu, sigma, mu = np.meshgrid(
        1 + np.exp(np.linspace(-7, 6.3, 50)), np.geomspace(0.3, 9, 50), np.linspace(-3, 5, 60)
    )
    mass = sum(stats.t.logpdf(value, nu, mu, sigma) for value in values)
    mass = np.exp(mass - nu / 29) * (nu - 1) * sigma
    wanted = [np.average(q, weights=mass) for q in (mu, sigma, nu, (mu - 0.5) / sigma)]
    result = tablegen.best(values, mu=0.5)
    assert [e.mean for e in result.estimates().values()] == pytest.approx(wanted, rel=1e-4)
    assert tablegen.best(values + np.arange(20), np.arange(20), paired=True).mu1.hdi == (
        pytest.approx(result.mu1.hdi)
    )


@pytest.mark.parametrize("seed", range(12))
def test_each_hdi_holds_its_level_and_swapping_groups_mirrors_it(seed):
    rng = np.random.default_rng(seed)
    x, y = (
        np.round(rng.standard_t(rng.choice([1, 30]), rng.integers(3, 80)), rng.integers(0, 3))
        for _ in "xy"
    )
    alpha = [0.05, 0.3, 0.01][seed % 3]
    result, swapped = tablegen.best(x, y, alpha=alpha), tablegen.best(y, x, alpha=alpha)
    for name, estimate in result.estimates().items():
        assert np.ptp(estimate.cdf(estimate.hdi)) == pytest.approx(1 - alpha, abs=1e-5), name
    low, high = result.difference.hdi
    assert swapped.difference.hdi == pytest.approx((-high, -low), abs=1e-4 * (high - low))
    assert result.p_greater + swapped.p_greater == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("unit", [1.0, 2.0**600, 2.0**-600])
def test_every_run_and_unit_give_the_same_result(unit):
    plain, scaled = tablegen.best(X, Y), tablegen.best(np.multiply(X, unit), np.multiply(Y, unit))
    assert list(figures(scaled.difference) / unit) == list(figures(plain.difference))
    assert scaled.effect_size == plain.effect_size


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({}, "undecided"),
        ({"mu": -3}, "greater"),
        ({"rope": "5,6"}, "less"),
        ({"rope": 5}, "equivalent"),
        ({"rope": (0, 2)}, "undecided"),
    ],
)
def test_verdicts(options, verdict):
    assert tablegen.best(X, Y, **options).verdict == verdict


def test_a_large_sample_finds_the_law_it_came_from():
    rng = np.random.default_rng(3)
    result = tablegen.best(1 + 2 * rng.standard_t(4, 5000), rng.standard_t(4, 5000), alpha=0.001)
    for name, truth in {"difference": 1, "sigma1": 2, "sigma2": 1, "nu": 4}.items():
        low, high = getattr(result, name).hdi
        assert 0.8 * truth < low < truth < high < 1.2 * truth


def test_one_wild_value_leaves_a_clear_result_clear():
    result = tablegen.best(DATA / "wild_value.csv")
    assert result.verdict == "less"
    assert result.difference.hdi == pytest.approx((-0.35, -0.245), abs=0.02)
    assert 0.06 < result.sigma2.mean < 0.11


@pytest.mark.parametrize(
    ("unit", "wild"), [(1, 1e3), (1, -1e6), (1, 1e20), (1, 1e60), (1, -1e300), (1e-200, 1e300)]
)
def test_a_wild_value_of_any_size_against_a_plain_grid(unit, wild):
    values = np.random.default_rng(4).normal(1, 2, 20)
    nu, sigma, mu = np.meshgrid(
        1 + np.exp(np.linspace(-16, 2, 60)), np.geomspace(0.2, 12, 50), np.linspace(-3, 5, 60)
    )
    mass = sum(stats.t.logpdf(value, nu, mu, sigma) for value in values)
    log_z = np.log(abs(wild - mu * unit)) - np.log(sigma * unit)
    mass += stats.t.logpdf(0, nu, 0, sigma) - (nu + 1) / 2 * np.logaddexp(0, 2 * log_z - np.log(nu))
    mass = np.exp(mass - mass.max() - nu / 29) * (nu - 1) * sigma
    result = tablegen.best([*(values * unit), wild])
    found = result.mu1.mean / unit, result.sigma1.mean / unit, result.nu.mean - 1
    assert found == pytest.approx([np.average(q, weights=mass) for q in (mu, sigma, nu - 1)], 1e-3)


@pytest.mark.parametrize(
    ("x", "y"),
    [(X, Y), ([5] * 9, Y), ([0, 1, 2] * 30, [1e6, 1e6 + 1, 1e6 + 3]), ([1, 2], [0, 1e3, 3e3])],
)
def test_the_priors_are_kruschkes_for_the_data_without_their_wild_values(x, y):
    for wild in ([], [1e9], [-1e300]):
        scores = standard_scores([np.array([*x, *wild], float), np.array(y, float)])
        assert (scores.centre, scores.unit) == pytest.approx((np.mean(x + y), np.std(x + y)))


def test_a_deviation_at_the_floor_of_its_prior_gets_a_note(caplog):
    with caplog.at_level("INFO", "tablegen"):
        tablegen.best([5] * 9 + [6], Y)
    assert "σ of x reaches" in caplog.text and "σ of y" not in caplog.text


def test_a_grid_that_fails_its_check_gives_no_result(monkeypatch):
    monkeypatch.setattr(grid, "MOST_NODES", 60_000)
    with pytest.raises(ValueError, match="cannot resolve"):
        tablegen.best([1, 2], [3, 5])
