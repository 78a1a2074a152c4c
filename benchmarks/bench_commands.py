"""Whole commands, with compiled code warm."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import tablegen
from benchmarks.harness import Row, command, command_megabytes, import_time, seconds

ROOT = Path(__file__).parent.parent
SCIPY = "`import scipy.stats`"


def whole(
    line: str, peer_name: str, peer: float, target: float | None = None, out: Path | None = None
) -> Row:
    arguments = [*line.split(), *(["-o", out] if out else [])]
    work = f"`{line}`" + (f" to {out.suffix}" if out else "")
    took = seconds(partial(command, *arguments), budget=2 if target else 0)
    return Row(work, took, peer_name, peer, target, command_megabytes(*arguments))


def pandas_time(result, path: Path, **options: object) -> float:
    frame = result.to_frame(**options)
    return seconds(partial(frame.to_csv, path, index=False))


def rows() -> Iterator[Row]:
    scipy = import_time("scipy.stats")
    yield whole("--help", "`import numpy`", import_time("numpy"), 0.5)
    yield whole("compare 9/10 4/10", SCIPY, scipy, 1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        make = ["make", "--silent", "-C", ROOT, "tables", f"OUT={folder}"]
        took = seconds(partial(subprocess.run, make, check=True, capture_output=True), budget=3)
        yield Row("`make tables`", took, SCIPY, scipy, 1 / 3)

        csv = folder / "t.csv"
        for most, target in ((200, 3), (300, 8)):
            sizes = f"1-{most}"
            peer = pandas_time(tablegen.critical_values("taillard", sizes, sizes), csv)
            yield whole(
                f"table taillard --na {sizes} --nb {sizes}", "pandas' `to_csv`", peer, target, csv
            )
        peer = pandas_time(tablegen.critical_values("calibrated", "1-120", "1-120"), csv, size=True)
        yield whole(
            "table calibrated --na 1-120 --nb 1-120 --size", "pandas' `to_csv`", peer, out=csv
        )
        for rule, sizes in (("taillard", "1-50"), ("calibrated", "1-30"), ("fisher", "1-50")):
            peer = pandas_time(tablegen.values(rule, sizes, sizes), csv)
            yield whole(
                f"values {rule} --na {sizes} --nb {sizes}", "pandas' `to_csv`", peer, out=csv
            )
        yield whole("table taillard --na 1-1000 --nb 1-1000 --format csv", SCIPY, scipy)

        for ending in ("md", "tex", "html", "pdf"):
            yield whole("table taillard", SCIPY, scipy, out=folder / f"t.{ending}")
        for line in (
            "table calibrated --na 1-50 --nb 1-50 --format tex",
            "table boschloo --na 1-20 --nb 1-20 --layout pairs --alpha 0.2",
            "table barnard --na 1-200 --layout equal --alternative two-sided --alpha 0.001",
            "table mcnemar",
            "compare 9/10 4/10 --all",
            "compare 7/8 900/2000 --json",
            "compare 50500/100000 50000/100000",
            "compare --paired 8 1",
        ):
            yield whole(line, SCIPY, scipy)
