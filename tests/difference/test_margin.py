import csv
from fractions import Fraction
from itertools import product
from math import exp, log
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from tablegen import InputError
from tablegen.difference import orders
from tablegen.difference.line_size import highest_point
from tablegen.difference.lines import DIFFERENCES, RATIOS
from tablegen.difference.margin import ORDERS, MarginRule, parse_margin
from tablegen.two_rates.outcomes import Outcome, as_cells
from tablegen.two_rates.rules import RULES
from tablegen.two_rates.sweep import single_region
from tests.difference import naive

REFERENCE = Path(__file__).parent.parent / "data" / "margin_tests.csv"
TENTH = Fraction(1, 10)
KINDS = {name: kind for name, (kind, _) in ORDERS.items()}


def with_margin(rule, margin):
    return MarginRule.checked(RULES[rule], margin)


def log_pvalue(test, seen):
    return test.log_pvalues(seen.row(), "greater")[0]


def last_rejected(test, n_a, n_b, alpha):
    return single_region(test, "greater", alpha, n_a, n_b).b_max(n_a, n_b)


def outcomes(n_a, n_b):
    return [Outcome(a, n_a, b, n_b) for a, b in product(range(n_a + 1), range(n_b + 1))]


def test_barnard_matches_the_reference():
    rows = list(csv.DictReader(REFERENCE.read_text().splitlines()))
    assert len(rows) == 60
    for row in rows:
        seen = Outcome(*(int(row[name]) for name in Outcome._fields))
        found = exp(log_pvalue(with_margin("barnard", row["margin"]), seen))
        assert found == pytest.approx(float(row["barnard_greater"]), rel=1e-8), row


@pytest.mark.parametrize("rule", KINDS)
@pytest.mark.parametrize(
    ("n_a", "n_b", "margin"),
    [(1, 1, "0.5"), (10, 10, "0.1"), (7, 12, "0.25"), (2, 40, "0.05"), (35, 3, "0.8")],
)
def test_whole_sample_spaces_match_the_naive_reference(rule, n_a, n_b, margin):
    test, line = with_margin(rule, margin), naive.difference_line(-float(margin))
    expected = naive.pvalues(rule, n_a, n_b, line)
    found = [exp(log_pvalue(test, seen)) for seen in outcomes(n_a, n_b)]
    assert found == pytest.approx(expected.ravel(), rel=1e-7)
    for alpha in map(Fraction, ("0.0013", "0.025", "0.051", "0.45")):
        region = np.arange(n_b + 1) <= last_rejected(test, n_a, n_b, alpha)[:, None]
        for seen in outcomes(n_a, n_b):
            within = Fraction(seen.a, n_a) - Fraction(seen.b, n_b) > -test.margin
            verdict = within and expected[seen.a, seen.b] <= alpha
            assert test.rejects(seen, "greater", alpha) == region[seen.a, seen.b] == verdict
        assert naive.size(region, line) <= alpha


@pytest.mark.parametrize("kind", KINDS.values())
@pytest.mark.parametrize("lines", [DIFFERENCES, RATIOS])
@pytest.mark.parametrize(("n_a", "n_b"), [(9, 9), (3, 50), (40, 7)])
def test_statistics_make_staircases_and_rise_with_the_angle(kind, lines, n_a, n_b):
    cells = as_cells(np.arange(n_a + 1)[:, None], n_a, np.arange(n_b + 1), n_b)
    angles = np.linspace(-1.55, 1.55, 41)
    values = np.array([orders.statistics(kind, cells, lines.line(x)) for x in angles])
    values = values.reshape(len(angles), n_a + 1, n_b + 1)
    for axis, sign in enumerate((1, -1, 1)):
        assert (sign * np.diff(values, axis=axis)).min() > -1e-11


@pytest.mark.parametrize("rule", KINDS)
def test_equal_rates_give_the_rule_itself(rule):
    line = DIFFERENCES.line(0.0)
    for seen in outcomes(12, 12) + outcomes(4, 21):
        value = orders.statistic(KINDS[rule], seen[:], line)
        region = orders.as_extreme(KINDS[rule], seen.n_a, seen.n_b, line, value)
        expected = RULES[rule].log_pvalues(seen.row(), "greater")[0]
        assert highest_point(region, seen.n_b, line, -50.0, 0.0)[0] == pytest.approx(
            expected, abs=1e-9
        )


