"""What a run of factors means, which their shapes decide."""

from fractions import Fraction

from grader.answers import Unreadable
from grader.expressions.formulas.grammar import ENTRYWISE, ENTRYWISE_IF_ALIKE, TOUCHING
from grader.expressions.formulas.sizes import SizedPiece, Sizes
from grader.expressions.formulas.symbols import ONE, Shape
from grader.expressions.tree import Node, apply, constant

_JOINTS = {"*": ENTRYWISE, "inner": "@"}  # an author's `*` is NumPy's


def chained(node: Node) -> tuple[list[Node], list[str]]:
    """A product's factors and the signs between them, however it was parsed."""
    if node.op == "chain":
        return list(node.args), list(node.value)
    left, right = node.args
    joint = _JOINTS.get(node.op, node.op)
    factors, joints = chained(left) if left.op in ("*", "@") and joint == "@" else ([left], [])
    return [*factors, right], [*joints, joint]


def product(sizes: Sizes, factors: list[SizedPiece], joints: list[str]) -> SizedPiece:
    """After `/`, the divisor is the shortest run of factors that makes a number."""
    if "\\" in joints:
        at = joints.index("\\") + 1
        inverse = pseudo_inverse(sizes, product(sizes, factors[:at], joints[: at - 1]))
        return product(sizes, [inverse, *factors[at:]], ["@", *joints[at:]])
    if "/" not in joints:
        return _run(sizes, factors, joints)
    at = joints.index("/") + 1
    top, rest, after = _run(sizes, factors[:at], joints[: at - 1]), factors[at:], joints[at:]
    for count in range(1, [*after, "/"].index("/") + 2):
        bottom = _run(sizes, rest[:count], after[: count - 1])
        if not bottom.shape.axes:
            if count == 1 and after[:1] == [TOUCHING]:
                _refuse_two_readings(top, bottom, rest[1])
            quotient = SizedPiece(apply("/", top.tree, bottom.tree), top.shape)
            return product(sizes, [quotient, *rest[count:]], after[count - 1 :])
    raise sizes.misfit("and only a number can divide. For a matrix, use its inverse.", bottom)


def _refuse_two_readings(top: SizedPiece, bottom: SizedPiece, following: SizedPiece) -> None:
    is_bare = bottom.tree.op in ("name", "constant")
    if is_bare and following.tree.op == "name" and not following.shape.axes:
        above, below, letter = top.text, bottom.text, following.text
        raise Unreadable(
            f"This may divide by {below} alone or by {below}{letter}. "
            f"Write ({above}/{below}){letter} or {above}/({below}{letter})."
        )


def _run(sizes: Sizes, factors: list[SizedPiece], joints: list[str]) -> SizedPiece:
    """A row starts a group of its own where it cannot multiply what stands before it."""
    waiting: list[SizedPiece] = []
    result, is_turned = factors[0], False
    for joint, factor in zip(joints, factors[1:], strict=True):
        if factor.shape.is_row and result.shape.cols != ONE and joint != ENTRYWISE:
            waiting.append(result)
            result = factor
            continue
        if joint in ("@", "·") and result.shape.is_column and factor.shape.rows != ONE:
            result, is_turned = _as_row(result), True
        result = times(sizes, result, factor, joint)
        while waiting and not result.shape.axes:
            result = times(sizes, waiting.pop(), result)
        is_turned = is_turned and result.shape.is_row
    if waiting:
        raise sizes.misfit("so they cannot be multiplied.", waiting[-1], result)
    return result.turned if is_turned else result


def _as_row(column: SizedPiece) -> SizedPiece:
    """2xᵀ, not (2x)ᵀ."""
    tree = column.tree
    if (
        tree.op == "*"
        and tree.value is None
        and tree.args[0].op == "constant"
        and tree.args[1].op == "name"
    ):
        return SizedPiece(
            tree.with_args(tree.args[0], apply("T", tree.args[1])), column.shape.turned
        )
    return column.turned


def times(sizes: Sizes, left: SizedPiece, right: SizedPiece, joint: str = "@") -> SizedPiece:
    trees = left.tree, right.tree
    if not (left.shape.axes and right.shape.axes):
        return SizedPiece(apply("*", *trees), left.shape if left.shape.axes else right.shape)
    may_be_entrywise = joint in (ENTRYWISE, ENTRYWISE_IF_ALIKE) or (
        joint == "*" and left.shape.is_column
    )
    if may_be_entrywise and sizes.shape(left.shape) == sizes.shape(right.shape):
        return SizedPiece(Node("*", trees, "entrywise"), left.shape)
    if joint == ENTRYWISE:
        ending = "so they cannot be multiplied entry by entry. `@` is the matrix product."
        raise sizes.misfit(ending, left, right)
    if not sizes.agree([left.shape.cols], [right.shape.rows]):
        raise sizes.misfit("so they cannot be multiplied in this order.", left, right)
    shape = Shape(left.shape.rows, right.shape.cols)
    op = "outer" if left.shape.is_column else "@" if shape.axes else "inner"
    return SizedPiece(apply(op, *trees), shape)


def inverse(sizes: Sizes, piece: SizedPiece) -> SizedPiece:
    sizes.require_square(piece, "an inverse")
    if piece.shape.axes:
        return SizedPiece(apply("inv", piece.tree), piece.shape)
    return SizedPiece(apply("**", piece.tree, constant(Fraction(-1))), piece.shape)


def pseudo_inverse(sizes: Sizes, piece: SizedPiece) -> SizedPiece:
    if piece.shape.axes == 2:
        return SizedPiece(apply("pinv", piece.tree), piece.shape.turned)
    if not piece.shape.axes:
        return inverse(sizes, piece)
    square = apply("**", apply("norm", piece.tree), constant(Fraction(2)))
    return SizedPiece(apply("/", piece.turned.tree, square), piece.shape.turned)
