"""How each function is worked by hand. A method writes the paragraphs of one step."""

from collections.abc import Iterator

import numpy as np

from grader.expressions import values
from grader.expressions.operators import matmul
from grader.expressions.pieces import written_value
from grader.expressions.roots import square_root
from grader.expressions.solutions import reducing, spectral
from grader.expressions.solutions.board import Board, Method, is_squared_norm
from grader.expressions.tree import Node, apply
from grader.generators import exact

# Steps that need a sentence, and no working.
_LEADS = {
    "sign": "Keep only the signs:",
    "abs": "Drop the signs:",
    "min": "Take the smallest:",
    "max": "Take the largest:",
    "argmin": "Find the place of the smallest, counting from 0:",
    "argmax": "Find the place of the largest, counting from 0:",
    "std": "Average the squared distances from the mean, and take the root:",
    "matrix_power": "Multiply the matrix by itself:",
    "hstack": "Put the pieces side by side:",
    "column_stack": "Put the pieces side by side:",
    "vstack": "Put the pieces one above another:",
}
# These have no sign in mathematics, so the result gets a letter.
_UNWRITTEN = {
    "primitive": "Scale {} to the smallest whole numbers:",
    "sort": "Put the entries of {} in order:",
    "degrees": "In degrees, {} is",
    "round": "Round {}:",
    "denominator": "The least common denominator of {} is",
    "triu": "Keep the upper triangle of {}:",
    "tril": "Keep the lower triangle of {}:",
    "vander": "Each column holds a power of the entries of {}:",
    "where": "Choose each entry by whether {}:",
}
_ORDERINGS = ("<", "<=", ">", ">=")


def _product(board: Board, node: Node, label: str) -> Iterator[str]:
    left, right = node.args
    f, first, second = board.f, board.value(left), board.value(right)
    if board.axes(node) == 0:
        is_square = board.symbols(left) == board.symbols(right)
        terms = f.squares(second) if is_square else f.dot(first, second)
        if is_square:
            lead = "Add the squares of the entries:" if board.is_new("squares") else "Likewise,"
        else:
            lead = "Multiply matching entries and add:" if board.is_new("dot") else "Likewise,"
        yield board.shown(lead, node, label, terms if board.is_small(left, right) else "")
        return
    product, rows, other = board.symbols(node), board.symbols(left), board.symbols(right)
    if board.axes(left) == 1:
        rows, other, first, second = other, rows, second.T, first
        topic = "columns"
    elif left.op == "T":
        rows = board.symbols(left.args[0])
        topic = "gram" if rows == other else "columns" if second.ndim == 1 else "matrices"
    elif right.op == "T" and second.ndim == 2 and board.symbols(right.args[0]) == rows:
        topic = "gram of rows"
    else:
        topic = "rows" if second.ndim == 1 else "matrices"
    lead = {
        "gram": f"Each entry of ${product}$ is the inner product of two columns of ${rows}$.",
        "gram of rows": f"Each entry of ${product}$ is the inner product of two rows of ${rows}$.",
        "columns": f"Each entry of ${product}$ is the inner product of a column of ${rows}$ "
        f"with ${other}$.",
        "rows": f"Each entry of ${product}$ is a row of ${rows}$ times ${other}$.",
        "matrices": f"For ${product}$, multiply rows by columns.",
    }[topic]
    if not board.is_new(topic):
        lead = "In the same way," if board.last_op == "@" else "Multiplying out,"
    elif board.is_small(left, right):
        row, column = first[0], second if second.ndim == 1 else second[:, 0]
        terms = f.squares(row) if topic.startswith("gram") else f.dot(row, column)
        which = "first" if second.ndim == 1 else "top left entry"
        lead += f" The {which} is ${board.equation(terms, f.tex(matmul(row, column)))}$."
    yield board.shown(lead, node, label, board.in_numbers(node))


def _outer(board: Board, node: Node, label: str) -> Iterator[str]:
    column, row = map(board.value, node.args)
    numbers = board.f.tex(column) + board.f.tex(row[None, :]) if board.is_small(node) else ""
    yield board.shown("A column times a row is a matrix:", node, label, numbers)


def _cross(board: Board, node: Node, label: str) -> Iterator[str]:
    u, v = ([board.f.paren(entry) for entry in board.value(side)] for side in node.args)
    entries = [rf"{u[i]} \cdot {v[j]} - {u[j]} \cdot {v[i]}" for i, j in ((1, 2), (2, 0), (0, 1))]
    yield board.shown("The cross product is", node, label, board.f.tex(entries))


