"""Intervals and margins as users meet them: in `compare`, `table` and `plan`."""

import io
import json
import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tablegen
from tablegen import compare
from tablegen.difference import intervals
from tablegen.tables.text import plain
from tests.difference import naive

COMMITTED = Path(__file__).parents[2] / "output" / "difference" / "difference-0.95.csv"
LIMITS = re.compile(r"interval (\S+) to ([^)]+)\)")


def every_outcome(n_a, n_b, **options):
    return compare(np.arange(n_a + 1)[:, None], n_a, np.arange(n_b + 1), n_b, **options)


def printed_limits(text):
    return [float(x) for x in LIMITS.search(text).groups()]


@pytest.mark.parametrize(
    ("options", "null", "unit"),
    [({}, 0, 100), ({"scale": "ratio"}, 1, 1), ({"margin": 0.2}, -20, 100)],
)
def test_printed_limits_are_rounded_outwards_and_give_the_verdict(options, null, unit):
    for one in every_outcome(11, 23, **options).singles():
        lower, upper = printed_limits(one.sentence)
        assert lower <= unit * one.interval[0] + 1e-12 and upper >= unit * one.interval[1] - 1e-12
        assert lower == pytest.approx(unit * one.interval[0], abs=0.1, rel=0.01)
        assert (lower > null or (upper < null and not one.margin)) == one.significant


def test_a_limit_near_zero_gets_more_digits():
    assert printed_limits(str(compare(600, 1000, 556, 1000)))[0] == 0.05
    tie = compare(3, 3, 0, 3, alpha=0.03125)
    assert "interval just over 0 to +100.0" in tie.sentence
    assert tie.to_frame().lower[0] > 0 and float(tie.to_csv().split(",")[-4]) > 0


def test_an_estimate_prints_between_its_limits():
    line = str(compare(70_040_000, 10**8, 30_000_000, 10**8, "z")).splitlines()[2]
    assert line.split()[3] == "+40.04"
    assert printed_limits(line) == [40.027, 40.053]


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "fisher"},
        {"rule": "taillard", "scale": "ratio"},
        {"interval": "newcombe"},
        {"scale": "odds-ratio"},
    ],
)
def test_a_line_says_why_exactly_where_verdict_and_interval_differ(options):
    results, null = every_outcome(12, 9, **options), float("scale" in options)
    differs = ((results.interval[0] > null) | (results.interval[1] < null)) != results.significant
    said = ["unlike this verdict, because" in one.to_markdown() for one in results.singles()]
    assert differs.any() and said == differs.ravel().tolist()
    assert "unlike this verdict, because" in str(results[tuple(np.argwhere(differs)[0])])


def test_past_the_limit_it_is_called_approximate_everywhere(run):
    counts = "30000/60000", "29000/60000", "--rule", "fisher"
    assert run("compare", *counts).out.count("approximate score") == 2
    for format in ("md", "tex", "html"):
        assert "approximate score" in run("compare", *counts, "--format", format).out
    assert run("compare", *counts, "--format", "csv").out.endswith(",score,True\n")
    assert json.loads(run("compare", *counts, "--json").out)["interval"]["approximate"]


@pytest.mark.parametrize("options", [{}, {"scale": "ratio"}, {"margin": 0.1}])
def test_the_approximate_interval_follows_the_default_verdict(options, monkeypatch):
    monkeypatch.setitem(intervals.MOST_RUNS, "exact", 10)
    results = every_outcome(30, 25, **options)
    lower, upper = results.interval
    null = ("scale" in options) - options.get("margin", 0)
    assert np.array_equal((lower > null) | (upper < null) & (null >= 0), results.significant)


def test_no_interval_is_computed_unless_it_is_asked_for(monkeypatch):
    monkeypatch.delattr(intervals.IntervalRecipe, "interval")
    one = compare(9, 10, 4, 10)
    assert one.pvalue < 0.05 and one.verdict and one.short_sentence and repr(one)
    assert "lower" not in compare([9, 8], 10, 4, 10).to_frame()


