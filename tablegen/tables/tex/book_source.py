"""A book of tables in LaTeX."""

from tablegen.tables.book import Booklet
from tablegen.tables.printing import anchor
from tablegen.tables.shells import fill
from tablegen.tables.tex.own_pages import PAPERS, on_own_pages
from tablegen.tables.tex.tex_text import inline


def render(booklet: Booklet, paper: str) -> str:
    """A whole document, for A4 or Letter. Its guide and contents need a second pass."""
    page = PAPERS[paper]
    return fill(
        "booklet.tex",
        booklet=booklet,
        paper=paper,
        page=page,
        tex=inline,
        label=lambda table: anchor(table, "tab:"),
        pages=lambda part: on_own_pages(part.tables, page, part.title),
    )
