"""A file's format and encoding, by its content, so that a pipe needs no ending."""

import gzip
import logging
import re
import zlib
from collections.abc import Iterator
from io import StringIO, TextIOWrapper
from typing import IO, Any

from tablegen.basics.errors import InputError, option
from tablegen.reading.formats import markdown, records
from tablegen.reading.formats.chunk import BLOCK, Chunk, Request
from tablegen.reading.formats.delimited import read_delimited
from tablegen.reading.formats.frames import read_parquet
from tablegen.reading.formats.workbook import worksheet_text

MOST_BYTES = 2 * 10**9  # of a format that is read whole

_ENCODINGS = ["utf-8", "windows-1252", "utf-16le", "utf-16be"]  # the last two by their mark
_SAVE = "Open it in a spreadsheet program, and save it as .xlsx or CSV"
_EXPORT = "Load it with pandas, and write it with to_csv or to_parquet"
_NOT_READ = {
    rb"\xd0\xcf\x11\xe0": ("an old Excel workbook (.xls), or one with a password", _SAVE),
    rb"PK.{28}mimetype.{0,40}opendocument": ("an OpenDocument spreadsheet (.ods)", _SAVE),
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": ("compressed, but not by gzip", "Unpack it"),
    rb"ARROW1|\xff{4}": ("an Arrow or Feather file", _EXPORT),
    rb"\x89HDF": ("an HDF5 file", _EXPORT),
    rb"\x80[\x02-\x05]": ("a Python pickle", _EXPORT),
    rb"SQLite format": ("an SQLite database", _EXPORT),
    rb"%PDF": ("a PDF", "Copy its table into a spreadsheet, and save that as CSV"),
}
_TEXT_NOT_READ = {
    r"(?i)(\s*%.*\n)*\s*@relation\b": (
        "an ARFF file",
        "Keep the lines below @data, under a header of the @attribute names, and save them as CSV",
    ),
    r"(\s*%.*\n)*\s*(\\(begin|documentclass|toprule|hline|centering)\b|.*&.*\\\\\s*\n)": (
        "LaTeX",
        "Convert its table to Markdown, as with `pandoc -f latex -t gfm`, or save it as CSV",
    ),
    r"(?i)\s*<(!doctype|html|table|\?xml)": ("HTML or XML", _SAVE),
}


def read_stream(stream: Any, name: str, request: Request) -> Iterator[Chunk]:
    """`stream` holds bytes, and can seek."""
    try:
        if _head(stream).startswith(b"\x1f\x8b"):
            stream = gzip.GzipFile(fileobj=stream, mode="rb")
        yield from _chunks(stream, name, request)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"Cannot unpack {name}: {error}. Copy or write it again.") from None
    except UnicodeError as error:
        raise InputError(
            f"Cannot read {name} as text: {error}. Name its code page with {option('encoding')}."
        ) from None


def _chunks(stream: IO[bytes], name: str, request: Request) -> Iterator[Chunk]:
    head = _head(stream)
    _refuse(_NOT_READ, head, name)
    if head.startswith(b"PAR1"):
        yield from read_parquet(stream, name, request)
        return
    if head.startswith(b"PK\x03\x04"):
        data = b"".join(_whole(stream, name))
        if b"xl/workbook.xml" not in data and b"PK\x05\x06" in data:
            raise InputError(
                f"{name} is an archive, but no .xlsx workbook. Unpack it, or save CSV."
            )
        table = worksheet_text(data, name, request.sheet)
        yield from read_delimited(table, StringIO(), name, request, "row")
        return
    try:
        text = TextIOWrapper(stream, request.encoding or _encoding(stream, name))
    except LookupError as error:
        raise InputError(f"Cannot read {name}: {error}. Mend {option('encoding')}.") from None
    try:
        yield from _text_chunks(text, name, request)
    finally:
        if not text.closed:
            text.detach()  # Or it would close the stream.


def _text_chunks(text: TextIOWrapper, name: str, request: Request) -> Iterator[Chunk]:
    block = (text.read(BLOCK) + text.readline()).lstrip("\ufeff")
    start = block[:65536]
    if "\0" in start:
        raise InputError(
            f"{name} has NUL bytes, so it is damaged, or no text in UTF-8, UTF-16 or Windows-1252. "
            f"Save it as CSV or .xlsx, or name its code page with {option('encoding')}."
        )
    _refuse(_TEXT_NOT_READ, start[:4096], name)
    is_json = re.match(r'([#/`].*\n)*\s*((\[\s*)?\{\s*["}]|\[\s*(true|false|[01])\s*,)', start)
    if not is_json and markdown.has_table(start):
        table = markdown.table_text(block + "".join(_whole(text, name)), name, request.sheet)
        yield from read_delimited(table, StringIO(), name, request)
    elif request.sheet is not None:
        raise InputError(f"{name} is no workbook, so it has no worksheets. Drop {option('sheet')}.")
    elif not is_json:
        yield from read_delimited(block, text, name, request)
    elif records.has_lines(block := block + text.readline()):
        yield from records.read_lines(block, text, name, request)
    else:
        yield from records.read_document(block + "".join(_whole(text, name)), name, request)


def _head(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    head = stream.read(128)
    stream.seek(0)
    return head


def _refuse(formats: dict[Any, tuple[str, str]], head: Any, name: str) -> None:
    for pattern, (kind, way_round) in formats.items():
        if re.match(pattern, head, re.DOTALL if isinstance(head, bytes) else 0):
            raise InputError(f"{name} is {kind}, which is not read. {way_round}.")


def _whole(stream: IO[Any], name: str) -> Iterator[Any]:
    size = 0
    while part := stream.read(BLOCK):
        if (size := size + len(part)) > MOST_BYTES:
            raise InputError(
                f"{name} is past the limit of {MOST_BYTES / 1e9:g} GB for its format. Save it as "
                "CSV, JSON Lines or Parquet."
            )
        yield part


def _encoding(stream: IO[bytes], name: str) -> str:
    """By the first block that is more than ASCII."""
    while (block := stream.read(BLOCK)) and block.isascii():
        pass
    found = "utf-8"
    if block:
        from bs4.dammit import UnicodeDammit

        block += b"" if b"\0" in block else stream.readline()  # so that no character is cut
        found = UnicodeDammit(block, user_encodings=_ENCODINGS[:2]).original_encoding or ""
    stream.seek(0)
    if found in _ENCODINGS[1:]:
        hint = f" If labels look wrong, name its code page, as in {option('encoding', 'cp1251')}."
        is_guess = found == "windows-1252"
        logging.getLogger("tablegen").log(
            logging.WARNING if is_guess else logging.INFO,
            f"{name} is not UTF-8, and is read as {found}.{hint * is_guess}",
        )
    return found if found in _ENCODINGS else "windows-1252"
