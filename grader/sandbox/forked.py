"""Workers on Linux: each is forked from a warm process, and watched through /proc.

The judge talks to a worker directly, so no submission ever passes through the warm process.
"""

import os
import re
import select
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from .inside import scratch, wire
from .launch import (
    Conditions,
    Ending,
    Unavailable,
    Usage,
    command,
    environment,
    excess,
    is_not_installed,
    make_scratch,
)
from .protocol import Program, SandboxError

MAX_THREADS = 64
_PATIENCE = 300  # seconds for the warm process to answer, on however busy a machine
_SLOW_LIBRARIES = {
    "scipy": "scipy.linalg",
    "pyplot": "matplotlib.pyplot",
    "sympy": "sympy",
    "pandas": "pandas",
}
_IMPORT_LINE = re.compile(r"^[ \t]*(?:import|from) [^#\n]*", re.MULTILINE)
_MAX_SPECIALISED = 4


def launcher(conditions: Conditions) -> "ForkLauncher":
    if not (conditions.fork and sys.platform == "linux" and os.access("/proc/self/stat", os.R_OK)):
        raise Unavailable("The kernel can confine student code only on Linux.")
    if conditions.user is not None and (conditions.user <= 0 or os.geteuid() != 0):
        raise Unavailable(
            "Only root can run student code as another user, who must be unprivileged."
        )
    return ForkLauncher(conditions)


class ForkLauncher:
    """Keeps a warm process with NumPy, and a few more for slow libraries that keep being used."""

    name = "kernel"

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions

    def unconfined(self) -> str | None:
        from .inside import landlock, seccomp  # these load only on Linux

        if not seccomp.available():
            return "System calls cannot be filtered on this kernel or processor."
        if self._conditions.user is None and not (self._conditions.landlock and landlock.version()):
            return "Landlock, which needs Linux 5.13 or later, is not available here."
        return None

    def lacks(self, package: str) -> bool:
        return is_not_installed(package)

    def start(self) -> None:
        self._warm: dict[tuple[str, ...], WarmProcess] = {(): WarmProcess((), self._conditions)}
        self._demand: Counter[tuple[str, ...]] = Counter()

    def worker(self, program: Program) -> "ForkedWorker":
        # Only libraries that a program imports are loaded for it ahead of time, so it has
        # as much memory left whichever process it is forked from.
        wanted = _slow_libraries(program)
        self._demand[wanted] += 1
        if wanted not in self._warm and self._demand.total() > 1:  # more than one file, so a class
            self._specialise(wanted)
        return self._warm.get(wanted, self._warm[()]).worker()

    def _specialise(self, wanted: tuple[str, ...]) -> None:
        if len(self._warm) > _MAX_SPECIALISED:
            rarest = min(filter(None, self._warm), key=self._demand.__getitem__)
            if self._demand[wanted] < 2 * self._demand[rarest]:
                return
            self._warm.pop(rarest).close()
        self._warm[wanted] = WarmProcess(wanted, self._conditions)

    def close(self) -> None:
        for warm in self._warm.values():
            warm.close()


def _slow_libraries(program: Program) -> tuple[str, ...]:
    sources = (each.source for each in program.statements if "import" in each.source)
    imports = " ".join(line for source in sources for line in _IMPORT_LINE.findall(source))
    found = [module for word, module in _SLOW_LIBRARIES.items() if word in imports]
    # It needs no import line. Loaded for all, it would slow every fork and every task.
    if found or any("random" in each.source for each in program.statements):
        found.append("numpy.random")
    return tuple(found)


