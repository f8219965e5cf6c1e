"""Equations and inequalities over the small box of rounding, where they are all but linear."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from grader.marking.flats import Flat
from grader.marking.ranges import Ranges
from grader.marking.tolerance import Floats

Function = Callable[[Floats], Floats]

_NOISE = 1e-12  # of an equation, as a share of its terms
_CORNERS = 6
_MOST_UNKNOWNS, _MOST_SLOPES = 1200, 60_000


class Shortfall:
    """A function of the typed numbers that must be 0, or at most 0."""

    def __init__(self, function: Function, ranges: Ranges, is_inequality: bool = False) -> None:
        self._function, self._ranges, self._is_inequality = function, ranges, is_inequality
        self.value = function(ranges.typed)
        unknowns = len(ranges.typed)
        self.is_large = unknowns > _MOST_UNKNOWNS or unknowns * len(self.value) > _MOST_SLOPES

    def is_within(self, room: Floats | float) -> bool:
        return bool(((self.value if self._is_inequality else np.abs(self.value)) <= room).all())

    @cached_property
    def slopes(self) -> Floats:
        typed, slack = self._ranges.typed, self._ranges.slack
        slopes = np.zeros((len(self.value), len(typed)))
        for index in np.flatnonzero(slack):
            step = np.zeros(len(typed))
            step[index] = size = max(slack[index], 1e-4 * abs(typed[index]))
            slopes[:, index] = (
                (self._function(typed + step) - self._function(typed - step)) / size / 2
            )
        return slopes

    @cached_property
    def _at_corners(self) -> Floats:
        """The change at some corners of the box, and at those opposite."""
        typed, slack = self._ranges.typed, self._ranges.slack
        corners = np.random.default_rng(0).choice((-1, 1), (_CORNERS, len(typed))) * slack
        found = [[self._function(typed + sign * corner) for corner in corners] for sign in (1, -1)]
        return np.asarray(np.array(found) - self.value)

    @property
    def jumps(self) -> bool:
        """Whether a hundredth of the rounding moves it nearly as far as the whole does."""
        typed, slack = self._ranges.typed, self._ranges.slack
        corner = np.random.default_rng(0).uniform(-1, 1, len(typed)) * slack
        moved = [self._function(typed + share * corner) for share in (0.01, 1)]
        if any(each.shape != self.value.shape for each in moved):
            return True
        near, far = (np.abs(each - self.value).max(initial=0) for each in moved)
        return not near <= 0.2 * far

    @property
    def reach(self) -> Floats:
        """How far rounding can move each entry; for a large function, how far it is seen to."""
        if self.is_large:
            return np.asarray(3 * np.abs(self._at_corners).max(axis=(0, 1)))
        return np.asarray(np.abs(self.slopes) @ self._ranges.slack)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """What the straight line misses is of the second order, and is allowed for."""
        bend = np.abs(self._at_corners.sum(axis=0)).max(axis=0)
        high = bend + _NOISE * (np.abs(self.slopes) @ np.abs(self._ranges.typed))
        return np.full_like(high, -np.inf) if self._is_inequality else -high, high


def can_close(gaps: Sequence[Shortfall], ranges: Ranges) -> bool:
    """Whether true numbers within the ranges close all of them at once."""
    if all(gap.is_within(0) for gap in gaps):
        return True
    if any(gap.is_large for gap in gaps):
        return all(gap.is_within(gap.reach) for gap in gaps)
    value = np.concatenate([gap.value for gap in gaps])
    slopes = np.vstack([gap.slopes for gap in gaps])
    low, high = np.hstack([gap.bounds for gap in gaps])
    flat = Flat.graph(slopes, value - slopes @ ranges.typed)
    return flat.point_among(ranges.extended(value.clip(low, high), low, high)) is not None
