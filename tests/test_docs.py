"""Every example in the README and the manual runs, and prints what the page shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(console|pycon)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def matches(shown, printed):
    """Line by line, where a line of three dots stands for any lines."""
    lines = (line.rstrip() for line in shown.strip().splitlines())
    pattern = "".join("(?:.*\n)*?" if x == "..." else re.escape(x) + "\n" for x in lines)
    return re.fullmatch(pattern, "".join(f"{x.rstrip()}\n" for x in printed.strip().splitlines()))


@pytest.mark.parametrize("page", [x for x in PAGES if blocks(x)], ids=lambda page: page.name)
def test_examples(page, run, program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page):
        if language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            report = []
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(example, out=report.append, clear_globs=False).failed, report
            names = example.globs
            continue
        for command, shown in re.findall(
            r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text.replace("\\\n", ""), re.M
        ):
            name, *arguments = shlex.split(command, comments=True)
            if name == "cat":
                Path(*arguments).write_text(shown, "utf-8")
                continue
            assert name == "tablegen", command
            if arguments[0] != "plot" and command.endswith("pdf"):
                program("pdflatex")
            ran = run(*arguments)
            notes = re.sub(r"Compiling for this machine.*\n", "", ran.err)
            assert ran.code == (2 if "Error: " in shown else 0), (command, ran.err)
            views = (ran.out, notes + ran.out, ran.out + notes)
            assert any(matches(shown, view) for view in views), f"$ {command}\n{notes}{ran.out}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
