"""Splits Python source into top-level statements, and carries on after one that does not parse."""

import ast
import re
import warnings
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.patterns import lazy_pattern
from grader.answers.spelling import plain_punctuation
from grader.submission.lines import (
    ASSIGNMENT,
    NAME,
    NAMED_VECTOR,
    NUMBERED_ENTRY,
    NUMERIC_LINE,
    RESTART,
    carries_on,
    indent,
    is_row,
    statement_end,
    with_names_first,
)
from grader.submission.magics import without_line_magics

_CALL_STATEMENT = lazy_pattern(rf"(?!(?:np|math)\.)(?:print|{NAME}\.[\w.]++)\(.*\)\s*+(?:#.*+)?$")
_NEXT_ASSIGNMENT = lazy_pattern(rf"; *+(?!{NUMBERED_ENTRY.pattern})(?={NAME} *+=(?!=))")


class Piece(Struct, frozen=True):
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


def split(source: str, cell: int | None, notes: list[str], first: int = 1) -> Iterator[Piece]:
    """`first` is the number of the first line."""
    if isinstance(nodes := parse(source), list):
        yield from _pieces(source, nodes, first, cell)
        return
    lines = with_names_first(source).split("\n")
    start = 0
    while start < len(lines):
        if lines[start].strip()[:1] in ("", "#"):
            start += 1
        else:
            pieces, start = _recover(lines, start, first + start, cell, notes)
            yield from pieces


def _recover(
    lines: list[str], start: int, number: int, cell: int | None, notes: list[str]
) -> tuple[list[Piece], int]:
    """The statement at `lines[start]`, which is line `number`, and the index at which to go on."""
    end = statement_end(lines, start)
    source = dedented(lines[start:end])
    if _has_code_below(source, lines, start, end):
        below = statement_end(lines, end)
        joined = "\n".join([f"{source.rstrip()} \\", *lines[end:below]])
        if isinstance(nodes := parse(joined), list):
            return list(_pieces(joined, nodes, number, cell)), below
    nodes = parse(source)
    if isinstance(nodes, SyntaxError) and len(parts := _assignments(source)) > 1:
        pieces = (piece for part in parts for piece in split(part, cell, notes))
        return [replace(piece, line=number) for piece in pieces], end
    if isinstance(nodes, SyntaxError):
        skipped: list[str] = []
        repaired = without_line_magics(plain_punctuation(source), number, cell, skipped)
        if repaired != source and isinstance(nodes := parse(repaired), list):
            source = repaired
            notes += skipped
    if isinstance(nodes, SyntaxError):
        restarts = (i for i in range(start + 1, end) if not lines[i - 1].startswith("@"))
        is_open = sum(map(source.count, "([{")) > sum(map(source.count, ")]}"))
        signs = (RESTART, _CALL_STATEMENT) if is_open else (RESTART,)
        end = next((i for i in restarts if any(sign.match(lines[i]) for sign in signs)), end)
    last = end
    if ASSIGNMENT.match(source):
        last = _end_of_rows(lines, end, source, is_python=isinstance(nodes, list))
    if isinstance(nodes, list) and last == end:
        return list(_pieces(source, nodes, number, cell)), end
    reason = (
        _reason(nodes, number - 1, number - 1 + last - start)
        if isinstance(nodes, SyntaxError)
        else "unexpected indent"
    )
    return [Piece(dedented(lines[start:last]).rstrip(), number, cell, error=reason)], last


def _has_code_below(source: str, lines: list[str], start: int, end: int) -> bool:
    """Whether this is `x =`, with the code for its value indented on the next line."""
    if end == len(lines) or not ASSIGNMENT.fullmatch(source.rstrip()):
        return False
    below = lines[end].lstrip()
    is_code = re.match(NAME, below) and not (RESTART.match(below) or NUMERIC_LINE.fullmatch(below))
    return bool(is_code) and indent(lines[end]) > indent(lines[start])


def _assignments(source: str) -> list[str]:
    """The statements of a line such as `x = [1 2]; y = [3; 4]`."""
    if not ASSIGNMENT.match(source) or re.search(r"[\n\"']", code := source.partition("#")[0]):
        return [source]
    return _NEXT_ASSIGNMENT.split(code)


def _end_of_rows(lines: list[str], end: int, source: str, *, is_python: bool) -> int:
    """Past the rows that follow an assignment, with no brackets to hold them."""
    has_rows = not is_python or is_typed(source)
    for index in range(end, len(lines)):
        last, line = lines[end - 1], lines[index]
        if not line.strip() and last.rstrip().endswith(("=", "*")):  # as MATLAB prints
            continue
        is_more = has_rows and carries_on(last, line)
        if NAMED_VECTOR.match(line.lstrip()) and ASSIGNMENT.fullmatch(source.rstrip()):
            is_more = True
        if not (is_more or (is_row(last, line) and (not is_python or indent(line)))):
            break
        end = index + 1
    return end


def is_typed(assignment: str) -> bool:
    value = assignment.partition("=")[2].partition("#")[0].strip()
    return value == "..." or bool(NUMERIC_LINE.fullmatch(value))


def dedented(lines: list[str]) -> str:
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
        # Python sees two statements in `G = 1, 2; 3, 4`, and in rows on two lines.
        while index < len(nodes) and _continues_row(node, last, nodes[index], lines):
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


def _continues_row(first: ast.stmt, before: ast.stmt, node: ast.stmt, lines: list[bytes]) -> bool:
    if not isinstance(node, ast.Expr):
        return False
    text = _between(lines, node.lineno, node.col_offset, node)
    if node.lineno == before.end_lineno:
        return bool(NUMERIC_LINE.fullmatch(text))
    if not isinstance(first, ast.Assign) or node.lineno - 1 != before.end_lineno:
        return False
    last = lines[node.lineno - 2].decode()
    if before is not first:  # the rows have begun
        return is_row(last, text) or carries_on(last, text)
    return is_typed(_between(lines, first.lineno, first.col_offset, first)) and carries_on(
        last, text
    )


def _between(lines: list[bytes], line: int, column: int, last: ast.stmt) -> str:
    if line == last.end_lineno:
        return lines[line - 1][column : last.end_col_offset].decode()
    first, *middle, final = lines[line - 1 : last.end_lineno]
    return b"\n".join([first[column:], *middle, final[: last.end_col_offset]]).decode()
