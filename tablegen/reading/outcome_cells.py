"""Cells of results as successes and runs: `1`, `yes`, `7`, `9/10` or `90%`."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import count_from_percent, exact_number
from tablegen.reading.cells import is_missing, one_run, plain_number, why_no_number
from tablegen.reading.sheet import Labels, Sheet
from tablegen.reading.stops import Offer, Stop

MOST_RUNS = 10**9
_FAULTS_SHOWN = 10

# 9/10, as papers also write it: 9/10 (90%), 90% (9/10), or with the mark of a footnote.
_FRACTION = re.compile(
    r"(?:[\d.,]+\s*%?\s*\()?([^/]*?[\d%])\s*(?:/|out of|of)\s*(\d[^/(]*?)"
    r"(?:\)|\s*\([\d.,\s]+%\))?[*†‡]*"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d+[-. ]+[A-Za-z]{3}|[A-Za-z]{3}[- ]\d+|\d+/\d+/\d+")


RATES = [
    Offer("If they are proportions of the runs", proportion=True),
    Offer("If they are percentages of the runs", percent=True),
]

# A column; a number, 1 for a row a run; a number for each row; or None for cells such as 9/10.
Runs = str | int | Labels | None


class Outcomes(NamedTuple):
    """One column's successes and runs, row by row. No runs means "not run"."""

    successes: NDArray[np.int32]
    runs: NDArray[np.int32]


def is_fraction(text: str) -> bool:
    return bool(_FRACTION.fullmatch(text))


def is_result(text: str) -> bool:
    """Whether the text has the form of a result, possible or not."""
    number = plain_number(text.removesuffix("%").strip(), ".")
    return number is not None or one_run(text) is not None or is_fraction(text)


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


class OutcomeReader:
    """Reads columns of results, each distinct cell once, and gathers all their faults.

    `unit` says what a bare number is: "counts", "percentages" or "proportions".
    """

    def __init__(self, sheet: Sheet, unit: str, runs_are_failures: bool) -> None:
        self._sheet = sheet
        self._unit = unit
        self._runs_are_failures = runs_are_failures
        self._faults: list[tuple[int, str, str]] = []
        self._fault_count = 0
        self._is_one_run, self._runs_mark = False, "."

    def read(self, column: str, runs: Runs) -> Outcomes:
        codes, texts = self._sheet.labels(column)
        self._is_one_run = runs == 1
        self._runs_mark = self._sheet.decimal_mark(runs) if isinstance(runs, str) else "."
        cells: Iterable[tuple[str, str]]
        if isinstance(runs, str | Labels):
            run_codes, run_texts = self._sheet.labels(runs) if isinstance(runs, str) else runs
            size = len(run_texts)
            codes, pairs = pd.factorize(codes * size + run_codes)
            cells = ((texts[pair // size], run_texts[pair % size]) for pair in pairs.tolist())
        else:
            cells = ((text, str(runs or "")) for text in texts)
        mark = self._sheet.decimal_mark(column)
        read, causes = [], {}
        for code, (text, number) in enumerate(cells):
            try:
                read.append(self._cell(text, number, mark))
            except InputError as error:
                read.append((0, 0))
                causes[code] = str(error).rstrip(".")
        if causes:
            rows = np.flatnonzero(np.isin(codes, list(causes))).tolist()
            self._faults += [(row, column, causes[codes[row]]) for row in rows[:_FAULTS_SHOWN]]
            self._fault_count += len(rows)
        successes, runs_read = np.array(read, np.int32).T.copy()
        return Outcomes(successes[codes], runs_read[codes])

    def refuse_faults(self) -> None:
        """Raise one error that lists, by line, the faults of all the columns read."""
        if not self._faults:
            return
        shown = sorted(self._faults, key=lambda fault: fault[0])[:_FAULTS_SHOWN]
        lines = [f"  {self._sheet.where(row)}, column {c}: {cause}" for row, c, cause in shown]
        if self._fault_count > len(shown):
            lines.append(f"  and {self._fault_count - len(shown):,} more")
        offers = []
        if self._unit == "counts" and any("not a whole" in cause for _, _, cause in shown):
            offers = RATES
        raise Stop(
            "\n".join([f"{self._sheet.name} has results that cannot be counted:", *lines]),
            offers,
            "\nMend each cell. A run that timed out or crashed counts as a failure.",
        )

    def _cell(self, text: str, runs: str, mark: str) -> tuple[int, int]:
        if is_missing(text):
            return 0, 0
        if fraction := _FRACTION.fullmatch(text):
            text, n = fraction[1], _whole(fraction[2], mark, "runs")
        elif self._is_one_run and self._unit == "counts":
            if (outcome := one_run(text)) is None:
                raise InputError(f"{text[:40]!r} is not 0/1, true/false or yes/no")
            return outcome, 1
        elif not is_result(text):
            raise InputError(f"{text[:40]!r} is not a count such as 9 or 9/10")
        elif is_missing(runs):
            raise InputError(f"{text} has no number of runs")
        elif self._runs_are_failures:
            n = _whole(runs, self._runs_mark, "failures") + _whole(text, mark, "successes")
        else:
            n = _whole(runs, self._runs_mark, "runs")
        if n > MOST_RUNS:
            raise InputError(f"{n:,} runs is past the limit of {MOST_RUNS:,}")
        if text.endswith("%") or (self._unit != "counts" and not fraction):
            rate = Decimal(_number(text.removesuffix("%").strip(), mark, "rate"))
            shift = 2 * (self._unit == "proportions" and not text.endswith("%"))
            # A computed percentage carries rounding error in its last digits: 56.99999999999999.
            return count_from_percent(str(rate.scaleb(shift, Context(13))), n), n
        if not text[0].isdigit() and (outcome := one_run(text)) is not None:
            if n != 1:
                raise InputError(
                    f"{text!r} is one run, not {n}; for a row a run, pass {option('runs', 1)}"
                )
            return outcome, 1
        if (k := _whole(text, mark, "successes")) > n:
            raise InputError(f"{text} of {n} is more successes than runs")
        return k, n


def _number(text: str, mark: str, what: str) -> str:
    if (digits := plain_number(text, mark)) is None:
        raise InputError(f"as {what}, {why_no_number(text)}")
    exact_number(digits, f"the {what}")  # It bounds the digits and the exponent.
    return digits


def _whole(text: str, mark: str, what: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 20:
        return int(text)
    value = Decimal(_number(text, mark, what))
    if value < 0:
        raise InputError(f"{text} {what} is negative")
    if value != int(value):
        raise InputError(f"{text} {what} is not a whole number")
    return int(value)
