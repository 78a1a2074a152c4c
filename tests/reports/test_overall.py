import math
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest

import tablegen
from tablegen.reports.exact_tests import conditional, sign_flips
from tablegen.reports.tallies import Tallies, summed

DATA = Path(__file__).parents[1] / "data" / "results"


def strata(text, **options):
    rows = [(f"p{i}", *cells.split()) for i, cells in enumerate(text.split(";"))]
    frame = pd.DataFrame(rows, columns=["problem", "A", "B"])
    return tablegen.report(frame, layout="overall", all_rows=True, **options)


def test_eight_tasks(printed):
    result = tablegen.report(DATA / "eight-tasks.csv")
    assert printed(result)["Overall"] == {
        "Diffusion Policy": ("58.3%", False, "b"),
        "OpenVLA": ("51.7%", False, "b"),
        "Ours": ("74.6%", True, "a"),
    }
    assert "a family of their own (3 comparisons)" in result.to_markdown()
    assert result.to_markdown(layout="pairs").count("| Overall") == 3
    assert "\\midrule\nOverall &" in result.to_latex()
    assert '<tr class="foot">' in result.to_html()
    assert len(result.to_frame()) == 24
    rows = result.to_frame(layout="overall")
    assert ",".join(rows).startswith(
        "method_a,method_b,problems,wins,ties,losses,difference,pvalue,pvalue_adjusted,significant,"
    )
    assert rows.pvalue.tolist() == pytest.approx([0.1382, 9.655e-5, 3.936e-8], rel=2e-4)
    assert rows.pvalue_adjusted.tolist() == pytest.approx(rows.pvalue * [1, 2, 3])
    assert rows.iloc[1, 2:7].tolist() == [8, 0, 0, 8, pytest.approx((140 - 179) / 240)]
    assert rows.pvalue_sign_flip[1] == pytest.approx(2 / 2**8)
    text = result.to_markdown(layout="overall")
    assert text.count("Ours is better") == 4
    assert "opposite ways" not in text


def test_published_strata(public):
    for row in pd.read_csv(public("stratified.csv")).itertuples():
        result = strata(row.strata)
        (found,) = result.to_frame().itertuples()
        assert found.pvalue == pytest.approx(row.p_two_sided_central, rel=1e-8, abs=0)
        assert (found.odds_ratio, found.odds_ratio_lower, found.odds_ratio_upper) == pytest.approx(
            (row.or_conditional_mle, row.or_lower, row.or_upper), rel=1e-8, nan_ok=True
        )
        assert ("opposite ways" in result.to_markdown()) == (row.case == "opposite_effects")
        less = strata(row.strata, baseline="B", alternative="less").to_frame()
        assert less.pvalue[0] == pytest.approx(row.p_less, rel=1e-8)


def test_a_pvalue_below_the_range_of_a_float_is_written_out():
    result = strata(";".join(["100/100 0/100"] * 10))
    exact = Fraction(2, math.comb(200, 100) ** 10)
    written = pd.Series(*(line.split(",") for line in result.to_csv().split()[::-1]))
    assert abs(Fraction(written.pvalue) / exact - 1) < 1e-9
    assert "e-590" in result.to_markdown()


@pytest.mark.parametrize("side", ["two-sided", "greater", "less"])
def test_the_size_of_the_stratified_test(side):
    sizes, alpha = [(3, 5), (4, 2), (3, 3)], 0.1
    outcomes = np.array(list(product(*(range(n + 1) for pair in sizes for n in pair))))
    a, b = outcomes[:, ::2].ravel(), outcomes[:, 1::2].ravel()
    n_a, n_b = np.tile(np.transpose(sizes), len(outcomes))
    design = np.arange(len(outcomes)).repeat(3)
    parts = Tallies(0 * a, design, 0 * a, np.array([a, n_a, b, n_b]), np.array([a / n_a, b / n_b]))
    rejected = conditional(summed(parts), side, 1).logs <= math.log(alpha)
    # Given the totals, the law is free of the rates; so this bounds the size at all of them.
    ways = np.prod(binom.pmf(outcomes, np.ravel(sizes), 0.5), axis=1)
    _, totals = np.unique((a + b).reshape(-1, 3), axis=0, return_inverse=True)
    size = np.bincount(totals.ravel(), ways * rejected) / np.bincount(totals.ravel(), ways)
    assert alpha / 2 < size.max().round(12) <= alpha


@pytest.mark.parametrize("side", ["two-sided", "greater"])
def test_the_size_of_the_sign_flip_test(side):
    items = np.array([[3, 1, 5, 2, 1, 4, 2, 3], [4, 1, 5, 3, 2, 5, 2, 7], [0, 0, 1, 1, 0, 1, 1, 1]])
    items = np.vstack([items, [2, 3, 4, 4, 1, 3, 5, 6]])
    flipped = [np.where(x, items, items[[2, 3, 0, 1]]) for x in product([True, False], repeat=8)]
    leads = np.array([(a / n_a - b / n_b).sum() for a, n_a, b, n_b in flipped])
    tested = sign_flips(flipped.__getitem__, leads, side)
    for alpha in (Fraction(1, 100), Fraction(1, 20), Fraction(1, 4)):
        size = Fraction(sum(tested.rejects(i, alpha) for i in range(256)), 256)
        assert alpha / 2 < size <= alpha


def test_a_stratified_pvalue_equal_to_alpha_is_significant():
    # 1/6 × 1/6 × 1/2, doubled.
    for alpha, passes in ((Fraction(1, 36), True), (Fraction(1, 36) - Fraction(1, 10**20), False)):
        (row,) = strata("2/2 0/2;2/2 0/2;1/1 0/1", alpha=alpha).to_frame().itertuples()
        assert (row.significant, row.pvalue <= float(alpha)) == (passes, passes)


