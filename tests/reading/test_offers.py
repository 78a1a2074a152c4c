"""Files as people save them give the right counts, or a stop whose every command works."""

import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import tablegen
from tablegen import InputError
from tests.reading.reads import offered, table

DATA = Path(__file__).parents[1] / "data" / "results" / "reading"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA, tmp_path / "data"))


def compared(out):
    """`a/n b/n` for each row of the CSV."""
    rows = (line.split(",") for line in out.splitlines()[1:])
    return ", ".join("{}/{} {}/{}".format(*row[3:7]) for row in rows)


@pytest.mark.parametrize(
    "arguments, wanted",
    [
        (
            "two-runs-columns.csv --methods old_solved,new_solved --runs old_runs,new_runs",
            "120/200 25/40, 90/200 17/40",
        ),
        ("subtotal-rows.csv --pool", "20/40 28/40"),
        ("quotes.tsv", "50/100 50/100"),
        ("padded-format.xlsx", "1/100 0/100, 1/100 0/100"),
        ("code-page.csv --encoding cp1251", "26/30 13/30"),
        ("long-seeds.jsonl --pair-by seed", "8/8 0/8"),
        ("far-cell.xlsx", "9/10 4/10"),
        ("half-emoji.jsonl", "1/1 0/1"),
        ("file-per-method", "3/10 9/10"),
        ("file-per-method/wide.jsonl file-per-method/narrow.jsonl --pair-by task_id", "9/10 3/10"),
        ("nested-json/policy-a.json nested-json/policy-b.json", "5/5 1/5, 4/5 2/5"),
        ("nested-json --records per_task", "5/5 1/5, 4/5 2/5"),
        ("id-lists.json", "7/8 1/8"),
        ("paper-table.md", "18/20 10/20, 12/20 13/20"),
        (
            "runs-per-problem.csv --problems algebra,botany --proportion --runs 20,50",
            "15/20 8/20, 45/50 31/50",
        ),
    ],
)
def test_read_as_they_lie(run, arguments, wanted):
    assert compared(run("report", *arguments.split(), "--format", "csv").out) == wanted


STOPS = [
    (
        "two-runs-columns.csv",
        "which runs",
        "--runs old_runs,new_runs",
        "120/200 25/40, 90/200 17/40",
    ),
    (
        "two-runs-columns.csv --methods old_solved,new_solved --runs old_runs",
        "which runs",
        "--runs old_runs,new_runs",
        "120/200 25/40, 90/200 17/40",
    ),
    ("appended-twice.csv", "seed 1 has 2 identical rows", "--keep first", "8/10 4/10"),
    ("appended-twice.csv --pair-by seed", "identical", "--keep first", "8/10 4/10"),
    (
        "two-filters.jsonl --success exact_match --problem none",
        "each doc_id has a row for each filter",
        "\"filter == 'strict'\" --pair-by doc_id",
        "7/10 3/10",
    ),
    ("rates-of-one.csv", "a count or a proportion", "--proportion", "30/30 0/30, 30/30 30/30"),
    ("attempts-column.csv --problem none", "Is attempts the number of runs", "--runs 1", "4/4 2/4"),
    (
        "extra-column.csv",
        "whether D is",
        "--methods DE,PSO",
        "29/30 27/30, 26/30 25/30, 24/30 20/30",
    ),
    ("wrong-problem-hint.csv", "differ by size", "--problem size", "5/6 6/6, 0/6 6/6"),
    ("outcome-words.csv", "'SAT'", "\"result == 'SAT'\"", "5/6 1/6"),
]


@pytest.mark.parametrize("arguments, cause, first, wanted", STOPS)
def test_every_offered_command_works_and_the_first_is_right(run, arguments, cause, first, wanted):
    stop = run("report", *arguments.split(), "--format", "csv")
    assert (stop.code, stop.out) == (2, "") and cause in stop.err and "empty" not in stop.err
    commands = offered(stop.err)
    results = [run(*shlex.split(command)[1:]) for command in commands]
    assert first in commands[0] and compared(results[0].out) == wanted
    assert [result.code for result in results] == [0] * len(results)


