"""Which rows are data: those that `where` chooses, less any that sum up other rows."""

import logging
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from tablegen.basics.arrays import Flags, Floats
from tablegen.basics.errors import InputError, option
from tablegen.reading.cells import SAMPLE_ROWS, is_missing, last_digit, leading_number
from tablegen.reading.entries import Entries, key_of, varies
from tablegen.reading.expressions import Condition, both, equal_to, term
from tablegen.reading.formats.chunk import Rows
from tablegen.reading.names import MEASURED, RUN, USUAL, is_named, last_part
from tablegen.reading.sheet import Sheet
from tablegen.reading.sources import Reading
from tablegen.reading.stops import Offer, Stop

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

_EVERY_ROW = Offer("If every row is data", all_rows=True)
_LAST_ROWS = 4
_NO_ACCIDENT, _SUSPECT = 1e-4, 1e-2

_log = logging.getLogger("tablegen")


def data_rows(sheet: Sheet, options: Reading, wanted: Collection[str] = ()) -> Sheet:
    """Rows with a `wanted` label, or with one that `where` quotes, are never summaries."""
    chosen = np.ones(len(sheet), np.bool_)
    if options.where is not None:
        chosen = Condition(sheet, options.where, "where").holds()
    if not options.all_rows:
        chosen = chosen & ~_summaries(sheet, options, wanted, chosen)
    if not chosen.any():
        raise InputError(
            f"No row of {sheet.name} meets {option('where', options.where)}. Widen it."
        )
    if options.where is not None:
        _log.info(f"{options.where} keeps {chosen.sum():,} of {len(sheet):,} rows.")
    return sheet.only(chosen)


def _summaries(sheet: Sheet, options: Reading, wanted: Collection[str], chosen: Flags) -> Flags:
    """The rows that are labelled as summaries and compute as such."""
    labelled = [
        (column, label)
        for column in sheet.common
        for label in _summary_words(sheet, column)
        if label not in wanted
        and not re.search(f"['\"]{re.escape(label)}['\"]", options.where or "")
    ]
    rows_of = {}
    is_data = np.ones(len(sheet), np.bool_)
    for column, label in sorted(labelled, key=lambda pair: is_named(pair[1], _SURE)):
        codes, names = sheet.labels(column)
        if 2 * len(rows := np.flatnonzero(codes == names.index(label))) <= len(sheet):
            rows_of[column, label] = rows
            is_data[rows] = False
    check = _Check(sheet, is_data, options.is_result)
    is_labelled = ~is_data
    for (column, label), rows in rows_of.items():
        if not chosen[rows].any():
            continue
        # A 1 passes for almost any statistic of outcomes, and a question's answer may be "mean".
        are_runs = check.are_runs(is_labelled, column)
        is_sure = is_named(label, _SURE) and not is_named(last_part(column), MEASURED)
        if (is_sure or not are_runs) and all(
            check.sums_up(row, column, label, rows, exactly=are_runs) for row in rows.tolist()
        ):
            _log.warning(f"Left out {sheet.where(*rows.tolist())}: {label} sums up other rows.")
            continue
        is_data[rows] = True
        if are_runs:
            continue
        if is_named(label, _SURE) and check.has_numbers(rows[0], column):
            if len(rows) == 1 or is_named(label, f"{_TOTAL}|overall"):
                raise Stop(
                    f"{sheet.where(*rows.tolist())} is called {label}, but its numbers do not "
                    "follow from the other rows.",
                    [_without(column, [label], options), _EVERY_ROW],
                    "Remove it; or, if it is data, rename it.",
                )
            _log.warning(f"{label} is read as data, since it does not sum up the other rows.")
    return ~is_data


def _without(column: str, labels: list[str], options: Reading) -> Offer:
    test = equal_to(term(column), labels, negated=True)
    return Offer("Without it", where=both(options.where, test))


