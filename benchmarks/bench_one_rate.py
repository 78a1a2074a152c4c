"""One rate: intervals, their tables and their figures."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import betaincinv
from scipy.stats import binom, binomtest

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

PEER = "scipy `betaincinv`, both limits"
# Every method that searches for its limits, set against scipy's search for Clopper–Pearson's.
TARGETS = {"clopper-pearson": 2, "shortest": 2} | dict.fromkeys(
    ("blaker", "mid-p", "feldman-cousins"), 1 / 1.5
)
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
    for method, target in TARGETS.items():
        work = partial(tablegen.efficiency, *cells, method)
        ours = seconds(work, budget=0.5)
        growth = ours / seconds(partial(tablegen.efficiency, *tenth, method), budget=0.1)
        name = f"`{method}`, all K ≤ N ≤ 1000"
        yield Row(name, ours, PEER, peer, target, megabytes(work), growth)
    for name, bins in (
        ("100 bins, N < 1000", scattered(100, 1000)),
        ("a million bins, N < 100", scattered(10**6, 100)),
        ("10,000 bins, N < 1e9", scattered(10**4, 10**9)),
    ):
        ours = seconds(partial(tablegen.efficiency, *bins), budget=0.2)
        yield Row(
            f"`clopper-pearson`, {name}", ours, PEER, seconds(partial(scipy_limits, *bins), 0.2)
        )


def small_rows():
    name = "scipy `binomtest(9, 10).proportion_ci()`"
    peer = seconds(lambda: binomtest(9, 10).proportion_ci(), budget=0.2)
    yield Row("`efficiency(9, 10)`", seconds(lambda: tablegen.efficiency(9, 10)), name, peer)
    ours = seconds(lambda: tablegen.rate(9, 10, against=0.5).interval, budget=0.2)
    yield Row("`rate(9, 10, against=0.5)`, with its interval", ours, name, peer)
    n = np.arange(1, 10_001)
    ours = seconds(lambda: tablegen.binomial_table("1-10000", 0.3, 0.05).critical(1), budget=0.2)
    peer = seconds(lambda: (binom.ppf(0.025, n, 0.3), binom.isf(0.025, n, 0.3)), budget=0.2)
    yield Row("`binomial_table`, N ≤ 10,000", ours, "scipy `binom.ppf` and `isf`", peer)


def command_row(typed, peer_name, peer, *more):
    arguments = [*typed.split(), *more]
    ours = seconds(partial(command, *arguments), budget=0.5)
    return Row(f"`tablegen {typed}`", ours, peer_name, peer, None, command_megabytes(*arguments))


def rows():
    yield from array_rows()
    yield from small_rows()
    for typed in ("rate 9/10", "rate 24/90 --against 0.5", "table efficiency", "table binomial"):
        yield command_row(typed, "`import scipy.stats`", import_time("scipy.stats"))
    peer = seconds(partial(python, "-c", PANDAS_SCRIPT.format(most=1000)))
    yield command_row("table efficiency --n 1-1000 --format csv", "scipy and pandas", peer)
    peer = import_time("scipy.stats, matplotlib.figure")
    with tempfile.TemporaryDirectory() as folder:
        for typed in ("plot posterior 9/10", "plot belt", "plot coverage", "plot toy"):
            path = Path(folder) / "figure.pdf"
            yield command_row(typed, "importing scipy.stats and matplotlib", peer, "-o", path)