@pytest.mark.parametrize("rule", ["calibrated", "barnard"])
def test_the_sides_of_a_margin(rule):
    options = {"rule": rule, "margin": "30%"}
    both = every_outcome(25, 18, **options)
    a_passes, b_passes = (
        every_outcome(25, 18, alternative=side, alpha=0.025, **options)
        for side in ("greater", "less")
    )
    assert np.allclose(both.pvalue, np.minimum(2 * a_passes.pvalue, 1), rtol=1e-12)
    assert np.allclose(
        b_passes.pvalue, every_outcome(18, 25, alternative="greater", **options).pvalue.T
    )
    assert np.array_equal(both.equivalent, a_passes.significant & b_passes.significant)
    assert np.array_equal(both.equivalent, (both.interval[0] > -0.3) & (both.interval[1] < 0.3))
    assert np.array_equal(b_passes.significant, b_passes.interval[1] < 0.3)
    assert both.equivalent.any() and a_passes.equivalent is None
    for one in both.singles():
        assert one.verdict.startswith("A is no worse than B by more than 30") == one.significant
        assert ("equivalent within 30 points" in one.verdict) == one.equivalent


def test_a_paired_margin_agrees_with_the_melded_interval():
    wins = np.array([x for x in product(range(21), repeat=2) if sum(x) <= 20])
    results = tablegen.compare_paired(*wins.T, pairs=20, margin=0.25)
    lower, upper = results.interval
    assert np.array_equal(lower > -0.25, results.significant)
    assert np.array_equal((lower > -0.25) & (upper < 0.25), results.equivalent)
    tie = tablegen.compare_paired(0, 0, pairs=2, margin=0.5, alternative="greater", alpha=0.25)
    assert tie.significant and tie.interval[0] > -0.5


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("compare 9/10 4/10 --margin 10", "write 0.1"),
        ("compare 9/10 4/10 --margin 0", "between 0 and 1"),
        ("compare 9/10 4/10 --margin -0.1", "between 0 and 1"),
        ("compare 9/10 4/10 --margin 0.1 --rule fisher", "calibrated or barnard"),
        ("compare 9/10 4/10 --margin 0.1 --scale ratio", "A margin is a difference"),
        ("compare 9/10 4/10 --margin 0.1 --up-to 20", "--margin is for a fixed number"),
        ("compare 9/200000 4/10 --margin 0.1", "limit of 100,000"),
        ("compare 9/10 4/10 --scale ratio --interval newcombe", "no newcombe interval"),
        ("compare 9/10 4/10 --interval chanzhang", "Did you mean chan-zhang"),
        ("compare --paired 8 1 --margin 0.1", "--pairs"),
        ("compare --paired 8 1 --pairs 40 --scale ratio", "melded"),
        ("compare --paired 8 1 --pairs 40 --margin 0.1 --rule mcnemar-midp", "--rule mcnemar"),
        ("table taillard --margin 0.1", "calibrated or barnard"),
        ("table calibrated --margin 1", "between 0 and 1"),
        ("table difference --na 501", "limit of 500"),
        ("table difference --na 1-100 --nb 1-100", "limit of 2,000,000"),
        ("plan 0.8 0.9 --margin 0.1", "worse by the margin or more"),
        ("plan 0.9 0.9 --margin 0.1 --paired", "independent"),
        ("plan 0.9 0.8 --margin 0.1 --stopping", "no margin"),
        ("plan 0.5 0.5 --margin 0.001", "limit of 10,000"),
        ("plan 0.9 0.9", "--margin"),
    ],
)
def test_bad_input_names_its_cause(run, typed, words):
    ran = run(*typed.split())
    assert (ran.code, ran.out) == (2, "") and words in ran.err


@pytest.mark.parametrize("rule", ["calibrated", "barnard"])
@pytest.mark.parametrize("side", ["greater", "two-sided"])
def test_a_margin_table_has_the_verdicts_of_compare(rule, side, run):
    options = "--margin", "0.35", "--alternative", side, "--na", "4,14", "--nb", "3,14,20"
    rows = pd.read_csv(io.StringIO(run("table", rule, *options, "--size", "--format", "csv").out))
    table = tablegen.critical_values(rule, "4,14", "3,14,20", alternative=side, margin=0.35)
    assert set(rows.margin) == {0.35}
    for (n_a, n_b), part in rows.groupby(["n_a", "n_b"]):
        expected = every_outcome(n_a, n_b, rule=rule, alternative=side, margin=0.35).significant
        assert np.array_equal(np.arange(n_b + 1) <= part.b_max.to_numpy()[:, None], expected)
        assert np.array_equal(table.rejected(n_a, n_b), expected)
        size = naive.size(expected, naive.difference_line(-0.35))
        assert part.true_size.iloc[0] == pytest.approx(size, rel=1e-7)
        assert table.power(n_a, n_b, 0.7, 0.8) == pytest.approx(naive.chance(expected, 0.7, 0.8))


