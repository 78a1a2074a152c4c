"""The toy Monte Carlo of K/N, over the exact law and the normal law that the error implies."""

from collections.abc import Sequence
from math import pi, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import Number, parse_chance, whole_number
from tablegen.one_rate.toy import Toy, simulate
from tablegen.plots.figure import line_style
from tablegen.plots.panels import new_panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TRIALS = 10**6
MOST_EXPERIMENTS = 10**9
MOST_PANELS = 12


def toy_figure(n: Number, rates: Sequence[Number], experiments: Number, seed: Number) -> "Figure":
    """A panel for each true rate."""
    n = whole_number(n, "n", least=1, most=MOST_TRIALS)
    experiments = whole_number(experiments, "experiments", least=1, most=MOST_EXPERIMENTS)
    seed = whole_number(seed, "seed")
    if len(rates) > MOST_PANELS:
        raise InputError(f"{len(rates)} rates are past the limit of {MOST_PANELS}. Give fewer.")
    true_rates = [float(parse_chance(rate, "p")) for rate in rates]
    figure, panels = new_panels(len(rates))
    for axes, p in zip(panels, true_rates, strict=True):
        _draw(axes, simulate(n, p, experiments, seed))
    figure.suptitle(f"{experiments:,} experiments of {n:,} trials, seed {seed}", size="medium")
    figure.supylabel("Share of experiments", size="medium")
    entries = panels[0].get_legend_handles_labels()
    figure.legend(*entries, frameon=False, loc="outside lower center", ncols=3, fontsize="small")
    return figure


def _draw(axes: Any, toy: Toy) -> None:
    n, error = toy.n, toy.binomial_error
    edges = (np.append(toy.counts, toy.counts[-1] + 1) - 0.5) / n
    axes.stairs(toy.simulated, edges, fill=True, color="0.8", label="Simulated")
    size = 4 if len(toy.counts) < 40 else 2
    axes.plot(toy.counts / n, toy.exact, "k.", markersize=size, zorder=3, label="Exact law")
    if error * n > 0.1:
        x = np.linspace(toy.p - 4 * error, toy.p + 4 * error, 300)
        normal = np.exp(-(((x - toy.p) / error) ** 2) / 2) / (n * error * sqrt(2 * pi))
        axes.plot(x, normal, linewidth=1, label="Normal, binomial error", **line_style(1))
    axes.set_title(
        f"$p$ = {toy.p:g}, binomial error {error:.3g}\n"
        f"mean {toy.mean:.4g}, deviation {toy.deviation:.3g}",
        size="small",
    )
    axes.set(xlabel="$K/N$", ylim=(0, None))
    axes.locator_params(axis="x", nbins=5)
