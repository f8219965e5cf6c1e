"""Each student's attempts over the whole term, which no single download holds."""

from collections.abc import Sequence

from msgspec import Struct

from grader.gradebook.records import Origin


class Handed(Struct, frozen=True, omit_defaults=True):
    """An attempt as it was taken in."""

    source: str
    digest: str  # names its Work in the store
    content: str  # the same for the same bytes, whatever the files are called
    origin: Origin | None = None
    time: str = ""
    late: bool | None = None
    order: int | None = None


class Ledger(Struct, frozen=True, omit_defaults=True):
    standing: tuple[Handed, ...] = ()  # those among which the one that counts is chosen
    history: tuple[Handed, ...] = ()  # every attempt seen
    account: str = ""  # the student's id on the platform
    strays: dict[str, str] = {}  # by source, the content of unmatched work that may be theirs
    # When each override was first seen: the work that counted, and what the score was out of.
    overridden: dict[str, tuple[str, float]] = {}

    def has_old_time(self, attempt: Handed) -> bool:
        """Whether Moodle's worksheet gave the same time to other files before these."""
        if attempt.origin != "moodle" or not attempt.time:
            return False
        first = next(each for each in self.history if each.time == attempt.time)
        return first.content != attempt.content


def in_order(attempts: Sequence[Handed]) -> bool:
    """Whether the platform says which of these came first."""
    return all(each.order is not None and each.origin == attempts[0].origin for each in attempts)
