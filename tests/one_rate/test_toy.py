import numpy as np
import pytest
from scipy.stats import binom

from tablegen.one_rate.toy import simulate


@pytest.mark.parametrize("p", [0, 0.005, 0.5, 1])
def test_the_simulation_follows_the_exact_law(p):
    experiments = 1_200_000
    toy = simulate(400, p, experiments, seed=0)
    np.testing.assert_allclose(toy.exact, binom.pmf(toy.counts, 400, p), atol=1e-13)
    assert toy.simulated.sum() == pytest.approx(1)
    assert (abs(toy.simulated - toy.exact) < 5 * np.sqrt(toy.exact / experiments) + 2e-6).all()
    assert toy.mean == pytest.approx(p, abs=1e-4)
    assert toy.deviation == pytest.approx(toy.binomial_error, rel=0.005)


def test_the_seed_fixes_the_draws():
    first, again, other = (simulate(20, 0.3, 1000, seed).simulated for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
