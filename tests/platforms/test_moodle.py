"""Invented classes, in the shapes that Moodle gives them. The set is worth 10 points."""

import csv
import io

import pytest

from tests.batch.course import LINE, MEAN, RIGHT, SPEC, Course

PEOPLE = {"ann": "Ann Roe", "bo": "Bo Li", "cy": "Cy O'Neil"}
ROSTER = "id,name,email\n" + "".join(f"{id},{n},{id}@x.test\n" for id, n in PEOPLE.items())
PENALTY = "time_zone: UTC\ndeadline: 1 March 2027\nlate_penalty: 20%"
SUBMITTED = "Submitted for grading -  - "
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
    "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
    'Teilnehmer/in1,Ann Roe,ann@x.test,Zur Bewertung abgegeben,,"20,00",'
    'Ja,"Montag, 1. März 2027, 23:10",-\n'
    'Teilnehmer/in2,Bo Li,bo@x.test,Zur Bewertung abgegeben,,"20,00",'
    'Nein,"Dienstag, 2. März 2027, 00:10",-\n'
    'Teilnehmer/in3,Cy O\'Neil,cy@x.test,Entwurf (nicht abgegeben),,"20,00",'
    'Ja,"Montag, 1. März 2027, 09:00",-\n'
)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, ROSTER)


def worksheet(without=(), **changes):
    """`changes` gives, by student, the cells that differ from an absent one's."""
    rows = [
        {
            "Identifier": f"Participant {number}",
            "Full name": name,
            "Email address": f"{id}@x.test",
            "Status": "No submission -  - ",
            "Group": "",
            "Grade": "",
            "Maximum grade": "20.00",
            "Marking workflow state": "",
            "Grade can be changed": "Yes",
            "Last modified (submission)": "-",
            "Last modified (grade)": "-",
        }
        | changes.get(id, {})
        for number, (id, name) in enumerate(PEOPLE.items(), 1)
    ]
    header = [key for key in rows[0] if key == "Grade" or any(row[key] for row in rows)]
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, [k for k in header if k not in without], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return {"Grades.csv": buffer.getvalue()}


def on(day, status=SUBMITTED, **more):
    return {"Status": status, "Last modified (submission)": f"{day} March 2027, 9:00 AM", **more}


def files(text, folder="Bo Li_2"):
    return {f"{folder}_assignsubmission_file/hw.txt": text}


def bo(course, text, day, status=SUBMITTED):
    return course.grade(files(text) | worksheet(bo=on(day, status)))["bo"]


@pytest.mark.parametrize(
    "runs",
    [
        # Changed files with the old worksheet, and then with their own.
        [(LINE, 1, 4), (RIGHT, 1, "review"), (LINE, 1, "review"), (RIGHT, 3, 8), (RIGHT, 1, 8)],
        # Old files with a newer worksheet, and then the files that go with it.
        [(LINE, 1, 4), (LINE, 3, 4), (RIGHT, 3, 8), (LINE, 3, 8), (LINE, 4, 8), (MEAN, 4, 4)],
        # The same files again, with a worksheet from before them.
        [(RIGHT, 3, 8), (RIGHT, 1, 8), (LINE, 1, 8)],
        # The newer download first.
        [(RIGHT, 3, 8), (LINE, 1, 8), (LINE, 3, 8)],
    ],
)
def test_files_and_a_worksheet_of_different_days_never_give_a_wrong_time(course, runs):
    course.decide(policy=PENALTY)
    assert [bo(course, text, day) for text, day, _ in runs] == [grade for *_, grade in runs]


def test_old_files_with_a_newer_worksheet_are_reported(course):
    assert [bo(course, LINE, 1), bo(course, LINE, 3)] == [4, 4]
    assert "The files of bo are as before, but their time is not" in course.last.stderr


def test_a_doubtful_time_matters_only_with_a_penalty_and_can_be_settled(course):
    assert [bo(course, LINE, 1), bo(course, RIGHT, 1), bo(course, LINE, 1)] == [4, 10, 10]
    course.decide(policy=PENALTY)
    assert bo(course, RIGHT, 1) == "review"
    course.decide(assign="Bo Li_2_assignsubmission_file,,2027-03-02 12:00")
    assert course.grade()["bo"] == 8


def test_a_worksheet_and_files_that_disagree_on_who_handed_in(course):
    course.decide(policy=PENALTY)
    found = course.grade(files(RIGHT) | worksheet(ann=on(1)))
    assert found == {"ann": "review", "bo": "review", "cy": "missing"}


def test_a_draft_waits_until_it_is_submitted_and_is_as_late_as_that(course):
    course.decide(policy=PENALTY)
    draft = "Draft (not submitted) -  - "
    assert bo(course, RIGHT, 1, draft) == "review"
    assert "is a draft" in course.last.stderr
    assert [bo(course, RIGHT, 3), bo(course, RIGHT, 1, draft)] == [8, 8]


def test_a_draft_counts_once_it_is_given_a_time(course):
    course.decide(assign="Bo Li_2_assignsubmission_file,,2027-03-01 12:00 UTC")
    assert bo(course, RIGHT, 1, "Draft (not submitted) -  - ") == 10


