"""Code that stands where nothing is run: in a Markdown or raw cell, or in comments."""

import ast
from collections.abc import Iterator, Sequence, Set

from grader.answers.patterns import lazy_pattern
from grader.submission.literals import assignment
from grader.submission.model import MAX_TEXT, place
from grader.submission.notebook import Cell
from grader.submission.splitting import Piece
from grader.submission.statements import statements

_FENCED = lazy_pattern(r"(?ms)^``` ?(?:i?python3?|py)?[ \t]*+\n(.*?)(?:^```|\Z)")
_NOT_RUN = lazy_pattern(r"\s*+%%(?:writefile|file)\b.*+")
_SETTING = lazy_pattern(r"(?m)^[#> \t]*+(?:def (\w++)\(|(\w++) *+=(?! *+\.{3}))")
_COMMENTED_OUT = lazy_pattern(r"(?m)^#[# ]*+def .*+")


def text_of(cells: Sequence[Cell]) -> str:
    return "\n".join(_idle_text(cell) for cell in cells)[:MAX_TEXT]


def _idle_text(cell: Cell) -> str:
    if not cell.is_code:
        return cell.prose
    if magic := _NOT_RUN.match(cell.source):
        return "\n" * magic[0].count("\n") + cell.source[magic.end() :]
    return "\n".join(_COMMENTED_OUT.findall(cell.source))


def code_setting(names: Set[str], cells: Sequence[Cell], notes: list[str]) -> Iterator[list[Piece]]:
    """Each stretch of plain code that sets one of these names. The others are given a note."""
    read = 0
    for cell in cells:
        text = _idle_text(cell)
        if (read := read + len(text)) > MAX_TEXT:
            return
        if not (set_here := _set_in(text) & names):
            continue
        fences = [(text.count("\n", 0, m.start(1)) + 1, m[1]) for m in _FENCED.finditer(text)]
        for line, source in fences or [(1, text)]:
            pieces = list(statements(source, cell.number, [], line))
            if pieces and _set_in(source) & names and all(map(_is_code, pieces)):
                set_here -= _set_in(source)
                yield pieces
        for setting in _SETTING.finditer(cell.source):
            if (name := setting[1] or setting[2]).casefold() in set_here:
                set_here.remove(name.casefold())
                where = place(cell.source.count("\n", 0, setting.start()) + 1, cell.number)
                remedy = "Take away each `#`" if cell.is_code else "Move it to a code cell"
                notes.append(f"{where} has `{name}`, but is never run. {remedy}.")


def _set_in(text: str) -> set[str]:
    return {(function or name).casefold() for function, name in _SETTING.findall(text)}


def _is_code(piece: Piece) -> bool:
    if piece.node is None:
        return assignment(piece) is not None and "=" in piece.source
    return not (isinstance(piece.node, ast.Expr) and isinstance(piece.node.value, ast.Compare))
