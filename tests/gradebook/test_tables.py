import openpyxl
import pytest

from grader.gradebook.records import Concern
from grader.gradebook.writing import FILES
from grader.platforms.cells import csv_bytes
from tests.gradebook.books import Book

SIX = "id,name\n0123,Ada\nb,Bo\nc,Cy\nd,Di\ne,Ed\nf,Flo\n"
STANDINGS = ([1, 0.5], 0, "missing", "excused", "unreadable", "review")
POOL = """\
problems:
  - pick: 1
    pool:
      - {id: one, type: code, function: rank}
      - {id: two, type: code, function: project}
  - {id: score, type: code, function: in_span, points: 1}
"""


def cells(book, sheet="Grades"):
    return list(openpyxl.load_workbook(book.out / "grades.xlsx")[sheet].iter_rows())


def test_only_graded_work_has_a_score_and_a_zero_is_one(tmp_path):
    book = Book(tmp_path, SIX).write(*STANDINGS)
    assert book.rows("grades.csv") == [
        ["id", "name", "score", "max_score", "status", "line_x", "mean_x"],
        ["0123", "Ada", "7", "10", "graded", "4", "3"],
        ["b", "Bo", "0", "10", "graded", "0", "0"],
        ["c", "Cy", "", "10", "missing", "", ""],
        ["d", "Di", "", "10", "excused", "", ""],
        ["e", "Ed", "", "10", "unreadable", "", ""],
        ["f", "Flo", "", "10", "review", "", ""],
    ]
    assert [[cell.value for cell in row] for row in cells(book)[1:4]] == [
        ["0123", "Ada", 7, 10, "graded", 4, 3, None],
        ["b", "Bo", 0, 10, "graded", 0, 0, None],
        ["c", "Cy", None, 10, "missing", None, None, "It is missing."],
    ]
    assert [row[0].value for row in cells(book, "Needs a person")[1:]] == ["Flo (f)", "Ed (e)"]


def test_a_part_that_a_student_was_not_given_is_blank(tmp_path):
    book = Book(tmp_path, SIX, POOL).write(*[0] * 6)
    header, *rows = book.rows("grades.csv")
    assert header[5:] == ["one", "two", "score (part)"]
    for student, *_, one, two, _ in rows:
        given = book.release.students[student].problems[0].id
        assert (one, two) == {"one": ("0", ""), "two": ("", "0")}[given]
    assert len({tuple(row[5:]) for row in rows}) == 2


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(1)", "<b>Bo</b>", "<r>&</r>", "{=1}"])
def test_a_name_stays_text_in_every_file(tmp_path, name):
    book = Book(tmp_path, f"id,name\nbo,{name}\n").write(1, concerns=[Concern(name, name)])
    for file in ["grades.csv", *book.imports]:
        assert not any(cell[:1] in tuple("=+-@") for row in book.rows(file) for cell in row)
    assert book.rows("grades.csv")[1][1].removeprefix("'") == name
    for cell in (cells(book)[1][1], *cells(book, "Needs a person")[1]):
        assert (cell.value, cell.data_type) == (name, "s")
    assert f"{name} (bo)" in book.report.text


def test_numbers_stay_numbers_and_excel_is_told_of_accents():
    assert (
        csv_bytes([[-3.0, 0.1 + 0.2, 1e-9, -0.0, 100, None, "\t=1"]])
        == b"-3,0.3,0,0,100,,'\t=1\r\n"
    )
    assert csv_bytes([["José"]]) == b"\xef\xbb\xbfJos\xc3\xa9\r\n"


def test_the_same_grades_give_the_same_bytes(tmp_path):
    def contents(book):
        return {
            name: (book.out / name).read_bytes() for name in FILES if (book.out / name).exists()
        }

    first, second = (Book(tmp_path / name, SIX).write(*STANDINGS) for name in "ab")
    assert len(contents(first)) == 7
    assert contents(first) == contents(second)
    assert openpyxl.load_workbook(first.out / "grades.xlsx").properties.modified.year == 2000
