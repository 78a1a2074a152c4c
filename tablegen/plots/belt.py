"""The intervals for every K at one N, and how often they hold the true rate."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from tablegen.basics.inputs import Number, whole_number
from tablegen.one_rate.coverage import coverage_curve, least_coverage
from tablegen.one_rate.methods import parse_recipes
from tablegen.one_rate.results.limit_digits import coverage_text
from tablegen.one_rate.settings import PriorLike
from tablegen.plots.figure import line_style, new_figure
from tablegen.plots.panels import new_panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TRIALS = 100_000


def belt_figure(n: Number, methods: Sequence[str], level: Number, prior: PriorLike) -> "Figure":
    n = whole_number(n, "n", least=1, most=MOST_TRIALS)
    recipes = parse_recipes(methods, level, prior)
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


def coverage_figure(n: Number, methods: Sequence[str], level: Number, prior: PriorLike) -> "Figure":
    n = whole_number(n, "n", least=1, most=MOST_TRIALS)
    recipes = parse_recipes(methods, level, prior)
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
