"""Everything that an author's own problem type needs, under stable names."""

from grader import answers
from grader.generators import base, draws, exact
from grader.marking import properties
from grader.marking.rubric import Flaw, Follow, Mistake, Part, Rubric, part

BaseGiven, BaseOptions, Draw, require = base.BaseGiven, base.BaseOptions, base.Draw, base.require
Matrix, Vector = base.Matrix, base.Vector

__all__ = [
    "BaseGiven",
    "BaseOptions",
    "Draw",
    "Flaw",
    "Follow",
    "Matrix",
    "Mistake",
    "Part",
    "Rubric",
    "Vector",
    "answers",
    "draws",
    "exact",
    "part",
    "properties",
    "require",
]
