"""Reads a worker's journal, and holds the worker to its limits from outside."""

import json
import math
import time
from collections import deque
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from grader.support.phrases import counted

from .inside import wire
from .inside.faults import FaultKind, Place
from .launch import Ending, Worker, excess
from .protocol import Limits

_TICK = 0.02  # seconds between looks at a worker; a quick submission is never looked at
_LONGEST_TICK = 0.25  # more than this passed because the judge itself was held up
_SLACK = 0.03  # for our coarse clock; the worker reports a nearer miss itself
_MAX_BYTES = 32 << 20  # of journal, for the top level or for one task
_MAX_LINES = 500_000
_MAX_TRACE = 1 << 16
_MAX_WARNINGS = 5  # looks that a worker past its limit can put off by chattering
_QUICK = msgspec.json.Decoder(list[Any])
_T = TypeVar("_T")


class Halt(Exception):
    """The worker cannot go on. `predicate` completes "line 3 ..."; None means that it died."""

    def __init__(
        self, kind: FaultKind, predicate: str | None = None, place: Place | None = None
    ) -> None:
        self.kind, self.predicate, self.place = kind, predicate, place


def garbled() -> Halt:
    return Halt("error", "interfered with the grader")


def flooded() -> Halt:
    return Halt("error", "returned too much data")


def checked(data: object, shape: type[_T]) -> _T:
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, UnicodeError):
        raise garbled() from None


def seconds(amount: float) -> str:
    return counted(f"{amount:g}", "second")


class Watch:
    """One worker's life, as a series of steps. The worker's word is never needed to stop it."""

    def __init__(self, worker: Worker, limits: Limits, seconds_left: float) -> None:
        self._worker, self._limits, self._seconds_left = worker, limits, seconds_left
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()
        self._bytes = self._line_count = 0
        self._looked = time.monotonic()
        self._cpu = self._idle = self._imports = 0.0
        self._importing = False
        self.begin(math.inf, math.inf)  # starting up is not the student's time

    @property
    def spent(self) -> float:
        """Seconds of CPU and of sleep, as last seen."""
        return self._cpu + self._idle

    @property
    def charged(self) -> float:
        return self.spent - self._imports

    def begin(self, cpu_seconds: float, wall_seconds: float) -> None:
        """Start the clocks of a step. They run from the first look, so they never overcharge."""
        self._cpu_limit, self._wall_limit = cpu_seconds, wall_seconds
        self._start: tuple[float, float] | None = None
        self._imports_before = self._imports
        self._warnings = 0
        self.trace = b""  # lines that are not events: a stack, or why Python did not start

    def ask(self, request: bytes) -> Iterator[list[Any] | None]:
        """Send a request, and yield the events of its answer, or None while there are none."""
        self._bytes = self._line_count = 0
        self._worker.send(request)
        while True:
            while self._lines:
                match event := self._parse(self._lines.popleft()):
                    case ["value", _]:  # first, as nearly all are
                        yield event
                    case None:
                        pass
                    case ["done"]:
                        return
                    case ["late"]:
                        raise self._too_slow()
                    case ["full", where]:
                        raise Halt("error", "ran out of memory", checked(where, Place))
                    case ["excess", what]:
                        raise Halt("error", excess(what, self._limits))
                    case ["import"]:
                        self._importing = True
                    case ["imported", float(cost)] if cost >= 0:
                        self._importing = False
                        self._imports = min(self._imports + cost, self._limits.import_seconds)
                    case _:
                        yield event
            self._wait()
            if not self._lines:
                yield None

    def end(self, trace: bool = False) -> Ending:
        ending = self._worker.end(trace)
        unread = b"\n".join([self.trace, *self._lines, self._partial + ending.last_words])
        return Ending(ending.status, unread[-_MAX_TRACE:])

    def _parse(self, line: bytes) -> list[Any] | None:
        if not line.startswith(b'["'):
            if line.startswith(wire.STACK):
                self.trace = line[:_MAX_TRACE] + b"\n"
            else:
                self.trace = self.trace[-_MAX_TRACE // 8 :] + line[:500] + b"\n"
            return None
        try:
            try:
                return _QUICK.decode(line)
            except msgspec.DecodeError:  # strict JSON has no NaN, infinity or lone surrogate
                return list(json.loads(line.decode("ascii")))
        except (ValueError, RecursionError):
            raise garbled() from None

    def _wait(self) -> None:
        if time.monotonic() - self._looked >= _TICK:
            self._look()
        if not self._lines:
            self._receive(_TICK)

    def _receive(self, timeout: float) -> None:
        written = self._worker.receive(timeout)
        if written is None:
            raise Halt("error")
        self._bytes += len(written)
        self._partial += written
        if b"\n" in written:
            *lines, rest = bytes(self._partial).split(b"\n")
            self._partial = bytearray(rest)
            self._lines.extend(filter(None, lines))
            self._line_count += len(lines)
        too_long = len(self._partial) > wire.MAX_LINE
        if too_long or self._bytes > _MAX_BYTES or self._line_count > _MAX_LINES:
            raise flooded()

    def _look(self) -> None:
        usage = self._worker.usage()
        now = time.monotonic()
        self._cpu = usage.cpu
        self._idle += usage.idle * min(now - self._looked, _LONGEST_TICK)
        self._looked = now
        if usage.excess:
            raise Halt("error", usage.excess)
        if self.spent > self._seconds_left:
            raise Halt("timeout", "used up the time for the whole submission")
        if self._start is None:
            self._start = self._cpu, self._idle
        # An import under way may yet use all that is left of the allowance.
        free = self._limits.import_seconds if self._importing else self._imports
        overrun = None
        if self._cpu - self._start[0] - (free - self._imports_before) > self._cpu_limit + _SLACK:
            overrun = self._too_slow()
        elif self._idle - self._start[1] > (wall := self._wall_limit):
            overrun = Halt("timeout", f"was still waiting or sleeping after {seconds(wall)}")
        if overrun:
            self._receive(0)  # the time may belong to a step that we have not yet heard of
            self._warnings += 1
            if not self._lines or self._warnings > _MAX_WARNINGS:
                raise overrun

    def _too_slow(self) -> Halt:
        return Halt("timeout", f"did not finish within {seconds(self._cpu_limit)} of CPU time")
