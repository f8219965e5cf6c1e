"""What a step will cost, reckoned from sizes alone, so that every machine decides alike.

A unit is about a microsecond. A step too dear in exact arithmetic is done in floats.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from grader.expressions import values
from grader.expressions.draws import DRAWS
from grader.expressions.functions import MATRICES
from grader.expressions.roots import ExactRoot
from grader.generators import exact

MOST_WORK = 600_000
DEAREST_EXACT_STEP = 150_000
MOST_BITS = 8_000  # Python prints whole numbers of up to 14,000 bits
_BITS_OF_ANY_FLOAT = 1000

# These only move entries about, so they never need floats.
_MOVES = {"T", "index", "slice", "list", "len", "shape", "array", "not"}
_MOVES |= {"hstack", "vstack", "column_stack", "denominator", *DRAWS}
_BUILDS = {"eye", "diag", "zeros", "ones", "arange"}
_SPECTRAL = {"eigenvalues", "eigenvectors", "singular_values", "low_rank", "cond"}
_WIDE_RESULTS = {"projector": 0, "null_space": -1}  # square, in this axis of the argument
_ROOT = 150  # taking the squares out of a radicand


def bits(value: Any) -> int:
    """The length of the whole numbers that stand over the value's common denominator."""
    if not isinstance(value, np.ndarray):
        if isinstance(value, ExactRoot):
            return bits(value.coefficient) + bits(value.rational) + value.radicand.bit_length()
        is_exact = isinstance(value, Fraction)
        return int(value.numerator.bit_length() + value.denominator.bit_length()) if is_exact else 0
    if value.dtype != object or not value.size:
        return 0
    flat = value.ravel().tolist()
    try:
        tops, bottoms = list(map(exact.top_of, flat)), set(map(exact.bottom_of, flat))
    except AttributeError:
        return 2 * max(map(bits, value.flat)) + 200  # a root costs as much as a long number
    common = 1
    for bottom in bottoms:
        common = math.lcm(common, bottom)
        if common.bit_length() > MOST_BITS:
            break
    return int(max(max(tops), -min(tops))).bit_length() + common.bit_length()


def needs_floats(value: Any, length: int) -> bool:
    """Whether it is too long to keep exact, or too small to print. If too large, this overflows."""
    if not _BITS_OF_ANY_FLOAT < length <= MOST_BITS:
        return length > MOST_BITS
    return int(np.count_nonzero(values.as_floats(value))) < sum(map(bool, values.entries(value)))


def _size(value: Any) -> int:
    if isinstance(value, tuple):
        return sum(map(_size, value))
    return value.size if isinstance(value, np.ndarray) else 1


class _Job(NamedTuple):
    read: int  # entries
    made: int = 0
    multiplications: int = 0
    growth: int = 1  # how many times longer the numbers get


def _job(op: str, args: Sequence[Any]) -> _Job:
    read = sum(map(_size, args))
    if op == "norm" and len(args) > 1 and isinstance(args[1], Fraction) and np.ndim(args[0]) == 2:
        return _job("singular_values", args[:1])
    first = values.shape(args[0]) if args else ()
    if op in ("@", "inner", "outer") and first and (second := values.shape(args[1])):
        inner = max(first[-1], 1) if op != "outer" else 1
        count = math.prod(first) * math.prod(second) // inner
        return _Job(read, count // inner, count)
    if op in MATRICES and first:
        order = min(first) if len(first) == 2 else 1
        made = first[_WIDE_RESULTS[op]] ** 2 if op in _WIDE_RESULTS else read
        return _Job(read, made, 5 * read * order, 64 if op == "matrix_power" else 2 * order)
    if op in ("**", "^", "vander") and isinstance(args[1], Fraction | np.ndarray):
        growth = min(abs(int(args[1])), 64) + 1 if isinstance(args[1], Fraction) else 64
        return _Job(read, read * growth if op == "vander" else 0, read, growth)
    return _Job(read)


def estimate(op: str, args: Sequence[Any], length: int) -> tuple[float, bool]:
    """The cost of a step on numbers of `length` bits, and whether it may be exact."""
    read, made, count, growth = _job(op, args)
    if op in _MOVES or op in _BUILDS:
        return 10 + read / 8, True
    in_floats = 20 + read / (2 if length else 50) + made / 50
    in_floats += count / (600 if op in MATRICES else 3000)
    if not length:
        return in_floats, True
    longest = length * growth
    per_entry = 2 + longest / 100 + (longest / 600) ** 2
    if op in ("sqrt", "orthonormal") or (op in ("**", "^") and not values.is_whole(args[1])):
        per_entry += _ROOT
    per_product = 0.08 * (1 + (longest / 150) ** 1.6)
    if op in ("gram_schmidt", "orthonormal", "definiteness") or (op == "@" and length > 200):
        per_product = per_entry / 2  # these work on fractions, not on whole numbers
    if op in _SPECTRAL:
        count *= growth // 2  # an elimination for each eigenvalue
    exactly = 20 + (read + made) * per_entry + count * per_product
    if exactly <= DEAREST_EXACT_STEP and longest <= 4 * MOST_BITS:
        return exactly, True
    return in_floats, False
