"""Whether typed factors T and W could be a rounding of some X = TW of the rank of X."""

import numpy as np
from numpy.typing import NDArray

from grader.generators import exact
from grader.marking import properties
from grader.marking.tolerance import Floats, allowance
from grader.problems import Tolerance

# Rounding may move the product by this share of the largest entry of X, however large the factors.
_MOST_DRIFT = 0.01
# Factors whose terms cancel, such as an echelon form, magnify their rounding. They get more room,
# but only if they are finely rounded bases of the right spaces, which leaves nothing to guess.
_MOST_DRIFT_OF_BASES, _FINE_ROUNDING = 0.05, 0.002
_SMALLEST_ROUNDED_TO_DECIMALS = 0.01
_NEARLY_SINGULAR = 0.1


class Factorisations:
    def __init__(self, X: exact.Array, rank: int, tolerance: Tolerance | None) -> None:
        self.X, self.rank, self.tolerance = X, rank, tolerance
        self._floats = exact.floats(X)

    def include(self, T: Floats, W: Floats) -> bool:
        misses = self.misses(T, W)
        if misses is None or misses.any():
            return False
        # X may lie near a matrix of lower rank, which all but singular factors could give.
        both = np.array([exact.floats(self._product(T, W)), self._floats])
        typed, true = np.linalg.svd(both, compute_uv=False)[:, self.rank - 1]
        return bool(typed > _NEARLY_SINGULAR * true)

    def misses(self, T: Floats, W: Floats) -> NDArray[np.bool_] | None:
        """Where TW differs from X by more than rounding explains; None if a size is wrong."""
        rows, cols = self.X.shape
        if T.shape != (rows, self.rank) or W.shape != (self.rank, cols):
            return None
        error = np.abs(self._product(T, W) - self.X)
        misses = error > self._room(T, W, 1.0, _MOST_DRIFT)
        if misses.any():
            wider = error > self._room(T, W, _FINE_ROUNDING, _MOST_DRIFT_OF_BASES)
            if not (misses & wider).any() and self._are_bases(T, W):
                misses &= wider
        return np.asarray(misses)

    def magnify_rounding(self, T: Floats, W: Floats) -> bool:
        """Whether the factors are so ill-suited to rounding that it may be their only fault."""
        error = np.abs(self._product(T, W) - self.X)
        return bool((error <= self._room(T, W, _FINE_ROUNDING, _MOST_DRIFT_OF_BASES)).all())

    @staticmethod
    def _product(T: Floats, W: Floats) -> exact.Array:
        """In floats, huge factors that nearly cancel would swallow the error."""
        return exact.product(exact.array(T), exact.array(W))

    def _are_bases(self, T: Floats, W: Floats) -> bool:
        spaces = ((self.X, T.T), (self.X.T, W))
        return all(properties.is_basis_of(*space, self.tolerance) for space in spaces)

    def _room(self, T: Floats, W: Floats, coarsest: float, most_drift: float) -> Floats:
        drift = np.abs(T) @ self._slack(W, coarsest) + self._slack(T.T, coarsest).T @ np.abs(W)
        capped = np.minimum(drift, most_drift * np.abs(self._floats).max())
        return exact.floats(np.maximum(capped, allowance(self._floats, self.tolerance)))

    def _slack(self, profiles: Floats, coarsest: float) -> Floats:
        """How far rounding may have moved each entry: at most `coarsest` of its row's largest."""
        largest = np.abs(profiles).max(axis=1, keepdims=True)
        least = _SMALLEST_ROUNDED_TO_DECIMALS
        sizes = np.maximum(np.abs(profiles), np.where(largest < least, largest * 1e-9, least))
        return np.asarray(np.minimum(allowance(sizes, self.tolerance), coarsest * largest))
