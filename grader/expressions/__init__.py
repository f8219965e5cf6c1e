"""The mathematics that an author writes in a spec, and the formulas that students answer with."""

from grader.expressions.conditions import agrees, unmet, unrounded
from grader.expressions.draws import Draws, awkwardness
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.expression import Expression
from grader.expressions.formulas.key import FormulaKey
from grader.expressions.formulas.kind import Formula
from grader.expressions.lettering import Lettering
from grader.expressions.mistakes import slips
from grader.expressions.solutions.solution import Solution, tex
from grader.expressions.values import settled as as_value

__all__ = [
    "Draws",
    "Expression",
    "ExpressionError",
    "Formula",
    "FormulaKey",
    "Lettering",
    "Solution",
    "Undefined",
    "agrees",
    "as_value",
    "awkwardness",
    "slips",
    "tex",
    "unmet",
    "unrounded",
]
