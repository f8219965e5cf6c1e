"""A described set as a sheet prints it, and as a test of vectors that a student typed."""

import ast
from collections.abc import Iterable
from functools import partial

import numpy as np

from grader.generators import exact
from grader.generators import is_subspace as sets
from grader.marking.flats import Flat
from grader.marking.ranges import Ranges, is_small_and_whole, shown_rounding
from grader.marking.tolerance import Floats, allowance
from grader.model import numerals
from grader.model.problems import Tolerance
from grader.rubrics._rounding import as_meant

_RELATIONS = {
    ast.Eq: "=",
    ast.NotEq: r"\neq",
    ast.Lt: "<",
    ast.LtE: r"\le",
    ast.Gt: ">",
    ast.GtE: r"\ge",
}
_SUM, _PRODUCT, _ATOM = range(3)
_FLOAT_NOISE, _ORDINARY_SIZE = 1e-12, 10.0
_HUGE, _MOST_STEPS = 1000, 8


def conditions_tex(node: ast.expr, at: exact.Array | None = None) -> list[str]:
    """The description in TeX, cut before each outermost `and` or `or`, where a line may break.

    With `at`, each side is worked out at that point.
    """
    if isinstance(node, ast.Compare):
        first, *sides = (
            _term(side) if at is None else numerals.Numerals().tex(sets.value_at(side, list(at)))
            for side in (node.left, *node.comparators)
        )
        rest = zip(node.ops, sides, strict=True)
        return [first + "".join(f" {_RELATIONS[type(sign)]} {side}" for sign, side in rest)]
    assert isinstance(node, ast.BoolOp)
    word = r"\text{and}\ \ " if isinstance(node.op, ast.And) else r"\text{or}\ \ "
    first, *others = (_operand(value, at) for value in node.values)
    return [first, *(word + operand for operand in others)]


def _operand(node: ast.expr, at: exact.Array | None) -> str:
    text = r"\ \ ".join(conditions_tex(node, at))
    return f"({text})" if isinstance(node, ast.BoolOp) else f"{{{text}}}"


def _term(node: ast.expr, within: int = _SUM) -> str:
    """In brackets, if it binds less tightly than the place that it stands `within`."""
    match node:
        case ast.Name(name):
            return f"x_{{{int(name[1:])}}}"
        case ast.UnaryOp(sign, operand):
            text, binds = (
                ("-" if isinstance(sign, ast.USub) else "+") + _term(operand, _PRODUCT),
                _SUM,
            )
        case ast.BinOp(left, ast.Pow(), _):
            text, binds = f"{_term(left, _ATOM)}^2", _PRODUCT
        case ast.BinOp(left, ast.Div(), right):
            text, binds = rf"\frac{{{_term(left)}}}{{{_term(right)}}}", _PRODUCT
        case ast.BinOp(left, ast.Mult(), right):
            first = _term(left, _SUM if _is_negated(left) else _PRODUCT)
            second = _term(right, _PRODUCT)
            text = first + ("" if second[0] in "x(" else r" \cdot ") + second
            binds = _SUM if _is_negated(left) else _PRODUCT
        case ast.BinOp(left, sign, right):
            joint = " + " if isinstance(sign, ast.Add) else " - "
            text, binds = _term(left) + joint + _term(right, _PRODUCT), _SUM
        case _:
            return numerals.decimal(ast.literal_eval(node))
    return f"({text})" if binds < within else text


def _is_negated(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        node = node.left
    return isinstance(node, ast.UnaryOp)


def visible_rounding(vector: Floats, tolerance: Tolerance | None) -> Floats:
    """How far each entry may lie from what was meant. Small whole numbers are taken as exact."""
    if is_small_and_whole(vector):
        return np.zeros_like(vector)
    slack = Ranges.of_direction(vector, tolerance).within(shown_rounding(vector)).slack
    return np.asarray(slack + _FLOAT_NOISE * np.abs(vector).max())


def _within_reach(condition: sets.Condition, point: exact.Array, slack: Floats) -> bool:
    """Whether moving each entry by its slack could meet the condition, to first order."""
    slopes = 2 * condition.form(len(point))[:-1] @ np.append(point, 1)
    return bool(abs(condition.value(list(point))) < np.abs(slopes) @ exact.array(slack))


def member_near(S: sets.DescribedSet, vector: Floats, tolerance: Tolerance | None) -> Floats | None:
    """A member of the set within the tolerance of the vector.

    A strict inequality must hold as typed: its boundary is the trap that such a set is set for.
    """
    point = list(as_meant(vector))
    if point in S:
        return vector
    ranges = Ranges.of_direction(vector, tolerance)
    for piece in S.pieces:
        if not all(c.holds(point) for c in piece if c.relation == ">"):
            continue
        # Against a constant, a huge vector must not gain the room of its own last digits.
        is_huge = np.abs(vector).max() > _HUGE and any(0 in c.degrees for c in piece)
        room = ranges.within(allowance(_ORDINARY_SIZE, tolerance)) if is_huge else ranges
        if (member := room.search(partial(_member_in, piece, vector))) is not None:
            return member
    return None


def _member_in(
    piece: Iterable[sets.Condition], vector: Floats, low: Floats, high: Floats
) -> Floats | None:
    """Newton's method: each step meets the conditions to first order, inside the box."""
    forms = exact.floats([c.form(len(vector)) for c in piece])
    most = np.array([0.0 if c.relation == "=" else np.inf for c in piece])
    least = np.zeros_like(most)
    for x in (vector.clip(low, high), np.clip(0.0, low, high)):
        for _ in range(_MOST_STEPS):
            point = np.append(x, 1)
            values, noise = (
                forms @ point @ point,
                _FLOAT_NOISE * (abs(forms) @ abs(point) @ abs(point)),
            )
            if ((-noise <= values) & (values <= most + noise)).all():
                return x
            slopes = 2 * (forms @ point)[:, :-1]
            tangent = Flat.graph(slopes, values - slopes @ x)
            found = tangent.point_in(
                np.append(low, least), np.append(high, most), np.append(x, least)
            )
            if found is None:
                break
            x = found[: len(x)]
    return None


def doubt(S: sets.DescribedSet, member: Floats, tolerance: Tolerance | None) -> Floats:
    """How far each entry may lie from that of the member which was meant."""
    meant = member_near(S, member, tolerance)
    return visible_rounding(member, tolerance) + (0 if meant is None else np.abs(member - meant))


def surely_leaves(
    S: sets.DescribedSet, members: Floats, result: Floats, tolerance: Tolerance | None
) -> bool:
    """Whether a combination of independent members is outside the set, however all was rounded."""
    sizes = np.abs(members).max(axis=1, keepdims=True)
    weights = np.linalg.pinv((members / sizes).T) @ result
    inherited = np.array([doubt(S, member, tolerance) for member in members])
    slack = (
        visible_rounding(result, tolerance)
        + np.abs(weights) @ (inherited.reshape(members.shape) / sizes)
        + 2 * np.abs(result - weights @ (members / sizes))
    )
    point = as_meant(result)
    return bool(np.isfinite(slack).all()) and not any(
        all(c.holds(list(point)) or _within_reach(c, point, slack) for c in piece)
        for piece in S.pieces
    )
