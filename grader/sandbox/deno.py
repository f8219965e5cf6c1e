"""Workers in WebAssembly: each is a Deno process that has no permission at all."""

import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from grader.support.errors import UserError
from grader.wasm import image, runtime

from .images import host_settings, worker_image
from .inside import wire
from .launch import Conditions, Ending, Unavailable, Usage
from .piped import PipedWorker
from .protocol import Limits, Program, SandboxError

_ENGINE_BYTES = 768 << 20  # of memory, beside Python's own and its files
_CRASHED = 134  # see deno.js
# A worker in one endless operation never notices that the judge is gone, so this process does.
_JANITOR = """\
import os, sys
worker = 0
for line in sys.stdin:
    worker = int(line)
if worker:
    os.kill(worker, 9)
"""


def launcher(conditions: Conditions) -> "DenoLauncher":
    if not (conditions.fetch or runtime.is_fetched()):
        raise Unavailable("")
    try:
        runtime.deno()
    except UserError as error:
        raise Unavailable(str(error)) from error
    return DenoLauncher(conditions.limits)


class DenoLauncher:
    name = "wasm"

    def __init__(self, limits: Limits) -> None:
        self._limits = limits

    def unconfined(self) -> None:
        return None

    def lacks(self, package: str) -> bool:
        return package != "numpy"

    def start(self) -> None:
        try:
            self._script = image.script("deno.js")
            self._image = worker_image()
        except UserError as error:
            raise SandboxError(str(error)) from error
        self._janitor = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _JANITOR],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        self._ready = [self._spawn()]

    def worker(self, program: Program) -> "DenoWorker":
        return self._ready.pop() if self._ready else self._spawn()

    def close(self) -> None:
        while self._ready:
            self._ready.pop().end()
        self._janitor.kill()  # a fork of the judge may hold its pipe open
        self._janitor.communicate()

    def _spawn(self) -> "DenoWorker":
        # The image is named from its own folder, as a comma in a path would split the flag.
        command, environment = image.deno_run(self._script, f"--allow-read={self._image.name}")
        command += [self._image.name, host_settings(self._limits)]
        assert self._janitor.stdin
        return DenoWorker(
            command, environment, self._image.parent, self._limits, self._janitor.stdin
        )


class DenoWorker(PipedWorker):
    """Watched from outside, since code can reach JavaScript, where WebAssembly's cap ends."""

    def __init__(
        self,
        command: list[str],
        environment: dict[str, str],
        folder: Path,
        limits: Limits,
        janitor: IO[bytes],
    ) -> None:
        super().__init__(command, environment, folder)
        self._janitor = janitor
        janitor.write(b"%d\n" % self._process.pid)
        self._most_bytes = limits.memory_bytes + limits.disk_bytes + _ENGINE_BYTES
        self._meter = METER(self._process.pid, self._most_bytes)
        self._cpu = 0.0

    def usage(self) -> Usage:
        resident = 0
        with suppress(OSError):  # it has just ended, which `receive` will tell
            self._cpu, resident = self._meter.read()
        excess = "ran out of memory" if resident > self._most_bytes else None
        return Usage(self._cpu / wire.WASM_SLOWNESS, self._idleness(self._cpu), excess)

    def end(self, trace: bool = False) -> Ending:
        status, _ = super().end()
        self._janitor.write(b"0\n")
        return Ending(-signal.SIGABRT if status == _CRASHED else status, b"")


class LinuxMeter:
    """Needs no /proc: the kernel keeps the limit on memory itself."""

    def __init__(self, pid: int, most_bytes: int) -> None:
        import resource

        resource.prlimit(pid, resource.RLIMIT_DATA, (most_bytes, most_bytes))
        resource.prlimit(pid, resource.RLIMIT_CORE, (1, 1))
        self._clock = ~pid << 3 | 2  # what clock_getcpuclockid(3) gives

    def read(self) -> tuple[float, int]:
        return time.clock_gettime(self._clock), 0


class PortableMeter:
    """For macOS and Windows."""

    def __init__(self, pid: int, most_bytes: int) -> None:
        import psutil

        self._process, self._gone = psutil.Process(pid), psutil.Error

    def read(self) -> tuple[float, int]:
        try:
            times = self._process.cpu_times()
            return times.user + times.system, self._process.memory_info().rss
        except self._gone as error:
            raise ProcessLookupError from error


METER = LinuxMeter if sys.platform == "linux" else PortableMeter
