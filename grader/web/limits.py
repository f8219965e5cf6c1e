"""Limits on size and rate. They count people, so a lecture hall may share one address."""

import threading
import time
from collections.abc import Callable

from grader.support.files import MEGABYTE
from grader.web.refusal import Refusal

MOST_BYTES = MEGABYTE
MOST_UPLOADED_BYTES = 8 * MEGABYTE  # a notebook holds its pictures
BURST, PER_SECOND = 200, 5.0
NEWCOMERS_BURST, NEWCOMERS_PER_SECOND = 10_000, 100.0
BYTES_PER_REQUEST = 10_000  # a larger request counts as several


class RateLimit:
    """A token bucket for each person."""

    def __init__(
        self,
        burst: float = BURST,
        per_second: float = PER_SECOND,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._burst, self._per_second, self._clock = burst, per_second, clock
        self._full_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def charge(self, person: str, size: int = 0) -> None:
        cost = min(1 + size // BYTES_PER_REQUEST, self._burst / 2)
        with self._lock:
            now = self._clock()
            full_at = max(self._full_at.get(person, now), now) + cost / self._per_second
            if full_at - now > self._burst / self._per_second + 1e-3:
                message = f"That is past the limit of {self._per_second:g} requests a second."
                raise Refusal(429, "rate", f"{message} Wait a moment, and try again.")
            self._full_at[person] = full_at