def refuse_subtotals(
    entries: Entries, counts: list[Rows], options: Reading, across: list[str]
) -> None:
    """Stop where the successes and runs of some rows are those of others, added up.

    `across` are the columns of results, if each problem has one.
    """
    sheet = entries.sheet
    for is_sum in chain(_sums_of_groups(entries, *counts), _sums_of_blocks(entries, *counts)):
        if np.count_nonzero(is_sum & (counts[0] > 0) & (counts[0] < counts[1])) < 2:
            continue
        kept = [across[i] for i in np.unique(entries.problem[~is_sum])] if across else []
        offers = [Offer("Without it", problems=kept)] if kept != across else []
        for column in sorted(
            sheet.common, key=lambda c: (options.is_result(c), len(sheet.first_numbers(c)) > 0)
        ):
            codes, names = entries.codes(column), sheet.labels(column).names
            if not np.isin(codes[~is_sum], own := np.unique(codes[is_sum])).any():
                offers.append(_without(column, [names[code] for code in own], options))
        raise Stop(
            f"{entries.where(np.flatnonzero(is_sum))}: the counts are the sums of others. Leave "
            "them out.",
            [*offers[:1], _EVERY_ROW],
        )


def _sums_of_groups(entries: Entries, successes: Rows, runs: Rows) -> Iterator[Flags]:
    """Every method has a row that sums up its others: all of them, or those with one label."""
    sheet = entries.sheet
    for within in ([], *([c] for c in sheet.common if len(sheet.first_values(c)) < 100)):
        groups = key_of(entries.method, *map(entries.codes, within))
        is_sum = np.bincount(groups)[groups] > 2
        for values in (successes, runs):
            is_sum &= 2 * values == np.bincount(groups, values)[groups]
        if np.bincount(groups, is_sum)[groups].all():
            yield is_sum


def _sums_of_blocks(entries: Entries, successes: Rows, runs: Rows) -> Iterator[Flags]:
    """For every method that has it, a problem sums up the rows just above it, or just below."""
    sheet = entries.sheet
    has_runs, is_sum = np.zeros((2, len(runs)), np.bool_)
    by_method = np.argsort(entries.method, kind="stable")
    for order in (by_method, by_method[::-1]):
        before = [np.cumsum(values[order]) - values[order] for values in (successes, runs)]
        start = np.searchsorted(before[1], before[1] - runs[order])
        fits = (before[1] - before[1][start] == runs[order]) & (start < np.arange(len(runs)) - 1)
        fits &= entries.method[order[start]] == entries.method[order]
        has_runs[order] |= fits
        is_sum[order] |= fits & (before[0] - before[0][start] == successes[order])
    if is_sum.any():
        texts = (entries.codes(c) for c in sheet.common if not sheet.first_numbers(c))
        label = key_of(entries.problem, *(t for t in texts if varies(t, entries.method).any()))
        is_sum &= (np.bincount(label, ~is_sum)[label] == 0) | ~label.any()
    if 3 * is_sum.sum() > has_runs.sum():  # Among many rows whose runs fit, some fit by chance.
        yield is_sum


def refuse_unlabelled_summary(sheet: Sheet, columns: list[str], options: Reading) -> None:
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
            finding = f"{sheet.where(row)} is the {word} of the rows above it"
            if chance < _NO_ACCIDENT:
                raise Stop(
                    f"{finding}. Remove it.", [*_without_row(sheet, row, options), _EVERY_ROW]
                )
            if chance < _SUSPECT:
                _log.warning(f"{finding}, perhaps by chance. It is read as data.")


def _without_row(sheet: Sheet, row: int, options: Reading) -> Iterator[Offer]:
    """Leave the row out, if it has a label that no other bears."""
    for column in (c for c in sheet.common if not sheet.first_numbers(c) or is_named(c, RUN)):
        codes, names = sheet.labels(column)
        if np.count_nonzero(codes == codes[row]) == 1:
            yield _without(column, [names[codes[row]]], options)
            return


def _summary_words(sheet: Sheet, column: str) -> list[str]:
    """`n` and `50%` are usually results, and count only beside another such word."""
    texts = sheet.first_values(column)
    if len(texts) < SAMPLE_ROWS // 10 and not sheet.is_numeric(column):
        texts = sheet.labels(column).names[: 20 * SAMPLE_ROWS]
    texts = [t for t in dict.fromkeys(texts + sheet.last_values(column)) if not t[-1:].isdigit()]
    words = [text for text in texts if text in _QUARTILES or is_named(text[:40], _ANY)]
    return words if any(text.casefold() not in ("n", *_QUARTILES) for text in words) else []


