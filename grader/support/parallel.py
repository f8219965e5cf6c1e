"""Spreads plain work over this machine's cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from grader.support.errors import UserError

Item = TypeVar("Item")
Output = TypeVar("Output")

# Given a label and a number of steps, it yields a function to call as they are done.
Progress = Callable[[str, int], AbstractContextManager[Callable[..., None]]]

MOST_PROCESSES = 60  # Windows cannot wait on many more
_QUEUED_PER_PROCESS = 4


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, MOST_PROCESSES)


_function: Callable[[Any], Any]  # in a worker, which is sent it once


def _call(item: Any) -> Any:
    return _function(item)


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function

    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(5000, 50)  # often enough that the work stays within the processor's cache


def process_context() -> multiprocessing.context.BaseContext:
    """A fork saves half a second, but is safe only where no other thread may hold a lock."""
    is_alone = threading.active_count() == 1 and "typst" not in sys.modules
    return multiprocessing.get_context("fork" if sys.platform == "linux" and is_alone else "spawn")


def parallel_map(
    function: Callable[[Item], Output], items: Iterable[Item], processes: int
) -> Iterator[Output]:
    """Like `map`. Items are drawn only a little ahead of the work, so memory stays flat."""
    if processes <= 1:
        yield from map(function, items)
        return
    pool = ProcessPoolExecutor(processes, process_context(), _start_worker, (function,))
    waiting: deque[Future[Output]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(_call, item))
            if len(waiting) > _QUEUED_PER_PROCESS * processes:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor as error:
        raise UserError("A worker process was killed, perhaps for lack of memory.") from error
    finally:
        with _uninterrupted():  # a second Ctrl-C would leave the workers waiting for ever
            pool.shutdown(cancel_futures=True)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
