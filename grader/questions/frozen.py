"""The values of expressions as plain data, for a release to keep."""

import re
from fractions import Fraction
from typing import Any

import numpy as np

from grader.expressions import as_value
from grader.generators import exact
from grader.model.numerals import Decimals, decimal, decimals_needed

_RATIONAL = re.compile(r"-?\d+([/.]\d+)?")
_LARGEST_PLAIN = 2**53  # past it, a reader of JSON may round


def freeze(value: Any) -> Any:
    if isinstance(value, Decimals):
        return decimal(value)
    if isinstance(value, Fraction):
        is_plain = value.denominator == 1 and abs(value.numerator) < _LARGEST_PLAIN
        return value.numerator if is_plain else str(value)
    if isinstance(value, np.ndarray):
        value = value.astype(int) if value.dtype == bool else value
        return freeze(value.tolist())
    if isinstance(value, list | tuple):
        return [freeze(item) for item in value]
    if isinstance(value, exact.Surd):
        return {
            "plus": str(value.rational),
            "times": str(value.coefficient),
            "root": value.radicand,
        }
    if isinstance(value, float) and not np.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, str) and _RATIONAL.fullmatch(value):
        return {"text": value}
    return value


def in_decimals(value: Any) -> Any:
    """For showing, where decimals can write it. Expressions take only plain fractions."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        return np.frompyfunc(in_decimals, 1, 1)(value)
    return Decimals(value) if isinstance(value, Fraction) and decimals_needed(value) else value


def thaw(plain: Any) -> Any:
    return as_value(_thawed(plain))


def _thawed(plain: Any) -> Any:
    match plain:
        case list():
            return [_thawed(item) for item in plain]
        case str() if _RATIONAL.fullmatch(plain):
            return Fraction(plain)
        case {"root": radicand}:
            return exact.Surd(Fraction(plain["times"]), radicand, Fraction(plain["plus"]))
        case {"float": text}:
            return float(text)
        case {"text": text}:
            return text
    return plain
