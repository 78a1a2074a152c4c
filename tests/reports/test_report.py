import html
import math
import re
import subprocess
from fractions import Fraction
from io import StringIO
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact

import tablegen
from tablegen.reports.results.report_cells import pvalue_text

DATA = Path(__file__).parents[1] / "data" / "results"
LABELS = ["[0.1, 0.5]", "*star* <b>x</b>", "=1+1", "a_b & 50%", "(μ+λ)-ES", "NA", "007"]


def wide(**cells):
    rows = len(next(iter(cells.values())))
    return pd.DataFrame({"problem": [f"p{i}" for i in range(rows)], **cells})


def random_runs(problems, methods, seeds):
    names = [[f"problem {i}" for i in range(problems)], [f"method {i}" for i in range(methods)]]
    index = pd.MultiIndex.from_product([*names, range(seeds)], names=["problem", "method", "seed"])
    random = np.random.default_rng(1)
    rates = random.random(problems * methods).repeat(seeds)
    return pd.DataFrame({"success": random.random(len(index)) < rates}, index).reset_index()


def test_kim_has_one_difference_before_the_correction_and_none_after():
    found = tablegen.report(DATA / "kim.csv").to_frame()
    assert len(found) == 90
    assert not found.significant.any()
    (row,) = found[found.pvalue < 0.05].itertuples()
    assert (row.problem, row.method_a, row.method_b) == ("2DTTT game", "FSC", "SSC")
    assert row.pvalue == pytest.approx(0.02278, abs=5e-6)


def test_every_pair_that_was_run_against_scipy():
    runs = random_runs(4, 5, 12).query("not (problem == 'problem 1' and method == 'method 2')")
    expected = [
        (problem, x, y, fisher_exact([[s.sum(), (~s).sum()], [t.sum(), (~t).sum()]]).pvalue)
        for problem, part in runs.groupby("problem")
        for (x, s), (y, t) in combinations(part.groupby("method").success, 2)
    ]
    found = tablegen.report(runs, rule="fisher").to_frame()
    assert found.iloc[:, :3].to_numpy().tolist() == [list(row[:3]) for row in expected]
    assert found.pvalue.tolist() == pytest.approx([row[3] for row in expected], rel=1e-9)


def test_matched_runs_against_scipy():
    runs = random_runs(3, 4, 30).sample(frac=0.9, random_state=0)
    result = tablegen.report(runs, pair_by="seed")
    table = runs.pivot(index=["problem", "seed"], columns="method", values="success")
    assert len(result.to_frame()) == 18
    for row in result.to_frame().itertuples():
        x, y = table.loc[row.problem][[row.method_a, row.method_b]].dropna().to_numpy(bool).T
        assert (row.a, row.n_a, row.b, row.n_b) == (x.sum(), len(x), y.sum(), len(y))
        expected = binomtest((x & ~y).sum(), (x != y).sum()).pvalue if (x != y).any() else 1
        assert row.pvalue == pytest.approx(expected, rel=1e-9)
    assert "Runs without a match are left out of 18 comparisons" in result.to_markdown()


def test_published_matched_runs(public):
    path, methods = public("pi0_episodes.csv"), ["baseline_success", "cgvd_success"]
    x, y = pd.read_csv(path)[methods].to_numpy().T
    found = tablegen.report(path, methods=methods, pair_by=["seed", "episode"]).to_frame()
    assert found.pvalue[0] == pytest.approx(binomtest((x > y).sum(), (x != y).sum()).pvalue)


def test_a_pvalue_equal_to_its_holm_threshold_is_significant():
    # Fisher's one-sided p for 3/3 against 0/3 is exactly 1/20.
    frame = wide(A=["3/3", "1/3"], B=["0/3", "1/3"])
    options = {"rule": "fisher", "baseline": "b", "alternative": "greater"}
    for alpha, passes in (("0.1", True), ("0.0999999999999999999999", False)):
        found = tablegen.report(frame, alpha=alpha, **options).to_frame()
        assert found.significant.tolist() == [passes, False]


