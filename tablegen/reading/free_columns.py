"""What the columns without a role may be: items, numbers of runs, or settings."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from tablegen.reading.entries import Entries, is_mostly_shared, is_unique, key_of, varies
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
    USUAL,
    is_named,
    is_run_name,
    last_part,
)
from tablegen.reading.sources import Reading


@dataclass
class FreeColumns:
    """`method`, `problem` and `pair_by` are the columns of those roles, and `free` the rest.

    With `sums_problems`, any column that names a problem joins `strata`.
    """

    entries: Entries
    options: Reading
    method: list[str]
    problem: list[str]
    pair_by: list[str]
    free: list[str]
    sums_problems: bool
    strata: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        sheet = self.entries.sheet
        common = set(sheet.common)
        # Beside a seed or the like, `index` only numbers the rows.
        numbers = ROW_NUMBER if self.named(RUN) else f"(?!index$)({ROW_NUMBER})"
        self.free = [c for c in self.free if c in common and not is_named(c, numbers)]
        if self.sums_problems:
            self.name_strata()

    def name_strata(self) -> None:
        self.strata = self.named(USUAL["problem"])

    @property
    def takes_strata(self) -> bool:
        """Where a column names the problems, no other is taken for them."""
        return self.sums_problems and not self.has_items and not self.named(USUAL["problem"])

    def is_matched(self, column: str) -> bool:
        """Whether the methods have one run each of the same values."""
        sizes = self.entries.shared_sizes(column, self.strata)
        return sizes is not None and len(sizes[0]) > 1 and bool((sizes == 1).all())

    def matching_column(self) -> str | None:
        """A column that could pair the methods' runs."""
        items = self.items + self.named(USUAL["problem"])
        runs = [column for column in self.run_names if not is_named(column, SAMPLE)]
        repeated = None
        for column in chain(items, runs, self.others):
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
    def run_names(self) -> list[str]:
        """The columns that, by their names, tell runs apart."""
        sheet = self.entries.sheet
        numbered = [
            c for c in sheet.path_columns if c in self.free and is_run_name(sheet.text(c, 0))
        ]
        return list(dict.fromkeys(self.items + self.named(RUN) + numbered))

    def is_run(self, column: str) -> bool:
        return is_named(last_part(column), RUN) and not self._is_lone_id(column)

    @cached_property
    def items(self) -> list[str]:
        lone = [column for column in self.free if not self.pair_by and self._is_lone_id(column)]
        return self.named(ITEM) or lone

    def _is_lone_id(self, column: str) -> bool:
        """Whether a column such as `id` names the item, as it does if no other column could."""
        if not is_named(column, f"{ID}|sample_id|index") or self.pair_by not in ([], [column]):
            return False
        has_samples = any(c != column for c in self.named(SAMPLE))
        others = self.named(ITEM) or self.problem or self.named(USUAL["problem"])
        is_alone = not others or (has_samples and not self.named(ITEM))
        return is_alone and not is_unique(self.entries.codes(column))

    @property
    def has_items(self) -> bool:
        return bool(self.items) or not all(map(self.is_run, self.pair_by))

    @cached_property
    def candidates(self) -> list[str]:
        """The columns of unknown meaning, less prose and continuous measurements."""
        sheet, taken = self.entries.sheet, self.run_names + self.strata
        return [
            column
            for column in self.free
            if column not in taken and not is_named(last_part(column), f"{PROSE}|{REMARKS}|id")
            if sum("." in text and text[-1].isdigit() for text in sheet.first_values(column)) < 50
            or not sheet.is_numeric(column)
        ]

    @cached_property
    def others(self) -> list[str]:
        """Less those that are named like a measurement, which count only in a perfect pattern."""
        return [c for c in self.candidates if not is_named(last_part(c), MEASURED)]

    def named(self, pattern: str) -> list[str]:
        found = [column for column in self.free if is_named(column, pattern)]
        return found or [column for column in self.free if is_named(last_part(column), pattern)]

    def key(self, columns: list[str]) -> Rows:
        entries = self.entries
        return key_of(entries.cell, *map(entries.codes, self.strata + columns))

    def varying(self, columns: list[str]) -> list[str]:
        cell = self.key([])
        return [column for column in columns if varies(self.entries.codes(column), cell).any()]
