"""The tree that expressions and formulas are parsed to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from grader.expressions.errors import NOWHERE, Position

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """`op` is "constant" or "name", which have a `value`, or else an operator or a function."""

    op: str
    args: tuple["Node", ...] = ()
    value: Any = None
    place: Position = field(default=NOWHERE, repr=False)

    def with_args(self, *args: "Node") -> "Node":
        return Node(self.op, args, self.value, self.place)

    def walk(self) -> Iterator["Node"]:
        """Every node, each after its arguments."""
        for argument in self.args:
            yield from argument.walk()
        yield self

    def rewritten(self, change: Callable[["Node"], "Node"]) -> "Node":
        """The tree with `change` applied to every node, from the leaves up."""
        args = tuple(argument.rewritten(change) for argument in self.args)
        return change(self if args == self.args else self.with_args(*args))

    def replacing(self, old: "Node", new: "Node") -> "Node":
        return self.rewritten(lambda node: new if node is old else node)

    @property
    def names(self) -> frozenset[str]:
        return frozenset(node.value for node in self.walk() if node.op == "name")

    def is_number(self, number: object) -> bool:
        return self.op == "constant" and not hasattr(self.value, "shape") and self.value == number


def constant(value: Any, place: Position = NOWHERE) -> Node:
    return Node("constant", (), value, place)


def name(word: str, place: Position = NOWHERE) -> Node:
    return Node("name", (), word, place)


def apply(op: str, *args: Node) -> Node:
    return Node(op, args)
