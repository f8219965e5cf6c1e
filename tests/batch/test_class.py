"""What a class hands in, and what each student then gets."""

import json

import pytest

from grader.batch import worker
from grader.judge import Judge
from tests.batch.course import COMPUTED, LINE, MEAN, RIGHT, ROSTER, SPEC, WRONG, Course, invoke
from tests.batch.downloads import write_files, zipped

PDF = b"%PDF-1.7 a scan"
JUNK = {"__MACOSX/._hw.py": b"\0\5", ".ipynb_checkpoints/hw-checkpoint.py": WRONG}


def notebook(source):
    cell = {"cell_type": "code", "source": source, "metadata": {}}
    return json.dumps({"cells": [cell], "nbformat": 4, "metadata": {}})


@pytest.mark.parametrize(
    ("files", "standing"),
    [
        ({}, "missing"),
        ({"ada.txt": RIGHT}, 10),
        ({"ada.py": WRONG}, 0),
        ({"ada.py": "line_x = ...\nmean_x = ...\n"}, 0),
        ({"ada.py": ""}, "unreadable"),
        ({"ada.pdf": PDF}, "unreadable"),
        ({"ada.py": PDF}, "unreadable"),
        ({"ada.ipynb": notebook(RIGHT)[:-20]}, "unreadable"),
        ({"ada.zip": zipped({})}, "unreadable"),
        ({"ada_hw.py": RIGHT}, "review"),
        ({"ada/HW.PY": RIGHT, "ada/notes.txt": "Thanks!", "ada/working.pdf": PDF}, 10),
        ({"ada.zip": zipped({"hw/my hw (1).py": RIGHT, "hw/__init__.py": ""})}, 10),
        ({"ada.zip": zipped({"hw.zip": zipped({"hw.py": RIGHT} | JUNK)})}, 10),
        ({"ada/submission.py": "line_x = ...", "ada/submission.ipynb": notebook(RIGHT)}, 10),
        ({"ada/hw.py": RIGHT, "ada/hw.ipynb": notebook(RIGHT)}, 10),
        ({"ada/one.py": LINE, "ada/two.txt": MEAN}, 10),
        ({"ada/submission.py": WRONG, "ada/final.py": RIGHT}, "review"),
        ({"ada/submission.py": "line_x = ...", "ada/scan.pdf": PDF}, "unreadable"),
        ({"ada/submission.py": "line_x = ...", "ada/sheet.pdf": PDF}, 0),
        ({"ada/one.py": LINE, "ada/two.ipynb": notebook(MEAN)[:-20]}, "review"),
        ({f"ada/{n}.py": f"{RIGHT}# {n}" for n in range(7)}, "review"),
        ({"ada.py": LINE, "ada.ipynb": notebook(MEAN)}, 6),
        ({"ada.py": LINE, "ada.pdf": PDF}, 4),
    ],
)
def test_each_kind_of_attempt_has_its_own_standing(course, files, standing):
    assert course.grade(files | {"bo.py": LINE}) == {"ada": standing, "bo": 4, "cy": "missing"}


