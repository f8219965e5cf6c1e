"""The functions of matrices: exact on rational ones and on columns scaled by roots, else floats."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from grader.expressions import values
from grader.expressions.errors import Undefined
from grader.expressions.operators import matmul, multiply, subtract
from grader.expressions.roots import pure_root, square_root
from grader.expressions.values import as_floats, is_rational, settled
from grader.generators import exact

_NEGLIGIBLE = 1e-11  # a singular value or a pivot, as a share of the largest
_UNSOLVED = 1e-3  # a residual that rounding cannot explain, as a share of the terms


def _without_roots(matrix: exact.Array) -> tuple[exact.Array, exact.Array] | None:
    """A rational matrix, and the root that multiplies each of its columns to give this one."""
    if values.is_float(matrix):
        return None
    if is_rational(matrix):
        return matrix, np.full(matrix.shape[1], Fraction(1))
    scales = np.array([pure_root(next(filter(None, column), 0)) for column in matrix.T])
    rational = settled(matrix / scales)
    return (rational, scales) if is_rational(rational) else None


def _spanning(value: Any) -> exact.Array:
    """Columns in the same directions, rational if that is possible and otherwise floats."""
    matrix = values.columns(value)
    split = _without_roots(matrix)
    return split[0] if split else exact.floats(matrix)


def _cleaned(result: exact.Array) -> exact.Array:
    cleaned: exact.Array = values.without_noise(result, np.abs(result).max(axis=0, initial=0))
    return cleaned


def _unit_columns(matrix: exact.Array) -> tuple[exact.Array, exact.Array]:
    """So that a column of years does not make one of rates look like zeros."""
    lengths = np.sqrt(np.square(matrix).sum(axis=0))
    lengths[lengths == 0] = 1
    return matrix / lengths, lengths


def rank(A: Any) -> int:
    matrix = _spanning(A)
    if not matrix.size:
        return 0
    if not values.is_float(matrix):
        return exact.rank(matrix)
    sizes = np.linalg.svd(_unit_columns(matrix)[0], compute_uv=False)
    return int(np.count_nonzero(sizes > _NEGLIGIBLE * sizes[0]))


def _reduced(matrix: exact.Array) -> tuple[exact.Array, list[int]]:
    if is_rational(matrix):
        return exact.rref(matrix)
    rows, pivots = exact.floats(matrix).copy(), list[int]()
    sizes = np.abs(rows).max(axis=0, initial=0)
    for column in range(rows.shape[1]):
        done = len(pivots)
        if done == len(rows):
            break
        best = done + int(np.abs(rows[done:, column]).argmax())
        if abs(rows[best, column]) <= _NEGLIGIBLE * sizes[column]:
            rows[done:, column] = 0
            continue
        rows[[done, best]] = rows[[best, done]]
        pivot_row = rows[done] / rows[done, column]
        rows = subtract(rows, np.outer(rows[:, column], pivot_row))
        rows[done] = pivot_row
        pivots.append(column)
    return rows, pivots


def rref(A: Any) -> exact.Array:
    return _reduced(_spanning(values.array(A, 2).T).T)[0]


def column_space(A: Any) -> exact.Array:
    return values.columns(A)[:, _reduced(_spanning(A))[1]]


def row_space(A: Any) -> exact.Array:
    return column_space(values.array(A, 2).T)


def null_space(A: Any) -> exact.Array:
    matrix = _spanning(np.atleast_2d(values.array(A, 1, 2)).T).T
    width = matrix.shape[1]
    values.reserve(width, width)
    if is_rational(matrix):
        return exact.null_space(matrix).T
    reduced, pivots = _reduced(matrix)
    basis = np.eye(width)
    basis[pivots] -= reduced[: len(pivots)]
    return np.delete(basis, pivots, axis=1)


def det(A: Any) -> Any:
    matrix = values.square(A)
    if split := _without_roots(matrix) or _without_roots(matrix.T):
        return math.prod(split[1], start=exact.det(split[0]))
    return float(np.linalg.det(as_floats(matrix))) if rank(matrix) == len(matrix) else 0.0


def inv(A: Any) -> Any:
    matrix = values.square(A)
    if rank(matrix) < len(matrix):
        raise Undefined("This matrix is singular, so it has no inverse.")
    return _inverse(matrix)


def _inverse(matrix: exact.Array) -> Any:
    if split := _without_roots(matrix):
        return settled(exact.inverse(split[0]) / split[1][:, None])
    if split := _without_roots(matrix.T):
        return settled(exact.inverse(split[0]).T / split[1])
    return _cleaned(np.linalg.inv(as_floats(matrix)))


def _float_lstsq(matrix: exact.Array, target: exact.Array | None) -> exact.Array:
    """With no target, the pseudo-inverse."""
    matrix, lengths = as_floats(matrix), np.ones(matrix.shape[1])
    if (kept := rank(matrix)) == matrix.shape[1]:
        matrix, lengths = _unit_columns(matrix)
    left, sizes, right = np.linalg.svd(matrix, full_matrices=False)
    coordinates = left.T[:kept] if target is None else matmul(left.T[:kept], target)
    return np.asarray((_cleaned(right[:kept].T / sizes[:kept] @ coordinates).T / lengths).T)


def pinv(A: Any) -> Any:
    matrix = values.columns(A)
    if is_rational(matrix):
        is_wide = matrix.shape[0] < matrix.shape[1]
        return exact.pinv(matrix.T).T if is_wide else exact.pinv(matrix)
    if (split := _without_roots(matrix)) and rank(matrix) == matrix.shape[1]:
        return settled(exact.pinv(split[0]) / split[1][:, None])
    return _float_lstsq(matrix, None)


def _system(A: Any, b: Any) -> tuple[exact.Array, exact.Array]:
    matrix, target = values.array(A, 2), values.array(b, 1, 2)
    if len(matrix) != len(target):
        raise values.misfit("makes a system of", matrix, target)
    values.reserve(matrix.shape[1], *target.shape[1:])
    return matrix, target


def lstsq(A: Any, b: Any) -> Any:
    matrix, target = _system(A, b)
    if values.is_float(target) or not _without_roots(matrix):
        return _float_lstsq(matrix, target)
    if is_rational(matrix, target) and len(matrix) >= matrix.shape[1]:
        gram = exact.product(matrix.T, matrix)
        return matmul(exact.pinv(gram), exact.product(matrix.T, target))
    return matmul(pinv(matrix), target)


def solve(A: Any, b: Any) -> Any:
    matrix, target = _system(A, b)
    width = matrix.shape[1]
    if is_rational(matrix, target):
        reduced, pivots = exact.rref(np.column_stack([matrix, target]))
        if pivots == list(range(width)):
            return reduced[:width, width:].reshape(width, *target.shape[1:])
    if rank(matrix) < width:
        raise Undefined(
            "This system has no single solution, as the matrix has dependent columns. "
            "`lstsq` gives the shortest one."
        )
    if len(matrix) == width:
        return matmul(_inverse(matrix), target)
    if not is_rational(matrix, target):
        solution = lstsq(matrix, target)
        miss = np.abs(as_floats(subtract(matmul(matrix, solution), target)))
        if miss.max(initial=0) <= _UNSOLVED * np.abs(as_floats(target)).max(initial=0):
            return solution
    raise Undefined("This system has no solution. `lstsq` gives the best fit.")


def projector(A: Any) -> Any:
    matrix = _spanning(A)
    values.reserve(len(matrix), len(matrix))
    if is_rational(matrix):
        return exact.projector(matrix) if matrix.size else exact.identity(len(matrix)) * 0
    frame = orthonormal(matrix)
    return matmul(frame, frame.T)


def gram_schmidt(A: Any) -> Any:
    matrix = values.columns(A)
    if is_rational(matrix):
        basis = exact.orthogonalise(matrix.T)
        return np.column_stack(basis) if basis else matrix[:, :0]
    frame, triangle = np.linalg.qr(as_floats(column_space(matrix)))
    return _cleaned(frame * triangle.diagonal())


def orthonormal(A: Any) -> Any:
    basis = gram_schmidt(_spanning(A))
    lengths = [square_root(matmul(column, column)) for column in basis.T]
    return settled(multiply(basis, values.listed(*(1 / length for length in lengths))))


def matrix_power(A: Any, k: Any) -> Any:
    count = values.whole(k)
    factor = inv(A) if count < 0 else values.square(A)
    if abs(count) > 64 or values.is_float(factor):
        return np.linalg.matrix_power(as_floats(factor), abs(count))
    result = exact.identity(len(factor))
    for digit in f"{abs(count):b}":
        result = matmul(result, result)
        if digit == "1":
            result = matmul(result, factor)
    return result
