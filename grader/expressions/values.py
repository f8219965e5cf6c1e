"""The values of expressions. An array is all exact, all floats or all truth values."""

from fractions import Fraction
from typing import Any

import numpy as np

from grader.expressions.errors import ExpressionError
from grader.expressions.roots import ExactRoot, lifted
from grader.generators import exact
from grader.model.numerals import Decimals
from grader.support.phrases import counted, some

_RATIONAL = {Fraction, Decimals}
_EXACT = {*_RATIONAL, ExactRoot}
_NUMERIC = np.ndarray, float, ExactRoot, Fraction  # the last is slow to rule out
MOST_ENTRIES, MOST_EXACT_ENTRIES = 1_000_000, 40_000
NOISE = 1e-13  # of a float result, as a share of what went into it


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def is_numeric(value: Any) -> bool:
    return isinstance(value, _NUMERIC)


def shape(value: Any) -> tuple[int, ...]:
    return value.shape if isinstance(value, np.ndarray) else ()


def entries(value: Any) -> list[Any]:
    return value.ravel().tolist() if isinstance(value, np.ndarray) else [value]


def is_float(value: Any) -> bool:
    return value.dtype.kind == "f" if isinstance(value, np.ndarray) else isinstance(value, float)


def is_rational(*values: Any) -> bool:
    for value in values:
        if not isinstance(value, np.ndarray):
            if type(value) not in _RATIONAL:
                return False
        elif value.dtype != object or not set(map(type, value.flat)) <= _RATIONAL:
            return False
    return True


def as_floats(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value if value.dtype == bool else exact.floats(value)
    if isinstance(value, tuple):
        return tuple(map(as_floats, value))
    return float(value) if is_numeric(value) else value


def without_noise(result: Any, size: Any) -> Any:
    """A true 0 must not come out as 1e-17, which a student would owe three digits of."""
    return np.where(np.abs(result) <= NOISE * size, 0.0, result)


def _plain(entry: Any) -> Any:
    if isinstance(entry, np.generic):
        entry = entry.item()
    return Fraction(entry) if type(entry) is int else lifted(entry)


def settled(value: Any) -> Any:
    """Whatever a caller or NumPy gave, as one of our values."""
    if type(value) is Fraction:
        return value
    if isinstance(value, list):
        return listed(*map(settled, value))
    if not isinstance(value, np.ndarray):
        return _plain(value)
    if value.ndim == 0:
        return _plain(value.item())
    if value.ndim > 2:
        raise ExpressionError("The result would have more axes than a matrix.")
    if value.dtype.kind in "iu":
        return exact.array(value)
    if value.dtype != object:
        return value
    types = set(map(type, value.flat))
    if types <= _EXACT:
        return value
    if any(issubclass(each, float) for each in types):
        return exact.floats(value)
    return np.array([_plain(entry) for entry in value.flat], dtype=object).reshape(value.shape)


def listed(*items: Any) -> Any:
    """A vector or a matrix where the items make one, and otherwise a tuple."""
    shapes = {shape(item) for item in items}
    if not all(map(is_numeric, items)) or len(shapes) > 1 or any(len(each) > 1 for each in shapes):
        return items
    return settled(np.array([numeric(item) for item in items], dtype=object))


def is_ragged(value: Any) -> bool:
    return isinstance(value, tuple) and {len(shape(item)) for item in value} == {1}


def describe(value: Any) -> str:
    """What a message calls the value."""
    if is_array(value):
        if value.ndim == 2:
            return f"a {value.shape[0]}×{value.shape[1]} matrix"
        return f"a vector of {counted(len(value), 'number')}"
    if is_ragged(value):
        return f"a list of rows of lengths {some([str(len(row)) for row in value])}"
    if isinstance(value, tuple):
        return "a list"
    if isinstance(value, bool):
        return "a truth value"
    return "None" if value is None else "a number" if is_numeric(value) else "text"


def numeric(value: Any) -> Any:
    """A number, vector or matrix. Truth values count as 1 and 0."""
    if isinstance(value, np.ndarray):
        return exact.array(value.astype(int)) if value.dtype == bool else value
    if isinstance(value, bool):
        return Fraction(value)
    if not is_numeric(value):
        raise ExpressionError(f"This needs numbers, but is given {describe(value)}.")
    return value


def array(value: Any, *axes: int) -> exact.Array:
    """An array with one of these numbers of axes."""
    if len(shape(value)) not in axes:
        wanted = " or ".join(("a vector", "a matrix")[count - 1] for count in axes)
        raise ExpressionError(f"This needs {wanted}, but is given {describe(value)}.")
    checked: exact.Array = numeric(value)
    return checked


def columns(value: Any) -> exact.Array:
    """A matrix; a vector counts as its one column."""
    matrix = array(value, 1, 2)
    return matrix[:, None] if matrix.ndim == 1 else matrix


def square(value: Any) -> exact.Array:
    matrix = array(value, 2)
    if matrix.shape[0] != matrix.shape[1]:
        raise ExpressionError(f"This needs a square matrix, but is given {describe(value)}.")
    return matrix


def is_whole(value: Any) -> bool:
    if isinstance(value, float):
        return value.is_integer()
    return isinstance(value, Fraction) and value.denominator == 1


def whole(value: Any, least: int | None = None) -> int:
    if not is_whole(value):
        given = (
            f"{float(value):g}" if is_numeric(value) and not is_array(value) else describe(value)
        )
        raise ExpressionError(f"This needs a whole number, but is given {given}.")
    if least is not None and value < least:
        raise ExpressionError(f"This needs at least {least}, but is given {int(value)}.")
    return int(value)


def truth(value: Any) -> bool:
    """An entrywise comparison holds when it does in every entry."""
    if is_array(value) and value.dtype == bool:
        return bool(value.all())
    if not isinstance(value, bool):
        raise ExpressionError(f"This is {describe(value)}, where a condition is due.")
    return value


def misfit(verb: str, left: Any, right: Any, advice: str = "") -> ExpressionError:
    reason = f"The shapes do not fit: this {verb} {describe(left)} and {describe(right)}."
    return ExpressionError(f"{reason} {advice}".strip())


def reserve(*sizes: int) -> None:
    """Refuse an array of these sizes before it is made, if it is too large."""
    count = 1
    for size in sizes:
        count *= max(size, 1)
    if count > MOST_ENTRIES:
        raise ExpressionError(f"The result would pass the limit of {MOST_ENTRIES:,} entries.")