def test_an_extension_granted_in_moodle_holds(course):
    course.decide(policy=PENALTY)
    status = (
        "Submitted for grading - Extension granted until: Thursday, 4 March 2027, 5:00 PM -  - "
    )
    assert [bo(course, LINE, 4, status), bo(course, RIGHT, 5, status)] == [4, 8]


@pytest.mark.parametrize("sheet", [{}, worksheet(("Full name", "Email address"), bo=on(1))])
def test_an_anonymous_download_leaves_nobody_missing(course, sheet):
    assert set(course.grade(files(RIGHT, "Participant_2") | sheet).values()) == {"review"}
    revealed = files(RIGHT, "Participant_2") | worksheet(bo=on(1))
    assert course.grade(revealed) == {"ann": "missing", "bo": 10, "cy": "missing"}


def test_groups_are_matched_through_the_worksheet_and_not_by_their_numbers(course):
    download = files(RIGHT, "Team A_3") | files(LINE, "Default group")
    assert set(course.grade(download).values()) == {"review"}
    team = on(1, Group="Team_A")
    sheet = worksheet(ann=team, bo=team, cy=on(2, Group="Default group"))
    course.decide(policy=PENALTY, overrides="ann,,9,TA,a private matter")
    assert course.grade(download | sheet) == {"ann": 9, "bo": 10, "cy": 2}
    assert [row["Grade"] for row in course.rows("import-moodle-worksheet.csv")] == ["18", "20", "4"]
    ((name, page),) = course.zipped("feedback-moodle.zip").items()
    assert name == "Team A_3_assignfeedback_file/feedback.html"
    assert b"private matter" not in page
    assert [row["id"] for row in course.rows("feedback-mail.csv")] == ["ann", "cy"]


def test_one_import_file_is_offered_and_the_other_only_for_whom_it_cannot_reach(course):
    download = files(RIGHT) | files(LINE, "Ann Roe_1")
    course.grade(download | worksheet(ann=on(1), bo=on(1)))
    assert [path.name for path in course.out.glob("import*")] == ["import-moodle-worksheet.csv"]
    report = (course.out / "report.html").read_text("utf-8")
    steps = ["import-moodle-worksheet.csv", "Allow updating records", "feedback-moodle.zip"]
    places = [report.index(step, report.index('id="upload"')) for step in steps]
    assert places == sorted(places)

    locked = on(1) | {"Grade can be changed": "No", "Marking workflow state": "Not marked"}
    course.grade(download | worksheet(ann=on(1), bo=locked))
    assert "Moodle will skip bo," in course.last.stderr
    assert "holds each grade back" in course.last.stderr
    assert course.rows("import-moodle.csv") == [
        {"id": "bo", "email": "bo@x.test", "Homework (out of 20)": "20"}
    ]


def test_feedback_goes_to_each_participants_number(course):
    course.grade(files(RIGHT) | files(LINE, "Cy ONeil_3") | worksheet(bo=on(1), cy=on(1, "Draft")))
    pages = course.zipped("feedback-moodle.zip")
    assert pages == {
        f"{folder}_assignfeedback_file/feedback.html": (
            course.out / f"feedback/{id}.html"
        ).read_bytes()
        for id, folder in [("ann", "Ann Roe_1"), ("bo", "Bo Li_2")]
    }
    assert not (course.out / "feedback-mail.csv").exists()


def test_another_assignments_worksheet_is_never_filled_in(course, tmp_path):
    course.grade(files(RIGHT) | worksheet(bo=on(1)))
    before = course.rows("import-moodle-worksheet.csv")
    other = Course(tmp_path / "next", ROSTER, SPEC.replace("Homework", "Next"))
    sheet = worksheet(ann=on(8, Identifier="Participant 11"), bo=on(8, Identifier="Participant 12"))
    wrong = files(other.stamp("ann") + LINE, "Ann Roe_11") | files(other.stamp("bo"), "Bo Li_12")
    course.grade(wrong | sheet)
    assert course.rows("import-moodle-worksheet.csv") == before
    assert not any(
        "_1" in name and "_1_" not in name for name in course.zipped("feedback-moodle.zip")
    )


def test_a_german_worksheet_as_the_roster_and_with_the_files(tmp_path):
    course = Course(tmp_path, GERMAN)
    course.decide(policy=PENALTY)
    download = files(RIGHT, "Ann Roe_1") | files(RIGHT) | files(RIGHT, "Cy ONeil_3")
    found = course.grade(download | {"Bewertungen.csv": GERMAN})
    assert found == {"ann@x.test": 10, "bo@x.test": 8, "cy@x.test": "review"}
    assert "Moodle will skip bo@x.test" in course.last.stderr
    assert len(course.zipped("feedback-moodle.zip")) == 2


def test_work_that_is_ignored_is_not_taken_for_lost(course):
    course.decide(assign="Bo Li_2_assignsubmission_file,ignore")
    assert bo(course, RIGHT, 1) == "missing"
