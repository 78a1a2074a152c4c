"""The tables whose headers have more than one line."""

import re

from tablegen import mcnemar_table, t_table
from tests.printed import latex_grids, read_html, read_markdown


def test_t_has_a_line_for_each_side():
    table = t_table(df=[5], alpha=[0.05, 0.025])
    lines = [["one-sided", "0.05", "0.025"], ["two-sided", "0.1", "0.05"], ["df", "", ""]]
    row = ["5", "2.015", "2.571"]
    assert read_html(table.to_html()).grids[0][1] == [*lines, row]
    assert latex_grids(table.to_latex())[0][1] == [*lines, row]
    joined = ["df", "0.05 / 0.1", "0.025 / 0.05"]
    assert read_markdown(table.to_markdown()).grids[0][1] == [joined, row]


def test_mcnemar_sides_span_their_levels():
    table = mcnemar_table([10], (0.05, 0.01))
    spans = re.findall(r'colspan="2"[^>]*>([\w-]+)', table.to_html())
    assert spans == ["two-sided", "one-sided"]
    assert read_markdown(table.to_markdown()).grids[0][1] == [
        ["n", "two-sided / 5%", "two-sided / 1%", "one-sided / 5%", "one-sided / 1%"],
        ["10", "[1]", "0", "1", "0"],
    ]


def test_mid_p_sizes_round_up_to_one_width():
    rows = mcnemar_table([4, 5, 6], 0.05, "greater", "mcnemar-midp").to_markdown()
    assert re.findall(r"\(([\d.]+)%\)", rows) == ["6.25", "3.13", "1.57"]  # 1/16, 1/32, 1/64
