"""The values of the symbols at which formulas are compared. They depend on the symbols alone.

Students' files hold digests of values at these points, so a change to them is one of format.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from random import Random
from typing import Any

import numpy as np

from grader.expressions.formulas.symbols import ONE, Symbol, size_letters
from grader.generators import exact

Point = dict[str, Any]  # with the value of each letter for a size

_PRIME = 10_007  # entries have it below, so that a chance zero or coincidence is very rare
_SMALL_CASES = 40


@lru_cache(maxsize=256)
def _size_choices(symbols: tuple[Symbol, ...]) -> list[dict[str, int]]:
    """Different letters get different sizes, in every order that the properties allow."""
    letters = size_letters(symbols)
    fixed = {int(size) for symbol in symbols for size in symbol.shape if size.isdigit()}
    allowed = []
    for candidates in (sorted(set(range(2, 13)) - fixed)[: len(letters) + 2], range(2, 13)):
        for chosen in permutations(candidates, len(letters)):
            sizes = dict(zip(letters, chosen, strict=True))
            tall = [s.shape for s in symbols if any(p.endswith("columns") for p in s.properties)]
            if all(int(sizes.get(m, m)) >= int(sizes.get(n, n)) for m, n in tall):
                allowed.append(sizes)
        if allowed:
            return sorted(allowed, key=lambda sizes: sum(sizes.values()))
    raise ValueError("no sizes give all of these matrices independent columns")


@lru_cache(maxsize=2048)
def point(symbols: tuple[Symbol, ...], index: int) -> Point:
    """Every fourth is of a larger scale, and each number takes both signs in the first two."""
    choices = _size_choices(symbols)
    order = Random(len(choices)).sample(choices, len(choices))
    rng, reach = Random(index), _PRIME * (20 if index % 4 == 3 else 2)

    def entry() -> Fraction:
        return Fraction(rng.randint(-reach, reach) or 1, _PRIME)

    values = _values(symbols, order[index % len(order)], entry)
    for symbol in symbols:
        if index < 2 and not symbol.shape.axes and not symbol.properties:
            values[symbol.name] = (-1) ** index * abs(values[symbol.name])
    return values


def small_cases(symbols: tuple[Symbol, ...]) -> Iterator[Point]:
    """Points that can be checked by hand, the smallest first."""
    choices, rng = _size_choices(symbols), Random(0)
    for index in range(_SMALL_CASES):
        entries = (1, 2, 0, 1, 3) if index % 4 < 2 else (-2, -1, 1, 2, 3)

        def entry(entries: tuple[int, ...] = entries) -> Fraction:
            return Fraction(rng.choice(entries))

        yield _values(symbols, choices[index // 4 % len(choices)], entry)


def _values(
    symbols: tuple[Symbol, ...], sizes: dict[str, int], entry: Callable[[], Fraction]
) -> Point:
    values: Point = {letter: Fraction(size) for letter, size in sizes.items()}
    for symbol in symbols:
        shape = [int(sizes.get(size, size)) for size in symbol.shape if size != ONE]
        while (value := _value(shape, symbol.properties, entry)) is None:
            pass
        values[symbol.name] = value
    return values


def _value(shape: list[int], properties: tuple[str, ...], entry: Callable[[], Fraction]) -> Any:
    """None if it has to be drawn again."""
    array = np.array([entry() for _ in range(math.prod(shape))], dtype=object).reshape(shape)
    if not array.any():
        return None
    if "positive" in properties:
        array = np.asarray(abs(array) + (array == 0) * Fraction(1))
    if "positive_definite" in properties:
        return exact.product(array.T, array) + exact.identity(len(array))
    if "symmetric" in properties:
        return np.where(np.tri(len(array), dtype=bool), array, array.T)
    if "independent_columns" in properties and exact.rank(array) < shape[1]:
        return None
    if "unit" in properties:
        return _reflection(array)[:, 0]
    if "orthonormal_columns" in properties:
        frame = exact.identity(shape[0])
        for column in array.T:
            frame = exact.product(frame, _reflection(column)) if column.any() else frame
        return frame[:, : shape[1]] * (1 if array[0, 0] > 0 else -1)
    return array if shape else array.item()


def _reflection(normal: exact.Array) -> exact.Array:
    mirror: exact.Array = exact.identity(len(normal)) - 2 * np.outer(normal, normal) / (
        normal @ normal
    )
    return mirror
