import shutil

import pytest
from msgspec.structs import replace

from grader.gradebook.feedback import feedback_page
from grader.gradebook.records import Adjustment
from grader.model.result import PartResult
from grader.release import Release
from tests.batch.course import ROSTER, Course
from tests.batch.downloads import write_files
from tests.gradebook.books import Book, Page

# The mean of 4021, 4022 and 4026 is 4023, and their sum 12069.
SPEC = """\
title: Homework
problems:
  - {id: mean, type: least_squares, ask: [gram, x],
     given: {A: [[1], [1], [1]], b: [4021, 4022, 4026]}}
  - {id: solver, type: code, function: least_squares}
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return Book(tmp_path_factory.mktemp("book"), spec=SPEC)


def page(book, record, solutions=False, problem_set=None):
    problem_set = problem_set or book.release.students[record.id]
    return Page(feedback_page(record, problem_set, book.release.catalog, solutions))


def test_the_key_and_solution_appear_only_when_chosen(tmp_path):
    def read():
        return Page((course.out / "feedback/ada.html").read_text(encoding="utf-8"))

    course = Course(tmp_path, spec=SPEC)
    course.grade({"ada.txt": "mean_gram = 3\nmean_x = 24138/2\n"})
    text = read().text
    for shown in (
        "1 / 6",
        "Your answer 24138/2 Read as [12069]",
        "RHS as solution.",
        "still have to solve",
    ):
        assert shown in text
    assert not any(secret in text for secret in ("4023", "lstsq", "Worked solution"))
    course.grade(None, "--solutions")
    for shown in (
        "4021",
        "4023",
        "def least_squares",
        "Worked solution",
        "Your answer 24138/2 Read as [12069]",
    ):
        assert shown in read().text
    assert not read().links
    assert "script" not in read().tags


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("missing", "Nothing was handed in."),
        ("excused", "You are excused"),
        ("unreadable", "It is unreadable."),
        ("review", "No score yet."),
    ],
)
@pytest.mark.parametrize("solutions", [False, True])
def test_a_student_without_a_score_is_told_why(book, status, words, solutions):
    text = page(book, book.record("ada", status), solutions).text
    assert words in text
    assert "/ 6" not in text
    assert "It is review." not in text  # that reason is written for the instructor


def test_adjustments_explain_a_score_that_is_not_the_sum(book):
    late = Adjustment("late", "2 days late: −1.5.")
    text = page(book, replace(book.record("ada", 1), score=4.5, adjustments=(late,))).text
    assert "4.5 / 6" in text
    assert "The parts below add up to 6; your score is 4.5. 2 days late: −1.5." in text


@pytest.mark.parametrize("solutions", [False, True])
def test_what_a_student_wrote_stays_text(book, solutions):
    evil = "<img src=x> `<i>` {{ 7 * 7 }}"
    texts = dict.fromkeys(("answer", "feedback", "mistake", "hint"), evil)
    record = book.record("ada", 0)
    parts = tuple(replace(part, **texts, details=(evil,)) for part in record.result.parts)
    result = replace(record.result, parts=parts, notes=(evil,))
    adjustments = (Adjustment("override", evil),)
    record = replace(record, name=evil, source=evil, result=result, adjustments=adjustments)
    shown = page(book, record, solutions)
    assert not shown.tags & {"img", "i"}
    assert shown.text.count("<img src=x>") == 5 + 5 * len(parts)


def test_faulty_wording_does_not_hide_the_marks(book):
    problem_set = book.release.students["ada"]
    broken = replace(problem_set.problems[0], text="{{ nothing }}")
    problem_set = replace(problem_set, problems=(broken,))
    record = book.record("ada", 1)
    part = PartResult(id="mean_x", problem="mean", score=1, max_score=1, status="correct")
    record = replace(record, result=replace(record.result, parts=(part,)))
    text = page(book, record, True, problem_set).text
    assert "✓ Correct mean_x" in text
    assert "This solution cannot be shown." in text


def test_a_page_has_the_question_and_the_answer_as_it_was_typed(tmp_path):
    choice = (
        "  - {id: pick, type: choice,"
        " given: {question: 'Which is $2+2$?', options: [four, five], answer: a}}"
    )
    course = Course(tmp_path, spec=SPEC + choice)
    options = Release.load(course.release).students["ada"].problems[2].given["options"]
    code = "def least_squares(A, b):\n    return A.T @ b"
    letter = "ab"[options.index("five")]
    course.grade(
        {"ada.py": f"mean_gram = 7/3\nmean_x = [4023]\npick_answer = '{letter}'\n{code}"}, "--trust"
    )
    text = Page((course.out / "feedback/ada.html").read_text(encoding="utf-8")).text
    for shown in (
        "4026",
        "Your answer 7/3 Read as [[2.33333]]",
        "Which is",
        "That is five",
        "return A.T @ b",
    ):
        assert shown in text
    assert text.count("Read as") == 1


def test_a_page_is_worded_by_the_templates_that_the_release_froze(tmp_path):
    template = "{% block title %}Our own title{% endblock %}"
    write_files(tmp_path, {"own/problems/least_squares.md.j2": template})
    course = Course(tmp_path / "course")
    course.release = tmp_path / "worded"
    course.generate(ROSTER, f"{SPEC}templates: ../own\n")
    shutil.rmtree(tmp_path / "own")
    course.grade({"ada.txt": "mean_x = 1"})
    assert "Our own title" in (course.out / "feedback/ada.html").read_text(encoding="utf-8")
