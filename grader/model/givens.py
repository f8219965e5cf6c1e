"""Exact givens to and from plain data, as specs and `problems.json` hold them."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
import numpy as np

from grader.generators import base, exact
from grader.model.numerals import Decimals, decimal, decimals_needed

MOST_ROWS, MOST_COLUMNS = 5000, 30

# The bounds on digits keep a number from costing minutes of exact arithmetic.
_NUMBER = re.compile(r"[-+]?(\d{1,99}/\d{1,99}|(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d\d?)?)")
_LARGEST = 10**30
_MINUS_SIGNS = str.maketrans("−–－﹣", "----", " ")

T = TypeVar("T")


def number(written: object) -> Fraction:
    if type(written) is int and abs(written) < _LARGEST:
        return exact.number(written)
    return _spelled(str(written))


@lru_cache(maxsize=8192)  # a table of measurements repeats its numbers
def _spelled(written: str) -> Fraction:
    text = written.strip().replace(" / ", "/")
    if " " in text or not _NUMBER.fullmatch(text := text.translate(_MINUS_SIGNS)):
        raise ValueError(f"`{written[:40]}` is not a number such as 3, -0.25 or 1/3")
    first, slash, second = text.partition("/")
    top, bottom = (int(first), int(second)) if slash else Decimal(text).as_integer_ratio()
    if not bottom:
        raise ValueError(f"`{written}` divides by zero")
    if top and not (abs(top) < _LARGEST * bottom and bottom <= _LARGEST * abs(top)):
        raise ValueError(f"`{written}` is outside the sizes allowed, 1e-30 to 1e30")
    return (Fraction if slash or bottom == 1 else Decimals)(top, bottom)


def _vector(entries: object) -> list[Fraction]:
    if isinstance(entries, int | float | str) and _NUMBER.fullmatch(str(entries)):
        return [number(entries)]
    if not isinstance(entries, list) or not entries:
        raise ValueError("expected a list of numbers, such as [1, -2]")
    if len(entries) > MOST_ROWS:
        raise ValueError(f"{len(entries)} entries are past the limit of {MOST_ROWS}")
    return [number(entry) for entry in entries]


def _matrix(rows: object) -> list[list[Fraction]]:
    if not isinstance(rows, list) or not rows or not all(isinstance(row, list) for row in rows):
        raise ValueError("expected a list of rows, such as [[1, 0], [2, 3]], or [[1], [2]]")
    if len(rows) > MOST_ROWS or len(rows[0]) > MOST_COLUMNS:
        raise ValueError(f"a matrix is limited to {MOST_ROWS} rows and {MOST_COLUMNS} columns")
    for index, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ValueError(f"row {index} has {len(row)} entries, but row 1 has {len(rows[0])}")
    return [_vector(row) for row in rows]


def _decode_exact(target: Any, plain: Any) -> Any:
    if target is Fraction:
        return number(plain)
    if target == base.Vector:
        return np.array(_vector(plain), dtype=object)
    if target == base.Matrix:
        return np.array(_matrix(plain), dtype=object)
    raise NotImplementedError(f"givens cannot hold a {target}")


def _encode_as_written(value: Any) -> Any:
    if type(value) is Decimals and decimals_needed(value):
        return decimal(value)
    return _encode_exact(value)


def _encode_exact(value: Any) -> Any:
    if isinstance(value, Fraction):
        top, bottom = value.as_integer_ratio()
        return top if bottom == 1 else f"{top}/{bottom}"
    if isinstance(value, np.ndarray):
        return value.tolist()
    raise NotImplementedError(f"givens cannot hold a {type(value).__name__}")


def decode(plain: Any, target: type[T]) -> T:
    """Raises msgspec.ValidationError. Numbers and truth values may be written as text."""
    return msgspec.convert(plain, target, strict=False, dec_hook=_decode_exact)


def encode(given: msgspec.Struct, as_written: bool = True) -> dict[str, Any]:
    """To compare givens, set `as_written` to False: 2.2 and 11/5 then come out alike."""
    hook = _encode_as_written if as_written else _encode_exact
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(given, enc_hook=hook))
    return plain
