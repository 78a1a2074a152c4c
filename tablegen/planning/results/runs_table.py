"""`tablegen.runs_table`: the runs needed, over a grid of rates."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import Number, listed, parse_alpha, parse_chance
from tablegen.basics.sides import TABLE_SIDES, TableSide
from tablegen.basics.work import in_threads, thread_count
from tablegen.planning.question import parse_power
from tablegen.planning.results.plan import CHECKED_TO
from tablegen.planning.results.runs_layout import runs_layout
from tablegen.planning.search import Design, Needed
from tablegen.tables.columns import ALPHA, ALTERNATIVE, P_A, P_B, RULE, Batch, Column, by_rows
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_rates.rule import RuleName
from tablegen.two_rates.rules import find_rule

RATES = "0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,0.95,1"
MOST_RATES = 101

_COLUMNS = (
    *(RULE, ALTERNATIVE, ALPHA),
    Column("power", "number", "The chance of a verdict that is wanted."),
    *(P_A, P_B),
    Column("n_first", "integer", "The fewest runs a side that reach the power."),
    Column("n_steady", "integer", "The runs a side from which it stays reached."),
    CHECKED_TO,
)


@dataclass(frozen=True, eq=False, repr=False)
class RunsTable(Result):
    """`needed[p_a, p_b]` has `first`, `steady` and `checked`, or is None past the rule's limit."""

    _design: Design
    power: float
    needed: dict[tuple[Fraction, Fraction], Needed | None]

    def tables(self) -> tuple[Table, ...]:
        return (runs_layout(self._design, self.power, self.needed),)

    def columns(self) -> tuple[Column, ...]:
        return _COLUMNS

    def batches(self) -> list[Batch]:
        design = self._design
        shared = design.rule.name, design.alternative, design.alpha, self.power
        rows = (
            (*shared, *rates, *(vars(found).values() if found else [None] * 3))
            for rates, found in self.needed.items()
        )
        return [by_rows(_COLUMNS, rows)]

    def __repr__(self) -> str:
        return f"<runs needed for {len(self.needed)} pairs of rates, {self._design.rule.name}>"


def runs_table(
    rates: str | Iterable[Number] = RATES,
    power: Number = 0.8,
    rule: RuleName = "calibrated",
    alternative: TableSide = "two-sided",
    alpha: Number = 0.05,
    threads: int | str | None = None,
) -> RunsTable:
    """The runs that each method needs, for every two of some true rates.

    Parameters
    ----------
    rates : list or str
        The true rates, such as "0.5,0.7,90%".
    power, rule, alternative, alpha, threads
        As for `plan`.

    Returns
    -------
    RunsTable
        With `needed[p_a, p_b]` for each p_a over p_b.

    Raises
    ------
    InputError
        If an option is not valid, or there are not from 2 to 101 rates.

    Examples
    --------
    >>> import tablegen
    >>> tablegen.runs_table([0.5, 0.9]).to_frame().n_steady.tolist()
    [20]
    """
    found = find_rule(rule)
    side = found.check_alternative(alternative, TABLE_SIDES)
    design, target = Design(found, side, parse_alpha(alpha)), parse_power(power)
    grid = sorted({parse_chance(rate, "A rate") for rate in listed(rates)})
    if not 2 <= len(grid) <= MOST_RATES:
        raise InputError(f"Give from 2 to {MOST_RATES} different rates, such as 0.5,0.7,0.9.")
    pairs = sorted((p_a, p_b) for p_b, p_a in combinations(grid, 2))

    def needed(pair: tuple[Fraction, Fraction]) -> Needed | None:
        return design.needed_within_limit(float(pair[0]), float(pair[1]), target)

    answers = in_threads(needed, pairs, thread_count(threads), "Planning")
    return RunsTable(design, target, dict(zip(pairs, answers, strict=True)))
