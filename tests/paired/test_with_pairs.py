"""The tests and the interval that need the number of all pairs."""

import csv
from fractions import Fraction
from itertools import product
from math import comb, exp, sqrt
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, stats

import tablegen
from tablegen.paired.melded import Melded, log_pvalue, melded_interval, precise_pvalue
from tablegen.paired.suissa_shuster import SUISSA_SHUSTER
from tablegen.two_rates.precise import log

UNCONDITIONAL = "mcnemar-unconditional"
REFERENCE = list(csv.DictReader((Path(__file__).parents[1] / "data/paired.csv").open()))


def outcomes(pairs):
    return np.array([(a, b) for a in range(pairs + 1) for b in range(pairs + 1 - a)])


def chances(pairs, only_a, only_b):
    return np.array(
        [
            comb(pairs, a) * comb(pairs - a, b) * only_a**a * only_b**b
            * max(1 - only_a - only_b, 0) ** (pairs - a - b)
            for a, b in outcomes(pairs).tolist()
        ]
    )  # fmt: skip


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: "-".join(list(row.values())[:3]))
def test_reference_values(row):
    a, b, pairs = (int(row[name]) for name in ("a_alone", "b_alone", "pairs"))
    result = tablegen.compare_paired(a, b, pairs=pairs)
    assert result.pvalue == pytest.approx(float(row["p_conditional_two_sided"]), abs=1e-9)
    limits = float(row["melded_lower"]), float(row["melded_upper"])
    assert result.interval == pytest.approx(limits, abs=1e-6)
    assert result.difference == (a - b) / pairs
    for side, column in (("greater", "p_uncond_greater"), ("two-sided", "p_uncond_abs")):
        found = tablegen.compare_paired(a, b, UNCONDITIONAL, side, pairs=pairs)
        assert found.pvalue == pytest.approx(float(row[column]), abs=1e-8)


@pytest.mark.parametrize("pairs", [1, 7, 16])
def test_the_unconditional_test_follows_its_definition(pairs):
    a, b = outcomes(pairs).T
    order = [Fraction((x - y) * abs(x - y), x + y or 1) for x, y in outcomes(pairs).tolist()]
    laws = np.array([chances(pairs, half, half) for half in np.linspace(0, 0.5, 501)])
    on_grid = [(laws @ [other >= seen for other in order]).max() for seen in order]
    found = tablegen.compare_paired(a, b, UNCONDITIONAL, "greater", pairs=pairs)
    assert found.pvalue == pytest.approx(on_grid, rel=2e-4)
    assert (found.pvalue >= np.array(on_grid) * (1 - 1e-9)).all()
    losses = SUISSA_SHUSTER.most_losses(pairs, "greater", Fraction(1, 20))
    assert (found.significant == (b <= losses[a + b])).all()
    power = SUISSA_SHUSTER.power_function("greater", Fraction(1, 20))(pairs, pairs, 0.6, 0.1)
    assert power == pytest.approx(chances(pairs, 0.6, 0.1) @ found.significant, abs=1e-12)


@pytest.mark.parametrize(("a", "b", "p"), [(5, 0, Fraction(1, 32)), (7, 3, Fraction(11, 64))])
def test_a_level_at_the_unconditional_pvalue(a, b, p):
    def rejects(alpha):
        return tablegen.compare_paired(
            a, b, UNCONDITIONAL, "greater", alpha, pairs=a + b
        ).significant

    assert rejects(p)
    assert not rejects(p - Fraction(1, 10**30))


