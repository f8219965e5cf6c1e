"""What the tasks on a system Ax ≈ b share: their cases, and an accuracy that follows A."""

from random import Random
from typing import Any

import numpy as np

from grader.generators import cases
from grader.solver import NEGLIGIBLE, Array
from grader.tasks.base import CodeTask
from grader.tasks.checks import ACCURACY, Check, Close
from grader.tasks.options import TaskOptions

_EPSILON = 2.0**-52


class SystemTask(CodeTask):
    switches = ("dependent_columns", "ill_conditioned")

    def cases(self, options: TaskOptions, rng: Random) -> dict[str, list[tuple[Array, ...]]]:
        groups = cases.systems.independent(rng)
        if options.dependent_columns:
            groups |= cases.systems.dependent(rng)
        if options.ill_conditioned:
            groups |= cases.systems.ill_conditioned(rng)
        count = len(self.parameters)
        return {name: [case[:count] for case in members] for name, members in groups.items()}

    def check(self, options: TaskOptions, group: str, arguments: tuple[Any, ...]) -> Check:
        return Close(self.methods[0](*arguments), accuracy(arguments[0], group))


def accuracy(A: Array, group: str) -> float:
    """What the normal equations can reach or, where they are ruled out, what QR can."""
    s = np.linalg.svd(A, compute_uv=False).tolist()
    condition: float = s[0] / min(value for value in s if value > NEGLIGIBLE * s[0])
    if group == cases.systems.ILL_CONDITIONED:
        return max(ACCURACY, 1000 * _EPSILON * condition)
    return max(ACCURACY, 100 * _EPSILON * condition**2)


def gram_inverse(A: Array) -> Array:
    return np.linalg.inv(A.T @ A)


def unequal(left: Array, right: Array) -> bool:
    """Whether the two sides of an identity differ by more than rounding."""
    return bool(abs(left - right).max() > ACCURACY * max(abs(left).max(), abs(right).max(), 1))


def slanted_column(A: Array, fit: Array, b: Array) -> int | None:
    """A column, counted from 1, to which fit - b is plainly not orthogonal."""
    lengths = np.linalg.norm(A, axis=0) * max(np.linalg.norm(fit), np.linalg.norm(b), 1)
    slant = abs(A.T @ (fit - b)) > NEGLIGIBLE * lengths
    return int(slant.argmax()) + 1 if slant.any() else None
