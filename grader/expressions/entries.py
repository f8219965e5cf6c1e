"""The functions that work on every entry, or sum an array up."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from grader.expressions import operators, spectra, values
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.roots import square_root
from grader.expressions.values import as_floats, is_float, numeric, settled, whole
from grader.generators import exact


def cross(u: Any, v: Any) -> Any:
    if values.shape(u) != (3,) or values.shape(v) != (3,):
        raise values.misfit("takes the cross product of", u, v, "Each needs 3 entries.")
    ahead, behind = [1, 2, 0], [2, 0, 1]
    terms = (operators.multiply(u[i], v[j]) for i, j in ((ahead, behind), (behind, ahead)))
    return operators.subtract(*map(settled, terms))


def _each(function: Callable[[Any], Any], on_floats: Callable[[Any], Any], x: Any) -> Any:
    value = numeric(x)
    return on_floats(value) if is_float(value) else np.frompyfunc(function, 1, 1)(value)


def _wave(function: Callable[[Any], Any], x: Any) -> Any:
    """Exact at the multiples of 30° and 45°, where the square is a number of quarters."""
    angles = as_floats(numeric(x))
    result, steps = function(angles), np.divide(angles, math.pi / 12)
    nearest, quarters = np.round(steps), 4 * np.square(result)
    is_special = np.isclose(steps, nearest, 1e-14, 0) & np.isclose(quarters, np.round(quarters))
    if np.all(is_special) and np.size(result) <= 100:
        roots = np.frompyfunc(lambda count: square_root(Fraction(round(count), 4)), 1, 1)(quarters)
        return operators.multiply(settled(np.sign(result).astype(int)), settled(roots))
    return np.where(is_special & (quarters < 0.5), 0.0, result)


def _in_floats(function: Callable[[Any], Any], x: Any) -> Any:
    return function(as_floats(numeric(x)))


def _angle(function: Callable[[Any], Any], x: Any) -> Any:
    """A cosine of 1 may come out of floats as a little more."""
    ratio = as_floats(numeric(x))
    return function(np.where(np.abs(ratio) <= 1 + values.NOISE, np.clip(ratio, -1, 1), ratio))


def log(x: Any) -> Any:
    if np.any(np.less_equal(as_floats(numeric(x)), 0)):
        raise Undefined("This is the logarithm of a number that is not positive.")
    return np.log(as_floats(numeric(x)))


def rounded(x: Any, decimals: Any = None) -> Any:
    places = 0 if decimals is None else whole(decimals)
    if abs(places) > 30:
        raise ExpressionError("This is limited to 30 decimals.")

    def of(entry: Any) -> Fraction:
        return round(entry if isinstance(entry, Fraction) else exact.number(float(entry)), places)

    value = numeric(x)
    if np.size(value) > values.MOST_EXACT_ENTRIES or not np.isfinite(as_floats(value)).all():
        return np.round(as_floats(value), places)
    return np.frompyfunc(of, 1, 1)(value)


def _axis(array: Any, axis: Any) -> int | None:
    if axis is not None and not -np.ndim(array) <= whole(axis) < np.ndim(array):
        raise ExpressionError(f"There is no axis {axis} in {values.describe(array)}.")
    return None if axis is None else whole(axis)


def total(x: Any, axis: Any = None) -> Any:
    array = np.atleast_1d(numeric(x))
    along = _axis(array, axis)
    table = array.ravel() if along is None else np.moveaxis(array, along, -1)
    ones = np.full(table.shape[-1], 1.0 if is_float(table) else Fraction(1))
    return operators.matmul(table, ones)


def mean(x: Any, axis: Any = None) -> Any:
    sums = total(x, axis)
    return operators.divide(sums, Fraction(np.size(x), np.size(sums) or 1))


def std(x: Any, axis: Any = None) -> Any:
    centre = settled(mean(x, axis))
    if np.ndim(x) == 2 and _axis(x, axis) in (1, -1):
        centre = centre[:, None]
    offsets = settled(operators.subtract(x, centre))
    return sqrt(settled(mean(settled(operators.multiply(offsets, offsets)), axis)))


def _extreme(function: Callable[..., Any], x: Any, y: Any = None, axis: Any = None) -> Any:
    """Of an array's entries, or of two numbers."""
    array = np.atleast_1d(numeric(x if y is None else values.listed(x, y)))
    if not array.size:
        raise Undefined("This has no entries.")
    return function(array, axis=_axis(array, axis) if y is None else 0)


