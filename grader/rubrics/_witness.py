"""Whether a typed vector shows that a matrix is not positive definite."""

from fractions import Fraction

import numpy as np

from grader.generators import exact
from grader.marking import properties
from grader.marking.tolerance import Floats
from grader.model.problems import Tolerance

_SWEEPS = 40


def value_at(Q: exact.Array, x: exact.Array) -> Fraction:
    return exact.dot(x, exact.product(Q, x))


def rounds_a_witness(Q: exact.Array, x: Floats, tolerance: Tolerance | None) -> bool:
    """Whether a nonzero x has xᵀQx ≤ 0, or is such a vector rounded."""
    if value_at(Q, exact.array(x)) <= 0:
        return True
    if properties.is_small_and_whole(x):
        return False
    Q = Q / abs(Q).max()
    if not exact.det(Q) and properties.in_null_space(Q, x, tolerance):
        return True
    scaled, slack = properties.direction(x, tolerance)
    lowest = _descend(exact.floats(Q), scaled, np.where(x == 0, 0, np.minimum(slack, 0.5)))
    return value_at(Q, exact.array(lowest)) <= 0


def _descend(Q: Floats, start: Floats, slack: Floats) -> Floats:
    """A point within `slack` of `start` where the form is low, found one entry at a time."""
    x, low, high = start.copy(), start - slack, start + slack
    for _ in range(_SWEEPS):
        before = x.copy()
        for i, row in enumerate(Q):
            pull = row @ x - row[i] * x[i]
            if row[i] > 0:
                x[i] = min(max(-pull / row[i], low[i]), high[i])
            else:
                x[i] = high[i] if row[i] * start[i] + pull < 0 else low[i]
        if (x == before).all():
            break
    return x
