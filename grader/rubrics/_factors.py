"""Whether typed factors T and W are a rounding of some X = TW of the rank of X."""

from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grader.generators import exact
from grader.marking.curved import passes_through
from grader.marking.flats import Flat
from grader.marking.ranges import Ranges, shown_rounding
from grader.marking.spans import independent, stay_independent
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Tolerance
from grader.rubrics._rounding import short_places

_NEARLY_SINGULAR = 0.1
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

    @cached_property
    def _plain(self) -> tuple[Floats, Floats]:
        """One pair T and W. All others are TM and M⁻¹W."""
        W = self.X[self.rows]
        T = exact.product(self.X[:, self.cols], exact.inverse(W[:, self.cols]))
        return exact.floats(T), exact.floats(W)

    def fit_sizes(self, T: Floats, W: Floats) -> bool:
        return (*T.shape, *W.shape) == (len(self.X), self.rank, self.rank, self.X.shape[1])

    def include(self, T: Floats, W: Floats) -> bool:
        """Whether TW is X, or true factors lie within the tolerance of these, entry by entry."""
        if not self.fit_sizes(T, W):
            return False
        # X may lie near a matrix of lower rank, which all but singular factors could give.
        if not self._beyond_tolerance(T, W).any():
            block = np.linalg.det(T[self.rows]) * np.linalg.det(W[:, self.cols])
            if abs(block) > _NEARLY_SINGULAR * abs(np.linalg.det(self._plain[1][:, self.cols])):
                return True
        return self._round_true_factors(T, W)

    def are_rounded_too_far(self, T: Floats, W: Floats) -> bool:
        """Whether true factors give these when rounded to two or three decimals."""
        room = np.repeat(
            [0.5 * 0.1 ** (short_places(M) or np.inf) for M in (T, W)], [T.size, W.size]
        )
        return bool(room.any()) and self._are_near(T, W, self._ranges(T, W).around(room))

    def are_right_but_for_row(self, T: Floats, W: Floats, row: int) -> bool:
        """Whether another such row of T would make these right."""
        if self.are_nearly_dependent(T, W):  # their rounding alone can spoil one row
            return False
        mended = T.copy()
        mended[row] = np.linalg.lstsq(W.T, self._floats[row])[0]
        ranges, room = self._ranges(mended, W), np.zeros_like(T)
        # The mended row inherits the rounding of W.
        room[row] = np.abs(mended[row]) @ _split(ranges.slack, T, W)[1] @ np.abs(np.linalg.pinv(W))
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
        T_slack, W_slack = _split(ranges.slack + 10 * _FLOAT_NOISE * np.abs(ranges.typed), T, W)
        drift = np.abs(T) @ W_slack + T_slack @ (np.abs(W) + W_slack)
        return np.asarray(~(np.abs(T @ W - self._floats) <= drift))

    def _ranges(self, T: Floats, W: Floats) -> Ranges:
        return Ranges.of(_joined(T, W), self.tolerance)

    def _round_true_factors(self, T: Floats, W: Floats) -> bool:
        ranges = self._ranges(T, W)
        if self._beyond_slack(T, W, ranges).any():
            return False
        columns, rows = self._profiles_near(T.T), self.transposed._profiles_near(W)
        if columns is None or rows is None:
            return False
        meant = self._ranges(columns.T, rows)
        if not any(_stay_apart(columns.T, rows, meant.within(meant.high - meant.low))):
            # Only their digits tell these from one column and one row of X, written twice.
            shown = [np.array(list(map(shown_rounding, profiles))) for profiles in (T.T, W)]
            ranges = ranges.within(_joined(shown[0].T, shown[1]))
            return any(_stay_apart(T, W, ranges)) and self._search(T, W, ranges)
        return self._search(columns.T, rows, ranges)

    @cached_property
    def _column_space(self) -> Flat:
        return Flat.spanned_by(self.X.T[self.cols])

    def _profiles_near(self, typed: Floats) -> Floats | None:
        """Combinations of the columns of X that these rows may stand for."""
        found = [self._column_space.point_among(Ranges.of(row, self.tolerance)) for row in typed]
        return None if any(row is None for row in found) else np.array(found)

    def _are_near(self, T: Floats, W: Floats, ranges: Ranges) -> bool:
        """For partial credit, which nearly dependent factors do not earn."""
        fit = not self._beyond_slack(T, W, ranges).any() and all(_stay_apart(T, W, ranges))
        return fit and self._search(T, W, ranges)

    def _search(self, T: Floats, W: Floats, ranges: Ranges) -> bool:
        """Look for true factors in the ranges, starting from T and then from W."""
        plain_T, plain_W = self._plain
        sizes, identity = np.abs(T).max(axis=0), np.eye(self.rank)
        units = sizes / sizes[:, None]  # so that no profile's scale matters

        def chart(mix: Floats) -> tuple[Floats, Floats, Floats]:
            left, right = plain_T @ mix, exact.floats(np.linalg.solve(mix, plain_W))
            # To first order, M(I + E) adds `left @ E` to T and takes `E @ right` from W.
            slopes = np.vstack([np.kron(left, identity), -np.kron(identity, right.T)])
            spread = np.abs(np.linalg.inv(mix)) @ np.abs(mix) @ np.abs(right)
            terms = _joined(np.abs(plain_T) @ np.abs(mix), spread) + np.abs(slopes) @ units.ravel()
            return _joined(left, right), terms, slopes * units.ravel()

        def moved(mix: Floats, step: Floats) -> Floats:
            return np.asarray(mix + mix @ (step.reshape(units.shape) * units))

        for start in (
            lambda: T[self.rows],
            lambda: plain_W[:, self.cols] @ np.linalg.inv(W[:, self.cols]),
        ):
            with suppress(np.linalg.LinAlgError):
                if passes_through(ranges, start(), chart, moved):
                    return True
        return False


def _joined(T: Floats, W: Floats) -> Floats:
    return np.concatenate([T.ravel(), W.ravel()])


def _split(entries: Floats, T: Floats, W: Floats) -> tuple[Floats, Floats]:
    return entries[: T.size].reshape(T.shape), entries[T.size :].reshape(W.shape)


def _stay_apart(T: Floats, W: Floats, ranges: Ranges) -> tuple[bool, bool]:
    T_slack, W_slack = _split(ranges.slack, T, W)
    return stay_independent(T.T, T_slack.T), stay_independent(W, W_slack)
