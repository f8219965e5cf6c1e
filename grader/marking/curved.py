"""Whether true answers that form a curved set, as orthonormal bases do, pass near a typed one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grader.marking.flats import Flat
from grader.marking.ranges import Ranges
from grader.marking.tolerance import Floats

_MOST_STEPS, _NARROWING = 14, 8
_SETTLED = 1e-8  # a miss, as a share of the curvature over the box
_NOISE = 1e-14  # of an equation, as a share of its terms


class Products(NamedTuple):
    """The equations x[left[i]] @ x[right[i]] = targets[i]."""

    left: np.ndarray
    right: np.ndarray
    targets: Floats

    def at(self, x: Floats) -> Floats:
        return np.asarray((x[self.left] * x[self.right]).sum(axis=1))

    def slopes(self, x: Floats) -> Floats:
        slopes, rows = np.zeros((len(self.left), len(x))), np.arange(len(self.left))[:, None]
        slopes[rows, self.left] += x[self.right]
        slopes[rows, self.right] += x[self.left]
        return slopes


def passes_through(ranges: Ranges, spaces: Sequence[Flat], products: Products) -> bool:
    """Whether the ranges hold vectors, one from each subspace in turn, with these products.

    The entries themselves are the unknowns, so that the smallest is as precise as the largest.
    """
    joined = Flat.joined(spaces)

    def find(low: Floats, high: Floats) -> Floats | None:
        """Newton's method. Over the box, the tangent at its middle errs by at most `bend`."""
        point, start = (low + high) / 2, ranges.typed
        bend = products.at((high - low) / 2)
        noise = _NOISE * products.at(np.abs(point))
        if not np.isfinite(bend + noise).all():
            return None
        flat = joined.precise_enough(point, high - low)
        goal = _SETTLED * bend + noise
        for step in range(_MOST_STEPS):
            tangent = flat.with_values(
                products.slopes(point), -products.at(point) - products.targets
            )
            for miss in (0 * bend, bend / _NARROWING**step):
                ends = np.append(low, -miss - noise), np.append(high, miss + noise)
                if (found := tangent.point_in(*ends, np.append(start, 0 * miss))) is not None:
                    break
            else:
                break
            start = found[: len(low)].clip(low, high)
            is_true = (miss + products.at(np.abs(start - point)) <= goal).all()
            if is_true or not ranges.hold(start).all():
                return start
            point = start
        # A later failure proves nothing of a box that spans several pieces, so have it divided.
        is_one_piece = ((ranges.lows <= low) & (high <= ranges.highs)).any(axis=0)
        return np.where(is_one_piece, point, np.nan) if step and not is_one_piece.all() else None

    return ranges.search(find) is not None
