"""A tree as TeX, the way it would stand on a blackboard."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.expressions import values
from grader.expressions.errors import ExpressionError
from grader.expressions.evaluation import Evaluation
from grader.expressions.lettering import Lettering
from grader.expressions.pieces import Binding, Tex, bracketed, times, written_value
from grader.expressions.tree import Node, apply
from grader.model.numerals import Numerals

_BETWEEN = {
    "==": "=",
    "!=": r"\neq",
    "<": "<",
    "<=": r"\leq",
    ">": ">",
    ">=": r"\geq",
    "in": r"\in",
    "and": r"\text{ and }",
    "or": r"\text{ or }",
}
_RAISED = {"inv": "{-1}", "pinv": r"\dagger"}
_STANDS_FOR = {"eye": "I", "zeros": "0", "ones": r"\mathbf{1}"}
_OPERATOR_NAMES = {
    "trace": "tr",
    "null_space": "null",
    "column_space": "range",
    "projector": "proj",
}


class Writer:
    """With an evaluation, it adds the transposes that NumPy's vectors go without.

    A formula has them already. `standing_in` may give other TeX for a node, such as its value.
    """

    def __init__(
        self,
        lettering: Lettering,
        evaluation: Evaluation | None = None,
        numerals: Numerals | None = None,
        standing_in: Callable[[Node], Tex | None] = lambda node: None,
    ) -> None:
        self.lettering, self._evaluation, self._standing_in = lettering, evaluation, standing_in
        self.numerals = numerals or Numerals()

    def __call__(self, node: Node) -> str:
        return self.write(node).text

    def value(self, node: Node) -> Any:
        """None where it is not known."""
        try:
            return self._evaluation(node) if self._evaluation else node.value
        except ExpressionError:
            return None

    def axes(self, node: Node) -> int | None:
        value = self.value(node) if self._evaluation else None
        return len(values.shape(value)) if values.is_numeric(value) else None

    def write(self, node: Node) -> Tex:
        if standing_in := self._standing_in(node):
            return standing_in
        op, args = node.op, node.args
        match op:
            case "name":
                text = self.lettering.tex(node.value)
                return Tex(text, Binding.POWER if "^" in text else Binding.ATOM)
            case "constant":
                return self._constant(node)
            case "+" | "-":
                right = self.write(args[1])
                is_bare = right.binding > Binding.NEGATIVE or (op, args[1].op) == ("+", "+")
                term = right.text if is_bare else bracketed(right.text)
                return Tex(f"{self.write(args[0]).at_least(Binding.SUM)} {op} {term}", Binding.SUM)
            case "negate":
                return Tex("-" + self.write(args[0]).at_least(Binding.PRODUCT), Binding.NEGATIVE)
            case "*" | "@" | "inner" | "outer":
                return self._product(node)
            case "sum" if self.axes(args[0]) == 1:
                return Tex(rf"\sum_i {self._subscripted(self.write(args[0]), 'i')}", Binding.SUM)
            case "cross":
                factors = (self.write(each).at_least(Binding.FRACTION) for each in args)
                return Tex(r" \times ".join(factors), Binding.SUM)
            case "chain":
                return self._chain(node)
            case "/":
                return self._quotient(*args)
            case "**" | "^" | "matrix_power":
                return self._raised(self.write(args[0]), f"{{{self(args[1])}}}")
            case "T":
                return self.write(args[0]) if self.axes(node) in (0, 1) else self.turned(args[0])
            case "inv" | "pinv":
                return self._raised(self.write(args[0]), _RAISED[op])
            case "solve" | "lstsq":
                is_square = op == "solve" and len(set(values.shape(self.value(args[0])))) < 2
                inverse = self._raised(self.write(args[0]), _RAISED["inv" if is_square else "pinv"])
                return times(inverse, self.write(args[1]))
            case "norm" | "abs" | "bars" if node.value != "entrywise":
                return self._size(node)
            case "sqrt":
                return Tex(rf"\sqrt{{{self(args[0])}}}", Binding.FRACTION)
            case "list" | "column_stack" | "hstack" | "vstack":
                return self._table(node)
            case "len" | "index" if self._is_a_size(node):
                return written_value(self.value(node), self.numerals)
            case "index":
                return self._entry(node)
            case "array":
                return self.write(args[0])
            case "not":
                return Tex(r"\text{not }" + bracketed(self(args[0])), Binding.CLAUSE)
            case "if" if isinstance(verdict := self.value(args[0]), bool):
                return self.write(args[1] if verdict else args[2])
        if op in _BETWEEN:
            return Tex(f" {_BETWEEN[op]} ".join(map(self, args)), Binding.CLAUSE)
        return Tex(_STANDS_FOR[op]) if op in _STANDS_FOR else self._call(node)

    def turned(self, node: Node) -> Tex:
        """The transpose. That of a vector is a row."""
        if self.axes(node) == 1 and not self._standing_in(node):
            axes = tuple(map(self.axes, node.args))
            if node.op == "T":
                return self.turned(node.args[0])
            if node.op == "@" and axes == (1, 2):
                return times(self.turned(node.args[0]), self.write(node.args[1]))
            if node.op == "*" and axes == (0, 1):
                return times(self._scale(node.args[0]), self.turned(node.args[1]))
        return self._raised(self.write(node), r"\top")

    def _is_a_size(self, node: Node) -> bool:
        return self.axes(node) == 0 and (node.op == "len" or node.args[0].op == "shape")

    def _constant(self, node: Node) -> Tex:
        if node.is_number(np.pi):
            return Tex(r"\pi")
        if re.fullmatch(r"[0-9]+\.[0-9]+", node.place.words):
            return Tex(node.place.words)
        return written_value(node.value, self.numerals)

    @staticmethod
    def _raised(base: Tex, exponent: str) -> Tex:
        return Tex(f"{base.at_least(Binding.ATOM)}^{exponent}", Binding.POWER)

    def _scale(self, node: Node) -> Tex:
        """An inner product keeps its brackets, so that it is seen to be a number."""
        written = self.write(node)
        is_inner = node.op == "inner" or (node.op == "@" and self.axes(node) == 0)
        return Tex(bracketed(written.text)) if is_inner and not self._standing_in(node) else written

    def _product(self, node: Node) -> Tex:
        left, right = node.args
        axes = (self.axes(left), self.axes(right))
        if node.op == "*":
            if node.value == "entrywise" or all(axes):
                factors = (self.write(each).at_least(Binding.FRACTION) for each in node.args)
                return Tex(r" \odot ".join(factors), Binding.SUM)
            if axes[0] and axes[1] == 0:
                left, right = right, left
            second = self.write(right) if left.op == "constant" else self._scale(right)
            return times(self._scale(left), second)
        if axes == (1, 1) and node.op == "outer":
            return times(self.write(left), self.turned(right))
        if axes == (1, 1):
            return times(self.turned(left), self.write(right))
        is_square = left.op == right.op == "name" and left.value == right.value
        if axes == (2, 2) and is_square and not self._standing_in(left):
            return self._raised(self.write(left), "2")
        if axes == (1, 2):
            turned = self.write(right.args[0]) if right.op == "T" else self.turned(right)
            return times(turned, self.write(left))
        return times(self.write(left), self.write(right))

    def _chain(self, node: Node) -> Tex:
        """A formula's factors as they were typed, where their shapes allow no grouping."""
        written = self.write(node.args[0])
        for joint, factor in zip(node.value, node.args[1:], strict=True):
            if joint == "/":
                text = f"{written.text} / {self.write(factor).at_least(Binding.FRACTION)}"
                written = Tex(text, Binding.PRODUCT)
            else:
                written = times(written, self.write(factor))
        return written

    def _quotient(self, top: Node, bottom: Node) -> Tex:
        above, below = self.write(top), self(bottom)
        is_long = above.binding == Binding.SUM and self.axes(top)
        if (
            r"\begin" in above.text
            and top.op == "*"
            and self.axes(top.args[0]) == 0
            and not self._standing_in(top)
        ):
            scale, array = top.args
            return times(self._quotient(scale, bottom), self.write(array))
        if is_long or r"\begin" in above.text:
            return times(Tex(rf"\frac{{1}}{{{below}}}", Binding.FRACTION), above)
        if r"\frac" in above.text + below and self._standing_in(bottom):
            divisor = self.write(bottom).at_least(Binding.FRACTION)
            return Tex(rf"{above.at_least(Binding.NEGATIVE)} \div {divisor}", Binding.SUM)
        if above.binding == Binding.NEGATIVE and not self._standing_in(top):
            return Tex(rf"-\frac{{{above.text[1:]}}}{{{below}}}", Binding.NEGATIVE)
        return Tex(rf"\frac{{{above.text}}}{{{below}}}", Binding.FRACTION)

    def _size(self, node: Node) -> Tex:
        inside = self(node.args[0])
        if node.op != "norm":
            return Tex(bracketed(inside, r"\lvert", r"\rvert"))
        order = node.args[1] if len(node.args) > 1 else None
        text = bracketed(inside, r"\lVert", r"\rVert")
        if order is None or order.is_number(None):
            return Tex(f"{text}_F" if self.axes(node.args[0]) == 2 else text)
        return Tex(f"{text}_F" if order.is_number("fro") else f"{text}_{{{self(order)}}}")

    def _entry(self, node: Node) -> Tex:
        """Counted from 1. The columns of A are a₁, a₂ and so on."""
        whole, *indices = node.args
        labels = [self._label(index, whole, axis) for axis, index in enumerate(indices)]
        written = self.write(whole)
        is_column = len(labels) == 2 and labels[0] == ":" and labels[1].isdigit()
        if is_column and re.fullmatch("[A-Z]", written.text):
            return Tex(f"{written.text.lower()}_{{{labels[1]}}}")
        if len(labels) == 1 and self.axes(whole) == 2:
            labels.append(":")
        return Tex(self._subscripted(written, ",".join(labels)))

    @staticmethod
    def _subscripted(written: Tex, subscript: str) -> str:
        base = bracketed(written.text) if "_" in written.text else written.at_least(Binding.ATOM)
        return f"{base}_{{{subscript}}}"

    def _label(self, index: Node, whole: Node, axis: int) -> str:
        sizes, value = values.shape(self.value(whole)), self.value(index)
        size = sizes[axis] if axis < len(sizes) else 0
        if isinstance(value, slice):
            places = range(size)[value]
            is_all = len(places) == size or not places
            return ":" if is_all else f"{places[0] + 1}:{places[-1] + 1}"
        if values.is_whole(value):
            return str(int(value) + 1 + (size if value < 0 else 0))
        return self(index)

    def _table(self, node: Node) -> Tex:
        if node.op == "list":
            rows = [item.args if item.op == "list" else (item,) for item in node.args]
            cells = [
                [self.turned(c).text if self.axes(c) == 1 else self(c) for c in r] for r in rows
            ]
        elif node.args[0].op == "list":
            items, is_flat = node.args[0].args, self.axes(node) == 1
            if node.op == "vstack":
                return self._table(apply("list", *items))
            cells = [[self(item)] for item in items] if is_flat else [list(map(self, items))]
        else:
            return self._call(node)
        body = r" \\ ".join(" & ".join(row) for row in cells)
        return Tex(rf"\begin{{bmatrix}} {body} \end{{bmatrix}}" if body else r"\varnothing")

    def _call(self, node: Node) -> Tex:
        word = _OPERATOR_NAMES.get(node.op) or {"%": "mod", "//": "div"}.get(node.op, node.op)
        given = ", ".join(self(each) for each in node.args if not each.is_number(None))
        return Tex(rf"\operatorname{{{word.replace('_', ' ')}}}{bracketed(given)}")
