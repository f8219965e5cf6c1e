"""The methods that rest on determinants and row reduction."""

from collections.abc import Iterator

import numpy as np

from grader.expressions import values
from grader.expressions.operators import multiply
from grader.expressions.solutions.board import Board, Method
from grader.expressions.tree import Node, apply
from grader.generators import exact
from grader.support.phrases import counted


def by_hand(board: Board, *nodes: Node) -> bool:
    return board.is_small(*nodes) and values.is_rational(*map(board.value, nodes))


def _reduction(board: Board, matrix: exact.Array, extra: int = 0) -> str:
    stages = exact.elimination(matrix, extra)
    if matrix.shape[1] > 5:
        stages = stages[:: len(stages) - 1 or 1]
    written = (board.f.augmented(each, extra) if extra else board.f.tex(each) for each in stages)
    return "$$" + r" \to ".join(written) + "$$"


def _cross_difference(board: Board, matrix: exact.Array) -> str:
    (a, b), (c, d) = ([board.f.paren(entry) for entry in row] for row in matrix)
    return rf"{a} \cdot {d} - {b} \cdot {c}"


def _determinant(board: Board, node: Node, label: str) -> Iterator[str]:
    matrix = board.value(node.args[0])
    if not by_hand(board, node.args[0]) or len(matrix) not in (2, 3):
        yield board.shown("The determinant is", node, label)
    elif len(matrix) == 2:
        yield board.shown("The determinant is", node, label, _cross_difference(board, matrix))
    else:
        minors = [exact.det(np.delete(matrix[1:], column, axis=1)) for column in range(3)]
        terms = [
            rf"{board.f.paren(a)} \cdot {board.f.paren(m)}"
            for a, m in zip(matrix[0], minors, strict=True)
        ]
        lead = "Expand along the first row, each entry times the determinant that it leaves:"
        yield board.shown(lead, node, label, "{} - {} + {}".format(*terms))


def _adjugate_form(board: Board, matrix: exact.Array) -> str:
    determinant = exact.det(matrix)
    adjugate = board.f.tex(multiply(exact.inverse(matrix), determinant))
    return rf"\frac{{1}}{{{board.f.tex(determinant)}}}{adjugate}"


def _two_by_two(board: Board, source: Node) -> str:
    matrix = board.value(source)
    determinant = board.equation(_cross_difference(board, matrix), board.f.tex(exact.det(matrix)))
    text = f"The determinant of ${board.symbols(source)}$ is ${determinant}$."
    if board.is_new("2×2 inverse"):
        return (
            f"{text} To invert the matrix, swap its diagonal entries, negate the other two, "
            "and divide by the determinant:"
        )
    return f"{text} So"


def _inverse(board: Board, node: Node, label: str) -> Iterator[str]:
    (source,) = node.args
    matrix = board.value(source)
    if not by_hand(board, source) or not 1 < len(matrix) <= 4:
        yield board.shown("The inverse is", node, label)
    elif len(matrix) == 2:
        yield board.shown(_two_by_two(board, source), node, label, _adjugate_form(board, matrix))
    else:
        yield f"Write the identity beside ${board.symbols(source)}$, and reduce the rows:"
        yield _reduction(board, np.hstack([matrix, exact.identity(len(matrix))]), len(matrix))
        yield board.shown("The right half is the inverse:", node, label)


def _solve(board: Board, node: Node, label: str) -> Iterator[str]:
    source, right = node.args
    matrix, target = map(board.value, node.args)
    is_square = matrix.shape[0] == matrix.shape[1]
    is_triangular = is_square and len(matrix) > 1 and not np.tril(matrix, -1).any()
    if is_triangular and target.ndim == 1 and board.is_small(source, right, node):
        yield from _back_substitution(board, node, label)
    elif not by_hand(board, source, right) or len(matrix) == 1:
        yield board.shown("Solving the system gives", node, label)
    elif matrix.shape == (2, 2):
        is_new = board.is_new_step(apply("inv", source))
        lead = _two_by_two(board, source) if is_new else "With the inverse found above,"
        yield board.shown(
            lead, node, label, f"{_adjugate_form(board, matrix)} {board.f.tex(target)}"
        )
    else:
        extra = values.columns(target).shape[1]
        sides = board.symbols(right), board.symbols(source)
        yield "Write ${}$ beside ${}$, and reduce the rows:".format(*sides)
        yield _reduction(board, np.column_stack([matrix, target]), extra)
        line = board.equation(label or board.symbols(node), board.result(node))
        yield f"The solution stands on the right: ${line}$."


