"""The sieve against scipy's binomial law, and against the search for the supremum."""

import numpy as np
import pytest
from scipy.stats import binom

from tablegen.numerics import sieve as sieves
from tablegen.numerics.staircase_size import highest_point

SIZES = [2, 3, 7, 8, 15, 16, 33, 59, 64, 65, 80, 127, 199, 260, 1031, 6000]


def some_h(rng, n, symmetric):
    h = rng.uniform(size=n + 1) ** 3
    return h + h[::-1] if symmetric else h


@pytest.mark.parametrize("symmetric", [False, True])
def test_the_nodes_follow_changes_to_h(symmetric):
    rng, sieve = np.random.default_rng(1), sieves.new_sieve(SIZES[-1])
    for n in SIZES:
        shape, h = sieves.lay_out(sieve, n, symmetric), sieve.h[: n + 1]
        h[:] = some_h(rng, n, symmetric)
        sieves.forget(sieve, shape)
        for _ in range(3):
            sieves.screen(sieve, shape, 10.0)
            nodes = sieve.nodes[:, : shape.nodes]
            p, k = nodes[sieves._P, :, None], np.arange(n + 1)
            assert [p[0, 0], p[-1, 0]] == pytest.approx([0, 0.5 if symmetric else 1], abs=1e-12)
            assert nodes[sieves._HEIGHT] == pytest.approx(binom.pmf(k, n, p) @ h, abs=1e-12)
            slopes = n * binom.pmf(k[:-1], n - 1, p) @ np.diff(h)
            assert nodes[sieves._SLOPE] == pytest.approx(slopes, abs=1e-12 * n)
            h[rng.integers(n + 1, size=3)] *= 1.5


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_level_just_off_the_supremum_is_placed(symmetric):
    rng, sieve = np.random.default_rng(2), sieves.new_sieve(SIZES[-1])
    for n in SIZES:
        shape, h = sieves.lay_out(sieve, n, symmetric), sieve.h[: n + 1]
        h[:] = some_h(rng, n, symmetric) * np.sin(np.linspace(0, np.pi, n + 1))
        sieves.forget(sieve, shape)
        top = highest_point(h, 0.0, 1.0, 0.0)[0]
        assert sieves.screen(sieve, shape, top * (1 + 1e-8)) <= top * (1 + 1e-10)
        level = top * (1 - 1e-8)
        assert level * (1 + 1e-9) < sieves.screen(sieve, shape, level) <= top * (1 + 1e-10)
