"""The tasks `in_span` and `rank`."""

from random import Random
from typing import Any

import numpy as np

from grader import solver
from grader.generators import cases
from grader.solver import Array
from grader.tasks.base import CodeTask, Mistake
from grader.tasks.builtin import methods
from grader.tasks.checks import Check, Count
from grader.tasks.options import TaskOptions

TINY = 1e-8  # the threshold of the imitations below


def is_on_axes(A: Array) -> bool:
    """Whether the columns, or else the rows, all lie along axes. No method rounds such a rank."""
    return _most_nonzeros(A) <= 1 or _most_nonzeros(A.T) <= 1


def _most_nonzeros(vectors: Array) -> int:
    return int(np.count_nonzero(vectors, axis=1).max())


class SpanTask(CodeTask):
    switches = ("boundary",)
    rounding = (
        "It is right wherever floating-point arithmetic is exact, and elsewhere fails as an exact "
        "or too tight test for zero does. Rounding leaves tiny numbers where zeros belong, so "
        "compare with a threshold such as 1e-6."
    )

    def is_easy(self, arguments: tuple[Any, ...]) -> bool:
        A = arguments[0]
        return bool(abs(A[:, 0]).max() == 1) and solver.rank(A) == 1


def unpivoted_pivots(A: Array) -> Any:
    """Which diagonal entries of R are nonzero in a QR factorisation without pivoting."""
    return abs(np.linalg.qr(A)[1].diagonal()) > TINY


def _reported_residual(A: Array, v: Array) -> Array:
    return np.linalg.lstsq(A, v, rcond=None)[1]


def _sum_of_projections(A: Array, v: Array) -> Any:
    return sum((a @ v / (a @ a) * a for a in A.T if a.any()), 0 * v)


class InSpan(SpanTask):
    summary = "Whether v is in the span of the columns of A."
    methods = (solver.in_span, methods.in_span_by_rank, methods.plain_in_span)
    mistakes = (
        Mistake(
            "dependent_columns_span_all",
            "It says yes whenever the columns of {A} are dependent. Comparing a rank with the "
            "number of columns does that. So does trusting the residual from `lstsq`, which is "
            "then empty. Compare two ranks, or compute {A}{x} − v yourself.",
            lambda A, v: solver.rank(np.c_[A, v]) <= A.shape[1],
        ),
        *(
            Mistake(
                "lstsq_residual_trusted",
                "It trusts the residual that `lstsq` returns, which is empty unless {A} is tall "
                "with independent columns. Compute {A}{x} − v yourself.",
                function,
            )
            for function in (
                lambda A, v: _reported_residual(A, v)[0] < TINY,
                lambda A, v: (_reported_residual(A, v) < TINY).any(),
            )
        ),
        *(
            Mistake(
                "independent_columns_assumed",
                "It assumes that the columns of {A} are independent. They need not be, so their "
                "number is not the rank, and {A}ᵀ{A} may have no inverse.",
                function,
            )
            for function in (
                lambda A, v: np.allclose(A @ np.linalg.solve(A.T @ A, A.T @ v), v),
                lambda A, v: solver.rank(np.c_[A, v]) == A.shape[1],
            )
        ),
        Mistake(
            "pivot_in_every_column",
            "It behaves as if every column of {A} added a direction. A dependent column adds none, "
            "yet `qr` still gives it a column of Q, and elimination must not give it a row.",
            lambda A, v: solver.in_span(np.linalg.qr(A)[0], v),
        ),
        Mistake(
            "sum_of_projections",
            "It adds up the projections of v onto the separate columns. That gives the "
            "projection onto their span only when they are orthogonal.",
            lambda A, v: np.allclose(_sum_of_projections(A, v), v),
        ),
        Mistake(
            "single_columns_only",
            "It looks for one column of which v is a multiple. The span also holds every sum of "
            "such multiples.",
            lambda A, v: any(solver.in_span(a[:, None], v) for a in A.T),
        ),
        Mistake(
            "zero_pattern_only",
            "It only checks that v is zero wherever {A} has a row of zeros. Rows that are not "
            "zero can depend on one another too, and v must obey the same relations.",
            lambda A, v: not v[~A.any(axis=1)].any(),
        ),
        Mistake(
            "verdict_reversed",
            "It says True exactly when v is outside the span.",
            lambda A, v: not solver.in_span(A, v),
        ),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        return cases.spans.membership(rng, options.boundary)

    def breaks(self, arguments: tuple[Any, ...], answer: bool) -> str:
        if answer:
            return "For {call} it says yes, but no {x} has {A}{x} = v."
        return "For {call} it says no, but {A}{x} = v has a solution."

    def rounding_could_give(self, arguments: tuple[Any, ...], key: bool, answer: bool) -> bool:
        A, v = arguments
        return key and bool(v.any()) and max(map(_most_nonzeros, (A, A.T))) > 1


def _directions(A: Array) -> int:
    columns = [a for a in A.T if a.any()]
    return sum(
        not any(solver.in_span(other[:, None], a) for other in columns[:index])
        for index, a in enumerate(columns)
    )


class Rank(SpanTask):
    summary = "The rank of A."
    methods = (solver.rank, methods.plain_rank)
    mistakes = (
        *(
            Mistake(
                "count_as_dimension",
                "It counts vectors, not independent ones. A row or column that is a combination "
                "of the others adds nothing to the rank.",
                function,
            )
            for function in (
                lambda A: A.shape[1],
                lambda A: min(A.shape),
                lambda A: A.any(axis=0).sum(),
                lambda A: A.any(axis=1).sum(),
                lambda A: min(A.any(axis=0).sum(), A.any(axis=1).sum()),
            )
        ),
        *(
            Mistake(
                "parallel_only",
                "It only notices vectors that are multiples of one another. Three can be "
                "dependent though no two of them are parallel.",
                function,
            )
            for function in (
                _directions,
                lambda A: _directions(A.T),
                lambda A: min(_directions(A), _directions(A.T)),
            )
        ),
        Mistake(
            "pivots_off_the_diagonal",
            "It finds only the pivots that lie on the diagonal. After a dependent column, `qr` "
            "and elimination both leave the next pivot to the right of it.",
            lambda A: unpivoted_pivots(A).sum(),
        ),
        Mistake(
            "eigenvalues_for_rank",
            "It counts the nonzero eigenvalues. Only square matrices have them, and a nonzero "
            "matrix may have none that is nonzero; singular values do give the rank.",
            lambda A: (abs(np.linalg.eigvals(A)) > 1e-6).sum(),
        ),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        groups = cases.spans.matrices(rng, options.boundary)
        groups["zero rows and columns"].append((np.zeros((2, 3)),))
        return groups

    def check(self, options: TaskOptions, group: str, arguments: tuple[Any, ...]) -> Check:
        return Count(solver.rank(*arguments))

    def breaks(self, arguments: tuple[Any, ...], answer: int) -> str:
        side = "more" if answer > solver.rank(*arguments) else "fewer"
        return f"For {{call}} it counts {side} independent columns than {{A}} has."

    def rounding_could_give(self, arguments: tuple[Any, ...], key: int, answer: int) -> bool:
        (A,) = arguments
        return key < answer <= max(A.shape) and not is_on_axes(A)
