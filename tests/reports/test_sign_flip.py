import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from tablegen.reports import sign_flip
from tablegen.reports.sign_flip import SignFlip


def exact_pvalue(a, n_a, b, n_b):
    rows = zip(a.tolist(), n_a.tolist(), b.tolist(), n_b.tolist(), strict=True)
    leads = [Fraction(x, m) - Fraction(y, n) for x, m, y, n in rows]
    unit = math.lcm(*(lead.denominator for lead in leads))
    ways = Counter({0: 1})
    for lead in (int(lead * unit) for lead in leads):
        before, ways = ways, Counter()
        for total, count in before.items():
            ways[total + lead] += count
            ways[total - lead] += count
    seen = int(sum(leads) * unit)
    return Fraction(sum(n for total, n in ways.items() if total >= seen), 2 ** len(leads))


def items(random, count, samples, rates=None):
    n_a, n_b = random.choice(samples, (2, count))
    p_a, p_b = rates or random.random(2)
    return random.binomial(n_a, p_a), n_a, random.binomial(n_b, p_b), n_b


@pytest.mark.parametrize(
    "count, samples, trials",
    [
        (6, [1, 2, 3], 100),
        (12, [27, 28, 29, 30, 31], 20),
        (13, range(400, 500), 10),  # The leads have no common unit that fits 64 bits.
        (60, [4, 5], 20),
        (450, [3], 6),
    ],
)
def test_against_integers(count, samples, trials):
    random = np.random.default_rng(count)
    for _ in range(trials):
        counts = items(random, count, samples)
        found, exact = SignFlip(*counts), exact_pvalue(*counts)
        log_exact = math.log(exact.numerator) - math.log(exact.denominator)
        assert found.log_pvalue == pytest.approx(log_exact, abs=1e-10)
        assert found.rejects(exact)
        assert not found.rejects(exact * (1 - Fraction(1, 10**30)))


@pytest.mark.parametrize("rates", [(0.5, 0.5), (0.55, 0.5), (0.9, 0.2), (0.2, 0.3), (0.97, 0.3)])
def test_the_inversion_against_counting(rates, monkeypatch):
    counts = items(np.random.default_rng(2), 900, [2, 3, 4, 5, 6], rates)
    inverted = SignFlip(*counts).log_pvalue
    monkeypatch.setattr(sign_flip, "_COUNTED", 1000)
    assert inverted == pytest.approx(SignFlip(*counts).log_pvalue, abs=1e-10)


@pytest.mark.parametrize("wins, losses", [(8, 1), (7600, 7400), (15_000, 0), (14_999, 1), (0, 0)])
def test_one_sample_is_mcnemar(wins, losses):
    a = np.repeat([1, 0, 1], [wins, losses, 5])
    b = np.repeat([0, 1, 1], [wins, losses, 5])
    ones, pairs = np.ones_like(a), wins + losses
    expected = np.logaddexp.reduce(binom.logpmf(np.arange(losses + 1), pairs, 0.5))
    assert SignFlip(a, ones, b, ones).log_pvalue == pytest.approx(expected, abs=1e-9)


def test_rounded_leads_keep_the_level_and_nearly_the_pvalue(monkeypatch):
    a, n_a, b, n_b = items(np.random.default_rng(3), 9, range(20, 60), (0.6, 0.5))
    monkeypatch.setattr(sign_flip, "_LISTED", 0)
    assert math.exp(SignFlip(a, n_a, b, n_b).log_pvalue) == pytest.approx(
        exact_pvalue(a, n_a, b, n_b), abs=1 / 512
    )
    monkeypatch.setattr(sign_flip, "_ROUNDED_SUMS", 20)
    found = np.sort(
        [
            SignFlip(*np.where(flips, [a, n_a, b, n_b], [b, n_b, a, n_a])).log_pvalue
            for flips in product([True, False], repeat=9)
        ]
    )
    assert (np.arange(1, 513) / 512 <= np.exp(found) + 1e-12).all()
