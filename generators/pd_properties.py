"""Claims about positive definite matrices, half of them false, each with numbers to try."""

from fractions import Fraction
from functools import cache, cached_property
from random import Random
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from . import draws, exact
from ._claims import CLAIMS, POSITIVE_DETERMINANT, SEMIDEFINITE, Claim, Hypothesis
from ._symmetric import is_positive_definite, leading_minors, require_symmetric, with_signs
from .base import BaseGiven, BaseOptions, Draw, Matrix, require
from .exact import Array

__all__ = [
    "CLAIMS",
    "POSITIVE_DETERMINANT",
    "SEMIDEFINITE",
    "Given",
    "Hypothesis",
    "Options",
    "draw",
    "is_positive_definite",
]

if TYPE_CHECKING:
    ClaimName = str
else:
    ClaimName = Literal[tuple(CLAIMS)]

_GRAMS = ("gram", "outer_gram")
_PARTICULAR = tuple(name for name, claim in CLAIMS.items() if claim.condition is None)
_ADVANCED = (
    *("order_of_inverses", "order_of_squares", "square_of_invertible"),
    *("square_of_nonzero_entries", "product_with_definite"),
    *("congruence_by_independent_columns", "congruence_by_nonzero_columns"),
)
# Where M is B itself there is nothing to work out, so those claims are drawn only by name.
_BASIC = tuple(
    name for name, claim in CLAIMS.items() if name not in _ADVANCED and claim.formula.tex != "B"
)
_MOST_ROWS_OF_M = 30


class Options(BaseOptions, frozen=True, kw_only=True):
    claims: (
        Annotated[tuple[ClaimName, ...], Meta(min_length=1, description="The claims to draw from.")]
        | None
    ) = None


class Given(BaseGiven, frozen=True, kw_only=True, dict=True):
    claim: Annotated[ClaimName, Meta(description="By default A ≻ B, for the given A and B.")] = (
        "order"
    )
    A: (
        Annotated[Matrix, Meta(description="For a claim about every B, 2×2 and positive definite.")]
        | None
    ) = None
    B: Annotated[Matrix, Meta(description="For a claim about every B, one to try.")] | None = None
    c: Annotated[Fraction, Meta(description="The factor of a multiple, or the shift.")] | None = (
        None
    )

    def __post_init__(self) -> None:
        needed, condition = self.rule.fixed, self.rule.condition
        for name in "ABc":
            present = getattr(self, name) is not None
            require(present or name not in needed, f"the claim `{self.claim}` needs `{name}`")
            used = name in needed or (name == "B" and condition)
            require(used or not present, f"the claim `{self.claim}` has no use for `{name}`")
        if condition:
            self._check_general(condition)
        else:
            self._check_particular()

    def _check_particular(self) -> None:
        A, B = self.A, self.B
        assert A is not None
        if self.claim not in _GRAMS:
            require_symmetric(A, "A")
        if B is not None:
            require_symmetric(B, "B")
            require(A.shape == B.shape, "`A` and `B` differ in size")
        require(self.claim != "inverse" or exact.det(A), "`A` is singular, so it has no inverse")
        require(
            self.claim != "outer_gram" or len(A) <= _MOST_ROWS_OF_M,
            f"for `outer_gram`, `A` is limited to {_MOST_ROWS_OF_M} rows",
        )

    def _check_general(self, condition: Hypothesis) -> None:
        if self.A is not None:
            require(self.A.shape == (2, 2), f"for `{self.claim}`, `A` must be 2×2")
            require_symmetric(self.A, "A")
            require(is_positive_definite(self.A), f"`{self.claim}` needs a positive definite `A`")
        if self.B is not None:
            rows, cols = self.rule.shape
            require(self.B.shape == (rows, cols), f"for `{self.claim}`, `B` must be {rows}×{cols}")
            if condition.symmetric:
                require_symmetric(self.B, "B")
            require(condition.test(self.A, self.B), f"give a `B` that {condition.phrase}")
        _ = self.refutation  # which refuses an A that has no counterexample of a usable size

    @property
    def rule(self) -> Claim:
        return CLAIMS[self.claim]

    def matrix(self, B: Array | None) -> Array:
        """The matrix M that is claimed to be positive definite."""
        return self.rule.formula.compute(self.A, B, self.c)

    @cached_property
    def refutation(self) -> Array | None:
        """A B that breaks a general claim, if there is one."""
        B = self.rule.refute(self.A, self.c)
        return None if B is None else exact.array(B)


