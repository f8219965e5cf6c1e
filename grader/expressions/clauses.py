"""A condition as alternatives of comparisons, each in a form that rounding moves smoothly."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from grader.expressions import values
from grader.expressions.evaluation import Evaluation
from grader.expressions.expression import Expression
from grader.expressions.tree import Node, apply, constant

ORDERS = ("<", "<=", ">", ">=")
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_RECAST = ("eigenvalues", "inv")
_MOST_ALTERNATIVES = 64
_ZERO = constant(values.settled(0))


def filled(pattern: str, **pieces: Node) -> Node:
    tree = Expression.parse(pattern).tree
    return tree.rewritten(lambda node: pieces[node.value] if node.op == "name" else node)


def alternatives(node: Node) -> list[list[Node]]:
    """Lists of clauses. The condition holds when all in one list do."""
    return list(islice(_alternatives(node), _MOST_ALTERNATIVES))


def _alternatives(node: Node) -> Iterator[list[Node]]:
    first = node.args[0] if node.args else node
    if node.op == "and":
        for chosen in product(*map(alternatives, node.args)):
            yield [clause for clauses in chosen for clause in clauses]
    elif node.op == "or":
        for branch in node.args:
            yield from _alternatives(branch)
    elif node.op == "if":
        yield from _alternatives(apply("and", first, node.args[1]))
        yield from _alternatives(apply("and", apply("not", first), node.args[2]))
    elif node.op == "in" and node.args[1].op == "list" and node.args[1].args:
        yield from ([apply("==", first, item)] for item in node.args[1].args)
    elif node.op == "not" and first.op == "not":
        yield from _alternatives(first.args[0])
    elif node.op == "not" and first.op in ("and", "or"):
        opposites = (apply("not", each) for each in first.args)
        yield from _alternatives(apply("or" if first.op == "and" else "and", *opposites))
    elif node.op == "not" and first.op in ("==", "!="):
        yield [apply(_OPPOSITE[first.op], *first.args)]
    else:
        yield [node]


def forms(clause: Node, typed: Evaluation) -> Iterator[list[Node]]:
    """Alternatives that say the same as the clause, with `<` and `<=` for every order."""
    clause = _comparison(clause, typed, negated=False, of_some=False)
    if clause.op not in _OPPOSITE:
        yield [clause]
        return
    op, (left, right) = clause.op, clause.args
    if op in (">", ">=") or (op in ("==", "!=") and (_is_zero(left) or right.op in _RECAST)):
        op, left, right = op.replace(">", "<"), right, left
    if op == "<" and _is_zero(left) and right.op in ("norm", "abs") and not np.ndim(typed(right)):
        op, left, right = "!=", right, left
    inner = _measured(left)
    if op in ("==", "!=") and _is_zero(right):
        if inner.op == "det":
            values.square(typed(inner.args[0]))
            yield [filled(f"rank(X) {'<' if op == '==' else '=='} len(X)", X=inner.args[0])]
        else:
            yield [apply(op, inner, right)]
    elif op == "==" and left.op == "eigenvalues" and _has_repeats(typed(right)):
        yield _with_spectrum(left.args[0], right, typed)
    elif op == "==" and left.op == "inv" and np.ndim(typed(right)) == 2:
        # An inverse has a pole, across which a straight line says nothing.
        yield [filled("X @ Y == eye(len(X))", X=left.args[0], Y=right), clause]
    elif op in ("<", "<=") and inner is not left and not np.ndim(typed(right)):
        # A size has a corner at 0, where a straight line says nothing.
        yield [apply("==", inner, _ZERO), apply(op, _ZERO, right)]
        bound = filled("max(c, sqrt(abs(c)))" if _squares(left, inner) else "c", c=right)
        box = [filled(side, X=inner, c=bound) for side in ("X <= c", "-X <= c")]
        yield [*box, apply(op, left, right)]
    else:
        yield [apply(op, left, right)]


def _comparison(node: Node, typed: Evaluation, negated: bool, of_some: bool) -> Node:
    """Without `not`, `all`, `any` and `in`, where one comparison can stand for them."""
    if node.op == "not":
        return _comparison(node.args[0], typed, not negated, False)
    if node.op in ("all", "any") and node.args[0].op in _OPPOSITE:
        return _comparison(node.args[0], typed, negated, node.op == "any")
    if node.op == "in" and values.is_array(among := typed(node.args[1])) and among.size:
        member = typed(node.args[0])
        if values.is_numeric(member) and np.shape(member) == among.shape[1:]:
            apart = np.abs(values.as_floats(among) - values.as_floats(member))
            nearest = constant(int(apart.reshape(len(among), -1).max(axis=1).argmin()))
            node = apply("==", node.args[0], apply("index", node.args[1], nearest))
    if node.op not in _OPPOSITE:
        return apply("not", node) if negated else node
    op, (left, right) = _OPPOSITE[node.op] if negated else node.op, node.args
    if op in ORDERS and negated != of_some and np.ndim(typed(node)):
        return filled(f"{'min' if '<' in op else 'max'}(a - b) {op} 0", a=left, b=right)
    return apply(op, left, right)


def _is_zero(node: Node) -> bool:
    return node.is_number(0)


def _measured(node: Node) -> Node:
    """What this is a size of, which is 0 just when the size is. Else the node itself."""
    if node.op in ("norm", "abs") or (node.op in ("**", "^") and node.args[1].is_number(2)):
        return _measured(node.args[0])
    if node.op in ("sum", "max") and all(each.is_number(None) for each in node.args[1:]):
        return node if (inner := _measured(node.args[0])) is node.args[0] else inner
    return node


def _squares(size: Node, inner: Node) -> bool:
    return size is not inner and (size.op in ("**", "^") or _squares(size.args[0], inner))


def _has_repeats(roots: Any) -> bool:
    return values.is_numeric(roots) and len(np.unique(values.as_floats(roots))) < np.size(roots)


def _with_spectrum(matrix: Node, roots: Node, typed: Evaluation) -> list[Node]:
    """Rounding can make a repeated eigenvalue complex, but the traces of powers stay smooth."""
    powers = range(1, len(values.square(typed(matrix))) + 1)
    traces = (f"trace(matrix_power(X, {k})) == sum(t**{k})" for k in powers)
    patterns = ("len(t) == len(X)", "t == sort(t)", *traces)
    return [filled(pattern, X=matrix, t=roots) for pattern in patterns]
