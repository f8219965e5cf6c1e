"""Overrides, deadlines and extensions. The set is worth 10 points."""

import os

import pytest

from tests.batch.course import COMPUTED, LINE, MEAN, RIGHT, WRONG, Course
from tests.batch.downloads import write_files

DEADLINE = "time_zone: America/New_York\ndeadline: 1 March 2027\n"
DAILY = DEADLINE + "late_penalty: 10% per day\n"


def blackboard(student, time, name="hw.txt"):
    return f"HW_{student}_attempt_2027-03-{time}_{name}"


@pytest.mark.parametrize(
    ("files", "rows", "standing"),
    [
        ({"ada.py": LINE}, 'ADA,,"7,5",TA,oral', 7.5),
        ({"ada.py": LINE}, "ada,mean_x,50%,TA,method", 7),
        ({"ada.py": RIGHT}, "ada,,0,TA,copied", 0),
        ({"ada.py": RIGHT}, "ada,,Excused,TA,ill", "excused"),
        ({}, "ada,,8,TA,on paper", 8),
        ({"ada.py": ""}, "ada,line_x,4,TA,on paper", "review"),
        ({"ada.py": ""}, "ada,line_x,4,TA,on paper\nada,mean_x,1,TA,on paper", 5),
        ({"ada.py": COMPUTED}, "ada,mean_x,6,TA,read the code", 10),
    ],
)
def test_overrides(course, files, rows, standing):
    course.decide(overrides=rows)
    assert course.grade(files)["ada"] == standing


def test_an_override_outlasts_regrades_and_its_file_is_never_written(course):
    course.grade({"ada.py": LINE})
    lines = ["Week 3", "", "Why;Who;Student;Part;Score;On", "für Mühe;TA;ada;;9,5;Friday"]
    typed = "\r\n".join(lines).encode("cp1252")
    write_files(course.out, {"overrides.csv": typed})
    assert course.grade(None, "--regrade")["ada"] == 9.5
    assert "overridden" not in course.last.stderr
    assert course.grade({"ada.py": WRONG})["ada"] == 9.5
    assert "changed since it was overridden" in course.last.stderr
    assert course.result("ada")["final"]["score"] == 9.5
    assert "für Mühe" in (course.out / "feedback/ada.html").read_text(encoding="utf-8")
    assert (course.out / "overrides.csv").read_bytes() == typed


@pytest.mark.parametrize(
    ("policy", "time", "until", "score"),
    [
        (DAILY, "01-23-59-59", "", 6),
        (DAILY, "02-00-00-00", "", 5),
        (DAILY, "02-23-59-59", "", 5),
        (DAILY, "03-00-00-00", "", 4),
        (DAILY, "20-00-00-00", "", 0),
        (DAILY + "grace: 15 min", "02-00-14-00", "", 6),
        (DAILY + "grace: 15 min", "02-00-16-00", "", 5),
        (DAILY + "penalty_of: score", "03-12-00-00", "", 4.8),
        (DAILY + "max_penalty: 25%", "09-12-00-00", "", 3.5),
        (DAILY + "max_penalty: 25%\ncutoff: March 5, 2027", "06-00-00-01", "", 0),
        (DEADLINE + "late_penalty: 0.5 points / 2 hours", "02-03-00-00", "", 5),
        (DEADLINE + "late_penalty: 20%", "09-12-00-00", "", 4),
        (DEADLINE, "09-12-00-00", "", 6),
        (DAILY, "03-12-00-00", "2027-03-03", 6),
        (DAILY + "cutoff: 1 day", "03-12-00-00", "1 day", 5),
        (DAILY, "20-12-00-00", "waived", 6),
        (DAILY.replace("2027", "2027 23:00 UTC"), "01-18-30-00", "", 5),
    ],
)
def test_late_penalties(course, policy, time, until, score):
    course.decide(policy=policy, extensions=f"ada,{until}" if until else "")
    assert course.grade({blackboard("ada", time): MEAN})["ada"] == score


@pytest.mark.parametrize(("rule", "score"), [("last", 0), ("first", 4), ("best", 6)])
def test_the_attempt_rule(course, rule, score):
    course.decide(policy=f"{DAILY}attempt: {rule}")
    attempts = {
        "01-09-00-00": LINE,
        "01-10-00-00": MEAN,
        "07-09-00-00": RIGHT,
        "08-09-00-00": WRONG,
    }
    assert (
        course.grade({blackboard("ada", t): text for t, text in attempts.items()})["ada"] == score
    )


def test_the_same_bytes_sent_again_are_not_late(course):
    course.decide(policy=DAILY)
    course.grade({blackboard(student, "01-09-00-00"): RIGHT for student in ("ada", "bo")})
    again = {
        blackboard("ada", "03-09-00-00", "hw (1).txt"): RIGHT,
        blackboard("bo", "03-09-00-00"): RIGHT + "\n# improved",
        blackboard("cy", "03-09-00-00"): RIGHT,
    }
    assert course.grade(again) == {"ada": 10, "bo": 8, "cy": 8}
    assert course.grade({blackboard("bo", "01-09-00-00"): RIGHT})["bo"] == 8


