import random

import pytest

from grader.gradebook.records import Concern
from grader.release import Release
from tests.batch.course import LINE, MEAN, RIGHT, SPEC, Course
from tests.gradebook.books import Book, Page
from tests.gradebook.invented import answers

VARIED = """\
problems:
  - {id: ls, type: least_squares, ask: [consistent, gram, rhs, x, residual]}
  - {id: proj, type: projection}
"""


def roster(count):
    return "id,name\n" + "".join(f"s{n},Name {n}\n" for n in range(count))


def report(course):
    return Page((course.out / "report.html").read_text(encoding="utf-8"))


def test_what_needs_a_person_comes_first(tmp_path):
    page = (
        Book(tmp_path).write(1, "review", "unreadable", concerns=[Concern("x.py", "Whose?")]).report
    )
    places = [
        page.text.index(t) for t in ("It is review.", "It is unreadable.", "Whose?", "Median")
    ]
    assert places == sorted(places)
    assert not any("//" in link for link in page.links)


def test_the_figures_leave_out_students_without_a_score(tmp_path):
    book = Book(tmp_path, roster(7)).write(0, 0.3, 0.7, 1, 1, "missing", "excused")
    text = book.report.text
    # 0, 3, 7, 10 and 10 have mean 6 and variance 78/4.
    for figure in ("Median7 / 10", "Mean6 60%", "deviation4.42", "half3–10", "marks2 of 5"):
        assert figure in text
    assert "lowest: 1, 0, 0, 1, 0, 0, 0, 1, 0, 2" in (tmp_path / "report.html").read_text("utf-8")
    assert "not given: it needs 10 or more graded students" in text
    top = text[: text.index("Median")]
    assert "1 student scored 0. Name 0 (s0)" in top
    assert "1 student handed in nothing. Name 5 (s5)" in top
    assert "Nothing is waiting" not in top
    assert "Nothing is waiting for you." in book.write(*[1] * 6, "excused").report.text


@pytest.mark.parametrize("standing", ["missing", 0, 1])
def test_a_class_of_one_has_a_report(tmp_path, standing):
    text = Book(tmp_path, roster(1)).write(standing).report.text
    assert "1 student " in text
    assert "nan" not in text.split()


def test_a_set_worth_nothing_has_a_report(tmp_path):
    spec = "problems:\n  - {id: f, type: code, function: rank, points: 0}\n"
    assert "12 graded" in Book(tmp_path, roster(12), spec).write(*[1, 0] * 6).report.text


def test_a_failed_part_and_the_commonest_mistakes_are_named(tmp_path):
    course = Course(tmp_path, roster(8))
    wrong = [LINE + "mean_x = [9]\n"] * 5 + ["line_x = [-3, -5]\n" + MEAN] * 2  # Aᵀb; one sign
    course.grade({f"s{n}.txt": text for n, text in enumerate([*wrong, RIGHT])})
    text = report(course).text
    assert "Most of the class failed mean_x" in text
    assert "5 of 8 students earned less than half." in text
    assert "5 answered [9]" in text
    assert "failed line_x" not in text
    lessons = text[text.index("What to teach again") :]
    assert lessons.index("5 students 62%") < lessons.index("2 students 25%")
    assert "One sign. Entry 2 has the wrong sign" in lessons


def test_half_of_the_class_is_not_most(tmp_path):
    assert "Most of" not in Book(tmp_path, roster(8)).write(*[0, 0.5] * 4).report.text


def test_one_cause_is_stated_once_and_a_long_list_is_cut(tmp_path):
    concerns = [Concern(f"file{n}", f"Cause {n}.") for n in range(1500)]
    text = Book(tmp_path, roster(40)).write(*["review"] * 40, concerns=concerns).report.text
    assert text[: text.index("Upload the grades")].count("It is review.") == 1
    assert "The last 500 are not shown. All are in grades.xlsx." in text


def test_copied_answers_are_shown_and_honest_slips_are_not(tmp_path):
    course = Course(tmp_path, roster(40), VARIED)
    release, rng = Release.load(course.release), random.Random(1)
    files = {f"s{n}.txt": answers(release, f"s{n}", rng, skill=0.5) + "\nx = 1" for n in range(39)}
    honest = course.grade(files)
    assert "No wrong answer fits another student’s variant" in report(course).text

    def part_of(student, *names):
        lines = answers(release, student, rng, skill=1).splitlines(keepends=True)
        return "".join(line for line in lines if line.startswith(names))

    files["s1.txt"] = part_of("s20", "ls", "proj")
    files["s2.txt"] = part_of("s2", "proj") + part_of("s39", "ls")  # s39 handed in nothing
    files["s3.txt"] = part_of("s21", "ls_consistent", "ls_gram")
    scores = course.grade(files)
    text = report(course).text
    leads = text[text.index("Wrong answers that fit") : text.index("Median")]
    assert leads.count("would be right for") == 2
    assert leads.index("(s1)") < leads.index("(s20)") < leads.index("(s2)") < leads.index("(s39)")
    assert scores["s20"] == honest["s20"]
    assert scores["s2"] == course.result("s2")["score"] > 0
    assert "s20" not in Page((course.out / "feedback/s1.html").read_text("utf-8")).text


