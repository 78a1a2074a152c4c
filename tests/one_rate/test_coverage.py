import numpy as np
import pytest

from tablegen import efficiency_table
from tablegen.one_rate.coverage import coverage_curve
from tablegen.one_rate.methods import METHODS
from tests.one_rate import naive


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("level", ["1sigma", 0.95])
def test_least_coverage_is_approached_and_never_passed(method, level):
    table = efficiency_table("1-12,37", method, level)
    for n in table.sizes:
        lower, upper = table.limits(n)
        ends = np.concatenate([lower, upper])
        p = np.concatenate([ends - 1e-10, ends + 1e-10, np.random.default_rng(n).random(2000)])
        found = naive.coverage(lower, upper, p[(p > 0) & (p < 1)]).min()
        assert table.least_coverage(n) == pytest.approx(found, abs=1e-7)


@pytest.mark.parametrize("method", [name for name in METHODS if METHODS[name].holds_level])
@pytest.mark.parametrize("level", [0.5, 0.75, 0.9, 0.95, 0.99, 0.999999])
def test_exact_methods_hold_their_level(method, level):
    table = efficiency_table("1-100,1000,3001", method, level)
    assert min(map(table.least_coverage, table.sizes)) >= level - 1e-10 * (1 - level) - 3e-16


def test_posterior_mass_is_not_coverage():
    assert efficiency_table(10, "shortest", "1sigma").least_coverage(10) == pytest.approx(
        0.387, abs=5e-4
    )


def test_the_curve_has_both_sides_of_each_jump():
    lower, upper = efficiency_table(9, "wilson").limits(9)
    p, coverage = coverage_curve(lower, upper)
    sides = np.resize([1e-11, -1e-11], len(p))
    np.testing.assert_allclose(coverage, naive.coverage(lower, upper, p + sides), atol=1e-8)
