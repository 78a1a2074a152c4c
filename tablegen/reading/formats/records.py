"""JSON and JSON Lines. The keys of nested objects become dotted columns."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

import numpy as np

from tablegen.basics.errors import InputError
from tablegen.reading.formats.chunk import BLOCK, Chunk, Piece, Request, Rows, as_array, as_text
from tablegen.reading.formats.nested import MOST_DEPTH, Record, rows_within, too_deep

_SPACE = re.compile(r"\s*")
_RECORDS_IN_CHUNK = 20_000
# Python refuses to make an integer of over 4,300 digits.
_DECODERS = json.JSONDecoder(), json.JSONDecoder(parse_int=lambda s: s if s[99:] else int(s))


def has_lines(block: str) -> bool:
    """Whether a whole object stands on the first line, and more follows."""
    return bool(re.match(r"\s*\{.*\}[ \t]*\n\s*\S", block))


def read_lines(block: str, rest: TextIO, name: str, request: Request) -> Iterator[Chunk]:
    line = 1
    while block:
        texts = block.removesuffix("\n").split("\n")
        filled = [i for i, text in enumerate(texts) if text and not text.isspace()]
        try:
            records = json.loads(f"[{','.join([texts[i] for i in filled])}]")
        except (ValueError, RecursionError):
            records = []
        if len(records) != len(filled):
            found = [(i, value) for i in filled for value in _values(texts[i], name, line + i)]
            filled, records = [i for i, _ in found], [value for _, value in found]
        yield records_chunk(records, np.array(filled, np.intp) + line, "line", name, request)
        line += len(texts)
        block = rest.read(BLOCK) + rest.readline()


def read_document(text: str, name: str, request: Request) -> Iterator[Chunk]:
    """One object, an array of objects or of outcomes, or objects one after another."""
    values = _values(text, name, 1)
    if len(values) == 1 and isinstance(values[0], dict):
        _, rows = rows_within(values, name, request, is_document=True)
        yield Chunk(np.arange(len(rows)) + 1, _columns(rows, None, "", name), "record")
        return
    values = values[0] if len(values) == 1 else values
    if not set(map(type, values)) & {dict, list, str}:
        values = [{"success": value} for value in values]
    for start in range(0, len(values), _RECORDS_IN_CHUNK):
        part = values[start : start + _RECORDS_IN_CHUNK]
        yield records_chunk(part, np.arange(len(part)) + start + 1, "record", name, request)


def records_chunk(
    records: list[Any], places: Rows, unit: str, name: str, request: Request
) -> Chunk:
    if set(map(type, records)) - {dict}:
        place = next(p for p, r in zip(places, records, strict=True) if type(r) is not dict)
        raise InputError(f"{name}, {unit} {place} is not a JSON object. Mend or remove it.")
    origins, rows = rows_within(records, name, request, is_document=False)
    return Chunk(places[origins], _columns(rows, None, "", name), unit)


def _values(text: str, name: str, line: int) -> list[Any]:
    for decoder in _DECODERS:
        values, end = [], 0
        try:
            while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
                value, end = decoder.raw_decode(text, start)
                values.append(value)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {line + error.lineno - 1} is not JSON: {error.msg}. Mend the line."
            ) from None
        except RecursionError:
            raise too_deep(name) from None
        except ValueError:
            continue
        break
    return values


def _columns(
    records: list[Record], rows: Rows | None, prefix: str, name: str, depth: int = 1
) -> dict[str, Piece]:
    """`rows` are those of the records. A list in a cell is left empty."""
    if depth > MOST_DEPTH:
        raise too_deep(name)
    keys = dict.fromkeys(chain.from_iterable(records))
    found: dict[str, tuple[list[Any], Rows | None]] = {}
    if len(keys) * len(records) <= 4 * sum(map(len, records)):
        found = {key: ([record.get(key) for record in records], rows) for key in keys}
    else:  # Most cells would be empty.
        having: dict[str, list[int]] = {key: [] for key in keys}
        for index, record in enumerate(records):
            for key in record:
                having[key].append(index)
        found = {k: ([records[i][k] for i in at], _among(rows, at)) for k, at in having.items()}
    cells: dict[str, Piece] = {}
    for key, (values, at) in found.items():
        column, kinds = prefix + as_text(key), set(map(type, values))
        if dict in kinds:
            inner = [value if type(value) is dict else {} for value in values]
            cells |= _columns(inner, at, f"{column}.", name, depth + 1)
            if kinds <= {dict, type(None)}:
                continue
        if kinds & {dict, list}:
            values = [None if type(value) in (dict, list) else value for value in values]
        cells[column] = Piece(as_array(values), at)
    return cells


def _among(rows: Rows | None, chosen: list[int]) -> Rows:
    return np.array(chosen, np.intp) if rows is None else rows[chosen]
