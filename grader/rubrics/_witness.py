"""Whether a typed vector shows that a matrix is not positive definite."""

from fractions import Fraction

import numpy as np

from grader.generators import exact
from grader.marking.ranges import Ranges
from grader.marking.tolerance import Floats
from grader.model.problems import Tolerance

_SWEEPS = 40


def value_at(Q: exact.Array, x: exact.Array) -> Fraction:
    return exact.dot(x, exact.product(Q, x))


def rounds_a_witness(Q: exact.Array, x: Floats, tolerance: Tolerance | None) -> bool:
    """Whether the form is 0 or less somewhere within the tolerance of a nonzero x."""
    if value_at(Q, exact.array(x)) <= 0:
        return True
    form, size = exact.floats(Q / abs(Q).max()), np.abs(x).max()

    def find(low: Floats, high: Floats) -> Floats | None:
        for point in _low_points(form, low / size, high / size):
            if value_at(Q, exact.array(point)) <= 0:
                return np.asarray(point * size)
        return None

    return Ranges.of_direction(x, tolerance).search(find) is not None


def _low_points(Q: Floats, low: Floats, high: Floats) -> list[Floats]:
    """Local minima in the box, from its middle and from the corners where Q curves down most."""
    middle, reach = (low + high) / 2, (high - low) / 2
    slope, bend = reach * (Q @ middle), Q * np.outer(reach, reach)
    if middle @ Q @ middle > 1.001 * (2 * np.abs(slope).sum() + np.abs(bend).sum()):
        return []
    corner = np.sign(np.linalg.eigh(bend)[1][:, 0])
    return [middle + reach * _descend(bend, slope, side * corner) for side in (0, 1, -1)]


def _descend(Q: Floats, slope: Floats, y: Floats) -> Floats:
    """Lowers yᵀQy + 2·slopeᵀy in the unit cube: entry by entry, then over the face reached."""

    def value(point: Floats) -> float:
        return float(point @ (Q @ point + 2 * slope))

    for _ in range(_SWEEPS):
        before = value(y)
        for i, row in enumerate(Q):
            pull = row @ y - row[i] * y[i] + slope[i]
            y[i] = min(max(-pull / row[i], -1), 1) if row[i] > 0 else np.copysign(1, -pull)
        if (free := np.abs(y) < 1).any():
            step = np.zeros_like(y)
            step[free] = np.linalg.lstsq(Q[np.ix_(free, free)], -(Q @ y + slope)[free])[0]
            room = (1 - y * np.sign(step)) / np.abs(step).clip(min=1e-300)
            y = min(y, (y + step * min(room[step != 0].min(initial=1), 1)).clip(-1, 1), key=value)
        if value(y) >= before:
            break
    return y
