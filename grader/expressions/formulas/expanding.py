"""A key such as xᵀAx with the variant's numbers for A, multiplied out as a student would."""

import math
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from grader.expressions import values
from grader.expressions.formulas import points
from grader.expressions.formulas.reading import Reading
from grader.expressions.formulas.symbols import ONE, Symbol
from grader.expressions.tree import Node, apply, constant, name
from grader.generators import exact

_MOST_VARIABLES, _SPARE_POINTS = 4, 4


def _variables(symbols: tuple[Symbol, ...]) -> list[Node] | None:
    found: list[Node] = []
    for symbol in symbols:
        rows, cols = symbol.shape
        if cols != ONE or not rows.isdigit() or "unit" in symbol.properties:
            return None
        entries = (
            apply("index", name(symbol.name), constant(Fraction(i))) for i in range(int(rows))
        )
        found += [name(symbol.name)] if rows == ONE else entries
    return found if len(found) <= _MOST_VARIABLES else None


def expanded(key: Reading) -> Node | None:
    """The key as polynomials, if it holds an array of numbers and has a degree of at most 2."""
    has_array = any(values.is_array(node.value) for node in key.tree.walk())
    variables = _variables(key.symbols)
    if not (has_array and variables and key.sizes and key.sizes.cols == ONE):
        return None
    terms = [t for degree in (2, 1, 0) for t in combinations_with_replacement(variables, degree)]
    indices = range(len(terms) + _SPARE_POINTS)
    results = [key.value(index) for index in indices]
    if not values.is_rational(*results):
        return None
    evaluations = [key.evaluation(points.point(key.symbols, index)) for index in indices]
    table = exact.array([[math.prod(map(at, term)) for term in terms] for at in evaluations])
    coefficients = exact.solve(table, np.array(results, dtype=object).reshape(len(results), -1))
    if coefficients is None:
        return None
    sums = [_polynomial(column, terms) for column in coefficients.T]
    return apply("list", *sums) if key.sizes.axes else sums[0]


def _polynomial(coefficients: exact.Array, terms: list[tuple[Node, ...]]) -> Node:
    total = constant(Fraction(0))
    for coefficient, factors in zip(coefficients, terms, strict=True):
        if len(factors) == 2 and factors[0] is factors[1]:
            factors = (apply("**", factors[0], constant(Fraction(2))),)
        term = constant(coefficient)
        for factor in factors:
            term = apply("*", term, factor)
        total = apply("+", total, term)
    return total


def tidied(node: Node) -> Node:
    """Without the `1 x`, `0 x` and `+ -3 x` that drawn coefficients leave."""
    if node.op == "constant" and values.is_numeric(node.value) and not values.is_array(node.value):
        return apply("negate", constant(-node.value)) if node.value < 0 else node
    if node.op not in ("*", "+", "-"):
        return node
    left, right = node.args
    if node.op == "*":
        if left.op == "negate":
            return apply("negate", tidied(node.with_args(left.args[0], right)))
        return right if left.is_number(1) else node
    if right.op == "negate":
        return tidied(apply("+" if node.op == "-" else "-", left, right.args[0]))
    if _vanishes(right):
        return left
    if _vanishes(left):
        return right if node.op == "+" else apply("negate", right)
    return node


def _vanishes(node: Node) -> bool:
    return node.is_number(0) or (node.op == "*" and _vanishes(node.args[0]))
