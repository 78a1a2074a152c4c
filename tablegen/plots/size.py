"""The chance of a false verdict, against the common rate."""

from math import isqrt
from typing import TYPE_CHECKING

import numpy as np

from tablegen.basics.inputs import Number
from tablegen.basics.sides import TableSide
from tablegen.numerics.staircase_size import highest_point
from tablegen.planning.question import parse_runs
from tablegen.plots.figure import line_style, new_figure
from tablegen.plots.overlay import Overlay, Rules, sizes_title
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.results.wording import size_text
from tablegen.two_rates.size import conditional_chances

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def size_figure(
    n_a: int | str | None = None,
    n_b: int | str | None = None,
    rules: Rules = "calibrated,taillard,fisher",
    alternative: TableSide = "two-sided",
    alpha: Number = 0.05,
) -> "Figure":
    """Each rule's chance of rejecting equal rates. A dot marks its greatest, the true size.

    Parameters
    ----------
    n_a, n_b, rules, alternative, alpha
        As for `regions_figure`.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If a size is past the limit of a rule.

    Examples
    --------
    >>> from tablegen.plots.size import size_figure
    >>> figure = size_figure(14, 12, "taillard,calibrated", "greater")
    """
    overlay, sizes = Overlay.checked(rules, alternative, alpha), parse_runs(n_a, n_b) or (10, 10)
    found = overlay.regions(*sizes)
    figure, axes = new_figure()
    # Even in arcsin √p, as the curves' ripples are.
    grid = np.sin(np.linspace(0, np.pi / 2, 200 + 12 * isqrt(sum(sizes)))) ** 2
    for index, regions in enumerate(found):
        style, peak = line_style(index), _worst_rate(regions, *sizes)
        rates = np.union1d(grid, [peak])
        chances = [100 * regions.power(*sizes, p, p) for p in rates]
        label = f"{regions.rule.name}: true size {size_text(regions, *sizes)}"
        axes.plot(rates, chances, linewidth=1.2, label=label, **style)
        axes.plot(peak, max(chances), "o", markersize=4, color=style["color"], clip_on=False)
    level = 100 * float(overlay.alpha)
    axes.axhline(level, color="0.7", linewidth=2, zorder=1)
    axes.text(1.01, level, "α", transform=axes.get_yaxis_transform(), va="center")
    axes.set(xlim=(0, 1), xlabel="Common rate $p$", ylabel="Chance of a false verdict (%)")
    axes.set_ylim(0, 1.06 * max(level, axes.dataLim.ymax))
    overlay.finish(figure, f"Size, {sizes_title(*sizes)}")
    return figure


def _worst_rate(regions: Regions, n_a: int, n_b: int) -> float:
    b_max, also = regions.b_max(n_a, n_b), regions.also_b(n_a, n_b)
    if b_max[-1] < 0:
        return 0.5
    h, _ = conditional_chances(b_max, n_b, regions.two_sided, also)
    return float(highest_point(h, 0.0, 1.0, 0.0)[1])
