"""One piece of a block as a plain booktabs `tabular`."""

from tablegen.layout.model import Text
from tablegen.render import measure
from tablegen.render.fit import GROUP_SPACE, KEY_SPACE, Piece, Style, weight
from tablegen.render.tex_text import inline
from tablegen.render.text import alignment

_RAGGED = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}


def tabular(piece: Piece, style: Style) -> str:
    block = piece.block
    sides = alignment(block)
    first_tail = len(block.header) - block.tail
    specification, header, columns = "", [], []
    for j in piece.columns:
        font = ""
        if block.keyed and j in (piece.columns[block.stub], first_tail):
            specification += rf"@{{\hspace{{{style.gap + KEY_SPACE:g}pt}}}}"
        if block.keyed and not block.stub <= j < first_tail:
            font = r"\bfseries " if j < block.stub else r"\itshape "
        specification += sides[j]
        room = piece.rooms[j]
        head = _cell(block.header[j], room, weight(block, j, header=True), sides[j], style, "b")
        header.append((font or r"\bfseries " * block.keyed) + head)
        cells = [block.rows[i][j] for i in piece.rows]
        bold = weight(block, j, header=False)
        written = {cell: font + _cell(cell, room, bold, sides[j], style) for cell in set(cells)}
        columns.append([written[cell] for cell in cells])

    lines = [rf"\begin{{tabular}}[t]{{@{{}}{specification}@{{}}}}"]
    if piece.title:
        title = _cell(piece.title, piece.width / style.size, measure.BOLD, "l", style)
        lines.append(
            rf"\multicolumn{{{len(header)}}}{{@{{}}l@{{}}}}{{\bfseries\boldmath {title}}} \\"
        )
    lines += [r"\toprule", " & ".join(header) + r" \\", r"\midrule"]
    for i, row in zip(piece.rows, zip(*columns, strict=True), strict=True):
        if i in piece.spaced:
            lines.append(rf"\addlinespace[{GROUP_SPACE:g}pt]")
        lines.append(" & ".join(row) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _cell(text: Text, room: float, bold: float, side: str, style: Style, anchor: str = "t") -> str:
    if bold * measure.width(text) <= room + 1e-6:
        return inline(text, longest=10**6)
    # Only if some word is too long for the column may words break, and then any that could be.
    longest = int(room / 1.3) if bold * max(measure.words(text)) > room + 1e-6 else 10**6
    content = rf"{_RAGGED[side]}\strut {inline(text, longest)}\strut"
    return rf"\parbox[{anchor}]{{{room * style.size:.2f}pt}}{{{content}}}"
