"""Exact intervals for a difference, and tests with a margin."""

from functools import partial

import tablegen
from benchmarks.harness import Row, baseline, measured, seconds
from benchmarks.r_exact import r_seconds
from tablegen.difference.lower_limits import lower_limits

B = "B, the numpy sweep to 100"
PEER = "R exact2x2, by the score"
# exact2x2 gives the second sample's rate less the first's.
R_CALL = "uncondExact2x2({2}, {3}, {0}, {1}, method = 'score', {4})"


def interval(*counts, **options):
    """From nothing: the regions that outcomes of one pair of sizes share are found again."""
    lower_limits.cache_clear()
    return tablegen.compare(*counts, **options).interval


def whole_table():
    lower_limits.cache_clear()
    return tablegen.difference_table(threads=1).to_csv()


def rows():
    for counts, target in (
        ((7, 10, 3, 10), 600),
        ((19, 30, 12, 30), 700),
        ((60, 100, 45, 100), 1000),
    ):
        if peer := r_seconds(R_CALL.format(*counts, "conf.int = TRUE"), "exact2x2"):
            work = f"One exact interval at {counts[1]} a side"
            yield Row(work, seconds(partial(interval, *counts)), PEER, peer, target)
            ours = seconds(partial(interval, *counts, interval="chan-zhang"))
            yield Row(f"Chan–Zhang at {counts[1]} a side", ours, PEER, peer)

    # A limit near 0 has the most knots to search.
    for counts, target in (((600, 1000, 556, 1000), 30), ((6000, 10_000, 5864, 10_000), 1)):
        work = f"One exact interval at {counts[1]:,} a side"
        yield measured(work, partial(interval, *counts), B, baseline(), target)
    rare = partial(interval, 3, 1000, 1, 1000, scale="ratio")
    yield Row("A ratio of rare events at 1,000 a side", seconds(rare), B, baseline())

    counts = 90, 100, 88, 100
    call = R_CALL.format(*counts, "nullparm = -0.1, alternative = 'greater'")
    if peer := r_seconds(call, "exact2x2"):
        for rule in ("calibrated", "barnard"):
            ours = seconds(
                lambda rule=rule: tablegen.compare(*counts, rule, "greater", margin=0.1).pvalue
            )
            yield Row(f"One `{rule}` p-value with a margin, 100 a side", ours, PEER, peer, 100)

    yield measured("`table difference`, all of 15 × 13, as CSV", whole_table, B, baseline(), 4)
    plan = partial(tablegen.plan, 0.9, 0.9, margin=0.1, threads=1)
    yield Row("`plan 0.9 0.9 --margin 0.1`", seconds(plan), B, baseline())
