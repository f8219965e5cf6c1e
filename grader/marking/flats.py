"""Whether a flat, the solutions of some linear equations, passes through a box."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.generators import exact
from grader.marking.ranges import Ranges
from grader.marking.tolerance import Floats

_NOISE, _CANCELLED = 1e-14, 1e-13  # shares of the terms that a sum is made of
_HARMLESS = 1e-5  # noise, as a share of the narrowest range that it is added to
_WELL_SCALED = 1e7  # the largest entry, over the narrowest range
_FAR = 1e100  # stands for an infinite bound
_MOST_SLOPES_IN_FRACTIONS, _MOST_SLOPES_UNCENTRED = 2500, 100
_GREEDY_STEPS, _MOST_STEPS = 300, 3000

_fractions: Any = np.frompyfunc(Fraction, 1, 1)


@dataclass(frozen=True)
class Flat:
    """The x with x[bound] = offsets + slopes @ x[free], in Fractions or in floats.

    Coordinates beyond those of a box are held to 0.
    """

    bound: np.ndarray
    free: np.ndarray
    slopes: exact.Array
    offsets: exact.Array

    @classmethod
    def solving(cls, matrix: exact.Array, target: exact.Array) -> "Flat | None":
        """The solutions of `matrix @ x = target`. None if exact equations have none."""
        if matrix.dtype != object:
            return cls.graph(matrix, -target)
        solution = exact.solve(matrix, target)
        return None if solution is None else cls.orthogonal_to(matrix).through(solution)

    @classmethod
    def graph(cls, slopes: Floats, offsets: Floats) -> "Flat":
        """The points (x, offsets + slopes @ x)."""
        height, width = slopes.shape
        return cls(np.arange(width, width + height), np.arange(width), slopes, offsets)

    @classmethod
    def orthogonal_to(cls, rows: exact.Array) -> "Flat":
        pivots, others, entries = _echelon(rows)
        return cls(pivots, others, -entries, exact.array([0] * len(pivots)))

    @classmethod
    def spanned_by(cls, rows: exact.Array) -> "Flat":
        pivots, others, entries = _echelon(rows)
        return cls(others, pivots, entries.T, exact.array([0] * len(others)))

    @classmethod
    def joined(cls, flats: Sequence["Flat"]) -> "Flat":
        """A point of each, one after another. It is exact if it is small enough to gain by that."""
        heights, widths = np.transpose([flat.slopes.shape for flat in flats])
        is_exact = heights.sum() * widths.sum() <= _MOST_SLOPES_IN_FRACTIONS
        slopes = np.zeros((heights.sum(), widths.sum()), object if is_exact else float)
        bound, free, offsets, row, column = [], [], [], 0, 0
        for flat, height, width in zip(flats, heights, widths, strict=True):
            block, shift = (flat.slopes, flat.offsets) if is_exact else flat._floats[:2]
            slopes[row : row + height, column : column + width] = block
            bound.append(flat.bound + row + column)
            free.append(flat.free + row + column)
            offsets.append(shift)
            row, column = row + height, column + width
        return cls(np.concatenate(bound), np.concatenate(free), slopes, np.concatenate(offsets))

    def with_values(self, slopes: Floats, offsets: Floats) -> "Flat":
        """Of a flat through the origin: its points x, each followed by offsets + slopes @ x."""
        times: Any = np.matmul
        if self.slopes.dtype == object:
            times, slopes, offsets = exact.product, _fractions(slopes), _fractions(offsets)
        rows = slopes[:, self.free] + times(slopes[:, self.bound], self.slopes)
        bound = np.append(self.bound, slopes.shape[1] + np.arange(len(slopes)))
        return Flat(
            bound, self.free, np.vstack([self.slopes, rows]), np.append(self.offsets, offsets)
        )

    def through(self, point: exact.Array) -> "Flat":
        """The parallel flat that holds an exact point."""
        return replace(
            self, offsets=point[self.bound] - exact.product(self.slopes, point[self.free])
        )

    @cached_property
    def _floats(self) -> tuple[Floats, Floats, Floats]:
        slopes = exact.floats(self.slopes)
        return slopes, exact.floats(self.offsets), np.abs(slopes)

    def precise_enough(self, point: Floats, widths: Floats) -> "Flat":
        """In floats, which are a hundred times faster, unless this box is badly scaled."""
        slopes, offsets, steepness = self._floats
        noise = _NOISE * (steepness @ np.abs(point[self.free]) + np.abs(offsets))
        narrowest = widths.min(where=widths > 0, initial=np.inf)
        if np.abs(point).max() > _WELL_SCALED * narrowest or self._needs_fractions(noise, widths):
            return self
        return Flat(self.bound, self.free, slopes, offsets)

    def gaps(self, point: Floats, slack: float) -> tuple[Floats, Floats]:
        """How far each bound coordinate is off, and how far that much slack could move it."""
        slopes, offsets, steepness = self._floats
        gaps = np.abs(point[self.bound] - offsets - slopes @ point[self.free])
        return gaps, slack * (1 + steepness.sum(axis=1))

    def point_among(self, ranges: Ranges, start: Floats | None = None) -> Floats | None:
        """A point of the flat that the typed numbers may stand for."""
        origin = ranges.typed if start is None else start
        return ranges.search(lambda low, high: self.point_in(low, high, origin))

    def point_in(self, low: Floats, high: Floats, start: Floats) -> Floats | None:
        """A point of the flat with low ≤ x ≤ high, which is looked for from `start`."""
        size = len(low)
        if hidden := len(self.bound) + len(self.free) - size:
            low, high, start = (np.append(ends, np.zeros(hidden)) for ends in (low, high, start))
        low, high = np.maximum(low, -1e308), np.minimum(high, 1e308)
        x = np.minimum(np.maximum(start, low), high)
        slopes, offsets, steepness = self._floats
        noise = _NOISE * (steepness @ np.abs(x[self.free]) + np.abs(offsets))
        if self._needs_fractions(noise, high - low):
            slopes, offsets = self.slopes, self.offsets
            x, low, high = _fractions(x), _fractions(low), _fractions(high)
        elif np.isfinite(noise).all():
            reach = _FAR * (1 + np.abs(x))
            low, high = np.maximum(low, x - reach), np.minimum(high, x + reach)
            low[self.bound] -= noise
            high[self.bound] += noise
            if slopes.size > _MOST_SLOPES_UNCENTRED:
                x = self.nearest(x, high - low).clip(low, high)
        else:
            return None
        x[self.bound] = offsets + slopes @ x[self.free]
        found = _simplex(slopes, self.bound.copy(), self.free.copy(), x, low, high)
        return exact.floats(x[:size]) if found else None

    def _needs_fractions(self, noise: Floats, widths: Floats) -> bool:
        """Whether, as on badly scaled data, the noise of a large term could hide a small one."""
        if self.slopes.dtype != object or self.slopes.size > _MOST_SLOPES_IN_FRACTIONS:
            return False
        room = np.column_stack([self._floats[2] * widths[self.free], widths[self.bound]])
        least = room.min(axis=1, where=room > 0, initial=np.inf)
        return not (noise <= _HARMLESS * np.where(least < np.inf, least, 0)).all()

    def nearest(self, point: Floats, units: Floats) -> Floats:
        """The point of the flat that is nearest, with each coordinate measured in its own unit."""
        slopes, offsets, steepness = self._floats
        x, across = point.copy(), units[self.free].clip(max=1e6 * (1 + np.abs(point).max()))
        along = np.maximum(units[self.bound], 1e-8 * (steepness @ across)).clip(min=1e-300)
        gaps = (x[self.bound] - offsets - slopes @ x[self.free]) / along
        U, sizes, V = np.linalg.svd(slopes * across / along[:, None], full_matrices=False)
        x[self.free] += across * ((gaps @ U * sizes / (1 + sizes**2)) @ V)
        x[self.bound] = offsets + slopes @ x[self.free]
        return x


def _echelon(rows: exact.Array) -> tuple[np.ndarray, np.ndarray, exact.Array]:
    """The pivot columns, the others, and what the reduced form holds in those others."""
    reduced, pivots = exact.rref(rows)
    others = np.delete(np.arange(rows.shape[1]), pivots)
    return np.array(pivots, dtype=int), others, reduced[: len(pivots), others]


def _simplex(slopes: Any, bound: np.ndarray, free: np.ndarray, x: Any, low: Any, high: Any) -> bool:
    """Move x into the box, if it can be. The free coordinates start inside it, and stay there.

    Each step sets one stray coordinate on its bound and frees it, in exchange for another. If
    all the free ones together cannot bring a stray one back, no point exists.
    """
    for step in range(_MOST_STEPS):
        wanted = np.minimum(np.maximum(x, low), high)
        misses = (wanted - x)[bound]
        stray = misses.nonzero()[0]
        if not len(stray):
            return True
        pulls = slopes[stray] / misses[stray, None]
        # The share of each miss that each free coordinate can make up.
        shares = np.maximum(pulls * (high - x)[free], pulls * (low - x)[free])
        totals = shares.sum(axis=1)
        if not (totals >= 1).all():
            return False
        if step < _GREEDY_STEPS:
            chosen = totals.argmin()
            column = shares[chosen].argmax()
        else:  # Bland's rule, which cannot go round in a circle
            chosen = bound[stray].argmin()
            helps = shares[chosen] * 10**9 > totals[chosen]
            column = np.where(helps, free, len(x)).argmin()
        row = stray[chosen]
        move = misses[row] / slopes[row, column]
        x[free[column]] += move
        x[bound] += slopes[:, column] * move
        x[bound[row]] = wanted[bound[row]]
        slopes = _exchanged(slopes, row, column)
        bound[row], free[column] = free[column], bound[row]
    return False


def _exchanged(slopes: Any, row: int, column: int) -> Any:
    pivot = slopes[row, column]
    inverse = -slopes[row] / pivot
    result = slopes + slopes[:, column, None] * inverse
    if result.dtype != object:
        result[np.abs(result) < _CANCELLED * np.abs(slopes)] = 0
    result[row] = inverse
    result[:, column] = slopes[:, column] / pivot
    result[row, column] = 1 / pivot
    return result
