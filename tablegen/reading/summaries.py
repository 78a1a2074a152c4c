"""Rows that sum up other rows, such as a spreadsheet's Total or Mean, and so are no data."""

import logging
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.errors import InputError
from tablegen.reading.cells import is_missing, last_digit, leading_number
from tablegen.reading.columns import is_named
from tablegen.reading.sheet import Sheet

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
Statistics = tuple[Callable[[Floats], Any], ...]


def _variance(values: Floats) -> Any:
    return values.var() * len(values) / max(len(values) - 1, 1)


def _deviation(values: Floats) -> Any:
    return _variance(values) ** 0.5


_TOTAL = "(grand_|sub_?)?totals?|gesamt|summe"
_MEAN = "(overall_|grand_)?(mean|average|avg)|mittelwert|moyenne"
_DEVIATION = "s_?d|st_?d_?(dev|ev)?|st_?dev|standard_deviation"
_TOTALS: dict[str, Statistics] = {
    f"{_TOTAL}|overall|all": (np.sum, np.mean),
    "sum": (np.sum,),
    _MEAN: (np.mean,),
    _DEVIATION: (np.std, _deviation),
}
# These often equal a real result, so they count only below the rows that they describe.
_FOOTERS: dict[str, Statistics] = {
    "se|s_?e_?m|standard_error": (lambda values: (_variance(values) / len(values)) ** 0.5,),
    "var|variance": (np.var, _variance),
    "count|n": (len,),
    "min|minimum": (np.min,),
    "max|maximum": (np.max,),
    "median": (np.median,),
}
_QUARTILES: dict[str, Statistics] = {
    f"{share}%": (partial(np.percentile, q=share),) for share in (25, 50, 75)
}
# A problem may well be called "sum" or "median", but hardly one of these.
_SURE = f"{_TOTAL}|overall|{_MEAN}|{_DEVIATION}"
_ANY = "|".join([*_TOTALS, *_FOOTERS])

_LAST_ROWS = 4
_NO_ACCIDENT, _SUSPECT = 1e-4, 1e-2

_log = logging.getLogger("tablegen")


def leave_out_summaries(sheet: Sheet, wanted: Collection[str] = ()) -> None:
    """Drop the rows that are labelled as summaries and compute as such, unless `wanted`."""
    labelled = [
        (column, label)
        for column in sheet.distinct
        for label in _summary_words(sheet.outer_texts(column))
        if label not in wanted
    ]
    if not labelled:
        return
    rows_of = {}
    is_data = np.ones(len(sheet), np.bool_)
    for column, label in sorted(labelled, key=lambda pair: is_named(pair[1], _SURE)):
        codes, names = sheet.labels(column)
        if 2 * len(rows := np.flatnonzero(codes == names.index(label))) <= len(sheet):
            rows_of[column, label] = rows
            is_data[rows] = False
    check = _Check(sheet, is_data)
    left_out = []
    for (column, label), rows in rows_of.items():
        if all(check.sums_up(row, column, label, rows) for row in rows.tolist()):
            _log.warning(f"Left out {sheet.where(*rows.tolist())}: {label} sums up other rows.")
            left_out.append(rows)
            continue
        is_data[rows] = True
        if is_named(label, _SURE) and check.has_numbers(rows[0], column):
            if len(rows) == 1:
                raise InputError(
                    f"{sheet.name}, {sheet.where(rows[0])} is called {label}, but its numbers do "
                    "not follow from the other rows. Remove it; or, if it is data, rename it."
                )
            _log.warning(f"{label} is read as data, since it does not sum up the other rows.")
    if left_out:
        sheet.leave_out(np.concatenate(left_out))


def refuse_unlabelled_summary(sheet: Sheet, columns: list[str]) -> None:
    """Stop at a last row that is the sum or mean of those above, too closely to be an accident."""
    read = cache(partial(_numbers, sheet))

    def chance_of(row: int, end: int, statistic: Callable[[Floats], Any]) -> float:
        chance = 1.0
        for column in columns:
            values, steps = read(column)
            if not np.isnan(values[row]):
                above = values[:end][~np.isnan(values[:end])]
                if (own := _chance(values[row], steps(row), above, statistic)) == np.inf:
                    return own
                chance *= own
        return chance

    for row in range(max(len(sheet) - _LAST_ROWS, 2), len(sheet)):
        for word, statistic in (("sum", np.sum), ("mean", np.mean)):
            chance = chance_of(row, row, statistic)
            if chance < 1 and row + 1 < len(sheet):  # A deviation often follows.
                chance *= min(chance_of(row + 1, row, _deviation), 1)
            finding = f"{sheet.name}, {sheet.where(row)} is the {word} of the rows above it"
            if chance < _NO_ACCIDENT:
                raise InputError(f"{finding}. Remove it; or, if it is data, move it to the top.")
            if chance < _SUSPECT:
                _log.warning(f"{finding}, perhaps by chance. It is read as data.")


