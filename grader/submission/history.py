"""Which statements of a notebook give the outputs that IPython keeps in `_`, `_3` and `Out[3]`."""

import ast
from collections.abc import Sequence

from grader.answers.patterns import lazy_pattern
from grader.submission.effects import Effects, sources
from grader.submission.notebook import Cell
from grader.submission.splitting import Piece

UNDERSCORES = ("_", "__", "___")

_USE = lazy_pattern(r"(?<![\w.])(?:_{1,3}|_\d++|_oh|Out)(?!\w)")
_SILENCED = lazy_pattern(r";\s*+(?:#.*+)?$")
_CAPTURED = lazy_pattern(r"(?m)^[ \t]*+%%capture\b")


class History:
    def __init__(self, cells: Sequence[Cell]) -> None:
        code = [cell for cell in cells if cell.number and cell.is_code and cell.source.strip()]
        self.is_used = any(_USE.search(cell.source) for cell in code)
        # A cell goes by the number that the student saw, or else by that of a run from the top.
        saved = [cell.saved.get("execution_count") for cell in code]
        taken = {number for number in saved if type(number) is int and number > 0}
        self._cells: dict[int | None, tuple[Cell, tuple[int, ...]]] = {}
        for turn, (cell, number) in enumerate(zip(code, saved, strict=True), 1):
            own = (number,) if type(number) is int and number in taken else ()
            self._cells[cell.number] = cell, own if turn in taken else (*own, turn)

    def numbers(self, piece: Piece) -> tuple[int, ...] | None:
        """Those under which the value of a cell's last statement is kept, if it is."""
        if not (self.is_used and isinstance(piece.node, ast.Expr) and piece.cell in self._cells):
            return None
        cell, numbers = self._cells[piece.cell]
        lines = cell.source.split("\n")
        end = piece.line + piece.source.count("\n")
        is_last = all(line.lstrip()[:1] in ("", "#") for line in lines[end:])
        is_quiet = _SILENCED.search("".join(lines[end - 1 : end])) or _CAPTURED.search(cell.source)
        return numbers if is_last and not is_quiet else None


def add_output(effects: Effects, node: ast.stmt, numbers: Sequence[int]) -> None:
    names = {*UNDERSCORES, *(f"_{number}" for number in numbers)}
    effects.binds |= names
    effects.shares.append((names | {"Out[]", "_oh[]"}, sources(node)))