def norm(x: Any, ord: Any = None) -> Any:
    """Of a matrix, the Frobenius norm."""
    flat = np.ravel(numeric(x))
    is_vector = np.ndim(x) < 2
    if ord is None or operators.equal(ord, Fraction(2) if is_vector else "fro"):
        return square_root(operators.matmul(flat, flat))
    if is_vector and operators.equal(ord, Fraction(1)):
        return total(abs(flat))
    if is_vector and operators.equal(ord, math.inf):
        return _extreme(np.max, abs(flat))
    if flat.size and operators.equal(ord, Fraction(2)):
        return spectra.singular_values(x)[0]
    raise ExpressionError('A vector has the norms 1, 2 and inf, and a matrix "fro" and 2.')


def length(x: Any) -> int:
    return len(x if isinstance(x, tuple) else values.array(x, 1, 2))


def denominator(x: Any) -> int:
    """The least common denominator; of b√c, that of b."""
    if is_float(numeric(x)):
        raise Undefined("This is not exact, so it has no denominator.")
    numbers = [
        (entry.coefficient, entry.rational) if isinstance(entry, exact.Surd) else (entry, entry)
        for entry in values.entries(numeric(x))
    ]
    return exact.denominator(numbers)


def primitive(v: Any) -> Any:
    """Each column, scaled to the smallest whole numbers."""
    matrix = values.columns(v)
    if not values.is_rational(matrix) or not matrix.size:
        return v
    return np.column_stack([exact.primitive(column) for column in matrix.T]).reshape(v.shape)


def where(condition: Any, x: Any, y: Any) -> Any:
    chosen = np.not_equal(as_floats(numeric(condition)), 0)
    terms = (operators.multiply(settled(mask), z) for mask, z in ((chosen, x), (~chosen, y)))
    return operators.add(*map(settled, terms))


def count_different(u: Any, v: Any) -> int:
    return int(np.count_nonzero(~operators.same_entries(u, v)))


sqrt = partial(_each, square_root, np.sqrt)

NUMBERS: dict[str, Callable[..., Any]] = {
    "sum": total,
    "mean": mean,
    "std": std,
    "min": partial(_extreme, np.min),
    "max": partial(_extreme, np.max),
    "argmin": lambda x, axis=None: _extreme(np.argmin, x, None, axis),
    "argmax": lambda x, axis=None: _extreme(np.argmax, x, None, axis),
    "abs": lambda x: abs(numeric(x)),
    "sign": partial(_each, lambda entry: Fraction((entry > 0) - (entry < 0)), np.sign),
    "sqrt": sqrt,
    "round": rounded,
    "norm": norm,
    "sin": partial(_wave, np.sin),
    "cos": partial(_wave, np.cos),
    "tan": lambda x: operators.divide(settled(_wave(np.sin, x)), settled(_wave(np.cos, x))),
    "arccos": partial(_angle, np.arccos),
    "arcsin": partial(_angle, np.arcsin),
    "arctan": partial(_in_floats, np.arctan),
    "degrees": partial(_in_floats, np.degrees),
    "radians": partial(_in_floats, np.radians),
    "exp": partial(_in_floats, np.exp),
    "log": log,
    "len": length,
    "shape": lambda x: np.array(values.shape(numeric(x)), dtype=int),
    "denominator": denominator,
    "primitive": primitive,
    "sort": lambda x: np.sort(values.array(x, 1)),
    "all": lambda x: all(values.entries(numeric(x))),
    "any": lambda x: any(values.entries(numeric(x))),
    "where": where,
    "count_different": count_different,
    "cross": cross,
    "trace": lambda A: total(values.square(A).diagonal()),
}
