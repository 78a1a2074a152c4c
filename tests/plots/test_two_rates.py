import numpy as np
import pytest
from scipy.stats import binom, binomtest

import tablegen
from tablegen.plots.power import power_figure
from tablegen.plots.regions import regions_figure
from tablegen.plots.s_curve import s_figure
from tablegen.plots.size import size_figure


def labelled(axes):
    return [line for line in axes.lines if not line.get_label().startswith("_")]


def outcomes(n_a, n_b):
    return np.indices((n_a + 1, n_b + 1)).reshape(2, -1).T


def under(line, n_a, n_b):
    """The outcomes under a drawn edge."""
    x, y = line.get_data()
    return np.arange(n_b + 1) < np.interp(np.arange(n_a + 1), x, y, left=-1)[:, None]


def region(rule, n_a, n_b, side="two-sided"):
    return tablegen.critical_values(rule, n_a, n_b, alternative=side).rejected(n_a, n_b)


def chance(rejected, p_a, p_b):
    law_a, law_b = (
        binom.pmf(np.arange(n), n - 1, p) for n, p in zip(rejected.shape, (p_a, p_b), strict=True)
    )
    return 100 * law_a @ rejected @ law_b


@pytest.mark.parametrize("sizes", [(10, 10), (14, 5), (60, 75)])
def test_each_edge_bounds_its_region(sizes):
    rules = ["calibrated", "taillard", "fisher", "z"]
    axes = regions_figure(*sizes, rules, "greater").axes[0]
    for rule, line in zip(rules, labelled(axes), strict=True):
        assert line.get_label().split()[0] == rule
        assert (under(line, *sizes) == region(rule, *sizes, "greater")).all()
    assert len({line.get_linestyle() for line in axes.lines}) == 4


def test_the_shade_and_the_holes_make_up_a_two_sided_region():
    axes, cells = regions_figure(11, 46, "fisher").axes[0], outcomes(11, 46)
    drawn = sum(half.get_paths()[0].contains_points(cells) for half in axes.collections)
    drawn = drawn.reshape(12, 47)
    holes = [line.get_xydata().tolist() for line in axes.lines if line.get_marker() == "s"]
    assert holes == [[[11, 32]], [[0, 14]]]
    drawn[11, 32] = drawn[0, 14] = 1
    assert (drawn == region("fisher", 11, 46)).all()


@pytest.mark.parametrize("side", ["two-sided", "greater"])
def test_mcnemar_rejects_what_some_pairing_would(side):
    figure = regions_figure(alternative=side, observed=(9, 10, 4, 10), mcnemar=True)
    *_, mcnemar, seen = labelled(figure.axes[0])
    assert seen.get_xydata().tolist() == [[9, 4]]
    drawn = under(mcnemar, 10, 10)
    for a, b in outcomes(10, 10):
        wins = [(a - both, b - both) for both in range(max(a + b - 10, 0), min(a, b) + 1)]
        pvalues = (binomtest(x, x + y, alternative=side).pvalue for x, y in wins if x > y)
        assert drawn[a, b] == any(p <= 0.05 for p in pvalues)


@pytest.mark.parametrize("sizes", [(500, 500), (90, 30)])
def test_large_regions_get_a_panel_of_the_least_lead(sizes):
    (line,) = regions_figure(*sizes, "calibrated", "greater").axes[1].lines
    cells = np.argwhere(region("calibrated", *sizes, "greater"))
    leads, counts = 100 * cells @ [1 / sizes[0], -1 / sizes[1]], cells[:, int(sizes[0] > sizes[1])]
    assert list(line.get_xdata()) == sorted(set(counts))
    np.testing.assert_allclose(
        line.get_ydata(), [leads[counts == k].min() for k in sorted(set(counts))]
    )


def test_the_size_curve_peaks_at_the_true_size():
    curve, peak, level = size_figure(14, 12, "taillard", "greater").axes[0].lines
    rejected = region("taillard", 14, 12, "greater")
    for p, drawn in curve.get_xydata()[::9]:
        assert drawn == pytest.approx(chance(rejected, p, p), abs=1e-10)
    size = 100 * tablegen.critical_values("taillard", 14, 12).true_size(14, 12)
    assert [peak.get_ydata()[0], chance(rejected, *peak.get_xdata().repeat(2))] == pytest.approx(
        [size] * 2
    )
    assert curve.get_label() == "taillard: true size 9.3%"
    assert list(level.get_ydata()) == [5, 5]


def test_power_against_the_rate():
    (line,) = labelled(power_figure(0.3, n_a=200, n_b=150, rules="barnard").axes[0])
    rejected = region("barnard", 200, 150)
    for p, drawn in line.get_xydata()[::13]:
        assert drawn == pytest.approx(chance(rejected, p, 0.3), abs=1e-9)
    assert line.get_ydata()[[0, -1]] == pytest.approx(99.9)


def test_power_against_the_runs():
    (line,) = labelled(power_figure(0.9, 0.5, n_a=12, n_b=24, rules="fisher").axes[0])
    assert list(line.get_xdata()) == list(range(1, 13))
    expected = [chance(region("fisher", n, 2 * n), 0.9, 0.5) for n in range(1, 13)]
    assert line.get_ydata() == pytest.approx(expected)
    assert all(line.get_ydata()[-1] > 80 for line in labelled(power_figure(0.7, 0.5).axes[0]))


@pytest.mark.parametrize("seen", [(3, 3, 1, 9), (1, 9, 3, 3)])
def test_s_with_its_maximum_and_the_pooled_rate(seen):
    curve, peak, pooled = s_figure(*seen).axes[0].lines
    for p, drawn in (curve.get_data(), peak.get_xydata()[1], pooled.get_xydata()[1]):
        np.testing.assert_allclose(drawn, p**3 * binom.cdf(1, 9, p), atol=1e-14)
    assert peak.get_ydata()[1] == curve.get_ydata().max()
    assert pooled.get_xdata()[1] == 4 / 12


def test_s_below_the_range_of_a_float():
    (axes,) = s_figure(600, 600, 0, 600).axes
    assert "10^{-362}" in axes.get_ylabel()
    assert axes.lines[0].get_ydata().max() == pytest.approx(10**362 / 2**1200)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "typed",
    [
        "regions --na 1",
        "regions --na 1 --nb 50 --alpha 1e-9",
        "size --na 2",
        "power 1",
        "s 0/5 0/5",
    ],
)
def test_figures_with_little_to_draw(run, tmp_path, typed):
    assert run("plot", *typed.split(), "-o", tmp_path / "figure.svg").code == 0
    assert "<svg" in (tmp_path / "figure.svg").read_text()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("regions 9/10 4/12 --mcnemar", "equal sizes"),
        ("regions 9/10 4/10 --na 12", "other sizes"),
        ("regions --rule fischer", "Did you mean fisher"),
        ("size --rule z --rule chi2 --alternative greater", "no one-sided form"),
        ("size --na 31 --rule optimal", "limit of 30"),
        ("size --na 20001", "limit of 20,000"),
        ("power 0.5 0.5", "rates are equal"),
        ("power 0.501 0.5", "limit of 20,000"),
        ("s 11/10 4/10", "more successes than runs"),
    ],
)
def test_refusals(run, tmp_path, typed, cause):
    assert cause in run("plot", *typed.split(), "-o", tmp_path / "figure.png").err
    assert not list(tmp_path.iterdir())
