"""Recognising a projection from P² = P, and an orthogonal one from P = Pᵀ."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np

from grader.answers import Choice, Number
from grader.generators import exact
from grader.generators import projector as generator
from grader.marking.rubric import VERDICT_WEIGHT, Flaw, Mistake, Part, Rubric, part
from grader.model.pictures import Picture
from grader.rubrics._spans import Subspace, echelon_columns, row_space

_KINDS = Choice(
    ("orthogonal", "oblique", "neither"),
    {
        "orthogonal projection": "orthogonal",
        "oblique projection": "oblique",
        "not a projection": "neither",
        "no projection": "neither",
        "none": "neither",
    },
)


class Range:
    """The span of the columns of a square matrix, with the numbers that a solution shows."""

    def __init__(self, matrix: exact.Array, name: str, rubric: Rubric[generator.Given]) -> None:
        self.matrix, self.name, self.tolerance = matrix, name, rubric.tolerance
        self.denominator = exact.denominator(matrix)
        self.whole = matrix * self.denominator
        self.pivots = exact.pivot_columns(matrix)
        basis = np.array([exact.primitive(column) for column in matrix.T[self.pivots]])
        self.subspace = Subspace(
            basis.reshape(-1, len(matrix)), f"the range of {name}", self.tolerance
        )

    def any_basis(self, other: "Range", confusion: Flaw) -> Part:
        @cache
        def look_alikes() -> list[tuple[Subspace, Flaw]]:
            return [(other.subspace, confusion), row_space(self.matrix, self.name, self.tolerance)]

        return self.subspace.any_basis(
            self.subspace.basis,
            len(self.matrix),
            lambda: [echelon_columns(self.matrix, self.name)],
            look_alikes,
            self.matrix.T,
        )


class Projector(Rubric[generator.Given]):
    name = "projector"
    summary = "Tell an orthogonal projection from an oblique one or none, and find its range."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("kind", "rank", "range", "complement")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        """A rank that is the same for every student is not asked."""
        is_fixed = given is None and (options.rank or options.rows == 2)
        return ("kind", "range", "complement") if is_fixed else cls.default_ask

    @cached_property
    def square(self) -> exact.Array:
        return exact.product(self.given.P, self.given.P)

    @cached_property
    def changed(self) -> list[int]:
        """The row and column of an entry in which P² differs from P, if there is one."""
        return [int(i) for i in np.argwhere(self.square != self.given.P)[:1].flat]

    @cached_property
    def lopsided(self) -> list[int]:
        """The row and column of an entry in which Pᵀ differs from P, if there is one."""
        return [int(i) for i in np.argwhere(self.given.P != self.given.P.T)[:1].flat]

    @cached_property
    def kept(self) -> Range:
        return Range(self.given.P, "P", self)

    @cached_property
    def removed(self) -> Range:
        return Range(exact.identity(len(self.given.P)) - self.given.P, "I − P", self)

    @part("kind", "orthogonal, oblique or neither", VERDICT_WEIGHT)
    def kind(self) -> Part:
        key = "neither" if self.changed else "oblique" if self.lopsided else "orthogonal"

        def mistakes() -> Iterator[Mistake]:
            if self.changed:
                feedback = "Symmetry decides only which kind of projection. First check P² = P."
                by_symmetry = "oblique" if self.lopsided else "orthogonal"
                yield Mistake("symmetry_alone", by_symmetry, feedback)
            elif self.lopsided:
                feedback = "P² = P makes a projection. An orthogonal one must also have P = Pᵀ."
                yield Mistake("symmetry_unchecked", "orthogonal", feedback)

        rule = "Work out P² in fractions and compare it with P; then compare P with Pᵀ."
        return Part(_KINDS, key, mistakes, explain=lambda _: rule)

    @part("rank", "the rank of P", VERDICT_WEIGHT)
    def rank(self) -> Part:
        P = self.given.P

        def mistakes() -> Iterator[Mistake]:
            feedback = "This is the number of columns. The rank counts only independent ones."
            yield Mistake("count_as_dimension", len(P), feedback, may_pass=True)
            if self.changed:
                feedback = "This is the trace. It is sure to equal the rank only when P² = P."
                yield Mistake("trace_as_rank", P.trace(), feedback, may_pass=True)

        rule = "Reduce the rows of P, and count the pivots."
        return Part(Number(), Fraction(len(self.kept.pivots)), mistakes, explain=lambda _: rule)

    @part("range", "any basis of the range of P", 1.5)
    def range(self) -> Part:
        feedback = (
            "Your vectors span the range of I − P. The range of P is the span of its columns."
        )
        return self.kept.any_basis(self.removed, Flaw(feedback, "complement"))

    @part("complement", "any basis of the range of I − P")
    def complement(self) -> Part:
        feedback = "Your vectors span the range of P. Subtract P from the identity first."
        return self.removed.any_basis(self.kept, Flaw(feedback, "complement"))

    def pictures(self) -> list[Picture]:
        return self.kept.subspace.pictures()
