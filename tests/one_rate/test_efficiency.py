import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas
import pytest
from scipy import stats

from tablegen import InputError, efficiency, efficiency_table, rate
from tablegen.one_rate.methods import METHODS


def test_counts_broadcast_and_scalars_stay_floats():
    grid = efficiency([[0], [1], [2]], [2, 5])
    one = efficiency(1, 5)
    assert grid.lower.shape == (3, 2) and grid.errors.shape == (2, 3, 2)
    assert type(one.lower) is float and (one.lower, one.estimate) == (grid.lower[1, 1], 0.2)
    assert efficiency([], []).upper.shape == (0,)


@pytest.mark.parametrize("kind", [np.uint8, np.float32, pandas.Series, tuple])
def test_any_container_of_counts_will_do(kind):
    got = efficiency(kind([1, 200]), kind([255, 255]), "wilson")
    assert got.upper.tolist() == efficiency([1, 200], 255, "wilson").upper.tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
def test_an_empty_bin_says_nothing(method):
    got = efficiency([0, 1], [0, 2], method)
    limits = (0.025, 0.975) if METHODS[method].bayesian else (0, 1)
    assert (got.lower[0], got.upper[0]) == pytest.approx(limits, rel=1e-12, abs=0)
    assert np.isnan(got.estimate[0]) and got.estimate[1] == 0.5


def test_a_masked_bin_is_empty():
    got = efficiency(np.ma.masked_invalid([np.nan, 1]), 2)
    assert np.isnan(got.estimate[0]) and got.upper.tolist() == [1, efficiency(1, 2).upper]


def test_errors_are_never_negative():
    got = efficiency(0, 10, "central")
    assert got.lower > 0 and got.errors.tolist() == [0, got.upper]


def test_spellings_of_levels_and_priors():
    for level in ("95%", " 0.95", Fraction(19, 20), np.float32(0.95)):
        assert efficiency(3, 9, level=level).lower == efficiency(3, 9).lower
    for level in ("1sigma", "1 Sigma", "1σ", "1.0-sigma"):
        assert efficiency(3, 9, level=level).level == pytest.approx(0.682689492137)
    priors = ("Jeffreys", "0.5, 0.5", (0.5, 0.5), np.array([0.5, 0.5]))
    assert len({efficiency(3, 9, "central", prior=prior).lower for prior in priors}) == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([1, 2.5, 0.1], 9), "2.5/9 at index 1 (the first of 2 faulty bins) has a fractional"),
        ((-1, 9), "weighted"),
        (([1, np.nan], 9), "missing"),
        ((1, np.inf), "infinite"),
        ((10, 9), "Give the successes first"),
        ((1, 1e16), "limit"),
        (([1, 2], [3, 4, 5]), "shape"),
        (("many", 9), "no number"),
        ((None, 9), "missing"),
        ((1j, 9), "must be a count"),
        ((pandas.Series({"a": 1, "b": 12}), 9), "12/9 at index 'b'"),
        ((1, 9, "wilsen"), "Did you mean wilson?"),
        ((1, 9, "wald", 95), "write 0.95"),
        ((1, 9, "wald", 0.05), "write 0.95"),
        ((1, 9, "wald", 1), "1sigma"),
        ((1, 9, "wald", "9sigma"), "8 sigma at most"),
        ((1, 9, "wald", "high"), "Cannot read"),
        ((1, 9, "wald", 0.95, "jeffreys"), "uses no prior"),
        ((1, 9, "central", 0.95, "0,1"), "between"),
        ((1, 9, "central", 0.95, 2), "two shapes"),
    ],
)
def test_bad_input_names_its_cause(arguments, words):
    with pytest.raises(InputError, match=re.escape(words)):
        efficiency(*arguments)


@pytest.mark.parametrize(("k", "prior", "shapes"), [(9, None, (10, 2)), (0, "2,3", (2, 13))])
def test_rate_gives_the_posterior_and_both_errors(k, prior, shapes):
    got, law = rate(k, 10, prior=prior), stats.beta(*shapes)
    assert (got.posterior.mean, got.posterior.deviation) == pytest.approx((law.mean(), law.std()))
    p = np.linspace(0, 1, 100_001)
    assert got.posterior.mode == pytest.approx(p[law.pdf(p).argmax()], abs=1e-5)
    np.testing.assert_allclose(got.posterior.density(p[1::5000]), law.pdf(p[1::5000]), rtol=1e-11)
    assert got.binomial_error == pytest.approx(stats.binom.std(10, k / 10) / 10)
    assert got.poisson_error == pytest.approx(k**0.5 / 10)


def test_a_streamed_csv_has_every_row_once():
    frame = efficiency_table("1-260", "wilson").to_frame()
    n, k = np.tril_indices(261)
    assert list(frame) == ["method", "level", "n", "k", "estimate", "lower", "upper"]
    assert np.array_equal(frame.n, n[1:]) and np.array_equal(frame.k, k[1:])
    np.testing.assert_allclose(frame.upper, efficiency(k[1:], n[1:], "wilson").upper, rtol=1e-7)


def test_tables_refuse_what_they_cannot_hold():
    with pytest.raises(InputError, match="fewer sizes"):
        efficiency_table("1-20000")
    with pytest.raises(InputError, match="write CSV"):
        efficiency_table("1-2000").to_markdown()
    with pytest.raises(InputError, match="and not 21"):
        efficiency_table().limits(21)


def test_tables_import_neither_scipy_stats_nor_pandas():
    script = (
        "import sys, tablegen; table = tablegen.efficiency_table(3); table.to_csv();"
        "table.tables(); assert not {'pandas', 'scipy.stats'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
