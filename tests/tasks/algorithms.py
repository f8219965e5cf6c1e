"""Textbook algorithms as students write them, with switches for their usual flaws."""

from itertools import combinations

import numpy as np


def echelon(A, tol=1e-9, pivoting=True, divide=True, advance_row=False, size=abs):
    """The echelon form and its pivot columns."""
    A, row, pivots = A.copy(), 0, []
    for j in range(A.shape[1]):
        if row >= len(A):
            break
        sizes = size(A[row:, j])
        p = row + np.argmax(sizes if pivoting else sizes > tol)
        if size(A[p, j]) <= tol:
            row += advance_row
            continue
        A[[row, p]] = A[[p, row]]
        for i in range(row + 1, len(A)):
            A[i] -= (A[i, j] / A[row, j] if divide else A[i, j]) * A[row]
        pivots.append(j)
        row += 1
    return A, pivots


def pivot_count(A, **flaws):
    return len(echelon(A, **flaws)[1])


def eliminate(M, b, pivoting=True):
    """Solve a square system by Gauss-Jordan elimination."""
    M = np.column_stack([M, b])
    for k in range(len(M)):
        if pivoting:
            p = k + np.argmax(abs(M[k:, k]))
            M[[k, p]] = M[[p, k]]
        M[k] /= M[k, k]
        for i in set(range(len(M))) - {k}:
            M[i] -= M[i, k] * M[k]
    return M[:, -1]


def gram_schmidt(A, tol=1e-9, modified=True, memory=None, unit=True):
    """Orthogonal columns. `memory` is how many earlier vectors are subtracted."""
    basis = []
    for a in A.T:
        v = a
        for q in basis[-memory:] if memory else basis:
            v = v - (q @ (v if modified else a)) / (1 if unit else q @ q) * q
        if np.linalg.norm(v) > tol:
            basis.append(v / np.linalg.norm(v) if unit else v)
    return np.array(basis).reshape(-1, len(A)).T


def leading_minors(Q):
    return np.array([np.linalg.det(Q[:k, :k]) for k in range(1, len(Q) + 1)])


def principal_minors(Q, largest=None):
    sizes = range(1, (largest or len(Q)) + 1)
    subsets = (list(s) for k in sizes for s in combinations(range(len(Q)), k))
    return np.array([np.linalg.det(Q[np.ix_(s, s)]) for s in subsets])


def has_cholesky(Q):
    try:
        np.linalg.cholesky(Q)
    except np.linalg.LinAlgError:
        return False
    return True


def has_positive_pivots(Q, tol):
    Q = Q.copy()
    for k in range(len(Q)):
        if Q[k, k] <= tol:
            return False
        for i in range(k + 1, len(Q)):
            Q[i] -= Q[i, k] / Q[k, k] * Q[k]
    return True


def classify(values, tol=1e-9, names=None):
    pd, psd, nd, nsd, indefinite = names or (
        "positive_definite",
        "positive_semidefinite",
        "negative_definite",
        "negative_semidefinite",
        "indefinite",
    )
    if (values > tol).all():
        return pd
    if (values < -tol).all():
        return nd
    if (values >= -tol).all():
        return psd
    return nsd if (values <= tol).all() else indefinite


def classify_by_minors(Q, minors):
    for sign, matrix in (("positive", Q), ("negative", -Q)):
        if (minors(matrix) > 1e-9).all():
            return f"{sign}_definite"
    for sign, matrix in (("positive", Q), ("negative", -Q)):
        if (minors(matrix) > -1e-6).all():
            return f"{sign}_semidefinite"
    return "indefinite"


def central_difference(f, x, step=1e-3):
    return np.array([(f(x + step * e) - f(x - step * e)) / (2 * step) for e in np.eye(len(x))])


def left_vectors(A, tol):
    U, s, _ = np.linalg.svd(A, full_matrices=False)
    return U[:, s > tol]
