"""One piece of a block as a plain booktabs `tabular`."""

from tablegen.layout.model import Strong, Text
from tablegen.render import measure
from tablegen.render.fit import GROUP_SPACE, KEY_SPACE, Piece, Style
from tablegen.render.tex_text import UNBROKEN, inline
from tablegen.render.text import alignment, asides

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
        columns.append([written[cell] for cell in cells])

    lines = [rf"\begin{{tabular}}[t]{{@{{}}{specification}@{{}}}}"]
    if piece.title:
        title = _cell(Strong(piece.title), piece.width / style.size, "l", style)
        lines.append(rf"\multicolumn{{{len(header)}}}{{@{{}}l@{{}}}}{{\boldmath{title}}} \\")
    lines += [r"\toprule", " & ".join(header) + r" \\", r"\midrule"]
    for i, row in zip(piece.rows, zip(*columns, strict=True), strict=True):
        if i in piece.spaced:
            lines.append(rf"\addlinespace[{GROUP_SPACE:g}pt]")
        lines.append(" & ".join(row) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _cell(text: Text, room: float, side: str, style: Style, anchor: str = "t") -> str:
    if measure.lines(text, room) == 1:
        return inline(text, UNBROKEN)
    # Only if some word is too long for the column may words break, and then any that could be.
    longest = int(room / 1.3) if max(measure.words(text)) > room else UNBROKEN
    content = rf"{_RAGGED[side]}\strut {inline(text, longest)}\strut"
    return rf"\parbox[{anchor}]{{{room * style.size:.2f}pt}}{{{content}}}"
