"""Equations and inequalities over the small box of rounding, where they are all but linear."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from grader.expressions.errors import ExpressionError
from grader.marking.flats import Flat
from grader.marking.ranges import Ranges
from grader.marking.tolerance import Floats

Function = Callable[[Floats], Floats]

_NOISE = 1e-12  # of an equation, as a share of its terms
_CANCELLED = 1e-10  # what elimination leaves of a true 0, likewise
_CORNERS, _MOST_SPECKS, _NEWTON_STEPS = 6, 12, 4
_FLAT, _SLIGHT = 0.1, 1e-5  # shares of a reach or a bend
_MOST_UNKNOWNS, _MOST_SLOPES, _MOST_CURVED = 1200, 60_000, 16


class Shortfall:
    """A function of the typed numbers that must be `==`, `<=` or `<` 0."""

    def __init__(self, function: Function, ranges: Ranges, relation: str = "==") -> None:
        self.function, self.ranges, self.relation = function, ranges, relation
        self.value = function(ranges.typed)
        unknowns = len(ranges.typed)
        self.is_large = unknowns > _MOST_UNKNOWNS or unknowns * len(self.value) > _MOST_SLOPES

    def over(self, ranges: Ranges) -> "Shortfall":
        return Shortfall(self.function, ranges, self.relation)

    def is_within(self, room: Floats | float) -> bool:
        if self.relation == "<":
            return bool((self.value < 0).all())
        return bool(((self.value if self.relation == "<=" else np.abs(self.value)) <= room).all())

    @cached_property
    def slopes(self) -> Floats:
        typed, slack = self.ranges.typed, self.ranges.slack
        slopes = np.zeros((len(self.value), len(typed)))
        for index in np.flatnonzero(slack):
            step = np.zeros(len(typed))
            step[index] = size = max(slack[index], 1e-4 * abs(typed[index]))
            slopes[:, index] = (
                (self.function(typed + step) - self.function(typed - step)) / size / 2
            )
        return slopes

    @cached_property
    def _at_corners(self) -> Floats:
        """The change at some corners of the box, and at those opposite."""
        typed, slack = self.ranges.typed, self.ranges.slack
        corners = np.random.default_rng(0).choice((-1, 1), (_CORNERS, len(typed))) * slack
        found = [[self.function(typed + sign * corner) for corner in corners] for sign in (1, -1)]
        return np.asarray(np.array(found) - self.value)

    @property
    def jumps(self) -> bool:
        """Whether a hundredth of the rounding moves it nearly as far as the whole does."""
        typed, slack = self.ranges.typed, self.ranges.slack
        corner = np.random.default_rng(0).uniform(-1, 1, len(typed)) * slack
        moved = [self.function(typed + share * corner) for share in (0.01, 1)]
        if any(each.shape != self.value.shape for each in moved):
            return True
        near, far = (np.abs(each - self.value).max(initial=0) for each in moved)
        return not near <= 0.2 * far

    @property
    def reach(self) -> Floats:
        """How far rounding can move each entry; for a large function, how far it is seen to."""
        if self.is_large:
            return np.asarray(3 * np.abs(self._at_corners).max(axis=(0, 1)))
        return np.asarray(np.abs(self.slopes) @ self.ranges.slack)

    @cached_property
    def bend(self) -> Floats:
        """What the straight line misses, which is of the second order."""
        return np.asarray(np.abs(self._at_corners.sum(axis=0)).max(axis=0))

    @property
    def is_far(self) -> bool:
        """Whether it plainly cannot close, which spares a search."""
        room = np.nan_to_num(3 * (self.reach + self.bounds[1]), nan=np.inf)
        return self.relation != "<" and not self.is_within(room)

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        high = self.bend + _NOISE * (np.abs(self.slopes) @ np.abs(self.ranges.typed))
        if self.relation == "<":
            high = np.where(self.value < 0, np.maximum(-high, self.value / 2), -high)
        return -high if self.relation == "==" else np.full_like(high, -np.inf), high


class _Gradient(Shortfall):
    """By differences, whose noise sets equations that repeat each other a little apart."""

    def over(self, ranges: Ranges) -> Shortfall:
        return _Gradient(self.function, ranges)

    @cached_property
    def bend(self) -> Floats:
        return np.asarray(super().bend + _SLIGHT * self.reach)


def sharpened(gap: Shortfall) -> Shortfall:
    """A function that only touches 0, as `z @ z` does, is 0 where its gradient is. No straight
    line shows where it touches, but the gradient is all but straight."""
    typed, slack = gap.ranges.typed, gap.ranges.slack
    if gap.relation == "<" or len(gap.value) != 1 or len(typed) > _MOST_CURVED or gap.is_within(0):
        return gap

    def gradient(point: Floats) -> Floats:
        return (
            np.array([gap.function(point + s) - gap.function(point - s) for s in steps])[:, 0] / 2
        )

    steps = np.diag(slack)
    with suppress(ExpressionError, np.linalg.LinAlgError):
        if not gap.bend > _FLAT * gap.reach:
            return gap
        slope = _Gradient(gradient, gap.ranges)
        curvature = slope.slopes * slack
        least, most = np.linalg.eigvalsh(curvature)[[0, -1]]
        is_bowl = least >= -_SLIGHT * most or (gap.relation == "==" and most <= -_SLIGHT * least)
        bottom = typed - slack * np.linalg.lstsq(curvature, slope.value, rcond=_SLIGHT)[0]
        if is_bowl and abs(gap.function(bottom)) <= _SLIGHT * gap.bend:
            return slope
    return gap


def can_close(gaps: Sequence[Shortfall]) -> bool:
    """Whether true numbers within their ranges, which they share, close all of them at once."""
    if all(gap.is_within(0) for gap in gaps):
        return True
    if any(gap.relation == "<" and not gap.value.all() for gap in gaps):
        return False  # an answer on the very edge is meant to be there
    if any(gap.is_large for gap in gaps):
        return all(gap.is_within(gap.reach) for gap in gaps)
    ranges, point = gaps[0].ranges, None
    specks = (ranges.lows[2] == 0) & (ranges.highs[2] == 0) & (ranges.typed != 0)
    try:
        if any(gap.is_far for gap in gaps):
            return False
        point = _point(gaps)
        if not specks.any() or all((gap.bend <= 1e-6 * gap.reach).all() for gap in gaps):
            return point is not None
    except ExpressionError:  # it may have no value where a speck is 0
        if not specks.any():
            raise
    return any(_closes_over(gaps, each) for each in _decided(ranges, specks, point))


def _point(gaps: Sequence[Shortfall]) -> Floats | None:
    ranges = gaps[0].ranges
    value = np.concatenate([gap.value for gap in gaps])
    slopes = np.vstack([gap.slopes for gap in gaps])
    low, high = np.hstack([gap.bounds for gap in gaps])
    if not np.isfinite(high).all():
        return None
    flat = Flat.graph(slopes, value - slopes @ ranges.typed)
    return flat.point_among(ranges.extended(value.clip(low, high), low, high))


def _decided(ranges: Ranges, specks: np.ndarray, point: Floats | None) -> Iterator[Ranges]:
    """A speck stands for itself or for 0, and no straight line spans both."""
    sizes = np.abs(ranges.typed)
    own = ranges.within(np.where(specks, sizes / 2, np.inf))
    limits = np.unique(sizes[specks])[::-1][:_MOST_SPECKS]
    choices = [specks & (sizes <= limit) for limit in (0, *limits)]
    if point is not None:
        choices.append(specks & (np.abs(point[: len(sizes)]) < sizes / 2))
    return (Ranges(own.typed * ~zero, own.lows * ~zero, own.highs * ~zero) for zero in choices)


def _closes_over(gaps: Sequence[Shortfall], ranges: Ranges) -> bool:
    try:
        return can_close([gap.over(ranges) for gap in gaps])
    except ExpressionError:
        return False


def closing(gaps: Sequence[Shortfall], ranges: Ranges) -> Floats:
    """The point nearest to the typed one at which the equations hold, by Newton's method."""
    point, slack = ranges.typed, ranges.slack
    equations = [gap for gap in gaps if gap.relation == "==" and not gap.is_large]
    for _ in range(_NEWTON_STEPS):
        here = [gap.over(Ranges.of(point, None).within(slack)) for gap in equations]
        if all(gap.is_within(0) for gap in here):
            break
        value = np.concatenate([gap.value for gap in here])
        slopes = np.vstack([gap.slopes for gap in here]) * slack
        units = np.abs(slopes).sum(axis=1).clip(min=1e-300)
        # Equations that repeat each other at the solution nearly do so beside it.
        step = np.linalg.lstsq(slopes / units[:, None], value / units, rcond=1e-3)[0]
        point = point - slack * step
    is_near = (np.abs(point - ranges.typed) <= 3 * slack).all()
    return np.where(np.abs(point) < 1e-9 * slack, 0.0, point) if is_near else ranges.typed


