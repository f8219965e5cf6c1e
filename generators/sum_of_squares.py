"""A least-squares objective written out square by square, with no matrix in sight."""

from fractions import Fraction
from typing import Annotated

import numpy as np
from msgspec import Meta

from . import _squares, draws, least_squares
from ._squares import LinearTerm
from .base import BaseGiven, BaseOptions, Draw, Vector, require
from .exact import Array

__all__ = ["Given", "LinearTerm", "Options", "draw"]


class Options(BaseOptions, frozen=True, kw_only=True):
    rows: Annotated[int, Meta(ge=2, le=12, description="Squares.")] | None = None
    cols: Annotated[int, Meta(ge=1, le=6, description="Unknowns.")] | None = None

    @property
    def system(self) -> least_squares.Options:
        rows = self.rows or (8 if self.difficulty == "computer" else None)
        return least_squares.Options(difficulty=self.difficulty, rows=rows, cols=self.cols)

    def __post_init__(self) -> None:
        _ = self.system  # which refuses impossible sizes


class Given(BaseGiven, frozen=True, kw_only=True):
    """The objective is kept as text, because its matrix is an answer."""

    objective: Annotated[str, Meta(description="Such as `(2x1 - 1)^2 + (x1 + x2)^2`.")]
    point: Annotated[Vector, Meta(description="Where `combination` is asked.")] | None = None

    def __post_init__(self) -> None:
        A, _ = self.system()
        unknowns = A.shape[1]
        require(A.any(), "`objective` depends on no unknown")
        require(
            self.point is None or len(self.point) == unknowns,
            f"`point` needs one entry for each unknown, {unknowns} in all",
        )

    def squares(self) -> list[list[LinearTerm]]:
        return _squares.read(self.objective)

    def system(self) -> tuple[Array, Array]:
        """A and b, with the rows in the order and of the signs that are written."""
        squares = self.squares()
        unknowns = max(term.unknown for terms in squares for term in terms)
        table = np.full((len(squares), 1 + unknowns), Fraction(0), dtype=object)
        for row, terms in zip(table, squares, strict=True):
            for factor, unknown in terms:
                row[unknown] += factor
        return table[:, 1:], -table[:, 0]


def draw(options: Options, request: Draw) -> Given | None:
    system = least_squares.draw(options.system, request)
    if system is None:
        return None
    rng, (rows, cols) = request.rng, system.A.shape
    # Where there is room to avoid it, no two brackets share their coefficients.
    if rows <= cols + 2 and len({max(tuple(row), tuple(-row)) for row in system.A}) < rows:
        return None
    squares = [
        [
            *(LinearTerm(factor, index) for index, factor in enumerate(row, 1)),
            LinearTerm(-target, 0),
        ]
        for row, target in zip(system.A, system.b, strict=True)
    ]
    if options.difficulty != "easy":
        turned = rng.choice(squares)
        turned.insert(0, turned.pop())
    if options.difficulty == "hard":
        for terms in squares:
            rng.shuffle(terms)
    point = draws.nonzero(rng, 3, cols) if "combination" in request.ask else None
    return Given(objective=_squares.write(squares), point=point)
