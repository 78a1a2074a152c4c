import math
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, hypergeom
from scipy.stats.contingency import odds_ratio as scipy_odds_ratio

from tablegen.numerics import hypergeometric
from tablegen.numerics.noncentral import exact_upper_tail, log_upper_tails, odds_ratio


def ways_by_total(strata):
    """The number of ways to give A each total, in integers."""
    ways = {0: 1}
    for a, n_a, b, n_b in strata:
        before, ways = ways, {}
        for x in range(max(a + b - n_b, 0), min(a + b, n_a) + 1):
            own = math.comb(n_a, x) * math.comb(n_b, a + b - x)
            for total, count in before.items():
                ways[total + x] = ways.get(total + x, 0) + count * own
    return ways


def random_strata(random):
    runs = random.integers(1, random.choice([3, 12, 70]), (random.integers(1, 9), 2))
    rates = random.beta(*[random.choice([0.1, 1])] * 2, random.choice([1, len(runs)]) * 2)
    successes = random.binomial(runs, rates.reshape(-1, 2))
    return np.column_stack([successes[:, 0], runs[:, 0], successes[:, 1], runs[:, 1]])


def log_tail(strata):
    return log_upper_tails(np.array(strata, np.int64), np.array([0, len(strata)]))[0]


def test_tails_against_integers():
    random = np.random.default_rng(0)
    groups = [random_strata(random) for _ in range(300)]
    found = log_upper_tails(np.vstack(groups), np.cumsum([0, *map(len, groups)]))
    for strata, log_value in zip(groups, found, strict=True):
        ways, seen = ways_by_total(strata.tolist()), strata[:, 0].sum()
        exact = Fraction(sum(n for total, n in ways.items() if total >= seen), sum(ways.values()))
        assert exact_upper_tail(strata) == exact
        assert log_value == pytest.approx(math.log(exact), abs=1e-10)


@pytest.mark.parametrize("tail", [0.49, 0.025, 1e-100])
def test_each_limit_leaves_its_tail_and_the_estimate_its_mean(tail):
    random = np.random.default_rng(1)
    for _ in range(60):
        strata = random_strata(random)
        ways, seen = ways_by_total(strata.tolist()), strata[:, 0].sum()

        def mean(function, odds, ways=ways):
            terms = {total: n * mpmath.mpf(odds) ** total for total, n in ways.items()}
            return float(sum(function(t) * n for t, n in terms.items()) / sum(terms.values()))

        estimate, lower, upper = odds_ratio(*strata.T, tail)
        assert (lower == 0, upper == math.inf) == (seen == min(ways), seen == max(ways))
        if lower > 0:
            assert mean(int(seen).__le__, lower) == pytest.approx(tail, rel=1e-9, abs=0)
        if upper < math.inf:
            assert mean(int(seen).__ge__, upper) == pytest.approx(tail, rel=1e-9, abs=0)
        if lower > 0 and upper < math.inf:
            assert mean(int, estimate) == pytest.approx(seen, abs=1e-9)
        elif len(ways) > 1:
            assert estimate == (0 if lower == 0 else math.inf)
        else:
            assert math.isnan(estimate)


def test_one_table_against_scipy():
    expected = scipy_odds_ratio([[700, 300], [1290, 710]])
    found = odds_ratio(700, 1000, 1290, 2000, 0.025)
    assert found == pytest.approx((expected.statistic, *expected.confidence_interval()), rel=1e-8)
    large = hypergeom.logsf(50_499, 200_000, 100_000, 100_000)
    assert log_tail([(50_500, 100_000, 49_500, 100_000)]) == pytest.approx(large, abs=1e-8)


def test_a_tail_below_the_range_of_a_float():
    expected = -40 * math.log(math.comb(200, 100))
    assert log_tail([(100, 100, 0, 100)] * 40) == pytest.approx(expected, rel=1e-13)


def test_very_many_runs_and_very_many_strata():
    table = 50_030_000, 10**8, 50_000_000, 10**8
    assert log_tail([table]) == pytest.approx(hypergeometric.log_tail(*table, 1.0), abs=1e-9)
    pairs = [(1, 1, 0, 1)] * 50_600 + [(0, 1, 1, 1)] * 49_400
    assert log_tail(pairs) == pytest.approx(binom.logsf(50_599, 100_000, 0.5), abs=1e-9)


def test_published_strata(public):
    for row in pd.read_csv(public("stratified.csv")).itertuples():
        strata = np.array([s.replace("/", " ").split() for s in row.strata.split(";")], np.int64)
        assert log_tail(strata) / math.log(10) == pytest.approx(row.log10_p_greater, rel=1e-9)
        expected = row.or_conditional_mle, row.or_lower, row.or_upper
        assert odds_ratio(*strata.T, 0.025) == pytest.approx(expected, rel=1e-8, nan_ok=True)
