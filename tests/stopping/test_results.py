"""The sheet, `compare --up-to`, `plan --stopping` and the figure, as users meet them."""

import json
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import tablegen
from tablegen.plots.stopping import stopping_figure
from tablegen.stopping.boundaries import State
from tests import printed
from tests.stopping import naive

SIDES = ["greater", "two-sided"]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("n_max", [1, 3, 16, 21, 35, 52])
def test_the_printed_entries_give_the_tables_decisions(n_max, side):
    table, entries = tablegen.stopping_table(n_max, 0.05, side), {}
    for _, (header, *rows) in printed.read_html(table.to_html()).grids:
        for n, *cells in rows if header[0].startswith("n") else []:
            entries |= {(int(n), int(a)): x for a, x in zip(header[1:], cells, strict=True) if x}
    assert len(entries) == table.row_count()
    for (n, a), entry in entries.items():
        stop, _, give_up = entry.strip("[]").partition(":")
        for b in range((a if side == "two-sided" else n) + 1):
            said = "give up" if give_up.isdigit() and b >= int(give_up) else "go on"
            assert table.decide(a, b, n) == ("stop" if stop != "–" and b <= int(stop) else said)


@pytest.mark.parametrize("n_max", [17, 20, 21, 34, 50, 100])
def test_the_sheet_goes_in_order_of_n_and_has_no_stray_block(n_max):
    [sheet] = tablegen.stopping_table(n_max).tables()
    blocks = [block for block in sheet.blocks if block.keyed]
    last_looks = [int(block.rows[-1][0]) for block in blocks]
    assert last_looks == sorted(last_looks)
    assert min(min(len(block.rows), len(block.header) - 1) for block in blocks) >= 9
    assert max(len(block.rows) for block in blocks) <= 31


