"""Fragments go unedited into the publishers' classes."""

import re
import subprocess
from functools import cache

import pandas
import pytest

import tablegen
from tests.printed import font_types, overprinted, pdf_pages

START = {
    "IEEEtran": r"\documentclass[conference]{IEEEtran}",
    # Balancing the last page overfills it by a point or two, even in a paper without tables.
    "acmart": r"\documentclass[sigconf,nonacm,balance=false]{acmart}",
    "llncs": r"\documentclass{llncs}",
    "elsarticle": r"\documentclass[5p]{elsarticle}",
    "revtex4-2": r"\documentclass[reprint,aps]{revtex4-2}",
    "mnras": r"\documentclass{mnras}",
    "beamer": r"\documentclass{beamer}",
}
TEXT = "Some words of the paper stand between its tables. " * 30 + "\n\n"


def report(problems, methods):
    counts = {
        f"Method {j}": [f"{(7 * i + 11 * j) % 31}/30" for i in range(problems)]
        for j in range(methods)
    }
    names = [f"case{i:03}" for i in range(problems - 1)] + ["«Wałęsa» 5 €"]
    return tablegen.report(pandas.DataFrame({"problem": names, **counts}), rule="fisher")


@cache
def fragments(width=None):
    short, wide, long = report(4, 2), report(5, 8), report(130, 3)
    return {
        "short": short.to_latex(caption="Wałęsa's 50% & more", width=width),
        "wide": wide.to_latex(cells="interval", width=width),
        "long": long.to_latex(cells="rate", width=width),
        "blocks": tablegen.critical_values("taillard").to_latex(width=width),
    }


def compile_paper(name, sources, pdflatex, tmp_path):
    body = ""
    for stem, source in sources.items():
        (tmp_path / f"{stem}.tex").write_text(source, encoding="utf-8")
        if name != "beamer":
            body += rf"{TEXT}\input{{{stem}}}{TEXT}"
        else:
            breaks = "[allowframebreaks]" * ("(continued)\\par" in source)
            body += rf"\begin{{frame}}{breaks}{{Results}}\input{{{stem}}}\end{{frame}}"
    front = r"\title{A paper}\maketitle " * (name in ("acmart", "revtex4-2"))
    return pdflatex(
        rf"{START[name]}\usepackage{{booktabs}}\begin{{document}}{front}{body}\end{{document}}"
    )


@pytest.fixture(params=START)
def name(request, program):
    if subprocess.run(
        [program("kpsewhich"), f"{request.param}.cls"], capture_output=True
    ).returncode:
        program("texlive-publishers")  # No program has that name: this skips, or fails in CI.
    program("pdftotext")
    return request.param


def test_short_wide_and_long_tables_fit(name, pdflatex, tmp_path):
    path = compile_paper(name, fragments(), pdflatex, tmp_path)
    assert overprinted(path) == []
    assert "Type 3" not in font_types(path)
    text = "".join(pdf_pages(path))
    assert {*re.findall(r"case(\d{3})", text)} == {f"{i:03}" for i in range(129)}
    assert not re.search(r"\[[htbp]+\]", text)
    assert "(continued)" in text and "«Wałęsa»5€" in text.replace(" ", "")


def test_named_widths_fit(name, pdflatex, tmp_path):
    widths = {"beamer": ["slide"], "llncs": ["text"]}.get(name, ["column", "page"])
    sources = {f"{stem}{w}": source for w in widths for stem, source in fragments(w).items()}
    path = compile_paper(name, sources, pdflatex, tmp_path)
    assert overprinted(path) == []
    assert "".join(pdf_pages(path)).count("case128") >= len(widths)