@cache
def _can_be(name: str, holds: bool) -> bool:
    """Whether a drawn variant of the claim can have this verdict."""
    claim, A = CLAIMS[name], exact.array([[2, 1], [1, 1]])
    return claim.condition is None or (claim.refute(A, Fraction(2)) is None) == holds


def draw(options: Options, request: Draw) -> Given | None:
    names = options.claims or options.by_difficulty(
        ("order", "sum", "gram"), _BASIC, (*_PARTICULAR[:-1], *_ADVANCED), _PARTICULAR[:-1]
    )
    holds = request.steady.random() < 0.5
    name = request.steady.choice([name for name in names if _can_be(name, holds)] or names)
    computer = options.difficulty == "computer"
    if CLAIMS[name].condition:
        given = _general(request.rng, name)
    else:
        given = _particular(request.rng, name, holds, options.by_difficulty(2, 2, 3, 6), computer)
    if given is None or computer:
        return given
    M = given.matrix(given.B)
    tidy = max(map(exact.denominator, (M, leading_minors(M)))) <= draws.LARGEST_INVERSE_DENOMINATOR
    numbers = [matrix for matrix in (given.A, given.B) if matrix is not None]
    return given if tidy and draws.small(*numbers) and not draws.is_diagonal(M) else None


def _particular(rng: Random, name: str, holds: bool, size: int, computer: bool) -> Given | None:
    if name in _GRAMS:
        rank = size if holds else size - 1
        columns = draws.integers(rng, 300 if computer else 3, size + 1, rank)
        A = draws.with_dependent_columns(rng, columns, size) / (100 if computer else 1)
        if exact.rank(A) < rank or not (A != 0).any(axis=1).all():
            return None
        return Given(claim=name, A=A if name == "gram" else A.T)
    # In a false claim M has positive entries, so that it looks the more likely.
    last = 1 if holds else rng.choice((-1, -1, -1 if name == "inverse" else 0))
    M = with_signs(rng, [1] * (size - 1) + [last], not holds, computer)
    other = with_signs(rng, [1] * size, computer=computer)
    if M is None or other is None or (M.diagonal() <= 0).any():
        return None
    if name == "inverse":
        return Given(claim=name, A=M)
    A, B = (M + other, other) if name == "order" else (other, M - other)
    return Given(claim=name, A=A, B=B) if B.any() else None


def _general(rng: Random, name: str) -> Given | None:
    """The B to try bears the claim out wherever one can, so that it settles nothing."""
    claim = CLAIMS[name]
    assert claim.condition is not None
    A = c = None
    if "A" in claim.fixed:
        a, b, d = rng.randint(1, 5), rng.choice((-2, -1, 1, 2)), rng.randint(1, 5)
        if a * d <= b * b:
            return None
        A = exact.array([[a, b], [b, d]])
    if "c" in claim.fixed:
        c = Fraction(rng.randint(2, 5))
    if claim.condition.symmetric:
        a, b, d = rng.randint(1, 7), rng.choice((-3, -2, -1, 1, 2, 3)), rng.randint(1, 7)
        B = exact.array([[a, b], [b, d]])
        if A is not None and claim.condition.uses_A:
            B = B + A
    else:
        B = draws.integers(rng, 3, *claim.shape)
    if not claim.condition.test(A, B):
        return None
    always_fails = name == "outer_gram_of_independent_columns"
    if not (always_fails or is_positive_definite(claim.formula.compute(A, B, c))):
        return None
    given = Given(claim=name, A=A, B=B, c=c)
    key = given.refutation
    tidy = key is None or exact.denominator(key) <= draws.LARGEST_SOLUTION_DENOMINATOR
    return given if tidy else None