def test_one_small_vector_is_no_evidence_even_between_two_students(tmp_path):
    course = Course(
        tmp_path, roster(2), "problems:\n  - {id: ls, type: least_squares, ask: [rhs]}\n"
    )
    key = answers(Release.load(course.release), "s0", random.Random(0), skill=1)
    assert course.grade({"s0.txt": key, "s1.txt": key}) == {"s0": 1, "s1": 0}
    assert "No wrong answer fits" in report(course).text


def test_a_lesson_leaves_out_how_one_students_code_was_scored(tmp_path):
    spec = "problems: [{id: f, type: code, function: is_positive_definite}]"
    course = Course(tmp_path, roster(1), spec)
    code = "import numpy as np\ndef is_positive_definite(Q):\n    return np.linalg.det(Q) > 0\n"
    course.grade({"s0.py": code})
    assert "groups of cases" in course.result("s0")["parts"][0]["feedback"]
    text = report(course).text
    assert "Every leading minor must be positive." in text
    assert "of cases" not in text


def test_a_lesson_that_differs_between_students_is_given_as_an_example(tmp_path):
    given = "{A: [[1, 0], [0, 1], [0, 0]], b: [2, 3, 4]}"
    spec = f"problems: [{{id: p, type: least_squares, ask: [x], given: {given}}}]"
    course = Course(tmp_path, roster(2), spec)
    course.grade({"s0.txt": "p_x = [-2, 3]", "s1.txt": "p_x = [2, -3]"})
    assert "One sign. For example: Entry" in report(course).text


CHOICES = """\
problems:
  - {id: one, type: choice,
     given: {question: 'What spans a plane?', options: [two vectors, a point, a ray], answer: a}}
  - {id: all, type: choice,
     given: {question: 'Which are subspaces?', options: [lines, planes, balls], answer: [a, b]}}
  - {id: ls, type: least_squares, ask: [consistent]}
"""


def test_options_are_counted_by_their_text_and_verdicts_are_not_pooled(tmp_path):
    course = Course(tmp_path, roster(10), CHOICES)
    release, files = Release.load(course.release), {}
    for student, problem_set in release.students.items():
        one, several, system = problem_set.problems
        ticked = ["abc"[several.given["options"].index(text)] for text in ("lines", "balls")]
        key = release.catalog.rubric(system, problem_set).part("consistent").key
        files[f"{student}.txt"] = (
            f"one_answer = {'abc'[one.given['options'].index('a ray')]}\n"
            f"all_answer = {', '.join(ticked)}\nls_consistent = {not key}\n"
        )
    assert len({text[:14] for text in files.values()}) > 1
    course.grade(files)
    top, lessons = report(course).text.split("What to teach again")
    assert "10 chose “a ray”" in top
    assert "failed ls_consistent" in top
    assert " answered " not in top.split("Median")[0]
    assert "10 students 100% Chose: a ray What spans a plane?" in lessons
    assert all(each in lessons for each in ("Chose: balls Which are", "Left out: planes Which are"))
    assert "Chose: lines" not in lessons


def test_reviews_are_grouped_by_cause_and_tried_again(tmp_path):
    course = Course(tmp_path, roster(4))
    needy = "import no_such_library\nline_x = no_such_library.solve()\n"
    files = {
        "s0.py": needy,
        "s1.py": f"{MEAN}\n{needy}",
        "s2/a.txt": LINE,
        "s2/b.txt": "line_x = [0, 1]",
    }
    assert list(course.grade(files, "--trust").values()) == ["review"] * 3 + ["missing"]
    text = report(course).text
    assert text.count("2 students to review.") == text.count("1 student to review.") == 1
    assert course.last.stderr.count("no_such_library") == 1
    assert "Students’ code ran in" in text
    course.grade(None, "--trust")
    assert "graded in this run: 3" in course.last.stdout


def test_those_who_skipped_a_proof_are_not_the_class_while_the_others_wait(tmp_path):
    spec = f"{SPEC}  - {{id: why, type: written, text: Prove it., points: 4}}\n"
    course = Course(tmp_path, roster(11), spec)
    course.grade({f"s{n}.txt": RIGHT + ("why = Clear." if n < 6 else "") for n in range(11)})
    assert "6 students to review" in report(course).text
    assert "Most of the class failed" not in report(course).text
