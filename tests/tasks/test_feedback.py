"""What a student is told."""

import re

import numpy as np
import pytest

from grader import solver
from grader.sandbox.protocol import Fault, Opaque, Returns
from grader.tasks import NAMES
from tests.tasks.bugs import BUGS
from tests.tasks.running import mark, trial_of


def test_the_smallest_failing_call_is_shown_ready_to_paste():
    result = mark(trial_of("least_squares"), lambda A, b: A.T @ b)
    assert result.details == (
        "least_squares(np.array([[3.0]]), np.array([2.0]))",
        "# returned array([6.0])",
    )
    assert "0.666" not in result.feedback


@pytest.mark.parametrize("name", NAMES)
def test_a_pasted_call_is_one_of_the_cases_exactly(name):
    trial = trial_of(name)
    cases = [[array.tolist() for array in call] for call in trial.calls.arguments]
    for _, function in BUGS[name]:
        result = mark(trial, function)
        pasted = eval("\n".join(result.details), {"np": np, name: lambda *arrays: arrays})
        assert [array.tolist() for array in pasted] in cases
        assert "{" not in result.feedback


def test_feedback_uses_the_notation_of_the_set():
    result = mark(trial_of("least_squares", notation="xw"), lambda A, b: A.T @ b)
    assert "XᵀXw = Xᵀy" in result.feedback


def test_an_unknown_bug_is_told_the_property_that_it_breaks():
    result = mark(trial_of("projection_matrix"), lambda A: 3 * solver.projection_matrix(A))
    assert (result.mistake, "P² ≠ P" in result.feedback) == (None, True)


def test_a_mistake_that_explains_only_some_failures_is_not_named():
    result = mark(trial_of("least_squares"), lambda A, b: A.T @ b * (1 if len(A) < 5 else 2))
    assert result.mistake is None


def test_the_failed_groups_are_listed():
    result = mark(trial_of("quadratic_gradient"), lambda Q, x: 2 * Q @ x)
    assert (result.status, result.share) == ("partial", 0.2)
    assert "passes 1 of 5 groups of cases, and fails: triangular matrices;" in result.scoring
    assert "groups" not in result.feedback


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("least_squares", lambda A, b: 0.5 * np.ones((2, 2)), "a 2×2 matrix, not a vector"),
        ("least_squares", lambda A, b: solver.least_squares(A, b) + 1j, "complex numbers"),
        ("least_squares", lambda A, b: Opaque("a function"), "returns a function"),
        ("least_squares", lambda A, b: np.array([]), "a vector of length 0"),
        ("least_squares", lambda A, b: [[1], [1, 2]], "of mixed or uneven items"),
        ("least_squares", lambda A, b: {"x": 1}, "a dict"),
        ("least_squares", lambda A, b: np.full(A.shape[1], np.inf), "NaN or infinity"),
        ("least_squares", lambda A, b: 10**400, "not a vector"),
        ("in_span", lambda A, v: np.array([True, True]), "not True or False"),
        ("in_span", lambda A, v: 0.5, "not True or False"),
        ("in_span", lambda A, v: (solver.in_span(A, v), v), "one is the answer"),
        ("rank", lambda A: solver.rank(A) + 0.5, "not a whole number"),
        ("definiteness", lambda Q: "semidefinite", "not the name of a class"),
        ("orthonormal_basis", lambda A: np.ones((9, 9)), "not a matrix with 1 row"),
    ],
)
def test_a_value_of_the_wrong_form_is_described(name, value, words):
    result = mark(trial_of(name), value)
    assert (result.status, result.share) == ("wrong", 0)
    assert words in result.feedback


def test_a_huge_value_is_shown_briefly():
    result = mark(trial_of("rank"), lambda A: np.ones((300, 300)))
    assert len(result.details[1]) < 700


@pytest.mark.parametrize(
    ("kind", "status"),
    [("error", "error"), ("timeout", "timeout"), ("missing", "missing"), ("forbidden", "wrong")],
)
def test_a_task_that_was_stopped_earns_nothing(kind, status):
    trial = trial_of("rank")
    right = [solver.rank(*call) for call in trial.calls.arguments[:-1]]
    result = trial.mark(Returns(right, Fault(kind, "It stopped at line 3.")))
    assert (result.status, result.share, result.feedback) == (status, 0, "It stopped at line 3.")


def test_an_exception_is_an_error_with_its_call():
    result = mark(trial_of("rank"), lambda A: A.rank())
    assert result.status == "error"
    assert "AttributeError" in result.feedback
    assert result.details[0] == "rank(np.array([[2.0]]))"


def spell(arguments):
    return f"secret {[argument.tolist() for argument in arguments]}"


def raising(*arguments):
    raise ValueError(spell(arguments))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "leak",
    [
        raising,
        lambda *arguments: spell(arguments),
        lambda *arguments: Opaque(spell(arguments)),
        lambda *arguments: {spell(arguments): 1},
        lambda *arguments: np.ones((77, 77, 2)),
        lambda *arguments: 77.5,
    ],
)
def test_a_discreet_mark_holds_nothing_that_the_code_produced(name, leak):
    frank, discreet = (mark(trial_of(name), leak, discreet) for discreet in (False, True))
    assert re.search("secret|77", repr(frank))
    assert not re.search(r"secret|77|array|shown", repr(discreet))
    assert (discreet.status, discreet.share) == (frank.status, frank.share)


@pytest.mark.parametrize(
    ("fault", "feedback"),
    [
        (
            Fault("error", "secret", line=3, cell=2, exception="KeyError"),
            "Line 3 of cell 2 raised KeyError on a hidden case.",
        ),
        (Fault("error", "secret", missing_file="secret"), "It failed on a hidden case."),
        (Fault("timeout", "secret", line=3), "It ran out of time on a hidden case."),
        (Fault("forbidden", "secret"), "It uses what this task forbids: numpy.linalg."),
    ],
)
def test_a_discreet_mark_words_a_fault_from_its_fields(fault, feedback):
    trial = trial_of("rank", forbid=("numpy.linalg",))
    result = trial.mark(Returns([], fault), discreet=True)
    assert (result.feedback, result.details) == (feedback, ())
