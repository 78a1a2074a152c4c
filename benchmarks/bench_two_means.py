"""Two means.

BEST is timed against nutpie, when NUTPIE_PYTHON names an interpreter that has PyMC and nutpie.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import stats

import tablegen
from benchmarks.harness import (
    Row,
    command,
    command_megabytes,
    import_time,
    megabytes,
    python,
    seconds,
)

ROOT = Path(__file__).parent.parent
DESIGNS = ROOT / "tests" / "data" / "best_two_designs.csv"
SMART_DRUG = ROOT.parent / "shared" / "public" / "smart_drug.csv"
SCIPY_SCRIPT = """
import sys, pandas
from scipy import stats
x, y = (rows.y for _, rows in pandas.read_csv(sys.argv[1]).groupby("group"))
print(stats.ttest_ind(x, y, equal_var=False), stats.levene(x, y), stats.bartlett(x, y))
"""


def groups(n: int) -> np.ndarray:
    return np.random.default_rng(n).standard_t(6, (2, n)) * [[4], [7]] + [[30], [26]]


def scipy_tests(x: np.ndarray, y: np.ndarray) -> object:
    normality = [stats.shapiro(values) for values in (x, y) if len(values) <= 5000]
    welch = stats.ttest_ind(x, y, equal_var=False).confidence_interval()
    return welch, normality, stats.levene(x, y), stats.bartlett(x, y)


def table_rows() -> Iterator[Row]:
    df, alphas = np.arange(1, 1001), np.array([0.1, 0.05, 0.025, 0.01, 0.005])
    cases = (
        ("t", partial(tablegen.t_table, df, alphas), partial(stats.t.isf, alphas[:, None], df)),
        (
            "chi2",
            partial(tablegen.chi2_table, df, alphas),
            partial(stats.chi2.isf, np.r_[alphas, 1 - alphas][:, None], df),
        ),
        (
            "f",
            partial(tablegen.f_table, df[:30], df[:100], alphas),
            partial(stats.f.isf, alphas[:, None, None], df[:30, None], df[:100]),
        ),
    )
    for name, ours, peer in cases:
        work = f"`{name}_table`, {peer().size:,} entries"
        yield Row(work, seconds(ours, 0.3), "scipy.stats `isf`", seconds(peer, 0.3))
    for name in ("t", "chi2-quantiles", "f"):
        time = seconds(partial(command, "table", name))
        yield Row(f"`table {name}`", time, "importing scipy.stats", import_time("scipy.stats"))


def nutpie_rows() -> Iterator[Row]:
    if not (interpreter := os.environ.get("NUTPIE_PYTHON")):
        print("Left out: BEST against nutpie. Set NUTPIE_PYTHON.", file=sys.stderr)
        return
    for name, path in (("the smart-drug data", SMART_DRUG), ("250 + 250 values", DESIGNS)):
        if not path.exists():
            print(f"Left out: {name}, which are not part of the project.", file=sys.stderr)
            continue
        x, y = (rows.y.to_numpy() for _, rows in pd.read_csv(path).groupby("group", sort=False))
        work, time = f"`best`, {name}", seconds(partial(tablegen.best, x, y))
        script = [interpreter, ROOT / "benchmarks" / "best_pymc.py", "seconds", path]
        peer = float(subprocess.check_output(script, stderr=subprocess.DEVNULL))
        yield Row(work, time, "nutpie, 4 × 1000 draws, compiled", peer, target=10)


def rows() -> Iterator[Row]:
    yield from table_rows()
    for n in (20, 100_000):
        work = partial(tablegen.means, *groups(n))
        time, peer = seconds(work, 0.3), seconds(partial(scipy_tests, *groups(n)), 0.3)
        growth = seconds(partial(tablegen.means, *groups(10 * n)), 0.3) / time
        name = f"`means`, {n:,} a group"
        yield Row(name, time, "the same in scipy.stats", peer, None, megabytes(work), growth)

    yield from nutpie_rows()

    with TemporaryDirectory() as folder:
        large = Path(folder, "large.csv")
        frame = pd.DataFrame(
            {"group": np.repeat(["A", "B"], 500_000), "y": groups(500_000).ravel()}
        )
        frame.to_csv(large, index=False, float_format="%.6f")
        for count, path in (("500", DESIGNS), ("1,000,000", large)):
            time = seconds(partial(command, "means", path))
            peer = seconds(partial(python, "-c", SCIPY_SCRIPT, path))
            memory = command_megabytes("means", path)
            yield Row(
                f"`means`, {count} rows", time, "a pandas and scipy script", peer, None, memory
            )
