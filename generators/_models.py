"""A model written as its terms, such as [1, t, t^2], and data that suits it."""

import math
from fractions import Fraction
from random import Random

import numpy as np

from . import draws, exact
from ._polynomials import read_terms
from .base import require
from .exact import Array

Written = tuple[int | str, ...]
Monomial = tuple[Fraction, tuple[int, ...]]  # a coefficient, and a feature for each factor
Terms = list[list[Monomial]]

ONE: list[Monomial] = [(Fraction(1), ())]
_MOST_TERMS, _LARGEST_CONDITION, _LARGEST_LABEL = 12, 10**5, 40


def read(model: Written) -> Terms:
    require(len(model) <= _MOST_TERMS, f"`model` is limited to {_MOST_TERMS} terms")
    terms = []
    for written in model:
        try:
            monomials = read_terms(str(written), "")
            terms.append([(size, tuple(sorted(map(_feature, of)))) for size, of in monomials])
        except ValueError:
            raise ValueError(
                f"`{str(written)[:30]}` in `model` is not a polynomial in t, or in t1, t2, …, such "
                "as t^2 or t1 t2. For other functions, give their values as `features`"
            ) from None
    require(not model or features(terms), "`model` must use t")
    return terms


def _feature(variable: str) -> int:
    index = int(variable[1:] or 1) - 1
    require(variable[0] in "tx" and index >= 0, "no such feature")
    return index


def features(terms: Terms) -> int:
    return max((index + 1 for term in terms for _, of in term for index in of), default=0)


def linear(count: int, intercept: bool) -> Terms:
    slopes: Terms = [[(Fraction(1), (index,))] for index in range(count)]
    return [ONE, *slopes] if intercept else slopes


def design(terms: Terms, table: Array) -> Array:
    ones = exact.array([1] * len(table))

    def column(size: Fraction, of: tuple[int, ...]) -> Array:
        if size == 1 and len(of) == 1:
            return table[:, of[0]]
        return np.asarray(math.prod((table[:, index] for index in of), start=ones * size))

    columns = ([column(*monomial) for monomial in term] for term in terms)
    return np.column_stack([sum(rest, first) for first, *rest in columns])


def sample(
    rng: Random, terms: Terms, rows: int, by_hand: bool
) -> tuple[Array, Array, Array] | None:
    """Features, labels and a point to predict for, built backwards from the weights."""
    count = features(terms)
    half = max(3, (rows + 1) // 2) if by_hand else 100 * max(3, rows // 150)
    ticks = [rng.sample(range(-half, half + 2), rows + 1) for _ in range(count)]
    at, *points = np.transpose(ticks).tolist()
    table = exact.array([*sorted(points), at]) / (1 if by_hand else half // 3)
    table = table if by_hand else draws.rounded(table, 3)
    whole = design(terms, table)
    A, pivots = whole[:-1], exact.pivot_columns(whole)
    if not all(at) or exact.rank(A) < len(pivots):
        return None
    if by_hand:
        normals = exact.null_space(A.T)
        residual = exact.product(draws.integers(rng, 1, len(normals)), normals)
        y = exact.product(A, draws.nonzero(rng, max(12 // len(terms), 3), len(terms))) + residual
        is_fit = (
            np.count_nonzero(residual) > 2
            and draws.small(residual, bound=6)
            and draws.small(y, bound=_LARGEST_LABEL)
        )
    else:
        y = exact.product(A, draws.nonzero(rng, 30, len(terms)) / 10)
        y = draws.rounded(y + draws.measurements(rng, 1, 2, rows), 2)
        is_fit = np.linalg.cond(exact.floats(A[:, pivots])) < _LARGEST_CONDITION
    return (table[:-1], y, table[-1]) if is_fit else None
