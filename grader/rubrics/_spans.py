"""What the types that ask for a basis of a subspace have in common."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from grader.answers import VectorSet
from grader.generators import exact
from grader.marking import properties
from grader.marking.rubric import Flaw, Mistake, Part
from grader.marking.tolerance import Floats, allowance, matches
from grader.model.pictures import Picture, SpanPlot
from grader.model.problems import Tolerance
from grader.rubrics._rounding import rounded_too_far, visible_rounding

_FLOAT_NOISE, _SMALLEST_GAP = 1e-9, 1e-5
_SMALLEST_ORDINARY_ENTRY, _SMALL_VECTOR = 0.01, 0.2


def independent_rows(vectors: Floats, tolerance: Tolerance | None) -> list[int]:
    """The rows that add to the span of those before them more than their rounding could."""
    if properties.is_small_and_whole(vectors):
        return exact.pivot_columns(exact.array(vectors.T))
    kept: list[int] = []
    for index in range(len(vectors)):
        if properties.independent(vectors[[*kept, index]], tolerance):
            kept.append(index)
    return kept


class Subspace:
    """The span of the independent rows of `basis`. Feedback calls it by `name`."""

    def __init__(self, basis: exact.Array, name: str, tolerance: Tolerance | None) -> None:
        self.basis, self.name, self.tolerance = basis, name, tolerance
        self.dimension, self.space = basis.shape

    @classmethod
    def of_columns(cls, matrix: exact.Array, name: str, tolerance: Tolerance | None) -> "Subspace":
        return cls(matrix.T[exact.pivot_columns(matrix)], name, tolerance)

    def contains(self, vector: Floats) -> bool:
        return properties.in_span(self.basis.T, vector, self.tolerance)

    @cached_property
    def _away(self) -> Floats:
        """The projection that keeps what is orthogonal to the subspace."""
        frame = exact.floats(self.orthonormal)
        return np.asarray(np.eye(self.space) - frame.T @ frame)

    def _is_near(self, vectors: Floats, slack: Floats) -> bool:
        offsets, room = np.abs(vectors @ self._away), slack @ np.abs(self._away)
        return bool((offsets <= room + _FLOAT_NOISE).all())

    def has_basis(self, vectors: Floats) -> bool:
        if properties.is_basis_of(self.basis.T, vectors, self.tolerance):
            return True
        if len(vectors) != self.dimension or not vectors.any(axis=1).all():
            return False
        # Vectors that show many digits may lie closer together than rounded ones.
        sizes = np.abs(vectors).max(axis=1, keepdims=True)
        slack = np.array([visible_rounding(vector, self.tolerance) for vector in vectors]) / sizes
        apart = np.linalg.svd(vectors / sizes, compute_uv=False)[-1]
        is_independent = apart > np.linalg.norm(slack, 2) + _SMALLEST_GAP
        return bool(is_independent) and self._is_near(vectors / sizes, slack)

    def _copies_a_basis(self, vectors: Floats, members: exact.Array) -> bool:
        """Whether the vectors are, within the tolerance, rows of `members` that form a basis."""
        if len(vectors) != self.dimension:
            return False
        known = exact.floats(members)
        nearest = [int(np.abs(known - vector).max(axis=1).argmin()) for vector in vectors]
        is_copy = vectors.any(axis=1).all() and matches(vectors, known[nearest], self.tolerance)
        return bool(is_copy) and exact.rank(members[nearest]) == self.dimension

    def any_basis(
        self,
        key: exact.Array,
        mistakes: Callable[[], Iterable[Mistake]] = tuple,
        look_alikes: Callable[[], Iterable[tuple["Subspace", Flaw]]] = tuple,
        printed: Iterable[exact.Array] = (),
    ) -> Part:
        """The part that asks for a basis. `look_alikes` are subspaces taken for this one.

        `printed` are members on the sheet. However small, one may be copied to three decimals.
        """
        members = np.vstack([key, *printed])

        def verify(vectors: Floats, _: Any) -> Flaw | None:
            if self.has_basis(vectors) or self._copies_a_basis(vectors, members):
                return None
            if all(map(self.contains, vectors)):
                return self.why_no_basis(vectors)
            if flaw := rounded_too_far(
                vectors, partial(properties.is_basis_of, self.basis.T, vectors)
            ):
                return flaw
            named = (flaw for other, flaw in look_alikes() if other.is_spanned_by(vectors))
            return next(named, None) or self.why_no_basis(vectors)

        def examples() -> Iterator[exact.Array]:
            yield np.cumsum(key, axis=0)[::-1] / -3

        return Part(VectorSet(self.space), key, mistakes, verify=verify, examples=examples)

    def is_spanned_by(self, vectors: Floats) -> bool:
        inside = all(map(self.contains, vectors))
        return inside and len(independent_rows(vectors, self.tolerance)) == self.dimension

    def why_no_basis(self, vectors: Floats) -> Flaw:
        for index, vector in enumerate(vectors, 1):
            if not self.contains(vector):
                feedback = f"Your vector {index} does not lie in {self.name}."
                if np.abs(vector).max() < _SMALL_VECTOR:
                    feedback += " Entries this small need four significant digits."
                return Flaw(feedback)
        if not vectors.any(axis=1).all():
            return Flaw("A basis never holds the zero vector: it adds nothing.", "zero_vector")
        rank = len(independent_rows(vectors, self.tolerance))
        if rank < len(vectors):
            name = "dependent_spanning_set" if rank >= self.dimension else "dependent_vectors"
            feedback = "One of your vectors is a combination of the others, rounding aside."
            return Flaw(f"{feedback} A basis must be independent.", name)
        if rank < self.dimension:
            return Flaw(
                f"These vectors are too few: they miss part of {self.name}.", "too_few_vectors"
            )
        return Flaw("Your vectors are so nearly dependent that rounding hides what they span.")

    @cached_property
    def orthogonal(self) -> list[exact.Array]:
        """Gram-Schmidt's vectors, each as the smallest whole vector that points its way."""
        frame = [(vector, exact.primitive(vector)) for vector in exact.orthogonalise(self.basis)]
        return [whole if whole @ vector > 0 else -whole for vector, whole in frame]

    @cached_property
    def orthonormal(self) -> exact.Array:
        units = [exact.unit(vector) for vector in self.orthogonal]
        return np.array(units, dtype=object).reshape(self.basis.shape)

    def has_orthonormal_basis(self, vectors: Floats, tolerance: Tolerance | None) -> bool:
        """Whether rounding some orthonormal basis, as far as `tolerance` allows, gives these."""
        if len(vectors) != self.dimension or np.abs(vectors).max(initial=0) > 2:
            return False
        frame = exact.floats(self.orthonormal)
        if self.dimension == 1:
            return matches(vectors, frame, tolerance) or matches(vectors, -frame, tolerance)
        slack = allowance(np.maximum(np.abs(vectors), _SMALLEST_ORDINARY_ENTRY), tolerance)
        spread = np.abs(vectors) @ slack.T
        skew = np.abs(vectors @ vectors.T - np.eye(self.dimension))
        room = spread + spread.T + slack @ slack.T + _FLOAT_NOISE
        return self._is_near(vectors, slack) and bool((skew <= room).all())

    def why_not_orthonormal(self, vectors: Floats) -> Flaw:
        if flaw := rounded_too_far(vectors, partial(self.has_orthonormal_basis, vectors)):
            return flaw
        if not self.has_basis(vectors):
            return self.why_no_basis(vectors)
        scaled = vectors / np.abs(vectors).max(axis=1, keepdims=True)
        units = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
        stretch = np.abs(np.linalg.norm(vectors, axis=1) - 1)
        if self.has_orthonormal_basis(units, self.tolerance) or self.dimension == 1:
            # On a line, any one given vector would collect the credit.
            return Flaw(
                f"Your vector {stretch.argmax() + 1} does not have length 1. Divide each vector "
                "by its length, the root of the sum of its squares.",
                "not_unit",
                0.5 if self.dimension > 1 else 0.0,
            )
        overlap = np.abs(np.triu(units @ units.T, 1))
        first, second = np.unravel_index(overlap.argmax(), overlap.shape)
        return Flaw(
            f"This is a basis, but your vectors {first + 1} and {second + 1} are not orthogonal. "
            "Before scaling a vector, subtract its projections onto the earlier ones.",
            "not_orthogonal",
            0.25 if stretch.max() < _SMALLEST_ORDINARY_ENTRY else 0.0,
        )

    def pictures(self) -> list[Picture]:
        if not 0 < self.dimension < self.space <= 3:
            return []
        flat = "line" if self.dimension == 1 else "plane"
        description = f"A {flat} through the origin: {self.name}."
        return [Picture(SpanPlot(exact.floats(self.basis).tolist()), description, True)]


def echelon_columns(matrix: exact.Array, name: str) -> Mistake:
    """The pivot columns of the reduced form, given as a basis of the span of `matrix`."""
    reduced, pivots = exact.rref(matrix)
    return Mistake(
        "echelon_columns",
        reduced.T[pivots],
        f"These are columns of the echelon form, and row operations change the span of the "
        f"columns. The pivots only tell which columns of {name} itself to take.",
        may_pass=not matrix[len(pivots) :].any(),
    )


def row_space(matrix: exact.Array, name: str, tolerance: Tolerance | None) -> tuple[Subspace, Flaw]:
    feedback = f"Your vectors span the rows of {name}. It is the columns that must be spanned."
    return Subspace.of_columns(matrix.T, name, tolerance), Flaw(feedback, "rows_for_columns")
