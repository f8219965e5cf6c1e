"""When each student may work. Only the server's clock is consulted."""

import math
from typing import Literal

from msgspec.structs import replace

from grader.spec.quiz import Timing
from grader.web.quiz.store import Sitting

GRACE_SECONDS = 5.0  # for what was typed in time and is still on its way

Phase = Literal["early", "ready", "working", "ended", "missed"]


class Schedule:
    """`closed` is when the instructor closed the quiz by hand, which ends extra time too."""

    def __init__(self, timing: Timing, closed: float | None = None) -> None:
        self.opens, self.closes, self.limit = timing.opens, timing.closes, timing.limit
        self.closed = closed
        self._extra = dict(timing.extra)

    def _closing(self, extra: float, own: float | None) -> float:
        by_hand = math.inf if self.closed is None else self.closed - GRACE_SECONDS
        return max(min(self.closes + extra, by_hand), -math.inf if own is None else own)

    def closing(self, sitting: Sitting) -> float:
        return self._closing(self._extra.get(sitting.student, 0.0), sitting.closes)

    def last_closing(self, latest_own: float | None) -> float:
        """After this nobody can work, so that what one student sees can help no other."""
        return self._closing(max(self._extra.values(), default=0.0), latest_own) + GRACE_SECONDS

    def allowed(self, sitting: Sitting) -> float:
        """The student's own time limit."""
        return self.limit + self._extra.get(sitting.student, 0.0) + sitting.extra

    def deadline(self, sitting: Sitting) -> float:
        if sitting.started is None:
            return self.closing(sitting)
        return min(sitting.started + self.allowed(sitting), self.closing(sitting))

    def closed_by_hand(self, sitting: Sitting) -> bool:
        return self.closed is not None and self.deadline(sitting) == self.closed - GRACE_SECONDS

    def phase(self, sitting: Sitting, now: float) -> Phase:
        if sitting.started is not None:
            over = sitting.finished is not None or now > self.deadline(sitting) + GRACE_SECONDS
            return "ended" if over else "working"
        if now >= self.closing(sitting):
            return "missed"
        return "early" if now < self.opens else "ready"

    def extended(self, sitting: Sitting, seconds: float, now: float) -> Sitting:
        """With more time, counted from now if theirs has run out. A finished sitting reopens."""
        until = max(now, self.deadline(sitting)) + seconds
        if math.isfinite(self.limit):
            needed = seconds
            if sitting.started is not None:
                needed = max(until - sitting.started - self.allowed(sitting), 0.0)
            sitting = replace(sitting, extra=sitting.extra + needed)
        if until > self.closing(sitting):
            sitting = replace(sitting, closes=until)
        return replace(sitting, finished=None)
