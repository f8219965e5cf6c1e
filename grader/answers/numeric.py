"""The kinds of answer that are made of numbers."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from grader.answers import plain, sets, words
from grader.answers.arithmetic import Array
from grader.answers.kind import Close, Kind, Layout, is_numeric
from grader.answers.patterns import lazy_pattern
from grader.answers.readings import Decimal, choose, two_readings
from grader.answers.spelling import notation
from grader.answers.typed import NoValue, Typed, Unreadable
from grader.answers.writing import show_numbers, source_numbers, tex_numbers
from grader.support.phrases import counted

if TYPE_CHECKING:
    from grader.model.numerals import Numerals

_BARE_ROWS = r"\[[^][]*+\](?>(?:[\s,;]*+\[[^][]*+\])+)"
_SCALED_BARE_ROWS = lazy_pattern(rf"[^][]++{_BARE_ROWS}|{_BARE_ROWS} *+[*/][^][]++")


@dataclass(frozen=True)
class Numeric(Kind):
    """An answer of the wrong shape is returned in that shape, for the judge to explain."""

    numeric = True

    def fits(self, value: Any) -> bool:
        return not is_numeric(value) or self._fits(np.shape(value))

    def misfit(self, value: Any) -> str:
        return f"You gave {_shape_in_words(np.shape(value))}; the answer is {self._full_form}."

    def matches(self, value: Any, truth: Any, close: Close) -> bool:
        if is_numeric(value) and is_numeric(truth):
            return close(value, truth)
        return super().matches(value, truth, close)

    def key_tex(self, key: Any, numerals: "Numerals") -> str | None:
        if not is_numeric(key):
            return None
        return numerals.row(key) if np.ndim(key) == 1 else numerals.tex(key)

    def value_tex(self, value: Any) -> str | None:
        return None if value is None else tex_numbers([np.asarray(value)])

    @property
    def _full_form(self) -> str:
        return self.form

    def _read(self, raw: Any, decimal: Decimal) -> float | Array:
        array = self._normalised(self._array(raw, decimal))
        if array.ndim > 2:
            raise Unreadable("This answer has more levels of brackets than a matrix.")
        return float(array) if array.ndim == 0 else array

    def _array(self, raw: Any, decimal: Decimal) -> Array:
        if words.is_none(raw):
            raise Unreadable("None is not an answer to this part.")
        if isinstance(raw, str):
            array = choose(raw, decimal, self._could_be, lone_entry=self == Vector(1))
        else:
            array = plain.numbers(raw, decimal)
        if not np.isfinite(array).all():
            if np.isnan(array).any():
                raise NoValue("This answer holds NaN, which is not a number.")
            if not (isinstance(self, Number) and self.infinite):
                raise NoValue("This answer holds an infinity, where a finite number is due.")
        return array

    def _could_be(self, array: Array) -> bool:
        return self._fits(self._normalised(array).shape)

    @abstractmethod
    def _normalised(self, array: Array) -> Array:
        """The array without its harmless differences of shape."""

    @abstractmethod
    def _fits(self, shape: tuple[int, ...]) -> bool: ...

    @property
    @abstractmethod
    def _example(self) -> str: ...

    @property
    def _advice(self) -> str:
        return f"Write {self.form}, as in {self._example}."

    def _source(self, key: Any) -> str:
        return source_numbers(key)

    def _show(self, value: Any) -> str:
        return show_numbers(value)


@dataclass(frozen=True)
class Number(Numeric):
    infinite: bool = False

    @property
    def named_values(self) -> tuple[Any, ...]:
        infinities = (-math.inf, math.inf) if self.infinite else ()
        return (*super().named_values, *infinities)

    @property
    def _form(self) -> str:
        return "a number, inf or -inf" if self.infinite else "a number"

    @property
    def _example(self) -> str:
        return "`-2/7`, `0.125` or `sqrt(5)/4`"

    def _normalised(self, array: Array) -> Array:
        return array.reshape(()) if array.size == 1 else array

    def _fits(self, shape: tuple[int, ...]) -> bool:
        return shape == ()


@dataclass(frozen=True, init=False)
class Vector(Numeric):
    """One length is stated to the student. Several are not, as that would give a verdict away."""

    lengths: tuple[int, ...]

    def __init__(self, *lengths: int, optional: bool = False) -> None:
        object.__setattr__(self, "lengths", lengths)
        object.__setattr__(self, "optional", optional)

    @property
    def hides_size(self) -> bool:
        return len(self.lengths) != 1

    @property
    def public(self) -> Self:
        return type(self)(optional=self.optional) if self.hides_size else self

    @property
    def layout(self) -> Layout:
        return Layout("vector", 0 if self.hides_size else self.lengths[0], 1)

    def guesses(self) -> Iterator[tuple[str, Any]]:
        yield from super().guesses()
        for length in self.lengths:
            yield "zeros", np.zeros(length)
            yield "ones", np.ones(length)

    @property
    def _full_form(self) -> str:
        """A sheet states none of several lengths. Naming them all gives no verdict away."""
        if len(self.lengths) > 1:
            return f"a list of {' or '.join(map(str, self.lengths))} numbers"
        return self.form

    @property
    def _form(self) -> str:
        if self.hides_size:
            return "a list of numbers"
        return f"a list of {counted(self.lengths[0], 'number')}"

    @property
    def _example(self) -> str:
        return f"`{_example_row(99 if self.hides_size else self.lengths[0])}`"

    def _normalised(self, array: Array) -> Array:
        if array.ndim == 0:
            return array.reshape(1) if 1 in self.lengths else array
        return array.reshape(-1) if array.size in array.shape else array

    def _fits(self, shape: tuple[int, ...]) -> bool:
        return len(shape) == 1 and (shape[0] in self.lengths or not self.lengths)


@dataclass(frozen=True)
class Matrix(Numeric):
    rows: int
    cols: int
    hidden: bool = False  # the size is not stated, and only helps to choose between readings

    @property
    def hides_size(self) -> bool:
        return self.hidden

    @property
    def public(self) -> Self:
        return replace(self, rows=0, cols=0) if self.hidden else self

    @property
    def layout(self) -> Layout:
        return Layout("matrix", self.public.rows, self.public.cols)

    def fits(self, value: Any) -> bool:
        return super().fits(value) or (self.hidden and np.ndim(value) == 2)

    def guesses(self) -> Iterator[tuple[str, Any]]:
        yield from super().guesses()
        yield from _stock_matrices(self.rows, self.cols)

    @property
    def _form(self) -> str:
        size = "" if self.hidden else f"{self.rows}×{self.cols} "
        return f"a {size}matrix, as a list of rows"

    @property
    def _example(self) -> str:
        return "`[[1, -2/7], [0.125, 4]]`"

    def _read(self, raw: Any, decimal: Decimal) -> float | Array:
        may_be_bare = isinstance(raw, str) and not raw.startswith("[[")
        if may_be_bare and _SCALED_BARE_ROWS.fullmatch(notation(raw)):
            raise Unreadable("This factor may scale one row or all. Put brackets around all rows.")
        array = self._array(raw, decimal)
        if _is_list_of_columns(array) and self._fits(array.shape[:2]) and self.rows == self.cols:
            rows = array[:, :, 0]
            if not np.array_equal(rows, rows.T):
                raise two_readings(rows, rows.T)
        return super()._read(array, decimal)

    def _normalised(self, array: Array) -> Array:
        if _is_list_of_columns(array):
            return array[:, :, 0] if self._fits(array.shape[:2]) else array[:, :, 0].T
        if array.ndim < 2 and array.size == self.rows * self.cols and 1 in (self.rows, self.cols):
            return array.reshape(self.rows, self.cols)
        return _without_extra_brackets(array)

    def _fits(self, shape: tuple[int, ...]) -> bool:
        return shape == (self.rows, self.cols)


@dataclass(frozen=True)
class VectorSet(Numeric):
    """Read as one row for each vector, of which there may be none."""

    length: int

    @property
    def layout(self) -> Layout:
        return Layout("vectors", self.length)

    def guesses(self) -> Iterator[tuple[str, Any]]:
        yield from super().guesses()
        yield from _stock_matrices(2, self.length)

    def key_tex(self, key: Any, numerals: "Numerals") -> str | None:
        return "[" + r",\ ".join(map(numerals.row, key)) + "]" if is_numeric(key) else None

    def value_tex(self, value: Any) -> str | None:
        if value is not None and self.fits(value):
            return tex_numbers(value)
        return super().value_tex(value)

    def readings(self, raw: Any, decimal: Decimal = None) -> list[Any]:
        """What `read` gives and, for a square array that may be a matrix, its columns too."""
        value = self.read(raw, decimal)
        if np.shape(value) != (self.length, self.length) or np.array_equal(value, value.T):
            return [value]
        written = self._array(raw.content if isinstance(raw, Typed) else raw, decimal)
        return [value] if _is_list_of_columns(written) else [value, value.T]

    @property
    def _form(self) -> str:
        return f"a list of vectors, each a list of {counted(self.length, 'number')}"

    @property
    def _example(self) -> str:
        return f"`[{_example_row(self.length)}, ...]`"

    def _array(self, raw: Any, decimal: Decimal) -> Array:
        return super()._array(sets.as_list(raw) if isinstance(raw, str) else raw, decimal)

    def _normalised(self, array: Array) -> Array:
        if array.size == 0:
            return np.empty((0, self.length))
        if _is_list_of_columns(array):
            return array[:, :, 0]
        array = _without_extra_brackets(array)
        if array.ndim < 2 and self.length in (1, array.size):
            return array.reshape(-1, self.length)
        is_columns = array.ndim == 2 and array.shape[0] == self.length != array.shape[1]
        return array.T if is_columns else array

    def _fits(self, shape: tuple[int, ...]) -> bool:
        return shape[1:] == (self.length,)


def _shape_in_words(shape: tuple[int, ...]) -> str:
    if len(shape) >= 2:
        return f"a {'×'.join(map(str, shape))} matrix"
    return f"{shape[0]} numbers" if shape and shape[0] != 1 else "one number"


def _stock_matrices(rows: int, cols: int) -> Iterator[tuple[str, Array]]:
    yield "zeros", np.zeros((rows, cols))
    yield "identity", np.eye(rows, cols)
    yield "minus identity", -np.eye(rows, cols)
    yield "triangle", np.triu(np.ones((rows, cols)))


def _example_row(length: int) -> str:
    entries = ["-2/7", "0.125", "4", "0"]
    return f"[{', '.join(entries[:length] if length <= len(entries) else [*entries[:2], '...'])}]"


def _is_list_of_columns(array: Array) -> bool:
    return array.ndim == 3 and array.shape[2] == 1


def _without_extra_brackets(array: Array) -> Array:
    """A matrix inside one more list, or a list of one-row matrices, as a matrix."""
    if array.ndim == 3 and 1 in array.shape[:2]:
        return array.reshape(array.shape[0] * array.shape[1], array.shape[2])
    return array
