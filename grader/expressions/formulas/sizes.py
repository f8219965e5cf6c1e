"""The pieces of a formula with their shapes. The size of each I is found from its use."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.expressions.errors import NOWHERE, ExpressionError
from grader.expressions.formulas.symbols import ONE, Shape
from grader.expressions.lettering import Lettering
from grader.expressions.pieces import as_text
from grader.expressions.tree import Node, apply, constant, name
from grader.expressions.writing import Writer

UNKNOWN = "unknown size"


class SizedPiece(NamedTuple):
    tree: Node
    shape: Shape

    @property
    def turned(self) -> "SizedPiece":
        return SizedPiece(apply("T", self.tree), self.shape.turned)

    @property
    def text(self) -> str:
        text = as_text(Writer(Lettering())(self.tree))
        return "the array" if "\n" in text else text


def size_node(size: str) -> Node:
    if not size.isalnum():
        return Node(UNKNOWN, (), size)
    return constant(Fraction(size)) if size.isdigit() else name(size)


class Sizes:
    """A size is digits, a letter, or an unknown such as "?2"."""

    def __init__(self) -> None:
        self._found: dict[str, str] = {}

    def unknown(self) -> str:
        size = f"?{len(self._found)}"
        self._found[size] = size
        return size

    def size(self, size: str) -> str:
        while self._found.get(size, size) != size:
            size = self._found[size]
        return size

    def shape(self, shape: Shape) -> Shape:
        return Shape(*map(self.size, shape))

    def agree(self, first: Sequence[str], second: Sequence[str]) -> bool:
        """Whether they are the same sizes, or can be made so."""
        for pair in zip(first, second, strict=True):
            one, other = sorted(map(self.size, pair), key=str.isalnum)
            if one != other and (one.isalnum() or other == ONE):
                return False
            if not one.isalnum():
                self._found[one] = other
        return True

    def is_square(self, piece: SizedPiece) -> bool:
        return self.agree([piece.shape.rows], [piece.shape.cols])

    def require_square(self, piece: SizedPiece, noun: str) -> None:
        if not self.is_square(piece):
            raise self.misfit(f"but only a square matrix has {noun}.", piece)

    def misfit(self, ending: str, *pieces: SizedPiece) -> ExpressionError:
        facts = " and ".join(f"{piece.text} is {self.shape(piece.shape)}" for piece in pieces)
        places = (node.place for node in pieces[-1].tree.walk() if node.place.text)
        return ExpressionError(f"The shapes do not fit: {facts}, {ending}", next(places, NOWHERE))