def test_each_layout_of_a_margin_table_reads_as_its_caption_says():
    n, table = 14, tablegen.critical_values("barnard", 14, 14, margin=0.35)
    b_max = table.b_max(n, n).tolist()
    assert b_max[0] >= 0 and b_max[-1] == n

    def entries(layout):
        (printed,) = table.view(layout=layout).tables()
        assert "no worse than B by more than 35 points" in plain(printed.caption)
        (block,) = printed.blocks
        header, row = (
            [plain(x).replace("−", "-") for x in y[1:]] for y in (block.header, *block.rows)
        )
        return dict(zip(header, row, strict=True)), printed.notes

    assert (
        entries("blocks")[0] == entries("equal")[0] == {str(a): str(b) for a, b in enumerate(b_max)}
    )
    corners = [tuple(map(int, x)) for x in re.findall(r"(\d+),(\d+)", entries("pairs")[0]["14"])]
    assert [max(y for x, y in corners if a >= x) for a in range(n + 1)] == b_max
    leads, notes = entries("lead")
    enough = int(next(d for d in leads if leads[d] == "any"))
    for a, b in product(range(n + 1), repeat=2):
        entry = leads.get(str(a - b), "–")
        passes = a - b >= enough or (entry != "–" and min(b, n - a) <= int(entry))
        assert (passes or f" {a}/{n} against {b}/{n}" in plain(notes)) == (b <= b_max[a])


@pytest.mark.parametrize(
    ("rates", "options"),
    [
        ((0.9, 0.9), {"margin": 0.25}),
        ((1, 1), {"margin": 0.1, "rule": "barnard"}),
        ((0.3, 0.2), {"margin": 0.45, "alternative": "less", "ratio": 2}),
        ((0.02, 0.0), {"margin": 0.2, "alternative": "greater"}),
    ],
)
def test_a_plan_finds_the_first_runs_with_the_power(rates, options):
    plan = tablegen.plan(*rates, **options)
    test = {name: value for name, value in options.items() if name != "ratio"}
    n_b = options.get("ratio", 1) * plan.n_a
    power = naive.chance(every_outcome(plan.n_a, n_b, **test).significant, *rates)
    assert plan.power == pytest.approx(power) and power >= 0.8
    fewer = [tablegen.plan(*rates, n_a=n, **options).power for n in range(1, plan.first_n_a)]
    assert max(fewer) < 0.8 <= plan.first_power


@pytest.mark.parametrize("side", ["two-sided", "less"])
def test_the_rate_that_runs_can_show_to_be_no_worse(side):
    plan = tablegen.plan(0.7, n_a=60, margin=0.3, alternative=side)
    found, other = (plan.below, plan.above) if side == "less" else (plan.above, plan.below)
    assert other is None and abs(found - 0.7) < 0.3
    power = tablegen.plan(found, 0.7, n_a=60, margin=0.3, alternative=side).power
    assert power == pytest.approx(0.8)


def test_the_table_of_intervals_is_that_of_compare():
    table = tablegen.difference_table("3,7", "5,7", alpha=0.1)
    for n_a, n_b in product((3, 7), (5, 7)):
        assert np.array_equal(table.limits(n_a, n_b), every_outcome(n_a, n_b, alpha=0.1).interval)
    exact, rounded = table.to_frame(), pd.read_csv(io.StringIO(table.to_csv()))
    assert list(rounded) == ["level", "n_a", "n_b", "a", "b", "lower", "upper"]
    assert (exact.lower - rounded.lower).between(0, 1e-6).all()
    assert (rounded.upper - exact.upper).between(0, 1e-6).all()
    block = table.tables()[0].blocks[0]
    lower, upper = map(Fraction, plain(block.rows[2][2]).replace("−", "-").split(" to "))
    assert [float(lower), float(upper)] == printed_limits(compare(2, 3, 1, 5, alpha=0.1).sentence)


def test_the_committed_table_equals_a_fresh_one():
    committed, fresh = pd.read_csv(COMMITTED), tablegen.difference_table().to_frame()
    assert len(committed) == 135 * 104
    assert np.allclose(committed, fresh, rtol=0, atol=1.001e-6), "run make difference"


def test_the_tables_fit_the_page(pdflatex):
    pdflatex(tablegen.difference_table("2,15", 13).to_latex())
    pdflatex(tablegen.critical_values("calibrated", "10,30", "10,30", margin=0.2).to_latex())


def test_a_sentence_explains_an_interval_that_goes_against_its_verdict():
    assert "unlike this verdict" in tablegen.compare(9, 10, 4, 10, scale="odds-ratio").sentence
    assert tablegen.compare(9, 10, 4, 10).sentence.endswith("p = 0.0228).")
