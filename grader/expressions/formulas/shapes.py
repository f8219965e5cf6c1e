"""Gives every piece of a formula its shape, or says which two do not fit."""

from grader.expressions import values
from grader.expressions.errors import ExpressionError
from grader.expressions.formulas import products
from grader.expressions.formulas.grammar import ENTRYWISE
from grader.expressions.formulas.sizes import UNKNOWN, SizedPiece, Sizes, size_node
from grader.expressions.formulas.symbols import (
    LARGEST_SIZE,
    NUMBER,
    ONE,
    Shape,
    Symbol,
    size_letters,
)
from grader.expressions.tree import Node, apply, constant

_ON_EVERY_ENTRY = ("sqrt", "exp", "log", "sin", "cos", "sign", "negate")


class Shaper:
    """Vectors are columns. `as_numpy` takes them as NumPy does: `.T` leaves them as they are."""

    def __init__(self, symbols: tuple[Symbol, ...], as_numpy: bool = False) -> None:
        self._letters = size_letters(symbols)
        self._shapes = dict.fromkeys(self._letters, NUMBER) | {s.name: s.shape for s in symbols}
        self._as_numpy, self._sizes = as_numpy, Sizes()

    def shaped(self, tree: Node, expected: Shape | None) -> SizedPiece:
        """The tree in the evaluator's terms. Raises ExpressionError."""
        if expected and expected.axes and tree.is_number(0):
            return SizedPiece(
                apply("zeros", *(size_node(s) for s in expected if s != ONE)), expected
            )
        piece = self._piece(tree)
        if expected:
            self._sizes.agree(piece.shape, expected)
        return SizedPiece(piece.tree.rewritten(self._sized), self._sizes.shape(piece.shape))

    def _sized(self, node: Node) -> Node:
        if node.op != UNKNOWN:
            return node
        if not self._sizes.size(node.value).isalnum():
            in_use = {size for shape in self._shapes.values() for size in shape} - {ONE}
            if len(in_use) != 1:
                raise ExpressionError("Nothing shows the size of the identity. Write it as `I_n`.")
            self._sizes.agree([node.value], list(in_use))
        return size_node(self._sizes.size(node.value))

    def _piece(self, node: Node) -> SizedPiece:
        match node.op:
            case "name":
                return SizedPiece(node, self._shapes[node.value])
            case "constant" if values.is_numeric(node.value) and all(values.shape(node.value)):
                return SizedPiece(node, Shape(*map(str, values.shape(node.value))))
            case "chain" | "*" | "@" | "inner" | "/":
                factors, joints = products.chained(node)
                return products.product(self._sizes, list(map(self._piece, factors)), joints)
            case "eye" | "ones" | "zeros":
                return self._filled(node)
            case "index":
                return self._entry(node)
            case "norm" | "bars" if node.args:
                return self._norm(node)
        args = [self._piece(each) for each in node.args if not each.is_number(None)]
        if node.op == "list" and args:
            return self._listed(args)
        if len(args) == 1 and (piece := self._of_one(node.op, *args)):
            return piece
        is_plain = (
            node.op not in ("min", "max") or len(args) < 2 or not node.args[1].is_number(None)
        )
        if len(args) == 2 and is_plain and (piece := self._of_two(node.op, *args)):
            return piece
        raise ExpressionError(
            f"`{node.place.words or node.op}` cannot be used so in a formula.", node.place
        )

    def _norm(self, node: Node) -> SizedPiece:
        tree, shape = inside = self._piece(node.args[0])
        orders = [each for each in node.args[1:] if not each.is_number(None)]
        if not shape.axes:
            return SizedPiece(apply("abs", tree), NUMBER)
        if shape.axes == 2 and node.op == "bars":
            self._sizes.require_square(inside, "a determinant")
            return SizedPiece(apply("det", tree), NUMBER)
        if shape.axes == 2 and all(order.is_number("fro") for order in orders):
            return SizedPiece(apply("norm", tree, constant("fro")), NUMBER)
        if shape.axes == 1 and all(
            order.is_number(2) or order.is_number("fro") for order in orders
        ):
            return SizedPiece(apply("norm", tree), NUMBER)
        if shape.axes == 1 and orders[0].is_number(1):
            return SizedPiece(apply("norm", tree, orders[0]), NUMBER)
        reason = "A formula has the norms 1 and 2 of a vector, and the Frobenius norm of a matrix."
        raise ExpressionError(reason, node.place)

    def _of_one(self, op: str, piece: SizedPiece) -> SizedPiece | None:
        tree, shape = piece
        length = shape.cols if shape.is_row else shape.rows
        match op:
            case "array":
                return piece
            case "T":
                is_unchanged = not shape.axes or (self._as_numpy and shape.axes == 1)
                return piece if is_unchanged else piece.turned
            case "abs":
                return SizedPiece(Node(op, (tree,), "entrywise" if shape.axes else None), shape)
            case "inv":
                return products.inverse(self._sizes, piece)
            case "pinv":
                return products.pseudo_inverse(self._sizes, piece)
            case "det" | "trace":
                self._sizes.require_square(piece, "a trace" if op == "trace" else "a determinant")
                return SizedPiece(apply(op, tree), NUMBER) if shape.axes else piece
            case "sum" | "mean" | "min" | "max":
                return SizedPiece(apply(op, tree), NUMBER)
            case "diag" if shape.axes == 2:
                self._sizes.require_square(piece, "a diagonal")
                return SizedPiece(apply(op, tree), Shape(length))
            case "projector" if shape.axes:
                inverse = products.pseudo_inverse(self._sizes, piece)
                return products.times(self._sizes, piece, inverse)
            case "diag" if shape.axes:
                return SizedPiece(apply(op, tree), Shape(length, length))
            case "len" if shape.axes:
                return SizedPiece(size_node(length), NUMBER)
        return SizedPiece(apply(op, tree), shape) if op in _ON_EVERY_ENTRY else None

    def _of_two(self, op: str, left: SizedPiece, right: SizedPiece) -> SizedPiece | None:
        sizes = self._sizes
        match op:
            case "+" | "-":
                return self._sum(op, left, right)
            case "**" | "^" | "matrix_power":
                return self._power(op, left, right)
            case "solve":
                return products.times(sizes, products.inverse(sizes, left), right)
            case "lstsq":
                return products.times(sizes, products.pseudo_inverse(sizes, left), right)
            case "outer" if left.shape.is_column and right.shape.axes == 1:
                return products.times(sizes, left, right if right.shape.is_row else right.turned)
            case "min" | "max" if not (left.shape.axes or right.shape.axes):
                return SizedPiece(apply(op, left.tree, right.tree), NUMBER)
        return None

    def _sum(self, op: str, left: SizedPiece, right: SizedPiece) -> SizedPiece:
        axes = {left.shape.axes, right.shape.axes}
        if self._as_numpy and axes == {0, 1} and left.shape.cols == right.shape.cols:
            left, right = self._spread(left, right.shape), self._spread(right, left.shape)
        if not self._sizes.agree(left.shape, right.shape):
            ending = f"so they cannot be {'added' if op == '+' else 'subtracted'}."
            advice = " Multiply the number by I." if axes == {0, 2} else ""
            raise self._sizes.misfit(ending + advice, left, right)
        return SizedPiece(apply(op, left.tree, right.tree), left.shape)

    def _spread(self, piece: SizedPiece, shape: Shape) -> SizedPiece:
        """A number beside a vector, which NumPy adds to every entry."""
        if piece.shape.axes:
            return piece
        ones = SizedPiece(apply("ones", size_node(shape.rows)), shape)
        return ones if piece.tree.is_number(1) else products.times(self._sizes, piece, ones)

    def _power(self, op: str, base: SizedPiece, exponent: SizedPiece) -> SizedPiece:
        """`**` works on each entry. So does `^`, but for a square matrix."""
        power = exponent.tree
        if exponent.shape.axes:
            raise self._sizes.misfit("but an exponent is a number.", exponent)
        if base.tree.op == "exp" and base.tree.args[0].is_number(1):
            return SizedPiece(apply("exp", power), NUMBER)
        if power.is_number(-1) or (power.op == "negate" and power.args[0].is_number(1)):
            return products.inverse(self._sizes, base)
        if base.shape.axes < 2:
            return SizedPiece(apply("**", base.tree, power), base.shape)
        if power.is_number(2) and (op == "**" or not self._sizes.is_square(base)):
            return products.times(self._sizes, base, base, ENTRYWISE)
        if op == "**":
            raise self._sizes.misfit("so write `matrix_power` for its powers.", base)
        self._sizes.require_square(base, "powers")
        return SizedPiece(apply("matrix_power", base.tree, power), base.shape)

    def _filled(self, node: Node) -> SizedPiece:
        given = node.args[0].args if node.args and node.args[0].op == "list" else node.args
        trees = [self._piece(size).tree for size in given if not size.is_number(None)]
        for tree in trees:
            is_letter = tree.op == "name" and tree.value in self._letters
            if len(trees) > 2 or not (
                is_letter or any(map(tree.is_number, range(2, LARGEST_SIZE + 1)))
            ):
                raise ExpressionError(f"`{node.op}` needs a size, such as n or 3.", node.place)
        sizes = [str(tree.value) for tree in trees] or [self._sizes.unknown()]
        if node.op == "eye":
            return SizedPiece(apply("eye", size_node(sizes[0])), Shape(sizes[0], sizes[0]))
        return SizedPiece(apply(node.op, *map(size_node, sizes)), Shape(*sizes))

    def _entry(self, node: Node) -> SizedPiece:
        subject, *indices = node.args
        whole = self._piece(subject.args[0] if subject.op == "shape" and subject.args else subject)
        sizes = [size for size in whole.shape if size != ONE]
        places = [int(i.value) for i in indices if values.is_whole(i.value) and i.value >= 0]
        if subject.op == "lstsq" and places == [0] and not whole.shape.rows.isdigit():
            return whole  # NumPy returns the solution first
        if subject.op == "shape" and len(places) == 1 and places[0] < len(sizes):
            return SizedPiece(size_node(sizes[places[0]]), NUMBER)
        limits = [int(size) if size.isdigit() else 2 for size in sizes]
        if not len(places) == len(indices) == len(sizes) or any(map(int.__ge__, places, limits)):
            raise self._sizes.misfit("which has no such entry.", whole)
        return SizedPiece(apply("index", whole.tree, *indices), NUMBER)

    def _listed(self, items: list[SizedPiece]) -> SizedPiece:
        first = items[0]
        for item in items:
            is_entries = not item.shape.axes or item.tree.op == "list"
            if not is_entries or item.shape != first.shape or item.shape.axes == 2:
                raise self._sizes.misfit("but a list holds numbers, or rows of one length.", item)
        tree = apply("list", *(item.tree for item in items))
        return (
            first if len(items) == 1 else SizedPiece(tree, Shape(str(len(items)), first.shape.rows))
        )
