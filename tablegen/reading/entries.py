"""Results as rows of codes, and what can be seen of a column among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.arrays import Flags
from tablegen.basics.errors import InputError
from tablegen.basics.phrasing import listing
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.names import (
    is_named,
)
from tablegen.reading.sheet import Sheet

EVEN = 0.9  # the least over the greatest of numbers of runs that were meant to be equal


def key_of(first: Rows, *others: Rows) -> Rows:
    """Codes that are equal where all the given codes are, and small enough to index an array."""
    key, bound = first, int(first.max()) + 1
    for codes in others:
        if (size := int(codes.max()) + 1) > 1:
            key = key * size
            key += codes
            if (bound := bound * size) > 4 * len(key):
                key, used = pd.factorize(key)
                bound = len(used)
    return key


def sizes_of(key: Rows) -> Rows:
    """For each entry, how many have its key."""
    return np.bincount(key)[key]


def is_unique(key: Rows) -> bool:
    if (bound := key.max() + 1) < len(key):
        return False
    seen = np.zeros(bound, np.bool_)
    seen[key] = True
    return np.count_nonzero(seen) == len(key)


def varies(codes: NDArray[np.integer], within: Rows) -> Flags:
    """The entries that differ from one chosen entry of their group."""
    chosen = np.zeros(within.max() + 1, np.intp)
    chosen[within] = codes
    return chosen[within] != codes


def is_mostly_shared(sizes: Rows) -> bool:
    """Whether most of some method's values (columns) are another's too."""
    if (met := sizes > 0).all():
        return len(met) > 1 and met.size > 0
    shared = met & (np.count_nonzero(met, axis=0) > 1)
    return bool(np.any(2 * np.count_nonzero(shared, axis=1) > np.count_nonzero(met, axis=1)))


@dataclass(frozen=True)
class Entries:
    """One for each result. A row with a column for each method has several."""

    sheet: Sheet
    rows: Rows | slice
    method: Rows
    problem: Rows
    is_wide: bool = False  # each row has all the methods, so they share every column
    results: NDArray[np.int32] | None = None  # the successes

    @cached_property
    def cell(self) -> Rows:
        """A code for each method on each problem."""
        return key_of(self.problem, self.method)

    def codes(self, column: str) -> Rows:
        return self.sheet.codes(column)[self.rows]

    def row(self, entries: Rows) -> Rows:
        return entries if isinstance(self.rows, slice) else self.rows[entries]

    def where(self, entries: Rows) -> str:
        return self.sheet.where(*np.unique(self.row(entries)).tolist())

    def only(self, kept: Rows) -> "Entries":
        results = None if self.results is None else self.results[kept]
        parts = self.row(kept), self.method[kept], self.problem[kept]
        return Entries(self.sheet, *parts, self.is_wide, results)

    def refuse_blanks(self, columns: list[str]) -> None:
        for column in columns:
            if len(bare := np.flatnonzero(self.sheet.blank(column)[self.rows])):
                raise InputError(
                    f"{self.where(bare)}: there is a result, but {column} is empty. Fill it in, or "
                    "remove the row."
                )

    def count(self, column: str) -> int:
        return int(np.count_nonzero(np.bincount(self.codes(column))))

    def values(self, column: str) -> str:
        sheet = self.sheet
        if column in sheet.thinned:
            return "long text"
        return listing((name[:30] for name in sheet.labels(column).names if name), 4)

    def is_counter(self, column: str) -> bool:
        """0, 1, 2… or 1, 2, 3…"""
        if not self.sheet.is_numeric(column):
            return False
        numbers = self.sheet.parsed_numbers(column)
        if numbers is None or np.any(numbers[self.rows] != numbers[self.rows].round()):
            return False
        low, high = numbers[self.rows].min(), numbers[self.rows].max()
        return low in (0, 1) and high - low + 1 == self.count(column)

    def is_id(self, column: str) -> bool:
        sheet = self.sheet
        if sheet.is_numeric(column):
            return is_named(column, r"\w+_id")
        return not any(" " in text for text in sheet.first_values(column))

    def shared_sizes(self, column: str, strata: list[str]) -> Rows | None:
        """The runs of each method (a row) on each value within each problem (a column)."""
        if is_unique(self.codes(column)):
            return None
        values = key_of(self.problem, *map(self.codes, dict.fromkeys([*strata, column])))
        shape = int(self.method.max()) + 1, int(values.max()) + 1
        if shape[0] < 2 or shape[0] * shape[1] > 20 * len(values) + 10**6:
            return None
        sizes = np.bincount(self.method * shape[1] + values, minlength=shape[0] * shape[1])
        sizes = sizes.reshape(shape)
        used = sizes.any(axis=1), sizes.any(axis=0)
        return sizes if all(map(np.all, used)) else sizes[np.ix_(*used)]

    def is_set_by_design(self, column: str, strata: list[str]) -> bool:
        """Whether its values recur in a pattern: equally often, or in blocks as a loop writes."""
        cell, codes = key_of(self.cell, *map(self.codes, strata)), self.codes(column)
        if not varies(codes, cell).any() or self.sheet.blank(column)[self.rows].any():
            return False
        key = key_of(cell, codes)
        sizes, groups = sizes_of(key), np.count_nonzero(np.bincount(key))
        if 2 * groups > len(key):
            return False
        shared = self.shared_sizes(column, strata)
        is_shared = shared is not None and (shared > 0).sum(axis=0).min() > 1
        if sizes.min() >= EVEN * sizes.max():
            return is_shared or column not in self.sheet.path_columns
        if self.results is not None and not varies(self.results, codes).any():
            return False  # It only repeats the outcome.
        in_order = key[np.argsort(cell, kind="stable")]
        in_blocks = np.count_nonzero(np.diff(in_order)) + 1 == groups and sizes.min() > 1
        if shared is None or not is_shared:
            return bool(shared is None and in_blocks)
        is_alike = not self.is_wide and np.all(shared.min(axis=0) >= EVEN * shared.max(axis=0))
        return bool(in_blocks or (is_alike and not self.sheet.is_numeric(column)))

    def crosses(self, column: str, key: Rows) -> bool:
        """Whether each of several keys has every one of its few values, equally often."""
        count, sizes = self.count(column), sizes_of(key)
        if not 1 < count <= sizes.min() or len(key) < 8:
            return False
        finer = sizes_of(key_of(key, self.codes(column)))
        return bool(np.all(finer * count == sizes))
