"""How a report is to be printed, and its numbers as text."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor, log, log10
from typing import Literal, get_args

import numpy as np

from tablegen.basics.arrays import Flags, Floats, Integers
from tablegen.basics.digits import rounded_outwards, value_text
from tablegen.basics.errors import choose
from tablegen.reports.shown import rate_limits
from tablegen.tables.model import Raw, Text
from tablegen.tables.prose import NONE

Layout = Literal["grid", "pairs", "overall"]
CellKind = Literal["counts", "percent", "rate", "interval"]

_MOST_PLACES = 6


@dataclass
class Style:
    """The fields are options of `tablegen report`."""

    layout: Layout
    cells: CellKind
    transpose: bool | None
    raw_labels: bool
    intervals: bool

    def __post_init__(self) -> None:
        self.layout = choose(self.layout, get_args(Layout), "layout")
        self.cells = choose(self.cells, get_args(CellKind), "kind of cell")

    def label(self, name: str) -> Text:
        return Raw(name) if self.raw_labels else name


def common_runs(runs: Integers) -> int | None:
    """The runs of every cell that was run, if they are all the same."""
    return int(runs.max()) if runs[runs > 0].min() == runs.max() else None


def places_for(runs: Integers) -> int:
    """Decimals of a percentage that tell any two counts of so many runs apart."""
    return max(len(str(runs.max() - 1)) - 2, 0)


def places_apart(rates: Floats, pairs: Floats) -> int:
    """One decimal, or as many as tell apart the two rows of `pairs`, and `rates` from 0 and 1."""
    inside = rates[(rates > 0) & (rates < 1)]
    left, right = np.hstack([pairs, [inside, inside.round()]])
    left, right = left[abs(left - right) > 1e-9], right[abs(left - right) > 1e-9]
    tried = range(1, _MOST_PLACES)
    return next((n for n in tried if (_scaled(left, n) != _scaled(right, n)).all()), _MOST_PLACES)


def rate_texts(
    k: Integers, n: Integers, rate: Floats, is_count: Flags, kind: CellKind, places: int
) -> np.ndarray:
    """A rate that is not k / n is given as a percentage alone, since the counts would mislead."""
    texts = np.full(n.shape, NONE, object)
    as_count = (n > 0) & is_count & (kind != "percent")
    texts[(n > 0) & ~as_count] = _percents(rate[(n > 0) & ~as_count], places)
    k, n = k[as_count], n[as_count]
    counts = [f"{a}/{b}" for a, b in zip(k.tolist(), n.tolist(), strict=True)]
    if kind in ("rate", "interval"):
        inside = _percents(k / n, places)
        if kind == "interval":
            lower, upper = ((100 * limits).tolist() for limits in rate_limits(k, n))
            inside = [
                f"{text}, {rounded_outwards(x, places, False)}–{rounded_outwards(y, places, True)}"
                for text, x, y in zip(inside, lower, upper, strict=True)
            ]
        counts = [f"{count} ({text})" for count, text in zip(counts, inside, strict=True)]
    texts[as_count] = counts
    return texts


def lead_text(lead: float) -> str:
    """A difference of rates in points, with its sign. Only 0 prints as 0."""
    places = max(1, -floor(log10(abs(100 * lead)))) if lead else 0
    return with_minus(f"{100 * lead:{'+' * bool(lead)}.{places}f}")


def with_minus(text: str) -> str:
    return text.replace("-", "−")


def pvalue_text(log_value: float, alpha: Fraction, passed: bool, in_full: bool = False) -> str:
    """Three decimals, or more where three would cross α."""
    if log_value > log(0.001) - 1e-12:
        return value_text(log_value, alpha, passed, 3, "f")
    if in_full or alpha <= 0.001:
        return value_text(log_value, alpha, passed, 2)
    return "<0.001"


def _scaled(rates: Floats, places: int) -> Floats:
    # A half rounds up, also where floats put it a little below.
    return np.floor(rates * 10 ** (places + 2) * (1 + 1e-15) + 0.5)


def _percents(rates: Floats, places: int) -> list[str]:
    return [f"{x:.{places}f}%" for x in (_scaled(rates, places) / 10**places).tolist()]
