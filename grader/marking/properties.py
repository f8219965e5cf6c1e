"""Tests of a defining property, for parts that have many right answers.

Each asks whether some true answer lies within the tolerance of the typed one, entry by entry.
"""

from functools import cached_property

import numpy as np

from grader.generators import exact
from grader.marking.flats import Flat
from grader.marking.ranges import Ranges
from grader.marking.spans import Span, independent
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Tolerance

__all__ = ["Solutions", "in_null_space", "in_span", "independent", "is_basis_of", "solves"]

_ORDINARY_SIZE = 10.0


class Solutions:
    """Every x with `matrix @ x = matrix @ key`. The columns of a 2-D key are solved for alike."""

    def __init__(self, matrix: exact.Array, key: exact.Array, tolerance: Tolerance | None) -> None:
        self.matrix, self.key, self.tolerance = matrix, key.reshape(len(key), -1), tolerance

    @cached_property
    def _null_space(self) -> Flat:
        return Flat.orthogonal_to(self.matrix)

    @cached_property
    def _flats(self) -> list[Flat]:
        return [self._null_space.through(column) for column in self.key.T]

    @cached_property
    def _size(self) -> float:
        return float(np.abs(exact.floats(self.key)).max(initial=_ORDINARY_SIZE))

    def include(self, answer: Floats) -> bool:
        return all(map(self._include, self._flats, answer.reshape(self.key.shape).T))

    def _include(self, flat: Flat, typed: Floats) -> bool:
        ranges = Ranges.of(typed, self.tolerance)
        if flat.point_among(ranges) is None:
            return False
        if np.abs(typed).max() <= self._size or not flat.offsets.any():
            return True
        # A huge null vector is near a solution for every right-hand side, and so shows no work.
        closer = ranges.within(allowance(self._size, self.tolerance))
        is_idle = self._null_space.point_in(ranges.low, ranges.high, typed) is not None
        return not is_idle or flat.point_among(closer) is not None


def solves(
    matrix: exact.Array, answer: Floats, key: exact.Array, tolerance: Tolerance | None
) -> bool:
    """Whether `matrix @ answer` is `matrix @ key`. Columns of a 2-D answer are tested alike."""
    return Solutions(matrix, key, tolerance).include(answer)


def in_span(columns: exact.Array, vector: Floats, tolerance: Tolerance | None) -> bool:
    """Whether a vector of any scale lies in the span of the columns. Zero does."""
    return Span(lambda: Flat.spanned_by(columns.T), tolerance).contains(vector)


def in_null_space(matrix: exact.Array, vector: Floats, tolerance: Tolerance | None) -> bool:
    """Whether `matrix @ vector` is 0, for a vector of any scale."""
    return Span(lambda: Flat.orthogonal_to(matrix), tolerance).contains(vector)


def is_basis_of(columns: exact.Array, vectors: Floats, tolerance: Tolerance | None) -> bool:
    """Whether the rows of `vectors` are a basis of the span of the columns."""
    return Span(lambda: Flat.spanned_by(columns.T), tolerance).has_basis(vectors)
