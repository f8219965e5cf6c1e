"""The reference solver: one function for each code task, written to be read as a model answer."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[np.floating[Any]]]

# Rounding leaves about 1e-16 where exact arithmetic leaves 0, so nothing is compared with 0.
NEGLIGIBLE = 1e-10


def least_squares(A: Array, b: Array) -> Array:
    """The x that minimises ||Ax - b||: the shortest one, if there are many."""
    return np.linalg.lstsq(A, b, rcond=NEGLIGIBLE)[0]


def residual(A: Array, b: Array, x: Array) -> Array:
    """Ax - b. The one that `lstsq` returns is a sum of squares, and is often empty."""
    return A @ x - b


def pseudo_inverse(A: Array) -> Array:
    """For independent columns this equals inv(A.T @ A) @ A.T, and loses fewer digits."""
    return np.linalg.pinv(A, rcond=NEGLIGIBLE)


def fit_line(t: Array, y: Array) -> Array:
    """The intercept and the slope of the least-squares line."""
    design = np.column_stack([np.ones(len(t)), t])
    return np.linalg.lstsq(design, y, rcond=None)[0]


def ls_gradient(A: Array, b: Array, x: Array) -> Array:
    """The gradient of ||Ax - b||^2."""
    return 2 * (A.T @ (A @ x - b))


def quadratic_gradient(Q: Array, x: Array) -> Array:
    """The gradient of x.T @ Q @ x, which is 2Qx only when Q is symmetric."""
    return (Q + Q.T) @ x


def project(A: Array, b: Array) -> Array:
    """The point closest to b in the span of the columns of A."""
    return A @ least_squares(A, b)


def projection_matrix(A: Array) -> Array:
    """The matrix of the orthogonal projection onto the span of the columns of A."""
    U = orthonormal_basis(A)
    return U @ U.T


def in_span(A: Array, v: Array) -> bool:
    """Whether v is a combination of the columns of A."""
    miss = A @ least_squares(A, v) - v
    return bool(np.linalg.norm(miss) <= NEGLIGIBLE * np.linalg.norm(v))


def rank(A: Array) -> int:
    """The number of singular values that are more than rounding error."""
    s = np.linalg.svd(A, compute_uv=False)
    return int(np.sum(s > NEGLIGIBLE * s[0]))


def orthonormal_basis(A: Array) -> Array:
    """A matrix whose columns are an orthonormal basis for the span of the columns of A."""
    U, s, _ = np.linalg.svd(A, full_matrices=False)
    return U[:, s > NEGLIGIBLE * s[0]]


def is_positive_definite(Q: Array) -> bool:
    """Whether x.T @ Q @ x > 0 for every nonzero x. Only the symmetric part of Q matters."""
    eigenvalues = np.linalg.eigvalsh((Q + Q.T) / 2)
    return bool(eigenvalues.min() > NEGLIGIBLE * abs(eigenvalues).max())


def definiteness(Q: Array) -> str:
    """The class of x.T @ Q @ x. Only the symmetric part of Q matters."""
    eigenvalues = np.linalg.eigvalsh((Q + Q.T) / 2)
    threshold = NEGLIGIBLE * abs(eigenvalues).max()
    positive, negative = eigenvalues > threshold, eigenvalues < -threshold
    if positive.any() and negative.any():
        return "indefinite"
    if positive.any():
        return "positive_definite" if positive.all() else "positive_semidefinite"
    return "negative_definite" if negative.all() else "negative_semidefinite"
