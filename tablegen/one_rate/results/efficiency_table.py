"""`tablegen.efficiency_table`: the interval for every count of successes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.basics.inputs import Number, Sizes, describe_sizes, parse_sizes
from tablegen.basics.work import with_progress
from tablegen.one_rate.coverage import least_coverage
from tablegen.one_rate.methods import Limits, MethodName, Recipe, parse_recipes
from tablegen.one_rate.results.interval_layout import interval_table
from tablegen.one_rate.results.rounding import Intervals, interval_columns
from tablegen.one_rate.settings import PriorLike
from tablegen.tables.columns import Batch, Column
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Table

MOST_TRIALS = 1_000_000
MOST_ROWS = 60_000_000  # past every N up to 10,000
_BATCH = 1 << 15


@dataclass(frozen=True, repr=False)
class EfficiencyTable(Intervals):
    """Limits are computed when asked for, so a large CSV streams in little memory."""

    recipe: Recipe
    sizes: tuple[int, ...]

    def limits(self, n: int) -> Limits:
        """The unrounded lower and upper limits, as arrays indexed by k."""
        if n not in self.sizes:
            raise InputError(f"This table has n = {describe_sizes(self.sizes)}, and not {n}.")
        return self.recipe.belt(int(n))

    def least_coverage(self, n: int) -> float:
        """The exact chance that the interval holds the true rate, at the worst rate."""
        return least_coverage(*self.limits(n))

    def tables(self) -> tuple[Table, ...]:
        return (self._table,)

    def columns(self) -> tuple[Column, ...]:
        return interval_columns(self.recipe.level)

    def batches(self) -> Iterator[Batch]:
        shared = {"method": self.recipe.name, "level": self.recipe.level.value}
        sizes = np.array(self.sizes)
        ends = np.cumsum(sizes + 1)
        starts = range(0, self.row_count(), _BATCH)
        for start in with_progress(starts, len(starts), "Intervals"):
            rows = np.arange(start, min(start + _BATCH, self.row_count()))
            block = np.searchsorted(ends, rows, "right")
            n = sizes[block]
            k = rows - (ends[block] - n - 1)
            lower, upper = self.recipe.limits(k.astype(float), n.astype(float))
            yield {**shared, "n": n, "k": k, "estimate": k / n, "lower": lower, "upper": upper}

    def __repr__(self) -> str:
        return f"<{self.recipe}, n = {describe_sizes(self.sizes)}>"

    def row_count(self) -> int:
        return sum(self.sizes) + len(self.sizes)

    def _lines(self, batch: Batch) -> bytes:
        """One format for the whole batch, which is several times quicker than cell by cell."""
        _, level, *varying = self.columns()
        shapes = (f"%.{column.digits}g" if column.digits else "%d" for column in varying)
        line = f"{batch['method']},{batch['level']:.{level.digits}g},{','.join(shapes)}\n"
        cells = np.column_stack([batch[column.name] for column in varying])
        return (line * len(cells) % tuple(cells.ravel().tolist())).encode()

    @cached_property
    def _table(self) -> Table:
        check_cells(4 * self.row_count())
        sizes = with_progress(self.sizes, len(self.sizes), "Intervals")
        return interval_table(self.recipe, {n: self.recipe.belt(n) for n in sizes})


def efficiency_table(
    n: Sizes = range(1, 21),
    method: MethodName = "clopper-pearson",
    level: Number = 0.95,
    prior: PriorLike = None,
) -> EfficiencyTable:
    """The intervals for k = 0…n, with each n's exact least coverage.

    Parameters
    ----------
    n : int, iterable or str
        The numbers of trials, such as 10, range(1, 21) or "10,20,50-55".
    method, level, prior
        As for `efficiency`.

    Returns
    -------
    EfficiencyTable
        With `limits(n)`, `least_coverage(n)`, `save(path)` and the `to_…` methods.

    Raises
    ------
    InputError
        If a size is over 1,000,000, or the table would have over 60 million rows.

    Examples
    --------
    >>> import tablegen
    >>> table = tablegen.efficiency_table(10, "shortest", "1sigma")
    >>> round(table.least_coverage(10), 3)
    0.387
    """
    (recipe,) = parse_recipes([method], level, prior)
    table = EfficiencyTable(recipe, parse_sizes(n, "n", MOST_TRIALS))
    if table.row_count() > MOST_ROWS:
        raise InputError(
            f"{table.row_count():,} rows are past the limit of {MOST_ROWS:,}. Ask for fewer sizes."
        )
    return table