def test_a_files_own_date_is_never_used(course):
    course.decide(policy=DAILY)
    course.hand_in({"ada.txt": RIGHT})
    os.utime(course.download / "ada.txt", (2e9, 2e9))  # in 2033
    assert course.grade()["ada"] == 10
    assert "no trustworthy time of handing in for ada" in course.last.stderr
    course.decide(assign="ada.txt,,2 March 2027 9am")
    assert course.grade()["ada"] == 9


def test_canvas_says_that_work_is_late_but_not_how_late(tmp_path):
    course = Course(tmp_path, 'Student,ID,Section\n"Li, Bo",41,S\n"Roe, Ann",42,S\n')
    course.decide(policy=DEADLINE + "late_penalty: 20%")
    course.grade({"libo_41_1_hw.txt": RIGHT})
    late = {"libo_LATE_41_2_hw-1.txt": RIGHT, "roeann_LATE_42_3_hw.txt": RIGHT}
    assert course.grade(late) == {"41": 10, "42": 8}
    course.decide(policy=DAILY)
    assert course.grade() == {"41": 10, "42": "review"}
    assert "roeann_LATE_42_3_hw.txt" in course.result("42")["final"]["reason"]
    assert "how late" in course.rows("changes.csv")[0]["why"]
    course.decide(assign="roeann_LATE_42_3_hw.txt,,2027-03-04 10:00")
    assert course.grade() == {"41": 10, "42": 7}


def test_moodle_times_come_from_the_worksheet(course):
    course.decide(policy=DAILY)
    worksheet = (
        "Identifier,Full name,Grade,Maximum Grade,"
        "Last modified (submission),Last modified (grade)\n"
        'Participant 7,Bo Li,,10,"Tuesday, 2 March 2027, 12:05 AM",-\n'
    )
    files = {"Bo Li_7_assignsubmission_file/hw.txt": RIGHT, "Grades.csv": worksheet}
    assert course.grade(files)["bo"] == 9


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (
            {"overrides": "adda,,5,TA,why"},
            "row 2: no student has the id `adda`. Did you mean `ada`?",
        ),
        ({"overrides": "ada,line,1,TA,why"}, "Did you mean `line_x`?"),
        ({"overrides": "ada,line_x,40,TA,why"}, "more than the 4"),
        ({"overrides": "ada,,-1,TA,why"}, "not a score"),
        ({"overrides": "ada,,nan,TA,why"}, "not a score"),
        ({"overrides": "ada,,5,TA"}, "row 2: `why` is empty"),
        ({"overrides": "ada,,7,5,TA,why"}, "under no header"),
        ({"overrides": "ada,line_x,excused,TA,why"}, "only a whole assignment"),
        ({"overrides": "ada,,5,TA,a\nada,,6,TB,b"}, "row 3: an earlier row"),
        ({"extensions": "ada,2 days"}, "no `deadline`"),
        ({"policy": DAILY, "extensions": "ada,03/04/2027"}, "could mean 4 March 2027 or 3 April"),
        ({"policy": DAILY, "extensions": "ada,2026-03-04"}, "before the deadline"),
        ({"policy": DAILY, "extensions": "ada,2"}, "not a length of time"),
        ({"assign": "stray.pyy,ada"}, "no `stray.pyy`. Did you mean `stray.py`?"),
        ({"assign": "stray.py,ada\nstray.py,ignore"}, "an earlier row"),
        (
            {"policy": "dedline: 2027-03-01"},
            "unknown key `dedline`. Did you mean `deadline`?",
        ),
        ({"policy": "deadline: 2027-03-01"}, "no time zone"),
        ({"policy": "deadline: 2027-03-01 12:00 UTC"}, "Set `time_zone`"),
        ({"policy": DEADLINE + "deadline: 2027-03-02"}, "also on line 2"),
        ({"policy": DEADLINE + "late_penalty: 0.1"}, "line 3: `0.1` is not a penalty"),
        ({"policy": "late_penalty: 10%"}, "needs a `deadline`"),
        ({"policy": "attempt: latest"}, "Did you mean `last`?"),
        ({"policy": DEADLINE + "grace:\xa0"}, "line 3: `grace` has no value"),
        ({"policy": "deadline: [1"}, "not valid YAML"),
        ({"policy": "- 1 March"}, "key: value"),
        ({"override": "student,score"}, "would not be read. Save it as overrides.csv"),
    ],
)
def test_a_slip_in_the_decisions_stops_the_run(course, texts, cause):
    course.hand_in({blackboard("cy", "01-09-00-00"): RIGHT, "stray.py": RIGHT})
    course.decide(**texts)
    assert cause in course.refusal()
    assert not (course.out / "grades.csv").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ada,,5,TA,why", "should start with the header"),
        ("ada,,5,TA,why\nstudent,part,score,who,why", "should start with the header"),
        ("student,prt,score,who,why\nada,line_x,1,TA,why", "Did you mean `part`?"),
    ],
)
def test_a_row_is_never_lost_to_a_bad_header(course, text, cause):
    course.hand_in({})
    write_files(course.out, {"overrides.csv": text})
    assert cause in course.refusal()
