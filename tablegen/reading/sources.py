"""From whatever a user gives (files, a folder, a pipe or a frame) to a result or a stop."""

import glob
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from functools import cache
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Literal, Self, TypeVar

import numpy as np
import pyarrow as pa

from tablegen.basics.errors import InputError, UnknownOption, choose, option
from tablegen.basics.files import PathLike, guard_piped, opened_input
from tablegen.basics.phrasing import listing
from tablegen.reading import paths
from tablegen.reading.formats.chunk import BLOCK, Chunk, Piece, Request, as_array
from tablegen.reading.formats.detection import read_stream
from tablegen.reading.formats.frames import is_frame, read_frame
from tablegen.reading.names import USUAL, is_named, last_part, name_list
from tablegen.reading.sheet import Sheet
from tablegen.reading.stops import Changes, Found, Offer, Stop, with_tried_offers
from tablegen.reading.store import Store

Source = PathLike | Sequence[PathLike] | Any  # or a frame of pandas, Polars or Arrow
Keep = Literal["first", "last"]


@dataclass(kw_only=True)
class Reading:
    """The options that `report` and `means` share. docs/reading.md describes them."""

    where: str | None = None
    keep: Keep | None = None
    pool: bool = False
    all_rows: bool = False
    records: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.keep is not None:
            self.keep = choose(self.keep, ("first", "last"), "row to keep")
        if self.keep and self.pool:
            raise InputError(f"Pass {option('keep')} or {option('pool', True)}, but not both.")

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        if unknown := [keyword for keyword in keywords if keyword not in known]:
            raise UnknownOption(f"Unknown option {unknown[0]}. For files: {', '.join(known)}.")
        return cls(**keywords)

    def named(self) -> str:
        """The options that can name columns, as one text in lower case."""
        values = (getattr(self, field.name) for field in fields(self))
        names = (name for v in values if isinstance(v, str | list | tuple) for name in name_list(v))
        return " ".join(names).replace(",", " ").casefold()

    def is_result(self, column: str) -> bool:
        """Whether a column, given by its whole dotted path, holds what is to be compared."""
        return False


Options = TypeVar("Options", bound=Reading)


def interpret(source: Source, options: Options, read: Callable[[Sheet, Options], Found]) -> Found:
    """`read` the source. If it stops, its offers are tried on what was read."""
    known = {field.name for field in fields(options)} | {"source"}
    sheets: dict[object, tuple[Sheet, Request]] = {}

    def attempt(changes: Changes) -> Found:
        chosen = replace(options, **{k: v for k, v in changes.items() if k != "source"})
        key = repr(changes.get("source")), chosen.encoding, chosen.sheet, chosen.records
        try:
            if key not in sheets or sheets[key][1].is_nested:
                request = Request(*key[1:], chosen.named(), cache(chosen.is_result))
                sheets[key] = _sheet(changes.get("source", source), request, chunks), request
            return read(sheets[key][0], chosen)
        except Stop as stop:
            stop.offers = [offer for offer in stop.offers if known.issuperset(offer.changes)]
            raise

    def chunks(file: str, request: Request) -> Iterator[Chunk]:
        if file not in pipes:
            with opened_input(file) as stream:
                if file != "-" and stream.seekable():
                    yield from read_stream(stream, file, request)
                    return
                pipes[file] = stack.enter_context(SpooledTemporaryFile(8 * BLOCK))  # noqa: SIM115
                shutil.copyfileobj(stream, pipes[file])
                guard_piped(pipes[file], _name(file))
        yield from read_stream(pipes[file], _name(file), request)

    pipes: dict[str, IO[bytes]] = {}  # These can be read only once.
    with ExitStack() as stack:
        return with_tried_offers(attempt)


def _sheet(
    source: Source, request: Request, chunks: Callable[[str, Request], Iterator[Chunk]]
) -> Sheet:
    @cache
    def is_wanted(column: str) -> bool:
        is_usual = any(is_named(last_part(column), pattern) for pattern in USUAL.values())
        return is_usual or last_part(column).replace(",", " ").casefold() in request.named

    store = Store(is_wanted)
    if is_frame(source):
        store.add(name := "the DataFrame", read_frame(source, name, request))
        return Sheet(name, "", store, [])
    given: list[Any] = list(source) if isinstance(source, list | tuple | Iterator) else [source]
    if not given or not all(isinstance(path, str | os.PathLike) for path in given):
        raise InputError(f"Give a path, paths or a DataFrame, not this {type(source).__name__}.")
    given = list(map(os.fspath, given))
    files = paths.files_of(given)
    name = _name(files[0]) if len(files) == 1 else listing(given, 3)
    sizes, columns = [], []
    try:
        for file in files:
            before = store.length
            columns.append(store.add(_name(file), chunks(file, request)))
            sizes.append(store.length - before)
    except InputError as error:
        _refuse_mixture(given, files, getattr(error, "cause", str(error)))
        raise
    if len(files) == 1:
        return Sheet(name, paths.stem(files[0]) if files != ["-"] else "", store, [])
    if any(columns) and not set.intersection(*filter(None, columns)):
        _refuse_mixture(given, files, "They have no column in common.")
    if empty := [file for file, size in zip(files, sizes, strict=True) if not size]:
        raise InputError(f"There are no rows in {listing(empty)}. Add the results, or remove it.")
    of_row, added = np.repeat(np.arange(len(files), dtype=np.int32), sizes), []
    for column, labels in paths.path_labels(files).items():
        added.append(f"path.{column}" if column in store.pieces else column)
        cells = pa.DictionaryArray.from_arrays(of_row, as_array(labels))
        store.pieces[added[-1]].append((0, Piece(cells)))
    return Sheet(name, "", store, added)


def _refuse_mixture(given: list[str], files: list[str], cause: str) -> None:
    """Tools write summaries and settings beside their results."""
    endings = Counter(map(paths.ending, files))
    if len(endings) > 1 and all(map(os.path.isdir, given)):
        patterns = {
            end: [os.path.join(glob.escape(folder), "**", f"*{end}") for folder in given]
            for end in sorted(endings, key=lambda end: (end == ".json", -endings[end]))
        }
        raise Stop(
            f"{listing(given)} holds files of several kinds. {cause}",
            [Offer(f"Only the {end} files", source=found) for end, found in patterns.items()],
            "Name the files to read.",
        )


def _name(file: str) -> str:
    return "standard input" if file == "-" else file
