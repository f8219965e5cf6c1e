"""A vector and a line or plane to project it onto, with a projection matrix fit for hand work."""

from random import Random
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from . import draws, exact
from .base import BaseGiven, BaseOptions, Draw, Matrix, Vector, require, require_entry_per_row

__all__ = ["Given", "Options", "draw"]

MOST_ROWS_BY_HAND, MOST_COLUMNS_BY_HAND = 6, 3
MOST_UNKNOWNS = 30
_TRIES_AT_A_VECTOR = 12


class Options(BaseOptions, frozen=True, kw_only=True):
    form: Annotated[
        Literal["span", "equations"],
        Meta(description="The span of the columns of A, or the solutions of Cx = 0."),
    ] = "span"
    rows: Annotated[int, Meta(ge=2, le=1000, description="Entries in each vector.")] | None = None
    cols: Annotated[int, Meta(ge=1, le=12, description="1 is a line, 2 a plane.")] | None = None

    @property
    def sizes(self) -> tuple[int, int]:
        rows, cols = self.by_difficulty((2, 1), (3, 2), (4, 2), (100, 3))
        if self.form == "equations":  # one equation, unless `cols` asks for more
            rows = self.rows or max(self.by_difficulty(3, 3, 4, 10), (self.cols or 0) + 1)
            return rows, self.cols or rows - 1
        cols = self.cols or min(cols, (self.rows or rows) - 1)
        return self.rows or max(rows, cols + 1), cols

    @property
    def vectors(self) -> int:
        """The columns of A, or the rows of C."""
        rows, cols = self.sizes
        return cols if self.form == "span" else rows - cols

    def __post_init__(self) -> None:
        rows, cols = self.sizes
        require(cols < rows, f"`rows` ({rows}) must exceed `cols` ({cols}), or nothing would move")
        require(
            self.form == "span" or rows <= MOST_UNKNOWNS, f"`C` has at most {MOST_UNKNOWNS} columns"
        )
        self.require_computer_unless(
            rows <= MOST_ROWS_BY_HAND and self.vectors <= MOST_COLUMNS_BY_HAND,
            f"{MOST_ROWS_BY_HAND} rows or {MOST_COLUMNS_BY_HAND} columns",
        )


class Given(BaseGiven, frozen=True, kw_only=True):
    A: (
        Annotated[Matrix, Meta(description="The span of its columns; one column for a line.")]
        | None
    ) = None
    C: Annotated[Matrix, Meta(description="Instead of A, the solutions of Cx = 0.")] | None = None
    b: Annotated[Vector, Meta(description="The vector to project.")]

    def __post_init__(self) -> None:
        require(
            (self.A is None) != (self.C is None),
            "give either `A` (the span of its columns) or `C` (the solutions of Cx = 0)",
        )
        if self.A is not None:
            require_entry_per_row(self.b, "b", self.A, "A")
            require(self.A.any(), "`A` is all zeros, so there is no line or plane to project onto")
        if self.C is not None:
            size = self.C.shape[1]
            require(
                len(self.b) == size, f"`b` has {len(self.b)} entries, but `C` has {size} columns"
            )
            require(
                0 < exact.rank(self.C) < size, "Cx = 0 must hold for some x ≠ 0, but not for all"
            )


def draw(options: Options, request: Draw) -> Given | None:
    drawn = _measured if options.difficulty == "computer" else _by_hand
    given = drawn(request.rng, options.sizes[0], options.vectors)
    if given is None or given.A is None or options.form == "span":
        return given
    return Given(C=given.A.T, b=given.b)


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
