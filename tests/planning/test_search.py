"""Planning, against a scan of every n with scipy's binomial law and the printed tables."""

from fractions import Fraction
from functools import cache
from math import ceil, comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import tablegen
from tablegen.planning.search import Design
from tablegen.two_rates.rules import RULES

SIDES = ("two-sided", "greater", "less")


@cache
def region(rule, side, alpha, n_a, n_b):
    if side == "less":
        return region(rule, "greater", alpha, n_b, n_a).T
    return tablegen.critical_values(rule, n_a, n_b, alpha, side).rejected(n_a, n_b)


@cache
def law(n, p):
    return binom.pmf(np.arange(n + 1), n, p)


def naive_power(rule, side, alpha, n_a, n_b, p_a, p_b):
    return law(n_a, p_a) @ region(rule, side, alpha, n_a, n_b) @ law(n_b, p_b)


@cache
def paired_region(rule, side, alpha, most):
    def p(wins, losses):
        tail = Fraction(sum(comb(wins + losses, k) for k in range(losses + 1)))
        tail -= Fraction(comb(wins + losses, losses), 2) * (rule == "mcnemar-midp")
        return tail / 2 ** (wins + losses) * (1 + (side == "two-sided"))

    ahead = np.zeros((most + 1, most + 1), bool)
    for wins in range(most + 1):
        ahead[wins, :wins] = [p(wins, losses) <= Fraction(str(alpha)) for losses in range(wins)]
    return {"greater": ahead, "less": ahead.T, "two-sided": ahead | ahead.T}[side]


def naive_paired_power(rule, side, alpha, n, only_a, only_b):
    """By A's wins, and then B's among the other pairs."""
    wins = np.arange(n + 1)
    rest = min(only_b / (1 - only_a), 1) if only_a < 1 else 0
    chances = law(n, only_a)[:, None] * binom.pmf(wins, n - wins[:, None], rest)
    return chances[paired_region(rule, side, alpha, 100)[: n + 1, : n + 1]].sum()


def check_search(found, power_at):
    powers = np.array([0] + [power_at(n) for n in range(1, found.checked_to + 1)])
    reached = powers >= found.target - 1e-12
    assert found.first_n_a == reached.argmax()
    assert found.n_a == np.flatnonzero(~reached)[-1] + 1
    assert [found.first_power, found.power] == pytest.approx(
        powers[[found.first_n_a, found.n_a]], abs=1e-11
    )


def check_plan(rule, side, alpha, p_a, p_b, power, ratio="1"):
    p_a, p_b = (p_b, p_a) if side == "less" else (p_a, p_b)
    found = tablegen.plan(
        p_a, p_b, power=power, ratio=ratio, rule=rule, alternative=side, alpha=alpha
    )
    assert found.n_b == ceil(found.n_a * Fraction(ratio))
    check_search(
        found, lambda n: naive_power(rule, side, alpha, n, ceil(n * Fraction(ratio)), p_a, p_b)
    )
    return found


@pytest.mark.parametrize("ratio", ["1", "0.5", "1.5"])
@pytest.mark.parametrize(
    ("rule", "side"),
    [(name, side) for name in RULES for side in RULES[name].alternatives if name != "optimal"],
)
def test_the_search_agrees_with_a_scan_of_every_n(rule, side, ratio):
    for rates in ((0.9, 0.4), (1, 0.65), (0.4, 0), (1, 0)):
        check_plan(rule, side, 0.05, *rates, 0.8, ratio)


@pytest.mark.parametrize("side", SIDES)
def test_the_search_with_the_optimal_rule(side, monkeypatch):
    monkeypatch.setattr(Design, "limit", 13)  # larger regions take seconds each
    assert check_plan("optimal", side, 0.05, 0.85, 0.25, 0.8).checked_to == 13


@pytest.mark.parametrize(
    "question",
    [
        ("calibrated", "two-sided", 0.05, 0.6, 0.45, 0.8),
        ("barnard", "two-sided", 0.05, 0.06, 0, 0.8, "2"),
        ("fisher", "two-sided", 0.05, 1, 0.9, 0.9, "0.7"),
        ("boschloo", "greater", 1e-12, 0.9, 0.3, 0.999999),
        ("barnard", "less", 1e-40, 1, 0, 0.5),
        ("calibrated", "two-sided", 0.49, 0.55, 0.45, 0.6),
        ("fisher", "two-sided", 0.3, 0.52, 0.5, 0.2, "3"),
        ("calibrated", "greater", 0.05, 0.51, 0.5, 0.01),
    ],
)
def test_the_search_at_the_extremes(question):
    check_plan(*question)


@settings(max_examples=400)
@given(
    st.sampled_from([name for name in RULES if RULES[name].holds_level]),
    st.sampled_from(SIDES),
    st.sampled_from(["1e-6", "0.01", "0.05", "0.25", "0.49"]),
    st.sampled_from(["1", "1/3", "3/2", "4"]),
    st.lists(st.sampled_from([0, 0.02, 0.2, 0.5, 0.55, 0.9, 1]), min_size=2, max_size=2),
    st.integers(1, 80),
)
def test_no_number_of_runs_that_has_the_power_is_skipped(rule, side, alpha, ratio, rates, n):
    """The hardest target for the bound is the very power that n runs have."""
    n = n % {"optimal": 5, "csm": 15}.get(rule, 80) + 1
    design = Design(RULES[rule], side, Fraction(alpha), Fraction(ratio))
    p_a, p_b = sorted(rates, reverse=side != "less")
    target = naive_power(rule, side, alpha, n, design.n_b(n), p_a, p_b)
    assert design.power_at(n, p_a, p_b) == pytest.approx(target, abs=1e-12)
    assert design._first_possible(p_a, p_b, target - 1e-12, 2 * n) <= n


