"""LaTeX: a fragment for `\\input` that needs only booktabs, or a whole document."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from tablegen.basics.errors import InputError
from tablegen.tables.limits import MEND, MOST_PAGES, check_tables
from tablegen.tables.model import Math, Table, Text
from tablegen.tables.shells import TEMPLATES, fill
from tablegen.tables.tex import measure
from tablegen.tables.tex.cuts import even_runs
from tablegen.tables.tex.fit import ACROSS, DOWN, Fit, Page, Piece, Style, band_width, fit
from tablegen.tables.tex.tabular import KEY_FONT, tabular
from tablegen.tables.tex.tex_text import LUALATEX, beyond_pdflatex, inline

# The least that `article` gives, from 10 to 12 pt, on A4 or Letter, less a margin for error.
_COLUMN = Page(218, 530)
_TEXT_BLOCK = Page(340, 530)
_TWO_COLUMNS = Page(450, 530)
# Our own documents: 18 mm at the sides. Closer rows give Letter the same page breaks as A4.
PAPERS = {"a4": Page(495, 740), "letter": Page(511, 696, least_leading=8.4)}
_BETWEEN_TABLES = 30

# TeX holds a whole paragraph in memory.
_CELLS_IN_A_PARAGRAPH = 4000
# LaTeX stops at 52, the paper's own included.
_MOST_WAITING_FLOATS = 20
_PROSE = r"\fontsize{9}{11}\selectfont"
_PROSE_EM = 8.4  # Running text at 9 pt is narrower than `measure` allows for.
_SETTINGS = (
    r"\fontsize{8}{9}\selectfont\csname check@mathfonts\endcsname % Subscripts are 8 pt too."
    "\n"
    r"\everymath=\expanded{{\scriptfont0=\the\textfont0 \scriptfont1=\the\textfont1"
    r" \scriptfont2=\the\textfont2}}"
    "\n"
    r"\normalsize\frenchspacing\parindent=0pt \parskip=0pt \emergencystretch=4em \tolerance=9999"
    "\n"
    r"\relpenalty=9999 \binoppenalty=9999"
    "\n"
    r"\def\arraystretch{1}\aboverulesep=1.2pt \belowrulesep=1.8pt \abovetopsep=1pt"
)


def render(tables: Sequence[Table], standalone: bool = False) -> str:
    """Each table with a numbered caption, and with `tab:` and its label as its \\label."""
    check_tables(tables)
    source = document(tables) if standalone else "\n".join(_fragments(tables))
    if character := beyond_pdflatex(source):
        logging.getLogger("tablegen").warning(
            f"pdflatex cannot set {character}. Compile this LaTeX with {LUALATEX}."
        )
    return source


def document(tables: Sequence[Table]) -> str:
    """A whole A4 document."""
    body = list(on_own_pages(tables, PAPERS["a4"]))
    foreign = any(map(beyond_pdflatex, body))
    return fill("document.tex", paper="a4", page=PAPERS["a4"], tables=body, foreign=foreign)


def on_own_pages(tables: Sequence[Table], page: Page, topic: Text = "") -> Iterator[str]:
    """For a document built on templates/base.tex: what stands between one new page and the next.

    That is one table, or several short ones, whose running head then names their `topic`.
    """
    fits = [_fit(table, page, in_a_paper=False) for table in tables]
    heights = [each.height + _BETWEEN_TABLES if each.pages == 1 else inf for each in fits]
    for run in filter(None, even_runs(heights, page.height + _BETWEEN_TABLES)):
        first, alone = tables[run[0]], len(run) == 1
        head = inline((first.head or first.title) if alone else topic)
        bodies = (_set(tables[i], fits[i], page, alone) for i in run)
        between = f"\\vskip{_BETWEEN_TABLES}pt minus 12pt\n"
        yield f"\\tablehead{{{len(run)}}}{{{head}}}\n{between.join(bodies)}"


def _set(table: Table, fitted: Fit, page: Page, alone: bool) -> str:
    lines = [*_caption(table, page), _type(fitted)]
    for number, band in enumerate(fitted.bands):
        lines += [
            r"\nobreak" * (number == 0) + rf"\vskip{DOWN:g}pt\nointerlineskip",
            _band(band, fitted.style, page.width),
            _marks(band[0], band[-1]) if alone else r"\markboth{}{}",
        ]
    return _group([r"\def\@captype{table}", *lines, *_notes(table, page)], in_a_paper=False)


def _band(band: Sequence[Piece], style: Style, width: float) -> str:
    """Pieces side by side. Spare width first opens tight columns, then parts the pieces."""
    joints = len(band) - 1
    gaps = max(1, sum(len(piece.columns) - 1 for piece in band))
    spare = width - band_width(band)
    opening = round(max(0, min((spare - ACROSS * joints / 2) / gaps - 0.05, 8 - style.gap)), 1)
    style = replace(style, gap=style.gap + opening)
    if spare - opening * gaps < 3 * ACROSS * joints:
        ends, between = "", r"\hfill"
    else:
        ends, between = r"\hfil", rf"\hskip{3 * ACROSS:g}pt"
    pieces = f"{between}\n".join(tabular(piece, style) for piece in band)
    return rf"\hbox to\linewidth{{\tabcolsep={style.gap / 2:g}pt{ends}" + f"\n{pieces}{ends}}}"


def _marks(first: Piece, last: Piece) -> str:
    """Where a band starts and ends, for the running head, if that can be said briefly."""
    places = _place(last, -1), _place(first, 0)
    end, start = (inline(place) if measure.width(place) < 7.5 else "" for place in places)
    return rf"\markboth{{{end}}}{{{start}}}"


def _place(piece: Piece, row: int) -> Text:
    block = piece.block
    match block.title:
        case (Math() as formula, *_):
            return formula
        case "" if block.stub and piece.rows:
            named = (block.rows[i][0] for i in range(piece.rows[row], -1, -1))
            return block.key or block.header[0], " = ", next(filter(None, named), "")
    return block.title


def _fragments(tables: Sequence[Table]) -> Iterator[str]:
    for number, table in enumerate(tables):
        if number and number % _MOST_WAITING_FLOATS == 0:
            yield r"\clearpage"
        yield _fragment(table)


def _fragment(table: Table) -> str:
    """A float if one page holds it; otherwise the pieces run on in the text."""
    try:
        fitted = _fit(table, _COLUMN, in_a_paper=True)
        narrow = not (fitted.splits or fitted.wrapped)
    except InputError:
        narrow = False
    if narrow and len(fitted.pieces) == 1 and fitted.pages == 1:
        return _float(table, fitted, "table")
    wide = _fit(table, _TEXT_BLOCK, in_a_paper=True)
    if wide.pages == 1:
        source = _float(table, wide, "table*")
    else:
        source = _running(table, fitted if narrow else wide, narrow)
    if wide.splits:
        widest = _fit(table, _TWO_COLUMNS, in_a_paper=True)
        if widest.pages == 1 and widest.splits < wide.splits:
            return (
                f"\\ifdim\\textwidth<{_TWO_COLUMNS.width}pt\n{source}"
                "\\else % The same table in fewer pieces, for a wide page.\n"
                f"{_float(table, widest, 'table*')}\\fi\n"
            )
    return source


def _running(table: Table, fitted: Fit, narrow: bool) -> str:
    # A float still waiting would land in the middle of this table.
    lines = [
        r"\ifx\@deferlist\@empty\else\clearpage\fi",
        r"\def\@captype{table}\addvspace{\bigskipamount}",
    ]
    if not narrow:
        lines.insert(0, r"\if@twocolumn\onecolumn\aftergroup\twocolumn\fi")
    # The box keeps the caption in one piece, and \nobreak keeps it with the first band.
    lines += [r"\vbox{", *_caption(table, _COLUMN), r"}\nobreak"]
    return _group([*lines, *_flow(fitted), *_notes(table, _COLUMN), r"\bigskip"])


def _float(table: Table, fitted: Fit, environment: str) -> str:
    page = _COLUMN if environment == "table" else _TEXT_BLOCK
    body = _group([*_caption(table, page), *_flow(fitted), *_notes(table, page)])
    return f"\\begin{{{environment}}}[htbp]\n{body}\\end{{{environment}}}\n"


def _flow(fitted: Fit) -> Iterator[str]:
    """The pieces as words of a paragraph, so that TeX packs them to the width it has."""
    style = fitted.style
    yield _type(fitted)
    yield rf"\vskip{DOWN - 3:g}pt{{\centering"
    yield rf"\lineskip={DOWN:g}pt plus 40pt \lineskiplimit=\maxdimen"
    yield r"\interlinepenalty=0 \clubpenalty=0 \widowpenalty=0 \nointerlineskip"
    cells = 0
    for band in fitted.bands:
        if cells > _CELLS_IN_A_PARAGRAPH:
            cells = 0
            yield r"\par"
        for piece in band:
            cells += len(piece.rows) * len(piece.columns)
            yield tabular(piece, style) + rf"\hskip{ACROSS:g}pt plus.5fil\relax"
    yield r"\par}"


def _fit(table: Table, page: Page, in_a_paper: bool) -> Fit:
    # A paper's captions may be 12 pt, with space around them; ours are 10 pt and bold.
    em, leading, space = (12, 14.5, 22) if in_a_paper else (10, 12, 3)
    title = measure.lines(("Table 10: ", table.title), page.width / em)
    above = leading * title + space + _prose_height(table.caption, page)
    below = sum(_prose_height(note, page) + 3 for note in table.notes)
    fitted = fit(table, page, above, below)
    if fitted.pages > MOST_PAGES:
        raise InputError(
            f"That is about {fitted.pages:,} pages, past the limit of {MOST_PAGES:,}. {MEND}"
        )
    return fitted


def _prose_height(text: Text, page: Page) -> float:
    return 11 * measure.lines(text, page.width / _PROSE_EM) if text else 0


def _paragraph(text: Text, page: Page) -> str:
    """A single line is centred, like the grid that it belongs to."""
    centring = r"\centering " * (measure.lines(text, page.width / _PROSE_EM) == 1)
    return rf"{{{centring}{inline(text)}\par}}"


def _caption(table: Table, page: Page) -> list[str]:
    label = rf"\label{{tab:{table.label}}}" if table.label else ""
    lines = [rf"\caption{{{inline(table.title)}}}{label}"]
    if table.caption:
        lines.append(rf"\nobreak\smallskip{{{_PROSE}{_paragraph(table.caption, page)}}}")
    return lines


def _type(fitted: Fit) -> str:
    style = fitted.style
    font = rf"\fontsize{{{style.size}}}{{{style.leading:g}}}\selectfont"
    return rf"{font}\tabcolsep={style.gap / 2:g}pt\relax"


def _notes(table: Table, page: Page) -> list[str]:
    notes = [rf"\smallskip{_paragraph(note, page)}" for note in table.notes]
    return [rf"\nobreak\smallskip{_PROSE}", *notes] if notes else []


def _group(lines: list[str], in_a_paper: bool = True) -> str:
    """Every setting and definition ends with the group."""
    body = "\n".join(lines)
    opening = [r"\par\begingroup" + r"\makeatletter" * (r"\@captype" in body), _SETTINGS]
    if r"\key " in body:
        opening.append(KEY_FONT)
    if in_a_paper and beyond_pdflatex(body):
        opening.append((TEMPLATES / "anyscript.tex").read_text(encoding="utf-8").rstrip())
    return "\n".join([*opening, body, r"\par\endgroup\relax", ""])