def test_the_family_and_the_correction_are_used_and_named():
    frame = wide(A=["9/10"] * 3, B=["4/10"] * 3)
    for options, passes, words in (
        ({}, False, "Holm's correction over the whole table (3 comparisons)"),
        ({"family": "problem"}, True, "for each problem separately"),
        ({"correction": "bh"}, True, "Benjamini–Hochberg"),
        ({"correction": "none"}, True, "no correction"),
    ):
        result = tablegen.report(frame, **options)
        assert result.to_frame().significant.tolist() == [passes] * 3
        assert "calibrated max S test, two-sided, at α = 0.05" in result.to_markdown()
        assert words in result.to_markdown()


def cells(result, **options):
    lines = [line for line in result.to_markdown(**options).splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def test_bold_letters_and_dashes():
    result = tablegen.report(wide(A=["2/20", "1/9"], B=["19/20", "1/9"], C=["15/20", None]))
    assert cells(result)[:2] == [["p0", "2/20ᵇ", "**19/20**ᵃ", "15/20ᵃ"], ["p1", "1/9", "1/9", "–"]]
    assert cells(result, transpose=True)[2] == ["C", "15/20ᵃ", "–", "75.0%ᵃ"]
    assert "in a row without letters, none do" in result.to_markdown()
    assert cells(result, layout="pairs")[0][-1].replace("\\", "") == "**<0.001**"


def test_marks_against_a_baseline():
    frame = wide(A=["0/30"], B=["15/30"], C=["30/30"], D=["16/30"])
    marks = [
        [arrow for arrow in "↑↓" if arrow in cell]
        for _, cell in cells(tablegen.report(frame, baseline="B"))
    ]
    assert marks == [["↓"], [], ["↑"], []]


def test_rates_and_intervals():
    result = tablegen.report(wide(A=["9/10"], B=["5/8"]))
    assert cells(result, cells="rate")[1][1] == "5/8 (63%)"
    # scipy's limits for 9/10 are 55.498% and 99.747%.
    assert cells(result, cells="interval")[0][1] == "**9/10 (90%, 55–100)**"


@pytest.mark.parametrize(
    "value, alpha, text",
    [
        (0.0009, "0.05", "<0.001"),
        (0.001, "0.05", "0.001"),
        (0.05, "0.05", "0.050"),
        (0.05004, "0.05", "0.05004"),
        (0.04986, "0.05", "0.0499"),
        (0.0009, "0.0005", "0.0009"),
        (0.0004996, "0.0005", "0.0004996"),
    ],
)
def test_a_printed_pvalue_stays_on_its_side_of_alpha(value, alpha, text):
    assert pvalue_text(math.log(value), Fraction(alpha), value <= float(alpha)) == text


@pytest.mark.parametrize("wins", range(6, 30))
def test_a_returned_pvalue_stays_on_its_side_of_alpha(wins):
    runs = pd.DataFrame({"seed": range(wins), "A": 1, "B": 0})
    exact = Fraction(2, 2**wins)
    for alpha in (exact, exact * (1 - Fraction(1, 10**14))):
        result = tablegen.report(runs, pair_by="seed", alpha=alpha)
        for layout in ("pairs", "overall"):
            row = result.to_dict(layout=layout)["rows"][0]
            written = pd.read_csv(StringIO(result.to_csv(layout=layout)), dtype=str).iloc[0]
            assert row["significant"] == (alpha == exact)
            for name in ("pvalue", "pvalue_adjusted"):
                assert (row[name] <= result.alpha) == row["significant"]
                assert (float(written[name]) <= result.alpha) == row["significant"]


def test_the_advice_names_the_correction_where_it_is_the_cause():
    frame = wide(A=["17/30"] + ["15/30"] * 124, B=["29/30"] + ["15/30"] * 124, C=["15/30"] * 125)
    frame.loc[0, "C"] = "23/30"
    advice = tablegen.report(frame, all_rows=True).advice()
    assert "correction is what leaves 2 of 375 comparisons undecided" in advice
    assert 'baseline="NAME"' in advice
    assert 'family="problem"' in advice
    assert "for A (17/30) against B (29/30)" not in advice


def test_the_percentage_alone_and_the_runs_once(printed):
    even = tablegen.report(wide(A=["27/30", "3/30"], B=["20/30", None]), cells="percent")
    assert even.to_markdown().count("30") == even.to_markdown().count("of 30 runs") == 1
    assert [cell[0] for cell in printed(even)["p0"].values()] == ["90%", "67%"]
    uneven = tablegen.report(wide(A=["27/30", "3/10"], B=["20/30", "1/20"]), cells="percent")
    assert [row["Runs"][0] for row in printed(uneven).values()] == ["30", "10–20", "40–50"]


@pytest.mark.parametrize(
    "rename", [{"k=2": "New, k=2", "a": "Old"}, ["k=2=New, k=2", "A=Old"], "A=Old,k=2=New"]
)
def test_methods_renamed_and_ordered(printed, rename):
    frame = wide(**{"A": ["1/20", "2/20"], "B": ["5/20", "6/20"], "k=2": ["19/20", "9/20"]})
    result = tablegen.report(frame, rename=rename, order="k=2,Old", baseline="A")
    new, old, last = printed(result)["p0"].items()
    assert (new[0][:3], new[1]) == ("New", ("19/20", True, "↑"))
    assert (old[0], old[1][0], last[0]) == ("Old", "1/20", "B")
    assert set(result.to_frame().method_b) == {"Old"}


def test_different_tables_have_different_labels():
    result = tablegen.report(DATA / "kim.csv")
    layouts = ("grid", "pairs", "overall")
    labels = {re.search(r"\\label\{.*?\}", result.to_latex(layout=x))[0] for x in layouts}
    assert len(labels) == 3


def test_one_method_has_intervals_and_no_tests(printed):
    result = tablegen.report(wide(method=["A", "A"], successes=[5, 3], runs=[5, 5]))
    assert printed(result)["p1"]["A"] == ("3/5 (60%, 14–95)", False, "")
    assert "ignificant" not in result.to_markdown() + result.advice()
    limits = result.to_frame()[["lower", "upper"]].iloc[1].tolist()
    assert limits == pytest.approx(binomtest(3, 5).proportion_ci())
    with pytest.raises(tablegen.InputError, match="only one method"):
        result.to_markdown(layout="pairs")


@pytest.mark.parametrize("side", ["two-sided", "greater", "less"])
@pytest.mark.parametrize("margin", [None, 0.15])
@pytest.mark.parametrize("pair_by", [None, "seed"])
def test_margins_and_intervals_are_those_of_compare(pair_by, margin, side):
    runs = random_runs(2, 3, 25)
    asked = {"margin": margin, "alternative": side}
    result = tablegen.report(runs, pair_by=pair_by, baseline="method 0", intervals=True, **asked)
    assert "intervals are uncorrected" in result.to_markdown()
    assert ",".join(result.to_frame()).split(",")[9:13] == [
        "significant",
        "difference",
        "lower",
        "upper",
    ]
    table = runs.pivot(index=["problem", "seed"], columns="method", values="success")
    for row in result.to_frame().itertuples():
        x, y = table.loc[row.problem][[row.method_a, row.method_b]].to_numpy(bool).T
        alone = tablegen.compare(x.sum(), 25, y.sum(), 25, **asked)
        if pair_by:
            alone = tablegen.compare_paired((x & ~y).sum(), (y & ~x).sum(), pairs=25, **asked)
        assert (row.pvalue, row.lower, row.upper) == pytest.approx((alone.pvalue, *alone.interval))
        assert row.difference == pytest.approx(x.mean() - y.mean())


def test_marks_with_a_margin(printed):
    frame = wide(base=["450/500"], same=["448/500"], above=["495/500"], below=["400/500"])
    result = tablegen.report(frame, baseline="base", margin="7%")
    assert [cell[2] for cell in printed(result)["p0"].values()] == ["", "‡", "†", ""]
    assert result.to_frame().equivalent.tolist() == [True, False, False]
    text = result.to_markdown()
    assert "no worse than the baseline's by more than 7 points" in text
    assert "equivalent to the baseline's within 7 points" in text


def test_options_of_the_data_are_checked():
    result = tablegen.report(DATA / "kim.csv")
    with pytest.raises(TypeError, match="sise"):
        result.to_csv(sise=True)
    with pytest.raises(ValueError, match="Unknown layout"):
        result.to_csv(layout="nonsense")


def test_too_few_runs_is_said_only_when_true():
    def text(rows, **options):
        return tablegen.report(wide(A=rows, B=rows), rule="fisher", **options).to_markdown()

    # 4/4 against 0/4 has p = 1/35, which passes alone but not as one of two.
    assert "too few runs" not in text(["2/4"])
    assert "too few runs for any outcome" in text(["2/4", "2/4"])
    assert "too few runs on p1 for" in text(["2/4", "2/3"], family="problem")


def test_labels_stay_text():
    result = tablegen.report(DATA / "labels.csv")
    page = result.to_html()
    assert "<b>x" not in page
    assert all(label in html.unescape(page) for label in LABELS)
    assert set(LABELS) < {*result.counts.problem, *result.counts.method}
    saved = pd.read_csv(StringIO(result.to_csv()), dtype=str, keep_default_na=False)
    assert saved.iloc[-1, :3].tolist() == ["'=1+1", r"a|b \c ~^{#$}", "007"]
    assert saved.pvalue.astype(float).tolist() == pytest.approx(result.to_frame().pvalue.tolist())


@pytest.mark.parametrize("paper", ["", "twocolumn"])
def test_latex_compiles_and_fits(pdflatex, paper):
    many = tablegen.report(random_runs(12, 14, 30))
    fragments = [
        tablegen.report(DATA / "kim_excel.csv").to_latex(),
        tablegen.report(DATA / "labels.csv").to_latex(layout="pairs"),
        tablegen.report(DATA / "fractions.csv", baseline="ours").to_latex(cells="interval"),
        many.to_latex(),
    ]
    pdflatex("\n".join(fragments), paper)


def test_labels_on_the_printed_page(pdflatex, program):
    pdf = pdflatex(tablegen.report(DATA / "labels.csv").to_latex())
    text = subprocess.check_output([program("pdftotext"), pdf, "-"], text=True)
    assert all(label in text for label in ("[0.1, 0.5]", "<b>x</b>", "& 50%", "007"))


def test_raw_labels(pdflatex):
    frame = wide(**{r"$\ell_1$": ["9/10", "1/2"], r"\textsc{Tabu}": ["1/10", "1/2"]})
    source = tablegen.report(frame, raw_labels=True).to_latex()
    assert r"$\ell_1$" in source
    pdflatex(source)


def test_a_script_that_pdflatex_cannot_set_is_named(caplog):
    with caplog.at_level("INFO", "tablegen"):
        tablegen.report(wide(遗传=["9/10"], Tabu=["1/10"])).to_latex()
    assert "U+9057" in caplog.text
    assert "LuaLaTeX" in caplog.text


@pytest.mark.parametrize(
    "options, message",
    [
        ({"rule": "taillard"}, "no p-value"),
        ({"rule": "mcnemar"}, 'pair_by="seed"'),
        ({"baseline": "TC"}, "Choose baseline= from: TCC, RSC"),
        ({"alternative": "greater"}, "Pass baseline="),
        ({"margin": 0.1}, "Pass baseline="),
        ({"fail_if": "worse"}, "Pass baseline="),
        ({"fail_if": "better", "baseline": "TCC"}, "Choose from: worse"),
        ({"fail_if": "worse", "baseline": "TCC", "alternative": "greater"}, "does not test"),
        ({"margin": 10, "baseline": "TCC"}, "write 0.1"),
        ({"margin": 0.1, "baseline": "TCC", "rule": "fisher"}, "no test with a margin"),
        ({"margin": 0.1, "baseline": "TCC", "problem": "none"}, "no exact test with a margin"),
        ({"margin": 0.1, "baseline": "TCC", "layout": "overall"}, "tested on each problem"),
        ({"rename": {"TCC": "RSC"}}, "a name of its own"),
        ({"rename": "TCC"}, "OLD=NEW"),
        ({"order": "TC"}, "Choose order= from"),
        ({"correction": "holms"}, "Did you mean holm"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        tablegen.report(DATA / "kim.csv", **options)


def test_the_size_limit():
    frame = pd.DataFrame({"method": range(4000), "successes": 1, "runs": 2})
    with pytest.raises(ValueError, match=r"7,998,000 comparisons, past the limit.*baseline="):
        tablegen.report(frame)
    assert len(tablegen.report(frame, baseline="0").to_frame()) == 3999
