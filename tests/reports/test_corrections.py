import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from tablegen.reports.corrections import CORRECTIONS, correct

ALPHA = Fraction(1, 20)


def by_definition(p, correction):
    ordered, m = sorted(p), len(p)
    if correction == "holm":
        return [min(1, max((m - i) * q for i, q in enumerate(ordered) if q <= x)) for x in p]
    if correction == "bh":
        return [min(m * q / (i + 1) for i, q in enumerate(ordered) if q >= x) for x in p]
    return p


def corrected(p, family, correction):
    logs = np.array([math.log(x) for x in p])
    return correct(logs, np.array(family), correction, ALPHA, lambda i, level: p[i] <= level)


# Multiples of 1/240 often fall exactly on a threshold.
P = st.lists(st.integers(1, 14) | st.integers(1, 240), min_size=1, max_size=6)


@pytest.mark.parametrize("correction", CORRECTIONS)
@given(st.lists(P, min_size=1, max_size=3))
def test_against_the_definition_in_fractions(correction, numerators):
    families = [[Fraction(k, 240) for k in family] for family in numerators]
    numbers = [2 * i for i, family in enumerate(families) for _ in family]
    adjusted, significant = corrected([p for f in families for p in f], numbers, correction)
    expected = [p for family in families for p in by_definition(family, correction)]
    assert np.exp(adjusted) == pytest.approx([float(p) for p in expected], rel=1e-12)
    assert significant.tolist() == [p <= ALPHA for p in expected]


@pytest.mark.parametrize("excess, passes", [(0, True), (Fraction(1, 10**30), False)])
def test_a_difference_that_floats_cannot_see(excess, passes):
    p = [ALPHA / 3 + excess, Fraction(1, 50), Fraction(1, 2)]
    assert corrected(p, [0, 0, 0], "holm")[1].tolist() == [passes, passes, False]


def test_against_scipy():
    p = np.random.default_rng(0).random(200) ** 3
    adjusted, _ = corrected(p, [0] * 200, "bh")
    assert np.exp(adjusted) == pytest.approx(false_discovery_control(p), rel=1e-12)
