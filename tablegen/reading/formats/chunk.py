"""Some rows of a file, column by column: what the reader of each format gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

BLOCK = 2**21  # characters of text in a chunk
MOST_COLUMNS = 100_000
AGAIN = " (again)"  # marks a column whose name an earlier one has

Rows = NDArray[np.intp]


class Piece(NamedTuple):
    values: pa.Array
    rows: Rows | None = None  # those that have a value, if not all do


class Chunk(NamedTuple):
    places: NDArray[Any]  # the line of each row, as its user counts it
    cells: dict[str, Piece]
    unit: str = "line"
    mark: str = "."  # see `cells.decimal_mark`


@dataclass
class Request:
    """What the user said about the files, and what the first files teach about the rest."""

    encoding: str | None = None
    sheet: str | None = None
    records: str | None = None
    named: str = ""  # the options that name columns, as one text in lower case
    is_result: Callable[[str], bool] = lambda column: False
    is_nested: bool = False  # whether the rows were chosen by `is_result`
    dialects: dict[str, Any] = field(default_factory=dict)  # by a file's first line


def column_names(header: Iterable[str]) -> list[str]:
    """Distinct names. A column without one is called "column 3"."""
    names: dict[str, None] = {}
    for position, text in enumerate(header, 1):
        name = text if text.strip("\ufeff\u200b \t") else f"column {position}"
        while name in names:
            name += AGAIN
        names[name] = None
    return list(names)


def as_array(values: Any) -> pa.Array:
    """Values of one plain type keep it. Any others become text, so that no digit is lost."""
    try:
        array = pa.array(values, from_pandas=True)
        if not pa.types.is_nested(array.type):
            return array
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        pass
    import pandas as pd

    texts = (None if pd.isna(value) is True else as_text(value) for value in values)
    return pa.array(texts, pa.string())


def as_text(value: object) -> str:
    """Half an emoji, which JSON allows and UTF-8 does not, is spelled out."""
    return str(value).encode(errors="backslashreplace").decode()
