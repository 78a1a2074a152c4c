import re
import subprocess
from functools import cache

import pytest

import tablegen
from tablegen import InputError
from tablegen.publish import booklet as module
from tablegen.publish.booklet import booklet
from tablegen.tables.tex.book_source import render
from tablegen.tables.text import plain
from tests.printed import font_types, overprinted, pdf_pages, smallest_type

contents = cache(module.contents)


@pytest.fixture(scope="module")
def path(program, tmp_path_factory):
    program("pdflatex")
    program("pdftotext")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "contents", contents)
        (path := tmp_path_factory.mktemp("booklet") / "booklet.pdf").write_bytes(booklet("a4"))
    return path


def starts(pages):
    """The page on which each table starts, by its number."""
    bodies = (page.strip().partition("\n")[2] for page in pages)
    return {
        int(number): page
        for page, body in enumerate(bodies, 1)
        for number in re.findall(r"^ *Table (\d+)\. ", body, re.MULTILINE)
    }


def test_contents_and_running_heads_name_the_pages(path):
    title, _, listing, *rest = pages = pdf_pages(path)
    assert "Significance Tables" in title and "Contents" in listing
    listed = re.findall(r"^ *(\d+) +\D.*?(?:\. |  ) *(\d+)$", listing, re.MULTILINE | re.DOTALL)
    assert len(listed) == sum(len(part.tables) for part in contents().parts)
    assert {int(number): int(page) for number, page in listed} == starts(pages)
    last = 0
    for page in rest:
        head, body = page.strip().split("\n", 1)
        captions = re.findall(r"^ *Table (\d+)\. ", body, re.MULTILINE)
        last = captions[-1] if captions else last
        named = f"Table {last}." if captions else f"Table {last} (continued)."
        assert head.startswith(f"Tables {captions[0]}–{last}." if captions[1:] else named)
    assert smallest_type(path) >= 8 and font_types(path) == {"Type 1"}
    assert overprinted(path) == []


def test_the_guide_leads_from_each_question_to_its_table_and_page(path):
    pages = pdf_pages(path)
    guide, found = pages[1], starts(pages)
    rows = re.findall(r"^ +\S.*?  +(\d+)(?:–(\d+))? +(\d+)$", guide, re.MULTILINE)
    number = 1
    questions = [question for part in contents().parts for question in part.questions]
    for question, (first, last, page) in zip(questions, rows, strict=True):
        assert (int(first), int(page)) == (number, found[number])
        number += len(question.tables)
        assert int(last or first) == number - 1
    assert f"tablegen {tablegen.__version__}" in guide
    assert "max S. If" in guide and "t. Let" in guide


def test_the_first_table_answers_equal_sizes_to_100(path):
    first = pdf_pages(path)[3]
    assert re.search(r"Table 1\..*calibrated.*two-sided, 5%.*1–100", first)
    assert re.search(r"\b30 +– +– +0 +1 +3 +10 +any", first)


def test_every_interval_in_it_covers_as_promised():
    (part,) = (part for part in contents().parts if part.title == "One rate")
    for question, level in zip(part.questions, (95, 68.26), strict=False):
        titles = [plain(block.title) for table in question.tables for block in table.blocks]
        covers = dict(re.findall(r"N = (\d+) \(covers ([\d.]+)%", " ".join(titles)))
        assert {"1", "30", "50", "100"} < set(covers)
        assert min(map(float, covers.values())) >= level


def test_no_page_of_planning_is_half_empty(path):
    for number, page in enumerate(pdf_pages(path)[3:], 4):
        if "Runs needed" in page:
            only = ["-f", str(number), "-l", str(number)]
            boxes = subprocess.check_output(["pdftotext", "-bbox", *only, path, "-"], text=True)
            *lines, _ = sorted(map(float, re.findall(r'yMax="([\d.]+)"', boxes)))
            assert lines[-1] > 0.7 * 842


def test_it_fits_letter_paper(pdflatex, path):
    letter = pdflatex(render(contents(), "letter"))
    assert overprinted(letter) == []
    assert starts(pdf_pages(letter)) == starts(pdf_pages(path))


def test_a_handout_has_just_the_tables_asked_for(run, program, tmp_path):
    program("pdflatex")
    program("pdftotext")
    own = "table calibrated --na 5 --nb 5 --caption 'Ours & theirs'"
    assert run("build", "pdf", "t,chi2", own, "compare 9/10 4/10", "--out", tmp_path).code == 0
    text = "".join(pdf_pages(tmp_path / "handout.pdf"))
    numbered = r"Table 1\. Critical values of Student.*Table 2\. Quantiles.*Table 3\. Ours & theirs"
    assert re.search(rf"{numbered}.*Table 4\. .*9/10", text, re.DOTALL) and "Table 5" not in text
    assert [each.name for each in tmp_path.glob("*.pdf")] == ["handout.pdf"]
    (tmp_path / "own.pdf").write_bytes(booklet("letter", [tablegen.t_table(df=[5]), "mcnemar"]))
    assert "Table 2. Critical counts of McNemar" in "".join(pdf_pages(tmp_path / "own.pdf"))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mcnemer", "Did you mean mcnemar"),
        ("build pdf", "prints no table"),
        ("no such", "prints no table"),
        ("table t --df 0", "df"),
        ("table 't", "No closing quotation"),
    ],
)
def test_a_bad_table_is_named(run, program, tmp_path, name, message):
    program("pdflatex")
    refused = run("build", "pdf", name, "-o", tmp_path / "x.pdf")
    assert refused.code == 2 and message in refused.err and not list(tmp_path.iterdir())


def test_an_unknown_paper_is_refused():
    with pytest.raises(InputError, match="a4, letter"):
        booklet("a5")
