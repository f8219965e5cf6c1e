"""Dimension, independence and bases of a span or of a solution set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Number, Truth, Vector, VectorSet
from grader.generators import base, exact
from grader.generators import basis as generator
from grader.marking import properties
from grader.marking.flats import Flat
from grader.marking.following import right_method
from grader.marking.rubric import (
    VERDICT_WEIGHT,
    Flaw,
    Follow,
    Mistake,
    OneAnswer,
    Part,
    Rubric,
    part,
)
from grader.marking.spans import Span
from grader.marking.tolerance import Floats
from grader.model.pictures import Picture
from grader.rubrics._rounding import rounded_too_far
from grader.rubrics._spans import Subspace, echelon_columns, normalised, row_space

_MOST_EQUATIONS, _LARGEST_ENTRY_WORKED = 200, 999


@dataclass(frozen=True)
class GramSchmidtStep:
    """`weights` on a vector and the earlier directions leave `rest`, which is along `whole`."""

    weights: list[Fraction]
    rest: exact.Array
    whole: exact.Array
    length: Fraction | exact.Surd


class Basis(Rubric[generator.Given]):
    name = "basis"
    summary = "Find the dimension and a basis of a span, or of the solutions of Cx = 0."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("dimension", "basis", "orthonormal")

    def validate(self) -> None:
        base.require(
            self.count <= _MOST_EQUATIONS, f"`C` is limited to {_MOST_EQUATIONS} equations"
        )

    @property
    def is_span(self) -> bool:
        return self.given.A is not None

    @cached_property
    def matrix(self) -> exact.Array:
        return np.asarray(self.given.A if self.is_span else self.given.C)

    @property
    def vectors(self) -> exact.Array:
        """The spanning vectors, or the equations, as columns."""
        return self.matrix if self.is_span else self.matrix.T

    @property
    def count(self) -> int:
        return int(self.vectors.shape[1])

    @property
    def _most(self) -> int:
        """The highest dimension that the size of the matrix allows."""
        if self.is_span:
            return int(min(self.matrix.shape))
        return int(self.subspace.space) - min(len(self.pivots), 1)

    @property
    def _vectors_name(self) -> str:
        return f"the columns of {self.n.A}" if self.is_span else "the rows of C"

    @cached_property
    def pivots(self) -> list[int]:
        return exact.pivot_columns(self.matrix)

    @cached_property
    def free(self) -> list[int]:
        return [column for column in range(self.matrix.shape[1]) if column not in self.pivots]

    @cached_property
    def reduced(self) -> exact.Array:
        return exact.rref(self.matrix)[0]

    @cached_property
    def subspace(self) -> Subspace:
        if self.is_span:
            return Subspace(self.matrix.T[self.pivots], "S", self.tolerance)
        solutions = exact.null_space(self.matrix)
        for solution, column in zip(solutions, self.free, strict=True):
            solution *= 1 if solution[column] > 0 else -1
        return Subspace(solutions, "S", self.tolerance)

    @cached_property
    def relations(self) -> exact.Array:
        return exact.null_space(self.vectors)

    @cached_property
    def gram_schmidt(self) -> list[GramSchmidtStep]:
        """Every step or, where they are too large to show, the first."""
        frame, steps = self.subspace.orthogonal, []
        for index, whole in enumerate(frame if self.has_small_steps else frame[:1]):
            vector = self.subspace.basis[index]
            *shares, own = (exact.dot(vector, u) / exact.dot(u, u) for u in frame[: index + 1])
            weights = [Fraction(1), *(-share for share in shares)]
            steps.append(GramSchmidtStep(weights, whole * own, whole, exact.sqrt(whole.dot(whole))))
        return steps

    @property
    def has_small_steps(self) -> bool:
        return all(abs(u).max() <= _LARGEST_ENTRY_WORKED for u in self.subspace.orthogonal)

    @part("dimension", "the dimension of the subspace", VERDICT_WEIGHT)
    def dimension(self) -> Part:
        space = self.subspace.space

        def mistakes() -> Iterator[Mistake]:
            if self.is_span:
                feedback = "This is the number of columns. Only independent ones add a dimension."
                yield Mistake("count_as_dimension", self.count, feedback, may_pass=True)
            else:
                feedback = (
                    "This is the rank of C. Each independent equation takes a dimension away."
                )
                yield Mistake("rank_as_dimension", len(self.pivots), feedback, may_pass=True)
                feedback = (
                    "This takes a dimension away for every equation. Only independent ones count."
                )
                yield Mistake("every_equation_counted", space - self.count, feedback, may_pass=True)
            feedback = "This is the number of entries in a vector. Count the vectors in a basis."
            yield Mistake("space_as_dimension", space, feedback, may_pass=True)

        counted = "columns with a pivot" if self.is_span else "unknowns without a pivot"
        rule = f"Reduce the rows, and count the {counted}."
        return Part(Number(), Fraction(self.subspace.dimension), mistakes, explain=lambda _: rule)

    @part("independent", "whether the columns of A, or the rows of C, are", VERDICT_WEIGHT)
    def independent(self) -> Part:
        rule = f"Compare the rank with the number of {self._vectors_name.removeprefix('the ')}."
        return Part(Truth(), len(self.pivots) == self.count, explain=lambda _: rule)

    @part("dependence", "weights, not all 0, that combine them to 0; or None")
    def dependence(self) -> Part:
        key = self.relations[0] if len(self.relations) else None
        relations = Span(lambda: Flat.orthogonal_to(self.vectors), self.tolerance)

        def verify(weights: Floats | None, _: Any) -> Flaw | None:
            if weights is None:
                rule = f"Such weights exist unless {self._vectors_name} are independent."
                return None if key is None else Flaw(f"{rule} Check the rank.")
            if not weights.any():
                feedback = "Weights that are all 0 always give 0, so they show nothing."
                return Flaw(feedback, "zero_vector")
            if relations.contains(weights):
                return None
            feedback = f"With your weights, {self._vectors_name} do not add up to zero."
            return rounded_too_far(
                weights, lambda coarse: relations.at(coarse).contains(weights)
            ) or Flaw(feedback)

        def examples() -> Iterator[exact.Array]:
            if key is not None:
                yield self.relations.sum(axis=0) / -7

        def one_answer() -> OneAnswer:
            demand = (
                "Give the weight $1$ to the first vector that is a combination of those before it, "
                "and $0$ to all after it."
            )
            return OneAnswer(demand, Part(kind, None if key is None else key / key[key != 0][-1]))

        kind = Vector(self.count, optional=True)
        return Part(kind, key, verify=verify, examples=examples, one_answer=one_answer)

    @cached_property
    def _look_alikes(self) -> list[tuple[Subspace, Flaw]]:
        M, A = self.matrix, self.n.A
        if not self.is_span:
            feedback = (
                "Your vectors span the rows of C. A solution of Cx = 0 is orthogonal to them."
            )
            return [
                (Subspace.of_columns(M.T, "", self.tolerance), Flaw(feedback, "rows_for_solutions"))
            ]
        if len(M) != self.count:
            return []
        feedback = f"Your vectors solve {A}w = 0. They weight the columns, and do not span S."
        null_space = Subspace(self.relations, "", self.tolerance)
        return [
            row_space(M, A, self.tolerance),
            (null_space, Flaw(feedback, "null_space_for_span")),
        ]

    @part("basis", "any basis of the subspace", 1.5)
    def basis(self) -> Part:
        def mistakes() -> Iterator[Mistake]:
            if self.is_span:
                yield echelon_columns(self.matrix, self.n.A)
            elif self.pivots and self.free:
                flipped = self.subspace.basis.copy()
                flipped[:, self.pivots] *= -1
                yield Mistake(
                    "pivot_signs",
                    flipped,
                    "A term changes its sign when it moves to the other side of an equation. "
                    "Check each vector in Cx = 0.",
                    0.5,
                    may_pass=not self.reduced[:, self.free].any(),
                )

        printed = self.matrix.T if self.is_span else ()
        return self.subspace.any_basis(
            self.subspace.basis, self._most, mistakes, lambda: self._look_alikes, printed
        )

    @part("orthogonal", "any orthogonal basis of the subspace, of any lengths", 1.5)
    def orthogonal(self) -> Part:
        return self._frame_part(unit=False)

    @part("orthonormal", "any orthonormal basis of the subspace", 1.5)
    def orthonormal(self) -> Part:
        return self._frame_part(unit=True)

    def _frame_part(self, unit: bool) -> Part:
        S = self.subspace

        def frame(of: Subspace) -> exact.Array:
            return of.orthonormal if unit else np.reshape(of.orthogonal, of.basis.shape)

        def verify(vectors: Floats, others: Mapping[str, Any]) -> Flaw | None:
            if S.has_frame(vectors, unit, self.tolerance):
                return None
            if "basis" in others and self._follows_from(others["basis"], vectors, unit):
                followed = right_method(self, "basis")
                return Flaw(followed.feedback, followed.mistake, followed.share)
            return S.why_no_frame(vectors, unit)

        return Part(
            VectorSet(S.space),
            frame(S),
            follows=[Follow(("orthogonal",), normalised, needs_no_givens=True)] if unit else [],
            verify=verify,
            examples=lambda: [frame(Subspace(-S.basis[::-1], S.name, self.tolerance))],
            one_answer=lambda: S.echelon_frame(self._most, unit),
        )

    def _follows_from(self, basis: Floats, vectors: Floats, unit: bool) -> bool:
        """Whether `vectors` orthogonalise a `basis` that has one wrong vector, and needed it.

        A basis that is wrong throughout earns nothing: it could be anyone's.
        """
        S = self.subspace
        if len(basis) != S.dimension or not 0 < sum(map(S.contains, basis)) == len(basis) - 1:
            return False
        if not properties.independent(basis, self.tolerance):
            return False
        own = Subspace(exact.array(basis), S.name, self.tolerance)
        needed = np.triu(exact.product(own.basis, own.basis.T), 1).any()
        return bool(needed) and own.has_frame(vectors, unit, self.tolerance)

    def pictures(self) -> list[Picture]:
        return self.subspace.pictures()
