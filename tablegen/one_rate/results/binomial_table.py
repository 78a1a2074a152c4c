"""`tablegen.binomial_table`: the critical counts of the exact test of one rate."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from tablegen.basics.errors import InputError, choose
from tablegen.basics.inputs import (
    Levels,
    Number,
    Sizes,
    describe_sizes,
    parse_alphas,
    parse_sizes,
    percent_text,
)
from tablegen.basics.sides import ALTERNATIVES, Alternative, per_side, side_name
from tablegen.one_rate.binomial_test import BinomialTest
from tablegen.one_rate.results.rounding import AGAINST, SIDE, TRIALS
from tablegen.tables.columns import ALPHA, Batch, Column
from tablegen.tables.limits import check_cells
from tablegen.tables.model import Block, Strong, Table, Text
from tablegen.tables.prose import NONE, math, prose, sizes_text
from tablegen.tables.result import Result

MOST_TRIALS = 1_000_000

_BELOW = Column("k_below", "integer", "The rate is below it if k <= k_below; -1 if never.")
_ABOVE = Column("k_above", "integer", "The rate is above it if k >= k_above; n + 1 if never.")


@dataclass(frozen=True, repr=False)
class BinomialTable(Result):
    """`critical(n)` gives the counts at which the rate is significantly below and above."""

    alternative: Alternative
    sizes: tuple[int, ...]
    _test: BinomialTest
    _alphas: tuple[Fraction, ...]

    @property
    def against(self) -> float:
        return float(self._test.rate)

    @property
    def alpha(self) -> float | tuple[float, ...]:
        levels = tuple(map(float, self._alphas))
        return levels if len(levels) > 1 else levels[0]

    def critical(self, n: int, alpha: Number | None = None) -> tuple[int, int]:
        """`k_below` and `k_above` for n trials, at `alpha` or else the table's first level."""
        level = self._alphas[0] if alpha is None else parse_alphas(alpha)[0]
        if n not in self.sizes or level not in self._alphas:
            raise InputError(f"There is no n = {n} at {percent_text(level)} in {self!r}.")
        below, above = self._counts[level][:, self.sizes.index(n)].tolist()
        return below, above

    def columns(self) -> tuple[Column, ...]:
        return AGAINST, SIDE, ALPHA, TRIALS, _BELOW, _ABOVE

    def batches(self) -> Iterator[Batch]:
        for alpha, counts in self._counts.items():
            values = (self._test.rate, self.alternative, alpha, self.sizes, *counts)
            yield dict(zip((column.name for column in self.columns()), values, strict=True))

    def row_count(self) -> int:
        return len(self.sizes) * len(self._alphas)

    def tables(self) -> tuple[Table, ...]:
        ends = {"two-sided": (0, 1), "less": (0,), "greater": (1,)}[self.alternative]
        keys = [(alpha, end) for alpha in self._alphas for end in ends]
        check_cells(len(self.sizes) * (len(keys) + 1))
        rows: list[list[Text]] = [[str(n)] for n in self.sizes]
        for alpha, end in keys:
            for row, n, k in zip(rows, self.sizes, self._counts[alpha][end].tolist(), strict=True):
                row.append(str(k) if 0 <= k <= n else NONE)

        value, side = self._test.rate_text, side_name(self.alternative)
        readings = [
            f"below {value} if $K$ is at most the entry under $K ≤$",
            f"above {value} if $K$ is at least the entry under $K ≥$",
        ]
        caption = (
            "With $K$ successes in $N$ trials, the rate is significantly "
            f"{', and '.join(readings[end] for end in ends)}; a dash means never."
        )
        if filled := [i for i, row in enumerate(rows) if row[len(ends)] != NONE]:
            i = min(filled, key=lambda i: abs(self.sizes[i] - 20))
            example = f"{rows[i][len(ends)]}/{self.sizes[i]}"
            rows[i][len(ends)] = Strong(rows[i][len(ends)], boxed=True)
            caption += (
                f" Example (marked): {example} is significantly {('below', 'above')[ends[-1]]} "
                f"{value} at {percent_text(self._alphas[0])}."
            )
        caption += (
            " Each tail has at most half the level."
            if len(ends) == 2
            else " The side must be chosen before the data are seen."
        )
        header = (math("N"), *(math(("K ≤", "K ≥")[end]) for _, end in keys))
        over = (("", *(percent_text(alpha) for alpha, _ in keys)),)
        blocks = Block(header, tuple(map(tuple, rows)), keyed=True, over=over).cut()
        test = f"binomial test against {value}, {side}"
        title = prose(f"Critical counts of the exact {test}, for {sizes_text('N', self.sizes)}")
        return (Table(title, blocks, prose(caption), label="binomial", head=f"The {test}"),)

    def __repr__(self) -> str:
        levels = ", ".join(map(percent_text, self._alphas))
        test = f"binomial test against {self._test.rate_text}, {self.alternative}"
        return f"<{test}, {levels}, n = {describe_sizes(self.sizes)}>"

    @cached_property
    def _counts(self) -> dict[Fraction, np.ndarray]:
        n, counts = np.array(self.sizes), {}
        for alpha in self._alphas:
            level = per_side(alpha, self.alternative)
            counts[alpha] = both = np.array([np.full_like(n, -1), n + 1])
            if self.alternative != "greater":
                both[0] = n - self._test.of_failures.fewest_successes(n, level)
            if self.alternative != "less":
                both[1] = self._test.fewest_successes(n, level)
        return counts


def binomial_table(
    n: Sizes = range(1, 101),
    against: Number = 0.5,
    alpha: Levels = (0.05, 0.01),
    alternative: Alternative = "two-sided",
) -> BinomialTable:
    """The counts of successes at which one rate differs significantly from a value.

    Parameters
    ----------
    n : int, iterable or str
        The numbers of trials, such as 10, range(1, 21) or "10,20,50-55".
    against : float or str
        The rate under the null hypothesis, such as 0.5, "90%" or "1/6".
    alpha : float, iterable or str
        The levels.
    alternative : {"two-sided", "greater", "less"}
        `greater` asks whether the true rate is above `against`. Two-sided, each tail has α/2.

    Returns
    -------
    BinomialTable
        With `critical(n)`, `save(path)` and the `to_…` methods. Its verdicts are those of `rate`.

    Raises
    ------
    InputError
        If `against` is not strictly between 0 and 1, or a size is over 1,000,000.

    Examples
    --------
    >>> import tablegen
    >>> tablegen.binomial_table(20, against=0.5).critical(20, alpha=0.05)
    (5, 15)
    """
    side, sizes = choose(alternative, ALTERNATIVES, "alternative"), parse_sizes(n, "n", MOST_TRIALS)
    return BinomialTable(side, sizes, BinomialTest.against(against), parse_alphas(alpha))
