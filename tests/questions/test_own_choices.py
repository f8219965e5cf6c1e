"""Drawn variants, solved by NumPy with a student's own choices and rounding."""

import numpy as np
import pytest

from tests.questions.helpers import BOOK, question, spec_of, statuses, variants

PARTS = {
    "Q": {"key": "orthonormal(A)", "up_to": "column_signs"},
    "R": {"key": "Q.T @ A"},
    "x": {"key": "solve(R, Q.T @ b)"},
    "N": {"key": "null_space(A.T)", "up_to": "span"},
    "z": {"key": "null_space(A.T)[:, 0]", "accept": "A.T @ z == 0 and z != 0"},
    "c": {"key": "z @ b"},
}
LET = {"A": "random_matrix(4, 2)", "b": "random_vector(4)"}


def typed(value):
    shortened = np.vectorize(lambda entry: float(f"{round(entry, 12):.5g}"))(value)
    return str(shortened.tolist())


def test_every_valid_choice_passes_and_a_spoilt_answer_does_not(count=12):
    rng = np.random.default_rng(0)
    for wording in variants(spec_of({"let": LET, "give": list(LET), "parts": PARTS}), count):
        A, b = (np.array(wording.problem.given[name], dtype=float) for name in "Ab")
        frame = np.linalg.qr(A, mode="complete")[0] * rng.choice((-1, 1), 4)
        Q, rest = frame[:, :2], frame[:, 2:]
        z = rest @ rng.uniform(1, 3, 2)
        x = np.linalg.lstsq(A, b, rcond=None)[0]
        right = {"Q": Q, "R": Q.T @ A, "x": x, "N": 2 * rest.T, "z": z, "c": z @ b}
        answers = {name: typed(value) for name, value in right.items()}
        assert statuses(wording, **answers) == ["correct"] * len(PARTS)
        for index, (name, value) in enumerate(right.items()):
            error = 0.1 * A[:, 0] if name in "Nz" else 0.1
            spoilt = answers | {name: typed(value + error)}
            assert statuses(wording, **spoilt)[index] != "correct"


def verdicts(parts, let, **answers):
    rounded = np.vectorize(lambda entry: float(f"{entry:.4g}"))
    texts = {name: str(rounded(value).tolist()) for name, value in answers.items()}
    return [status == "correct" for status in statuses(question(parts, let), **texts)]


@pytest.mark.parametrize("unit", [1e-4, 1, 1e4])
def test_r_has_its_usual_tolerance_with_any_signs_of_q(unit):
    A = np.array([[3, 7], [3, 1], [3, 5]]) * unit
    Q, R = np.linalg.qr(A)
    parts = {name: PARTS[name] for name in "QR"}
    for signs in np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]):
        Q_own, R_own, let = Q * signs, (R.T * signs).T, {"A": A.tolist()}
        assert verdicts(parts, let, Q=Q_own, R=R_own) == [True, True]
        assert verdicts(parts, let, Q=Q_own, R=R_own + np.tril([0.003, 0], -1)) == [True, False]


@pytest.mark.parametrize(
    "freedom", [{"up_to": "scale"}, {"up_to": "span"}, {"accept": "A.T @ z == 0 and z != 0"}]
)
def test_a_choice_gives_no_more_room_than_its_true_values_do(freedom):
    """z is a multiple of (1, −2, 1), so z·c is that multiple of 1, whatever c's size."""
    let = BOOK | {"c": [1001, 1000, 1000]}
    parts = {"z": {"key": "null_space(A.T)[:, 0]", **freedom}, "d": {"key": "z @ c"}}
    z = np.array([1, -2, 1]) * 2 / 3
    z = z[None] if freedom.get("up_to") == "span" else z
    assert verdicts(parts, let, z=z, d=2 / 3) == [True, True]
    assert verdicts(parts, let, z=z, d=0.67) == [True, False]


@pytest.mark.parametrize("freedom", [{"up_to": "scale"}, {"accept": "S @ v == t * v and v != 0"}])
@pytest.mark.parametrize("unit", [1e-4, 1, 1e4])
def test_an_eigenvector_goes_with_either_rounded_eigenvalue(freedom, unit):
    S = np.array([[2, 1], [1, 1]]) * unit
    parts = {
        "t": {"key": "eigenvalues(S)[0]", "accept": "t in eigenvalues(S)"},
        "v": {"key": "null_space(S - t * eye(2))[:, 0]", **freedom},
        "w": {"key": "S @ v"},
    }
    roots, frame = np.linalg.eigh(S)
    for t, v, other in zip(roots, -3 * frame.T, frame.T[::-1], strict=True):
        assert verdicts(parts, {"S": S.tolist()}, t=t, v=v, w=t * v) == [True] * 3
        assert verdicts(parts, {"S": S.tolist()}, t=t, v=v, w=1.2 * t * v) == [True, True, False]
        assert verdicts(parts, {"S": S.tolist()}, t=t, v=other) == [True, False]


def test_a_direction_goes_with_the_true_numbers_behind_a_rounded_choice():
    let = BOOK | {"B": [[1000, 1000, 1001], [1, 0, 1]]}
    parts = {
        "z": {"key": "null_space(A.T)[:, 0]", "accept": "A.T @ z == 0 and z != 0"},
        "w": {"key": "B @ z", "up_to": "scale"},
    }
    z = np.array([1, -2, 1]) / 3
    assert verdicts(parts, let, z=z, w=[1, 2]) == [True, True]
    assert verdicts(parts, let, z=z, w=[1, 2.01]) == [True, False]


def test_a_choice_that_only_a_condition_names_is_followed():
    parts = {
        "t": {"key": "1", "accept": "t in [1, 3]"},
        "v": {"key": "[1, -1]", "accept": "S @ v == t * v and v != 0"},
        "w": {"key": "S @ v"},
    }
    assert verdicts(parts, {"S": [[2, 1], [1, 2]]}, t=3, v=[2, 2], w=[6, 6]) == [True] * 3


def test_a_later_part_goes_with_the_students_order_and_sign():
    parts = {
        "t": {"key": "[1/3, 2/3, 1000]", "up_to": "order"},
        "s": {"key": "sqrt(2)", "up_to": "sign"},
        "w": {"key": "s * (t[0] - 1000 + t[1])"},
    }
    t, s = [1000, 1 / 3, 2 / 3], -(2**0.5)
    assert verdicts(parts, BOOK, t=t, s=s, w=s / 3) == [True] * 3
    assert verdicts(parts, BOOK, t=t, s=s, w=s / 2) == [True, True, False]