def pivot_rows(
    entries: Shortfall, shape: tuple[int, ...], others: Sequence[Shortfall]
) -> tuple[list[int], Shortfall]:
    """As few independent rows as rounding and the other gaps allow, and what must then be 0.

    Each pivot is the entry that is most surely not 0, so the units of rows and columns are moot.
    """
    rows, rest = list[int](), entries
    while not rest.is_within(0) and not (can_close([rest]) and can_close([*others, rest])):
        sizes = np.abs(rest.value)
        sureness = sizes / (rest.reach + _CANCELLED * sizes.max() * (rest.reach == 0))
        row, column = divmod(int(np.nan_to_num(sureness).argmax()), shape[1])
        rows.append(row)
        rest = Shortfall(_eliminated(rest.function, shape, row, column), rest.ranges)
    return rows, rest


def _eliminated(entries: Function, shape: tuple[int, ...], row: int, column: int) -> Function:
    known: dict[bytes, Floats] = {}  # the next elimination asks at the same points

    def rest(point: Floats) -> Floats:
        if (key := point.tobytes()) not in known:
            matrix = entries(point).reshape(shape)
            left = matrix - np.outer(matrix[:, column], matrix[row] / matrix[row, column])
            known[key] = np.where(np.abs(left) <= _CANCELLED * np.abs(matrix), 0.0, left).ravel()
        return known[key]

    return rest
