"""Workers where there is no confinement: plain subprocesses that report their own CPU time."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from threading import Thread

from .inside import scratch, wire
from .launch import Ending, Usage, command, environment, is_not_installed, make_scratch
from .protocol import Limits, Program

_ASLEEP = 0.02  # a worker that gets less of a core than this, over a few beats, is idle


class PlainLauncher:
    """The first worker starts at once, and loads NumPy while the judge loads."""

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


class PlainWorker:
    """Threads move the bytes, because Windows cannot wait on a pipe with a timeout."""

    def __init__(self, limits: Limits) -> None:
        self._scratch = make_scratch()
        self._process = subprocess.Popen(
            command("alone", {"memory": limits.memory_bytes, "disk": limits.disk_bytes}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self._scratch,
            env=environment(self._scratch),
            start_new_session=True,  # so that whatever it starts can be ended with it
        )
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._lines: Queue[bytes | None] = Queue(16)
        self._ended = self._gone = False
        self._cpu, self._stack = 0.0, b""
        self._heard, self._patience = time.monotonic(), limits.wall_seconds
        self._sampled, self._idle = (self._heard, 0.0), 0
        Thread(target=self._write, daemon=True).start()
        Thread(target=self._read, daemon=True).start()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while (request := self._requests.get()) is not None:
                pipe.write(request)
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while not self._ended and (line := pipe.readline(wire.MAX_LINE)):
                if line.startswith(wire.BEAT):
                    with suppress(ValueError):
                        _, cpu, self._stack = line.split(b" ", 2)
                        self._cpu, self._heard = float(cpu), time.monotonic()
                else:
                    self._lines.put(line)
        self._lines.put(None)

    def send(self, request: bytes) -> None:
        self._requests.put(request)

    def receive(self, timeout: float) -> bytes | None:
        try:
            line = self._lines.get(timeout=timeout)
        except Empty:
            return b""
        self._gone = line is None
        return line

    def usage(self) -> Usage:
        now, cpu = time.monotonic(), self._cpu
        if (silence := now - self._heard) > 5 * wire.BEAT_SECONDS:
            # A sleeper still beats, so this is one long operation. It may be short of a core.
            return Usage(cpu + silence if silence > self._patience else cpu, 0)
        then, earlier_cpu = self._sampled
        if now - then > 5 * wire.BEAT_SECONDS:
            self._sampled, self._idle = (now, cpu), cpu - earlier_cpu < _ASLEEP * (now - then)
        return Usage(cpu, self._idle)

    def end(self, trace: bool = False) -> Ending:
        self._ended = True
        if self._gone:  # let it finish dying, so that the status is its own
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        status = self._process.wait()
        self._requests.put(None)
        while self.receive(0):  # frees the reading thread
            pass
        with suppress(OSError):  # unconfined code may have left a process that holds a file
            scratch.remove(self._scratch)
        return Ending(status, self._stack if trace else b"")
