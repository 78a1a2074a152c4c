"""The chunks of one or many files, gathered into columns."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from tablegen.basics.errors import InputError
from tablegen.reading.cells import SAMPLE_ROWS, clean, plain_number
from tablegen.reading.formats.chunk import MOST_COLUMNS, Chunk, Piece, as_text

MOST_ROWS = 10**8
SPARE_BYTES = 50 * 10**6  # what the columns that no option names may take before they are thinned

_LONG_TEXT = 32  # bytes a cell


class _Part(NamedTuple):
    start: int
    file: str
    unit: str
    places: np.ndarray


class Store:
    """`is_wanted` says which columns must be kept whole."""

    def __init__(self, is_wanted: Callable[[str], bool]) -> None:
        self.length = 0
        self.marks: set[str] = set()
        self.pieces: dict[str, list[tuple[int, Piece]]] = defaultdict(list)
        self.thinned: dict[str, Callable[[pa.Array], pa.Array]] = {}
        self._is_wanted = is_wanted
        self._parts: list[_Part] = []
        self._spare = 0

    def add(self, file: str, chunks: Iterable[Chunk]) -> set[str]:
        """Returns the file's columns."""
        columns = set()
        for chunk in chunks:
            for name, (values, rows) in chunk.cells.items():
                columns.add(name := clean(as_text(name)))
                values = self.thinned.get(name, _plain)(values)
                self.pieces[name].append((self.length, Piece(values, rows)))
                self._spare += 0 if self._is_wanted(name) else values.get_total_buffer_size()
            self._parts.append(_Part(self.length, file, chunk.unit, chunk.places))
            self.marks.add(chunk.mark)
            self.length += len(chunk.places)
            if self.length > MOST_ROWS or len(self.pieces) > MOST_COLUMNS:
                raise InputError(
                    f"{file} takes the data past the limit of {MOST_ROWS:,} rows or "
                    f"{MOST_COLUMNS:,} columns. Keep only what is needed."
                )
            if self._spare > SPARE_BYTES:
                self._thin()
        return columns

    def place(self, row: int) -> tuple[str, str, str]:
        """A row's file, its unit (line, row or record) and its number there."""
        part = self._parts[bisect_right(self._parts, row, key=lambda part: part.start) - 1]
        return part.file, part.unit, str(part.places[row - part.start])

    def filled(self, name: str) -> int:
        return sum(len(piece.values) - piece.values.null_count for _, piece in self.pieces[name])

    def column(self, name: str) -> pa.ChunkedArray:
        """A cell for each row. Pieces of different types all become text."""
        pieces = [(at, p) for at, p in self.pieces[name] if p.values.null_count < len(p.values)]
        arrays = [piece.values for _, piece in pieces] or [pa.array([], pa.string())]
        if len({array.type for array in arrays}) > 1:
            arrays = [array.cast(pa.large_string()) for array in arrays]
        cells = pa.chunked_array(arrays)
        if len(cells) == self.length and all(piece.rows is None for _, piece in pieces):
            return cells
        index, taken = np.full(self.length, -1), 0
        for start, (values, rows) in pieces:
            own = np.arange(len(values))
            index[start + (own if rows is None else rows)] = taken + own
            taken += len(values)
        return cells.take(pa.array(index, mask=index < 0))

    def _thin(self) -> None:
        """Of long text, keep which cells are equal. Of many measurements, keep the names."""
        self._spare = 0
        for name, pieces in self.pieces.items():
            if name in self.thinned or self._is_wanted(name):
                continue
            arrays = [piece.values for _, piece in pieces]
            first = set(map(str, arrays[0][:SAMPLE_ROWS].to_pylist()))
            fractions = sum("." in text and bool(plain_number(text, ".")) for text in first)
            if sum(array.nbytes for array in arrays) > _LONG_TEXT * sum(map(len, arrays)):
                self.thinned[name] = _digests
            elif len(self.pieces) > 4 and 2 * fractions > min(len(arrays[0]), SAMPLE_ROWS):
                self.thinned[name] = lambda values: pa.nulls(len(values))
            else:
                continue
            pieces[:] = [(at, Piece(self.thinned[name](p.values), p.rows)) for at, p in pieces]


def _plain(values: pa.Array) -> pa.Array:
    """Numbers, truth values, text, or codes for one of those."""
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    kind = values.type
    if pa.types.is_dictionary(kind):
        return pa.DictionaryArray.from_arrays(values.indices, _plain(values.dictionary))
    if pa.types.is_integer(kind) or kind in ("string", "bool", "double", "float", "null"):
        return values
    try:
        return values.cast(pa.large_string())
    except pa.ArrowException:
        return pa.array(
            [None if v is None else as_text(v) for v in values.to_pylist()], pa.string()
        )


def _digests(values: pa.Array) -> pa.Array:
    texts = _plain(values).cast(pa.large_string()).fill_null("").to_numpy(zero_copy_only=False)
    return pa.array(pd.util.hash_array(texts, categorize=False))
