"""Notebooks that were saved as scripts: Colab's, with magics in comments, and marimo's."""

import ast
import re
from graphlib import CycleError, TopologicalSorter

from grader.answers.patterns import lazy_pattern
from grader.submission.effects import effects_of
from grader.submission.magics import without_cell_magic
from grader.submission.splitting import Piece, parse
from grader.submission.statements import block, statements

_COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
_COLAB_CELL = lazy_pattern(rf"(?m)(?<=^{re.escape(_COLAB)})# %%.*+(?>(?:\n#.*+)*)")
_COLAB_LINE = lazy_pattern(r"(?m)^# (?= *+%(?:time|pylab|run) | *+%pylab$)")
_MARIMO = lazy_pattern(r"(?m)^app = marimo\.App\(")
_MARIMO_ITSELF = lazy_pattern(r"import marimo\b|mo\.|app\b|__generated_with|if __name__")


def script_statements(source: str, notes: list[str]) -> list[Piece]:
    if _COLAB in source:
        source = _COLAB_CELL.sub(lambda cell: _colab_cell(cell[0], notes), source)
        source = _COLAB_LINE.sub("", source)
    if _MARIMO.search(source) and isinstance(nodes := parse(source), list):
        lines = source.split("\n")
        cells = [_marimo_cell(node, lines, notes) for node in nodes]
        return [piece for cell in _in_order_of_need(cells) for piece in cell]
    return list(statements(source, None, notes))


def _colab_cell(commented: str, notes: list[str]) -> str:
    return without_cell_magic(re.sub(r"(?m)^# ?", "", commented), None, notes)


def _marimo_cell(node: ast.stmt, lines: list[str], notes: list[str]) -> list[Piece]:
    """A cell is a function whose body sets the file's names, and then returns them."""
    first, last = node.lineno, node.end_lineno
    marks = [ast.unparse(each) for each in getattr(node, "decorator_list", ())]
    if any("disabled=True" in mark for mark in marks):
        return []
    match node:
        case ast.FunctionDef(body=body) if any(mark.startswith("app.cell") for mark in marks):
            first = body[0].lineno
            last = body[-1].lineno - 1 if isinstance(body[-1], ast.Return) else last
        case ast.With(body=body) if lines[first - 1].startswith("with app.setup"):
            first = body[0].lineno
        case ast.Expr(ast.Call(ast.Attribute(attr="_unparsable_cell"), [ast.Constant() as code])):
            text = block(str(code.value).split("\n"))
            return list(statements(text, None, notes, code.lineno))
    pieces = statements(block(lines[first - 1 : last]), None, notes, first)
    is_own = _MARIMO_ITSELF.match(lines[node.lineno - 1])
    return [] if is_own else [each for each in pieces if not _MARIMO_ITSELF.match(each.source)]


def _in_order_of_need(cells: list[list[Piece]]) -> list[list[Piece]]:
    """marimo runs a cell after those that set the names which it uses."""
    homes: dict[str, int] = {}
    for index, cell in enumerate(cells):
        binds = effects_of(piece.node for piece in cell if piece.node).binds
        binds.update(re.findall(r"(?m)^(\w++) *+=", "\n".join(p.source for p in cell if p.error)))
        homes |= {name: index for name in binds if not name.startswith("_")}
    needs = {
        index: sorted({homes[name] for name in _free_names(cell) if name in homes} - {index})
        for index, cell in enumerate(cells)
    }
    try:
        return [cells[index] for index in TopologicalSorter(needs).static_order()]
    except CycleError:
        return cells


def _free_names(cell: list[Piece]) -> set[str]:
    """What a cell uses without setting it, inside its functions too."""
    free: set[str] = set()
    for piece in cell:
        nodes = list(ast.walk(piece.node)) if piece.node else []
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own.update(node.arg for node in nodes if isinstance(node, ast.arg))
        free |= {name.id for name in names} - own
    return free
