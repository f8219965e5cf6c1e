"""Code tasks: read at once, and run later from a queue, only where they are confined."""

import json

import pytest

from grader.sandbox import Sandbox
from grader.web.quiz import rules as quiz
from grader.web.quiz.links import INSTRUCTOR
from tests.web.course import SOLVER, TASK, issue

confined = pytest.mark.skipif(bool(Sandbox().unconfined()), reason="code cannot be confined here")


def code(source):
    return {"least_squares": {"text": source}}


@confined
def test_code_is_left_ungraded_until_a_server_can_confine_it(open_hall, monkeypatch, tmp_path):
    trace = tmp_path / "ran"
    with monkeypatch.context() as patch:
        patch.setenv("ORTHOGRADE_SANDBOX", "unconfined")
        hall = open_hall("", TASK)
        hall.enter("ada").hand_in(code(f"{SOLVER}\nopen({str(trace)!r}, 'w')"), problem="fit")
        hall.run_code()
        assert hall.grades()["ada"] == ("", "review")
        assert "stored, but not graded" in hall.enter(INSTRUCTOR).text("/instructor/")
    hall.enter("bob").hand_in(code(SOLVER), problem="fit")  # still queued at the restart
    hall = open_hall()
    hall.run_code()
    assert hall.grades()["ada"] == hall.grades()["bob"] == ("4", "graded")
    assert not trace.exists()

    issue(hall.folder, "", TASK.replace("}", ", forbid: [numpy.linalg.lstsq]}"), amend=True)
    hall.quiz.refresh()
    assert hall.grades()["ada"] == ("", "review")
    hall.run_code()
    assert hall.grades()["ada"] == ("0", "graded")


@confined
def test_code_left_half_edited_does_not_displace_code_that_works(open_hall):
    hall = open_hall("attempts: 2", TASK)
    ada = hall.enter("ada")
    ada.hand_in(code(SOLVER), problem="fit")
    ada.draft(code(SOLVER.removesuffix("[0]")), problem="fit")
    ada.press("/finish")
    hall.run_code()
    assert len(hall.attempts(problem="fit")) == 2
    assert hall.grades()["ada"] == ("4", "graded")


def test_a_full_queue_refuses_at_no_cost(open_hall, monkeypatch):
    monkeypatch.setattr(quiz, "MOST_WAITING", 1)
    hall = open_hall("attempts: 2", TASK)
    ada, bob = hall.enter("ada"), hall.enter("bob")
    ada.hand_in(code(SOLVER), problem="fit")
    assert ada.hand_in(code(SOLVER + " * 1"), attempt=2, problem="fit").status_code == 429
    assert bob.hand_in(code(SOLVER), problem="fit").status_code == 503
    assert not hall.attempts("bob", "fit")
    bob.press("/finish")
    assert hall.attempts("bob", "fit")[0].answers["least_squares"].text == SOLVER


@pytest.mark.parametrize(
    ("source", "remark"),
    [
        ("def least_squares(A, b)\n    return b", "Line 1"),
        ("def solve(A, b):\n    return b", "does not define"),
        ("def least_squares(A, b):\n    ...", "does not define"),
        ("x = 1\0", "NUL"),
    ],
)
def test_code_that_cannot_work_costs_no_attempt(open_hall, source, remark):
    ada = open_hall("", TASK).enter("ada")
    assert (
        remark in ada.draft(code(source), problem="fit").json["readings"]["least_squares"]["html"]
    )
    assert ada.hand_in(code(source), problem="fit").status_code == 422


def test_an_upload_becomes_text_for_the_editor(open_hall):
    ada = open_hall("", TASK).enter("ada")

    def upload(name, data):
        return ada.client.post(
            f"/upload?name={name}", data=data, headers={"X-CSRF-Token": ada.csrf}
        )

    cells = [{"cell_type": kind, "source": ["x = 1"]} for kind in ("code", "markdown", "code")]
    assert upload("a.ipynb", json.dumps({"cells": cells})).json["text"] == "x = 1\n\nx = 1"
    assert upload("A.PY", "é = 1\r\n".encode("utf-16")).json["text"] == "é = 1\n"
    assert "neither a Python file" in upload("a.pdf", b"%PDF-").json["message"]
    assert "limit of 8 MB" in upload("a.py", b" " * (8 * 2**20 + 1)).json["message"]
