"""Each student's attempts over the whole term, which no single download holds."""

from collections.abc import Sequence

from msgspec import Struct, field

from grader.platforms.registry import PLATFORMS


class Receipt(Struct, frozen=True, omit_defaults=True):
    """An attempt as it was taken in."""

    source: str
    digest: str  # names its Work in the store
    content: str  # the same for the same bytes, whatever the files are called
    origin: str | None = None
    time: str = ""
    late: bool | None = None
    order: int | None = None

    @property
    def shares_source(self) -> bool:
        """Whether the student's other attempts have the same name."""
        return bool(self.origin and PLATFORMS[self.origin].reuses_sources)


class History(Struct, frozen=True, omit_defaults=True):
    standing: tuple[Receipt, ...] = ()  # those among which the one that counts is chosen
    seen: tuple[Receipt, ...] = field(default=(), name="history")  # every attempt
    account: str = ""  # the student's id on the platform
    strays: dict[str, str] = {}  # by source, the content of unmatched work that may be theirs
    # When each override was first seen: the work that counted, and what the score was out of.
    overridden: dict[str, tuple[str, float]] = {}

    def has_old_time(self, attempt: Receipt) -> bool:
        """Whether Moodle's worksheet gave the same time to other files before these."""
        if not attempt.shares_source or not attempt.time:
            return False
        first = next(each for each in self.seen if each.time == attempt.time)
        return first.content != attempt.content


def in_order(attempts: Sequence[Receipt]) -> bool:
    """Whether the platform says which of these came first."""
    return all(each.order is not None and each.origin == attempts[0].origin for each in attempts)
