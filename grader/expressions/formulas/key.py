"""An author's formula as the key of a part."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from grader.expressions import values
from grader.expressions.altering import NEARLY_RIGHT, Alterations, Slip, opposite, telling
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.evaluation import Evaluation, Scope
from grader.expressions.expression import Expression
from grader.expressions.formulas import points
from grader.expressions.formulas.expanding import expanded, tidied
from grader.expressions.formulas.kind import BANNABLE, Formula
from grader.expressions.formulas.reading import Reading, same_value
from grader.expressions.formulas.symbols import Shape, Symbol, read_symbols, size_letters
from grader.expressions.lettering import Lettering
from grader.expressions.pieces import as_text
from grader.expressions.tree import Node, apply, constant, name
from grader.expressions.writing import Writer
from grader.marking.rubric import Mistake, Part
from grader.support.errors import suggest

_POINTS, _FEWEST_POINTS, _POINTS_TRIED = 12, 4, 96
_MOST_ALTERATIONS, _TAME_EXPONENT = 40, 6


class FormulaKey:
    """Names from the scope are put in as the variant's numbers: a student may not use them."""

    def __init__(
        self,
        formula: Expression,
        symbols: object,
        scope: Scope,
        lettering: Lettering,
        without: Iterable[str] = (),
    ) -> None:
        declared = read_symbols(symbols)
        self._names = {symbol.name: lettering.name(symbol.name) for symbol in declared}
        if len(set(self._names.values())) < len(declared):
            raise ValueError("two of the `symbols` become one letter in this set's notation")
        self._symbols = tuple(Symbol(self._names[s.name], s.shape, s.properties) for s in declared)
        self._names |= {size: size for size in size_letters(declared)}
        self._scope = scope
        self.reading = self._read(formula, None)
        assert self.reading.sizes is not None
        self.kind = Formula(
            self._symbols, self.reading.sizes, _points(self.reading), tuple(without)
        )
        for word in set(self.kind.without) - set(BANNABLE):
            raise ValueError(f"`without` cannot hold `{word}`. {suggest(word, BANNABLE)}")
        if banned := self.kind.banned_in(self.reading):
            raise ValueError(f"this formula has {banned}, which `without` rules out.")
        if len(self.kind.points) < _FEWEST_POINTS:
            reason = "This has no value for most values of its symbols. Does one need an `is`?"
            raise Undefined(reason, formula.tree.place)

    def _read(self, formula: Expression, expected: Shape | None) -> Reading:
        formula.check([*self._scope, *self._names, "I"])
        names = tuple(self._names.items())
        used = sorted(formula.names & self._scope.keys() - self._names.keys())
        data = {word: self._scope[word] for word in used}
        if all(type(value) is Fraction for value in data.values()):
            return _remembered(formula, names, self._symbols, expected, tuple(data.items()))
        return _reading(formula, names, self._symbols, expected, data)

    def part(self, mistakes: Iterable[tuple[str, Expression, str, float]] = ()) -> Part:
        """Each mistake is its name, its formula, what to say and its credit."""
        named = [
            Mistake(word, self._read(formula, self.kind.shape), say, credit)
            for word, formula, say, credit in mistakes
        ]

        def all_mistakes() -> Iterator[Mistake]:
            yield from named
            for slip, reading in _slips(self.reading, self.kind):
                if not any(reading.equals(each.value, self.kind.points) for each in named):
                    yield Mistake(slip.name, reading, slip.lesson, slip.credit, may_pass=True)

        return Part(self.kind, self.reading, all_mistakes, explain=self.explain)

    def solution(self) -> str:
        tex = self.reading.tex
        is_tall = len(tex) > 60 or r"\begin" in tex
        return f"The answer is\n\n$${tex}$$" if is_tall else f"The answer is ${tex}$."

    def explain(self, answer: Reading) -> str | None:
        """A small case in which the answer differs from the key."""
        differing = (
            (point, theirs, truth)
            for point in points.small_cases(self._symbols)
            if (truth := self.reading.value_at(point)) is not None
            and not same_value(theirs := answer.value_at(point), truth)
        )
        cases = list(islice(differing, 6))
        if not cases:
            return "This differs from the answer for some values of the letters."
        point, theirs, truth = min(cases, key=lambda case: (case[1] is None, len(_plain(case[2]))))
        letters = (
            f"{as_text(Lettering().tex(s.name))} = {_plain(point[s.name])}" for s in self._symbols
        )
        yours = "has no value" if theirs is None else f"gives {_plain(theirs)}"
        due = f"the answer is {_plain(truth)}"
        return f"Try {', '.join(letters)}. Your formula {yours} there, but {due}."


