"""HTML that takes its colours from the page around it, so it suits any notebook theme."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from html import escape

from tablegen.basics.labels import visible
from tablegen.tables.limits import check_tables
from tablegen.tables.model import Block, Math, Raw, Strong, Superscript, Table, Text
from tablegen.tables.printing import DEFAULT, Printing, anchor, points
from tablegen.tables.shells import TEMPLATES, fill
from tablegen.tables.text import (
    INTERVAL,
    alignment,
    asides,
    figure_and_mark,
    group_starts,
    one_line,
    plain,
    spans,
)

_SUBSCRIPT = re.compile(r"_([^\W_]+)")
_VARIABLE = re.compile(r"(?<![\w&/<])[A-Za-z](?![^\W_])")
_LONGEST_UNWRAPPED = 24


def render(tables: Sequence[Table], printing: Printing = DEFAULT) -> str:
    """The tables with their style sheet, a whole page, or bare <table> elements."""
    check_tables(tables)
    size = "" if printing.width is None else f' style="max-width:{points(printing.width):g}pt"'
    if printing.bare:
        blocks = (block for table in tables for block in table.blocks)
        body = "\n".join(line for block in blocks for line in _grid(block, size))
    else:
        body = "\n".join(figure(table, size) for table in tables)
    if not printing.standalone:
        return f"<style>\n{style_sheet()}</style>\n" * (not printing.bare) + f"{body}\n"
    title = escape(plain(tables[0].title)) if tables else "Tables"
    return fill("page.html", title=title, style=style_sheet(), body=body)


@cache
def style_sheet() -> str:
    """The rules for `figure`. None reaches outside it."""
    return (TEMPLATES / "tables.css").read_text(encoding="utf-8")


def figure(table: Table, attributes: str = "") -> str:
    """One table, without the style sheet."""
    attributes = f' id="{escape(anchor(table))}"{attributes}'
    caption = f"<p>{inline(table.caption)}</p>" if table.caption else ""
    # The last two classes keep MathJax, in a notebook, away from dollars in a label.
    return "\n".join(
        [
            f'<figure class="tablegen tex2jax_ignore mathjax_ignore"{attributes}>',
            f'<figcaption><p class="title">{inline(table.title)}</p>{caption}</figcaption>',
            '<div class="blocks">',
            # A block wider than the screen scrolls, which a keyboard can do if it takes the focus.
            *(
                "\n".join(['<div class="block" tabindex="0">', *_grid(block), "</div>"])
                for block in table.blocks
            ),
            "</div>",
            *(f'<p class="note">{inline(note)}</p>' for note in table.notes),
            "</figure>",
        ]
    )


@lru_cache(maxsize=4096)
def inline(text: Text) -> str:
    match text:
        case str():
            written = escape(one_line(text), quote=False)
            return INTERVAL.sub(r'<span class="formula">\g<0></span>', written)
        case Math():
            slanted = _VARIABLE.sub(r"<var>\g<0></var>", escape(text.plain, quote=False))
            formula = _SUBSCRIPT.sub(r"<sub>\1</sub>", slanted)
            return f'<span class="formula">{formula}</span>' if " " in text.plain else formula
        case Raw():
            return visible(text.text)
        case Strong():
            tag = "mark" if text.boxed else "strong"
            return f"<{tag}>{inline(text.text)}</{tag}>"
        case Superscript():
            return f"<sup>{inline(text.text)}</sup>"
    return "".join(map(inline, text))


def _grid(block: Block, attributes: str = "") -> Iterator[str]:
    columns = []
    for j, (cells, side) in enumerate(
        zip(zip(block.header, *block.rows, strict=True), alignment(block), strict=True)
    ):
        classes = [side] * (side != "r") + ["aside"] * (j in asides(block))
        tag, scope = ("th", ' scope="row"') if j < block.stub else ("td", "")
        distinct = set(cells[1:])
        # A gap between columns must be wider than one within a cell, as in "(81) 84".
        classes += ["spaced"] * (block.keyed and any(" " in plain(cell) for cell in distinct))
        contents = _lined_up(distinct) if side == "c" else {cell: cell for cell in distinct}
        written = {cell: _cell(cell, tag, scope, classes, contents[cell]) for cell in distinct}
        head = _cell(cells[0], "th", ' scope="col"', classes, cells[0])
        columns.append([head, *(written[cell] for cell in cells[1:])])
    header, *rows = map("".join, zip(*columns, strict=True))
    starts = group_starts(block)

    yield "<table" + ' class="keyed"' * block.keyed + f"{attributes}>"
    if block.title:
        yield f"<caption>{inline(block.title)}</caption>"
    over = "".join(f'<tr class="over">{"".join(_spans(block, line))}</tr>' for line in block.over)
    yield f"<thead>{over}<tr>{header}</tr></thead>\n<tbody>"
    for i, row in enumerate(rows):
        kind = "foot" if i == len(rows) - block.foot else "group" * (i in starts)
        yield f'<tr class="{kind}">{row}</tr>' if kind else f"<tr>{row}</tr>"
    yield "</tbody>\n</table>"


def _spans(block: Block, line: Sequence[Text]) -> Iterator[str]:
    for text, under in spans(line, range(len(line))):
        if under[0] < block.stub:
            role = ' scope="row" class="aside"'
        else:
            role = ' scope="col"' + ' class="c span"' * bool(block.header[under[0]])
        yield f'<th colspan="{len(under)}"{role}>{inline(text)}</th>'


def _lined_up(cells: set[Text]) -> dict[Text, Text]:
    """A centred column's figures end in line, and their marks hang beyond them."""
    parts = {cell: figure_and_mark(cell) for cell in cells}
    widths = [max((len(plain(pair[i])) for pair in parts.values()), default=0) for i in (0, 1)]
    return {
        cell: Raw(
            "".join(
                f'<span class="{name}" style="min-width:{width}ch">{inline(part)}</span>'
                for name, part, width in zip(("count", "hung"), pair, widths, strict=True)
                if width
            )
        )
        for cell, pair in parts.items()
    }


def _cell(text: Text, tag: str, scope: str, classes: list[str], content: Text) -> str:
    names = " ".join(classes + ["long"] * (len(plain(text)) > _LONGEST_UNWRAPPED))
    attributes = scope + (f' class="{names}"' if names else "")
    return f"<{tag}{attributes}>{inline(content)}</{tag}>"
