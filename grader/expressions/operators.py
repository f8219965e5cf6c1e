"""Arithmetic, comparisons and indexing, as NumPy has them."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from grader.expressions import values
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.roots import ExactRoot, square_root
from grader.expressions.values import as_floats, describe, is_array, is_float, numeric, shape
from grader.generators import exact

_FLOAT_EQUALITY = 1e-9
_LARGEST_EXACT_POWER = 64


def _paired(verb: str, left: Any, right: Any) -> tuple[Any, Any]:
    """Two operands that broadcast together, both exact or both floats."""
    left, right = numeric(left), numeric(right)
    if is_array(left) and is_array(right) and left.shape != right.shape:
        try:
            joint = np.broadcast_shapes(left.shape, right.shape)
        except ValueError:
            joint = None
        # NumPy would make a table of a column and a row, which is never what a key means.
        if joint not in (left.shape, right.shape):
            advice = "Write `@` for a matrix product." if verb == "multiplies" else ""
            raise values.misfit(verb, left, right, advice)
    if is_float(left) or is_float(right):
        return as_floats(left), as_floats(right)
    return left, right


def _entrywise(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if isinstance(left, ExactRoot) and is_array(right):
        left = np.array(left, dtype=object)
    return operation(left, right)


def _combine(verb: str, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    left, right = _paired(verb, left, right)
    if (
        operation is operator.sub
        and is_array(left)
        and is_array(right)
        and values.is_rational(left, right)
    ):
        return exact.difference(left, right)
    result = values.settled(_entrywise(operation, left, right))
    return values.without_noise(result, np.abs(as_floats(left))) if is_float(result) else result


add = partial(_combine, "adds", operator.add)
subtract = partial(_combine, "subtracts", operator.sub)


def multiply(left: Any, right: Any) -> Any:
    return _entrywise(operator.mul, *_paired("multiplies", left, right))


def divide(left: Any, right: Any) -> Any:
    left, right = _paired("divides", left, right)
    if not all(values.entries(right)):
        raise Undefined("This divides by zero.")
    return _entrywise(operator.truediv, left, right)


def remainder(left: Any, right: Any) -> Any:
    return subtract(left, values.settled(multiply(right, floor_divide(left, right))))


def floor_divide(left: Any, right: Any) -> Any:
    ratio = values.settled(divide(left, right))
    return values.settled((ratio if values.is_rational(ratio) else as_floats(ratio)) // 1)


def negate(value: Any) -> Any:
    """What an author wrote in decimals stays so."""
    return type(value)(-value) if isinstance(value, Fraction) else -numeric(value)


def _raised(base: Any, exponent: Any) -> Any:
    if exponent < 0 and not base:
        raise Undefined("This divides by zero.")
    if isinstance(exponent, Fraction) and abs(exponent) <= _LARGEST_EXACT_POWER:
        if exponent.denominator == 2:
            return _raised(square_root(base), exponent * 2)
        if exponent.denominator == 1 and isinstance(base, ExactRoot):
            result: Any = Fraction(1)
            for _ in range(abs(int(exponent))):
                result *= base
            return result if exponent >= 0 else 1 / result
        if exponent.denominator == 1:
            return base**exponent
    if base < 0 and not values.is_whole(exponent):
        raise Undefined("This is a fractional power of a negative number.")
    return float(base) ** float(exponent)


def power(base: Any, exponent: Any) -> Any:
    if len(shape(base)) == 2 and not is_array(exponent) and exponent == -1:
        raise ExpressionError("Write `inv(A)` for the inverse, or `1 / A` to invert each entry.")
    base, exponent = _paired("takes a power with", base, exponent)
    if is_float(base):
        return np.power(base, exponent)
    return np.frompyfunc(_raised, 2, 1)(base, exponent)


def caret(base: Any, exponent: Any) -> Any:
    if len(shape(base)) == 2:
        raise ExpressionError(
            "`^` on a matrix could mean two things. Write `inv(A)` or `matrix_power(A, 2)`, "
            "or `A ** 2` to square each entry."
        )
    return power(base, exponent)


def matmul(left: Any, right: Any) -> Any:
    if not (is_array(left) and is_array(right)):
        raise values.misfit("multiplies", left, right, "Write `*` to scale by a number.")
    if left.shape[-1] != right.shape[0]:
        raise values.misfit("multiplies", left, right)
    left, right = numeric(left), numeric(right)
    values.reserve(*left.shape[:-1], *right.shape[1:])
    if values.is_rational(left, right):
        return values.settled(exact.product(left, right))
    if not (is_float(left) or is_float(right)):
        product = values.settled(left @ right)
        if not is_float(product):
            return product
    left, right = as_floats(left), as_floats(right)
    return values.settled(values.without_noise(left @ right, np.abs(left) @ np.abs(right)))


def transpose(value: Any) -> Any:
    return value.T if is_array(value) else numeric(value)


def same_entries(left: Any, right: Any) -> Any:
    """Which entries are equal. Floats are when only their noise differs."""
    if is_array(left) and is_array(right) and left.shape != right.shape:
        raise values.misfit("compares", left, right)
    left, right = _paired("compares", left, right)
    if is_float(left):
        return np.isclose(left, right, rtol=_FLOAT_EQUALITY, atol=_FLOAT_EQUALITY / 1000)
    return np.asarray(np.equal(np.asarray(left, dtype=object), right), dtype=bool)


def equal(left: Any, right: Any) -> bool:
    if values.is_numeric(left) and values.is_numeric(right):
        return bool(np.all(same_entries(left, right)))
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all(map(equal, left, right))
    return type(left) is type(right) and bool(left == right)


def among(item: Any, items: Any) -> bool:
    if not (is_array(items) or isinstance(items, tuple)):
        raise ExpressionError(f"`in` needs a list, but is given {describe(items)}.")
    return any(shape(each) == shape(item) and equal(item, values.settled(each)) for each in items)


def ordered(relation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    return np.asarray(relation(subtract(left, right), 0), dtype=bool)


def span(*bounds: Any) -> slice:
    start, stop, step = (None if bound is None else values.whole(bound) for bound in bounds)
    if step == 0:
        raise ExpressionError("A slice cannot have a step of 0.")
    return slice(start, stop, step)


def _selector(index: Any) -> Any:
    if index is None or isinstance(index, slice) or (is_array(index) and index.dtype == bool):
        return index
    if is_array(index):
        return np.array([values.whole(entry) for entry in values.array(index, 1).tolist()], int)
    return values.whole(index)


def pick(value: Any, *indices: Any) -> Any:
    if not (is_array(value) or isinstance(value, tuple)):
        raise ExpressionError(f"This is {describe(value)}, which has no entries.")
    selectors = tuple(map(_selector, indices))
    for selector in selectors:
        if is_array(selector) and len(shape(value)) == 2:
            values.reserve(len(selector), min(shape(value)))
    try:
        return value[selectors[0] if len(selectors) == 1 else selectors]
    except (IndexError, TypeError, OverflowError):
        # A null space, for one, has the column on some draws and not on others.
        raise Undefined(f"This index is outside {describe(value)}. Indices count from 0.") from None


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "//": floor_divide,
    "%": remainder,
    "**": power,
    "^": caret,
    "@": matmul,
    "inner": matmul,  # a formula's row times its column
    "negate": negate,
    "T": transpose,
    "==": equal,
    "!=": lambda left, right: not equal(left, right),
    "<": partial(ordered, operator.lt),
    "<=": partial(ordered, operator.le),
    ">": partial(ordered, operator.gt),
    ">=": partial(ordered, operator.ge),
    "in": among,
    "not": lambda value: not values.truth(value),
    "list": values.listed,
    "index": pick,
    "slice": span,
}
