"""Practice, through the requests that its pages make."""

import numpy as np
import pytest

from grader.spec.loader import parse_spec
from grader.tutor.tutor import Tutor
from grader.web.address import Address
from grader.web.apps import practice_app
from grader.web.practice.rounds import Practice
from tests.web.course import BOOK, OWN, RIGHT, SIGN, WRONG, Visitor, column


@pytest.fixture
def arrive(tmp_path):
    """Starts a server on the one database, and brings a learner to their first problem."""
    started = []

    def arrived(problems=BOOK, cookies_of=None):
        tutor = Tutor(parse_spec(f"problems:\n{problems}"), code=False)
        started.append(Practice(tutor, tmp_path / "practice.db"))
        visitor = Visitor(practice_app(started[-1], Address()))
        if cookies_of:
            name = f"orthograde-{started[-1].database.get('id')}-learner"
            visitor.client.set_cookie(name, cookies_of.client.get_cookie(name).value)
        visitor.get("/")
        visitor.press("/problem/0/deal")
        return visitor

    yield arrived
    for practice in started:
        practice.database.close()


def check(visitor, answers, attempt, number=1):
    return visitor.send(f"/problem/{number}/check", answers, attempt=attempt)


def test_hints_come_one_at_a_time_and_the_solution_only_at_the_end(arrive):
    learner = arrive()
    assert "hint prose" not in learner.text("/problem")
    for _ in range(2):  # a double click
        learner.press("/problem/1/hint", hint="x:0")
    learner.press("/problem/1/hint", hint="residual:0")  # not being asked yet
    page = learner.text("/problem")
    assert page.count("hint prose") == 1
    assert "Worked solution" not in page and "Right answer" not in page
    learner.press("/problem/1/reveal")
    assert "Worked solution" in learner.text("/problem")
    assert check(learner, RIGHT, 1).status_code == 409


def test_a_picture_that_shows_the_answer_waits_for_the_solution(arrive):
    learner = arrive("  - {id: q, type: definiteness, given: {Q: [[1, 0], [0, -1]]}, ask: [shape]}")
    assert 'class="picture"' not in learner.text("/problem")
    learner.press("/problem/1/reveal")
    assert 'class="picture"' in learner.text("/problem")


def test_only_a_new_readable_answer_uses_a_try(arrive):
    learner = arrive()
    assert check(learner, {"x": column("1/", 2)}, 1).status_code == 422
    assert [check(learner, WRONG, 1).status_code for _ in range(2)] == [200, 200]
    assert check(learner, WRONG, 2).json["reason"] == "same"
    assert check(learner, {"x": column(8, 9)}, 1).status_code == 409  # from an older tab
    assert "Last try" in learner.text("/problem")


def test_a_mistake_is_named_kept_across_a_restart_and_comes_back(arrive):
    learner = arrive()
    check(learner, {"x": RIGHT["x"]}, 1)
    check(learner, SIGN, 2)
    assert "residual sign" in learner.text("/problem")
    assert "Residual sign" not in arrive().text("/progress")
    learner = arrive(cookies_of=learner)
    assert "Residual sign" in learner.text("/progress")
    learner.press("/problem/1/reveal")
    for _ in range(2):  # a double click
        learner.press("/problem/1/deal")
    page = learner.text("/problem")
    assert "checks on a mistake" in page and "/problem/2/check" in page
    assert check(learner, RIGHT, 1).json["reason"] == "moved_on"
    learner.press("/forget")
    assert "Residual sign" not in learner.text("/progress")


def test_a_computer_problem_is_solved_from_its_downloads(arrive):
    learner = arrive(
        "  - {id: r, type: regression, story: housing, difficulty: computer, ask: [weights]}"
    )
    features, labels = (
        np.loadtxt(learner.text(f"/problem/1/data/r_given_{name}.csv").splitlines(), delimiter=",")
        for name in ("features", "y")
    )
    weights = np.linalg.lstsq(np.column_stack([np.ones(len(labels)), features]), labels)[0]
    check(learner, {"weights": {"text": repr(weights)}}, 1)
    assert "All correct" in learner.text("/problem")
    assert learner.get("/problem/1/data/practice.db").status_code == 404


def test_another_sites_form_neither_acts_nor_replaces_the_cookie(arrive):
    learner = arrive()
    assert learner.client.post("/forget").status_code == 403
    reply = Visitor(learner.client.application).press("/forget")
    assert reply.status_code == 403 and "Set-Cookie" not in reply.headers


PAIR = "  - {id: q, type: definiteness, given: {Q: [[1, 0], [0, -1]]}, ask: [class, witness]}\n"


def test_an_untouched_part_is_pointed_out_before_it_costs_a_try(arrive):
    learner, verdict = arrive(PAIR), {"class": {"picked": ["positive_definite"]}}
    assert check(learner, verdict, 1).json["message"] == "Part (b) is not answered."
    assert "Last try" not in learner.text("/problem")
    assert learner.send("/problem/1/check", verdict, attempt=1, anyway=True).status_code == 200
    second = check(learner, verdict | {"witness": column(0, 1)}, 2)
    assert second.json["message"] == "Part (a) is as it was before."


def test_the_same_answer_in_another_spelling_costs_no_try(arrive):
    learner = arrive()
    check(learner, WRONG, 1)
    for spelling in (column("70 ", 80), column("140/2", "80.0"), {"text": "(70, 80)"}):
        assert check(learner, {"x": spelling}, 2).json["reason"] == "same"


def test_the_solution_shows_beside_an_answer_that_was_never_checked(arrive):
    learner = arrive()
    learner.send("/problem/1/draft", {"x": column(31415, 2)}, attempt=1)
    learner.press("/problem/1/reveal")
    assert "31415" in learner.text("/problem")


def test_work_in_progress_is_there_when_its_exercise_is_chosen_again(arrive):
    learner = arrive(BOOK + PAIR)
    learner.press("/problem/1/deal", choice="set/book")
    check(learner, WRONG, 1, number=2)
    learner.send("/problem/2/draft", {"x": column(31415, 2)}, attempt=2)
    for number, choice in enumerate(("book", "q", "book"), 2):
        learner.press(f"/problem/{number}/deal", choice=f"set/{choice}")
        page = learner.text("/problem")
        assert ("31415" in page and "Last try" in page) == (choice == "book")
    learner.press("/problem/5/deal", choice="set/book", skip="")
    assert "31415" not in learner.text("/problem")


def test_a_written_part_comes_last_shows_its_model_answer_and_counts_nothing(arrive):
    learner = arrive(OWN)
    check(learner, {"sum": {"text": "4"}}, 1)
    check(learner, {"gradient": {"text": "2B^T(Bw - y)"}}, 2)
    assert "Gram matrix" not in learner.text("/problem")
    proof = {"why": {"text": "Because $B^\\top B$ is semidefinite."}}
    assert "<math" in learner.send("/problem/1/draft", proof).json["readings"]["why"]["html"]
    learner.press("/problem/1/reveal")
    page = learner.text("/problem")
    assert all(
        words in page for words in ("Because", "Gram matrix", "Finds the Hessian", "All correct")
    )


def test_a_problem_that_is_only_written_can_be_practised(arrive):
    learner = arrive("  - {id: w, type: written, text: Why?, points: 1, solution: Just so.}")
    assert "Just so" not in learner.text("/problem") and "In progress" in learner.text("/progress")
    learner.press("/problem/1/reveal")
    assert "Just so" in learner.text("/problem")