@pytest.mark.parametrize(
    "name, key, pvalue",
    [("repeated-items", "question_id", 0.5), ("unhinted-pairs", "item_id", 2**-5)],
)
@pytest.mark.parametrize("as_frame", [False, True])
def test_shared_items_lead_only_to_the_paired_test(name, key, pvalue, as_frame):
    source = pd.read_csv(f"{name}.csv") if as_frame else Path(f"{name}.csv")
    with pytest.raises(InputError) as stop:
        tablegen.report(source, alpha=0.1, rule="boschloo")
    shown = "frame" if as_frame else f"'{name}.csv'"
    assert offered(stop.value) == [f'tablegen.report({shown}, alpha=0.1, pair_by="{key}")']
    result = eval(offered(stop.value)[0], {"tablegen": tablegen, "frame": source})
    assert result.to_frame().pvalue.tolist() == pytest.approx([pvalue])


def test_means_of_a_file_appended_twice(run):
    stop = run("means", "appended-times.csv", "--value", "seconds", "--group", "solver")
    (command,) = offered(stop.err)
    once = run(*shlex.split(command)[1:])
    assert "0.123" in once.out and "Not used: seed" in once.err and "--pair-by seed" in once.err


def test_a_command_keeps_its_other_options_and_any_name(run):
    rows = [
        (m, s, t, s % 2) for m in ("A", "B*") for t in ("it's $HOME", '`x` "y"') for s in (1, 2)
    ]
    pd.DataFrame(rows, columns=["model", "item", "a, b", "correct"]).to_csv(
        "-my runs.csv", index=False
    )
    stop = run(
        "report", "--baseline", "B*", "--no-transpose", "-o", "my table.csv", "--", "-my runs.csv"
    )
    commands = offered(stop.err)
    for command, rows in zip(commands[:3], (1, 1, 2), strict=True):
        assert run(*shlex.split(command)[1:]).code == 0
        assert compared(Path("my table.csv").read_text()) == ", ".join(["1/2 1/2"] * rows)
    assert "--no-transpose" in commands[0]


def test_an_offer_that_would_fail_is_not_made(run):
    rows = [(m, f"{m}{i}", s, 1) for m in "AB" for i in range(3) for s in (1, 2)]
    Path("apart.csv").write_text(table("model item sample correct", rows))
    stop = run("report", "apart.csv")
    assert "not independent" in stop.err and not offered(stop.err)


def test_notes_and_stops_without_a_command(run):
    assert "windows-1252" in (note := run("report", "code-page.csv").err) and "--encoding" in note
    assert "Отжиг" in run("report", "code-page.csv", "--encoding", "cp1251").out
    assert "turns a count such as 9/10 into a date" in run("report", "excel-dates.xlsx").err
    assert tablegen.report("one-method.csv").counts.successes.tolist() == [5, 3]


def test_no_output_lands_on_a_file_of_a_folder(run):
    before = (target := Path("file-per-method/wide.jsonl")).read_bytes()
    Path("link.csv").symlink_to(target)
    assert run("report", "file-per-method", "-o", "link.csv").code == 2
    assert target.read_bytes() == before


def test_an_offer_for_another_cause_also_matches_shared_items(run):
    rows = [(m, t, i, (i + len(m)) % 3 // 2) for m in ("A", "BB") for t in "pq" for i in range(6)]
    Path("log.csv").write_text(table("model task doc_id acc", rows))
    assert offered(run("report", "log.csv").err)[0].endswith("--success acc --pair-by doc_id")


def test_two_groups_that_were_taken_for_one(run):
    rows = [(i, group, i * i % 7 + group * i) for group in (1, 2) for i in range(1, 9)]
    Path("sleep.csv").write_text(table("id group y", rows))
    commands = offered(run("means", "sleep.csv", "--value", "y").err)
    assert commands[2].endswith("--group group --pair-by id") and commands[3].endswith("--pool")
    assert [run(*shlex.split(command)[1:]).code for command in commands] == [0] * 4
    assert offered(run("means", "sleep.csv").err)[0].endswith("--group group --pair-by id")
