"""Where output goes: never on an input, under a false name, or over a log."""

import io
import json
import os
import subprocess
import sys
from contextvars import copy_context
from pathlib import Path

import pytest

import tablegen

TABLEGEN = f'"{sys.executable}" -m tablegen'
COUNTS = "method,successes,runs\nGA,9,10\nTabu,4,10\n"
TIMES = "solver,seconds\n" + "".join(f"{'ab'[i % 2]},{i * i % 7}\n" for i in range(12))


def shell(line):
    return subprocess.run(line, shell=True, capture_output=True, text=True, timeout=300)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(COUNTS)
    yield
    assert Path("in.csv").read_text() == COUNTS


@pytest.mark.parametrize("name", ["in.csv", "here/in.csv", "soft.csv", "hard.csv", "~/in.csv"])
def test_no_output_lands_on_an_input(run, name, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    os.symlink(".", "here"), os.symlink("in.csv", "soft.csv"), os.link("in.csv", "hard.csv")
    for source, output in ((name, "in.csv"), ("in.csv", name)):
        ran = run("report", source, "-o", output)
        assert ran.code == 2 and "same file as the input" in ran.err
    with pytest.raises(tablegen.InputError, match="same file as the input"):
        tablegen.report("in.csv").save(name)


@pytest.mark.parametrize(("command", "name"), [("means", "times.csv"), ("plot best", "times.svg")])
def test_measurements_are_kept(run, command, name):
    Path(name).write_text(TIMES)
    ran = run(*command.split(), name, "--value", "seconds", "--group", "solver", "-o", name)
    assert ran.code == 2 and "same file as the input" in ran.err
    assert Path(name).read_text() == TIMES


def test_an_input_is_kept_when_it_has_grown_or_moved():
    Path("log.csv").write_text(COUNTS)
    result = tablegen.report("log.csv")
    os.rename("log.csv", "moved.csv")
    Path("log.csv").write_text(COUNTS + "SA,1,10\n")
    for name in ("log.csv", "moved.csv"):
        with pytest.raises(tablegen.InputError, match="same file as the input"):
            result.save(name)
    for _ in range(2):
        result.save("out.csv")


@pytest.mark.parametrize(
    "line",
    [
        "{} report - -o in.csv < in.csv",
        "{} report in.csv >> in.csv",
        "cat in.csv | {} report - -o in.csv",
    ],
)
def test_an_input_behind_a_redirection(line):
    done = shell(line.format(TABLEGEN))
    assert done.returncode == 2 and "same file as the input" in done.stderr


@pytest.mark.parametrize(("name", "number"), [("/dev/stdout", 1), ("/dev/fd/3", 3), ("link", 1)])
def test_an_open_file_is_added_to(run, name, number):
    os.symlink("/dev/stdout", "link")
    Path("log").write_text("before\n")
    line = f"{TABLEGEN} table t -o {name}; echo after >&{number}"
    assert shell(f"({line}) {number}>> log").returncode == 0
    assert Path("log").read_text("utf-8") == f"before\n{run('table', 't').out}after\n"


@pytest.mark.parametrize(
    "line",
    [
        "compare 9/10 4/10 --json -o x.pdf",
        "table t --format csv -o x.tex",
        "table t --format md -o x.JSON",
        "table t --format csv -o x.xlsx",
        "values taillard --format csv -o x.tex",
        "cite -o x.pdf",
    ],
)
def test_a_format_against_its_ending(run, line):
    ran = run(*line.split())
    assert ran.code == 2 and "End its name in" in ran.err and os.listdir() == ["in.csv"]


def test_a_format_with_a_neutral_or_its_own_ending(run):
    assert run("table", "t", "--format", "csv", "-o", "t.txt").code == 0
    assert Path("t.txt").read_text().startswith("df,")
    assert run("table", "t", "--format", "latex", "-o", "t.tex").code == 0
    assert run("table", "taillard", "--na", 2, "--nb", 2, "-o", "t.json").code == 0
    assert json.loads(Path("t.json").read_text())["rows"][0]["rule"] == "taillard"


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("report - <&-", 2, "Standard input is closed"),
        ("table t >&-", 2, "Standard output is closed"),
        ("table t -o t.md <&- >&- 2>&-", 0, ""),
        ("table t --alpha 7 2>&-", 2, ""),
    ],
)
def test_closed_streams(line, code, words):
    done = shell(f"{TABLEGEN} {line}")
    assert done.returncode == code and words in done.stderr and "Traceback" not in done.stderr


def test_a_name_is_no_wildcard_on_windows(monkeypatch, capsys):
    from tablegen.cli.main import main

    Path("RRT.log").touch()
    monkeypatch.setattr("sys.argv", ["tablegen", "RRT*"])
    monkeypatch.setattr("click.core.os", type("Windows", (), {**vars(os), "name": "nt"}))
    monkeypatch.setattr("signal.signal", lambda *arguments: None)
    with pytest.raises(SystemExit):
        copy_context().run(main)  # or later tests would get messages with flags
    assert "RRT*" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_print_on_a_narrow_console(monkeypatch, encoding):
    from tablegen.basics.console import for_console

    text = "α ≤ 0.05, −1, Ж"
    assert for_console(text) == text
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    plain = "α ≤" if encoding == "cp437" else "alpha <="
    assert for_console(text) == f"{plain} 0.05, -1, \\u0416"
