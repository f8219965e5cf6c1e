"""Orthogonal projection onto a line or a span, and the decomposition that it gives."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Matrix, Number, Vector
from grader.generators import base, exact
from grader.generators import projection as generator
from grader.marking.flats import Flat
from grader.marking.rubric import Follow, Mistake, Part, Rubric, part
from grader.marking.spans import Span
from grader.marking.tolerance import Floats, matches
from grader.model.notation import subscript
from grader.model.numerals import is_large
from grader.model.pictures import Picture, SpanPlot
from grader.rubrics._systems import System

_MOST_ROWS_FOR_THE_MATRIX = 30


class Projection(Rubric[generator.Given]):
    name = "projection"
    summary = "Project a vector onto a line or a span, and split it into two orthogonal parts."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("coefficients", "matrix", "projection", "perpendicular", "distance")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        large = (
            any(map(is_large, given.arrays().values()))
            if given
            else options.difficulty == "computer"
        )
        if (given.A is None) if given else (options.form == "equations"):
            return cls.default_ask[2 if large else 1 :]
        return ("coefficients", "distance") if large else cls.default_ask

    def validate(self) -> None:
        rows = len(self.given.b)
        base.require(
            self.given.C is None or "coefficients" not in self.ask,
            "`coefficients` weight the columns of `A`, and cannot be asked with `C`",
        )
        base.require(
            "matrix" not in self.ask or rows <= _MOST_ROWS_FOR_THE_MATRIX,
            f"`matrix` would be {rows}×{rows}; ask for it with at most "
            f"{_MOST_ROWS_FOR_THE_MATRIX} rows",
        )

    @cached_property
    def system(self) -> System:
        A, C = self.given.A, np.asarray(self.given.C)
        return System(
            exact.null_space(C).T if A is None else A, self.given.b, self.n, self.tolerance
        )

    @cached_property
    def across(self) -> "Projection | None":
        """For Cx = 0, the projection onto the rows of C, which gives the perpendicular part."""
        if (C := self.given.C) is None:
            return None
        normals = generator.Given(A=C[exact.pivot_columns(C.T)].T, b=self.given.b)
        across = Projection(normals, conventions=self.conventions, tolerance=self.tolerance)
        across.n = replace(self.n, A="N")
        return across

    @property
    def flat(self) -> str:
        """What the statement calls the subspace."""
        if self.across:
            return {1: "line", 2: "plane"}.get(self.system.cols, "subspace")
        return "line" if self.is_line else "span"

    @property
    def is_line(self) -> bool:
        return bool(self.system.cols == 1) and not self.across

    @cached_property
    def basis(self) -> System:
        """The same problem on independent columns, for which the formula for P holds."""
        s = self.system
        if s.independent:
            return s
        return System(s.A[:, exact.pivot_columns(s.gram)], s.b, self.n, self.tolerance)

    @cached_property
    def P(self) -> exact.Array:
        return self._through(self.basis.inverse, self.basis.A)

    @cached_property
    def rest(self) -> exact.Array:
        """The perpendicular part, whatever sign the course gives its residual."""
        return np.asarray(self.given.b - self.system.fit)

    @cached_property
    def length(self) -> Fraction | exact.Surd:
        return exact.sqrt(self.system.objective)

    @property
    def _target(self) -> str:
        if self.across:
            return f"the vectors of the {self.flat}"
        return self.n.a if self.is_line else f"the columns of {self.n.A}"

    @staticmethod
    def _through(middle: exact.Array, A: exact.Array) -> exact.Array:
        return exact.product(exact.product(A, middle), A.T)

    def _wrong_inverses(self) -> Iterator[Mistake]:
        """What stands in for (AᵀA)⁻¹ in each slip. All of this type's parts inherit them."""
        s, n = self.system, self.n
        a, squares = n.a, s.gram.diagonal()
        if self.is_line:
            rule = f"The formula divides by {a}ᵀ{a} = ‖{a}‖², so that the length of {a} drops out"
            yield Mistake("not_divided", exact.identity(1), f"{rule}; you did not divide.")
            by_norm = exact.array([[1 / float(exact.sqrt(squares[0]))]])
            yield Mistake("norm_for_square", by_norm, f"{rule}; you divided by ‖{a}‖.", 0.5)
            return
        yield Mistake(
            "inverse_left_out",
            exact.identity(s.cols),
            f"The factor ({n.gram})⁻¹ is missing. It can be left out only when the columns of "
            f"{n.A} are orthonormal.",
        )
        if squares.all():
            yield Mistake(
                "sum_of_projections",
                np.diag(1 / squares),
                "You projected onto each column separately. That works only for orthogonal "
                f"columns; ({n.gram})⁻¹ accounts for their overlap.",
                0.25,
            )
        yield from s.inverse_mistakes

    @cached_property
    def _wrong_coefficients(self) -> list[Mistake]:
        rhs = self.system.rhs
        return [replace(slip, value=slip.value @ rhs) for slip in self._wrong_inverses()]

    @cached_property
    def _wrong_projections(self) -> list[Mistake]:
        s, n = self.system, self.n
        if self.across:
            wrong = self.across._wrong_coefficients
            return [replace(slip, value=s.b - self.across.system.A @ slip.value) for slip in wrong]
        slips = [
            replace(slip, value=exact.product(s.A, slip.value)) for slip in self._wrong_coefficients
        ]
        if self.is_line and s.b.any():
            feedback = (
                f"You projected {n.a} onto {n.b}. The projection of {n.b} onto the line is a "
                f"multiple of {n.a}."
            )
            slips.append(Mistake("roles_swapped", s.b * s.rhs[0] / (s.b @ s.b), feedback))
        return slips

    def _combine(self, coefficients: Floats) -> Floats:
        return self.system.floats[0] @ coefficients

    def _rest_of(self, projection: Floats) -> Floats:
        return self.system.floats[1] - projection

    def _apply(self, P: Floats) -> Floats:
        return P @ self.system.floats[1]

    def _after_projection(self, finish: Any) -> list[Follow]:
        """Each way to the projection, carried on by `finish`."""
        return [
            Follow(("projection",), finish),
            Follow(("coefficients",), lambda x: finish(self._combine(x))),
            Follow(("matrix",), lambda P: finish(self._apply(P))),
        ]

    @part("coefficients", "x̂, the weights on the columns that give the projection")
    def coefficients(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            yield from self._wrong_coefficients
            feedback = f"This is the projection itself. Give the weights on {self._target}."
            yield Mistake("fit_for_solution", s.fit, feedback)
            if self.is_line and s.b.any():
                feedback = f"You divided by ‖{n.b}‖², which projects {n.a} onto {n.b}."
                yield Mistake("roles_swapped", s.rhs / (s.b @ s.b), feedback)

        def explain(x: Floats) -> str:
            column = self._column(s.unorthogonal_column(self._rest_of(self._combine(x))))
            return f"With your weights, {n.b} minus the projection is not orthogonal to {column}."

        return replace(s.minimiser(explain=explain), mistakes=mistakes)

    def _column(self, column: int | None) -> str:
        is_named = column and not (self.is_line or self.across)
        return f"column {column} of {self.n.A}" if is_named else self._target

    @part("matrix", "P = A(AᵀA)⁻¹Aᵀ")
    def matrix(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            source = self.across or self
            for slip in source._wrong_inverses():
                wrong = self._through(slip.value, source.system.A)
                yield replace(slip, value=exact.identity(s.rows) - wrong if self.across else wrong)
            feedback = "This is I − P, which keeps the perpendicular part and removes the rest."
            yield Mistake("complement", exact.identity(s.rows) - self.P, feedback, 0.25)
            if self.is_line and s.b.any():
                feedback = f"This projects onto {n.b}. The matrix depends on {n.a} alone."
                yield Mistake("roles_swapped", np.outer(s.b, s.b) / (s.b @ s.b), feedback)

        def explain(P: Floats) -> str:
            if not matches(P, P.T, self.tolerance):
                return "The matrix of an orthogonal projection is symmetric, and yours is not."
            if not np.allclose(P @ P, P, atol=0.01):
                return "Projecting twice must change nothing, but your matrix has P² ≠ P."
            return (
                f"P must leave {self._target} unchanged and send every vector orthogonal to "
                f"{'it' if self.is_line else 'them'} to zero. Yours does not."
            )

        return Part(Matrix(s.rows, s.rows), self.P, mistakes, explain=explain)

    @part("projection", "p, the point of the span that is nearest to b")
    def projection(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            yield from self._wrong_projections
            feedback = f"This is the perpendicular part {n.b} − p. The projection lies in the span."
            yield Mistake("perpendicular_for_projection", self.rest, feedback, 0.25)
            feedback = f"This is {n.xhat}. Use it to weight {self._target}, which gives p."
            yield Mistake("solution_for_fit", s.x, feedback)

        span = Span(lambda: Flat.spanned_by(s.A.T), self.tolerance)

        def explain(p: Floats) -> str:
            if not span.contains(p):
                place = self.flat if self.across else f"span of {self._target}"
                return f"Your vector does not lie in the {place}."
            column = self._column(s.unorthogonal_column(self._rest_of(p)))
            return f"Your vector lies in the span, but {n.b} − p is not orthogonal to {column}."

        follows = [Follow(("coefficients",), self._combine), Follow(("matrix",), self._apply)]
        return Part(Vector(s.rows), s.fit, mistakes, follows, explain=explain)

    @part("perpendicular", "b − p")
    def perpendicular(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is p − {n.b}. The two parts must add up to {n.b}, so take {n.b} − p."
            yield Mistake("residual_sign", -self.rest, feedback, 0.5)
            feedback = f"This is the projection p. Subtract it from {n.b}."
            yield Mistake("projection_for_perpendicular", s.fit, feedback, 0.25)
            for slip in self._wrong_projections:
                yield replace(slip, value=s.b - slip.value)

        def explain(rest: Floats) -> str:
            if column := s.unorthogonal_column(rest):
                return f"Your vector is not orthogonal to {self._column(column)}."
            return f"Your vector is orthogonal to the span, but {n.b} minus it is not in the span."

        follows = self._after_projection(self._rest_of)
        return Part(Vector(s.rows), self.rest, mistakes, follows, explain=explain)

    @part("distance", "‖b − p‖")
    def distance(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is ‖{n.b} − p‖². The distance is its square root."
            yield Mistake("square_for_norm", s.objective, feedback, 0.5)
            feedback = f"This is ‖p‖. The distance is the length of the other part, {n.b} − p."
            yield Mistake("length_of_projection", exact.sqrt(s.x.dot(s.rhs)), feedback)

        follows = [
            Follow(("perpendicular",), np.linalg.norm, needs_no_givens=True),
            *self._after_projection(lambda p: np.linalg.norm(self._rest_of(p))),
        ]
        rule = f"This is not the length of the perpendicular part {n.b} − p."
        return Part(Number(), self.length, mistakes, follows, explain=lambda _: rule)

    def pictures(self) -> list[Picture]:
        s, n = self.system, self.n
        if not (s.cols < s.rows <= 3 and s.independent and s.fit.any() and self.rest.any()):
            return []
        labels = [n.a + subscript(i + 1) for i in range(0 if self.across else s.cols)]
        labels = [n.a] if self.is_line else labels
        posed = SpanPlot(exact.floats(s.A.T).tolist(), labels, exact.floats(s.b).tolist(), n.b)
        solved = replace(posed, projection=exact.floats(s.fit).tolist(), projection_label="p")
        flat = "line" if s.cols == 1 else "plane"
        description = f"p lies in the {flat}, and {n.b} − p meets the {flat} at a right angle."
        return [Picture(solved, description, reveals_answer=True)]