def _norm(board: Board, node: Node, label: str) -> Iterator[str]:
    is_squared = is_squared_norm(node)
    inside, order = (node.args[0] if is_squared else node).args
    entries, steps = values.entries(values.numeric(board.value(inside))), []
    if board.axes(inside) == 2 and order.is_number(2):
        yield from board.work(apply("singular_values", inside))
        yield board.shown("This norm is the largest singular value:", node, label)
        return
    if not any(map(order.is_number, (None, 2, "fro"))):
        yield board.shown("From the absolute values of the entries,", node, label)
        return
    if board.is_small(inside):
        squares = board.f.squares(entries)
        total = board.f.tex(matmul(np.array(entries), np.array(entries)))
        steps = [squares] if is_squared else [rf"\sqrt{{{squares}}}", rf"\sqrt{{{total}}}"]
    lead = "Add the squares of the entries" + (":" if is_squared else ", and take the root:")
    yield board.shown(lead, node, label, *steps)


def _terms(board: Board, entries: exact.Array) -> str:
    return " + ".join(written_value(entry, board.f).as_factor() for entry in entries)


def _total(board: Board, node: Node, label: str) -> Iterator[str]:
    inside = node.args[0]
    entries = board.value(inside)
    if node.op == "trace":
        lead, entries = "Add the diagonal entries:", entries.diagonal()
    elif values.is_array(entries) and inside.op in _ORDERINGS and board.axes(node) == 0:
        share = (
            f", a share of ${board.equation(label, board.result(node))}$"
            if node.op == "mean"
            else ""
        )
        yield f"In {entries.sum()} of the {entries.size} entries, ${board.symbols(inside)}${share}."
        return
    else:
        lead = "Add the entries" + (", and divide by their number:" if node.op == "mean" else ":")
    terms = ""
    if np.ndim(entries) == 1 and board.is_small(inside):
        terms = _terms(board, entries)
        terms = rf"\frac{{{terms}}}{{{len(entries)}}}" if node.op == "mean" else terms
    yield board.shown(lead, node, label, terms)


def _entrywise(board: Board, node: Node, label: str) -> Iterator[str]:
    """A comparison of arrays is told by the step that counts it."""
    yield from ()


def _count_different(board: Board, node: Node, label: str) -> Iterator[str]:
    left, right = map(board.symbols, node.args)
    size = max(np.size(board.value(side)) for side in node.args)
    count = board.call(node, board.result(node))
    yield f"${left}$ and ${right}$ differ in ${count}$ of the ${size}$ entries."


def _told(board: Board, node: Node, label: str) -> Iterator[str]:
    yield board.shown(_LEADS[node.op], node, label)


def _lettered(board: Board, node: Node, label: str) -> Iterator[str]:
    source = f"${board.symbols(node.args[0])}$"
    if node.op == "primitive" and board.axes(node) == 2:
        source = f"each column of {source}"
    board.call(node, label, "twW"[board.axes(node) or 0])
    yield board.shown(_UNWRITTEN[node.op].format(source), node, label)


def _least_squares(board: Board, node: Node, label: str) -> Iterator[str]:
    matrix, target = node.args
    turned = apply("T", matrix)
    gram, rhs = apply("@", turned, matrix), apply("@", turned, target)
    if board.value(apply("rank", matrix)) < board.value(matrix).shape[1]:
        yield (
            f"The columns of ${board.symbols(matrix)}$ are dependent, so many vectors fit equally "
            "well. The pseudo-inverse gives the shortest."
        )
        inverse = apply("pinv", matrix)
        yield from board.work(inverse)
        yield board.shown("Then", node, label, board.in_numbers(apply("@", inverse, target)))
        return
    unknown = board.call(node, label, board.lettering.tex("x_hat"))
    yield (
        "The best fit leaves a residual orthogonal to every column, which gives the normal "
        f"equations ${board.symbols(gram)} {unknown} = {board.symbols(rhs)}$."
    )
    yield from board.work(apply("solve", gram, rhs), unknown)


def _pseudo_inverse(board: Board, node: Node, label: str) -> Iterator[str]:
    (matrix,) = node.args
    turned, A = apply("T", matrix), board.symbols(matrix)
    rank, shape = board.value(apply("rank", matrix)), values.shape(board.value(matrix))
    if len(shape) == 2 and rank in shape:
        if rank == shape[1]:
            which, formula = "columns", apply("@", apply("inv", apply("@", turned, matrix)), turned)
        else:
            which, formula = "rows", apply("@", turned, apply("inv", apply("@", matrix, turned)))
        rule = board.equation(board.symbols(node), board.symbols(formula))
        yield f"The {which} of ${A}$ are independent, so ${rule}$."
        yield from board.work(formula, board.equation(label, board.symbols(node)))
    elif len(shape) == 2 and rank and board.is_small(matrix):
        columns, rows = (
            board.value(apply("column_space", matrix)),
            board.value(apply("rref", matrix)),
        )
        yield (
            f"Write ${A} = CF$, with the pivot columns in $C$ and the nonzero rows of the reduced "
            "echelon form in $F$:"
        )
        yield rf"$$C = {board.f.tex(columns)}, \qquad F = {board.f.tex(rows[: int(rank)])}$$"
        formula_tex = r"F^\top (F F^\top)^{-1} (C^\top C)^{-1} C^\top"
        yield board.shown(
            r"Both $C^\top C$ and $F F^\top$ have inverses, and", node, label, formula_tex
        )
    else:
        yield board.shown("The pseudo-inverse is", node, label)


