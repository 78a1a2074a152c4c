"""The posterior density of a rate."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import Number
from tablegen.one_rate.results.rate import rate
from tablegen.one_rate.settings import PriorLike
from tablegen.plots.figure import line_style, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CURVES = 30


def posterior_figure(
    observed: Sequence[tuple[int, int]], method: str, level: Number, prior: PriorLike
) -> "Figure":
    """A curve for each (k, n), shaded over its interval."""
    if len(observed) > MOST_CURVES:
        raise InputError(f"{len(observed)} rates are past the limit of {MOST_CURVES}. Give fewer.")
    results = [rate(k, n, method, level, prior) for k, n in observed]
    recipe = results[0].recipes[0]
    figure, axes = new_figure()
    start, stop, height = 1.0, 0.0, 0.0
    for index, result in enumerate(results):
        posterior, style = result.posterior, line_style(index)
        lower, upper = recipe.interval(result.k, result.n)
        left = max(min(posterior.mean - 6 * posterior.deviation, lower), 0.0)
        right = min(max(posterior.mean + 6 * posterior.deviation, upper), 1.0)
        p = np.union1d(np.linspace(left, right, 600), [lower, upper])
        p = p[(p > 1e-300) & (p < 1)]
        density = posterior.density(p)
        axes.plot(p, density, label=f"{result.k}/{result.n}", **style)
        inside = (p >= lower) & (p <= upper)
        axes.fill_between(p[inside], density[inside], color=style["color"], alpha=0.15, linewidth=0)
        # A density that is infinite at an edge would flatten the rest.
        peak = density.max() if min(posterior.a, posterior.b) >= 1 else 1.5 / posterior.deviation
        start, stop, height = min(start, left), max(stop, right), max(height, peak)
    axes.set(xlim=(start, stop), ylim=(0, 1.05 * height), xlabel="True rate $p$")
    axes.set_ylabel(f"Posterior density, {recipe.prior.name} prior")
    axes.set_title(f"Shaded: {recipe.method.title} interval at {recipe.level}", size="medium")
    figure.legend(
        title="$K/N$", frameon=False, loc="outside right upper", ncols=1 + len(results) // 16
    )
    return figure
