"""Answers the judge: runs a submission's top level, and then calls its functions."""

import faulthandler
import os
import pickle
from time import monotonic
from types import FunctionType
from typing import Any, BinaryIO, NoReturn

from numpy import ndarray

from . import companions, surroundings, wire
from .bans import Bans
from .faults import Failure, Place, locate
from .imports import Imports
from .journal import Journal
from .steps import Steps
from .toplevel import TopLevel

_exit = os._exit


def serve(requests: BinaryIO, journal: Journal) -> NoReturn:
    try:
        faulthandler.enable(journal.descriptor)
        answer(requests, journal)
    except BaseException as error:
        journal.write(f"{type(error).__name__}: {error}")
    finally:
        _exit(1)


def answer(requests: BinaryIO, journal: Journal) -> None:
    """One program, then any number of tasks."""
    if request := wire.unpack(requests):
        interpreter = Interpreter(wire.Job._make(request), journal)
        while True:
            journal.write('["done"]')
            journal.ring()
            if not (request := wire.unpack(requests)):
                break
            interpreter.call(*request)


class Interpreter:
    def __init__(self, job: wire.Job, journal: Journal) -> None:
        self._journal, self._bans = journal, Bans(job.bans)
        imports = Imports(journal, self._bans.refresh)
        for remark in companions.furnish(job.files, imports.when_loaded):
            journal.tell("remark", remark)
        surroundings.adapt_libraries(imports.when_loaded)
        if job.libraries is not None:
            imports.allow_only(job.libraries)
        self._steps = Steps(journal, imports, job.cpu_seconds)
        self._top_level = TopLevel(job, self._steps)
        self._top_level.run()

    def call(
        self,
        name: str,
        calls: list[list[Any]],
        cpu_seconds: float,
        forbid: tuple[str, ...],
        as_left: bool,
    ) -> None:
        namespace, replaced = self._top_level.namespace, self._top_level.replaced
        function = namespace.get(name, ...)
        if not callable(function) and name in replaced:
            function = namespace[name] = replaced[name]
        if as_left:
            left = self._top_level.left_functions.get(name, function)
            function = ... if left is function else left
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
        self._steps.allow(cpu_seconds)
        surely_in_time = monotonic() + cpu_seconds / 100
        self._bans.enforce(forbid)
        try:
            for packed in calls:
                arguments = [
                    pickle.loads(data) if shape is None else ndarray(shape, "d", data).copy()
                    for shape, data in packed
                ]
                event = self._steps.result(function, arguments, where)
                if forbid and (breach := self._bans.breach(named)):
                    self._journal.tell("stop", breach)
                    return
                # Reading the CPU clock is a system call, which most tasks are too quick to need.
                if monotonic() > surely_in_time or packed is calls[-1]:
                    self._steps.check_time()
                self._journal.write(event)
        finally:
            self._bans.enforce(())

    def _why_absent(self, name: str, value: object) -> Failure:
        if value is not ...:
            predicate = f"is not a function: it is of type {type(value).__name__}"
            return Failure("error", Place(f"`{name}`"), predicate)
        absent = Failure("missing", Place(f"no function called `{name}`"), "is defined")
        return self._steps.lost.get(name, absent)