class _Check:
    """Holds a labelled row against the rows of data that share its other labels."""

    def __init__(self, sheet: Sheet, is_data: Flags, is_result: Callable[[str], bool]) -> None:
        self._sheet, self._is_data = sheet, is_data
        # Beside the results, a row may hold rates and intervals, which are neither sums nor means.
        self._judged = [c for c in sheet.common if is_result(c)] or list(sheet.common)
        self._judged += [
            c for c in sheet.common if is_named(c, USUAL["runs"]) and c not in self._judged
        ]
        self._results = [c for c in self._judged if sheet.is_numeric(c) and not is_named(c, RUN)]
        self._numbers = cache(partial(_numbers, sheet))
        self._all = np.arange(len(sheet))
        self._groups = cache(self._grouped)

    def has_numbers(self, row: int, column: str) -> bool:
        return any(not np.isnan(self._numbers(c)[0][row]) for c in self._judged if c != column)

    def are_runs(self, rows: Flags, column: str) -> bool:
        """Whether these rows, like all others, hold single outcomes, beside a column of text."""
        results = [self._numbers(c)[0] for c in self._results if c != column]
        return (
            bool(results)
            and not self._sheet.is_numeric(column)
            and all(np.isin(values[rows | ~np.isnan(values)], (0, 1)).all() for values in results)
        )

    def sums_up(self, row: int, column: str, label: str, alike: Rows, exactly: bool) -> bool:
        """`alike` are all the rows with this label; a subtotal covers those since the last."""
        numeric = [
            c for c in self._judged if c != column and not np.isnan(self._numbers(c)[0][row])
        ]
        found = [found for name, found in (_TOTALS | _FOOTERS).items() if is_named(label, name)]
        statistics = found[0] if found else _QUARTILES[label]
        least = 0 if numeric and is_named(label, _SURE) else 1
        others = [c for c in self._sheet.common if c not in (column, *numeric)]
        codes, before = self._sheet.labels(column).codes, np.searchsorted(alike, row)
        for like in reversed(list(self._alike(row, others))):
            peers = like[self._is_data[like]]
            if statistics not in _TOTALS.values() and np.any(peers > row):
                continue
            since = peers[((alike[before - 1] if before else -1) < peers) & (peers < row)]
            blocks = [peers] if np.count_nonzero(codes[like] == codes[row]) == 1 else []
            blocks += [since] if len(alike) > 1 else []
            if any(self._evidence(row, b, numeric, statistics, exactly) >= least for b in blocks):
                return True
        return False

    def _alike(self, row: int, columns: list[str]) -> Iterator[Rows]:
        """All rows, narrowed in turn by each column in which some data are like this row."""
        yield self._all
        keys: tuple[str, ...] = ()
        for column in sorted(columns, key=self._sheet.is_numeric):
            codes, names = self._sheet.labels(column)
            if not is_missing(names[codes[row]]):
                codes, groups = self._groups((*keys, column))
                if self._is_data[groups[codes[row]]].any():
                    keys += (column,)
                    yield groups[codes[row]]

    def _evidence(
        self, row: int, peers: Rows, columns: list[str], statistics: Statistics, exactly: bool
    ) -> int:
        """How many cells are such a statistic, not counting constants; -1 if any is not."""
        found = 0
        for column in columns:
            values, steps = self._numbers(column)
            data = values[peers][~np.isnan(values[peers])]
            if len(data) and np.all(data == values[row]):  # Such as the number of runs.
                continue
            step = 0 if exactly else steps(row)
            if len(data) < 2 or not any(_is(values[row], step, data, s) for s in statistics):
                return -1
            found += 1
        return found

    def _grouped(self, keys: tuple[str, ...]) -> tuple[Rows, dict[Any, Any]]:
        codes = key_of(*map(self._sheet.codes, keys))
        return codes, pd.Series(codes).groupby(codes).indices


def _numbers(sheet: Sheet, column: str) -> tuple[Floats, Callable[[int], float]]:
    """A column with NaN for text, and the unit of the last digit in any of its rows."""
    if (values := sheet.parsed_numbers(column)) is not None:
        return values, lambda row: last_digit(sheet.text(column, row).replace(",", "."))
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
