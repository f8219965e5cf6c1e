"""Whether true answers that form a curved set, as orthonormal bases do, pass near a typed one."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from grader.marking.flats import Flat
from grader.marking.ranges import Ranges
from grader.marking.tolerance import Floats

State = TypeVar("State")

_MOST_STEPS, _MOST_LIKE_MISSES = 14, 3
_WIDENINGS = 0.0, 1e-5, 0.003, 0.1
_MARGIN, _NOISE = 1e-6, 1e-13


def passes_through(
    ranges: Ranges,
    state: State,
    chart: Callable[[State], tuple[Floats, Floats]],
    moved: Callable[[State, Floats], State],
) -> bool:
    """`chart` gives a state's entries, and their slopes in the parameters that `moved` takes."""
    spans = ranges.hull[1] - ranges.hull[0]

    def find(low: Floats, high: Floats) -> Floats | None:
        """Newton's method, in which each step asks where the tangent flat meets the box."""
        current, missed = state, []
        for _ in range(_MOST_STEPS):
            point, slopes = chart(current)
            if not (np.isfinite(point).all() and np.isfinite(slopes).all()):
                return None
            noise = _NOISE * (np.abs(point) + np.abs(slopes).sum(axis=1))
            if (np.abs(point - point.clip(low, high)) <= 2 * noise + _MARGIN * (high - low)).all():
                return point
            step, miss = _step(point, slopes, low - noise, high + noise, spans)
            missed.append(miss)
            if miss and missed.count(miss) == _MOST_LIKE_MISSES:
                break
            current = moved(current, step)
        return None

    return ranges.search(find) is not None


def _step(
    point: Floats, slopes: Floats, low: Floats, high: Floats, spans: Floats
) -> tuple[Floats, float]:
    """A step along the tangent into the box or, as the set itself may yet curve into it, near.

    With it comes the share of the `spans` by which it misses.
    """
    size, count = slopes.shape
    tangent = Flat(np.arange(size), np.arange(size, size + count), slopes, point)
    start = np.append(point, [0] * count)
    for share in _WIDENINGS:
        least = np.append(low - share * spans, [-1] * count)
        most = np.append(high + share * spans, [1] * count)
        if (found := tangent.point_in(least, most, start)) is not None:
            return found[size:], share
    return tangent.nearest((least + most) / 2, most - least)[size:], 1.0
