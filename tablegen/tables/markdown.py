"""GitHub-flavoured Markdown, with columns that also line up in a terminal."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from tablegen.tables.limits import check_tables
from tablegen.tables.model import Block, Math, Raw, Strong, Superscript, Table, Text
from tablegen.tables.printing import DEFAULT, Printing
from tablegen.tables.text import alignment, one_line, plain, terminal_width

# Only what could be read as markup is escaped, so that n_a and p < 0.05 stay readable.
_MARKUP = re.compile(
    r"\\(?![^\W_]| \w)|[`*\[|~$]|\](?=[(\[:]|$)|(?<![^\W_])_|_(?![^\W_])"
    r"|<(?![\s\d=])|&(?!\s)|!$|(?<!\S)#+$"
)
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+#>=]))")
_RAISED = dict(
    zip(
        "abcdefghijklmnoprstuvwxyz0123456789+-−*†‡↑↓ ",
        "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻*†‡↑↓ ",
        strict=True,
    )
)


def render(tables: Sequence[Table], printing: Printing = DEFAULT) -> str:
    """The tables. Markdown has no shell and no page, so `standalone` and `width` change nothing."""
    check_tables(tables)
    parts = _grids if printing.bare else _parts
    return "\n\n".join(part for table in tables for part in parts(table)) + "\n"


@lru_cache(maxsize=4096)
def inline(text: Text) -> str:
    match text:
        case str():
            return _MARKUP.sub(r"\\\g<0>", one_line(text))
        case Math():
            return inline(text.plain)
        case Raw():
            # A bare bar would end the cell; the table syntax takes this backslash off again.
            return re.sub(r"(?<!\\)\|", r"\\|", one_line(text.text))
        case Strong():
            return _strong(text, "", "")
        case Superscript():
            letters = plain(text)
            if all(letter in _RAISED for letter in letters):
                return inline("".join(_RAISED[letter] for letter in letters))
            return f"^{inline(text.text)}"
    parts = [inline(part) for part in text]
    for i, part in enumerate(text):
        if isinstance(part, Strong):
            # A raised letter after ")**" would undo the stars, so it goes between them.
            mark = text[i + 1] if i + 1 < len(text) else ""
            if isinstance(mark, Superscript) and not plain(part)[-1:].isalnum():
                part, parts[i + 1] = replace(part, text=(part.text, mark)), ""
            parts[i] = _strong(part, "".join(parts[:i])[-1:], "".join(parts[i + 1 :])[:1])
    return "".join(parts)


def _strong(text: Strong, before: str, after: str) -> str:
    inner = f"[{inline(text.text)}]" if text.boxed else inline(text.text)
    # Stars do not count beside a space, or between punctuation and a letter, so they move inwards.
    start = r"[\W_]*" if before.isalnum() else r"\s*"
    end = r"[\W_]*" if after.isalnum() else r"\s*"
    found = re.fullmatch(f"({start})(.*?)({end})", inner)
    if not found or not found[2] or "*" in (before, after) or found[1].endswith("\\"):
        return inner
    return f"{found[1]}**{found[2]}**{found[3]}"


def _parts(table: Table) -> Iterator[str]:
    if isinstance(table.label, Raw):
        yield f'<a id="{table.label.text}"></a>'
    yield f"### {inline(table.title)}"
    if table.caption:
        yield _paragraph(table.caption)
    yield from _grids(table)
    yield from map(_paragraph, table.notes)


def _grids(table: Table) -> Iterator[str]:
    for block in table.blocks:
        if block.title:
            yield f"#### {inline(block.title)}"
        yield _grid(block)


def _paragraph(text: Text) -> str:
    return _BLOCK_START.sub(r"\1\\", inline(text).strip(), count=1)


def _grid(block: Block) -> str:
    columns = []
    header = (_heading(block, j) for j in range(len(block.header)))
    for cells, side in zip(zip(header, *block.rows, strict=True), alignment(block), strict=True):
        written = {cell: inline(cell) for cell in set(cells)}
        width = max(2 + (side == "c"), *map(terminal_width, written.values()))
        padded = {cell: _pad(text, width, side) for cell, text in written.items()}
        column = [padded[cell] for cell in cells]
        left, right = ":" * (side != "r"), ":" * (side != "l")
        column.insert(1, left + "-" * (width - len(left + right)) + right)
        columns.append(column)
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _heading(block: Block, column: int) -> Text:
    """Markdown has one header line, so it takes the words of those above."""
    above = block.over if column >= block.stub else ()
    texts = [line[column] for line in (*above, block.header) if line[column]]
    return tuple(part for text in texts for part in (" / ", text))[1:]


def _pad(text: str, width: int, side: str) -> str:
    room = width - terminal_width(text)
    left = {"l": 0, "c": room // 2, "r": room}[side]
    return " " * left + text + " " * (room - left)
