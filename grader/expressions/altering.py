"""The usual slips, found by altering a key's expression in one place."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from grader.expressions import values
from grader.expressions.pieces import as_text
from grader.expressions.tree import Node, apply, constant
from grader.expressions.writing import Writer

NEARLY_RIGHT = 0.5
_TWO = constant(Fraction(2))

T = TypeVar("T")


class Slip(NamedTuple):
    name: str
    tree: Node
    lesson: str
    credit: float = 0.0


class Alterations:
    """A lesson names a piece of the key only if it is short and made of `public` names."""

    def __init__(
        self, key: Node, writer: Writer, axes: Callable[[Node], int | None], public: Collection[str]
    ) -> None:
        self.key, self.writer, self.axes, self.public = key, writer, axes, public
        self._squared = {node.args[0] for node in key.walk() if _is_square(node)}

    def __iter__(self) -> Iterator[Slip]:
        for node in reversed(list(self.key.walk())):
            if self.axes(node) is not None and node.names:
                for slip in self._at(node):
                    yield slip._replace(tree=self.key.replacing(node, slip.tree))

    def _called(self, node: Node, otherwise: str, form: str = "{}") -> str:
        is_short = node is not self.key and len(list(node.walk())) <= 5
        if not (is_short and node.names and node.names <= set(self.public)):
            return otherwise
        text = as_text(self.writer(node))
        return otherwise if "\n" in text else form.format(text)

    def _at(self, node: Node) -> Iterable[Slip]:
        match node.op:
            case "+" | "-":
                return self._in_sum(node)
            case "*" | "/":
                return self._in_scaling(node)
            case "@" | "inner" | "outer" | "T":
                return self._in_product(node)
            case "inv" | "solve" | "pinv" | "lstsq" | "projector":
                return self._in_inverse(node)
        return self._in_function(node)

    def _in_sum(self, node: Node) -> Iterator[Slip]:
        left, right = node.args
        term = self._called(right, "A term", "The term {}")
        due, other = ("added", "-") if node.op == "+" else ("subtracted", "+")
        if node.op == "-":
            lesson = "You subtracted in the other order, which changes the sign of the difference."
            yield Slip("difference_reversed", apply("-", right, left), lesson, NEARLY_RIGHT)
        yield Slip(
            "wrong_sign", apply(other, left, right), f"{term} has the wrong sign: it is {due}."
        )
        for kept, lost in (
            (left, right),
            (apply("negate", right) if other == "+" else right, left),
        ):
            term = self._called(lost, "A term", "The term {}")
            yield Slip("term_left_out", kept, f"{term} is missing. Check that every term is there.")

    def _in_scaling(self, node: Node) -> Iterator[Slip]:
        left, right = node.args
        extra = "A factor of 2 is left over. Look for a 2 that cancels, or a ½ that was lost."
        if node.op == "/":
            if right.is_number(2):
                yield Slip("factor_two_kept", left, extra, NEARLY_RIGHT)
            else:
                divisor = self._called(right, "A division is missing", "You did not divide by {}")
                yield Slip("not_divided", left, f"{divisor}, so the result has the wrong scale.")
            return
        for factor, rest in ((left, right), (right, left)):
            number = None if factor.names else self.writer.value(factor)
            if isinstance(number, Fraction) and abs(number) in (2, Fraction(1, 2)):
                signed = rest if number > 0 else apply("negate", rest)
                if abs(number) == 2:
                    lesson = "A factor of 2 is missing."
                    yield Slip("factor_two_missing", signed, lesson, NEARLY_RIGHT)
                else:
                    yield Slip("factor_two_kept", signed, extra, NEARLY_RIGHT)
            elif (
                factor.names and self.axes(factor) == 0 and (factor.op == "name" or self.axes(rest))
            ):
                called = self._called(factor, "A factor", "The factor {}")
                lesson = f"{called} is missing, so a term has the wrong scale."
                yield Slip("factor_left_out", rest, lesson)

    def _in_product(self, node: Node) -> Iterator[Slip]:
        if node.op == "T":
            if self.axes(node) == 2:
                called = self._called(node.args[0], "a matrix")
                lesson = f"You used {called} where its transpose is due, so rows stood for columns."
                yield Slip("transpose_left_out", node.args[0], lesson)
            return
        left, right = node.args
        axes = self.axes(left), self.axes(right)
        if node.op == "outer":
            lesson = (
                "A row times a column is a number. Here a column times a row, a matrix, is due."
            )
            yield Slip("inner_for_outer", apply("inner", right, left), lesson)
        elif axes == (1, 1) and self._is_same(left, right):
            lesson = "You took a root: a vector's inner product with itself is its squared length."
            yield Slip(
                "norm_for_square", apply("norm", right, constant(None)), lesson, NEARLY_RIGHT
            )
        elif axes == (2, 2) and self._is_same(left, right) and left.op != right.op:
            wanted, used = ("columns", "rows") if left.op == "T" else ("rows", "columns")
            product = self._called(node, "This product")
            lesson = f"{product} holds the inner products of the {wanted}; you used the {used}."
            yield Slip("gram_reversed", apply("@", right, left), lesson)
        elif axes == (2, 2):
            lesson = "You multiplied two matrices in the other order, and their order matters."
            yield Slip("product_reversed", apply("@", right, left), lesson)
            if self.writer.axes(node) and self._has_shape_of(left, right):
                lesson = "You multiplied entry by entry. A matrix product takes rows times columns."
                yield Slip("product_entrywise", apply("*", left, right), lesson)
        elif axes == (2, 1) and right.op in ("+", "-"):
            matrix, rest = left, right
            if left.op == "*" and self.axes(left.args[0]) == 0:
                matrix, rest = left.args[1], left.with_args(left.args[0], right)
            if matrix.op == "T":
                called = self._called(matrix, "A transposed matrix", "The factor {}")
                yield Slip("transpose_left_out", rest, f"{called} is missing before the bracket.")

    def _has_shape_of(self, left: Node, right: Node) -> bool:
        return values.shape(self.writer.value(left)) == values.shape(self.writer.value(right))

    def _is_same(self, left: Node, right: Node) -> bool:
        """Whether they are one thing, but for a transpose."""
        first, second = (node.args[0] if node.op == "T" else node for node in (left, right))
        return self.writer(first) == self.writer(second)

    def _in_inverse(self, node: Node) -> Iterator[Slip]:
        matrix, *target = node.args
        called = self._called(matrix, "the matrix")

        def applied(operator: Node) -> Node:
            return apply("@", operator, *target) if target else operator

        if node.op in ("pinv", "lstsq", "projector"):
            turned = apply("T", matrix)
            tree = apply("@", matrix, turned) if node.op == "projector" else applied(turned)
            lesson = (
                f"The transpose undoes {called} only if its columns are orthonormal. "
                "The inverse of the Gram matrix is missing."
            )
            yield Slip("rhs_as_solution" if target else "inverse_left_out", tree, lesson)
            return
        lesson = f"You used {called} itself, where its inverse is due."
        yield Slip("inverse_left_out", applied(matrix), lesson)
        if target:
            lesson = "This is the right-hand side of a system. You still have to solve it."
            yield Slip("rhs_as_solution", target[0], lesson)
        if self.writer.axes(node):  # slips of arithmetic, which a formula cannot show
            lesson = f"In inverting {called} you did not divide by its determinant."
            scaled = apply("*", apply("det", matrix), node)
            yield Slip("inverse_without_determinant", scaled, lesson, NEARLY_RIGHT)
            lesson = f"You inverted {called} entry by entry. Times its inverse, it must give I."
            yield Slip(
                "inverse_entrywise", applied(apply("/", constant(Fraction(1)), matrix)), lesson
            )

    def _in_function(self, node: Node) -> Iterator[Slip]:
        inside = node.args[0] if node.args else node
        if _is_square(node) and inside.op == "norm":
            lesson = "You used a length where its square is due, so take no root."
            yield Slip("norm_for_square", inside, lesson, NEARLY_RIGHT)
        elif node.op in ("norm", "sqrt", "singular_values") and node not in self._squared:
            lesson = "You used a square where its root is due. Take the square root."
            yield Slip("square_for_norm", apply("**", node, _TWO), lesson, NEARLY_RIGHT)
        elif node.op == "negate":
            yield Slip("wrong_sign", inside, "A minus sign was lost.")
        elif node.op == "mean":
            lesson = "This uses the sum. Divide it by the number of entries to get the mean."
            yield Slip("not_divided", apply("sum", *node.args), lesson)
        elif node.op == "matrix_power":
            lesson = "You raised each entry. A power of a matrix is a product of matrices."
            yield Slip("square_entrywise", apply("**", *node.args), lesson)
        elif node.op == "orthonormal":
            lesson = "These are orthogonal, but each still has to be divided by its length."
            yield Slip("not_normalised", apply("gram_schmidt", inside), lesson, NEARLY_RIGHT)
        elif node.op == "eigenvalues":
            lesson = "The diagonal holds the eigenvalues only if the matrix is triangular."
            yield Slip("judged_by_diagonal", apply("sort", apply("diag", inside)), lesson)


def _is_square(node: Node) -> bool:
    return node.op in ("**", "^") and node.args[1].is_number(2)


def opposite(key: Node) -> Slip:
    lesson = "This is minus the answer. Follow the signs through your work."
    return Slip("wrong_sign", apply("negate", key), lesson)


def telling(
    found: Sequence[tuple[Slip, T]],
    last_resorts: Iterable[tuple[Slip, T]],
    taken: Sequence[T],
    same: Callable[[T, T], bool],
) -> list[tuple[Slip, T]]:
    """The slips that alone explain their values, none of which is `taken`."""
    kept: list[tuple[Slip, T]] = []
    for slip, value in found:
        rivals = (other for rival, other in found if rival.lesson != slip.lesson)
        if not any(same(value, other) for other in (*taken, *(v for _, v in kept), *rivals)):
            kept.append((slip, value))
    explained = [*taken, *(value for _, value in found)]
    return kept + [pair for pair in last_resorts if not any(same(pair[1], v) for v in explained)]
