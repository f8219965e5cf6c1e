"""The functions that build arrays, and those of numbers, which work on every entry."""

import builtins
import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from grader.expressions import operators, values
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.roots import square_root
from grader.expressions.values import as_floats, is_array, is_float, numeric, settled, whole
from grader.generators import exact

_MOST_EXACT_ENTRIES = 40_000


def _filled(entry: int, m: Any, n: Any = None) -> Any:
    sizes = values.entries(m) + ([] if n is None else [n])
    shape = [whole(size, 0) for size in sizes]
    if len(shape) not in (1, 2):
        raise ExpressionError("This needs one size for a vector, or two for a matrix.")
    values.reserve(*shape)
    is_small = math.prod(shape) <= _MOST_EXACT_ENTRIES
    return np.full(shape, Fraction(entry) if is_small else float(entry))


def diag(v: Any) -> Any:
    array = values.array(v, 1, 2)
    if array.ndim == 2:
        return array.diagonal()
    matrix = _filled(0, *[Fraction(len(array))] * 2)
    if is_float(array):
        matrix = as_floats(matrix)
    np.fill_diagonal(matrix, array)
    return matrix


def eye(n: Any) -> Any:
    return diag(_filled(1, Fraction(whole(n, 0))))


def arange(start: Any, stop: Any = None, step: Any = None) -> Any:
    first, last = (Fraction(0), start) if stop is None else (start, stop)
    gap = Fraction(1) if step is None else step
    if not all(isinstance(bound, Fraction) for bound in (first, last, gap)) or not gap:
        raise ExpressionError("This needs plain numbers, and a step that is not 0.")
    count = builtins.max(math.ceil((last - first) / gap), 0)
    values.reserve(count)
    if count > _MOST_EXACT_ENTRIES:
        return float(first) + float(gap) * np.arange(count)
    return np.array([first + gap * index for index in range(count)], dtype=object)


def outer(u: Any, v: Any) -> Any:
    return operators.matmul(values.array(u, 1)[:, None], values.array(v, 1)[None, :])


def cross(u: Any, v: Any) -> Any:
    if values.shape(u) != (3,) or values.shape(v) != (3,):
        raise values.misfit("takes the cross product of", u, v, "Each needs 3 entries.")
    ahead, behind = [1, 2, 0], [2, 0, 1]
    terms = (operators.multiply(u[i], v[j]) for i, j in ((ahead, behind), (behind, ahead)))
    return operators.subtract(*map(settled, terms))


def vander(t: Any, n: Any) -> Any:
    """As in NumPy, the highest power comes first."""
    points, count = values.array(t, 1), whole(n, 1)
    if count > 30:
        raise ExpressionError("This is limited to 30 columns.")
    return np.column_stack([operators.power(points, Fraction(k)) for k in range(count)][::-1])


def _stack(join: Callable[..., Any], blocks: Any) -> Any:
    if not (is_array(blocks) or isinstance(blocks, tuple)) or not len(blocks):
        raise ExpressionError(
            f"This needs a list to stack, but is given {values.describe(blocks)}."
        )
    items = [numeric(settled(block)) for block in blocks]
    values.reserve(builtins.sum(map(np.size, items)))
    try:
        return join(items)
    except ValueError:
        other = next(item for item in items if not _joins(join, items[0], item))
        raise values.misfit("stacks", items[0], other) from None


def _joins(join: Callable[..., Any], first: Any, second: Any) -> bool:
    try:
        join([first, second])
    except ValueError:
        return False
    return True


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
    if np.size(value) > _MOST_EXACT_ENTRIES or not np.isfinite(as_floats(value)).all():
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
    raise ExpressionError(
        "A vector has the norms 1, 2 and inf. Of a matrix, `norm(A)` is the Frobenius norm, "
        "and `singular_values(A)[0]` the 2-norm."
    )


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

BUILDING: dict[str, Callable[..., Any]] = {
    "array": lambda x: x,
    "eye": eye,
    "zeros": partial(_filled, 0),
    "ones": partial(_filled, 1),
    "diag": diag,
    "arange": arange,
    "outer": outer,
    "vander": vander,
    "hstack": partial(_stack, np.hstack),
    "vstack": partial(_stack, np.vstack),
    "column_stack": partial(_stack, np.column_stack),
}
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
    "exp": lambda x: np.exp(as_floats(numeric(x))),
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
