import numpy as np
import pytest
from scipy.stats import beta

from tablegen import efficiency, efficiency_table
from tablegen.plots.belt import belt_figure, coverage_figure
from tablegen.plots.posterior import posterior_figure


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
