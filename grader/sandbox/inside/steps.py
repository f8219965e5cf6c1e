"""Runs one piece of student code at a time, and tells the judge how it went."""

import os
from collections.abc import Callable
from typing import Any, NoReturn

from .faults import Failure, Place, describe, origin
from .imports import Imports
from .journal import Journal, encode
from .values import to_json

_exit = os._exit
_reserve = [bytes(4 << 20)]  # given back to say that the memory ran out


class Steps:
    def __init__(self, journal: Journal, imports: Imports, cpu_seconds: float) -> None:
        self.journal, self.imports, self._cpu_seconds = journal, imports, cpu_seconds
        self.lost: dict[str, Failure] = {}  # why a name is unset; under "*", why any may be

    def begin(self, step: int) -> None:
        self.journal.write(f'["step",{step}]')
        self.allow(self._cpu_seconds)

    def allow(self, cpu_seconds: float) -> None:
        self._deadline = self.imports.charged_time() + cpu_seconds

    def check_time(self) -> None:
        """The judge looks only now and then. Owning up keeps a near miss from being luck."""
        if self.imports.charged_time() > self._deadline:
            self._give_up("late")

    def result(self, function: Callable[..., Any], arguments: list[Any], where: Place) -> str:
        """The event for what a call returns or raises."""
        try:
            value = function(*arguments)
            return f'["value",{to_json(None if value is ... else value)}]'
        except BaseException as error:
            return encode(["fault", self.failure(error, where)])

    def failure(self, error: BaseException, where: Place) -> Failure:
        if isinstance(error, MemoryError):  # it may stay full, so the rest needs a fresh worker
            _reserve.clear()
            self._give_up("full", origin(error, where))
        failure = describe(error, origin(error, where), self.lost)
        if module := self.imports.missed_by(error):
            return failure._replace(missing_module=module, lack="library")
        return failure

    def _give_up(self, *event: object) -> NoReturn:
        self.journal.tell(*event)
        self.journal.ring()
        _exit(1)
