"""Written parts, from the files to the gradebook. The proof is worth 4 points and the line 4."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.batch.marking import BatchMarking
from grader.gradebook.marks import HandMark, MarkConflict, MarksFile, answer_digest
from grader.release import Release
from grader.support.errors import UserError
from tests.batch.course import LINE, ROSTER, Course, invoke
from tests.batch.downloads import write_files

SPEC = """\
title: Homework
problems:
  - {id: line, type: least_squares, ask: [x], points: 4,
     given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}}
  - {id: why, type: written, text: Prove it., points: 4, rubric: {Starts: 1, Ends: 3}}
"""
PROOF, OTHER = LINE + 'why = "Since $x^2 > 0$."\n', LINE + 'why = "By induction."\n'
PHOTO, PDF = b"\x89PNG\r\n a photograph", b"%PDF-1.7 a scan"


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, ROSTER, SPEC)


def opened(course):
    return BatchMarking(course.release, course.out)


def part_of(marking, student):
    record = next(each for each in marking.records() if each.id == student)
    return record.result.parts[1]


def give(marking, student, *items, score=None, comment="", who="TA"):
    worth = marking.marks.items("why")
    score = sum(worth[item] for item in items) if score is None else score
    answer = answer_digest(part_of(marking, student))
    mark = HandMark(student, "why", score, who, comment, items, answer)
    marking.marks.save([mark], dict(marking.marks.marks()))


def test_a_written_part_waits_and_a_row_typed_by_hand_reaches_every_output(course):
    assert course.grade({"ada.py": PROOF, "bo.py": LINE}) == {
        "ada": "review",
        "bo": 4,
        "cy": "missing",
    }
    part = course.result("ada")["parts"][1]
    assert (part["status"], part["score"]) == ("unmarked", None)
    assert [course.rows("grades.csv")[0][key] for key in ("score", "line_x", "why")] == [
        "",
        "4",
        "",
    ]
    assert "Prove it." in (course.out / "report.html").read_text("utf-8")
    course.decide(
        marks='ADA,Why,"2,5",Dr Roe,Say <b>why</b>.',
        policy="deadline: 2027-03-01 12:00 UTC\nlate_penalty: 10%\npenalty_of: score",
        assign="ada.py,,2027-03-02 12:00 UTC",
    )
    assert course.grade()["ada"] == pytest.approx(6.5 * 0.9)
    assert course.rows("grades.csv")[0]["why"] == "2.5"
    assert course.rows("import-blackboard.csv")[0]["Homework"] == "5.85"
    assert "Say &lt;b&gt;why" in (course.out / "feedback/ada.html").read_text("utf-8")
    replayed = invoke("replay", "ada", "--release", course.release, "--out", course.out)
    assert "as in the gradebook" in replayed.stdout


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_mark_outlasts_regrades_and_other_changes_but_not_its_answer(course, by_hand):
    course.grade({"ada.py": PROOF})
    if by_hand:
        course.decide(marks="ada,why,3,TA")
    else:
        give(opened(course), "ada", "Ends")
    assert course.grade({"ada.py": PROOF.replace("-3", "70")}, "--regrade")["ada"] == 3
    assert course.grade({"ada.py": OTHER})["ada"] == "review"
    marking = opened(course)
    part = part_of(marking, "ada")
    assert not marking.marks.marks()["ada", "why"].applies_to(part)
    assert course.grade({"ada.py": f"{PROOF}# as it was"})["ada"] == 7
    assert course.grade({"ada.py": f"{OTHER}# after all"})["ada"] == "review"
    with (course.out / "marks.csv").open("a") as file:
        file.write("\nada,why,3,TA\n")
    assert course.grade()["ada"] == 7


def test_a_changed_worth_applies_to_all_and_an_adjustment_is_kept(course):
    course.grade({"ada.py": PROOF, "bo.py": OTHER, "cy.py": OTHER})
    marking = opened(course)
    give(marking, "ada", "Starts", "Ends")
    give(marking, "bo", "Starts")
    give(marking, "cy", "Starts", score=0.5)
    marking.marks.set_worth("why", "Starts", 2, "Dr Roe")
    marking.publish()
    assert course.standings() == {"ada": 8, "bo": 6, "cy": 5.5}
    assert {row["student"]: row["score"] for row in course.rows("marks.csv")}["bo"] == "2"
    marking.marks.set_worth("why", "Ends", 1, "Dr Roe")
    assert course.grade() == {"ada": 7, "bo": 6, "cy": 5.5}


def test_to_correct_a_comment_is_not_to_mark_again(course):
    course.grade({"ada.py": PROOF, "bo.py": PROOF})
    course.decide(marks="ada,why,2,Ana,on paper\nbo,why,3,Ana,good\n")
    course.grade()
    course.generate(ROSTER, SPEC.replace("it., points: 4", "it., points: 8"), "--amend")
    expected = {"ada": 8, "bo": "review", "cy": "missing"}
    assert course.grade({"bo.py": OTHER}) == expected
    course.decide(marks="ada,why,2,Ana Roe,On paper.\nbo,why,3,Ana,Good.\n")
    assert course.grade() == expected


def test_a_proof_that_code_puts_together_is_shown_as_its_text(course, confined):
    course.grade({"ada.py": f'{LINE}why = "One,"\nwhy += " two."'})
    part = part_of(opened(course), "ada")
    assert (part.answer, part.typed) == ("One, two.", None)


def test_marks_follow_an_amendment(course):
    course.grade({"ada.py": PROOF, "bo.py": OTHER})
    marking = opened(course)
    give(marking, "ada", "Starts")
    give(marking, "bo", score=2)

    def amended(spec):
        course.generate(ROSTER, spec, "--amend")
        found = course.grade()
        return found["ada"], found["bo"]

    assert amended(SPEC.replace("Starts: 1, Ends: 3", "Starts: 3, Ends: 1")) == (7, 6)
    assert amended(SPEC.replace("it., points: 4", "it., points: 8")) == (6, 8)
    assert amended(SPEC[: SPEC.index("  - {id: why")]) == (4, 4)
    assert amended(SPEC) == (5, 6)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("ada,why,4.5,TA", "row 3: 4.5 is more than the 4"),
        ("adda,why,1,TA", "row 3: no student has the id `adda`. Did you mean `ada`?"),
        ("ada,wyh,1,TA", "row 3: there is no part `wyh`"),
        ("ada,why,-1,TA", "row 3: `-1` is not a score"),
        ("ada,why,1,", "row 3: `who` is empty"),
    ],
)
def test_a_bad_row_is_named(course, row, cause):
    course.hand_in({"ada.py": PROOF})
    course.decide(marks=f"bo,why,1,TA\n{row}")
    assert cause in course.refusal()


def test_the_page_adds_to_a_file_as_a_spreadsheet_saved_it(course):
    course.grade({"ada.py": PROOF, "bo.py": OTHER})
    saved = "Week 3\r\nWho;Student;Part;Score;Comment;Mine\r\nJosé;bo;why;1,5;schön;x"
    write_files(course.out, {"marks.csv": saved.encode("cp1252")})
    comment = '=1+1; "so"\n- and, then'
    give(opened(course), "ada", "Ends", comment=comment)
    assert course.grade() == {"ada": 7, "bo": 5.5, "cy": "missing"}
    theirs, ours = course.rows("marks.csv")
    assert (theirs["who"], theirs["Mine"], ours["comment"]) == ("José", "x", f"'{comment}")
    assert opened(course).marks.marks()["ada", "why"].comment == comment


def test_of_markers_who_save_at_once_only_one_succeeds(course):
    course.grade({"ada.py": PROOF})
    marks = opened(course).marks

    def save(score):
        try:
            return marks.save([HandMark("ada", "why", score, f"TA {score}")], {})
        except MarkConflict as conflict:
            return conflict.current.score

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(save, range(4)))
    (row,) = course.rows("marks.csv")
    assert outcomes.count(float(row["score"])) == 3
    with pytest.raises(UserError, match="more than the 4"):
        marks.save([HandMark("bo", "why", 1, "TA"), HandMark("cy", "why", 5, "TA")], {})
    assert len(course.rows("marks.csv")) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked marker")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_marker_loses_no_mark_that_was_saved(course):
    course.grade({"ada.py": PROOF})
    release, (ours, theirs) = Release.load(course.release), os.pipe()
    if not (child := os.fork()):
        try:
            marks = MarksFile(course.out, release)
            for number in range(10_000):
                marks.save([HandMark("ada", "why", 1, "TA", str(number))], marks.marks())
                os.write(theirs, b".")
        finally:
            os._exit(1)
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as pipe:
        saved = len(b"".join(pipe.read(1) for _ in range(20)))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        saved += len(pipe.read())
    assert len(course.rows("marks.csv")) in (saved, saved + 1)
    assert course.grade()["ada"] == 5


@pytest.mark.parametrize(
    ("files", "statuses", "pictures"),
    [
        (
            {"ada/hw.py": LINE, "ada/p1": PHOTO, "ada/x.pdf": PDF},
            ["correct", "unmarked"],
            {PHOTO, PDF},
        ),
        ({"ada.py": PROOF, "ada.png": PHOTO}, ["correct", "unmarked"], {PHOTO}),
        ({"ada.pdf": PDF}, ["ungraded", "unmarked"], {PDF}),
        ({"ada/hw.py": LINE, "ada/sheet.pdf": PDF}, ["correct", "unmarked"], {PDF}),
        ({"ada/hw.py": LINE, "ada/sheet.md": "Prove it."}, ["correct", "missing"], set()),
        ({"ada/hw.py": LINE, "ada/proof.docx": b"PK"}, ["correct", "ungraded"], set()),
    ],
)
def test_photographs_beside_the_answers_are_kept_and_offered(course, files, statuses, pictures):
    course.grade(files)
    assert [part["status"] for part in course.result("ada")["parts"]] == statuses
    course.hand_in({})
    marking = opened(course)
    assert set(map(marking.picture, part_of(marking, "ada").pictures)) == pictures
    assert len(marking.files("ada")) == len(files)


def test_another_photograph_is_another_answer(course):
    course.grade({"ada.py": LINE, "ada.png": PHOTO})
    give(opened(course), "ada", "Ends")
    assert course.grade()["ada"] == 7
    assert course.grade({"ada.py": LINE, "ada.png": PHOTO + b"!"})["ada"] == "review"


def test_marks_on_unreadable_work_do_not_pass_to_the_next_file(course):
    course.grade({"ada.doc": b"?"})
    course.decide(marks="ada,why,1,TA\nada,line_x,1,TA")
    assert course.grade()["ada"] == 2
    assert course.grade({"ada.py": LINE})["ada"] == 4


def test_where_the_best_attempt_counts_each_is_marked_in_turn(course):
    course.decide(policy="attempt: best")
    course.grade({"ada.py": PROOF, "ada.txt": LINE + "why = By induction."})
    marking = opened(course)
    give(marking, "ada", "Ends")
    give(marking, "ada", "Starts")
    assert course.grade()["ada"] == 7


def test_the_page_settles_a_held_record(course):
    course.grade({"ada.py": LINE, "ada (1).py": LINE})
    marking = opened(course)
    assert [record.id for record in marking.held()] == ["ada"]
    marking.override("ada", 1, "TA", "a slip")
    marking.override("ada", 3.5, "TA", "seen both")
    marking.override("bo", None, "TA", "ill")
    marking.publish()
    assert course.standings() == {"ada": 3.5, "bo": "excused", "cy": "missing"}
    assert not list(marking.held())


def test_a_row_typed_by_hand_keeps_its_share_through_an_amendment(course):
    course.decide(marks="ada,why,3,TA")
    course.grade({"ada.py": PROOF})
    course.generate(ROSTER, SPEC.replace("it., points: 4", "it., points: 2"), "--amend")
    assert course.grade()["ada"] == 5.5
    assert opened(course).marks.marks()["ada", "why"].score == 1.5


def test_feedback_has_the_items_met_and_missed_and_a_typeset_comment(course):
    course.grade({"ada.py": OTHER})
    give(opened(course), "ada", "Starts", comment="Why is $z > 0$?")
    course.grade()
    page = (course.out / "feedback/ada.html").read_text("utf-8")
    assert all(each in page for each in ("✓ Starts (1 point)", "✗ Ends (3 points)", "Why is <math"))
