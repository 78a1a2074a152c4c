"""The printed booklet, and a handout of chosen tables."""

from collections.abc import Iterable, Iterator
from typing import Literal

import tablegen
from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import listed
from tablegen.publish.booklet_tables import PARTS, TABLES, Tables
from tablegen.tables.book import Booklet, Part, Question
from tablegen.tables.limits import check_tables
from tablegen.tables.model import Math, Table
from tablegen.tables.pdf import compile_latex, find_pdflatex
from tablegen.tables.printing import DEFAULT
from tablegen.tables.prose import prose
from tablegen.tables.result import Result
from tablegen.tables.tex.book_source import render
from tablegen.tables.tex.own_pages import document

_WELCH = Math("t = (m_a − m_b)/√(v_a + v_b)", r"t = (m_a - m_b)/\sqrt{v_a + v_b}")
_DEGREES = Math(
    "(v_a + v_b)²/(v_a²/(n_a − 1) + v_b²/(n_b − 1))",
    r"(v_a + v_b)^2/\bigl(v_a^2/(n_a - 1) + v_b^2/(n_b - 1)\bigr)",
)
_TERMS = {
    "The counts.": prose(
        "Method A has $a$ successes in $n_a$ runs, and B has $b$ in $n_b$. Each table says how it "
        "is read; the cell of its worked example is boxed."
    ),
    "$max S$.": prose(
        "If both methods had the same rate $p$, $S$ would be the chance that A has at least $a$ "
        "successes and B at most $b$. Its greatest value over $p$ is $max S$. It is not a p-value. "
        "The calibrated test ranks the outcomes by $max S$, and takes in as many as its level "
        "allows."
    ),
    "True size.": prose(
        "The greatest chance of a verdict when the rates are equal. For the calibrated test it "
        "never exceeds the level. For the published rule it often does."
    ),
    "One side or two.": prose(
        "A two-sided table asks whether the rates differ: call the leader A. A one-sided table "
        "is valid only if A was chosen before the data were seen."
    ),
    "$t$.": (
        prose("Let $m$ be a group's mean and $v$ its sample variance divided by its size. Then "),
        _WELCH,
        ", with ",
        _DEGREES,
        " degrees of freedom, rounded down (Welch).",
    ),
    "What a verdict does not say.": prose(
        "“Not significant” does not mean “equal”: small samples miss large differences. A level "
        "holds for one comparison, planned in advance, and only a stopping table may be read as "
        "the runs come in. Many comparisons need a correction, such as Holm's."
    ),
}


def booklet(
    paper: Literal["a4", "letter"] = "a4",
    tables: str | Iterable[str | Result | Table] | None = None,
) -> bytes:
    """The standard tables as one PDF, with a guide and contents. It needs pdflatex.

    Parameters
    ----------
    paper : {"a4", "letter"}
    tables : list, optional
        Set only these, numbered from 1 in this order, with no guide. Each is a result, or the
        name of one of the booklet's tables, such as "lead-two-sided-0.05". The first words of a
        name, such as "lead", stand for all that start with them.

    Returns
    -------
    bytes
        The PDF.

    Raises
    ------
    InputError
        For an unknown name, or without pdflatex.

    Examples
    --------
    >>> handout = booklet(tables=["lead-two-sided", tablegen.t_table()])  # doctest: +SKIP
    """
    paper = choose(paper, ("a4", "letter"), "paper")
    find_pdflatex()
    if tables is None:
        return compile_latex(render(contents(), paper), passes=2)
    chosen = [table for each in listed(tables) for table in _tables_of(each)]
    if not chosen:
        raise InputError("The list of tables is empty. Name one, or leave it out for the booklet.")
    check_tables(chosen)
    return compile_latex(document(chosen, DEFAULT, paper))


def contents() -> Booklet:
    """The booklet in the neutral model."""
    return Booklet(
        title="Significance Tables",
        subtitle="for comparing rates of success",
        imprint=(
            prose(
                "The statistic $max S$ is that of Taillard, Wälti and Zuber (FRANCORO 2004). "
                "Their table is recomputed here from their rule."
            ),
            "Computed and set by tablegen, which also makes these tables for other sizes, "
            "levels and tests.",
        ),
        edition=f"tablegen {tablegen.__version__}",
        terms=tuple((prose(term), meaning) for term, meaning in _TERMS.items()),
        parts=tuple(
            Part(title, tuple(Question(prose(text), _made(each)) for text, each in part.items()))
            for title, part in PARTS.items()
        ),
    )


def _made(tables: Tables) -> tuple[Table, ...]:
    return tuple(table for make in tables.values() for table in make().tables())


def _tables_of(choice: str | Result | Table) -> Iterator[Table]:
    if isinstance(choice, Table):
        yield choice
    elif isinstance(choice, Result):
        yield from choice.tables()
    else:
        start = f"{str(choice).strip().lower()}-"
        names = [name for name in TABLES if f"{name}-".startswith(start)]
        yield from _made(
            {name: TABLES[name] for name in names or [choose(choice, TABLES, "table")]}
        )
