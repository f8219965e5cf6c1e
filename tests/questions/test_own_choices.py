"""Drawn variants, solved by NumPy with a student's own choices and rounding."""

import numpy as np

from tests.questions.helpers import spec_of, statuses, variants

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
