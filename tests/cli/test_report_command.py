import json
from fractions import Fraction
from pathlib import Path

import pytest

import tablegen
from tablegen.planning.search import advised_runs
from tablegen.two_rates.rules import find_rule

DATA = Path(__file__).parents[1] / "data" / "results"


def test_the_table_goes_to_standard_output_and_the_reading_to_standard_error(run):
    ran = run("report", DATA / "runs.csv")
    assert (ran.code, ran.out) == (0, tablegen.report(DATA / "runs.csv").to_markdown())
    assert "problem from Instance; method from Algorithm; successes from Solved" in ran.err
    assert "too few runs" not in ran.err


def test_the_csv(run, tmp_path):
    assert run("report", DATA / "repeated.csv", "--pool", "-o", tmp_path / "pairs.csv").code == 0
    header, row = (tmp_path / "pairs.csv").read_text().splitlines()
    assert header == "problem,method_a,method_b,a,n_a,b,n_b,pvalue,pvalue_adjusted,significant"
    assert row.startswith("tai20a,GA,Tabu,15,20,3,10,0.0")


def test_options_reach_the_report(run):
    options = "--methods SSC --methods fsc,TMC --baseline FSC --correction none --transpose"
    expected = tablegen.report(
        DATA / "kim.csv", methods="SSC,FSC,TMC", baseline="FSC", correction="none", transpose=True
    )
    assert run("report", DATA / "kim.csv", *options.split()).out == expected.to_markdown()


def test_bad_input_has_the_same_words_as_in_python(run):
    with pytest.raises(ValueError) as error:
        tablegen.report(DATA / "impossible.csv")
    ran = run("report", DATA / "impossible.csv")
    assert (ran.code, ran.out, ran.err) == (2, "", f"Error: {error.value}\n")


def test_advice_is_the_plan_for_the_nearest_undecided_pairs(run):
    runs = advised_runs(find_rule("calibrated"), "two-sided", Fraction(1, 20), 0.2, 0.6)
    advice = run("report", DATA / "kim.csv").err
    assert "FSC (4/10) against SSC (9/10) on 2DTTT game: p = 0.023, adjusted 1.000" in advice
    assert "--baseline NAME" in advice
    assert "--family problem" in advice
    assert f"  {runs} for RSC (2/10) against FSC (6/10) on Nim(3,4,5,4)" in advice
    assert "new experiment" not in run("report", DATA / "fractions.csv").err


def test_json_has_every_number(run):
    found = json.loads(run("report", DATA / "eight-tasks.csv", "--json").out)
    assert found == tablegen.report(DATA / "eight-tasks.csv").to_dict()
    assert [len(found[key]) for key in ("counts", "rows", "overall")] == [24, 24, 3]
    assert found["overall_rates"][2] == {"method": "Ours", "rate": pytest.approx(179 / 240)}
    assert (found["rule"], found["alpha"], found["baseline"]) == ("calibrated", 0.05, None)


@pytest.mark.parametrize(
    "name, options, code, reason",
    [
        ("eight-tasks", "--baseline OpenVLA", 0, ""),
        ("eight-tasks", "--baseline Ours", 1, "worse overall: OpenVLA against Ours"),
        ("eight-tasks", "--baseline Ours --layout overall", 1, "worse overall"),
        ("missing-runs", "--baseline old --pair-by item", 1, "worse: new (10/17) against old"),
        ("unequal-runs", "--baseline baseline --problem none", 0, ""),
        ("unequal-runs", "--baseline baseline --margin 0.2", 0, ""),
        ("unequal-runs", "--baseline baseline --margin 0.1", 1, "Not shown to be no worse"),
        ("fractions", "--baseline ours --margin 0.99", 1, "has no runs to compare"),
        ("eight-tasks", "--baseline nobody", 2, "No method is called"),
    ],
)
def test_a_job_fails_on_a_loss(run, tmp_path, name, options, code, reason):
    saved = tmp_path / "report.json"
    ran = run("report", DATA / f"{name}.csv", *options.split(), "--fail-if", "worse", "-o", saved)
    assert (ran.code, saved.exists()) == (code, code < 2)
    assert reason in ran.err
    if code < 2:
        assert bool(json.loads(saved.read_text())["failures"]) == code
