"""`tablegen.runs_table`: the runs needed, over a grid of rates."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from tablegen.basics.errors import InputError
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import Number, decimal_text, listed, parse_alpha, parse_chance
from tablegen.basics.work import in_threads, thread_count
from tablegen.planning.question import parse_power
from tablegen.planning.results.runs_layout import runs_layout
from tablegen.planning.search import Design, Needed
from tablegen.tables.csv_rows import csv_bytes
from tablegen.tables.model import Table
from tablegen.tables.printable import Printable
from tablegen.two_rates.rules import find_rule

RATES = "0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,0.95,1"
MOST_RATES = 101


@dataclass(frozen=True, eq=False)
class RunsTable(Printable):
    """`needed[p_a, p_b]` has `first`, `steady` and `checked`, or is None past the rule's limit."""

    _design: Design
    power: float
    needed: dict[tuple[Fraction, Fraction], Needed | None]

    def tables(self) -> tuple[Table, ...]:
        return (runs_layout(self._design, self.power, self.needed),)

    def csv_chunks(self) -> Chunks:
        design = self._design
        shared = design.rule.name, design.alternative, decimal_text(design.alpha), self.power
        rows = (
            (*shared, *map(decimal_text, rates), *(vars(found).values() if found else [""] * 3))
            for rates, found in self.needed.items()
        )
        header = "rule,alternative,alpha,power,p_a,p_b,n_first,n_steady,checked_to"
        return [csv_bytes(header.split(","), rows)]


def runs_table(
    rates: str | Iterable[Number] = RATES,
    power: Number = 0.8,
    rule: str = "calibrated",
    alternative: str = "two-sided",
    alpha: Number = 0.05,
    threads: int | str | None = None,
) -> RunsTable:
    """The runs that each method needs, for every two of some true rates.

    The parameters are those of `plan`; `rates` is a list, or text such as "0.5,0.7,90%".

    Examples
    --------
    >>> import tablegen
    >>> tablegen.runs_table([0.5, 0.9]).to_frame().n_steady.tolist()
    [20]
    """
    found = find_rule(rule)
    side = found.check_alternative(alternative, ("two-sided", "greater"))
    design, target = Design(found, side, parse_alpha(alpha)), parse_power(power)
    grid = sorted({parse_chance(rate, "A rate") for rate in listed(rates)})
    if not 2 <= len(grid) <= MOST_RATES:
        raise InputError(f"Give from 2 to {MOST_RATES} different rates, such as 0.5,0.7,0.9.")
    pairs = sorted((p_a, p_b) for p_b, p_a in combinations(grid, 2))

    def needed(pair: tuple[Fraction, Fraction]) -> Needed | None:
        return design.needed_within_limit(float(pair[0]), float(pair[1]), target)

    answers = in_threads(needed, pairs, thread_count(threads), "Planning")
    return RunsTable(design, target, dict(zip(pairs, answers, strict=True)))
