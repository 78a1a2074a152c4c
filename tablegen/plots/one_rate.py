"""The figures of one rate."""

from collections.abc import Sequence
from contextlib import suppress
from math import pi, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number, listed, parse_chance, whole_number
from tablegen.basics.labels import visible
from tablegen.one_rate.coverage import coverage_curve, least_coverage
from tablegen.one_rate.methods import MethodName, parse_recipes
from tablegen.one_rate.results.efficiency import Efficiency
from tablegen.one_rate.results.rate import rate
from tablegen.one_rate.results.rounding import coverage_text
from tablegen.one_rate.settings import PriorLike
from tablegen.one_rate.toy import Toy, simulate
from tablegen.plots.figure import line_style, new_figure, new_panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TRIALS = 100_000
MOST_CURVES = 30
MOST_TOY_TRIALS = 10**6
MOST_EXPERIMENTS = 10**9
MOST_PANELS = 12


def efficiency_figure(
    result: Efficiency, edges: ArrayLike | None = None, xlabel: str | None = None
) -> "Figure":
    """Each bin's estimate and interval.

    Parameters
    ----------
    result : Efficiency
        From `efficiency`, for one row of bins. Empty bins are left out.
    edges : array_like, optional
        Of the bins. By default they are the histograms' own, or else the bins are numbered.
    xlabel : str, optional
        What the bins divide.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If the bins have several axes, or the edges do not fit them.

    Examples
    --------
    >>> import tablegen
    >>> from tablegen.plots.one_rate import efficiency_figure
    >>> figure = efficiency_figure(tablegen.efficiency([2, 19], [40, 35]), edges=[0, 10, 20])
    """
    estimate, lower, upper = np.atleast_1d(result.estimate, result.lower, result.upper)
    if estimate.ndim > 1:
        raise InputError(f"The figure has one axis, but the bins have shape {estimate.shape}.")
    edges = result.edges if edges is None else edges
    ends = _edges(np.arange(len(estimate) + 1) - 0.5 if edges is None else edges, len(estimate))
    filled = ~np.isnan(estimate)
    left, right = ends[:-1][filled], ends[1:][filled]
    figure, axes = new_figure()
    axes.vlines((left + right) / 2, lower[filled], upper[filled], "black", linewidth=1)
    axes.hlines(estimate[filled], left, right, "0.5", linewidth=0.8)
    axes.plot((left + right) / 2, estimate[filled], "ko", markersize=4 if len(left) < 60 else 2)
    axes.set(xlim=ends[[0, -1]], ylabel="Efficiency")
    axes.set_xlabel(visible(xlabel or ("Bin" if edges is None else "")), parse_math=False)
    axes.locator_params(axis="x", integer=edges is None, min_n_ticks=1)
    axes.set_title(result.title, size="medium", wrap=True)
    return figure


def _edges(edges: ArrayLike, bins: int) -> np.ndarray:
    with suppress(TypeError, ValueError):
        ends = np.asarray(edges, float)
        if ends.shape == (bins + 1,) and np.isfinite(ends).all() and (np.diff(ends) > 0).all():
            return ends
    raise InputError(f"For {bins} bins, give {bins + 1} rising numbers in {option('edges')}.")


def belt_figure(
    n: Number = 20,
    methods: str | Sequence[MethodName] = "clopper-pearson",
    level: Number = 0.95,
    prior: PriorLike = None,
) -> "Figure":
    """The interval for every count of successes.

    Parameters
    ----------
    n : int
        The trials.
    methods : str or list
        Methods of `efficiency`, as a list or with commas.
    level, prior
        As for `efficiency`.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If n is over 100,000.

    Examples
    --------
    >>> from tablegen.plots.one_rate import belt_figure
    >>> figure = belt_figure(10, "feldman-cousins,wald")
    """
    n = whole_number(n, "n", least=1, most=MOST_TRIALS)
    recipes = parse_recipes(listed(methods), level, prior)
    figure, axes = new_figure(size=(6, 4.5))
    steps = np.repeat(np.arange(n + 2) - 0.5, 2)[1:-1]
    for index, recipe in enumerate(recipes):
        lower, upper = recipe.belt(n)
        # One closed outline: along the upper limits and back along the lower ones.
        x, y = np.append(steps, steps[::-1]), np.append(upper, lower[::-1]).repeat(2)
        axes.plot(
            np.append(x, x[0]),
            np.append(y, y[0]),
            linewidth=1,
            label=recipe.label,
            **line_style(index),
        )
        if index == 0:
            axes.fill_between(steps, lower.repeat(2), upper.repeat(2), color="0.92", linewidth=0)
    dots = {"marker": ".", "linestyle": ""} if n <= 50 else {"linewidth": 0.6}
    axes.plot(np.arange(n + 1), np.arange(n + 1) / n, color="0.4", label="$K/N$", **dots)
    axes.set(xlabel="Successes $K$", ylabel="True rate $p$")
    axes.margins(0.02)
    axes.locator_params(axis="x", integer=True)
    axes.set_title(f"Intervals at {recipes[0].level}, $N = {n}$", size="medium")
    if len(recipes) == 1:
        axes.legend(frameon=False, loc="upper left" if n >= 20 else "best", fontsize="small")
    else:
        figure.legend(frameon=False, loc="outside lower center", ncols=2, fontsize="small")
    return figure


