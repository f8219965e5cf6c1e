"""Reads what a student typed or computed as a number, vector, matrix, truth value or choice."""

from grader.answers.kinds import (
    Choice,
    Choices,
    Kind,
    Matrix,
    Number,
    Numeric,
    Truth,
    Vector,
    VectorSet,
)
from grader.answers.readings import Decimal
from grader.answers.typed import Typed, Unreadable

__all__ = [
    "Choice",
    "Choices",
    "Decimal",
    "Kind",
    "Matrix",
    "Number",
    "Numeric",
    "Truth",
    "Typed",
    "Unreadable",
    "Vector",
    "VectorSet",
]
