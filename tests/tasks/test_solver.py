"""The reference solver against SymPy's exact arithmetic."""

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose

from grader import solver
from tests.tasks.running import trial_of


def exact(array):
    return sympy.Matrix(array.tolist()).applyfunc(lambda entry: sympy.Rational(str(float(entry))))


def floats(matrix):
    return np.array(matrix.tolist(), dtype=float)


def pinv(A):
    columns, rows = A.rank_decomposition()
    return rows.T * (columns.T * A * rows.T).inv() * columns.T


def gradient(f, point):
    x = sympy.Matrix(sympy.symbols(f"x:{len(point)}"))
    return f(x).jacobian(x).xreplace(dict(zip(x, point, strict=True)))


def definiteness(Q):
    # The roots are real, so the signs of the coefficients say on which sides of 0 they lie.
    def has_no_negative_root(S):
        return all(c >= 0 for c in (-S).charpoly().all_coeffs())

    S = Q + Q.T
    kind = "definite" if S.det() else "semidefinite"
    if has_no_negative_root(S):
        return f"positive_{kind}"
    return f"negative_{kind}" if has_no_negative_root(-S) else "indefinite"


WIDE = {"dependent_columns": True, "ill_conditioned": True}
NUMERIC = {
    "least_squares": (WIDE, lambda A, b: pinv(A) * b),
    "pseudo_inverse": (WIDE, pinv),
    "project": (WIDE, lambda A, b: A * pinv(A) * b),
    "projection_matrix": (WIDE, lambda A: A * pinv(A)),
    "fit_line": ({}, lambda t, y: pinv(sympy.ones(len(t), 1).row_join(t)) * y),
    "ls_gradient": ({}, lambda A, b, x: gradient(lambda z: (A * z - b).T * (A * z - b), x)),
    "quadratic_gradient": ({}, lambda Q, x: gradient(lambda z: z.T * Q * z, x)),
}
VERDICTS = {
    "in_span": ({}, lambda A, v: A.row_join(v).rank() == A.rank()),
    "rank": ({}, lambda A: A.rank()),
    "is_positive_definite": (
        {"unsymmetric": True},
        lambda Q: definiteness(Q) == "positive_definite",
    ),
    "definiteness": ({"unsymmetric": True}, definiteness),
}


@pytest.mark.parametrize("name", NUMERIC)
def test_numeric_keys_are_far_inside_the_tolerance(name):
    options, oracle = NUMERIC[name]
    for case in trial_of(name, **options).cases:
        truth = floats(oracle(*map(exact, case.arguments))).ravel()
        assert_allclose(case.check.key.ravel(), truth, rtol=0, atol=case.check.tolerance / 20)


@pytest.mark.parametrize("name", VERDICTS)
def test_verdicts_are_exact(name):
    options, oracle = VERDICTS[name]
    for case in trial_of(name, **options).cases:
        assert case.check.key == oracle(*map(exact, case.arguments)), case.arguments


def test_a_basis_is_orthonormal_and_spans_the_columns():
    for (A,) in trial_of("orthonormal_basis").calls.arguments:
        U = solver.orthonormal_basis(A)
        assert_allclose(U.T @ U, np.eye(exact(A).rank()), atol=1e-12)
        assert_allclose(U @ U.T, floats(exact(A) * pinv(exact(A))), atol=1e-12)


@pytest.mark.parametrize(
    ("A", "b", "x", "r"),
    [
        ([[2, 0], [-1, 1], [0, 2]], [1, 0, -1], [1 / 3, -1 / 3], [-1 / 3, -2 / 3, 1 / 3]),
        ([[0, 1], [1, 1], [2, 1]], [6, 0, 0], [-3, 5], [-1, 2, -1]),
        ([[1, 2], [1, 2], [0, 0]], [1, 3, 1], [0.4, 0.8], [1, -1, -1]),
    ],
)
def test_worked_examples(A, b, x, r):
    A, b = np.array(A, dtype=float), np.array(b, dtype=float)
    found = solver.least_squares(A, b)
    assert_allclose(found, x)
    assert_allclose(solver.residual(A, b, found), r)
