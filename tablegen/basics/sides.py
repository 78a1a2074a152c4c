"""The alternatives of a test."""

from fractions import Fraction
from typing import Literal, get_args

Alternative = Literal["two-sided", "greater", "less"]
# A table is read with the better method as A, so it has no side "less".
TableSide = Literal["greater", "two-sided"]

ALTERNATIVES: tuple[Alternative, ...] = get_args(Alternative)
TABLE_SIDES: tuple[TableSide, ...] = get_args(TableSide)
PRINTED_SIDES = TABLE_SIDES[::-1]  # the order in which both are published


def side_name(alternative: str) -> str:
    return "two-sided" if alternative == "two-sided" else "one-sided"


def per_side(alpha: Fraction, alternative: str) -> Fraction:
    """The level of each tail that is tested."""
    return alpha / 2 if alternative == "two-sided" else alpha
