"""Equal sizes by the lead: a row for each n, and a column for each d = a − b.

An entry is the greatest x, the smaller of b and n − a, up to which every outcome is rejected.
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
    bounds: dict[int, int]  # by the lead, where some outcomes are rejected and some are not
    enough: int  # from this lead on all are rejected; n + 1 if not even the greatest is
    further: list[tuple[int, int]]  # rejected (a, b) that the entries do not cover

    @property
    def first(self) -> int:
        return min(self.bounds, default=self.enough)

    def cell(self, lead: int, first: int) -> str:
        if self.enough > self.n:
            return str(self.bounds.get(lead, NONE)) if lead <= max(self.n, first) else ""
        if lead >= self.enough:
            return _ANY if lead == self.enough else ""
        return str(self.bounds.get(lead, NONE))


def _row(regions: "Regions", n: int) -> _Row:
    least = np.arange(n + 1) - regions.b_max(n, n)  # the lead that each a needs
    bounds, further = {}, list(regions.also_b(n, n))
    enough = int(least.max())
    for lead in range(int(least[least <= np.arange(n + 1)].min(initial=enough)), enough):
        b = np.arange(max(0, -lead), n - max(0, lead) + 1)
        x, rejected = np.minimum(b, n - lead - b), least[b + lead] <= lead
        if (bound := int(x[~rejected].min()) - 1) >= max(0, -lead):
            bounds[lead] = bound
        further += [(each + lead, each) for each in b[rejected & (x > bound)].tolist()]
    return _Row(n, bounds, enough, sorted(further))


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
        leads = [str(lead).replace("-", "−") for lead in self.leads]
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
        return (
            "A has $a$ successes and B has $b$, in $n$ runs each. Find row $n$ and the column of "
            "A's lead, $d = a − b$. Let $x$ be the smaller of B's successes, $b$, and A's "
            f"failures, $n − a$. {wording.verdict(self.regions)} if $x$ is at most the entry. "
            f"“{_ANY.capitalize()}” means always, and so for every greater lead. A dash means "
            "never, and so does a lead before the first column."
        )

    def worked(self) -> str:
        n, lead = self.example.n, self.example_lead
        entry = self.example.cell(lead, self.leads[0])
        x = min(self.example.bounds.get(lead, 0), _EXAMPLE_X)
        start = f"Example (marked): for {n - x}/{n} against {n - x - lead}/{n}, $d = {lead}$ and"
        if entry == NONE:
            return f"{start} the entry is a dash, as is every other: these samples are too small."
        found = (
            f"the entry is “{_ANY}”" if entry == _ANY else f"$x = {x}$, which is at most {entry}"
        )
        return f"{start} {found}, so {wording.conclusion(self.regions)}."

    def further(self) -> list[str]:
        return [f"{a}/{r.n} against {b}/{r.n}" for r in self.rows for a, b in r.further]
