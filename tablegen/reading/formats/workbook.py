"""One worksheet of an .xlsx workbook as the CSV that its cells show."""

import csv
import logging
import re
import warnings
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from tablegen.basics.errors import InputError
from tablegen.reading.cells import SAMPLE_ROWS, plain_number
from tablegen.reading.stops import Offer, Stop

MOST_CELLS = 50_000_000

_FORMULA = re.compile(rb"<(\w+:)?f\b")
_MERGE = re.compile(rb"<(\w+:)?mergeCell\b")
_AWAITS_COMPUTING = re.compile(rb'fullCalcOnLoad="(1|true)"')
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_LITERAL = re.compile(r'"[^"]*"|\\.')
_PADDING = re.compile(r"[_*].")  # a space as wide as that character, or a fill with it


def worksheet_text(data: bytes, name: str, worksheet: str | None) -> str:
    """A line for each row. Of the libraries, only openpyxl shows that 0.9 is formatted as 90%."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):
            data = _transitional(data)
            sheet = _chosen(load_workbook(BytesIO(data), True, data_only=True), name, worksheet)
            table = list(_rows(sheet))
            width = max(map(len, table), default=0)
            if width * len(table) > MOST_CELLS:
                raise InputError(
                    f"{name} spans {len(table):,} rows and {width:,} columns, past the limit of "
                    f"{MOST_CELLS:,} cells. Clear the cells that lie outside the table."
                )
            table = [row + [""] * (width - len(row)) for row in table]
            is_stale = _holds(data, "workbook.xml", _AWAITS_COMPUTING)
            has_gaps = not all(map(all, table))
            if (is_stale or has_gaps) and _holds(data, "worksheets/", _FORMULA):
                typed = load_workbook(BytesIO(data), True)[sheet.title]
                typed.reset_dimensions()
                _refuse_uncomputed(sheet, typed, name, (None, 0) if is_stale else (None,))
            if has_gaps and _holds(data, "worksheets/", _MERGE):  # Only a slow load shows merges.
                _fill_merged(table, load_workbook(BytesIO(data))[sheet.title], name)
    except InputError:
        raise
    except Exception as error:  # A damaged archive can raise anything.
        raise InputError(
            f"Cannot read {name} as a workbook ({error}). Save it again as .xlsx or CSV."
        ) from None
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(table)
    return text.getvalue()


def _transitional(data: bytes) -> bytes:
    """Strict OOXML under the usual namespaces, which are the only ones that openpyxl knows."""
    if not _holds(data, "workbook.xml", _STRICT):
        return data
    usual = rb"http://schemas.openxmlformats.org/\1/2006/"
    with ZipFile(BytesIO(data)) as strict, ZipFile(copy := BytesIO(), "w") as archive:
        for part in strict.namelist():
            archive.writestr(part, _STRICT.sub(usual, strict.read(part)))
    return copy.getvalue()


def _chosen(book: Any, name: str, worksheet: str | None) -> Any:
    filled = {s.title: s for s in book.worksheets if any(map(any, _rows(s)))}
    if not filled:
        return book.worksheets[0]
    if worksheet is None:
        wanted = [title for title in filled if _is_table(filled[title])] or list(filled)
    else:
        wanted = [title for title in filled if title.casefold() == worksheet.casefold()]
    if len(wanted) != 1:
        raise Stop(
            f"{name} has the worksheets {', '.join(filled)}. Choose one.",
            [Offer(f"The worksheet {title}", sheet=title) for title in filled],
        )
    return filled[wanted[0]]


def _is_table(sheet: Any) -> bool:
    """A sheet of remarks has a single column, and no numbers."""
    top = islice(_rows(sheet), SAMPLE_ROWS)
    return any(sum(map(bool, row)) > 1 or plain_number("".join(row), ".") for row in top)


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs store a wrong size.
    for cells in sheet.iter_rows():
        shown = ((cell.column, _shown(cell)) for cell in cells if cell.value is not None)
        filled = {column: text for column, text in shown if text.strip()}
        yield [filled.get(column + 1, "") for column in range(max(filled, default=0))]


def _shown(cell: Any) -> str:
    """Numbers have a spreadsheet's 15 digits, at which 0.57 * 100 is 57."""
    value = cell.value
    if type(value) not in (int, float):
        return " ".join(str(value).splitlines())
    style = _PADDING.sub("", cell.number_format).partition(";")[0]  # that of positive numbers
    if "%" in style:  # A sign in quotation marks does not scale the number.
        return f"{value * (100 if '%' in _LITERAL.sub('', style) else 1):.15g}%"
    if value in (0, 1) and ".0" in style:  # As 1.00, it may be a proportion.
        return f"{value:.1f}"
    if type(value) is float:
        return f"{value:.15g}"
    return str(value).zfill(0 if style.strip("0") else len(style))


def _holds(data: bytes, where: str, pattern: re.Pattern[bytes]) -> bool:
    with ZipFile(BytesIO(data)) as archive:
        parts = (archive.read(part) for part in archive.namelist() if where in part)
        return any(map(pattern.search, parts))


def _refuse_uncomputed(
    values: Any, formulas: Any, name: str, stand_ins: tuple[int | None, ...]
) -> None:
    """For a formula's value, openpyxl stores nothing and XlsxWriter stores 0."""
    for row, typed in zip(values.iter_rows(), formulas.iter_rows(), strict=False):
        for cell, formula in zip(row, typed, strict=False):
            # A formula that gives empty text has a type other than "n".
            if formula.data_type == "f" and cell.value in stand_ins and cell.data_type == "n":
                raise InputError(
                    f"{name}, cell {formula.coordinate}: the formula has never been computed. "
                    "Open the workbook in a spreadsheet program and save it."
                )


def _fill_merged(table: list[list[str]], full: Any, name: str) -> None:
    """A cell merged downwards belongs to each of its rows that holds anything else."""
    is_used = list(map(any, table))
    filled = []
    for merged in sorted(full.merged_cells.ranges, key=lambda merged: merged.bounds):
        column, top = merged.min_col - 1, merged.min_row - 1
        rows = [row for row in range(top + 1, min(merged.max_row, len(table))) if is_used[row]]
        if rows and column < len(table[top]) and table[top][column]:
            filled.append(merged.coord)
            for row in rows:
                table[row][column] = table[top][column]
    if filled:
        logging.getLogger("tablegen").warning(
            f"{name}: a merged cell, such as {filled[0]}, counts in each of its rows."
        )
