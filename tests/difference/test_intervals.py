import csv
import re
from fractions import Fraction
from functools import cache
from itertools import product
from math import ceil, inf, pi, sqrt
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tablegen import compare
from tablegen.difference import intervals
from tablegen.difference.intervals import IntervalRecipe
from tablegen.difference.lower_limits import SPACING
from tablegen.difference.margin import ORDERS, MarginRule
from tablegen.two_rates.outcomes import Outcome
from tablegen.two_rates.rules import RULES
from tests.difference import naive

REFERENCE = Path(__file__).parent.parent / "data" / "difference_intervals.csv"
ALPHA = Fraction(1, 20)
SIZES = [(1, 1), (10, 10), (15, 13), (8, 25), (2, 45), (30, 5)]


@cache
def all_limits(n_a, n_b, **options):
    """The lower and the upper limits, each by [a, b]."""
    recipe = IntervalRecipe(**{"alpha": ALPHA} | options)
    cells = product(range(n_a + 1), range(n_b + 1))
    found = [recipe.interval(Outcome(a, n_a, b, n_b))[1:3] for a, b in cells]
    return np.transpose(found).reshape(2, n_a + 1, n_b + 1)


def line_of(scale, value):
    return naive.ratio_line(value) if scale == "ratio" else naive.difference_line(value)


def test_the_reference_values():
    rows = list(csv.DictReader(REFERENCE.read_text().splitlines()))
    assert len(rows) == 30
    for row in rows:
        seen = Outcome(*(int(row[name]) for name in Outcome._fields))
        for prefix, recipe in (
            ("chan_zhang", IntervalRecipe(ALPHA, method="chan-zhang")),
            ("ratio_chan_zhang", IntervalRecipe(ALPHA, scale="ratio", method="chan-zhang")),
            ("or_cornfield", IntervalRecipe(ALPHA, scale="odds-ratio")),
        ):
            expected = float(row[f"{prefix}_lower"]), float(row[f"{prefix}_upper"])
            found = recipe.interval(seen)
            assert found[1:3] == pytest.approx(expected, rel=2e-6, abs=2e-6), (prefix, seen)
        assert found.estimate == pytest.approx(float(row["or_conditional_mle"]), nan_ok=True)


def test_what_sas_and_statxact_print(public):
    for row in csv.DictReader(public("intervals_published.csv").read_text().splitlines()):
        seen = Outcome(*map(int, re.findall(r"\d+", row["data"])))
        scale = "ratio" if "ratio" in row["quantity"] else "difference"
        found = IntervalRecipe(ALPHA, scale=scale, method="chan-zhang").interval(seen)
        # Two of SAS's ratios are rounded down from just over a half.
        half = 0.55 * 10 ** -len(row["value"].partition(".")[2])
        limit = getattr(found, row["quantity"].split()[-1])
        assert limit == pytest.approx(float(row["value"]), abs=half), row


def test_a_narrow_island_belongs_to_the_hull():
    # By the score, 1/60 against 1/3 is rejected on both sides of a stretch 0.00016 wide.
    found = IntervalRecipe(ALPHA, method="chan-zhang").interval(Outcome(1, 60, 1, 3))

    def pvalue(delta, sizes, a, b):
        line = naive.difference_line(delta)
        return naive.size(naive.as_extreme(naive.minus_score(*sizes, line), a, b, "barnard"), line)

    sides = (found.lower, (60, 3), 1, 1), (-found.upper, (3, 60), 1, 1)
    rejected = [
        [pvalue(x + step, *rest) <= 0.025 for step in (-1e-6, 1e-6, 2e-4)] for x, *rest in sides
    ]
    assert sorted(rejected) == [[True, False, False], [True, False, True]]