def coverage_figure(
    n: Number = 20,
    methods: str | Sequence[MethodName] = "clopper-pearson,wilson,wald,shortest",
    level: Number = 0.95,
    prior: PriorLike = None,
) -> "Figure":
    """How often each method's interval holds the true rate, exactly.

    Parameters
    ----------
    n, methods, level, prior
        As for `belt_figure`.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If n is over 100,000.

    Examples
    --------
    >>> from tablegen.plots.one_rate import coverage_figure
    >>> figure = coverage_figure(10, "wilson")
    """
    n = whole_number(n, "n", least=1, most=MOST_TRIALS)
    recipes = parse_recipes(listed(methods), level, prior)
    nominal = recipes[0].level
    figure, panels = new_panels(len(recipes))
    # Coverage that falls to 0 at the edges would leave the rest unreadable; titles give the least.
    bottom = 100 * max(1 - 5 * nominal.alpha, 0)
    for axes, recipe in zip(panels, recipes, strict=True):
        belt = recipe.belt(n)
        p, coverage = coverage_curve(*belt)
        axes.plot(p, 100 * coverage, linewidth=0.7, **line_style(0))
        axes.axhline(100 * nominal.value, linewidth=1, **line_style(1))
        least = coverage_text(least_coverage(*belt), nominal)
        axes.set_title(f"{recipe.label}: least {least}", size="small")
        axes.set(xlim=(0, 1), ylim=(bottom, 100 + (100 - bottom) / 50))
        axes.ticklabel_format(axis="y", useOffset=False)
    figure.suptitle(f"Exact coverage at $N = {n}$; the dashed line is {nominal}", size="medium")
    figure.supxlabel("True rate $p$", size="medium")
    figure.supylabel("Coverage (%)", size="medium")
    return figure


def posterior_figure(
    observed: Sequence[tuple[int, int]],
    method: MethodName = "shortest",
    level: Number = 0.95,
    prior: PriorLike = None,
) -> "Figure":
    """The posterior density of each rate, shaded over its interval.

    Parameters
    ----------
    observed : list of (k, n)
        Successes and trials.
    method, level, prior
        As for `efficiency`.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If a count is impossible, or there are over 30 rates.

    Examples
    --------
    >>> from tablegen.plots.one_rate import posterior_figure
    >>> figure = posterior_figure([(0, 10), (3, 10)], level="1sigma")
    """
    _check_count(observed, MOST_CURVES)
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


def toy_figure(
    n: Number = 400,
    rates: str | Sequence[Number] = (0.5, 0.25, 0.1, 0.005),
    experiments: Number = 10**6,
    seed: Number = 0,
) -> "Figure":
    """A simulation of K/N, over the exact law and the normal law that the error implies.

    Parameters
    ----------
    n : int
        The trials in one experiment.
    rates : str or list
        The true rates, with a panel for each.
    experiments, seed : int
        The draws for each rate, and their seed.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If there are over 12 rates, 1e6 trials or 1e9 experiments.

    Examples
    --------
    >>> from tablegen.plots.one_rate import toy_figure
    >>> figure = toy_figure(10, [0.5], experiments=1000)
    """
    n = whole_number(n, "n", least=1, most=MOST_TOY_TRIALS)
    experiments = whole_number(experiments, "experiments", least=1, most=MOST_EXPERIMENTS)
    seed = whole_number(seed, "seed")
    true_rates = [float(parse_chance(p, "p")) for p in listed(rates)]
    _check_count(true_rates, MOST_PANELS)
    figure, panels = new_panels(len(true_rates))
    for axes, p in zip(panels, true_rates, strict=True):
        _draw_toy(axes, simulate(n, p, experiments, seed))
    figure.suptitle(f"{experiments:,} experiments of {n:,} trials, seed {seed}", size="medium")
    figure.supylabel("Share of experiments", size="medium")
    entries = panels[0].get_legend_handles_labels()
    figure.legend(*entries, frameon=False, loc="outside lower center", ncols=3, fontsize="small")
    return figure


def _check_count(rates: Sequence[object], most: int) -> None:
    if not 1 <= len(rates) <= most:
        raise InputError(f"The figure takes from 1 to {most} rates, not {len(rates)}.")


def _draw_toy(axes: Any, toy: Toy) -> None:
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
