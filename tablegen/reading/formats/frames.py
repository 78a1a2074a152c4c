"""Tables whose columns have types: Parquet, and the frames of pandas, Polars and Arrow."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tablegen.basics.errors import InputError
from tablegen.reading.formats.chunk import BLOCK, Chunk, Piece, Request, as_array, column_names
from tablegen.reading.formats.records import records_chunk


def is_frame(source: object) -> bool:
    return isinstance(source, pd.DataFrame | pd.Series) or hasattr(source, "__arrow_c_stream__")


def read_frame(frame: Any, name: str, request: Request) -> Iterator[Chunk]:
    """A pandas index that has a name, or holds text, counts as a column."""
    if hasattr(frame, "to_frame") and not hasattr(frame, "columns"):  # a Series
        frame = frame.to_frame()
    if not isinstance(frame, pd.DataFrame):
        yield from _batches(pa.table(frame).to_batches(), 0, name, request)
        return
    index = frame.index
    names = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    columns: list[Any] = [frame.iloc[:, i] for i in range(len(names))]
    for level in reversed(range(index.nlevels)):
        values = index.get_level_values(level)
        if values.name is not None or values.dtype.kind not in "iu":
            names.insert(0, "" if values.name is None else str(values.name))
            columns.insert(0, values)
    places = index.to_numpy() if index.nlevels == 1 and index.is_unique else np.arange(len(frame))
    cells = zip(column_names(names), columns, strict=True)
    yield Chunk(places, {column: Piece(as_array(values)) for column, values in cells}, "row")


def read_parquet(stream: IO[bytes], name: str, request: Request) -> Iterator[Chunk]:
    from pyarrow.parquet import ParquetFile

    try:
        about = ParquetFile(stream).metadata
        groups = [about.row_group(i) for i in range(about.num_row_groups)]
        size = sum(group.total_byte_size for group in groups)
        # Labels stay as the codes that the file holds, and never become a million strings.
        first = [groups[0].column(i) for i in range(about.num_columns)] if groups else []
        labels = [c.path_in_schema for c in first if c.total_uncompressed_size < 4 * c.num_values]
        file = ParquetFile(
            stream, metadata=about, read_dictionary=labels, buffer_size=BLOCK, pre_buffer=False
        )
        rows = min(1 + 4 * BLOCK * about.num_rows // (size + 1), 2**20)
        yield from _batches(file.iter_batches(rows, use_threads=False), 1, name, request)
    except pa.ArrowException as error:
        raise InputError(f"Cannot read {name} as Parquet ({error}). Write it again.") from None


def _batches(batches: Iterable[Any], row: int, name: str, request: Request) -> Iterator[Chunk]:
    for batch in batches:
        places = np.arange(row, row := row + len(batch))
        if any(pa.types.is_nested(kind) for kind in batch.schema.types):
            yield records_chunk(batch.to_pylist(), places, "row", name, request)
        else:
            cells = zip(column_names(batch.schema.names), map(Piece, batch.columns), strict=True)
            yield Chunk(places, dict(cells), "row")
