"""A report as a grid of problems by methods, or as a list of its comparisons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tablegen.basics.errors import choose
from tablegen.reading.counts import Counts, Integers
from tablegen.reports.comparisons import Comparisons
from tablegen.reports.letters import letters
from tablegen.reports.results.report_words import findings, label, procedure_text, pvalue_text
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Math, Strong, Superscript, Table, Text

_LINE = 80  # characters that fit across a page
_NOT_RUN = "–"
_HIGHER, _LOWER = Math("↑", r"\uparrow"), Math("↓", r"\downarrow")

Limits = tuple[NDArray[np.float64], NDArray[np.float64]]


@dataclass
class Style:
    """How a report is printed. The fields are options of `tablegen report`."""

    layout: str = "grid"
    cells: str = "counts"
    transpose: bool | None = None
    raw_labels: bool = False

    def __post_init__(self) -> None:
        self.layout = choose(self.layout, ("grid", "pairs"), "layout")
        self.cells = choose(self.cells, ("counts", "rate", "interval"), "kind of cell")


def report_table(
    found: Comparisons, style: Style, slug: str, interval: Callable[[Integers, Integers], Limits]
) -> Table:
    """`interval` gives the 95% Clopper–Pearson limits of successes in runs."""
    is_grid = style.layout == "grid"
    check_cells(found.counts.runs.size if is_grid else 7 * len(found.problem))
    title = {
        "counts": "Successes out of runs",
        "rate": "Successes out of runs, and the rate",
        "interval": "Successes out of runs, and the rate with its 95% Clopper–Pearson interval",
    }[style.cells]
    if is_grid:
        texts = _rate_texts(found.counts.successes, found.counts.runs, style.cells, interval)
        block, legend = _grid(found, texts, style)
    else:
        texts = _rate_texts(found.outcome[::2], found.outcome[1::2], style.cells, interval)
        block, legend = _pairs(found, texts, style.raw_labels)
    caption = (procedure_text(found, style.raw_labels), legend)
    return Table(title, (block,), caption, tuple(findings(found, style.raw_labels)), slug)


def _rate_texts(
    k: Integers, n: Integers, cells: str, interval: Callable[[Integers, Integers], Limits]
) -> list[list[str]]:
    ran = n > 0
    pairs = list(zip(k[ran].tolist(), n[ran].tolist(), strict=True))
    texts = [f"{a}/{b}" for a, b in pairs]
    if cells != "counts":
        places = 0 if n.max() <= 100 else len(str(n.max() - 1)) - 2
        ends = [""] * len(texts)
        if cells == "interval":
            lower, upper = interval(k[ran], n[ran])
            scale = 10**places
            outwards = np.floor(lower * 100 * scale) / scale, np.ceil(upper * 100 * scale) / scale
            ends = [f", {x:.{places}f}–{y:.{places}f}" for x, y in zip(*outwards, strict=True)]
        texts = [
            f"{a}/{b} ({(200 * 10**places * a + b) // (2 * b) / 10**places:.{places}f}%{end})"
            for (a, b), end in zip(pairs, ends, strict=True)
        ]
    table = np.full(n.shape, _NOT_RUN, object)
    table[ran] = texts
    return table.tolist()


def _grid(found: Comparisons, texts: list[list[str]], style: Style) -> tuple[Block, Text]:
    counts = found.counts
    ran = counts.runs > 0
    rates = np.where(ran, counts.successes / np.maximum(counts.runs, 1), np.nan)
    highest, lowest = (f(rates, axis=1, keepdims=True) for f in (np.nanmax, np.nanmin))
    best = (rates == highest) & (highest > lowest)
    marks = _letters(found, rates) if found.baseline is None else _arrows(found)
    cells: list[list[Text]] = [list(row) for row in texts]
    for i, j in np.argwhere(best).tolist():
        cells[i][j] = Strong(cells[i][j])
    for (i, j), mark in marks.items():
        cells[i][j] = (cells[i][j], Superscript(mark))

    turned = _is_better_turned(counts, texts) if style.transpose is None else style.transpose
    raw = style.raw_labels
    problems = [label(name or "Successes", raw) for name in counts.problems]
    methods = [label(name, raw) for name in counts.methods]
    corner, across, down = counts.problem_heading, methods, problems
    if turned:
        corner, across, down = counts.method_heading, problems, methods
        cells = [list(column) for column in zip(*cells, strict=True)]
    rows = tuple((name, *row) for name, row in zip(down, cells, strict=True))
    block = Block((label(corner, raw), *across), rows, align="l" + "c" * len(across))

    line = "column" if turned else "row"
    several = len(counts.problems) > 1
    within = f" in its {line}" if several else ""
    legend: list[Text] = [f" Bold marks the highest rate{within}."] if best.any() else []
    if marks and found.baseline is None:
        scope = f"Within a {line}, cells" if several else "Cells"
        legend.append(f" {scope} that share no letter differ significantly")
        plain = len({i for i, _ in marks}) < len(counts.problems)
        legend.append(f"; in a {line} without letters, none do." if plain else ".")
    elif marks:
        baseline = methods[found.baseline or 0]
        legend += [" ", _HIGHER, " and ", _LOWER, " mark a rate significantly above and below "]
        legend += ["that of ", baseline, "."]
    if not ran.all():
        legend.append(" A dash means not run.")
    return block, tuple(legend)


def _is_better_turned(counts: Counts, texts: list[list[str]]) -> bool:
    """Methods go down the page for one problem, or when that saves a table from being too wide."""
    cell = max(max(map(len, row)) for row in texts) + 1

    def width(down: list[str], across: list[str]) -> int:
        return max(map(len, down)) + sum(max(len(name), cell) + 2 for name in across)

    upright = width(counts.problems, counts.methods)
    turned = width(counts.methods, counts.problems)
    return len(counts.problems) == 1 or (upright > _LINE and turned < upright)


def _letters(found: Comparisons, rates: NDArray[np.float64]) -> dict[tuple[int, int], Text]:
    order = np.argsort(-rates, axis=1, kind="stable")  # NaN, for not run, goes last.
    rank = np.argsort(order, axis=1)
    problem, first, second = (
        x[found.significant] for x in (found.problem, found.first, found.second)
    )
    pairs = list(zip(rank[problem, first].tolist(), rank[problem, second].tolist(), strict=True))
    sizes = (found.counts.runs > 0).sum(axis=1).tolist()
    rows, starts, lengths = (
        x.tolist() for x in np.unique(problem, return_index=True, return_counts=True)
    )
    return {
        (row, method): own
        for row, start, length in zip(rows, starts, lengths, strict=True)
        for method, own in zip(
            order[row].tolist(), letters(sizes[row], pairs[start : start + length]), strict=False
        )
    }


def _arrows(found: Comparisons) -> dict[tuple[int, int], Text]:
    columns = (x[found.significant].tolist() for x in (found.problem, found.first, found.lead))
    return {(i, j): _HIGHER if lead > 0 else _LOWER for i, j, lead in zip(*columns, strict=True)}


def _pairs(found: Comparisons, texts: list[list[str]], raw: bool) -> tuple[Block, Text]:
    counts = found.counts
    methods = [label(name, raw) for name in counts.methods]
    shown = cache(lambda log_value: pvalue_text(log_value, found.procedure.alpha))
    columns: list[tuple[Text, str, list]] = []
    if counts.problems != [""]:
        names = [label(counts.problems[i], raw) for i in found.problem.tolist()]
        columns.append((label(counts.problem_heading, raw), "l", names))
    columns.append(("Method A", "l", [methods[i] for i in found.first.tolist()]))
    columns.append(("Method B", "l", [methods[i] for i in found.second.tolist()]))
    stub = len(columns)
    columns += [("A", "r", texts[0]), ("B", "r", texts[1])]
    if found.wins is not None:
        for name, wins in zip(("Only A", "Only B"), found.wins.tolist(), strict=True):
            columns.append((name, "r", list(map(str, wins))))
    if found.procedure.correction != "none":
        columns.append((Math("p", "p"), "r", list(map(shown, found.log_pvalue.tolist()))))
    verdicts = zip(map(shown, found.log_adjusted.tolist()), found.significant, strict=True)
    heading = ("Adjusted " * (found.procedure.correction != "none"), Math("p", "p"))
    columns.append((heading, "r", [Strong(p) if passed else p for p, passed in verdicts]))
    header, align, cells = zip(*columns, strict=True)
    block = Block(header, tuple(zip(*cells, strict=True)), stub=stub, align="".join(align))
    legend = " Bold marks a significant difference." if found.significant.any() else ""
    if found.wins is not None:
        legend += " Only A and Only B count the matched runs in which just that method succeeded."
    return block, legend
