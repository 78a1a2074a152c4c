"""A result's columns, declared once, and its values as CSV, as a frame and as plain records."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import repeat
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from tablegen.basics.digits import CLOSE_CALL, from_log, true_to_verdict, value_text
from tablegen.basics.inputs import decimal_text
from tablegen.basics.labels import inert

if TYPE_CHECKING:
    import pandas

# Some rows: for each column's name, one value for them all, or a list, an array or `Chances`.
# None, or a name that is left out, is an empty cell.
Batch = Mapping[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    type: Literal["string", "integer", "number", "boolean"]  # as a Data Package has them
    meaning: str
    digits: int | None = None  # the significant digits of a number in CSV; all when None

    def schema(self) -> dict[str, str]:
        return {"name": self.name, "type": self.type, "description": self.meaning}


@dataclass(frozen=True)
class Chances:
    """Probabilities by their logarithms. Given a level and verdicts, each stays on its side."""

    logs: Any  # NaN for an empty cell
    level: Fraction | None = None
    passed: Any = None
    strict: bool = False  # a value equal to the level fails

    def floats(self) -> np.ndarray:
        logs = np.ravel(self.logs)
        values = np.exp(logs)
        for i in self._near(CLOSE_CALL):
            values[i] = true_to_verdict(logs[i], *self._verdict(i), strict=self.strict)
        return values

    def texts(self, digits: int) -> list[str]:
        logs, plain = np.ravel(self.logs).tolist(), cache(from_log)
        texts = [plain(value, digits) if value == value else "" for value in logs]
        for i in self._near(10.0 ** (1 - digits)):
            texts[i] = value_text(logs[i], *self._verdict(i), digits, strict=self.strict)
        return texts

    def _near(self, share: float) -> Iterable[int]:
        if self.level is None:
            return ()
        return np.flatnonzero(abs(self.logs - np.log(float(self.level))) <= share)

    def _verdict(self, i: int) -> tuple[Fraction, bool]:
        assert self.level is not None
        return self.level, bool(np.ravel(self.passed)[i])


@dataclass(frozen=True)
class Shown:
    """Numbers that CSV rounds in a way of their own, such as limits, which go outwards."""

    values: Sequence[Any] | np.ndarray
    text: Callable[[Any], str]


# Columns that many results share.
RULE = Column("rule", "string", "The test.")
ALTERNATIVE = Column("alternative", "string", "greater (A is better) or two-sided.")
ALPHA = Column("alpha", "number", "The nominal level.")
MARGIN = Column("margin", "number", "A verdict shows that A is no worse than B by more than this.")
N_A = Column("n_a", "integer", "Runs of A.")
N_B = Column("n_b", "integer", "Runs of B.")
A = Column("a", "integer", "Successes of A.")
B = Column("b", "integer", "Successes of B.")
P_A = Column("p_a", "number", "The true rate of A.")
P_B = Column("p_b", "number", "The true rate of B.")
TARGET = Column("target", "number", "The power that was asked for.")
DISCORDANT = Column("discordant", "number", "With paired runs, the chance that a pair disagrees.")
PVALUE = Column("pvalue", "number", "The p-value.", 10)
SIGNIFICANT = Column("significant", "boolean", "Whether the rule rejects, decided exactly.")
HOLDS_LEVEL = Column("holds_level", "boolean", "Whether its true size is at most alpha.")


def by_rows(columns: Sequence[Column], rows: Iterable[Sequence[object]]) -> Batch:
    """A batch from rows that have a value for each column."""
    return dict(zip((column.name for column in columns), zip(*rows, strict=True), strict=False))


def csv_lines(columns: Sequence[Column], batch: Batch) -> bytes:
    fields = (_fields(column, batch.get(column.name)) for column in columns)
    return "".join(f"{','.join(row)}\n" for row in _rows(fields, batch)).encode()


def records(columns: Sequence[Column], batch: Batch) -> Iterator[dict[str, Any]]:
    """A dictionary of unrounded values for each row. JSON has no NaN or infinity: they are None."""
    cells = (_each(_plain, _unrounded(batch.get(column.name))) for column in columns)
    names = [column.name for column in columns]
    return (dict(zip(names, row, strict=True)) for row in _rows(cells, batch))


def frame(columns: Sequence[Column], batches: Iterable[Batch]) -> "pandas.DataFrame":
    import pandas

    sized = [(batch, _length(batch)) for batch in batches] or [({}, 0)]
    data: dict[str, Any] = {}
    for column in columns:
        parts = [(_unrounded(batch.get(column.name)), count) for batch, count in sized]
        if column.type == "string" and all(isinstance(part, str) for part, _ in parts):
            # One word for millions of rows takes a byte a row.
            words, counts = zip(*parts, strict=True)
            data[column.name] = pandas.Categorical(words).repeat(counts)
        else:
            data[column.name] = np.concatenate([_array(column, *part) for part in parts])
    return pandas.DataFrame(data, copy=False)


def _array(column: Column, values: Any, count: int) -> np.ndarray:
    kinds = {"string": object, "number": float, "integer": np.int64, "boolean": bool}
    gaps = values is None or (isinstance(values, list | tuple) and None in values)
    kind = float if gaps and column.type == "integer" else kinds[column.type]
    return np.broadcast_to(np.asarray(values, object if gaps and kind is bool else kind), count)


def _unrounded(values: Any) -> Any:
    if isinstance(values, Chances):
        return values.floats()
    return values.values if isinstance(values, Shown) else values


def _is_many(values: object) -> bool:
    return isinstance(values, list | tuple | range | np.ndarray)


def _length(batch: Batch) -> int:
    for values in batch.values():
        if isinstance(values, Chances):
            return np.size(values.logs)
        if _is_many(values := _unrounded(values)):
            return len(values)
    return int(bool(batch))


def _each(function: Callable[[Any], Any], values: Any) -> Iterable[Any]:
    if not _is_many(values):
        return repeat(function(values))
    return map(function, values.tolist() if isinstance(values, np.ndarray) else values)


def _rows(cells: Iterable[Iterable[Any]], batch: Batch) -> Iterator[tuple[Any, ...]]:
    return (row for _, row in zip(range(_length(batch)), zip(*cells, strict=False), strict=False))


def _fields(column: Column, values: Any) -> Iterable[str]:
    if isinstance(values, Chances):
        return values.texts(column.digits or 17)
    if isinstance(values, Shown):
        return _each(values.text, values.values)
    if column.type == "string":
        return _each(cache(_quoted), values)

    def field(value: Any) -> str:
        if value is None or value != value:
            return ""
        if isinstance(value, Fraction):
            return decimal_text(value)
        return f"{value:.{column.digits}g}" if column.digits else str(value)

    return _each(field, values)


def _quoted(label: object) -> str:
    text = "" if label is None else inert(str(label))
    return '"' + text.replace('"', '""') + '"' if set(text) & set(',"\r\n') else text


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Fraction | float):
        return float(value) if isfinite(value) else None
    return value
