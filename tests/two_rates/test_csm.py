from math import log

import pytest

import tablegen


@pytest.mark.parametrize(("n_a", "n_b"), [(1000, 1000), (700, 900)])
def test_the_order_starts_below_the_range_of_a_float(n_a, n_b):
    """The first outcome's size is p^n_a (1 − p)^n_b at the pooled rate."""
    n, result = n_a + n_b, tablegen.compare(n_a, n_a, 0, n_b, "csm", "greater")
    assert result.log_pvalue == pytest.approx(n_a * log(n_a / n) + n_b * log(n_b / n), rel=1e-12)


@pytest.mark.parametrize(("n_a", "n_b"), [(350, 350), (40, 1000)])
def test_the_last_p_value_of_a_large_region_is_its_true_size(n_a, n_b):
    table = tablegen.critical_values("csm", n_a, n_b)
    edge = [(a, b) for a, b in enumerate(table.b_max(n_a, n_b)) if b >= 0]
    a, b = zip(*edge, strict=True)
    largest = tablegen.compare(a, n_a, b, n_b, "csm", "greater").pvalue.max()
    assert 0.049 < largest <= 0.05
    assert largest == pytest.approx(table.true_size(n_a, n_b), rel=1e-9)
