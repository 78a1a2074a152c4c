"""Real processes in hostile conditions. Each ends in the right result or a clear message."""

import os
import pty
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

TABLEGEN = [sys.executable, "-m", "tablegen"]
HUGE = ["table", "taillard", "--na", "1-1000", "--nb", "1-1000"]
SMALL = [
    "table",
    "mcnemar",
    "--n",
    "10",
    "--alpha",
    "0.05",
    "--alternative",
    "greater",
    "--format",
    "csv",
]


def command(*arguments, **options):
    line = [*TABLEGEN, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=300, **options)


@pytest.fixture
def old_file(tmp_path):
    (tmp_path / "table.csv").write_text("old")
    return tmp_path / "table.csv"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_mid_write(old_file, stop):
    process = subprocess.Popen(
        [*TABLEGEN, *HUGE, "-o", old_file],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not any(path.stat().st_size > 10**6 for path in old_file.parent.iterdir()):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0 and old_file.read_text() == "old"
    if stop == signal.SIGKILL:
        # It cannot tidy up, so the next write of that file does.
        assert command(*SMALL, "-o", old_file).returncode == 0
    assert list(old_file.parent.iterdir()) == [old_file]


@pytest.mark.parametrize(
    "call",
    [
        "compare(500_000, 10**6, 499_000, 10**6)",
        "compare(150, 300, 150, 299, 'csm')",
        "critical_values('optimal', 30, 30)",
    ],
)
def test_ctrl_c_in_long_work(call):
    """The work is on another thread, which here never ends, and the caller still hears Ctrl-C."""
    script = f"""
import os, signal, threading, tablegen
signal.signal(signal.SIGINT, signal.default_int_handler)
def never_end(thread):
    threading.Event().wait(0.2)
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    threading.Event().wait()
threading.Thread.run = never_end
try:
    tablegen.{call}
except KeyboardInterrupt:
    os._exit(7)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 7


def test_ctrl_c_in_compiled_code():
    script = """
import math, os, signal, threading
from tablegen.basics.work import interruptible
from tablegen.numerics.jit import kernel

@kernel
def spin(x, until):
    while x < until:
        x = math.cos(x)
    return x

signal.signal(signal.SIGINT, signal.default_int_handler)
interruptible(lambda: spin(0.0, 0.5), long=True)
threading.Timer(0.5, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
try:
    interruptible(lambda: spin(0.0, 2.0), long=True)
except KeyboardInterrupt:
    os._exit(7)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 7


def test_a_file_that_cannot_grow(old_file):
    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5 * 10**6, 5 * 10**6))

    done = command(*HUGE, "-o", old_file, preexec_fn=cap)
    assert done.returncode == 2 and f"Cannot write {old_file}: File too large" in done.stderr
    assert old_file.read_text() == "old" and list(old_file.parent.iterdir()) == [old_file]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's /dev/full")
def test_a_full_disk_under_standard_output():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*TABLEGEN, *SMALL], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith("Error: Cannot write the output: No space left on device.\n")


def test_a_reader_that_stops_early():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*TABLEGEN, *HUGE, "--format", "csv"], **pipes) as process:
        assert process.stdout.readline().startswith(b"rule,")
        process.stdout.close()
        assert [x for x in process.stderr if not x.startswith(b"Compiling")] == []


def test_progress_shows_at_a_terminal():
    leader, follower = pty.openpty()
    sizes = ["--na", "1-900", "--nb", "1-900", "--format", "csv"]
    line = [*TABLEGEN, "table", "calibrated", *sizes]
    environment = os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    with subprocess.Popen(
        line, stdout=subprocess.DEVNULL, stderr=follower, env=environment
    ) as process:
        os.close(follower)
        seen = b""
        while b" left" not in seen:
            seen += os.read(leader, 1000)
        process.kill()
    os.close(leader)
    assert b"Sweeping calibrated" in seen


def test_two_builds_into_one_folder(tmp_path):
    def build(folder):
        return command("build", "tables", "--na", "1-6", "--nb", "1-6", "--out", tmp_path / folder)

    with ThreadPoolExecutor() as pool:
        assert [done.returncode for done in pool.map(build, ["shared", "shared"])] == [0, 0]
    build("alone")
    shared, alone = (
        {x.name: x.read_bytes() for x in (tmp_path / name).iterdir()}
        for name in ("shared", "alone")
    )
    assert shared == alone


def test_a_c_locale():
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for arguments in (
        ["table", "taillard"],
        ["table", "t", "--format", "tex"],
        ["table", "--help"],
    ):
        done = command(*arguments, env=plain)
        assert done.returncode == 0 and done.stdout == command(*arguments).stdout


def test_use_from_threads_and_after_a_fork():
    script = """
import multiprocessing, tablegen
from concurrent.futures import ThreadPoolExecutor

def work(_):
    table = tablegen.critical_values("calibrated", "1-50", "1-50", threads=2)
    near = tablegen.compare(3, 3, 0, 2, "taillard", "greater", 0.03456)
    return table.to_csv(), near.significant, tablegen.critical_values("optimal", 14, 13).to_csv()

with ThreadPoolExecutor(4) as pool:
    results = list(pool.map(work, range(4)))
tablegen.two_rates.best_region.best_region.cache_clear()
with multiprocessing.get_context("fork").Pool(2) as pool:
    results += pool.map(work, range(2))
assert set(results) == {work(0)}
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=300)
