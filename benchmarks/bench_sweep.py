"""Sweeps and values, at α = 0.05 on one thread unless stated.

For sizes 1–100, the growth is from sizes 1–10, which have 792 times fewer entries.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

import tablegen
from benchmarks.harness import Row, baseline, measured, seconds
from tablegen.two_rates.rules import RULES

TARGETS = {
    ("taillard", "greater"): 1500,
    ("calibrated", "greater"): 80,
    ("boschloo", "greater"): 80,
    ("barnard", "greater"): 80,
    ("fisher", "two-sided"): 80,
}


def square(rule: str, most: int, threads: int = 1, **options: object):
    sizes = range(1, most + 1)
    return partial(tablegen.critical_values, rule, sizes, sizes, threads=threads, **options)


def true_sizes(most: int):
    table, pairs = square("taillard", most)(), list(product(range(1, most + 1), repeat=2))
    return lambda: [table.true_size(*pair) for pair in pairs]


def rows() -> Iterator[Row]:
    b = baseline()
    for name, rule in RULES.items():
        for side in ("greater", "two-sided"):
            twin = side == "two-sided" and rule.doubles  # the same work at half the level
            if side in rule.alternatives and rule.most_runs > 1000 and not twin:
                target = TARGETS.get((name, side))
                row = measured(
                    f"`{name}`, {side}, sizes 1–100",
                    square(name, 100, alternative=side),
                    "B",
                    b,
                    target,
                )
                small = seconds(square(name, 10, alternative=side), budget=0.1)
                yield replace(row, growth=row.ours / small)

    two = measured("`taillard`, sizes 1–1000, two threads", square("taillard", 1000, 2), "B", b, 10)
    yield two
    yield Row("the same", two.ours, "one thread", seconds(square("taillard", 1000)), 1.7)
    yield measured("true sizes of `taillard`, sizes 1–100", true_sizes(100), "B", b, 4)

    for name, side in product(("calibrated", "boschloo", "barnard"), ("greater", "two-sided")):
        for sizes, target in ((100, 200), (300, 15), ("1-50", 2)):
            values = tablegen.values(name, sizes, sizes, side, threads=1)
            ours = seconds(values.to_csv, budget=0.2)
            yield Row(f"`values`, `{name}`, {side}, sizes {sizes}, as CSV", ours, "B", b, target)

    for name in ("taillard", "calibrated"):
        for alpha in (0.001, 0.2):
            yield measured(
                f"`{name}`, sizes 1–100, α = {alpha}", square(name, 100, alpha=alpha), "B", b
            )
        for n_a, n_b in (([5000], [3000]), ([8], [2000]), ([7, 33, 150, 911], [12, 400, 2500])):
            at = partial(tablegen.critical_values, name, threads=1)
            yield measured(
                f"`{name}`, {n_a} by {n_b}",
                partial(at, n_a, n_b),
                "B",
                b,
                tenfold=partial(at, 10 * np.array(n_a), 10 * np.array(n_b)),
            )
