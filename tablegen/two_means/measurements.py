"""From a sheet to one or two groups of numbers."""

import logging

import numpy as np
from numpy.typing import NDArray

from tablegen.basics.errors import InputError
from tablegen.reading.cells import plain_number
from tablegen.reading.columns import REMARKS, Names, is_named, name_list
from tablegen.reading.sheet import Sheet, listing
from tablegen.reading.summaries import leave_out_summaries, refuse_unlabelled_summary
from tablegen.two_means.samples import Floats, Samples, checked_samples

_LABEL_NAMES = {"id", "group", "batch", "subject", "run", "seed", "trial", "condition", "treatment"}
_HOW = (
    "Name them: --value COLUMN --group COLUMN for one value a row, "
    "or --value COLUMN --value COLUMN for a column a group."
)


def read_samples(
    sheet: Sheet, value: Names, group: str | None, only: Names, pair_by: str | None, paired: bool
) -> Samples:
    """Groups from a value column and a group column, or from a column each."""
    leave_out_summaries(sheet, name_list(only))
    values = [sheet.find(name) for name in name_list(value)]
    group, pair_by = (None if name is None else sheet.find(name) for name in (group, pair_by))
    if not values:
        values, group = _guess_columns(sheet, group, pair_by)
    named = [*values, *filter(None, (group, pair_by))]
    if len(set(named)) < len(named):
        raise InputError(f"One column is named twice among {listing(named)}. {sheet.seen()}")
    if len(values) > (1 if group else 2):
        raise InputError(f"There are too many value columns: {listing(values)}. {_HOW}")
    refuse_unlabelled_summary(sheet, values)
    if group is None:
        if only:
            raise InputError("--only picks among the labels of a group column. Add --group COLUMN.")
        columns = [sheet.numbers(name) for name in values]
        if not paired:  # The shorter column ends in empty cells, which are not missing values.
            columns = [c[: len(c) - np.argmax(~np.isnan(c[::-1]))] for c in columns]
        return checked_samples(values, columns, paired)

    numbers = sheet.numbers(values[0])
    rows = _rows_by_group(sheet, group, name_list(only), numbers)
    if pair_by:
        return checked_samples(list(rows), _match(sheet, pair_by, rows, numbers), paired)
    if paired:
        raise InputError(
            "A paired test must know which rows belong together. Add --pair-by COLUMN."
        )
    return checked_samples(list(rows), [numbers[chosen] for chosen in rows.values()], paired)


def _guess_columns(
    sheet: Sheet, group: str | None, pair_by: str | None
) -> tuple[list[str], str | None]:
    free = [name for name in sheet.columns if name not in (group, pair_by)]
    numeric = [name for name in free if sheet.is_numeric(name)]
    text = [name for name in free if name not in numeric]
    remarks = [name for name in text if name != "column 1" and is_named(name, REMARKS)]
    text = [name for name in text if name not in remarks]
    # A DataFrame made from an array has the columns 0 and 1.
    if any(plain_number(name, ".") for name in numeric) and numeric not in (["0"], ["0", "1"]):
        raise InputError(
            f"The first row of {sheet.name} holds numbers ({listing(numeric)}). Add a header "
            "above it; or, if these are the names of columns, pass them to --value."
        )
    if len(numeric) == 1 and (group or len(text) <= 1):
        group = group or next(iter(text), None)
    elif group or text or len(numeric) != 2 or any(_may_label(sheet, name) for name in numeric):
        raise InputError(f"Cannot tell which columns of {sheet.name} to use. {sheet.seen()} {_HOW}")
    grouped = f", grouped by {group}" if group else ""
    logging.getLogger("tablegen").info("Values from %s%s.", " and ".join(numeric), grouped)
    return numeric, group


def _may_label(sheet: Sheet, column: str) -> bool:
    """Whether numbers may be row numbers, years or the codes of groups, and so no measurements."""
    numbers = sheet.numbers(column)
    if column.casefold() in _LABEL_NAMES:
        return True
    if np.any(numbers % 1 != 0):
        return False
    steps = np.diff(numbers)
    return bool(np.all(steps >= 0) or len(np.unique(numbers)) <= 2)


def _rows_by_group(
    sheet: Sheet, column: str, only: list[str], numbers: Floats
) -> dict[str, NDArray[np.intp]]:
    codes, names = _labels_of_values(sheet, column, ~np.isnan(numbers))
    present = [name for name in names if name]
    for name in only:
        if name not in present:
            raise InputError(f"Column {column} has no group {name!r}. It has: {listing(present)}.")
    chosen = list(dict.fromkeys(only)) or present
    if len(chosen) > 2 and not only:  # A footnote in this column is no group.
        counts = np.bincount(codes[~np.isnan(numbers)], minlength=len(names))
        chosen = [name for name, count in zip(names, counts, strict=True) if count]
        if idle := [name for name, count in zip(names, counts, strict=True) if name and not count]:
            logging.getLogger("tablegen").warning("Left out, with no value: %s.", listing(idle))
    if len(chosen) > 2:
        raise InputError(
            f"Column {column} gives {len(chosen):,} groups ({listing(chosen)}), but a t test "
            "compares two. Pick them with --only NAME --only NAME."
        )
    if len(chosen) < 2 and not only:
        raise InputError(
            f"Column {column} holds no second group. For a one-sample test, give --value alone."
        )
    return {name: np.flatnonzero(codes == names.index(name)) for name in chosen}


def _match(
    sheet: Sheet, column: str, rows: dict[str, NDArray[np.intp]], numbers: Floats
) -> list[Floats]:
    """Each group's values in the order of the pair labels, with NaN where one is absent."""
    used = np.zeros(len(sheet), np.bool_)
    used[np.concatenate(list(rows.values()))] = True
    used &= ~np.isnan(numbers)
    codes, names = _labels_of_values(sheet, column, used)
    matched = np.full((len(rows), len(names)), np.nan)
    for values, (name, chosen) in zip(matched, rows.items(), strict=True):
        chosen = chosen[used[chosen]]
        repeats = np.bincount(codes[chosen], minlength=1)
        if repeats.max() > 1:
            code = repeats.argmax()
            raise InputError(
                f"{sheet.name}, {sheet.where(*chosen[codes[chosen] == code])}: {column} "
                f"{names[code]} occurs more than once in group {name}. Keep one, or average them."
            )
        values[codes[chosen]] = numbers[chosen]
    return list(matched[:, ~np.isnan(matched).all(axis=0)])


def _labels_of_values(
    sheet: Sheet, column: str, used: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], list[str]]:
    codes, names = sheet.labels(column)
    if "" in names and len(bare := np.flatnonzero(used & (codes == names.index("")))):
        raise InputError(
            f"{sheet.name}, {sheet.where(*bare)}: a value has no {column}. Fill in the cell."
        )
    return codes, names
