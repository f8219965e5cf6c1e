import csv

import pytest

from grader.platforms import blackboard, brightspace
from grader.platforms.canvas import grades as canvas
from grader.platforms.importing import GradebookOptions, Scores
from tests.batch.course import LINE, RIGHT, Course
from tests.gradebook.books import Book

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework (8),Final Score
    Points Possible,,,,,5.00,20.00,(read only)
"Roe, Ann",41,0123,ann,A,3,1,
"Li, Bo",42,0124,bo,A,3,1,
"Ng, Cy",43,0125,cy,B,3,1,
"Ng, Di",44,0126,di,B,3,1,
"""
BLACKBOARD = """\
Last Name,First Name,Username,Student ID,Total [Total Pts: up to 55 Score] |1,\
Homework [Total Pts: 50 Score] |4567
Roe,Ann,0123,9,,
Li,Bo,bo,8,,
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Homework Points Grade <Numeric MaxPoints:2.5 Weight:10>,End-of-Line Indicator
#0123,#ann,,#
#0124,#bo,,#
"""
MOODLE = "First name,Last name,ID number,Email address\nAnn,Roe,0123,a@x.test\nBo,Li,7,\n"
ENGLISH = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
GERMAN = (
    "ID,Vollständiger Name,ID-Nummer,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar"
)
MARCH = "Sunday, 1 March 2026, 2:05 PM"


def worksheet(header, maximum, old=""):
    rows = [
        [f"Participant {n}", name, str(n), "Submitted", old, maximum, "Yes", MARCH, when, "- good"]
        for n, name, when in [(1, "Ada", "-"), (2, "Bo", MARCH), (3, "Cy", "-")]
    ]
    students = {"Participant 1": "ada", "Participant 2": "bo", "Participant 3": "cy"}
    return {"worksheet": [header.split(","), *rows], "worksheet_students": students}


def test_canvas_gets_its_own_column_and_points_and_no_blank(tmp_path):
    book = Book(tmp_path, CANVAS).write(0.75, 0, "missing", "excused")
    assert book.imports == ["import-canvas.csv"]
    assert book.rows("import-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework (8)"],
        ["Roe, Ann", "41", "0123", "ann", "A", "15"],
        ["Li, Bo", "42", "0124", "bo", "A", "0"],
        ["Ng, Di", "44", "0126", "di", "B", "EX"],
    ]


@pytest.mark.parametrize(
    ("options", "header", "grade"),
    [
        ({"column": "quiz"}, "Quiz (7)", "3.75"),
        ({"column": "Homework 2 (99)"}, "Homework 2 (99)", "75%"),
        ({"column": "New"}, "New", "75%"),
        ({"column": "New", "out_of": 40}, "New", "30"),
        ({"out_of": 100}, "Homework (8)", "75"),
    ],
)
def test_canvas_gets_a_percentage_unless_its_maximum_is_known(tmp_path, options, header, grade):
    rows = Book(tmp_path, CANVAS).write(0.75, 1, 1, 1, **options).rows("import-canvas.csv")
    assert [row[-1] for row in rows[:2]] == [header, grade]


def test_canvas_is_never_led_to_the_wrong_student_or_to_new_points(tmp_path):
    book = Book(tmp_path, "id,name\n41,Bo Li\n42,Bo Li\n43,Points Possible Jr\n")
    book.write(1, 0, 1, platform="canvas", platform_ids={"43": "900"})
    assert [row[:3] for row in book.rows("import-canvas.csv")[1:]] == [
        ["Bo Li (41)", "", "41"],
        ["Bo Li (42)", "", "42"],
        ["points possible Jr", "900", "43"],
    ]


@pytest.mark.parametrize(
    ("roster", "column", "cause"),
    [
        (CANVAS.replace("Quiz", "Homework"), None, "`Homework (7)` or `Homework (8)`"),
        (CANVAS, "Final Score", "Canvas ignores"),
    ],
)
def test_no_file_is_written_for_a_doubtful_column(tmp_path, roster, column, cause):
    book = Book(tmp_path, roster).write(1, 1, 1, 1, column=column)
    assert book.imports == []
    assert cause in book.warnings[0].message
    assert "import-canvas.csv Not written." in book.report.text.replace("csvNot", "csv Not")


@pytest.mark.parametrize(
    ("platform", "header", "cell", "points"),
    [
        (canvas, "HW 1.1 (5)", "1.250,50", 1250.5),
        (canvas, "hw1.1 (5)", "1,000.00", 1000),
        (canvas, "HW 1.1 (5)", "0.00", 0),
        (blackboard, "HW 1.1 [Total Pts: 12.5] |4", "", 12.5),
        (blackboard, "HW 1.1 [Gesamtpunktzahl: 12,5 Punkte] |4", "", 12.5),
        (blackboard, "HW 1.1 [Total Pts: 1,000 Score] |4", "", None),
        (brightspace, "HW 1.1 Points Grade", "", None),
    ],
)
def test_a_column_and_its_maximum_are_read(platform, header, cell, points):
    row = {header.replace("1.1", "11"): "3", header: cell}
    column = Scores([], "HW 1.1", GradebookOptions(), row, None).column(platform.COLUMN)
    assert (column.header, column.points, column.exists) == (header, points, True)


def test_blackboard_gets_its_column_id_in_quotes(tmp_path):
    book = Book(tmp_path, BLACKBOARD).write(0.75, "excused")
    assert (tmp_path / "import-blackboard.csv").read_bytes() == (
        b'"Username","Homework [Total Pts: 50 Score] |4567"\r\n"0123","37.5"\r\n'
    )
    assert not book.warnings
    assert "cannot excuse anyone. Do that for bo." in book.report.text
    assert "new text column" in book.write(1, 1, column="Quiz").warnings[0].message


def test_brightspace_gets_no_maximum_to_change(tmp_path):
    assert Book(tmp_path, BRIGHTSPACE).write(0.5, "review").rows("import-brightspace.csv") == [
        ["OrgDefinedId", "Username", "Homework Points Grade", "End-of-Line Indicator"],
        ["0123", "ann", "1.25", "#"],
    ]


def test_moodle_is_offered_only_keys_that_every_row_has(tmp_path):
    assert Book(tmp_path, MOODLE).write(0.75, 0).rows("import-moodle.csv") == [
        ["ID number", "Homework (out of 10)", "Homework (out of 100)"],
        ["0123", "7.5", "75"],
        ["7", "0", "0"],
    ]


def test_a_worksheet_is_scaled_and_leaves_comments_and_unscored_students_alone(tmp_path):
    book = Book(tmp_path).write(0.755, 0, "missing", **worksheet(ENGLISH, "100.00", old="3.00"))
    assert book.rows("import-moodle-worksheet.csv") == [
        ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"],
        ["Participant 1", "Ada", "75.5", "100.00", ""],
        ["Participant 2", "Bo", "0", "100.00", MARCH],
    ]


@pytest.mark.parametrize(("maximum", "old"), [("20,00", ""), ("20,00", "20,00"), ("20,000", "")])
def test_a_translated_worksheet_is_understood(tmp_path, maximum, old):
    book = Book(tmp_path).write(0.125, 1, 1, **worksheet(GERMAN, maximum, old))
    row = dict(zip(*book.rows("import-moodle-worksheet.csv")[:2], strict=True))
    assert (row["Bewertung"], row["Bestwertung"]) == ("2,5", maximum)
    assert "Zuletzt geändert (Bewertung)" in row
    assert "Feedback als Kommentar" not in row


def test_what_a_worksheet_cannot_carry_is_said(tmp_path):
    options = worksheet(ENGLISH, "10.00")
    del options["worksheet_students"]["Participant 3"]
    book = Book(tmp_path).write(1.2, 1, 1, **options)
    assert [row[2] for row in book.rows("import-moodle-worksheet.csv")[1:]] == ["10", "10"]
    absent, capped = (concern.message for concern in book.warnings)
    assert "scores of cy by hand" in absent
    assert "maximum: ada get" in capped
    book.write(1, 1, 1, **worksheet(ENGLISH.replace("Maximum Grade", "Scale"), "Fail\nPass"))
    assert book.imports == ["import-moodle.csv"]
    assert "grade in points" in book.warnings[0].message


def test_an_id_that_would_be_a_formula_is_left_to_a_person(tmp_path):
    book = Book(tmp_path, "id,name\n=A1,Ada\nbo,Bo\n").write(1, 1, platform="blackboard")
    assert book.rows("import-blackboard.csv")[1:] == [["bo", "10"]]
    assert "scores of =A1 by hand" in book.warnings[-1].message


def test_a_plain_roster_gets_a_file_for_every_platform_and_no_warning(tmp_path):
    book = Book(tmp_path).write(1, "missing", "unreadable")
    assert len(book.imports) == 4
    assert not book.warnings
    for name in book.imports:
        _, row = book.rows(name)
        assert "ada" in row


def test_a_canvas_download_ends_as_a_canvas_upload(tmp_path):
    course = Course(tmp_path, CANVAS)
    course.grade({"roeann_41_907_hw.py": RIGHT, "libo_42_908_hw.py": LINE}, "--out-of", 30)
    with (course.out / "import-canvas.csv").open(encoding="utf-8") as file:
        grades = {row["ID"]: row["Homework (8)"] for row in csv.DictReader(file)}
    assert grades == {"41": "30", "42": "12"}
