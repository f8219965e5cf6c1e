"""A subspace, given as the span of some vectors or as the solutions of some equations."""

from random import Random
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from . import draws, exact
from ._spanning import independent_columns
from .base import BaseGiven, BaseOptions, Draw, Matrix, require
from .exact import Array

__all__ = ["Given", "Options", "draw"]

MOST_BY_HAND = 6
_LARGEST_SQUARED_LENGTH = 45


class Options(BaseOptions, frozen=True, kw_only=True):
    form: Annotated[
        Literal["span", "equations"],
        Meta(description="The span of the columns of A, or the solutions of Cx = 0."),
    ] = "span"
    space: Annotated[int, Meta(ge=2, le=30, description="The n of Rⁿ.")] | None = None
    vectors: Annotated[int, Meta(ge=2, le=12, description="Columns, or equations.")] | None = None
    rank: Annotated[int, Meta(ge=1, le=11, description="Of A or C, up to `space`.")] | None = None

    def __post_init__(self) -> None:
        rank = self.rank or 1
        require(rank <= (self.vectors or rank), f"`rank` ({rank}) cannot exceed `vectors`")
        require(rank <= (self.space or rank), f"`rank` ({rank}) cannot exceed `space`")
        self.require_computer_unless(
            max(self.space or 0, self.vectors or 0, rank + 1) <= MOST_BY_HAND,
            f"{MOST_BY_HAND} entries or vectors",
        )

    def sizes(self, steady: Random, independence_is_asked: bool) -> tuple[int, int, int]:
        """The space, the number of vectors and their rank. The first two never settle the third."""
        spaces = self.by_difficulty([3], [4] if independence_is_asked else [3, 4, 4], [5], [10])
        space = self.space or max(steady.choice(spaces), (self.rank or 0) + 1)
        if self.rank:
            return space, self.vectors or self.rank + 1, self.rank
        ranks = self.by_difficulty([1, 2], [2, 3], [2, 3], [3, 4, 5, 6])
        if independence_is_asked:
            count = self.vectors or max(min(ranks[-1], space - 1), 2)
            return space, count, min(count - steady.randrange(2), space - (count > space))
        count = self.vectors or min(ranks[-1] + 1, space)
        highest = min(count, space) - 1
        return space, count, steady.choice([r for r in ranks if r <= highest] or [highest])


class Given(BaseGiven, frozen=True, kw_only=True):
    A: Annotated[Matrix, Meta(description="For the span of its columns.")] | None = None
    C: Annotated[Matrix, Meta(description="Instead of A, for the solutions of Cx = 0.")] | None = (
        None
    )

    def __post_init__(self) -> None:
        require(
            (self.A is None) != (self.C is None),
            "give either `A` (the span of its columns) or `C` (the solutions of Cx = 0)",
        )


def draw(options: Options, request: Draw) -> Given | None:
    rng, by_hand = request.rng, options.difficulty != "computer"
    asked = bool({"independent", "dependence"} & set(request.ask))
    space, count, rank = options.sizes(request.steady, asked)
    if not by_hand:
        columns = independent_columns(rng, 9, space, rank)
    elif options.form == "span":
        columns = _spanning(rng, space, rank)
    else:
        columns = _normals(rng, space, rank)
    if columns is None:
        return None
    vectors = _with_redundant(rng, columns, count)
    if by_hand and not draws.small(vectors):
        return None
    return Given(A=vectors) if options.form == "span" else Given(C=vectors.T)


def _has_tidy_roots(vectors: Array) -> bool:
    """Whether Gram-Schmidt on the rows ends in small square roots. Over three rows never do."""
    frame = map(exact.primitive, exact.orthogonalise(vectors))
    return len(vectors) > 3 or all(vector @ vector <= _LARGEST_SQUARED_LENGTH for vector in frame)


def _mixed(rng: Random, columns: Array) -> Array:
    """Each column plus a few of those before it, which leaves Gram-Schmidt's result as it was."""
    size = columns.shape[1]
    steps = np.triu(draws.nonzero(rng, 2 if size <= 2 else 1, size * size).reshape(size, size), 1)
    return exact.product(columns, exact.identity(size) + steps)


def _spanning(rng: Random, space: int, rank: int) -> Array | None:
    columns = independent_columns(rng, 6 if space == 2 else {1: 4, 2: 2}.get(rank, 1), space, rank)
    if columns is None or not _has_tidy_roots(columns.T):
        return None
    columns = _mixed(rng, columns)
    if rank == 1:
        return columns
    has_twin_rows = len({tuple(exact.primitive(row)) for row in columns}) < space
    return None if (rank > 2 and has_twin_rows) or not columns.T[0] @ columns.T[1] else columns


def _normals(rng: Random, space: int, rank: int) -> Array | None:
    """Equations, one a column. Several have a whole reduced echelon form; one needs no reducing."""
    free = draws.integers(rng, {2: 6, 3: 3, 4: 2}.get(space, 1), rank, space - rank)
    pivot = rng.randint(1, 6 if space == 2 else 3) if rank == 1 else 1
    reduced = np.hstack([pivot * exact.identity(rank), free])
    if rank < space and not (all(map(any, free)) and all(map(any, free.T))):
        return None
    if not _has_tidy_roots(exact.null_space(reduced)):
        return None
    return _mixed(rng, _mixed(rng, reduced.T)[:, ::-1]) * draws.nonzero(rng, 2, rank)


def _with_redundant(rng: Random, independent: Array, count: int) -> Array:
    """`count` columns with the same span and the same pivot columns, though not always first."""
    columns = list(independent.T)
    rank = len(columns)
    while len(columns) < count:
        place = rng.randint(min(rank, 2), len(columns))
        used = rng.sample(range(place), min(place, 2))
        weights = draws.nonzero(rng, 3 if rank == 1 else 2, len(used))
        column = weights @ np.array([columns[i] for i in used])
        if column.any() and not any((column == other).all() for other in columns):
            columns.insert(place, column)
    return np.column_stack(columns)
