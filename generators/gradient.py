"""Linear and quadratic functions, with each kind of stationary point, and none, equally often."""

from fractions import Fraction
from random import Random
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from . import draws, exact, least_squares
from .base import BaseGiven, BaseOptions, Draw, Matrix, Vector, require, require_entry_per_row
from .exact import Array

__all__ = ["Form", "Given", "Options", "draw"]

Form = Literal["linear", "squared_norm", "quadratic", "least_squares"]

MOST_UNKNOWNS_BY_HAND = 4
_SHARE_UNSYMMETRIC, _SHARE_SINGULAR = 0.75, 0.25
_LARGEST_CONDITION = 300


class Options(BaseOptions, frozen=True, kw_only=True):
    form: Annotated[Form, Meta(description="cᵀx, ‖x‖², xᵀQx + cᵀx or ‖Ax − b‖².")] = "quadratic"
    size: Annotated[int, Meta(ge=2, le=8, description="Unknowns.")] | None = None
    rows: Annotated[int, Meta(ge=3, le=1000, description="Rows of A in ‖Ax − b‖².")] | None = None
    symmetric: Annotated[bool, Meta(description="Whether Q is. Unset, it varies.")] | None = None

    @property
    def unknowns(self) -> int:
        is_plain = self.form in ("linear", "squared_norm")
        return self.size or (4 if is_plain else self.by_difficulty(2, 2, 3, 5))

    @property
    def system(self) -> least_squares.Options:
        return least_squares.Options(difficulty=self.difficulty, rows=self.rows, cols=self.size)

    def __post_init__(self) -> None:
        self.require_computer_unless(
            self.unknowns <= MOST_UNKNOWNS_BY_HAND, f"{MOST_UNKNOWNS_BY_HAND} unknowns"
        )
        require(
            self.symmetric is None or self.form == "quadratic",
            "`symmetric` needs `form: quadratic`",
        )
        if self.form == "least_squares":
            _ = self.system  # which refuses impossible sizes
        else:
            require(self.rows is None, "`rows` needs `form: least_squares`")


class Given(BaseGiven, frozen=True, kw_only=True):
    Q: Annotated[Matrix, Meta(description="For xᵀQx + cᵀx. It need not be symmetric.")] | None = (
        None
    )
    c: Annotated[Vector, Meta(description="The linear term; without `Q`, f is cᵀx.")] | None = None
    A: Annotated[Matrix, Meta(description="With `b`, for ‖Ax − b‖².")] | None = None
    b: Annotated[Vector, Meta(description="An entry for each row of `A`.")] | None = None
    point: Annotated[Vector, Meta(description="Where `gradient` is asked. Given alone, f is ‖x‖².")]

    def __post_init__(self) -> None:
        require((self.A is None) == (self.b is None), "give both `A` and `b`, or neither")
        if self.A is not None and self.b is not None:
            require(self.Q is None and self.c is None, "give either `A` and `b`, or `Q` and `c`")
            require_entry_per_row(self.b, "b", self.A, "A")
        require(self.Q is None or self.Q.shape[0] == self.Q.shape[1], "`Q` must be square")
        for name, value in (("Q", self.Q), ("c", self.c), ("A", self.A)):
            if value is not None:
                require(
                    value.shape[-1] == len(self.point),
                    f"`point` has {len(self.point)} entries, but `{name}` needs {value.shape[-1]}",
                )

    @property
    def form(self) -> Form:
        if self.A is not None:
            return "least_squares"
        if self.Q is not None:
            return "quadratic"
        return "squared_norm" if self.c is None else "linear"


def draw(options: Options, request: Draw) -> Given | None:
    rng, size = request.rng, options.unknowns
    if options.form == "quadratic":
        return _quadratic(options, request)
    if options.form == "least_squares":
        if (system := least_squares.draw(options.system, request)) is None:
            return None
        return Given(A=system.A, b=system.b, point=_vector(options, rng, 3, system.A.shape[1]))
    c = _vector(options, rng, 9, size) if options.form == "linear" else None
    return Given(c=c, point=_vector(options, rng, 9, size))


def _vector(options: Options, rng: Random, bound: int, size: int) -> Array:
    scale = 100 if options.difficulty == "computer" else 1
    return draws.nonzero(rng, bound * scale, size) / scale


def _signs(kind: str, rank: int, rng: Random) -> list[int]:
    """The signs of the squares that the quadratic part is a sum of."""
    if kind in ("minimum", "maximum"):
        return [1 if kind == "minimum" else -1] * rank
    signs = rng.choices((-1, 1), k=rank)
    return [1, -1, *signs[2:]] if kind == "saddle" else signs


def _quadratic(options: Options, request: Draw) -> Given | None:
    rng, steady, size = request.rng, request.steady, options.unknowns
    easy, by_hand = options.difficulty == "easy", options.difficulty != "computer"
    kind = steady.choice(("minimum", "maximum", "saddle", "none"))
    # Some singular Hessians do have stationary points, so a zero determinant settles nothing.
    flat = steady.random() < _SHARE_SINGULAR and not easy and (kind != "saddle" or size > 2)
    symmetric = options.symmetric
    if symmetric is None:
        symmetric = easy or steady.random() >= _SHARE_UNSYMMETRIC
    rank = size - (flat or kind == "none")
    bound = (2 if size < 4 else 1) if by_hand else 4
    factors = np.reshape(rng.choices(range(-bound, bound + 1), k=rank * size), (rank, size))
    whole = factors.T * _signs(kind, rank, rng) @ factors
    sizes = np.linalg.svd(whole, compute_uv=False)
    if draws.is_diagonal(whole) or sizes[rank - 1] * _LARGEST_CONDITION <= sizes[0]:
        return None
    S = exact.array(whole) * (1 if by_hand else Fraction(rng.choice((7, 9, 11, 13)), 100))
    if kind == "none":
        c = _vector(options, rng, 8, size)
        if exact.solve(S, c) is not None:
            return None
    else:
        c = -exact.product(S, _vector(options, rng, 2 if easy else 4, size)) * (2 if easy else 1)
    twist = np.triu(_vector(options, rng, 3, size * size).reshape(size, size), 1)
    Q = S if symmetric else S + twist - twist.T
    point = _vector(options, rng, 3, size)
    if not all(c) or not all(2 * S @ point + c) or (by_hand and not draws.small(Q, c)):
        return None
    return Given(Q=Q, c=c, point=point)
