"""A vector and a line or plane to project it onto, with a projection matrix fit for hand work."""

from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta

from . import draws, exact
from .base import BaseGiven, BaseOptions, Draw, Matrix, Vector, require, require_entry_per_row

__all__ = ["Given", "Options", "draw"]

MOST_ROWS_BY_HAND, MOST_COLUMNS_BY_HAND = 6, 3
_TRIES_AT_A_VECTOR = 12


class Options(BaseOptions, frozen=True, kw_only=True):
    rows: Annotated[int, Meta(ge=2, le=1000, description="Entries in each vector.")] | None = None
    cols: Annotated[int, Meta(ge=1, le=12, description="1 is a line, 2 a plane.")] | None = None

    @property
    def sizes(self) -> tuple[int, int]:
        rows, cols = self.by_difficulty((2, 1), (3, 2), (4, 2), (100, 3))
        cols = self.cols or min(cols, (self.rows or rows) - 1)
        return self.rows or max(rows, cols + 1), cols

    def __post_init__(self) -> None:
        rows, cols = self.sizes
        require(cols < rows, f"`rows` ({rows}) must exceed `cols` ({cols}), or nothing would move")
        self.require_computer_unless(
            rows <= MOST_ROWS_BY_HAND and cols <= MOST_COLUMNS_BY_HAND,
            f"{MOST_ROWS_BY_HAND} rows or {MOST_COLUMNS_BY_HAND} columns",
        )


class Given(BaseGiven, frozen=True, kw_only=True):
    A: Annotated[Matrix, Meta(description="The span of its columns; one column for a line.")]
    b: Annotated[Vector, Meta(description="The vector to project.")]

    def __post_init__(self) -> None:
        require_entry_per_row(self.b, "b", self.A, "A")
        require(self.A.any(), "`A` is all zeros, so there is no line or plane to project onto")


def draw(options: Options, request: Draw) -> Given | None:
    if options.difficulty == "computer":
        return _measured(request.rng, *options.sizes)
    return _by_hand(request.rng, *options.sizes)


def _measured(rng: Random, rows: int, cols: int) -> Given | None:
    A = draws.measurements(rng, 3, 2, rows, cols)
    b = exact.product(A, draws.nonzero(rng, 30, cols) / 10) + draws.measurements(rng, 3, 2, rows)
    return Given(A=A, b=draws.rounded(b, 2)) if np.linalg.cond(exact.floats(A)) < 100 else None


def _by_hand(rng: Random, rows: int, cols: int) -> Given | None:
    bound = {1: 5 if rows == 2 else 3, 2: 2 if rows <= 4 else 1}.get(cols, 1)
    A = draws.integers(rng, bound, rows, cols)
    gram = exact.product(A.T, A)
    if not all(map(any, A)) or not 1 < exact.det(gram) <= draws.LARGEST_INVERSE_DENOMINATOR:
        return None
    if cols > 1 and draws.is_diagonal(gram):
        return None
    pinv = exact.product(exact.inverse(gram), A.T)
    for _ in range(_TRIES_AT_A_VECTOR):
        b = draws.integers(rng, 9 if rows == 2 else 6, rows)
        x = exact.product(pinv, b)
        tidy = all(x) and exact.denominator(x) <= draws.LARGEST_SOLUTION_DENOMINATOR
        if tidy and any(exact.product(A, x) - b):
            return Given(A=A, b=b)
    return None
