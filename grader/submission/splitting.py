"""Splits Python source into top-level statements, and carries on after one that does not parse."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from grader.answers.spelling import plain_punctuation
from grader.submission.lines import (
    ASSIGNMENT,
    NUMERIC_LINE,
    RESTART,
    indent,
    statement_end,
    with_names_first,
)
from grader.submission.magics import without_cell_magic, without_line_magics


@dataclass(frozen=True, slots=True)
class Piece:
    """A top-level statement: its syntax tree, or why it has none."""

    source: str
    line: int
    cell: int | None
    node: ast.stmt | None = None
    error: str = ""


def parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError):
        return SyntaxError("it is nested too deeply")
    except ValueError as error:
        return SyntaxError(str(error))


def split(source: str, cell: int | None, notes: list[str]) -> Iterator[Piece]:
    source = without_cell_magic(source, cell, notes)
    if isinstance(nodes := parse(source), list):
        yield from _pieces(source, nodes, 1, cell)
        return
    lines = with_names_first(source).split("\n")
    start = 0
    while start < len(lines):
        if lines[start].strip()[:1] in ("", "#"):
            start += 1
        else:
            pieces, start = _recover(lines, start, cell, notes)
            yield from pieces


def _recover(
    lines: list[str], start: int, cell: int | None, notes: list[str]
) -> tuple[list[Piece], int]:
    """The statement that begins at `lines[start]`, and the line at which to go on."""
    end = statement_end(lines, start)
    source = _dedented(lines[start:end])
    nodes = parse(source)
    if isinstance(nodes, SyntaxError):
        skipped: list[str] = []
        repaired = without_line_magics(plain_punctuation(source), start + 1, cell, skipped)
        if repaired != source and isinstance(nodes := parse(repaired), list):
            source = repaired
            notes += skipped
    if isinstance(nodes, SyntaxError):
        restarts = (i for i in range(start + 1, end) if not lines[i - 1].startswith("@"))
        end = next((i for i in restarts if RESTART.match(lines[i])), end)
    last = end
    if ASSIGNMENT.match(source):  # rows of a matrix may follow, with no brackets to hold them
        while last < len(lines) and NUMERIC_LINE.fullmatch(lines[last]):
            if isinstance(nodes, list) and not indent(lines[last]):
                break
            last += 1
    if isinstance(nodes, list) and last == end:
        return list(_pieces(source, nodes, start + 1, cell)), end
    reason = _reason(nodes, start, last) if isinstance(nodes, SyntaxError) else "unexpected indent"
    return [Piece(_dedented(lines[start:last]).rstrip(), start + 1, cell, error=reason)], last


def _dedented(lines: list[str]) -> str:
    margin = indent(lines[0])
    return "\n".join(line[min(margin, indent(line)) :] for line in lines)


def _reason(error: SyntaxError, start: int, end: int) -> str:
    """Python's message, with its line numbers counted from the top of the file or cell."""
    message = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + start), error.msg)[:200]
    line = min(start + (error.lineno or 1), end)
    return message if line == start + 1 else f"{message}, at line {line}"


def _pieces(source: str, nodes: list[ast.stmt], first: int, cell: int | None) -> Iterator[Piece]:
    lines = source.encode().split(b"\n")  # the tree counts columns in bytes
    index = 0
    while index < len(nodes):
        node = last = nodes[index]
        index += 1
        # Python sees two statements in `G = 1, 2; 3, 4`.
        while index < len(nodes) and _continues_row(last, nodes[index], lines):
            last = nodes[index]
            index += 1
        line = node.lineno
        if decorators := getattr(node, "decorator_list", None):
            line = decorators[0].lineno
            while not lines[line - 1].lstrip().startswith(b"@") and line > 1:
                line -= 1
        text = _between(lines, line, node.col_offset, last)
        if last is node or not isinstance(node, ast.Assign):
            yield Piece(text, first + line - 1, cell, node)
        else:
            yield Piece(text, first + line - 1, cell, error="invalid syntax")


def _continues_row(before: ast.stmt, node: ast.stmt, lines: list[bytes]) -> bool:
    return (
        node.lineno == before.end_lineno
        and isinstance(node, ast.Expr)
        and bool(NUMERIC_LINE.fullmatch(_between(lines, node.lineno, node.col_offset, node)))
    )


def _between(lines: list[bytes], line: int, column: int, last: ast.stmt) -> str:
    if line == last.end_lineno:
        return lines[line - 1][column : last.end_col_offset].decode()
    first, *middle, final = lines[line - 1 : last.end_lineno]
    return b"\n".join([first[column:], *middle, final[: last.end_col_offset]]).decode()
