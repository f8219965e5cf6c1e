"""Generators: options and a random stream in, exact givens out."""

from typing import TYPE_CHECKING

# Nothing is imported at run time. The list lets a type checker follow `grader.generators`.
if TYPE_CHECKING:
    from . import base, cases, draws, exact, least_squares

__all__ = ["base", "cases", "draws", "exact", "least_squares"]
