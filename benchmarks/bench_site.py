"""The look-up site.

The whole command must take at most ten times the baseline, and a first answer must load at most
200 KB.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, baseline, command, command_megabytes

_MOST_BYTES = 200_000


def first_answer_bytes(site: Path) -> int:
    """A bound for any query, uncompressed: the page, and the largest piece of each kind."""
    page = [site / "index.html", *site.glob("*.js"), *site.glob("*.css"), *site.glob("*.svg")]
    pieces = {"regions": 1, "words": 1, "percent": 2, "values": 2}  # a p-value, and max S
    return sum(path.stat().st_size for path in page) + sum(
        count * max(path.stat().st_size for path in (site / "data" / kind).rglob("*.js"))
        for kind, count in pieces.items()
    )


def rows() -> Iterator[Row]:
    times = []
    with TemporaryDirectory() as folder:
        command("build", "site", "--verdicts", 3, "--out", folder)  # compiles the kernels
        for verdicts, values in ((10, 3), (100, 30)):
            start = time.perf_counter()
            peak = command_megabytes(
                "build", "site", "--verdicts", verdicts, "--values", values, "--out", folder
            )
            times.append((time.perf_counter() - start, peak))
        loaded = first_answer_bytes(Path(folder))
    if loaded > _MOST_BYTES:
        raise SystemExit(f"A first answer may load {loaded:,} bytes, past {_MOST_BYTES:,}.")
    (small, small_peak), (large, large_peak) = times
    work = "`build site`, verdicts to 10 and values to 3"
    yield Row(work, small, "B", baseline(), megabytes=small_peak, growth=large / small)
    work = f"`make site`; a first answer loads at most {loaded / 1000:.0f} KB"
    yield Row(work, large, "10 B", 10 * baseline(), target=1, megabytes=large_peak)