def _plain(value: Any) -> str:
    if isinstance(value, np.ndarray):
        entries = ", ".join(map(_plain, value))
        return (
            f"({entries})"
            if value.ndim == 1
            else f"[{entries}]".replace("(", "[").replace(")", "]")
        )
    text = str(value) if values.is_rational(value) else f"{float(value):.6g}"
    return (text if len(text) <= 20 else "a very long number").replace("-", "−")


def _reading(
    formula: Expression,
    names: tuple[tuple[str, str], ...],
    symbols: tuple[Symbol, ...],
    expected: Shape | None,
    data: Scope,
) -> Reading:
    renamed, evaluation = dict(names), Evaluation(data)

    def with_numbers(node: Node) -> Node:
        if node.op == "name" and node.value in renamed:
            return name(renamed[node.value], node.place)
        if node.op == "name" and node.value not in data:
            return Node("eye", place=node.place)  # `I`, the only other name that is let through
        if node.op == "if" and node.args[0].names <= data.keys():
            return with_numbers(node.args[1 if values.truth(evaluation(node.args[0])) else 2])
        if node.names and node.names <= data.keys() and node.op != "slice":
            value = evaluation(node)
            if values.is_array(value):
                value = values.settled(np.squeeze(value) if value.size == len(value) else value)
            if not values.is_float(value) or node.op == "name":
                return constant(value)
        return node.with_args(*map(with_numbers, node.args))

    reading = Reading.of(with_numbers(formula.tree).rewritten(tidied), symbols, expected, True)
    if reading.misfit:
        place = reading.misfit.place if reading.misfit.text else formula.tree.place
        raise ExpressionError(reading.misfit.reason, place)
    if polynomial := expanded(reading):
        return Reading.of(polynomial.rewritten(tidied), symbols, reading.sizes, False)
    return reading


@lru_cache(maxsize=2048)
def _remembered(
    formula: Expression,
    names: tuple[tuple[str, str], ...],
    symbols: tuple[Symbol, ...],
    expected: Shape | None,
    numbers: tuple[tuple[str, Fraction], ...],
) -> Reading:
    """A class shares few values of a drawn coefficient, and so its readings, points and slips."""
    return _reading(formula, names, symbols, expected, dict(numbers))


@lru_cache(maxsize=2048)
def _points(key: Reading) -> tuple[int, ...]:
    defined = (index for index in range(_POINTS_TRIED) if key.value(index) is not None)
    exponents = [node.args[0] for node in key.tree.walk() if node.op == "exp"]

    def wildness(index: int) -> float:
        """Where an exponent is large, equal formulas part ways in floats: 1 − 1/(1 + e⁻⁴⁰) is 0."""
        at = Evaluation(points.point(key.symbols, index))
        sizes = (np.abs(values.as_floats(at(exponent))).max() for exponent in exponents)
        return float(max(_TAME_EXPONENT, *sizes))

    return tuple(islice(sorted(defined, key=wildness) if exponents else defined, _POINTS))


@lru_cache(maxsize=2048)
def _slips(key: Reading, kind: Formula) -> list[tuple[Slip, Reading]]:
    """Their lessons name no piece of the key, and they earn nothing: a short one is a guess."""
    values_of = Writer(Lettering(), key.evaluation(points.point(key.symbols, kind.points[0])))

    def read(slips: Iterable[Slip]) -> Iterator[tuple[Slip, Reading]]:
        for slip in islice(slips, _MOST_ALTERATIONS):
            reading = Reading.of(slip.tree, key.symbols, kind.shape, False)
            if reading.sizes and reading.value(kind.points[0]) is not None:
                yield (
                    slip._replace(credit=NEARLY_RIGHT if slip.name == "transposed" else 0.0),
                    reading,
                )

    two = constant(values.settled(2))
    last_resorts = [
        opposite(key.tree),
        Slip("factor_two_kept", apply("*", two, key.tree), "This is twice the answer."),
        Slip("factor_two_missing", apply("/", key.tree, two), "This is half of the answer."),
    ]
    if kind.shape.is_column:
        lesson = "This is the answer as a row. Transpose it: vectors are columns here."
        last_resorts.append(Slip("transposed", apply("T", key.tree), lesson))
    found = list(read(Alterations(key.tree, Writer(Lettering()), values_of.axes, ())))
    return telling(found, read(last_resorts), [key], lambda a, b: a.equals(b, kind.points))
