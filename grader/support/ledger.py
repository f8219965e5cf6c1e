"""A list of keys that the processes of one `parallel_map` add to, in the order of its items."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from grader.support.parallel import process_context


class Ledger:
    def __init__(self, most_keys: int, key_bytes: int) -> None:
        context = process_context()
        self._size = key_bytes
        self._keys = context.RawArray("c", key_bytes * most_keys or 1)
        self._end, self._turn = context.RawValue("q"), context.RawValue("q")
        self._changed = context.Condition()
        self._read = 0  # by this process

    def news(self) -> list[bytes]:
        """The keys that this process has not yet read."""
        with self._changed:
            start, self._read = self._read, self._end.value
        return [self._keys[at : at + self._size] for at in range(start, self._read, self._size)]

    def add(self, keys: Iterable[bytes]) -> None:
        data = b"".join(keys)
        with self._changed:
            start = self._end.value
            self._keys[start : start + len(data)] = data
            self._end.value += len(data)

    @contextmanager
    def place(self, number: int) -> Iterator[Callable[[], None]]:
        """Yields a function that waits until all lower numbers, from 0 on, have left theirs."""

        def wait() -> None:
            with self._changed:
                self._changed.wait_for(lambda: self._turn.value == number)

        try:
            yield wait
        finally:
            wait()
            with self._changed:
                self._turn.value += 1
                self._changed.notify_all()
