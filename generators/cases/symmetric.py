"""Cases for definiteness: nonzero matrices of whole numbers, at most 6×6.

Outside the boundary group a matrix is either far from singular or has a row of zeros that no
method can blur. Inside it, each singular matrix is one on which eigenvalues, Cholesky, minors
or elimination round to the wrong side of zero, and one definite matrix has an eigenvalue that a
threshold of 0.01 takes for zero.
"""

from random import Random

import numpy as np

from .drawing import BOUNDARY, Array, Groups, scalings, with_disguises

UNSYMMETRIC = "unsymmetric matrices"
_FAR_FROM_SINGULAR = 1e-6

_WRITTEN = {
    "1×1 and 2×2 matrices": [
        "2",
        "-3",
        "0 0; 0 -1",
        "1 2; 2 1",
        "2 -1; -1 2",
        "-2 1; 1 -2",
        "1 2; 2 5",
        "1 -3; -3 2",
    ],
    "misleading entries": [
        "1 0 0; 0 -1 0; 0 0 2",
        "2 -1 0; -1 2 -1; 0 -1 2",
        "3 -2 -2; -2 3 -2; -2 -2 3",
        "2 3 1; 3 2 1; 1 1 2",
        "1 -2 1; -2 5 -3; 1 -3 3",
        "3 2 1; 2 2 2; 1 2 2",
    ],
    "misleading determinants": [
        "-1 0; 0 -2",
        "1 2 2; 2 1 2; 2 2 1",
        "3 1 0; 1 -1 1; 0 1 -2",
        "2 0 0; 0 -1 0; 0 0 0",
        "2 -1 1; -1 1 -1; 1 -1 2",
        "1 -2 2; -2 1 -2; 2 -2 1",
    ],
    "large matrices": [
        "1 2 0 0; 2 1 0 0; 0 0 1 2; 0 0 2 1",
        "3 -1 -1 -2; -1 3 -1 -2; -1 -1 3 -2; -2 -2 -2 3",
        "3 -1 -2 -1 2; -1 3 2 -2 2; -2 2 3 2 1; -1 -2 2 3 -1; 2 2 1 -1 3",
        "3 2 2 2; 2 3 2 2; 2 2 3 2; 2 2 2 3",
        "2 -1 0 0 0; -1 2 -1 0 0; 0 -1 2 -1 0; 0 0 -1 2 -1; 0 0 0 -1 1",
        "2 1 0 0 0 1; 1 2 1 0 0 0; 0 1 2 1 0 0; 0 0 1 2 1 0; 0 0 0 1 2 1; 1 0 0 0 1 1",
    ],
    "zeros on the diagonal": [
        "1 0; 0 0",
        "0 1; 1 2",
        "0 1; 1 0",
        "2 0 0; 0 0 -1; 0 -1 0",
        "1 0 0; 0 0 0; 0 0 -1",
        "0 0 0; 0 2 0; 0 0 0",
        "0 0 0; 0 1 2; 0 2 1",
        "0 0 0; 0 2 -1; 0 -1 2",
        "2 1 0; 1 2 0; 0 0 0",
        "1 -1 0; -1 2 0; 0 0 1",
    ],
    BOUNDARY: [
        "1 3; 3 9",
        "2 2; 2 2",
        "1 -2 1; -2 4 -2; 1 -2 1",
        "5 1 2; 1 1 2; 2 2 4",
        "10 6 2; 6 10 6; 2 6 4",
        "10 6 1; 6 10 -5; 1 -5 5",
        "9 2 5 2; 2 6 2 2; 5 2 3 2; 2 2 2 6",
        "9 8 3 0; 8 9 0 -3; 3 0 5 4; 0 -3 4 5",
        "7 7 1 1 0; 7 9 0 2 -1; 1 0 1 0 1; 1 2 0 6 -3; 0 -1 1 -3 3",
        "1 -2 0 0 0; -2 5 -2 0 0; 0 -2 5 -2 0; 0 0 -2 5 -2; 0 0 0 -2 5",
        "5 -7 0; -7 10 0; 0 0 1",
        "3 5 0; 5 8 0; 0 0 1",
    ],
    UNSYMMETRIC: [
        "1 4; 0 1",
        "1 0; 4 1",
        "1 3; -3 1",
        "1 2; -2 0",
        "2 3 0; -1 2 4; 0 -2 2",
        "1 1 5; 0 2 1; 0 0 1",
    ],
}


def definite_or_not(rng: Random, boundary: bool, unsymmetric: bool) -> Groups:
    def congruent(Q: Array) -> Array:
        if np.linalg.eigvalsh(Q + Q.T)[0] < _FAR_FROM_SINGULAR:
            # Each x keeps its sign of xᵀQx, so code that tries random x has no luckier seed.
            return rng.choice((2, 4)) * Q
        factors = scalings(rng, len(Q), (1, 2, 3) if abs(Q).max() <= 3 else (1, 2))
        return factors[:, None] * Q * factors

    left_out = {BOUNDARY: not boundary, UNSYMMETRIC: not unsymmetric}
    wanted = {name: texts for name, texts in _WRITTEN.items() if not left_out.get(name)}
    groups = with_disguises(wanted, congruent)
    return {name: [(Q,) for Q in members] for name, members in groups.items()}


def every_class(rng: Random, boundary: bool, unsymmetric: bool) -> Groups:
    """The same matrices and the negatives of the fixed ones, which brings in all five classes."""
    groups = definite_or_not(rng, boundary, unsymmetric)
    for members in groups.values():
        members += [(np.subtract(0, Q),) for (Q,) in members[:-2]]
    return groups
