from io import StringIO

import numpy as np
import pandas
import pytest

from tablegen import efficiency, efficiency_table, rate
from tablegen.one_rate.methods import METHODS
from tablegen.one_rate.results.rounding import DOWN, UP, fixed, significant


@pytest.mark.parametrize("method", METHODS)
def test_printed_limits_round_outwards_by_less_than_a_digit(method):
    table = efficiency_table("1-20", method)
    frame = pandas.read_csv(StringIO(table.to_csv()))
    exact = efficiency(frame.k, frame.n, method)
    printed = np.array([row[2:] for block in table.tables()[0].blocks for row in block.rows], float)
    for (lower, upper), digit in ((printed.T, 1e-4), ((frame.lower, frame.upper), 1e-8)):
        for margin in (exact.lower - lower, upper - exact.upper):
            assert margin.min() > -1e-12 and margin.max() < digit


@pytest.mark.parametrize("way", [DOWN, UP])
@pytest.mark.parametrize("error", [-1e-15, 0, 1e-15])
def test_rounding_error_does_not_move_a_round_limit(way, error):
    limits = np.array([0.025, 0.1, 0.5, 0.975]) * (1 + error)
    assert fixed(limits, 4, way) == ["0.0250", "0.1000", "0.5000", "0.9750"]
    assert significant(limits, 8, way) == pytest.approx([0.025, 0.1, 0.5, 0.975], rel=1e-12)


def test_only_an_exact_edge_is_bare():
    assert fixed(np.array([0, 1e-9]), 4, DOWN) == ["0", "0.0000"]
    assert fixed(np.array([1 - 1e-9, 1]), 4, UP) == ["1.0000", "1"]


@pytest.mark.parametrize(
    ("method", "level", "least"),
    [
        ("blaker", 0.95, "95.0%"),
        ("blaker", "1sigma", "68.27%"),
        ("shortest", "1sigma", "38.74%"),
        ("wald", 0.95, "0.0%"),
        ("clopper-pearson", 0.95, "96.1%"),
    ],
)
def test_each_block_gives_its_least_coverage(method, level, least):
    assert f"N = 10 (covers {least})" in efficiency_table(10, method, level).to_markdown()


@pytest.mark.parametrize("options", ["", "twocolumn"])
def test_tables_fit_the_page(pdflatex, options):
    results = efficiency_table("1-20,120", "shortest", "1sigma"), rate(0, 10), rate(3, 10**9)
    assert pdflatex("".join(result.to_latex() for result in results), options).exists()
