"""A cell's statements as they were meant, each of which can fail without the others."""

import ast
import re
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import takewhile

from msgspec.structs import replace

from grader.answers.patterns import lazy_pattern
from grader.answers.words import without_placeholder
from grader.submission.effects import code_in, effects_of
from grader.submission.lines import ASSIGNMENT, indent
from grader.submission.literals import assignment
from grader.submission.magics import without_cell_magic
from grader.submission.splitting import Piece, dedented, is_typed, parse, split

_MAIN_GUARD = lazy_pattern(
    r"""if[ (]++(?:__name__ *+== *+["']__main__["']|["']__main__["'] *+== *+__name__)[ )]*+:"""
)
_NEXT_TERM = lazy_pattern(r"\+|[-*/@] ")  # a bare `-x` may be a value for a notebook to show
_MOST_NAMES_IMPORTED_APART = 30
_MOST_NESTING = 5


def statements(
    source: str, cell: int | None, notes: list[str], first_line: int = 1
) -> Iterator[Piece]:
    if cell is not None:
        source = without_cell_magic(source, cell, notes)
    return _statements(source, first_line, cell, notes, 0)


def _statements(
    source: str, first_line: int, cell: int | None, notes: list[str], depth: int
) -> Iterator[Piece]:
    lines = source.split("\n")
    for piece in _with_further_terms(split(source, cell, notes, first_line), lines, first_line):
        if depth < _MOST_NESTING and (inner := _inner_code(piece)) is not None:
            yield from _statements(inner, piece.line, cell, notes, depth + 1)
        else:
            yield from _imports(piece) or [piece]


def _inner_code(piece: Piece) -> str | None:
    """What is left of a statement that only wraps others, or of one that kept its `...`."""
    written = assignment(piece) if "..." in piece.source else None
    if written and (value := without_placeholder(written[1])) != written[1]:
        return piece.source.removesuffix(written[1]) + value
    # Moving a block to the margin would change its long strings, so Python takes that one whole.
    if (guard := _MAIN_GUARD.match(piece.source)) and not (piece.node and _has_long_string(piece)):
        first, *rest = piece.source[guard.end() :].split("\n")
        body = takewhile(lambda line: not re.match(r"el(?:se|if)\b", line), rest)
        return block([first.strip(), *body])
    if isinstance(piece.node, ast.Expr) and isinstance(piece.node.value, ast.Call):
        return code_in(piece.node.value)
    return None


def _has_long_string(piece: Piece) -> bool:
    return any(quote in piece.source for quote in ('"""', "'''"))


def block(lines: list[str]) -> str:
    """The body of a block at the margin, with each line where it was."""
    start = next((i for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), None)
    return "" if start is None else "\n" * start + dedented(lines[start:])


def _with_further_terms(pieces: Iterable[Piece], lines: list[str], first: int) -> Iterator[Piece]:
    """Python would run `x = a` and a `+ b` below it apart, and so drop a term without a word."""
    group: list[Piece] = []
    for piece in pieces:
        if group and not _is_further_term(group[0], group[-1], piece, lines[piece.line - first]):
            yield _joined(group)
            group = []
        group.append(piece)
    if group:
        yield _joined(group)


def _is_further_term(first: Piece, last: Piece, piece: Piece, line: str) -> bool:
    is_open = last.node is None and last.source.rstrip().endswith(("+", "-", "*", "/", "@"))
    is_term = _NEXT_TERM.match(piece.source) or (piece.source.startswith("-") and indent(line))
    if not (is_term or is_open) or ASSIGNMENT.match(piece.source):
        return False
    name = ASSIGNMENT.match(first.source)
    if not name or piece.line != last.line + last.source.count("\n") + 1:
        return False
    return piece.node is None or name[1] not in effects_of([piece.node]).reads


def _joined(group: list[Piece]) -> Piece:
    piece = group[0]
    if len(group) > 1:
        source = "\n".join(each.source for each in group)
        piece = Piece(source, piece.line, piece.cell, error="invalid syntax")
    if piece.node or "\n" not in piece.source or not (written := assignment(piece)):
        return piece
    if all(is_typed(f"={line}") for line in written[1].split("\n") if line.strip()):
        return piece
    source = f"{piece.source.removesuffix(written[1])}({written[1]}\n)"
    match parse(source):
        case [ast.Assign(value=ast.BinOp()) as node]:
            return Piece(source, piece.line, piece.cell, node)
    return piece


def _imports(piece: Piece) -> list[Piece]:
    """An import as one statement for each name, so that a missing module costs no other."""
    node = piece.node
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    size = 1 if len(node.names) <= _MOST_NAMES_IMPORTED_APART else len(node.names)
    pieces = []
    for start in range(0, len(node.names), size):
        part = copy(node)
        part.names = node.names[start : start + size]
        pieces.append(replace(piece, source=ast.unparse(part), node=part))
    return pieces
