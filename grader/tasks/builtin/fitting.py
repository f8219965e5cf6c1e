"""The tasks `least_squares`, `pseudo_inverse` and `fit_line`."""

from random import Random
from typing import Any

import numpy as np

from grader import solver
from grader.generators import cases
from grader.solver import Array
from grader.tasks.base import CodeTask, Mistake
from grader.tasks.builtin import methods
from grader.tasks.builtin.systems import SystemTask, gram_inverse, slanted_column, unequal
from grader.tasks.checks import Check, Close
from grader.tasks.options import TaskOptions

_ENTRYWISE = (
    "It takes the reciprocal of each entry of {A}ᵀ{A}. In NumPy `** -1` and `1 /` work entry by "
    "entry, and do not invert a matrix."
)


class Minimiser(Close):
    """With dependent columns, any x is right whose fit Ax is the best one."""

    def __init__(self, A: Array, key: Array) -> None:
        super().__init__(key)
        self.A, self.fit = A, Close(A @ key)

    def accepts(self, answer: Array) -> bool:
        return self.fit.accepts(self.A @ answer)


class LeastSquaresTask(SystemTask):
    summary = "The x that minimises ‖Ax − b‖."
    methods = (
        solver.least_squares,
        methods.least_squares_by_normal_equations,
        methods.least_squares_by_svd,
        methods.plain_least_squares,
    )
    narrow_methods = methods[1:2]
    mistakes = (
        Mistake(
            "rhs_as_solution",
            "It returns {A}ᵀ{b}, which is only the right-hand side of the normal equations "
            "{A}ᵀ{A}{x} = {A}ᵀ{b}. They still have to be solved.",
            lambda A, b: A.T @ b,
        ),
        Mistake(
            "inverse_left_out",
            "It multiplies {A}ᵀ{b} by {A}ᵀ{A}. Solving the normal equations takes the inverse.",
            lambda A, b: A.T @ A @ A.T @ b,
        ),
        Mistake("inverse_entrywise", _ENTRYWISE, lambda A, b: 1 / (A.T @ A) @ A.T @ b),
        Mistake(
            "first_equations_only",
            "It solves the first equations exactly and ignores the others. Least squares weighs "
            "every row of {A}.",
            lambda A, b: np.linalg.solve(A[: A.shape[1]], b[: A.shape[1]]),
        ),
        Mistake(
            "square_only",
            "It works only when {A} is square. A tall {A} has no inverse, and {A}{x} = {b} then "
            "usually has no exact solution.",
            lambda A, b: np.linalg.solve(A, b),
        ),
        Mistake(
            "fit_for_solution",
            "It returns the fit {A}{x}, which has an entry for each row. The task asks for {x}, "
            "which has one for each column.",
            solver.project,
        ),
        Mistake(
            "sum_of_projections",
            "It fits each column to {b} on its own. That is right only for orthogonal columns; "
            "otherwise the weights depend on one another.",
            lambda A, b: A.T @ b / (A * A).sum(axis=0),
        ),
        Mistake(
            "wrong_sign",
            "It returns the negative of the solution. Check the signs in {A}ᵀ{A}{x} = {A}ᵀ{b}.",
            lambda A, b: -solver.least_squares(A, b),
        ),
    )

    def check(self, options: TaskOptions, group: str, arguments: tuple[Any, ...]) -> Check:
        if group == cases.systems.DEPENDENT:
            return Minimiser(arguments[0], solver.least_squares(*arguments))
        return super().check(options, group, arguments)

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        A, b = arguments
        if column := slanted_column(A, A @ answer, b):
            return (
                "For {call}, the residual of the {x} that it returns is not orthogonal "
                f"to column {column} of {{A}}, so that {{x}} is not a minimiser."
            )
        return "For {call}, the {x} that it returns is not accurate enough."


