"""Runs a submission's statements as Python or IPython would, but goes on after a failure."""

import __future__

import os
import re
import sys
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from functools import cached_property
from inspect import CO_COROUTINE
from types import CodeType, FunctionType, ModuleType
from typing import Any

from . import surroundings
from .faults import Failure, Place, describe, filename, origin, place
from .history import History
from .plots import Plots
from .steps import Steps
from .wire import Job, Source

_ANNOTATIONS = __future__.annotations.compiler_flag
_BINDS_UNKNOWN_NAMES = re.compile(r"\bimport\s*\*|_magic\(.(pylab|run)\b")
_UNSET = object()


class TopLevel:
    def __init__(self, job: Job, steps: Steps) -> None:
        self._job, self._steps = job, steps
        self._barred = {
            step: Failure(kind, Place(*where), *rest)
            for step, (kind, where, *rest) in job.barred.items()
        }
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = f"{os.environ['HOME']}{os.sep}submission.py"
        self.namespace = vars(module)
        self.replaced: dict[str, FunctionType] = {}  # as `rank` is by `rank = rank(A)`
        self._plots = Plots(steps.imports) if job.plots else None
        is_notebook = any(Source(*each).cell for each in job.statements[:1])
        self._history = History(self.namespace) if is_notebook else None
        self._flags = PyCF_ALLOW_TOP_LEVEL_AWAIT if is_notebook else 0
        self._left: dict[str, str] = {}  # events: the values where Python would have stopped
        self.left_functions: dict[str, object] = {}  # and the tasks' functions there
        self._final: dict[str, str] = {}  # events, at a script's exit
        self._at_exit: dict[str, object] | None = None

    def run(self) -> None:
        surroundings.seed()
        cells: dict[int | None, list[tuple[int, Source]]] = {}
        for step, statement in enumerate(Source(*each) for each in self._job.statements):
            cells.setdefault(statement.cell, []).append((step, statement))
        for cell, statements in cells.items():
            self._run_cell(statements, is_script=cell is None)
            if self._plots and cell is not None:
                self._plots.put_away()
        self.namespace.update(self._at_exit or {})
        self._read_names()
        if self._plots:
            first = len(self._job.statements) + len(self._job.names)
            for step, (figure, where) in enumerate(self._plots.drawn(), first):
                if step not in self._barred:
                    self._steps.begin(step)
                    self._steps.journal.write(self._plots.event(figure, where))

    def _run_cell(self, statements: list[tuple[int, Source]], is_script: bool) -> None:
        has_stopped = False  # whether Python would have, by now
        is_refused = not is_script and any(self._is_broken(step) for step, _ in statements)
        for step, statement in statements:
            failure = self._barred.get(step)
            if failure:
                # Python would have run on past a hang, so the earlier values are stale.
                self._lose(statement, failure, unbind=not self._is_broken(step))
                continue
            self._steps.begin(step)
            if is_refused and not has_stopped:  # IPython runs no part of a cell with bad syntax
                has_stopped = True
                self._mark_stop()
            if self._plots:
                self._plots.place = place(statement.cell, statement.line)
            kept = () if has_stopped else {*self._left, *self.left_functions}
            before = {name: self._state(name, statement) for name in kept}
            failure, has_exited = self._execute(statement, has_stopped)
            self._steps.check_time()
            for name, (value, event) in before.items():
                now, event_now = self._state(name, statement)
                if now is not value or event_now != event:  # IPython would have run this cell too
                    self._left.pop(name, None)
                    self.left_functions.pop(name, None)
            if failure and statement.fallback:
                if not has_stopped:
                    has_stopped = True
                    self._mark_stop()
                failure, has_exited = self._execute(
                    statement._replace(source=statement.fallback), True
                )
            if failure is None:
                continue
            self._lose(statement, failure, unbind=failure.lack is not None)
            if has_exited:
                if not is_script or self._exit():
                    return
            elif self._at_exit is None:
                self._steps.journal.tell("fault", failure)
                if not has_stopped and failure.lack is None and failure.exception != "SyntaxError":
                    has_stopped = True
                    self._mark_stop()

    def _mark_stop(self) -> None:
        """Keep what Python would leave, as it stops here."""
        self._left = self._snapshot() | self._left
        for name in self._job.functions:
            if callable(self.namespace.get(name)):
                self.left_functions.setdefault(name, self.namespace[name])

    def _state(self, name: str, statement: Source) -> tuple[object, str | None]:
        """A name's object, and its contents if the statement may change it in place."""
        may_change = name in statement.binds and name in self.namespace
        return self.namespace.get(name), self._read(name) if may_change else None

    def _is_broken(self, step: int) -> bool:
        return step in self._barred and self._barred[step].exception == "SyntaxError"

    def _execute(self, statement: Source, has_stopped: bool) -> tuple[Failure | None, bool]:
        """How it failed, if it did, and whether that was by calling exit()."""
        source, line, cell, binds, _, output = statement
        mode = "exec" if output is None else "eval"
        try:
            code = compile(source, filename(cell), mode, self._flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as error:
            where = place(cell, line + (getattr(error, "lineno", None) or 1) - 1)
            predicate = f"is not valid Python: {getattr(error, 'msg', error)}"
            return Failure("error", where, predicate, "SyntaxError"), False
        self._flags |= code.co_flags & _ANNOTATIONS
        earlier = [(name, self.namespace.get(name, _UNSET)) for name in binds]
        try:
            value = eval(_moved(code, line - 1), self.namespace)
            if code.co_flags & CO_COROUTINE:
                value = self._loop.run_until_complete(value)
            if self._history and output is not None:
                self._history.keep(value, output, not has_stopped)
        except SystemExit as error:
            return describe(error, origin(error, place(cell, line)), {}), True
        except BaseException as error:
            return self._steps.failure(error, place(cell, line)), False
        finally:
            self._keep(earlier)
        return None, False

    @cached_property
    def _loop(self) -> Any:
        """One for all the cells that use `await`."""
        import asyncio

        return asyncio.new_event_loop()

    def _keep(self, earlier: list[tuple[str, object]]) -> None:
        for name, value in earlier:
            if type(value) is FunctionType:
                self.replaced[name] = value
            if self.namespace.get(name) is ...:  # a leftover placeholder sets nothing
                self.namespace[name] = value
                if value is _UNSET:
                    del self.namespace[name]

    def _lose(self, statement: Source, failure: Failure, unbind: bool) -> None:
        if _BINDS_UNKNOWN_NAMES.search(statement.source) and failure.missing_module:
            self._steps.lost["*"] = failure
        for name in statement.binds:
            # A module is never stale: `import numpy as np, missing` still gives `np`.
            if unbind and not isinstance(self.namespace.get(name), ModuleType):
                self.namespace.pop(name, None)
                self.replaced.pop(name, None)
            if name not in self.namespace:
                self._steps.lost[name] = failure

    def _exit(self) -> bool:
        """Settle what is set so far. Returns whether that is all that is wanted."""
        self._final = self._snapshot() | self._final
        self._at_exit = self.namespace | (self._at_exit or {})
        return all(name in self.namespace for name in (*self._job.names, *self._job.functions))

    def _snapshot(self) -> dict[str, str]:
        return {name: self._read(name) for name in self._job.names if name in self.namespace}

    def _read(self, name: str) -> str:
        value = self.namespace[name]
        if self._plots and (figure := self._plots.figure_of(value)):
            return self._plots.event(figure, self._plots.place_of(figure))
        return self._steps.result(lambda: value, [], Place(f"reading `{name}`"))

    def _read_names(self) -> None:
        journal, lost = self._steps.journal, self._steps.lost
        for step, name in enumerate(self._job.names, len(self._job.statements)):
            self._steps.begin(step)
            event = None
            if step in self._barred:
                journal.tell("fault", self._barred[step])
            elif self.namespace.get(name, ...) is not ...:
                journal.write(event := self._final.get(name) or self._read(name))
            elif name in lost:
                journal.tell("fault", lost[name])
            if (left := self._left.get(name, event)) != event:
                journal.write(f'["left",{left}]')


def _moved(code: CodeType, lines: int) -> CodeType:
    """The same code, numbered as if it began that many lines later."""
    if lines <= 0:
        return code
    constants = tuple(_moved(c, lines) if type(c) is CodeType else c for c in code.co_consts)
    return code.replace(co_firstlineno=code.co_firstlineno + lines, co_consts=constants)
