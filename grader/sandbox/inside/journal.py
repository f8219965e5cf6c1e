"""The worker's side of the conversation with the judge."""

import json
from _thread import RLock
from os import write
from time import process_time

from .wire import PIPE_BYTES

_PIECE = PIPE_BYTES // 4  # the judge is called well before the pipe is full
encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Journal:
    """Every event is written at once, so that a crash loses none. The judge reads them when it
    hears the bell, if there is one."""

    def __init__(self, descriptor: int, bell: int | None = None) -> None:
        self.descriptor, self._bell = descriptor, bell
        self._unheard = 0
        self._lock = RLock()

    def clock(self) -> float:
        """CPU seconds so far."""
        return process_time()

    def tell(self, *event: object) -> None:
        self.write(encode(event))

    def write(self, line: str) -> None:
        data = memoryview(f"\n{line}\n".encode())
        with self._lock:
            while data:
                written = write(self.descriptor, data[:_PIECE])
                data = data[written:]
                self._unheard += written
                if self._unheard >= _PIECE:
                    self.ring()

    def ring(self) -> None:
        self._unheard = 0
        if self._bell is not None:
            write(self._bell, b"!")
