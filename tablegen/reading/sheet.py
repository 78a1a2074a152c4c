"""A user's table, however it was saved, as named columns of labels or of numbers."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tablegen.basics.arrays import Flags, Floats
from tablegen.basics.errors import InputError
from tablegen.basics.phrasing import listing
from tablegen.reading import cells
from tablegen.reading.cells import SAMPLE_ROWS, clean, is_missing, plain_number
from tablegen.reading.formats.chunk import AGAIN, Rows
from tablegen.reading.names import is_named
from tablegen.reading.store import Store

_MOST_CLEANED = 20_000

Value = TypeVar("Value")


class Labels(NamedTuple):
    """A column of text: row i holds `names[codes[i]]`. An empty cell has the name ""."""

    codes: Rows
    names: list[str]  # distinct, without padding, in order of first appearance


def _remembered(method: Callable[["Sheet", str], Value]) -> Callable[["Sheet", str], Value]:
    @wraps(method)
    def once(sheet: "Sheet", column: str) -> Value:
        if (key := (method, column)) not in sheet._known:
            sheet._known[key] = method(sheet, column)
        return sheet._known[key]

    return once


class Sheet:
    """The rows below the header, less those that are empty or repeat the header.

    Attributes
    ----------
    name : str
        What messages call the source: its paths, "standard input" or "the DataFrame".
    stem : str
        The name of a lone file, without its ending.
    columns : list of str
        The header without padding.
    common : list of str
        The columns that are worth a look for structure: those that many rows have.
    path_columns : list of str
        The columns that were made from the paths of several files.
    """

    def __init__(self, name: str, stem: str, store: Store, path_columns: list[str]) -> None:
        self.name, self.stem, self.path_columns = name, stem, path_columns
        self.thinned = set(store.thinned)
        self._store = store
        self._rows: Rows | None = None
        self._known: dict[object, Any] = {}
        self.columns = [
            c for c in store.pieces if not is_named(c, r"column_\d+") or not self.blank(c).all()
        ]
        self.common = [c for c in self.columns if 100 * store.filled(c) > store.length]
        idle = np.arange(store.length)
        for column in (c for c in self.columns if c not in path_columns):
            if len(idle) == store.length:
                codes, names = self._few_labels(column)
            else:
                codes, names = _labels(*_encoded(self._cells(column).take(idle)))
            idle = idle[np.array([name in ("", column) for name in names], np.bool_)[codes]]
            if not len(idle):
                break
        if len(idle) == store.length:
            raise InputError(f"{name} has no rows below its header. Add the results.")
        if len(idle):
            self._rows, self._known = np.delete(np.arange(store.length), idle), {}

    def __len__(self) -> int:
        return self._store.length if self._rows is None else len(self._rows)

    def only(self, kept: Flags) -> "Sheet":
        if kept.all():
            return self
        part = copy(self)
        part._rows = np.flatnonzero(kept) if self._rows is None else self._rows[kept]
        part._known = {}
        return part

    def matches(self, name: str) -> list[str]:
        """The columns that a name may mean: in any letter case, and by the end of a dotted path."""
        typed = clean(str(name))
        if typed in self._store.pieces:
            return [typed]
        paths = {column: f".{column.casefold()}" for column in self.columns}
        typed = f".{typed.casefold()}"
        found = [c for c, path in paths.items() if path == typed]
        return found or [c for c, path in paths.items() if path.endswith(typed)]

    def find(self, name: str) -> str:
        """The header's own spelling of a column. The error lists the columns that there are."""
        found = self.matches(name)
        if not found and "." in str(name):  # It may start with the lists that lead to the rows.
            found = [c for c in self.columns if str(name).endswith(f".{c}")]
        if not found:
            raise InputError(f"{self.name} has no column {name!r}. {self.seen()}")
        found += [found[0] + AGAIN] if found[0] + AGAIN in self._store.pieces else []
        if len(found) > 1:
            raise InputError(
                f"{self.name} has {len(found)} columns named {name!r}: {listing(found)}. Rename "
                "one, or give its whole name."
            )
        return found[0]

    def seen(self) -> str:
        """A sentence for messages: `Its columns are: a, b.`"""
        return f"Its columns are: {listing(self.columns, 40)}."

    def where(self, *rows: int) -> str:
        """`runs.csv, lines 2 and 4`, as an editor counts them."""
        by_file: dict[tuple[str, str], list[str]] = {}
        for row in rows[:6]:
            file, unit, place = self._store.place(row if self._rows is None else self._rows[row])
            by_file.setdefault((file, unit), []).append(place)
        if len(rows) > 6:
            by_file[file, unit].append(f"{len(rows) - 6:,} more")
        return "; ".join(
            f"{file}, {unit}s {', '.join(rest)} and {last}" if rest else f"{file}, {unit} {last}"
            for (file, unit), (*rest, last) in by_file.items()
        )

    @_remembered
    def labels(self, column: str) -> Labels:
        """A column as it was typed: `NA` and `007` stay what they are."""
        return _labels(*self._encoded(column))

    def text(self, column: str, row: int) -> str:
        return _labels(*_encoded(self._cells(column)[row : row + 1])).names[0]

    def codes(self, column: str) -> Rows:
        """Numbers from 0 that are equal where the cells are. Quick for a million seeds."""
        codes, values = self._encoded(column)
        return codes if len(values) > _MOST_CLEANED else self.labels(column).codes

    def blank(self, column: str) -> Flags:
        codes, names = self._few_labels(column)
        return codes == names.index("") if "" in names else np.zeros(len(self), np.bool_)

    def numbers(self, column: str) -> Floats:
        """A column as finite floats, with NaN for an empty cell, a dash, `NA` and the like.

        A column in which every number has a percent sign is read in percent. Any other text
        raises an `InputError` that names its line and value.
        """
        values = self.parsed_numbers(column)
        if values is None or np.isinf(values).any():
            codes, names = self.labels(column)
            if all(text.endswith("%") or is_missing(text) for text in names):
                names = [text.removesuffix("%").strip() for text in names]
            mark = self.decimal_mark(column)
            read = ("nan" if is_missing(t) else plain_number(t, mark) or "inf" for t in names)
            values = np.array(list(map(float, read)))[codes]
            if len(bad := np.flatnonzero(np.isinf(values))):
                raise InputError(
                    f"{self.where(bad[0])}, column {column}: "
                    f"{cells.why_no_number(names[codes[bad[0]]])}. Mend the cell."
                )
        return values

    @_remembered
    def parsed_numbers(self, column: str) -> Floats | None:
        """The column, if it holds only numbers that need no interpreting, and NaN for the rest."""
        values = self._cells(column)
        if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
            return values.cast(pa.float64(), safe=False).to_numpy()
        mark = self.decimal_mark(column)
        texts = values.cast(pa.large_string())
        if mark != "." and pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        if mark == ",":
            texts = pc.replace_substring(texts, ",", ".")
        with suppress(pa.ArrowInvalid):
            return texts.cast(pa.float64()).to_numpy()
        texts = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
        with suppress(pa.ArrowInvalid):
            is_nothing = pc.is_in(texts, pa.array(cells.NOTHING, texts.type))
            return pc.if_else(is_nothing, None, texts).cast(pa.float64()).to_numpy()
        return None

    def has_decimals(self, column: str) -> bool:
        """Whether whole numbers are written as 1.00, or stored as floats."""
        is_float = pa.types.is_floating(self._cells(column).type)
        return is_float or any(set(text) & set(".,") for text in self.first_values(column))

    def is_numeric(self, column: str) -> bool:
        """Whether most of the distinct values among a column's first are numbers."""
        texts = self.first_values(column)
        return 2 * sum(bool(plain_number(t.rstrip("% "), ".")) for t in texts) > len(texts)

    @_remembered
    def first_values(self, column: str) -> list[str]:
        """The distinct values of a column's first rows: a quick look at what it holds."""
        values = self._cells(column)
        first = values[:SAMPLE_ROWS].drop_null()
        first = first if len(first) else values.drop_null()[:SAMPLE_ROWS]
        return [text for text in _labels(*_encoded(first)).names if not is_missing(text)]

    def first_numbers(self, column: str) -> list[float]:
        """The same as numbers, with 9 for 9/10."""
        mark = self.decimal_mark(column)
        return [float(n) for t in self.first_values(column) if (n := cells.leading_number(t, mark))]

    def first_cell(
        self, columns: list[str], test: Callable[[str], bool]
    ) -> tuple[str, str, str] | None:
        """The place, column and text of a cell that is not missing and passes the test."""
        for column in columns:
            codes, names = self.labels(column)
            for code, text in enumerate(names):
                if not is_missing(text) and test(text):
                    return (
                        f"{self.where(int(np.argmax(codes == code)))}, column {column}",
                        column,
                        text[:40],
                    )
        return None

    def last_values(self, column: str) -> list[str]:
        return _labels(*_encoded(self._cells(column)[-SAMPLE_ROWS:])).names

    def decimal_mark(self, column: str) -> str:
        """The `mark` with which `cells.plain_number` reads this column's labels."""
        marks = self._store.marks
        return cells.decimal_mark(self.first_values(column)) or (
            "" if len(marks) > 1 else min(marks)
        )

    def _few_labels(self, column: str) -> Labels:
        """Labels that are right for blanks and the header, without a name for each of a million."""
        codes, values = self._encoded(column)
        if len(values) <= _MOST_CLEANED:
            return self.labels(column)
        texts = pc.utf8_trim_whitespace(values.cast(pa.large_string()).fill_null(""))
        kinds = pc.index_in(texts, pa.array(["", column], texts.type)).fill_null(2)
        return Labels(kinds.to_numpy()[codes], ["", column, f"not {column}"])

    @_remembered
    def _cells(self, column: str) -> pa.ChunkedArray:
        values = self._store.column(column)
        return values if self._rows is None else values.take(self._rows)

    @_remembered
    def _encoded(self, column: str) -> tuple[Rows, pa.Array]:
        return _encoded(self._cells(column))


