"""Claims that some matrix M is positive definite, true and false.

A particular claim is about the given A and B. A general one is about every B that meets a
condition, with a fixed positive definite A or a fixed number c where M needs them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from . import exact
from ._symmetric import is_positive_definite
from .exact import Array


@dataclass(frozen=True)
class Formula:
    tex: str
    uses: str  # which of A, B and c
    compute: Callable[[Any, Any, Any], Array]  # from A, B and c


@dataclass(frozen=True)
class Hypothesis:
    """What a general claim assumes of B. `phrase` completes "a matrix B that …"."""

    phrase: str
    test: Callable[[Any, Array], object]  # of A and B
    symmetric: bool = True
    uses_A: bool = False


@dataclass(frozen=True)
class Claim:
    formula: Formula
    condition: Hypothesis | None = None
    # A counterexample from A and c, or None if the claim is true of them.
    refute: Callable[[Any, Any], Any] = lambda A, c: None
    shape: tuple[int, int] = (2, 2)

    @property
    def fixed(self) -> set[str]:
        """The givens that the claim cannot do without."""
        if self.condition is None:
            return set(self.formula.uses)
        return set(self.formula.uses + ("A" if self.condition.uses_A else "")) - {"B"}


_ITSELF = Formula("B", "B", lambda A, B, c: B)
_SUM = Formula("A + B", "AB", lambda A, B, c: A + B)
_DIFFERENCE = Formula("A - B", "AB", lambda A, B, c: A - B)
_EXCESS = Formula("B - A", "AB", lambda A, B, c: B - A)
_MULTIPLE = Formula("cB", "Bc", lambda A, B, c: c * B)
_SCALED_EXCESS = Formula("cB - A", "ABc", lambda A, B, c: c * B - A)
_GRAM = Formula(r"B^\top B", "B", lambda A, B, c: B.T @ B)
_OUTER_GRAM = Formula(r"B B^\top", "B", lambda A, B, c: B @ B.T)
_RIDGE = Formula(r"B^\top B + cI", "Bc", lambda A, B, c: B.T @ B + c * exact.identity(2))
_INVERSE = Formula("B^{-1}", "B", lambda A, B, c: exact.inverse(B))
_INVERSES = Formula("A^{-1} - B^{-1}", "AB", lambda A, B, c: exact.inverse(A) - exact.inverse(B))
_SQUARE = Formula("B^2", "B", lambda A, B, c: B @ B)
_SQUARES = Formula("B^2 - A^2", "AB", lambda A, B, c: B @ B - A @ A)
_CONGRUENCE = Formula(r"B^\top A B", "AB", lambda A, B, c: B.T @ A @ B)
_PRODUCTS = Formula("AB + BA", "AB", lambda A, B, c: A @ B + B @ A)

_DEFINITE = Hypothesis("is positive definite", lambda A, B: is_positive_definite(B))
SEMIDEFINITE = Hypothesis(
    "is positive semidefinite, singular or not",
    lambda A, B: exact.definiteness(B).startswith("positive"),
)
_ABOVE_A = Hypothesis(
    "makes B − A positive definite", lambda A, B: is_positive_definite(B - A), uses_A=True
)
_ENTRIES_ABOVE_A = Hypothesis("exceeds A in every entry", lambda A, B: (B > A).all(), uses_A=True)
_POSITIVE_ENTRIES = Hypothesis("has only positive entries", lambda A, B: (B > 0).all())
_POSITIVE_DIAGONAL = Hypothesis("has a positive diagonal", lambda A, B: (B.diagonal() > 0).all())
POSITIVE_DETERMINANT = Hypothesis("has a positive determinant", lambda A, B: exact.det(B) > 0)
_POSITIVE_TRACE_TOO = Hypothesis(
    "has a positive trace and a positive determinant",
    lambda A, B: B.trace() > 0 and exact.det(B) > 0,
)
_INVERTIBLE = Hypothesis("is invertible", lambda A, B: exact.det(B))
_NO_ZERO_ENTRY = Hypothesis("has no zero entry", lambda A, B: B.all())
_INDEPENDENT_COLUMNS = Hypothesis(
    "has independent columns", lambda A, B: exact.rank(B) == B.shape[1], symmetric=False
)
_INDEPENDENT_ROWS = Hypothesis(
    "has independent rows", lambda A, B: exact.rank(B) == len(B), symmetric=False
)
_NO_ZERO_COLUMN = Hypothesis(
    "has no zero column", lambda A, B: (B != 0).any(axis=0).all(), symmetric=False
)
_REAL = Hypothesis("has real entries", lambda A, B: True, symmetric=False)

_TALL, _WIDE = (3, 2), (2, 3)
_SADDLE, _RANK_ONE = exact.array([[1, 2], [2, 1]]), exact.array([[1, 2], [2, 4]])
_IDENTITY = exact.identity(2)
_MOST_DOUBLINGS = 8


def _overpowering(A: Array) -> Fraction:
    """A whole number above every entry of a positive definite A."""
    return Fraction(A.max() // 1 + 1)


def _wide_saddle(A: Array, c: Any) -> Array:
    size = 2 * _overpowering(A)
    return exact.array([[1, size], [size, 1]])


def _lopsided(formula: Formula, start: Callable[[Array], Array]) -> Callable[[Array, Any], Any]:
    """Adds a long, thin positive definite matrix, not aligned with A, until the claim fails."""

    def refute(A: Array, c: Any) -> Array | None:
        if not A[0, 1] and A[0, 0] == A[1, 1]:
            return None  # a multiple of I is aligned with everything
        direction = exact.array([1, 0] if A[0, 1] else [1, 1])
        for stretch in (2**doublings for doublings in range(_MOST_DOUBLINGS)):
            thin = np.outer(direction, direction) * stretch + _IDENTITY / stretch
            if not is_positive_definite(formula.compute(A, B := start(A) + thin, c)):
                return np.asarray(B)
        raise ValueError("`A` is too near a multiple of the identity for a tidy counterexample")

    return refute


CLAIMS = {
    "order": Claim(_DIFFERENCE),
    "sum": Claim(_SUM),
    "gram": Claim(Formula(r"A^\top A", "A", lambda A, B, c: exact.product(A.T, A))),
    "outer_gram": Claim(Formula(r"A A^\top", "A", lambda A, B, c: exact.product(A, A.T))),
    "inverse": Claim(Formula("A^{-1}", "A", lambda A, B, c: exact.inverse(A))),
    "positive_entries": Claim(_ITSELF, _POSITIVE_ENTRIES, lambda A, c: _SADDLE),
    "positive_diagonal": Claim(_ITSELF, _POSITIVE_DIAGONAL, lambda A, c: _SADDLE),
    "positive_determinant": Claim(_ITSELF, POSITIVE_DETERMINANT, lambda A, c: -_IDENTITY),
    "positive_trace_and_determinant": Claim(_ITSELF, _POSITIVE_TRACE_TOO),
    "sum_with_definite": Claim(_SUM, _DEFINITE),
    "sum_with_semidefinite": Claim(_SUM, SEMIDEFINITE),
    "sum_with_positive_entries": Claim(_SUM, _POSITIVE_ENTRIES, _wide_saddle),
    "sum_with_positive_determinant": Claim(
        _SUM, POSITIVE_DETERMINANT, lambda A, c: -_overpowering(A) * _IDENTITY
    ),
    "difference_with_definite": Claim(
        _DIFFERENCE, _DEFINITE, lambda A, c: _overpowering(A) * _IDENTITY
    ),
    "multiple_of_definite": Claim(_MULTIPLE, _DEFINITE, lambda A, c: None if c > 0 else _IDENTITY),
    "multiple_of_semidefinite": Claim(_MULTIPLE, SEMIDEFINITE, lambda A, c: _RANK_ONE),
    "gram_of_independent_columns": Claim(_GRAM, _INDEPENDENT_COLUMNS, shape=_TALL),
    "gram_of_nonzero_columns": Claim(
        _GRAM, _NO_ZERO_COLUMN, lambda A, c: [[1, 2], [1, 2], [0, 0]], _TALL
    ),
    "outer_gram_of_independent_rows": Claim(_OUTER_GRAM, _INDEPENDENT_ROWS, shape=_WIDE),
    "outer_gram_of_independent_columns": Claim(
        _OUTER_GRAM, _INDEPENDENT_COLUMNS, lambda A, c: [[1, 0], [0, 1], [0, 0]], _TALL
    ),
    "shifted_gram": Claim(
        _RIDGE, _REAL, lambda A, c: None if c > 0 else [[1, 2], [1, 2], [0, 0]], _TALL
    ),
    "inverse_of_definite": Claim(_INVERSE, _DEFINITE),
    "inverse_of_positive_determinant": Claim(
        _INVERSE, POSITIVE_DETERMINANT, lambda A, c: -_IDENTITY
    ),
    "order_from_entries": Claim(_EXCESS, _ENTRIES_ABOVE_A, lambda A, c: A + _SADDLE),
    "order_of_multiple": Claim(
        _SCALED_EXCESS, _ABOVE_A, lambda A, c: None if c >= 1 else A * (1 / c if c > 0 else 2)
    ),
    "order_of_inverses": Claim(_INVERSES, _ABOVE_A),
    "order_of_squares": Claim(_SQUARES, _ABOVE_A, _lopsided(_SQUARES, lambda A: A)),
    "square_of_invertible": Claim(_SQUARE, _INVERTIBLE),
    "square_of_nonzero_entries": Claim(_SQUARE, _NO_ZERO_ENTRY, lambda A, c: _RANK_ONE),
    "congruence_by_independent_columns": Claim(_CONGRUENCE, _INDEPENDENT_COLUMNS),
    "congruence_by_nonzero_columns": Claim(_CONGRUENCE, _NO_ZERO_COLUMN, lambda A, c: _RANK_ONE),
    "product_with_definite": Claim(_PRODUCTS, _DEFINITE, _lopsided(_PRODUCTS, lambda A: 0 * A)),
}
