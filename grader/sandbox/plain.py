"""Workers where there is no confinement: plain subprocesses that report their own CPU time."""

import time
from contextlib import suppress

from .inside import scratch, wire
from .launch import Ending, Usage, command, environment, is_not_installed, make_scratch
from .piped import PipedWorker
from .protocol import Limits, Program


class PlainLauncher:
    """The first worker starts at once, and loads NumPy while the judge loads."""

    name = "unconfined"

    def __init__(self, limits: Limits, reason: str) -> None:
        self._limits, self._reason = limits, reason

    def unconfined(self) -> str:
        return self._reason

    def lacks(self, package: str) -> bool:
        return is_not_installed(package)

    def start(self) -> None:
        self._ready = [PlainWorker(self._limits)]

    def worker(self, program: Program) -> "PlainWorker":
        return self._ready.pop() if self._ready else PlainWorker(self._limits)

    def close(self) -> None:
        while self._ready:
            self._ready.pop().end()


class PlainWorker(PipedWorker):
    def __init__(self, limits: Limits) -> None:
        self._scratch = make_scratch()
        self._cpu, self._stack = 0.0, b""
        self._heard, self._patience = time.monotonic(), limits.wall_seconds
        settings = {"memory": limits.memory_bytes, "disk": limits.disk_bytes}
        super().__init__(command("alone", settings), environment(self._scratch), self._scratch)

    def _hear(self, line: bytes) -> None:
        if line.startswith(wire.BEAT):
            with suppress(ValueError):
                _, cpu, self._stack = line.split(b" ", 2)
                self._cpu, self._heard = float(cpu), time.monotonic()
        else:
            super()._hear(line)

    def usage(self) -> Usage:
        cpu, silence = self._cpu, time.monotonic() - self._heard
        if silence > 5 * wire.BEAT_SECONDS:
            # A sleeper still beats, so this is one long operation. It may be short of a core.
            return Usage(cpu + silence if silence > self._patience else cpu, 0)
        return Usage(cpu, self._idleness(cpu))

    def end(self, trace: bool = False) -> Ending:
        status, _ = super().end()
        with suppress(OSError):  # unconfined code may have left a process that holds a file
            scratch.remove(self._scratch)
        return Ending(status, self._stack if trace else b"")
