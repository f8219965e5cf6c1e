"""Linear algebra in rational arithmetic, on NumPy object arrays of Fractions."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._surds import Surd as Surd
from ._surds import sqrt as sqrt

Array = NDArray[Any]
Definiteness = Literal[
    "positive_definite",
    "positive_semidefinite",
    "negative_definite",
    "negative_semidefinite",
    "indefinite",
]

_INTEGERS, _FLOATS = (int, np.integer), (float, np.floating)
_LONG = 16  # rows or columns beyond the other side, past which elimination takes a short cut


def number(value: Any) -> Fraction:
    """A float counts as the decimal that it prints as, so 0.1 is 1/10."""
    if type(value) is Fraction:
        return value
    if isinstance(value, _INTEGERS):
        return _ratio(int(value), 1)
    if isinstance(value, _FLOATS):
        return _ratio(*Decimal(repr(float(value))).as_integer_ratio())
    return value if isinstance(value, Fraction) else Fraction(value)


# Hand work meets the same few fractions again and again, and finding one beats making it.
_ratio = lru_cache(maxsize=4096)(Fraction)
_numbers = np.frompyfunc(number, 1, 1)
_ratios = np.frompyfunc(_ratio, 2, 1)


def array(entries: Any) -> Array:
    return np.asarray(_numbers(np.array(entries, dtype=object)), dtype=object)


def floats(entries: Any) -> NDArray[np.float64]:
    return np.asarray(entries, dtype=np.float64)


def identity(size: int) -> Array:
    return np.where(np.eye(size), np.array(number(1)), np.array(number(0)))


def denominator(entries: Any) -> int:
    """The least common denominator."""
    return math.lcm(*{entry.denominator for entry in np.ravel(entries).tolist()})


# A Fraction's public properties are Python functions, which cost five times as much.
top_of, bottom_of = attrgetter("_numerator"), attrgetter("_denominator")


def _whole(entries: Array) -> tuple[Array, int]:
    """Python integers, and the one denominator that they stand over."""
    if entries.dtype.kind == "i":
        return entries.astype(object), 1
    flat = entries.ravel().tolist()
    try:
        common = math.lcm(*set(map(bottom_of, flat)))
    except AttributeError:
        return _whole(array(entries))
    tops = (
        map(top_of, flat) if common == 1 else (top_of(e) * (common // bottom_of(e)) for e in flat)
    )
    return np.fromiter(tops, object, len(flat)).reshape(entries.shape), common


def _times(left: Array, right: Array) -> Array:
    """The product of whole numbers, in machine integers where it is large and they suffice."""
    is_large = min(left.size, right.size) > _LONG**2
    if is_large and abs(left).max() * abs(right).max() * len(right) < 2**63:
        return np.asarray(left.astype(np.int64) @ right.astype(np.int64)).astype(object)
    return np.asarray(left @ right, dtype=object)


def product(left: Array, right: Array) -> Array:
    """`left @ right`, many times faster: no fraction is reduced until the end."""
    (left_top, left_bottom), (right_top, right_bottom) = _whole(left), _whole(right)
    return np.asarray(_ratios(_times(left_top, right_top), left_bottom * right_bottom))


def dot(left: Array, right: Array) -> Fraction:
    return number(product(left, right).item())


def difference(left: Array, right: Array) -> Array:
    """`left - right`, faster as `product` is."""
    (left_top, left_bottom), (right_top, right_bottom) = _whole(left), _whole(right)
    top = left_top * right_bottom - right_top * left_bottom
    return np.asarray(_ratios(top, left_bottom * right_bottom))


def scaled(entries: Array, factor: Fraction | int) -> Array:
    """`entries * factor`, faster as `product` is."""
    top, bottom = _whole(entries)
    return np.asarray(_ratios(top * factor.numerator, bottom * factor.denominator))


def primitive(vector: Array, keep_sign: bool = False) -> Array:
    """The multiple of `vector` with the smallest whole entries, the first nonzero one positive."""
    return _primitive(_whole(vector)[0], keep_sign)


def _primitive(top: Array, keep_sign: bool = False) -> Array:
    sign = 1 if keep_sign or next((entry for entry in top if entry), 0) >= 0 else -1
    return np.asarray(_ratios(top // (sign * math.gcd(*top) or 1), 1))


def _eliminate(matrix: Array) -> tuple[list[list[int]], list[int]]:
    """Gauss-Jordan elimination on whole numbers; returns the nonzero rows and their pivots."""
    top, (height, width) = _whole(matrix)[0], matrix.shape
    # The Gram matrix has the same row space, and so the same reduced form.
    rows: list[list[int]] = (_times(top.T, top) if height > width + _LONG else top).tolist()
    pivots: list[int] = []
    for column in range(width):
        done = len(pivots)
        found = next((i for i in range(done, len(rows)) if rows[i][column]), None)
        if found is None:
            continue
        rows[done], rows[found] = rows[found], rows[done]
        pivot_row, pivot = rows[done], rows[done][column]
        for i, row in enumerate(rows):
            if i != done and (factor := row[column]):
                cleared = [pivot * a - factor * p for a, p in zip(row, pivot_row, strict=True)]
                common = math.gcd(*cleared) or 1
                rows[i] = [entry // common for entry in cleared]
        pivots.append(column)
    return rows[: len(pivots)], pivots


def rref(matrix: Array) -> tuple[Array, list[int]]:
    """The reduced row echelon form, and its pivot columns."""
    reduced = np.full(matrix.shape, _ratio(0, 1), dtype=object)
    if matrix.shape[1] > 2 * len(matrix) + _LONG:
        rows, pivots = matrix[pivot_columns(matrix.T)], pivot_columns(matrix)
        reduced[: len(pivots)] = product(inverse(rows[:, pivots]), rows)
        return reduced, pivots
    whole, pivots = _eliminate(matrix)
    for i, (row, column) in enumerate(zip(whole, pivots, strict=True)):
        reduced[i] = [_ratio(entry, row[column]) for entry in row]
    return reduced, pivots


def pivot_columns(matrix: Array) -> list[int]:
    height, width = matrix.shape
    pivots, seen = _eliminate(matrix[:, : height + _LONG])[1], height + _LONG
    # The pivots of a wide matrix are nearly always among its first columns.
    while seen < width and len(pivots) < height and len(pivots) < rank(matrix):
        seen *= 8
        pivots = _eliminate(matrix[:, :seen])[1]
    return pivots


def rank(matrix: Array) -> int:
    return len(_eliminate(matrix if len(matrix) >= matrix.shape[1] else matrix.T)[1])


def null_space(matrix: Array) -> Array:
    """A basis of the solutions of `matrix @ x = 0`, one whole-number vector a row."""
    reduced, pivots = rref(matrix)
    (top, bottom), width = _whole(reduced[: len(pivots)]), matrix.shape[1]
    free = [column for column in range(width) if column not in pivots]
    basis = np.zeros((len(free), width), dtype=object)
    for vector, column in zip(basis, free, strict=True):
        vector[column], vector[pivots] = bottom, -top[:, column]
        vector[:] = _primitive(vector)
    return basis


def solve(matrix: Array, target: Array) -> Array | None:
    """One solution of `matrix @ x = target` (free unknowns are 0), or None if there is none."""
    width, targets = matrix.shape[1], target if target.ndim == 2 else target[:, None]
    rows, pivots = _eliminate(np.concatenate([matrix, targets], axis=1))
    if pivots and pivots[-1] >= width:
        return None
    solution = [[_ratio(0, 1)] * targets.shape[1]] * width
    for row, column in zip(rows, pivots, strict=True):
        solution[column] = [_ratio(entry, row[column]) for entry in row[width:]]
    return np.array(solution, dtype=object).reshape(width, *target.shape[1:])


def inverse(matrix: Array) -> Array:
    """Raises ZeroDivisionError if the matrix is singular."""
    solution = solve(matrix, np.eye(len(matrix), dtype=int))
    if solution is None:
        raise ZeroDivisionError("the matrix is singular")
    return solution


def det(matrix: Array) -> Fraction:
    """By Bareiss's elimination, whose divisions leave no remainder."""
    top, bottom = _whole(matrix)
    rows, sign, previous = top.tolist(), 1, 1
    while rows:
        found = next((i for i, row in enumerate(rows) if row[0]), None)
        if found is None:
            return Fraction(0)
        pivot, *rest = rows.pop(found)
        sign *= (-1) ** found
        rows = [
            [(pivot * a - row[0] * p) // previous for a, p in zip(row[1:], rest, strict=True)]
            for row in rows
        ]
        previous = pivot
    return Fraction(sign * previous, bottom ** len(matrix))


def pinv(matrix: Array) -> Array:
    """The Moore-Penrose inverse, from the factorisation into pivot columns and echelon rows."""
    reduced, pivots = rref(product(matrix.T, matrix))
    if not pivots:
        return array(np.zeros(matrix.T.shape, dtype=int))
    columns, rows = matrix[:, pivots], reduced[: len(pivots)]
    middle = product(product(columns.T, columns), product(rows, rows.T))
    return product(product(rows.T, inverse(middle)), columns.T)


def least_squares(matrix: Array, target: Array) -> Array:
    """A minimiser of ‖matrix @ x − target‖; the only one when the columns are independent."""
    solution = solve(product(matrix.T, matrix), product(matrix.T, target))
    assert solution is not None, "the normal equations always have a solution"
    return solution


def projector(matrix: Array) -> Array:
    """The orthogonal projection onto the span of the columns, which may be dependent."""
    return product(matrix, least_squares(matrix, identity(len(matrix))))


def diagonalise(symmetric: Array) -> tuple[list[Fraction], Array]:
    """Complete the square: values dᵢ and independent rows vᵢ with vᵢᵀQvᵢ = dᵢ and vᵢᵀQvⱼ = 0."""
    form, vectors = symmetric.copy(), identity(len(symmetric))
    for i in range(len(form)):
        coupled = [j for j in range(i + 1, len(form)) if form[i, j]]
        if coupled and not form[i, i]:
            j = coupled[0]
            sign = 1 if 2 * form[i, j] + form[j, j] else -1
            for lines in (vectors, form, form.T):
                lines[i] += sign * lines[j]
        if coupled:
            factors = scaled(form[i + 1 :, [i]], 1 / number(form[i, i]))
            vectors[i + 1 :] = difference(vectors[i + 1 :], product(factors, vectors[[i]]))
            form[i + 1 :] = difference(form[i + 1 :], product(factors, form[[i]]))
    return list(form.diagonal()), vectors


def definiteness(symmetric: Array) -> Definiteness:
    """The zero matrix counts as positive semidefinite."""
    values, _ = diagonalise(symmetric)
    low, high = min(values), max(values)
    if low >= 0:
        return "positive_definite" if low > 0 else "positive_semidefinite"
    if high <= 0:
        return "negative_definite" if high < 0 else "negative_semidefinite"
    return "indefinite"


def unit(vector: Array) -> Array:
    """The vector over its length, in Fractions and Surds."""
    factor = sqrt(1 / dot(vector, vector))
    if isinstance(factor, Fraction):
        return np.asarray(vector * factor)
    entries = scaled(vector, factor.coefficient)
    return np.array([entry and Surd(entry, factor.radicand) for entry in entries], dtype=object)


def orthogonalise(vectors: Iterable[Array]) -> list[Array]:
    """Gram-Schmidt without the scaling; vectors that add nothing are dropped."""
    rows = np.array(list(vectors), dtype=object)
    if not rows.size:
        return []
    lengths, weights = diagonalise(product(rows, rows.T))
    return list(product(weights[np.array(lengths) != 0], rows))


def elimination(matrix: Array, extra: int = 0) -> list[Array]:
    """Row reduction as done by hand: the matrix, then its state after each pivot's column is
    cleared. The last `extra` columns get no pivots. Long runs keep only their two ends."""
    if matrix.size > _LONG**2:
        reduced, pivots = rref(matrix)
        if len(pivots) > 3 and pivots[-1] < matrix.shape[1] - extra:
            return [matrix, reduced]
    stages, row = [matrix], 0
    for column in range(matrix.shape[1] - extra):
        stage = stages[-1].copy()
        candidates = [i for i in range(row, len(stage)) if stage[i, column]]
        if not candidates:
            continue
        chosen = min(candidates, key=lambda i: abs(stage[i, column]) != 1)
        stage[[row, chosen]] = stage[[chosen, row]]
        pivot_row = scaled(stage[row], 1 / number(stage[row, column]))
        stage = difference(stage, product(stage[:, [column]], pivot_row[None]))
        stage[row] = pivot_row
        row += 1
        if (stage != stages[-1]).any():
            stages.append(stage)
    return stages if len(stages) <= 4 else [stages[0], stages[-1]]
