"""Runs a submission's statements, reads its names and calls its functions."""

import __future__

import faulthandler
import os
import pickle
import sys
from time import monotonic
from types import CodeType, FunctionType, ModuleType
from typing import Any, BinaryIO, NoReturn

from numpy import ndarray

from . import surroundings, wire
from .bans import Bans
from .faults import Failure, Place, describe, filename, locate, origin, place
from .imports import Imports
from .journal import Journal, encode
from .values import to_json

_ANNOTATIONS = __future__.annotations.compiler_flag
_UNSET = object()
_exit = os._exit
_reserve = [bytes(4 << 20)]  # given back to say that the memory ran out


def serve(requests: BinaryIO, journal: Journal) -> NoReturn:
    try:
        faulthandler.enable(journal.descriptor)
        answer(requests, journal)
    except BaseException as error:
        journal.write(f"{type(error).__name__}: {error}")
    finally:
        _exit(1)


def answer(requests: BinaryIO, journal: Journal) -> None:
    """Answer the judge: one program, then any number of tasks."""
    if request := wire.unpack(requests):
        statements, names, barred, files, bans, cpu_seconds = request
        for remark in surroundings.furnish(files):
            journal.tell("remark", remark)
        barred = {
            step: Failure(each[0], Place(*each[1]), *each[2:]) for step, each in barred.items()
        }
        interpreter = Interpreter(journal, bans)
        interpreter.load(statements, names, barred, cpu_seconds)
        while True:
            journal.write('["done"]')
            journal.ring()
            if not (request := wire.unpack(requests)):
                break
            interpreter.call(*request)


class Interpreter:
    def __init__(self, journal: Journal, bans: list[str]) -> None:
        self._journal = journal
        self._bans = Bans(bans)
        self._imports = Imports(journal, self._bans.refresh)
        self._lost: dict[str, Failure] = {}  # why a name is unbound
        self._replaced: dict[str, FunctionType] = {}  # as `rank` is by `rank = rank(A)`
        self._flags = 0
        module = sys.modules["submission"] = ModuleType("submission")
        module.__file__ = f"{os.environ['HOME']}{os.sep}submission.py"
        self._namespace = vars(module)

    def load(
        self,
        statements: list[tuple[str, int, int | None, tuple[str, ...]]],
        names: list[str],
        barred: dict[int, Failure],
        cpu_seconds: float,
    ) -> None:
        surroundings.seed()
        for step, (source, line, cell, binds) in enumerate(statements):
            failure = barred.get(step)
            if failure is None:
                self._begin(step, cpu_seconds)
                failure = self._execute(source, line, cell, binds)
                self._check_time()
                if failure:
                    self._journal.tell("fault", failure)
            if failure:
                self._unbind(binds, failure)
        for step, name in enumerate(names, len(statements)):
            self._begin(step, cpu_seconds)
            value = self._namespace.get(name, ...)
            if failure := barred.get(step) or (self._lost.get(name) if value is ... else None):
                self._journal.tell("fault", failure)
            elif value is not ...:
                where = Place(f"reading `{name}`")
                self._journal.write(self._outcome(lambda v: v, [value], where))

    def _begin(self, step: int, cpu_seconds: float) -> None:
        self._journal.write(f'["step",{step}]')
        self._deadline = self._imports.charged_time() + cpu_seconds

    def _check_time(self) -> None:
        """The judge looks only now and then. Owning up keeps a near miss from being luck."""
        if self._imports.charged_time() > self._deadline:
            self._give_up("late")

    def _execute(
        self, source: str, line: int, cell: int | None, binds: tuple[str, ...]
    ) -> Failure | None:
        namespace = self._namespace
        earlier = [(name, namespace.get(name, _UNSET)) for name in binds]
        try:
            try:
                code = compile(source, filename(cell), "exec", self._flags, dont_inherit=True)
            except SyntaxError as error:
                where = place(cell, line + (error.lineno or 1) - 1)
                return Failure("error", where, f"is not valid Python: {error.msg}")
            self._flags |= code.co_flags & _ANNOTATIONS
            exec(_moved(code, line - 1), namespace)
        except BaseException as error:
            return self._failure(error, place(cell, line))
        for name, value in earlier:
            if type(value) is FunctionType:
                self._replaced[name] = value
            if namespace.get(name) is ...:  # a leftover placeholder sets nothing
                namespace[name] = value
                if value is _UNSET:
                    del namespace[name]
        return None

    def _unbind(self, names: tuple[str, ...], failure: Failure) -> None:
        for name in names:
            # A module is never stale: `import numpy as np, missing` still gives `np`.
            if not isinstance(self._namespace.get(name), ModuleType):
                self._namespace.pop(name, None)
                self._replaced.pop(name, None)
                self._lost[name] = failure

    def call(
        self, name: str, calls: list[list[Any]], cpu_seconds: float, forbid: tuple[str, ...]
    ) -> None:
        function = self._namespace.get(name, ...)
        if not callable(function) and name in self._replaced:
            function = self._namespace[name] = self._replaced[name]
        if not callable(function):
            self._journal.tell("stop", self._why_absent(name, function))
            return
        where = named = Place(f"`{name}`")
        if isinstance(function, FunctionType):
            code = function.__code__
            if defined := locate(code.co_filename, code.co_firstlineno):
                self._journal.tell("defined", defined)
                where = defined._replace(words=f"calling `{name}` ({defined.words})")
        surroundings.seed()
        self._deadline = self._imports.charged_time() + cpu_seconds
        surely_in_time = monotonic() + cpu_seconds / 100
        self._bans.enforce(forbid)
        try:
            for packed in calls:
                arguments = [
                    pickle.loads(data) if shape is None else ndarray(shape, "d", data).copy()
                    for shape, data in packed
                ]
                outcome = self._outcome(function, arguments, where)
                if forbid and (breach := self._bans.breach(named)):
                    self._journal.tell("stop", breach)
                    return
                # Reading the CPU clock is a system call, which most tasks are too quick to need.
                if monotonic() > surely_in_time or packed is calls[-1]:
                    self._check_time()
                self._journal.write(outcome)
        finally:
            self._bans.enforce(())

    def _why_absent(self, name: str, value: object) -> Failure:
        if value is not ...:
            predicate = f"is not a function: it is of type {type(value).__name__}"
            return Failure("error", Place(f"`{name}`"), predicate)
        absent = Failure("missing", Place(f"no function called `{name}`"), "is defined")
        return self._lost.get(name, absent)

    def _outcome(self, function: Any, arguments: list[Any], where: Place) -> str:
        try:
            value = function(*arguments)
            return f'["value",{to_json(None if value is ... else value)}]'
        except BaseException as error:
            return encode(["fault", self._failure(error, where)])

    def _failure(self, error: BaseException, where: Place) -> Failure:
        if isinstance(error, MemoryError):  # it may stay full, so the rest needs a fresh worker
            _reserve.clear()
            self._give_up("full", origin(error, where))
        return describe(error, origin(error, where), self._lost)

    def _give_up(self, *event: object) -> NoReturn:
        self._journal.tell(*event)
        self._journal.ring()
        _exit(1)


def _moved(code: CodeType, lines: int) -> CodeType:
    """The same code, numbered as if it began that many lines later."""
    if lines <= 0:
        return code
    constants = tuple(_moved(c, lines) if type(c) is CodeType else c for c in code.co_consts)
    return code.replace(co_firstlineno=code.co_firstlineno + lines, co_consts=constants)
