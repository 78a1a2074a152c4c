import numpy as np
import pytest
from scipy.stats import beta

from tablegen import efficiency, efficiency_table
from tablegen.plots.one_rate import (
    belt_figure,
    coverage_figure,
    efficiency_figure,
    posterior_figure,
)


def test_the_posterior_is_shaded_over_its_interval():
    (axes,) = posterior_figure([(9, 10)], "shortest", "1sigma", None).axes
    p, density = axes.lines[0].get_data()
    np.testing.assert_allclose(density, beta.pdf(p, 10, 2), rtol=1e-10)
    shaded = axes.collections[0].get_paths()[0].vertices[:, 0]
    interval = efficiency(9, 10, "shortest", "1sigma")
    assert (shaded.min(), shaded.max()) == (interval.lower, interval.upper)


def test_the_belt_outlines_every_interval():
    (axes,) = belt_figure(7, ["blaker"], 0.9, None).axes
    corners = set(map(tuple, axes.lines[0].get_xydata()))
    for limits in efficiency_table(7, "blaker", 0.9).limits(7):
        assert {(k + side, limits[k]) for k in range(8) for side in (-0.5, 0.5)} <= corners


def test_the_coverage_curve_reaches_the_least_coverage():
    (axes,) = coverage_figure(12, ["wilson"], 0.95, None).axes
    least = efficiency_table(12, "wilson").least_coverage(12)
    assert axes.lines[0].get_ydata().min() == pytest.approx(100 * least)


def test_each_filled_bin_has_its_interval_at_its_middle():
    result = efficiency([1.5, 0, 4], [3, 0, 4], sumw2=([1, 0, 2], [2, 0, 2]))
    (axes,) = efficiency_figure(result, [0, 2, 3, 7]).axes
    assert [bar.tolist() for bar in axes.collections[0].get_segments()] == [
        [[x, result.lower[i]], [x, result.upper[i]]] for i, x in ((0, 1), (2, 5))
    ]
    assert "approximate" in axes.get_title()
