"""Timing, and the row that each benchmark yields."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

from benchmarks.baseline import sweep
from tablegen.numerics import jit

# Functions are timed compiled, as in any long-running program. Commands choose for themselves.
jit.mode = "always"


@dataclass(frozen=True)
class Row:
    """Our time beside a peer's, from one run. `target` is the least `peer / ours` that passes."""

    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = None
    megabytes: float | None = None  # peak memory
    growth: float | None = None  # time at ten times the size, over time at this size


def once(work: Callable[[], object]) -> float:
    """The time of one run, for slow work that has nothing to warm."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds(work: Callable[[], object], budget: float = 1.0) -> float:
    """The best of several runs, after one that fills the cache of compiled code."""
    with patch.dict(os.environ, TABLEGEN_COMPILE="always"):
        work()
    times = [once(work)]
    while sum(times) < budget and len(times) < 200:
        times.append(once(work))
    return min(times)


def megabytes(work: Callable[[], object]) -> float:
    """The peak of the memory that `work` allocates, numpy's and numba's arrays included."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def python(*arguments: object) -> None:
    """Run a fresh interpreter."""
    subprocess.run(
        [sys.executable, *map(str, arguments)],
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def command(*arguments: object) -> None:
    """Run a whole `tablegen` command."""
    python("-m", "tablegen", *arguments)


def command_megabytes(*arguments: object) -> float:
    """The peak resident memory of a whole `tablegen` command."""
    # A child's peak starts from its parent's, so a small go-between starts the command.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    ours = [sys.executable, "-m", "tablegen", *map(str, arguments)]
    peak = subprocess.check_output([sys.executable, "-c", script, *ours], stderr=subprocess.DEVNULL)
    return int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


@cache
def baseline() -> float:
    """B: the time of the numpy sweep for sizes up to 100."""
    return min(once(lambda: sweep(100)) for _ in range(2))


@cache
def import_time(module: str) -> float:
    return seconds(lambda: python("-c", f"import {module}"), budget=3)


def measured(
    work: str,
    run: Callable[[], object],
    peer_name: str,
    peer: float,
    target: float | None = None,
    tenfold: Callable[[], object] | None = None,
) -> Row:
    """A row for `run`, with its memory and, given the same work at ten times the size, growth."""
    ours = seconds(run, budget=0.5)
    growth = seconds(tenfold, budget=0) / ours if tenfold else None
    return Row(work, ours, peer_name, peer, target, megabytes(run), growth)
