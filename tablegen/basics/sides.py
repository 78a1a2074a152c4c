"""The alternatives of a test."""

from typing import Literal, get_args

Alternative = Literal["two-sided", "greater", "less"]
# A table is read with the better method as A, so it has no side "less".
TableSide = Literal["greater", "two-sided"]

ALTERNATIVES: tuple[Alternative, ...] = get_args(Alternative)
TABLE_SIDES: tuple[TableSide, ...] = get_args(TableSide)


def side_name(alternative: str) -> str:
    return "two-sided" if alternative == "two-sided" else "one-sided"
