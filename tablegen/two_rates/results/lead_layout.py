"""Equal sizes by the lead: a row for each n, and a column for each d = a − b.

An entry is the greatest x, the smaller of b and n − a, up to which every outcome is rejected.
With a margin the least x can fail where the next ones pass, and the entry is then their range.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tablegen.tables.model import Block, Strong, Text
from tablegen.tables.prose import NONE, math
from tablegen.two_rates.results import wording

if TYPE_CHECKING:
    from tablegen.two_rates.regions import Regions

_ANY = "any"
_EXAMPLE_RUNS, _EXAMPLE_X = 30, 3


@dataclass(frozen=True)
class _Row:
    n: int
    bounds: dict[int, range]  # of x, by the lead, where some outcomes are rejected and some are not
    enough: int  # from this lead on all are rejected; n + 1 if not even the greatest is
    further: list[tuple[int, int]]  # rejected (a, b) that the entries do not cover

    @property
    def first(self) -> int:
        return min(self.bounds, default=self.enough)

    def cell(self, lead: int, first: int) -> str:
        if xs := self.bounds.get(lead):
            return f"{xs[0]}–{xs[-1]}" if self.is_range(lead) else str(xs[-1])
        if self.enough > self.n:
            return NONE if lead <= max(self.n, first) else ""
        return NONE if lead < self.enough else _ANY if lead == self.enough else ""

    def is_range(self, lead: int) -> bool:
        return lead in self.bounds and self.bounds[lead][0] > max(0, -lead)


def _row(regions: "Regions", n: int) -> _Row:
    b_max = regions.b_max(n, n)
    least = np.arange(n + 1) - b_max  # the lead that each a needs; with a margin, it can be below 0
    bounds, further = {}, list(regions.also_b(n, n))
    enough = int(least[b_max < n].max(initial=-n))
    for lead in range(int(least[b_max >= 0].min(initial=enough)), enough):
        b = np.arange(max(0, -lead), n - max(0, lead) + 1)
        x, rejected = np.minimum(b, n - lead - b), least[b + lead] <= lead
        passed = np.zeros(x.max() + 2, bool)
        passed[x], passed[x[~rejected]] = True, False
        start = int(passed.argmax())
        if xs := range(start, start + int(passed[start:].argmin())):
            bounds[lead] = xs
        beyond = rejected & ((x < xs.start) | (x >= xs.stop))
        further += [(each + lead, each) for each in b[beyond].tolist()]
    return _Row(n, bounds, enough, sorted(further))


def _signed(lead: int) -> str:
    return str(lead).replace("-", "−")


class LeadSheet:
    def __init__(self, regions: "Regions", sizes: Sequence[int], true_sizes: Sequence[str]) -> None:
        """`true_sizes` has one for each size, or none."""
        self.regions, self.true_sizes = regions, true_sizes
        self.rows = [_row(regions, n) for n in sizes]
        deciding = [row for row in self.rows if row.first <= row.n]
        first = min((row.first for row in deciding), default=sizes[-1])
        self.leads = range(first, max((min(r.enough, r.n) for r in deciding), default=first) + 1)
        self.example = min(
            self.rows, key=lambda r: (not r.bounds, r.first > r.n, abs(r.n - _EXAMPLE_RUNS))
        )
        self.example_lead = max(self.example.bounds, default=min(self.example.enough, sizes[-1]))
        if not deciding:
            self.example = self.rows[-1]
            self.example_lead = first

    def blocks(self) -> tuple[Block, ...]:
        rows = []
        for i, row in enumerate(self.rows):
            cells: list[Text] = [row.cell(lead, self.leads[0]) for lead in self.leads]
            if row is self.example:
                place = self.leads.index(self.example_lead)
                cells[place] = Strong(cells[place], boxed=True)
            rows.append((str(row.n), *self.true_sizes[i : i + 1], *cells))
        leads = list(map(_signed, self.leads))
        header: tuple[Text, ...] = (math("n \\ d"), *leads)
        over: tuple[tuple[Text, ...], ...] = ()
        if self.true_sizes:
            # The rows are ragged, so the size goes on the left, where the eye can follow it.
            header = (math("n"), "size", *leads)
            over = (("", "", *[math("d")] * len(leads)),)
        stub = len(header) - len(leads)
        return (
            Block(
                header, tuple(rows), stub=stub, keyed=True, key=math("n"), over=over, implied=NONE
            ),
        )

    def reading(self) -> str:
        ranges = any(row.is_range(lead) for row in self.rows for lead in row.bounds)
        return (
            "A has $a$ successes and B has $b$, in $n$ runs each. Find row $n$ and the column of "
            "A's lead, $d = a − b$. Let $x$ be the smaller of B's successes, $b$, and A's "
            f"failures, $n − a$. {wording.verdict(self.regions)} if $x$ is at most the entry"
            f"{', or lies in its range' * ranges}. "
            f"“{_ANY.capitalize()}” means always, and so for every greater lead. A dash means "
            "never, and so does a lead before the first column."
        )

    def worked(self) -> str:
        n, lead = self.example.n, self.example_lead
        entry = self.example.cell(lead, self.leads[0])
        xs = self.example.bounds.get(lead, [max(0, -lead)])
        x = max(xs[0], min(xs[-1], _EXAMPLE_X))
        outcome = f"{n - x}/{n} against {n - x - lead}/{n}"
        start = f"Example (marked): for {outcome}, $d = {_signed(lead)}$ and"
        if entry == NONE:
            return f"{start} the entry is a dash, as is every other: these samples are too small."
        within = "in the range" if self.example.is_range(lead) else "at most"
        found = f"$x = {x}$, which is {within} {entry}"
        if entry == _ANY:
            found = f"the entry is “{_ANY}”"
        return f"{start} {found}, so {wording.conclusion(self.regions)}."

    def further(self) -> list[str]:
        return [f"{a}/{r.n} against {b}/{r.n}" for r in self.rows for a, b in r.further]
