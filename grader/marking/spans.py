"""Whether typed vectors, of any scale, lie in a subspace or are a basis of it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice, product

import numpy as np

from grader.generators import exact
from grader.marking.flats import Flat
from grader.marking.ranges import (
    Ranges,
    float_noise,
    is_small_and_whole,
    is_whole,
    most_slack,
    shown_rounding,
)
from grader.marking.tolerance import RELATIVE_NOISE, Floats
from grader.model.problems import Tolerance

_FLOAT_NOISE = 1e-10
_SPECK = 0.5
_MOST_CHOICES = 512


class Span:
    """A flat through the origin, as a test of typed vectors."""

    def __init__(self, flat: Callable[[], Flat], tolerance: Tolerance | None) -> None:
        self._find_flat, self.tolerance = flat, tolerance

    @cached_property
    def flat(self) -> Flat:
        return self._find_flat()

    def at(self, tolerance: Tolerance | None) -> "Span":
        return self if tolerance == self.tolerance else Span(lambda: self.flat, tolerance)

    def meets(self, ranges: Ranges) -> bool:
        return self.flat.point_among(ranges) is not None

    def contains(self, vector: Floats) -> bool:
        """Zero does. Most vectors are plainly inside or outside, which is quick to see."""
        gaps, reach = self.flat.gaps(vector, most_slack(vector, self.tolerance))
        if (gaps <= RELATIVE_NOISE * np.abs(vector[self.flat.bound])).all():
            return True
        return bool((gaps <= reach).all()) and self.meets(
            Ranges.of_direction(vector, self.tolerance)
        )

    def closest_reading(self, vector: Floats) -> Ranges | None:
        """The narrowest ranges that hold a member: the vector as exact, as rounded to the digits
        that it shows, or as the tolerance allows, with 0 for the specks that stand for it."""
        ranges = Ranges.of_direction(vector, self.tolerance)
        if is_whole(vector) and self.meets(typed := ranges.within(0.0)):
            return typed
        if self.meets(shown := ranges.within(shown_rounding(vector))):
            return shown
        if (member := self.flat.point_among(ranges)) is None:
            return None
        return ranges.read_with(ranges.specks & (np.abs(member) < _SPECK * np.abs(vector)))

    def has_basis(self, vectors: Floats) -> bool:
        """A true basis lies near any dependent members too, so they must be plainly independent."""
        if len(vectors) != len(self.flat.free) or not all(map(self.contains, vectors)):
            return False
        is_apart = not is_small_and_whole(vectors) and independent(vectors, self.tolerance)
        if is_apart or stay_independent(*self._as_meant(vectors)):
            return True
        return self.reads_as_independent([Ranges.of_direction(v, self.tolerance) for v in vectors])

    def reads_as_independent(self, rows: list[Ranges]) -> bool:
        """Whether the rows are independent as typed, and with some choice of specks as 0 that
        makes them members. One choice may leave them dependent, where another does not."""
        if not any(row.specks.any() for row in rows):
            return False
        if not _are_apart([row.read_with(False) for row in rows]):
            return False
        members = [list(filter(self.meets, row.readings())) for row in rows]
        return any(map(_are_apart, islice(product(*members), _MOST_CHOICES)))

    def independent_rows(self, vectors: Floats) -> list[int]:
        return independent_rows(*self._as_meant(vectors))

    def _as_meant(self, vectors: Floats) -> tuple[Floats, Floats]:
        if is_small_and_whole(vectors) and not any(self.flat.gaps(v, 0)[0].any() for v in vectors):
            return vectors, np.zeros_like(vectors)
        found = [self.closest_reading(v) or Ranges.of_direction(v, self.tolerance) for v in vectors]
        meant, slack = [each.typed for each in found], [each.slack for each in found]
        return np.reshape(meant, vectors.shape), np.reshape(slack, vectors.shape)


def _are_apart(rows: Sequence[Ranges]) -> bool:
    slack = [row.slack + float_noise(row.typed) for row in rows]
    return stay_independent(np.array([row.typed for row in rows]), np.array(slack))


def independent_rows(vectors: Floats, slack: Floats) -> list[int]:
    """The rows that add to the span of those before them more than their slack could."""
    kept: list[int] = []
    for index in range(len(vectors)):
        if stay_independent(vectors[[*kept, index]], slack[[*kept, index]]):
            kept.append(index)
    return kept


def independent(vectors: Floats, tolerance: Tolerance | None) -> bool:
    """Whether the rows are independent by more than the tolerance could explain."""
    slack = np.array([Ranges.of_direction(vector, tolerance).slack for vector in vectors])
    return stay_independent(vectors, slack)


def stay_independent(vectors: Floats, slack: Floats) -> bool:
    """Whether the rows are independent however each entry moves within its slack.

    They are if VP = I for some P, and the spectral radius of slack·|P| is below 1. Unlike a test of
    singular values, this does not depend on the units of the entries.
    """
    if len(vectors) <= 1:
        return not len(vectors) or bool((np.abs(vectors) > slack).any())
    if not slack.any():
        return exact.rank(
            exact.array(vectors.astype(int) if is_whole(vectors) else vectors)
        ) == len(vectors)
    sizes = np.abs(vectors).max(axis=1, keepdims=True)
    if len(vectors) > vectors.shape[1] or not sizes.all():
        return False
    scaled = vectors / sizes
    doubt = slack / sizes + _FLOAT_NOISE * np.abs(scaled)
    units = doubt.max(axis=0).clip(min=1e-300)
    scaled, doubt = scaled / units, doubt / units
    inverse = np.linalg.pinv(scaled)
    drift = doubt @ np.abs(inverse) + np.abs(scaled @ inverse - np.eye(len(vectors)))
    return bool(drift.sum(axis=1).max() < 0.999 or np.abs(np.linalg.eigvals(drift)).max() < 0.999)
