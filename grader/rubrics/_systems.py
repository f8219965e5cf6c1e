"""What the types that solve a least-squares system have in common."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from grader.answers import Vector
from grader.generators import exact
from grader.marking.flats import Flat
from grader.marking.properties import Solutions
from grader.marking.rubric import Flaw, Follow, Mistake, OneAnswer, Part
from grader.marking.spans import Span
from grader.marking.tolerance import Floats
from grader.model.notation import Notation
from grader.model.problems import Tolerance


def basic_solution(
    key: exact.Array | None, size: int, matrix: str, optional: bool = False
) -> OneAnswer:
    """The solution that `exact.solve` finds. `matrix` is TeX."""
    demand = (
        f"If there are many, give the one that has $0$ for each column of ${matrix}$ that is a "
        "combination of the columns before it."
    )
    return OneAnswer(demand, Part(Vector(size, optional=optional), key))


class System:
    """Minimise ‖Ax − b‖, exactly. The columns of A may be dependent."""

    def __init__(
        self, A: exact.Array, b: exact.Array, n: Notation, tolerance: Tolerance | None
    ) -> None:
        self.A, self.b, self.n, self.tolerance = A, b, n, tolerance
        self.rows, self.cols = A.shape

    @cached_property
    def gram(self) -> exact.Array:
        return exact.product(self.A.T, self.A)

    @cached_property
    def rhs(self) -> exact.Array:
        return exact.product(self.A.T, self.b)

    @cached_property
    def det(self) -> Fraction:
        return exact.det(self.gram)

    @property
    def independent(self) -> bool:
        return self.det != 0

    @cached_property
    def inverse(self) -> exact.Array:
        return exact.inverse(self.gram)

    @cached_property
    def null_space(self) -> exact.Array:
        return exact.null_space(self.gram)

    @cached_property
    def augmented(self) -> exact.Array:
        return np.column_stack([self.gram, self.rhs])

    @cached_property
    def x(self) -> exact.Array:
        solution = exact.solve(self.gram, self.rhs)
        assert solution is not None, "the normal equations always have a solution"
        return solution

    @cached_property
    def fit(self) -> exact.Array:
        return exact.product(self.A, self.x)

    @cached_property
    def residual(self) -> exact.Array:
        """With the sign that the course uses."""
        return exact.difference(*(self.fit, self.b)[:: self.n.sign])

    @cached_property
    def objective(self) -> Fraction:
        return exact.dot(self.residual, self.residual)

    @cached_property
    def minimisers(self) -> Solutions:
        return Solutions(self.gram, self.x, self.tolerance)

    @cached_property
    def normals(self) -> Span:
        """The vectors that are orthogonal to every column."""
        return Span(lambda: Flat.orthogonal_to(self.A.T), self.tolerance)

    @cached_property
    def floats(self) -> tuple[Floats, Floats]:
        return exact.floats(self.A), exact.floats(self.b)

    def solve_normal(self, gram: Floats, rhs: Floats) -> Floats:
        """Solve a student's normal equations, which are singular if the true ones are."""
        x = np.linalg.solve(gram, rhs) if self.independent else np.linalg.lstsq(gram, rhs)[0]
        return exact.floats(x)

    def minimiser(self, *follows: Follow, explain: Callable[[Floats], str] | None = None) -> Part:
        """The part that asks for x̂: any minimiser, where there are many."""
        why_not = explain or self._why_not_optimal
        best = Part(Vector(self.cols), self.x, self.solution_mistakes, follows, explain=why_not)
        if self.independent:
            return best
        return replace(
            best,
            verify=lambda x, _: None if self.minimisers.include(x) else Flaw(why_not(x)),
            examples=lambda: (self.x + shift for shift in self.null_space),
            one_answer=lambda: basic_solution(self.x, self.cols, self.n.A),
        )

    def steepest(self, x: Floats) -> int:
        """The unknown, counted from 1, in which the objective is steepest."""
        gram, rhs = self._normal_equations
        return int(np.abs(gram @ x - rhs).argmax()) + 1

    @cached_property
    def _normal_equations(self) -> tuple[Floats, Floats]:
        return exact.floats(self.gram), exact.floats(self.rhs)

    def _why_not_optimal(self, x: Floats) -> str:
        return (
            f"The residual of your {self.n.xhat} is not orthogonal to column {self.steepest(x)} "
            f"of {self.n.A}, so it is not a minimiser."
        )

    def unorthogonal_column(self, vector: Floats) -> int | None:
        """The column of A, counted from 1, that is furthest from a right angle with `vector`."""
        if self.normals.contains(vector):
            return None
        A, _ = self.floats
        lengths = np.linalg.norm(A, axis=0)
        return int((np.abs(vector @ A) / np.where(lengths, lengths, 1)).argmax()) + 1

    def solution_mistakes(self) -> Iterator[Mistake]:
        n = self.n
        equations = f"({n.gram}){n.xhat} = {n.rhs}"
        yield Mistake(
            "rhs_as_solution",
            self.rhs,
            f"This is {n.rhs}, the right-hand side of the normal equations. "
            f"You still have to solve {equations}.",
        )
        yield Mistake(
            "inverse_left_out",
            exact.product(self.gram, self.rhs),
            f"This is ({n.gram}){n.rhs}. To solve {equations}, multiply by the inverse.",
        )
        top = self.A[: self.cols]
        if self.rows > self.cols and exact.det(top):
            yield Mistake(
                "first_equations_only",
                exact.solve(top, self.b[: self.cols]),
                f"This solves only the first {self.cols} of the {self.rows} equations. Least "
                f"squares weighs them all, through the normal equations {equations}.",
                may_pass=not any(self.residual),
            )
        for slip in self.inverse_mistakes:
            yield Mistake(
                slip.name, exact.product(slip.value, self.rhs), slip.feedback, slip.credit
            )

    @cached_property
    def inverse_mistakes(self) -> list[Mistake]:
        """Wrong values of (AᵀA)⁻¹."""
        return list(self._inverse_mistakes())

    def _inverse_mistakes(self) -> Iterator[Mistake]:
        if self.cols == 1 or not self.independent:
            return
        gram = self.n.gram
        yield Mistake(
            "inverse_without_determinant",
            exact.scaled(self.inverse, self.det),
            f"In inverting {gram} you did not divide by its determinant.",
            0.5,
        )
        if self.gram.all():
            yield Mistake(
                "inverse_entrywise",
                1 / self.gram,
                f"You inverted {gram} entry by entry. The inverse is the matrix whose product "
                f"with {gram} is the identity.",
            )
        if self.cols == 2:
            (a, b), (_, d) = exact.scaled(self.gram, 1 / self.det)
            rule = "The inverse of [[a, b], [c, d]] is [[d, −b], [−c, a]] over ad − bc"
            for name, value, omission, credit in (
                ("inverse_without_swap_and_signs", [[a, b], [b, d]], "only divided", 0.25),
                ("inverse_without_swap", [[a, -b], [-b, d]], "did not swap a and d", 0.5),
                ("inverse_without_signs", [[d, b], [b, a]], "did not negate b and c", 0.5),
            ):
                feedback = f"{rule}; for {gram} you {omission}."
                yield Mistake(name, exact.array(value), feedback, credit)
