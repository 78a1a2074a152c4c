"""One table, everywhere and for good.

Experiments are under way with these tables. If a checksum here fails, mend the code: never the
checksum.
"""

import hashlib
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import tablegen
from tablegen.stopping.prices import winning_edge

# The most runs, the level, the side, whether paired: the start of the SHA-256 of the CSV.
PINNED = {
    (1, "0.4", "greater", False): "291a2ab423f15fa3",
    (2, "0.25", "two-sided", False): "ff879bed51a65ee2",
    (3, "0.015625", "greater", False): "a9dfb4879faa195d",
    (7, "0.4", "greater", False): "f039e3d70d488af6",
    (7, "0.001", "greater", False): "2ecef28e5745366c",
    (10, "0.05", "two-sided", False): "4e6edd8161d0ae35",
    (13, "0.1", "greater", False): "35966ea901895910",
    (20, "0.05", "greater", False): "22d6d609d12a4e04",
    (20, "0.05", "two-sided", False): "b1bddcc8dc859241",
    (30, "0.05", "two-sided", False): "29df931406ff147d",
    (30, "1e-6", "greater", False): "4c56095b60407f93",
    (37, "0.01", "two-sided", False): "1732df5e3222cfb9",
    (50, "0.05", "greater", False): "053491b5031ca995",
    (50, "0.05", "two-sided", False): "7c580d235fb64d1a",
    (75, "0.001", "greater", False): "33023ac97b08b86d",
    (100, "0.05", "greater", False): "c060c8d9c8b619d6",
    (100, "0.05", "two-sided", False): "eca89985818c9dc2",
    (150, "0.4", "greater", False): "22b780b77eba1171",
    (200, "0.05", "greater", False): "280b0dc253a95f01",
    (200, "1e-100", "greater", False): "20466fd09d22d43f",
    (333, "0.01", "two-sided", False): "a971ea1b7ae91178",
    (1000, "0.05", "two-sided", False): "a464ee3bffd08416",
    (2, "0.4", "greater", True): "8f3da2a78cd70c1b",
    (7, "0.05", "two-sided", True): "1340a3002bd4f066",
    (20, "0.05", "greater", True): "c14ac70d792bad29",
    (30, "0.05", "two-sided", True): "80b28be6f9ac1f2e",
    (50, "1e-6", "greater", True): "1f3be67d66ef8c19",
    (100, "0.01", "two-sided", True): "8fb68485b4217490",
    (1000, "0.05", "two-sided", True): "5a65b0d099102636",
}
# Most changes of rounding move no cell of the tables above, but they do move these last bits.
MERITS = {9: "0x1.69b00b907005dp-2", 24: "0x1.1809fe16aa770p-1", 50: "0x1.51de432918a3dp-1"}


def checksum(request):
    return hashlib.sha256(tablegen.stopping_table(*request).to_csv().encode()).hexdigest()[:16]


def changes(most_runs):
    """What differs from the pins, up to a size."""
    tables = [x for x, pin in PINNED.items() if x[0] <= most_runs and checksum(x) != pin]
    merits = {n: winning_edge(n, Fraction(1, 20))[1].hex() for n in MERITS}
    return tables + [n for n in MERITS if merits[n] != MERITS[n]]


def test_no_table_has_changed():
    assert changes(1000) == []


@pytest.mark.parametrize(
    ("most_runs", "environment"),
    [
        (50, {"TABLEGEN_COMPILE": "never"}),
        (
            200,
            {"TABLEGEN_COMPILE": "always", "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
        ),
        (200, {"TABLEGEN_COMPILE": "always", "NUMBA_NUM_THREADS": "7", "OMP_NUM_THREADS": "7"}),
    ],
    ids=["uncompiled", "oldest CPU", "other threads"],
)
def test_every_way_of_computing_agrees(most_runs, environment):
    script = f"from tests.stopping.test_pinned import changes; print(changes({most_runs}))"
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | environment,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.stdout == "[]\n", done.stderr
