"""Eigenvalues and singular values. Floats suggest each value, and exact arithmetic proves it."""

from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from grader.expressions import matrices, values
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.operators import divide, equal, matmul
from grader.expressions.roots import square_root
from grader.expressions.values import as_floats, is_rational
from grader.generators import exact

_NEARLY = 1e-9


def _is_symmetric(matrix: exact.Array) -> bool:
    if not matrix.size:
        raise ExpressionError("This needs a matrix with entries.")
    return equal(matrix, matrix.T)


def _estimates(matrix: exact.Array) -> exact.Array:
    solver = np.linalg.eigvalsh if _is_symmetric(matrix) else np.linalg.eigvals
    return np.asarray(solver(exact.floats(matrix)))


def _real(estimates: Any, size: float) -> exact.Array:
    if np.abs(np.imag(estimates)).max(initial=0) > _NEARLY * size:
        raise Undefined("This matrix has eigenvalues that are not real.")
    return np.asarray(values.without_noise(np.real(estimates), size))


def _proved(whole: exact.Array) -> list[Any]:
    """A whole matrix's rational eigenvalues are whole, and its other roots come in pairs."""
    estimates, identity = _estimates(whole).tolist(), exact.identity(len(whole))
    size, found = max(1.0, *map(abs, estimates)), list[Any]()
    is_symmetric = _is_symmetric(whole)
    # Without symmetry, a repeated root is ill-conditioned, and may lack eigenvectors.
    doubt, repeats = (_NEARLY * size, 1) if is_symmetric else (0.1, len(whole))

    def take(polynomial: exact.Array, *roots: Any) -> None:
        if exact.rank(polynomial) == len(whole):
            return
        count = len(whole) - exact.rank(matrices.matrix_power(polynomial, Fraction(repeats)))
        for root in roots * (count // len(roots)):
            estimates.remove(min(estimates, key=lambda estimate: abs(estimate - float(root))))
            found.append(root)

    for root in {round(each.real) for each in estimates if abs(each - round(each.real)) <= doubt}:
        take(whole - root * identity, Fraction(root))
    for first, second in list(combinations(estimates, 2)):
        total, product = round((first + second).real), round((first * second).real)
        if first in estimates and abs(first + second - total) <= doubt and total**2 > 4 * product:
            gap = square_root(Fraction(total**2 - 4 * product))
            if not isinstance(gap, Fraction) and (total + gap) / 2 not in found:
                polynomial = exact.product(whole, whole) - total * whole + product * identity
                take(polynomial, (total - gap) / 2, (total + gap) / 2)
    return sorted(found + _real(estimates, size).tolist(), key=float)


def eigenvalues(S: Any) -> Any:
    matrix = values.square(S)
    if is_rational(matrix):
        common = exact.denominator(matrix)
        return values.listed(*(root / common for root in _proved(matrix * common)))
    estimates = _estimates(matrix)
    return np.sort(_real(estimates, np.abs(estimates).max()))


def eigenvectors(S: Any) -> Any:
    """Columns in the order of the eigenvalues: whole if they can be, else of length 1."""
    matrix, roots = values.square(S), eigenvalues(S)
    if is_rational(matrix, roots):
        identity = exact.identity(len(matrix))
        spaces = (exact.null_space(matrix - root * identity) for root in dict.fromkeys(roots))
        frame = np.column_stack(
            [exact.primitive(v) for s in spaces for v in exact.orthogonalise(s)]
        )
    else:
        found, vectors = (np.linalg.eigh if _is_symmetric(matrix) else np.linalg.eig)(
            as_floats(matrix)
        )
        frame = values.without_noise(np.real(vectors[:, np.argsort(np.real(found))]), 1)
        frame *= [np.sign(next(filter(None, column), 0)) for column in frame.T]
    if matrices.rank(frame) < len(matrix):
        raise Undefined("This matrix has too few eigenvectors for a basis.")
    return frame


def singular_values(A: Any) -> Any:
    matrix = values.columns(A)
    if not matrix.size:
        raise ExpressionError("This needs a matrix with entries.")
    tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
    if not values.is_float(tall) and is_rational(squares := eigenvalues(matmul(tall.T, tall))):
        return values.listed(*map(square_root, squares[::-1]))
    sizes = np.linalg.svd(as_floats(matrix), compute_uv=False)
    sizes[matrices.rank(matrix) :] = 0
    return sizes


def cond(A: Any) -> Any:
    sizes = singular_values(A)
    return divide(sizes[0], sizes[-1])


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
    form = matrix if _is_symmetric(matrix) else values.settled(matrix + matrix.T)
    if not is_rational(form):
        form = np.diag(exact.array(as_floats(eigenvalues(form)))) + Fraction(0)
    return exact.definiteness(form)
