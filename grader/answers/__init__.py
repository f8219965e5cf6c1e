"""Reads what a student typed or computed as a number, vector, matrix, truth value or choice."""

from grader.answers.function import Function
from grader.answers.kind import Kind, Layout
from grader.answers.numeric import Matrix, Number, Numeric, Vector, VectorSet, is_numeric
from grader.answers.readings import Decimal
from grader.answers.typed import Typed, Unreadable
from grader.answers.verbal import Choice, Choices, Truth
from grader.answers.written import Writing, Written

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
