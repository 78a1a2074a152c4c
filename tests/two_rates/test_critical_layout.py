"""A printed table, read as its caption says, gives the regions that it was made from."""

import re
import subprocess
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from types import SimpleNamespace

import pytest

from tablegen import InputError
from tablegen.tables import html, latex, markdown
from tablegen.tables.printing import Printing
from tablegen.tables.text import plain
from tablegen.two_rates.results.critical_layout import check_printable, critical_table
from tablegen.two_rates.results.wording import size_text
from tablegen.two_rates.rules import find_rule
from tablegen.two_rates.sweep import sweep
from tests.printed import latex_grids, pdf_pages, read_html, read_markdown, smallest_type

WHOLE = Printing(standalone=True)
LAYOUTS = ("blocks", "pairs", "equal")
READERS = {
    "md": lambda table: read_markdown(markdown.render([table])).grids,
    "html": lambda table: read_html(html.render([table])).grids,
    "fragment": lambda table: latex_grids(latex.render([table])),
    "document": lambda table: latex_grids(latex.render([table], WHOLE)),
}


@cache
def regions(rule="taillard", side="greater", alpha="0.05", n_a=range(1, 16), n_b=range(1, 14)):
    return sweep(find_rule(rule), side, Fraction(alpha), tuple(n_a), tuple(n_b))


def read_back(grids, layout):
    """The entry of each (n_a, n_b, a), and the size in per cent of each (n_a, n_b)."""
    entries, sizes = {}, {}
    for title, (header, *rows) in grids:
        for key, *cells in rows:
            for column, cell in zip(header[1:], cells, strict=True):
                if layout == "pairs":
                    n_a, n_b = int(key), int(column)
                    corners = [(int(x), int(y)) for x, y in re.findall(r"\((\d+),(\d+)\)", cell)]
                    for a in range(1, n_a + 1):
                        entries[n_a, n_b, a] = max((y for x, y in corners if a >= x), default=-1)
                    sizes[n_a, n_b] = float(cell.split()[-1][:-1])
                    continue
                n_b = int(key)
                n_a = int(title.split()[-1]) if layout == "blocks" else n_b
                if column == "size":
                    sizes[n_a, n_b] = float(cell[:-1])
                elif column == "n_b":  # A wide block has its row labels on both sides.
                    assert cell == key
                elif cell:
                    entries[n_a, n_b, int(column.split()[-1])] = int(
                        cell.strip("[]").replace("–", "-1")
                    )
    return entries, sizes


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_format_reads_back_to_the_same_numbers(layout, reader):
    n = (*range(1, 16), 50)
    found = regions(n_a=n, n_b=n)
    pairs = list(zip(n, n, strict=True) if layout == "equal" else product(n, n))
    entries, sizes = read_back(READERS[reader](critical_table(found, layout, False)), layout)
    right = {(*pair, a): b for pair in pairs for a, b in enumerate(found.b_max(*pair)) if a}
    if reader == "document":  # "No column means never."
        entries = dict.fromkeys(right, -1) | entries
    assert entries == right
    assert sizes == pytest.approx({p: 100 * found.true_size(*p) for p in pairs}, abs=0.1)
    assert all((sizes[pair] > 5) == found.exceeds_level(*pair) for pair in pairs)


@pytest.mark.parametrize(
    ("alpha", "size", "exceeds", "shown"),
    [
        ("0.05", 0.0579, True, "5.8%"),
        ("0.05", 0.050001, True, "5.1%"),
        ("0.05", 0.05, True, "5.1%"),
        ("0.05", 0.05000000000000001, False, "5.0%"),
        ("0.0125", 0.01249, False, "1.2%"),
        ("0.0128", 0.01279, False, "1.2%"),
        ("0.0122", 0.01221, True, "1.3%"),
        ("0.001", 0.00087, False, "0.09%"),
        ("1e-20", 2.34e-20, True, "2.3e-18%"),
    ],
)
def test_a_size_is_never_rounded_across_the_level(alpha, size, exceeds, shown):
    one = SimpleNamespace(
        rule=find_rule("taillard"),
        alpha=Fraction(alpha),
        true_size=lambda *_: size,
        exceeds_level=lambda *_: exceeds,
    )
    assert size_text(one, 1, 1) == shown


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_published_rule_claims_no_level(layout):
    text = markdown.render([critical_table(regions(), layout, False)])
    assert "max S < 0.05" in text and "calibrated" in text and "chosen before the data" in text
    assert "significant" not in text and "p-value" not in text
    assert "9/10 against 4/10" in text and text.count("**[") == 1
    two_sided = markdown.render([critical_table(regions(side="two-sided"), layout, False)])
    assert "max S < 0.025" in two_sided
    assert ("call the leader A" if layout == "equal" else "look up the failures") in two_sided


