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
    low, high = (limit[a, b].item() for limit in limits[marked])
    sizes_a, sizes_b = (sorted({pair[i] for pair in limits}) for i in (0, 1))
    caption = (
        "A has $a$ successes in $n_a$ runs and B has $b$ in $n_b$. Find the block for the runs, "
        "row $a$ and column $b$. The entry is the interval for A's rate less B's, in percentage "
        f"points, rounded outwards. Example (marked): for {a}/{n_a} against {b}/{n_b} it is "
        f"{_cell(low, high)}. Whatever the two rates are, the interval holds their difference with "
        f"a chance of at least {level}. It excludes 0 exactly when the two-sided calibrated "
        f"$max S$ test is significant at {percent_text(alpha)}."
    )
    title = f"Exact {level} intervals for the difference of two rates"
    return Table(
        title=prose(f"{title}, for {sizes_text('n_a', sizes_a)}, {sizes_text('n_b', sizes_b)}"),
        blocks=tuple(_block(x, limits[x], example if x == marked else None) for x in limits),
        caption=prose(caption),
        label="difference",
        head=title,
    )


def _block(sizes: Pair, limits: Limits, example: Pair | None) -> Block:
    n_a, n_b = sizes
    cells: list[list[Text]] = [
        [*map(_cell, lower.tolist(), upper.tolist())] for lower, upper in zip(*limits, strict=True)
    ]
    if example:
        a, b = example
        cells[a][b] = Strong(cells[a][b], boxed=True)
    header: tuple[Text, ...] = (math("a \\ b"), *map(str, range(n_b + 1)))
    rows = tuple((str(a), *row) for a, row in enumerate(cells))
    return Block(header, rows, math(f"n_a = {n_a}, n_b = {n_b}"), keyed=True, key=math("a"))


def _cell(lower: float, upper: float) -> str:
    text = f"{limit_text(lower, 3, up=False)} to {limit_text(upper, 3, up=True)}"
    return text.replace("+", "").replace("-", "−")
