"""S against the common rate, with its maximum and its value at the pooled rate."""

from math import floor, log
from typing import TYPE_CHECKING

import numpy as np

from tablegen.basics.digits import from_log
from tablegen.numerics.staircase_chance import upper_tails
from tablegen.plots.figure import line_style, new_figure
from tablegen.two_rates.outcomes import Outcome, log_max_s
from tablegen.two_rates.peak import checked_outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_EDGE = 1e-15  # tails are taken strictly inside (0, 1)


def s_figure(a: int, n_a: int, b: int, n_b: int) -> "Figure":
    """S(p) = P(X ≥ a | n_a, p) · P(Y ≤ b | n_b, p), with the method that is ahead as X.

    Parameters
    ----------
    a, n_a, b, n_b : int
        A has `a` successes in `n_a` runs and B has `b` in `n_b`.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If the counts are impossible.

    Examples
    --------
    >>> from tablegen.plots.s_curve import s_figure
    >>> figure = s_figure(3, 3, 1, 9)
    """
    seen = checked_outcome(a, n_a, b, n_b).facing("two-sided")
    log_peak, at_p = log_max_s(seen.row())[:, 0].tolist()
    pooled = (seen.a + seen.b) / (seen.n_a + seen.n_b)
    low, high = (_foot(seen, at_p, end, log_peak - 8) for end in (0.0, 1.0))
    if high - low > 0.5:
        low, high = 0.0, 1.0
    rates = np.union1d(np.linspace(min(low, pooled), max(high, pooled), 300), [at_p, pooled])
    # S can lie below the range of a float, so a power of ten goes into the axis's label.
    exponent = floor(log_peak / log(10)) if log_peak < log(1e-3) else 0
    heights = np.exp([_log_s(seen, p) - exponent * log(10) for p in rates])

    figure, axes = new_figure()
    axes.plot(rates, heights, linewidth=1.3, **line_style(0))
    at_pooled = from_log(_log_s(seen, pooled), 4)
    for index, p, marker, label in (
        (1, at_p, "o", f"max S = {from_log(log_peak, 4)} at $p$ = {at_p:.4g}"),
        (2, pooled, "s", f"S = {at_pooled} at the pooled rate, {pooled:.4g}"),
    ):
        style = line_style(index) | {"marker": marker, "markevery": [1], "clip_on": False}
        top = heights[rates.searchsorted(p)]
        size = {"markersize": 5} if index == 1 else {"markersize": 9, "mfc": "none"}
        axes.plot([p, p], [0, top], linewidth=1, label=label, **style, **size)
    axes.set(xlim=(rates[0], rates[-1]), ylim=(0, 1.08 * heights.max()), xlabel="Common rate $p$")
    axes.set_ylabel(f"$S(p)$ / $10^{{{exponent}}}$" if exponent else "$S(p)$")
    axes.set_title(
        f"{seen.a}/{seen.n_a} against {seen.b}/{seen.n_b}: "
        rf"$S(p) = P(X \geq {seen.a}) \cdot P(Y \leq {seen.b})$",
        size="medium",
    )
    figure.legend(loc="outside lower center", frameon=False, fontsize="small", handlelength=3)
    return figure


def _log_s(seen: Outcome, p: float) -> float:
    p = min(max(p, _EDGE), 1 - _EDGE)
    tails = (seen.a, seen.n_a, p), (seen.n_b - seen.b, seen.n_b, 1 - p)
    return sum(upper_tails(np.array([k]), np.array([n]), rate)[0, 0] for k, n, rate in tails)


def _foot(seen: Outcome, inside: float, outside: float, log_height: float) -> float:
    """Where S has fallen to a height, between its peak and an end."""
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (
            (middle, outside) if _log_s(seen, middle) > log_height else (inside, middle)
        )
    return outside
