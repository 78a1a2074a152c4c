"""From files or a frame to one or two groups of numbers."""

import logging
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tablegen.basics.arrays import Floats
from tablegen.basics.errors import InputError, option
from tablegen.basics.phrasing import listing
from tablegen.reading.cells import plain_number
from tablegen.reading.entries import Entries, key_of
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.identity import Identity
from tablegen.reading.names import (
    ITEM,
    REMARKS,
    ROW_NUMBER,
    RUN,
    USUAL,
    Names,
    is_named,
    is_typed,
    name_list,
)
from tablegen.reading.sheet import Sheet
from tablegen.reading.sources import Reading, Source, interpret
from tablegen.reading.stops import Offer, Stop, offer_only_matched
from tablegen.reading.summaries import data_rows, refuse_unlabelled_summary
from tablegen.two_means.samples import Samples, checked_samples

_NUMBERING = "|".join([RUN, ITEM, ROW_NUMBER, USUAL["problem"], "subject|batch"])
_GROUP = "|".join([USUAL["method"], "group|condition|treatment|arm"])

_log = logging.getLogger("tablegen")


@dataclass(kw_only=True)
class Columns(Reading):
    """The reading options of `tablegen means`."""

    value: Names = None
    group: str | None = None
    only: Names = None
    pair_by: Names = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.value, self.only = name_list(self.value), name_list(self.only)
        self.pair_by = name_list(self.pair_by)

    def is_result(self, column: str) -> bool:
        return is_typed(column, name_list(self.value))


def read_samples(source: Source, columns: Columns, paired: bool) -> Samples:
    """Groups from a value column and a group column, or from a column each."""
    return interpret(source, columns, lambda sheet, chosen: _samples(sheet, chosen, paired))


def _samples(sheet: Sheet, columns: Columns, paired: bool) -> Samples:
    only = name_list(columns.only)
    sheet = data_rows(sheet, columns, only)
    values, pair_by = (
        list(map(sheet.find, name_list(c))) for c in (columns.value, columns.pair_by)
    )
    group = None if columns.group is None else sheet.find(columns.group)
    if group is None and sheet.path_columns and len(values) < 2:
        group = _group_of_files(sheet, pair_by)
    if not values:
        values, group = _guess_columns(sheet, group, pair_by)
    named = [*values, *filter(None, [group]), *pair_by]
    if len(set(named)) < len(named):
        raise InputError(f"One column is named twice among {listing(named)}. {sheet.seen()}")
    if len(values) > (1 if group else 2):
        raise InputError(f"There are too many value columns: {listing(values)}. {_how()}")
    if only and not group:
        raise InputError(f"{option('only')} picks among groups. Add {option('group')}.")
    numbers = np.array(list(map(sheet.numbers, values)))
    if not columns.all_rows:
        refuse_unlabelled_summary(sheet, values, columns)
    if group:
        names, codes = _groups(sheet, group, only, ~np.isnan(numbers[0]))
        is_own = codes == np.arange(len(names))[:, None]
        numbers = np.where(is_own, numbers, np.nan)
    else:  # Unless rows are pairs, the shorter column ends in cells that are not missing values.
        names = values
        is_own = np.logical_or.accumulate(~np.isnan(numbers[:, ::-1]), axis=1)[:, ::-1] | paired
    method, rows = np.nonzero(~np.isnan(numbers))
    if not len(rows):
        return checked_samples(names, list(numbers), False)

    entries = Entries(sheet, rows, method, np.zeros_like(rows))
    entries.refuse_blanks(pair_by)
    free = [column for column in sheet.columns if column not in named]
    identity = Identity(entries, columns, [group] if group else [], [], pair_by, free, False)
    if not pair_by:
        identity.name_strata()
    try:
        identity.check_runs()
    except Stop as stop:
        if not group and not values[1:] and any("where" in o.changes for o in stop.offers):
            stop.offers += _offers_for_one_group(sheet, free)
        raise
    if identity.kept is not None:
        repeats = np.delete(np.arange(len(rows)), identity.kept)
        is_own[method[repeats], rows[repeats]] = False
    if unused := [column for column in free if column not in sheet.path_columns]:
        _log.info(f"Not used: {listing(unused, 20)}.")
    if pair_by:
        return checked_samples(names, _by_item(identity, numbers), True)
    match = identity.matching_column()
    if paired and group:
        raise Stop(
            "A paired test must know which rows belong together.",
            [Offer(f"To pair them by {match}", pair_by=match)] if match else [],
            f"Add {option('pair_by')} with the column that pairs them.",
        )
    if match and not paired:
        is_item = match in identity.items or is_named(match, f"{USUAL['problem']}|subject")
        if is_item or not (is_named(match, RUN) or sheet.is_numeric(match)):
            offer_only_matched(match)
        _log.warning(
            f"Both groups have the same {match}, but are tested as independent. To pair them, "
            f"pass {option('pair_by', match)}."
        )
    return checked_samples(names, [x[own] for x, own in zip(numbers, is_own, strict=True)], paired)


def _offers_for_one_group(sheet: Sheet, free: list[str]) -> list[Offer]:
    """Rows that differ by a column with no role may be two groups, or further runs."""
    labels = [c for c in free if not is_named(c, _NUMBERING) and sheet.codes(c).max() == 1]
    offers = [Offer(f"To compare by {label}", group=label) for label in labels[:1]]
    return [*offers, Offer("If all rows are independent runs of one group", pool=True)]


