"""Whether a function does what a task's statement says, on inputs drawn afresh from that
statement. The keys come from SymPy, and nothing here comes from the task's own cases or checks."""

import warnings
from functools import cache
from itertools import pairwise

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

INPUTS = 400


def rational(array):
    rows = [[QQ(*float(entry).as_integer_ratio()) for entry in row] for row in array]
    return DomainMatrix(rows, array.shape, QQ)


def pseudo_inverse(A):
    M = rational(A)
    return np.array(((M.transpose() * M).inv() * M.transpose()).to_list(), dtype=float)


def data(rng, *shape):
    """On any scale, sometimes whole, sparse or zero."""
    entries = rng.uniform(1, 9, shape) * rng.choice((-1, 1), shape)
    entries = entries.round() if rng.random() < 0.3 else entries
    kept = rng.random(shape) < rng.choice((1, 1, 1, 0.6, 0.6, 0.1))
    return entries * kept * 10.0 ** rng.choice((-5, -3, -1, 0, 0, 0, 1, 4))


def system(rng):
    while True:
        cols = rng.integers(1, 5)
        A = data(rng, cols + rng.integers(5), cols)
        if rng.random() < 0.3:
            A[:, -1] = A[:, 0] * rng.integers(2) + A[:, -1] * 10.0 ** -rng.integers(4)
        sizes = np.linalg.svd(A, compute_uv=False)
        if sizes[-1] > max(sizes[0] / 1e4, 1e-5):
            return A, data(rng, len(A))


def whole(rng, rows, cols):
    rank = rng.integers(1, min(rows, cols) + 1)
    left, right = rng.integers(-2, 3, (rows, rank)), rng.integers(-2, 3, (rank, cols))
    return (left @ right * (rng.random(cols) < 0.9)).astype(float)


def form(rng):
    size = rng.integers(1, 7)
    B = rng.integers(-2, 3, (rng.integers(1, size + 3), size))
    signs = np.where(rng.random(len(B)) < rng.choice((0, 0, 0.3, 1)), -1, 1)
    Q = (B.T * signs @ B).astype(float)
    if rng.random() < 0.15:
        Q = np.triu(whole(rng, size, size), 1)
        Q += Q.T
    return Q if Q.any() else form(rng)


def class_of(Q):
    coefficients = rational(Q).charpoly()
    rank = max(index for index, value in enumerate(coefficients) if value)
    positive = sum(a * b < 0 for a, b in pairwise(filter(None, coefficients)))
    if 0 < positive < rank:
        return "indefinite"
    return f"{'positive' if positive else 'negative'}_{'' if rank == len(Q) else 'semi'}definite"


def example(name, rng):
    """Arguments, and their key."""
    if name in ("least_squares", "pseudo_inverse", "project", "projection_matrix"):
        A, b = system(rng)
        key = A @ pseudo_inverse(A) if name.startswith("proj") else pseudo_inverse(A)
        return ((A, b), key @ b) if name in ("least_squares", "project") else ((A,), key)
    rows, cols = rng.integers(1, 7, 2)
    if name == "fit_line":
        t = rng.permutation(np.append([0, 1.5], rng.integers(-4, 9, rows - 1)))
        t = (t + rng.choice((0, 0, 30))) * 10.0 ** rng.choice((-4, -1, 0, 0, 3))
        y = data(rng, len(t)) if rng.random() < 0.9 else np.full(len(t), 2.5)
        return (t, y), pseudo_inverse(np.c_[np.ones(len(t)), t]) @ y
    if name == "ls_gradient":
        A, b, x = data(rng, rows, cols), data(rng, rows), data(rng, cols)
        return (A, b, x), np.einsum("ij,i->j", 2 * A, np.einsum("ij,j->i", A, x) - b)
    if name == "quadratic_gradient":
        Q, x = data(rng, rows, rows), data(rng, rows)
        return (Q, x), np.einsum("ij,j->i", Q, x) + np.einsum("ij,i->j", Q, x)
    if name in ("is_positive_definite", "definiteness"):
        kind = class_of(Q := form(rng))
        return (Q,), kind if name == "definiteness" else kind == "positive_definite"
    A = whole(rng, rows, cols)
    if name == "in_span":
        v = A @ rng.integers(-2, 3, cols) + rng.integers(-1, 2, rows) * rng.integers(2)
        return (A, v), rational(np.c_[A, v]).rank() == rational(A).rank()
    pivots = list(rational(A).rref()[1])
    if name == "rank":
        return (A,), len(pivots)
    return ((A,), A[:, pivots] @ pseudo_inverse(A[:, pivots])) if pivots else example(name, rng)


@cache
def examples(name):
    rng = np.random.default_rng(0)
    return [example(name, rng) for _ in range(INPUTS)]


def agrees(name, value, key):
    if isinstance(key, str):
        initials = "".join(word[0] for word in key.replace("semi", "semi_").split("_"))
        return value.lower().replace(" ", "_") in (key, initials)
    value, key = np.asarray(value, dtype=float), np.asarray(key, dtype=float)
    if name == "orthonormal_basis":
        vectors = np.atleast_2d(value.squeeze() if value.ndim > 2 else value)
        return any(
            U.shape == (len(key), round(key.trace())) and np.allclose(U @ U.T, key, atol=4e-6)
            for U in (vectors, vectors.T)
        )
    fits = value.squeeze().shape == key.squeeze().shape
    return fits and abs(value.squeeze() - key.squeeze()).max() <= 1e-6 * abs(key).max(initial=1)


def is_still_right(name, function):
    with warnings.catch_warnings(action="ignore"):
        try:
            return all(
                agrees(name, function(*(a.copy() for a in arguments)), key)
                for arguments, key in examples(name)
            )
        except Exception:
            return False
