"""Small independent vectors, which the subspace types build their givens from."""

from random import Random

import numpy as np

from . import draws, exact
from .exact import Array


def independent_columns(rng: Random, bound: int, rows: int, cols: int) -> Array | None:
    """Whole numbers with no zero row and no column along an axis, or None for an unlucky draw."""
    columns = draws.integers(rng, bound, rows, cols)
    plain = not all(map(any, columns)) or min(map(np.count_nonzero, columns.T)) < 2
    return None if plain or exact.rank(columns) < cols else columns
