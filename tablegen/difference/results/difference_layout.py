"""The intervals for every outcome, on the page."""

from collections.abc import Mapping
from fractions import Fraction


import numpy as np

from tablegen.basics.inputs import percent_text
from tablegen.difference.results.limit_words import limit_text
from tablegen.tables.model import Block, Strong, Table, Text
from tablegen.tables.prose import math, prose, sizes_text

Pair = tuple[int, int]
Limits = tuple[np.ndarray, np.ndarray]


def difference_layout(alpha: Fraction, limits: Mapping[Pair, Limits]) -> Table:
    level = percent_text(1 - alpha)
    n_a, n_b = marked = min(limits, key=lambda sizes: abs(sizes[0] - 10) + abs(sizes[1] - 10))
    a, b = example = round(0.9 * n_a), round(0.4 * n_b)
    low, high = (_cell(limit[a, b].item(), bool(up)) for up, limit in enumerate(limits[marked]))
    sizes = (
        sizes_text(x, sorted({pair[i] for pair in limits})) for i, x in enumerate(("n_a", "n_b"))
    )
    caption = (
        "A has $a$ successes in $n_a$ runs and B has $b$ in $n_b$. Find the block for the runs, the "
        "two rows for $a$ and column $b$. They give the limits for A's rate less B's, in percentage "
        f"points, rounded outwards. Example (marked): for {a}/{n_a} against {b}/{n_b} the interval "
        f"is {low} to {high}. Whatever the two rates are, the interval holds their difference with "
        f"a chance of at least {level}. It excludes 0 exactly when the two-sided calibrated $max S$ "
        f"test is significant at {percent_text(alpha)}."
    )
    title = f"Exact {level} intervals for the difference of two rates"
    return Table(
        title=prose(f"{title}, for {', '.join(sizes)}"),
        blocks=tuple(_block(x, limits[x], example if x == marked else None) for x in limits),
        caption=prose(caption),
        label="difference",
        head=title,
    )


def _block(sizes: Pair, limits: Limits, example: Pair | None) -> Block:
    n_a, n_b = sizes
    rows = []
    for a in range(n_a + 1):
        for up, name in enumerate(("lower", "upper")):
            cells: list[Text] = [_cell(limit, bool(up)) for limit in limits[up][a].tolist()]
            if example and example[0] == a:
                cells[example[1]] = Strong(cells[example[1]], boxed=True)
            rows.append((str(a), name, *cells))
    header: tuple[Text, ...] = (math("a"), math("b"), *map(str, range(n_b + 1)))
    title = math(f"n_a = {n_a}, n_b = {n_b}")
    return Block(header, tuple(rows), title, stub=2, keyed=True, key=math("a"))


def _cell(limit: float, up: bool) -> str:
    return limit_text(limit, 3, up).removeprefix("+").replace("-", "−")
