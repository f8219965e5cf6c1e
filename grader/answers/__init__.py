"""Reads what a student typed or computed as a number, vector, matrix, truth value or choice."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grader.answers.function import Function
from grader.answers.kind import Kind, Layout, is_numeric
from grader.answers.readings import Decimal
from grader.answers.typed import Typed, Unreadable
from grader.answers.written import Writing, Written

if TYPE_CHECKING:
    from grader.answers.numeric import Matrix, Number, Numeric, Vector, VectorSet
    from grader.answers.verbal import Choice, Choices, Truth
else:

    def __getattr__(name: str) -> Any:
        """A file of code tasks needs none of these kinds, and starts sooner without them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "verbal" if name in ("Choice", "Choices", "Truth") else "numeric"
        return globals().setdefault(name, getattr(import_module(f"{__name__}.{home}"), name))


__all__ = [
    "Choice",
    "Choices",
    "Decimal",
    "Function",
    "Kind",
    "Layout",
    "Matrix",
    "Number",
    "Numeric",
    "Truth",
    "Typed",
    "Unreadable",
    "Vector",
    "VectorSet",
    "Writing",
    "Written",
    "is_numeric",
]
