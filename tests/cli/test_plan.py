import json
import re

import numpy as np
import pytest
from scipy.stats import beta, binom

import tablegen
from tablegen.planning.search import Design
from tablegen.two_rates.rules import RULES


def test_both_answers_are_said(run):
    found = json.loads(run("plan", 0.8, 0.3, "--power", "70%", "--rule", "fisher", "--json").out)
    assert found == tablegen.plan(0.8, 0.3, power=0.7, rule="fisher").to_dict()
    found = tablegen.plan(0.9, 0.5, power=0.635)
    assert found.first_n_a < found.n_a
    words = run("plan", "90%", "1/2", "--power", 0.635).out
    assert f"63.5% power is first reached with {found.first_n_a} each" in words
    assert f"From {found.n_a} it stays at 63.5% or more, checked up to {found.checked_to}." in words


def test_the_printed_detectable_rates_have_the_power(run):
    rates = re.findall(r"([\d.]+) or (?:more|less)", run("plan", 0.5, "--na", 30).out)
    assert [0.8 <= tablegen.plan(rate, 0.5, n_a=30).power < 0.801 for rate in rates] == [True] * 2
    assert "More runs are needed" in run("plan", 0.5, "--na", 3).out


@pytest.mark.parametrize("rule", ["taillard", "mcnemar-midp", "calibrated", "mcnemar"])
def test_a_rule_that_does_not_hold_its_level_is_said_to(rule):
    found = tablegen.plan(0.9, 0.5, n_a=10, rule=rule)
    for text in (str(found), found.to_markdown()):
        assert ("flatters" in text) == (rule in ("taillard", "mcnemar-midp"))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("0.5 50%", "rates are equal"),
        ("0.5", "Give two rates"),
        ("0.1 0.2 0.3", "one or two rates"),
        ("90 50", "write 0.9"),
        ("-0.1 --na 10", "p_b must lie"),
        ("0.9 0.5 --power 0", "power must"),
        ("0.9 0.5 --power 1", "power must"),
        ("0.9 0.5 --power 80", "write 0.8"),
        ("0.9 0.5 --alternative less", "the other way"),
        ("1 --na 10 --alternative greater", "No rate is greater than 1"),
        ("0.9 0.5 --na 10 --power 0.8", "fix the power"),
        ("0.9 0.5 --na 10 --nb 5 --ratio 2", "no room for --ratio"),
        ("0.9 0.5 --ratio 0", "ratio must"),
        ("0.9 0.5 --na 31 --rule optimal", "limit of 30"),
        ("0.9 0.5 --discordant 0.5", "for paired runs"),
        ("0.9 0.5 --paired --discordant 0.1", "between 0.4 and 0.6"),
        ("0.9 --na 9 --paired --discordant 0.5", "between 0 and 0.2"),
        ("0.9 0.5 --paired --ratio 2", "equal in number"),
        ("0.501 0.5 --paired", "limit of 20,000"),
    ],
)
def test_refusals(run, typed, cause):
    ran = run("plan", *typed.split())
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


@pytest.mark.parametrize(
    "typed",
    [
        "0.501 0.5",
        "0.501 0.5 --rule z",
        "0.6 0.5 --rule csm",
        "0.7 0.5 --rule optimal",
        "1e-9 0 --power 0.01 --rule fisher",
        "0.55 0.5 --ratio 100",
    ],
)
def test_an_answer_past_the_limit_is_refused_without_a_search(run, monkeypatch, typed):
    tried, power_at = [], Design.power_at

    def counted(design, n_a, **rates):
        tried.append(n_a)
        assert len(tried) == 1
        return power_at(design, n_a, **rates)

    monkeypatch.setattr(Design, "power_at", counted)
    assert "past the limit" in run("plan", *typed.split()).err


def test_the_table_of_runs_holds_the_plans(run):
    rows = run("table", "runs", "--rates", "50%,0.9,0.501", "--format", "csv").out.splitlines()
    found = tablegen.plan(0.9, 0.5)
    assert rows[1:3] == [
        "calibrated,two-sided,0.05,0.8,0.501,0.5,,,",
        f"calibrated,two-sided,0.05,0.8,0.9,0.5,{found.first_n_a},{found.n_a},{found.checked_to}",
    ]


@pytest.mark.parametrize("typed", ["table runs", "table rules --na 5,8", "plan 0.9 0.5 --paired"])
def test_the_tables_compile(run, pdflatex, typed):
    assert pdflatex(run(*typed.split(), "--format", "tex").out).exists()


@pytest.mark.parametrize("side", ["greater", "two-sided"])
def test_the_table_of_rules_against_quadrature(side):
    frame = tablegen.rules_table(7, 9, alternative=side).to_frame()
    assert list(frame.rule) == [name for name in RULES if side in RULES[name].alternatives]
    nodes, weights = np.polynomial.legendre.leggauss(20)
    p, a, b = (nodes + 1) / 2, np.arange(8)[:, None], np.arange(10)[:, None]
    # Twice the integral of an outcome's chance over p_b < p_a.
    worth = (binom.pmf(a, 7, p) * weights) @ beta.cdf(p, b + 1, 10 - b).T / 10
    grid = np.linspace(0, 1, 4001)
    for row in frame.itertuples():
        region = tablegen.critical_values(row.rule, 7, 9, alternative=side).rejected(7, 9)
        sizes = np.einsum("ap,ab,bp->p", binom.pmf(a, 7, grid), region, binom.pmf(b, 9, grid))
        assert row.true_size == pytest.approx(sizes.max(), rel=1e-5)
        assert row.average_power == pytest.approx(worth[region].sum(), rel=1e-8)


def test_the_table_of_rules_names_those_left_out(run):
    assert (
        "limit: optimal, chi2, point."
        in run("table", "rules", "--na", 31, "--alternative", "greater").out
    )


def test_advice_for_paired_runs(run, tmp_path):
    pairs = tablegen.compare_paired(5, 1).advised_pairs
    assert f"new experiment: {pairs} discordant pairs" in run("compare", "--paired", 5, 1).out
    results = [(1, 0)] * 5 + [(0, 1)] + [(1, 1)] * 10 + [(0, 0)] * 4
    lines = (f"{seed},GA,{a}\n{seed},TS,{b}\n" for seed, (a, b) in enumerate(results))
    (tmp_path / "runs.csv").write_text("seed,method,success\n" + "".join(lines))
    runs = tablegen.plan(0.75, 0.55, paired=True, discordant=0.3).n_a
    advice = run("report", tmp_path / "runs.csv", "--pair-by", "seed").err
    assert "Matched runs" in advice
    assert f"  {runs} for GA (15/20) against TS (11/20)" in advice
