"""Symmetric matrices that depend on t, built around a t at which they are positive definite."""

import math
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta

from . import draws, exact
from ._pencil import Pencil, Polynomial, Root, evaluate, exact_roots
from ._polynomials import read_terms, write_terms
from ._symmetric import require_symmetric, with_signs
from .base import BaseGiven, BaseOptions, Draw, Matrix, require
from .exact import Array

__all__ = ["Given", "Options", "Pencil", "Polynomial", "Root", "draw", "evaluate", "exact_roots"]

LARGEST_SIZE, LARGEST_SIZE_BY_HAND = 10, 4
_LARGEST_TERM, _LONGEST_ENTRY = 10**12, 200
_LARGEST_RADICAND = 30
_EXAMPLE = "`[[t, 2], [2, 5 - t]]`"


class Options(BaseOptions, frozen=True, kw_only=True):
    size: Annotated[int, Meta(ge=2, le=8, description="Rows and columns.")] | None = None

    def __post_init__(self) -> None:
        self.require_computer_unless(
            (self.size or 0) <= LARGEST_SIZE_BY_HAND, f"a `size` of {LARGEST_SIZE_BY_HAND}"
        )


class Given(BaseGiven, frozen=True, kw_only=True, dict=True):
    Q: (
        Annotated[
            tuple[tuple[int | float | str, ...], ...],
            Meta(description=f"Such as {_EXAMPLE}. Or give Q0 and Q1, for Q0 + t·Q1."),
        ]
        | None
    ) = None
    Q0: Annotated[Matrix, Meta(description="Q(0), which is symmetric.")] | None = None
    Q1: Annotated[Matrix, Meta(description="The symmetric matrix that t multiplies.")] | None = None

    def __post_init__(self) -> None:
        pencil = self.pencil
        for matrix, name in ((pencil.constant, "Q0"), (pencil.slope, "Q1")):
            require_symmetric(matrix, "Q" if self.Q else name)
            require(len(matrix) <= LARGEST_SIZE, f"the limit is {LARGEST_SIZE} rows")
            require(
                abs(matrix).max() <= _LARGEST_TERM and exact.denominator(matrix) <= _LARGEST_TERM,
                "the limit is 12 digits on each side of the decimal point",
            )
        require(pencil.constant.shape == pencil.slope.shape, "`Q0` and `Q1` differ in size")
        require(pencil.slope.any(), "no entry of Q(t) depends on t")
        require(
            pencil.inside is not None,
            "no t makes Q(t) positive definite, so there are no bounds to find",
        )

    @cached_property
    def pencil(self) -> Pencil:
        if self.Q and self.Q0 is None and self.Q1 is None:
            rows = len(self.Q)
            require(rows <= LARGEST_SIZE, f"the limit is {LARGEST_SIZE} rows")
            require(
                all(len(row) == rows for row in self.Q),
                f"`Q` must be square: {rows} rows of {rows} entries",
            )
            both = exact.array([[_affine(str(entry)) for entry in row] for row in self.Q])
            return Pencil(both[:, :, 0], both[:, :, 1])
        if self.Q or self.Q0 is None or self.Q1 is None:
            raise ValueError(f"give either `Q`, such as {_EXAMPLE}, or both `Q0` and `Q1`")
        return Pencil(self.Q0, self.Q1)


def _affine(entry: str) -> list[Fraction]:
    """The constant, and the coefficient of t."""
    coefficients = [Fraction(0), Fraction(0)]
    require(len(entry) <= _LONGEST_ENTRY, f"an entry is limited to {_LONGEST_ENTRY} characters")
    for coefficient, factors in read_terms(entry, "`3 - 2t`"):
        require(factors in ((), ("t",)), f"`{entry}` must be a number plus a multiple of t")
        coefficients[len(factors)] += coefficient
    return coefficients


def _entry(constant: Fraction, slope: Fraction) -> int | str:
    if not slope:
        return int(constant)
    terms: list[tuple[Fraction, tuple[str, ...]]] = [(slope, ("t",)), (constant, ())]
    return write_terms([term for term in terms if term[0]])


def draw(options: Options, request: Draw) -> Given | None:
    rng, computer = request.rng, options.difficulty == "computer"
    size = options.size or options.by_difficulty(2, 2, 3, 5)
    # Each infinite bound is rare enough that guessing it does not pay.
    open_towards = request.steady.choice((-1, 1, 0, 0, 0, 0))
    definite = with_signs(rng, [1] * size, computer=computer)
    if definite is None:
        return None
    if computer:
        factor = draws.integers(rng, 9 if open_towards else 99, size, size)
        slope = (open_towards * factor.T @ factor if open_towards else factor + factor.T) / 100
    else:
        slope = _sparse_slope(rng, size, open_towards, options.difficulty == "easy")
    shift = rng.randint(-4, 4)
    if not (computer or _may_be_tidy(definite, slope, shift)):
        return None
    pencil = Pencil(definite - shift * slope, slope)
    if computer:
        return Given(Q0=pencil.constant, Q1=slope)
    if not draws.small(pencil.constant) or draws.is_diagonal(pencil.constant + 99 * slope):
        return None
    ends = [end for end in pencil.bounds if end is not None]
    if len(ends) != (1 if open_towards else 2) or not all(map(_is_tidy, ends)):
        return None
    rows = zip(pencil.constant, slope, strict=True)
    return Given(Q=tuple(tuple(map(_entry, *pair)) for pair in rows))


def _sparse_slope(rng: Random, size: int, open_towards: int, easy: bool) -> Array:
    """A matrix of rank at most 2, so that no minor is more than quadratic in t."""
    i, j = rng.sample(range(size), 2)
    slope = np.zeros((size, size), dtype=int)
    first, second = (1, 1) if easy else rng.choices((1, 1, 2, 3), k=2)
    if open_towards:
        slope[i, i], slope[j, j] = open_towards * first, open_towards * second
    elif rng.random() < 0.5:
        slope[i, i], slope[j, j] = first, -second
    else:
        slope[i, j] = slope[j, i] = rng.choice((-1, 1)) * first
        slope[i, i] = 0 if easy else rng.randint(-2, 2)
    return exact.array(slope)


def _may_be_tidy(definite: Array, slope: Array, shift: int) -> bool:
    """A quick test in floats, as most draws have roots such as (1 + √5)/2."""
    steps = np.reshape([-1 - shift, -shift, 1 - shift], (3, 1, 1))
    matrices = exact.floats(definite) + steps * exact.floats(slope)
    before, c, after = map(round, np.linalg.det(matrices).tolist())
    a, b = (before + after) // 2 - c, (after - before) // 2
    return not b or math.isqrt(b * b - 4 * a * c) ** 2 == b * b - 4 * a * c


def _is_tidy(end: Root) -> bool:
    """A small nonzero fraction, or a small multiple of one root."""
    if isinstance(end, exact.Surd):
        is_small = end.radicand <= _LARGEST_RADICAND and end.coefficient.denominator <= 3
        return is_small and not end.rational
    small = draws.LARGEST_SOLUTION_DENOMINATOR
    return isinstance(end, Fraction) and end != 0 and end.denominator <= small
