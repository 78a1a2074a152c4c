import csv

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tablegen
from tablegen.two_means.samples import Samples
from tablegen.two_means.t_test import variance_checks

X, Y = np.random.default_rng(0).normal([[1], [0]], [[1], [3]], (2, 12))


def test_published_values(public):
    sleep, columns = public("r_sleep.csv"), {"value": "y", "group": "group"}
    welch, one = tablegen.means(sleep, **columns), tablegen.means(pd.read_csv(sleep).y)
    batches = [
        rows.y.to_numpy() for _, rows in pd.read_csv(public("nist_gear.csv")).groupby("batch")
    ]
    _, levene, bartlett = variance_checks(Samples(tuple("abcdefghij"), tuple(batches)))
    results = (
        welch,
        tablegen.means(sleep, test="student", **columns),
        tablegen.means(sleep, pair_by="id", **columns),
        one,
        one.checks[0],
        welch.checks[2],
        tablegen.means(public("nist_auto83b.csv"), test="student"),
        levene,
        bartlett,
    )
    with open(public("means_published.csv")) as stream:
        for row, result in zip(csv.DictReader(stream), results, strict=True):
            pairs = [(row["statistic"], result.statistic), (row["p"], result.pvalue)]
            pairs += zip(row["df"].split(";"), np.atleast_1d(result.df), strict=False)
            pairs += (
                zip((row["ci95_lo"], row["ci95_hi"]), result.interval, strict=True)
                if hasattr(result, "interval")
                else ()
            )
            for printed, ours in pairs:
                if printed:
                    half_digit = 0.5 * 10.0 ** -len(printed.partition(".")[2])
                    slack = 1e-5 if "nist" in row["data"] else 0
                    assert ours == pytest.approx(float(printed), abs=half_digit, rel=slack), row


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize("test", ["welch", "student", "paired", "one-sample"])
def test_against_scipy(test, alternative):
    y = {"one-sample": None, "paired": Y}.get(test, Y[:7])
    ours = tablegen.means(X, y, test=test, alternative=alternative, mu=0.5, alpha="1%")
    if test in ("welch", "student"):
        theirs = stats.ttest_ind(X - 0.5, y, equal_var=test == "student", alternative=alternative)
    else:
        theirs = stats.ttest_1samp(X - 0.5 - (0 if y is None else y), 0, alternative=alternative)
    assert (ours.statistic, ours.pvalue, ours.df) == pytest.approx((*theirs, theirs.df), rel=1e-10)
    assert ours.interval == pytest.approx(np.add(theirs.confidence_interval(0.99), 0.5), rel=1e-9)


def test_checks_and_effect_sizes():
    result = tablegen.means(X, Y[:7])
    wanted = (
        stats.shapiro(X),
        stats.shapiro(Y[:7]),
        stats.levene(X, Y[:7]),
        stats.bartlett(X, Y[:7]),
    )
    for check, theirs in zip(result.checks[:2] + result.checks[3:], wanted, strict=True):
        assert (check.statistic, check.pvalue) == pytest.approx(tuple(theirs))
    assert tablegen.means(Y[:7], X).checks[2].pvalue == pytest.approx(result.checks[2].pvalue)
    x, y = [2, 4, 6], [0, 2]  # variances 4 and 2
    assert tablegen.means(x, y).effect_size == pytest.approx(3 / 3**0.5)
    assert tablegen.means(x, y, test="student").effect_size == pytest.approx(3 / (10 / 3) ** 0.5)
    assert tablegen.means(x, mu=1).effect_size == pytest.approx(1.5)


@pytest.mark.parametrize("unit", [2.0**600, 2.0**-600])
@pytest.mark.parametrize("test", ["welch", "student", "paired"])
def test_the_unit_changes_nothing(test, unit):
    plain, scaled = tablegen.means(X, Y, test=test), tablegen.means(X * unit, Y * unit, test=test)
    assert (scaled.pvalue, scaled.checks) == (plain.pvalue, plain.checks)
    assert tuple(np.divide(scaled.interval, unit)) == plain.interval


def test_a_large_offset_costs_no_digits():
    x, y = np.array([1.0, 2, 4]), np.array([3.0, 7, 9])
    assert tablegen.means(x + 1e14, y + 1e14).pvalue == pytest.approx(tablegen.means(x, y).pvalue)


def test_checks_that_cannot_be_made_are_empty():
    assert [check.pvalue for check in tablegen.means([1, 1, 1], [2, 5]).checks] == [None] * 5


@pytest.mark.parametrize(
    ("groups", "options", "cause"),
    [
        (([0.1] * 3, [0.1] * 7), {}, "constant: every value of x is 0.1"),
        (([1.1, 2.2, 3.3], [1.0, 2.1, 3.2]), {"test": "paired"}, "x − y is 0.1"),
        (([1], [1, 2]), {}, "x has only one value"),
        (([1, 2], [None, np.nan]), {}, "y has no value"),
        (([1, "a"], [1, 2]), {}, "only numbers"),
        (([1, np.inf], [1, 2]), {}, "holds inf"),
        (([[1, 2], [3, 4]],), {}, "flat list"),
        (([1, 2, 3], [1, 2]), {"test": "paired"}, "one length"),
        (([1, 2],), {"test": "welch"}, "needs two groups"),
        (([1, 2], [1, 3]), {"rope": "2,1"}, "as in rope=0.5"),
        (([1, 2], [1, 3]), {"bayes": True, "alpha": 1e-4}, "at most 99.9%"),
    ],
)
def test_bad_data_name_the_cause(groups, options, cause):
    with pytest.raises(ValueError, match=cause):
        tablegen.means(*groups, **options)


@pytest.mark.parametrize("nudge", [0, 1e-16, -1e-16, 1e-9, -1e-9, 1e-4, -1e-4])
@pytest.mark.parametrize("side", ["two-sided", "greater"])
def test_a_close_p_value_and_interval_lie_on_their_verdicts_side(nudge, side):
    values = [5.1, 4.9, 5.6, 5.8, 5.3]
    mu = tablegen.means(values, alternative=side).interval[0] * (1 + nudge)
    result = tablegen.means(values, mu=mu, alternative=side)
    assert (result.pvalue <= result.alpha) == result.significant
    _, interval, _, _, p, _ = result.tables()[0].blocks[1].rows[0]
    assert (float(p) <= 0.05) == result.significant
    if abs(nudge) > 1e-12:
        assert (float(interval[1:].split(",")[0]) > mu) == result.significant == (nudge < 0)
