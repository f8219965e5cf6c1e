"""Minima by calculus. Every function here has the gradient Hx + g, for its Hessian H."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Choice, Matrix, Vector
from grader.generators import base, exact
from grader.generators import gradient as generator
from grader.marking.properties import Solutions
from grader.marking.rubric import (
    VERDICT_WEIGHT,
    Agrees,
    Flaw,
    Follow,
    Mistake,
    Part,
    Rubric,
    part,
)
from grader.marking.tolerance import Floats, matches
from grader.model.pictures import Picture, SurfacePlot
from grader.rubrics._systems import basic_solution

_KINDS = ("minimum", "maximum", "saddle")
_ALIASES = {"saddle point": "saddle"} | {
    f"{scope}{stem}{ending}": f"{stem}imum"
    for scope in ("", "a ", "local ", "global ")
    for stem in ("min", "max")
    for ending in ("", "imum", "imum point", "imiser", "imizer")
}
_MOST_ROWS_FOR_AN_OUTER_PRODUCT = 30


def _kind_from_signs(values: Any) -> str:
    if min(values) >= 0:
        return "minimum"
    return "maximum" if max(values) <= 0 else "saddle"


def _kind_of(symmetric: Floats) -> str:
    return _kind_from_signs(exact.diagonalise(exact.array(symmetric))[0])


class Gradient(Rubric[generator.Given]):
    name = "gradient"
    summary = "Differentiate a linear or quadratic function, and find its stationary points."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("gradient", "hessian", "stationary", "kind")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        """Parts whose answer is the same for every function of the form are left out."""
        counts = {"quadratic": 4, "least_squares": 3}
        return cls.default_ask[: counts.get((given or options).form, 1)]

    def validate(self) -> None:
        base.require(
            "kind" not in self.ask or self.H.any() or self.at_origin.any(),
            "this function is constant, so every point is both a minimum and a maximum",
        )

    @cached_property
    def H(self) -> exact.Array:
        g = self.given
        if g.A is not None:
            return 2 * exact.product(g.A.T, g.A)
        if g.Q is not None:
            return np.asarray(g.Q + g.Q.T)
        return exact.identity(len(g.point)) * (2 if g.c is None else 0)

    @cached_property
    def at_origin(self) -> exact.Array:
        """The gradient at 0."""
        g = self.given
        if g.A is not None and g.b is not None:
            return -2 * exact.product(g.A.T, g.b)
        return g.point * 0 if g.c is None else g.c

    @cached_property
    def at_point(self) -> exact.Array:
        return np.asarray(self.H @ self.given.point + self.at_origin)

    @cached_property
    def misfit(self) -> exact.Array:
        """Ax − b at the point."""
        return np.asarray(exact.product(np.asarray(self.given.A), self.given.point) - self.given.b)

    @cached_property
    def augmented(self) -> exact.Array:
        return np.column_stack([self.H, -self.at_origin])

    @cached_property
    def solution(self) -> exact.Array | None:
        return exact.solve(self.H, -self.at_origin)

    @cached_property
    def flat_directions(self) -> exact.Array:
        return exact.null_space(self.H)

    @cached_property
    def minors(self) -> list[Fraction]:
        return [exact.det(self.H[:size, :size]) for size in range(1, len(self.H) + 1)]

    @cached_property
    def curvatures(self) -> list[tuple[exact.Array, Fraction]]:
        """Independent directions v that H does not couple, each with vᵀHv, the lowest first."""
        directions = map(exact.primitive, exact.diagonalise(self.H)[1])
        return sorted(((v, v @ self.H @ v) for v in directions), key=lambda pair: pair[1])

    @cached_property
    def squares(self) -> list[tuple[Fraction, exact.Array]]:
        """Factors d and rows u for which vᵀHv is the sum of d(uᵀv)²."""
        factors, directions = exact.diagonalise(self.H)
        return [(d, u) for d, u in zip(factors, exact.inverse(directions).T, strict=True) if d]

    @cached_property
    def verdict(self) -> str | None:
        if self.solution is None:
            return None
        return _kind_from_signs([value for _, value in self.curvatures])

    @cached_property
    def is_unsymmetric(self) -> bool:
        return self.given.Q is not None and bool((self.given.Q != self.given.Q.T).any())

    @cached_property
    def _rule(self) -> str:
        n = self.n
        return {
            "linear": f"The gradient of cᵀ{n.x} is c at every point.",
            "squared_norm": f"The gradient of ‖{n.x}‖² is 2{n.x}.",
            "quadratic": f"The gradient of {n.x}ᵀQ{n.x} is (Q + Qᵀ){n.x}, and of cᵀ{n.x} it is c.",
            "least_squares": f"The gradient is 2{n.A}ᵀ({n.A}{n.x} − {n.b}).",
        }[self.given.form]

    def _hessian_mistakes(self) -> Iterator[Mistake]:
        """Wrong values of H, which go on to spoil the gradient and the stationary point."""
        Q, x = self.given.Q, self.n.x
        if not self.H.any():
            return
        halved = "A factor 2 is missing: a square such as u² has the derivative 2u."
        yield Mistake("factor_two_missing", self.H / 2, halved, 0.5)
        if Q is not None and self.is_unsymmetric:
            yield Mistake("factor_two_missing", Q, f"{halved} {self._rule}", 0.25)
            feedback = (
                f"You differentiated {x}ᵀQ{x} as 2Q{x}, which holds only for a symmetric Q. "
                "This one needs Q + Qᵀ in place of 2Q."
            )
            yield Mistake("symmetry_assumed", 2 * Q, feedback, 0.5)

    @part("gradient", "the gradient at `point`")
    def gradient(self) -> Part:
        g, n = self.given, self.n

        def mistakes() -> Iterator[Mistake]:
            value = (self.at_point + self.at_origin) @ g.point / 2
            if g.b is not None:
                value += g.b @ g.b
            feedback = (
                "This is the value of f. Its gradient holds a partial derivative per unknown."
            )
            yield Mistake("value_for_gradient", value, feedback)
            if g.form == "least_squares":
                for name, wrong, slip, credit in (
                    ("factor_two_missing", self.at_point / 2, "The factor 2 is missing", 0.5),
                    ("wrong_sign", -self.at_point, "This is minus the gradient", 0.5),
                    ("transpose_left_out", 2 * self.misfit, f"The factor {n.A}ᵀ is missing", 0),
                ):
                    yield Mistake(name, wrong, f"{slip}. {self._rule}", credit)
                return
            for wrong_H in self._hessian_mistakes():
                wrong = wrong_H.value @ g.point + self.at_origin
                yield Mistake(wrong_H.name, wrong, wrong_H.feedback, wrong_H.credit)
            if self.H.any() and self.at_origin.any():
                feedback = f"The linear term is missing. {self._rule}"
                yield Mistake("linear_term_left_out", self.H @ g.point, feedback, 0.5)

        rule = "Entry i should be the partial derivative of f in unknown i, at the point."
        return Part(Vector(len(g.point)), self.at_point, mistakes, explain=lambda _: rule)

    @part("hessian", "the matrix of second derivatives")
    def hessian(self) -> Part:
        A, n = self.given.A, self.n

        def mistakes() -> Iterator[Mistake]:
            yield from self._hessian_mistakes()
            if A is not None and len(A) <= _MOST_ROWS_FOR_AN_OUTER_PRODUCT:
                feedback = f"This is 2{n.A}{n.A}ᵀ, which multiplies rows. The Hessian is 2{n.gram}."
                yield Mistake("gram_reversed", 2 * exact.product(A, A.T), feedback)

        def explain(H: Floats) -> str:
            if not np.allclose(H, H.T):
                return "A Hessian is symmetric, as the order of two derivatives does not matter."
            return f"The Hessian is the matrix that multiplies {n.x} in the gradient."

        return Part(Matrix(*self.H.shape), self.H, mistakes, explain=explain)

    @part("stationary", "any point where the gradient is 0, or None")
    def stationary(self) -> Part:
        key, singular = self.solution, len(self.flat_directions) > 0
        points = Solutions(self.H, key, self.tolerance) if singular and key is not None else None

        def mistakes() -> Iterator[Mistake]:
            if not self.at_origin.any():
                return
            if key is not None:
                feedback = "This is minus a stationary point. Mind the sign as terms change sides."
                yield Mistake("wrong_sign", -key, feedback, 0.5)
            for slip in self._hessian_mistakes():
                if (wrong := exact.solve(slip.value, -self.at_origin)) is not None:
                    yield Mistake(slip.name, wrong, slip.feedback, slip.credit)

        def explain(point: Floats | None) -> str:
            if point is None:
                return "Set the gradient to zero and reduce the rows: no equation reads 0 = 1."
            slope = self.H @ exact.array(point) + self.at_origin
            return f"At your point, entry {np.abs(slope).argmax() + 1} of the gradient is not 0."

        def verify(point: Floats | None, _: Any) -> Flaw | None:
            solves = points and point is not None and points.include(point)
            return None if solves else Flaw(explain(point))

        def solved(H: Floats) -> Floats:
            if singular and matches(H, exact.floats(self.H), self.tolerance):
                return exact.floats(key)  # floats would solve this singular system with noise
            return exact.floats(np.linalg.solve(H, -exact.floats(self.at_origin)))

        return Part(
            Vector(len(self.H), optional=True),
            key,
            mistakes,
            [] if key is None else [Follow(("hessian",), solved)],
            verify=verify if points else None,
            examples=lambda: () if key is None else (key + flat for flat in self.flat_directions),
            explain=explain,
            one_answer=lambda: basic_solution(key, len(self.H), r"\nabla^2 f", optional=True),
        )

    @part("kind", "minimum, maximum, saddle, or None without a stationary point", VERDICT_WEIGHT)
    def kind(self) -> Part:
        def mistakes() -> Iterator[Mistake]:
            if self.verdict != "saddle":
                return
            if (guess := _kind_from_signs(self.H.diagonal())) != "saddle":
                feedback = (
                    "The Hessian's diagonal shows how f curves along the axes only. "
                    "Other directions count too."
                )
                yield Mistake("judged_by_diagonal", guess, feedback, may_pass=True)
            elif self.minors[-1] > 0:
                feedback = "A positive determinant alone does not make the Hessian definite."
                yield Mistake("judged_by_determinant", "minimum", feedback, may_pass=True)

        rule = (
            "First settle whether the gradient is zero anywhere. If it is, the kind depends on "
            "the signs that vᵀHv can take, for the Hessian H."
        )
        kind = Choice(_KINDS, _ALIASES, optional=True)
        own = Agrees("hessian", lambda kind, H: self.verdict and kind == _kind_of(H + H.T))
        return Part(kind, self.verdict, mistakes, [own], explain=lambda _: rule)

    def pictures(self) -> list[Picture]:
        if len(self.H) != 2 or self.solution is None or not self.H.any():
            return []
        plot = SurfacePlot(exact.floats(self.H / 2).tolist(), self.n.x)
        description = "The shape of the graph of f, with a stationary point moved to the origin."
        return [Picture(plot, description, reveals_answer=True)]
