"""A term's later runs into the same folder. The set is worth 10 points."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from msgspec import msgpack

from tests.batch.course import LINE, MEAN, RIGHT, SPEC, WRONG, Course, invoke

CANVAS = (
    "Student,ID,Section,Homework (9)\n"
    '    Points Possible,,,20.00\n"Li, Bo",41,S,\n"Roe, Ann",42,S,\n'
)
DRAWN = "  - {id: own, type: least_squares, ask: [x]}\n"
WORKSHEET = (
    "Identifier,Full name,ID number,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 7,Bo Li,cy,,10,-\n"
)


def test_the_column_the_maximum_and_the_platform_are_remembered(tmp_path):
    course = Course(tmp_path, "id,name\nann,Ann Roe\nbo,Bo Li\n")
    course.grade({"roeann_41_1_hw.txt": LINE}, "--column", "HW 3", "--out-of", 50)
    course.grade({"bo.txt": MEAN})
    assert "--column 'HW 3' --out-of 50" in course.last.stdout
    assert [path.name for path in course.out.glob("import*")] == ["import-canvas.csv"]
    rows = course.rows("import-canvas.csv")
    assert [(row["ID"], row["HW 3"]) for row in rows] == [("41", "20"), ("", "30")]
    course.grade(None, "--column", "", "--out-of", 5)
    assert [row["Homework"] for row in course.rows("import-canvas.csv")] == ["2", "3"]


def test_a_forgotten_worksheet_moves_no_work_to_a_namesake(course):
    files = {"Bo Li_7_assignsubmission_file/hw.txt": RIGHT}
    assert course.grade(files | {"Grades.csv": WORKSHEET})["cy"] == 10
    course.hand_in(files)
    assert "--worksheet" in course.refusal()
    assert course.grade({"ada.txt": LINE}) == {"ada": 4, "bo": "missing", "cy": 10}
    assert [path.name for path in course.out.glob("import*")] == ["import-moodle-worksheet.csv"]


def test_a_dropped_students_old_row_does_not_set_the_scale(tmp_path):
    course = Course(tmp_path, CANVAS)
    course.generate(CANVAS.replace("20.00", "50.00").replace('"Roe, Ann",42,S,\n', ""), SPEC)
    course.grade({"41.txt": LINE})
    assert course.rows("import-canvas.csv")[0]["Homework (9)"] == "20"


@pytest.mark.parametrize("later", ["libo_41_2_hw-1.txt", "41.txt"])
def test_an_old_download_does_not_undo_a_resubmission(tmp_path, later):
    course = Course(tmp_path, CANVAS)
    old = {"libo_41_1_hw.txt": LINE}
    course.grade(old)
    for files in ({later: MEAN}, old, old, {later: MEAN}):
        assert course.grade(files)["41"] == 6
    course.decide(assign=f"{later},ignore")
    assert course.grade(old)["41"] == 4


@pytest.mark.parametrize(("rule", "score"), [("last", 0), ("first", 4), ("best", 6)])
def test_the_attempt_rule_spans_downloads(tmp_path, rule, score):
    course = Course(tmp_path, CANVAS)
    course.decide(policy=f"attempt: {rule}")
    for number, text in enumerate([LINE, MEAN, WRONG], start=1):
        standings = course.grade({f"libo_41_{number}_hw.txt": text})
    assert standings["41"] == score


def test_work_that_names_no_answer_replaces_no_grade(tmp_path):
    course = Course(tmp_path, CANVAS)
    course.grade({"libo_41_1_hw.txt": LINE})
    assert course.grade({"libo_41_2_hw.txt": "other_x = [1]"})["41"] == 4
    assert "`libo_41_2_hw.txt` does not count, as it names no answer" in course.last.stderr


def test_bytes_seen_before_are_not_new_work_unless_a_person_says_so(course):
    for text, score in [(LINE, 4), (MEAN, 6), (LINE, 6)]:
        assert course.grade({"ada.txt": text})["ada"] == score
    assert "later work by ada" in course.last.stderr
    course.decide(assign="ada.txt,,2027-03-01 09:00 UTC")
    assert course.grade()["ada"] == 4
    course.decide(assign="")
    assert course.grade({"ada.txt": MEAN})["ada"] == 4


def test_a_resubmission_under_a_stray_name_holds_back_the_earlier_score(course):
    course.grade({"ada.txt": LINE})
    assert course.grade({"ada (1).txt": RIGHT})["ada"] == "review"
    course.decide(assign="ada (1).txt,ada")
    assert course.grade()["ada"] == 10


def test_an_unmatched_file_is_not_forgotten_with_its_download(course):
    course.grade({"ada.txt": LINE, "ada v2.txt": RIGHT, "bo hw.txt": LINE, "cy hw.txt": MEAN})
    assert course.grade({"cy.txt": MEAN}) == {"ada": "review", "bo": "review", "cy": 6}
    assert "bo hw.txt: It was in an earlier download" in course.last.stderr
    replayed = invoke("replay", "ada", "--release", course.release, "--out", course.out)
    assert "review, as in the gradebook" in replayed.stdout
    course.decide(assign="ada v2.txt,ignore")
    assert course.grade() == {"ada": 4, "bo": "review", "cy": 6}


@pytest.mark.parametrize(
    ("name", "row"), [("hw.txt", "bo"), ("bo.txt", "ignore"), ("bo.txt", ",2027-03-01 09:00 UTC")]
)
def test_a_row_about_one_file_does_not_pass_unasked_to_the_next_of_its_name(course, name, row):
    course.decide(assign=f"{name},{row}")
    before = course.grade({name: LINE})
    course.hand_in({name: MEAN})
    assert f"row 2 (`{name}`)" in course.refusal()
    assert course.standings() == before
    assert course.grade()["bo"] == ("missing" if row == "ignore" else 6)


@pytest.mark.parametrize(
    "form",
    ["libo_41_{}_{}.txt", "Bo Li_7_assignsubmission_file_{}{}.txt"],
    ids=["canvas", "moodle"],
)
def test_ignoring_the_first_file_of_an_attempt_keeps_the_others(tmp_path, form):
    course = Course(tmp_path, CANVAS)
    first = form.format(1, "draft")
    assert course.grade({first: WRONG, form.format(2, "final"): RIGHT})["41"] == "review"
    course.decide(assign=f"{first},ignore")
    assert course.grade()["41"] == 10
    course.decide(assign=f"{first} and others,ignore")
    assert course.grade()["41"] == "missing"


def test_an_extension_of_days_is_not_cut_short_when_the_clocks_go_back(course):
    policy = "time_zone: America/New_York\ndeadline: 6 November 2027\nlate_penalty: 20%"
    course.decide(policy=policy, extensions="ada,1 day\nbo,1 day")
    files = {
        "HW_ada_attempt_2027-11-07-23-30-00_hw.txt": RIGHT,
        "HW_bo_attempt_2027-11-08-00-00-00_hw.txt": RIGHT,
    }
    assert course.grade(files) == {"ada": 10, "bo": 8, "cy": "missing"}


@pytest.mark.parametrize(
    ("policy", "time", "score"),
    [
        ("time_zone: America/New_York\ndeadline: 2027-11-06 20:00", "2027-11-07 19:30", 9),
        ("time_zone: America/New_York\ndeadline: 2027-11-06 20:00", "2027-11-07 20:01", 8),
        ("time_zone: America/New_York\ndeadline: 2027-11-05 20:00", "2027-11-08 19:59", 7),
        ("deadline: 2027-10-30 20:00 Europe/Paris", "2027-10-31 19:30 +01:00", 9),
        (
            "time_zone: America/New_York\ndeadline: 2027-11-07 01:30 -04:00",
            "2027-11-07 01:10 -05:00",
            9,
        ),
    ],
)
def test_the_day_on_which_the_clocks_go_back_is_one_day(course, policy, time, score):
    course.decide(policy=f"{policy}\nlate_penalty: 10% per day", assign=f"ada.txt,,{time}")
    assert course.grade({"ada.txt": RIGHT})["ada"] == score


def test_a_run_with_nothing_changed_writes_nothing_and_says_the_same(course):
    def states():
        paths = (path for path in course.out.rglob("*") if ".orthograde" not in path.parts)
        return {path: path.stat().st_mtime_ns for path in paths}

    course.grade({"ada.txt": LINE, "zed.txt": LINE})
    first, before = course.last, states()
    course.grade()
    assert states() == before
    assert course.last.stderr == first.stderr != ""
    assert course.last.stdout == first.stdout.replace("this run: 1", "this run: 0")


@pytest.mark.parametrize("name", ["feedback/ada.html", "results/ada.json", "report.html"])
def test_an_output_that_was_removed_or_changed_is_written_again(course, name):
    course.grade({"ada.txt": LINE})
    whole = (course.out / name).read_bytes()
    for spoil in (Path.unlink, lambda path: path.write_text("?")):
        spoil(course.out / name)
        course.grade()
        assert (course.out / name).read_bytes() == whole


def test_a_file_changed_behind_its_old_date_is_noticed(course):
    course.grade({"ada.txt": "mean_x = [4]"})
    path = course.download / "ada.txt"
    then = path.stat()
    path.write_text("mean_x = [3]")
    os.utime(path, ns=(then.st_atime_ns, then.st_mtime_ns))
    assert course.grade()["ada"] == 6


@pytest.mark.parametrize(
    ("policy", "extensions", "waiting"),
    [
        ("deadline: 2020-03-01 12:00 UTC", "", set()),
        ("deadline: 2099-03-01 12:00 UTC", "", {"ada", "bo", "cy"}),
        ("deadline: 2020-03-01 12:00 UTC", "bo,2099-01-01 12:00 UTC", {"bo"}),
        ("deadline: 2020-03-01 12:00 UTC", "bo,waived\ncy,waived", {"cy"}),
        ("deadline: 2020-03-01 12:00 UTC\ncutoff: 2099-01-01 12:00 UTC", "", {"ada", "bo", "cy"}),
    ],
)
def test_solutions_wait_while_a_student_can_hand_in(tmp_path, policy, extensions, waiting):
    course = Course(tmp_path, spec=SPEC + DRAWN)
    course.decide(policy=policy, extensions=extensions)
    course.grade({"ada.txt": LINE, "bo.txt": LINE}, "--solutions")
    pages = {path.stem: path.read_text("utf-8") for path in (course.out / "feedback").iterdir()}
    assert {student for student, page in pages.items() if "Worked solution" not in page} == waiting
    assert (f"pages of {', '.join(sorted(waiting))} have none" in course.last.stderr) == bool(
        waiting
    )


@pytest.mark.parametrize("assign", ["ada.txt,ada,,bo\n", "ada.txt,ada,,\nada.txt,bo,,\n"])
def test_solutions_wait_for_whoever_shares_the_variant_or_the_work(tmp_path, assign):
    course = Course(tmp_path, spec=SPEC + DRAWN)
    past, extension = "deadline: 2020-03-01 12:00 UTC", "bo,2099-01-01 12:00 UTC"
    course.decide(policy=past, extensions=extension, assign=assign)
    course.grade({"ada.txt": LINE, "cy.txt": LINE}, "--solutions")
    pages = {path.stem: path.read_text("utf-8") for path in (course.out / "feedback").iterdir()}
    assert {student for student, page in pages.items() if "Worked solution" in page} == {"cy"}


SHARED = """\
  - {id: task, type: code, function: least_squares}
  - {id: proof, type: written, text: Why?, solution: By Pythagoras.}
  - {id: pick, type: choice, given: {question: Which?, options: [One, Two, Six], answer: a}}
  - {id: mixed, type: question, let: {a: "random_integer(2, 9999)"}, text: "Take {{ a }}.",
     parts: {twice: {ask: Twice?, key: 2 * a}, rank: {ask: Its rank?, key: 1}}}
  - {id: drawn, type: question, let: {a: "random_integer(2, 9999)"}, text: "Take {{ a }}.",
     parts: {twice: {ask: Twice?, key: 2 * a}}}
