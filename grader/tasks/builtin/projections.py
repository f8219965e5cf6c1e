"""The tasks `project` and `projection_matrix`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader import solver
from grader.solver import Array
from grader.tasks.base import Mistake
from grader.tasks.builtin import methods
from grader.tasks.builtin.systems import SystemTask, slanted_column, unequal

# Wrong projection matrices, each of which is also a wrong way to project.
_MATRIX_MISTAKES = (
    Mistake(
        "inverse_left_out",
        "It uses {A}{A}ᵀ, which projects only when the columns of {A} are orthonormal. For other "
        "columns the inverse of {A}ᵀ{A} goes between the two factors.",
        lambda A: A @ A.T,
    ),
    Mistake(
        "inverse_left_out",
        "It puts {A}ᵀ{A} between {A} and {A}ᵀ, where the formula has its inverse.",
        lambda A: A @ A.T @ A @ A.T,
    ),
    Mistake(
        "sum_of_projections",
        "It adds up the projections onto the separate columns. That is right only when they are "
        "orthogonal; otherwise what they share is counted twice.",
        lambda A: A / (A * A).sum(axis=0) @ A.T,
    ),
    Mistake(
        "norm_for_square",
        "It divides by the length of each column, where a projection onto a line divides by the "
        "squared length. Columns that are not orthogonal also need the inverse of {A}ᵀ{A}.",
        lambda A: A / np.linalg.norm(A, axis=0) @ A.T,
    ),
    Mistake(
        "inverse_entrywise",
        "It takes the reciprocal of each entry of {A}ᵀ{A}. In NumPy `** -1` and `1 /` work entry "
        "by entry, and do not invert a matrix.",
        lambda A: A @ (1 / (A.T @ A)) @ A.T,
    ),
    Mistake(
        "solution_for_fit",
        "It stops at the weights of the columns. Multiply by {A} to get the point in their span.",
        solver.pseudo_inverse,
    ),
)
_PERPENDICULAR = (
    "It gives the part that is perpendicular to the columns of {A}. The projection is the other "
    "part, which lies in their span."
)


def _applied(matrix_of: Callable[[Array], Array]) -> Callable[[Array, Array], Array]:
    return lambda A, b: matrix_of(A) @ b


class Project(SystemTask):
    summary = "The projection of b onto the span of the columns of A."
    methods = (solver.project, methods.project_by_normal_equations, methods.plain_project)
    narrow_methods = methods[1:2]
    mistakes = (
        *(mistake._replace(function=_applied(mistake.function)) for mistake in _MATRIX_MISTAKES),
        Mistake(
            "perpendicular_for_projection", _PERPENDICULAR, lambda A, b: b - solver.project(A, b)
        ),
        Mistake(
            "matrix_for_projection",
            "It returns the projection matrix. Apply it to {b} to get the projection.",
            lambda A, b: solver.projection_matrix(A),
        ),
    )

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        A, b = arguments
        lead = "For {call} it returns a vector p that "
        if unequal(solver.project(A, answer), answer):
            return lead + "is not in the span of the columns of {A}."
        if column := slanted_column(A, answer, b):
            return lead + f"leaves {{b}} − p not orthogonal to column {column} of {{A}}."
        return lead + "is not accurate enough."


class ProjectionMatrix(SystemTask):
    summary = "The matrix that projects onto the span of the columns of A."
    methods = (
        solver.projection_matrix,
        methods.projection_matrix_by_normal_equations,
        methods.plain_projection_matrix,
    )
    narrow_methods = methods[1:2]
    mistakes = (
        *_MATRIX_MISTAKES,
        Mistake(
            "complement", _PERPENDICULAR, lambda A: np.eye(len(A)) - solver.projection_matrix(A)
        ),
        Mistake(
            "factors_in_wrong_order",
            "It multiplies {A} by its pseudo-inverse in the wrong order, which projects onto the "
            "span of the rows. The answer has a row and a column for each row of {A}.",
            lambda A: solver.projection_matrix(A.T),
        ),
    )

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        (A,) = arguments
        lead = "For {call} it returns a matrix P "
        if unequal(answer @ answer, answer):
            return lead + "with P² ≠ P, so projecting twice would move a point again."
        if unequal(answer, answer.T):
            return lead + "with Pᵀ ≠ P, so the projection is not orthogonal."
        if unequal(answer @ A, A):
            return lead + "with P{A} ≠ {A}, so it moves points that are already in the span."
        if round(answer.trace()) > solver.rank(A):
            return lead + "that projects onto more than the span of the columns of {A}."
        return lead + "that is not accurate enough."
