"""One piece of a block as a plain booktabs `tabular`."""

from collections.abc import Iterator, Sequence

from tablegen.tables.model import Strong, Text
from tablegen.tables.tex import measure
from tablegen.tables.tex.fit import GROUP_SPACE, KEY_SPACE, Piece, Style
from tablegen.tables.tex.tex_text import UNBROKEN, inline
from tablegen.tables.text import alignment, asides, figure_and_mark, spans

# A bold that is no wider than the figures under it.
KEY_FONT = r"\def\key{\fontseries{b}\selectfont}"
_RAGGED = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}


def tabular(piece: Piece, style: Style) -> str:
    block = piece.block
    sides, apart = alignment(block), asides(block)
    specification, header, columns = "", [], []
    for place, j in enumerate(piece.columns):
        if block.keyed and place and (place <= block.stub or j in apart):
            specification += rf"@{{\hspace{{{style.gap + KEY_SPACE:g}pt}}}}"
        specification += sides[j]
        head_font = r"\itshape " if j in apart else r"\key " * block.keyed
        font = head_font if j == 0 or j in apart else ""
        room = piece.rooms[j]
        header.append(head_font + _cell(block.header[j], room, sides[j], style, anchor="b"))
        cells = [block.rows[i][j] for i in piece.rows]
        written = {cell: font + _cell(cell, room, sides[j], style) for cell in set(cells)}
        if sides[j] == "c":
            written |= _lined_up(set(cells), room, style)
        columns.append([written[cell] for cell in cells])

    lines = [rf"\begin{{tabular}}[t]{{@{{}}{specification}@{{}}}}"]
    if piece.title:
        title = _cell(Strong(piece.title), piece.width / style.size, "l", style)
        lines.append(rf"\multicolumn{{{len(header)}}}{{@{{}}l@{{}}}}{{\boldmath{title}}} \\")
    over = (written for line in block.over for written in _spans(piece, line))
    lines += [r"\toprule", *over, " & ".join(header) + r" \\", r"\midrule"]
    for i, row in zip(piece.rows, zip(*columns, strict=True), strict=True):
        if i in piece.spaced:
            lines.append(rf"\addlinespace[{GROUP_SPACE:g}pt]")
        lines.append(" & ".join(row) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _spans(piece: Piece, line: Sequence[Text]) -> Iterator[str]:
    """A line above the header. A text with headings under it is centred over a short rule."""
    block = piece.block
    cells, rules, last = [], "", 0
    for text, under in spans(line, piece.columns):
        first, last = last + 1, last + len(under)
        font = r"\itshape " if under[0] < block.stub else r"\key " * block.keyed
        cell = font + inline(text, UNBROKEN)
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


def _lined_up(cells: set[Text], room: float, style: Style) -> dict[Text, str]:
    """A centred column's figures end in line and their marks hang beyond, unless it wraps."""
    widths = measure.figures_and_marks(cells)
    if sum(widths) > room:
        return {}
    return {
        cell: "".join(
            rf"\makebox[{width * style.size:.1f}pt][{side}]{{{inline(part, UNBROKEN)}}}"
            for part, width, side in zip(figure_and_mark(cell), widths, "rl", strict=True)
            if width
        )
        for cell in cells
    }


def _cell(text: Text, room: float, side: str, style: Style, anchor: str = "t") -> str:
    if measure.lines(text, room) == 1:
        return inline(text, UNBROKEN)
    # Only if some word is too long for the column may words break, and then any that could be.
    longest = int(room / 1.3) if max(measure.words(text)) > room else UNBROKEN
    content = rf"{_RAGGED[side]}\strut {inline(text, longest)}\strut"
    return rf"\parbox[{anchor}]{{{room * style.size:.2f}pt}}{{{content}}}"