@pytest.mark.parametrize("side", SIDES)
def test_the_printed_paired_entries_give_the_tables_decisions(side):
    table = tablegen.stopping_table(45, 0.05, side, paired=True)
    rows = [row for _, grid in printed.read_html(table.to_html()).grids[:-1] for row in grid[1:]]
    assert [int(row[0]) for row in rows] == list(range(1, 46))
    for n, (_, stop, give_up) in enumerate(rows, 1):
        for b in range((n // 2 if side == "two-sided" else n) + 1):
            said = "give up" if give_up != "–" and b >= int(give_up) else "go on"
            wins = stop != "–" and b <= int(stop.strip("[]"))
            assert table.decide(n - b, b) == ("stop" if wins else said)


def test_the_sheet_tells_what_the_bench_needs():
    table = tablegen.stopping_table(30)
    text = table.to_markdown()
    example = r"n = (\d+) and a = (\d+), stop with a verdict if b ≤ (\d+); give up if b ≥ (\d+)"
    n, a, stop, give_up = map(int, re.search(example, text).groups())
    decisions = [table.decide(a, b, n) for b in (stop, stop + 1, give_up - 1, give_up)]
    assert decisions == ["stop", "go on", "go on", "give up"]
    assert "The most runs, 30, must be fixed beforehand" in text
    size = float(re.search(r"at equal rates, is ([\d.]+)%", text)[1])
    assert 100 * table.true_size <= size <= min(100 * table.true_size + 0.001, 5)
    _, *columns = zip(*printed.read_markdown(text).grids[-1][1], strict=True)
    assert len(columns) == 8
    for *rates, power, mean in columns:
        assert 0 <= 100 * table.power(*rates) - float(power[:-1]) < 0.1
        assert float(mean) == round(table.expected_runs(*rates), 1)


def test_a_table_too_short_for_any_verdict_says_so():
    assert "That takes at least 3." in tablegen.stopping_table(2).to_markdown()
    assert "That takes at least 6." in tablegen.compare_paired(1, 0, up_to=5).verdict


@pytest.mark.parametrize("options", ["", "--alternative greater", "--paired", "--alpha 0.2"])
def test_thirty_runs_take_one_page(options, run, program, tmp_path):
    program("pdflatex")
    path = tmp_path / "sheet.pdf"
    assert run("table", "stopping", "--n", 30, *options.split(), "-o", path).code == 0
    assert len(printed.pdf_pages(path)) == 1


@pytest.mark.parametrize(
    ("options", "last"),
    [("", "two-sided,0.05,3,3,3,0,1"), ("--paired --alpha 0.3", "two-sided,0.3,3,3,3,0,1")],
)
def test_the_csv_has_a_row_for_each_n_and_a(run, options, last):
    lines = run("table", "stopping", "--n", 3, *options.split(), "--format", "csv").out.splitlines()
    assert lines[0] == "alternative,alpha,n_max,n,a,b_max,b_quit"
    assert [x.split(",")[3:5] for x in lines[1:]] == [
        [str(n), str(a)] for n in (1, 2, 3) for a in range(n + 1)
    ]
    assert lines[-1] == last


@pytest.mark.parametrize("side", [*SIDES, "less"])
def test_compare_follows_the_table(side):
    read = naive.reader(tablegen.stopping_table(12, 0.1, side.replace("less", "greater")))
    a, b = np.indices((10, 10))
    result = tablegen.compare(a, 9, b, 9, alternative=side, alpha=0.1, up_to=12)
    for x, y in np.ndindex(10, 10):
        said = read(9, y, x).replace("A", "B") if side == "less" else read(9, x, y)
        assert (result.winner[x, y] or result.decision[x, y]) == said
        assert result.significant[x, y] == (result.decision[x, y] == "stop") == (said in "AB")


def test_compare_keeps_a_frames_index():
    looks = pd.DataFrame({"a": [5, 16], "b": [2, 5], "n": [6, 20]}, index=["Monday", "Friday"])
    frame = tablegen.compare(looks.a, looks.n, looks.b, looks.n, up_to=50).to_frame()
    assert frame.decision.to_dict() == {"Monday": "go on", "Friday": "stop"}


@pytest.mark.parametrize(
    ("counts", "opening", "decision"),
    [
        ("14/20 6/20", "Go on", "go on"),
        ("5/20 16/20", "Stop: B is significantly better", "stop"),
        ("20/40 20/40", "Give up", "give up"),
        ("30/50 22/50", "Give up", "give up"),
        ("--paired 12 0", "Stop: A is significantly better", "stop"),
        ("--paired 0 0", "Go on", "go on"),
    ],
)
def test_compare_gives_no_fixed_sample_numbers(counts, opening, decision, run):
    line = ["compare", *counts.split(), "--up-to", 50]
    text, numbers = run(*line).out, json.loads(run(*line, "--json").out)
    assert f"\n\n{opening}" in text
    assert f"For a paper: {numbers['sentence']}" in text
    assert "at most 50" in numbers["sentence"]
    assert numbers["decision"] == decision
    assert not re.search(r"p = |points|max S", text)
    assert not {"pvalue", "interval", "lower", "max_s"} & set(numbers)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare 14/20 6/19 --up-to 50", "A has had 20 runs and B 19"),
        ("compare 14/60 6/60 --up-to 50", "60 runs each are past"),
        ("plot stopping 110 -o path.svg", "runs of both methods"),
        ("compare --paired 20 11 --up-to 30", "31 pairs that disagree are past"),
        ("compare 1/2 1/2 --up-to 1001", "limit of 1,000"),
        ("compare 1/2 1/2 --up-to 0", "at least 1"),
        ("compare 1/2 1/2 --up-to 9 --rule fisher", "--rule is for a fixed"),
        ("compare 1/2 1/2 --up-to 9 --all", "--all"),
        ("compare --paired 8 1 --pairs 30 --up-to 9", "--pairs is for a fixed"),
        ("table stopping --n 7.5", "whole number"),
        ("table stopping --alpha 0.5", "between 0 and 0.5"),
        ("table stopping --alternative less", "Choose from"),
        ("plan 0.5 --na 30 --stopping", "give two rates"),
        ("plan 0.9 0.5 --ratio 2 --stopping", "the same runs"),
        ("plan 0.9 0.5 --na 2000 --stopping", "limit of 1,000"),
        ("plan 0.51 0.5 --paired --stopping", "limit of 1,000 discordant pairs"),
        ("plot stopping 110 10 -o x.png", "A has had 3 runs and B 2"),
        ("plot stopping 120 100 -o x.png", "Run 2 of A is '2'"),
        ("plot stopping 110 100 --n 2 -o x.png", "3 runs each are past"),
    ],
)
def test_bad_input_is_named(line, cause, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = run(*line.split())
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_decide_checks_its_counts():
    table = tablegen.stopping_table(10)
    for counts, cause in [((3, 1), "n=20"), ((6, 1, 5), "more successes"), ((1, 1, 11), "past")]:
        with pytest.raises(tablegen.InputError, match=cause):
            table.decide(*counts)
    with pytest.raises(tablegen.InputError, match="only the pairs that disagree"):
        tablegen.stopping_table(10, paired=True).decide(3, 1, n=9)
    with pytest.raises(tablegen.InputError, match="paired=True"):
        table.power(0.9, 0.5, discordant=0.5)


@pytest.mark.parametrize(
    ("rates", "power", "side", "paired"),
    [
        ((0.9, 0.5), 0.8, "two-sided", False),
        ((0.3, 0.05), 0.76, "two-sided", False),  # reached at 31 runs, and missed again at 32
        ((1, 0), 0.99, "greater", False),
        ((0.8, 0.3), 0.1, "greater", False),
        ((0.95, 0.2), 0.999, "two-sided", False),
        ((0.9, 0.5), 0.9, "two-sided", True),
        ((0.7, 0.5), 0.81, "two-sided", True),
    ],
)
def test_the_plan_has_the_fewest_runs_with_the_power(rates, power, side, paired):
    question = {"power": power, "alternative": side, "paired": paired}
    plan, fixed = (
        tablegen.plan(*rates, **question, stopping=True),
        tablegen.plan(*rates, **question),
    )
    *smaller, table = (
        tablegen.stopping_table(n, 0.05, side, paired) for n in range(1, plan.n_max + 1)
    )
    assert max(each.power(*rates) for each in smaller) < power <= plan.power
    assert (plan.power, plan.expected_runs) == (table.power(*rates), table.expected_runs(*rates))
    assert (plan.fixed_runs, plan.fixed_power) == (fixed.n_a, fixed.power)


def test_a_fixed_rule_that_breaks_its_level_is_flagged():
    for rule, flagged in (("taillard", True), ("fisher", False)):
        plan = tablegen.plan(0.9, 0.2, rule=rule, stopping=True)
        assert ("does not hold its level" in str(plan)) == flagged


def test_a_plan_for_given_runs_and_the_other_side(run):
    line = "plan 0.5 0.9 --stopping --na 25 --alternative less --json"
    numbers = json.loads(run(*line.split()).out)
    table = tablegen.stopping_table(25, alternative="greater")
    assert numbers["power"] == table.power(0.9, 0.5) <= numbers["fixed_power"]
    assert numbers["expected_runs_if_equal"] == table.expected_runs(0.7, 0.7)
    assert tablegen.plan(0.9, 0.5, n_a=2, stopping=True).fixed_runs is None


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("rates", [(0.9, 0.2), (0.1, 0.7), (0.95, 0.9)])
def test_each_point_of_the_path_lies_in_its_true_zone(rates, side, paired):
    a, b = np.random.default_rng(1).random((2, 30)) < np.array(rates)[:, None]
    axes = stopping_figure(a, b, 30, 0.05, side, paired).axes[0]
    zones, path = axes.images[0].get_array(), axes.lines[1]
    kept = a != b if paired else slice(None)
    a, b = a[kept].cumsum(), b[kept].cumsum()
    assert path.get_ydata().tolist() == [0, *(a - b)]
    read = naive.reader(tablegen.stopping_table(30, 0.05, side, paired))
    names = {State.GO_ON: "go on", State.GIVE_UP: "give up", State.A_WINS: "A", State.B_WINS: "B"}
    for n, (x, y) in enumerate(zip(a, b, strict=True), 1):
        assert names[zones[30 + x - y, n - 1]] == read(n, x, y)


@pytest.mark.parametrize("path", ["", "1,1,0 0,1,0"])
def test_the_command_draws(path, run, tmp_path):
    assert run("plot", "stopping", *path.split(), "-o", tmp_path / "path.svg").code == 0
    assert "Give up" in (tmp_path / "path.svg").read_text("utf-8")


@pytest.mark.parametrize("n_max", [20, 30, 50])
def test_a_fragment_has_no_stray_piece(n_max):
    lines = tablegen.stopping_table(n_max).to_latex().splitlines()
    headers = [line for above, line in pairwise(lines) if above == r"\toprule"]
    assert min(header.count("&") for header in headers) >= 4
