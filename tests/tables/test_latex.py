"""Whatever its shape, a table fits the page and loses no cell."""

import random
import re
import subprocess
from dataclasses import replace

import pytest

from tablegen import InputError
from tablegen.tables import html, latex, markdown, pdf
from tablegen.tables.model import Block, Math, Raw, Strong, Superscript, Table
from tablegen.tables.printing import Printing
from tests.printed import latex_grids, pdf_pages, smallest_type

WHOLE = Printing(standalone=True)
WORDS = ["tabu", "search", "WWWWMMMM", "(μ+λ)", "a_very_long_identifier_with_no_space_in_it", "of"]


def numbered(rows, columns, label="", **options):
    header = ("i", *(f"c{j}" for j in range(columns)))
    cells = tuple((f"r{i}", *(f"{i}.{j:03}" for j in range(columns))) for i in range(rows))
    title = ("Numbers by ", Math("n_a", "n_a"))
    return Table(title, (Block(header, cells, **options),), "How to read it.", ("A note.",), label)


def wordy(seed):
    generator = random.Random(seed)

    def label():
        return " ".join(generator.choices(WORDS, k=generator.choice([1, 1, 2, 9])))

    columns, rows = generator.choice([1, 3, 12]), generator.choice([2, 8, 40])
    cell = (Strong("10/10 (100%)"), Superscript("abc"))
    header = tuple(label() for _ in range(columns + 1))
    cells = tuple((label(), *[cell] * columns) for _ in range(rows))
    block = Block(header, cells, label(), align="l" + "c" * columns)
    return Table(label(), (block,), label() + "W" * 90, (label(),))


SHAPES = [numbered(3, 2), numbered(0, 2), numbered(400, 2), numbered(4, 60), numbered(70, 14)]


@pytest.mark.parametrize("options", ["", "twocolumn,a4paper", "11pt", "12pt,twocolumn,a4paper"])
def test_fragments_fit_an_article(pdflatex, options):
    assert pdflatex(latex.render([*SHAPES, *map(wordy, range(8))]), options).exists()


def test_sixty_floats_in_a_row_compile(pdflatex):
    assert pdflatex(latex.render([numbered(25, 8)] * 60), "twocolumn").exists()


def test_a_document_fits_and_has_no_type_under_8_pt(pdflatex, program):
    program("pdftohtml")
    assert smallest_type(pdflatex(latex.render([*SHAPES, *map(wordy, range(8))], WHOLE))) >= 8
    # In a paper, subscripts and raised marks have the size that its class gives them.
    assert smallest_type(pdflatex(latex.render([replace(SHAPES[4], title="T")]))) >= 8


@pytest.mark.parametrize("standalone", [False, True])
def test_each_piece_of_a_split_has_its_header_stub_and_tail(standalone):
    grids = latex_grids(latex.render([numbered(130, 40, tail=1)], Printing(standalone)))
    assert len(grids) > 6
    seen = []
    for _, (header, *rows) in grids:
        assert (header[0], header[-1]) == ("i", "c39")
        for name, *cells in rows:
            assert cells == [f"{name[1:]}.{int(column[1:]):03}" for column in header[1:]]
            seen += cells[:-1]
    assert sorted(seen) == sorted(f"{i}.{j:03}" for i in range(130) for j in range(39))


def test_fragments_are_numbered_and_leak_nothing(pdflatex, program, tmp_path):
    program("pdftotext")
    tables = [numbered(3, 2, Raw("tab:one")), numbered(120, 9, Raw("tab:two"), keyed=True)]
    state = (
        r"\typeout{STATE \the\tabcolsep\the\parindent\the\aboverulesep\the\columnwidth"
        r"\the\catcode`@ \the\everymath\meaning\table\bfdefault\fontname\font\the\sfcode`."
        r"\ifcsname @captype\endcsname leak\fi}"
    )
    (tmp_path / "tables.tex").write_text(latex.render(tables))
    source = (
        r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}"
        rf"{state}\input{{tables}}{state}[See \ref{{tab:one}} and \ref{{tab:two}}.]\end{{document}}"
    )
    pdflatex(source)
    assert "[See 1 and 2.]" in "".join(pdf_pages(pdflatex(source)))
    before, after = re.findall("STATE.*", (tmp_path / "paper.log").read_text("latin-1"))
    assert before == after


def test_a_pdf_is_the_same_each_time(program, monkeypatch):
    program("pdflatex")
    first = pdf.render([SHAPES[0]])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert first.startswith(b"%PDF") and pdf.render([SHAPES[0]]) == first


def test_later_pages_name_the_table_and_their_rows(program, tmp_path):
    program("pdflatex")
    (tmp_path / "t.pdf").write_bytes(pdf.render([numbered(150, 12)]))
    program("pdftotext")
    head, *rest = pdf_pages(tmp_path / "t.pdf")[1].strip().splitlines()
    rows = re.findall(r"^ *(r\d+) ", "\n".join(rest), re.MULTILINE)
    assert head.startswith("Table 1 (continued). Numbers")
    assert head.endswith(f"i = {rows[0]} to i = {rows[-1]}")


def test_short_tables_share_a_page_and_a_long_one_starts_its_own(pdflatex, program):
    program("pdftotext")
    pages = pdf_pages(
        pdflatex(latex.render([*[SHAPES[0]] * 3, numbered(90, 12), SHAPES[0]], WHOLE))
    )
    assert [re.findall(r"Table (\d)", page) for page in pages] == [[*"123"], ["4"], ["4"], ["5"]]


