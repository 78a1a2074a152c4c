"""Stopping tables, built and proved on one thread."""

from functools import partial

import tablegen
from benchmarks.harness import (
    Row,
    baseline,
    command,
    command_megabytes,
    megabytes,
    seconds,
)
from tablegen.stopping.discordant import one_sided_limits
from tablegen.stopping.independent import one_sided_cells

B = "B, the numpy sweep to 100"


def afresh(work):
    one_sided_cells.cache_clear()
    one_sided_limits.cache_clear()
    return work()


def table(n, paired=False):
    return partial(afresh, lambda: tablegen.stopping_table(n, 0.05, "greater", paired).true_size)


def rows():
    for n, target in ((100, 60), (200, 15), (1000, 1 / 5)):
        work = table(n)
        yield Row(f"A table for {n:,} runs", seconds(work), B, baseline(), target, megabytes(work))
    yield Row("A paired table for 1,000", seconds(table(1000, True), budget=0), B, baseline())

    line = ("table", "stopping", "--n", 1000, "--format", "csv")
    peak = command_megabytes(*line)
    assert peak < 1000, f"the table for 1,000 runs took {peak:.0f} MB, over its 1 GB"
    ours = seconds(partial(command, *line), budget=0)
    yield Row("`table stopping --n 1000`, as CSV", ours, B, baseline(), 1 / 5, peak)
    look = partial(command, "compare", "14/20", "6/20", "--up-to", 50)
    yield Row("`compare 14/20 6/20 --up-to 50`", seconds(look), B, baseline())
    for p_a in (0.9, 0.7):
        work = partial(afresh, partial(tablegen.plan, p_a, 0.5, stopping=True, threads=1))
        yield Row(f"`plan({p_a}, 0.5, stopping=True)`", seconds(work), B, baseline())
