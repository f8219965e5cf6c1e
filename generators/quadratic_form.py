"""Quadratic forms, written out as polynomials or with a matrix that is not symmetric."""

import re
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from . import draws, exact
from ._polynomials import read_terms, write_terms
from ._symmetric import FormOptions, draw_form
from .base import BaseGiven, Draw, Matrix, Vector, require
from .exact import Array

__all__ = ["Given", "Options", "draw"]

MOST_VARIABLES = 30
_EXAMPLE = "`2 x1^2 - 3 x1 x2 + x2^2`"

Monomial = tuple[Fraction, int, int]  # a coefficient and its two variables, counted from 0


class Options(FormOptions, frozen=True, kw_only=True):
    written: (
        Annotated[
            Literal["polynomial", "matrix"],
            Meta(description="`matrix`: as xᵀBx for an unsymmetric B, the default for `computer`."),
        ]
        | None
    ) = None


class Given(BaseGiven, frozen=True, kw_only=True):
    polynomial: (
        Annotated[str, Meta(max_length=20_000, description=f"Such as {_EXAMPLE}.")] | None
    ) = None
    B: Annotated[Matrix, Meta(description="Instead, any square matrix, for xᵀBx.")] | None = None
    point: Annotated[Vector, Meta(description="Where `value` is asked.")] | None = None

    def __post_init__(self) -> None:
        require(
            (self.polynomial is None) != (self.B is None),
            f"give either a `polynomial`, such as {_EXAMPLE}, or a square matrix `B`",
        )
        if self.B is not None:
            rows, cols = self.B.shape
            require(rows == cols, f"`B` must be square, but it is {rows}×{cols}")
        if self.point is not None:
            require(
                len(self.point) == self.size,
                f"`point` has {len(self.point)} entries, but the form has {self.size} variables",
            )
        require(self.size <= MOST_VARIABLES, f"the limit is {MOST_VARIABLES} variables")
        coefficients = self.coefficients
        require((coefficients != -coefficients.T).any(), "the form is 0 everywhere")

    @property
    def monomials(self) -> tuple[Monomial, ...]:
        """The polynomial's terms as written; none for a matrix."""
        return () if self.polynomial is None else _monomials(self.polynomial)

    @property
    def size(self) -> int:
        """A longer point adds variables that the polynomial does not use."""
        if self.B is not None:
            return len(self.B)
        used = max(max(i, j) for _, i, j in self.monomials) + 1
        return max(used, 0 if self.point is None else len(self.point))

    @property
    def coefficients(self) -> Array:
        """The matrix whose entry (i, j) is the coefficient written for xᵢxⱼ, in that order."""
        if self.B is not None:
            return self.B
        matrix = np.full((self.size, self.size), Fraction(0), dtype=object)
        for coefficient, i, j in self.monomials:
            matrix[i, j] += coefficient
        return matrix


@lru_cache(maxsize=256)
def _monomials(polynomial: str) -> tuple[Monomial, ...]:
    terms = read_terms(polynomial, _EXAMPLE)
    for term in terms:
        if len(term[1]) != 2:
            raise ValueError(f"every term must have degree 2, and `{write_terms([term])}` does not")
    names = {name for _, factors in terms for name in factors}
    if names <= set("xyz"):
        place = {name: "xyz".index(name) for name in names}
    else:
        require(
            len({name[0] for name in names}) == 1
            and all(re.fullmatch(r".[1-9]\d?", name) for name in names),
            f"name the variables x1, x2, … or x, y, z, not {', '.join(sorted(names))}",
        )
        place = {name: int(name[1:]) - 1 for name in names}
    monomials = tuple((factor, place[u], place[v]) for factor, (u, v) in terms if factor)
    require(monomials, "the form is 0 everywhere")
    return monomials


def draw(options: Options, request: Draw) -> Given | None:
    rng, computer = request.rng, options.difficulty == "computer"
    size = options.size or options.by_difficulty(2, 3, 3, 6)
    Q = draw_form(options, request, size)
    if Q is None:
        return None
    if options.difficulty in ("normal", "hard"):
        # Halving a variable keeps the class, and brings in odd cross terms.
        scales = exact.array([1 if entry % 4 else Fraction(1, 2) for entry in Q.diagonal()])
        Q = Q * np.outer(scales, scales)
    point = draws.nonzero(rng, 300, size) / 100 if computer else draws.nonzero(rng, 3, size)
    if not point @ Q @ point:
        return None
    B = np.triu(2 * Q, 1) + np.diag(Q.diagonal())
    as_matrix = options.written == "matrix" if options.written else computer
    if as_matrix or options.difficulty == "hard":
        moved = np.triu(draws.nonzero(rng, 3, size * size).reshape(size, size), 1)
        if not as_matrix:  # one cross term is written in both orders
            moved[1:] = moved[0, 2:] = 0
        B = B - moved + moved.T
    B = exact.array(B)
    if (B == B.T).all() or not (computer or draws.small(B)):
        return None
    if as_matrix:
        return Given(B=B, point=point)
    return Given(polynomial=_written_out(B, rng, options.difficulty == "easy"), point=point)


def _written_out(B: Array, rng: Random, in_order: bool) -> str:
    terms = [(B[i, j], (f"x{i + 1}", f"x{j + 1}")) for i, j in np.argwhere(B != 0)]
    if not in_order:
        rng.shuffle(terms)
    return write_terms(list(terms))
