"""Whether typed factors T and W are a rounding of some X = TW of the rank of X."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grader.generators import exact
from grader.marking import properties
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Tolerance

_TWO_DECIMALS = Tolerance(atol=0.005)
_SMALLEST_ROUNDED_TO_DECIMALS, _LARGEST_RELATIVE_ROUNDING = 0.01, 0.02
_NEARLY_SINGULAR = 0.1
_FLOAT_NOISE = 1e-9
_MOST_STEPS = 60


class Factorisations:
    def __init__(self, X: exact.Array, rank: int, tolerance: Tolerance | None) -> None:
        self.X, self.rank, self.tolerance = X, rank, tolerance
        self._floats = exact.floats(X)

    def fit_sizes(self, T: Floats, W: Floats) -> bool:
        return (*T.shape, *W.shape) == (len(self.X), self.rank, self.rank, self.X.shape[1])

    def include(self, T: Floats, W: Floats) -> bool:
        """Whether TW is X, or true factors lie within the tolerance of these, entry by entry."""
        if not self.fit_sizes(T, W):
            return False
        product = _product(T, W)
        if (np.abs(product - self.X) <= allowance(self._floats, self.tolerance)).all():
            # X may lie near a matrix of lower rank, which all but singular factors could give.
            size = np.linalg.svd(exact.floats(product), compute_uv=False)[self.rank - 1]
            return bool(size > _NEARLY_SINGULAR * self._svd[1][-1])
        return self._are_near(T, W, self._slack(T.T).T, self._slack(W))

    def are_rounded_too_far(self, T: Floats, W: Floats) -> bool:
        """Whether true factors give these when rounded to two decimals."""
        T_slack, W_slack = (self._coarse_slack(profiles) for profiles in (T.T, W))
        return self._are_near(T, W, T_slack.T, W_slack)

    def are_right_but_for_row(self, T: Floats, W: Floats, row: int) -> bool:
        """Whether another such row of T would make these right."""
        if self.are_nearly_dependent(T, W):  # their rounding alone can spoil one row
            return False
        mended = T.copy()
        mended[row] = np.linalg.lstsq(W.T, self._floats[row])[0]
        # The mended row inherits the rounding of W.
        T_slack, W_slack = self._slack(mended.T).T, self._slack(W)
        T_slack[row] += np.abs(mended[row]) @ W_slack @ np.abs(np.linalg.pinv(W))
        return self._are_near(mended, W, T_slack, W_slack)

    def are_nearly_dependent(self, T: Floats, W: Floats) -> bool:
        return not all(_stay_apart(rows, self._full_slack(rows)) for rows in (T.T, W))

    def misses(self, T: Floats, W: Floats) -> NDArray[np.bool_]:
        """Where TW differs from X by more than rounding explains; failing that, where at all."""
        error = np.abs(_product(T, W) - self.X)
        misses = error > allowance(self._floats, self.tolerance)
        clear = misses & (error > _drift(T, W, self._slack(T.T).T, self._slack(W)))
        return np.asarray(clear if clear.any() else misses)

    @cached_property
    def _svd(self) -> tuple[Floats, Floats, Floats]:
        U, sizes, V = np.linalg.svd(self._floats, full_matrices=False)
        return U[:, : self.rank], sizes[: self.rank], V[: self.rank]

    def _full_slack(self, profiles: Floats) -> Floats:
        """How far rounding may have moved each entry of rows whose scale the student chose."""
        sizes = np.abs(profiles).max(axis=1, keepdims=True)
        least = _SMALLEST_ROUNDED_TO_DECIMALS
        entries = np.maximum(np.abs(profiles), np.where(sizes < least, sizes * _FLOAT_NOISE, least))
        cap = max(_LARGEST_RELATIVE_ROUNDING, float(allowance(1.0, self.tolerance)))
        return np.asarray(np.minimum(allowance(entries, self.tolerance), cap * sizes))

    def _slack(self, profiles: Floats) -> Floats:
        """Nearly dependent rows are held to the decimals that they show, or else taken as exact."""
        full = self._full_slack(profiles)
        places = next((k for k in range(15) if (profiles == profiles.round(k)).all()), 15)
        options = (full, full.clip(max=10.0**-places))
        slack = next((slack for slack in options if _stay_apart(profiles, slack)), full * 0)
        return np.asarray(slack + _FLOAT_NOISE * np.abs(profiles).max(axis=1, keepdims=True))

    def _coarse_slack(self, profiles: Floats) -> Floats:
        is_short = (profiles == profiles.round(2)).all() and not properties.is_whole(profiles)
        return np.maximum(self._slack(profiles), allowance(profiles, _TWO_DECIMALS) * is_short)

    def _are_near(self, T: Floats, W: Floats, T_slack: Floats, W_slack: Floats) -> bool:
        """Search the true factors, which are UM and M⁻¹ΣV for any M, for a pair within the slack.

        This is Lawson's method: least squares, weighted ever more towards the worst entries.
        """
        # Singular factors are a rounding of true ones, but show no work.
        if not (_stay_apart(T.T, T_slack.T) and _stay_apart(W, W_slack)):
            return False
        if not (np.abs(T @ W - self._floats) <= _drift(T, W, T_slack, W_slack)).all():
            return False
        U, sizes, V = self._svd
        mix = U.T @ T
        slack = np.concatenate([T_slack.ravel(), W_slack.ravel()])
        weights, identity = np.ones(len(slack)), np.eye(self.rank)
        try:
            for step in range(_MOST_STEPS):
                left, right = U @ mix, np.linalg.solve(mix, sizes[:, None] * V)
                gaps = np.concatenate([(T - left).ravel(), (W - right).ravel()]) / slack
                if np.abs(gaps).max() <= 1:
                    return True
                if step:
                    weights *= np.abs(gaps) / np.abs(gaps).max()
                    weights = (weights / weights.max()).clip(min=1e-6)
                # To first order, M(I + E) adds `left @ E` to T and takes `E @ right` from W.
                slopes = np.vstack([np.kron(left, identity), -np.kron(identity, right.T)])
                root = np.sqrt(weights)
                change = np.linalg.lstsq(slopes * (root / slack)[:, None], gaps * root)[0]
                mix = mix + mix @ change.reshape(identity.shape)
        except np.linalg.LinAlgError:
            pass
        return False


def _product(T: Floats, W: Floats) -> exact.Array:
    """In floats, huge factors that nearly cancel would swallow the error."""
    return exact.product(exact.array(T), exact.array(W))


def _drift(T: Floats, W: Floats, T_slack: Floats, W_slack: Floats) -> Floats:
    """The furthest that the slack can move each entry of the product."""
    return np.abs(T) @ W_slack + T_slack @ (np.abs(W) + W_slack)


def _stay_apart(profiles: Floats, slack: Floats) -> bool:
    """Whether the rows are independent by more than the slack could explain."""
    sizes = np.abs(profiles).max(axis=1, keepdims=True)
    if not sizes.all():
        return False
    smallest = np.linalg.svd(profiles / sizes, compute_uv=False)[-1]
    return bool(smallest > np.linalg.norm(slack / sizes, 2))
