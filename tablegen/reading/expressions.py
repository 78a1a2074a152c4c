"""Conditions on rows, in the syntax of pandas' `query`.

The expression is parsed and walked, never run, and a cell is only ever a value in it.
"""

import ast
import logging
import operator
import re
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tablegen.basics.arrays import Flags, Floats
from tablegen.basics.errors import InputError, option
from tablegen.basics.phrasing import listing
from tablegen.reading.cells import is_missing, one_run, plain_number
from tablegen.reading.sheet import Sheet

UNKNOWN = 0.5  # between false and true, so that `and` is the least and `or` the greatest

_METHODS = "isna|isnull|notna|notnull|isin|between|abs|str\\.(?:contains|startswith|endswith)"
_TOKEN = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[&|]+|`((?:[^`]|``)+)`"""
    rf"|(?<![\w.])([^\W\d]\w*(?:\.(?!(?:{_METHODS})\s*\()\w+)*)"
)
_WORDS = {"and", "or", "not", "in", "True", "False", "abs"}
_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class _Column(NamedTuple):
    name: str


def term(column: str) -> str:
    """A column as an expression names it."""
    is_plain = column.isidentifier() and column not in _WORDS
    return column if is_plain else f"`{column.replace('`', '``')}`"


def equal_to(subject: str, texts: list[str], negated: bool = False) -> str:
    """The condition that `subject` is one of the texts, or none of them."""
    if len(texts) == 1:
        return f"{subject} {'!=' if negated else '=='} {texts[0]!r}"
    return f"{subject} {'not in' if negated else 'in'} {texts!r}"


def both(first: str | None, second: str) -> str:
    if first is None:
        return second
    return f"({first}) and {second}" if re.search(r"\bor\b|\|", first) else f"{first} and {second}"


def names_in(expression: str) -> list[str]:
    found = (m[2] or (m[1] or "").replace("``", "`") for m in _TOKEN.finditer(expression))
    return [name for name in found if name and name not in _WORDS]


