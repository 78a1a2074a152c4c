"""One rate: intervals, their tables and their figures."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import betaincinv
from scipy.stats import binomtest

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
from tablegen.one_rate.methods import METHODS

PEER = "scipy `betaincinv`, both limits"
TARGETS = {"clopper-pearson": 2, "shortest": 2, "feldman-cousins": 1 / 30, "blaker": 1 / 30}
PANDAS_SCRIPT = """
import numpy, pandas, sys
from scipy.special import betaincinv
n, k = (counts[1:] for counts in numpy.tril_indices({most} + 1))
lower, upper = betaincinv(k, n - k + 1, 0.025), betaincinv(k + 1, n - k, 0.975)
columns = dict(n=n, k=k, estimate=k / n, lower=lower, upper=upper)
pandas.DataFrame(columns).to_csv(sys.stdout, index=False, float_format="%.8g")
"""


def triangle(most):
    n, k = np.tril_indices(most + 1)
    return k, n


def scattered(bins, most):
    random = np.random.default_rng(0)
    n = random.integers(1, most, bins)
    return random.binomial(n, random.random(bins)), n


def scipy_limits(k, n):
    return betaincinv(k, n - k + 1, 0.025), betaincinv(k + 1, n - k, 0.975)


def array_rows():
    cells, tenth = triangle(1000), triangle(315)
    peer = seconds(partial(scipy_limits, *cells), budget=2)
    for method in METHODS:
        work = partial(tablegen.efficiency, *cells, method)
        ours = seconds(work, budget=0.5)
        growth = ours / seconds(partial(tablegen.efficiency, *tenth, method), budget=0.1)
        name = f"`{method}`, all K ≤ N ≤ 1000"
        yield Row(name, ours, PEER, peer, TARGETS.get(method), megabytes(work), growth)
    for name, bins, method in (
        ("100 bins, N < 1000", scattered(100, 1000), "clopper-pearson"),
        ("a million bins, N < 100", scattered(10**6, 100), "clopper-pearson"),
        ("10,000 bins, N < 1e9", scattered(10**4, 10**9), "clopper-pearson"),
        ("10,000 bins, N < 1e9", scattered(10**4, 10**9), "shortest"),
        ("10,000 bins, N < 1e9", scattered(10**4, 10**9), "blaker"),
        ("10,000 bins, N < 1e9", scattered(10**4, 10**9), "feldman-cousins"),
    ):
        ours = seconds(partial(tablegen.efficiency, *bins, method), budget=0.2)
        yield Row(f"`{method}`, {name}", ours, PEER, seconds(partial(scipy_limits, *bins), 0.2))


def small_rows():
    name = "scipy `binomtest(9, 10).proportion_ci()`"
    peer = seconds(lambda: binomtest(9, 10).proportion_ci(), budget=0.2)
    yield Row("`efficiency(9, 10)`", seconds(lambda: tablegen.efficiency(9, 10)), name, peer)
    ours = seconds(lambda: tablegen.rate(9, 10).to_dict(), budget=0.2)
    yield Row("`rate(9, 10)`: nine intervals and their least coverage", ours, name, peer)
    ours = seconds(lambda: tablegen.efficiency_table().to_latex(), budget=0.2)
    yield Row("`efficiency_table()`: 230 intervals as LaTeX", ours, f"230 × {name}", 230 * peer)


def command_row(typed, peer_name, peer, *more):
    arguments = [*typed.split(), *more]
    ours = seconds(partial(command, *arguments), budget=0.5)
    return Row(f"`tablegen {typed}`", ours, peer_name, peer, None, command_megabytes(*arguments))


def rows():
    yield from array_rows()
    yield from small_rows()
    for typed in ("rate 9/10", "rate 3e8/1e9", "table efficiency"):
        yield command_row(typed, "`import scipy.stats`", import_time("scipy.stats"))
    peer = seconds(partial(python, "-c", PANDAS_SCRIPT.format(most=1000)))
    yield command_row("table efficiency --n 1-1000 --format csv", "scipy and pandas", peer)
    peer = import_time("scipy.stats, matplotlib.figure")
    with tempfile.TemporaryDirectory() as folder:
        for typed in ("plot posterior 9/10", "plot belt", "plot coverage", "plot toy"):
            path = Path(folder) / "figure.pdf"
            yield command_row(typed, "importing scipy.stats and matplotlib", peer, "-o", path)
