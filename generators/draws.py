"""Random vectors and matrices with numbers fit for their purpose."""

import math
from fractions import Fraction
from operator import mul
from random import Random
from typing import Any

import numpy as np

from . import exact
from .exact import Array

LARGEST_GIVEN = 12
LARGEST_SOLUTION_DENOMINATOR = 12
LARGEST_INVERSE_DENOMINATOR = 30


def integers(rng: Random, bound: int, *shape: int) -> Array:
    """Whole numbers from −bound to bound."""
    entries = rng.choices(range(-bound, bound + 1), k=math.prod(shape))
    return exact.array(entries).reshape(shape)


def nonzero(rng: Random, bound: int, length: int) -> Array:
    """A vector of whole numbers up to `bound` in size, none of them zero."""
    return exact.array([rng.choice((-1, 1)) * rng.randint(1, bound) for _ in range(length)])


def orthogonal_to(rng: Random, bound: int, vector: Array) -> Array:
    """Whole numbers up to `bound` in size, orthogonal to a small whole `vector`; may be zero."""
    return exact.array(orthogonal_integers(rng, bound, [int(entry) for entry in vector]))


def orthogonal_integers(rng: Random, bound: int, weights: list[int]) -> list[int]:
    random, count = rng.random, 2.0 * bound + 1  # the draws of `rng.choices`, at half its cost
    while sum(map(mul, entries := [int(random() * count) - bound for _ in weights], weights)):
        pass
    return entries


def with_dependent_columns(rng: Random, independent: Array, cols: int) -> Array:
    """`cols` columns in random order, with the same span as those of `independent`."""
    columns = list(independent.T)
    rank = len(columns)
    while len(columns) < cols:
        weights = nonzero(rng, 2, rank) if rank <= 2 else integers(rng, 1, rank)
        if any(weights):
            columns.append(independent @ weights)
    rng.shuffle(columns)
    return np.column_stack(columns)


def measurements(rng: Random, spread: float, decimals: int, *shape: int) -> Array:
    """Normally distributed numbers around 0, rounded as an instrument would show them."""
    scale = 10**decimals
    count = math.prod(shape)
    entries = [Fraction(round(rng.gauss(0, spread) * scale), scale) for _ in range(count)]
    return np.array(entries, dtype=object).reshape(shape)


def rounded(entries: Array, decimals: int) -> Array:
    return exact.array([round(entry, decimals) for entry in entries.flat]).reshape(entries.shape)


def small(*arrays: Any, bound: int = LARGEST_GIVEN) -> bool:
    """Whether every entry is a whole number up to `bound` in size."""
    return all(
        entry.denominator == 1 and abs(entry.numerator) <= bound
        for entries in arrays
        for entry in np.ravel(entries).tolist()
    )


def is_diagonal(matrix: Array) -> bool:
    return bool(np.count_nonzero(matrix) == np.count_nonzero(matrix.diagonal()))
