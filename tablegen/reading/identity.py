"""The identity of each result: its method, problem, item and sample. None may come twice."""

import logging
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from tablegen.basics.errors import InputError, option
from tablegen.reading.expressions import both, term
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.names import (
    ITEM,
    MEASURED,
    REMARKS,
    ROW_NUMBER,
    RUN,
    SAMPLE,
    USUAL,
    is_named,
    last_part,
)
from tablegen.reading.sheet import Flags, Sheet
from tablegen.reading.sources import Reading
from tablegen.reading.stops import Offer, Stop, listing, plural

_EVEN = 0.9  # the least over the greatest of numbers of runs that were meant to be equal
_LEAST_COPIED = 6


def key_of(first: Rows, *others: Rows) -> Rows:
    """Codes that are equal where all the given codes are, and small enough to index an array."""
    key = first
    for codes in others:
        if size := int(codes.max()):
            key = key * (size + 1) + codes
            if key.max() > 4 * len(key):
                key = pd.factorize(key)[0]
    return key


def _sizes(key: Rows) -> Rows:
    """For each entry, how many have its key."""
    return np.bincount(key)[key]


def _is_unique(key: Rows) -> bool:
    seen = np.zeros(key.max() + 1, np.bool_)
    seen[key] = True
    return np.count_nonzero(seen) == len(key)


def _varies(codes: Rows, within: Rows) -> Flags:
    """The entries that differ from one chosen entry of their group."""
    chosen = np.zeros(within.max() + 1, np.intp)
    chosen[within] = codes
    return chosen[within] != codes


def _is_mostly_shared(sizes: Rows) -> bool:
    """Whether most of some method's values (columns) are another's too."""
    shared = (sizes > 0).sum(axis=0) > 1
    return bool(np.any(2 * (sizes[:, shared] > 0).sum(axis=1) > (sizes > 0).sum(axis=1)))


@dataclass(frozen=True)
class Entries:
    """One for each result. A row with a column for each method has several."""

    sheet: Sheet
    rows: Rows | slice
    method: Rows
    problem: Rows

    def codes(self, column: str) -> Rows:
        return self.sheet.codes(column)[self.rows]

    def row(self, entries: Rows) -> Rows:
        return entries if isinstance(self.rows, slice) else self.rows[entries]

    def where(self, entries: Rows) -> str:
        return self.sheet.where(*np.unique(self.row(entries)).tolist())

    def only(self, kept: Rows) -> "Entries":
        return Entries(self.sheet, self.row(kept), self.method[kept], self.problem[kept])

    def refuse_blanks(self, columns: list[str]) -> None:
        for column in columns:
            if len(bare := np.flatnonzero(self.sheet.blank(column)[self.rows])):
                raise InputError(
                    f"{self.where(bare)}: there is a result, but {column} is empty. Fill it in, or "
                    "remove the row."
                )


