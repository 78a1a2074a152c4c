"""The most powerful rules, planning, and the two-rate figures."""

import tempfile
from functools import partial
from math import ceil, log2
from pathlib import Path

import tablegen
from benchmarks.harness import (
    Row,
    baseline,
    command,
    command_megabytes,
    import_time,
    megabytes,
    seconds,
)
from benchmarks.r_exact import r_seconds
from tablegen.two_rates.best_region import best_region

B = "B, the numpy sweep to 100"
R_CSM = "exact.reject.region(50, 50, 'greater', method = 'csm', useStoredCSM = FALSE)"
R_POWER = "power.exact.test({}, {}, n, n, method = 'z-pooled')$power"
# From half to twice the normal estimate. It finds one crossing, and does not check that it stays.
R_BISECTION = """
normal <- power.prop.test(p1 = {}, p2 = {}, power = 0.8)$n
low <- floor(normal / 2); high <- ceiling(2 * normal)
while (high - low > 1) {{ n <- (low + high) %/% 2; if ({} >= 0.8) high <- n else low <- n }}
"""


def csm_rows():
    def region(n):
        return partial(tablegen.critical_values, "csm", n, n)

    if peer := r_seconds(R_CSM):
        yield Row("`csm` at (50, 50)", seconds(region(50)), "R Exact, not stored", peer, 300)
    ours = seconds(region(200), budget=0.5)
    growth = ours / seconds(region(20), budget=0.1)
    yield Row("`csm` at (200, 200)", ours, B, baseline(), 25, megabytes(region(200)), growth)


def optimal_rows():
    def solve(*sizes, **options):
        best_region.cache_clear()
        tablegen.critical_values("optimal", *sizes, **options)

    for side in ("greater", "two-sided"):
        ours = seconds(partial(solve, alternative=side))
        yield Row(f"`optimal`, all of 15 × 13, {side}", ours, B, baseline(), 1)
    yield Row("`optimal` at (30, 30)", seconds(partial(solve, 30, 30)), B, baseline())


def rows_against_r():
    near_50, near_400 = (
        partial(tablegen.plan, *p, rule="barnard") for p in ((0.7, 0.42), (0.6, 0.5))
    )
    if peer := r_seconds(R_BISECTION.format(0.7, 0.42, R_POWER.format(0.7, 0.42))):
        name = f"`plan`, `barnard`, answer {near_50().n_a}"
        yield Row(name, seconds(near_50), "R `power.exact.test`, bisected", peer, 100)
    n = near_400().n_a
    if once := r_seconds(f"n <- {n}; {R_POWER.format(0.6, 0.5)}"):
        steps = ceil(log2(1.5 * n)) - 1  # the fewest that the same bisection can take
        peer_name = f"R `power.exact.test`: one call at {n}, × {steps} steps"
        yield Row(f"`plan`, `barnard`, answer {n}", seconds(near_400), peer_name, once * steps, 100)


def function_rows():
    work = partial(tablegen.plan, 0.6, 0.5)
    ours = seconds(work, budget=0.3)
    growth = ours / seconds(partial(tablegen.plan, 0.8, 0.5), budget=0.1)
    yield Row(f"`plan`, answer {work().n_a}", ours, B, baseline(), None, megabytes(work), growth)
    for name, work in (
        ("`plan(0.55, 0.5)`, about 1,600 runs", partial(tablegen.plan, 0.55, 0.5)),
        ("`plan(0.501, 0.5, n_a=10000)`", partial(tablegen.plan, 0.501, 0.5, n_a=10_000)),
        ("`plan(0.5, n_a=500)`, the detectable rates", partial(tablegen.plan, 0.5, n_a=500)),
        ("`plan`, about 10,000 pairs", partial(tablegen.plan, 0.52, 0.5, paired=True)),
        ("`runs_table()`, 55 plans", tablegen.runs_table),
        ("`rules_table(100)`", partial(tablegen.rules_table, 100)),
    ):
        yield Row(name, seconds(work, budget=0.2), B, baseline())


def command_row(typed, modules, *more):
    arguments = [*typed.split(), *more]
    ours = seconds(partial(command, *arguments), budget=0.3)
    peer = f"`import {modules}`", import_time(modules)
    return Row(f"`tablegen {typed}`", ours, *peer, None, command_megabytes(*arguments))


def rows():
    yield from csm_rows()
    yield from optimal_rows()
    yield from rows_against_r()
    yield from function_rows()
    for typed in ("plan 0.9 0.5", "table runs", "table rules"):
        yield command_row(typed, "scipy.stats")
    with tempfile.TemporaryDirectory() as folder:
        for typed in ("regions --na 500", "size --na 500", "power 0.9 0.5", "s 9/10 4/10"):
            path = Path(folder) / "figure.pdf"
            yield command_row(f"plot {typed}", "scipy.stats, matplotlib.figure", "-o", path)
