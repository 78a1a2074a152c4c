"""One piece of a block as a plain booktabs `tabular`, and the caption above it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tablegen.tables.model import Strong, Table, Text
from tablegen.tables.printing import anchor
from tablegen.tables.tex import measure
from tablegen.tables.tex.fit import Fit
from tablegen.tables.tex.grid import Piece
from tablegen.tables.tex.page import GROUP_SPACE, Style
from tablegen.tables.tex.tex_text import UNBROKEN, inline, portable
from tablegen.tables.text import asides, figure_and_mark, spans

_RAGGED = {"l": r"\raggedright", "r": r"\raggedleft"}


def caption(table: Table) -> str:
    """The numbered title, and its label."""
    title = inline(table.title)
    # The list of tables is set where our definitions are not known.
    listed = f"[{{{portable(title)}}}]" if portable(title) != title else ""
    return rf"\caption{listed}{{{title}}}\label{{{anchor(table, 'tab:')}}}"


def settings(fitted: Fit) -> str:
    """The type that a table was fitted in."""
    style = fitted.style
    return (
        rf"\fontsize{{{style.size}}}{{{style.leading:g}}}\selectfont"
        rf"\setlength{{\tabcolsep}}{{{style.gap / 2:g}pt}}\renewcommand{{\arraystretch}}{{1}}"
        # A bold that is no wider than the figures under it.
        + r"\renewcommand{\bfdefault}{b}"
        * any(piece.block.keyed for piece in fitted.pieces)
    )


def tabular(piece: Piece, style: Style) -> str:
    block, grid = piece.block, piece.grid
    apart = asides(block)
    header, columns = [], []
    for place, j in enumerate(piece.columns):
        head_font = "textit" if j in apart else "textbf" * block.keyed
        font = head_font if j == 0 or j in apart else ""
        room, side = piece.rooms[j], grid.sides[j]
        heading = (block.key or block.header[0]) if place and j == 0 else block.header[j]
        header.append(_in(head_font, _cell(heading, room, side, style, anchor="b")))
        cells = [block.rows[i][j] for i in piece.rows]
        write = _hung if grid.marks[j] else _flowing if _flows(piece, j) else _cell
        written = {cell: _in(font, write(cell, room, side, style)) for cell in set(cells)}
        columns.append([written[cell] for cell in cells])

    lines = [rf"\begin{{tabular}}[t]{{{_specification(piece, style)}}}"]
    if piece.title:
        title = _cell(Strong(piece.title), piece.width / style.size, "l", style)
        bold = r"\boldmath" * ("$" in title)
        lines.append(rf"\multicolumn{{{len(header)}}}{{@{{}}l@{{}}}}{{{bold}{title}}} \\")
    over = (written for line in block.over for written in _spans(piece, line))
    head = [*over, " & ".join(header) + r" \\", r"\midrule"]
    lines += [r"\toprule", *head]
    for i, row in zip(piece.rows, zip(*columns, strict=True), strict=True):
        if i in piece.reheaded:
            lines += [r"\midrule", *head]
        elif i == len(block.rows) - block.foot != piece.rows[0]:
            lines.append(r"\midrule")
        elif i in piece.spaced:
            lines.append(rf"\addlinespace[{GROUP_SPACE:g}pt]")
        lines.append(" & ".join(row) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _specification(piece: Piece, style: Style) -> str:
    first, *others = (
        f"p{{{piece.rooms[j] * style.size:.1f}pt}}" if _flows(piece, j) else piece.grid.sides[j]
        for j in piece.columns
    )
    *between, end = piece.grid.spaces(piece.columns, piece.rooms, style)
    written = [
        rf"@{{\hspace{{{style.gap + space:.1f}pt}}}}{side}" if space else side
        for space, side in zip(between, others, strict=True)
    ]
    runs = ((column, len(list(run))) for column, run in groupby(written))
    middle = "".join(f"*{{{n}}}{{{c}}}" if n > 1 and len(c) * n > 8 else c * n for c, n in runs)
    return f"@{{}}{first}{middle}" + (rf"@{{\hspace{{{end:.1f}pt}}}}" if end else "@{}")


def _spans(piece: Piece, line: Sequence[Text]) -> Iterator[str]:
    """A line above the header. A text with headings under it is centred over a short rule."""
    block = piece.block
    cells, rules, last = [], "", 0
    for text, under in spans(line, piece.columns):
        first, last = last + 1, last + len(under)
        font = "textit" if under[0] < block.stub else "textbf" * block.keyed
        cell = _in(font, inline(text, None))
        if text and under[0] >= block.stub and block.header[under[0]]:
            # A keyed block has a space of its own after the stub, in place of the column's margin.
            left = "@{}" * (block.keyed and first == block.stub + 1)
            right = "@{}" * (last == len(piece.columns))
            cells.append(rf"\multicolumn{{{len(under)}}}{{{left}c{right}}}{{{cell}}}")
            trims = (end for end, flush in (("l", left), ("r", right)) if not flush)
            trim = "".join(rf"{end}{{\tabcolsep}}" for end in trims)
            rules += rf"\cmidrule({trim}){{{first}-{last}}}"
        else:
            cells += [cell] * len(under)
    yield " & ".join(cells) + r" \\"
    if rules:
        yield rules


def _in(font: str, cell: str) -> str:
    return rf"\{font}{{{cell}}}" if font and cell and not re.fullmatch(r"\$[^$]*\$", cell) else cell


def _flows(piece: Piece, column: int) -> bool:
    """Whether it can be a `p` column. In the last, \\raggedright would undo the row's end."""
    grid = piece.grid
    wraps = not grid.is_dense and piece.rooms[column] < grid.natural[column]
    return wraps and grid.sides[column] == "l" and column != piece.columns[-1]


def _flowing(text: Text, room: float, side: str, style: Style) -> str:
    if measure.lines(text, room) == 1:
        return inline(text, None)
    return rf"\raggedright {_wrapping(text, room)}"


def _wrapping(text: Text, room: float) -> str:
    # Only if some word is too long for the column may words break, and then any that could be.
    return inline(text, int(room / 1.3) if max(measure.words(text)) > room else UNBROKEN)


def _hung(cell: Text, room: float, side: str, style: Style) -> str:
    """A mark hangs beyond its figure, so that the figures end in line."""
    figure, mark = figure_and_mark(cell)
    hung = rf"\rlap{{{inline(mark, None)}}}" if mark else ""
    return _cell(figure, room, side, style, end=hung)


def _cell(
    text: Text, room: float, side: str, style: Style, anchor: str = "t", end: str = ""
) -> str:
    if measure.lines(text, room) == 1:
        return inline(text, None) + end
    content = rf"{_RAGGED[side]}\strut {_wrapping(text, room)}{end}\strut"
    return rf"\parbox[{anchor}]{{{room * style.size:.2f}pt}}{{{content}}}"
