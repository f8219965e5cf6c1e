"""Plausible bugs, each with the mistake that it should be told of, or None for no diagnosis."""

import numpy as np
from numpy.linalg import det, eigvals, eigvalsh, inv, lstsq, matrix_rank, norm, pinv, qr, solve, svd

from tests.tasks import algorithms as by
from tests.tasks.sound import design, with_basis


def gram_schmidt_in_place(A):
    Q = np.zeros_like(A)
    for j, a in enumerate(A.T):
        v = a - Q @ (Q.T @ a)
        if norm(v) > 1e-6:
            Q[:, j] = v / norm(v)
    return Q


BUGS = {
    "least_squares": [
        ("rhs_as_solution", lambda A, b: b @ A),
        ("inverse_left_out", lambda A, b: (A.T @ A) @ (A.T @ b)),
        ("inverse_entrywise", lambda A, b: (A.T @ A) ** -1 @ A.T @ b),
        ("square_only", lambda A, b: inv(A) @ b),
        ("first_equations_only", lambda A, b: inv(A[: len(A.T)]) @ b[: len(A.T)]),
        ("fit_for_solution", lambda A, b: A @ pinv(A) @ b),
        ("sum_of_projections", lambda A, b: [a @ b / (a @ a) for a in A.T]),
        ("wrong_sign", lambda A, b: solve(A.T @ A, -A.T @ b)),
        ("lstsq_tuple", lambda A, b: lstsq(A, b)),
        ("extra_values", lambda A, b: (w := pinv(A) @ b, norm(A @ w - b) ** 2)),
        ("returns_nothing", lambda A, b: None),
        ("inaccurate", lambda A, b: np.round(pinv(A) @ b, 4)),
        ("inaccurate", lambda A, b: np.round(pinv(A) @ b, 2)),
        (None, lambda A, b: solve(A.T @ A + 1e-3 * np.eye(len(A.T)), A.T @ b)),
        (None, lambda A, b: lstsq(A.astype(int), b)[0]),
        (None, lambda A, b: inv(A.T @ A)[:2, :2] @ (A.T @ b)[[0, 1]]),
    ],
    "pseudo_inverse": [
        ("inverse_left_out", lambda A: A.T),
        ("inverse_left_out", lambda A: (A.T @ A) @ A.T),
        ("inverse_entrywise", lambda A: (A.T @ A) ** -1 @ A.T),
        ("gram_inverse_only", lambda A: inv(A.T @ A)),
        ("square_only", inv),
        ("transposed", lambda A: A @ inv(A.T @ A)),
        ("fit_for_solution", lambda A: A @ inv(A.T @ A) @ A.T),
        (None, lambda A: (A / (A * A).sum(axis=0)).T),
    ],
    "fit_line": [
        ("slope_intercept_swapped", lambda t, y: np.polyfit(t, y, 1)),
        ("ones_column_left_out", lambda t, y: lstsq(t[:, None], y)[0]),
        ("ones_column_left_out", lambda t, y: (0.0, t @ y / (t @ t))),
        ("variables_swapped", lambda t, y: pinv(design(y)) @ t),
        (
            "mixed_divisors",
            lambda t, y: (y.mean() - (d := np.cov(t, y)[0, 1] / np.var(t)) * t.mean(), d),
        ),
        ("not_centred", lambda t, y: (y.mean() - (d := t @ y / (t @ t)) * t.mean(), d)),
        ("end_points_only", lambda t, y: (y[0] - (d := (y[-1] - y[0]) / (t[-1] - t[0])) * t[0], d)),
        ("lstsq_tuple", lambda t, y: lstsq(design(t), y)),
        (None, lambda t, y: (y.mean(), np.polyfit(t, y, 1)[0])),
        (None, lambda t, y: pinv(design(np.arange(len(t)))) @ y),
        (None, lambda t, y: pinv(design(np.sort(t))) @ y),
    ],
    "ls_gradient": [
        ("factor_two_missing", lambda A, b, x: A.T @ (A @ x - b)),
        ("wrong_sign", lambda A, b, x: 2 * A.T @ (b - A @ x)),
        ("transpose_left_out", lambda A, b, x: 2 * (A @ x - b)),
        ("transpose_left_out", lambda A, b, x: 2 * A @ (A @ x - b)),
        ("mean_for_sum", lambda A, b, x: 2 / len(A) * A.T @ (A @ x - b)),
        ("linear_term_left_out", lambda A, b, x: 2 * A.T @ (A @ x)),
        (None, lambda A, b, x: 2 * A.T @ A @ x - A.T @ b),
        ("inaccurate", lambda A, b, x: np.round(2 * A.T @ (A @ x - b), 2)),
        ("wrong_form", lambda A, b, x: 2 * A.T @ (A @ x[:, None] - b)),
    ],
    "quadratic_gradient": [
        ("symmetry_assumed", lambda Q, x: 2 * Q @ x),
        ("symmetry_assumed", lambda Q, x: 2 * Q.T @ x),
        ("factor_two_missing", lambda Q, x: Q @ x),
        ("factor_two_missing", lambda Q, x: (Q + Q.T) / 2 @ x),
        ("factor_two_twice", lambda Q, x: 2 * (Q + Q.T) @ x),
        ("value_for_gradient", lambda Q, x: x @ Q @ x),
        ("wrong_form", lambda Q, x: (Q + Q.T) * x),
        (None, lambda Q, x: 2 * np.diag(Q) * x),
    ],
    "project": [
        ("inverse_left_out", lambda A, b: A @ A.T @ b),
        ("sum_of_projections", lambda A, b: sum(a @ b / (a @ a) * a for a in A.T)),
        ("norm_for_square", lambda A, b: sum(a @ b / norm(a) * a for a in A.T)),
        ("perpendicular_for_projection", lambda A, b: b - A @ pinv(A) @ b),
        ("solution_for_fit", lambda A, b: lstsq(A, b)[0]),
        ("matrix_for_projection", lambda A, b: A @ pinv(A)),
        (None, lambda A, b: A[:, 0] @ b / (A[:, 0] @ A[:, 0]) * A[:, 0]),
        (None, lambda A, b: A[:, 0] @ b / (b @ b) * b),
    ],
    "projection_matrix": [
        ("inverse_left_out", lambda A: A @ A.T),
        ("inverse_left_out", lambda A: A @ (A.T @ A) @ A.T),
        ("sum_of_projections", lambda A: sum(np.outer(a, a) / (a @ a) for a in A.T)),
        ("inverse_entrywise", lambda A: A @ (A.T @ A) ** -1 @ A.T),
        ("complement", lambda A: np.eye(len(A)) - A @ pinv(A)),
        ("solution_for_fit", lambda A: inv(A.T @ A) @ A.T),
        ("factors_in_wrong_order", lambda A: pinv(A) @ A),
        (None, with_basis(lambda A: svd(A)[0], lambda U, A: U @ U.T)),
        (None, lambda A: A @ A.T / np.trace(A.T @ A)),
    ],
    "in_span": [
        ("dependent_columns_span_all", lambda A, v: np.allclose(lstsq(A, v)[1], 0)),
        ("dependent_columns_span_all", lambda A, v: matrix_rank(np.c_[A, v]) <= A.shape[1]),
        ("lstsq_residual_trusted", lambda A, v: lstsq(A, v)[1][0] < 1e-9),
        ("independent_columns_assumed", lambda A, v: np.allclose(A @ inv(A.T @ A) @ A.T @ v, v)),
        ("independent_columns_assumed", lambda A, v: matrix_rank(np.c_[A, v]) == A.shape[1]),
        ("pivot_in_every_column", lambda A, v: np.allclose(qr(A)[0] @ qr(A)[0].T @ v, v)),
        (
            "sum_of_projections",
            lambda A, v: np.allclose(sum(a @ v / (a @ a) * a for a in A.T if a.any()), v),
        ),
        (
            "single_columns_only",
            lambda A, v: any(matrix_rank(np.c_[a, v]) == matrix_rank(a) for a in A.T),
        ),
        ("verdict_reversed", lambda A, v: matrix_rank(np.c_[A, v]) > matrix_rank(A)),
        (None, lambda A, v: len(A) <= A.shape[1] or np.allclose(A @ pinv(A) @ v, v)),
        (None, lambda A, v: matrix_rank(np.c_[A, v]) < len(A)),
        (None, lambda A, v: np.allclose(A @ np.round(pinv(A) @ v), v)),
        (None, lambda A, v: np.isclose(A @ pinv(A) @ v, v).any()),
        (None, lambda A, v: np.allclose(A @ solve(A, v), v)),
        (None, lambda A, v: abs((A @ pinv(A) @ v - v).sum()) < 1e-9),
        (None, lambda A, v: (A @ pinv(A) @ v - v < 1e-9).all()),
        (None, lambda A, v: np.allclose((Q := by.gram_schmidt(A, memory=1)) @ Q.T @ v, v)),
        (
            "pivot_in_every_column",
            lambda A, v: A.shape[1] not in by.echelon(np.c_[A, v], advance_row=True)[1],
        ),
        (None, lambda A, v: A.shape[1] not in by.echelon(np.c_[A, v], divide=False)[1]),
    ],
    "rank": [
        ("count_as_dimension", lambda A: min(A.shape)),
        ("count_as_dimension", lambda A: sum(row.any() for row in A)),
        ("count_as_dimension", lambda A: min(A.any(axis=0).sum(), A.any(axis=1).sum())),
        ("pivots_off_the_diagonal", lambda A: (abs(np.diag(qr(A)[1])) > 1e-9).sum()),
        ("eigenvalues_for_rank", lambda A: (abs(eigvals(A)) > 1e-6).sum()),
        ("pivots_off_the_diagonal", lambda A: by.pivot_count(A, advance_row=True)),
        (None, lambda A: (abs(by.echelon(A, divide=False)[0]) > 1e-9).any(axis=1).sum()),
        (None, lambda A: by.pivot_count(A, divide=False)),
        (None, lambda A: by.pivot_count(A, size=np.positive)),
        (None, lambda A: (abs(np.diag(by.echelon(A)[0])) > 1e-9).sum()),
        (None, lambda A: by.gram_schmidt(A, memory=1).shape[1]),
        (None, lambda A: len({tuple(a) for a in A.T if a.any()})),
        (None, lambda A: A.shape[1] - (abs(det(A.T @ A)) < 1e-6)),
    ],
    "orthonormal_basis": [
        ("unpivoted_qr", lambda A: qr(A)[0]),
        ("unpivoted_qr", lambda A: qr(A)[0][:, : matrix_rank(A)]),
        ("unpivoted_qr", lambda A: qr(A)[0][:, abs(np.diag(qr(A)[1])) > 1e-9]),
        ("too_many_vectors", lambda A: svd(A)[0]),
        ("too_many_vectors", lambda A: svd(A, full_matrices=False)[0]),
        ("not_orthogonal", lambda A: np.array([a / norm(a) for a in A.T if a.any()]).T),
        ("not_unit", lambda A: by.gram_schmidt(A, unit=False)),
        ("rows_for_columns", lambda A: svd(A)[2][: matrix_rank(A)].T),
        ("zero_vector", gram_schmidt_in_place),
        ("not_finite", lambda A: by.gram_schmidt(A, tol=-1)),
        (None, lambda A: by.gram_schmidt(A, memory=1)),
        (None, lambda A: by.gram_schmidt(A[:, : matrix_rank(A)])),
        ("inaccurate", lambda A: np.round(by.gram_schmidt(A), 3)),
    ],
    "is_positive_definite": [
        ("judged_by_entries", lambda Q: (Q > 0).all()),
        ("judged_by_diagonal", lambda Q: (np.diag(Q) > 0).all()),
        ("judged_by_determinant", lambda Q: det(Q) > 0),
        ("judged_by_determinant", lambda Q: Q[0, 0] > 0 and det(Q) > 0),
        ("judged_by_determinant", lambda Q: (np.diag(Q) > 0).all() and det(Q) > 1e-9),
        ("judged_by_determinant", lambda Q: np.trace(Q) > 0 and det(Q) > 0),
        ("semidefinite_as_definite", lambda Q: (eigvalsh(Q) >= 0).all()),
        ("semidefinite_as_definite", lambda Q: (eigvalsh(Q) > -1e-9).all()),
        ("any_for_all", lambda Q: (eigvalsh(Q) > 0).any()),
        ("singular_values_for_eigenvalues", lambda Q: (svd(Q)[1] > 1e-9).all()),
        (None, lambda Q: (by.principal_minors(Q, largest=2) > 1e-9).all()),
        (None, lambda Q: (by.leading_minors(Q)[:-1] > 1e-9).all()),
        (None, lambda Q: (2 * np.diag(Q) > abs(Q).sum(axis=1)).all()),
        (None, lambda Q: Q.sum() > 0),
        (None, lambda Q: (Q >= 0).all() and eigvalsh(Q)[0] > 1e-9),
        (None, lambda Q: np.trace(Q) > 0),
        (None, lambda Q: eigvals(Q)[0].real > 1e-9),
    ],
    "definiteness": [
        ("judged_by_entries", by.classify),
        ("judged_by_diagonal", lambda Q: by.classify(np.diag(Q))),
        ("semidefinite_from_leading_minors", lambda Q: by.classify_by_minors(Q, by.leading_minors)),
        ("minors_as_eigenvalues", lambda Q: by.classify(by.leading_minors(Q))),
        ("semidefinite_as_definite", lambda Q: by.classify(eigvalsh(Q)).replace("semi", "")),
        (
            "definite_as_semidefinite",
            lambda Q: by.classify(eigvalsh(Q), names=("psd", "psd", "nsd", "nsd", "indefinite")),
        ),
        (
            "semidefinite_as_indefinite",
            lambda Q: by.classify(eigvalsh(Q), names=("pd", "id", "nd", "id", "id")),
        ),
        (  # any zero eigenvalue is taken for semidefinite, which misses diag(1, 0, -1)
            None,
            lambda Q: (
                ("psd" if eigvalsh(Q)[-1] > 1e-9 else "nsd")
                if matrix_rank(Q) < len(Q)
                else by.classify(eigvalsh(Q))
            ),
        ),
        (None, lambda Q: by.classify(svd(Q)[1])),
    ],
}
