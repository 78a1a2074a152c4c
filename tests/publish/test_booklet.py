import re

import pytest

from tablegen import InputError
from tablegen.publish.booklet import booklet, contents
from tablegen.tables.tex.book_source import render
from tests.printed import pdf_pages, smallest_type

# Three of front matter; two for each calibrated and interval table; planning tables in pairs.
PAGES = 3 + 2 * (4 + 2) + 2 + 10


def test_contents_and_running_heads_name_the_pages(program, tmp_path):
    program("pdflatex")
    program("pdftotext")
    (tmp_path / "booklet.pdf").write_bytes(booklet("a4"))
    title, guide, listing, *rest = pages = pdf_pages(tmp_path / "booklet.pdf")
    assert "Significance Tables" in title and "Which table" in guide and "Contents" in listing
    listed = re.findall(r"^ *(\d+) +\D.*?(?:\. |  ) *(\d+)$", listing, re.MULTILINE | re.DOTALL)
    assert len(listed) == sum(len(part.tables) for part in contents().parts)
    for number, page in listed:
        head, body = pages[int(page) - 1].strip().split("\n", 1)
        captions = re.findall(r"Table (\d+)\.", body)
        named = f"Tables {captions[0]}–{captions[-1]}." if captions[1:] else f"Table {number}."
        assert number in captions and head.startswith(named)
    heads = [page.strip().splitlines()[0] for page in rest]
    assert all(head.startswith("Table") for head in heads)
    assert re.search(r"calibrated.*two-sided.*5%.*1–20 +n ?a = 1 to n ?a = \d+$", heads[0])
    assert len(pages) == PAGES
    assert smallest_type(tmp_path / "booklet.pdf") >= 8


def test_it_fits_letter_paper(pdflatex, program):
    program("pdftotext")
    assert len(pdf_pages(pdflatex(render(contents(), "letter")))) == PAGES


def test_an_unknown_paper_is_refused():
    with pytest.raises(InputError, match="a4, letter"):
        booklet("a5")
