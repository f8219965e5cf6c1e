"""Overdetermined systems: the normal equations, the pseudo-inverse and the residual."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Matrix, Number, Truth, Vector
from grader.generators import exact
from grader.generators import least_squares as generator
from grader.marking.properties import Solutions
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
from grader.marking.tolerance import Floats
from grader.model.notation import subscript
from grader.model.numerals import is_large
from grader.model.pictures import Picture, SpanPlot
from grader.rubrics._systems import System

_MOST_ROWS_FOR_AN_OUTER_PRODUCT = 30


class LeastSquares(Rubric[generator.Given]):
    name = "least_squares"
    summary = "Solve an overdetermined system through the normal equations."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("gram", "rhs", "x", "residual")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        large = is_large(given.A) if given else options.difficulty == "computer"
        if given is None and options.sizes[0] == options.sizes[2]:  # every residual is 0
            return ("x",) if large else cls.default_ask[:-1]
        return ("x", "objective") if large else cls.default_ask

    @cached_property
    def system(self) -> System:
        return System(self.given.A, self.given.b, self.n, self.tolerance)

    @cached_property
    def pseudo_inverse(self) -> exact.Array:
        return exact.pinv(self.given.A)

    @cached_property
    def rank_factors(self) -> tuple[exact.Array, exact.Array]:
        """The pivot columns, and the nonzero rows of the reduced echelon form."""
        reduced, pivots = exact.rref(self.system.gram)
        return self.given.A[:, pivots], reduced[: len(pivots)]

    def _fit_of(self, x: Floats) -> Floats:
        return self.system.floats[0] @ x

    def _residual_of(self, fit: Floats) -> Floats:
        return (fit - self.system.floats[1]) * self.n.sign

    @part("consistent", "whether Ax = b has an exact solution", VERDICT_WEIGHT)
    def consistent(self) -> Part:
        n, solvable = self.n, not any(self.system.residual)
        lesson = f"{n.A}{n.x} = {n.b} can be solved exactly when the smallest residual is zero."
        return Part(Truth(), solvable, explain=lambda _: f"Compare with the fit: {lesson}")

    @part("unique", "whether there is just one minimiser", VERDICT_WEIGHT)
    def unique(self) -> Part:
        rule = f"There is just one exactly when the columns of {self.n.A} are independent."
        return Part(Truth(), self.system.independent, explain=lambda _: rule)

    @part("gram", "AᵀA")
    def gram(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            if s.rows <= _MOST_ROWS_FOR_AN_OUTER_PRODUCT:
                yield Mistake(
                    "gram_reversed",
                    exact.product(s.A, s.A.T),
                    f"This is {n.A}{n.A}ᵀ, which multiplies rows. {n.gram} holds the inner "
                    f"products of the columns, so it is {s.cols}×{s.cols}.",
                )

        def explain(gram: Floats) -> str:
            if not np.allclose(gram, gram.T):
                return f"{n.gram} is always symmetric, and yours is not."
            return f"Entry (i, j) should be the inner product of columns i and j of {n.A}."

        return Part(Matrix(s.cols, s.cols), s.gram, mistakes, explain=explain)

    @part("rhs", "Aᵀb")
    def rhs(self) -> Part:
        n = self.n
        rule = f"Entry i should be the inner product of column i of {n.A} with {n.b}."
        return Part(Vector(self.system.cols), self.system.rhs, explain=lambda _: rule)

    @part("gram_inverse", "(AᵀA)⁻¹, or None")
    def gram_inverse(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is {n.gram} itself; it still has to be inverted."
            yield Mistake("inverse_left_out", s.gram, feedback)
            yield from s.inverse_mistakes

        def explain(inverse: Floats | None) -> str:
            if inverse is None:
                return f"Check the determinant of {n.gram}: an inverse exists unless it is 0."
            return f"Your matrix times {n.gram} is not the identity."

        return Part(
            Matrix(s.cols, s.cols, optional=True),
            s.inverse if s.independent else None,
            mistakes,
            [Follow(("gram",), np.linalg.inv, needs_no_givens=True)],
            explain=explain,
        )

    def _pseudo_inverse_mistakes(self) -> Iterator[Mistake]:
        s, n = self.system, self.n
        yield Mistake(
            "inverse_left_out",
            s.A.T,
            f"This is {n.A}ᵀ, which undoes {n.A} only if its columns are orthonormal. "
            f"The factor ({n.gram})⁻¹ is missing.",
        )
        for slip in s.inverse_mistakes:
            yield Mistake(slip.name, exact.product(slip.value, s.A.T), slip.feedback, slip.credit)

    def _pseudo_inverse_follows(self) -> list[Follow]:
        if not self.system.independent:
            return []
        transpose = exact.floats(self.given.A.T)
        return [
            Follow(("gram_inverse",), lambda inverse: inverse @ transpose),
            Follow(("gram",), lambda gram: np.linalg.solve(gram, transpose)),
        ]

    @part("pinv", "the pseudo-inverse A†")
    def pinv(self) -> Part:
        s, n = self.system, self.n
        return Part(
            Matrix(s.cols, s.rows),
            self.pseudo_inverse,
            self._pseudo_inverse_mistakes,
            self._pseudo_inverse_follows(),
            explain=lambda _: (
                f"The pseudo-inverse satisfies ({n.gram}){n.A}† = {n.A}ᵀ, with the "
                "shortest columns that do so. Yours does not."
            ),
        )

    @part("left_inverse", "any C with CA = I, or None")
    def left_inverse(self) -> Part:
        s, n = self.system, self.n
        key = self.pseudo_inverse if s.independent else None
        inverses = None if key is None else Solutions(s.A.T, key.T, self.tolerance)

        def verify(C: Floats | None, _: Any) -> Flaw | None:
            if C is None:
                rule = f"A left inverse exists whenever the columns of {n.A} are independent."
                return None if key is None else Flaw(rule)
            if inverses and inverses.include(C.T):
                return None
            return Flaw(f"Your matrix times {n.A} is not the identity.")

        def examples() -> Iterator[exact.Array]:
            if key is not None:
                rows = exact.pivot_columns(s.A.T)
                from_some_rows = key * 0
                from_some_rows[:, rows] = exact.inverse(s.A[rows])
                yield from_some_rows

        kind = Matrix(s.cols, s.rows, optional=True)
        follows = self._pseudo_inverse_follows()
        unique = Part(kind, key, self._pseudo_inverse_mistakes, follows)
        demand = f"If there are many, give the one whose rows combine the columns of ${n.A}$."
        return replace(
            unique, verify=verify, examples=examples, one_answer=lambda: OneAnswer(demand, unique)
        )

    @part("x", "x̂; with dependent columns, any minimiser")
    def x(self) -> Part:
        return self.system.minimiser(
            Follow(("gram", "rhs"), self.system.solve_normal, needs_no_givens=True),
            Follow(("gram_inverse", "rhs"), np.matmul, needs_no_givens=True),
            Follow(("pinv",), lambda pinv: pinv @ self.system.floats[1]),
        )

    @part("fit", "Ax̂")
    def fit(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is {n.xhat}, the weights. Multiply by {n.A} to get the fit {n.fit}."
            yield Mistake("solution_for_fit", s.x, feedback)

        def explain(fit: Floats) -> str:
            if column := s.unorthogonal_column(self._residual_of(fit)):
                return f"Your fit minus {n.b} is not orthogonal to column {column} of {n.A}."
            return f"Your fit is not a combination of the columns of {n.A}."

        follows = [Follow(("x",), self._fit_of)]
        return Part(Vector(s.rows), s.fit, mistakes, follows, explain=explain)

    @part("residual", "r, with the sign that the set states")
    def residual(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is {n.opposite_residual}; here r = {n.residual}."
            yield Mistake("residual_sign", -s.residual, feedback, 0.5, not any(s.residual))

        def explain(residual: Floats) -> str:
            if column := s.unorthogonal_column(residual):
                return f"Your residual is not orthogonal to column {column} of {n.A}."
            return f"Your residual is orthogonal to the columns, but it is not {n.residual}."

        follows = [
            Follow(("x",), lambda x: self._residual_of(self._fit_of(x))),
            Follow(("fit",), self._residual_of),
        ]
        return Part(Vector(s.rows), s.residual, mistakes, follows, explain=explain)

    @part("objective", "‖r‖²")
    def objective(self) -> Part:
        s = self.system

        def mistakes() -> Iterator[Mistake]:
            feedback = "This is ‖r‖. The objective is its square, ‖r‖², so take no root."
            yield Mistake(
                "norm_for_square", exact.sqrt(s.objective), feedback, 0.5, not s.objective
            )

        def squared(residual: Floats) -> float:
            return float(residual @ residual)

        follows = [
            Follow(("residual",), squared, needs_no_givens=True),
            Follow(("fit",), lambda fit: squared(self._residual_of(fit))),
            Follow(("x",), lambda x: squared(self._residual_of(self._fit_of(x)))),
        ]
        rule = "This is not the sum of the squares of the residual's entries."
        return Part(Number(), s.objective, mistakes, follows, explain=lambda _: rule)

    def pictures(self) -> list[Picture]:
        s, n = self.system, self.n
        if not (s.cols < s.rows <= 3 and s.independent and any(s.residual)):
            return []
        plot = SpanPlot(
            exact.floats(s.A.T).tolist(),
            [n.a + subscript(i + 1) for i in range(s.cols)],
            exact.floats(s.b).tolist(),
            n.b,
            exact.floats(s.fit).tolist(),
            n.fit,
        )
        description = f"{n.fit} is the point of the span of the columns that is nearest to {n.b}."
        return [Picture(plot, description, reveals_answer=True)]
