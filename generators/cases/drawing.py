"""Writing and drawing the arrays that cases are made of."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[np.floating[Any]]]
Groups = dict[str, list[tuple[Array, ...]]]

BOUNDARY = "rounding at the boundary"

_TENTHS = [tenths / 10 for tenths in range(-50, 51) if tenths]


def matrix(text: str) -> Array:
    """The matrix written as "1 2; 3 4"."""
    return np.array([row.split() for row in text.split(";")], dtype=float)


def split(augmented: Array) -> tuple[Array, Array]:
    """All the columns but the last, and the last."""
    return augmented[:, :-1], augmented[:, -1]


def decimals(rng: Random, *shape: int) -> Array:
    """Nonzero entries from -5 to 5 with one decimal, so that code for whole numbers fails."""
    count = shape[0] * (shape[1] if len(shape) > 1 else 1)
    return np.array(rng.choices(_TENTHS, k=count)).reshape(shape)


def well_conditioned(rng: Random, rows: int, columns: int) -> Array:
    while True:
        A = decimals(rng, rows, columns)
        s = np.linalg.svd(A, compute_uv=False)
        if s[0] < 10 * s[-1]:
            return A


def scalings(rng: Random, count: int, sizes: Sequence[int] = (1, 2)) -> Array:
    """Factors for rows or columns. Signs and powers of two cause no rounding."""
    return np.array(rng.choices([*sizes, *(-size for size in sizes)], k=count), dtype=float)


def with_disguises(
    written: Mapping[str, Sequence[str]], disguise: Callable[[Array], Array]
) -> dict[str, list[Array]]:
    """Each group's matrices, then a disguise of each of its last two, whose verdicts differ.

    A disguise keeps the verdict and the pattern of zeros, so a bug treats it as the original.
    """
    groups = {name: [matrix(text) for text in texts] for name, texts in written.items()}
    for members in groups.values():
        members += [disguise(member) + 0.0 for member in members[-2:]]  # adding 0 clears -0.0
    return groups
