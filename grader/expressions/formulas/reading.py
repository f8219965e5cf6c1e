"""A formula as it was read, and its values."""

import hashlib
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from grader.answers import Decimal, Unreadable
from grader.expressions import values
from grader.expressions.errors import ExpressionError, TooMuchWork
from grader.expressions.evaluation import Evaluation
from grader.expressions.formulas import grammar, points, spelling
from grader.expressions.formulas.shapes import Shaper
from grader.expressions.formulas.symbols import Shape, Symbol
from grader.expressions.lettering import Lettering
from grader.expressions.pieces import as_text
from grader.expressions.tree import Node
from grader.expressions.writing import Writer
from grader.support.errors import UserError

MOST_CHARACTERS, MOST_TOKENS = 1000, 300
_DEEPEST = 80  # once its products are grouped
_MOST_WORK_AT_A_POINT = 20_000
_FLOAT_EQUALITY = 1e-7
_ROW_OF_NUMBERS = re.compile(r"\[ *-?[\d.]+( +-[\d.]+)+ *[];]")  # `[7 -2]` is no way to write 5


@dataclass(frozen=True, eq=False)
class Reading:
    """Without sizes, its pieces do not fit together, and `misfit` says where."""

    tree: Node
    symbols: tuple[Symbol, ...]
    sizes: Shape | None  # not `shape`, which NumPy would take for an array's
    misfit: ExpressionError | None = None
    _values: dict[int, Any] = field(default_factory=dict, repr=False)
    _fingerprints: dict[tuple[int, ...], str] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls, tree: Node, symbols: tuple[Symbol, ...], expected: Shape | None, may_be_numpy: bool
    ) -> "Reading":
        """Vectors are columns, unless only NumPy's reading has the expected shape."""
        readings = []
        for as_numpy in (False, True) if may_be_numpy else (False,):
            try:
                shaped, shape = Shaper(symbols, as_numpy).shaped(tree, expected)
            except ExpressionError as error:
                readings.append(cls(tree, symbols, None, error))
                continue
            if expected in (None, shape):
                return cls(shaped, symbols, shape)
            readings.append(cls(shaped, symbols, shape))
        return min(readings, key=lambda reading: reading.sizes is None)

    @cached_property
    def tex(self) -> str:
        return Writer(Lettering())(self.tree)

    def evaluation(self, point: points.Point) -> Evaluation:
        return Evaluation(point, most_work=_MOST_WORK_AT_A_POINT)

    def value_at(self, point: points.Point) -> Any:
        """None where it has no value."""
        try:
            try:
                return self.evaluation(point)(self.tree)
            except TooMuchWork:
                floats = {word: values.as_floats(value) for word, value in point.items()}
                return Evaluation(floats)(self.tree)
        except ExpressionError:
            return None

    def value(self, index: int) -> Any:
        if index not in self._values:
            self._values[index] = self.value_at(points.point(self.symbols, index))
        return self._values[index]

    def equals(self, other: "Reading", indices: tuple[int, ...]) -> bool:
        if self.sizes is None or self.sizes != other.sizes:
            return False
        return all(same_value(self.value(index), other.value(index)) for index in indices)

    def fingerprint(self, indices: tuple[int, ...]) -> str:
        """The same for equal formulas, even where one is worked out in floats."""
        if self.sizes is None:
            return "misfit"
        if indices not in self._fingerprints:
            words = [*self.sizes, *(_digits(self.value(index)) for index in indices)]
            self._fingerprints[indices] = hashlib.sha256(" ".join(words).encode()).hexdigest()
        return self._fingerprints[indices]


def same_value(first: Any, second: Any) -> bool:
    if first is None or second is None or np.shape(first) != np.shape(second):
        return first is second
    if not (values.is_float(first) or values.is_float(second)):
        return values.entries(first) == values.entries(second)
    try:
        first, second = values.as_floats(first), values.as_floats(second)
    except OverflowError:
        return False
    with np.errstate(over="ignore"):
        return bool(np.abs(first - second).max() <= _FLOAT_EQUALITY * np.abs(second).max())


def _digits(value: Any) -> str:
    """Irrational weights keep the sum off the edge between two roundings."""
    if value is None:
        return "none"
    try:
        terms = [float(entry) * math.log(k) for k, entry in enumerate(values.entries(value), 1009)]
    except OverflowError:
        return "large"
    return f"{sum(term * (1 + math.sin(k) / 2) for k, term in enumerate(terms)) + 0.0:.6e}"


def _depth(node: Node) -> int:
    own = len(node.args) if node.op == "chain" else 1
    return own + max(map(_depth, node.args), default=0)


@lru_cache(maxsize=512)
def read(text: str, symbols: tuple[Symbol, ...], expected: Shape, decimal: Decimal) -> Reading:
    if len(text) > MOST_CHARACTERS:
        raise Unreadable(f"A formula is limited to {MOST_CHARACTERS:,} characters.")
    tokens = list(spelling.tokens(spelling.normalised(text, decimal), symbols))
    if len(tokens) == 1:
        raise Unreadable("The formula is empty.")
    if len(tokens) > MOST_TOKENS:
        raise Unreadable(f"A formula is limited to {MOST_TOKENS} letters, numbers and signs.")
    may_be_numpy = any(sign in text for sign in ("@", ".T", "np.", "dot(", "mean"))
    # A space is a product, unless the formula only fits with it between a matrix's entries.
    if (apart := grammar.with_cells_apart(tokens)) == tokens:
        return _reading(tokens, symbols, expected, may_be_numpy)
    try:
        plain = _reading(tokens, symbols, expected, may_be_numpy)
    except Unreadable:
        return _reading(apart, symbols, expected, may_be_numpy)
    with suppress(Unreadable):
        other = _reading(apart, symbols, expected, may_be_numpy)
        if other.sizes == expected and (plain.sizes != expected or _ROW_OF_NUMBERS.search(text)):
            return other
    return plain


def _reading(
    tokens: list[spelling.FormulaToken],
    symbols: tuple[Symbol, ...],
    expected: Shape,
    may_be_numpy: bool,
) -> Reading:
    tree = grammar.parse(tokens, symbols)
    too_deep = Unreadable("A formula is limited in how deeply its pieces are nested. Simplify it.")
    if _depth(tree) > _DEEPEST:
        raise too_deep
    try:
        reading = Reading.of(tree, symbols, expected, may_be_numpy)
        as_text(reading.tex)
    except UserError:  # more levels of fractions than can be typeset
        raise too_deep from None
    return reading
