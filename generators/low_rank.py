"""Ratings tables whose rows mix a few taste profiles, with hidden entries that are determined."""

from fractions import Fraction
from itertools import product
from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta

from . import draws, exact
from ._completion import Completion, complete
from .base import BaseGiven, BaseOptions, Draw, require
from .exact import Array

__all__ = ["Completion", "Given", "Options", "complete", "draw"]

MOST_ROWS, MOST_COLUMNS = 200, 15  # the sheet prints the whole table
MOST_LINES_BY_HAND, HIGHEST_RANK_BY_HAND = 8, 3
TOP_RATING = 10
_SMALLEST_SINGULAR_VALUE = 0.3  # any less, and a lower rank would nearly fit
_LARGEST_WEIGHT = 6  # any more, and the plainest factors would not survive rounding


class Options(BaseOptions, frozen=True, kw_only=True):
    rows: Annotated[int, Meta(ge=3, le=30, description="Viewers.")] | None = None
    cols: Annotated[int, Meta(ge=3, le=12, description="Films.")] | None = None
    rank: Annotated[int, Meta(ge=1, le=6, description="Unset, it varies by student.")] | None = None
    hidden: Annotated[int, Meta(ge=1, description="Hidden entries.")] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        rows, cols = self.by_difficulty((4, 4), (5, 5), (6, 5), (10, 7))
        least = (self.rank or 0) + 1
        return self.rows or max(rows, least), self.cols or max(cols, least)

    @property
    def ranks(self) -> range:
        if self.rank:
            return range(self.rank, self.rank + 1)
        low, high = self.by_difficulty((1, 2), (2, 3), (2, 3), (2, 4))
        high = min(high, min(self.shape) - 1)
        return range(min(low, high - 1), high + 1)

    @property
    def most_hidden(self) -> int:
        rows, cols = self.shape
        return (rows - self.ranks[-1]) * (cols - self.ranks[-1])

    def __post_init__(self) -> None:
        require(self.ranks[-1] < min(self.shape), "`rank` must be below both `rows` and `cols`")
        require(
            (self.hidden or 0) <= self.most_hidden,
            f"a table of this size and rank determines at most {self.most_hidden} `hidden` entries",
        )
        self.require_computer_unless(
            max(self.shape) <= MOST_LINES_BY_HAND and self.ranks[-1] <= HIGHEST_RANK_BY_HAND,
            f"{MOST_LINES_BY_HAND} rows or columns, or rank {HIGHEST_RANK_BY_HAND}",
        )


class Given(BaseGiven, frozen=True, kw_only=True):
    X: Annotated[
        tuple[tuple[Fraction | None, ...], ...],
        Meta(description="A row for each viewer, with `~` for a hidden rating."),
    ]
    invented: Annotated[bool, Meta(description="Whether the sheet calls it so.")] = False

    def __post_init__(self) -> None:
        require(any(map(any, self.X)), "`X` must show a nonzero entry")
        width = len(self.X[0])
        for index, row in enumerate(self.X, 1):
            require(
                len(row) == width,
                f"row {index} of `X` has {len(row)} entries, but row 1 has {width}. "
                "Write `~` for a hidden one",
            )
        require(
            len(self.X) <= MOST_ROWS and width <= MOST_COLUMNS,
            f"`X` is limited to {MOST_ROWS} rows and {MOST_COLUMNS} columns",
        )

    def arrays(self) -> dict[str, Array]:
        shown = exact.array([[int(entry is not None) for entry in row] for row in self.X])
        filled = exact.array([[entry or 0 for entry in row] for row in self.X])
        return {"X": filled} if shown.all() else {"X_zero_filled": filled, "X_is_shown": shown}


def draw(options: Options, request: Draw) -> Given | None:
    rng, (rows, cols) = request.rng, options.shape
    rank, highest = request.steady.choice(options.ranks), options.ranks[-1]
    by_hand = options.difficulty != "computer"
    X = _by_hand(rng, rows, cols, rank) if by_hand else _blended(rng, rows, cols, rank)
    if X is None or not X.any(axis=0).all():
        return None
    if np.linalg.svd(exact.floats(X), compute_uv=False)[rank - 1] < _SMALLEST_SINGULAR_VALUE:
        return None
    # The pattern suits the highest rank on offer, so that it says nothing of the rank drawn.
    places = [(i, j) for i in range(highest, rows) for j in rng.sample(range(cols), cols - highest)]
    count = options.hidden or min(options.by_difficulty(2, 3, 4, 10), len(places))
    for place in rng.sample(places, count):
        X[place] = None
    table = [tuple(row) for row in X]
    rng.shuffle(table)
    completion = complete(table)
    if completion is None or len(completion.rows) != rank:
        return None
    if np.abs(completion.T).max() > _LARGEST_WEIGHT:
        return None
    if by_hand and exact.denominator(completion.T) > draws.LARGEST_SOLUTION_DENOMINATOR:
        return None
    return Given(X=tuple(table), invented=True)


def _by_hand(rng: Random, rows: int, cols: int, rank: int) -> Array | None:
    """The profiles themselves, then small whole combinations of them."""
    low, high = (1, 3) if rank == 1 else (0, 5)
    profiles = np.reshape(rng.choices(range(low, high + 1), k=rank * cols), (rank, cols))
    weights = np.array(list(product(range(-1, 4 if rank < 3 else 3), repeat=rank)))
    mixes = weights[np.count_nonzero(weights, axis=1) >= min(rank, 2)] @ profiles
    ratings = mixes[((mixes >= 1) & (mixes <= TOP_RATING)).all(axis=1)].tolist()
    if len(ratings) < min(rows - rank, 3):
        return None
    others = rng.sample(ratings, min(rows - rank, len(ratings)))
    others += rng.choices(ratings, k=rows - rank - len(others))
    return exact.array([*profiles.tolist(), *others])


def _blended(rng: Random, rows: int, cols: int, rank: int) -> Array:
    """Each viewer shares out at most 100% among the profiles."""
    profiles = np.reshape(rng.choices(range(1, TOP_RATING + 1), k=rank * cols), (rank, cols))
    cuts = [sorted([0, *rng.sample(range(1, 101), rank)]) for _ in range(rows)]
    return exact.array(np.diff(cuts) @ profiles) / 100
