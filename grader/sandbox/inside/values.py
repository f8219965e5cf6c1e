"""Reduces a student's value to bounded plain data, as JSON. `../decode.py` reads it back."""

import sys
from binascii import b2a_base64
from collections import deque
from collections.abc import Mapping, Set, ValuesView
from numbers import Complex, Integral, Number, Real
from types import GeneratorType, ModuleType
from typing import Any

from numpy import array, asarray, dtype, generic, nan, ndarray

from . import wire
from .journal import encode

_FLOAT = dtype(float)
_TRUTHS = (bool, dtype(bool).type)
_ARRAY_CODES = {"b": "?", "i": "d", "u": "d", "f": "d", "c": "D"}
_TOO_LARGE = "a value too large to grade"


class _TooLarge(Exception):
    pass


def to_json(value: Any) -> str:
    if type(value) is ndarray and value.dtype is _FLOAT and 0 < value.size <= wire.MAX_NUMBERS:
        content = b2a_base64(value.tobytes(), newline=False).decode()  # the usual case, quickly
        return f'["array","d",{list(value.shape)},"{content}"]'
    if type(value) in _TRUTHS:
        return "true" if value else "false"
    try:
        text = encode(_Reducer().reduce(value, 0))
    except _TooLarge:
        return encode(["opaque", _TOO_LARGE])
    return text if len(text) < wire.MAX_LINE - 100 else encode(["opaque", _TOO_LARGE])


class _Reducer:
    def __init__(self) -> None:
        self._items = self._numbers = self._text = 0

    def reduce(self, value: Any, depth: int) -> Any:
        self._items += 1
        if self._items > wire.MAX_ITEMS or depth >= wire.MAX_DEPTH:
            raise _TooLarge
        try:
            return self._convert(value, depth)
        except (_TooLarge, OverflowError):
            raise _TooLarge from None
        except Exception:  # a conversion that the student wrote, or a formula with an unknown
            return ["opaque", _description(value)]

    def _convert(self, value: Any, depth: int) -> Any:
        if value is None or type(value) in (bool, float):
            return value
        if isinstance(value, generic) and value.dtype.kind == "b":
            return bool(value)
        if isinstance(value, ndarray):
            return self._array(value, depth)
        if isinstance(value, str):
            self._text += len(value)
            _within(self._text, wire.MAX_TEXT)
            return str.__str__(value)
        if isinstance(value, list | tuple | range | deque | Set | ValuesView):
            _within(len(value), wire.MAX_ITEMS)
            items = [self.reduce(item, depth + 1) for item in value]
            if isinstance(value, set | frozenset):
                items.sort(key=lambda item: item if isinstance(item, int | float) else 0)
            return ["tuple" if isinstance(value, tuple) else "list", items]
        if isinstance(value, Mapping):
            return self._mapping(value, depth)
        if isinstance(value, Number):
            return _number(value)
        return self._library_object(value, depth)

    def _mapping(self, value: Mapping[Any, Any], depth: int) -> Any:
        pairs = list(value.items())
        _within(len(pairs), wire.MAX_KEYS)
        flat = [self.reduce(item, depth + 1) for pair in pairs for item in pair]
        if not all(map(_is_hashable, flat[::2])):
            return ["opaque", _description(value)]
        return ["dict", flat]

    def _array(self, value: Any, depth: int) -> Any:
        size = 1
        for length in value.shape:
            size *= length or 1
        self._numbers += size
        _within(self._numbers, wire.MAX_NUMBERS)
        if _is_instance(value, "numpy.ma", "MaskedArray") and value.mask.any():
            value = value.astype(object).filled(nan)
        value = asarray(value)
        if value.dtype.kind in "OUT":
            nested = self.reduce(value.tolist(), depth)
            entries = _numbers_in(nested, value.ndim)
            if entries is None:
                return nested
            truths = entries and all(isinstance(entry, bool) for entry in entries)
            imaginary = any(isinstance(entry, complex) for entry in entries)
            value = array(entries, "?" if truths else "D" if imaginary else "d").reshape(
                value.shape
            )
        code = _ARRAY_CODES[value.dtype.kind]
        content = b2a_base64(value.astype(code).tobytes(), newline=False).decode()
        return ["array", code, value.shape, content]

    def _library_object(self, value: Any, depth: int) -> Any:
        if _is_instance(value, "sympy", "MatrixBase", "NDimArray"):
            _within(len(value), wire.MAX_ITEMS)
            return self._array(array(value.tolist(), object).reshape(value.shape), depth)
        if _is_instance(value, "sympy.logic.boolalg", "BooleanAtom"):
            return bool(value)
        if _is_instance(value, "sympy", "Tuple", "FiniteSet"):
            return self._convert(list(value), depth)
        if _is_instance(value, "sympy", "Expr"):
            if not value.is_number:
                return ["opaque", "a formula with an unknown in it"]
            number = complex(value)
            return _number(number if number.imag else number.real)
        if _is_instance(value, "pandas", "DataFrame", "Series", "Index"):
            return self._array(value.to_numpy(), depth)
        if _is_instance(value, "scipy.sparse", "sparray", "spmatrix"):
            _within(value.shape[0] * value.shape[-1], wire.MAX_NUMBERS)
            return self._array(value.toarray(), depth)
        return ["opaque", _description(value)]


def _within(size: int, limit: int) -> None:
    if size > limit:
        raise _TooLarge


def _is_instance(value: Any, module: str, *classes: str) -> bool:
    """Without importing anything: a library that is not loaded made no value."""
    library = sys.modules.get(module)
    return bool(library) and isinstance(value, tuple(getattr(library, name) for name in classes))


def _number(value: Any) -> Any:
    if isinstance(value, Integral):
        _within(int(value).bit_length(), wire.MAX_BITS)
        return int(value)
    if isinstance(value, Real) or not isinstance(value, Complex):  # Decimal is neither
        return float(value)
    number = complex(value)
    return ["complex", number.real, number.imag]


def _numbers_in(reduced: Any, dimensions: int) -> list[Any] | None:
    """The entries of a reduced array of objects, if all are numbers."""
    match reduced:
        case ["list", rows] if dimensions:
            entries = []
            for row in rows:
                if (found := _numbers_in(row, dimensions - 1)) is None:
                    return None
                entries += found
            return entries
        case ["complex", real, imaginary]:
            return [complex(real, imaginary)]
    return [reduced] if isinstance(reduced, int | float) else None


def _is_hashable(reduced: Any) -> bool:
    match reduced:
        case ["tuple", items]:
            return all(map(_is_hashable, items))
        case ["list" | "dict" | "array", *_]:
            return False
    return True


def _description(value: Any) -> str:
    if value is ...:
        return "the placeholder `...`"
    for kind, words in (
        (type, "a class"),
        (ModuleType, "a module"),
        (GeneratorType, "a generator"),
    ):
        if isinstance(value, kind):
            return words
    if callable(value) and hasattr(value, "__name__"):
        return "a function"
    return f"an object of class {type(value).__name__[:80]}"
