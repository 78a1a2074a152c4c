"""The critical values of a rule, as a result."""

from collections.abc import Iterator
from copy import copy
from typing import Any, Self

import numpy as np

from tablegen.basics.errors import InputError, choose
from tablegen.basics.files import Chunks
from tablegen.basics.inputs import (
    Number,
    decimal_text,
    describe_sizes,
    parse_alpha,
    parse_chance,
    whole_number,
)
from tablegen.tables.columns import Batch, Column
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.request import Request
from tablegen.two_rates.results.critical_csv import (
    critical_batches,
    critical_columns,
    critical_lines,
)
from tablegen.two_rates.results.critical_layout import (
    EQUAL_LAYOUTS,
    LAYOUTS,
    TableLayout,
    check_printable,
    critical_table,
)


class CriticalValues(Result):
    """The rejection regions of one rule and side, over a grid of sizes and one or more levels.

    The look-ups need `alpha` only if the table has several levels.
    """

    def __init__(self, request: Request, regions: tuple[Regions, ...] = ()) -> None:
        """Without `regions`, they are found when needed, and a CSV holds few of them at once."""
        self._request, self._solved = request, list(regions)  # shared with its views
        self._layout, self._size = "equal" if request.equal else "blocks", False

    def b_max(self, n_a: int, n_b: int, alpha: Number | None = None) -> np.ndarray:
        """For each a, the greatest b such that a/n_a beats b/n_b and all below; −1 for none."""
        return self.regions(alpha).b_max(*_pair(n_a, n_b))

    def rejected(self, n_a: int, n_b: int, alpha: Number | None = None) -> np.ndarray:
        """A truth value for each [a, b]: the whole region, with both halves if two-sided."""
        return self.regions(alpha).rejected(*_pair(n_a, n_b))

    def true_size(self, n_a: int, n_b: int, alpha: Number | None = None) -> float:
        """The greatest chance of a rejection when the two rates are equal."""
        return self.regions(alpha).true_size(*_pair(n_a, n_b))

    def power(
        self, n_a: int, n_b: int, p_a: Number, p_b: Number, alpha: Number | None = None
    ) -> float:
        """The chance of a rejection when the rates are `p_a` and `p_b`."""
        rates = float(parse_chance(p_a, "p_a")), float(parse_chance(p_b, "p_b"))
        return self.regions(alpha).power(*_pair(n_a, n_b), *rates)

    def average_power(self, n_a: int, n_b: int, alpha: Number | None = None) -> float:
        """The power averaged uniformly over p_a > p_b."""
        return self.regions(alpha).average_power(*_pair(n_a, n_b))

    def regions(self, alpha: Number | None = None) -> Regions:
        """The regions at one level."""
        alphas = self._request.alphas
        if alpha is None and len(alphas) == 1:
            return self._all()[0]
        if alpha is None or (level := parse_alpha(alpha)) not in alphas:
            raise InputError(f"Pass one of this table's levels as alpha: {self._levels}.")
        return self._all()[alphas.index(level)]

    def view(self, *, layout: TableLayout | None = None, size: bool = False) -> Self:
        """`layout` arranges the printed formats, and `size` adds the true sizes."""
        view = copy(self)
        view._layout, view._size = choose(layout or self._layout, LAYOUTS, "layout"), size
        return view

    def tables(self) -> tuple[Table, ...]:
        request, layout = self._request, self._layout
        if request.equal and layout not in EQUAL_LAYOUTS:
            raise InputError(f"Equal sizes have the layouts equal and lead, not {layout}.")
        if request.equal or layout not in EQUAL_LAYOUTS:
            check_printable(request.n_a * len(request.alphas), request.n_b, layout)
        return tuple(critical_table(regions, layout, self._size) for regions in self._all())

    def columns(self) -> tuple[Column, ...]:
        return critical_columns(self._request, self._size)

    def batches(self) -> Iterator[Batch]:
        for regions in self._all():
            yield from critical_batches(regions, self._size)

    def csv_body(self) -> Chunks:
        return critical_lines(self._request, self._solved or self._request.pieces(), self._size)

    def row_count(self) -> int:
        return self._request.entries

    def __repr__(self) -> str:
        request = self._request
        n_b = "n_a" if request.equal else describe_sizes(request.n_b)
        margin = f", margin = {decimal_text(request.rule.margin)}" * bool(request.rule.margin)
        return (
            f"<critical values of {request.rule.name}, {request.alternative}, alpha = "
            f"{self._levels}{margin}, n_a = {describe_sizes(request.n_a)}, n_b = {n_b}>"
        )

    @property
    def _levels(self) -> str:
        return ",".join(map(decimal_text, self._request.alphas))

    def _all(self) -> list[Regions]:
        self._solved[:] = self._solved or self._request.solve()
        return self._solved


def _pair(n_a: Any, n_b: Any) -> tuple[int, int]:
    return whole_number(n_a, "n_a", least=1), whole_number(n_b, "n_b", least=1)
