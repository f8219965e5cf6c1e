"""Whether a vector lies in a span, with a certificate either way."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from grader.answers import Truth, Vector
from grader.generators import exact
from grader.generators import membership as generator
from grader.marking import properties
from grader.marking.flats import Flat
from grader.marking.rubric import VERDICT_WEIGHT, Flaw, Mistake, OneAnswer, Part, Rubric, part
from grader.marking.slips import find_slip
from grader.marking.spans import Span
from grader.marking.tolerance import Floats, matches
from grader.model.notation import subscript
from grader.model.pictures import Picture, SpanPlot
from grader.model.problems import Tolerance
from grader.rubrics._rounding import rounded_too_far
from grader.rubrics._systems import System

_LARGEST_TIDY_ENTRY = 10**6


class Membership(Rubric[generator.Given]):
    name = "membership"
    summary = "Decide whether a vector is in a span, and prove it either way."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("member", "certificate")

    @cached_property
    def system(self) -> System:
        return System(self.given.A, self.given.v, self.n, self.tolerance)

    @cached_property
    def rest(self) -> exact.Array:
        """The part of v that is orthogonal to the span."""
        return np.asarray(self.given.v - self.system.fit)

    @property
    def inside(self) -> bool:
        return not self.rest.any()

    @cached_property
    def augmented(self) -> exact.Array:
        return np.column_stack([self.given.A, self.given.v])

    @cached_property
    def _first_clash(self) -> exact.Array:
        rows = exact.pivot_columns(self.augmented.T)
        z = self.given.v * 0
        z[rows] = exact.null_space(self.given.A[rows].T)[0]
        return z

    @cached_property
    def clash(self) -> exact.Array | None:
        """Whole weights on a few equations of Aw = v that add up to 0 = nonzero, if small."""
        return self._first_clash if np.abs(self._first_clash).max() < _LARGEST_TIDY_ENTRY else None

    @cached_property
    def z(self) -> exact.Array:
        return self.rest if self.clash is None else self.clash

    @property
    def z_dot_v(self) -> Fraction:
        return exact.dot(self.z, self.given.v)

    @part("member", "whether v is in the span of the columns", VERDICT_WEIGHT)
    def member(self) -> Part:
        rule = (
            f"v is in the span exactly when one choice of w satisfies every equation of "
            f"{self.n.A}w = v. Reduce the rows of [{self.n.A} | v] to find out."
        )
        return Part(Truth(), self.inside, explain=lambda _: rule)

    @part("certificate", "w with Aw = v, or else z with Aᵀz = 0 and zᵀv ≠ 0", 1.5)
    def certificate(self) -> Part:
        s = self.system

        def examples() -> Iterator[exact.Array]:
            if self.inside:
                yield from (s.x + shift for shift in s.null_space)
            else:
                yield from (self.rest, self.z / -7)

        return Part(
            Vector(*sorted({s.rows, s.cols})),
            s.x if self.inside else self.z,
            self._mistakes,
            verify=self._verify,
            examples=examples,
            unique=self.inside and not len(s.null_space),
            one_answer=self._one_certificate,
        )

    def _mistakes(self) -> Iterator[Mistake]:
        s, A = self.system, self.n.A
        yield Mistake(
            "rhs_as_solution",
            s.rhs,
            f"This is {A}ᵀv. Inner products with the columns are the weights only when the columns "
            f"are orthonormal; solve {A}w = v.",
        )
        yield Mistake(
            "vector_as_certificate",
            s.b,
            f"This is v itself. A certificate either weights the columns to give v, or is "
            f"orthogonal to every column of {A}.",
        )
        if self.inside:
            return
        top = s.A[: s.cols]
        if s.rows > s.cols and exact.det(top):
            first = "equation" if s.cols == 1 else f"{s.cols} equations"
            yield Mistake(
                "first_equations_only",
                exact.solve(top, s.b[: s.cols]),
                f"This w satisfies the first {first} of {A}w = v. It must satisfy all {s.rows}.",
            )
        yield Mistake(
            "least_squares_weights",
            s.x,
            f"These are the least-squares weights, which exist for every v. Compare {A}w with v.",
        )

    def _verify(self, answer: Floats, others: Mapping[str, Any]) -> Flaw | None:
        s = self.system
        if self._are_weights(answer) if self.inside else self._separates(answer, self.tolerance):
            return None
        # A square A leaves the length no say, so the student's verdict tells what was meant.
        is_normal = len(answer) == s.rows and not s.unorthogonal_column(answer)
        claims_member = others.get("member", self.inside and not is_normal)
        as_weights = claims_member if s.rows == s.cols else len(answer) == s.cols
        if not as_weights:
            return self._why_not_separating(answer)
        unique = self.inside and claims_member and s.independent
        slip = find_slip(answer, exact.floats(s.x), self.tolerance) if unique else None
        gap = np.abs(exact.product(s.A, exact.array(answer)) - s.b)
        return slip or Flaw(
            f"Taken as weights w, your numbers do not give v: {self.n.A}w differs from it in "
            f"entry {gap.argmax() + 1}."
        )

    def _are_weights(self, w: Floats) -> bool:
        return len(w) == self.system.cols and self.system.minimisers.include(w)

    @cached_property
    def _blind(self) -> Span:
        """The vectors that are orthogonal to v as well as to the columns."""
        return Span(lambda: Flat.orthogonal_to(self.augmented.T), self.tolerance)

    def _separates(self, z: Floats, tolerance: Tolerance | None) -> bool:
        """A true certificate lies near every blind vector, so z must not be a rounding of one."""
        normals = self.system.normals.at(tolerance)
        if len(z) != self.system.rows or not z.any() or not normals.contains(z):
            return False
        if not self._blind.at(tolerance).contains(z):
            return True
        reading = normals.closest_reading(z)
        is_key = matches(z, self.part("certificate").answer, tolerance)
        return is_key or not (reading is None or self._blind.meets(reading))

    def _one_certificate(self) -> OneAnswer:
        s, A = self.system, self.n.A
        proof = s.x if self.inside else self._first_clash / exact.dot(self._first_clash, s.b)
        key = exact.array([*proof, *[0] * (max(s.rows, s.cols) - len(proof))])
        demand = (
            f"In $w$, put $0$ for each column of ${A}$ that is a combination of the columns before "
            f"it. In $z$, put $0$ for each equation of ${A}w = v$ that is a combination of those "
            "above it, and make $z^\\top v = 1$. Fill any places left over with $0$."
        )
        return OneAnswer(demand, Part(Vector(len(key)), key))

    def _why_not_separating(self, z: Floats) -> Flaw:
        s, A = self.system, self.n.A
        if not z.any():
            return Flaw("The zero vector has zᵀv = 0, so it proves nothing.", "zero_vector")
        if not (column := s.unorthogonal_column(z)):
            return Flaw(
                "Your z is orthogonal to the columns but, rounding aside, to v as well. It proves "
                "that v is outside the span only if zᵀv ≠ 0.",
                "orthogonal_to_both",
            )
        if not self.inside and (rough := rounded_too_far(z, partial(self._separates, z))):
            return rough
        if s.rows == s.cols and properties.in_null_space(s.A, z, self.tolerance):
            return Flaw(
                f"Your z solves {A}z = 0, so it is orthogonal to the rows. It must be orthogonal "
                f"to the columns: {A}ᵀz = 0.",
                "rows_for_columns",
            )
        return Flaw(f"Taken as z, your vector is not orthogonal to column {column} of {A}.")

    def pictures(self) -> list[Picture]:
        s, n = self.system, self.n
        pivots = exact.pivot_columns(s.gram)
        if not (0 < len(pivots) < s.rows <= 3 and s.b.any()):
            return []
        flat = "line" if len(pivots) == 1 else "plane"
        plot = SpanPlot(
            exact.floats(s.A.T[pivots]).tolist(),
            [n.a + subscript(i + 1) for i in pivots],
            exact.floats(s.b).tolist(),
            "v",
            None if self.inside else exact.floats(s.fit).tolist(),
        )
        place = "lies in" if self.inside else "points out of"
        return [Picture(plot, f"v {place} the {flat} that the columns span.", reveals_answer=True)]
