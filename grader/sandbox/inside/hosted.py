"""A worker in WebAssembly, under Deno or in a browser. See grader/wasm/boot.js for its host."""

import faulthandler
import os
import signal
import struct
import sys
import time
from contextlib import suppress
from os import _exit, read, write
from types import FrameType
from typing import BinaryIO

from . import integers, surroundings, wire
from .faults import stack
from .journal import Journal
from .worker import Interpreter

_SECONDS = struct.Struct(">d")


class _Host(Journal):
    """There are no threads here, and Python's own clocks know nothing of CPU time or sleep."""

    def __init__(self) -> None:
        super().__init__(os.open("/dev/host", os.O_RDWR))
        self.requests: BinaryIO = os.fdopen(self.descriptor, "rb")
        self.interpreter: Interpreter | None = None
        self._clock = os.open("/dev/clock", os.O_RDWR)

    def write(self, line: str) -> None:
        write(self.descriptor, f"\n{line}\n".encode())  # whole, so that no beat can split it

    def clock(self) -> float:
        return float(_SECONDS.unpack(read(self._clock, _SECONDS.size))[0])

    def sleep(self, seconds: float) -> None:
        self.beat(None, sys._getframe(1))
        write(self._clock, _SECONDS.pack(seconds))

    def beat(self, _: object, frame: FrameType | None) -> None:
        with suppress(MemoryError, RecursionError):
            self.write(f"{wire.STACK.decode()} {stack(frame)}")


def start() -> None:
    global _host
    _host = _Host()
    vars(time).update(sleep=_host.sleep, process_time=_host.clock)
    signal.signal(signal.SIGUSR1, _host.beat)
    faulthandler.enable(_host.descriptor)
    for name in [name for name in sys.modules if name.startswith("grader.")]:
        del sys.modules[name]  # a browser's image also serves its judge
    surroundings.prepare()
    integers.widen()


def answer() -> None:
    """One request: the program, or a task. A browser's worker cannot wait for the next."""
    try:
        request = wire.unpack(_host.requests)
        if _host.interpreter is None:
            _host.interpreter = Interpreter(wire.Job._make(request), _host)
        else:
            _host.interpreter.call(*request)
        _host.write('["done"]')
    except BaseException as error:
        _host.write(f"{type(error).__name__}: {error}")
        _exit(1)


def report_crash() -> None:
    """The frames that a crash cut short are still on Python's stack."""
    _host.beat(None, sys._getframe(1))


_host: _Host
