"""Sound solutions, which must earn full marks, and those whose only flaw is an exact zero test."""

import numpy as np
from numpy.linalg import eigvals, eigvalsh, inv, lstsq, matrix_rank, norm, pinv, qr, solve, svd

from tests.tasks import algorithms as by


def design(t):
    return np.c_[np.ones(len(t)), t]


def with_basis(basis_of, use):
    return lambda A, *rest: use(basis_of(A), A, *rest)


def q_of(A):
    return qr(A)[0]


def classical(A):
    return by.gram_schmidt(A, modified=False)


def singular_values(A):
    return svd(A, compute_uv=False)


SOUND = {
    "least_squares": {
        "normal equations": lambda A, b: solve(A.T @ A, A.T @ b),
        "inverse": lambda A, b: inv(A.T @ A) @ A.T @ b,
        "pinv": lambda A, b: pinv(A) @ b,
        "pinv of the Gram matrix": lambda A, b: pinv(A.T @ A) @ A.T @ b,
        "lstsq": lambda A, b: lstsq(A, b)[0],
        "QR": with_basis(q_of, lambda Q, A, b: solve(Q.T @ A, Q.T @ b)),
        "Gram-Schmidt": with_basis(classical, lambda Q, A, b: solve(np.triu(Q.T @ A), Q.T @ b)),
        "elimination": lambda A, b: by.eliminate(A.T @ A, A.T @ b, pivoting=False),
        "a list": lambda A, b: (pinv(A) @ b).tolist(),
        "a column": lambda A, b: pinv(A) @ b[:, None],
        "a row": lambda A, b: (pinv(A) @ b)[None],
        "squeezed": lambda A, b: np.squeeze(pinv(A) @ b),
    },
    "pseudo_inverse": {
        "inverse": lambda A: inv(A.T @ A) @ A.T,
        "solve": lambda A: solve(A.T @ A, A.T),
        "pinv": pinv,
        "QR": with_basis(q_of, lambda Q, A: solve(Q.T @ A, Q.T)),
        "lstsq": lambda A: lstsq(A, np.eye(len(A)))[0],
        "a list": lambda A: pinv(A).tolist(),
    },
    "fit_line": {
        "polyfit": lambda t, y: np.polyfit(t, y, 1)[::-1],
        "normal equations": lambda t, y: inv(design(t).T @ design(t)) @ design(t).T @ y,
        "a tuple": lambda t, y: tuple(pinv(design(t)) @ y),
        "a tuple of arrays": lambda t, y: tuple(pinv(design(t)) @ y[:, None]),
        "covariance": lambda t, y: (
            y.mean() - (d := np.cov(t, y)[0, 1] / t.var(ddof=1)) * t.mean(),
            d,
        ),
    },
    "ls_gradient": {
        "residual": lambda A, b, x: 2 * A.T @ (A @ x - b),
        "expanded": lambda A, b, x: 2 * A.T @ A @ x - 2 * A.T @ b,
        "by rows": lambda A, b, x: sum(2 * (a @ x - c) * a for a, c in zip(A, b, strict=True)),
        "differences": lambda A, b, x: by.central_difference(lambda z: norm(A @ z - b) ** 2, x),
    },
    "quadratic_gradient": {
        "sum": lambda Q, x: (Q + Q.T) @ x,
        "two products": lambda Q, x: Q @ x + x @ Q,
        "a column": lambda Q, x: (Q + Q.T) @ x[:, None],
        "differences": lambda Q, x: by.central_difference(lambda z: z @ Q @ z, x),
    },
    "project": {
        "inverse": lambda A, b: A @ inv(A.T @ A) @ A.T @ b,
        "lstsq": lambda A, b: A @ lstsq(A, b)[0],
        "pinv": lambda A, b: A @ pinv(A) @ b,
        "QR": with_basis(q_of, lambda Q, A, b: Q @ (Q.T @ b)),
        "Gram-Schmidt": with_basis(classical, lambda Q, A, b: Q @ (Q.T @ b)),
    },
    "projection_matrix": {
        "inverse": lambda A: A @ inv(A.T @ A) @ A.T,
        "pinv": lambda A: A @ pinv(A),
        "QR": with_basis(q_of, lambda Q, A: Q @ Q.T),
        "Gram-Schmidt": with_basis(classical, lambda Q, A: Q @ Q.T),
        "a list": lambda A: (A @ pinv(A)).tolist(),
    },
    "in_span": {
        "ranks": lambda A, v: matrix_rank(np.c_[A, v]) == matrix_rank(A),
        "allclose": lambda A, v: np.allclose(A @ lstsq(A, v)[0], v),
        "pinv": lambda A, v: norm(A @ pinv(A) @ v - v) < 1e-9,
        "pinv of the Gram matrix": lambda A, v: np.allclose(A @ pinv(A.T @ A, 1e-12) @ A.T @ v, v),
        "a tight threshold": lambda A, v: norm(A @ lstsq(A, v)[0] - v) < 1e-12,
        "a loose threshold": lambda A, v: norm(A @ lstsq(A, v)[0] - v) < 1e-3,
        "a squared residual": lambda A, v: norm(A @ lstsq(A, v)[0] - v) ** 2 < 1e-6,
        "elimination": lambda A, v: A.shape[1] not in by.echelon(np.c_[A, v])[1],
        "Gram-Schmidt": with_basis(classical, lambda Q, A, v: np.allclose(Q @ Q.T @ v, v)),
        "0 or 1": lambda A, v: int(np.allclose(A @ pinv(A) @ v, v)),
    },
    "rank": {
        "matrix_rank": matrix_rank,
        "a tight threshold": lambda A: (singular_values(A) > 1e-12).sum(),
        "a loose threshold": lambda A: (singular_values(A) > 1e-3).sum(),
        "Gram eigenvalues": lambda A: (eigvalsh(A.T @ A) > 1e-9).sum(),
        "lstsq": lambda A: lstsq(A, A[:, 0])[2],
        "elimination": by.pivot_count,
        "first nonzero pivot": lambda A: by.pivot_count(A, pivoting=False),
        "Gram-Schmidt": lambda A: classical(A).shape[1],
        "a trace": lambda A: np.trace(A @ pinv(A)),
    },
    "orthonormal_basis": {
        "SVD": lambda A: by.left_vectors(A, 1e-9),
        "Gram-Schmidt": classical,
        "in reverse": lambda A: -by.gram_schmidt(A[:, ::-1]),
        "QR of the pivot columns": lambda A: q_of(A[:, by.echelon(A)[1]]),
        "a list of vectors": lambda A: list(by.gram_schmidt(A).T),
        "a list of rows": lambda A: [q[None] for q in by.gram_schmidt(A).T],
        "a list of columns": lambda A: [q[:, None] for q in by.gram_schmidt(A).T],
    },
    "is_positive_definite": {
        "eigvalsh": lambda Q: (eigvalsh(Q) > 1e-9).all(),
        "eigvals": lambda Q: (eigvals(Q).real > 1e-12).all(),
        "a loose threshold": lambda Q: eigvalsh(Q)[0] > 1e-3,
        "a relative threshold": lambda Q: eigvalsh(Q)[0] > 1e-6 * abs(Q).max(),
        "minors": lambda Q: (by.leading_minors(Q) > 1e-9).all(),
        "pivots": lambda Q: by.has_positive_pivots(Q, 1e-9),
        "shifted Cholesky": lambda Q: by.has_cholesky(Q - 1e-9 * np.eye(len(Q))),
        "Cholesky and rank": lambda Q: int(by.has_cholesky(Q) and matrix_rank(Q) == len(Q)),
    },
    "definiteness": {
        "eigvalsh": lambda Q: by.classify(eigvalsh(Q)),
        "eigvals": lambda Q: by.classify(eigvals(Q).real, 1e-12),
        "a loose threshold": lambda Q: by.classify(eigvalsh(Q), 1e-3),
        "principal minors": lambda Q: by.classify_by_minors(Q, by.principal_minors),
        "initials": lambda Q: by.classify(
            eigvalsh(Q), names=("PD", "psd", "ND", "NSD", "Indefinite")
        ),
        "words": lambda Q: by.classify(eigvalsh(Q)).replace("_", " ").capitalize(),
    },
}

