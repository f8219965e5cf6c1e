"""A worker that is a process of its own, where there is no fork or no confinement."""

import os
import sys
import time
from os import _exit
from pathlib import Path
from threading import Thread, main_thread
from typing import Any, NoReturn

from . import scratch, surroundings, wire
from .journal import Journal
from .worker import serve


def main(settings: dict[str, Any]) -> NoReturn:
    requests, journal = os.fdopen(os.dup(0), "rb"), Journal(os.dup(1))
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(null, descriptor)
    if sys.platform != "win32":
        from .rlimits import limit_resources

        limit_resources(settings)
    surroundings.prepare()
    Thread(target=_beat, args=(journal, Path.cwd()), daemon=True).start()
    serve(requests, journal)


def _beat(journal: Journal, folder: Path) -> None:
    """Report the CPU time and the stack, in faulthandler's words, until the judge is gone."""
    sleep, clock = time.sleep, time.process_time
    while True:
        frame, stack = sys._current_frames().get(main_thread().ident or 0), ""
        while frame and len(stack) < 10_000:
            code = frame.f_code
            stack += f'File "{code.co_filename}", line {frame.f_lineno} in {code.co_name} '
            frame = frame.f_back
        try:
            journal.write(f"{wire.BEAT.decode()}{clock()} {stack}")
        except OSError:
            try:
                scratch.remove(folder)
            finally:
                _exit(1)
        sleep(wire.BEAT_SECONDS)
