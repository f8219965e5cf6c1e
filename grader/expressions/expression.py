"""An author's expression, parsed once and evaluated on every variant."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from grader.expressions import parser, values
from grader.expressions.draws import DRAWS, Draws
from grader.expressions.errors import ExpressionError
from grader.expressions.evaluation import Evaluation, Scope, unknown
from grader.expressions.functions import FUNCTIONS
from grader.expressions.tree import Node

_MOST_NODES = 200


@dataclass(frozen=True)
class Expression:
    text: str
    tree: Node = field(compare=False, repr=False)

    @staticmethod
    def parse(source: object) -> "Expression":
        """Text, or what YAML made of it: a number, a truth value, None or a list."""
        return _parsed(" ".join(_as_text(source, 0).split()))

    @cached_property
    def names(self) -> frozenset[str]:
        return self.tree.names

    @cached_property
    def is_random(self) -> bool:
        return not self.functions.isdisjoint(DRAWS)

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(node.op for node in self.tree.walk() if node.op in FUNCTIONS)

    @cached_property
    def outermost(self) -> str:
        """The function, or the "if", that gives the result or its transpose; else nothing."""
        node = self.tree
        while node.op == "T":
            node = node.args[0]
        return node.op if node.op in FUNCTIONS or node.op == "if" else ""

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The quoted texts that can be the result."""
        results = (node.value for node in _results(self.tree) if node.op == "constant")
        return tuple(dict.fromkeys(word for word in results if isinstance(word, str)))

    @cached_property
    def may_be_none(self) -> bool:
        return any(node.op == "constant" and node.value is None for node in _results(self.tree))

    def check(self, known: Iterable[str]) -> None:
        """Raise for the first name that is not known."""
        names = set(known)
        for node in self.tree.walk():
            if node.op == "name" and node.value not in names:
                raise unknown(node, names)

    def evaluate(self, scope: Scope, draws: Draws | None = None) -> Any:
        value = Evaluation(scope, draws)(self.tree)
        if values.is_ragged(value):
            reason = f"This is {values.describe(value)}, which make no matrix."
            raise ExpressionError(reason, self.tree.place)
        return value

    def holds(self, scope: Scope) -> bool:
        holds: bool = Evaluation(scope)(Node("and", (self.tree,)))
        return holds


def inlined(tree: Node, definitions: Mapping[str, Expression]) -> Node:
    """The tree with computed names spelt out, as far as it stays small."""
    for word, definition in reversed(list(definitions.items())):
        if word in tree.names and not definition.is_random:

            def spelt(node: Node, word: str = word, body: Node = definition.tree) -> Node:
                return body if node.op == "name" and node.value == word else node

            if len(list((longer := tree.rewritten(spelt)).walk())) <= _MOST_NODES:
                tree = longer
    return tree


def _results(node: Node) -> list[Node]:
    """The nodes whose value may be the whole tree's."""
    if node.op == "index" and node.args[0].op == "list":
        branches = node.args[0].args
    elif node.op == "if":
        branches = node.args[1:]
    else:
        return [node]
    return [result for branch in branches for result in _results(branch)]


@lru_cache(maxsize=1024)
def _parsed(text: str) -> Expression:
    return Expression(text, parser.parse(text))


def _as_text(source: object, depth: int) -> str:
    if isinstance(source, list | tuple) and depth < 4:
        return f"[{', '.join(_as_text(item, depth + 1) for item in source)}]"
    if source is None or isinstance(source, str | int | float):
        return str(source)
    raise ExpressionError("This must be an expression, a number or a list.")
