"""`tablegen.mcnemar_table`."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import Levels, Sizes, describe_sizes, parse_alphas, parse_sizes
from tablegen.basics.sides import PRINTED_SIDES, TableSide
from tablegen.paired.mcnemar import most_losses
from tablegen.paired.registry import PAIRED_TESTS
from tablegen.paired.results.mcnemar_layout import mcnemar_layout
from tablegen.tables.columns import ALPHA, ALTERNATIVE, RULE, Batch, Column
from tablegen.tables.model import Table
from tablegen.tables.result import Result

MOST_TABLE_PAIRS = 100_000

_N = Column("n", "integer", "Pairs on which the two methods disagree.")
_B_MAX = Column("b_max", "integer", "The most of them that the winner may lose; -1 if none.")


@dataclass(frozen=True, eq=False, repr=False)
class McNemarTable(Result):
    """For each number of discordant pairs, the most that the winner may lose."""

    rule: str
    n: tuple[int, ...]
    _losses: dict[tuple[TableSide, Fraction], np.ndarray]

    def tables(self) -> tuple[Table, ...]:
        return (mcnemar_layout(PAIRED_TESTS[self.rule], self.n, self._losses),)

    def columns(self) -> tuple[Column, ...]:
        return (RULE, ALTERNATIVE, ALPHA, _N, _B_MAX)

    def batches(self) -> Iterator[Batch]:
        for (side, alpha), losses in self._losses.items():
            yield {
                "rule": self.rule,
                "alternative": side,
                "alpha": alpha,
                "n": self.n,
                "b_max": losses,
            }

    def row_count(self) -> int:
        return len(self.n) * len(self._losses)

    def __repr__(self) -> str:
        return f"<critical counts of {self.rule}, n = {describe_sizes(self.n)}>"


def mcnemar_table(
    n: Sizes = range(1, 101),
    alpha: Levels = (0.05, 0.01),
    alternative: TableSide | None = None,
    rule: Literal["mcnemar", "mcnemar-midp"] = "mcnemar",
) -> McNemarTable:
    """The critical counts of McNemar's test, which are those of the sign test.

    Parameters
    ----------
    n : int, iterable or str
        The numbers of discordant pairs.
    alpha : float, str or list
        One or more levels.
    alternative : {"greater", "two-sided"}, optional
        The default is both.
    rule : {"mcnemar", "mcnemar-midp"}
        The mid-p form does not hold its level.

    Returns
    -------
    McNemarTable
        For each n, side and level, the most pairs that the winner may lose.

    Raises
    ------
    InputError
        If an option is not valid, n is over 100,000, or there are more than 20 levels.

    References
    ----------
    Q. McNemar, Psychometrika 12 (1947), 153–157.

    Examples
    --------
    >>> import tablegen
    >>> tablegen.mcnemar_table([5, 6, 9], 0.05, "two-sided").to_frame().b_max.tolist()
    [-1, 0, 1]
    """
    tabled = [name for name, test in PAIRED_TESTS.items() if not test.needs_pairs]
    name, sizes = choose(rule, tabled, "rule"), parse_sizes(n, "n", MOST_TABLE_PAIRS)
    sides = PRINTED_SIDES
    if alternative is not None:
        sides = (choose(alternative, sides, "alternative"),)
    alphas = parse_alphas(alpha)
    if len(alphas) > 20:
        raise InputError(f"{len(alphas)} levels are past the limit of 20. Ask for fewer.")
    columns = {
        (side, level): most_losses(name, side, np.array(sizes), level)
        for side in sides
        for level in alphas
    }
    return McNemarTable(name, sizes, columns)
