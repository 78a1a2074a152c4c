"""Limits and coverages as columns and as text, never rounded in their own favour."""

from collections.abc import Iterator
from math import floor

import numpy as np

from tablegen.basics.digits import rounded_outwards
from tablegen.one_rate.coverage import slack
from tablegen.one_rate.settings import Level
from tablegen.tables.columns import Batch, Column, csv_lines
from tablegen.tables.result import Result

CSV_DIGITS = 8
DOWN, UP = -1, 1

TRIALS = Column("n", "integer", "Trials.")
AGAINST = Column("against", "number", "The rate under the null hypothesis.")
SIDE = Column("alternative", "string", "two-sided, greater (the rate is above it) or less.")


class Intervals(Result):
    """A result with a row for each interval. In CSV, its limits are rounded outwards."""

    def csv_body(self) -> Iterator[bytes]:
        columns = self.columns()
        digits = next(column.digits for column in columns if column.name == "lower") or CSV_DIGITS
        for batch in self.batches():
            lower, upper = (np.asarray(batch[name]) for name in ("lower", "upper"))
            limits = significant(lower, digits, DOWN), significant(upper, digits, UP)
            yield self._lines({**batch, "lower": limits[0], "upper": limits[1]})

    def _lines(self, batch: Batch) -> bytes:
        return csv_lines(self.columns(), batch)


def interval_columns(level: Level, digits: int = CSV_DIGITS) -> tuple[Column, ...]:
    # The last digits of a level in sigmas could vary by machine.
    level_digits = max(12, level.percent_places + 3)
    return (
        Column("method", "string", "The kind of interval."),
        Column("level", "number", "Its confidence level or posterior mass.", level_digits),
        TRIALS,
        Column("k", "integer", "Successes."),
        Column("estimate", "number", "k/n.", digits),
        Column("lower", "number", "The lower limit, rounded down.", digits),
        Column("upper", "number", "The upper limit, rounded up.", digits),
    )


def fixed(limits: np.ndarray, places: int, way: int) -> list[str]:
    """Limits to `places` decimals, rounded DOWN or UP. Exactly 0 and exactly 1 stay bare."""
    return [
        rounded_outwards(eased, 0 if exact in (0, 1) else places, way == UP)
        for exact, eased in zip(limits.tolist(), _eased(limits, way).tolist(), strict=True)
    ]


def significant(limits: np.ndarray, digits: int, way: int) -> np.ndarray:
    """Limits to `digits` significant digits, rounded DOWN or UP."""
    scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.maximum(limits, 1e-280))))
    return np.abs(np.ceil(way * _eased(limits, way) * scale)) / scale


def coverage_text(coverage: float, level: Level) -> str:
    """A percentage, rounded down. One that equals the level is written as the level is."""
    places = level.percent_places + bool(level.sigmas)
    error = 1e-9 * level.alpha + 3e-16
    floored = floor((coverage + error) * 10 ** (places + 2)) / 10**places
    if floored < 100 * level.value <= 100 * (coverage + error) and level.sigmas:
        return level.percent
    return f"{floored:.{places}f}%"


def _eased(limits: np.ndarray, way: int) -> np.ndarray:
    # Without the slack, a limit of exactly 0.025 would print differently from machine to machine.
    return limits - way * slack(limits)
