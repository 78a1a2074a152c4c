import io
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from tablegen import InputError
from tablegen.reading.formats import detection
from tests.reading.reads import read_sheet

CLEAN = "name,y\nRéseau,1.5\nNA,-\n007,1200\n"
SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "grouped": "name;y\nRéseau;1,5\nNA;\n007;1.200\n",
    "quoted commas": 'name,y\nRéseau,"1,5"\nNA,n/a\n007,1 200\n',
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Results,\n,\n\n" + CLEAN + ",\n\n",
    "padding": " Name , Y \n Réseau\u00a0, 1.5 \n , \nNA,\n007 ,1200",
    "trailing commas": "name,y\nRéseau,1.5,\nNA,,\n007,1200,\n",
    "joined files": CLEAN.replace("NA,", "name,y\nNA,"),
    "json lines": '{"name": "Réseau", "y": 1.5}\n\n{"name": "NA"}\n{"y": 1200, "name": "007"}\n',
    "json": '[{"name": "Réseau", "y": 1.5}, {"name": "NA", "y": null}, {"name": "007", "y": 1200}]',
}


def check(sheet):
    codes, names = sheet.labels(sheet.find("NAME"))
    assert [names[code] for code in codes] == ["Réseau", "NA", "007"]
    assert_array_equal(sheet.numbers(sheet.find("y")), [1.5, np.nan, 1200])


@pytest.mark.parametrize("form", SAME)
def test_every_way_of_saving_reads_the_same(saved, form):
    check(read_sheet(saved(SAME[form])))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    check(read_sheet("-"))


def test_a_frame_and_its_index():
    frame = pd.DataFrame({"name": ["Réseau", "NA", "007"], "y": [1.5, None, 1200]})
    check(read_sheet(frame))
    check(read_sheet(frame.set_index("name")))
    check(read_sheet(frame.convert_dtypes()))


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    data = book.create_sheet("Data")
    for row in (["Title"], [], ["name", "y", "p"], ["Réseau", 1.5, 0.9], ["NA"], ["007", 1200, 1]):
        data.append(row)
    data["C4"].number_format = data["C6"].number_format = "0%"
    book.save(path := tmp_path / "book.xlsx")
    check(sheet := read_sheet(path))
    assert sheet.labels("p").names == ["90%", "", "100%"]
    assert sheet.where(2) == f"{path}, row 6"
    book.copy_worksheet(data)
    book.save(path)
    with pytest.raises(InputError, match=r"Data, Data Copy"):
        read_sheet(path)
    check(read_sheet(path, sheet="data"))


@pytest.mark.parametrize("rows", [3, 2000])
def test_labels_that_all_look_like_numbers_stay_as_typed(saved, rows):
    names = [f"00{i}.10" for i in range(rows)]
    sheet = read_sheet(saved("a,b\n" + "".join(f"{name},true\n" for name in names)))
    assert sheet.labels("a").names == names
    assert sheet.labels("b").names == ["true"]


def test_a_comma_in_a_label_says_nothing_about_the_numbers(saved):
    assert_array_equal(read_sheet(saved('a,y\n"p, q",1.234\n')).numbers("y"), [1.234])


def test_short_chinese_is_not_taken_for_windows_text(saved):
    sheet = read_sheet(saved("problem,method,successes,runs\np,抄固蔼钞,1,2\nq,抄固蔼钞,1,2\n"))
    assert sheet.labels("method").names == ["抄固蔼钞"]


def test_another_code_page(saved):
    path = saved("метод,y\nотжиг,1\n".encode("cp1251"))
    assert read_sheet(path, encoding="cp1251").labels("метод").names == ["отжиг"]
    with pytest.raises(InputError, match="encoding="):
        read_sheet(path, encoding="utf-8")


@pytest.mark.parametrize("delimiter, mark", [",.", ";,"])
def test_many_distinct_numbers(saved, delimiter, mark):
    values = np.arange(3000) / 8
    text = "".join(f"g{delimiter}{str(v).replace('.', mark)}\n" for v in values)
    head = f"group{delimiter}y\n"
    assert_array_equal(read_sheet(saved(head + text)).numbers("y"), values)
    with pytest.raises(InputError, match="line 3002, column y: 'oops' is not a number"):
        read_sheet(saved(f"{head}{text}g{delimiter}oops\n")).numbers("y")


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "is empty"),
        ("a,y\n", "no rows below"),
        (b"\xd0\xcf\x11\xe0\x00\x00", "old Excel workbook"),
        (b"PK\x03\x04broken", "as a workbook"),
        ("a,b\n1,2\n", "no column 'y'. Its columns are: a, b"),
        ("y,y\n1,2\n", "2 columns named 'y'"),
        ("a,y\nx,1,5\nz,2,5\n", "line 2 has more cells"),
        ("a,y\n" + "x,1\n" * 600 + "x,1,5\n", "line 602 has more cells"),
        ('a,y\nx,1\n"x,2\nx,3\n', "line 3: a quotation mark"),
        ('Title\n\na,y\n"two\nlines",1\n\nx,inf\n', "line 7, column y: 'inf'"),
        ("a;y\nx;1.000\n", "could be a decimal or 1000"),
        ('{"y": 1}\n{"y": }\n', "line 2 is not JSON"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_faults_name_their_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        sheet = read_sheet(saved(content))
        sheet.numbers(sheet.find("y"))


def test_a_missing_or_huge_file(saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="No such file"):
        read_sheet(tmp_path / "absent.csv")
    monkeypatch.setattr(detection, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="past the limit"):
        read_sheet(saved(b"PK\x03\x04" + bytes(20)))