def _encoded(values: pa.ChunkedArray) -> tuple[Rows, pa.Array]:
    """Codes in order of first appearance, and the value of each."""
    if not len(values):
        return np.zeros(0, np.intp), pa.array([], pa.string())
    if pa.types.is_dictionary(values.type):
        coded = values.combine_chunks()
        codes, used = pd.factorize(coded.indices.cast(pa.int32()).fill_null(-1).to_numpy())
        return codes, coded.dictionary.take(pa.array(used, mask=used < 0))
    is_text = values.type in ("string", "large_string")
    is_long_text = is_text and len(values) >= _MOST_CLEANED and not values.null_count
    if is_long_text and (found := _encoded_without_hashing(values)):
        return found
    parts = values.dictionary_encode(null_encoding="encode").chunks
    codes = np.concatenate([part.indices.to_numpy() for part in parts], dtype=np.intp)
    return codes, parts[-1].dictionary


def _encoded_without_hashing(texts: pa.ChunkedArray) -> tuple[Rows, pa.Array] | None:
    """Quicker ways for the usual columns: labels as a loop writes them, outcomes and seeds."""
    head = texts[:_MOST_CLEANED]
    if np.mean(_changes(head)) < 0.1:
        is_new = _changes(texts)
        codes, used = _encoded(texts.filter(pa.array(is_new)))
        return codes.repeat(np.diff(np.flatnonzero(is_new), append=len(texts))), used
    if pc.min_max(pc.binary_length(texts)).as_py() == {"min": 1, "max": 1}:
        letters = np.frombuffer(pa.concat_arrays(texts.chunks).buffers()[2], np.uint8, len(texts))
        codes, used = _encoded(pa.chunked_array([letters]))
        return codes, pa.array(map(chr, used.to_pylist()), texts.type)
    if texts.type == "string" and len(head.unique()) == _MOST_CLEANED:
        with suppress(pa.ArrowInvalid):
            numbers = texts.cast(pa.int64()).to_numpy()
            if pc.sum(pc.starts_with(texts, "0")).as_py() == np.sum(numbers == 0):
                codes, used = pd.factorize(numbers)
                return codes, pa.array(used)
    return None


def _changes(texts: pa.ChunkedArray) -> Flags:
    """The cells that differ from the one above, and the first."""
    return np.append(True, pc.not_equal(texts[1:], texts[:-1]).to_numpy())


def _labels(codes: Rows, values: pa.Array) -> Labels:
    typed = values if pa.types.is_boolean(values.type) else values.cast(pa.large_string())
    merged: dict[str, int] = {}
    texts = ("" if value is None else clean(str(value)) for value in typed.to_pylist())
    new = np.array([merged.setdefault(text, len(merged)) for text in texts], np.intp)
    return Labels(codes if len(merged) == len(new) else new[codes], list(merged))
