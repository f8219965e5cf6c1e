"""The tasks `ls_gradient` and `quadratic_gradient`."""

from random import Random
from typing import Any

from grader import solver
from grader.generators import cases
from grader.solver import Array
from grader.tasks.base import CodeTask, Mistake
from grader.tasks.options import TaskOptions


def _wrong_slope(answer: Array, gradient: Array, function: str) -> str:
    entry = int(abs(answer - gradient).argmax()) + 1
    return (
        f"For {{call}}, entry {entry} of what it returns is not the rate at which "
        f"{function} changes with entry {entry} of {{x}}. Compare it with a finite difference."
    )


class LsGradient(CodeTask):
    summary = "The gradient of ‖Ax − b‖² at x."
    methods = (solver.ls_gradient,)
    mistakes = (
        Mistake(
            "factor_two_missing",
            "It returns half the gradient. Differentiating a square brings down a factor of 2, "
            "and this objective has no ½ to cancel it.",
            lambda A, b, x: solver.ls_gradient(A, b, x) / 2,
        ),
        Mistake(
            "wrong_sign",
            "It returns the negative of the gradient, which points downhill. With {b} − {A}{x} "
            "inside the square, the chain rule brings out a minus sign.",
            lambda A, b, x: -solver.ls_gradient(A, b, x),
        ),
        Mistake(
            "transpose_left_out",
            "It returns 2({A}{x} − {b}), the gradient with respect to the residual. The chain "
            "rule carries that back to {x} through {A}ᵀ.",
            lambda A, b, x: 2 * (A @ x - b),
        ),
        Mistake(
            "transpose_left_out",
            "It multiplies the residual by {A} where {A}ᵀ is due. Entry j of the gradient pairs "
            "the residual with column j.",
            lambda A, b, x: 2 * A @ (A @ x - b),
        ),
        Mistake(
            "mean_for_sum",
            "It divides by the number of rows, as for a mean squared error. This objective is "
            "the sum of the squares.",
            lambda A, b, x: solver.ls_gradient(A, b, x) / len(b),
        ),
        Mistake(
            "linear_term_left_out",
            "It returns 2{A}ᵀ{A}{x}. The expanded objective also has the term −2{x}ᵀ{A}ᵀ{b}.",
            lambda A, b, x: 2 * A.T @ A @ x,
        ),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        return cases.gradients.least_squares(rng)

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        return _wrong_slope(answer, solver.ls_gradient(*arguments), "‖{A}{x} − {b}‖²")


class QuadraticGradient(CodeTask):
    summary = "The gradient of xᵀQx at x, for any square Q."
    methods = (solver.quadratic_gradient,)
    mistakes = (
        *(
            Mistake(
                "symmetry_assumed",
                "It is right only for a symmetric Q. Entry i of {x} meets both row i and "
                "column i of Q, and these may differ.",
                function,
            )
            for function in (lambda Q, x: 2 * Q @ x, lambda Q, x: 2 * x @ Q)
        ),
        Mistake(
            "factor_two_missing",
            "It returns Q{x}. The vector {x} appears twice in {x}ᵀQ{x}, and the product rule "
            "gives a term for each.",
            lambda Q, x: Q @ x,
        ),
        Mistake(
            "factor_two_missing",
            "It returns half the gradient. The symmetric part S of Q has the same form, and the "
            "gradient of {x}ᵀS{x} is 2S{x}.",
            lambda Q, x: solver.quadratic_gradient(Q, x) / 2,
        ),
        Mistake(
            "factor_two_twice",
            "It returns twice the gradient. Adding Qᵀ to Q already supplies the factor of 2.",
            lambda Q, x: 2 * solver.quadratic_gradient(Q, x),
        ),
        Mistake(
            "value_for_gradient",
            "It returns the number {x}ᵀQ{x}. The gradient is a vector, with one partial "
            "derivative for each entry of {x}.",
            lambda Q, x: x @ Q @ x,
        ),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        return cases.gradients.quadratic(rng)

    def breaks(self, arguments: tuple[Any, ...], answer: Array) -> str:
        return _wrong_slope(answer, solver.quadratic_gradient(*arguments), "{x}ᵀQ{x}")
