"""Symmetric matrices of a chosen class, built backwards from a completed square."""

from fractions import Fraction
from random import Random
from typing import Annotated, get_args

import numpy as np
from msgspec import Meta

from . import draws, exact
from .base import BaseOptions, Draw, require
from .exact import Array, Definiteness

LARGEST_SIZE_BY_HAND = 5


class FormOptions(BaseOptions, frozen=True, kw_only=True):
    size: Annotated[int, Meta(ge=2, le=10, description="Variables.")] | None = None
    classes: Annotated[
        tuple[Definiteness, ...], Meta(min_length=1, description="The classes to draw from.")
    ] = get_args(Definiteness)

    def __post_init__(self) -> None:
        self.require_computer_unless(
            (self.size or 0) <= LARGEST_SIZE_BY_HAND, f"a `size` of {LARGEST_SIZE_BY_HAND}"
        )


def require_symmetric(matrix: Array, name: str, advice: str = "") -> None:
    rows, cols = matrix.shape
    require(rows == cols, f"`{name}` must be square, but it is {rows}×{cols}")
    for i, j in np.argwhere(matrix != matrix.T) + 1:
        raise ValueError(
            f"`{name}` must be symmetric, but its entries ({i}, {j}) and ({j}, {i}) differ{advice}"
        )


def leading_minors(matrix: Array) -> Array:
    return exact.array([exact.det(matrix[:k, :k]) for k in range(1, len(matrix) + 1)])


def is_positive_definite(symmetric: Array) -> bool:
    return all(exact.det(symmetric[:k, :k]) > 0 for k in range(1, len(symmetric) + 1))


def draw_form(options: FormOptions, request: Draw, size: int) -> Array | None:
    """A matrix of one of the options' classes. An indefinite one has a diagonal of one sign."""
    steady, computer = request.steady, options.difficulty == "computer"
    name = steady.choice(options.classes)
    signs = [1] * size
    negated, all_positive = name.startswith("negative"), False
    if name == "indefinite":
        negated, all_positive = steady.random() < 0.15, steady.random() < 0.5 and size <= 4
        # With two negative squares, the determinant is positive too.
        for place in steady.sample(
            range(max(size - 2, 1), size), steady.randint(1, 1 + (size > 2))
        ):
            signs[place] = -1
    elif "semi" in name:
        signs[-1] = 0
    may_hide = options.difficulty == "hard" and size > 2 and "_definite" not in name
    if may_hide and steady.random() < 0.4:  # the last two leading minors are 0, and decide nothing
        signs[-2:] = 0, -1 if name == "indefinite" else 1
    Q = with_signs(request.rng, signs, all_positive, computer)
    if Q is None or (Q.diagonal() <= 0).any() or (all_positive and (Q <= 0).any()):
        return None
    return -Q if negated else Q


def with_signs(
    rng: Random, signs: list[int], positive_factors: bool = False, computer: bool = False
) -> Array | None:
    """A matrix whose completed square has weights of these signs, the first of them positive."""
    size = len(signs)
    if size == 2 and not computer:
        return _two_by_two(rng, signs[1], positive_factors)
    factors = range(-9, 10) if computer else (-2, -1, -1, 0, 1, 1, 2)
    unit, heaviest = (10, 40) if computer else (1, {3: 5, 4: 3}.get(size, 2))
    factor = np.triu(np.reshape(rng.choices(factors, k=size * size), (size, size)), 1)
    factor = (abs(factor) if positive_factors else factor) + unit * np.eye(size, dtype=int)
    # Light negative weights leave the diagonal positive, so that it gives nothing away.
    weights = [
        sign * rng.randint(unit // 2 or 1, heaviest if sign > 0 else (heaviest + 1) // 2)
        for sign in signs
    ]
    whole = factor.T * weights @ factor
    too_sparse = np.count_nonzero(whole == 0) > 2 * (size - 2)
    if too_sparse or (not computer and abs(whole).max() > draws.LARGEST_GIVEN):
        return None
    return exact.scaled(whole, Fraction(1, unit**3))


def _two_by_two(rng: Random, determinant_sign: int, positive: bool) -> Array | None:
    """Whole factors would allow too few of these, and fractions cost little here."""
    largest = draws.LARGEST_GIVEN
    a, b = rng.randint(1, largest), rng.randint(1, 9) * (1 if positive else rng.choice((-1, 1)))
    diagonals = np.arange(1, largest + 1)
    fitting = diagonals[np.sign(a * diagonals - b * b) == determinant_sign].tolist()
    if not fitting:
        return None
    return exact.array([[a, b], [b, rng.choice(fitting)]])
