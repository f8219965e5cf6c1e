"""Decides which nodes are steps of a solution, and writes the plain ones."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.expressions import values, work
from grader.expressions.evaluation import Evaluation
from grader.expressions.lettering import Lettering
from grader.expressions.pieces import Tex, in_words, written_value
from grader.expressions.tree import COMPARISONS, Node, apply
from grader.expressions.writing import Writer
from grader.model.numerals import Numerals

# It takes the board, the node, and the TeX of the part's letter if the node is the whole key.
Method = Callable[["Board", Node, str], Iterable[str]]

_ARITHMETIC = {"+", "-", "*", "/", "**", "^", "negate", "sqrt"}
_AT_SIGHT = {"name", "constant", "T", "index", "slice", "list", "array", "len", "shape"}
_AT_SIGHT |= {"eye", "zeros", "ones", "diag", "arange"}
_CONDITIONS = {*COMPARISONS, "and", "or", "not"}
_LONGEST_SIDE_WRITTEN_OUT, _WIDEST_LINE, _MOST_BITS_ON_PAPER = 6, 14, 28


class Board:
    def __init__(
        self,
        evaluation: Evaluation,
        numerals: Numerals,
        lettering: Lettering,
        methods: Mapping[str, Method],
    ) -> None:
        self.f, self.lettering, self._methods = numerals, lettering, methods
        self._evaluation = evaluation
        self.symbols = Writer(lettering, evaluation, numerals, self._renamed)
        self.axes, self._spelt_out = self.symbols.axes, Writer(lettering, evaluation, numerals)
        self._labels: dict[str, str] = {}  # short names for results that have no symbol
        self.last_op = ""
        self._said: set[str] = set()

    def value(self, node: Node) -> Any:
        """None where there is none, as in a branch that is not taken."""
        value = self.symbols.value(node)
        return values.numeric(value) if values.is_array(value) else value

    def holds(self, condition: Node) -> bool:
        return bool(self.symbols.value(apply("and", condition)))

    def _renamed(self, node: Node) -> Tex | None:
        label = (
            self._labels.get(self._spelt_out(node)) if self._labels and node.op != "name" else None
        )
        return Tex(label) if label else None

    def call(self, node: Node, label: str, letter: str = "") -> str:
        """From now on the node goes by the part's label or else by a letter, primed until free."""
        taken = {*map(self.lettering.tex, self._evaluation.scope), *self._labels.values()}
        while not label and letter in taken:
            letter += "'"
        self._labels[self._spelt_out(node)] = label or letter
        return label or letter

    def is_new(self, topic: str) -> bool:
        """True once, so that nothing is explained or worked out twice."""
        is_new = topic not in self._said
        self._said.add(topic)
        return is_new

    def is_small(self, *nodes: Node) -> bool:
        """Whether their numbers are few and short enough to calculate with on paper."""
        return all(_suits_paper(v) for v in map(self.value, nodes) if values.is_numeric(v))

    def is_new_step(self, node: Node) -> bool:
        return self.is_new(self._spelt_out(node))

    def result(self, node: Node) -> str:
        return self.written(self.value(node))

    def written(self, value: Any) -> str:
        return written_value(value, self.f).text

    def equation(self, *sides: str) -> str:
        """The sides that say something, each once."""
        distinct = {side.replace(" ", ""): side for side in sides if side}
        return " = ".join(distinct.values())

    def shown(self, lead: str, node: Node, label: str, *middle: str) -> str:
        """A sentence that ends in `label = symbols = middle = value`."""
        line = self.equation(label, self.symbols(node), *middle, self.result(node))
        if self.axes(node) == 0 and len(line) < 110 and r"\begin" not in line:
            return f"{lead} ${line}$."
        return f"{lead}\n\n$${line}$$"

    def in_numbers(self, node: Node) -> str:
        """The node with values in place of its finished pieces, or nothing if that is too wide."""
        pieces: dict[Node, Any] = {}

        def standing_in(piece: Node) -> Tex | None:
            if piece is node or (self._is_folded(piece, node) and piece.names):
                return None
            if piece.op == "constant" or (
                piece.op in _ARITHMETIC and self.axes(piece) == 0 and not piece.names
            ):
                return None
            pieces[piece] = self.value(piece)
            return written_value(pieces[piece], self.f)

        text = Writer(self.lettering, self._evaluation, self.f, standing_in)(node)
        width = sum(
            (*values.shape(value), 1, 1)[1] + 1 for value in pieces.values() if np.ndim(value)
        )
        return text if self.is_small(*pieces) and width <= _WIDEST_LINE else ""

    def _is_folded(self, piece: Node, step: Node) -> bool:
        """Whether the piece is worked out within the step's own line."""
        if piece.op not in _ARITHMETIC or is_squared_norm(piece) or is_squared_norm(step):
            return False
        is_scaling = piece.op in ("*", "/", "negate") and 0 in map(self.axes, piece.args)
        return step.op in _ARITHMETIC | _CONDITIONS or (step.op == "@" and is_scaling)

    def _inputs(self, node: Node, step: Node) -> Iterator[Node]:
        """The steps that must be finished before this one."""
        for argument in node.args[0].args if is_squared_norm(node) else node.args:
            if argument.op == "if":
                condition, then, otherwise = argument.args
                yield then if self.holds(condition) else otherwise
            elif argument.op in _AT_SIGHT or self._is_folded(argument, step):
                yield from self._inputs(argument, step)
            elif argument.names and self.value(argument) is not None:
                yield argument

    def work(self, node: Node, label: str = "") -> Iterator[str]:
        """The paragraphs that lead to the node's value, but for those already written."""
        if node.op in _AT_SIGHT:
            for step in self._inputs(node, node):
                yield from self.work(step)
        elif self.is_new_step(node):
            yield from self._step(node, label)

    def _step(self, node: Node, label: str) -> Iterator[str]:
        earlier = [text for step in self._inputs(node, node) for text in self.work(step)]
        yield from earlier
        method = self._methods.get("norm" if is_squared_norm(node) else node.op)
        if node.op in ("and", "or", "not"):
            return
        if node.op in COMPARISONS and isinstance(self.value(node), bool):
            yield self._comparison(node)
        elif method:
            yield from method(self, node, label)
        else:
            lead = "Then" if earlier else "With these numbers," if label else "Here"
            numbers = self.in_numbers(node) if node.op in _ARITHMETIC else ""
            yield self.shown(lead, node, label, numbers)
        self.last_op = node.op

    def _comparison(self, node: Node) -> str:
        sides = [side for side in node.args if side.names]
        facts = [f"${self.equation(self.symbols(side), self.result(side))}$" for side in sides]
        verdict = "holds" if self.value(node) else "does not hold"
        if not facts or any(map(self.axes, sides)):
            return f"The condition ${self.symbols(node)}$ {verdict}."
        return f"Since {' and '.join(facts)}, the condition ${self.symbols(node)}$ {verdict}."

    def answer(self, key: Node, label: str) -> Iterator[str]:
        """All the work for a key, ending in its value."""
        value = self.value(key)
        self._said.add(f"${label} = {self.result(key)}$")
        is_worked = key.op not in _AT_SIGHT | _CONDITIONS and key.names and values.is_numeric(value)
        if is_worked and self._spelt_out(key) not in self._said:
            inputs = {self._spelt_out(step) for step in self._inputs(key, key)} - self._said
            if inputs and (plan := self._plan(key, label)):
                yield plan
            yield from self.work(key, label)
            return
        paragraphs = list(self.work(key)) if key.names else []
        yield from paragraphs
        lead = "So the answer is" if paragraphs else "The answer is"
        if not values.is_numeric(value):
            if key.op != "definiteness" or not paragraphs:
                yield f"{lead} **{in_words(value)}**."
        elif key.op == "name" or not key.names or self._is_only_picked(key):
            result = self.f.row(value) if np.ndim(value) == 1 and len(value) else self.result(key)
            yield f"{lead} ${self.equation(label, result)}$."
        else:
            yield self.shown("So" if paragraphs else "Here", key, label)

    def _is_only_picked(self, key: Node) -> bool:
        return self._has_long_name(key) or (key.op == "index" and key.args[0].op != "name")

    def _has_long_name(self, node: Node) -> bool:
        return bool(re.search(r"\\operatorname|\\mathrm", self.symbols(node)))

    def _plan(self, key: Node, label: str) -> str:
        """Where the steps are heading."""
        if key.op == "solve" and label:
            matrix, target = self.symbols.write(key.args[0]), self.symbols(key.args[1])
            return f"We solve ${matrix.as_factor()} {label} = {target}${self._with_numbers(key)}."
        if key.op not in _ARITHMETIC | {"@", "outer", "norm", "inv"} or self._has_long_name(key):
            return ""
        return f"We need ${self.equation(label, self.symbols(key))}${self._with_numbers(key)}."

    def _with_numbers(self, key: Node) -> str:
        """A sheet may print a number and not its letter, so each is introduced once."""
        numbers = (node for node in key.walk() if node.op == "name" and self.axes(node) == 0)
        lines = (f"${self.symbols(node)} = {self.result(node)}$" for node in numbers)
        new = [line for line in lines if self.is_new(line)]
        return f", with {' and '.join(new)}" if new else ""


def is_squared_norm(node: Node) -> bool:
    return node.op in ("**", "^") and node.args[0].op == "norm" and node.args[1].is_number(2)


def _suits_paper(value: Any) -> bool:
    if not values.is_array(value):
        return True
    if not value.size or max(value.shape) > _LONGEST_SIDE_WRITTEN_OUT or values.is_float(value):
        return False
    return not values.is_rational(value) or work.bits(value) <= _MOST_BITS_ON_PAPER
