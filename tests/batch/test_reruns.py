"""A term's later runs into the same folder. The set is worth 10 points."""

import pytest

from tests.batch.course import LINE, MEAN, RIGHT, SPEC, WRONG, Course, invoke

CANVAS = (
    "Student,ID,Section,Homework (9)\n"
    '    Points Possible,,,20.00\n"Li, Bo",41,S,\n"Roe, Ann",42,S,\n'
)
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
    assert not (course.out / "import-moodle-worksheet.csv").exists()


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


def test_another_assignments_download_is_undone_by_the_right_one(tmp_path):
    course = Course(tmp_path, CANVAS)
    course.grade({"libo_41_1_hw.txt": LINE})
    course.grade({"libo_41_2_hw.txt": "other_x = [1]"})
    assert course.grade({"libo_41_1_hw.txt": LINE})["41"] == 4
    assert "Is this an old download?" in course.last.stderr


def test_moodles_old_download_or_old_worksheet_leaves_no_lasting_mark(course):
    def download(text, day):
        worksheet = (
            "Identifier,Full name,Grade,Maximum Grade,"
            "Last modified (submission),Last modified (grade)\n"
            f"Participant 7,Bo Li,,10,{day} March 2027 9:00 AM,-\n"
        )
        return {"Bo Li_7_assignsubmission_file/hw.txt": text, "Grades.csv": worksheet}

    course.decide(policy="time_zone: UTC\ndeadline: 1 March 2027\nlate_penalty: 20%")
    course.grade(download(LINE, 1))
    course.grade(download(RIGHT, 1))
    assert "Is the grading worksheet an old one?" in course.last.stderr
    assert course.grade(download(RIGHT, 3))["bo"] == 8
    assert course.grade(download(LINE, 1))["bo"] == 8
    assert course.grade(download(LINE, 4))["bo"] == 4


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
