"""Bytes of a file in, a `Grid` of cells out: delimited text, Excel, JSON Lines or a DataFrame."""

import csv
import json
import logging
import re
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from io import BytesIO, TextIOWrapper
from itertools import islice, zip_longest
from typing import Any

import pandas as pd

from tablegen.basics.errors import InputError
from tablegen.reading.cells import (
    SAMPLE_ROWS,
    decimal_mark,
    has_two_readings,
    is_missing,
    plain_number,
)
from tablegen.reading.workbook import worksheet_text

_DELIMITERS = "\t;,|"
_ENCODINGS = ["utf-8", "windows-1252", "utf-16le", "utf-16be"]  # the last two by their mark

_log = logging.getLogger("tablegen")

Sample = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Grid:
    """The cells below the header, empty rows included. The frame's columns are 0, 1, 2…"""

    header: list[str]
    frame: pd.DataFrame
    place: Callable[[int], object]  # the line of a row, as its user counts it
    unit: str = "line"
    mark: str = "."  # see `cells.decimal_mark`
    as_typed: Callable[[int], pd.Series] | None = None  # a column that was parsed as numbers


def from_bytes(data: bytes, name: str, encoding: str | None, worksheet: str | None) -> Grid:
    """Read a file by its content, so that its ending does not matter and a pipe needs none."""
    if data.startswith(b"PK\x03\x04"):
        return _delimited(worksheet_text(data, name, worksheet), name, "row")
    if worksheet is not None:
        raise InputError(f"{name} is no .xlsx workbook, so it has no worksheets. Drop --sheet.")
    data = _as_utf8(data, name, encoding)
    if re.match(rb'([#/`].*\n)*\s*(\[\s*)?\{\s*"', data):
        return _json_lines(data, name)
    return _delimited(data, name, "line")


def from_frame(frame: pd.DataFrame) -> Grid:
    """An index that has a name, or holds text, counts as a column."""
    index = frame.index
    names = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    columns = [frame.iloc[:, i].array for i in range(len(names))]
    for level in reversed(range(index.nlevels)):
        values = index.get_level_values(level)
        if values.name is not None or values.dtype.kind not in "iu":
            names.insert(0, "" if values.name is None else str(values.name))
            columns.insert(0, values.array)
    cells = pd.DataFrame(dict(enumerate(columns)), copy=False)
    by_label = index.is_unique and index.nlevels == 1
    return Grid(names, cells, lambda row: index[row] if by_label else row, "row")


def _as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    from bs4.dammit import UnicodeDammit

    if encoding is None:
        read = UnicodeDammit(data, user_encodings=_ENCODINGS[:2])
        fits = read.original_encoding in _ENCODINGS and not read.contains_replacement_characters
        text = (read.unicode_markup or "") if fits or not data else "\0"
    else:
        try:
            text = data.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"Cannot read {name} as {encoding}: {error}. Mend --encoding."
            ) from None
    if "\0" in text:
        raise InputError(
            f"{name} is neither an .xlsx workbook nor text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as CSV or .xlsx, or name its code page with --encoding."
        )
    return text.lstrip("\ufeff").encode()


def _records(data: bytes, delimiter: str) -> Any:
    text = TextIOWrapper(BytesIO(data), "utf-8", newline="")
    return csv.reader(text, delimiter=delimiter, skipinitialspace=True)


def _sample(data: bytes, delimiter: str) -> Sample:
    """The first rows that hold anything, each with the line on which it ends."""
    reader = _records(data, delimiter)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    try:
        return list(islice(((line, row) for line, row in rows if any(row)), SAMPLE_ROWS))
    except csv.Error:  # A quotation mark left open; pandas will say where.
        return []


def _regularity(sample: Sample) -> float:
    """The share of rows that have the usual number of cells, if that is more than one."""
    widths = Counter(len(row) for _, row in sample if len(row) > 1)
    return max(widths.values()) / len(sample) if 2 * widths.total() >= len(sample) > 0 else 0


def _header_index(rows: list[list[str]]) -> int:
    """The first row that reaches as far to the right as most do. Rows above it are titles."""
    reaches = [max(i for i, cell in enumerate(row) if cell) for row in rows]
    counts = Counter(reaches)
    usual = max(counts, key=lambda reach: (counts[reach], reach))
    index = next(i for i, reach in enumerate(reaches) if reach >= usual)

    def has_number(row: list[str]) -> bool:
        return any(plain_number(cell, ".") for cell in row)

    # Numbers right below several names are data with too many cells, not a header.
    if index and has_number(rows[index]) and sum(map(bool, rows[index - 1])) > 1:
        return index - 1
    # Where most rows end after their first cell, a title reaches as far as they do.
    if not usual and len(rows) > 2 and not reaches[0] and reaches[1] and not has_number(rows[1]):
        return 1
    return index


