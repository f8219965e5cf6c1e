"""Code tasks: the functions that students write, their hidden cases, and how they are marked."""

from importlib import import_module

from grader.support.errors import suggest
from grader.tasks.authoring import code_task
from grader.tasks.base import CodeTask, Mistake
from grader.tasks.options import TaskOptions
from grader.tasks.trial import Trial

__all__ = ["NAMES", "CodeTask", "Mistake", "TaskOptions", "Trial", "code_task", "load"]

_HOMES = {
    "least_squares": ("fitting", "LeastSquaresTask"),
    "pseudo_inverse": ("fitting", "PseudoInverse"),
    "fit_line": ("fitting", "FitLine"),
    "ls_gradient": ("gradients", "LsGradient"),
    "quadratic_gradient": ("gradients", "QuadraticGradient"),
    "project": ("projections", "Project"),
    "projection_matrix": ("projections", "ProjectionMatrix"),
    "in_span": ("spans", "InSpan"),
    "rank": ("spans", "Rank"),
    "orthonormal_basis": ("bases", "OrthonormalBasis"),
    "is_positive_definite": ("definiteness", "IsPositiveDefinite"),
    "definiteness": ("definiteness", "DefinitenessTask"),
}

NAMES = tuple(_HOMES)


def load(name: str) -> CodeTask:
    """The built-in task of this name."""
    if name not in _HOMES:
        raise ValueError(f"There is no code task `{name}`. {suggest(name, NAMES)}")
    module, attribute = _HOMES[name]
    task: CodeTask = getattr(import_module(f"{__name__}.builtin.{module}"), attribute)()
    return task
