"""The critical values of a rule for two rates, in each of its layouts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, product
from math import isqrt
from typing import TYPE_CHECKING, Literal, get_args

from tablegen.basics.errors import InputError, choose, option
from tablegen.basics.inputs import decimal_text
from tablegen.basics.sides import side_name
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Strong, Table, Text
from tablegen.tables.prose import NONE, math, prose, sizes_slug, sizes_text
from tablegen.two_rates.results import wording
from tablegen.two_rates.results.lead_layout import LeadSheet
from tablegen.two_rates.results.wording import size_text

if TYPE_CHECKING:
    from tablegen.two_rates.regions import Regions

TableLayout = Literal["blocks", "pairs", "equal", "lead"]
LAYOUTS: tuple[TableLayout, ...] = get_args(TableLayout)
EQUAL_LAYOUTS = ("equal", "lead")  # for n_a = n_b only

Pair = tuple[int, int]
Entries = dict[Pair, list[int]]  # for each (n_a, n_b), the largest b by a


def check_printable(n_a: Sequence[int], n_b: Sequence[int], layout: str) -> None:
    """Refuse, from the sizes alone, a table too large to print."""
    match choose(layout, LAYOUTS, "layout"):
        case "blocks":
            check_cells(len(n_b) * (sum(n_a) + 2 * len(n_a)))
        case "pairs":
            # A cell lists up to min(n_a, n_b) pairs, each as wide as three plain cells.
            check_cells(3 * min(len(n_b) * sum(n_a), len(n_a) * sum(n_b)))
        case "equal":
            check_cells(len(n_a) * (max(n_a) + 2))
        case "lead":
            check_cells(len(n_a) * (2 * isqrt(max(n_a)) + 2))


def critical_table(regions: "Regions", layout: str, size: bool) -> Table:
    """A table that explains itself. A rule that does not hold its level always shows sizes."""
    layout = choose(layout, LAYOUTS, "layout")
    asked_size = size and regions.rule.holds_level
    size = size or not regions.rule.holds_level
    n_a, n_b, equal = regions.n_a, regions.n_b, layout in EQUAL_LAYOUTS
    if equal:
        n_a = n_b = tuple(sorted(set(n_a) & set(n_b)))
        if not n_a:
            raise InputError(
                f"The layout {layout} needs a size in both {option('n_a')} and {option('n_b')}."
            )
    check_printable(n_a, n_b, layout)
    pairs = [(n, n) for n in n_a] if equal else list(product(n_a, n_b))
    true_sizes = {pair: size_text(regions, *pair) for pair in pairs if size}
    sheet: LeadSheet | _Sheet
    if layout == "lead":
        sheet = LeadSheet(regions, n_a, list(true_sizes.values()))
    else:
        sheet = _Sheet(regions, layout, pairs, true_sizes)

    sentences = [sheet.reading(), sheet.worked(), wording.direction(regions, n_a == n_b)]
    if size:
        where = "Each cell ends with" if layout == "pairs" else "The column “size” is"
        sentences.append(wording.about_sizes(regions, true_sizes.values(), where))
    notes = []
    if further := "; ".join(sheet.further()):
        lead = f"{wording.verdict(regions)} also in these outcomes, beyond the entries"
        notes.append(prose(f"{lead}: {further}."))
    if equal:
        sizes = sizes_text("n_a = n_b", n_a)
    elif n_a == n_b:
        sizes = sizes_text("n_a, n_b", n_a)
    else:
        sizes = f"{sizes_text('n_a', n_a)}, {sizes_text('n_b', n_b)}"
    name = wording.naming(regions)
    inner = "equal sizes" if equal else sizes_text("n_b", n_b)
    slug = [regions.rule.name, side_name(regions.alternative), decimal_text(regions.alpha)]
    slug += [f"margin-{decimal_text(regions.rule.margin)}"] * bool(regions.rule.margin)
    slug += [layout, *dict.fromkeys(map(sizes_slug, (n_a, n_b))), *["size"] * asked_size]
    return Table(
        title=prose(f"Critical values of {name}, for {sizes}"),
        blocks=sheet.blocks(),
        caption=prose(" ".join(sentences)),
        notes=tuple(notes),
        label="-".join(slug),
        label_is_whole=True,
        head=prose(f"{name[0].upper()}{name[1:]}; {inner}"),
    )


@dataclass(frozen=True)
class _Example:
    n_a: int
    n_b: int
    a: int
    entry: int


def _example(entries: Entries) -> _Example:
    """The cell nearest to 9/10 against 10 runs, and one that rejects if any does."""

    def distance(pair: Pair) -> tuple[bool, int]:
        return max(entries[pair]) < 0, abs(pair[0] - 10) + abs(pair[1] - 10)

    n_a, n_b = min(entries, key=distance)
    row = entries[n_a, n_b]
    a = min(range(1, n_a + 1), key=lambda a: (row[a] < 0, abs(a - 0.9 * n_a)))
    return _Example(n_a, n_b, a, row[a])


class _Sheet:
    """The layouts whose entries are the greatest b."""

    def __init__(
        self, regions: "Regions", layout: str, pairs: list[Pair], sizes: dict[Pair, str]
    ) -> None:
        """`sizes` is empty when true sizes are not shown."""
        self.regions, self.layout, self.sizes = regions, layout, sizes
        self.entries: Entries = {pair: regions.b_max(*pair).tolist() for pair in pairs}
        if layout == "pairs":
            # Corners can only describe a staircase; what is left over joins the holes.
            for row in self.entries.values():
                row[::-1] = accumulate(row[::-1], min)
        self.example = _example(self.entries)
        self.first_a = 0 if regions.rule.margin else 1  # without one, no rule rejects at a = 0

    def blocks(self) -> tuple[Block, ...]:
        return {"blocks": self._blocks, "pairs": self._pairs, "equal": self._equal}[self.layout]()

    def _blocks(self) -> tuple[Block, ...]:
        n_b = self.regions.n_b
        return tuple(
            self._grid("n_b", n_a, [(n_a, n) for n in n_b], math(f"n_a = {n_a}"))
            for n_a in self.regions.n_a
        )

    def _equal(self) -> tuple[Block, ...]:
        block = self._grid("n", max(self.entries)[0], list(self.entries), "")
        if not self.sizes:
            return (block,)
        # The rows are ragged, so the size goes on the left, where the eye can follow it.
        header, *rows = ((row[0], row[-1], *row[1:-1]) for row in (block.header, *block.rows))
        header = (math("n"), header[1], math(f"a = {self.first_a}"), *header[3:])
        return (replace(block, header=header, rows=tuple(rows), stub=2, tail=0, implied=""),)

    def _pairs(self) -> tuple[Block, ...]:
        n_a, n_b = self.regions.n_a, self.regions.n_b
        header: tuple[Text, ...] = (math("n_a \\ n_b"), *map(str, n_b))
        rows = tuple((str(m), *(self._corners(m, n) for n in n_b)) for m in n_a)
        return (Block(header, rows, align="r" + "l" * len(n_b), keyed=True, key=math("n_a")),)

    def _grid(self, key: str, last_a: int, pairs: list[Pair], title: Text) -> Block:
        """A row for each pair of sizes and a column for each a."""
        names = [*map(str, range(max(pairs)[1] + 1)), NONE]  # -1 takes the last
        rows = []
        for n_a, n_b in pairs:
            cells: list[Text] = [names[b] for b in self.entries[n_a, n_b][self.first_a :]]
            if (n_a, n_b) == (self.example.n_a, self.example.n_b):
                place = self.example.a - self.first_a
                cells[place] = Strong(cells[place], boxed=True)
            size = [self.sizes[n_a, n_b]] if self.sizes else []
            rows.append((str(n_b), *cells, *[""] * (last_a - n_a), *size))
        tail = ["size"] if self.sizes else []
        header: tuple[Text, ...] = (
            math(f"{key} \\ a"),
            *map(str, range(self.first_a, last_a + 1)),
            *tail,
        )
        return Block(
            header, tuple(rows), title, tail=len(tail), keyed=True, key=math(key), implied=NONE
        )

    def _corners(self, n_a: int, n_b: int) -> Text:
        row = self.entries[n_a, n_b]
        corners = {b: f"({a},{b})" for a, b in enumerate(row) if b > (row[a - 1] if a else -1)}
        corners = corners or {-1: f"({NONE})"}  # a bare dash would read as the size's sign
        size = [self.sizes[n_a, n_b]] if self.sizes else []
        cell = " ".join([*corners.values(), *size])
        if (n_a, n_b) != (self.example.n_a, self.example.n_b):
            return cell
        before, marked, after = cell.partition(corners[self.example.entry])
        return (before, Strong(marked, boxed=True), after)

    def reading(self) -> str:
        verdict = wording.verdict(self.regions)
        counts = "A has $a$ successes in $n_a$ runs and B has $b$ in $n_b$."
        rule = f"{verdict} if $b$ is at most the entry; a dash, or no column, means never."
        match self.layout:
            case "blocks":
                return f"{counts} Find block $n_a$, row $n_b$ and column $a$. {rule}"
            case "equal":
                return (
                    "A has $a$ successes and B has $b$, in $n$ runs each. "
                    f"Find row $n$ and column $a$. {rule}"
                )
        return (
            f"{counts} Find row $n_a$ and column $n_b$. {verdict} if the cell has a pair "
            "$(x, y)$ with $a ≥ x$ and $b ≤ y$; a dash means never."
        )

    def worked(self) -> str:
        n_a, n_b, a, entry = vars(self.example).values()
        b = max(entry - 1, 0)
        start = f"Example (marked): for {a}/{n_a} against {b}/{n_b} the"
        if entry < 0:
            return f"{start} entry is a dash, as is every other: these samples are too small."
        if self.layout == "pairs":
            x = self.entries[n_a, n_b].index(entry)
            found = f"cell has ({x},{entry}), and ${a} ≥ {x}$ and ${b} ≤ {entry}$"
        else:
            found = f"entry is {entry}, and ${b} ≤ {entry}$"
        return f"{start} {found}, so {wording.conclusion(self.regions)}."

    def further(self) -> list[str]:
        """The outcomes that are rejected although the cells do not say so."""
        outcomes = []
        for (n_a, n_b), shown in self.entries.items():
            further = list(self.regions.also_b(n_a, n_b))
            if (row := self.regions.b_max(n_a, n_b).tolist()) != shown:
                further += [
                    (a, b) for a, top in enumerate(row) for b in range(shown[a] + 1, top + 1)
                ]
            outcomes += [f"{a}/{n_a} against {b}/{n_b}" for a, b in sorted(further)]
        return outcomes