def _summary_words(texts: list[str]) -> list[str]:
    """`n` and `50%` are usually results, and count only beside another such word."""
    words = [text for text in texts if text in _QUARTILES or is_named(text, _ANY)]
    return words if any(text.casefold() not in ("n", *_QUARTILES) for text in words) else []


class _Check:
    """Holds a labelled row against the rows of data that share its other labels."""

    def __init__(self, sheet: Sheet, is_data: NDArray[np.bool_]) -> None:
        self._sheet, self._is_data = sheet, is_data
        self._columns = list(sheet.distinct)
        self._numbers = cache(partial(_numbers, sheet))
        self._groups = cache(self._grouped)

    def has_numbers(self, row: int, column: str) -> bool:
        return any(not np.isnan(self._numbers(c)[0][row]) for c in self._columns if c != column)

    def sums_up(self, row: int, column: str, label: str, alike: Rows) -> bool:
        """`alike` are all the rows with this label; a subtotal covers those since the last."""
        others = [c for c in self._columns if c != column]
        numeric = [c for c in others if not np.isnan(self._numbers(c)[0][row])]
        cells = {c: self._sheet.labels(c) for c in others if c not in numeric}
        keys = tuple(c for c, (codes, names) in cells.items() if not is_missing(names[codes[row]]))
        codes, groups = self._groups(keys)
        peers = groups[codes[row]]
        peers = peers[self._is_data[peers]]
        found = [found for name, found in (_TOTALS | _FOOTERS).items() if is_named(label, name)]
        statistics = found[0] if found else _QUARTILES[label]
        if statistics not in _TOTALS.values() and np.any(peers > row):
            return False
        blocks = [peers] if np.count_nonzero(codes[alike] == codes[row]) == 1 else []
        if len(alike) > 1:
            blocks.append(peers[(alike[alike < row].max(initial=-1) < peers) & (peers < row)])
        least = 0 if numeric and is_named(label, _SURE) else 1
        return any(self._evidence(row, block, numeric, statistics) >= least for block in blocks)

    def _evidence(self, row: int, peers: Rows, columns: list[str], statistics: Statistics) -> int:
        """How many cells are such a statistic, not counting constants; -1 if any is not."""
        found = 0
        for column in columns:
            values, steps = self._numbers(column)
            data = values[peers][~np.isnan(values[peers])]
            if len(data) and np.all(data == values[row]):  # Such as the number of runs.
                continue
            if len(data) < 2 or not any(_is(values[row], steps(row), data, s) for s in statistics):
                return -1
            found += 1
        return found

    def _grouped(self, keys: tuple[str, ...]) -> tuple[Rows, dict[Any, Any]]:
        codes = np.zeros(len(self._sheet), np.intp)
        for column in keys:
            codes = pd.factorize(codes * len(codes) + self._sheet.labels(column).codes)[0]
        return codes, pd.Series(codes).groupby(codes).indices


def _numbers(sheet: Sheet, column: str) -> tuple[Floats, Callable[[int], float]]:
    """A column with NaN for text, and the unit of the last digit in any of its rows."""
    if (values := sheet.parsed_numbers(column)) is not None:
        return values, lambda row: last_digit(repr(float(values[row])).removesuffix(".0"))
    codes, names = sheet.labels(column)
    mark = sheet.decimal_mark(column)
    texts = [leading_number(name, mark) or "nan" for name in names]
    return np.array(texts, float)[codes], lambda row: last_digit(texts[codes[row]])


def _is(value: float, step: float, data: Floats, statistic: Callable[[Floats], Any]) -> bool:
    with np.errstate(all="ignore"):
        return bool(abs(statistic(data) - value) <= step / 2 + 1e-12 * abs(value))


def _chance(value: float, step: float, above: Floats, statistic: Callable[[Floats], Any]) -> float:
    """Roughly, that a measurement like those above would hit their statistic; inf if it misses."""
    if not len(above) or (above == value).all():
        return 1.0
    if not _is(value, step, above, statistic):
        return np.inf
    if np.count_nonzero(above) < 2:
        return 1.0
    with np.errstate(all="ignore"):
        spread = max(above.std(), step)
        distance = (value - above.mean()) / spread
        # Cauchy's law, whose wide tails allow for a spread that is known from few rows.
        chance = step / spread / (np.pi * (1 + distance**2))
    return float(chance) if chance > 0 else 1.0
