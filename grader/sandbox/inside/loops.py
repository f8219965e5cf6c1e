"""Lets asyncio run where its usual loop cannot: a worker may make no socket, nor use epoll."""

import os
from typing import Any


class _PipeEnd:
    """As much of a socket as a loop needs to wake itself."""

    def __init__(self, descriptor: int) -> None:
        os.set_blocking(descriptor, False)
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def recv(self, size: int) -> bytes:
        return os.read(self._descriptor, size)

    def send(self, data: bytes) -> int:
        return os.write(self._descriptor, data)

    def close(self) -> None:
        os.close(self._descriptor)


def without_sockets(selector_events: Any) -> None:
    def make_self_pipe(loop: Any) -> None:
        loop._ssock, loop._csock = map(_PipeEnd, os.pipe())
        loop._internal_fds += 1
        loop._add_reader(loop._ssock.fileno(), loop._read_from_self)

    selector_events.BaseSelectorEventLoop._make_self_pipe = make_self_pipe
    selector_events.selectors.DefaultSelector = selector_events.selectors.PollSelector
