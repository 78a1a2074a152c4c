import json
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from scipy import stats

from tablegen import InputError, binomial_table, rate
from tablegen.one_rate.binomial_test import BinomialTest

SIDES = ["two-sided", "greater", "less"]


def naive_pvalue(k, n, p, side):
    law = [comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(n + 1)]
    tails = {"greater": sum(law[k:]), "less": sum(law[: k + 1])}
    return tails.get(side, min(2 * min(tails.values()), 1))


def printed(result):
    (table,) = result.tables()
    lower, upper = (Fraction(getattr(x, "plain", x)) for x in table.blocks[0].rows[0][1:3])
    return Fraction(table.caption[1].plain.removeprefix("p = ")), lower, upper


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("against", "alpha"), [("0.5", "0.0625"), ("1/6", "0.05"), ("0.95", "0.01"), ("0.05", "0.05")]
)
def test_verdict_interval_and_table_agree_with_the_definition(against, alpha, side):
    sizes, value = [1, 2, 4, 5, 13, 40], Fraction(against)
    table = binomial_table(sizes, against, alpha, side)
    for n in sizes:
        below, above = table.critical(n)
        for k in range(n + 1):
            result = rate(k, n, against=against, alternative=side, alpha=alpha)
            wanted = naive_pvalue(k, n, value, side)
            lower, upper = result.interval
            assert result.pvalue == pytest.approx(float(wanted), rel=1e-12)
            assert result.significant == (wanted <= Fraction(alpha)) == (not below < k < above)
            assert result.significant == (result.pvalue <= result.alpha)
            assert result.significant == (not lower <= result.against <= upper)


@pytest.mark.parametrize("side", SIDES)
def test_intervals_and_one_sided_p_values_are_scipys(side):
    result, theirs = rate(24, 90, against=0.3, alternative=side), stats.binomtest(24, 90, 0.3, side)
    assert result.interval == pytest.approx(tuple(theirs.proportion_ci()), rel=1e-9)
    assert side == "two-sided" or result.pvalue == pytest.approx(theirs.pvalue, rel=1e-12)


@pytest.mark.parametrize(("k", "n"), [(24, 90), (3, 10**9), (6000, 20_000)])
@pytest.mark.parametrize("nudge", [-1e-5, -1e-10, 1e-10, 1e-5])
@pytest.mark.parametrize("end", [0, 1])
def test_printed_numbers_stay_on_their_side_next_to_a_limit(k, n, nudge, end):
    against = repr(rate(k, n, "clopper-pearson").interval[end] * (1 + nudge))
    result = rate(k, n, against=against)
    p, lower, upper = printed(result)
    assert result.significant == ((nudge > 0) == end) == (p <= Fraction("0.05"))
    assert result.significant == (not lower <= Fraction(against) <= upper)
    row = dict(zip(*(line.split(",") for line in result.to_csv().splitlines()), strict=True))
    assert result.significant == (not float(row["lower"]) <= float(against) <= float(row["upper"]))


@pytest.mark.parametrize("mid_p", [False, True])
@pytest.mark.parametrize(
    ("k", "n", "p"), [(9, 30, Fraction(1, 7)), (5001, 5001, Fraction(999, 1000))]
)
def test_a_level_a_hair_from_the_p_value_is_settled(k, n, p, mid_p):
    law = [comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(k, n + 1)]
    exact, test = sum(law) - mid_p * law[0] / 2, BinomialTest(p, mid_p)
    for level, rejects in ((exact, True), (exact * (1 - Fraction(1, 10**30)), False)):
        assert test.rejects(k, n, "greater", level) == rejects
        assert test.fewest_successes(np.array([n]), level)[0] == k + (not rejects)


def test_large_tables_against_scipy():
    frame = binomial_table("1-3000,1000000", "0.003", 1e-6).to_frame()
    law = stats.binom(frame.n, 0.003)
    assert (law.sf(frame.k_above - 1) <= 5e-7).all() and (law.sf(frame.k_above - 2) > 5e-7).all()
    assert (law.cdf(frame.k_below) <= 5e-7).all() and (law.cdf(frame.k_below + 1) > 5e-7).all()


def test_the_commands(run):
    assert "Significant at 5%: the rate is below 0.5" in run("rate", "24/90", "--against", 0.5).out
    found = json.loads(run("rate", "24/90", "--against", "30%", "--level", 0.99, "--json").out)
    assert (found["significant"], found["alpha"], found["against"]) == (False, 0.01, 0.3)
    assert run("table", "binomial", "--n", "5,6", "--alpha", 0.05, "--format", "csv").out == (
        "against,alternative,alpha,n,k_below,k_above\n"
        "0.5,two-sided,0.05,5,-1,6\n"
        "0.5,two-sided,0.05,6,0,6\n"
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"against": 0}, "between 0 and 1"),
        ({"against": 50}, "write 0.5"),
        ({"against": 0.5, "method": "wald"}, "Leave method= out"),
        ({"against": 0.5, "level": 0.9, "alpha": 0.1}, "both set"),
        ({"against": 0.5, "alpha": 1e-30}, "alpha=1e-30 is below"),
        ({"alternative": "less"}, "against=0.5"),
    ],
)
def test_bad_input_names_its_cause(options, words):
    with pytest.raises(InputError, match=words):
        rate(3, 10, **options)


def test_the_table_fits_the_page(pdflatex):
    results = binomial_table(), binomial_table(3, "1/6", 0.05, "less"), rate(2, 900, against=0.5)
    assert pdflatex("".join(result.to_latex() for result in results), "twocolumn").exists()