@settings(max_examples=40)
@given(st.data(), st.integers(1, 60), st.integers(1, 60), st.floats(-1.4, 1.4), st.booleans())
def test_the_size_of_any_staircase(data, n_a, n_b, angle, ratio):
    steps = st.lists(st.integers(-1, n_b), min_size=n_a + 1, max_size=n_a + 1)
    b_max, lines = np.sort(data.draw(steps)), RATIOS if ratio else DIFFERENCES
    line = (naive.ratio_line if ratio else naive.difference_line)(lines.value(angle))
    expected = naive.size(np.arange(n_b + 1) <= b_max[:, None], line)
    found = exp(highest_point(b_max, n_b, lines.line(angle), -700.0, 0.0)[0])
    assert found == pytest.approx(expected, rel=1e-8, abs=1e-300)


@pytest.mark.parametrize("rule", KINDS)
def test_a_large_sample_against_scipy(rule):
    test, seen = with_margin(rule, TENTH), Outcome(2400, 3000, 4400, 5000)
    b_max = test._as_extreme(seen)

    def chance(p_a):
        law = stats.binom.pmf(np.arange(3001), 3000, p_a)
        return law @ stats.binom.cdf(b_max, 5000, min(p_a + 0.1, 1))

    grid = 0.9 * np.sin(np.linspace(0, np.pi / 2, 400)) ** 2
    best = int(np.argmax([chance(p) for p in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, 399)]
    peak = optimize.minimize_scalar(lambda p: -chance(p), bounds=bounds, options={"xatol": 1e-10})
    assert exp(log_pvalue(test, seen)) == pytest.approx(
        max(-peak.fun, chance(grid[best])), rel=1e-8
    )


@pytest.mark.parametrize("rule", KINDS)
def test_a_pvalue_below_the_range_of_floats(rule):
    # Only the corner is as extreme, and its chance peaks in the middle of the line.
    found = log_pvalue(with_margin(rule, TENTH), Outcome(2000, 2000, 0, 2000))
    assert found == pytest.approx(4000 * log(0.45), rel=1e-12)
    b_max = with_margin(rule, TENTH)._as_extreme(Outcome(599, 600, 1, 600))
    cells = [(a, b) for a in range(601) for b in range(b_max[a] + 1)]
    p = mpmath.mpf("0.45")
    middle = sum(
        mpmath.binomial(600, a)
        * mpmath.binomial(600, b)
        * p ** (600 + a - b)
        * (1 - p) ** (600 - a + b)
        for a, b in cells
    )
    found = log_pvalue(with_margin(rule, TENTH), Outcome(599, 600, 1, 600))
    assert found == pytest.approx(float(mpmath.log(middle)), rel=1e-12)


@pytest.mark.parametrize(
    ("rule", "seen", "margin", "pvalue"),
    [
        ("calibrated", (3, 3, 0, 3), "0.2", "0.004096"),
        ("barnard", (3, 3, 0, 3), "0.2", "0.004096"),
        ("barnard", (0, 2, 0, 2), "0.5", "0.25"),  # at the end of the line
    ],
)
def test_a_pvalue_equal_to_alpha_rejects(rule, seen, margin, pvalue):
    test, seen, alpha = with_margin(rule, margin), Outcome(*seen), Fraction(pvalue)
    for level, verdict in ((alpha, True), (alpha - Fraction(1, 10**30), False)):
        assert test.verdicts(seen.row(), np.array([log_pvalue(test, seen)]), "greater", level) == [
            verdict
        ]
        assert (seen.b <= last_rejected(test, seen.n_a, seen.n_b, level)[seen.a]) == verdict


@pytest.mark.parametrize(
    ("margin", "mend"),
    [
        (0, "Leave it out"),
        (1, "write 0.01"),
        (10, "write 0.1"),
        (-0.1, "write 0.1"),
        (1e-12, "away"),
    ],
)
def test_a_margin_out_of_range(margin, mend):
    with pytest.raises(InputError, match=f"between 0 and 1.*{mend}"):
        parse_margin(margin)


def test_margins_as_typed():
    assert parse_margin("10%") == parse_margin(0.1) == TENTH
    with pytest.raises(InputError, match="must be a number"):
        parse_margin(float("nan"))
    with pytest.raises(InputError, match="calibrated or barnard"):
        with_margin("fisher", 0.1)
