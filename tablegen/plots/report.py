"""A report as a figure for one column of a paper. Shapes, not colours, tell things apart."""

import logging
import textwrap
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.inputs import percent_text
from tablegen.basics.labels import visible
from tablegen.plots.figure import new_figure
from tablegen.reports.results.report_cells import lead_text, pvalue_text
from tablegen.reports.results.report_grid import marked_rows
from tablegen.reports.results.report_result import Report
from tablegen.reports.results.report_words import OVERALL
from tablegen.reports.shown import rate_limits
from tablegen.reports.study import Study
from tablegen.tables.text import plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Kind = Literal["rates", "forest"]

MOST_LINES = 400
_WIDTH, _PAGE = 3.3, 9.0  # inches
_SIZE = 7  # points
_LABEL = 26  # characters
_MARKERS = "os^Dv<>PXp*h"
_FILLS = ("black", "white", "0.6")
_LETTERS = "Lettered methods that share none differ significantly"
_KEYS = {
    "↑": "↑ significantly above the baseline",
    "↓": "↓ significantly below the baseline",
    "†": "† shown by the test with a margin",
    "‡": "‡ equivalent to the baseline within the margin",
}
_TEXT: dict[str, Any] = {"fontsize": _SIZE, "parse_math": False}


class _Panel(NamedTuple):
    pair: int | None  # among the overall comparisons; None if each line is a pair
    entries: np.ndarray  # its comparisons
    sign: int  # −1 draws the second method less the first


def report_figure(result: Report, kind: Kind = "rates") -> "Figure":
    """Draw a report, 3.3 inches wide.

    Parameters
    ----------
    result : Report
        From `tablegen.report`.
    kind : {"rates", "forest"}
        Each rate with its interval and letters, by problem; or each pair's difference on each
        problem, with its interval and the overall line.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        Past 400 lines, or for a forest plot of a single method.

    Examples
    --------
    >>> import pandas, tablegen
    >>> frame = pandas.DataFrame({"task": ["a", "b"], "GA": ["9/10", "8/10"], "SA": ["4/10"] * 2})
    >>> float(report_figure(tablegen.report(frame), "forest").get_figwidth())
    3.3
    """
    draw = {"rates": _rates, "forest": _forest}[choose(kind, get_args(Kind), "kind of figure")]
    figure = draw(result._study)
    for axes in figure.axes:
        axes.tick_params(labelsize=_SIZE, length=2, pad=2)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
    return figure


