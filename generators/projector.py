"""Orthogonal projections, oblique ones, and matrices that miss being either by one slip."""

from typing import Annotated

from msgspec import Meta

from . import draws, exact
from ._spanning import independent_columns
from .base import BaseGiven, BaseOptions, Draw, Matrix, require

__all__ = ["Given", "Options", "draw"]

LARGEST_BY_HAND = 5
_LARGEST_EASY_DENOMINATOR, _LARGEST_DENOMINATOR_FOR_A_COMPUTER = 9, 9999


class Options(BaseOptions, frozen=True, kw_only=True):
    size: Annotated[int, Meta(ge=2, le=8, description="Rows and columns of P.")] | None = None
    rank: Annotated[int, Meta(ge=1, le=7, description="Fixes the rank of P.")] | None = None

    @property
    def rows(self) -> int:
        return self.size or max(self.by_difficulty(3, 3, 4, 6), (self.rank or 1) + 1)

    def __post_init__(self) -> None:
        require((self.rank or 1) < self.rows, f"`size` ({self.rows}) must exceed `rank`")
        self.require_computer_unless(self.rows <= LARGEST_BY_HAND, f"{LARGEST_BY_HAND} rows")


class Given(BaseGiven, frozen=True, kw_only=True):
    P: Annotated[Matrix, Meta(description="Any square matrix.")]

    def __post_init__(self) -> None:
        rows, cols = self.P.shape
        require(rows == cols, f"`P` must be square, but it is {rows}×{cols}")


def draw(options: Options, request: Draw) -> Given | None:
    """P = B(CᵀB)⁻¹Cᵀ projects onto the span of B, at right angles when C = B."""
    rng, steady, size = request.rng, request.steady, options.rows
    kind = steady.choice(("orthogonal", "oblique", "neither"))
    symmetric = kind == "orthogonal" or (kind == "neither" and steady.random() < 0.5)
    rank = options.rank or steady.randint(1, size - 1)
    bound = {2: 5, 3: 4}.get(size, 2) if rank == 1 else 2 if size == 3 else 1
    B = independent_columns(rng, bound, size, rank)
    C = B if symmetric else independent_columns(rng, min(bound, 3), size, rank)
    if B is None or C is None:
        return None
    middle = exact.product(C.T, B)
    if kind == "neither":
        middle[0, 0] += rng.choice((-2, -1, 1, 2))
    if not exact.det(middle):
        return None
    P = exact.product(exact.product(B, exact.inverse(middle)), C.T)
    common, usual = exact.denominator(P), draws.LARGEST_INVERSE_DENOMINATOR
    limit = options.by_difficulty(
        _LARGEST_EASY_DENOMINATOR, usual, usual, _LARGEST_DENOMINATOR_FOR_A_COMPUTER
    )
    # An orthogonal projection is never whole, so a whole matrix would rule that verdict out.
    if not 1 < common <= limit or not draws.small(P * common, bound=limit):
        return None
    tidy = abs(P).max() <= draws.LARGEST_GIVEN
    return Given(P=P) if tidy and (P == P.T).all() == symmetric else None
