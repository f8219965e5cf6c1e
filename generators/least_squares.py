"""Overdetermined systems, built backwards from a small solution and a small residual."""

from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta

from . import draws, exact
from .base import BaseGiven, BaseOptions, Draw, Matrix, Vector, require, require_entry_per_row
from .exact import Array

__all__ = ["Given", "Options", "draw"]

MOST_ROWS_BY_HAND, MOST_COLUMNS_BY_HAND = 12, 6


class Options(BaseOptions, frozen=True, kw_only=True):
    rows: (
        Annotated[int, Meta(ge=2, le=1000, description="Equations. As many as the rank: solvable.")]
        | None
    ) = None
    cols: Annotated[int, Meta(ge=1, le=12, description="Unknowns.")] | None = None
    rank: Annotated[int, Meta(ge=1, description="Below `cols`: dependent columns.")] | None = None

    @property
    def sizes(self) -> tuple[int, int, int]:
        rows, cols = self.by_difficulty((3, 2), (4, 2), (5, 3), (200, 4))
        cols = self.cols or max(self.rank or 1, min(cols, (self.rows or rows) - 1))
        return self.rows or max(rows, cols + 1), cols, self.rank or cols

    def __post_init__(self) -> None:
        rows, cols, rank = self.sizes
        require(rank <= cols, f"`rank` ({rank}) cannot exceed `cols` ({cols})")
        require(rank <= rows, f"`rows` ({rows}) must be at least the rank ({rank})")
        self.require_computer_unless(
            rows <= MOST_ROWS_BY_HAND and cols <= MOST_COLUMNS_BY_HAND,
            f"{MOST_ROWS_BY_HAND} rows or {MOST_COLUMNS_BY_HAND} columns",
        )


class Given(BaseGiven, frozen=True, kw_only=True):
    A: Annotated[Matrix, Meta(description="A row for each equation. Columns may be dependent.")]
    b: Annotated[Vector, Meta(description="An entry for each row of `A`.")]

    def __post_init__(self) -> None:
        require_entry_per_row(self.b, "b", self.A, "A")


def draw(options: Options, request: Draw) -> Given | None:
    consistent = "consistent" in request.ask and request.steady.random() < 0.5
    rows, cols, rank = options.sizes
    rng = request.rng
    if options.difficulty == "computer":
        system = _measured(rng, rows, rank, consistent or rank == rows)
    elif rank == rows:
        system = _invertible(rng, rows)
    else:
        system = _by_hand(rng, rows, rank, consistent, whole=options.difficulty == "easy")
    if system is None:
        return None
    A = draws.with_dependent_columns(rng, system[0], cols)
    if options.difficulty != "computer" and not draws.small(A, system[1]):
        return None
    return Given(A=A, b=system[1])


def _measured(rng: Random, rows: int, rank: int, consistent: bool) -> tuple[Array, Array] | None:
    A = draws.measurements(rng, 3, 2, rows, rank)
    b = exact.product(A, draws.nonzero(rng, 40, rank) / 10)
    if not consistent:
        b = draws.rounded(b + draws.measurements(rng, 2, 2, rows), 2)
    return (A, b) if np.linalg.cond(exact.floats(A)) < 100 else None


def _invertible(rng: Random, size: int) -> tuple[Array, Array] | None:
    A = draws.integers(rng, {2: 4, 3: 2}.get(size, 1), size, size)
    if not 0 < exact.det(A) ** 2 <= draws.LARGEST_INVERSE_DENOMINATOR or draws.is_diagonal(A.T @ A):
        return None
    return A, exact.product(A, draws.nonzero(rng, 3, size))


def _by_hand(
    rng: Random, rows: int, rank: int, consistent: bool, whole: bool
) -> tuple[Array, Array] | None:
    """Most tries fail, so they are sifted in plain integers."""
    residual = rng.choices(range(-2, 3), k=rows)
    if rows - residual.count(0) < min(rows, 3):
        return None
    bound = {1: 4, 2: 3 if rows == 3 else 2}.get(rank, 1)
    columns = [draws.orthogonal_integers(rng, bound, residual) for _ in range(rank)]
    if not all(map(any, zip(*columns, strict=True))):
        return None
    A = np.array(columns).T
    gram = A.T @ A
    if (rank > 1 and draws.is_diagonal(gram)) or not exact.det(gram):
        return None
    # Larger systems have no small inverse, so they keep the whole solution they were built from.
    compact, inverse = rows <= 5 and rank <= 3, exact.inverse(gram)
    if compact and exact.denominator(inverse) > draws.LARGEST_INVERSE_DENOMINATOR:
        return None
    b = A @ draws.nonzero(rng, 4 if rank < 3 else 3, rank).astype(int)
    if not consistent:
        b -= residual
    if compact and not whole and not consistent:
        b += rng.choices(range(-1, 2), k=rows)
        x = exact.product(inverse, b @ A)
        if not all(x) or not 1 < exact.denominator(x) <= draws.LARGEST_SOLUTION_DENOMINATOR:
            return None
    return exact.array(A), exact.array(b)
