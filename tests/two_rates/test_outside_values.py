"""tests/data holds values from mpmath, big-integer arithmetic and R's Exact 3.3."""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tablegen

DATA = Path(__file__).parents[1] / "data"


def rows(path):
    return list(pd.read_csv(path, dtype={"pvalue": str, "max_s": str, "p_value": str}).itertuples())


def to_printed_digits(text):
    return pytest.approx(float(text), abs=0.5 * 10 ** Decimal(text).as_tuple().exponent)


@pytest.mark.parametrize("row", rows(DATA / "max_s.csv"))
def test_max_s(row):
    result = tablegen.compare(row.a, row.n_a, row.b, row.n_b, "taillard", "greater")
    expected = float(Decimal(row.max_s).ln())
    tolerance = 1e-10 if expected > -690 else -1e-12 * expected
    assert result.log_max_s == pytest.approx(expected, abs=tolerance)
    assert result.at_p == pytest.approx(row.at_p, rel=1e-10)
    assert tablegen.log_max_s(row.a, row.n_a, row.b, row.n_b) == result.log_max_s


def test_regions_ordered_by_max_s():
    reference = pd.read_csv(DATA / "regions_max_s.csv")
    assert len(reference) == 780
    for (rule, alpha), group in reference.groupby(["rule", "alpha"]):
        table = tablegen.critical_values(rule, alpha=alpha)
        for row in group.itertuples():
            assert " ".join(map(str, table.b_max(row.n_a, row.n_b))) == row.b_max
            assert table.true_size(row.n_a, row.n_b) == pytest.approx(row.true_size, abs=1e-10)


@pytest.mark.parametrize(
    ("most", "outcomes"), [(15, 4208), (50, 624_029), (100, 10_645_660), (300, 921_700_615)]
)
def test_outcomes_in_the_published_region(most, outcomes):
    sizes = range(1, most + 1)
    regions = tablegen.critical_values("taillard", sizes, sizes).regions()
    assert sum((regions.block(n)[1].astype(int) + 1).sum() for n in sizes) == outcomes


def test_the_published_rule_is_oversize():
    table = tablegen.critical_values("taillard")
    sizes = [table.true_size(m, n) for m in range(1, 16) for n in range(1, 14)]
    assert sum(size > 0.05 for size in sizes) == 115
    assert round(max(sizes), 3) == round(table.true_size(14, 12), 3) == 0.093


@pytest.mark.parametrize("rule", ["barnard", "boschloo", "fisher", "csm"])
def test_regions_of_r_exact(rule):
    reference = pd.read_csv(DATA / "regions_r_exact.csv").query("rule == @rule")
    assert len(reference) > 1700
    for (alpha, n_a, n_b), group in reference.groupby(["alpha", "n_a", "n_b"]):
        found = tablegen.critical_values(rule, n_a, n_b, alpha).b_max(n_a, n_b)
        np.testing.assert_array_equal(found, group.b_max, f"{n_a}, {n_b}")


@pytest.mark.parametrize("row", rows(DATA / "hard_cases.csv"))
def test_hard_cases(row):
    result = tablegen.compare(row.a, row.n_a, row.b, row.n_b, row.rule, row.alternative)
    assert result.log_pvalue == pytest.approx(float(Decimal(row.pvalue).ln()), abs=1e-9)


def test_published_pvalues(public):
    for row in rows(public("two_rates_published.csv")):
        result = tablegen.compare(row.a, row.n_a, row.b, row.n_b, row.rule, row.alternative)
        assert result.pvalue == to_printed_digits(row.pvalue), row


def test_published_mcnemar(public):
    for row in rows(public("mcnemar_published.csv")):
        rule = {"exact": "mcnemar", "midp": "mcnemar-midp"}[row.test]
        result = tablegen.compare_paired(row.n12, row.n21, rule, row.alternative)
        assert result.pvalue == to_printed_digits(row.p_value), row


def test_published_sign_table(public):
    printed = pd.read_csv(public("sign_test_published.csv"), index_col="n", dtype=str)
    for column in printed:
        table = tablegen.mcnemar_table(range(1, 26), column.split("_")[-1], "greater")
        assert table.to_frame().b_max.tolist() == [
            int(x.replace("*", "-1")) for x in printed[column]
        ]
