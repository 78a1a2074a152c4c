"""A user's table, however it was saved, as named columns of labels or of numbers."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.errors import InputError
from tablegen.basics.files import PathLike, opened_input
from tablegen.reading import sources
from tablegen.reading.cells import (
    SAMPLE_ROWS,
    decimal_mark,
    is_missing,
    plain_number,
    why_no_number,
)

MOST_BYTES = 2 * 10**9

Source = PathLike | pd.DataFrame


class Labels(NamedTuple):
    """A column of text: row i holds `names[codes[i]]`. An empty cell has the name ""."""

    codes: NDArray[np.intp]
    names: list[str]  # distinct, without padding, in order of first appearance


class Sheet:
    """The rows below the header, less those that are empty or repeat the header.

    Rows count from 0 to `len(sheet) - 1`. Every method takes a column's name in any letter case.

    Attributes
    ----------
    name : str
        What messages call the source: the path, "standard input" or "the DataFrame".
    columns : tuple of str
        The header without padding. A column with cells but no name is called "column 3".
    distinct : dict
        The place of each column whose name no other has.
    """

    def __init__(self, name: str, grid: sources.Grid) -> None:
        self.name = name
        self._grid = grid
        self._labels: dict[int, Labels] = {}
        header = [_clean(text) for text in grid.header]
        self._kept = _rows_with_data(grid.frame, header)
        positions = [i for i, n in enumerate(header) if n or grid.frame[i].notna().any()]
        self.columns = tuple(header[i] or f"column {i + 1}" for i in positions)
        uses = Counter(self.columns)
        pairs = zip(self.columns, positions, strict=True)
        self.distinct = {column: i for column, i in pairs if uses[column] == 1}
        if not len(self):
            raise InputError(f"{name} has no rows below its header. Add the results.")

    def __len__(self) -> int:
        return len(self._kept)

    def find(self, name: str) -> str:
        """The header's own spelling of a column. The error lists the columns that there are."""
        typed = _clean(str(name))
        if typed in self.distinct:
            return typed
        found = [c for c in self.columns if c == typed]
        found = found or [c for c in self.columns if c.casefold() == typed.casefold()]
        if len(found) > 1:
            raise InputError(f"{self.name} has {len(found)} columns named {typed!r}. Rename one.")
        if not found:
            raise InputError(f"{self.name} has no column {typed!r}. {self.seen()}")
        return found[0]

    def seen(self) -> str:
        """A sentence for messages: `Its columns are: a, b.`"""
        return f"Its columns are: {listing(self.columns, 40)}."

    def where(self, *rows: int) -> str:
        """`line 7` or `lines 2 and 4`, as an editor counts them; `row` where there are no lines."""
        places = [str(self._grid.place(int(self._kept[row]))) for row in rows[:6]]
        if len(rows) == 1:
            return f"{self._grid.unit} {places[0]}"
        last = f"{len(rows) - 6:,} more" if len(rows) > 6 else places.pop()
        return f"{self._grid.unit}s {', '.join(places)} and {last}"

    def labels(self, column: str) -> Labels:
        """A column as it was typed: `NA` and `007` stay what they are."""
        position = self._position(column)
        if position not in self._labels:
            cells = self._grid.frame[position]
            if self._grid.as_typed and not isinstance(cells.dtype, pd.CategoricalDtype):
                cells = self._grid.as_typed(position)
            self._labels[position] = _labels(self._rows_of(cells))
        return self._labels[position]

    def groups(self, column: str) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Codes that are equal where the values are, and which cells are empty.

        For a million distinct integers, such as seeds, this is far quicker than `labels`.
        """
        cells = self._grid.frame[self._position(column)]
        if cells.dtype.kind in "iu":
            cells = self._rows_of(cells)
            return pd.factorize(cells, use_na_sentinel=False)[0], cells.isna().to_numpy()
        codes, names = self.labels(column)
        return codes, codes == (names.index("") if "" in names else -1)

    def numbers(self, column: str) -> NDArray[np.float64]:
        """A column as finite floats, with NaN for an empty cell, a dash, `NA` and the like.

        A column in which every number has a percent sign is read in percent. Any other text
        raises an `InputError` that names its line and value.
        """
        if (values := self.parsed_numbers(column)) is not None:
            return values
        codes, names = self.labels(column)
        if all(text.endswith("%") or is_missing(text) for text in names):
            names = [text.removesuffix("%").strip() for text in names]
        mark = self.decimal_mark(column)
        values = np.full(len(names), np.nan)
        for code, text in enumerate(names):
            if not is_missing(text):
                values[code] = float(plain_number(text, mark) or "inf")
                if abs(values[code]) == np.inf:
                    raise InputError(
                        f"{self.name}, {self.where(int(np.argmax(codes == code)))}, column "
                        f"{self.find(column)}: {why_no_number(text)}. Mend the cell, or empty it."
                    )
        return values[codes]

    def parsed_numbers(self, column: str) -> NDArray[np.float64] | None:
        """The column, if it came as finite numbers with no text to interpret."""
        cells = self._grid.frame[self._position(column)]
        if cells.dtype.kind in "iu" or (cells.dtype.kind == "f" and len(self._grid.mark) == 1):
            values = self._rows_of(cells).to_numpy(float, na_value=np.nan)
            if not np.isinf(values).any():
                return values
        return None

    def is_numeric(self, column: str) -> bool:
        """Whether most of the distinct values among a column's first are numbers."""
        texts = self.first_values(column)
        return 2 * sum(bool(plain_number(t.rstrip("% "), ".")) for t in texts) > len(texts)

    def first_values(self, column: str) -> list[str]:
        """The distinct values of a column's first rows: a quick look at what it holds."""
        cells = self._grid.frame[self._position(column)].iloc[self._kept[:SAMPLE_ROWS]]
        return [text for text in _labels(cells).names if not is_missing(text)]

    def outer_texts(self, column: str) -> list[str]:
        """The distinct values of the first and last rows, unless the column came as numbers."""
        cells = self._grid.frame[self._position(column)]
        if cells.dtype.kind != "O":
            return []
        return _labels(cells.iloc[np.r_[self._kept[:SAMPLE_ROWS], self._kept[-SAMPLE_ROWS:]]]).names

    def leave_out(self, rows: NDArray[np.intp]) -> None:
        self._kept = np.delete(self._kept, rows)
        self._labels.clear()

    def decimal_mark(self, column: str) -> str:
        """The `mark` with which `cells.plain_number` reads this column's labels."""
        return decimal_mark(self.labels(column).names[:SAMPLE_ROWS]) or self._grid.mark

    def _position(self, column: str) -> int:
        return self.distinct[self.find(column)]

    def _rows_of(self, cells: pd.Series) -> pd.Series:
        return cells if len(cells) == len(self) else cells.iloc[self._kept]