EXACT_ZERO_TESTS = {
    "in_span": {
        "lstsq": lambda A, v: norm(A @ lstsq(A, v)[0] - v) == 0,
        "pinv of the Gram matrix": lambda A, v: (A @ pinv(A.T @ A) @ A.T @ v == v).all(),
        "too tight a threshold": lambda A, v: norm(A @ lstsq(A, v)[0] - v) < 1e-15,
        "pinv": lambda A, v: np.array_equal(A @ pinv(A) @ v, v),
        "elimination": lambda A, v: A.shape[1] not in by.echelon(np.c_[A, v], tol=0)[1],
        "Gram-Schmidt": with_basis(classical, lambda Q, A, v: (Q @ (Q.T @ v) == v).all()),
    },
    "rank": {
        "SVD": lambda A: (singular_values(A) > 0).sum(),
        "elimination": lambda A: by.pivot_count(A, tol=0),
        "first nonzero pivot": lambda A: by.pivot_count(A, tol=0, pivoting=False),
        "Gram-Schmidt": lambda A: by.gram_schmidt(A, tol=0).shape[1],
        "Gram eigenvalues": lambda A: (eigvalsh(A.T @ A) > 0).sum(),
    },
    "orthonormal_basis": {
        "SVD": lambda A: by.left_vectors(A, 0),
        "Gram-Schmidt": lambda A: by.gram_schmidt(A, tol=0),
        "classical Gram-Schmidt": lambda A: by.gram_schmidt(A, tol=0, modified=False),
    },
    "is_positive_definite": {
        "eigvalsh": lambda Q: (eigvalsh(Q) > 0).all(),
        "eigvals": lambda Q: (eigvals(Q) > 0).all(),
        "Cholesky": by.has_cholesky,
        "minors": lambda Q: (by.leading_minors(Q) > 0).all(),
        "pivots": lambda Q: by.has_positive_pivots(Q, 0),
    },
    "definiteness": {
        "eigvalsh": lambda Q: by.classify(eigvalsh(Q), 0),
        "eigvals": lambda Q: by.classify(eigvals(Q).real, 0),
    },
}
