"""A worker that is a process of its own, where there is no fork or no confinement."""

import os
import sys
from contextlib import suppress
from os import _exit
from pathlib import Path
from threading import Thread, main_thread
from time import process_time, sleep
from typing import Any, NoReturn

from . import scratch, surroundings, wire
from .faults import stack
from .journal import Journal
from .worker import serve


class _TimedJournal(Journal):
    """Each event comes with the CPU time, or a step could be charged for the one before."""

    def write(self, line: str) -> None:
        self.beat(f"\n{line}")

    def beat(self, rest: str) -> None:
        super().write(f"{wire.BEAT.decode()}{process_time()} {rest}")


def main(settings: dict[str, Any]) -> NoReturn:
    requests, journal = os.fdopen(os.dup(0), "rb"), _TimedJournal(os.dup(1))
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(null, descriptor)
    if sys.platform != "win32":
        from .rlimits import limit_resources

        limit_resources(settings)
    surroundings.prepare()
    Thread(target=_keep_beating, args=(journal, Path.cwd()), daemon=True).start()
    serve(requests, journal)


def _keep_beating(journal: _TimedJournal, folder: Path) -> None:
    try:
        while True:
            with suppress(MemoryError):
                journal.beat(stack(sys._current_frames().get(main_thread().ident or 0)))
            sleep(wire.BEAT_SECONDS)
    except OSError:  # the judge is gone
        try:
            scratch.remove(folder)
        finally:
            _exit(1)