def test_problems_that_pull_opposite_ways():
    text = strata("9/10 2/10;2/10 9/10").to_markdown()
    assert "The problems pull opposite ways for A against B" in text
    assert "opposite ways" not in strata("9/10 2/10;5/10 6/10").to_markdown()


def test_the_second_verdict_shows_its_own_lead_where_the_first_has_the_other_sign():
    result = strata(";".join(["4/4 1/4"] * 9 + ["400/2000 900/2000"]))
    (row,) = result.to_frame().itertuples()
    assert row.significant and row.significant_sign_flip and row.difference < 0 < row.mean_lead
    assert "Mean lead" in result.to_markdown()


def test_problems_that_are_added_up_are_tested_within(printed):
    result = tablegen.report(DATA / "unequal-runs.csv", problem="none")
    (row,) = result.to_frame().itertuples()
    assert (row.method_a, row.a, row.n_a, row.b, row.n_b) == ("baseline", 94, 140, 59, 140)
    assert (row.pvalue, row.difference) == pytest.approx((0.1552, -0.0725), abs=5e-5)
    assert printed(result)["Successes"]["ours"] == ("58.0%", True, "")
    assert (
        "within the 4 problems that are added up, by the exact stratified" in result.to_markdown()
    )
    assert result.to_frame(layout="overall").losses[0] == 4
    even = tablegen.report(DATA / "eight-tasks.csv", problem="none")
    assert printed(even)["Successes"]["Ours"] == ("179/240", True, "a")


def test_matched_runs_over_all_problems_are_mcnemar_and_its_odds():
    wins = [("a", 1, 0)] * 7 + [("a", 0, 1), ("a", 1, 1)] + [("b", 1, 0)] * 5 + [("b", 0, 1)] * 2
    runs = pd.DataFrame(wins, columns=["task", "A", "B"]).assign(seed=range(16))
    (row,) = tablegen.report(runs, pair_by="seed").to_frame(layout="overall").itertuples()
    expected = binomtest(12, 15)
    assert (row.pvalue, row.odds_ratio, row.difference) == pytest.approx(
        (expected.pvalue, 4, 9 / 16)
    )
    odds = [p / (1 - p) for p in expected.proportion_ci()]
    assert [row.odds_ratio_lower, row.odds_ratio_upper] == pytest.approx(odds)


def test_matched_runs_that_are_added_up_keep_their_problems():
    runs = pd.DataFrame({"task": list("aaaabbbb"), "seed": [1, 2, 3, 4] * 2, "A": 1, "B": 0})
    result = tablegen.report(runs, pair_by="seed", problem="none")
    assert result.to_frame().pvalue.tolist() == pytest.approx([2 / 2**8])
    assert "within the 2 problems that are added up" in result.to_markdown()
    assert result.to_frame(layout="overall").wins.tolist() == [2]


def test_items_with_several_samples():
    runs = pd.read_csv(DATA / "five-samples.csv")
    counts = runs.groupby(["model", "item"], sort=False).correct.agg(correct="sum", runs="size")
    for source in (runs, counts.reset_index()):
        result = tablegen.report(source, pair_by="item")
        (row,) = result.to_frame().itertuples()
        assert (row.a, row.n_a, row.b, row.n_b) == (43, 60, 20, 60)
        assert row.pvalue == pytest.approx(0.10546875)
        assert "sign-flip test" in result.to_markdown()


def test_every_item_weighs_the_same_however_many_its_samples(printed):
    table = {"item": range(9), "A": ["1/1"] * 8 + ["0/90"], "B": ["0/1"] * 8 + ["45/90"]}
    result = tablegen.report(pd.DataFrame(table), pair_by="item")
    assert printed(result)["Successes"] == {"A": ("88.9%", True, "a"), "B": ("5.6%", False, "b")}
    assert result.to_frame().pvalue[0] == pytest.approx(2 * 2 / 2**9)


def test_a_key_with_the_sample_gives_the_verdict_by_item_too(printed):
    result = tablegen.report(DATA / "five-samples.csv", pair_by=["item", "sample"])
    (row,) = result.to_frame().itertuples()
    assert (row.significant, row.significant_by_item) == (True, False)
    assert row.pvalue_by_item == pytest.approx(0.10546875)
    assert [printed(result, block)["Successes"]["old"][2] for block in (0, 1)] == ["a", ""]
    for layout in ("grid", "pairs", "overall"):
        assert "about these items only" in result.to_markdown(layout=layout)


def test_missing_items_and_unequal_samples_against_listing_every_sign():
    random = np.random.default_rng(5)
    index = pd.MultiIndex.from_product([["x", "y"], list("ABC"), range(6)])
    counts = index.to_frame(False, ["task", "model", "item"]).sample(frac=0.85, random_state=1)
    counts["runs"] = random.integers(1, 8, len(counts))
    counts["correct"] = random.binomial(counts.runs, np.where(counts.model == "A", 0.8, 0.4))
    rates = {row[:3]: Fraction(row[4], row[3]) for row in counts.itertuples(index=False)}
    result = tablegen.report(counts, pair_by="item")
    rows = pd.concat([result.to_frame(), result.to_frame(layout="overall").assign(problem="xy")])
    assert len(rows) == 9
    for row in rows.itertuples():
        keys = [((t, row.method_a, i), (t, row.method_b, i)) for t in row.problem for i in range(6)]
        leads = [rates[x] - rates[y] for x, y in keys if x in rates and y in rates]
        sums = [abs(sum(signed)) for signed in product(*((lead, -lead) for lead in leads))]
        assert row.pvalue == pytest.approx(np.mean([x >= abs(sum(leads)) for x in sums]))
        assert row.difference == pytest.approx(float(sum(leads) / len(leads)))
