import datetime
import re
from zipfile import ZipFile

import openpyxl
import pytest

from tablegen import InputError
from tests.reading.reads import read_sheet


@pytest.fixture
def column(tmp_path):
    """What is read from the cells, which stand in column A beside their row numbers."""

    def column(cells, style="General", merge=None):
        book = openpyxl.Workbook()
        book.active.append(["y", "id"])
        for row, cell in enumerate(cells, 2):
            book.active.append([cell, row])
            book.active.cell(row, 1).number_format = style
        if merge:
            book.active.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        codes, names = read_sheet(tmp_path / "book.xlsx").labels("y")
        return [names[code] for code in codes]

    return column


@pytest.mark.parametrize(
    "value, style, text",
    [
        (0.9, "0.0%", "90%"),
        (1, '0"%"', "1%"),
        (1, r"0\%", "1%"),
        (1, "0;0%", "1"),
        (7, "000", "007"),
        (0.57 * 100, "General", "57"),
        (True, "General", "True"),
        (datetime.datetime(2024, 9, 10), "d-mmm", "2024-09-10 00:00:00"),
    ],
)
def test_a_cell_reads_as_it_shows(column, value, style, text):
    assert column([value], style) == [text]


def test_a_merged_cell_fills_its_rows_and_no_others(column):
    assert column(["p", None, None, "q"], merge="A2:A3") == ["p", "p", "", "q"]


def test_a_formula_without_a_value_is_no_empty_cell(column):
    with pytest.raises(InputError, match="cell A3: the formula has never been computed"):
        column([1, "=A2+1"])


def test_a_stored_zero_counts_only_once_the_workbook_has_been_computed(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["y"])
    book.active.append(["=1-1"])
    book.save(tmp_path / "empty.xlsx")

    def read(flag):
        with ZipFile(tmp_path / "empty.xlsx") as old, ZipFile(tmp_path / "zero.xlsx", "w") as new:
            for part in old.namelist():
                content = re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", old.read(part))
                new.writestr(part, content.replace(b'fullCalcOnLoad="1"', flag))
        return read_sheet(tmp_path / "zero.xlsx").numbers("y").tolist()

    assert read(b"") == [0]
    with pytest.raises(InputError, match="never been computed"):
        read(b'fullCalcOnLoad="1"')
