import datetime
import zipfile

import pytest
from openpyxl import Workbook

from grader.support import tables
from grader.support.errors import UserError

ROWS = [["id", "name"], ["0123", "Núñez, José"]]


def read_table(path):
    return [row.cells for row in tables.read_rows(path)]


@pytest.mark.parametrize(
    "data",
    [
        'id,name\n0123,"Núñez, José"\n'.encode(),
        'id,name\r\n\r\n,\r\n0123, "Núñez, José",,'.encode("utf-8-sig"),
        "id;name\r0123;Núñez, José\r".encode("cp1252"),
        '"id"\t"name"\r\n"0123"\t"Núñez, José"\r\n'.encode("utf-16"),
        "sep=;\nid;name\n0123;Núñez, José\n".encode(),
        ',id,name\n,="0123","Nu\u0301n\u0303ez, Jose\u0301"\n'.encode(),
    ],
)
def test_text_reads_alike_however_it_was_saved(tmp_path, data):
    path = tmp_path / "table.xls"
    path.write_bytes(data)
    assert read_table(path) == ROWS


def test_decimal_commas_are_not_separators_beside_semicolons(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("1,5;2,5\n3,5;4,5\n")
    assert read_table(path) == [["1,5", "2,5"], ["3,5", "4,5"]]


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = Workbook()
    sheet = book.create_sheet("Class")
    sheet.append([123, 20261234567.0, 0.1 + 0.2, 0.1, datetime.date(2027, 3, 1), "x"])
    sheet["A1"].number_format = "00000"
    sheet["D1"].number_format = "0%"
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx") == [
        ["00123", "20261234567", "0.3", "10%", "2027-03-01", "x"]
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'id,name\n1,"Ann\n2,Bo\n', "row 2: a double quote is opened and never closed"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or encrypted Excel"),
        (b"PK\x03\x04cut off", "not a readable xlsx"),
        (b"1," * 3000, "past the limit"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(UserError, match=cause):
        read_table(tmp_path / "t.csv")


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    with pytest.raises(UserError, match="limit of 1 MB"):
        read_table(tmp_path / "t.xlsx")
