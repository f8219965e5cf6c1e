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
    names: frozenset[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        own = frozenset([self.value] if self.op == "name" else ())
        object.__setattr__(self, "names", own.union(*[each.names for each in self.args]))

    def with_args(self, *args: "Node") -> "Node":
        return Node(self.op, args, self.value, self.place)

    def walk(self) -> Iterator["Node"]:
        """Every node, each after its arguments."""
        for argument in self.args:
            yield from argument.walk()
        yield self

    def rewritten(self, change: Callable[["Node"], "Node"]) -> "Node":
        """The tree with `change` applied to every node, from the leaves up."""
        if not self.args:
            return change(self)
        args = tuple(argument.rewritten(change) for argument in self.args)
        return change(self if args == self.args else self.with_args(*args))

    def replacing(self, old: "Node", new: "Node") -> "Node":
        if self is old or not self.args:
            return new if self is old else self
        args = tuple([argument.replacing(old, new) for argument in self.args])
        return self if args == self.args else self.with_args(*args)

    def is_number(self, number: object) -> bool:
        return self.op == "constant" and not hasattr(self.value, "shape") and self.value == number


def constant(value: Any, place: Position = NOWHERE) -> Node:
    return Node("constant", (), value, place)


def name(word: str, place: Position = NOWHERE) -> Node:
    return Node("name", (), word, place)


def apply(op: str, *args: Node) -> Node:
    return Node(op, args)
