"""A figure of like panels."""

from math import ceil
from typing import TYPE_CHECKING, Any

from tablegen.plots.figure import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def new_panels(count: int) -> tuple["Figure", list[Any]]:
    """`count` axes, two to a row."""
    rows = ceil(count / 2)
    figure, _ = new_figure(rows, min(count, 2), size=(6.5, max(1 + 2.2 * rows, 3.6)))
    for spare in figure.axes[count:]:
        spare.remove()
    return figure, figure.axes
