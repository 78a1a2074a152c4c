"""The identity of each result: its method, problem, item and sample. None may come twice."""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tablegen.basics.errors import option
from tablegen.basics.phrasing import listing, plural
from tablegen.reading.entries import EVEN, is_unique, key_of, sizes_of, varies
from tablegen.reading.factor_offers import design_offers, factor_stop, pairing
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.free_columns import FreeColumns
from tablegen.reading.names import ID, ROW_NUMBER, SAMPLE, SEED, USUAL, is_named
from tablegen.reading.stops import Offer, Stop

_LEAST_COPIED = 6  # results; fewer may be alike by chance


@dataclass
class Identity(FreeColumns):
    """Settles what the columns without a role are, or stops.

    After a check, `kept` holds the entries that are left, if `keep` left any out.
    """

    kept: Rows | None = None

    def check_runs(self) -> None:
        """For rows that are one run or one measurement each."""
        codes = self.entries.codes
        # A number that is new in every row would hide the columns that really tell rows apart.
        serial = [c for c in self.run_names if c not in self.items and is_unique(codes(c))]
        named = [column for column in self.pair_by + self.run_names if column not in serial]
        if named and not is_unique(key := self.key(named)):
            # A seed that is the same in all of a method's rows tells nothing about them.
            named = self.pair_by + self.varying(named[len(self.pair_by) :])
            if named and not is_unique(key := self._settle_factors(key)):
                is_twice = sizes_of(key).max() == 2
                # A run that was logged twice has two numbers, but not two seeds.
                is_told = any(is_named(c, SEED) or not is_twice for c in serial)
                # Rows of one item are its samples, unless they look like a log that was resumed.
                is_resumed = is_twice and (
                    all(is_named(c, ID) for c in named) or self._are_copies(key)
                )
                if not is_told and (
                    is_resumed or self.options.keep or any(map(self.is_run, named))
                ):
                    self._settle_repeats(key, named)
        if not named:
            self._settle_numbered()
        self._settle_copies()
        if self.pair_by and all(is_named(c, SAMPLE) for c in self.pair_by) and self.items:
            raise Stop(
                f"{listing(self.pair_by)} only numbers the samples of each {self.items[0]}.",
                [pairing(self.items[0])],
            )
        if not self.pair_by and not self.options.pool:
            self._refuse_clusters()

    def check_counts(self) -> None:
        """For rows that hold counts."""
        key = self.key(self.pair_by + (self.named(SAMPLE) if self.pair_by else []))
        if self.options.pool or is_unique(key):
            self._settle_copies(least=4)
            return
        if not self.pair_by and self.items and self.varying(self.items[:1]):
            raise Stop(
                f"{self.entries.sheet.name} has counts for each {self.items[0]}.",
                [pairing(self.items[0])],
            )
        apart = [
            c for c in self.others + self.run_names if varies(self.entries.codes(c), key).any()
        ]
        apart.sort(
            key=lambda c: (
                c in self.run_names,
                self.entries.sheet.is_numeric(c),
                self.entries.count(c),
            )
        )
        for count in range(1, len(apart) + 1):
            if is_unique(key_of(key, *map(self.entries.codes, apart[:count]))):
                apart = apart[:count]
                break
        batches = [column for column in apart if column in self.run_names]
        if self.sums_problems:
            self.strata += [column for column in apart if column not in batches]
            key = key_of(key, *map(self.entries.codes, apart))
        elif apart and not batches and not self.options.keep:
            raise factor_stop(self, key, apart, "count")
        if not is_unique(key):
            self._settle_repeats(key, self.pair_by, "count", bool(batches))

    def check_design(self) -> None:
        """Independent runs are never added up over a column that the experiment varied."""
        sheet = self.entries.sheet
        if self.pair_by or self.options.pool:
            return
        if not self.problem and not self.sums_problems:
            for column in self.items + [c for c in self.others if self.entries.is_id(c)]:
                if not is_named(column, f"{ID}|index") and self.is_matched(column):
                    raise Stop(
                        f"In {sheet.name} every method has one run of each {column}.",
                        [pairing(column)],
                    )
        if self.items and not self.sums_problems and self.matching_column() in self.items:
            return  # The other columns describe the items.
        entries = self.entries
        for column in sorted(
            self.candidates, key=lambda c: (entries.is_counter(c), entries.count(c))
        ):
            if not self._is_factor(column):
                continue
            if not self.takes_strata:
                raise Stop(
                    f"In {sheet.name} the runs differ by {column} ({entries.values(column)}), "
                    "which has no role.",
                    design_offers(self, column),
                )
            self.strata.append(column)

    def _is_factor(self, column: str) -> bool:
        entries, cell = self.entries, self.key([])
        if not entries.crosses(column, cell):
            return column in self.others and entries.is_set_by_design(column, self.strata)
        if not is_unique(key_of(cell, entries.codes(column))):
            is_own = entries.results is None or varies(entries.results, entries.codes(column)).any()
            return column in self.others or bool(is_own and not self.run_names)
        # One run of each value: a few settings, if the problems are known and nothing numbers runs.
        is_few = entries.count(column) <= 4 and (
            entries.count(column) < 3 or not entries.is_counter(column)
        )
        return is_few and not self.run_names and bool(self.problem or self.named(USUAL["problem"]))

    def _settle_factors(self, key: Rows) -> Rows:
        """Find the columns that tell rows of one identity apart, and give them a role or stop."""
        entries, sizes = self.entries, sizes_of(key)
        is_repeated, factors = sizes > 1, []
        for column in self.candidates:
            if column not in self.others and not entries.crosses(column, key):
                continue
            codes, count = entries.codes(column), self.entries.count(column)
            is_few = count <= 2 * sizes.max() or not entries.sheet.is_numeric(column)
            is_split = np.bincount(key, varies(codes, key))[key][is_repeated]
            if is_few and 2 * count <= len(key) and np.mean(is_split > 0) > 0.5:
                factors.append(column)
        factors.sort(
            key=lambda column: (self.entries.is_counter(column), -self.entries.count(column))
        )
        found, finer = [], key
        for column in factors:
            if varies(entries.codes(column), finer).any():
                found.append(column)
                finer = key_of(finer, entries.codes(column))
        if not found or (self.options.pool and not self.sums_problems):
            return key
        sizes = sizes_of(finer)
        if sizes.max() > 1 and sizes.min() < EVEN * sizes.max():  # They vary by chance.
            found = [
                column for column in found if self.entries.is_set_by_design(column, self.strata)
            ]
            finer = key_of(key, *map(entries.codes, found))
        if self.has_items:  # 1, 2, 3… within an item are its samples; 0 and 1 may be a setting.
            found = [
                c for c in found if not self.entries.is_counter(c) or self.entries.count(c) < 3
            ]
        if self.takes_strata:
            self.strata += found
        elif found and not self.options.pool:
            raise factor_stop(self, key, found, "row")
        return finer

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
        entries, sizes = self.entries, sizes_of(key)
        twice = np.flatnonzero(key == key[np.argmax(sizes > 1)])
        columns = [*self.method, *self.problem, *self.strata, *named]
        cells = [f"{c} {entries.sheet.text(c, entries.row(twice)[0])[:40]}" for c in columns]
        others = len(np.unique(key[sizes > 1])) - 1
        are_copies = self._are_copies(key)
        last = Offer("To keep the last of each", keep="last")
        first = Offer("To keep the first of each", keep="first")
        if are_copies:
            offers = [Offer("To count each once", keep="first")]
            if self.pair_by and not any(map(self.is_run, named)):
                offers.append(Offer("If they are samples that agree", pool=True))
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

    def _are_copies(self, key: Rows) -> bool:
        return not any(varies(self.entries.codes(c), key).any() for c in self._compared)

    @property
    def _compared(self) -> list[str]:
        """The columns in which a copy of a row is like it."""
        sheet = self.entries.sheet
        own = (c for c in sheet.common if c not in sheet.path_columns)
        return [c for c in own if not is_named(c, rf"{ROW_NUMBER}|column_1")]

    def _settle_numbered(self) -> None:
        """A column that counts 1, 2, 3… or so, under any name, numbers the runs."""
        entries = self.entries
        for column in self.others:
            if entries.count(column) < _LEAST_COPIED or not entries.is_counter(column):
                continue
            key = self.key([column])
            others = (c for c in self.others if c != column)
            if not 1 < sizes_of(key).max() < 4 or any(entries.crosses(c, key) for c in others):
                continue
            if self._are_copies(key) or entries.crosses(column, self.key([])):
                self._settle_repeats(key, [column])
                return

    def _settle_copies(self, least: int = _LEAST_COPIED) -> None:
        """Rows need no names to show that a file was appended to itself."""
        entries = self.entries
        sizes = np.bincount(entries.method)
        if self.options.pool or len(entries.method) < 2 * least or np.any(sizes % 2):
            return
        own = np.flatnonzero(entries.method == entries.method[0])
        first, middle = entries.row(own[[0, len(own) // 2]]).tolist()
        if any(
            entries.sheet.text(c, first) != entries.sheet.text(c, middle) for c in self._compared
        ):
            return
        key = key_of(
            entries.method if entries.is_wide else entries.cell, *map(entries.codes, self._compared)
        )
        order = np.argsort(entries.method, kind="stable")
        halves = [own.reshape(2, -1) for own in np.split(key[order], np.cumsum(sizes))]
        if np.mean(sizes_of(key) == 2) > 0.5 and all(np.array_equal(a, b) for a, b in halves):
            place = np.empty_like(key)
            place[order] = np.concatenate([np.tile(np.arange(size // 2), 2) for size in sizes])
            self._settle_repeats(key_of(entries.method, place), self.pair_by + self.run_names)

    def _refuse_clusters(self) -> None:
        """Samples of one item are not independent runs."""
        items = self.varying(self.items)
        if items and not is_unique(self.key(items)):
            column = max(items, key=self.entries.count)
            raise Stop(
                f"In {self.entries.sheet.name} a method has several samples of one {column}, and "
                "these are not independent runs.",
                [pairing(column)],
                "Give the methods the same items, or keep one sample of each.",
            )
