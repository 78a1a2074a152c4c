"""Kernels give the same results plain and compiled, and only small jobs stay plain."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tablegen.numerics import jit
from tablegen.two_rates.rules import RULES

# Each runs both ways. A new command with kernels gets a line here, at a small size.
COMMANDS = [
    "compare 9/10 4/10 --all",
    "compare 3/3 0/3 --rule fisher --alternative greater",
    "compare 3/3 0/2 --rule taillard --alternative greater --alpha 0.03456",
    "compare 0/10 0/10 --all",
    "compare 2/40 11/12 --alternative greater",
    "compare 1/2600 2599/2600 --rule taillard --alternative greater",
    "compare 200/200 0/190 --alpha 1e-100",
    "compare 7/8 900/2100 --rule boschloo",
    "compare 600/600 0/600 --rule barnard",
    "compare 30000/60000 29000/60000 --rule fisher",
    "compare 18/20 17/20 --margin 0.2 --all",
    "compare 7/9 0/6 --scale ratio --interval chan-zhang",
    "table difference --na 4 --nb 3,4",
    "table calibrated --margin 0.3 --na 5,9 --nb 9 --size",
    "compare --paired 8 1",
    "plan 0.9 0.4",
    "table stopping --n 17",
    "table mcnemar --n 30",
    "table efficiency --n 1-6 --method shortest --format csv",
    "table efficiency --n 1-6 --method blaker --format csv",
    "table efficiency --n 1-6 --method feldman-cousins --format csv",
    "table efficiency --n 1-6 --method mid-p --format csv",
    "rate 0/12",
    f"report {Path(__file__).parents[1]}/data/results/eight-tasks.csv --layout overall",
    *(
        f"table {name} --na 1-6,11 --nb 1-5,46 --alternative {side} --size --format csv"
        for name, rule in RULES.items()
        for side in rule.alternatives
        if side != "less" and name not in ("csm", "optimal")
    ),
    *(f"table {name} --na 5-6 --nb 6 --format csv" for name in ("csm", "optimal")),
    *(f"values {name} --na 1,5,6 --nb 4,6" for name, rule in RULES.items() if rule.value_name),
]


def python(script, **environment):
    line = [sys.executable, "-W", "error", "-c", script]
    environment = os.environ | {"TABLEGEN_COMPILE": "auto"} | environment
    done = subprocess.run(line, capture_output=True, text=True, env=environment, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("line", COMMANDS)
def test_both_ways_print_the_same(line, run, monkeypatch):
    printed = []
    for mode in ("never", "always"):
        monkeypatch.setattr(jit, "mode", mode)
        forget_results()
        ran = run(*line.split())
        assert ran.code == 0, ran.err
        printed.append(ran.out)
    assert printed[0] == printed[1] != ""


def forget_results():
    """Empty the package's memos, so that the second way does not reuse the first's results."""
    for name, module in list(sys.modules.items()):
        if name.startswith("tablegen.") and not name.startswith("tablegen.numerics."):
            for value in list(vars(module).values()):
                if getattr(value, "__module__", None) == name and hasattr(value, "cache_clear"):
                    value.cache_clear()


def test_a_small_job_does_not_start_numba():
    script = """
import sys, tablegen
print(tablegen.compare(9, 10, 4, 10).significant, "numba" in sys.modules)
"""
    assert python(script) == "True False\n"


@pytest.mark.parametrize(
    "work",
    [
        "tablegen.critical_values('calibrated', '1-90', '1-90', threads=1).to_csv()",
        "tablegen.compare(26_000, 50_000, 25_000, 50_001).pvalue",
        "[tablegen.max_s(9, 10, 4, 10) for _ in range(40_000)]",
    ],
)
def test_a_large_job_or_a_long_loop_is_compiled(work):
    script = f"""
import tablegen
from tablegen.numerics import jit
{work}
from tablegen.numerics.compiler import compile_kernel
print(compile_kernel.cache_info().currsize > 0)
print(max(jit._lines_run.values()) < jit.LINES_BEFORE_COMPILING + 2000)
"""
    assert python(script) == "True\nTrue\n"


def test_the_package_runs_without_numba_scipy_or_threads():
    script = """
import sys, threading
sys.modules.update(numba=None, scipy=None, pandas=None)
threading.Thread.start = None
import tablegen.basics.work
tablegen.basics.work.HAS_THREADS = False
print(f"{tablegen.compare(9, 10_000, 0, 10_000, 'barnard').pvalue:.4f}")
print(tablegen.critical_values("csm", "9-10", "10", threads=2).b_max(10, 10)[9])
"""
    assert python(script) == "0.0027\n5\n"


@pytest.fixture
def fresh(monkeypatch):
    """The automatic choice, with room for a thousand lines and nothing in the cache."""
    monkeypatch.setattr(jit, "mode", "auto")
    monkeypatch.setattr(jit, "LINES_BEFORE_LOADING", 0)
    monkeypatch.setattr(jit, "LINES_BEFORE_COMPILING", 1000)
    monkeypatch.setattr("tablegen.numerics.compiler._disk_cache", lambda function: None)


def test_a_call_that_overdraws_is_undone(fresh):
    @jit.kernel
    def add(arrays, times):
        for _ in range(times):
            arrays[0][0] += 1

    total = np.zeros(1)
    add((total,), 10)
    add((total,), 10**9)
    assert total[0] == 10**9 + 10


def test_a_fixed_job_is_not_compiled_but_what_follows_it_is(fresh):
    @jit.kernel
    def is_compiled(values):
        return (int(values[0]) + 1) << 63 < 0  # Only compiled integers wrap around.

    large = np.zeros(jit.MOST_ENTRIES + 1, np.int64)
    with jit.without_compiling():
        assert is_compiled(large) is False
    assert is_compiled(large) is True


def test_an_overflow_in_plain_python_does_not_pass(fresh):
    @jit.kernel
    def scaled(values, factor):
        return values[0] * factor

    results = [scaled(np.array([n], np.int32), 100_000) for n in (2, 100_000)]
    assert results == [200_000, 10**10] and {*map(type, results)} == {int}