@pytest.mark.parametrize(("n_a", "n_b"), SIZES)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": "ratio"},
        {"method": "chan-zhang"},
        {"margin": MarginRule.checked(RULES["calibrated"], 0.1)},
        {"margin": MarginRule.checked(RULES["barnard"], 0.02)},
    ],
    ids=["difference", "ratio", "chan-zhang", "margin", "barnard-margin"],
)
def test_no_limit_is_passed_more_often_than_its_level_allows(n_a, n_b, options):
    lower, upper = all_limits(n_a, n_b, **options)
    scale = options.get("scale")
    # The outcomes that miss are fixed between two limits, so the worst case is just outside one.
    for limit in np.unique(lower[lower > (0 if scale else -1)]):
        assert naive.size(lower >= limit, line_of(scale, limit)) <= 0.025 * (1 + 1e-8)
    mirrored = all_limits(n_b, n_a, **options)[0].T
    with np.errstate(divide="ignore"):
        assert np.array_equal(upper, 1 / mirrored if scale else -mirrored)


@pytest.mark.parametrize("scale", ["difference", "ratio"])
@pytest.mark.parametrize(("n_a", "n_b"), [(6, 6), (2, 15), (11, 4)])
def test_limits_are_those_of_the_definition(n_a, n_b, scale):
    """Each limit is the first line, from the far end, that its own test does not reject."""
    spacing = SPACING * sqrt(1 / n_a + 1 / n_b)
    reach, lower = spacing / 2, all_limits(n_a, n_b, scale=scale)[0]
    first = naive.pvalues("calibrated", n_a, n_b, naive.difference_line(0)) <= 0.025

    def value(angle):
        gap = np.sin(angle) ** 2
        if scale == "ratio":
            return max(1 - gap, 1e-30) ** -np.sign(angle)
        return gap * np.sign(angle)

    @cache
    def order(knot):
        return naive.max_s(n_a, n_b, line_of(scale, value(knot)))

    def rejects(angle, a, b):
        knot = min(ceil(angle / spacing) * spacing, -reach if angle < 0 else pi / 2)
        region = naive.as_extreme(order(0 if abs(angle) <= reach else knot), a, b, "calibrated")
        if angle < -reach:
            region = first if first[a, b] else region | first
        return naive.size(region, line_of(scale, value(angle))) <= 0.025

    edges = np.r_[np.arange(1, pi / 2 / spacing) * spacing, reach]
    tops = np.r_[edges, -edges] - 1e-9
    for a, b in product(range(scale == "ratio", n_a + 1), range(n_b + 1)):
        limit = lower[a, b]
        gap = 1 - min(limit, 1 / limit) if scale == "ratio" else abs(limit)
        angle = np.copysign(np.arcsin(sqrt(gap)), limit - value(0))
        assert limit == -1 or not rejects(angle + 1e-6, a, b)
        earlier = [*np.sort(tops[tops < angle - 1e-6])[-6:], angle - 1e-6]
        assert limit == -1 or all(rejects(x, a, b) for x in earlier)


@pytest.mark.parametrize(("n_a", "n_b"), [*SIZES, (11, 46)])
@pytest.mark.parametrize(
    ("alternative", "alpha"), [("two-sided", "0.05"), ("greater", "0.01"), ("less", "0.4")]
)
def test_the_interval_gives_the_verdict_of_calibrated(n_a, n_b, alternative, alpha):
    options = {"alternative": alternative, "alpha": Fraction(alpha)}
    lower, upper = all_limits(n_a, n_b, **options)
    least, most = all_limits(n_a, n_b, scale="ratio", **options)
    a, b = np.ogrid[: n_a + 1, : n_b + 1]
    result = compare(a, n_a, b, n_b, alternative=alternative, alpha=alpha)
    assert np.array_equal((lower > 0) | (upper < 0), result.significant)
    assert np.array_equal((least > 1) | (most < 1), result.significant)
    assert (lower <= result.difference).all() and (result.difference <= upper).all()
    if alternative != "two-sided":
        open_ends = (upper, most) if alternative == "greater" else (lower, least)
        assert [set(x.ravel()) for x in open_ends] in ([{1}, {inf}], [{-1}, {0}])


