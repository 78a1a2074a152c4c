import html
import math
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
from tablegen.reports.results.report_words import pvalue_text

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
    assert cells(result) == [["p0", "2/20ᵇ", "**19/20**ᵃ", "15/20ᵃ"], ["p1", "1/9", "1/9", "–"]]
    assert cells(result, transpose=True)[2] == ["C", "15/20ᵃ", "–"]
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
    "value, text", [(0.0009, "<0.001"), (0.001, "0.001"), (0.05, "0.050"), (0.05004, "0.05004")]
)
def test_a_printed_pvalue_stays_on_its_side_of_alpha(value, text):
    assert pvalue_text(math.log(value), Fraction(1, 20)) == text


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
        ({"rule": "mcnemar"}, "--pair-by"),
        ({"baseline": "TC"}, "Choose --baseline from: TCC, RSC"),
        ({"alternative": "greater"}, "Pass --baseline"),
        ({"correction": "holms"}, "Did you mean holm"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        tablegen.report(DATA / "kim.csv", **options)


def test_the_size_limit():
    frame = pd.DataFrame({"method": range(4000), "successes": 1, "runs": 2})
    with pytest.raises(ValueError, match=r"7,998,000 comparisons, past the limit.*--baseline"):
        tablegen.report(frame)
    assert len(tablegen.report(frame, baseline="0").to_frame()) == 3999