def _how() -> str:
    return (
        f"Name them: {option('value')} and {option('group')} for one value a row, or two columns "
        f"in {option('value')} for a column a group."
    )


def _group_of_files(sheet: Sheet, pair_by: list[str]) -> str | None:
    """Paths name the groups, unless a column does."""
    named = [column for column in sheet.columns if is_named(column, _GROUP)]
    varied = (c for c in named + sheet.path_columns if c not in pair_by and sheet.codes(c).any())
    return next(varied, None)


def _guess_columns(
    sheet: Sheet, group: str | None, pair_by: list[str]
) -> tuple[list[str], str | None]:
    free = [c for c in sheet.common if c not in (group, *pair_by, *sheet.path_columns)]
    numeric = [name for name in free if sheet.is_numeric(name)]
    text = [c for c in free if c not in numeric and (c == "column 1" or not is_named(c, REMARKS))]
    # A DataFrame made from an array has the columns 0 and 1.
    if any(plain_number(name, ".") for name in numeric) and numeric not in (["0"], ["0", "1"]):
        raise InputError(
            f"The first row of {sheet.name} holds numbers ({listing(numeric)}). Add a header "
            f"above it; or, if these are the names of columns, pass them to {option('value')}."
        )
    if len(numeric) == 1 and (group or len(text) <= 1):
        group = group or next(iter(text), None)
    elif group or text or len(numeric) != 2 or any(_may_label(sheet, name) for name in numeric):
        measured = [column for column in numeric if not _may_label(sheet, column)]
        measured = measured or [column for column in numeric if not is_named(column, _NUMBERING)]
        labels = [c for c in text + numeric if c not in measured and not is_named(c, _NUMBERING)]
        labels.sort(key=lambda column: not is_named(column, _GROUP))
        offers = [
            Offer(f"To compare {value} by {label}", value=[value], group=label)
            for label in ([group] if group else labels[:2])
            for value in measured[:3]
        ]
        offers += [
            Offer(f"To compare {a} with {b}", value=[a, b])
            for a, b in combinations(measured[:3], 2)
        ]
        offers += [
            Offer(f"To test {value} alone", value=[value]) for value in measured[: not offers]
        ]
        raise Stop(
            f"Cannot tell which columns of {sheet.name} to use. {sheet.seen()}", offers, _how()
        )
    grouped = f", grouped by {group}" if group else ""
    _log.info("Values from %s%s.", " and ".join(numeric), grouped)
    return numeric, group


def _may_label(sheet: Sheet, column: str) -> bool:
    """Whether numbers may be row numbers, years or the codes of groups, and so no measurements."""
    if is_named(column, f"{_NUMBERING}|{_GROUP}"):
        return True
    numbers = sheet.parsed_numbers(column)
    if numbers is None or np.any(numbers != numbers.round()):
        return False
    return bool(np.all(np.diff(numbers) >= 0) or len(np.unique(numbers)) <= 2)


def _groups(
    sheet: Sheet, column: str, only: list[str], has_value: np.ndarray
) -> tuple[list[str], Rows]:
    """The groups to compare, and for each row its place among them or -1."""
    codes, names = sheet.labels(column)
    if len(bare := np.flatnonzero(has_value & sheet.blank(column))):
        raise InputError(f"{sheet.where(*bare)}: a value has no {column}. Fill in the cell.")
    present = [name for name in names if name]
    for name in only:
        if name not in present:
            raise InputError(f"Column {column} has no group {name!r}. It has: {listing(present)}.")
    chosen = list(dict.fromkeys(only)) or present
    if len(chosen) > 2 and not only:  # A footnote in this column is no group.
        counts = np.bincount(codes[has_value], minlength=len(names))
        chosen = [name for name, count in zip(names, counts, strict=True) if count]
        if idle := [name for name, count in zip(names, counts, strict=True) if name and not count]:
            _log.warning("Left out, with no value: %s.", listing(idle))
    if len(chosen) > 2:
        raise Stop(
            f"Column {column} gives {len(chosen):,} groups ({listing(chosen)}), but a t test "
            "compares two.",
            [
                Offer(f"To compare {a} with {b}", only=[a, b])
                for a, b in combinations(chosen[:3], 2)
            ],
            f"Pick them with {option('only')}.",
        )
    if len(chosen) < 2 and not only:
        raise InputError(
            f"Column {column} holds no second group. For a one-sample test, give "
            f"{option('value')} alone."
        )
    return chosen, np.array([chosen.index(name) if name in chosen else -1 for name in names])[codes]


def _by_item(identity: Identity, numbers: Floats) -> list[Floats]:
    """Each group's mean on each item, with NaN where it has no value."""
    entries, columns = identity.entries, identity.item_columns()
    key = key_of(*map(entries.codes, columns))
    cells, shape = key * len(numbers) + entries.method, (key.max() + 1, len(numbers))
    runs = np.bincount(cells, minlength=shape[0] * shape[1])
    if runs.max() > 1:
        _log.info(f"The runs of one {listing(columns)}, up to {runs.max():,}, count as their mean.")
    means = np.bincount(cells, numbers[entries.method, entries.rows] / runs[cells], len(runs))
    means = np.where(runs, means, np.nan).reshape(shape)
    return list(means[runs.reshape(shape).any(axis=1)].T)
