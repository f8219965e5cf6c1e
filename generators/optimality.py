"""A system and a candidate that is its minimiser half the time, and a near miss otherwise."""

from fractions import Fraction
from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta

from . import draws, exact, least_squares
from .base import BaseGiven, BaseOptions, Draw, Matrix, Vector, require, require_entry_per_row
from .exact import Array

__all__ = ["Given", "Options", "draw"]

_LARGEST_ENTRY = 4  # of a candidate, optimal or not


class Options(BaseOptions, frozen=True, kw_only=True):
    rows: Annotated[int, Meta(ge=2, le=1000, description="Equations.")] | None = None
    cols: Annotated[int, Meta(ge=1, le=12, description="Unknowns.")] | None = None

    @property
    def sizes(self) -> tuple[int, int]:
        system = least_squares.Options(difficulty=self.difficulty, rows=self.rows, cols=self.cols)
        return system.sizes[:2]

    def __post_init__(self) -> None:
        rows, cols = self.sizes
        require(cols < rows, f"`rows` ({rows}) must exceed `cols` ({cols}) to leave a residual")


class Given(BaseGiven, frozen=True, kw_only=True):
    A: Annotated[Matrix, Meta(description="A row for each equation. Columns may be dependent.")]
    b: Annotated[Vector, Meta(description="An entry for each row of `A`.")]
    x: Annotated[Vector, Meta(description="The candidate, taken exactly: 0.333 is not 1/3.")]

    def __post_init__(self) -> None:
        require_entry_per_row(self.b, "b", self.A, "A")
        cols = self.A.shape[1]
        require(len(self.x) == cols, f"`x` has {len(self.x)} entries, but `A` has {cols} columns")


def draw(options: Options, request: Draw) -> Given | None:
    """Both a minimiser and a near miss are drawn and vetted, so the looks of one tell nothing."""
    rng, (rows, cols) = request.rng, options.sizes
    if options.difficulty == "computer":
        A, b, best = _measured(rng, rows, cols)
        step = draws.integers(rng, 1, cols) / 10
        if np.linalg.cond(exact.floats(A)) > 100:
            return None
    else:
        whole = least_squares.Options(difficulty="easy", rows=rows, cols=cols)
        if (system := least_squares.draw(whole, request)) is None:
            return None
        A, b, best = system.A, system.b, exact.least_squares(system.A, system.b)
        step = draws.integers(rng, 1, cols)
    near = best + step
    if not any(step) or not all(0 < abs(entry) <= _LARGEST_ENTRY for entry in near):
        return None
    # No constant guess may pass for a better point.
    offsets = exact.floats([step, best, best - 1, best + 1]) @ exact.floats(A).T
    miss, *guesses = np.linalg.norm(offsets, axis=1)
    if min(guesses) <= miss:
        return None
    return Given(A=A, b=b, x=best if request.steady.random() < 0.5 else near)


def _measured(rng: Random, rows: int, cols: int) -> tuple[Array, Array, Array]:
    """A system in decimals, with a minimiser that decimals can state exactly."""
    residual = [rng.choice((-1, 1)), *(round(rng.gauss(0, 4)) for _ in range(rows - 1))]
    rng.shuffle(residual)
    A = exact.array([_orthogonal_column(rng, residual) for _ in range(cols)]).T / 100
    best = draws.nonzero(rng, 10 * _LARGEST_ENTRY, cols) / 10
    return (
        A,
        exact.product(A, best) - exact.array(residual) * Fraction(rng.randint(21, 59), 100),
        best,
    )


def _orthogonal_column(rng: Random, residual: list[int]) -> list[int]:
    """Whole numbers orthogonal to a residual that holds ±1. The correction is spread thinly."""
    column = [round(rng.gauss(0, 300)) for _ in residual]
    gap = sum(map(int.__mul__, column, residual))
    remaining = sum(entry * entry for entry in residual)
    for index in sorted(range(len(residual)), key=lambda i: -abs(residual[i])):
        if entry := residual[index]:
            change = round(gap * entry / remaining)
            column[index] -= change
            gap -= change * entry
            remaining -= entry * entry
    return column
