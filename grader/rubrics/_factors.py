"""Whether typed factors T and W are a rounding of some X = TW of the rank of X."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grader.generators import exact
from grader.marking.curved import Products, passes_through
from grader.marking.flats import Flat
from grader.marking.ranges import Ranges, shown_rounding
from grader.marking.spans import Span, independent, stay_independent
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Tolerance
from grader.rubrics._rounding import short_places

_FLOAT_NOISE = 1e-15


class Factorisations:
    """Those of a table whose block in `rows` and `cols` is invertible, and has its rank."""

    def __init__(
        self, X: exact.Array, rows: list[int], cols: list[int], tolerance: Tolerance | None
    ) -> None:
        self.X, self.rows, self.cols, self.tolerance = X, rows, cols, tolerance
        self.rank, self._floats = len(rows), exact.floats(X)

    @cached_property
    def transposed(self) -> "Factorisations":
        return Factorisations(self.X.T, self.cols, self.rows, self.tolerance)

    def fit_sizes(self, T: Floats, W: Floats) -> bool:
        return (*T.shape, *W.shape) == (len(self.X), self.rank, self.rank, self.X.shape[1])

    def include(self, T: Floats, W: Floats) -> bool:
        """Whether true factors lie within the tolerance of these, entry by entry."""
        if not self.fit_sizes(T, W) or self._beyond_slack(T, W, ranges := self._ranges(T, W)).any():
            return False
        sides = (self._columns, T.T), (self.transposed._columns, W)
        typed = [(span, [Ranges.of(row, self.tolerance) for row in rows]) for span, rows in sides]
        if not all(span.meets(row) for span, rows in typed for row in rows):
            return False
        if any(_stay_apart(T, W, ranges)) or any(s.reads_as_independent(r) for s, r in typed):
            return self._search(ranges)
        # Only their digits tell these from one column and one row of X, written twice.
        shown = [np.array(list(map(shown_rounding, rows))) for _, rows in sides]
        ranges = ranges.within(_joined(shown[0].T, shown[1]))
        return any(_stay_apart(T, W, ranges)) and self._search(ranges)

    def are_rounded_too_far(self, T: Floats, W: Floats) -> bool:
        """Whether true factors give these when rounded to two or three decimals or, if TW is still
        within the tolerance of X, to one digit too few."""
        ranges = self._ranges(T, W)
        room = np.repeat(
            [0.5 * 0.1 ** (short_places(M) or np.inf) for M in (T, W)], [T.size, W.size]
        )
        if not self._beyond_tolerance(T, W).any():
            room = np.maximum(room, 10 * allowance(ranges.typed, self.tolerance))
        return bool(room.any()) and self._are_near(T, W, ranges.around(room))

    def are_right_but_for_row(self, T: Floats, W: Floats, row: int) -> bool:
        """Whether another such row of T would make these right."""
        if self.are_nearly_dependent(T, W):  # their rounding alone can spoil one row
            return False
        mended = T.copy()
        mended[row] = np.linalg.lstsq(W.T, self._floats[row])[0]
        ranges, room = self._ranges(mended, W), np.zeros_like(T)
        # The mended row inherits the rounding of W.
        room[row] = (
            np.abs(mended[row]) @ _split(ranges.slack, *T.shape)[1] @ np.abs(np.linalg.pinv(W))
        )
        return self._are_near(mended, W, ranges.widened(_joined(room, W * 0)))

    def are_nearly_dependent(self, T: Floats, W: Floats) -> bool:
        return not (independent(T.T, self.tolerance) and independent(W, self.tolerance))

    def misses(self, T: Floats, W: Floats) -> NDArray[np.bool_]:
        """Where TW differs from X by more than rounding explains; failing that, where at all."""
        misses = self._beyond_tolerance(T, W)
        clear = misses & self._beyond_slack(T, W, self._ranges(T, W))
        return np.asarray(clear if clear.any() else misses)

    def _beyond_tolerance(self, T: Floats, W: Floats) -> NDArray[np.bool_]:
        # Huge factors that nearly cancel would swallow the error.
        error = np.abs(T @ W - self._floats) + _FLOAT_NOISE * np.abs(T) @ np.abs(W)
        return np.asarray(~(error <= allowance(self._floats, self.tolerance)))

    def _beyond_slack(self, T: Floats, W: Floats, ranges: Ranges) -> NDArray[np.bool_]:
        T_slack, W_slack = _split(ranges.slack + 10 * _FLOAT_NOISE * np.abs(ranges.typed), *T.shape)
        drift = np.abs(T) @ W_slack + T_slack @ (np.abs(W) + W_slack)
        return np.asarray(~(np.abs(T @ W - self._floats) <= drift))

    def _ranges(self, T: Floats, W: Floats) -> Ranges:
        return Ranges.of(_joined(T, W), self.tolerance)

    @cached_property
    def _columns(self) -> Span:
        return Span(lambda: Flat.spanned_by(self.X.T[self.cols]), self.tolerance)

    def _are_near(self, T: Floats, W: Floats, ranges: Ranges) -> bool:
        """For partial credit, which nearly dependent factors do not earn."""
        fit = not self._beyond_slack(T, W, ranges).any() and all(_stay_apart(T, W, ranges))
        return fit and self._search(ranges)

    def _search(self, ranges: Ranges) -> bool:
        """Factors within the spaces of X give all of it, if they give its block."""
        T, W = _split(np.arange(len(ranges.typed)), len(self.X), self.rank)
        rows, cols = np.repeat(self.rows, self.rank), np.tile(self.cols, self.rank)
        spaces = [self._columns.flat] * self.rank + [self.transposed._columns.flat] * self.rank
        block = Products(T[rows], W.T[cols], self._floats[rows, cols])
        return passes_through(ranges, spaces, block)


def _joined(T: Floats, W: Floats) -> Floats:
    """The columns of T, and then the rows of W."""
    return np.concatenate([T.T.ravel(), W.ravel()])


def _split(entries: np.ndarray, height: int, rank: int) -> tuple[np.ndarray, np.ndarray]:
    T, W = np.split(entries, [height * rank])
    return T.reshape(rank, -1).T, W.reshape(rank, -1)


def _stay_apart(T: Floats, W: Floats, ranges: Ranges) -> tuple[bool, bool]:
    T_slack, W_slack = _split(ranges.slack, *T.shape)
    return stay_independent(T.T, T_slack.T), stay_independent(W, W_slack)
