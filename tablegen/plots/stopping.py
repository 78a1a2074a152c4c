"""The boundaries of a stopping table, and an experiment's path between them."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import Number, percent_text
from tablegen.basics.sides import TableSide
from tablegen.plots.figure import new_figure
from tablegen.stopping.boundaries import Boundaries, State
from tablegen.stopping.checks import check_equal, check_within
from tablegen.stopping.results.phrases import table_name
from tablegen.stopping.results.stopping_table import stopping_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Outcomes = str | Iterable[int | bool]

# In the order of `State`. They differ in lightness too, for printing in grey. White cannot occur.
_ZONES = (
    ("Go on", "#fffbe0"),
    ("Give up", "#d4d4d4"),
    ("A wins", "#56a0d3"),
    ("B wins", "#f2b279"),
)


def stopping_figure(
    a: Outcomes = "",
    b: Outcomes = "",
    n: int | str = 30,
    alpha: Number = 0.05,
    alternative: TableSide = "two-sided",
    paired: bool = False,
) -> "Figure":
    """Where a stopping table stops, goes on and gives up, by the lead of A, with the path so far.

    The lead that is needed depends on how often the methods succeed. So the zones are drawn for
    the successes seen at each look, and beyond the path for its overall rate, or else for 50%.

    Parameters
    ----------
    a, b : str or iterable, optional
        Each method's runs in order, 1 for a success and 0 for a failure: "1101" or [1, 1, 0, 1].
        With paired runs, give every pair; those that agree are left out.
    n, alpha, alternative, paired
        As for `stopping_table`.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If the two methods have unequal runs, or more than the table allows.

    Examples
    --------
    >>> from tablegen.plots.stopping import stopping_figure
    >>> figure = stopping_figure("1110111111", "0100010000", n=30)
    """
    boundaries = stopping_table(n, alpha, alternative, paired).boundaries
    path_a, path_b = _path(boundaries, a, b)
    figure, axes = new_figure()
    _draw_zones(axes, boundaries, path_a + path_b, int(abs(path_a - path_b).max()))
    if len(path_a) > 1:
        _draw_path(axes, boundaries, path_a, path_b)
    axes.set(xlabel="Discordant pairs" if paired else "Runs each", ylabel="Lead of A, $a - b$")
    axes.locator_params(integer=True)
    title = f"{table_name(boundaries).capitalize()}, {percent_text(boundaries.alpha)} level"
    axes.set_title(title, fontsize="medium")
    figure.legend(loc="outside lower center", ncols=5, frameon=False, fontsize="small")
    return figure


def _path(boundaries: Boundaries, a: Outcomes, b: Outcomes) -> tuple[np.ndarray, np.ndarray]:
    """Each method's count at every look, from 0."""
    runs_a, runs_b = _outcomes(a, "A"), _outcomes(b, "B")
    if bool(len(runs_a)) != bool(len(runs_b)):
        raise InputError("Give the runs of both methods, as in 11010 01000, or of neither.")
    check_equal(len(runs_a), len(runs_b))
    looks = runs_a != runs_b if boundaries.paired else np.ones(len(runs_a), bool)
    check_within(boundaries, int(looks.sum()))
    return np.cumsum([0, *runs_a[looks]]), np.cumsum([0, *runs_b[looks]])


def _outcomes(runs: Outcomes, method: str) -> np.ndarray:
    listed = list(re.sub(r"[\s,]", "", runs) if isinstance(runs, str) else runs)
    for place, outcome in enumerate(listed, 1):
        if str(outcome) not in ("0", "1", "0.0", "1.0", "False", "True"):
            raise InputError(
                f"Run {place} of {method} is {outcome!r}. Give the runs in order, with 1 for a "
                "success and 0 for a failure, as in 11010."
            )
    return np.array([str(outcome)[0] in "1T" for outcome in listed], int)


def _draw_zones(axes: Any, boundaries: Boundaries, totals: np.ndarray, greatest_lead: int) -> None:
    from matplotlib.colors import ListedColormap

    n_max, seen = boundaries.n_max, len(totals) - 1
    n, lead = np.arange(1, n_max + 1), np.arange(-n_max, n_max + 1)[:, None]
    if boundaries.paired:
        # Only every other lead can occur. Those between take after the smaller one.
        ahead = ((n + abs(lead)) // 2).clip(0, n)
        a = np.where(lead < 0, n - ahead, ahead)
        b = n - a
    else:
        total = np.append(totals[1:], np.rint(n[seen:] * (totals[-1] / seen if seen else 1)))
        gap = np.minimum(abs(lead), n)
        behind = ((total.astype(int) - gap) // 2).clip(0, n - gap)
        a, b = behind + gap * (lead > 0), behind + gap * (lead < 0)
    states = np.ma.masked_where(abs(lead) > n, boundaries.states(n, a, b))
    colours = ListedColormap([colour for _, colour in _ZONES])
    extent = (0.5, n_max + 0.5, -n_max - 0.5, n_max + 0.5)
    shape = {"extent": extent, "origin": "lower", "aspect": "auto", "interpolation": "none"}
    axes.imshow(states, colours, vmin=-0.5, vmax=3.5, **shape)
    for state in (State.A_WINS, State.B_WINS, State.GO_ON, State.GIVE_UP):
        if (states == state).any():
            label, colour = _ZONES[state]
            axes.fill([], [], facecolor=colour, edgecolor="0.5", linewidth=0.5, label=label)
    going_on = np.ma.filled(states == State.GO_ON, False).any(axis=1)
    top = min(1.3 * max(lead[going_on].max(initial=0), greatest_lead) + 2, n_max) + 0.5
    axes.set(xlim=(0, n_max + 0.5), ylim=(-top, top))
    axes.axhline(0, color="0.6", linewidth=0.5)


def _draw_path(axes: Any, boundaries: Boundaries, a: np.ndarray, b: np.ndarray) -> None:
    """Ring the first verdict or, if there is none, the latest look."""
    n = np.arange(len(a))
    states = boundaries.states(n, a, b)
    end = int(next(iter(n[states >= State.A_WINS]), n[-1]))
    axes.plot(n, a - b, color="black", linewidth=1.2, marker="." * (boundaries.n_max <= 100))
    label = f"{_ZONES[states[end]][0]} at {end}: {a[end]} to {b[end]}"
    axes.plot(end, a[end] - b[end], "o", color="black", fillstyle="none", markersize=9, label=label)