@pytest.mark.parametrize("side", ["two-sided", "greater", "less"])
@pytest.mark.parametrize(("pairs", "alpha"), [(1, "0.3"), (6, "0.0625"), (14, "0.05")])
def test_the_melded_interval_covers_and_agrees_with_the_verdict(side, pairs, alpha):
    found = tablegen.compare_paired(*outcomes(pairs).T, "mcnemar", side, alpha, pairs=pairs)
    lower, upper = found.interval
    assert (((lower > 0) | (upper < 0)) == found.significant).all()
    assert ((lower <= found.difference) & (found.difference <= upper)).all()
    for only_a, only_b in product(np.linspace(0, 1, 21), repeat=2):
        if only_a + only_b <= 1:
            covers = (lower <= only_a - only_b) & (only_a - only_b <= upper)
            assert chances(pairs, only_a, only_b) @ covers >= 1 - float(alpha) - 1e-12


def random_counts(count):
    random = np.random.default_rng(5)
    for _ in range(count):
        wins, losses, agree = (int(10 ** random.uniform(0, top)) - 1 for top in (3, 2.7, 6))
        yield wins, losses, max(wins + losses + agree * int(random.random() < 0.8), 1), random


def test_the_quadrature_equals_the_finite_sum():
    for wins, losses, pairs, random in random_counts(150):
        margin = Fraction(f"{10 ** random.uniform(-6, -0.01):.3g}")
        exact = log(precise_pvalue(wins, losses, pairs, margin))
        found = log_pvalue(wins, losses, pairs, -float(margin))
        assert found == pytest.approx(exact, abs=1e-9, rel=1e-11), (wins, losses, pairs, margin)


def test_a_positive_limit_has_the_tail_that_scipy_integrates():
    for wins, losses, pairs, _ in random_counts(60):
        lower = melded_interval(wins, losses, pairs, "two-sided", Fraction(1, 20))[0]
        if lower <= 0:
            assert losses == pairs or exp(log_pvalue(wins, losses, pairs, lower)) == pytest.approx(
                0.025
            )
            continue
        share, total = (
            stats.beta(wins, losses + 1),
            stats.beta(wins + losses, pairs - wins - losses + 1),
        )

        def inside(t, lower=lower, share=share, total=total):
            return total.pdf(t) * share.cdf((1 + lower / t) / 2)

        tail = total.cdf(lower) + integrate.quad(inside, lower, total.isf(1e-12))[0]
        assert tail == pytest.approx(0.025, rel=1e-6)


def test_a_hundred_million_pairs_meet_the_normal_law():
    wins, losses, pairs = 10_020_000, 10_000_000, 100_000_000
    half = 1.959964 * sqrt(wins + losses) / pairs
    interval = tablegen.compare_paired(wins, losses, pairs=pairs).interval
    assert interval == pytest.approx((2e-4 - half, 2e-4 + half), abs=3e-8)


@pytest.mark.parametrize("margin", [Fraction(1, 10), Fraction(2, 5)])
def test_a_margin_agrees_with_the_interval(margin):
    cells = np.c_[outcomes(12), np.full(91, 12)]
    test, alpha = Melded(margin=margin), Fraction(1, 20)
    passed = test.verdicts(cells, test.log_pvalues(cells, "two-sided"), "two-sided", alpha)
    lower = tablegen.compare_paired(*outcomes(12).T, pairs=12).interval[0]
    assert (passed == (lower > -margin)).all()
    assert 0 < passed.sum() < 91


def test_a_level_at_the_pvalue_of_a_margin():
    test, p = Melded(margin=Fraction(1, 2)), Fraction(1, 32)  # five pairs, and all agree
    assert test.rejects((0, 0, 5), "greater", p)
    assert not test.rejects((0, 0, 5), "greater", p - Fraction(1, 10**30))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--paired", 8, 1, "--pairs", 8], "8 pairs cannot hold 8 + 1 wins"),
        (["--paired", 8, 1, "--rule", UNCONDITIONAL], "all pairs as --pairs"),
        (["--paired", 8, 1, "--rule", UNCONDITIONAL, "--pairs", 10**6], "--rule mcnemar"),
        (["9/10", "4/10", "--pairs", 10], "--pairs is for paired runs"),
    ],
)
def test_bad_input(run, arguments, message):
    ran = run("compare", *arguments)
    assert ran.code == 2
    assert message in ran.err
