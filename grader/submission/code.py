"""Reads a Python file, or a notebook's cells, into typed answers and statements to run."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise

from msgspec import Struct

from grader.answers import Typed
from grader.answers.patterns import lazy_pattern
from grader.answers.words import is_placeholder
from grader.sandbox.protocol import Program, Statement
from grader.submission import idle
from grader.submission.effects import Effects, broken_effects, effects_of
from grader.submission.history import UNDERSCORES, History, add_output
from grader.submission.literals import PLAIN_ARRAY, Literal, Scope, assignment, formula, literal
from grader.submission.model import MAX_NOTES, Kinds, Submission, place
from grader.submission.modules import OwnModules
from grader.submission.names import NameTracker
from grader.submission.notebook import Cell
from grader.submission.splitting import Piece
from grader.submission.statements import statements
from grader.submission.writings import Writings

_DIVIDES_BY_ZERO = lazy_pattern(r"/ *+0(?:\.0*+)?(?![\d.])")
_NO_NAMES = lazy_pattern(r"[\W\d]*+")


class _Step(Struct, frozen=True):
    piece: Piece
    written: tuple[list[str], str] | None  # the names and the value of an assignment
    effects: Effects
    output: tuple[int, ...] | None = None


def read_code(
    name: str, cells: Sequence[Cell], files: Mapping[str, bytes], kinds: Kinds
) -> Submission:
    runnable, writings = cells, Writings()
    if any(kind.by_hand for kind in kinds.values()):
        from grader.submission import prose

        runnable = [prose.with_plain_strings(cell, kinds) for cell in cells]
        writings = prose.writings(cells, kinds)
    reader = _Reader(runnable, files, kinds)
    program = Program(reader.statements(), dict(files))
    notes, tracker = reader.notes, reader.tracker
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"{len(notes) - MAX_NOTES} more notes are not shown."]
    texts = {cell.number: cell.source for cell in cells if cell.is_code}
    return Submission(
        name,
        tracker.typed,
        frozenset(tracker.computed),
        program,
        notes,
        texts,
        read_again=partial(read_code, name, cells, files),
        reassigned=frozenset(tracker.reassigned),
        overwritten=reader.overwritten,
        emptied=frozenset(reader.emptied),
        elsewhere=idle.text_of(cells),
        sets_unseen_names=tracker.sets_unseen_names,
        writings=writings,
    )


class _Reader:
    def __init__(self, cells: Sequence[Cell], files: Mapping[str, bytes], kinds: Kinds) -> None:
        self.notes: list[str] = []
        self.overwritten: dict[str, Typed | None] = {}
        self.emptied: set[str] = set()
        self._history, self._outputs = History(cells), 0
        self._cells, self._kinds = cells, kinds
        self._modules = OwnModules(files)
        self._steps = self._as_steps([p for c in cells if c.is_code for p in self._pieces(c)])
        self._add_misplaced()
        every = [step.effects for step in self._steps]
        self._scope = Scope(
            assigned={name for effects in every for name in effects.binds - effects.imports},
            imported={name for effects in every for name in effects.imports},
            functions={name for effects in every for name, _ in effects.definitions},
            is_open=any(effects.stars or effects.reaches_any_name for effects in every),
        )
        self.tracker = NameTracker(self._modules.names)

    def _pieces(self, cell: Cell) -> list[Piece]:
        if cell.number is None and ("marimo" in cell.source or "IPython magic" in cell.source):
            from grader.submission.exports import script_statements

            return script_statements(cell.source, self.notes)
        return list(statements(cell.source, cell.number, self.notes))

    def _as_steps(self, pieces: Sequence[Piece]) -> list[_Step]:
        steps = []
        for piece, after in pairwise([*pieces, None]):
            assert piece
            written = assignment(piece)
            if not (written and self._is_unanswered(piece, *written)):
                effects = self._effects(piece, written)
                output = (
                    None if after and after.cell == piece.cell else self._history.numbers(piece)
                )
                if piece.node and output is not None:
                    add_output(effects, piece.node, output)
                    self._outputs += 1
                steps.append(_Step(piece, written, effects, output))
        return steps

    def _is_unanswered(self, piece: Piece, names: list[str], value: str) -> bool:
        """`text = ""` is code like any other, if something goes on to use `text`."""
        if not is_placeholder(value) or value in UNDERSCORES[: self._outputs]:
            return False
        has_string = piece.node is not None and ("'" in value or '"' in value)
        return not (has_string and any(self._reads[name] for name in names))

    def _add_misplaced(self) -> None:
        """Takes in answers that stand only where nothing is run, as in a Markdown cell."""
        if not self._kinds:
            return
        taken = {
            name.casefold()
            for step in self._steps
            if not _is_stub(step.piece.node)
            for name in step.effects.binds
        }
        wanted = {name for name, kind in self._kinds.items() if not kind.by_hand} - taken
        for pieces in idle.code_setting(wanted, self._cells, self.notes):
            steps = self._as_steps(pieces)
            self._steps += [
                step
                for step in steps
                if step.effects.binds
                and (
                    step.effects.imports or taken.isdisjoint(map(str.casefold, step.effects.binds))
                )
            ]
        if wanted and self._cells[0].number:
            self._steps.sort(key=lambda step: step.piece.cell or 0)

    def _effects(self, piece: Piece, written: tuple[list[str], str] | None) -> Effects:
        if written and _NO_NAMES.fullmatch(written[1]):
            return Effects(binds=set(written[0]))
        if written and piece.node and PLAIN_ARRAY.fullmatch(written[1]):
            return Effects(binds=set(written[0]), reads={"np"}, has_call=True)
        if piece.node is None:
            effects = broken_effects(piece.source)
            effects.binds.update(written[0] if written and "=" in piece.source else ())
            return effects
        self._modules.note_written(piece.node)
        effects = effects_of([piece.node])
        for module in effects.stars:
            effects.binds |= self._modules.exported(module)
        return effects

    @cached_property
    def _code(self) -> str:
        return "\n".join(cell.source for cell in self._cells if cell.is_code)

    @cached_property
    def _reads(self) -> Counter[str]:
        """How often each word stands outside comments, but for being assigned to."""
        code = re.sub(r"(?m)^[ \t]*+#.*+", "", self._code)
        return Counter(re.findall(r"\b\w++(?![ \t]*+(?:=(?!=)|:=))", code))

    def statements(self) -> list[Statement]:
        return [statement for step in self._steps if (statement := self._statement(step))]

    def _statement(self, step: _Step) -> Statement | None:
        piece = step.piece
        if isinstance(piece.node, ast.FunctionDef) and _is_stub(piece.node):
            return self._stub(piece, piece.node)
        self.emptied -= step.effects.binds
        found = self._literal(piece, *step.written) if step.written else None
        if found and found.certain:
            self._note_overwritten(found, piece)
            typed = Typed(found.text, entries=found.entries, in_python=found.in_python)
            self.tracker.assign(found.names, typed, mutable=found.mutable)
            binds = frozenset(found.names)
        else:
            is_assignment = isinstance(piece.node, ast.Assign)
            binds = frozenset(self.tracker.run(step.effects, certain=is_assignment))
            for name in binds if piece.node else ():
                self.overwritten.pop(name, None)
        if found is None:
            if "^" in piece.source and _has_caret(piece.node):
                where = place(piece.line, piece.cell)
                advice = "in Python code, `^` is not a power. For a power, write `**`."
                self.notes.append(f"{where}: {advice}")
            broken = piece.error or None
            return Statement(
                piece.source, piece.line, piece.cell, binds, broken, output=step.output
            )
        if found.python is not None:
            return Statement(found.python, piece.line, piece.cell, binds, fallback=found.fallback)
        # An unreadable answer is reported as such. Only code that uses it needs a failed statement.
        if not any(self._reads[name] or name in self.tracker.computed for name in found.names):
            return None
        broken = piece.error or "its value cannot be read"
        return Statement(piece.source, piece.line, piece.cell, binds, broken)

    def _stub(self, piece: Piece, node: ast.FunctionDef) -> Statement | None:
        """It answers nothing, but may be a helper that is meant to be idle."""
        if node.name in self.tracker:
            where = place(piece.line, piece.cell)
            self.notes.append(f"{where} defines `{node.name}` again, to do nothing. Delete it.")
            # A starter's `...` is not the student's doing, and so replaces nothing.
            if _is_placeholder(node.body[-1]) and not (node.args.vararg or node.args.kwarg):
                return None
            self.emptied.add(node.name)
            self.tracker.reassigned.add(node.name)
        return Statement(piece.source, piece.line, piece.cell)

    def _note_overwritten(self, found: Literal, piece: Piece) -> None:
        is_as_written = found.python == piece.source and not found.fallback
        for name in found.names:
            if is_as_written and not _DIVIDES_BY_ZERO.search(found.text):
                self.overwritten.pop(name, None)
            elif name in self.tracker.typed:
                self.overwritten.setdefault(name, self.tracker.typed[name])
            elif name in self.tracker and found.python is None:
                self.overwritten[name] = None

    def _literal(self, piece: Piece, names: list[str], text: str) -> Literal | None:
        kinds = [self._kinds[key] for name in names if (key := name.casefold()) in self._kinds]
        match piece.node:
            case ast.Assign(value=ast.Constant(str(words))) if any(k.by_hand for k in kinds):
                return Literal(names, words, piece.source)
        if any(kind.symbolic for kind in kinds):
            return formula(
                piece, names, text, self._strings, is_used=any(map(self._reads.get, names))
            )
        return literal(piece, names, text, self._scope)

    @cached_property
    def _strings(self) -> set[str]:
        """The names that are given a string."""
        return set(re.findall(r"""(?m)^[ \t]*+(\w++) *+= *+(?:[rf]?"|f?'|str\()""", self._code))


def _has_caret(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Assign) and any(isinstance(n, ast.BitXor) for n in ast.walk(node))


def _is_stub(node: ast.stmt | None) -> bool:
    """Whether this is a function whose body does nothing, like one that still waits for it."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return False
    return all(map(_does_nothing, node.body))


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return(ast.Constant(value)) | ast.Expr(ast.Constant(value)):
            return value is ...
    return False


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return _is_placeholder(statement)
