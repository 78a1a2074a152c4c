"""BEST's marginal posteriors, each with its HDI."""

from typing import TYPE_CHECKING

import numpy as np

from tablegen.basics.labels import visible
from tablegen.plots.figure import new_figure
from tablegen.two_means.best import Best
from tablegen.two_means.results.means_layout import SYMBOLS, hdi_name, interval, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def best_figure(result: Best) -> "Figure":
    """A panel for each quantity. The difference also shows `mu` and the ROPE.

    Parameters
    ----------
    result : BestResult
        From `best`.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If matplotlib is not installed.

    Examples
    --------
    >>> import tablegen
    >>> from tablegen.plots.best import best_figure
    >>> figure = best_figure(tablegen.best([5.1, 4.9, 5.6, 5.8], [4.1, 4.5, 4.4, 4.0]))
    """
    estimates = result.estimates()
    order = (
        "mu1",
        "sigma1",
        "mu2",
        "sigma2",
        "difference",
        "sigma_difference",
        "effect_size",
        "nu",
    )
    names = [name for name in order if name in estimates]
    figure, axes = new_figure(len(names) // 2, 2, size=(7, 0.95 * len(names) + 0.4))
    for name, panel in zip(names, axes.flat, strict=True):
        estimate = estimates[name]
        low, high = estimate.hdi
        length = high - low
        first, last = low - 0.4 * length, high + 0.4 * length
        if estimate is result.difference:
            marks = [m for m in (result.mu, *(result.rope or ())) if abs(m - low) < 5 * length]
            first, last = min([first, *marks]) - 0.1 * length, max([last, *marks]) + 0.1 * length
            panel.axvline(result.mu, color="black", linestyle="--", linewidth=0.8)
            if result.rope:
                panel.axvspan(
                    *result.rope, zorder=1.5, fill=False, hatch="///", color="#d55e00", linewidth=0
                )
        x = np.unique(np.r_[np.linspace(first, last, 300), low, high])
        density = estimate.pdf(x)
        density /= density.max()
        panel.plot(x, density, color="black", linewidth=1)
        panel.fill_between(x, density, where=(low <= x) & (x <= high), color="#9ecae1", linewidth=0)
        group = f" ({visible(result.names[int(name[-1]) - 1])[:40]})" if name[-1].isdigit() else ""
        summary = f"mean {number(estimate.mean, length)}, HDI {interval(estimate.hdi, length)}"
        panel.set_title(f"{SYMBOLS[name].plain}{group}\n{summary}", fontsize=9, parse_math=False)
        panel.set(xlim=(first, last), ylim=(0, 1.05), yticks=[])
        panel.spines["left"].set_visible(False)
        panel.tick_params(labelsize=8)
        panel.locator_params(axis="x", nbins=6)
    key = f"Posterior densities. Shaded: the {hdi_name(result)}."
    figure.supxlabel(key + (" Hatched: the ROPE." if result.rope else ""), fontsize=9)
    return figure
