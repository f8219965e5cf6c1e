"""Testing a candidate against the orthogonality principle, without solving the system."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Number, Truth, Vector
from grader.generators import exact, least_squares
from grader.generators import optimality as generator
from grader.marking.rubric import (
    VERDICT_WEIGHT,
    Agrees,
    Flaw,
    Follow,
    Mistake,
    OneAnswer,
    Part,
    Rubric,
    part,
)
from grader.marking.tolerance import Floats, matches
from grader.model.numerals import MOST_ROWS_SHOWN
from grader.model.pictures import Picture
from grader.rubrics._systems import System
from grader.rubrics.least_squares import LeastSquares

# How far, relatively, a float may lie from the fraction that was typed.
_FLOAT_NOISE = Fraction(1, 10**15)


def _squared(vector: exact.Array) -> Fraction:
    return exact.dot(vector, vector)


class Optimality(Rubric[generator.Given]):
    name = "optimality"
    summary = "Decide whether a candidate minimises ‖Ax − b‖², and improve on it if not."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    # For a minimiser the later parts are just 0, True and None, so each weighs as a verdict does.
    # The first two are the evidence, and take the same work either way.
    default_ask = ("residual", "objective", "normal_residual", "optimal", "better")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        """A residual too long to print is too long to type."""
        rows = len(given.A) if given else options.sizes[0]
        return cls.default_ask[1:] if rows > MOST_ROWS_SHOWN else cls.default_ask

    @cached_property
    def system(self) -> System:
        return System(self.given.A, self.given.b, self.n, self.tolerance)

    @cached_property
    def fitted(self) -> exact.Array:
        return exact.product(self.given.A, self.given.x)

    @cached_property
    def misfit(self) -> exact.Array:
        """Ax − b, whichever sign the course gives the residual."""
        return np.asarray(self.fitted - self.given.b)

    @cached_property
    def value(self) -> Fraction:
        return _squared(self.misfit)

    @cached_property
    def normal(self) -> exact.Array:
        return exact.product(self.given.A.T, self.misfit)

    @cached_property
    def is_optimal(self) -> bool:
        return not any(self.normal)

    @cached_property
    def offset(self) -> exact.Array:
        """A(x − x̂)."""
        return np.asarray(self.fitted - self.system.fit)

    @cached_property
    def surplus(self) -> Fraction:
        return _squared(self.offset)

    @part("residual", "the candidate's residual: the evidence for either verdict", 2.0)
    def residual(self) -> Part:
        n, key = self.n, self.misfit * self.n.sign
        at_candidate = replace(n, xhat=n.x)
        defined, opposite = at_candidate.residual, at_candidate.opposite_residual

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is {opposite}; here r = {defined}."
            yield Mistake("residual_sign", -key, feedback, 0.5, not any(key))
            feedback = f"This is {n.A}{n.x} alone. The residual is {defined}."
            yield Mistake("fit_for_residual", self.fitted, feedback, 0.25)

        rule = f"This is not {defined} at the candidate."
        return Part(Vector(len(key)), key, mistakes, explain=lambda _: rule)

    @part("objective", "‖Ax − b‖² at the candidate")
    def objective(self) -> Part:
        def mistakes() -> Iterator[Mistake]:
            feedback = "This is ‖r‖. The objective is its square, ‖r‖², so take no root."
            yield Mistake("norm_for_square", exact.sqrt(self.value), feedback, 0.5, not self.value)

        rule = "This is not the sum of the squares of the candidate's residual."
        follows = [
            Follow(("residual",), lambda residual: residual @ residual, needs_no_givens=True)
        ]
        return Part(Number(), self.value, mistakes, follows, explain=lambda _: rule)

    @part("normal_residual", "Aᵀ(Ax − b)", VERDICT_WEIGHT)
    def normal_residual(self) -> Part:
        n, A = self.n, self.given.A
        misfit = f"{n.A}{n.x} − {n.b}"

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is {misfit}. Multiply it by {n.A}ᵀ."
            yield Mistake("transpose_left_out", self.misfit, feedback)
            if not self.is_optimal:
                feedback = (
                    f"This is {n.A}ᵀ({n.b} − {n.A}{n.x}); the part asks for {n.A}ᵀ({misfit})."
                )
                yield Mistake("residual_sign", -self.normal, feedback, 0.5)
                feedback = f"This is the gradient, which is twice {n.A}ᵀ({misfit})."
                yield Mistake("factor_two_kept", 2 * self.normal, feedback, 0.5)

        rule = f"Entry i should be the inner product of column i of {n.A} with {misfit}."
        follows = [Follow(("residual",), lambda residual: n.sign * residual @ exact.floats(A))]
        return Part(Vector(A.shape[1]), self.normal, mistakes, follows, explain=lambda _: rule)

    @part("optimal", "whether the candidate is a minimiser", VERDICT_WEIGHT)
    def optimal(self) -> Part:
        rule = (
            f"A point is a minimiser exactly when its residual is orthogonal to every column of "
            f"{self.n.A}. The residual need not be zero, and one column is not enough."
        )
        own = Agrees("normal_residual", lambda optimal, normal: optimal != normal.any())
        return Part(Truth(), self.is_optimal, follows=[own], explain=lambda _: rule)

    @part("excess", "‖A(x − x̂)‖², the candidate's objective less the smallest", VERDICT_WEIGHT)
    def excess(self) -> Part:
        s, n = self.system, self.n
        difference = f"{n.x} − {n.xhat}"

        def mistakes() -> Iterator[Mistake]:
            feedback = "This is the candidate's objective. The excess is that, less the smallest."
            yield Mistake("objective_for_excess", self.value, feedback)
            if self.is_optimal:
                return
            feedback = f"This is ‖{n.A}({difference})‖. The excess is its square."
            yield Mistake("norm_for_square", exact.sqrt(self.surplus), feedback, 0.5)
            feedback = f"This is ‖{difference}‖². Multiply the difference by {n.A} first."
            yield Mistake("matrix_left_out", _squared(self.given.x - s.x), feedback, may_pass=True)

        def from_normal(normal: Floats) -> float:
            return float(normal @ s.solve_normal(exact.floats(s.gram), normal))

        follows = [
            Follow(("normal_residual",), from_normal),
            Follow(("objective",), lambda objective: objective - float(s.objective)),
        ]
        rule = "This is not the gap between the candidate's objective and the smallest one."
        return Part(Number(), self.surplus, mistakes, follows, explain=lambda _: rule)

    def _rounds_the_minimiser(self, typed: Floats) -> bool:
        """On badly scaled data, rounding can cost more than the candidate loses."""
        is_candidate = matches(typed, exact.floats(self.given.x), self.tolerance)
        return not (self.is_optimal or is_candidate) and self.system.minimisers.include(typed)

    def _judge_point(self, typed: Floats) -> Flaw | None:
        gram, point = self.system.gram, exact.array(typed)
        step = point - self.given.x
        normal = self.normal + exact.product(gram, step)
        rise = step @ (self.normal + normal)
        noise = 2 * _FLOAT_NOISE * (np.abs(normal) @ np.abs(point))
        if rise < -noise or self._rounds_the_minimiser(typed):
            return None
        if rise <= noise:
            return Flaw("Your point's objective equals the candidate's; it must be strictly lower.")
        return Flaw("Your point's objective is higher than the candidate's.")

    @part("better", "any point with a strictly lower objective, or None", VERDICT_WEIGHT)
    def better(self) -> Part:
        s, n, x = self.system, self.n, self.given.x
        normal = f"{n.A}ᵀ({n.A}{n.x} − {n.b})"

        def mistakes() -> Iterator[Mistake]:
            feedback = (
                "This is the candidate itself. A better point has a strictly lower objective."
            )
            yield Mistake("candidate_repeated", x, feedback)
            if not self.is_optimal:
                feedback = f"This step goes uphill: the objective rises along {normal}."
                yield Mistake("uphill_step", x + self.normal, feedback)
                feedback = "This step heads downhill, but so far that it overshoots. Shorten it."
                yield Mistake("step_too_long", x - self.normal, feedback, may_pass=True)

        def verify(point: Floats | None, _: Any) -> Flaw | None:
            if point is not None:
                return self._judge_point(point)
            return None if self.is_optimal else Flaw(f"A better point exists unless {normal} = 0.")

        def examples() -> Iterator[exact.Array]:
            if not self.is_optimal:
                yield (x + s.x) / 2
                yield x - self.normal / s.gram.trace()

        key = None if self.is_optimal else s.x
        unique = Part(Vector(s.cols, optional=True), key)
        one = OneAnswer("Of all such points, give the best.", unique) if s.independent else None
        return replace(
            unique, mistakes=mistakes, verify=verify, examples=examples, one_answer=lambda: one
        )

    def pictures(self) -> list[Picture]:
        system = least_squares.Given(A=self.given.A, b=self.given.b)
        return LeastSquares(system, conventions=self.conventions).pictures()