@pytest.mark.parametrize(("options", "pieces"), [("", 2), ("twocolumn,a4paper", 1)])
def test_a_wide_table_is_split_only_where_the_page_is_narrow(pdflatex, program, options, pieces):
    program("pdftotext")
    text = "".join(pdf_pages(pdflatex(latex.render([numbered(3, 15)]), options)))
    assert text.count("r0") == pieces and text.count("Table 1") == 1


@pytest.mark.parametrize("options", ["", "twocolumn"])
def test_each_piece_of_a_split_keeps_its_spans(pdflatex, options):
    names = [f"The span over group {j // 7}" for j in range(42)]
    source = latex.render([numbered(3, 42, keyed=True, over=(("", *names),))])
    assert pdflatex(source, options).exists()
    pieces = re.findall(r"\\toprule\n(.*)\n.*\n(.*)", source)
    assert len(pieces) > 3
    for over, header in pieces:
        spans = re.findall(r"multicolumn\{(\d+)\}.*?group (\d)", over)
        groups = [int(group) for count, group in spans for _ in range(int(count))]
        assert groups == [int(j) // 7 for j in re.findall(r"c(\d+)", header)]


def test_marks_hang_so_that_counts_end_in_line(pdflatex, program):
    cells = ["3/20", ("15/20", Superscript("abc")), (Strong("20/20"), Superscript("a"))]
    block = Block(("name", "A long heading"), tuple(("x", cell) for cell in cells), align="lc")
    path = pdflatex(latex.render([Table("T", (block,))]))
    program("pdftotext")
    words = subprocess.check_output(["pdftotext", "-bbox", path, "-"], text=True)
    ends = [float(end) for end in re.findall(r'xMax="([\d.]+)"[^>]*>\d+/20<', words)]
    assert len(ends) == 3 and max(ends) - min(ends) < 0.1


@pytest.mark.parametrize(
    ("columns", "environment"), [(2, "table"), (7, "table"), (8, "table"), (10, "table*")]
)
def test_a_table_that_fits_a_column_takes_one(pdflatex, columns, environment):
    source = latex.render([numbered(5, columns)])
    assert re.findall(r"\\begin\{(table\*?)\}", source) == [environment]
    assert pdflatex(source, "twocolumn,a4paper").exists()


def test_long_headings_wrap_to_keep_a_table_in_its_column(pdflatex):
    header = ("Task", "Diffusion Policy", "Behaviour cloning", "Residual learning", "Ours, large")
    rows = (("Fold the towel", *["55%"] * 4),) * 8
    source = latex.render([Table("T", (Block(header, rows, align="lrrrr"),))])
    assert r"\begin{table}" in source and "Fold the towel & 55" in source
    assert pdflatex(source, "twocolumn,a4paper").exists()


def test_each_further_piece_says_continued():
    wide = latex.render([numbered(3, 40)], Printing(width="text"))
    assert wide.count("(continued)") == wide.count(r"\begin{tabular}") - 1 > 0
    long = latex.render([numbered(200, 9)])
    assert long.count("(continued)") == long.count(r"\begin{table*}") - 1 > 0
    assert long.count(r"\caption") == 1


@pytest.mark.parametrize("interval", ["(87%, 69–97)", "[−0.25, 0.5]", "−5.2 to +17.0", "10–90"])
def test_an_interval_never_breaks(pdflatex, program, interval):
    program("pdftotext")
    cells = tuple((" ".join(["so"] * i + [interval, "and more"]),) * 2 for i in range(12))
    notes = tuple(row[0] * 2 for row in cells)
    table = Table("T", (Block(("a", "b"), cells, align="ll"),), notes=notes)
    pages = pdf_pages(pdflatex(latex.render([table], Printing(width=150))))
    assert "".join(pages).replace(" ", "").count(interval.replace(" ", "")) == 4 * len(cells)
    assert f'<span class="formula">{interval}</span>' in html.render([table])


def test_a_fragment_is_plain():
    cells = ["3/20", ("15/20", Superscript("ab")), (Strong("20/20"), Superscript("a"))]
    block = Block(("name", "GA"), tuple(("x", cell) for cell in cells), align="lc")
    source = latex.render([Table("T", (block,), notes=("A note.",))])
    assert "x & 3/20 \\\\\n" in source and r"\fontsize{8}{10}" in source
    assert not re.search(r"\\(make|par)box|\\def|\\csname|\\if|\\[a-z]*@", source)


def test_notes_longer_than_a_page_follow_as_text(pdflatex):
    table = replace(SHAPES[0], notes=("word " * 3000,))
    assert pdflatex(latex.render([table]), "twocolumn").exists()


def test_without_tex_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt install texlive-latex-base"):
        pdf.render([SHAPES[0]])


def test_a_mistake_in_raw_latex_is_quoted(program):
    program("pdflatex")
    table = Table("T", (Block(("a", "b"), ((Raw(r"\nosuchcommand"), "1"),)),))
    with pytest.raises(InputError, match=r"Undefined control sequence.*nosuchcommand"):
        pdf.render([table])


@pytest.mark.parametrize("renderer", [markdown, html, latex, pdf])
def test_too_many_cells_are_refused(renderer):
    block = Block(("a",) * 1000, (("1",) * 1000,) * 1001)
    with pytest.raises(InputError, match=r"1,001,000 cells.*CSV"):
        renderer.render([Table("T", (block,))])


def test_too_many_pages_and_too_tall_a_row_are_refused():
    with pytest.raises(InputError, match=r"pages, past the limit of 1,000.*CSV"):
        latex.render([Table("T", (Block(("a", "b"), (("1", "word " * 300),) * 1200),) * 2)])
    with pytest.raises(InputError, match=r"taller than a page.*CSV"):
        latex.render([Table("T", (Block(("a", "b"), (("1", "word " * 5000),)),))])
