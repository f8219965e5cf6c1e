"""Cases for membership, rank and bases: whole numbers, at most 6×6.

Outside the boundary group every pivot is a power of two whatever the order of the rows, so
elimination causes no rounding there. Inside it are dependent matrices on which the usual forms
of elimination leave a tiny number where a zero belongs, and one near miss, which a threshold of
0.01 takes for dependent.
"""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from .drawing import BOUNDARY, Array, Groups, split, with_disguises

_NEAR_MISS = "1 0 0 0; -6 1 0 0; 0 -6 1 0; 0 0 -6 1"
_HALVES = "2 1 3; 1 1 2; 1 0 1"  # dependent, which elimination in whole numbers gets wrong

# Multiples of a column of signs. No logic goes wrong on these alone, and they are many enough
# that a test for zero which is too tight fails one, whichever library does the rounding.
_SIGNS = [(1, 1, -1, 1, 1, -1)[:rows] for rows in (2, 3, 5, 6)]
_LONG_MULTIPLES = [
    "; ".join(f"{sign} {sign * factor}" for sign in signs)
    for signs in _SIGNS
    for factor in (277, 311, 359, 397)
]
_MANY_MULTIPLES = [
    "; ".join(" ".join(str(sign * factor) for factor in factors) for sign in signs)
    for signs in _SIGNS
    for factors in ((1, 11), (1, 5, -9), (1, -3, 7, 5, 3, -6))
]

# Each matrix is [A v].
_MEMBERSHIP = {
    "independent columns": [
        "2 4; 0 0",
        "2 0; 0 1",
        "1 2; -1 -2",
        "1 1; 1 1; 1 1",
        "0 0; 1 397",
        "1 300; 1 301",
        *_LONG_MULTIPLES,
        "0 0 0; 0 4 2; 2 0 -3",
        "1 0 3; 1 1 5; 0 1 2",
        _HALVES,
        "1 0 0 2; 1 1 0 -1; 1 1 1 3; 0 1 1 1; 0 0 1 4",
        "1 0 0 2; 1 1 0 -1; 1 1 1 3; 0 1 1 1; 0 0 1 3",
    ],
    "dependent columns": [
        "1 2 3; 1 2 3; 0 0 0",
        "1 2 3; 1 2 1; 0 0 0",
        "1 0 1 2; 1 1 0 3; 0 1 -1 1",
        "1 0 1 2; 1 1 0 3; 0 1 -1 2",
        "2 0 4 2; 2 2 4 6; 0 2 0 4",
        "1 2 0 1; 1 2 1 3; 0 0 1 2; 0 0 1 2",
        "1 2 0 1; 1 2 1 3; 0 0 1 2; 0 0 1 1",
    ],
    "zero columns and vectors": [
        "0 0",
        "0 0 0; 0 0 0",
        "0 1; 0 0",
        "2 0; 0 0",
        "0 0 3; 0 2 1",
        "0 0 0; 0 2 -3",
        "0 1 0 1; 0 1 1 3; 0 0 1 2; 0 1 0 1",
        "0 1 0 1; 0 1 1 3; 0 0 1 2; 0 1 0 2",
    ],
    "square and wide matrices": [
        "0 1 2; 2 0 -1",
        "1 2 3; 1 2 1",
        "1 0 1 3; 0 1 1 -2",
        "1 2 -1 1; 2 4 -2 1",
        "1 2 0 3; 1 2 1 1",
        "1 1 0 1 2; 1 1 1 0 5; 0 0 1 -1 3",
        "1 1 0 1 2; 1 1 1 0 5; 0 0 1 -1 2",
    ],
    BOUNDARY: [
        "3 1 2; 5 1 4; 5 2 3",
        "5 -1 6; -1 2 0; -2 4 0; 1 1 2",
        "7 5 1 4; 4 5 -3 3; 3 6 -6 3",
        "5 -2 -3 4; 5 2 2 8; -3 4 5 0; 0 1 2 2; 5 0 1 8",
        _NEAR_MISS,
        "3 1 2; 5 1 4; 5 2 4",
        "0 2 1; 0 0 0; 1 0 3",
        "7 8 5; 8 9 6; 6 7 5",
    ],
}

_RANK = {
    "independent columns": [
        "2",
        "0; -2",
        "0 -1; 2 0",
        "1 1; 1 0; 0 1",
        "0 1; 1 1; 1 0; 1 1",
        "1 0 0; 1 1 0; 1 1 1; 0 1 1; 0 0 1",
    ],
    "dependent columns": [
        "2 4; 0 0",
        *_MANY_MULTIPLES,
        "1 1; 1 1",
        "1 2; 1 2; -1 -2",
        "2 0 4; 2 2 4; 0 2 0",
        "1 2 0; 0 0 -1; 0 0 0",
        "1 0 1; 1 1 0; 0 1 -1",
        _HALVES,
        "1 2 0; 1 2 1; 0 0 1; 0 0 1",
        "1 0 1 0; 1 1 0 0; 0 1 -1 1; 0 0 0 1; 1 1 0 1",
    ],
    "zero rows and columns": [
        "0 2; 0 0",
        "0 0; 0 2; 0 0",
        "0 1 0; 0 0 -2; 0 0 0",
        "2 0; 4 0; -2 0",
        "0 1; 0 1; 0 -1",
        "0 1 0 0; 0 0 0 0; 0 1 0 1; 0 0 0 1",
    ],
    "wide matrices": [
        "0 -2 -4",
        "1 2 0; 0 0 2",
        "1 2 -1; 1 2 -1",
        "2 4 -2; 4 8 -4",
        "1 1 0 1; 1 1 1 0; 0 0 1 -1",
        "1 0 1 0 1; 1 1 0 0 1; 0 1 -1 1 1",
    ],
    BOUNDARY: [
        "1 3 7; 1 3 7; -1 -3 -7",
        "1 5 3; -1 -5 -3",
        "3 1 2; 5 1 4; 5 2 3",
        "5 -1 6; -1 2 0; -2 4 0; 1 1 2",
        "7 5 1 4; 4 5 -3 3; 3 6 -6 3",
        "-3 6 2 -8; 3 6 9 0; 2 2 4 2; 1 2 2 4",
        "2 0 -3 1 7 -5; 7 4 -8 9 9 5; 8 2 -3 3 5 9; 8 2 -1 1 -1 -5; 1 4 -5 9 0 8; 4 2 1 1 -7 -3",
        _NEAR_MISS,
        "7 8; 8 9; 6 7",
        "3 1 2; 5 1 4; 5 2 4",
    ],
}


def membership(rng: Random, boundary: bool) -> Groups:
    groups = _disguised(_MEMBERSHIP, rng, boundary)
    return {name: [split(member) for member in members] for name, members in groups.items()}


def matrices(rng: Random, boundary: bool) -> Groups:
    groups = _disguised(_RANK, rng, boundary)
    return {name: [(member,) for member in members] for name, members in groups.items()}


def _disguised(
    written: Mapping[str, Sequence[str]], rng: Random, boundary: bool
) -> dict[str, list[Array]]:
    def rescaled(A: Array) -> Array:
        # Scaling rows or changing signs would alter the choice of pivots and the residual.
        factors: Array = np.array(rng.choices((1.0, 2.0, 4.0), k=A.shape[1]))
        return A * factors

    wanted = {name: texts for name, texts in written.items() if boundary or name != BOUNDARY}
    groups = with_disguises(wanted, rescaled)
    for name, members in groups.items():
        if name != BOUNDARY:
            members.append(2 * members[-4])  # pivots other than 1 are not left to the draw
    return groups
