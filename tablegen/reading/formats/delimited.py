"""CSV, TSV and the like, with every cell as it was typed."""

import csv
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from tablegen.basics.errors import InputError
from tablegen.reading.cells import (
    SAMPLE_ROWS,
    decimal_mark,
    has_two_readings,
    is_missing,
    one_run,
    plain_number,
)
from tablegen.reading.formats.chunk import BLOCK, Chunk, Piece, Request, column_names

LONGEST_CELL = 50_000_000

_NONE = Piece(pa.array([], pa.string()), np.zeros(0, np.intp))

Sample = list[tuple[int, list[str]]]


class _Dialect(NamedTuple):
    delimiter: str
    header: list[str]
    header_line: int
    width: int  # of most rows, which may end in empty cells
    mark: str


def read_delimited(
    block: str, rest: TextIO, name: str, request: Request, unit: str = "line"
) -> Iterator[Chunk]:
    """`block` is the first lines. Arrow reads plain blocks, and the csv module any others."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    first = block[: block.find("\n")]
    dialect = request.dialects.get(first) or _dialect(block, name, unit)
    if dialect.header_line == 1:
        request.dialects[first] = dialect
    line = dialect.header_line + 1
    block = "".join(block.split("\n", line - 1)[line - 1 :]) or rest.readline()
    while block:
        if columns := _plain_columns(block, dialect):
            places = np.arange(line, line := line + len(columns[0]))
        else:
            starts, rows, line = _rows(block, rest, line, dialect, f"{name}, {unit}")
            places = np.array(starts, np.intp)
            columns = [pa.array(cells, pa.string()) for cells in zip_longest(*rows)]
        cells = dict(zip(dialect.header, map(Piece, columns), strict=False))
        yield Chunk(places, dict.fromkeys(dialect.header, _NONE) | cells, unit, dialect.mark)
        block = rest.read(BLOCK) + rest.readline()


def _plain_columns(block: str, dialect: _Dialect) -> list[pa.Array] | None:
    """The columns, if each line is one whole row."""
    last_line = block[block.rfind("\n", 0, -1) + 1 :]
    if '"' in block and (last_line.count('"') % 2 or f'{dialect.delimiter} "' in block):
        return None
    data, names = block.encode(), list(map(str, range(dialect.width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                use_threads=False, column_names=names, block_size=len(data) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char='"' if '"' in block else False,  # Parsing is quicker without.
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if '"' in block and len(table) != block.count("\n", 0, -1) + 1:
        return None
    columns = [column.chunk(0) for column in table.combine_chunks().columns]
    extra = columns[len(dialect.header) :]
    return None if any(any(cells.unique().to_pylist()) for cells in extra) else columns


def _rows(
    block: str, rest: TextIO, line: int, dialect: _Dialect, place: str
) -> tuple[list[int], list[list[str]], int]:
    """The rows that start in `block`, the line of each, and the line that follows them."""
    width, lines, starts, rows = len(dialect.header), list[str](), [], []
    end = line + block.count("\n", 0, -1) + 1

    def noted() -> Iterator[str]:
        for text in chain(StringIO(block), iter(rest.readline, "")):
            lines.append(text)
            yield text

    records = _records(noted(), dialect.delimiter, strict=True)
    while line < end:
        try:
            record = next(records)
        except csv.Error:
            record = None
        found = _line_by_line(lines, record, dialect, f"{place} {line}")
        for start, row in enumerate(found, line):
            if len(row) > width and "".join(row[width:]).strip():
                raise InputError(
                    f"{place} {start} has more cells than the {width} of the header. Name every "
                    f"column, and put quotation marks round cells with {dialect.delimiter!r}."
                )
            if row:
                starts.append(start)
                rows.append(row[:width])
        line += len(lines)
        lines.clear()
    return starts, rows, line


def _line_by_line(
    lines: list[str], record: list[str] | None, dialect: _Dialect, place: str
) -> list[list[str]]:
    """The rows of the lines that made one record, or with a stray quotation mark none."""
    delimiter = dialect.delimiter
    if record is not None and len(lines) == 1 and len(record) >= dialect.width:
        return [record]
    rows = [text.rstrip("\n").split(delimiter) for text in lines]
    filled = [row for row in rows if "".join(row).strip()]
    are_whole = all(len(row) == dialect.width > 1 for row in filled)
    are_alike = len(filled) > 1 and _are_alike(filled, dialect.width)
    if (are_whole or are_alike) and delimiter == "\t":  # TSV is commonly written without quoting.
        return [[c[1:-1] if c[:1] == c[-1:] == '"' else c for c in row] for row in rows]
    if record is None and len(lines) == 1 and lines[0].count('"') % 2 == 0:
        with suppress(csv.Error):  # Something follows a closing mark, if only a space.
            return list(_records(lines, delimiter))
    if record is None:
        raise InputError(
            f"{place}: a quotation mark is never closed, or a cell is past the limit of "
            f"{LONGEST_CELL:,} characters. Close the mark, or shorten the cell."
        )
    if are_alike or (are_whole and len(lines) > 3):
        raise InputError(
            f"{place}: quotation marks enclose {len(lines)} lines that each look like a row. "
            "Remove the marks; or, if this is one cell, its line breaks."
        )
    return [record]


def _are_alike(rows: list[list[str]], width: int) -> bool:
    """Whether all have figures in the same places, as the lines of one long cell would not."""

    def figures(row: list[str]) -> list[int]:
        cells = enumerate(map(str.strip, row))
        return [i for i, cell in cells if plain_number(cell, ".") or one_run(cell) is not None]

    first = figures(rows[0])
    return bool(first) and all(len(row) <= width and figures(row) == first for row in rows)


def _records(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _dialect(block: str, name: str, unit: str) -> _Dialect:
    lines = block.split("\n", 4 * SAMPLE_ROWS)[: 4 * SAMPLE_ROWS]
    samples = {d: _sample(lines, d) for d in "\t;,|" if d in ",;" or d in block[:65536]}
    delimiter = _delimiter(samples)
    if not (sample := samples[delimiter]):
        raise InputError(f"{name} is empty. It needs a header row, and rows of results below.")
    start = _header_index([row for _, row in sample])
    line, header = sample[start]
    rows = [row for _, row in sample[start + 1 :]]
    if start:
        logging.getLogger("tablegen").info(
            f"{name}: the header is on {unit} {line}; what is above it is left out."
        )
    width = max([len(header), *(w for w, _ in Counter(map(len, rows)).most_common(1))])
    return _Dialect(delimiter, column_names(header), line, width, _decimal_mark(rows, delimiter))


def _sample(lines: list[str], delimiter: str) -> Sample:
    """The first rows that hold anything, each with the line on which it ends."""
    reader = _records((line + "\n" for line in lines), delimiter)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    with suppress(csv.Error):
        return list(islice(((line, row) for line, row in rows if any(row)), SAMPLE_ROWS))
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
