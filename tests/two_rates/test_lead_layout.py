"""The layout `lead`, read as its caption says, gives the verdicts of `compare`."""

import re
from functools import cache

import numpy as np
import pytest

import tablegen
from tests.printed import latex_grids, pdf_pages, read_html, read_markdown, smallest_type

READERS = {
    "md": lambda table: read_markdown(table.to_markdown(layout="lead")).grids,
    "html": lambda table: read_html(table.to_html(layout="lead")).grids,
    "fragment": lambda table: latex_grids(table.to_latex(layout="lead", width="page")),
    "document": lambda table: latex_grids(table.to_latex(layout="lead", standalone=True)),
}


@cache
def table(rule="calibrated", side="two-sided", alpha=0.05, most=100, margin=None):
    sizes = range(1, most + 1)
    return tablegen.critical_values(rule, sizes, None, alpha, side, equal=True, margin=margin)


def read_rows(grids):
    """For each n, its cells by the lead."""
    rows = {}
    for _, lines in grids:
        header = next(line for line in lines if line[0].startswith("n"))
        for n, *cells in lines[lines.index(header) + 1 :]:
            rows.setdefault(int(n), {}).update(
                (int(column.split()[-1].replace("−", "-")), cell.strip("[]"))
                for column, cell in zip(header[1:], cells, strict=True)
                if cell and column != "size"
            )
    return rows


def verdict(rows, n, a, b):
    if any(cell == "any" and lead <= a - b for lead, cell in rows[n].items()):
        return True
    cell = rows[n].get(a - b, "–")
    least, _, most = cell.rpartition("–")
    return cell != "–" and int(least or 0) <= min(b, n - a) <= int(most)


@pytest.mark.parametrize(("side", "alpha"), [("two-sided", 0.05), ("greater", 0.01)])
def test_each_printed_cell_is_the_verdict_of_compare(side, alpha):
    rows, *others = (read_rows(read(table(side=side, alpha=alpha))) for read in READERS.values())
    assert list(rows) == list(range(1, 101))
    for other in others:  # On paper, columns of dashes are left out.
        assert {n: {**rows[n], **other[n]} for n in other} == rows
        assert all(d in other[n] for n in rows for d, cell in rows[n].items() if cell != "–")
    for n, cells in rows.items():
        for lead, cell in cells.items():
            # The last x that the cell takes in, and the first that it leaves out.
            middle = (n - lead) // 2
            edge = middle if cell == "any" else -1 if cell == "–" else int(cell)
            for x in {edge, edge + 1} & {*range(middle + 1)}:
                for a, b in {(x + lead, x), (n - x, n - x - lead)}:
                    found = tablegen.compare(a, n, b, n, alternative=side, alpha=alpha)
                    assert found.significant == (x <= edge), (a, b, n)


@pytest.mark.parametrize(
    ("rule", "side", "most", "margin"),
    [
        ("calibrated", "two-sided", 100, None),
        ("taillard", "greater", 40, None),
        ("boschloo", "two-sided", 40, None),
        ("fisher", "two-sided", 40, None),
        ("point", "two-sided", 60, None),
        ("csm", "greater", 12, None),
        ("optimal", "greater", 9, None),
        ("calibrated", "greater", 60, 0.2),
        ("barnard", "two-sided", 30, 0.9),
    ],
)
def test_cells_and_footnote_give_the_whole_region(rule, side, most, margin):
    found = table(rule, side, most=most, margin=margin)
    page = read_markdown(found.to_markdown(layout="lead"))
    rows = read_rows(page.grids)
    noted = re.findall(r"(\d+)/(\d+) against (\d+)/", "".join(page.paragraphs[2:]))
    for n in rows:
        outcomes = [(a, b) for a in range(n + 1) for b in range(n + 1 if margin else a)]
        printed = {(a, b) for a, b in outcomes if verdict(rows, n, a, b)}
        printed |= {(int(a), int(b)) for a, size, b in noted if int(size) == n}
        rejected = (
            np.arange(n + 1) <= found.b_max(n, n)[:, None] if margin else found.rejected(n, n)
        )
        assert printed == {outcome for outcome in outcomes if rejected[outcome]}


@pytest.mark.parametrize("margin", [None, 0.4])
@pytest.mark.parametrize("sizes", ["1", "1-2", "2-3", "4", "10,200", "30"])
def test_the_worked_example_is_true_at_any_sizes(run, sizes, margin):
    options = ["--margin", margin] if margin else []
    text = run("table", "calibrated", "--layout", "lead", "--na", sizes, *options).out
    a, n, b = map(int, re.search(r"for (\d+)/(\d+) against (\d+)/", text).groups())
    significant = tablegen.compare(a, n, b, n, alternative="greater", margin=margin).significant
    assert significant == ("too small" not in text) and text.count("**[") == 1


@pytest.mark.parametrize("rule", ["calibrated", "taillard"])
@pytest.mark.parametrize(("side", "alpha"), [("two-sided", 0.05), ("two-sided", 0.01)])
def test_a_hundred_sizes_are_one_a4_page(pdflatex, program, rule, side, alpha):
    program("pdftotext")
    path = pdflatex(table(rule, side, alpha).to_latex(layout="lead", standalone=True))
    (page,) = pdf_pages(path)
    assert page.count("any") >= 95 and smallest_type(path) >= 8
