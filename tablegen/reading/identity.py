"""The identity of each result: its method, problem, item and sample. None may come twice."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from tablegen.basics.errors import option
from tablegen.basics.phrasing import listing, plural
from tablegen.reading.entries import (
    EVEN,
    Entries,
    is_mostly_shared,
    is_unique,
    key_of,
    sizes_of,
    varies,
)
from tablegen.reading.expressions import both, equal_to, term
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.names import (
    ID,
    ITEM,
    MEASURED,
    PROSE,
    REMARKS,
    ROW_NUMBER,
    RUN,
    SAMPLE,
    SEED,
    USUAL,
    is_named,
    is_run_name,
    last_part,
)
from tablegen.reading.sources import Reading
from tablegen.reading.stops import Offer, Stop

_LEAST_COPIED = 6  # results; fewer may be alike by chance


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
        # Beside a seed or the like, `index` only numbers the rows.
        numbers = ROW_NUMBER if self._named(RUN) else f"(?!index$)({ROW_NUMBER})"
        self.free = [c for c in self.free if c in common and not is_named(c, numbers)]
        if self.sums_problems:
            self.name_strata()

    def name_strata(self) -> None:
        self.strata = self._named(USUAL["problem"])

    def check_runs(self) -> None:
        """For rows that are one run or one measurement each."""
        codes = self.entries.codes
        # A number that is new in every row would hide the columns that really tell rows apart.
        serial = [c for c in self._names if c not in self.items and is_unique(codes(c))]
        named = [column for column in self.pair_by + self._names if column not in serial]
        if named and not is_unique(key := self._key(named)):
            # A seed that is the same in all of a method's rows tells nothing about them.
            named = self.pair_by + self._varying(named[len(self.pair_by) :])
            if named and not is_unique(key := self._settle_factors(key)):
                is_twice = sizes_of(key).max() == 2
                # A run that was logged twice has two numbers, but not two seeds.
                is_told = any(is_named(c, SEED) or not is_twice for c in serial)
                # Rows of one item are its samples, unless they look like a log that was resumed.
                is_resumed = is_twice and (
                    all(is_named(c, ID) for c in named) or self._are_copies(key)
                )
                if not is_told and (
                    is_resumed or self.options.keep or any(map(self._is_run, named))
                ):
                    self._settle_repeats(key, named)
        if not named:
            self._settle_numbered()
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
        if self.options.pool or is_unique(key):
            self._settle_copies(least=4)
            return
        if not self.pair_by and self.items and self._varying(self.items[:1]):
            raise Stop(
                f"{self.entries.sheet.name} has counts for each {self.items[0]}.",
                [self._pairing(self.items[0])],
            )
        apart = [c for c in self._others + self._names if varies(self.entries.codes(c), key).any()]
        apart.sort(
            key=lambda c: (
                c in self._names,
                self.entries.sheet.is_numeric(c),
                self.entries.count(c),
            )
        )
        for count in range(1, len(apart) + 1):
            if is_unique(key_of(key, *map(self.entries.codes, apart[:count]))):
                apart = apart[:count]
                break
        batches = [column for column in apart if column in self._names]
        if self.sums_problems:
            self.strata += [column for column in apart if column not in batches]
            key = key_of(key, *map(self.entries.codes, apart))
        elif apart and not batches and not self.options.keep:
            raise self._factor_stop(key, apart, "count")
        if not is_unique(key):
            self._settle_repeats(key, self.pair_by, "count", bool(batches))

    def check_design(self) -> None:
        """Independent runs are never added up over a column that the experiment varied."""
        sheet = self.entries.sheet
        if self.pair_by or self.options.pool:
            return
        if not self.problem and not self.sums_problems:
            for column in self.items + [c for c in self._others if self.entries.is_id(c)]:
                if not is_named(column, f"{ID}|index") and self.is_matched(column):
                    raise Stop(
                        f"In {sheet.name} every method has one run of each {column}.",
                        [self._pairing(column)],
                    )
        if self.items and not self.sums_problems and self.matching_column() in self.items:
            return  # The other columns describe the items.
        entries = self.entries
        for column in sorted(
            self._candidates, key=lambda c: (entries.is_counter(c), entries.count(c))
        ):
            if not self._is_factor(column):
                continue
            if not self._takes_strata:
                raise Stop(
                    f"In {sheet.name} the runs differ by {column} ({entries.values(column)}), "
                    "which has no role.",
                    self._design_offers(column),
                )
            self.strata.append(column)

    def _design_offers(self, column: str) -> list[Offer]:
        offers, tasks = self._factor_offers([column]), self.problem + self.strata
        if len(tasks) == 1 and is_unique(self._key([column])):  # One run of each: tasks are items.
            matched = {"problem": None, "pair_by": tasks}
            return [
                *(Offer(o.meaning, **o.changes, **matched) for o in self._choices_of(column)),
                Offer(f"If {column} names the problem", problem=[column], pair_by=tasks),
                *(o for o in offers if "method" in o.changes),
            ]
        # Adding up favours no method only where all have each value equally often.
        if self.entries.crosses(column, self._key([])) and "pair_by" not in offers[0].changes:
            offers.insert(2, Offer(f"If {column} was only recorded, and not set", pool=True))
        return offers

    def _is_factor(self, column: str) -> bool:
        entries, cell = self.entries, self._key([])
        if not entries.crosses(column, cell):
            return column in self._others and entries.is_set_by_design(column, self.strata)
        if not is_unique(key_of(cell, entries.codes(column))):
            is_own = entries.results is None or varies(entries.results, entries.codes(column)).any()
            return column in self._others or bool(is_own and not self._names)
        # One run of each value: a few settings, if the problems are known and nothing numbers runs.
        is_few = entries.count(column) <= 4 and (
            entries.count(column) < 3 or not entries.is_counter(column)
        )
        return is_few and not self._names and bool(self.problem or self._named(USUAL["problem"]))

    @property
    def _takes_strata(self) -> bool:
        """Where a column names the problems, no other is taken for them."""
        return self.sums_problems and not self._has_items and not self._named(USUAL["problem"])

    def is_matched(self, column: str) -> bool:
        """Whether the methods have one run each of the same values."""
        sizes = self.entries.shared_sizes(column, self.strata)
        return sizes is not None and len(sizes[0]) > 1 and bool((sizes == 1).all())

    def matching_column(self) -> str | None:
        """A column that could pair the methods' runs."""
        items = self.items + self._named(USUAL["problem"])
        runs = [column for column in self._names if not is_named(column, SAMPLE)]
        repeated = None
        for column in chain(items, runs, self._others):
            sizes = self.entries.shared_sizes(column, self.strata)
            if sizes is None or len(sizes[0]) < 2 or not is_mostly_shared(sizes):
                continue
            is_even = len(sizes[0]) > 3 and sizes.min() == sizes.max()
            if column in items or sizes.max() == 1 or (column not in runs and is_even):
                return column
            repeated = column if column in runs else repeated
        return repeated

    def item_columns(self) -> list[str]:
        """Those of `pair_by` that name an item, and not one of its samples."""
        known = f"{ITEM}|{USUAL['problem']}"
        for samples in (
            [c for c in self.pair_by if is_named(c, SAMPLE)],
            [c for c in self.pair_by if is_named(c, RUN) and not is_named(c, ID)],
            [c for c in self.pair_by[1:] if not is_named(c, known) and self.entries.is_counter(c)],
        ):
            if 0 < len(samples) < len(self.pair_by):
                return [column for column in self.pair_by if column not in samples]
        return self.pair_by

    @cached_property
    def _names(self) -> list[str]:
        """The columns that, by their names, tell runs apart."""
        sheet = self.entries.sheet
        numbered = [
            c for c in sheet.path_columns if c in self.free and is_run_name(sheet.text(c, 0))
        ]
        return list(dict.fromkeys(self.items + self._named(RUN) + numbered))

    def _is_run(self, column: str) -> bool:
        return is_named(last_part(column), RUN) and not self._is_lone_id(column)

    @cached_property
    def items(self) -> list[str]:
        lone = [column for column in self.free if not self.pair_by and self._is_lone_id(column)]
        return self._named(ITEM) or lone

    def _is_lone_id(self, column: str) -> bool:
        """Whether a column such as `id` names the item, as it does if no other column could."""
        if not is_named(column, f"{ID}|sample_id|index") or self.pair_by not in ([], [column]):
            return False
        has_samples = any(c != column for c in self._named(SAMPLE))
        others = self._named(ITEM) or self.problem or self._named(USUAL["problem"])
        is_alone = not others or (has_samples and not self._named(ITEM))
        return is_alone and not is_unique(self.entries.codes(column))

    @property
    def _has_items(self) -> bool:
        return bool(self.items) or not all(map(self._is_run, self.pair_by))

    @cached_property
    def _candidates(self) -> list[str]:
        """The columns of unknown meaning, less prose and continuous measurements."""
        sheet, taken = self.entries.sheet, self._names + self.strata
        return [
            column
            for column in self.free
            if column not in taken and not is_named(last_part(column), f"{PROSE}|{REMARKS}|id")
            if sum("." in text and text[-1].isdigit() for text in sheet.first_values(column)) < 50
            or not sheet.is_numeric(column)
        ]

    @cached_property
    def _others(self) -> list[str]:
        """Less those that are named like a measurement, which count only in a perfect pattern."""
        return [c for c in self._candidates if not is_named(last_part(c), MEASURED)]

    def _named(self, pattern: str) -> list[str]:
        found = [column for column in self.free if is_named(column, pattern)]
        return found or [column for column in self.free if is_named(last_part(column), pattern)]

    def _key(self, columns: list[str]) -> Rows:
        entries = self.entries
        return key_of(entries.cell, *map(entries.codes, self.strata + columns))

    def _varying(self, columns: list[str]) -> list[str]:
        cell = self._key([])
        return [column for column in columns if varies(self.entries.codes(column), cell).any()]

    def _settle_factors(self, key: Rows) -> Rows:
        """Find the columns that tell rows of one identity apart, and give them a role or stop."""
        entries, sizes = self.entries, sizes_of(key)
        is_repeated, factors = sizes > 1, []
        for column in self._candidates:
            if column not in self._others and not entries.crosses(column, key):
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
        if self._has_items:  # 1, 2, 3… within an item are its samples; 0 and 1 may be a setting.
            found = [
                c for c in found if not self.entries.is_counter(c) or self.entries.count(c) < 3
            ]
        if self._takes_strata:
            self.strata += found
        elif found and not self.options.pool:
            raise self._factor_stop(key, found, "row")
        return finer

    def _factor_stop(self, key: Rows, factors: list[str], noun: str) -> Stop:
        twice = np.flatnonzero(key == key[np.argmax(sizes_of(key) > 1)])
        each = listing(self.pair_by or self.items[:1]) or "method"
        return Stop(
            f"{self.entries.where(twice)}: each {each} has a {noun} for each "
            f"{' and '.join(factors)} ({self.entries.values(factors[0])}), which has no role.",
            self._factor_offers(factors, noun == "count"),
            f"Choose rows with {option('where')}.",
        )

    def _factor_offers(self, factors: list[str], are_counts: bool = False) -> list[Offer]:
        sheet, column = self.entries.sheet, factors[0]
        shared, count = self.entries.shared_sizes(column, self.strata), self.entries.count(column)
        one = [] if column in sheet.thinned else self._choices_of(column)
        method = [Offer(f"If {column} is part of the method", method=[*self.method, column])]
        problem, method = [self._as_problem(factors)], method if self.method else []
        if self._has_items:
            samples = [Offer(f"If {column} numbers the samples", pool=True)]
            offers = one + problem + (samples if self.entries.is_counter(column) else method)
            if not self.pair_by and self.matching_column() == self.items[0]:
                for offer in offers:
                    offer.changes["pair_by"] = self.items[:1]
                return offers
            return offers if self.pair_by else one + problem + method
        if shared is not None and (shared > 0).sum(axis=0).max() == 1:
            return method + one
        if shared is not None and count > max(shared.max(), 3):
            items = [self._pairing(column)]
            return problem + items if are_counts else items + problem
        summed = Offer(
            f"To add up over {' and '.join(factors)}, and test within each", problem=["none"]
        )
        items = [self._pairing(column)] if is_named(column, USUAL["problem"]) else []
        return problem + items + method + [summed] + one

    def _choices_of(self, column: str) -> list[Offer]:
        """Keep the first value that each method has on each problem, or else the last."""
        sheet, codes, offers = self.entries.sheet, self.entries.codes(column), []
        cells, names = pd.Index(self._key([])), sheet.labels(column).names
        for end in ("first", "last"):
            values = [names[code] for code in np.unique(codes[~cells.duplicated(end)])]
            test = equal_to(term(column), values)
            meaning = f"Only where {column} is {listing((value[:40] for value in values), 3)}"
            offers.append(Offer(meaning, where=both(self.options.where, test)))
        return offers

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
            if self.pair_by and not any(map(self._is_run, named)):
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
        for column in self._others:
            if entries.count(column) < _LEAST_COPIED or not entries.is_counter(column):
                continue
            key = self._key([column])
            others = (c for c in self._others if c != column)
            if not 1 < sizes_of(key).max() < 4 or any(entries.crosses(c, key) for c in others):
                continue
            if self._are_copies(key) or entries.crosses(column, self._key([])):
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
            self._settle_repeats(key_of(entries.method, place), self.pair_by + self._names)

    def _refuse_clusters(self) -> None:
        """Samples of one item are not independent runs."""
        items = self._varying(self.items)
        if items and not is_unique(self._key(items)):
            column = max(items, key=self.entries.count)
            raise Stop(
                f"In {self.entries.sheet.name} a method has several samples of one {column}, and "
                "these are not independent runs.",
                [self._pairing(column)],
                "Give the methods the same items, or keep one sample of each.",
            )