def read_sheet(source: Source, encoding: str | None = None, worksheet: str | None = None) -> Sheet:
    """Read a table as people save it.

    Title rows, empty rows, padding, semicolons and decimal commas make no difference.

    Parameters
    ----------
    source : path or DataFrame
        CSV, TSV, .xlsx or JSON Lines, told apart by content. "-" is standard input.
    encoding : str, optional
        The code page (`--encoding`), for text that is not UTF-8, UTF-16 or Windows-1252.
    worksheet : str, optional
        The worksheet (`--sheet`), for a workbook that has several.

    Examples
    --------
    >>> sheet = read_sheet(pd.DataFrame({"Group": ["a", "b", "a"], "y": ["1,5", "-", "2"]}))
    >>> sheet.labels("group")
    Labels(codes=array([0, 1, 0]), names=['a', 'b'])
    >>> sheet.numbers("Y")
    array([1.5, nan, 2. ])
    """
    if isinstance(source, pd.DataFrame):
        return Sheet("the DataFrame", sources.from_frame(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a path or a pandas DataFrame, not a {type(source).__name__}.")
    name = "standard input" if source == "-" else os.fspath(source)
    return Sheet(name, sources.from_bytes(_content(source, name), name, encoding, worksheet))


def listing(names: Iterable[str], most: int = 8) -> str:
    """`a, b, c`, cut short when there are many."""
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def _content(path: PathLike, name: str) -> bytes:
    with opened_input(path) as stream:
        size = os.fstat(stream.fileno()).st_size if path != "-" else 0
        parts: list[bytes] = []
        # A pipe has no size, and `read` sets aside as much memory as it is asked for.
        while size <= MOST_BYTES and (part := stream.read(max(size, 2**20))):
            parts.append(part)
            size = sum(map(len, parts))
    if size > MOST_BYTES:
        raise InputError(
            f"{name} is past the limit of {MOST_BYTES / 1e9:g} GB. Keep only the columns needed."
        )
    return b"".join(parts)


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.strip("\ufeff\u200b").split()))


def _labels(cells: pd.Series) -> Labels:
    try:
        codes, values = pd.factorize(cells, use_na_sentinel=False)
    except TypeError:  # Lists in cells.
        codes, values = pd.factorize(cells.astype(str), use_na_sentinel=False)
    texts = [
        "" if empty else str(v).removesuffix(".0") if isinstance(v, float) else _clean(str(v))
        for v, empty in zip(values.tolist(), pd.isna(values), strict=True)
    ]
    merged, names = pd.factorize(np.array(texts, object))
    return Labels(codes if len(names) == len(texts) else merged[codes], names.tolist())


def _rows_with_data(frame: pd.DataFrame, header: list[str]) -> NDArray[np.intp]:
    """Leave out empty rows, and the header where files were joined end to end."""
    idle = np.arange(len(frame))
    # Columns of free text go last, when there is usually no row left to look at.
    free_text = [t.kind == "O" and t != "category" for t in frame.dtypes]
    for i in sorted(range(len(header)), key=free_text.__getitem__):
        cells = frame[i] if len(idle) == len(frame) else frame[i].iloc[idle]
        if cells.dtype.kind != "O":
            idle = idle[cells.isna().to_numpy()]
        else:
            codes, names = _labels(cells)
            idle = idle[np.array([name in ("", header[i]) for name in names], np.bool_)[codes]]
    return np.delete(np.arange(len(frame)), idle)
