"""The arithmetic that an answer may leave undone: on numbers, and scaling and adding arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.answers.tokens import IMAGINARY, TOO_LARGE
from grader.answers.typed import NoValue, Unreadable

Array = NDArray[np.float64]
Value = float | list[Any] | Array


def as_array(value: Value) -> Array:
    try:
        return np.asarray(value, dtype=np.float64)
    except ValueError:
        raise Unreadable("The rows of this answer do not all have the same length.") from None


def scalar(value: Value, operation: str) -> float:
    if isinstance(value, float):
        return value
    if (array := as_array(value)).size == 1:
        return float(array.item())
    raise Unreadable(f"Work out {operation} a vector or matrix, and give the entries.")


def add(left: Value, right: Value) -> Value:
    if isinstance(left, float) and isinstance(right, float):
        return _finite(left + right, left, right)
    left, right = as_array(left), as_array(right)
    if left.shape != right.shape:
        raise Unreadable("This answer adds two things of different shapes.")
    with np.errstate(all="ignore"):
        return left + right


def multiply(left: Value, right: Value) -> Value:
    if isinstance(left, float) and isinstance(right, float):
        return _finite(left * right, left, right)
    if not isinstance(left, float) and not isinstance(right, float):
        raise Unreadable("Work out the product of vectors or matrices, and give the entries.")
    with np.errstate(all="ignore"):
        return as_array(left) * as_array(right)


def divide(left: Value, right: Value) -> Value:
    divisor = scalar(right, "the division by")
    if divisor == 0:
        raise NoValue("This answer divides by zero.")
    if isinstance(left, float):
        return _finite(left / divisor, left, divisor)
    with np.errstate(all="ignore"):
        return as_array(left) / divisor


def power(base: Value, exponent: Value) -> float:
    base, exponent = scalar(base, "the power of"), scalar(exponent, "the power of")
    try:
        return math.pow(base, exponent)
    except OverflowError:
        raise NoValue(TOO_LARGE) from None
    except ValueError:
        raise NoValue(IMAGINARY if base else "This answer divides by zero.") from None


def root(value: Value) -> float:
    radicand = scalar(value, "the square root of")
    if radicand < 0:
        raise NoValue(IMAGINARY)
    return math.sqrt(radicand)


def transpose(value: Value, *, flat_is_row: bool) -> Value:
    """On paper the transpose of a flat list is a column; NumPy's `.T` leaves it flat."""
    if isinstance(value, float):
        return value
    array = as_array(value)
    return array[:, None] if flat_is_row and array.ndim == 1 else array.T


def _finite(result: float, left: float, right: float) -> float:
    if math.isinf(result) and math.isfinite(left) and math.isfinite(right):
        raise NoValue(TOO_LARGE)
    return result
