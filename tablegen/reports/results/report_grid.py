"""A report as a grid of problems by methods, with the Overall row below."""

from typing import Any

import numpy as np

from tablegen.basics.inputs import points_text
from tablegen.reports.comparisons import Comparisons
from tablegen.reports.results.report_cells import (
    Style,
    common_runs,
    places_apart,
    places_for,
    rate_texts,
)
from tablegen.reports.results.report_words import (
    OVERALL,
    Part,
    coverage_notes,
    margin_claim,
    withheld_text,
)
from tablegen.reports.shown import Marks, Rates, marks, row_letters
from tablegen.reports.study import Study
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Math, Strong, Superscript, Text

_LINE = 80  # characters that fit across a page
_HIGHER, _LOWER = Math("↑", r"\uparrow"), Math("↓", r"\downarrow")
_NO_WORSE, _EQUIVALENT = Math("†", r"\dagger"), Math("‡", r"\ddagger")

Signs = dict[tuple[int, int], Any]


def grid(study: Study, style: Style) -> Part:
    counts = study.counts
    check_cells(counts.runs.size)
    cells, signs, judged = list[list[Text]](), Signs(), list[Marks]()
    for is_overall in (False, True)[: 1 + study.has_overall]:
        marked, own = marked_rows(study, is_overall)
        signs |= {(row + len(cells), method): sign for (row, method), sign in own.items()}
        cells += _cells(study, style, is_overall, marked)
        judged.append(marked)
    for (i, j), sign in signs.items():
        cells[i][j] = (cells[i][j], Superscript(sign))

    problems = [style.label(name or "Successes") for name in counts.problems]
    methods = [style.label(name) for name in counts.methods]
    corner, across, down = counts.problem_heading, methods, problems + [OVERALL] * study.has_overall
    if style.cells == "percent" and common_runs(study.rates.runs) is None:
        cells, across = _with_runs(study, cells), ["Runs", *methods]
    turned = _is_better_turned(study, style) if style.transpose is None else style.transpose
    if turned:
        corner, across, down = counts.method_heading, down, across
        cells = [list(column) for column in zip(*cells, strict=True)]
    block = Block(
        (style.label(corner), *across),
        tuple((name, *row) for name, row in zip(down, cells, strict=True)),
        align="l" + "c" * len(across),
        tail=int(study.has_overall and turned),
        foot=int(study.has_overall and not turned),
    )
    legend = _legend(study, style, judged, signs, "column" if turned else "row")
    return Part([block], legend, coverage_notes(study) + withheld_text(study, style, judged))


def marked_rows(study: Study, is_overall: bool) -> tuple[Marks, Signs]:
    """What is bold in the table's own rows or in the Overall row, and each letter or arrow."""
    rates = study.overall_rates if is_overall else study.rates
    if study.is_single:
        return Marks.none(rates), {}
    found = study.overall if is_overall else study.comparisons
    margin = None if is_overall else study.procedure.signed_margin
    marked = marks(rates, found.tallies, found.significant, margin)
    if study.baseline is None:
        return marked, row_letters(rates, found.tallies, marked.agreed)
    return marked, _against_baseline(study, found, marked, rates, margin is not None)


def _against_baseline(
    study: Study, found: Comparisons, marked: Marks, rates: Rates, has_margin: bool
) -> Signs:
    row, method, baseline = found.tallies.problem, found.tallies.first, found.tallies.second
    gap = rates.rate[row, method] - rates.rate[row, baseline]
    if has_margin:
        is_within = abs(gap) < float(study.procedure.margin or 0)
        is_first_sign, signs = study.equivalent & is_within, (_EQUIVALENT, _NO_WORSE)
    else:
        is_first_sign, signs = gap > 0, (_HIGHER, _LOWER)
    columns = (x[marked.agreed].tolist() for x in (row, method, is_first_sign))
    return {(i, j): signs[not first] for i, j, first in zip(*columns, strict=True)}


def _cells(study: Study, style: Style, is_overall: bool, marked: Marks) -> list[list[Text]]:
    rates = study.overall_rates if is_overall else study.rates
    kind, places, is_count = style.cells, places_for(rates.runs), rates.is_count
    if is_overall or not is_count.all():
        kind = "percent" if is_overall and kind == "counts" else kind
        places = places_apart(rates.rate, marked.apart)
    texts = rate_texts(rates.successes, rates.runs, rates.rate, is_count[:, None], kind, places)
    cells: list[list[Text]] = texts.tolist()
    for i, j in np.argwhere(marked.best).tolist():
        cells[i][j] = Strong(cells[i][j])
    return cells


def _with_runs(study: Study, cells: list[list[Text]]) -> list[list[Text]]:
    """Percentages alone do not show their runs, so each row begins with them."""
    rows = [*study.rates.runs, *(study.overall_rates.runs if study.has_overall else ())]
    ends = (sorted({int(runs[runs > 0].min()), int(runs.max())}) for runs in rows)
    return [["–".join(map(str, own)), *row] for own, row in zip(ends, cells, strict=True)]


def _is_better_turned(study: Study, style: Style) -> bool:
    """Methods go down the page for one problem, or when that saves a table from being too wide."""
    counts, digits = study.counts, len(str(study.counts.runs.max()))
    extra = {"counts": 2, "percent": 3 - digits, "rate": 8, "interval": 15}[style.cells]
    cell = 2 * digits + extra

    def width(down: list[str], across: list[str]) -> int:
        return max(map(len, down)) + sum(max(len(name), cell) + 2 for name in across)

    upright = width(counts.problems, counts.methods)
    turned = width(counts.methods, [*counts.problems, OVERALL])
    return not study.has_overall or (upright > _LINE and turned < upright)


def _legend(study: Study, style: Style, marked: list[Marks], signs: Signs, line: str) -> list[Text]:
    several, legend = study.has_overall, list[Text]()
    if any(each.best.any() for each in marked):
        legend.append(f"Bold marks the highest rate{f' in its {line}' * several}.")
    if study.baseline is not None:
        baseline, used = style.label(study.counts.methods[study.baseline]), set(signs.values())
        if used & {_HIGHER, _LOWER}:
            arrows = (
                _HIGHER,
                " and ",
                _LOWER,
                " mark a rate significantly above and below that of ",
            )
            legend.append((*arrows, baseline, "."))
        if _NO_WORSE in used:
            claim = margin_claim(study, " than the baseline's")
            legend.append((_NO_WORSE, f" marks a rate that is shown to be {claim}."))
        if _EQUIVALENT in used:
            size = points_text(study.procedure.test.margin)
            claim = f"equivalent to the baseline's within {size}"
            legend.append((_EQUIVALENT, f" marks a rate that is shown to be {claim}."))
    elif signs:
        scope = f"Within a {line}, cells" if several else "Cells"
        ending = ""
        if len({row for row, _ in signs}) < len(study.counts.problems) + several:
            unless = ", unless noted" * any(len(each.withheld) for each in marked)
            ending = f"; in a {line} without letters, none do{unless}"
        legend.append(f"{scope} that share no letter differ significantly{ending}.")
    if not study.counts.runs.all():
        legend.append("A dash means not run.")
    return legend
