"""LaTeX: a fragment for `\\input` that needs only booktabs, or a whole document."""

import logging
from collections.abc import Iterator, Sequence

import tablegen
from tablegen.basics.labels import visible
from tablegen.tables.limits import check_tables
from tablegen.tables.model import Table
from tablegen.tables.printing import DEFAULT, Printing
from tablegen.tables.tex.fragment import bare, floats
from tablegen.tables.tex.own_pages import document
from tablegen.tables.tex.tex_text import LUALATEX, STAND_IN, beyond_pdflatex
from tablegen.tables.text import plain


def render(tables: Sequence[Table], printing: Printing = DEFAULT) -> str:
    """The tables, under a comment that says what they need and what made them."""
    check_tables(tables)
    if printing.standalone:
        source = document(tables, printing)
    else:
        source = (bare if printing.bare else floats)(tables, printing.width)
    if character := beyond_pdflatex(source):
        logging.getLogger("tablegen").warning(
            f"pdflatex cannot set {character}. Compile this LaTeX with {LUALATEX}."
        )
    # On one line, a user's text cannot leave the comment.
    return "".join(f"% {visible(line)}\n" for line in _opening(tables, printing, source)) + source


def _opening(tables: Sequence[Table], printing: Printing, source: str) -> Iterator[str]:
    needs = ["pdflatex" if printing.standalone else r"\usepackage{booktabs}"]
    if beyond_pdflatex(source):
        needs = ["lualatex"] if printing.standalone else [*needs, "lualatex"]
    if STAND_IN in source:
        needs.append("the Latin Modern fonts")
    use = ""
    if not printing.standalone and not printing.bare:
        use = r" It brings its own float, so \input it as it is."
    yield f"Needs {' and '.join(needs)}.{use}"
    yield f"Made by tablegen {tablegen.__version__}" + f": {printing.command}" * bool(
        printing.command
    )
    if printing.bare:
        for table in tables:
            # What the author must now say in a caption of their own.
            yield from filter(None, map(plain, (table.title, table.caption, *table.notes)))
