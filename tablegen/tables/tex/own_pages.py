"""Tables on pages of our own: a whole document, or a part of a book."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from tablegen.tables.model import Table, Text
from tablegen.tables.printing import Printing, points
from tablegen.tables.shells import fill
from tablegen.tables.tex import measure
from tablegen.tables.tex.cuts import even_runs
from tablegen.tables.tex.fit import Band, Fit, band_width, fit
from tablegen.tables.tex.grid import Piece
from tablegen.tables.tex.page import ACROSS, DOWN, Page
from tablegen.tables.tex.tabular import caption, settings, tabular
from tablegen.tables.tex.tex_text import definitions, inline
from tablegen.tables.text import short_title

# 18 mm at the sides. Closer rows give Letter the same page breaks as A4.
PAPERS = {
    "a4": Page(495, 740, least_leading=9, trims=True),
    "letter": Page(511, 696, least_leading=8.4, trims=True),
}
_BETWEEN_TABLES = 30
_PROSE = r"\fontsize{9}{11}\selectfont"


def document(tables: Sequence[Table], printing: Printing, paper: str = "a4") -> str:
    """A whole document."""
    page = PAPERS[paper]
    if printing.width is not None:
        page = replace(page, width=min(page.width, points(printing.width)))
    body = list(on_own_pages(tables, page, bare=printing.bare))
    needed = definitions("".join(body))
    return fill(
        "document.tex", paper=paper, page=page, tables=body, definitions=needed, bare=printing.bare
    )


def on_own_pages(
    tables: Sequence[Table], page: Page, topic: Text = "", bare: bool = False
) -> Iterator[str]:
    """For a document built on templates/base.tex: what stands between one new page and the next.

    That is one table, or several short ones, whose running head then names their `topic`.
    """
    fits = [fit(table, page) for table in tables]
    heights = [each.height + _BETWEEN_TABLES if each.pages == 1 else inf for each in fits]
    for run in filter(None, even_runs(heights, page.height + _BETWEEN_TABLES)):
        first, alone = tables[run[0]], len(run) == 1
        head = inline((first.head or first.title) if alone else topic)
        bodies = (_set(tables[i], fits[i], alone, bare) for i in run)
        between = f"\\vskip{_BETWEEN_TABLES}pt minus 12pt\n"
        yield f"\\tablehead{{{len(run)}}}{{{head}}}\n{between.join(bodies)}"


def _set(table: Table, fitted: Fit, alone: bool, bare: bool) -> str:
    page, lines = fitted.page, []
    if not bare:
        lines.append(caption(table))
    if table.caption and not bare:
        lines.append(rf"\nobreak\smallskip{_paragraphs([table.caption], page)}")
    lines.append(f"{{{settings(fitted)}")
    for number, band in enumerate(band for bands in fitted.sheets for band in bands):
        lines += [
            r"\nobreak" * (number == 0) + rf"\vskip{DOWN:g}pt\nointerlineskip",
            _band(band, fitted),
            _marks(band[0], band[-1]) if alone else r"\markboth{}{}",
        ]
    lines.append("}")
    if table.notes and not bare:
        lines.append(rf"\nobreak\medskip{_paragraphs(table.notes, page)}")
    return "\n".join([r"\begin{pagedtable}", *lines, r"\end{pagedtable}", ""])


def _band(band: Band, fitted: Fit) -> str:
    """Pieces side by side: from margin to margin, unless that would leave them far apart."""
    if fitted.page.width - band_width(band) < 3 * ACROSS * (len(band) - 1):
        ends, between = "", r"\hfill"
    else:
        ends, between = r"\hfil", rf"\hskip{3 * ACROSS:g}pt"
    pieces = f"{between}\n".join(tabular(piece, fitted.style) for piece in band)
    return f"\\hbox to\\linewidth{{{ends}%\n{pieces}{ends}}}"


def _marks(first: Piece, last: Piece) -> str:
    """Where a band starts and ends, for the running head, if that can be said briefly."""
    places = _place(last, -1), _place(first, 0)
    end, start = (inline(place) if measure.width(place) < 7.5 else "" for place in places)
    return rf"\markboth{{{end}}}{{{start}}}"


def _place(piece: Piece, row: int) -> Text:
    block = piece.block
    if block.title or not (block.stub and piece.rows):
        return short_title(block)
    named = (block.rows[i][0] for i in range(piece.rows[row], -1, -1))
    return block.key or block.header[0], " = ", next(filter(None, named), "")


def _paragraphs(texts: Sequence[Text], page: Page) -> str:
    centring = r"\centering" * page.centres(texts)
    written = "\\par\\smallskip\n".join(map(inline, texts))
    return rf"{{{_PROSE}{centring} {written}\par}}"
