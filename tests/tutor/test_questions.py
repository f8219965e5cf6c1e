"""Questions, formulas and written parts in practice."""

from pathlib import Path

from click.testing import CliRunner

from grader.cli import grade
from grader.spec.loader import load_spec, parse_spec
from grader.tutor.progress_file import load
from grader.tutor.tutor import Tutor
from tests.tutor.learners import Course, expert, with_habit

SPEC = r"""
problems:
  - id: q
    type: question
    text: Let $f(w) = \lVert Bw - y \rVert^2$.
    parts:
      g:
        ask: Give its gradient.
        formula: 2 * B.T @ (B @ w - y)
        symbols: {B: [m, n], w: [n], y: [m]}
      why:
        ask: Why is it convex?
        written: true
        hints: [Differentiate again.]
        solution: Its Hessian is semidefinite.
        rubric: {Finds the Hessian: 2}
"""
TWINS = """
problems:
  - {id: a, type: question, let: &let {A: "random_matrix(2, 2)", B: "random_matrix(2, 2)"},
     text: &text "${{ A }}, {{ B }}$", parts: {x: {ask: AB, key: A @ B}}}
  - {id: b, type: question, let: *let, text: *text, parts: {x: {ask: BA, key: B @ A}}}
"""


def test_a_formula_is_marked_and_a_proof_is_shown_but_not_counted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hw.yaml").write_text(SPEC)
    typed = "B^T(Bw - y)\n2 B'(B w - y)\nhint\nIt just is.\nquit\n"
    said = CliRunner().invoke(grade, ["quiz", "hw.yaml", "--progress", "p.json"], typed).output
    expected = ["Read as Bᵀ(Bw − y)", "factor of 2", "✓", "Differentiate again.", "Its Hessian"]
    places = [said.index(text) for text in (*expected, "Finds the Hessian (2 points)")]
    assert places == sorted(places)
    assert [skill.rpartition(".")[2] for skill in load(Path("p.json")).skills] == ["g"]


def test_each_proof_of_a_set_has_its_turn():
    course = Course(Tutor(load_spec("proofs")))
    dealt = [course.play(expert).exercise.id for _ in course.tutor.exercises]
    assert dealt == list(course.tutor.exercises)
    assert not course.learner.skills


def test_two_questions_share_neither_skills_nor_mistakes():
    course = Course(Tutor(parse_spec(TWINS)))
    for exercise in course.tutor.exercises:
        slip = with_habit("x", lambda current: current.kind("x").source(reversed_product(current)))
        course.play(slip, exercise)
    assert (len(course.learner.skills), len(course.learner.weaknesses)) == (2, 2)
    assert course.deal().state.revisit


def reversed_product(current):
    A, B = (current.wording.givens[f"{current.state.problem.id}_given_{name}"] for name in "AB")
    return B @ A if current.state.problem.id == "a" else A @ B


def test_a_problem_that_does_not_print_its_borrowed_data_is_left_out():
    borrower = """  - {id: c, type: question, let: {C: a.A}, text: Use A.,
     parts: {t: {ask: Trace, key: trace(C)}}}"""
    assert list(Tutor(parse_spec(TWINS + borrower)).exercises) == ["set/a", "set/b"]
