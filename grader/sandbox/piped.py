"""A worker that is a subprocess of the judge, on any system."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from threading import Thread

from .inside import wire
from .launch import Ending

_ASLEEP = 0.02  # a worker that gets less of a core than this, over a few beats, is idle


class PipedWorker:
    """Threads move the bytes, because Windows cannot wait on a pipe with a timeout."""

    def __init__(self, command: list[str], environment: dict[str, str], folder: Path) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env=environment,
            start_new_session=True,  # so that whatever it starts can be ended with it
        )
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._lines: Queue[bytes | None] = Queue(16)
        self._ended = self._gone = self._is_idle = False
        self._sampled = time.monotonic(), 0.0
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
                self._hear(line)
        self._lines.put(None)

    def _hear(self, line: bytes) -> None:
        self._lines.put(line)

    def send(self, request: bytes) -> None:
        self._requests.put(request)

    def receive(self, timeout: float) -> bytes | None:
        try:
            line = self._lines.get(timeout=timeout)
        except Empty:
            return b""
        self._gone = line is None
        return line

    def _idleness(self, cpu: float) -> float:
        now, (then, earlier_cpu) = time.monotonic(), self._sampled
        if now - then > 5 * wire.BEAT_SECONDS:
            self._sampled, self._is_idle = (now, cpu), cpu - earlier_cpu < _ASLEEP * (now - then)
        return float(self._is_idle)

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
        return Ending(status, b"")
