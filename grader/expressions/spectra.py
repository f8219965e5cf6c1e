"""Eigenvalues and singular values. Floats suggest each value, and exact arithmetic proves it."""

from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from grader.expressions import matrices, values
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.operators import equal, matmul
from grader.expressions.roots import square_root
from grader.expressions.values import as_floats, is_rational
from grader.generators import exact

_NEARLY = 1e-9


def _symmetric(value: Any) -> exact.Array:
    matrix = values.square(value)
    if not matrix.size or not equal(matrix, matrix.T):
        raise Undefined("This needs a symmetric matrix. `(A + A.T) / 2` is the symmetric part.")
    return matrix


def _nearest_whole(number: float, size: float) -> int | None:
    return round(number) if abs(number - round(number)) <= _NEARLY * size else None


def _proved(whole: exact.Array) -> list[Any]:
    """A whole matrix's rational eigenvalues are whole, and its other roots come in pairs."""
    estimates = np.linalg.eigvalsh(exact.floats(whole)).tolist()
    size, identity = max(1.0, *map(abs, estimates)), exact.identity(len(whole))
    found: list[Any] = []

    def take(polynomial: exact.Array, *roots: Any) -> None:
        for root in roots * ((len(whole) - exact.rank(polynomial)) // len(roots)):
            estimates.remove(min(estimates, key=lambda estimate: abs(estimate - float(root))))
            found.append(root)

    for root in {_nearest_whole(estimate, size) for estimate in estimates}:
        if root is not None:
            take(whole - root * identity, Fraction(root))
    for first, second in list(combinations(estimates, 2)):
        total, product = _nearest_whole(first + second, size), round(first * second)
        if first in estimates and total is not None and total**2 > 4 * product:
            gap = square_root(Fraction(total**2 - 4 * product))
            if not isinstance(gap, Fraction) and (total + gap) / 2 not in found:
                polynomial = exact.product(whole, whole) - total * whole + product * identity
                take(polynomial, (total - gap) / 2, (total + gap) / 2)
    return sorted(found + estimates, key=float)


def eigenvalues(S: Any) -> Any:
    matrix = _symmetric(S)
    if is_rational(matrix):
        common = exact.denominator(matrix)
        return values.listed(*(root / common for root in _proved(matrix * common)))
    estimates = np.linalg.eigvalsh(as_floats(matrix))
    return values.without_noise(estimates, np.abs(estimates).max())


def eigenvectors(S: Any) -> Any:
    """Orthogonal columns, in the order of the eigenvalues: whole if they can be, else unit."""
    matrix, roots = _symmetric(S), eigenvalues(S)
    if not is_rational(matrix, roots):
        frame = values.without_noise(np.linalg.eigh(as_floats(matrix))[1], 1)
        return frame * [np.sign(next(filter(None, column))) for column in frame.T]
    identity = exact.identity(len(matrix))
    spaces = (exact.null_space(matrix - root * identity) for root in dict.fromkeys(roots))
    return np.column_stack([exact.primitive(v) for s in spaces for v in exact.orthogonalise(s)])


def singular_values(A: Any) -> Any:
    matrix = values.columns(A)
    tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
    if not values.is_float(tall) and is_rational(squares := eigenvalues(matmul(tall.T, tall))):
        return values.listed(*map(square_root, squares[::-1]))
    sizes = np.linalg.svd(as_floats(matrix), compute_uv=False)
    sizes[matrices.rank(matrix) :] = 0
    return sizes


def low_rank(A: Any, k: Any) -> Any:
    """The nearest matrix of rank at most k."""
    matrix, kept = values.array(A, 2), values.whole(k, 1)
    if matrix.shape[0] < matrix.shape[1]:
        return low_rank(matrix.T, k).T
    if kept >= matrices.rank(matrix):
        return matrix
    sizes = singular_values(matrix)
    if equal(sizes[kept - 1], sizes[kept]):
        raise Undefined("Two singular values are equal, so no one matrix is the nearest.")
    directions = eigenvectors(matmul(matrix.T, matrix))[:, -kept:]
    return matmul(matrix, matrices.projector(directions))


def definiteness(S: Any) -> str:
    """The class of the quadratic form, which is that of the symmetric part."""
    matrix = values.square(S)
    if not matrix.size:
        raise ExpressionError("This needs a matrix with entries.")
    form = values.settled(matrix + matrix.T)
    if not is_rational(form):
        form = np.diag(exact.array(as_floats(eigenvalues(form)))) + Fraction(0)
    return exact.definiteness(form)
