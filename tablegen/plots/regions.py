"""The rejection regions of several rules, overlaid."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number
from tablegen.basics.sides import TableSide
from tablegen.paired.mcnemar import most_losses
from tablegen.planning.question import parse_runs
from tablegen.plots.figure import line_style, new_figure
from tablegen.plots.overlay import Overlay, Rules, rule_label, sizes_title
from tablegen.two_rates.outcomes import Outcome
from tablegen.two_rates.peak import checked_outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Past this many runs the edges run together, and a second panel magnifies them.
_MOST_DOTTED = 40
_SEEN: dict[str, Any] = {"marker": "*", "ms": 13, "ls": "", "color": "black", "mfc": "white"}

# A label, a staircase, and the outcomes that are rejected past a hole.
Drawn = tuple[str, np.ndarray, list[tuple[int, int]]]


def regions_figure(
    n_a: int | str | None = None,
    n_b: int | str | None = None,
    rules: Rules = "calibrated,fisher",
    alternative: TableSide = "two-sided",
    alpha: Number = 0.05,
    observed: Sequence[int] | None = None,
    mcnemar: bool = False,
) -> "Figure":
    """The edge of each rule's region, with the first rule's region shaded.

    Parameters
    ----------
    n_a, n_b : int, optional
        The runs. Either alone stands for both; the default is those observed, or else 10.
    rules : str or list
        Up to six, as a list or with commas.
    alternative : {"two-sided", "greater"}
    alpha : float or str
    observed : (a, n_a, b, n_b), optional
        An outcome to mark.
    mcnemar : bool
        Add McNemar's region at the pairing most favourable to it: a − b wins against none.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If the sizes do not suit the outcome, or are past the limit of a rule.

    Examples
    --------
    >>> from tablegen.plots.regions import regions_figure
    >>> figure = regions_figure(observed=(9, 10, 4, 10), mcnemar=True)
    """
    overlay = Overlay.checked(rules, alternative, alpha)
    seen = None if observed is None else checked_outcome(*observed)
    sizes = _sizes(parse_runs(n_a, n_b), seen, mcnemar)
    drawn: list[Drawn] = [
        (rule_label(each.rule), each.b_max(*sizes), each.also_b(*sizes))
        for each in overlay.regions(*sizes)
    ]
    if mcnemar:
        drawn.append(("McNemar, at its best pairing", _mcnemar(overlay, sizes[0]), []))
    large, two_sided = max(sizes) > _MOST_DOTTED, overlay.alternative == "two-sided"
    figure, _ = new_figure(1, 1 + large, size=(8, 4.6) if large else (5.4, 5.6))
    _draw_whole(figure.axes[0], drawn, sizes, two_sided)
    if seen:
        label = f"{seen.a}/{seen.n_a} against {seen.b}/{seen.n_b}"
        figure.axes[0].plot(seen.a, seen.b, label=label, clip_on=False, **_SEEN)
    if large:
        _draw_leads(figure.axes[1], drawn, sizes, seen)
    overlay.finish(figure, f"Rejection regions, {sizes_title(*sizes)}")
    return figure


def _sizes(given: tuple[int, int] | None, seen: Outcome | None, mcnemar: bool) -> tuple[int, int]:
    if seen and given and given != (seen.n_a, seen.n_b):
        raise InputError(
            f"The outcome observed has other sizes than {option('n_a')} and {option('n_b')}. "
            "Leave those out."
        )
    n_a, n_b = (seen.n_a, seen.n_b) if seen else given or (10, 10)
    if mcnemar and n_a != n_b:
        raise InputError("McNemar's test pairs the runs. Give equal sizes, or leave it out.")
    return n_a, n_b


def _mcnemar(overlay: Overlay, n: int) -> np.ndarray:
    a = np.arange(n + 1)
    too_few_wins = (most_losses("mcnemar", overlay.alternative, a, overlay.alpha) < 0).sum()
    return np.maximum(a - too_few_wins, -1)


def _draw_whole(axes: Any, drawn: list[Drawn], sizes: tuple[int, int], two_sided: bool) -> None:
    n_a, n_b = sizes
    dotted = max(sizes) <= _MOST_DOTTED
    for index, (label, b_max, also) in enumerate(drawn):
        style = line_style(index)
        # Edges that coincide are set side by side, in the gap between the outcomes.
        shift = (index - (len(drawn) - 1) / 2) * min(0.6 / len(drawn), max(sizes) / 90)
        edge = _edge(b_max) + shift * np.array([[-n_a], [n_b]]) / max(sizes)
        floor, holes = np.full(edge.shape[1], -1.0), np.reshape(also, (-1, 2)).T
        for half in range(1 + two_sided):
            axes.plot(*edge, linewidth=1.3, label=None if half else label, **style)
            if index == 0:
                axes.fill_between(*edge, floor, color="0.9", linewidth=0)
            if also:
                axes.plot(*holes, "s", markersize=3 + dotted, color=style["color"], mfc="none")
            edge, holes = (np.array([[n_a], [n_b]]) - each for each in (edge, holes))
            floor = n_b - floor
    if dotted:
        a, b = np.mgrid[: n_a + 1, : n_b + 1]
        axes.scatter(a, b, s=min(6, 80 / max(sizes)), color="0.45", linewidths=0)
    axes.set(xlim=(-0.5, n_a + 0.5), xlabel="Successes of A, $a$")
    axes.set(ylim=(-0.5, n_b + 0.5), ylabel="Successes of B, $b$")
    axes.locator_params(integer=True)
    axes.set_title(f"Shaded: rejected by {drawn[0][0].split()[0]}", size="small")


def _edge(b_max: np.ndarray) -> np.ndarray:
    """The x and y of a path between the rejected outcomes and the rest, ending out of view."""
    a = np.flatnonzero(b_max >= 0)
    if not len(a):
        return np.empty((2, 0))
    x = np.r_[a - 0.5, a[-1] + 1].repeat(2)[:-1]
    return np.array([x, np.r_[-1, (b_max[a] + 0.5).repeat(2)]])


def _draw_leads(
    axes: Any, drawn: list[Drawn], sizes: tuple[int, int], seen: Outcome | None
) -> None:
    """A's lead at the edge, for each count of the smaller sample, where the steps are finest."""
    n_a, n_b = sizes
    by_a = n_a <= n_b
    for index, (_, b_max, _) in enumerate(drawn):
        if by_a:
            a = np.flatnonzero(b_max >= 0)
            b = b_max[a]
        else:
            b = np.arange(b_max[-1] + 1)
            a = b_max.searchsorted(b)
        lead = 100 * (a / n_a - b / n_b)
        marker = "." if len(a) <= _MOST_DOTTED else ""
        axes.plot(a if by_a else b, lead, linewidth=1.1, marker=marker, **line_style(index))
    # An outcome far from the edges would flatten them again.
    if seen and 0 < (ahead := 100 * seen.lead / (n_a * n_b)) < 2 * axes.get_ylim()[1]:
        axes.plot(seen.a if by_a else seen.b, ahead, **_SEEN)
    axes.set_xlabel("Successes of A, $a$" if by_a else "Successes of B, $b$")
    axes.set_ylabel("$a/n_a - b/n_b$ (percentage points)")
    axes.locator_params(axis="x", integer=True)
    axes.set_title("The least lead of A that is rejected", size="small")
