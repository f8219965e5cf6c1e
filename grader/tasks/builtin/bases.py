"""The task `orthonormal_basis`, which has many right answers."""

from random import Random
from typing import Any

import numpy as np

from grader import solver
from grader.generators import cases
from grader.solver import Array
from grader.support.phrases import counted
from grader.tasks.base import Mistake
from grader.tasks.builtin import methods
from grader.tasks.builtin.spans import SpanTask, is_on_axes, unpivoted_pivots
from grader.tasks.checks import ACCURACY, NEARLY, Check, numbers
from grader.tasks.options import TaskOptions


class BasisCheck(Check):
    """Read as a matrix of columns. Rows are understood where the shape leaves no doubt."""

    def __init__(self, key: Array) -> None:
        self.key, self.projector = key, key @ key.T
        self.form = f"a matrix with {counted(len(key), 'row')}"

    def read(self, value: Any) -> Array | None:
        array = numbers(value)
        if array is None:
            return None
        if array.ndim == 3 and 1 in array.shape[1:]:  # a list of column or row vectors
            array = array.reshape(len(array), array.shape[1] * array.shape[2]).T
        array = np.atleast_2d(array)
        if array.ndim > 2 or len(self.key) not in array.shape:
            return None
        return array if len(array) == len(self.key) else array.T

    def accepts(self, answer: Array) -> bool:
        # With this many columns, UUᵀ = P makes them orthonormal as well as spanning.
        return answer.shape == self.key.shape and _near(answer @ answer.T, self.projector)

    def nearly_accepts(self, answer: Array) -> bool:
        return answer.shape == self.key.shape and _near(answer @ answer.T, self.projector, NEARLY)

    def same(self, answer: Array, other: Array) -> bool:
        return answer.shape == other.shape and _near(answer @ answer.T, other @ other.T)


def _near(left: Array, right: Array | float, accuracy: float = ACCURACY) -> bool:
    return bool((abs(left - right) <= 4 * accuracy).all())  # a product doubles each entry's error


def _unit_columns(A: Array) -> Array:
    kept = A[:, A.any(axis=0)]
    unit: Array = kept / np.linalg.norm(kept, axis=0)
    return unit


def _not_normalised(A: Array) -> Array:
    Q = np.column_stack(methods.gram_schmidt(A.T))
    lengths = [next(entry for entry in row if abs(entry) > 1e-8) for row in Q.T @ A]
    scaled: Array = Q * lengths
    return scaled


def _zeros_kept(A: Array) -> Array:
    basis = solver.orthonormal_basis(A)
    return np.pad(basis, ((0, 0), (0, A.shape[1] - basis.shape[1])))


class OrthonormalBasis(SpanTask):
    summary = "An orthonormal basis for the span of the columns of A."
    methods = (solver.orthonormal_basis, methods.plain_orthonormal_basis)
    mistakes = (
        *(
            Mistake(
                "unpivoted_qr",
                "It takes its vectors from `qr`. Without pivoting, a dependent column of {A} puts "
                "an arbitrary direction into Q, and the diagonal of R does not say which to keep.",
                function,
            )
            for function in (
                lambda A: np.linalg.qr(A)[0],
                lambda A: np.linalg.qr(A)[0][:, : solver.rank(A)],
                lambda A: np.linalg.qr(A)[0][:, unpivoted_pivots(A)],
            )
        ),
        *(
            Mistake(
                "too_many_vectors",
                "It keeps singular vectors whose singular value is zero or absent. Those are "
                "orthogonal to the span, not in it.",
                function,
            )
            for function in (
                lambda A: np.linalg.svd(A)[0],
                lambda A: np.linalg.svd(A, full_matrices=False)[0],
            )
        ),
        Mistake(
            "zero_vector",
            "It keeps a column of zeros for each column of {A} that adds nothing new. A basis "
            "never holds the zero vector, so drop those columns.",
            _zeros_kept,
        ),
        Mistake(
            "not_orthogonal",
            "It scales the columns of {A} to length 1 but does not make them orthogonal. First "
            "subtract from each its projections onto the earlier ones.",
            _unit_columns,
        ),
        Mistake(
            "not_unit",
            "Its vectors are orthogonal and span the right space, but their length is not 1. "
            "Divide each by its norm.",
            _not_normalised,
        ),
        Mistake(
            "rows_for_columns",
            "It returns a basis for the span of the rows of {A}. The task asks for the columns.",
            lambda A: np.linalg.svd(A)[2][: solver.rank(A)].T,
        ),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        return cases.spans.matrices(rng, options.boundary)

    def check(self, options: TaskOptions, group: str, arguments: tuple[Any, ...]) -> Check:
        return BasisCheck(solver.orthonormal_basis(*arguments))

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        lead = "For {call}, "
        key = solver.orthonormal_basis(*arguments)
        for number, vector in enumerate(answer.T, 1):
            if not _near(vector @ vector, 1.0):
                return lead + f"vector {number} of its basis does not have length 1."
            if not _near(answer[:, : number - 1].T @ vector, 0.0):
                return lead + f"vector {number} of its basis is not orthogonal to the earlier ones."
            if not _near(key @ (key.T @ vector), vector):
                return (
                    lead + f"vector {number} of its basis is outside the span of {{A}}'s columns."
                )
        if answer.shape[1] < key.shape[1]:
            return lead + "it returns too few vectors to span the columns of {A}."
        return lead + "its basis is not accurate enough."

    def rounding_could_give(self, arguments: tuple[Any, ...], key: Array, answer: Array) -> bool:
        (A,) = arguments
        extra = key.shape[1] < answer.shape[1] <= A.shape[1]
        return extra and not is_on_axes(A) and _near(np.linalg.norm(answer, axis=0), 1.0)
