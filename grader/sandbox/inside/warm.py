"""The warm process: it loads NumPy once and forks a confined worker for each submission.

It never sees a submission, so it has none to pass on to the next worker.
"""

import _socket
import faulthandler
import gc
import os
import select
import signal
import struct
import sys
from contextlib import suppress
from importlib import import_module
from os import _exit
from pathlib import Path
from typing import Any, NoReturn

from . import scratch, wire
from .journal import Journal

_BATCH = 2  # workers after which it pays to load more ahead of time


def main(settings: dict[str, Any]) -> NoReturn:
    folder = Path.cwd()
    gc.disable()  # there is little garbage yet, and looking for it slows the imports
    try:
        Forker(settings, folder).serve()
    except ConnectionError:
        pass  # the judge has gone
    except BaseException as error:
        os.write(2, f"{type(error).__name__}: {error}".encode(errors="replace"))
    try:
        scratch.remove(folder)
    finally:
        _exit(0)


class Forker:
    def __init__(self, settings: dict[str, Any], folder: Path) -> None:
        if settings["user"] is not None:
            _bypass_closed_folders()
        from . import confine, surroundings, worker

        self._judge, self._folder, self._serve = settings["judge"], folder, worker.serve
        self._control = _socket.socket(fileno=os.dup(0))
        os.dup2(1, 0)  # both are now the null device
        self._confinement = confine.Confinement(settings, folder)
        _preload(settings["preload"])
        surroundings.prepare()
        with suppress(OSError):  # if memory runs out, the system should kill a worker first
            Path("/proc/self/oom_score_adj").write_bytes(b"500")
        os.umask(0o077)

    def serve(self) -> None:
        poll = select.poll()
        poll.register(self._control, select.POLLIN)
        scratch.empty(self._folder)
        forks = 0
        while True:
            if forks == _BATCH:
                from .rehearsal import rehearse

                rehearse()
            if forks <= _BATCH:
                gc.freeze()  # so that a worker's collections copy none of these pages
            forks += 1
            pid = self._fork()
            try:
                # A child of the judge may hold the socket open, so its end is not enough.
                while not poll.poll(500):
                    if os.getppid() != self._judge:
                        return
                if self._control.recv(32) != wire.END_WORKER:
                    return
            finally:
                os.kill(pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            self._control.send(b"%d" % status)

    def _fork(self) -> int:
        judges_line, line = (end.detach() for end in _socket.socketpair())
        judges_journal, journal = os.pipe()
        pid = os.fork()
        if pid == 0:
            try:
                for descriptor in (self._control.detach(), judges_line, judges_journal):
                    os.close(descriptor)
                self._become_worker(line, journal)
            except BaseException as error:
                os.write(journal, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
            finally:
                _exit(1)
        ends = struct.pack("ii", judges_line, judges_journal)
        self._control.sendmsg([b"%d" % pid], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, ends)])
        for descriptor in (judges_line, judges_journal, line, journal):
            os.close(descriptor)
        return pid

    def _become_worker(self, line: int, journal: int) -> NoReturn:
        os.dup2(1, 2)
        faulthandler.register(signal.SIGUSR1, journal, chain=True)
        self._confinement.apply()
        gc.enable()
        self._serve(os.fdopen(line, "rb"), Journal(journal, bell=line))


def _preload(modules: tuple[str, ...]) -> None:
    for module in modules:
        with suppress(Exception):  # the student's own import will report it
            import_module(module)


def _bypass_closed_folders() -> None:
    """Python may be installed under root's home, which another user cannot enter. Its own
    folders are then reached through open descriptors."""
    for index, entry in enumerate(sys.path):
        path = Path(entry)
        if path.is_dir() and not all(parent.stat().st_mode & 0o001 for parent in path.parents):
            sys.path[index] = f"/proc/self/fd/{os.open(path, os.O_PATH)}"
            for module in list(sys.modules.values()):
                folders = getattr(module, "__path__", None)
                if isinstance(folders, list) and Path(folders[0]).parent == path:
                    folders[0] = f"{sys.path[index]}/{Path(folders[0]).name}"
