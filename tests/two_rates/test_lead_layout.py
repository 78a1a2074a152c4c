"""The layout `lead`, read as its caption says, gives the verdicts of `compare`."""

import re
from functools import cache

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
def table(rule="calibrated", side="two-sided", alpha=0.05, most=100):
    return tablegen.critical_values(rule, range(1, most + 1), None, alpha, side, equal=True)


def read_rows(grids):
    """For each n, its cells by the lead."""
    rows = {}
    for _, lines in grids:
        header = next(line for line in lines if line[0].startswith("n"))
        for n, *cells in lines[lines.index(header) + 1 :]:
            rows.setdefault(int(n), {}).update(
                (int(column.split()[-1]), cell.strip("[]"))
                for column, cell in zip(header[1:], cells, strict=True)
                if cell and column != "size"
            )
    return rows


def verdict(rows, n, a, b):
    if any(cell == "any" and lead <= a - b for lead, cell in rows[n].items()):
        return True
    cell = rows[n].get(a - b, "–")
    return cell != "–" and min(b, n - a) <= int(cell)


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
    ("rule", "side", "most"),
    [
        ("calibrated", "two-sided", 100),
        ("taillard", "greater", 40),
        ("boschloo", "two-sided", 40),
        ("fisher", "two-sided", 40),
        ("point", "two-sided", 60),
        ("csm", "greater", 12),
        ("optimal", "greater", 9),
    ],
)
def test_cells_and_footnote_give_the_whole_region(rule, side, most):
    found = table(rule, side, most=most)
    page = read_markdown(found.to_markdown(layout="lead"))
    rows = read_rows(page.grids)
    noted = re.findall(r"(\d+)/(\d+) against (\d+)/", "".join(page.paragraphs[2:]))
    for n in rows:
        outcomes = [(a, b) for a in range(n + 1) for b in range(a)]
        printed = {(a, b) for a, b in outcomes if verdict(rows, n, a, b)}
        printed |= {(int(a), int(b)) for a, size, b in noted if int(size) == n}
        rejected = found.rejected(n, n)
        assert printed == {outcome for outcome in outcomes if rejected[outcome]}


@pytest.mark.parametrize("sizes", ["1", "1-2", "2-3", "4", "10,200", "30"])
def test_the_worked_example_is_true_at_any_sizes(run, sizes):
    text = run("table", "calibrated", "--layout", "lead", "--na", sizes).out
    a, n, b = map(int, re.search(r"for (\d+)/(\d+) against (\d+)/", text).groups())
    significant = tablegen.compare(a, n, b, n, alternative="greater").significant
    assert significant == ("too small" not in text) and text.count("**[") == 1


@pytest.mark.parametrize("rule", ["calibrated", "taillard"])
@pytest.mark.parametrize(("side", "alpha"), [("two-sided", 0.05), ("two-sided", 0.01)])
def test_a_hundred_sizes_are_one_a4_page(pdflatex, program, rule, side, alpha):
    program("pdftotext")
    path = pdflatex(table(rule, side, alpha).to_latex(layout="lead", standalone=True))
    (page,) = pdf_pages(path)
    assert page.count("any") >= 95 and smallest_type(path) >= 8