def _back_substitution(board: Board, node: Node, label: str) -> Iterator[str]:
    (matrix, target), solution = map(board.value, node.args), board.value(node)
    stem = label if label and "_" not in label and "=" not in label else "z"
    unknowns = [f"{stem}_{{{index}}}" for index in range(1, len(matrix) + 1)]
    yield f"${board.symbols(node.args[0])}$ is triangular, so solve from the last row upwards:"
    for row in reversed(range(len(matrix))):
        equation = f"{board.f.linear(matrix[row], unknowns)} = {board.f.tex(target[row])}"
        found = f"{unknowns[row]} = {board.f.tex(solution[row])}"
        yield (
            f"$${equation}$$"
            if equation == found
            else rf"$${equation} \quad \Rightarrow \quad {found}$$"
        )
    yield f"So ${board.equation(label or board.symbols(node), board.f.row(solution))}$."


def _pivots(board: Board, source: Node) -> Iterator[str]:
    """The reduction of a matrix, once."""
    if by_hand(board, source) and board.is_new(f"rows of {board.symbols(source)}"):
        matrix = np.atleast_2d(board.value(source))
        if len(exact.elimination(matrix)) == 1:
            yield f"${board.symbols(source)}$ is in reduced echelon form already."
        else:
            yield f"Reduce the rows of ${board.symbols(source)}$:"
            yield _reduction(board, matrix)


def _rank(board: Board, node: Node, label: str) -> Iterator[str]:
    yield from _pivots(board, node.args[0])
    count = counted(int(board.value(node)), "pivot")
    yield board.shown(f"Its reduced echelon form has {count}, so", node, label)


def _rref(board: Board, node: Node, label: str) -> Iterator[str]:
    yield from _pivots(board, node.args[0])
    yield board.shown("The reduced echelon form is", node, label)


def _vectors(board: Board, node: Node, label: str, letter: str) -> str:
    """The columns of a basis, with the names by which later steps know them."""
    basis, label = board.value(node), board.call(node, label, letter)
    if basis.shape[1] > 6 or len(label) > 1:
        return f"the columns of ${label} = {board.written(basis)}$"
    columns = enumerate(basis.T, 1)
    return " and ".join(f"${label.lower()}_{k} = {board.f.row(column)}$" for k, column in columns)


def _null_space(board: Board, node: Node, label: str) -> Iterator[str]:
    (source,) = node.args
    basis, written = board.value(node), board.symbols(source)
    yield from _pivots(board, source)
    if not basis.size:
        yield f"Every column has a pivot, so the null space of ${written}$ holds only zero."
    elif basis.shape[1] == 1:
        yield (
            "One column has no pivot, so its unknown is free. Choose a value for it and solve for "
            f"the others: the null space of ${written}$ is spanned by "
            f"{_vectors(board, node, label, 'N')}."
        )
    else:
        yield (
            f"The unknowns of the {basis.shape[1]} columns without a pivot are free. Let each in "
            "turn be the only free one that is not zero, and solve for the rest. This gives a "
            f"basis of the null space of ${written}$: {_vectors(board, node, label, 'N')}."
        )


def _column_space(board: Board, node: Node, label: str) -> Iterator[str]:
    (given,) = node.args
    source = apply("T", given) if node.op == "row_space" else given
    basis = board.value(node)
    yield from _pivots(board, source)
    if not basis.size:
        yield "There is no pivot, so the basis is empty."
        return
    yield (
        f"The columns of ${board.symbols(source)}$ in which pivots arise are a basis of its "
        f"column space: {_vectors(board, node, label, 'C')}."
    )


METHODS: dict[str, Method] = {
    "det": _determinant,
    "inv": _inverse,
    "solve": _solve,
    "rank": _rank,
    "rref": _rref,
    "null_space": _null_space,
    "column_space": _column_space,
    "row_space": _column_space,
}
