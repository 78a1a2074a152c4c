"""The critical counts of McNemar's test."""

from fractions import Fraction
from math import ceil, floor, log10

import numpy as np

from tablegen.basics.inputs import percent_text
from tablegen.basics.sides import TableSide, side_name
from tablegen.paired.mcnemar import true_size
from tablegen.paired.paired_rule import PairedRule
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Strong, Table, Text
from tablegen.tables.prose import NONE, math, prose, sizes_slug, sizes_text


def mcnemar_layout(
    rule: PairedRule, sizes: tuple[int, ...], columns: dict[tuple[TableSide, Fraction], np.ndarray]
) -> Table:
    """A row for each n. The mid-p form does not hold its level, so it shows its true sizes."""
    check_cells(len(sizes) * (len(columns) + 1))
    exact = rule.holds_level
    (side, alpha), first = next(iter(columns.items()))
    example = min(range(len(sizes)), key=lambda i: (first[i] < 0, abs(sizes[i] - 10)))

    def cell(key: tuple[TableSide, Fraction], i: int) -> Text:
        losses, n = int(columns[key][i]), sizes[i]
        text = NONE if losses < 0 else str(losses)
        if losses >= 0 and not exact:
            size = true_size(key[0], n, losses)
            text += f" ({_size_text(size, key[1])})"
        return Strong(text, boxed=True) if (key, i) == ((side, alpha), example) else text

    rows = [(str(n), *(cell(key, i) for key in columns)) for i, n in enumerate(sizes)]
    header: tuple[Text, ...] = (math("n"), *(percent_text(level) for _, level in columns))
    sides = ("", *(side_name(name) for name, _ in columns))
    blocks = Block(header, tuple(rows), keyed=True, over=(sides,)).cut()

    wins = "A is significantly better" if exact else "A wins by the mid-p criterion"
    n, losses = sizes[example], int(first[example])
    worked = (
        f"with {n - losses} wins against {losses}, $n = {n}$ and the entry is {losses}, so {wins} "
        f"at {percent_text(alpha)}, {side_name(side)}."
        if losses >= 0
        else f"{n} pairs are too few for any verdict."
    )
    caption = [
        "Two methods were run on the same cases. Leave out those on which they agree. Of the other "
        f"$n$, A wins $a$ and B wins $b$. {wins} if $b$ is at most the entry; a dash means never.",
        f"Example (marked): {worked}",
    ]
    names = {name for name, _ in columns}
    if "two-sided" in names:
        caption.append("For a two-sided test, call the method with more wins A.")
    if "greater" in names:
        caption.append("For a one-sided test, A must be chosen before the data are seen.")
    if not exact:
        caption.append(
            "This form does not hold its level; each entry's true size, rounded up, is in "
            "brackets. For a test that does, use the exact table."
        )
    return Table(
        prose(f"Critical counts of {rule.title}, for {sizes_text('n', sizes)}"),
        blocks,
        prose(" ".join(caption)),
        label=f"{rule.name}-{sizes_slug(sizes)}",
        head=f"{rule.title}, {' and '.join(map(side_name, sorted(names)))}, at "
        + ", ".join(dict.fromkeys(percent_text(level) for _, level in columns)),
    )


def _size_text(size: float, level: Fraction) -> str:
    """In per cent, rounded up, to the level's third digit, so that a column's entries line up."""
    places = 2 - floor(log10(100 * level))
    return f"{ceil(round(size * 10 ** (places + 2), 6)) / 10**places:.{places}f}%"