def test_a_strangers_file_and_an_entry_that_leads_outside_are_reported(course):
    course.download = course.home / "download.zip"
    course.download.write_bytes(zipped({"ada.py": LINE, "zed.py": RIGHT, "../bo.py": RIGHT}))
    assert course.grade() == {"ada": 4, "bo": "missing", "cy": "missing"}
    report = (course.out / "report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("zed.py", "no student", "../bo.py", "leads outside"))


def test_a_students_own_problems_file_is_ignored(course):
    problems = json.loads((course.release / "students/ada/problems.json").read_bytes())
    problems["problems"] = problems["problems"][:1]
    problems["problems"][0]["points"] = 100
    assert course.grade({"ada/problems.json": json.dumps(problems), "ada/hw.py": LINE})["ada"] == 4


def test_a_result_is_that_of_grading_the_file_alone(course):
    course.grade({"ada.txt": LINE})
    problems = course.release / "students/ada/problems.json"
    alone = invoke(course.download / "ada.txt", "--problems", problems, "--json")
    assert course.result("ada") == json.loads(alone.stdout)


def test_names_and_ids_stay_text(tmp_path):
    course = Course(tmp_path, "id,name\n../up,<b>Bo</b>\n0123,=1+1\n")
    assert course.grade({"%2E.%2Fup.txt": RIGHT, "0123.txt": LINE}).get("../up") == 10
    assert {path.name for path in (course.out / "results").iterdir()} == {
        "%2E.%2Fup.json",
        "0123.json",
    }
    assert "<b>Bo" not in (course.out / "feedback/%2E.%2Fup.html").read_text(encoding="utf-8")


def test_code_is_left_ungraded_where_it_cannot_be_confined(course):
    assert course.grade({"ada.py": COMPUTED, "bo.py": RIGHT}) == {
        "ada": "review",
        "bo": 10,
        "cy": "missing",
    }
    assert [part["score"] for part in course.result("ada")["parts"]] == [4, None]
    assert "WSL 2" in course.last.stderr
    assert course.grade(None, "--trust")["ada"] == 10
    assert course.grade()["ada"] == "review"


def test_companions_are_usable_and_everything_else_is_out_of_reach(coding_course):
    course = coding_course
    targets = [
        course.release / "release.json",
        course.download / "cy.py",
        course.out / "overrides.csv",
    ]
    peek = "\n".join(f"open({str(path)!r}).read()" for path in targets)
    standings = course.grade(
        {
            "ada/hw/main.py": f"{LINE}from helper import mean\nmean_x = [mean('data/b.txt')]",
            "ada/hw/helper-1.py": "import numpy\ndef mean(path): return numpy.loadtxt(path).mean()",
            "ada/hw/data/b.txt": "1 2 6",
            "bo.py": f"{peek}\n{COMPUTED}",
            "cy.py": f"{LINE}from helper import mean\nmean_x = [mean('data/b.txt')]",
        }
    )
    assert standings == {"ada": 10, "bo": 10, "cy": "review"}
    assert ["PermissionError" in note for note in course.result("bo")["notes"]] == [True] * 3


def test_only_what_changed_is_graded_again(course, monkeypatch):
    def regraded(files=None, *options):
        course.grade(files, *options)
        return int(course.last.stdout.split("in this run: ")[1].split(".")[0])

    assert regraded({"ada.py": LINE, "bo.py": LINE}) == 2
    assert regraded() == 0
    assert regraded({"ada.py": RIGHT, "bo.py": LINE}) == 1
    assert regraded({"ada/a.py": RIGHT, "ada/data.csv": "1", "bo.py": LINE}) == 1
    assert regraded({"ada/a.py": RIGHT, "ada/data.csv": "2", "bo.py": LINE}) == 1
    assert regraded(None, "--solutions") == 0
    assert regraded(None, "--regrade") == 2
    monkeypatch.setattr("grader.batch.grading.grader_version", lambda: "next")
    monkeypatch.setattr("sys.version", "next")
    assert regraded() == 2


def test_a_plugin_or_other_hidden_cases_change_the_key(course):
    problems = worker.ProblemSet(problems=())
    changes = [{}, {"plugins": {"a.py": "x = 2"}}, {"cases_seed": "other"}]
    first = {"plugins": {"a.py": "x = 1"}, "cases_seed": "seed", "version": "1"}
    assert len({worker.Setup(**first | change).key(problems, "work") for change in changes}) == 3


def test_a_failure_of_the_grader_is_no_zero_and_is_not_remembered(course, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Judge, "grade", lambda *_: 1 / 0)
        assert course.grade({"ada.py": RIGHT})["ada"] == "review"
    assert course.grade()["ada"] == 10


def test_a_later_download_that_lacks_a_student_keeps_their_work(course):
    course.grade({"ada.py": RIGHT, "bo.py": LINE})
    assert course.grade({"cy.py": MEAN}, "--regrade") == {"ada": 10, "bo": 4, "cy": 6}
    assert "nothing to replace ada.py (ada), bo.py (bo)." in course.last.stderr
    course.decide(assign="ada.py,ignore")
    assert course.grade()["ada"] == "missing"
    assert not (course.out / "results/ada.json").exists()


def test_work_given_to_the_wrong_student_can_be_moved(course):
    course.decide(assign="hw.py,ada")
    assert course.grade({"hw.py": RIGHT})["ada"] == 10
    course.decide(assign="hw.py,bo")
    assert course.grade() == {"ada": "missing", "bo": 10, "cy": "missing"}
    assert course.grade({"cy.py": LINE})["bo"] == 10


def test_a_regrade_after_a_correction_shows_who_gains_and_loses(course):
    course.grade({"ada.py": LINE, "bo.py": MEAN, "cy.py": RIGHT})
    spec = SPEC.replace("points: 4", "points: 7").replace("points: 6", "points: 3")
    course.generate(ROSTER, spec, "--amend")
    assert course.grade() == {"ada": 7, "bo": 3, "cy": 10}
    assert "1 gained, 1 lost" in course.last.stdout
    course.grade()
    changes = {row["id"]: (float(row["change"]), row["why"]) for row in course.rows("changes.csv")}
    assert changes["ada"] == (3, "line_x 4 to 7")
    assert changes["bo"] == (-3, "mean_x 6 to 3")


def test_a_new_maximum_is_no_gain_and_puts_overrides_in_points_in_doubt(course):
    course.decide(overrides="cy,mean_x,6,TA,right on paper\ncy,line_x,100%,TA,right on paper")
    course.grade({"ada.py": LINE, "bo.py": RIGHT, "cy.py": WRONG})
    course.generate(ROSTER, SPEC.replace("points: 6", "points: 16"), "--amend")
    assert course.grade() == {"ada": 4, "bo": 20, "cy": 10}
    changes = {row["id"]: float(row["change"]) for row in course.rows("changes.csv")}
    assert changes == {"ada": -4, "bo": 0, "cy": -10}
    assert "cy: The override of mean_x gave 6 of 6, and now gives 6 of 16" in course.last.stderr
    assert "line_x" not in course.last.stderr
    course.decide(overrides="cy,mean_x,16,TA,right on paper")
    course.grade()
    assert "override" not in course.last.stderr


def test_replay_grades_the_stored_work_and_changes_nothing(course, tmp_path):
    course.decide(overrides="ada,mean_x,1,TA,a good start")
    course.grade({"ada/hw.py": LINE})
    course.hand_in({})
    before = course.outputs()
    replay = ["replay", "--release", course.release, "--out", course.out]
    shown = invoke(*replay, "ada", "--save", tmp_path / "saved").stdout
    assert "a good start" in shown
    assert "Final: 5 of 10, as in the gradebook." in shown
    assert (tmp_path / "saved/hw.py").read_text() == LINE
    assert json.loads(invoke(*replay, "ada", "--json").stdout) == course.result("ada")
    course.decide(overrides="")
    assert "Final: 4 of 10. The gradebook has 5 of 10" in invoke(*replay, "ada").stdout
    assert course.outputs() == before
    assert "Did you mean `ada`" in invoke(*replay, "adda").stderr
    assert "It fits `ada` (Ada Lovelace)." in invoke(*replay, "lovelace, ada").stderr
    assert "no work by `bo`" in invoke(*replay, "bo").stderr


def test_an_output_folder_that_would_do_harm_is_refused(course, tmp_path):
    course.hand_in({"ada.py": RIGHT})
    assert "among the submissions" in course.refusal(out=course.download / "out")
    assert "that students get" in course.refusal(out=course.release / "students/out")
    theirs = write_files(tmp_path / "theirs", {"grades.csv": "last year's"})
    assert "did not write" in course.refusal(out=theirs)
    assert [path.read_text() for path in theirs.iterdir()] == ["last year's"]

    course.grade()
    other = Course(
        tmp_path / "hw2", spec=SPEC.replace("6, 0, 0", "1, 0, 2").replace("2, 6", "2, 9")
    )
    other.hand_in({})
    assert "another release" in other.refusal(out=course.out)


def test_a_gradebook_edited_by_hand_is_kept(course):
    course.grade({"ada.py": RIGHT})
    (course.out / "grades.csv").write_text("an evening's work")
    assert course.grade()["ada"] == 10
    assert "grades.edited-1.csv" in course.last.stderr
    course.grade()
    assert [path.read_text() for path in course.out.glob("*edited*")] == ["an evening's work"]


def test_one_class_uses_one_sandbox_and_the_report_names_it(coding_course, monkeypatch):
    def report():
        return (course.out / "report.html").read_text(encoding="utf-8")

    course = coding_course
    course.grade({"bo.txt": RIGHT}, "--trust")
    assert "code ran in" not in report()
    course.grade({"ada.py": COMPUTED}, "--trust")
    assert "code ran in" in report()
    assert "no sandbox" not in report()
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "unconfined")
    assert course.grade({"cy.py": COMPUTED}, "--trust") == dict.fromkeys(("ada", "bo", "cy"), 10)
    assert "graded in this run: 2" in course.last.stdout
    assert "code ran in no sandbox" in report()
