"""Judging one returned value: first its form, then whether it is right."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from grader.solver import Array

if TYPE_CHECKING:
    from grader.answers import Kind

Function = Callable[..., Any]

ACCURACY = 1e-6  # of the answer's largest entry, or of 1 if that is larger
NEARLY = 0.0051  # takes in an answer rounded to two decimals


class Check:
    """`read` gives the answer in the key's own form, or None if it has no such form."""

    key: Any
    form: str

    def read(self, value: Any) -> Any:
        raise NotImplementedError

    def same(self, answer: Any, other: Any) -> bool:
        return bool(answer == other)

    def accepts(self, answer: Any) -> bool:
        return self.same(answer, self.key)

    def nearly_accepts(self, answer: Any) -> bool:
        return False

    def passes(self, value: Any) -> bool:
        answer = self.read(value)
        return answer is not None and self.accepts(answer)


class Case(NamedTuple):
    group: str
    arguments: tuple[Any, ...]
    check: Check


class TruthCheck(Check):
    form = "True or False"

    def __init__(self, key: bool) -> None:
        self.key = key

    def read(self, value: Any) -> bool | None:
        if isinstance(value, bool):
            return value
        from grader.answers import Truth

        truth: bool | None = read_as(Truth(), value)
        return truth


class StringCheck(Check):
    form = "a string"

    def __init__(self, key: str) -> None:
        self.key = key

    def read(self, value: Any) -> str | None:
        return value if isinstance(value, str) else None


class Count(Check):
    form = "a whole number"

    def __init__(self, key: int) -> None:
        self.key = key

    def read(self, value: Any) -> int | None:
        array = numbers(value)
        if array is None or array.size != 1 or not np.isfinite(array).all():
            return None
        count = round(array.item())
        return count if abs(array.item() - count) <= ACCURACY else None


class Close(Check):
    """A number, vector or matrix, each entry of which must be near the key's."""

    def __init__(self, key: Any, accuracy: float = ACCURACY) -> None:
        self.key = np.asarray(key, dtype=float)
        self.tolerance = accuracy * float(abs(self.key).max(initial=1.0))
        self.form = shape_in_words(self.key.shape)

    def read(self, value: Any) -> Array | None:
        array = numbers(value)
        if array is None:
            return None
        # A vector may come as a row or a column, but a matrix may not come transposed.
        flat = min(array.ndim, self.key.ndim) < 2
        if array.shape == self.key.shape or (flat and _long_axes(array) == _long_axes(self.key)):
            return array.reshape(self.key.shape)
        return None

    def same(self, answer: Array, other: Array) -> bool:
        return bool((abs(answer - other) <= self.tolerance).all())  # written so that NaN fails

    def nearly_accepts(self, answer: Array) -> bool:
        return bool((abs(answer - self.key) <= NEARLY * abs(self.key).max(initial=1.0)).all())


def read_as(kind: "Kind", value: Any) -> Any:
    """The value as a sheet's answer of this kind would be read, or None."""
    from grader.answers import Unreadable

    try:
        return kind.read(value)
    except Unreadable:
        return None


def numbers(value: Any, kinds: str = "iuf") -> Array | None:
    """A returned value as an array of floats, if it is a regular array of real numbers."""
    try:
        array = np.asarray(value)
    except OverflowError:
        return None
    except ValueError:  # `intercept, slope`, with one of them still in its array, is regular enough
        entries = [numbers(entry, kinds) for entry in value]
        single = [entry.item() for entry in entries if entry is not None and entry.size == 1]
        return np.array(single) if len(single) == len(entries) else None
    if array.dtype.kind == "c" and (abs(array.imag) <= 1e-12).all():
        array = array.real  # `eig` and `sqrtm` leave an imaginary part that is only rounding
    return array.astype(float, copy=False) if array.dtype.kind in kinds else None


def shape_in_words(shape: tuple[int, ...]) -> str:
    match shape:
        case ():
            return "a number"
        case (length,):
            return f"a vector of length {length}"
        case (rows, columns):
            return f"a {rows}×{columns} matrix"
    return f"an array of shape {shape}"


def _long_axes(array: Array) -> list[int]:
    return [length for length in array.shape if length != 1]
