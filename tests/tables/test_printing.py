"""The options of every printed table, its label, and the comment that opens LaTeX."""

import re
import shlex
from pathlib import Path

import pandas
import pytest

import tablegen
from tablegen import InputError
from tests.printed import latex_grids, pdf_pages, read_html, read_markdown

RESULTS = Path(__file__).parents[1] / "data" / "results"
COMMANDS = [
    ["table", "calibrated", "--na", "5", "--nb", "4-5"],
    ["table", "mcnemar", "--n", "5-9"],
    ["table", "t"],
    ["compare", "9/10", "4/10"],
    ["rate", "9/10"],
    ["plan", "0.9", "0.3"],
    ["report", RESULTS / "runs.csv"],
]
CAPTION = "Ours & theirs: 50% of $x_1$ <b>"


def labels(source):
    return re.findall(r"\\label\{(.*?)\}", source)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda words: " ".join(map(str, words[:2])))
def test_every_command_takes_them(run, pdflatex, program, command):
    ours, *_ = read_markdown(run(*command, "--format", "md").out).paragraphs
    options = ["--caption", CAPTION, "--label", "tab:mine", "--width", "84mm"]
    title, *notes = read_markdown(run(*command, *options).out).paragraphs[1:]
    assert title == CAPTION and notes[0].startswith(ours)
    page = run(*command, *options, "--format", "html").out
    assert read_html(page).paragraphs[0] == CAPTION
    assert 'id="tab:mine" style="max-width:239pt"' in page
    source = run(*command, *options, "--format", "tex").out
    assert labels(source)[0] == "tab:mine"
    program("pdftotext")
    assert CAPTION.replace(" ", "") in pdf_pages(pdflatex(source, "twocolumn"))[0].replace(" ", "")

    bare = re.sub("(?m)^%.*\n", "", run(*command, "--bare", "--format", "tex").out)
    assert bare.startswith(r"\begin{tabular}") and bare.endswith("\\end{tabular}\n")
    assert not re.search(r"caption|\{table\*?\}|fontsize", bare)
    assert read_html(run(*command, "--bare", "--format", "html").out).paragraphs == []
    assert read_markdown(run(*command, "--bare").out).paragraphs == []


def test_a_bare_tabular_is_whole_and_goes_in_the_authors_float(pdflatex):
    table = tablegen.critical_values("calibrated", 12, range(1, 41))
    assert len(grids := latex_grids(source := table.to_latex(bare=True))) == 1
    assert grids[0][1][0][1:] == [str(a) for a in range(1, 13)] and len(grids[0][1]) == 41
    assert "% Critical values of the calibrated" in source
    assert pdflatex(f"\\begin{{table}}\\small\n{source}\\end{{table}}").exists()
    narrow = tablegen.critical_values("calibrated", 20, 9).to_latex(bare=True, width=120)
    assert pdflatex(f"\\noindent\\begin{{minipage}}{{120pt}}\n{narrow}\\end{{minipage}}").exists()


def test_several_tables_get_the_label_in_turn():
    table = tablegen.critical_values("calibrated", 5, 5, (0.05, 0.01))
    assert labels(table.to_latex(label="crit")) == ["crit", "crit-2"]


def test_different_tables_get_different_labels():
    def report(cell, **options):
        return tablegen.report(
            pandas.DataFrame({"task": ["x"], "A": [cell], "B": ["4/10"]}), **options
        )

    critical = tablegen.critical_values("calibrated", 5, 5)
    sources = [
        report("9/10").to_latex(),
        report("8/10").to_latex(),
        report("9/10").to_latex(layout="pairs"),
        report("9/10", alpha=0.04).to_latex(),
        tablegen.plan(0.9, 0.3).to_latex(),
        tablegen.plan(0.9, 0.2).to_latex(),
        tablegen.t_table(df=[5]).to_latex(),
        tablegen.t_table(df=[6]).to_latex(),
        critical.to_latex(),
        critical.to_latex(size=True),
    ]
    assert len({labels(source)[0] for source in sources}) == len(sources)
    assert labels(report("9/10").to_latex(width="page")) == labels(sources[0])
    published = tablegen.critical_values("taillard").to_latex()
    assert labels(published) == ["tab:taillard-one-sided-0.05-blocks-1to15-1to13"]


def test_the_opening_comment_gives_a_command_that_makes_it_again(run):
    source = run("table", "t", "--caption", "It's 5% \\input{x}", "--format", "tex").out
    needs, made = source.splitlines()[:2]
    assert needs.startswith(r"% Needs \usepackage{booktabs}")
    version, command = made.split(": ", 1)
    assert version == f"% Made by tablegen {tablegen.__version__}"
    assert run(*shlex.split(command)[1:]).out == source


def test_the_comment_holds_no_line_break_and_no_home_folder(run, tmp_path):
    caption = "a\n\\errmessage{x}\x1b"
    run("report", RESULTS / "runs.csv", "--caption", caption, f"-o{tmp_path}/t.tex")
    _, made, after = (tmp_path / "t.tex").read_text().splitlines()[:3]
    assert made.endswith(r"'a \errmessage{x}\x1b' -ot.tex") and after.startswith(r"\begin")
    assert str(RESULTS) not in made
    assert "to_latex(caption='a\\n" in tablegen.critical_values("z").to_latex(caption=caption)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": "wide"}, "column, text, page, slide, or a length"),
        ({"width": "2mm"}, "from 100 to"),
        ({"width": float("nan")}, "a length"),
        ({"label": "a}\\b"}, "only letters"),
        ({"caption": " "}, "needs some text"),
        ({"bare": True, "caption": "x"}, "no place for caption="),
        ({"captoin": "x"}, "Did you mean caption"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        tablegen.t_table().to_latex(**options)


def test_data_takes_none_of_them(run):
    refused = run("table", "t", "--format", "csv", "--caption", "x")
    assert refused.code == 2 and "--caption is for a printed table" in refused.err
    for method in ("to_csv", "to_json", "to_frame"):
        with pytest.raises(InputError, match="for a printed table"):
            getattr(tablegen.t_table(), method)(bare=True)