def _delimiter(samples: dict[str, Sample]) -> str:
    # Below a header with no comma, 1,5 is one number, even where a row has no other cell.
    if len(rows := [row for _, row in samples[";"]]) > 1 and "," not in "".join(rows[0]):
        cells = [cell for row in rows[1:] for cell in row if not is_missing(cell)]
        if cells and all(plain_number(cell, ",") for cell in cells) and "," in "".join(cells):
            return ";"
    return max(samples, key=lambda d: _regularity(samples[d]) or (d == ",") * 1e-9)


def _decimal_mark(rows: list[list[str]], delimiter: str) -> str:
    """The mark that the cells prove; or else a point, unless something speaks against it."""
    cells = {cell for row in rows for cell in row}
    if proved := decimal_mark(cells):
        return proved
    if delimiter == ";" or any(has_two_readings(cell, ",") for cell in cells):
        return ""
    # Tabs are used with either mark, and 1.200 beside 950 looks like thousands.
    for column in zip_longest(*rows, fillvalue="") if delimiter == "\t" else ():
        padded = (has_two_readings(cell, ".") and cell.endswith("0") for cell in column)
        if any(padded) and any(cell.lstrip("0").isdigit() for cell in column):
            return ""
    return "."


def _delimited(data: bytes, name: str, unit: str) -> Grid:
    samples = {d: _sample(data, d) for d in _DELIMITERS if d in ",;" or d.encode() in data[:65536]}
    delimiter = _delimiter(samples)
    sample = samples[delimiter]
    if not sample:
        cause = "has a quotation mark that is never closed" if b'"' in data else "is empty"
        raise InputError(f"{name} {cause}. It needs a header row, and rows of results below.")
    start = _header_index([row for _, row in sample])
    header_line, header = sample[start]
    rows = [row for _, row in sample[start + 1 :]]
    if start:
        _log.info(f"{name}: the header is on {unit} {header_line}; what is above it is left out.")
    mark = _decimal_mark(rows, delimiter)
    width = max(len(row) for row in [header, *rows])
    above = TextIOWrapper(BytesIO(data), "utf-8", newline="")
    offset = sum(len(line.encode()) for line in islice(above, header_line))
    # Categories are quick for a column of few values, and very slow for a million. A first row of
    # text, dropped again, stops pandas 3.1 from turning the category 007 into 7.
    few = [i for i in range(width) if len({"".join(row[i : i + 1]) for row in rows}) < 400]
    lead = (delimiter.join("x" if i in few else "0" for i in range(width)) + "\n").encode()

    def parse(**options: Any) -> pd.DataFrame:
        stream = BytesIO(lead + memoryview(data)[offset:])
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                cells = pd.read_csv(
                    stream,
                    sep=delimiter,
                    names=range(width),
                    index_col=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    keep_default_na=False,
                    na_values=[""],
                    decimal="," if mark == "," else ".",
                    **options,
                )
        except pd.errors.ParserError as error:
            row = int((re.findall(r"(?:line|row) (\d+)", str(error)) or [0])[0])
            if "EOF" in str(error):
                raise InputError(
                    f"{name}, line {place(row - 1)}: a quotation mark is never closed. Close it."
                ) from None
            raise too_long(row - 2) from None
        return cells.iloc[1:].reset_index(drop=True)

    @cache
    def starts() -> list[int]:
        reader = _records(data, delimiter)
        ends: list[int] = []
        with suppress(csv.Error):
            ends.extend(reader.line_num for _ in reader)
        return [end + 1 for end in ends if end >= header_line]

    def place(row: int) -> int:
        # Only a quoted cell can span lines.
        return starts()[min(row, len(starts()) - 1)] if quoted else header_line + 1 + row

    def too_long(row: int) -> InputError:
        return InputError(
            f"{name}, {unit} {place(row)} has more cells than the {len(header)} of the header. "
            f"Name every column, and put quotation marks round a cell that holds {delimiter!r}."
        )

    quoted = b'"' in data
    frame = parse(dtype=dict.fromkeys(few, "category"))
    for extra in range(len(header), width):
        if (filled := frame[extra].dropna()).size:
            raise too_long(filled.index[0])
    return Grid(header, frame, place, unit, mark, lambda i: parse(usecols=[i], dtype=object)[i])


def _json_lines(data: bytes, name: str) -> Grid:
    """An object on each line, or one array of objects. Nested keys are joined by dots."""
    is_array = data.lstrip().startswith(b"[")
    lines = [data] if is_array else [line.strip() or b"{}" for line in data.splitlines()]
    try:
        records = json.loads(data if is_array else b"[" + b",\n".join(lines) + b"]")
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno} is not JSON: {error.msg}. Give one object on each line."
        ) from None
    unit = "record" if is_array or len(records) != len(lines) else "line"
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{name}, {unit} {number} is not a JSON object. Mend or remove it.")
    if any(isinstance(v, dict) for record in records[:SAMPLE_ROWS] for v in record.values()):
        frame = pd.json_normalize(records)
    else:
        frame = pd.DataFrame(records, dtype=object)
    header = list(frame.columns)
    return Grid(header, frame.set_axis(range(len(header)), axis=1), lambda row: row + 1, unit)
