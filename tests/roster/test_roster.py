"""Every student here is invented."""

import pytest

from grader.platforms.roster import folder_name
from grader.platforms.roster_file import read_roster
from grader.support.errors import UserError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW1 (123),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Roe, Ann",41,0123,aroe,S1,7.25,72.5
"Student, Test",99,,3f2a9c,S1,3.00,
"""


@pytest.fixture
def read(tmp_path):
    def read(text, id_column=None):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv", id_column)

    return read


@pytest.mark.parametrize(
    ("text", "student_id", "name"),
    [
        ("id,name\n0123,Ann Roe", "0123", "Ann Roe"),
        ("Linear algebra, spring\n\nNAME;Student_ID\nAnn  Roe;0123\n;", "0123", "Ann Roe"),
        ("id\nno", "no", ""),
        ("id,name,username\n7,=1+1,x", "7", "=1+1"),
        ("Name,Email\nAnn Roe,ann@example.edu", "ann@example.edu", "Ann Roe"),
        ("Matrikelnummer;Name;Vorname\n7;Roe;Ann", "7", "Ann Roe"),
        ("id,name,first name\n7,Ann Roe,Ann", "7", "Ann Roe"),
        (CANVAS, "41", "Roe, Ann"),
        (CANVAS.replace("Points Possible", "Mögliche Punkte"), "41", "Roe, Ann"),
        ("LastName,FirstName,ID,SIS Login ID,Section\nRoe,Ann,41,aroe,S1", "41", "Ann Roe"),
        ("First name,Last name,ID number,Email address\nAnn,Roe,07,a@x.edu", "07", "Ann Roe"),
        ("First name,Last name,ID number,Email address\nAnn,Roe,,a@x.edu", "a@x.edu", "Ann Roe"),
        ("Prénom,Nom,Adresse de courriel\nAnn,Roe,a@x.edu", "a@x.edu", "Ann Roe"),
        ("Identifier,Full name,Email address\nParticipant 5,Ann Roe,a@x.edu", "a@x.edu", "Ann Roe"),
        (
            "Last Name\tFirst Name\tUsername\tStudent ID\tHW1 [Total Pts: 10 Score] |4567\n"
            "Roe\tAnn\taroe\t0123\t9\nP_PreviewUser\tP\tprof_previewuser\t\t",
            "aroe",
            "Ann Roe",
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#07,#aroe,Roe,Ann,#",
            "07",
            "Ann Roe",
        ),
    ],
)
def test_rosters_and_exports_need_no_editing(read, text, student_id, name):
    assert [student[:2] for student in read(text)] == [(student_id, name)]


def test_earlier_grades_are_dropped_and_their_headers_kept(read):
    assert read(CANVAS)[0].columns == {
        "Student": "Roe, Ann",
        "ID": "41",
        "SIS User ID": "0123",
        "SIS Login ID": "aroe",
        "Section": "S1",
        "HW1 (123)": "10.00",
        "Current Score": "",
    }


def test_the_id_column_can_be_chosen(read):
    assert read(CANVAS, "sis user id")[0].id == "0123"
    assert read("seat,name\nA7,Ann", "Seat")[0].columns["seat"] == "A7"
    with pytest.raises(UserError, match="Did you mean `SIS User ID`"):
        read(CANVAS, "SIS Usr ID")


def test_two_students_with_one_name_stay_two(read):
    assert [student.id for student in read("id,name\n1,Ann Roe\n2,Ann Roe")] == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("id,name", "lists no students"),
        ("ada,Ada Lovelace\nbo,Bo Li", "no column of ids"),
        ("name,student number,username\nAnn,7,aroe", "`student number` or `username`"),
        ("id,name\n1,A\n\n1,B", "rows 2 and 4: the id `1` is repeated"),
        ("id,name\nada,A\nAda,B", "rows 2 and 3.*only in letter case"),
        ("id,name,email\n1,A,a@x\n,B,b@x", "row 3: `id` is empty.*use `email`"),
        ("id,name\n1,Ann\n-----,", "row 3: `-----` is not an id"),
        ("id,name\n1,Roe, Ann", "row 2: `Ann` is under no header"),
        ("id,name\n2.02612E+11,Ann", "has rounded the id"),
        ("id,name\n1,Ann\nExported on Monday", "row 3.*stands alone"),
        ("id,name\nada,Ada\nbo,Bo\n2,", "row 4 seems to sum up"),
        ("id,name\n41,Ada\n42,Bo\n2,", "row 4 seems to sum up"),
        ("id,name\n41,Ada\n42,Bo\n83,", "row 4 seems to sum up"),
        ("id,name,HW\n41,Ada,7\n42,Bo,8\n41.5,,7.5", "row 4 seems to sum up"),
        ("id,name,HW\nada,Ada,7\nbo,Bo,8\nTotal,,15", "row 4 seems to sum up"),
        ("id,name\n41,Ada\n42,Bo\n2,Count", "row 4 seems to sum up"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text", ["id,name\n1,A\n2,B\n3,", "id\nada\nbo\nsum", "id,name\n7,A\n9,B\nsum,Ken Sum"]
)
def test_a_last_student_is_not_taken_for_a_total(read, text):
    assert len(read(text)) == 3


def test_folder_names_are_safe_and_distinct():
    for plain in ["0123", "ada", "ann.roe+la@example.edu", "josé_7"]:
        assert folder_name(plain) == plain
    awkward = ["..", ".", "a/b", "a%2Fb", "a\\b", "C:", "nul", "a.", "-rf", "€" * 99, "€" * 100]
    names = [folder_name(student_id) for student_id in awkward]
    assert len(set(names)) == len(names)
    assert names[:7] == ["%2E%2E", "%2E", "a%2Fb", "a%252Fb", "a%5Cb", "C%3A", "%6Eul"]
    assert all(len(name.encode()) <= 240 and name[-1] != "." and name[0] != "-" for name in names)


@pytest.mark.parametrize(
    "text",
    [
        "ID,Vollständiger Name,E-Mail-Adresse,Status\nTeilnehmer/in501,Ann Roe,ann@x.test,Keine\n",
        "Identifiant,Nom complet,Adresse de courriel\nParticipant501,Ann Roe,ann@x.test\n",
        "Last Name,First Name,Email Address,HW 1\n"
        "Date,,,1-Mar-27\nPoints,,,100\nRoe,Ann,ann@x.test,7\n",
        "Apellidos,Nombre,Dirección de correo electrónico,T1\n"
        "Fecha,,,\nPuntos,,,10\nRoe,Ann,ann@x.test,\n",
    ],
)
def test_labels_and_rows_about_columns_are_no_students(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    (student,) = read_roster(tmp_path / "roster.csv")
    assert (student.id, student.name) == ("ann@x.test", "Ann Roe")


def test_ids_with_a_common_prefix_are_still_ids(tmp_path):
    (tmp_path / "roster.csv").write_text("ID,Name,Email\nstud501,Ann Roe,ann@x.test\n")
    assert read_roster(tmp_path / "roster.csv")[0].id == "stud501"
