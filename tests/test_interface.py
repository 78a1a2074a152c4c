"""The Python interface: its docstrings, its reference page and its types."""

import inspect
import re
from pathlib import Path
from typing import get_args

import pytest
from mypy import api as mypy

import tablegen
from docs import reference
from tablegen.paired.paired_rule import PairedRuleName
from tablegen.paired.registry import PAIRED_TESTS
from tablegen.two_rates.rule import RuleName
from tablegen.two_rates.rules import RULES

ROOT = Path(__file__).parent.parent
FUNCTIONS = reference.public_functions()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_is_whole_and_names_each_parameter(name):
    sections = reference.sections(FUNCTIONS[name])
    assert {"Parameters", "Returns", "Raises", "Examples"} <= set(sections)
    heads = (head.partition(" : ")[0] for head, _ in reference.entries(sections["Parameters"]))
    described = {word for head in heads for word in re.findall(r"\w+", head)}
    parameters = inspect.signature(FUNCTIONS[name]).parameters.values()
    assert {parameter.name for parameter in parameters} <= described
    if all(parameter.kind is not parameter.VAR_KEYWORD for parameter in parameters):
        assert described == {parameter.name for parameter in parameters}


def test_the_reference_page_is_that_of_the_code():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run: make reference"


def test_the_version_is_that_of_the_changelog_and_the_command(run):
    assert f"## {tablegen.__version__}" in (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert tablegen.__version__ in run("--version").out


def test_the_names_of_the_rules_are_those_of_the_registries():
    assert (get_args(RuleName), get_args(PairedRuleName)) == (tuple(RULES), tuple(PAIRED_TESTS))


def test_mypy_takes_good_calls_and_rejects_mistakes(tmp_path, monkeypatch):
    good = [
        "import tablegen",
        "result: tablegen.Comparison = tablegen.compare(9, 10, [4, 5], 10, alternative='less')",
        "version: str = tablegen.__version__",
    ]
    bad = [
        "tablegen.no_such_thing",
        "tablegen.compare(9, 10, 4, 10, alternative='grater')",
        "tablegen.compare(9, 10, 4, 10).pvalu",
        "tablegen.compare_paired(8, 1, rule='fisher')",
        "tablegen.critical_values('tailard')",
        "tablegen.plan(0.9, 0.5, alternative='grater')",
        "tablegen.report('results.csv', alternative='grater')",
        "tablegen.means([1, 2], [3, 5], alternative='grater')",
        "tablegen.efficiency(9, 10, method='wilsen')",
        "tablegen.stopping_table(20, alternative='grater')",
    ]
    (script := tmp_path / "script.py").write_text("\n".join(good + bad))
    monkeypatch.chdir(ROOT)
    errors = re.findall(r"script\.py:(\d+): error", mypy.run([str(script)])[0])
    assert sorted(set(map(int, errors))) == [len(good) + 1 + i for i in range(len(bad))]