"""


def test_no_classmate_gets_a_solution_that_an_extension_could_use(tmp_path):
    course = Course(tmp_path, CANVAS, SPEC + DRAWN + SHARED)
    course.decide(policy="deadline: 2020-03-01 12:00 UTC", overrides="41,,5,TA,marked")

    def solved(extensions):
        course.decide(extensions=extensions)
        course.grade({"libo_41_1_hw.txt": LINE}, "--solutions")
        sections = (course.out / "feedback/41.html").read_text("utf-8").split("<section>")
        (returned,) = course.zipped("feedback-canvas.zip").values()
        numbers = [n for n, text in enumerate(sections) if re.search("Worked sol|>Answer<", text)]
        assert numbers == list(map(int, re.findall(rb"Solution to (\d)", returned)))
        return numbers

    assert solved("42,2099-01-01 12:00 UTC") == [3, 8]
    assert "help them: line, mean, mixed, pick, proof" in course.last.stderr
    assert solved("") == [1, 2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize("due", ["Friday of week 3", "01/02/2020"])
def test_a_date_that_cannot_be_read_has_not_passed(tmp_path, due):
    course = Course(tmp_path, spec=f"due: {due}\n{SPEC}")
    course.grade({"ada.txt": LINE}, "--solutions")
    assert "Worked solution" not in (course.out / "feedback/ada.html").read_text("utf-8")
    assert "Give the `deadline` in policy.yaml" in course.last.stderr
    course.decide(policy="deadline: 2020-03-01 12:00 UTC")
    course.grade(None, "--solutions")
    assert "Worked solution" in (course.out / "feedback/ada.html").read_text("utf-8")


def test_an_extension_that_cannot_be_read_costs_nothing_and_holds_solutions(course):
    worksheet = (
        "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (submission),"
        'Last modified (grade)\nParticipant 7,Bo Li,bo,"Submitted for grading - Extension granted '
        'until: 9 maaliskuuta 2099, 10:00",,10,"2 March 2020, 10:00",-\n'
    )
    course.decide(policy="time_zone: UTC\ndeadline: 2020-03-01\nlate_penalty: 20%")
    files = {"Bo Li_7_assignsubmission_file/hw.txt": RIGHT, "Grades.csv": worksheet}
    assert course.grade(files, "--solutions")["bo"] == "review"
    assert "Worked solution" not in (course.out / "feedback/ada.html").read_text("utf-8")
    course.decide(extensions="bo,2 days")
    assert course.grade()["bo"] == 10


def test_what_python_leaves_counts_for_the_first_file_with_code_too(coding_course):
    script = f"{LINE}assert False\nline_x = [70, 71]"
    assert coding_course.grade({"ada.py": script})["ada"] == 4


def test_solutions_wait_for_the_date_on_the_sheet_and_then_come(tmp_path, monkeypatch):
    course = Course(tmp_path, spec=f"due: 1 March 2099\n{SPEC}")
    course.grade({"ada.txt": LINE}, "--solutions")
    assert "Worked solution" not in (course.out / "feedback/ada.html").read_text("utf-8")
    monkeypatch.setattr("time.time", lambda: datetime(2099, 3, 3, tzinfo=UTC).timestamp())
    course.grade(None, "--solutions")
    assert "Worked solution" in (course.out / "feedback/ada.html").read_text("utf-8")


def test_a_name_that_another_download_gives_to_someone_else_loses_no_work(course):
    def export(student, text):
        metadata = f"submission_1:\n  :submitters:\n  - :sid: {student}\n"
        return {"submission_metadata.yml": metadata, "submission_1/hw.txt": text}

    course.grade(export("ada", LINE))
    assert course.grade(export("bo", MEAN)) == {"ada": 4, "bo": 6, "cy": "missing"}


def test_an_attempt_that_the_first_format_had_set_aside_stays_so(tmp_path):
    course = Course(tmp_path, CANVAS)
    course.grade({"libo_41_1_hw.txt": LINE})
    course.grade({"libo_41_2_hw.txt": "other_x = [1]"})
    with closing(sqlite3.connect(course.out / ".orthograde/state.sqlite")) as store, store:
        (stored,) = store.execute("SELECT value FROM ledgers WHERE key = '41'").fetchone()
        fields = ("source", "digest", "content", "origin", "late", "order")
        seen = [{key: each[key] for key in fields} for each in msgpack.decode(stored)["history"]]
        first = msgpack.encode({"standing": seen[:1], "history": seen})
        store.execute("UPDATE ledgers SET value = ? WHERE key = '41'", (first,))
        store.execute("PRAGMA user_version = 1")
    assert course.grade({})["41"] == 4


def test_the_same_work_downloaded_again_writes_nothing(course):
    course.grade({"ada.txt": LINE})
    written = (course.out / "report.html").stat().st_mtime_ns
    assert course.grade({"ada.txt": LINE})["ada"] == 4
    assert (course.out / "report.html").stat().st_mtime_ns == written


def test_a_run_with_nothing_changed_loads_no_judge_until_its_source_changes(course, tmp_path):
    (source := tmp_path / "source.py").write_text("")
    script = (
        "import atexit, sys; from grader.cli import main\n"
        "if sys.argv.pop() == 'first':\n"
        f"    from grader.batch.version import sources; sources().append({str(source)!r})\n"
        "atexit.register(lambda: print('grader.judge' in sys.modules)); main()"
    )

    def loads_judge(run):
        command = [sys.executable, "-P", "-c", script, *map(str, course.arguments()), run]
        return subprocess.check_output(command, text=True).split()[-1] == "True"

    course.hand_in({"ada.txt": LINE})
    assert [loads_judge("first"), loads_judge("again")] == [True, False]
    source.write_text("# an upgrade")
    assert loads_judge("again")
