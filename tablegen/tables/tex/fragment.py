"""A table as floats for somebody else's document, in LaTeX that they can edit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from tablegen.basics.errors import InputError
from tablegen.tables.model import Table, Text
from tablegen.tables.printing import WIDTHS, points
from tablegen.tables.shells import snippet
from tablegen.tables.tex.fit import Band, Fit, banded, fit, height_of
from tablegen.tables.tex.page import ACROSS, DOWN, Page
from tablegen.tables.tex.tabular import caption, settings, tabular
from tablegen.tables.tex.tex_text import definitions, inline

# What `article` gives at least, from 10 to 12 pt, and so do the publishers' classes. Their captions
# may be 12 pt, and our notes are as small as the smallest of them.
_TEXT = Page(WIDTHS["text"], 530, title_size=12, title_space=25, prose_size=8, rules=13)
_COLUMNS = (218, WIDTHS["column"], 252)  # in `article`, in most journals, and in the widest
_TWO_COLUMNS = replace(_TEXT, width=450)
_SLIDE = replace(_TEXT, width=WIDTHS["slide"], height=205)
_ENDLESS = replace(_TEXT, width=1e9, height=1e9, folds=False)
_PROSE = r"\fontsize{8}{10}\selectfont"
# LaTeX stops at 52, the paper's own included.
_MOST_WAITING_FLOATS = 16


def floats(tables: Sequence[Table], width: str | float | None) -> str:
    """A float for each page of each table."""
    lines, waiting = [], 0
    for table in tables:
        for line in _table(table, width):
            if line.startswith(r"\begin{table"):
                waiting += 1
                if waiting > _MOST_WAITING_FLOATS:
                    lines.append(r"\ifdefined\usebeamerfont\else\clearpage\fi")
                    waiting = 1
            lines.append(line)
    return _grouped(lines)


def bare(tables: Sequence[Table], width: str | float | None) -> str:
    """The tabulars alone: whole and in the type around them, unless they must keep to a width."""
    page = _ENDLESS if width is None else replace(_ENDLESS, width=points(width))
    lines = []
    for table in tables:
        fitted = fit(table, page)
        grids = "\n\n".join(tabular(piece, fitted.style) for piece in fitted.pieces)
        lines.append(grids if width is None else f"{{{settings(fitted)}\n{grids}}}")
    return _grouped(["\n\n".join(lines)])


def _grouped(lines: list[str]) -> str:
    body = "\n".join(lines)
    if needed := definitions(body):
        return f"\\begingroup\n{needed}{body}\n\\endgroup\n"
    return f"{body}\n"


def _table(table: Table, width: str | float | None) -> Iterator[str]:
    name = str(width).strip().lower()
    if name == "column":
        fitted = _in_a_column(table, _COLUMNS[:2]) or fit(table, _at(WIDTHS[name]))
        yield from _placed(table, fitted, "table", spans=True)
    elif name == "slide":
        yield from _placed(table, fit(table, _SLIDE), "table")
    elif width is not None:
        fitted = fit(table, _at(points(width)))
        wide = name != "text" and fitted.page.width > _SLIDE.width
        yield from _placed(table, fitted, "table" + "*" * wide, shrinks=name not in WIDTHS)
    else:
        yield from _anywhere(table)


def _anywhere(table: Table) -> Iterator[str]:
    """For a document of which we know nothing."""
    fitted = fit(table, _TEXT)
    columns = _COLUMNS if len(table.blocks) == 1 else _COLUMNS[:2]
    narrow = None if fitted.splits else _in_a_column(table, columns)
    if narrow and _suits_a_column(narrow, fitted):
        yield from _placed(table, narrow, "table", spans=True, shrinks=True)
        return
    source = _placed(table, fitted, "table*", shrinks=True)
    widest = fit(table, _TWO_COLUMNS) if fitted.splits and fitted.pages < 3 else fitted
    if widest.pages == 1 and widest.splits < fitted.splits:
        yield "% The table comes twice, for a narrow page and a wide one. --width keeps one."
        yield rf"\ifdim\textwidth<{_TWO_COLUMNS.width:g}pt"
        yield from (*source, r"\else", *_placed(table, widest, "table*"), r"\fi")
    else:
        yield from source


def _at(width: float) -> Page:
    return replace(_TEXT, width=width)


def _in_a_column(table: Table, widths: Sequence[float]) -> Fit | None:
    """The best setting, in the narrowest column that gives it."""
    fits = []
    for width in widths:
        with suppress(InputError):
            fits.append(fit(table, _at(width)))
            if fits[-1].faults == (1, 0, False):
                break
    return min(fits, key=lambda each: each.faults, default=None)


def _suits_a_column(narrow: Fit, wide: Fit) -> bool:
    """Wrapped cells are worth a column until they make the table much longer."""
    if narrow.splits or narrow.pages > wide.pages:
        return False
    lengths = [sum(map(height_of, each.sheets)) for each in (narrow, wide)]
    return not narrow.wrapped or lengths[0] < 1.5 * lengths[1]


def _placed(
    table: Table, fitted: Fit, environment: str, spans: bool = False, shrinks: bool = False
) -> Iterator[str]:
    """The floats, after whatever lets them fit a document that is smaller than most."""
    guards = []
    if spans and fitted.width > _COLUMNS[0]:
        guards.append(snippet("spanning.tex", width=round(fitted.width)))
    if shrinks and ((scale := _scale(table, fitted)) < 1 or environment == "table*"):
        guards.append(
            snippet(
                "shrinking.tex",
                define="renewenvironment" if environment == "table" else "newenvironment",
                environment=environment,
                frame="a frame" + " with [allowframebreaks]" * (fitted.pages > 1),
                width=int(_SLIDE.width / scale),
                scale=scale,
            )
        )
    if guards:
        yield from (r"\begingroup", *map(str.rstrip, guards))
    page = fitted.page
    # A float cannot break, so notes that no page holds follow the table as text.
    overlong = page.notes_height(table) > page.height - page.title_space
    for number, bands in enumerate(fitted.sheets, 1):
        last = number == len(fitted.sheets)
        if last and overlong and not bands:
            break
        if number > 1 and page is _SLIDE:
            yield r"\framebreak % This needs \begin{frame}[allowframebreaks]."
        yield rf"\begin{{{environment}}}"  # With no placement, which mnras would print.
        if number == 1:
            yield caption(table) + r"\smallskip"
        yield rf"\centering\linespread{{1}}{_PROSE}"
        if number > 1:
            yield r"Table~\thetable{} (continued)\par\medskip"
        elif table.caption:
            yield _paragraphs([table.caption], page) + r"\medskip"
        if bands:
            yield from _grids(bands, fitted)
        if last and table.notes and not overlong:
            yield "\\medskip\n" + _paragraphs(table.notes, page)
        yield rf"\end{{{environment}}}"
    if overlong:
        notes = "\n".join(rf"\noindent {inline(note)}\par" for note in table.notes)
        yield f"\\clearpage{{{_PROSE}\\sloppy\n{notes}}}"
    if guards:
        yield r"\endgroup"


def _scale(table: Table, fitted: Fit) -> float:
    """How far a slide must shrink the floats. In smaller type, more pieces stand side by side."""
    for hundredths in range(100, 10, -2):
        scale = hundredths / 100
        page = replace(_SLIDE, width=_SLIDE.width / scale)
        heights = [
            height_of(banded([piece for band in bands for piece in band], page.width))
            + page.title_space
            for bands in fitted.sheets
        ]
        heights[0] += page.heading_height(table) - page.title_space
        heights[-1] += page.notes_height(table)
        if fitted.width <= page.width and max(heights) * scale <= page.height:
            break
    return scale


def _grids(bands: Sequence[Band], fitted: Fit) -> Iterator[str]:
    """The pieces as words of a paragraph, so that TeX packs them to the width that it has."""
    first, *others = (piece for band in bands for piece in band)
    yield "{" + settings(fitted) + rf"\setlength{{\lineskip}}{{{DOWN:g}pt}}" * bool(others)
    source = tabular(first, fitted.style)
    for piece in others:
        yield source + (r"\par" if piece.starts_a_band else rf"\hspace{{{ACROSS:g}pt plus .5fil}}%")
        source = tabular(piece, fitted.style)
    yield source + r"\par}"


def _paragraphs(texts: Sequence[Text], page: Page) -> str:
    written = "\\par\\smallskip\n".join(map(inline, texts))
    return rf"{written}\par" if page.centres(texts) else rf"\parbox{{\linewidth}}{{{written}}}\par"
