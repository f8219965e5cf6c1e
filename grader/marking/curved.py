"""Whether true answers that form a curved set, as orthonormal bases do, pass near a typed one."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from grader.marking.flats import Flat
from grader.marking.ranges import Ranges
from grader.marking.tolerance import Floats

State = TypeVar("State")

_MOST_STEPS, _MOST_LIKE_MISSES = 20, 4
_WIDENINGS = 0.0, 1e-8, 1e-5, 0.003, 0.1
_MARGIN, _NOISE = 1e-6, 1e-13


def passes_through(
    ranges: Ranges,
    state: State,
    chart: Callable[[State], tuple[Floats, Floats, Floats]],
    moved: Callable[[State, Floats], State],
) -> bool:
    """`chart` gives a state's entries, the size of the terms that each was summed from, and their
    slopes in the parameters that `moved` takes."""
    spans = ranges.hull[1] - ranges.hull[0]

    def find(low: Floats, high: Floats) -> Floats | None:
        """Newton's method, in which each step asks where the tangent flat meets the box."""
        current = state
        missed: list[float] = []
        for _ in range(_MOST_STEPS):
            point, terms, slopes = chart(current)
            if not (np.isfinite(point).all() and np.isfinite(slopes).all()):
                return None
            noise = _NOISE * terms
            if (np.abs(point - point.clip(low, high)) <= 2 * noise + _MARGIN * (high - low)).all():
                return point
            # Steps into a wider box may come to rest there; one to the middle starts afresh.
            is_stuck = len(missed) > 1 and missed[-1] == missed[-2] > 0
            shares = (0.0,) if is_stuck else _WIDENINGS
            step, miss = _step(point, slopes, low - noise, high + noise, spans, shares)
            missed.append(miss)
            if miss and missed.count(miss) == _MOST_LIKE_MISSES:
                break
            current = moved(current, step)
        # A near miss proves nothing of a box that spans several pieces, so have it divided.
        middle = (low + high) / 2
        return middle if min(missed) < 1 and not ranges.hold(middle).all() else None

    return ranges.search(find) is not None


def _step(
    point: Floats,
    slopes: Floats,
    low: Floats,
    high: Floats,
    spans: Floats,
    shares: tuple[float, ...],
) -> tuple[Floats, float]:
    """A step along the tangent into the box or, as the set itself may yet curve into it, near.

    With it comes the share of the `spans` by which it misses.
    """
    size, count = slopes.shape
    tangent = Flat(np.arange(size), np.arange(size, size + count), slopes, point)
    start = np.append(point, [0] * count)
    for share in shares:
        least = np.append(low - share * spans, [-1] * count)
        most = np.append(high + share * spans, [1] * count)
        if (found := tangent.point_in(least, most, start)) is not None:
            return found[size:], share
    return tangent.nearest((least + most) / 2, most - least)[size:], 1.0
