"""Model answers for specs that forbid what the reference solver calls.

The `plain_` ones use only operators, indexing and loops, so that nothing in NumPy rules them out.
"""

from typing import Any

import numpy as np

from grader.solver import NEGLIGIBLE

Array = Any  # the solutions print this code, so it carries no casts for the type checker


def least_squares_by_normal_equations(A: Array, b: Array) -> Array:
    return np.linalg.solve(A.T @ A, A.T @ b)


def least_squares_by_svd(A: Array, b: Array) -> Array:
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    keep = s > NEGLIGIBLE * s[0]
    return Vt[keep].T @ (U[:, keep].T @ b / s[keep])


def pseudo_inverse_by_normal_equations(A: Array) -> Array:
    return np.linalg.solve(A.T @ A, A.T)


def pseudo_inverse_by_svd(A: Array) -> Array:
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    keep = s > NEGLIGIBLE * s[0]
    return Vt[keep].T / s[keep] @ U[:, keep].T


def project_by_normal_equations(A: Array, b: Array) -> Array:
    return A @ np.linalg.solve(A.T @ A, A.T @ b)


def projection_matrix_by_normal_equations(A: Array) -> Array:
    return A @ np.linalg.solve(A.T @ A, A.T)


def in_span_by_rank(A: Array, v: Array) -> bool:
    return bool(np.linalg.matrix_rank(np.column_stack([A, v])) == np.linalg.matrix_rank(A))


def is_positive_definite_by_minors(Q: Array) -> bool:
    S = (Q + Q.T) / 2
    return all(np.linalg.det(S[:k, :k]) > 1e-6 for k in range(1, len(S) + 1))


def gram_schmidt(vectors: Array) -> Array:
    """A list of orthonormal vectors with the same span."""
    basis: list[Array] = []
    for vector in vectors:
        rest = vector
        for q in basis + basis:  # the second pass removes what rounding left behind
            rest = rest - (q @ rest) * q
        if rest @ rest > NEGLIGIBLE**2 * (vector @ vector):
            basis.append(rest / (rest @ rest) ** 0.5)
    return basis


def shortest_solution(A: Array, b: Array) -> Array:
    """The shortest x that minimises ||Ax - b||."""
    # Ax - b must be orthogonal to each q: these are equations (q @ A) @ x = q @ b.
    equations: list[Array] = []
    for q in gram_schmidt(A.T):
        row, value = q @ A, q @ b
        for done, done_value in equations + equations:  # make the rows orthonormal too
            overlap = done @ row
            row, value = row - overlap * done, value - overlap * done_value
        length = (row @ row) ** 0.5
        equations.append((row / length, value / length))
    return sum((value * row for row, value in equations), 0 * A[0])


def pivot_signs(Q: Array) -> Array:
    """How many positive and negative squares there are after completing the square."""
    S, positive, negative = (Q + Q.T) / 2, 0, 0
    indices = range(len(S))
    threshold = NEGLIGIBLE * max(abs(S[i, j]) for i in indices for j in indices)
    for _ in indices:
        k = max(indices, key=lambda i: abs(S[i, i]))
        if abs(S[k, k]) <= threshold:
            break
        positive, negative = positive + int(S[k, k] > 0), negative + int(S[k, k] < 0)
        S = S - S[:, k, None] * S[k] / S[k, k]
    if any(abs(S[i, j]) > threshold for i in indices for j in indices):
        return positive + 1, negative + 1  # a lone cross term takes both signs
    return positive, negative


def plain_least_squares(A: Array, b: Array) -> Array:
    return shortest_solution(A, b)


def plain_pseudo_inverse(A: Array) -> Array:
    rows = range(len(A))
    columns = [shortest_solution(A, [float(i == j) for i in rows]) for j in rows]
    return [list(row) for row in zip(*columns, strict=True)]


def plain_fit_line(t: Array, y: Array) -> Array:
    t_mean, y_mean = sum(t) / len(t), sum(y) / len(y)
    slope = (t - t_mean) @ (y - y_mean) / ((t - t_mean) @ (t - t_mean))
    return y_mean - slope * t_mean, slope


def plain_project(A: Array, b: Array) -> Array:
    return sum(((q @ b) * q for q in gram_schmidt(A.T)), 0 * b)


def plain_projection_matrix(A: Array) -> Array:
    return sum(q[:, None] * q for q in gram_schmidt(A.T))


def plain_in_span(A: Array, v: Array) -> bool:
    return len(gram_schmidt([*A.T, v])) == len(gram_schmidt(A.T))


def plain_rank(A: Array) -> int:
    return len(gram_schmidt(A.T))


def plain_orthonormal_basis(A: Array) -> Array:
    return [list(row) for row in zip(*gram_schmidt(A.T), strict=True)]


def plain_is_positive_definite(Q: Array) -> bool:
    positive, negative = pivot_signs(Q)
    return bool(positive == len(Q) and not negative)


def plain_definiteness(Q: Array) -> str:
    positive, negative = pivot_signs(Q)
    if positive and negative:
        return "indefinite"
    if positive:
        return "positive_definite" if positive == len(Q) else "positive_semidefinite"
    return "negative_definite" if negative == len(Q) else "negative_semidefinite"
