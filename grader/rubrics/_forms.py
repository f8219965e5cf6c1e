"""What the types that classify a quadratic form have in common."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Choice, Vector
from grader.generators import base, exact
from grader.generators import definiteness as generator
from grader.marking.flats import Flat
from grader.marking.rubric import Agrees, Flaw, Follow, Mistake, OneAnswer, Part
from grader.marking.spans import Span
from grader.marking.tolerance import Floats
from grader.model.classes import ALIASES, CLASSES
from grader.model.notation import Notation
from grader.model.pictures import Picture, SurfacePlot
from grader.model.problems import Tolerance
from grader.rubrics._classes import class_of_signs, shortcuts
from grader.rubrics._rounding import rounded_too_far
from grader.rubrics._witness import rounds_a_witness, value_at

SHAPES = dict(zip(CLASSES, ("bowl", "trough", "cap", "ridge", "saddle"), strict=True))

_LARGEST_SIZE_WORKED, _LARGEST_DENOMINATOR_WORKED = 5, 30
_LARGEST_WHOLE_WITNESS = 999
_FLOAT_RANGE = 10**300


@dataclass(frozen=True)
class Square:
    """weight · (factors·x)², and the form that is left once it and those before are taken out."""

    weight: Fraction
    factors: exact.Array
    rest: exact.Array


class Form:
    """xᵀQx for a symmetric Q, exactly. `name` is what the sheet calls Q."""

    def __init__(
        self, Q: exact.Array, n: Notation, tolerance: Tolerance | None, name: str = "Q"
    ) -> None:
        self.Q, self.n, self.tolerance, self.name = Q, n, tolerance, name
        self.size = len(Q)
        self.text = f"{n.x}ᵀ{name}{n.x}"

    @cached_property
    def minors(self) -> exact.Array:
        return generator.leading_minors(self.Q)

    def cofactors(self, k: int) -> list[Fraction]:
        """Those of the last row of the top left k×k block."""
        above = self.Q[: k - 1, :k]
        return [(-1) ** (k - 1 - j) * exact.det(np.delete(above, j, axis=1)) for j in range(k)]

    @cached_property
    def _diagonalised(self) -> tuple[list[Fraction], exact.Array]:
        return exact.diagonalise(self.Q)

    @property
    def weights(self) -> list[Fraction]:
        return self._diagonalised[0]

    @cached_property
    def kind(self) -> str:
        return class_of_signs(self.weights)

    @property
    def is_definite(self) -> bool:
        return self.kind == "positive_definite"

    @property
    def by_hand(self) -> bool:
        """Whether a solution can show every step."""
        tidy = exact.denominator(self.Q) <= _LARGEST_DENOMINATOR_WORKED
        return tidy and self.size <= _LARGEST_SIZE_WORKED

    @cached_property
    def squares(self) -> list[Square]:
        squares, rest = [], self.Q
        weights, directions = self._diagonalised
        for weight, factors in zip(weights, exact.inverse(directions).T, strict=True):
            if weight:
                rest = rest - weight * np.outer(factors, factors)
                squares.append(Square(weight, factors, rest))
        return squares

    def terms(self, Q: exact.Array) -> list[tuple[Fraction, int, int]]:
        """The polynomial of a symmetric matrix: each coefficient, with its two variables."""
        pairs = ((i, j) for i in range(self.size) for j in range(i, self.size))
        return [(Q[i, j] * (1 if i == j else 2), i, j) for i, j in pairs if Q[i, j]]

    def value(self, x: exact.Array) -> Fraction:
        return value_at(self.Q, x)

    @cached_property
    def axis(self) -> int | None:
        """The first coordinate along which the form is negative."""
        return next((i for i, entry in enumerate(self.Q.diagonal()) if entry < 0), None)

    @cached_property
    def witness(self) -> exact.Array | None:
        """An x ≠ 0 at which the form is negative or, failing that, zero."""
        if self.is_definite:
            return None
        if self.axis is not None:
            return np.asarray(exact.identity(self.size)[self.axis])
        place = min(range(self.size), key=lambda i: (self.weights[i] >= 0, self.weights[i] > 0))
        whole = exact.primitive(self._diagonalised[1][place])
        largest = abs(whole).max()
        return whole if largest <= _LARGEST_WHOLE_WITNESS else whole / largest

    def require_minors_in_range(self) -> None:
        base.require(
            all(1 / _FLOAT_RANGE < abs(minor) < _FLOAT_RANGE for minor in self.minors if minor),
            f"the minors of {self.name} are too large or too small to type. Scale the matrix",
        )

    def minors_part(self, *follows: Follow) -> Part:
        def mistakes() -> Iterator[Mistake]:
            Q, minors = self.Q, self.minors
            rule = f"Minor k is the determinant of the top left k×k block of {self.name}."
            slips = [
                (
                    "diagonal_for_minors",
                    Q.diagonal(),
                    f"These are the diagonal entries. {rule}",
                    0.0,
                ),
                (
                    "minors_reversed",
                    minors[::-1],
                    "Start with the 1×1 minor, not the largest.",
                    0.5,
                ),
                (
                    "trailing_minors",
                    generator.leading_minors(Q[::-1, ::-1]),
                    f"These start from the bottom right corner. {rule}",
                    0.5,
                ),
            ]
            if all(minors[:-1]):
                pivots = minors / [1, *minors[:-1]]
                lesson = "These are the pivots. Minor k is the product of the first k of them."
                slips.append(("pivots_for_minors", pivots, lesson, 0.5))
            if self.size == 2:
                added = exact.array([Q[0, 0], Q[0, 0] * Q[1, 1] + Q[0, 1] ** 2])
                lesson = "The determinant of [[a, b], [b, c]] is ac − b²; you added b²."
                slips.append(("determinant_sign", added, lesson, 0.25))
            for name, value, feedback, credit in slips:
                if (value != minors).any():
                    yield Mistake(name, value, feedback, credit)

        def explain(_: Floats) -> str:
            return f"Entry k should be the determinant of the top left k×k block of {self.name}."

        return Part(Vector(self.size), self.minors, mistakes, follows, explain=explain)

    def class_part(self, follows: Agrees, *own_mistakes: Mistake) -> Part:
        return Part(
            Choice(CLASSES, ALIASES),
            self.kind,
            lambda: (*own_mistakes, *self.class_mistakes()),
            [follows],
            explain=self.why_not,
        )

    def why_not(self, kind: str) -> str:
        x = self.n.x
        meaning = {
            "positive_definite": f"is positive for every {x} ≠ 0",
            "negative_definite": f"is negative for every {x} ≠ 0",
            "positive_semidefinite": f"is never negative, and is 0 for some {x} ≠ 0",
            "negative_semidefinite": f"is never positive, and is 0 for some {x} ≠ 0",
            "indefinite": "takes both signs",
        }[kind]
        return f"That would mean that {self.text} {meaning}, which is not so."

    def class_mistakes(self) -> Iterator[Mistake]:
        """With five answers a match may be chance, so each says what suggests that answer."""
        for name, kind, feedback in shortcuts(self.Q, self.minors, self.kind, self.name, self.n.x):
            if kind != self.kind:
                yield Mistake(name, kind, feedback, may_pass=True)

    def witness_part(self, *follows: Agrees) -> Part:
        return Part(
            Vector(self.size, optional=True),
            self.witness,
            self._witness_mistakes,
            [Agrees("minors", lambda x, minors: x is None and (minors > 0).all()), *follows],
            verify=self._verify_witness,
            examples=self._other_witnesses,
            one_answer=self._one_witness,
        )

    def _witness_mistakes(self) -> Iterator[Mistake]:
        x = self.n.x
        yield Mistake(
            "zero_vector",
            self.Q[0] * 0,
            f"{self.text} is 0 at {x} = 0 for every matrix, so {x} must not be zero.",
        )
        if self.kind == "positive_semidefinite":
            feedback = f"{self.text} need not be negative: an {x} ≠ 0 that makes it 0 counts too."
            yield Mistake("semidefinite_as_definite", None, feedback)

    @cached_property
    def _null_space(self) -> Span:
        return Span(lambda: Flat.orthogonal_to(self.Q), self.tolerance)

    def _one_witness(self) -> OneAnswer:
        key = None
        if not self.is_definite:
            k = next(k for k, minor in enumerate(self.minors) if minor <= 0)
            head = list(exact.inverse(self.Q[:k, :k]) @ -self.Q[:k, k]) if k else []
            key = exact.array([*head, 1, *[0] * (self.size - k - 1)])
        demand = (
            "If the first leading minor that is not positive is number $k$, give $1$ as entry $k$ "
            "and $0$ after it, and choose the entries before it to minimise the form."
        )
        return OneAnswer(demand, Part(Vector(self.size, optional=True), key))

    def _verify_witness(self, x: Floats | None, _: Any) -> Flaw | None:
        if x is None:
            rule = f"None is right only if {self.text} is positive for every {self.n.x} ≠ 0."
            return None if self.is_definite else Flaw(rule)
        if not x.any():
            return Flaw("The vector must not be zero.", "zero_vector")
        if self._null_space.contains(x):
            return None
        if min(self.weights) < 0 and rounds_a_witness(self.Q, x, self.tolerance):
            return None
        rough = rounded_too_far(x, lambda coarse: self._null_space.at(coarse).contains(x))
        return rough or Flaw(f"{self.text} is positive at your vector, and it has to be 0 or less.")

    def _other_witnesses(self) -> Iterator[exact.Array]:
        if self.witness is not None:
            yield self.witness * Fraction(-2, 3)
        for weight, direction in zip(*self._diagonalised, strict=True):
            if weight <= 0:
                yield direction

    def pictures(self) -> list[Picture]:
        """The graph or, in more variables, that over a plane which shows the class."""
        if self.size == 1 or not self.Q.any():
            return []
        shape = SHAPES[self.kind]
        if self.size == 2:
            plot = SurfacePlot(exact.floats(self.Q / abs(self.Q).max()).tolist(), self.n.x)
            return [Picture(plot, f"The graph of {self.text} is a {shape}.", reveals_answer=True)]
        signs = [(weight > 0) - (weight < 0) for weight in (max(self.weights), min(self.weights))]
        description = (
            f"A slice of the graph of {self.text} that shows every sign it takes: over a plane "
            f"through 0, with suitable coordinates s₁ and s₂, it is a {shape}."
        )
        plot = SurfacePlot(exact.floats(np.diag(signs)).tolist(), "s")
        return [Picture(plot, description, reveals_answer=True)]
