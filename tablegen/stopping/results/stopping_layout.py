"""A stopping table as a sheet to keep at the bench."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import ceil

import numpy as np

from tablegen.basics.digits import power_text
from tablegen.basics.inputs import percent_text
from tablegen.stopping.boundaries import Boundaries
from tablegen.stopping.results.phrases import (
    entries,
    looks_text,
    side_text,
    size_text,
    table_name,
    too_short,
)
from tablegen.tables.model import Block, Strong, Table, Text
from tablegen.tables.prose import NONE, math, prose

_ONE_PAGE = 30  # runs
_MOST_COLUMNS = 16
_PAIRED_ROWS = 50
_RATES = ((90, 10), (80, 20), (90, 50), (70, 30), (90, 70), (60, 40), (55, 45), (50, 50))
_SHARES = (95, 90, 80, 75, 70, 60, 55, 50)


def sheet(boundaries: Boundaries) -> Table:
    example = _example(boundaries)
    grid = _paired_grid if boundaries.paired else _grid
    name, level = table_name(boundaries), percent_text(boundaries.alpha)
    caption = [_how_to_read(boundaries), _worked(boundaries, *example) if example else ""]
    notes = [too_short(boundaries), _fixed_beforehand(boundaries), _about_size(boundaries)]
    blocks = [*grid(boundaries, example), _outlook(boundaries)]
    if boundaries.n_max > _ONE_PAGE and not boundaries.paired:
        # What must be known before the first run may not wait for the last page.
        blocks, caption, notes = blocks[-1:] + blocks[:-1], caption + notes, []
    return Table(
        f"{name.capitalize()}, {level} level",
        tuple(blocks),
        prose(" ".join(filter(None, caption))),
        tuple(prose(note) for note in notes if note),
        label=f"stopping-{'paired-' * boundaries.paired}{boundaries.n_max}",
        head=f"Stopping table, {looks_text(boundaries, boundaries.n_max)}, "
        f"{side_text(boundaries)}, {level}",
    )


def _number(limit: int) -> str:
    return NONE if limit < 0 else str(limit)


def _grid(boundaries: Boundaries, example: tuple[int, int] | None) -> list[Block]:
    """A row for each n and a column for each a. Only a ≤ n occurs."""

    @cache
    def cell(b_max: int, b_quit: int) -> Text:
        if b_max < 0:
            return f"{NONE}:{b_quit}" if b_quit >= 0 else NONE
        return (Strong(str(b_max)), f":{_number(b_quit)}")

    blocks = []
    for looks, columns in _tiles(boundaries.n_max):
        rows = []
        for n in looks:
            counts = np.arange(columns.start, min(columns.stop, n + 1))
            cells = [cell(*entry) for entry in entries(boundaries, n, counts)]
            if example and example[0] == n and example[1] in columns:
                marked = ":".join(map(_number, *entries(boundaries, *example)))
                cells[example[1] - columns.start] = Strong(marked, boxed=True)
            rows.append((str(n), *cells, *[""] * (len(columns) - len(cells))))
        header: tuple[Text, ...] = (math("n \\ a"), *map(str, columns))
        blocks.append(Block(header, tuple(rows), keyed=True, key=math("n")))
    return blocks


def _tiles(n_max: int) -> Iterator[tuple[range, range]]:
    """The n and the a of each block, in order of n, so that an experiment only leafs forwards."""
    count = ceil((n_max + 1) / _MOST_COLUMNS)
    cuts = [ceil((n_max + 1) * i / count) for i in range(count + 1)]
    # The first two runs of columns share their rows, which fit one page.
    for first, end in pairwise([1, *cuts[min(count, 2) :]]):
        for start, stop in pairwise(cut for cut in cuts if cut <= end):
            yield range(max(first, start), end), range(start, stop)


def _paired_grid(boundaries: Boundaries, example: tuple[int, int] | None) -> list[Block]:
    rows = []
    for n in range(1, boundaries.n_max + 1):
        stop, give_up = map(_number, entries(boundaries, n, n)[0])
        marked = example and example[0] == n
        rows.append((str(n), Strong(stop, boxed=True) if marked else stop, give_up))
    height = min(10 * ceil(len(rows) / 40), _PAIRED_ROWS)
    return [
        Block((math("n"), "Stop", "Give up"), tuple(rows[start : start + height]), keyed=True)
        for start in range(0, len(rows), height)
    ]


def _outlook(boundaries: Boundaries) -> Block:
    rows: tuple[tuple[str, ...], ...] = ()
    if boundaries.paired:
        rates = tuple((share, 100 - share) for share in _SHARES)
        header = ("Share of discordant pairs won by A", *(f"{share}%" for share in _SHARES))
    else:
        rates = _RATES
        header = ("True rate of A", *(f"{a}%" for a, _ in rates))
        rows = (("True rate of B", *(f"{b}%" for _, b in rates)),)
    outlooks = [boundaries.outlook(a / 100, b / 100) for a, b in rates]
    looks = "Expected discordant pairs" if boundaries.paired else "Expected runs each"
    rows += (
        ("Chance of a verdict", *(power_text(outlook.power) for outlook in outlooks)),
        (looks, *(f"{outlook.looks:.1f}" for outlook in outlooks)),
    )
    return Block(header, rows, align="l" + "r" * len(rates))


def _example(boundaries: Boundaries) -> tuple[int, int] | None:
    """An n and an a whose entry has a verdict, on the first page if it can be."""
    best = min(20, 2 * boundaries.n_max // 3)
    for n in sorted(range(1, boundaries.n_max + 1), key=lambda n: abs(n - best)):
        for a in (round(0.7 * n), n):
            if boundaries.limits(n, a)[0] >= 0:
                return n, a
    return None


def _how_to_read(boundaries: Boundaries) -> str:
    two_sided = boundaries.two_sided
    first, second = ("the leader", "the other") if two_sided else ("A", "B")
    if boundaries.paired:
        setting = (
            "Run A and B on the same cases, and leave out those on which they agree. When $n$ "
            f"pairs have disagreed, {first} has won $n − b$ of them and {second} has won $b$. "
        )
        stop, give_up = "the entry under Stop", "the entry under Give up"
    else:
        setting = (
            f"Run A and B in turn. After $n$ runs each, {first} has $a$ successes and {second} "
            "has $b$. Read row $n$, column $a$. "
        )
        stop, give_up = "the bold number before the colon", "the number after it"
    return (
        f"{setting}If $b$ is at most {stop}, stop: {first} is significantly better. If $b$ is at "
        f"least {give_up}, give up. Otherwise go on. A dash means never."
    )


def _worked(boundaries: Boundaries, n: int, a: int) -> str:
    [(b_max, b_quit)] = entries(boundaries, n, a)
    seen = f"$n = {n}$" if boundaries.paired else f"$n = {n}$ and $a = {a}$"
    steps = [f"stop with a verdict if $b ≤ {b_max}$"]
    steps += [f"give up if $b ≥ {b_quit}$"] * (b_quit >= 0)
    steps += ["go on otherwise"] * (b_quit != b_max + 1)
    return f"Example (marked): at {seen}, {'; '.join(steps)}."


def _fixed_beforehand(boundaries: Boundaries) -> str:
    side = "" if boundaries.two_sided else ", and which method is A,"
    return (
        f"The most {'discordant pairs' if boundaries.paired else 'runs'}, {boundaries.n_max}"
        f"{side or ','} must be fixed beforehand: do not change tables on the way. Giving up "
        "does not show equal rates."
    )


def _about_size(boundaries: Boundaries) -> str:
    return (
        "The true size, the greatest chance of ever reaching a verdict at equal rates, is "
        f"{size_text(boundaries)}, rounded up. That holds even if you skip looks or never "
        "give up. The chances and means shown suppose that you follow every entry."
    )
