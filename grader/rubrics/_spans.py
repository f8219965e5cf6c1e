"""What the types that ask for a basis of a subspace have in common."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from grader.answers import Matrix, VectorSet
from grader.generators import exact
from grader.marking.flats import Flat
from grader.marking.frames import is_orthogonal_basis, is_orthonormal_basis
from grader.marking.rubric import Flaw, Mistake, OneAnswer, Part
from grader.marking.spans import Span
from grader.marking.tolerance import Floats, within
from grader.model.pictures import Picture, SpanPlot
from grader.model.problems import Tolerance
from grader.rubrics._rounding import rounded_too_far

_NEARLY_UNIT, _SMALL_VECTOR = 0.01, 0.2
_ECHELON = "the rows of a matrix in reduced row echelon form"


class Subspace(Span):
    """The span of the independent rows of `basis`. Feedback calls it by `name`."""

    def __init__(self, basis: exact.Array, name: str, tolerance: Tolerance | None) -> None:
        super().__init__(lambda: Flat.spanned_by(basis), tolerance)
        self.basis, self.name = basis, name
        self.space = basis.shape[1]

    @classmethod
    def of_columns(cls, matrix: exact.Array, name: str, tolerance: Tolerance | None) -> "Subspace":
        return cls(matrix.T[exact.pivot_columns(matrix)], name, tolerance)

    @property
    def dimension(self) -> int:
        return len(self.basis)

    def _copies_a_basis(self, vectors: Floats, members: exact.Array) -> bool:
        """Whether the vectors are, within the tolerance, rows of `members` that form a basis."""
        if len(vectors) != self.dimension or len(set(map(bytes, vectors))) < len(vectors):
            return False
        known, chosen = exact.floats(members), []
        for vector in vectors:
            copied = np.flatnonzero(within(vector, known, self.tolerance).all(axis=1))
            if not (len(copied) and vector.any()):
                return False
            chosen.append(min(copied, key=lambda row: np.abs(known[row] - vector).max()))
        return exact.rank(members[chosen]) == self.dimension

    def any_basis(
        self,
        key: exact.Array,
        most: int,
        mistakes: Callable[[], Iterable[Mistake]] = tuple,
        look_alikes: Callable[[], Iterable[tuple["Subspace", Flaw]]] = tuple,
        printed: Iterable[exact.Array] = (),
    ) -> Part:
        """The part that asks for a basis. `look_alikes` are subspaces taken for this one.

        `printed` are members on the sheet, from which it is plain that `most` vectors suffice.
        """

        def verify(vectors: Floats, _: Any) -> Flaw | None:
            if self.has_basis(vectors):
                return None
            if all(map(self.contains, vectors)):
                is_copy = self._copies_a_basis(vectors, np.vstack([key, *printed]))
                return None if is_copy else self.why_no_basis(vectors)
            if flaw := rounded_too_far(vectors, lambda coarse: self.at(coarse).has_basis(vectors)):
                return flaw
            named = (flaw for other, flaw in look_alikes() if other.is_spanned_by(vectors))
            return next(named, None) or self.why_no_basis(vectors)

        def examples() -> Iterator[exact.Array]:
            yield np.cumsum(key, axis=0)[::-1] / -3

        one = partial(self.echelon_basis, most)
        return Part(
            VectorSet(self.space), key, mistakes, verify=verify, examples=examples, one_answer=one
        )

    def echelon_basis(self, most: int, lead: str = "Give the basis") -> OneAnswer:
        return _padded(f"{lead} whose vectors are {_ECHELON}.", exact.rref(self.basis)[0], most)

    def echelon_frame(self, most: int, unit: bool) -> OneAnswer:
        frame = exact.orthogonalise(exact.rref(self.basis)[0])
        demand = (
            f"Start from the basis whose vectors are {_ECHELON}, and apply Gram-Schmidt from the "
            f"top down{'' if unit else ', scaling no vector'}. Give the results as rows."
        )
        rows = np.array(list(map(exact.unit, frame)) if unit else frame, dtype=object)
        return _padded(demand, rows.reshape(self.basis.shape), most)

    def is_spanned_by(self, vectors: Floats) -> bool:
        inside = all(map(self.contains, vectors))
        return inside and len(self.independent_rows(vectors)) == self.dimension

    def why_no_basis(self, vectors: Floats) -> Flaw:
        for index, vector in enumerate(vectors, 1):
            if not self.contains(vector):
                feedback = f"Your vector {index} does not lie in {self.name}."
                if np.abs(vector).max() < _SMALL_VECTOR:
                    feedback += " Entries this small need four significant digits."
                return Flaw(feedback)
        if not vectors.any(axis=1).all():
            return Flaw("A basis never holds the zero vector: it adds nothing.", "zero_vector")
        rank = len(self.independent_rows(vectors))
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
        return [
            exact.primitive(vector, keep_sign=True) for vector in exact.orthogonalise(self.basis)
        ]

    @cached_property
    def orthonormal(self) -> exact.Array:
        units = [exact.unit(vector) for vector in self.orthogonal]
        return np.array(units, dtype=object).reshape(self.basis.shape)

    @cached_property
    def _frame(self) -> Floats:
        return exact.floats(self.orthonormal)

    def has_frame(self, vectors: Floats, unit: bool, tolerance: Tolerance | None) -> bool:
        """Whether the vectors are an orthogonal basis and, if `unit`, each of length 1."""
        test = is_orthonormal_basis if unit else is_orthogonal_basis
        return test(self._frame, self.at(tolerance), vectors)

    def why_no_frame(self, vectors: Floats, unit: bool) -> Flaw:
        if flaw := rounded_too_far(vectors, partial(self.has_frame, vectors, unit)):
            return flaw
        if not self.has_basis(vectors):
            return self.why_no_basis(vectors)
        stretch = np.abs(np.linalg.norm(vectors, axis=1) - 1)
        if unit and self.has_frame(vectors, False, self.tolerance):
            # On a line, any one given vector would collect the credit.
            return Flaw(
                f"Your vector {stretch.argmax() + 1} does not have length 1. Divide each vector "
                "by its length, the root of the sum of its squares.",
                "not_unit",
                0.5 if self.dimension > 1 else 0.0,
            )
        units = normalised(vectors)
        overlap = np.abs(np.triu(units @ units.T, 1))
        first, second = np.unravel_index(overlap.argmax(), overlap.shape)
        return Flaw(
            f"This is a basis, but your vectors {first + 1} and {second + 1} are not orthogonal. "
            f"{'Before scaling a' if unit else 'From each'} vector, subtract its projections onto "
            "the earlier ones.",
            "not_orthogonal",
            0.25 if unit and stretch.max() < _NEARLY_UNIT else 0.0,
        )

    def pictures(self) -> list[Picture]:
        if not 0 < self.dimension < self.space <= 3:
            return []
        flat = "line" if self.dimension == 1 else "plane"
        description = f"A {flat} through the origin: {self.name}."
        return [Picture(SpanPlot(exact.floats(self.basis).tolist()), description, True)]


def normalised(vectors: Floats) -> Floats:
    scaled = vectors / np.abs(vectors).max(axis=1, keepdims=True)
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


def _padded(demand: str, rows: exact.Array, height: int) -> OneAnswer:
    """The size of the answer must not give the dimension away."""
    key = exact.array(np.zeros((max(height, 1), rows.shape[1]), dtype=int))
    key[: len(rows)] = rows
    return OneAnswer(f"{demand} Fill any rows left over with $0$.", Part(Matrix(*key.shape), key))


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