class Condition:
    """An expression on a sheet. `aliases` are further names for columns."""

    def __init__(
        self, sheet: Sheet, expression: str, keyword: str, aliases: dict[str, str] | None = None
    ) -> None:
        self._sheet, self._aliases = sheet, aliases or {}
        self._option = option(keyword, expression)
        self._has_unknowns = False
        self.columns: list[str] = []
        try:
            self._tree = ast.parse(_TOKEN.sub(self._token, str(expression)).strip(), mode="eval")
        except (SyntaxError, RecursionError, MemoryError):
            raise self._unreadable() from None

    def holds(self) -> Flags:
        """As in pandas, an empty cell passes only `!=` and `not in`."""
        return self._result() == 1

    def truth(self) -> Floats:
        """1, 0, or `UNKNOWN` where the answer hangs on an empty cell."""
        self._has_unknowns = True
        return self._result()

    def _result(self) -> Floats:
        try:
            with np.errstate(all="ignore"):
                return np.broadcast_to(self._truth(self._tree.body), len(self._sheet))
        except InputError:
            raise
        except (TypeError, ValueError, OverflowError, RecursionError, re.error):
            raise self._unreadable() from None

    def _token(self, found: re.Match[str]) -> str:
        """Columns become `_0`, `_1`…, so that any name is one."""
        text, name = found[0], found[2] or (found[1] or "").replace("``", "`")
        if text[0] in "&|":
            return " and " if text[0] == "&" else " or "
        if not name or text in _WORDS:
            return text
        if text in ("true", "false") and not self._sheet.matches(text):
            return text.capitalize()
        try:
            self.columns.append(self._aliases.get(name) or self._sheet.find(name))
        except InputError as error:
            raise InputError(
                f"In {self._option}: {error} Put text in 'quotes', and a name with spaces in "
                "`backticks`."
            ) from None
        return f"_{len(self.columns) - 1}"

    def _unreadable(self) -> InputError:
        return InputError(
            f"Cannot read {self._option} as a condition. It takes ==, !=, <, <=, >, >=, in, and, "
            "or, not, arithmetic and abs, as in: status == 'ok' and best <= 1.01 * optimum."
        )

    def _truth(self, node: ast.expr) -> Any:
        match node:
            case ast.BoolOp(kind, parts):
                join = np.minimum if isinstance(kind, ast.And) else np.maximum
                return reduce(join, map(self._truth, parts))
            case ast.UnaryOp(ast.Not() | ast.Invert(), inner):
                return 1 - self._truth(inner)
            case ast.Compare(first, kinds, rest):
                return reduce(np.minimum, map(self._compared, [first, *rest], kinds, rest))
            case ast.Call(ast.Attribute(subject, "isin"), [choices], []):
                return self._compared(subject, ast.In(), choices)
            case ast.Call(ast.Attribute(subject, "between"), [low, high], []):
                return self._truth(ast.Compare(low, [ast.LtE(), ast.LtE()], [subject, high]))
            case ast.Call(
                ast.Attribute(subject, "isna" | "isnull" | "notna" | "notnull" as how), []
            ):
                return 1.0 * (self._is_empty(self._value(subject)) == how.startswith("is"))
            case ast.Call(
                ast.Attribute(ast.Attribute(subject, "str"), how), [ast.Constant(str(text))], []
            ) if how in ("contains", "startswith", "endswith"):
                codes, names = self._sheet.labels(self._column(subject))
                found = getattr(pd.Series(names, dtype=object).str, how)(text).to_numpy(bool)
                return self._known(found[codes], self._is_empty(self._value(subject)))
            case ast.Name() | ast.Constant(bool()):
                values = self._numbers(self._value(node))
                if np.all(np.isnan(values) | (values == 0) | (values == 1)):
                    return self._known(values == 1, np.isnan(values))
        raise TypeError

    def _compared(self, left: ast.expr, kind: ast.cmpop, right: ast.expr) -> Any:
        if isinstance(right, ast.List | ast.Tuple | ast.Set):
            if not isinstance(kind, ast.In | ast.NotIn | ast.Eq | ast.NotEq):
                raise TypeError
            found = reduce(np.maximum, (self._compared(left, ast.Eq(), x) for x in right.elts), 0.0)
            return found if isinstance(kind, ast.In | ast.Eq) else 1 - found
        if type(kind) not in _OPERATORS:
            raise TypeError
        compare, a, b = _OPERATORS[type(kind)], self._value(left), self._value(right)
        if any(map(self._is_text, (a, b), (b, a), (kind, kind))):
            self._note_absent(a, b)
            asks_for_empty = any(isinstance(x, str) and is_missing(x) for x in (a, b))
            is_empty = (self._is_empty(a) | self._is_empty(b)) & (not asks_for_empty)
            return self._known(compare(self._texts(a), self._texts(b)), is_empty)
        x, y = self._numbers(a), self._numbers(b)
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            # On paper 110 is 1.1 * 100, and what was computed must not miss that by a rounding.
            x = np.where(np.isclose(x, y, rtol=1e-12, atol=0), y, x)
        return self._known(compare(x, y), np.isnan(x) | np.isnan(y))

    def _is_text(self, value: Any, other: Any, kind: ast.cmpop) -> bool:
        """Words are compared as text, and so is an integer too long for a float."""
        if not isinstance(kind, ast.Eq | ast.NotEq):
            return isinstance(value, str)
        if isinstance(value, _Column) and isinstance(other, _Column):
            return bool(np.any(np.isnan(self._numbers(value, False)) & ~self._is_empty(value)))
        return isinstance(value, str) or (isinstance(value, int) and abs(value) > 2**53)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(str() | int() | float() as value):
                return value
            case ast.Name():
                return _Column(self._column(node))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, inner):
                return self._numbers(self._value(inner)) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left, kind, right) if type(kind) in _OPERATORS:
                parts = (self._numbers(self._value(part)) for part in (left, right))
                return np.atleast_1d(_OPERATORS[type(kind)](*parts))
            case ast.Call(ast.Name("abs"), [inner], []) | ast.Call(ast.Attribute(inner, "abs"), []):
                return np.abs(self._numbers(self._value(inner)))
        truth = self._truth(node)
        return np.where(truth == UNKNOWN, np.nan, truth)

    def _column(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Name):
            raise TypeError
        return self.columns[int(node.id[1:])]

    def _numbers(self, value: Any, must: bool = True) -> Any:
        """A word such as `timeout` is NaN. With `must`, a column of only words is an error."""
        if not isinstance(value, _Column):
            return value if isinstance(value, np.ndarray) else np.float64(value)
        sheet, column = self._sheet, value.name
        if (numbers := sheet.parsed_numbers(column)) is not None:
            return numbers
        (codes, names), mark = sheet.labels(column), sheet.decimal_mark(column)
        read = (plain_number(text.removesuffix("%"), mark) or one_run(text) for text in names)
        numbers = np.array([np.nan if number is None else float(number) for number in read])
        texts = [text for text in names if not is_missing(text)]
        has_numbers = any(plain_number(text.removesuffix("%"), mark) for text in texts)
        if must and not has_numbers and any(one_run(text) is None for text in texts):
            raise InputError(
                f"In {self._option}: {column} holds no numbers, but {listing(texts, 4)}. Compare "
                f"it with text, as in {term(column)} == {texts[0][:40]!r}."
            )
        return numbers[codes]

    def _texts(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            raise TypeError
        if not isinstance(value, _Column):
            return str(value)
        codes, names = self._sheet.labels(value.name)
        return np.array(names, object)[codes]

    def _is_empty(self, value: Any) -> Any:
        if not isinstance(value, _Column):
            return np.False_ if isinstance(value, str) else np.isnan(self._numbers(value))
        if (numbers := self._sheet.parsed_numbers(value.name)) is not None:
            return np.isnan(numbers)
        codes, names = self._sheet.labels(value.name)
        # Among labels, `none` is one.
        return np.array([is_missing(text) and text != "none" for text in names])[codes]

    def _known(self, found: Any, is_empty: Any) -> Any:
        return np.where(is_empty & self._has_unknowns, UNKNOWN, found)

    def _note_absent(self, column: Any, text: Any) -> None:
        if isinstance(column, _Column) and isinstance(text, str) and text:
            names = self._sheet.labels(column.name).names
            if text not in names:
                logging.getLogger("tablegen").warning(
                    f"No cell of {column.name} is {text!r}. It has: {listing(filter(None, names))}."
                )
