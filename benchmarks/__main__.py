"""Run every `bench_*.py`, or those named: `make bench ONLY="sweep exact"`.

Each gives `rows()`. The result is Markdown, and the exit status is 1 if a target is missed.
"""

import os
import sys
from importlib import import_module
from pathlib import Path


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def figure(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def main() -> int:
    # Peers and linear algebra get one thread, as we do unless a row says otherwise.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    found = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
    missed = 0
    for name in sys.argv[1:] or found:
        module = import_module(f"benchmarks.bench_{name}")
        print(f"\n### {str(module.__doc__).splitlines()[0].rstrip('.')}\n")
        print("| Work | Time | Peer | Its time | Ratio | Target | Memory | At 10 × |")
        print("|---|--:|---|--:|--:|--:|--:|--:|")
        for row in module.rows():
            ratio = row.peer / row.ours
            miss = row.target is not None and ratio < row.target
            missed += miss
            cells = (
                row.work,
                duration(row.ours),
                row.peer_name,
                duration(row.peer),
                figure(ratio, "×"),
                figure(row.target, "×") + (" **missed**" if miss else ""),
                figure(row.megabytes, "MB"),
                figure(row.growth, "×"),
            )
            print(f"| {' | '.join(cells)} |", flush=True)
    return 1 if missed else 0


sys.exit(main())