def test_the_bound_skips_most_of_a_long_search():
    design = Design(RULES["calibrated"], "two-sided", Fraction(1, 20))
    assert 370 < design._first_possible(0.6, 0.5, 0.8, 800) <= tablegen.plan(0.6, 0.5).first_n_a


@pytest.mark.parametrize("rule", ["calibrated", "fisher"])
def test_power_stays_far_past_what_was_checked(rule):
    table = tablegen.runs_table("0,0.1,0.3,0.5,0.7,0.9,1", rule=rule).to_frame()
    assert len(table) == 21
    for row in table.itertuples():
        powers = [
            naive_power(rule, "two-sided", 0.05, n, n, row.p_a, row.p_b)
            for n in range(row.n_steady - 1, 2 * row.checked_to)
        ]
        assert powers[0] < 0.8 <= min(powers[1:])


def test_staying_is_checked_over_twenty_more_runs_of_the_smaller_sample():
    found = check_plan("calibrated", "greater", 0.05, 0.9, 0.4, 0.8, "0.1")
    assert ceil(found.checked_to / 10) - found.n_b == 20


def test_the_long_teeth_of_rare_successes_are_seen():
    found = check_plan("barnard", "two-sided", 0.05, 0.04, 0, 0.7)
    assert found.first_n_a == 119 and found.n_a > 142  # it holds for 22 runs, and then falls


def test_power_agrees_with_r():
    # Exact 3.3: power.exact.test(0.6, 0.5, n, n, method = "z-pooled")
    powers = [tablegen.plan(0.6, 0.5, n_a=n, rule="barnard").power for n in (50, 400)]
    assert powers == pytest.approx([0.1594569, 0.8124178], abs=1e-7)


@pytest.mark.parametrize("sizes", [(11, 46), (46, 11)])
def test_power_counts_the_outcomes_past_a_hole(sizes):
    for rates in ((0.97, 0.7), (0.3, 0.03)):
        found = tablegen.plan(*rates, n_a=sizes[0], n_b=sizes[1], rule="fisher")
        assert found.power == pytest.approx(
            naive_power("fisher", "two-sided", 0.05, *sizes, *rates), abs=1e-12
        )


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("rule", ["mcnemar", "mcnemar-midp"])
@pytest.mark.parametrize(
    ("rates", "discordant", "wins"),
    [((0.9, 0.5), None, (0.45, 0.05)), ((0.8, 0.55), 0.25, (0.25, 0)), ((1, 0), None, (1, 0))],
)
def test_paired_runs(rule, side, rates, discordant, wins):
    rates, wins = (x[::-1] if side == "less" else x for x in (rates, wins))
    found = tablegen.plan(*rates, rule=rule, alternative=side, discordant=discordant)
    assert found.discordant == pytest.approx(sum(wins))
    check_search(found, lambda n: naive_paired_power(rule, side, 0.05, n, *wins))


@pytest.mark.parametrize("side", SIDES)
def test_the_detectable_rates_have_just_the_power(side):
    found = tablegen.plan(0.45, n_a=30, n_b=22, alternative=side, power=0.9)
    assert (found.above is None, found.below is None) == (side == "less", side == "greater")
    for rate in filter(None, (found.above, found.below)):
        powers = [
            naive_power("calibrated", side, 0.05, 30, 22, p, 0.45)
            for p in np.linspace(0.45, rate, 40)
        ]
        assert max(powers[:-1]) < 0.9 == pytest.approx(powers[-1], abs=1e-9)


def test_the_detectable_rates_of_paired_runs():
    found = tablegen.plan(0.6, n_a=60, paired=True, discordant=0.3)
    assert found.discordant == 0.3
    for lead in (found.above - 0.6, found.below - 0.6):
        wins = (0.3 + lead) / 2, (0.3 - lead) / 2
        assert naive_paired_power("mcnemar", "two-sided", 0.05, 60, *wins) == pytest.approx(0.8)


def test_advice_on_discordant_pairs():
    advised = tablegen.compare_paired(2, 8).advised_pairs
    powers = [naive_paired_power("mcnemar", "two-sided", 0.05, n, 0.2, 0.8) for n in range(60)]
    assert powers[advised - 1] < 0.8 <= min(powers[advised:])
    for unadvised in ((0, 0), (4, 4), (2, 8, "mcnemar", "greater"), (5001, 5000)):
        assert tablegen.compare_paired(*unadvised).advised_pairs is None


def test_a_rate_given_by_name_is_never_taken_for_the_other():
    assert tablegen.plan(p_b=0.5, n_a=30) == tablegen.plan(0.5, n_a=30)
    assert tablegen.plan(p_b=0.5, p_a=0.9) == tablegen.plan(0.9, p_b=0.5) == tablegen.plan(0.9, 0.5)
    with pytest.raises(tablegen.InputError, match=r"p_b=0\.5"):
        tablegen.plan(p_a=0.5, n_a=30)
    with pytest.raises(tablegen.InputError, match="one or two rates"):
        tablegen.plan(0.9, 0.5, p_b=0.4)


@pytest.mark.parametrize("paired", [False, True])
def test_the_least_power(paired):
    assert "0.0001% power" in str(tablegen.plan(0.9, 0.5, power=1e-6, paired=paired))
    with pytest.raises(tablegen.InputError, match=r"between 0\.000001 and"):
        tablegen.plan(0.9, 0.5, power=1e-12, paired=paired)
