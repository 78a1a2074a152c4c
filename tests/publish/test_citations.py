import re
import subprocess
from typing import get_args

import pytest

import tablegen
from tablegen.difference.intervals import IntervalMethod
from tablegen.one_rate.methods import MethodName
from tablegen.paired.paired_rule import PairedRuleName
from tablegen.two_means.t_test import MeansTest
from tablegen.two_rates.rules import RULES


def keys(source):
    return re.findall(r"^@\w+\{(\w+),", source, re.MULTILINE)


def test_every_method_has_a_source():
    literals = (IntervalMethod, MethodName, PairedRuleName, MeansTest)
    for name in [*RULES, *(name for literal in literals for name in get_args(literal))]:
        software, *sources = keys(tablegen.cite(name))
        assert software == "tablegen" and sources, name


def test_a_shared_source_comes_once(run):
    printed = run("cite", "taillard", "Calibrated,csm").out
    assert printed == tablegen.cite("taillard", "calibrated", "csm")
    assert len(keys(printed)) == len(set(keys(printed))) == 5
    assert "% For calibrated, csm\n@article{barnard1947," in printed


def test_the_software_has_a_version_and_no_authors():
    entry = tablegen.cite("stopping")
    assert keys(entry) == ["tablegen"] and tablegen.__version__ in entry and "author" not in entry


def test_an_unknown_method_is_named():
    with pytest.raises(tablegen.InputError, match="Did you mean boschloo"):
        tablegen.cite("boshloo")


def test_bibtex_sets_them_all(run, program, pdflatex, tmp_path):
    assert run("cite", "-o", tmp_path / "all.bib").code == 0
    source = (
        r"\documentclass{article}\begin{document}\sloppy x\nocite{*}"
        r"\bibliographystyle{plain}\bibliography{all}\end{document}"
    )
    pdflatex(source)
    log = subprocess.check_output([program("bibtex"), "paper"], cwd=tmp_path, text=True)
    assert "arning" not in log
    pdflatex(source)
    assert (tmp_path / "paper.bbl").read_text().count(r"\bibitem") == len(keys(tablegen.cite()))


def test_calibrated_and_boschloo_agree_at_49_of_50_equal_sizes():
    """The claim that docs/citing.md offers to referees."""
    ours, theirs = (
        tablegen.critical_values(rule, "1-50", alternative="two-sided", equal=True)
        for rule in ("calibrated", "boschloo")
    )
    differing = {n: (ours.rejected(n, n) != theirs.rejected(n, n)).sum() for n in range(1, 51)}
    assert {n: count for n, count in differing.items() if count} == {36: 4}
