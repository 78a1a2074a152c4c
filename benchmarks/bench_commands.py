"""Whole commands, with compiled code warm unless stated."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import tablegen
from benchmarks.harness import Row, baseline, command, command_megabytes, import_time, once, seconds

SCIPY = "`import scipy.stats`"


def whole(
    line: str, peer_name: str, peer: float, target: float | None = None, out: Path | None = None
) -> Row:
    arguments = [*line.split(), *(["-o", out] if out else [])]
    work = f"`{line}`" + (f" to {out.suffix}" if out else "")
    took = seconds(partial(command, *arguments), budget=1 if target else 0)
    return Row(work, took, peer_name, peer, target, command_megabytes(*arguments))


def pandas_time(result, path: Path, **options: object) -> float:
    frame = result.to_frame(**options)
    return once(partial(frame.to_csv, path, index=False))


def first_use(line: str) -> float:
    """A command's time in a fresh install: with Python's bytecode, but no compiled kernel."""
    with TemporaryDirectory() as folder:
        package = Path(tablegen.__file__).parent
        shutil.copytree(package, f"{folder}/tablegen", ignore=shutil.ignore_patterns("*.nb[ic]"))
        environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/cache"}
        run = partial(subprocess.run, check=True, capture_output=True, cwd=folder, env=environment)
        run([sys.executable, "-m", "compileall", "tablegen"])
        return once(partial(run, [sys.executable, "-m", "tablegen", *line.split()]))


def rows() -> Iterator[Row]:
    scipy = import_time("scipy.stats")
    yield whole("--help", "`import numpy`", import_time("numpy"), 0.5)
    yield whole("compare 9/10 4/10", SCIPY, scipy, 1)
    for line, *peer in (
        ("compare 9/10 4/10", SCIPY, scipy, 1),
        ("compare 80/100 62/100", SCIPY, scipy),
        ("build tables --out output", "B", baseline(), 1 / 1.5),
    ):
        yield Row(f"`{line}`, nothing compiled", first_use(line), *peer)
    with TemporaryDirectory() as name:
        folder = Path(name)
        took = seconds(partial(command, "build", "tables", "--out", folder / "tables"))
        yield Row("`build tables`", took, SCIPY, scipy, 1 / 3)

        csv = folder / "t.csv"
        for most, target in ((200, 3), (300, 8)):
            sizes = f"1-{most}"
            peer = pandas_time(tablegen.critical_values("taillard", sizes, sizes), csv)
            yield whole(
                f"table taillard --na {sizes} --nb {sizes}", "pandas' `to_csv`", peer, target, csv
            )
        peer = pandas_time(tablegen.values("taillard", "1-50", "1-50"), csv)
        yield whole("values taillard --na 1-50 --nb 1-50", "pandas' `to_csv`", peer, out=csv)

        line, peak = "table taillard --na 1-1000 --nb 1-1000 --format csv --threads 2", []
        took = once(lambda: peak.append(command_megabytes(*line.split())))
        yield Row(f"`{line}`", took, "B", baseline(), 1 / 1.5, peak[0])

        for ending in ("md", "pdf"):
            yield whole("table taillard", SCIPY, scipy, out=folder / f"t.{ending}")
        for line in (
            "table calibrated --na 1-50 --nb 1-50 --format tex",
            "compare 9/10 4/10 --all",
            "compare 7/8 900/2000 --json",
            "compare --paired 8 1",
        ):
            yield whole(line, SCIPY, scipy)
