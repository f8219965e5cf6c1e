"""Sets described in words such as `x1 = x2 = x3` or `x1^2 + x2^2 <= 1 or x3 > 0`.

A description is parsed, never evaluated. It becomes a union of pieces, each of which is the set
of points that meet all of its conditions.
"""

import ast
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product
from typing import Literal

import numpy as np

from . import exact
from .base import require

LONGEST_DESCRIPTION, MOST_COMPARISONS, MOST_PIECES = 300, 10, 32

Relation = Literal["=", "≥", ">"]
Monomial = tuple[int, ...]  # the indices of its factors, in order; the constant term has none
Polynomial = Mapping[Monomial, Fraction | int]
Point = Sequence[Fraction | int]

_SPELLINGS = str.maketrans(
    dict(zip("₀₁₂₃₄₅₆₇₈₉−–·×", "0123456789--**", strict=True))
    | {"≤": "<=", "≥": ">=", "≠": "!=", "²": "^2", "_": ""}
)
_TOKEN = re.compile(r"x\d+|\d+\.?\d*|\.\d+|and|or|[<>!=]=|\*\*|[a-z]+|\S")
_SYMBOLS = {"=": "==", "^": "**", ",": "and"}
_SYMBOLS |= {symbol: symbol for symbol in "== != <= >= < > + - * ** / ( ) and or".split()}  # noqa: SIM905
_EXAMPLE = "Write conditions such as `x1 = x2 = x3` or `x1^2 + 2x2^2 <= 1 and x3 > 0`"


