"""The mathematics that an author writes in a spec, and the formulas that students answer with."""

from grader.expressions.draws import Draws, awkwardness
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.expression import Expression
from grader.expressions.values import settled as as_value

__all__ = ["Draws", "Expression", "ExpressionError", "Undefined", "as_value", "awkwardness"]