@pytest.mark.parametrize("rule", ORDERS)
@pytest.mark.parametrize("margin", ["0.001", "0.03", "0.2", "0.999"])
@pytest.mark.parametrize(("n_a", "n_b"), [(12, 12), (11, 46), (40, 3)])
def test_the_interval_gives_the_verdict_of_a_margin(rule, margin, n_a, n_b):
    test = MarginRule.checked(RULES[rule], margin)
    lower, upper = all_limits(n_a, n_b, margin=test)
    for a, b in product(range(n_a + 1), range(n_b + 1)):
        seen = Outcome(a, n_a, b, n_b)
        assert (lower[a, b] > -float(margin)) == test.rejects(seen, "two-sided", ALPHA)
        assert (upper[a, b] < float(margin)) == test.rejects(seen, "less", ALPHA / 2)


def test_a_pvalue_of_exactly_alpha_excludes_zero():
    seen, alpha = Outcome(3, 3, 0, 3), Fraction(1, 32)
    assert 0 < IntervalRecipe(alpha).interval(seen).lower < 1e-9
    assert -1e-8 < IntervalRecipe(alpha - Fraction(1, 10**30)).interval(seen).lower <= 0


@pytest.mark.parametrize(
    ("n_a", "n_b", "most"), [(10, 10, 0.748), (15, 13, 0.634), (8, 25, 0.662), (30, 30, 0.429)]
)
def test_mean_length(n_a, n_b, most):
    lower, upper = all_limits(n_a, n_b)
    assert (upper - lower).mean() <= most


@settings(max_examples=150)
@given(
    st.data(),
    st.integers(1, 300),
    st.integers(1, 300),
    st.sampled_from(["1e-100", "1e-12", "0.05", "0.4999"]),
    st.sampled_from(["difference", "ratio"]),
    st.sampled_from(["two-sided", "greater"]),
)
def test_any_outcome_at_any_level(data, n_a, n_b, alpha, scale, alternative):
    a, b = (data.draw(st.sampled_from([0, 1, n - 1, n]) | st.integers(0, n)) for n in (n_a, n_b))
    recipe = IntervalRecipe(Fraction(alpha), alternative, scale)
    estimate, lower, upper, _ = recipe.interval(Outcome(a, n_a, b, n_b))
    assert lower < upper and not estimate < lower and not estimate > upper
    verdict = compare(a, n_a, b, n_b, alternative=alternative, alpha=alpha).significant
    assert (not lower <= (scale == "ratio") <= upper) == verdict


@pytest.mark.parametrize("scale", ["difference", "ratio"])
def test_large_samples_come_close_to_the_score_interval(scale, monkeypatch):
    seen, recipe = Outcome(7000, 10_000, 6000, 10_000), IntervalRecipe(ALPHA, scale=scale)
    exact = recipe.interval(seen)
    monkeypatch.setitem(intervals.MOST_RUNS, "exact", 9999)
    score = recipe.interval(seen)
    assert (exact.method, score.method) == ("exact", "score")
    assert exact[1:3] == pytest.approx(score[1:3], abs=0.02 * (score.upper - score.lower))


def test_the_score_interval_past_the_limit():
    n, z = 50_000_000, stats.norm.isf(0.025)
    found = IntervalRecipe(ALPHA).interval(Outcome(30_000_000, n, 20_000_000, n))
    half = z * sqrt(0.48 / n)
    assert not found.is_exact
    assert found[1:3] == pytest.approx((0.2 - half, 0.2 + half), abs=1e-4 * half)
    # With no successes, each limit is Wilson's.
    wilson = z * z / (n + z * z)
    assert IntervalRecipe(ALPHA).interval(Outcome(0, n, 0, n))[1:3] == pytest.approx(
        (-wilson, wilson), rel=1e-5
    )


def test_newcombe():
    # Newcombe's worked example, Statistics in Medicine 17, 1998.
    found = IntervalRecipe(ALPHA, method="newcombe").interval(Outcome(56, 70, 48, 80))
    assert found[1:3] == pytest.approx((0.0524, 0.3339), abs=5e-5)
