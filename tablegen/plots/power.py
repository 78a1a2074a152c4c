"""Power against the runs, or against A's rate."""

from fractions import Fraction
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number
from tablegen.basics.sides import TableSide
from tablegen.basics.work import in_threads, thread_count
from tablegen.planning.question import check_rates, parse_power, parse_rates, parse_runs
from tablegen.planning.search import Design, detectable_rate
from tablegen.plots.figure import line_style, new_figure
from tablegen.plots.overlay import MOST_RUNS, Overlay, Rules, rule_label, sizes_title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Past this, the teeth of the saw are too fine to see, and only some sizes are computed.
_MOST_UNSPACED = 800
_SPACED_POINTS = 80


def power_figure(
    *rates: Number,
    p_a: Number | None = None,
    p_b: Number | None = None,
    n_a: int | str | None = None,
    n_b: int | str | None = None,
    rules: Rules = "calibrated,fisher",
    alternative: TableSide = "two-sided",
    alpha: Number = 0.05,
    power: Number = 0.8,
) -> "Figure":
    """With two rates, power against the runs. With B's rate alone, power against A's rate.

    Parameters
    ----------
    *rates, p_a, p_b : float or str, optional
        The true rates, by position or by name. A lone one is B's, and the default is 0.5.
    n_a, n_b : int, optional
        With one rate, the runs; the default is 20. With two rates, the runs grow in this ratio
        up to these; the default is somewhat more than are needed.
    rules, alternative, alpha
        As for `regions_figure`.
    power : float or str
        Marked by a line.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If a rate or a size is impossible, or past the limit of a rule.

    Examples
    --------
    >>> from tablegen.plots.power import power_figure
    >>> figure = power_figure(0.9, 0.5)
    """
    overlay, target = Overlay.checked(rules, alternative, alpha), parse_power(power)
    chances, sizes = parse_rates(rates, p_a, p_b) or [Fraction(1, 2)], parse_runs(n_a, n_b)
    check_rates(chances, overlay.alternative)
    figure, axes = new_figure()
    if len(chances) == 2:
        _against_runs(axes, overlay, float(chances[0]), float(chances[1]), sizes, target)
        subject = f"Power, $p_a$ = {float(chances[0]):g}, $p_b$ = {float(chances[1]):g}"
    else:
        sizes = sizes or (20, 20)
        _against_rate(axes, overlay, float(chances[0]), sizes, target)
        subject = f"Power, $p_b$ = {float(chances[0]):g}, {sizes_title(*sizes)}"
    axes.axhline(100 * target, color="0.7", linewidth=1, zorder=1)
    axes.set(ylim=(0, 101), ylabel="Chance of a verdict (%)")
    overlay.finish(figure, subject)
    return figure


def _against_rate(
    axes: Any, overlay: Overlay, p_b: float, sizes: tuple[int, int], target: float
) -> None:
    found = overlay.regions(*sizes)
    curves = [partial(regions.power, *sizes, p_b=p_b) for regions in found]

    def reach(end: float) -> float:
        """Where every curve has levelled off."""
        rates = (detectable_rate(curve, p_b, end, max(target, 0.999)) for curve in curves)
        return max((end if p is None else p for p in rates), key=lambda p: abs(p - p_b))

    low, high = reach(0.0) if overlay.alternative == "two-sided" else p_b, reach(1.0)
    rates = np.union1d(np.linspace(low, high, 300), [p_b]) if low < high else np.linspace(0, 1, 300)
    for index, (curve, rule) in enumerate(zip(curves, overlay.rules, strict=True)):
        powers = [100 * curve(p) for p in rates]
        axes.plot(rates, powers, linewidth=1.2, label=rule_label(rule), **line_style(index))
    axes.set(xlim=(rates[0], rates[-1]), xlabel="True rate of A, $p_a$")


def _against_runs(
    axes: Any,
    overlay: Overlay,
    p_a: float,
    p_b: float,
    sizes: tuple[int, int] | None,
    target: float,
) -> None:
    ratio = Fraction(*sizes[::-1]) if sizes else Fraction(1)
    designs = [Design(rule, overlay.alternative, overlay.alpha, ratio) for rule in overlay.rules]
    if sizes is None:
        limit = min(MOST_RUNS, *(rule.most_runs for rule in overlay.rules))
        if (estimate := designs[0].estimate(p_a, p_b, target)) > limit:
            raise InputError(
                f"The runs needed for that power are past this figure's limit of {limit:,}. Give "
                f"the last number of runs to draw as {option('n_a')}."
            )
        sizes = (min(ceil(1.5 * estimate) + 15, limit),) * 2
    overlay.check_runs(max(sizes))
    step = 1 if sizes[0] <= _MOST_UNSPACED else sizes[0] // _SPACED_POINTS
    runs = range(sizes[0], 0, -step)[::-1]
    for index, design in enumerate(designs):
        power_at = partial(design.power_at, p_a=p_a, p_b=p_b)
        powers = [100 * x for x in in_threads(power_at, runs, thread_count(None), design.rule.name)]
        style = line_style(index) | {"marker": "." if sizes[0] <= 40 else "", "markersize": 4}
        axes.plot(runs, powers, linewidth=1.2, label=rule_label(overlay.rules[index]), **style)
    label = (
        "Runs of each method"
        if ratio == 1
        else f"Runs of A, with {float(ratio):.3g} times as many of B"
    )
    axes.set(xlim=(0, None), xlabel=label + (f" (drawn in steps of {step})" if step > 1 else ""))
    axes.locator_params(axis="x", integer=True)