class PseudoInverse(SystemTask):
    summary = "The pseudo-inverse of A."
    methods = (
        solver.pseudo_inverse,
        methods.pseudo_inverse_by_normal_equations,
        methods.pseudo_inverse_by_svd,
        methods.plain_pseudo_inverse,
    )
    narrow_methods = methods[1:2]
    mistakes = (
        Mistake(
            "inverse_left_out",
            "It multiplies {A}ᵀ by {A}ᵀ{A}, where the formula has the inverse of {A}ᵀ{A}.",
            lambda A: A.T @ A @ A.T,
        ),
        Mistake(
            "inverse_left_out",
            "It returns {A}ᵀ, which is the pseudo-inverse only when the columns are orthonormal.",
            lambda A: A.T,
        ),
        Mistake("inverse_entrywise", _ENTRYWISE, lambda A: 1 / (A.T @ A) @ A.T),
        Mistake(
            "gram_inverse_only",
            "It stops at the inverse of {A}ᵀ{A}. The pseudo-inverse takes {b} to the "
            "least-squares {x}, so it must also turn {b} into {A}ᵀ{b}.",
            gram_inverse,
        ),
        Mistake(
            "square_only",
            "It works only when {A} is square. A tall {A} has no inverse, but {A}ᵀ{A} has one.",
            lambda A: np.linalg.inv(A),
        ),
        Mistake(
            "transposed",
            "It returns the transpose of the pseudo-inverse, which has a row for each column "
            "of {A}.",
            lambda A: solver.pseudo_inverse(A).T,
        ),
        Mistake(
            "fit_for_solution",
            "It returns the projection matrix, which takes {b} to the fit {A}{x}. The "
            "pseudo-inverse takes {b} to {x}.",
            solver.projection_matrix,
        ),
    )

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        (A,) = arguments
        lead = "For {call} it returns a matrix C for which "
        if solver.rank(A) == A.shape[1] and unequal(answer @ A, np.eye(A.shape[1])):
            return lead + "C{A} is not the identity."
        if unequal(A @ answer @ A, A):
            return lead + "{A}C{A} is not {A}."
        if unequal(A @ answer, (A @ answer).T):
            return lead + "{A}C is not symmetric, so C{b} is not a least-squares solution."
        if unequal(answer @ A, (answer @ A).T) or unequal(answer @ A @ answer, answer):
            return lead + "C{b} is not always the shortest least-squares solution."
        return "For {call}, the matrix that it returns is not accurate enough."


def _line_from_slope(t: Array, y: Array, slope: float) -> tuple[float, float]:
    return y.mean() - slope * t.mean(), slope


class FitLine(CodeTask):
    summary = "The intercept and slope of the least-squares line."
    methods = (solver.fit_line, methods.plain_fit_line)
    mistakes = (
        Mistake(
            "slope_intercept_swapped",
            "It returns the slope first. The task asks for the intercept first; `np.polyfit` "
            "gives the highest power first.",
            lambda t, y: solver.fit_line(t, y)[::-1],
        ),
        *(
            Mistake(
                "ones_column_left_out",
                "It fits a line through the origin. The intercept needs a column of ones in the "
                "matrix, beside t.",
                function,
            )
            for function in (lambda t, y: t @ y / (t @ t), lambda t, y: (0, t @ y / (t @ t)))
        ),
        Mistake(
            "end_points_only",
            "It draws the line through the first and last points. Least squares weighs them all.",
            lambda t, y: (y[0] - (slope := (y[-1] - y[0]) / (t[-1] - t[0])) * t[0], slope),
        ),
        Mistake(
            "variables_swapped",
            "It fits t as a function of y, which minimises the horizontal distances. The task "
            "minimises the vertical ones.",
            lambda t, y: solver.fit_line(y, t),
        ),
        Mistake(
            "mixed_divisors",
            "Its slope is too steep by the factor n/(n − 1). `np.cov` divides by n − 1 and "
            "`np.var` by n; a ratio of the two needs the same divisor in both.",
            lambda t, y: _line_from_slope(t, y, np.cov(t, y)[0, 1] / t.var()),
        ),
        Mistake(
            "correlation_undefined",
            "It goes through the correlation, which is 0/0 when all the y are equal. The slope is "
            "the covariance over the variance of t, which needs no spread in y.",
            lambda t, y: _line_from_slope(t, y, solver.fit_line(t, y)[1] if np.ptp(y) else np.nan),
        ),
        Mistake(
            "not_centred",
            "Its slope is tᵀy / tᵀt. That formula holds only after the means are subtracted.",
            lambda t, y: _line_from_slope(t, y, float(t @ y / (t @ t))),
        ),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        return cases.systems.lines(rng)

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        t, y = arguments
        design = np.column_stack([np.ones(len(t)), t])
        fault = "do not sum to zero"
        if slanted_column(design, design @ answer, y) != 1:
            fault = "are not orthogonal to t"
        return f"For {{call}}, the residuals of its line {fault}, so a better line exists."
