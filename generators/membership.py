"""A span and a vector that is in it half the time, and otherwise only just misses it."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from . import draws, exact
from ._spanning import independent_columns
from .base import BaseGiven, BaseOptions, Draw, Matrix, Vector, require, require_entry_per_row

__all__ = ["Given", "Options", "draw"]

MOST_ROWS_BY_HAND, MOST_COLUMNS_BY_HAND = 6, 5


class Options(BaseOptions, frozen=True, kw_only=True):
    rows: Annotated[int, Meta(ge=2, le=1000, description="Entries in each vector.")] | None = None
    cols: Annotated[int, Meta(ge=1, le=12, description="Spanning vectors.")] | None = None
    rank: Annotated[int, Meta(ge=1, description="Below `cols`: dependent columns.")] | None = None

    @property
    def sizes(self) -> tuple[int, int, int]:
        rows, cols = self.by_difficulty((3, 2), (3, 2), (4, 4), (30, 4))
        cols = self.cols or max(cols, self.rank or 1)
        rows = self.rows or max(rows, (self.rank or min(cols, rows - 1)) + 1)
        if not self.cols and not self.rank and self.difficulty != "hard":
            cols = min(cols, rows - 1)
        return rows, cols, self.rank or min(cols, rows - 1)

    def __post_init__(self) -> None:
        rows, cols, rank = self.sizes
        require(rank <= cols, f"`rank` ({rank}) cannot exceed `cols` ({cols})")
        require(
            rank < rows, f"`rows` ({rows}) must exceed the rank ({rank}), or all is in the span"
        )
        self.require_computer_unless(
            rows <= MOST_ROWS_BY_HAND and cols <= MOST_COLUMNS_BY_HAND,
            f"{MOST_ROWS_BY_HAND} rows or {MOST_COLUMNS_BY_HAND} columns",
        )


class Given(BaseGiven, frozen=True, kw_only=True):
    A: Annotated[Matrix, Meta(description="Its columns span, and may be dependent.")]
    v: Annotated[Vector, Meta(description="An entry for each row of A.")]

    def __post_init__(self) -> None:
        require_entry_per_row(self.v, "v", self.A, "A")


def draw(options: Options, request: Draw) -> Given | None:
    member = request.steady.random() < 0.5
    rows, cols, rank = options.sizes
    rng, by_hand = request.rng, options.difficulty != "computer"
    if by_hand:
        bound = {1: 4, 2: 2 if options.difficulty == "easy" else 3, 3: 2}.get(rank, 1)
        if (columns := independent_columns(rng, bound, rows, rank)) is None:
            return None
        v = exact.product(columns, draws.nonzero(rng, options.by_difficulty(2, 4, 3, 0), rank))
        miss = draws.integers(rng, 1, rows)
        # Small entries in a basis of the left null space mean a small certificate.
        if rank <= 3 and not draws.small(exact.null_space(columns.T)):
            return None
    else:
        columns = draws.measurements(rng, 3, 2, rows, rank)
        if np.linalg.cond(exact.floats(columns)) > 100:
            return None
        v = exact.product(columns, draws.nonzero(rng, 40, rank) / 10)
        miss = draws.measurements(rng, 1, 2, rows)
    v = v if member else v + miss
    A = draws.with_dependent_columns(rng, columns, cols)
    if by_hand and not draws.small(A, v):
        return None
    if any(exact.rank(np.array([column, v])) < 2 for column in A.T) and rank > 1:
        return None
    return Given(A=A, v=v) if (exact.solve(columns, v) is not None) == member else None
