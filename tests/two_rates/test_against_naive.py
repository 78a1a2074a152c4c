from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import tablegen
from tablegen.two_rates.rules import RULES
from tests import naive, stress

SIZES = [*product(range(1, 6), repeat=2), (7, 7), (8, 3), (2, 11)]
CASES = [
    (name, side)
    for name, rule in RULES.items()
    for side in ("greater", "two-sided")
    if side in rule.alternatives and name != "optimal"
]


def as_set(rejected):
    return set(map(tuple, np.argwhere(rejected).tolist()))


@pytest.mark.parametrize(("name", "side"), CASES)
def test_regions_and_sizes(name, side):
    # 1/16 and 1/4 are sizes that small regions hit exactly; at 0.45 the direction matters.
    for alpha, (n_a, n_b) in product(["0.05", "0.0625", "0.25", "0.45", "0.001"], SIZES):
        table = tablegen.critical_values(name, n_a, n_b, alpha, side)
        expected = naive.region(name, side, Fraction(alpha), n_a, n_b)
        assert as_set(table.rejected(n_a, n_b)) == expected, (alpha, n_a, n_b)
        size = naive.size(expected, n_a, n_b)
        assert table.true_size(n_a, n_b) == pytest.approx(float(size), rel=1e-9, abs=0)
        over = size > Fraction(alpha) * (1 + naive.TIE)
        assert table.regions().exceeds_level(n_a, n_b) == over
        average = float(naive.average_power(expected, n_a, n_b))
        assert table.average_power(n_a, n_b) == pytest.approx(average, rel=1e-12)


@pytest.mark.parametrize(("name", "side"), [x for x in CASES if RULES[x[0]].has_pvalue])
def test_every_pvalue(name, side):
    for n_a, n_b in SIZES:
        listed = tablegen.values(name, n_a, n_b, side).to_frame().pvalue
        for (a, b), found in zip(naive.outcomes(n_a, n_b), listed, strict=True):
            expected = pytest.approx(float(naive.value(name, side, a, n_a, b, n_b)), rel=1e-9)
            assert found == expected, (a, n_a, b, n_b)
            assert tablegen.compare(a, n_a, b, n_b, name, side).pvalue == expected
            if side == "greater":
                assert tablegen.compare(b, n_b, a, n_a, name, "less").pvalue == expected


def test_every_max_s():
    for n_a, n_b in [*SIZES, (12, 9)]:
        expected = [float(naive.max_s(a, n_a, b, n_b)) for a, b in naive.outcomes(n_a, n_b)]
        found = tablegen.max_s(np.arange(n_a + 1)[:, None], n_a, np.arange(n_b + 1), n_b)
        np.testing.assert_allclose(found.ravel(), expected, rtol=1e-12)


@pytest.mark.parametrize("seed", range(2))
def test_levels_beside_a_cells_own_value(seed):
    checked, regions = stress.check(4000, seed, most=9)
    assert checked >= 4000 and regions > 50
