"""What all figures share: their size, line styles that survive in grey, and saving."""

from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without its date, the same request gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3)))


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (6, 4)
) -> tuple["Figure", Any]:
    """A figure and its axes, made without pyplot so that no screen is needed."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise InputError("Figures need matplotlib. Run: pip install matplotlib") from error
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots(rows, columns)
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def new_panels(count: int) -> tuple["Figure", list[Any]]:
    """`count` axes, two to a row."""
    rows = ceil(count / 2)
    figure, _ = new_figure(rows, min(count, 2), size=(6.5, max(1 + 2.2 * rows, 3.6)))
    for spare in figure.axes[count:]:
        spare.remove()
    return figure, figure.axes


def line_style(index: int) -> dict[str, Any]:
    """Keywords for the index-th line of a panel; each differs by its dashes as well as colour."""
    return {"color": _COLOURS[index % len(_COLOURS)], "linestyle": _DASHES[index % len(_DASHES)]}


def figure_format(path: PathLike) -> str:
    """The format that a file's ending names."""
    ending = Path(path).suffix.lower().lstrip(".")
    if ending not in _METADATA:
        raise InputError(f"Cannot tell the format of {path}. End its name in .pdf, .svg or .png.")
    return ending


def save_figure(figure: "Figure", path: PathLike) -> None:
    from matplotlib import rc_context

    format = figure_format(path)
    # Journals refuse Type 3 fonts, which are matplotlib's default.
    with replacing(path) as stream, rc_context({"pdf.fonttype": 42, "svg.hashsalt": "tablegen"}):
        figure.savefig(stream, format=format, dpi=200, metadata=_METADATA[format])