@dataclass
class Identity:
    """Settles what the columns without a role are, or stops.

    `method`, `problem` and `pair_by` are the columns of those roles, and `free` the rest. With
    `sums_problems`, any column that names a problem joins `strata`. After a check, `kept` holds the
    entries that are left, if `keep` left any out.
    """

    entries: Entries
    options: Reading
    method: list[str]
    problem: list[str]
    pair_by: list[str]
    free: list[str]
    sums_problems: bool
    strata: list[str] = field(default_factory=list)
    kept: Rows | None = None

    def __post_init__(self) -> None:
        sheet = self.entries.sheet
        common = set(sheet.common)
        self.free = [c for c in self.free if c in common and not is_named(c, ROW_NUMBER)]
        if self.sums_problems:
            self.name_strata()

    def name_strata(self) -> None:
        self.strata = self._named(USUAL["problem"])

    def check_runs(self) -> None:
        """For rows that are one run or one measurement each."""
        key, named = self._key(self.pair_by + self._names), self.pair_by + self._names
        # A seed that is the same in all of a method's rows tells nothing about them.
        if not _is_unique(key) and (self.pair_by or self._varying(self._names)):
            key = self._settle_factors(key)
            is_run = any(is_named(c, RUN) for c in self.pair_by + self._varying(self._names))
            if not _is_unique(key) and (is_run or self.options.keep):
                self._settle_repeats(key, named)
        self._settle_copies()
        if self.pair_by and all(is_named(c, SAMPLE) for c in self.pair_by) and self.items:
            raise Stop(
                f"{listing(self.pair_by)} only numbers the samples of each {self.items[0]}.",
                [self._pairing(self.items[0])],
            )
        if not self.pair_by and not self.options.pool:
            self._refuse_clusters()

    def check_counts(self) -> None:
        """For rows that hold counts."""
        key = self._key(self.pair_by + (self._named(SAMPLE) if self.pair_by else []))
        if self.options.pool or _is_unique(key):
            return
        if not self.pair_by and self.items and self._varying(self.items[:1]):
            raise Stop(
                f"{self.entries.sheet.name} has counts for each {self.items[0]}.",
                [self._pairing(self.items[0]), self._as_problem(self.items[:1])],
            )
        apart = [c for c in self._others + self._names if _varies(self.entries.codes(c), key).any()]
        apart.sort(
            key=lambda column: (column in self._names, self.entries.sheet.is_numeric(column))
        )
        for count in range(1, len(apart) + 1):
            if _is_unique(key_of(key, *map(self.entries.codes, apart[:count]))):
                apart = apart[:count]
                break
        batches = [column for column in apart if column in self._names]
        if self.sums_problems:
            self.strata += [column for column in apart if column not in batches]
            key = key_of(key, *map(self.entries.codes, apart))
        elif apart and not batches and not self.options.keep:
            raise self._factor_stop(key, apart, "count")
        if not _is_unique(key):
            self._settle_repeats(key, self.pair_by, "count", bool(batches))

    def check_design(self) -> None:
        """Independent runs are never added up over a column that the experiment varied."""
        sheet = self.entries.sheet
        if self.pair_by or self.options.pool:
            return
        for column in sorted(self._others, key=lambda c: (self._is_counter(c), self._count(c))):
            if self._is_set_by_design(column):
                if not self.sums_problems:
                    raise Stop(
                        f"In {sheet.name} the runs differ by {column} ({self._values(column)}), "
                        "which has no role.",
                        self._factor_offers([column]),
                    )
                self.strata.append(column)
        if not self.problem and not self.sums_problems:
            for column in self.items + [c for c in self._others if self._is_id(c)]:
                if self.is_matched(column):
                    raise Stop(
                        f"In {sheet.name} every method has one run of each {column}.",
                        [self._pairing(column)],
                    )

    def is_matched(self, column: str) -> bool:
        """Whether the methods have one run each of the same values."""
        sizes = self._shared_sizes(column)
        return sizes is not None and len(sizes[0]) > 1 and bool((sizes == 1).all())

    def matching_column(self) -> str | None:
        """A column that could pair the methods' runs."""
        for column in self.items + self._named(USUAL["problem"]) + self._names + self._others:
            if column not in self._others or self._count(column) > 3:
                sizes = self._shared_sizes(column)
                if sizes is not None and len(sizes[0]) > 1 and _is_mostly_shared(sizes):
                    return column
        return None

    def item_columns(self) -> list[str]:
        """Those of `pair_by` that name an item, and not one of its samples."""
        known = f"{ITEM}|{USUAL['problem']}"
        for samples in (
            [c for c in self.pair_by if is_named(c, SAMPLE)],
            [c for c in self.pair_by if is_named(c, RUN) and c.casefold() != "id"],
            [c for c in self.pair_by[1:] if not is_named(c, known) and self._is_counter(c)],
        ):
            if 0 < len(samples) < len(self.pair_by):
                return [column for column in self.pair_by if column not in samples]
        return self.pair_by

    @cached_property
    def _names(self) -> list[str]:
        """The columns that, by their names, tell runs apart."""
        found = list(dict.fromkeys(self.items + self._named(RUN)))
        is_serial = len(found) + len(self.pair_by) > 1 and "id" in found
        return [
            c for c in found if not (is_serial and c == "id" and _is_unique(self.entries.codes(c)))
        ]

    @cached_property
    def items(self) -> list[str]:
        """Beside an item or a problem `sample_id` numbers its samples; alone it is the item."""
        alone = not (self.problem or self.pair_by or self._named(USUAL["problem"]))
        return self._named(ITEM) or (self._named("sample_id") if alone else [])

    @cached_property
    def _others(self) -> list[str]:
        """The columns of unknown meaning that may have been set, and not measured."""
        sheet, taken = self.entries.sheet, self._names + self.strata
        return [
            column
            for column in self.free
            if column not in taken and not is_named(last_part(column), f"{MEASURED}|{REMARKS}|id")
            if sum("." in text and text[-1].isdigit() for text in sheet.first_values(column)) < 50
            or not sheet.is_numeric(column)
            if not sheet.blank(column)[self.entries.rows].any()
        ]

    def _named(self, pattern: str) -> list[str]:
        found = [column for column in self.free if is_named(column, pattern)]
        return found or [column for column in self.free if is_named(last_part(column), pattern)]

    def _key(self, columns: list[str]) -> Rows:
        entries = self.entries
        return key_of(entries.method, entries.problem, *map(entries.codes, self.strata + columns))

    def _varying(self, columns: list[str]) -> list[str]:
        cell = self._key([])
        return [column for column in columns if _varies(self.entries.codes(column), cell).any()]

    def _count(self, column: str) -> int:
        return int(np.count_nonzero(np.bincount(self.entries.codes(column))))

    def _values(self, column: str) -> str:
        sheet = self.entries.sheet
        if column in sheet.thinned:
            return "long text"
        return listing((name[:30] for name in sheet.labels(column).names if name), 4)

    def _is_counter(self, column: str) -> bool:
        """0, 1, 2… or 1, 2, 3…"""
        if not self.entries.sheet.is_numeric(column):
            return False
        numbers = self.entries.sheet.parsed_numbers(column)
        if numbers is None or np.any(numbers[self.entries.rows] % 1 != 0):
            return False
        low, high = numbers[self.entries.rows].min(), numbers[self.entries.rows].max()
        return low in (0, 1) and high - low + 1 == self._count(column)

    def _is_id(self, column: str) -> bool:
        sheet = self.entries.sheet
        if sheet.is_numeric(column):
            return is_named(column, r"\w+_id")
        return not any(" " in text for text in sheet.first_values(column))

    def _shared_sizes(self, column: str) -> Rows | None:
        """The runs of each method (a row) on each value within each problem (a column)."""
        entries = self.entries
        strata = [entries.codes(c) for c in self.strata if c != column]
        values = key_of(entries.problem, *strata, entries.codes(column))
        shape = int(entries.method.max()) + 1, int(values.max()) + 1
        if shape[0] < 2 or shape[0] * shape[1] > 20 * len(values) + 10**6:
            return None
        sizes = np.bincount(entries.method * shape[1] + values, minlength=shape[0] * shape[1])
        sizes = sizes.reshape(shape)
        return sizes[sizes.any(axis=1)][:, sizes.any(axis=0)]

    def _is_set_by_design(self, column: str) -> bool:
        """Whether its values recur in a pattern: equally often, or in blocks as a loop writes."""
        entries, cell = self.entries, self._key([])
        codes = entries.codes(column)
        if not _varies(codes, cell).any():
            return False
        key = key_of(cell, codes)
        sizes, groups = _sizes(key), np.count_nonzero(np.bincount(key))
        if 2 * groups > len(key):
            return False
        shared = self._shared_sizes(column)
        is_shared = shared is not None and (shared > 0).sum(axis=0).min() > 1
        if sizes.min() >= _EVEN * sizes.max():
            return is_shared or column not in entries.sheet.path_columns
        in_order = key[np.argsort(cell, kind="stable")]
        in_blocks = np.count_nonzero(np.diff(in_order)) + 1 == groups
        if shared is None or not is_shared:
            return bool(shared is None and in_blocks and sizes.min() > 1)
        is_text = not entries.sheet.is_numeric(column)
        is_alike = bool(self.method) and np.all(shared.min(axis=0) >= _EVEN * shared.max(axis=0))
        return bool((in_blocks and sizes.min() > 1) or (is_text and (is_alike or not self.problem)))

    def _settle_factors(self, key: Rows) -> Rows:
        """Find the columns that tell rows of one identity apart, and give them a role or stop."""
        entries, sizes = self.entries, _sizes(key)
        is_repeated, factors = sizes > 1, []
        for column in self._others:
            codes, count = entries.codes(column), self._count(column)
            is_few = count <= 2 * sizes.max() or not entries.sheet.is_numeric(column)
            is_split = np.bincount(key, _varies(codes, key))[key][is_repeated]
            if is_few and 2 * count <= len(key) and np.mean(is_split > 0) > 0.5:
                factors.append(column)
        factors.sort(key=lambda column: (self._is_counter(column), -self._count(column)))
        found, finer = [], key
        for column in factors:
            if _varies(entries.codes(column), finer).any():
                found.append(column)
                finer = key_of(finer, entries.codes(column))
        if not found or (self.options.pool and not self.sums_problems):
            return key
        sizes = _sizes(finer)
        if sizes.max() > 1 and sizes.min() < _EVEN * sizes.max():  # They vary by chance.
            found = [column for column in found if self._is_set_by_design(column)]
            finer = key_of(key, *map(entries.codes, found))
        has_items = self.items or not all(is_named(c, RUN) for c in self.pair_by)
        if has_items:  # Whatever counts within an item, counts its samples.
            found = [column for column in found if not self._is_counter(column)]
        if self.sums_problems and not has_items:
            self.strata += found
        elif found and not self.options.pool:
            raise self._factor_stop(key, found, "row")
        return finer

    def _factor_stop(self, key: Rows, factors: list[str], noun: str) -> Stop:
        twice = np.flatnonzero(key == key[np.argmax(_sizes(key) > 1)])
        each = listing(self.pair_by or self.items[:1]) or "method"
        return Stop(
            f"{self.entries.where(twice)}: each {each} has a {noun} for each "
            f"{' and '.join(factors)} ({self._values(factors[0])}), which has no role.",
            self._factor_offers(factors, noun == "count"),
            f"Choose rows with {option('where')}.",
        )

    def _factor_offers(self, factors: list[str], are_counts: bool = False) -> list[Offer]:
        sheet, column = self.entries.sheet, factors[0]
        shared, count = self._shared_sizes(column), self._count(column)
        one = [
            Offer(
                f"Only where {column} is {name[:40]}",
                where=both(self.options.where, f"{term(column)} == {name!r}"),
            )
            for name in (sheet.labels(column).names[:2] if column not in sheet.thinned else [])
        ]
        method = [Offer(f"If {column} is part of the method", method=[*self.method, column])]
        problem, method = [self._as_problem(factors)], method if self.method else []
        if self.items or not all(is_named(c, RUN) for c in self.pair_by):
            offers = one + problem + method
            if not self.pair_by and self.matching_column() == self.items[0]:
                for offer in offers:
                    offer.changes["pair_by"] = self.items[:1]
            return offers
        if shared is not None and (shared > 0).sum(axis=0).max() == 1:
            return method + one
        if shared is not None and count > max(shared.max(), 3) and not self.pair_by:
            items = [self._pairing(column)]
            return problem + items if are_counts else items + problem
        summed = Offer(f"To add up over {column}, and test within each", problem=["none"])
        return problem + method + [summed] + one

    def _as_problem(self, columns: list[str]) -> Offer:
        meaning = f"If {' and '.join(columns)} name{'s' * (len(columns) == 1)} the problem"
        if self.problem or self.strata:
            meaning = meaning.replace("the problem", "part of the problem")
        return Offer(meaning, problem=columns + self.problem + self.strata)

    def _pairing(self, column: str) -> Offer:
        return Offer(f"To compare the methods on each {column}", pair_by=[column])

    def _settle_repeats(
        self, key: Rows, named: list[str], noun: str = "row", are_batches: bool = False
    ) -> None:
        if self.options.pool:
            return
        if self.options.keep:
            kept = np.flatnonzero(~pd.Index(key).duplicated(self.options.keep))
            logging.getLogger("tablegen").warning(
                f"Left out {plural(len(key) - len(kept), 'repeated result')}: the "
                f"{self.options.keep} of each is kept."
            )
            self.kept = kept if self.kept is None else self.kept[kept]
            self.entries = self.entries.only(kept)
            return
        entries, sizes = self.entries, _sizes(key)
        twice = np.flatnonzero(key == key[np.argmax(sizes > 1)])
        columns = [*self.method, *self.problem, *self.strata, *named]
        cells = [f"{c} {entries.sheet.text(c, entries.row(twice)[0])[:40]}" for c in columns]
        others = len(np.unique(key[sizes > 1])) - 1
        are_copies = not any(_varies(entries.codes(c), key).any() for c in self._compared)
        last = Offer("To keep the last of each", keep="last")
        first = Offer("To keep the first of each", keep="first")
        if are_copies:
            offers = [Offer("To count each once", keep="first")]
        elif noun == "count":
            added = Offer("If they are different runs, to add them up", pool=True)
            offers = [added] if are_batches else [added, last, first]
        else:
            item = self.pair_by or ([column] if (column := self.matching_column()) else [])
            samples = Offer("If they are further runs", pool=True)
            if item:
                meaning = f"If they are samples of one {item[0]}"
                samples = Offer(meaning, pair_by=item, pool=True)
            offers = [last, first, samples] if sizes.max() == 2 else [samples, last, first]
        raise Stop(
            f"{entries.where(twice)}: {listing(cells) or 'the method'} has {len(twice):,} "
            f"{'identical ' * are_copies}{noun}s"
            + (f", and {others:,} more come twice or more." if others else "."),
            offers,
            f"Remove the repeats; or, if they are different runs, pass {option('pool', True)}.",
        )

    @property
    def _compared(self) -> list[str]:
        """The columns in which a copy of a row is like it."""
        sheet = self.entries.sheet
        own = (c for c in sheet.common if c not in sheet.path_columns)
        return [c for c in own if not is_named(c, rf"{ROW_NUMBER}|column_1")]

    def _settle_copies(self) -> None:
        """Rows need no names to show that a file was appended to itself."""
        entries = self.entries
        sizes = np.bincount(entries.method)
        if self.options.pool or len(entries.method) < 2 * _LEAST_COPIED or np.any(sizes % 2):
            return
        own = np.flatnonzero(entries.method == entries.method[0])
        first, middle = entries.row(own[[0, len(own) // 2]]).tolist()
        if any(
            entries.sheet.text(c, first) != entries.sheet.text(c, middle) for c in self._compared
        ):
            return
        key = key_of(entries.method, entries.problem, *map(entries.codes, self._compared))
        by_method = np.split(key[np.argsort(entries.method, kind="stable")], np.cumsum(sizes))
        if np.all(_sizes(key) == 2) and all(np.all(np.equal(*k.reshape(2, -1))) for k in by_method):
            self._settle_repeats(key, self.pair_by + self._names)

    def _refuse_clusters(self) -> None:
        """Samples of one item are not independent runs."""
        items = self._varying(self.items)
        if items and not _is_unique(self._key(items)):
            column = max(items, key=self._count)
            raise Stop(
                f"In {self.entries.sheet.name} a method has several samples of one {column}, and "
                "these are not independent runs.",
                [self._pairing(column)],
                "Give the methods the same items, or keep one sample of each.",
            )