def test_a_table_with_both_orders_of_the_sizes_calls_the_leader_a():
    found = regions("calibrated", "two-sided", n_a=(5, 9), n_b=(5, 9))
    caption = plain(critical_table(found, "blocks", False).caption)
    assert "call the leader A" in caption and "failures" not in caption


def test_columns_stand_evenly_and_apart(pdflatex, program):
    program("pdftotext")
    found = regions("calibrated", n_a=(14,), n_b=range(1, 21))
    path = pdflatex(latex.render([critical_table(found, "blocks", False)], WHOLE))
    boxes = subprocess.check_output(["pdftotext", "-bbox", path, "-"], text=True)
    words = re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)".*>\d+<', boxes)
    last_row = max(float(y) for _, y, _ in words[:-1])  # The page's number comes last.
    _, *cells = sorted((float(x), float(end)) for x, y, end in words if float(y) == last_row)
    pitches = [right[1] - left[1] for left, right in pairwise(cells)]
    assert len(pitches) > 8 and max(pitches) - min(pitches) < 0.5
    assert min(right[0] - left[1] for left, right in pairwise(cells)) >= 5


def test_a_rule_that_holds_its_level_shows_sizes_on_request():
    bare, sized = (critical_table(regions("calibrated"), "blocks", size) for size in (False, True))
    assert "one-sided, 5% level" in plain(bare.title)
    assert "size" not in bare.blocks[0].header and sized.blocks[0].header[-1] == "size"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_that_never_rejects_says_so(layout):
    text = markdown.render([critical_table(regions(n_a=(1, 2), n_b=(1, 2)), layout, False)])
    assert "too small" in text and text.count("**[") == 1


@pytest.mark.parametrize(("n_a", "n_b"), [(11, 46), (46, 11)])
@pytest.mark.parametrize("layout", ["blocks", "pairs"])
def test_cells_and_footnote_together_give_a_region_with_holes(layout, n_a, n_b):
    found = regions("fisher", "two-sided", n_a=(n_a,), n_b=(n_b,))
    table = critical_table(found, layout, True)
    entries, _ = read_back(READERS["md"](table), layout)
    noted = re.findall(r"(\d+)/\d+ against (\d+)/", plain(table.notes))
    printed = {(a, b) for (*_, a), top in entries.items() for b in range(top + 1)}
    printed |= {(int(a), int(b)) for a, b in noted}
    runs = {(a, b) for a, top in enumerate(found.b_max(n_a, n_b)) for b in range(top + 1)}
    assert printed == runs | set(found.also_b(n_a, n_b))
    if n_a == 11:
        assert (11, 32) in printed and (11, 31) not in printed


@pytest.mark.parametrize("side", ["greater", "two-sided"])
@pytest.mark.parametrize("alpha", ["0.05", "0.01"])
def test_the_published_table_is_one_a4_page(pdflatex, program, side, alpha):
    program("pdftotext")
    table = critical_table(regions(side=side, alpha=alpha), "blocks", False)
    path = pdflatex(latex.render([table], WHOLE))
    (page,) = pdf_pages(path)
    assert page.count("%") >= 195
    assert smallest_type(path) >= 8


@pytest.mark.parametrize("options", ["12pt", "twocolumn,a4paper", "standalone"])
def test_sizes_up_to_50_fit_an_article(pdflatex, options):
    found = regions(n_a=(1, 9, 23, 40, 50), n_b=range(1, 51))
    tables = [critical_table(found, layout, False) for layout in LAYOUTS]
    tables.append(critical_table(regions(), "blocks", False))
    assert len({table.label for table in tables}) == 4
    assert pdflatex(latex.render(tables, Printing(options == "standalone")), options).exists()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_too_large_a_table_is_refused_from_its_sizes(layout):
    check_printable(range(1, 51), range(1, 51), layout)
    with pytest.raises(InputError, match=r"past the limit.*CSV"):
        check_printable(range(1, 1001), range(1, 1001), layout)


def test_bad_layouts_are_named():
    with pytest.raises(InputError, match="Did you mean blocks"):
        check_printable((1,), (1,), "block")
    with pytest.raises(InputError, match="in both n_a= and n_b="):
        critical_table(regions(n_a=(3,), n_b=(4,)), "equal", False)