def _rates(study: Study) -> "Figure":
    counts, several = study.counts, study.has_overall
    size, groups = len(counts.methods), len(counts.problems) + several
    step = size + 0.8  # from one problem to the next
    names = [_short(name) for name in counts.methods]
    across = max(min(size, 56 // (max(map(len, names)) + 6)), 1)
    legend_lines = -(-size // across) * several
    figure, axes = _sized(groups * step, 0.65 + 0.14 * legend_lines, (0.085, 0.16))

    keys = []
    for is_overall in (False, True)[: 1 + several]:
        rates = study.overall_rates if is_overall else study.rates
        first = len(counts.problems) * is_overall
        y = (first + np.arange(len(rates.runs)))[:, None] * step + np.arange(size)
        has_limits = (rates.runs > 0) & rates.is_count[:, None]
        lower, upper = rate_limits(rates.successes[has_limits], rates.runs[has_limits])
        axes.hlines(y[has_limits], 100 * lower, 100 * upper, "0.3", linewidth=0.7)
        for j in range(size):
            axes.plot(100 * rates.rate[:, j], y[:, j], **_marker(j if several else 0))
        for (i, j), sign in marked_rows(study, is_overall)[1].items():
            axes.text(103, y[i, j], plain(sign), va="center", fontsize=_SIZE - 0.5)
            keys.append(_KEYS.get(plain(sign), _LETTERS))

    if several:
        lines = min(size, 3)
        labels = [_wrapped(name, lines) for name in counts.problems] + [OVERALL]
        axes.set_yticks(np.arange(groups) * step + (size - 1) / 2, labels, **_TEXT)
        axes.get_yticklabels()[-1].set_fontweight("bold")
        for i in range(1, groups):
            axes.axhline(i * step - 0.9, color="black" if i == groups - 1 else "0.8", linewidth=0.5)
        _legend(figure, axes.lines[:size], names, across)
    else:
        axes.set_yticks(range(size), names, **_TEXT)
    axes.set(xlim=(-3, 103), ylim=(groups * step - 0.9, -0.9), xticks=range(0, 101, 25))
    bars = ", with 95% interval" * any(len(each.get_segments()) for each in axes.collections)
    label = f"Success rate (%){' on these items' * study.has_samples}{bars}"
    figure.supxlabel("\n".join([label, *dict.fromkeys(keys)]), **_TEXT)
    return figure


def _forest(study: Study) -> "Figure":
    if study.is_single:
        raise InputError(f"One method has no differences to draw. Use {option('kind', 'rates')}.")
    study = study.unsummed
    found, methods = study.comparisons, [_short(name, 18) for name in study.counts.methods]
    tallies = found.tallies
    panels = _panels(study) if study.has_overall else [_Panel(None, np.arange(len(tallies)), 1)]
    heights = [len(panel.entries) + study.has_overall + 0.4 for panel in panels]
    figure, _ = _sized(sum(heights), 0.75 + 0.24 * len(panels), (0.1, 0.14), heights)

    for axes in figure.axes[1:]:
        axes.sharex(figure.axes[0])
    for axes, (pair, entries, sign) in zip(figure.axes, panels, strict=True):
        y = np.arange(len(entries))
        limits = 100 * sign * np.array([study.intervals[i][1:3] for i in entries])
        axes.axvline(0, color="0.6", linewidth=0.6)
        axes.hlines(y, limits[:, 0], limits[:, 1], "0.2", linewidth=0.7)
        _points(axes, sign * tallies.lead[entries], y, found.significant[entries], "s")
        if margin := study.procedure.signed_margin:
            axes.axvline(-100 * margin, color="black", linewidth=0.8, linestyle=":")
        if pair is None:
            pairs = zip(tallies.first, tallies.second, strict=True)
            labels = [f"{methods[i]} − {methods[j]}" for i, j in pairs]
        else:
            labels = [_short(study.counts.problems[i], 34) for i in tallies.problem[entries]]
            labels.append(_overall(axes, study, pair, len(entries), sign))
            i, j = (tallies.first[entries[0]], tallies.second[entries[0]])[::sign]
            title = f"{methods[i]} − {methods[j]}"
            place: Any = "center" if len(title) < 26 else "right"
            axes.set_title(title, loc=place, pad=3, fontweight="bold", **_TEXT)
        axes.set_yticks(range(len(labels)), labels, **_TEXT)
        axes.set_ylim(len(labels) - 0.3, -0.7)
        axes.tick_params(labelbottom=axes is figure.axes[-1])

    level = percent_text(1 - study.procedure.alpha)
    bars = "" if tallies.is_weighted else f", with uncorrected {level} interval"
    scope = "\nOn these items only" * bool(study.by_item)
    figure.supxlabel(f"Difference in points{bars}{scope}", **_TEXT)
    _forest_legend(figure, study)
    return figure


def _panels(study: Study) -> list[_Panel]:
    """One for each pair or, if those would not fit a page, for the best method's."""
    tallies = study.overall.tallies
    _, order, starts = tallies.grouping()
    pairs, best = np.arange(len(tallies)), None
    if study.baseline is None and 0.1 * len(order) + 0.38 * len(pairs) > _PAGE - 0.75:
        rate = study.overall_rates.rate[0]
        compared = np.union1d(tallies.first, tallies.second)
        best = compared[np.nanargmax(rate[compared])]
        pairs = pairs[(tallies.first == best) | (tallies.second == best)]
        logging.getLogger("tablegen").warning(
            f"All {len(tallies):,} pairs would not fit a page, so only those with "
            f"{study.counts.methods[best]} are drawn. {option('baseline', 'NAME')} chooses another."
        )
    signs = np.where(tallies.second == best, -1, 1).tolist()
    return [_Panel(i, order[starts[i] : starts[i + 1]], signs[i]) for i in pairs.tolist()]


def _overall(axes: Any, study: Study, pair: int, y: int, sign: int) -> str:
    """Draw a pair's overall line and diamond, and give their label."""
    found = study.overall
    lead, passed = sign * found.tallies.lead[[pair]], found.significant[[pair]]
    axes.axvline(100 * lead[0], color="black", linewidth=0.8, linestyle="--")
    _points(axes, lead, np.array([y]), passed, "D")
    p = pvalue_text(found.log_adjusted[pair], study.procedure.alpha, passed[0])
    return f"{OVERALL} {lead_text(lead[0])}, p {p.replace('<', '< ') if '<' in p else '= ' + p}"


def _points(axes: Any, leads: np.ndarray, y: np.ndarray, passed: np.ndarray, marker: str) -> None:
    fills = np.where(passed, "black", "white")
    axes.scatter(
        100 * leads, y, 12, fills, marker=marker, edgecolors="black", linewidths=0.6, zorder=3
    )


def _forest_legend(figure: "Figure", study: Study) -> None:
    from matplotlib.lines import Line2D

    procedure = study.procedure
    passed = "shown by the margin test" if procedure.margin else "significant"
    keys = {
        passed + " (corrected)" * (procedure.correction != "none"): _marker(0) | {"marker": "s"},
        "undecided": _marker(1),
    }
    if procedure.margin and study.has_overall:  # The overall test has no margin.
        keys["overall: differs significantly"] = _marker(0) | {"marker": "D"}
    for name, dashes, is_drawn in (
        ("overall", "--", study.has_overall),
        ("margin", ":", procedure.margin),
    ):
        if is_drawn:
            keys[name] = {"color": "black", "linewidth": 0.8, "linestyle": dashes}
    handles = [Line2D([], [], **style) for style in keys.values()]
    _legend(figure, handles, list(keys), 2 if procedure.margin else 3)


def _sized(
    lines: float, frame: float, pitch: tuple[float, float], heights: list[float] | None = None
) -> tuple["Figure", Any]:
    """A figure for so many lines, as loosely set as a page allows. The lengths are in inches."""
    mend = f"Draw fewer methods or problems, as with {option('where')}."
    if lines > MOST_LINES:
        raise InputError(
            f"This figure has {lines:,.0f} lines, past the limit of {MOST_LINES}. {mend}"
        )
    height = frame + lines * float(np.clip((_PAGE - 3 - frame) / lines, *pitch))
    if height > _PAGE:
        logging.getLogger("tablegen").warning(f"This figure is taller than a page. {mend}")
    figure, axes = new_figure(len(heights or [1]), size=(_WIDTH, height))
    if heights:
        figure.axes[0].get_gridspec().set_height_ratios(heights)  # type: ignore[union-attr]
    return figure, axes


def _legend(figure: "Figure", handles: Any, names: list[str], across: int) -> None:
    spacing = {"handletextpad": 0.3, "columnspacing": 1, "labelspacing": 0.3, "borderpad": 0}
    legend = figure.legend(
        handles, ["."] * len(names), loc="outside upper center", ncols=across, frameon=False,
        fontsize=_SIZE, handlelength=1.6, **spacing,
    )  # fmt: skip
    # Set afterwards, since matplotlib drops a label that starts with an underscore.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)


def _marker(index: int) -> dict[str, Any]:
    fill = _FILLS[(index + index // len(_MARKERS)) % len(_FILLS)]
    shape = {"marker": _MARKERS[index % len(_MARKERS)], "markersize": 3.8, "markeredgewidth": 0.6}
    return shape | {"color": "black", "markerfacecolor": fill, "linestyle": "", "clip_on": False}


def _short(name: str, most: int = _LABEL) -> str:
    """Names often differ only at their ends, so the middle goes."""
    name = visible(name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def _wrapped(name: str, lines: int) -> str:
    width = _LABEL if lines == 1 else 18
    return "\n".join(textwrap.wrap(_short(name, max(width * lines - 8, _LABEL)), width))
