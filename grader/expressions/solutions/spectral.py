"""The methods that rest on eigenvalues."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from grader.expressions import values
from grader.expressions.pieces import bracketed, in_words
from grader.expressions.solutions.board import Board, Method
from grader.expressions.solutions.reducing import by_hand
from grader.expressions.tree import Node, apply, constant
from grader.generators import exact

_SIGNS = {
    "positive_definite": "All are positive",
    "positive_semidefinite": "None is negative, but one is zero",
    "negative_definite": "All are negative",
    "negative_semidefinite": "None is positive, but one is zero",
    "indefinite": "They have both signs",
}


def _listed(board: Board, numbers: exact.Array) -> str:
    if not 0 < len(numbers) <= 6:
        return f"${board.f.row(numbers)}$"
    *others, last = (f"${board.f.tex(number)}$" for number in numbers)
    return f"{', '.join(others)} and {last}" if others else last


def _characteristic(board: Board, matrix: exact.Array, roots: exact.Array) -> list[str]:
    """det(λI − S), multiplied out and, where its roots are rational, factored."""
    size, f = len(matrix), board.f
    coefficients = [Fraction(1)] + [
        (-1) ** k
        * sum(exact.det(matrix[np.ix_(rows, rows)]) for rows in combinations(range(size), k))
        for k in range(1, size + 1)
    ]
    powers = [rf"\lambda^{k}" for k in range(size, 1, -1)] + [r"\lambda"]
    sides = [f.linear(coefficients[:-1], powers, coefficients[-1])]

    def less(number: Fraction) -> str:
        return bracketed(f.linear([1], [r"\lambda"], -number)) if number else r"\lambda "

    if size == 2 and matrix[0, 1] and matrix[1, 0]:
        across = rf"{f.paren(matrix[0, 1])} \cdot {f.paren(matrix[1, 0])}"
        sides.insert(0, f"{less(matrix[0, 0])}{less(matrix[1, 1])} - {across}")
    if size == 3:
        cells = [[f.tex(-entry) for entry in row] for row in matrix]
        for place in range(size):
            cells[place][place] = f.linear([1], [r"\lambda"], -matrix[place, place])
        sides.insert(0, rf"\det {f.tex(cells)}")
    if values.is_rational(roots):
        distinct = sorted(set(roots), key=lambda root: (root != 0, root))
        counts = [list(roots).count(root) for root in distinct]
        sides.append(
            "".join(
                less(r) + (f"^{c}" if c > 1 else "") for r, c in zip(distinct, counts, strict=True)
            )
        )
    return sides


def _eigenvalues(board: Board, node: Node, label: str) -> Iterator[str]:
    (source,) = node.args
    matrix, roots, S = board.value(source), board.value(node), board.symbols.write(source)
    board.call(node, label, r"\lambda")
    if by_hand(board, source) and 1 < len(matrix) <= 4:
        polynomial = rf"\det(\lambda I - {S.as_factor()})"
        yield f"The eigenvalues of ${S.text}$ are the roots of its characteristic polynomial:"
        yield f"$${board.equation(polynomial, *_characteristic(board, matrix, roots))}$$"
        yield f"From the smallest, they are {_listed(board, roots)}."
    else:
        yield f"From the smallest, the eigenvalues of ${S.text}$ are {_listed(board, roots)}."


def _eigenvectors(board: Board, node: Node, label: str) -> Iterator[str]:
    (source,) = node.args
    spectrum = apply("eigenvalues", source)
    yield from _spectrum(board, spectrum)
    board.call(node, label, "V")
    matrix, roots, vectors = board.value(source), board.value(spectrum), board.value(node)
    if by_hand(board, source, spectrum):
        S = board.symbols(source)
        yield rf"For each eigenvalue $\lambda$, find a nonzero $v$ with $({S} - \lambda I) v = 0$:"
        for root, vector in zip(roots, vectors.T, strict=True):
            shifted = board.f.tex(matrix - root * exact.identity(len(matrix)))
            yield rf"$$\lambda = {board.f.tex(root)}: \quad {shifted} {board.f.tex(vector)} = 0$$"
    yield board.shown("The eigenvectors, as columns, are", node, label)


def _spectrum(board: Board, spectrum: Node) -> Iterator[str]:
    """The work for these eigenvalues, or a reminder of them."""
    paragraphs = list(board.work(spectrum))
    source = board.symbols(spectrum.args[0])
    yield from paragraphs or [
        f"The eigenvalues of ${source}$ are {_listed(board, board.value(spectrum))}."
    ]


def _gram(board: Board, source: Node) -> tuple[Node, bool]:
    """The smaller of AᵀA and AAᵀ, and whether it is the first."""
    rows, cols = board.value(source).shape
    factors = (apply("T", source), source) if rows >= cols else (source, apply("T", source))
    return apply("@", *factors), rows >= cols


def _singular_values(board: Board, node: Node, label: str) -> Iterator[str]:
    (source,) = node.args
    board.call(node, label, r"\sigma")
    sizes = _listed(board, board.value(node))
    if board.axes(source) == 2 and by_hand(board, source):
        gram, _ = _gram(board, source)
        yield (
            f"The singular values of ${board.symbols(source)}$ are the square roots of the "
            f"eigenvalues of ${board.symbols(gram)}$."
        )
        yield from _spectrum(board, apply("eigenvalues", gram))
        yield f"Their square roots, from the largest, are {sizes}."
    else:
        yield f"The singular values of ${board.symbols(source)}$ are {sizes}."


def _condition(board: Board, node: Node, label: str) -> Iterator[str]:
    sizes = apply("singular_values", *node.args)
    yield from board.work(sizes)
    yield board.shown("Divide the largest singular value by the smallest:", node, label)


def _low_rank(board: Board, node: Node, label: str) -> Iterator[str]:
    source, kept = node.args[0], int(board.value(node.args[1]))
    A = board.symbols.write(source)
    board.call(node, label, "B")
    gram, is_tall = _gram(board, source)
    if kept != 1 or not by_hand(board, source, node, apply("eigenvalues", gram)):
        lead = f"Keep the terms of the SVD of ${A.text}$ with the {kept} largest singular values:"
        yield board.shown(lead, node, label)
        return
    yield from _spectrum(board, apply("eigenvalues", gram))
    v = constant(board.value(apply("eigenvectors", gram))[:, -1])
    letter = board.call(v, "", "v")
    line = apply("/", apply("outer", v, v), apply("@", v, v))
    formula = apply("@", source, line) if is_tall else apply("@", line, source)
    lead = (
        f"An eigenvector for the largest is ${letter} = {board.f.row(v.value)}$. The nearest "
        f"matrix of rank 1 projects each {'row' if is_tall else 'column'} of ${A.text}$ onto it:"
    )
    numbers = [board.result(factor) for factor in formula.args]
    yield board.shown(lead, node, label, board.symbols(formula), r" \cdot ".join(numbers))


def _definiteness(board: Board, node: Node, label: str) -> Iterator[str]:
    (source,) = node.args
    matrix, verdict, S = board.value(source), board.value(node), board.symbols(source)
    if not (matrix == matrix.T).all():
        source = apply("/", apply("+", source, apply("T", source)), constant(Fraction(2)))
        yield board.shown("The form depends only on the symmetric part,", source, "")
    spectrum = apply("eigenvalues", source)
    if by_hand(board, source) and values.is_float(board.value(spectrum)):
        weights = np.array(exact.diagonalise(board.value(source))[0])
        yield f"Completing the square leaves squares with the weights {_listed(board, weights)}."
    else:
        yield from _spectrum(board, spectrum)
    yield f"{_SIGNS[verdict]}, so ${S}$ is **{in_words(verdict)}**."


METHODS: dict[str, Method] = {
    "eigenvalues": _eigenvalues,
    "eigenvectors": _eigenvectors,
    "singular_values": _singular_values,
    "low_rank": _low_rank,
    "cond": _condition,
    "definiteness": _definiteness,
}
