"""HTML that takes its colours from the page around it, so it suits any notebook theme."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from html import escape

from tablegen.basics.labels import visible
from tablegen.tables.limits import check_tables
from tablegen.tables.model import Block, Math, Raw, Strong, Superscript, Table, Text
from tablegen.tables.shells import TEMPLATES, fill
from tablegen.tables.text import (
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


def render(tables: Sequence[Table], standalone: bool = False) -> str:
    """The tables with their style sheet, or a whole page."""
    check_tables(tables)
    body = "\n".join(map(figure, tables))
    if not standalone:
        return f"<style>\n{style_sheet()}</style>\n{body}\n"
    title = escape(plain(tables[0].title)) if tables else "Tables"
    return fill("page.html", title=title, style=style_sheet(), body=body)


@cache
def style_sheet() -> str:
    """The rules for `figure`. None reaches outside it."""
    return (TEMPLATES / "tables.css").read_text(encoding="utf-8")


def figure(table: Table) -> str:
    """One table, without the style sheet."""
    anchor = f' id="{escape(table.label)}"' if table.label else ""
    caption = f"<p>{inline(table.caption)}</p>" if table.caption else ""
    # The last two classes keep MathJax, in a notebook, away from dollars in a label.
    return "\n".join(
        [
            f'<figure class="tablegen tex2jax_ignore mathjax_ignore"{anchor}>',
            f'<figcaption><p class="title">{inline(table.title)}</p>{caption}</figcaption>',
            '<div class="blocks">',
            *(line for block in table.blocks for line in _grid(block)),
            "</div>",
            *(f'<p class="note">{inline(note)}</p>' for note in table.notes),
            "</figure>",
        ]
    )


@lru_cache(maxsize=4096)
def inline(text: Text) -> str:
    match text:
        case str():
            return escape(one_line(text), quote=False)
        case Math():
            slanted = _VARIABLE.sub(r"<var>\g<0></var>", inline(text.plain))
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


def _grid(block: Block) -> Iterator[str]:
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

    # A block wider than the screen scrolls, which a keyboard can do only if it takes the focus.
    yield '<div class="block" tabindex="0">'
    yield '<table class="keyed">' if block.keyed else "<table>"
    if block.title:
        yield f"<caption>{inline(block.title)}</caption>"
    over = "".join(f'<tr class="over">{"".join(_spans(block, line))}</tr>' for line in block.over)
    yield f"<thead>{over}<tr>{header}</tr></thead>\n<tbody>"
    for i, row in enumerate(rows):
        yield f'<tr class="group">{row}</tr>' if i in starts else f"<tr>{row}</tr>"
    yield "</tbody>\n</table>\n</div>"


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
