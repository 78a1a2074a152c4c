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
    runs = advised_runs(find_rule("calibrated"), "two-sided", Fraction(1, 20), 0.4, 0.9)
    advice = run("report", DATA / "kim.csv").err.splitlines()[-3:]
    assert advice[0] == f"  {runs} for FSC (4/10) against SSC (9/10) on 2DTTT game"
    assert all(" against " in line for line in advice)
    assert "new experiment" not in run("report", DATA / "fractions.csv").err
