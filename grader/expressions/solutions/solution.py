"""A worked solution from a key: each step in symbols, and then in the variant's numbers."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from grader.expressions.evaluation import Evaluation, Scope
from grader.expressions.expression import Expression, inlined
from grader.expressions.lettering import Lettering, letter
from grader.expressions.solutions.board import Board
from grader.expressions.solutions.methods import METHODS
from grader.expressions.tree import Node
from grader.expressions.writing import Writer
from grader.model.numerals import Numerals


def tex(expression: Expression, scope: Scope, lettering: Lettering) -> str:
    return Writer(lettering, Evaluation(scope))(expression.tree)


class Solution:
    """Ask for the parts in order: a step that one part has shown, the next takes as known."""

    def __init__(
        self,
        scope: Scope,
        numerals: Numerals,
        lettering: Lettering,
        definitions: Mapping[str, Expression] = MappingProxyType({}),
    ) -> None:
        self._board = Board(Evaluation(scope), numerals, lettering, METHODS)
        computed = {name: each for name, each in definitions.items() if not each.is_random}
        # A letter is introduced as a step of its own. A word means nothing to the student.
        self._letters = {name: each for name, each in computed.items() if letter(name)}
        self._words = {name: each for name, each in computed.items() if not letter(name)}

    def part(self, name: str, key: Expression) -> str:
        """Markdown."""
        tree = key.tree
        if tree.op == "name" and tree.value in self._letters:
            tree = self._letters.pop(tree.value).tree
        return "\n\n".join(self._paragraphs(name, tree))

    def _from_the_right(self, node: Node) -> Node:
        """xᵀQy is worked through Qy."""
        if node.op == "@" and (first := node.args[0]).op == "@":
            (row, matrix), column = first.args, node.args[1]
            if tuple(map(self._board.axes, (row, matrix, column))) == (1, 2, 1):
                return node.with_args(row, first.with_args(matrix, column))
        return node

    def _paragraphs(self, name: str, tree: Node) -> Iterator[str]:
        board = self._board
        tree = inlined(tree, self._words).rewritten(self._from_the_right)
        for node in tree.walk():
            is_new = node.op == "name" and node.value in self._letters
            if is_new and board.value(node) is not None:
                yield from self._paragraphs(node.value, self._letters.pop(node.value).tree)
        while tree.op == "if":
            condition, then, otherwise = tree.args
            yield from board.work(condition)
            tree = then if board.holds(condition) else otherwise
        yield from board.answer(tree, board.lettering.tex(name) if letter(name) else "")
