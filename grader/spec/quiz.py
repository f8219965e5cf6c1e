"""The `quiz` keys of a spec."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from grader.support.errors import UserError

Showing = Literal["immediate", "after_finish", "after_close", "never"]

_PERCENT = re.compile(r"\+? ?(\d{1,3}(?:[.,]\d+)?) ?%")


class Timing(NamedTuple):
    """In seconds; moments count from the epoch. What is not set is infinite."""

    opens: float = -math.inf
    closes: float = math.inf
    limit: float = math.inf
    extra: tuple[tuple[str, float], ...] = ()


class QuizRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How `grade serve` runs a release. Times are kept as the author wrote them."""

    time_zone: Annotated[
        str | None, Meta(description="The zone of `opens` and `closes`, such as Europe/Paris.")
    ] = None
    opens: Annotated[
        str | None, Meta(description="When students may start, such as 2027-03-01 09:00.")
    ] = None
    closes: Annotated[
        str | None, Meta(description="When all work ends. Without it, you close the quiz by hand.")
    ] = None
    time_limit: Annotated[
        str | None, Meta(description="Each student's time from their start, such as 45 minutes.")
    ] = None
    extra_time: Annotated[
        dict[str, str],
        Meta(description="By student id, such as 50% or 20 minutes. It also delays `closes`."),
    ] = {}
    attempts: Annotated[
        int, Meta(ge=1, le=100, description="How often each problem may be handed in.")
    ] = 1
    counts: Annotated[
        Literal["best", "last"] | None,
        Meta(description="The attempt that counts: by default `best` with `immediate` feedback."),
    ] = None
    feedback: Annotated[
        Showing, Meta(description="When a student sees their marks and named mistakes.")
    ] = "after_close"
    solutions: Annotated[
        Literal["after_finish", "after_close", "never"],
        Meta(description="When a student sees the answers and worked solutions."),
    ] = "after_close"

    def __post_init__(self) -> None:
        self.timing()

    @property
    def counting(self) -> Literal["best", "last"]:
        """Without feedback, `best` would pay for answering both True and False."""
        return self.counts or ("best" if self.feedback == "immediate" else "last")

    def timing(self) -> Timing:
        """Raises ValueError for a key that cannot be read or contradicts another."""
        if not (self.time_zone or self.opens or self.closes or self.time_limit or self.extra_time):
            return Timing()
        from grader.support import dates

        opens, closes, limit, _ = Timing()
        with _reading("time_zone"):
            zone = dates.parse_zone(self.time_zone) if self.time_zone else None
        with _reading("opens"):
            opens = dates.parse_time(self.opens, zone).timestamp() if self.opens else opens
        with _reading("closes"):
            if self.closes:
                closes = dates.parse_time(self.closes, zone, deadline=True).timestamp()
        with _reading("time_limit"):
            if self.time_limit:
                limit = dates.parse_duration(self.time_limit).total_seconds()
        if closes <= opens:
            raise ValueError("`closes` must come after `opens`")
        if not limit:
            raise ValueError("`time_limit` is zero. Leave it out for no limit")
        if self.extra_time and math.isinf(min(limit, closes)):
            raise ValueError("`extra_time` needs a `time_limit` or `closes` to add to")
        extra = tuple((who, _extra(who, text, limit)) for who, text in self.extra_time.items())
        return Timing(opens, closes, limit, extra)


def _extra(student: str, text: str, limit: float) -> float:
    from grader.support import dates

    with _reading(f"extra_time: {student}"):
        if not (percent := _PERCENT.fullmatch(text.strip())):
            return dates.parse_duration(text).total_seconds()
        if math.isinf(limit):
            raise UserError("a percentage needs a `time_limit`.")
        return limit * float(percent[1].replace(",", ".")) / 100


@contextmanager
def _reading(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise ValueError(f"in `{key}`, {error}") from error
