import csv
import json
import shlex
from itertools import product

import pytest

import tablegen
from tablegen.cli.main import cli
from tablegen.tables.formats import FORMATS
from tablegen.two_rates.rules import RULES
from tests.printed import latex_grids, read_html, read_markdown
from tests.two_rates.test_critical_layout import read_back


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("table taillard --na 0", "must be at least 1"),
        ("table taillard --nb 7.5", "whole number, not 7.5"),
        ("table taillard --na 15-1", "reversed. Write 1-15"),
        ("table taillard --alpha 5", "For 5%, write 0.05"),
        ("table taillard --alpha 0.95", "For 95% confidence, write 0.05"),
        ("table taillard --alpha 0,05", "Write 0.05"),
        ("table taillard --alpha 1e-101", "below the limit"),
        ("table tailard", "Did you mean taillard?"),
        ("table --na 5", "Name the rule first"),
        ("table taillard -o missing/t.csv", "folder does not exist"),
        ("table taillard -o t.docx", "End its name in"),
        ("table taillard --na 100001", "limit of 100,000"),
        ("table taillard --na 1-2000 --nb 1-2000 -o t.csv", "limit of 1,200,000,000"),
        ("table taillard --na 1-1000 --nb 1-1000", "write CSV"),
        ("table taillard --alternative less", "Use --alternative greater"),
        ("table taillard --layout equal --na 3 --nb 4", "in both"),
        ("table taillard --alternative one-sided", "write greater"),
        ("compare 9/100000001 4/10 --rule z", "for the rule z"),
        ("table taillard --threads 0", "at least 1"),
        ("table chi2 --alternative greater", "no one-sided form"),
        ("table csm --na 1001", "limit of 1,000 a side"),
        ("table optimal --nb 31", "limit of 30 a side"),
        ("values optimal", "has no values"),
        ("values taillard -o t.md", "CSV only"),
        ("values taillard --na 1-100000 --nb 1-100000", "past the limit"),
        ("compare 11/10 4/10", "11/10 has more successes than runs"),
        ("compare 7.9/10 4/10", "whole number, not 7.9"),
        ("compare 0/0 4/10", "in 0/0 must be at least 1"),
        ("compare 4/10 -1/10", "-1/10 cannot be negative"),
        ("compare 85%/10 4/10", "no whole count"),
        ("compare 9/10", "Give two rates"),
        ("compare 9 4", "Write it as 9/10"),
        ("compare 9/10 4/10 --alhpa 0.1", "--alpha"),
        ("compare 9/1000001 4/10", "Use --rule fisher"),
        ("compare 9/100000001 4/10 --rule fisher", "No rule takes more"),
        ("compare 9/10 4/10 --rule mcnemar", "--paired"),
        ("compare --paired 9/10 4/10", "give two counts"),
        ("compare --paired 8 -1", "cannot be negative"),
    ],
)
def test_bad_input_names_its_cause(run, tmp_path, monkeypatch, line, words):
    monkeypatch.chdir(tmp_path)
    ran = run(*shlex.split(line))
    assert (ran.code, ran.out) == (2, "") and words in ran.err
    assert list(tmp_path.iterdir()) == []


def test_python_uses_the_same_words(run):
    with pytest.raises(ValueError) as error:
        tablegen.compare(11, 10, 4, 10)
    assert run("compare", "11/10", "4/10").err == f"Error: {error.value}\n"


@pytest.mark.parametrize(
    "typed", [["9 / 10"], ["9", "/", "10"], ["90%/10"], ["90 % / 10"], ["9.0/1e1"]]
)
def test_ways_to_type_a_rate(run, typed):
    assert run("compare", *typed, "4/10").out == run("compare", "9/10", "4/10").out


def test_json(run, tmp_path):
    found = json.loads(
        run("compare", "56/70", "48/80", "--interval", "newcombe", "--json", "--all").out
    )
    assert found["pvalue"] == tablegen.compare(56, 70, 48, 80).pvalue
    # Newcombe, Statistics in Medicine 17 (1998), example (a), method 10.
    assert [round(found["interval"][x], 4) for x in ("lower", "upper")] == [0.0524, 0.3339]
    assert [x["rule"] for x in found["all"]] == [name for name in RULES if name != "optimal"]
    assert run("compare", "--paired", 8, 1, "-o", tmp_path / "p.json").code == 0
    assert json.loads((tmp_path / "p.json").read_text())["pvalue"] == pytest.approx(20 / 512)


def test_the_words_claim_no_more_than_was_shown(run):
    assert "does not show that the rates are equal" in run("compare", "6/10", "5/10").out
    assert "B is significantly better" in run("compare", "1/10", "9/10").out
    for name in (name for name, rule in RULES.items() if not rule.holds_level):
        words = run("compare", "10/10", "1/10", "--rule", name).out
        assert "significant" not in words and "does not hold its level" in words


def test_a_printed_pvalue_is_on_its_own_side_of_the_level(run):
    ran = run(
        "compare",
        "14/15",
        "10/15",
        "--rule",
        "barnard",
        "--alternative",
        "greater",
        "--alpha",
        "0.0501",
    )
    assert "p = 0.05009)" in ran.out and "is significantly better" in ran.out


@pytest.mark.parametrize("name", RULES)
def test_every_rule_reaches_every_format(run, pdflatex, name):
    sizes = ["--na", "4-6", "--nb", "5-6"]
    table = tablegen.critical_values(name, "4-6", "5-6")
    expected = {
        (n_a, n_b, a): b
        for n_a, n_b in product((4, 5, 6), (5, 6))
        for a, b in enumerate(table.b_max(n_a, n_b).tolist())
    }
    written = {x: run("table", name, *sizes, "--format", x).out for x in FORMATS if x != "pdf"}
    for rows in (csv.DictReader(written["csv"].splitlines()), json.loads(written["json"])["rows"]):
        found = {tuple(int(row[x]) for x in ("n_a", "n_b", "a")): int(row["b_max"]) for row in rows}
        assert found == expected
    printed = read_markdown(written["md"]).grids, read_html(written["html"]).grids
    for grids in (*printed, latex_grids(written["tex"])):
        assert read_back(grids, "blocks")[0] == {key: b for key, b in expected.items() if key[2]}
    assert ("size" in run("table", name, *sizes).out.split("\n|")[1]) != RULES[name].holds_level
    verdict = run("compare", "5/6", "1/5", "--rule", name, "--format", "tex").out
    assert pdflatex(run("table", name, *sizes, "--format", "tex").out + verdict).exists()


@pytest.mark.parametrize("options", ["", "twocolumn"])
def test_the_other_tables_compile(run, pdflatex, options):
    lines = [
        "table mcnemar",
        "table mcnemar-midp",
        "compare 9/10 4/10 --all",
        "compare --paired 8 1",
    ]
    source = "".join(run(*line.split(), "--format", "tex").out for line in lines)
    assert source.count(r"\caption") == 4 and pdflatex(source, options).exists()


def test_every_command_has_help(run):
    def paths(command, path):
        yield path
        for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
            yield from paths(command.get_command(None, name), [*path, name])

    for path in paths(cli, []):
        ran = run(*path, "--help")
        assert ran.code == 0 and ran.out.startswith(f"Usage: {' '.join(['tablegen', *path])}")
