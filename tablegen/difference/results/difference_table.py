"""`tablegen.difference_table`: the exact interval for every outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import (
    Number,
    Sizes,
    describe_sizes,
    parse_alpha,
    parse_sizes,
    percent_text,
)
from tablegen.basics.work import thread_count, with_progress
from tablegen.difference.intervals import all_lower_limits
from tablegen.difference.results.difference_layout import difference_layout
from tablegen.difference.results.limit_words import LOWER, UPPER, shown_limits
from tablegen.tables.columns import N_A, N_B, A, B, Batch, Column
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_rates.request import SIZES_A, SIZES_B, outcome_count

MOST_SIZE = 500
MOST_OUTCOMES = 2_000_000
_LEVEL = Column("level", "number", "The least chance that the interval holds A's rate less B's.")


@dataclass(frozen=True, repr=False, eq=False)
class DifferenceTable(Result):
    """Two-sided intervals for A's rate less B's, as `compare` gives them, found when asked for."""

    n_a: tuple[int, ...]
    n_b: tuple[int, ...]
    _alpha: Fraction
    _threads: int
    _lower: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)

    @property
    def alpha(self) -> float:
        """One less the level."""
        return float(self._alpha)

    def limits(self, n_a: int, n_b: int) -> tuple[np.ndarray, np.ndarray]:
        """The unrounded lower and upper limits, each by [a, b]."""
        if n_a not in self.n_a or n_b not in self.n_b:
            raise InputError(f"The table has no sizes n_a = {n_a}, n_b = {n_b}: it is {self!r}.")
        sizes = int(min(n_a, n_b)), int(max(n_a, n_b))
        if sizes not in self._lower:
            self._lower[sizes] = all_lower_limits(*sizes, self._alpha, self._threads)
        # Counting failures turns the difference about, and so does exchanging A and B.
        lower = self._lower[sizes] if n_a <= n_b else self._lower[sizes][::-1, ::-1].T
        return lower.copy(), 0.0 - lower[::-1, ::-1]

    def tables(self) -> tuple[Table, ...]:
        check_cells(3 * self.row_count())
        return (difference_layout(self._alpha, dict(self._each_pair())),)

    def columns(self) -> tuple[Column, ...]:
        return _LEVEL, N_A, N_B, A, B, LOWER, UPPER

    def batches(self) -> Iterator[Batch]:
        for (n_a, n_b), (lower, upper) in self._each_pair():
            a, b = np.indices(lower.shape).reshape(2, -1)
            counts = {"level": 1 - self._alpha, "n_a": n_a, "n_b": n_b, "a": a, "b": b}
            yield counts | shown_limits(lower.ravel(), upper.ravel())

    def row_count(self) -> int:
        return outcome_count(self.n_a, self.n_b)

    def __repr__(self) -> str:
        sizes = f"n_a = {describe_sizes(self.n_a)}, n_b = {describe_sizes(self.n_b)}"
        return f"<exact {percent_text(1 - self._alpha)} intervals for a difference, {sizes}>"

    def _each_pair(self) -> Iterator[tuple[tuple[int, int], tuple[np.ndarray, np.ndarray]]]:
        found = ((sizes, self.limits(*sizes)) for sizes in product(self.n_a, self.n_b))
        return with_progress(found, len(self.n_a) * len(self.n_b), "Pairs of sizes")


def difference_table(
    n_a: Sizes = SIZES_A,
    n_b: Sizes = SIZES_B,
    alpha: Number = 0.05,
    threads: int | str | None = None,
) -> DifferenceTable:
    """The exact interval for the difference of two rates, for every outcome.

    Parameters
    ----------
    n_a, n_b : int, iterable or str
        The numbers of runs, such as 10, range(1, 16) or "10,20,50-55".
    alpha : float or str
        The intervals are two-sided, at the level 1 − `alpha`.
    threads : int, optional
        The default is one for each core. The result is the same for any number.

    Returns
    -------
    DifferenceTable
        With `limits(n_a, n_b)`.

    Raises
    ------
    InputError
        If a size or the level is not valid, or the table is past 500 runs a side or 2,000,000
        outcomes.

    Examples
    --------
    >>> import tablegen
    >>> lower, upper = tablegen.difference_table(10, 10).limits(10, 10)
    >>> print(f"{lower[9, 4]:.4f} {upper[9, 4]:.4f}")
    0.0699 0.8257
    """
    sizes = parse_sizes(n_a, "n_a", MOST_SIZE), parse_sizes(n_b, "n_b", MOST_SIZE)
    table = DifferenceTable(*sizes, parse_alpha(alpha), thread_count(threads))
    if table.row_count() > MOST_OUTCOMES:
        raise InputError(
            f"That is {table.row_count():,} outcomes, past the limit of {MOST_OUTCOMES:,}. Ask for "
            "fewer sizes; a list such as 20,50,100 costs only its own outcomes."
        )
    return table
