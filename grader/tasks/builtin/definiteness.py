"""The tasks `is_positive_definite` and `definiteness`."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

import numpy as np

from grader import solver
from grader.generators import cases
from grader.model.classes import ALIASES, CLASSES
from grader.solver import Array
from grader.tasks.base import CodeTask, Mistake
from grader.tasks.builtin import methods
from grader.tasks.checks import Check, StringCheck, read_as
from grader.tasks.options import TaskOptions

_TINY = 1e-8  # the threshold of the imitations below

_ENTRIES = (
    "It judges by the signs of the entries. Positive entries can make an indefinite matrix, and "
    "a positive definite one can have negative entries."
)
_DIAGONAL = (
    "It looks only at the diagonal, which tests {x}ᵀQ{x} along the axes. Large entries off the "
    "diagonal can change its sign in other directions."
)
_UNSYMMETRIC = (
    "It treats Q as if it were symmetric. The form {x}ᵀQ{x} depends on the symmetric part "
    "(Q + Qᵀ)/2, so that is the matrix to test."
)
_ROUNDING = (
    "It goes wrong only on singular matrices, where rounding turns a zero eigenvalue, pivot or "
    "minor into about ±1e-16. Compare with a threshold such as 1e-6, not with 0; a Cholesky "
    "factorisation that happens to succeed has the same flaw."
)


def _leading_minors(Q: Array) -> Array:
    return np.array([np.linalg.det(Q[:k, :k]) for k in range(1, len(Q) + 1)])


def _unsymmetric_mistakes(judge: Callable[[Array], Any]) -> Iterable[Mistake]:
    views: tuple[Callable[[Array], Array], ...] = (
        lambda Q: np.tril(Q) + np.tril(Q, -1).T,  # what `eigvalsh` and `cholesky` read
        lambda Q: np.diag(np.linalg.eigvals(Q).real),
    )
    for view in views:
        yield Mistake("symmetry_assumed", _UNSYMMETRIC, lambda Q, view=view: judge(view(Q)))


def _rounding_blurs(Q: Array) -> bool:
    """Whether Q is singular, other than by a row of zeros."""
    S = Q + Q.T
    return solver.rank(S) < int(S.any(axis=0).sum())


class IsPositiveDefinite(CodeTask):
    summary = "Whether the symmetric matrix Q is positive definite."
    methods = (
        solver.is_positive_definite,
        methods.is_positive_definite_by_minors,
        methods.plain_is_positive_definite,
    )
    switches = ("unsymmetric", "boundary")
    rounding = _ROUNDING
    mistakes = (
        Mistake("judged_by_entries", _ENTRIES, lambda Q: (Q > 0).all()),
        Mistake("judged_by_entries", _ENTRIES, lambda Q: (Q >= 0).all()),
        Mistake("judged_by_diagonal", _DIAGONAL, lambda Q: (Q.diagonal() > 0).all()),
        *(
            Mistake(
                "judged_by_determinant",
                "It relies on the determinant, the product of the eigenvalues, which is also "
                "positive when two of them are negative. Every leading minor must be positive.",
                function,
            )
            for function in (
                lambda Q: np.linalg.det(Q) > _TINY,
                lambda Q: np.linalg.det(Q) > _TINY and Q[0, 0] > 0,
                lambda Q: np.linalg.det(Q) > _TINY and Q.trace() > 0,
                lambda Q: np.linalg.det(Q) > _TINY and (Q.diagonal() > 0).all(),
            )
        ),
        *(
            Mistake(
                "semidefinite_as_definite",
                "It accepts a zero eigenvalue or minor. Then {x}ᵀQ{x} is not positive for some "
                "{x} ≠ 0, so the inequality must be strict.",
                function,
            )
            for function in (
                lambda Q: np.linalg.eigvalsh(Q + Q.T).min() > -_TINY,
                lambda Q: _leading_minors(Q + Q.T).min() > -_TINY,
            )
        ),
        Mistake(
            "any_for_all",
            "It is satisfied by one positive eigenvalue. All of them must be positive.",
            lambda Q: np.linalg.eigvalsh(Q).max() > _TINY,
        ),
        Mistake(
            "singular_values_for_eigenvalues",
            "It accepts every invertible matrix. Singular values and absolute values are never "
            "negative, so they hide the signs of the eigenvalues.",
            lambda Q: solver.rank(Q) == len(Q),
        ),
        *_unsymmetric_mistakes(solver.is_positive_definite),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        return cases.symmetric.definite_or_not(rng, options.boundary, options.unsymmetric)

    def breaks(self, arguments: tuple[Any, ...], answer: bool) -> str:
        if answer:
            return "For {call} it says yes, but some {x} ≠ 0 has {x}ᵀQ{x} ≤ 0."
        return "For {call} it says no, but {x}ᵀQ{x} > 0 for every {x} ≠ 0."

    def rounding_could_give(self, arguments: tuple[Any, ...], key: bool, answer: bool) -> bool:
        return _rounding_blurs(*arguments)


class ClassName(StringCheck):
    form = "the name of a class"

    def read(self, value: Any) -> str | None:
        if isinstance(value, str) and value in CLASSES:
            return value
        from grader.answers import Choice

        name: str | None = read_as(Choice(CLASSES, ALIASES), value)
        return name


def _by_signs(values: Array) -> str:
    return solver.definiteness(np.diag(values.ravel())) if values.any() else "positive_semidefinite"


def _by_leading_minors(Q: Array) -> str:
    minors = _leading_minors(Q)
    alternating = minors * (-1.0) ** np.arange(1, len(Q) + 1)
    for kind, bound in (("definite", _TINY), ("semidefinite", -_TINY)):
        for sign, values in (("positive", minors), ("negative", alternating)):
            if values.min() > bound:
                return f"{sign}_{kind}"
    return "indefinite"


class DefinitenessTask(CodeTask):
    summary = "Which of the five classes the symmetric matrix Q is in."
    methods = (solver.definiteness, methods.plain_definiteness)
    switches = ("unsymmetric", "boundary")
    rounding = _ROUNDING
    mistakes = (
        Mistake("judged_by_entries", _ENTRIES, _by_signs),
        Mistake("judged_by_diagonal", _DIAGONAL, lambda Q: _by_signs(Q.diagonal())),
        Mistake(
            "semidefinite_from_leading_minors",
            "It judges semidefiniteness by the leading minors. Once one of them is zero the rest "
            "may say nothing, as for diag(0, −1); use eigenvalues or all the principal minors.",
            _by_leading_minors,
        ),
        Mistake(
            "minors_as_eigenvalues",
            "It reads the signs of the leading minors as if they were eigenvalues. For a negative "
            "definite matrix they alternate, starting with a negative one.",
            lambda Q: _by_signs(_leading_minors(Q)),
        ),
        Mistake(
            "semidefinite_as_definite",
            "It calls singular matrices definite. A zero eigenvalue gives an {x} ≠ 0 with "
            "{x}ᵀQ{x} = 0, which makes them semidefinite at best.",
            lambda Q: solver.definiteness(Q).replace("semi", ""),
        ),
        Mistake(
            "definite_as_semidefinite",
            "It calls definite matrices semidefinite. Here that class is for singular matrices "
            "only, so test the strict inequality first.",
            lambda Q: solver.definiteness(Q).replace("_definite", "_semidefinite"),
        ),
        Mistake(
            "semidefinite_as_indefinite",
            "It calls semidefinite matrices indefinite. An indefinite form takes both signs; a "
            "zero eigenvalue does not make it so.",
            lambda Q: "indefinite" if "semi" in (name := solver.definiteness(Q)) else name,
        ),
        *_unsymmetric_mistakes(solver.definiteness),
    )

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        return cases.symmetric.every_class(rng, options.boundary, options.unsymmetric)

    def check(self, options: TaskOptions, group: str, arguments: tuple[Any, ...]) -> Check:
        return ClassName(solver.definiteness(*arguments))

    def breaks(self, arguments: tuple[Any, ...], answer: str) -> str:
        claim = {
            "positive_definite": "is positive for every {x} ≠ 0",
            "negative_definite": "is negative for every {x} ≠ 0",
            "positive_semidefinite": "is never negative and is zero for some {x} ≠ 0",
            "negative_semidefinite": "is never positive and is zero for some {x} ≠ 0",
            "indefinite": "takes both signs",
        }[answer]
        return f"Its answer to {{call}} means that {{x}}ᵀQ{{x}} {claim}, which is not so."

    def rounding_could_give(self, arguments: tuple[Any, ...], key: str, answer: str) -> bool:
        return answer in ("indefinite", key.replace("semi", "")) and _rounding_blurs(*arguments)