def _projector(board: Board, node: Node, label: str) -> Iterator[str]:
    (spanning,) = node.args
    label = board.call(node, label, "P")
    if not board.value(apply("rank", spanning)):
        yield board.shown("The span holds only zero, so", node, label)
        return
    if board.axes(spanning) == 1:
        formula = apply("/", apply("outer", spanning, spanning), apply("@", spanning, spanning))
        yield f"The projection onto a line is ${label} = {board.symbols(formula)}$."
    else:
        if board.value(apply("rank", spanning)) < board.value(spanning).shape[1]:
            spanning = apply("column_space", spanning)
            board.call(spanning, "", "C")
            yield board.shown("The columns are dependent. These have the same span:", spanning, "")
        turned = apply("T", spanning)
        inverse = apply("inv", apply("@", turned, spanning))
        formula = apply("@", spanning, apply("@", inverse, turned))
        yield f"The projection onto the columns' span is ${label} = {board.symbols(formula)}$."
    yield from board.work(formula, label)


def _gram_schmidt(board: Board, node: Node, label: str) -> Iterator[str]:
    (source,) = node.args
    f, matrix, written = board.f, values.columns(board.value(source)), board.symbols(source)
    is_unit = node.op == "orthonormal"
    board.call(node, label, "q" if matrix.shape[1] == 1 else "Q" if is_unit else "V")
    if not (values.is_rational(matrix) and board.is_small(source, node)):
        yield board.shown(f"Gram–Schmidt on the columns of ${written}$ gives", node, label)
        return
    a = written.lower() if len(written) == 1 and written not in "VQ" else "c"
    if board.is_new(f"Gram–Schmidt on {written}") and matrix.shape[1] > 1:
        yield (
            f"Take the columns ${a}_1, {a}_2, \\dots$ of ${written}$ in turn, and subtract from "
            "each its projections onto the vectors found so far."
        )
        yield from _orthogonalising(board, matrix, a)
    if not is_unit:
        yield board.shown("As columns,", node, label)
        return
    basis = exact.orthogonalise(matrix.T)
    lengths = [
        rf"$\lVert v_{{{k}}} \rVert = {f.tex(square_root(v @ v))}$" for k, v in enumerate(basis, 1)
    ]
    if matrix.shape[1] == 1:
        length = f.tex(square_root(basis[0] @ basis[0]))
        yield board.shown(f"Divide the vector by its length, ${length}$:", node, label)
        return
    yield board.shown(f"Divide each vector by its length, {' and '.join(lengths)}:", node, label)


def _orthogonalising(board: Board, matrix: exact.Array, a: str) -> Iterator[str]:
    f, basis = board.f, list[exact.Array]()
    for index, column in enumerate(matrix.T, 1):
        symbols, numbers, rest = f"{a}_{{{index}}}", f.tex(column), column
        for k, earlier in enumerate(basis, 1):
            v, top, bottom = f"v_{{{k}}}", earlier @ column, earlier @ earlier
            symbols += rf" - \frac{{{v}^\top {a}_{{{index}}}}}{{{v}^\top {v}}} {v}"
            ratio = rf"\frac{{{f.tex(top)}}}{{{f.tex(bottom)}}}"
            if exact.denominator([top, bottom]) > 1:
                ratio = f.paren(top / bottom)
            numbers += f" - {ratio} {f.tex(earlier)}"
            rest = rest - top / bottom * earlier
        name = f"v_{{{len(basis) + 1}}}" if any(rest) else ""
        yield f"$${board.equation(name, symbols, numbers, f.tex(rest))}$$"
        if any(rest):
            basis.append(rest)
        else:
            yield "Nothing is left of this column, so it adds no vector."


METHODS: dict[str, Method] = {
    "@": _product,
    "outer": _outer,
    "cross": _cross,
    "norm": _norm,
    "count_different": _count_different,
    "lstsq": _least_squares,
    "pinv": _pseudo_inverse,
    "projector": _projector,
    **dict.fromkeys(("sum", "mean", "trace"), _total),
    **dict.fromkeys(_ORDERINGS, _entrywise),
    **dict.fromkeys(_LEADS, _told),
    **dict.fromkeys(_UNWRITTEN, _lettered),
    **dict.fromkeys(("gram_schmidt", "orthonormal"), _gram_schmidt),
    **reducing.METHODS,
    **spectral.METHODS,
}