@dataclass(frozen=True)
class Condition:
    """A polynomial of degree at most 2 with whole coefficients, compared with 0."""

    terms: tuple[tuple[Monomial, int], ...]
    relation: Relation

    @classmethod
    def of(cls, polynomial: Polynomial, relation: Relation) -> "Condition":
        common = math.lcm(*(factor.denominator for factor in polynomial.values()))
        whole = {t: f.numerator * common // f.denominator for t, f in polynomial.items() if f}
        divisor = math.gcd(*whole.values())
        return cls(tuple((term, whole[term] // divisor) for term in sorted(whole)), relation)

    @classmethod
    def linear(cls, row: Iterable[Fraction | int], relation: Relation) -> "Condition":
        """`row` holds the coefficients, and then the constant."""
        *factors, constant = row
        return cls.of({(): constant} | {(i,): f for i, f in enumerate(factors)}, relation)

    @property
    def degrees(self) -> set[int]:
        return {len(term) for term, _ in self.terms}

    @property
    def is_linear(self) -> bool:
        return 2 not in self.degrees

    def value(self, point: Point) -> Fraction | int:
        total: Fraction | int = 0
        for term, factor in self.terms:
            total = total + math.prod(map(point.__getitem__, term), start=factor)
        return total

    def holds(self, point: Point) -> bool:
        value = self.value(point)
        return (
            value == 0
            if self.relation == "="
            else value > 0
            if self.relation == ">"
            else value >= 0
        )

    def row(self, space: int) -> list[int]:
        """The coefficients and the constant of a linear condition."""
        factors = dict(self.terms)
        return [*(factors.get((i,), 0) for i in range(space)), factors.get((), 0)]

    def form(self, space: int) -> exact.Array:
        """The symmetric M for which the polynomial is (x, 1)ᵀM(x, 1)."""
        half = exact.array(np.zeros((space + 1, space + 1), dtype=int))
        for term, factor in self.terms:
            half[(*term, space, space)[:2]] += Fraction(factor, 2)
        return np.asarray(half + half.T)

    def opposites(self) -> list["Condition"]:
        """The conditions of which one holds exactly when this one does not."""
        negated = tuple((term, -factor) for term, factor in self.terms)
        if self.relation == "=":
            return [Condition(self.terms, ">"), Condition(negated, ">")]
        return [Condition(negated, "≥" if self.relation == ">" else ">")]


Piece = tuple[Condition, ...]


def parse(description: str) -> ast.expr:
    """The description as a tree of comparisons. Raises ValueError."""
    require(
        len(description) <= LONGEST_DESCRIPTION,
        f"`set` is limited to {LONGEST_DESCRIPTION} characters",
    )
    words: list[str] = []
    for token in _TOKEN.findall(description.lower().translate(_SPELLINGS)):
        is_operand = re.fullmatch(r"x\d+|\d+\.?\d*|\.\d+", token, re.ASCII)
        require(is_operand or token in _SYMBOLS, f"`set` cannot hold `{token}`. {_EXAMPLE}")
        if token[0] in "x(" and words and words[-1][-1] in "0123456789.)":
            words.append("*")
        if not (words[-1:] == ["and"] and token == "and"):
            words.append(_SYMBOLS.get(token, token))
    try:
        tree = ast.parse(" ".join(words), mode="eval").body
    except SyntaxError:
        raise ValueError(f"`set` cannot be read. {_EXAMPLE}") from None
    comparisons = sum(len(node.ops) for node in ast.walk(tree) if isinstance(node, ast.Compare))
    require(comparisons <= MOST_COMPARISONS, f"`set` is limited to {MOST_COMPARISONS} comparisons")
    return tree


def pieces(node: ast.expr, space: int) -> list[Piece]:
    """Raises ValueError if the tree is no description of a set in this space."""
    match node:
        case ast.BoolOp(ast.Or(), values):
            return [piece for value in values for piece in pieces(value, space)]
        case ast.BoolOp(ast.And(), values):
            return _intersection([pieces(value, space) for value in values])
        case ast.Compare(left, operators, rest):
            sides = [_polynomial(side, space) for side in (left, *rest)]
            links = zip(pairwise(sides), operators, strict=True)
            return _intersection([_comparison(*pair, sign, space) for pair, sign in links])
    raise ValueError(f"each condition of `set` needs a comparison. {_EXAMPLE}")


def value_at(side: ast.expr, point: Point) -> Fraction:
    """One side of a comparison, at a point."""
    terms = _polynomial(side, len(point)).items()
    return Fraction(sum(math.prod((point[i] for i in term), start=c) for term, c in terms))


def _intersection(unions: list[list[Piece]]) -> list[Piece]:
    require(math.prod(map(len, unions)) <= MOST_PIECES, f"`set` is limited to {MOST_PIECES} cases")
    return [tuple(dict.fromkeys(sum(choice, ()))) for choice in product(*unions)]


def _comparison(left: Polynomial, right: Polynomial, sign: ast.cmpop, space: int) -> list[Piece]:
    if isinstance(sign, ast.Lt | ast.LtE):
        left, right = right, left
    is_equation = isinstance(sign, ast.Eq | ast.NotEq)
    relation: Relation = "=" if is_equation else ">" if isinstance(sign, ast.Lt | ast.Gt) else "≥"
    condition = Condition.of(_sum(left, right, -1), relation)
    cases = condition.opposites() if isinstance(sign, ast.NotEq) else [condition]
    return [piece for case in cases for piece in _without_disguise(case, space)]


def _without_disguise(condition: Condition, space: int) -> list[Piece]:
    """A sum of squares is 0 only where each square is, so comparing one with 0 is linear."""
    if condition.is_linear:
        return [(condition,)]
    form = condition.form(space)
    shape = exact.definiteness(form)
    if shape == "indefinite":
        return [(condition,)]
    reduced, pivots = exact.rref(form)
    zero = tuple(Condition.linear(row, "=") for row in reduced[: len(pivots)])
    if shape.startswith("positive") and condition.relation == "≥":
        return [()]
    if condition.relation != ">":
        return [zero]
    nonzero: list[Piece] = [(case,) for equation in zero for case in equation.opposites()]
    return nonzero if shape.startswith("positive") else []


def _sum(left: Polynomial, right: Polynomial, sign: int) -> Polynomial:
    return {term: left.get(term, 0) + sign * right.get(term, 0) for term in {*left, *right}}


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    result: dict[Monomial, Fraction | int] = defaultdict(int)
    for (first, a), (second, b) in product(left.items(), right.items()):
        require(len(first + second) <= 2, "`set` may multiply at most two coordinates together")
        result[tuple(sorted(first + second))] += a * b
    return result


def _polynomial(node: ast.expr, space: int) -> Polynomial:
    match node:
        case ast.Constant(int(whole)):
            return {(): whole}
        case ast.Constant(number):
            return {(): exact.number(number)}
        case ast.Name(name):
            index = int(name[1:])
            require(1 <= index <= space, f"`set` names `{name}`, but `space` is {space}")
            return {(index - 1,): 1}
        case ast.UnaryOp(sign, operand):
            return _sum({}, _polynomial(operand, space), -1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(base, ast.Pow(), power):
            is_square = isinstance(power, ast.Constant) and power.value == 2
            require(is_square, "the only power that `set` may hold is `^2`")
            factor = _polynomial(base, space)
            # Squares of squares of a number would grow without limit.
            require(any(factor) or isinstance(base, ast.Constant), "write that square as a number")
            return _product(factor, factor)
        case ast.BinOp(first, operator, second):
            left, right = _polynomial(first, space), _polynomial(second, space)
            if isinstance(operator, ast.Add | ast.Sub):
                return _sum(left, right, 1 if isinstance(operator, ast.Add) else -1)
            if isinstance(operator, ast.Div):
                require(not any(right) and right[()], "`set` may divide only by a nonzero number")
                right = {(): 1 / Fraction(right[()])}
            return _product(left, right)
    raise ValueError(f"`set` has no number where one is due. {_EXAMPLE}")