class WarmProcess:
    """It always holds one worker ready, and forks the next when that one has been ended."""

    def __init__(self, preload: tuple[str, ...], conditions: Conditions) -> None:
        self.limits = limits = conditions.limits
        self.scratch = make_scratch()
        self._listening = False
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_PATIENCE)
        settings = {
            "preload": preload,
            "user": conditions.user,
            "landlock": conditions.landlock,
            "memory": limits.memory_bytes,
            "disk": limits.disk_bytes,
            "judge": os.getpid(),
        }
        try:
            self._process = subprocess.Popen(
                command("warm", settings),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=self.scratch,
                env=environment(self.scratch),
                start_new_session=True,  # no terminal, and no Ctrl-C before it has cleaned up
            )
        except OSError:
            self._control.close()
            self.scratch.rmdir()
            raise
        finally:
            theirs.close()

    def worker(self) -> "ForkedWorker":
        pid, descriptors, _, _ = socket.recv_fds(self._control, 32, 2)
        if not pid:
            complaint = self._process.communicate()[1].decode(errors="replace").strip()
            reason = complaint.rpartition("\n")[2] or "its process was killed"
            raise SandboxError(f"The sandbox stopped: {reason}.")
        self._listening = True
        return ForkedWorker(self, int(pid), *descriptors)

    def end_worker(self) -> int:
        """Returns its status, once it is dead and its files are gone."""
        self._control.send(wire.END_WORKER)
        status = self._control.recv(32)
        if not status:
            raise SandboxError("The sandbox stopped: its process was killed.")
        scratch.empty(self.scratch)  # not there, where the names would stay in memory
        return int(status)

    def close(self) -> None:
        with self._control, suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        if not self._listening:
            self._process.kill()  # no use waiting for NumPy to load
        with self._process:
            pass  # waits, and closes its pipe
        scratch.remove(self.scratch)


class ForkedWorker:
    """The journal is read only when the worker rings or time passes, to spare context switches."""

    def __init__(self, warm: WarmProcess, pid: int, line: int, journal: int) -> None:
        self._warm, self._pid, self._line, self._journal = warm, pid, line, journal
        self._unsent = memoryview(b"")
        self._poll = select.poll()
        for descriptor in (line, journal):
            os.set_blocking(descriptor, False)
            os.set_inheritable(descriptor, False)
        self._poll.register(line, select.POLLIN)

    def send(self, request: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + request)
        self._flush()

    def _flush(self) -> None:
        with suppress(BlockingIOError, ConnectionError):  # `receive` notices a dead worker
            self._unsent = self._unsent[os.write(self._line, self._unsent) :]
        self._poll.modify(self._line, select.POLLIN | (select.POLLOUT if self._unsent else 0))

    def receive(self, timeout: float) -> bytes | None:
        connected = True
        if self._poll.poll(timeout * 1000):
            if self._unsent:
                self._flush()
            connected = _read(self._line, 256) is not None
        written = _read(self._journal, wire.PIPE_BYTES)
        return written if written or connected else None

    def usage(self) -> Usage:
        folder = Path(f"/proc/{self._pid}")
        fields = _stat(folder)
        cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        states, threads = {fields[0]}, int(fields[17])
        if threads > MAX_THREADS:
            return Usage(cpu, 0, f"started more than {MAX_THREADS} threads")
        if threads > 1:
            for thread in (folder / "task").iterdir():
                with suppress(OSError, IndexError):  # it has just ended
                    states.add(_stat(thread)[0])
        # Waiting for the disk (D) is mostly the machine's doing, but must not last for ever.
        idle = 0 if b"R" in states else 0.1 if b"D" in states else 1
        return Usage(cpu, idle, self._disk_excess(folder))

    def _disk_excess(self, folder: Path) -> str | None:
        files, size = scratch.measure(self._warm.scratch, wire.MAX_FILES)
        if files > wire.MAX_FILES:
            return excess("files", self._warm.limits)
        with suppress(OSError, KeyError):  # the kernel's count also covers files deleted while open
            counts = dict(line.split(b":") for line in (folder / "io").read_bytes().splitlines())
            size = max(size, int(counts[b"wchar"]), int(counts[b"write_bytes"]))
        return excess("bytes", self._warm.limits) if size > self._warm.limits.disk_bytes else None

    def end(self, trace: bool = False) -> Ending:
        last_words = b""
        try:
            if trace:  # the worker prints its stack and dies, unless its code has seen to that
                os.kill(self._pid, signal.SIGUSR1)
                deadline = time.monotonic() + 1
                while time.monotonic() < deadline and (more := self.receive(0.02)) is not None:
                    last_words = last_words[-wire.PIPE_BYTES :] + more
            return Ending(self._warm.end_worker(), last_words)
        finally:
            os.close(self._line)
            os.close(self._journal)


def _read(descriptor: int, size: int) -> bytes | None:
    try:
        return os.read(descriptor, size) or None
    except BlockingIOError:
        return b""
    except ConnectionError:
        return None


def _stat(folder: Path) -> list[bytes]:
    """The fields of proc_pid_stat(5), from the state on."""
    return (folder / "stat").read_bytes().rpartition(b")")[2].split()
