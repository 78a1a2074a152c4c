"""Printed tables.

The peer is pandas on the same cells, a frame for each block. It neither fits nor splits them.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from shutil import which

import pandas

from benchmarks.harness import Row, megabytes, seconds
from tablegen.publish.booklet import booklet, contents
from tablegen.tables.formats import render
from tablegen.tables.model import Table
from tablegen.tables.pdf import compile_latex
from tablegen.tables.tex.book_source import render as booklet_source
from tablegen.tables.text import plain
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.results.critical_layout import critical_table
from tablegen.two_rates.rules import find_rule
from tablegen.two_rates.sweep import sweep

_PEERS = {"md": "to_string", "tex": "to_latex", "html": "to_html"}


def _regions(most_a: int, most_b: int) -> Regions:
    sizes = (tuple(range(1, most + 1)) for most in (most_a, most_b))
    return sweep(find_rule("taillard"), "greater", Fraction(1, 20), *sizes)


def _print(regions: Regions, format: str) -> bytes:
    return render([critical_table(regions, "blocks", True)], format)


def _pandas_seconds(table: Table, method: str) -> float:
    frames = [
        pandas.DataFrame([[*map(plain, row)] for row in b.rows], columns=[*map(plain, b.header)])
        for b in table.blocks
    ]
    return seconds(lambda: [getattr(frame, method)(index=False) for frame in frames])


def rows() -> Iterator[Row]:
    # Each size has about ten times the cells of the one before. Ours includes the true sizes.
    sizes = ((15, 13), (34, 30), (74, 67))
    found = [_regions(*size) for size in sizes]
    for format, method in _PEERS.items():
        times = [seconds(partial(_print, regions, format)) for regions in found]
        for i in (0, 1):
            yield Row(
                f"Lay out and write `{format}`, {sizes[i][0]} × {sizes[i][1]}",
                times[i],
                f"pandas `{method}`",
                _pandas_seconds(critical_table(found[i], "blocks", True), method),
                target=1,
                megabytes=megabytes(partial(_print, found[i], format)),
                growth=times[i + 1] / times[i],
            )
    if which("pdflatex"):
        empty = r"\documentclass{article}\begin{document}x\end{document}"
        yield Row(
            "PDF, 15 × 13",
            seconds(partial(_print, found[0], "pdf")),
            "pdflatex on one letter",
            seconds(partial(compile_latex, empty)),
        )
        source = booklet_source(contents(), "a4")
        yield Row(
            "The booklet, computed and set",
            seconds(booklet),
            "pdflatex alone on its source",
            seconds(partial(compile_latex, source, passes=2)),
        )
