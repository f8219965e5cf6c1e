"""Generators: options and a random stream in, exact givens out."""

from typing import TYPE_CHECKING

# Nothing is imported at run time. The list lets a type checker follow `grader.generators`.
if TYPE_CHECKING:
    from . import (
        base,
        basis,
        cases,
        choice,
        definiteness,
        draws,
        exact,
        gradient,
        is_subspace,
        least_squares,
        low_rank,
        membership,
        optimality,
        pd_parameter,
        pd_properties,
        projection,
        projector,
        quadratic_form,
        regression,
        sum_of_squares,
    )

__all__ = [
    "base",
    "basis",
    "cases",
    "choice",
    "definiteness",
    "draws",
    "exact",
    "gradient",
    "is_subspace",
    "least_squares",
    "low_rank",
    "membership",
    "optimality",
    "pd_parameter",
    "pd_properties",
    "projection",
    "projector",
    "quadratic_form",
    "regression",
    "sum_of_squares",
]
