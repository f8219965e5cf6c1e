"""Reads a Python file, or a notebook's cells, into typed answers and statements to run."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cache, partial

from grader.answers import Typed
from grader.answers.words import is_placeholder, without_placeholder
from grader.sandbox.protocol import Program, Statement
from grader.submission.effects import Effects, broken_effects, effects_of
from grader.submission.literals import Literal, Scope, assignment, literal
from grader.submission.model import MAX_NOTES, MAX_TEXT, Submission, place
from grader.submission.names import NameTracker
from grader.submission.splitting import Piece, split
from grader.support.errors import UserError
from grader.support.files import decode

_MAIN_GUARD = re.compile(
    r"""if[ (]++(?:__name__ *+== *+["']__main__["']|["']__main__["'] *+== *+__name__)[ )]*+:"""
)
_NO_NAMES = re.compile(r"[\W\d]*+")
_MOST_NAMES_IMPORTED_APART = 30


def read_code(name: str, cells: Mapping[int | None, str], files: Mapping[str, bytes]) -> Submission:
    notes: list[str] = []
    pieces = [piece for cell, source in cells.items() for piece in _to_run(source, cell, notes)]
    exported = cache(partial(_exported, files=files))
    steps = []
    for piece in pieces:
        written = assignment(piece)
        if not (written and is_placeholder(written[1])):
            steps.append((piece, written, _effects(piece, written, exported)))
    scope = Scope(
        assigned={name for *_, effects in steps for name in effects.binds - effects.imports},
        imported={name for *_, effects in steps for name in effects.imports},
        has_star=any(effects.stars for *_, effects in steps),
    )
    tracker = NameTracker({path.partition("/")[0].removesuffix(".py") for path in files})
    uses = cache(lambda: Counter(re.findall(r"\w+", "\n".join(cells.values()))))
    statements = []
    for piece, written, effects in steps:
        if _is_stub(piece.node, tracker):
            continue
        found = literal(piece, *written, scope) if written else None
        if found and found.certain:
            tracker.assign(found.names, Typed(found.text), mutable=found.mutable)
        else:
            tracker.run(effects, certain=isinstance(piece.node, ast.Assign))
        if not found and "^" in piece.source and _has_caret(piece.node):
            where = place(piece.line, piece.cell)
            notes.append(f"{where}: in Python code, `^` is not a power. For a power, write `**`.")
        # An unreadable answer is reported as such. Only code that uses it needs a failed statement.
        if not found or found.python or any(uses()[name] > 1 for name in found.names):
            statements.append(_statement(piece, found, effects))
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"{len(notes) - MAX_NOTES} more notes are not shown."]
    program = Program(statements, dict(files))
    return Submission(name, tracker.typed, frozenset(tracker.computed), program, notes, cells)


def _to_run(source: str, cell: int | None, notes: list[str]) -> Iterator[Piece]:
    for piece in split(source, cell, notes):
        written = assignment(piece) if "..." in piece.source else None
        if written and (value := without_placeholder(written[1])) != written[1]:
            repaired = split(piece.source.removesuffix(written[1]) + value, cell, [])
            yield from (replace(part, line=piece.line) for part in repaired)
        elif not _MAIN_GUARD.match(piece.source):
            yield from _imports(piece.node, piece.line, cell) or [piece]
        elif isinstance(piece.node, ast.If):
            for node in piece.node.body:  # the functions above may need them
                yield from _imports(node, piece.line + node.lineno - piece.node.lineno, cell)
            if any(isinstance(node, ast.Assign | ast.FunctionDef) for node in piece.node.body):
                where = place(piece.line, cell)
                notes.append(f"{where}: the `__main__` block is not run, so it sets no answer.")
            if piece.node.orelse:
                piece.node.body = []
                source = _MAIN_GUARD.sub("if False:", piece.source, count=1)
                yield Piece(source, piece.line, cell, piece.node)


def _imports(node: ast.stmt | None, line: int, cell: int | None) -> list[Piece]:
    """An import as one statement for each name, so that a missing module costs no other."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    size = 1 if len(node.names) <= _MOST_NAMES_IMPORTED_APART else len(node.names)
    pieces = []
    for start in range(0, len(node.names), size):
        part = copy(node)
        part.names = node.names[start : start + size]
        pieces.append(Piece(ast.unparse(part), line, cell, part))
    return pieces


def _effects(
    piece: Piece, written: tuple[list[str], str] | None, exported: Callable[[str], set[str]]
) -> Effects:
    if written and _NO_NAMES.fullmatch(written[1]):
        return Effects(binds=set(written[0]))
    if piece.node is None:
        effects = broken_effects(piece.source)
        effects.binds.update(written[0] if written and "=" in piece.source else ())
        return effects
    effects = effects_of([piece.node])
    for module in effects.stars:
        effects.binds |= exported(module)
    return effects


def _exported(module: str, files: Mapping[str, bytes]) -> set[str]:
    """The names that `from module import *` takes from a file that was handed in."""
    path = f"{module.replace('.', '/')}.py"
    if not 0 < len(files.get(path, b"")) <= MAX_TEXT:
        return set()
    try:
        source = decode(files[path], path)
    except UserError:  # the import will fail when it runs, which costs only that statement
        return set()
    nodes = [piece.node for piece in split(source, None, []) if piece.node]
    effects = effects_of(nodes)
    return {name for name in effects.binds - effects.imports if not name.startswith("_")}


def _is_stub(node: ast.stmt | None, tracker: NameTracker) -> bool:
    """Whether this is a function still waiting for its body."""
    if not isinstance(node, ast.FunctionDef):
        return False
    is_marked = False
    for statement in node.body:
        match statement:
            case ast.Expr(ast.Constant(value)) | ast.Return(ast.Constant(value)) if value is ...:
                is_marked = True
            case ast.Raise(
                ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))
            ):
                is_marked = True
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case _:
                return False
    # With only `pass`, it may be a helper that is meant to do nothing.
    return is_marked or node.name in tracker


def _has_caret(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Assign) and any(isinstance(n, ast.BitXor) for n in ast.walk(node))


def _statement(piece: Piece, found: Literal | None, effects: Effects) -> Statement:
    binds = frozenset(found.names if found else effects.binds | effects.writes)
    if found and found.python is not None:
        return Statement(found.python, piece.line, piece.cell, binds)
    broken = piece.error or ("its value cannot be read" if found else None)
    return Statement(piece.source, piece.line, piece.cell, binds, broken)
