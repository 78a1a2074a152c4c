"""A user's text comes out as typed, in every format."""

import logging
import string
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablegen import InputError
from tablegen.basics.labels import inert
from tablegen.tables import html, latex, markdown, pdf
from tablegen.tables.model import Block, Raw, Strong, Superscript, Table
from tablegen.tables.printing import Printing
from tests.printed import font_types, pdf_pages, read_html, read_markdown

LABELS = [
    "[0.1, 0.5]",
    "a_b & 50%",
    "(μ+λ)-ES",
    "*star* <b>x</b>",
    "=1+1",
    r"a|b \c ~^{#$}",
    "007",
    "x--y",
    '"q" `r`',
    "Wälti Dvořák",
    "Łódź ą þ",
    "Δ ≤ α",
]


def table_of(*labels):
    rows = tuple((label, "1") for label in labels)
    return Table("Title", (Block(("name", "n"), rows, align="lr"),))


typed = st.text(string.punctuation + "ab1é ", min_size=1, max_size=12).map(
    lambda text: " ".join(text.split()) or "a"
)


@pytest.mark.parametrize(("renderer", "read"), [(markdown, read_markdown), (html, read_html)])
@given(label=typed | st.sampled_from([*LABELS, "&amp;", "1. a", "- a", "# a #", r"a\|b", "a\\"]))
def test_any_label_survives_in_any_place(renderer, read, label):
    block = Block((label, "n"), ((label, Strong(label)), ("a", (Strong(label), "x"))), label)
    page = read(renderer.render([Table(label, (block,), label, (label,))]))
    assert page.grids == [[label, [[label, "n"], [label, label], ["a", label + "x"]]]]
    assert page.paragraphs == [label] * 3
    assert not page.tags & {"a", "b", "em", "s", "code", "img", "li", "blockquote"}
    assert "<strong>" not in markdown.render([Table("T", (replace(block, title=""),))])


def test_labels_survive_pdflatex(pdflatex, program):
    program("pdftotext")
    text = pdf_pages(pdflatex(latex.render([table_of(*LABELS)])))[0].replace(" ", "")
    for label in LABELS:
        assert label.replace(" ", "") in text.replace("∆", "Δ")


@pytest.mark.parametrize("standalone", [False, True])
def test_every_accent_greek_letter_and_sign_compiles(pdflatex, standalone):
    codes = [*range(0x21, 0x7F), *range(0xC0, 0x126), *range(0x391, 0x3A2), *range(0x3B1, 0x3CF)]
    letters = "".join(map(chr, codes)) + "ŁłŐőŒœŠšŽžȘșȚț°±²₂½€£¥¢©®™‰ęĄ§†«»„“”…→✓"
    words = [letters[i : i + 8] for i in range(0, len(letters), 8)]
    table = table_of(*words, *map(Strong, words))
    titled = Table(" ".join(words), table.blocks, letters, (letters,), head="Letters")
    assert font_types(pdflatex(latex.render([titled], Printing(standalone)))) == {"Type 1"}


def test_a_row_with_rare_letters_is_short_enough_to_edit():
    source = latex.render([table_of("Wałęsa")])
    assert r"Wa\spelled{0142}{\l}\spelled{0119}{\standin{\k{e}}}sa & 1" in source


def test_a_line_break_does_not_end_a_cell():
    assert read_markdown(markdown.render([table_of("a\r\nb")])).grids[0][1][1] == ["a b", "1"]
    assert "a b & 1" in latex.render([table_of("a\n\nb")])


UNSAFE = "\x00\x07\x1b\x7f\x9b\u202e\ud83d\uffff"


@pytest.mark.parametrize("character", UNSAFE, ids=ascii)
def test_a_control_character_is_spelled_out_in_every_format(character):
    label, spelled = f"a{character}b", f"a{ascii(character)[1:-1]}b"
    for renderer, read in (markdown, read_markdown), (html, read_html):
        assert read(renderer.render([table_of(label)])).grids[0][1][1][0] == spelled
    assert latex.render([table_of(label)]).isascii()
    for renderer in markdown, html, latex:
        assert character not in renderer.render([table_of(label, Raw(label))])
    assert inert(label) == spelled
    assert str(InputError(f"No {label}.\nTry another.")) == f"No {spelled}.\nTry another."


def test_a_formula_behind_a_line_break_is_inert():
    assert [inert(label) for label in ("\t=1+1", "\r\n@a", "a\nb")] == ["' =1+1", "' @a", "a b"]


def test_a_note_reaches_no_terminal_raw(caplog):
    logging.getLogger("tablegen").warning("Read %s.", "a\x1b[2Jb")
    assert caplog.messages == [r"Read a\x1b[2Jb."]


def test_raw_passes_through():
    table = table_of(Raw(r"$x_1$ \emph{<i>y</i>}"))
    for renderer in (markdown, html, latex):
        assert r"$x_1$ \emph{<i>y</i>}" in renderer.render([table])


def test_markdown_lines_up_in_a_terminal():
    source = markdown.render([table_of("模型", "e\u0301", (Strong("9/10"), Superscript("ab")))])
    assert source.splitlines()[2:] == [
        "| name       |  n |",
        "| :--------- | -: |",
        "| 模型       |  1 |",
        "| e\u0301          |  1 |",
        "| **9/10**ᵃᵇ |  1 |",
    ]


@pytest.mark.parametrize("mark", ["a", "q", "↑"])
def test_bold_with_a_mark_needs_no_html_in_markdown(mark):
    source = markdown.render([table_of((Strong("9/10 (90%)"), Superscript(mark)))])
    assert "<" not in source and "strong" in read_markdown(source).tags


def test_another_script_is_named_and_sent_to_lualatex(caplog):
    table = table_of("Метод")
    with pytest.raises(InputError, match=r"М \(U\+041C, CYRILLIC CAPITAL LETTER EM\).*LuaLaTeX"):
        pdf.render([table])
    with caplog.at_level(logging.WARNING, "tablegen"):
        assert "Метод" in latex.render([table])
    assert "U+041C" in caplog.text and "lualatex" in caplog.text


@pytest.mark.parametrize("standalone", [False, True])
def test_lualatex_sets_another_script(program, tmp_path, standalone):
    if subprocess.run([program("kpsewhich"), "luaotfload.sty"], capture_output=True).returncode:
        program("texlive-luatex")  # No program has that name: this skips, or fails in CI.
    source = latex.render(
        [table_of(*["Метод é α_1", "Ж"] * 400, Strong("Ħ"))], Printing(standalone)
    )
    if not standalone:
        start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        source = start + source + r"\end{document}"
    (tmp_path / "t.tex").write_text(source, encoding="utf-8")
    command = [program("lualatex"), "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Метод é α_1" in pdf_pages(tmp_path / "t.pdf")[0]
