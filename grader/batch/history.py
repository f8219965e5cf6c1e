"""Each student's attempts over the whole term, which no single download holds."""

from collections.abc import Callable, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from grader.model.stamp import Stamp
from grader.platforms.registry import PLATFORMS
from grader.platforms.uploads import order_of


class Receipt(Struct, frozen=True, omit_defaults=True):
    """An attempt as it was taken in."""

    source: str
    digest: str  # names its Work in the store
    content: str  # the same for the same bytes, whatever the files are called
    origin: str | None = None
    time: str = ""
    late: bool | None = None
    order: float | None = None
    arrival: int = 0  # larger for the download that last brought it together with new work
    draft: bool = False
    stamps: tuple[Stamp, ...] = ()
    unrelated: bool = False  # it is text in which no answer's name occurs
    astray: bool = False  # it came in another assignment's download
    returns: dict[str, str] = {}  # as an Upload's

    @property
    def shares_source(self) -> bool:
        """Whether the student's other attempts have the same name, and only a time of their own."""
        return bool(self.origin and PLATFORMS[self.origin].reuses_sources)

    def is_again(self, other: "Receipt") -> bool:
        is_same_work = self.content == other.content or self.digest == other.digest
        return is_same_work and (self.source, self.time) == (other.source, other.time)


class History(Struct, frozen=True, omit_defaults=True):
    seen: tuple[Receipt, ...] = field(default=(), name="history")  # in the order of first sight
    account: str = ""  # the student's id on the platform
    strays: dict[str, str] = {}  # by source, the content of unmatched work that may be theirs
    doubt: str = ""  # why the last download may hold work of theirs, or lack some
    extension: str = ""  # the deadline that the platform gave them
    # When each override was first seen: the work that counted, and what the score was out of.
    overridden: dict[str, tuple[str, float]] = {}
    marked: dict[str, tuple[str, str]] = {}  # by each hand mark's row: its answer, and the work


Test = Callable[[Receipt], bool]


def with_download(
    seen: Sequence[Receipt], current: Sequence[Receipt], is_usable: Test, is_vouched_for: Test
) -> tuple[Receipt, ...]:
    """Bytes that were seen before are not new work, unless a person says so."""
    arrivals: dict[str, int] = {}
    for each in seen:
        arrivals[each.content] = max(each.arrival, arrivals.get(each.content, 0))
    latest = max(arrivals.values(), default=0)
    updated, is_news = list(seen), False
    places = []
    for receipt in current:
        place = next((i for i, each in enumerate(updated) if each.is_again(receipt)), None)
        if place is None:
            place = len(updated)
            updated.append(replace(receipt, arrival=arrivals.get(receipt.content, latest + 1)))
        else:
            known = updated[place]
            astray, draft = known.astray and receipt.astray, known.draft and receipt.draft
            updated[place] = replace(receipt, arrival=known.arrival, astray=astray, draft=draft)
        if is_usable(taken := updated[place]):
            places.append(place)
            is_news |= taken.arrival > latest or (taken.arrival < latest and is_vouched_for(taken))
    for place in places if is_news else ():
        updated[place] = replace(updated[place], arrival=latest + 1)
    return tuple(updated)


def in_the_running(usable: Sequence[Receipt], is_vouched_for: Test) -> list[Receipt]:
    """The attempts among which the one that counts is chosen.

    Those that a platform puts in order add up over downloads. Others replace what came before.
    """
    related = [each for each in usable if not each.unrelated] or list(usable)
    candidates = [each for each in related if not each.shares_source]
    candidates += _dated([each for each in related if each.shares_source], is_vouched_for)
    series: dict[object, list[Receipt]] = {}
    for each in candidates:
        series.setdefault(each.digest if each.order is None else each.origin, []).append(each)

    def rank(receipt: Receipt) -> tuple[float, int]:
        return receipt.order or 0, receipt.arrival

    lasts = [max(reversed(receipts), key=rank) for receipts in series.values()]
    newest = max((last.arrival for last in lasts), default=0)
    running = []
    for receipts, last in zip(series.values(), lasts, strict=True):
        if last.arrival == newest:
            by_order = {each.order: each for each in sorted(receipts, key=rank)}
            running += [each for each in by_order.values() if each is last or not each.draft]
            running += [e for e in receipts if e is not last and e.order and rank(e) == rank(last)]
    return list({id(each): each for each in running}.values())


def _dated(receipts: Sequence[Receipt], is_vouched_for: Test) -> list[Receipt]:
    """One receipt for each content, whose time is kept only if it is truly that content's.

    The times come from a worksheet that may be older or newer than the files. So a time belongs to
    the first files that were seen with it, unless those already have another.
    """
    arrivals = {each.content: each.arrival for each in sorted(receipts, key=lambda r: r.arrival)}
    by_content = {each.content: replace(each, arrival=arrivals[each.content]) for each in receipts}
    newest = max(by_content.values(), key=lambda each: each.arrival, default=None)
    if newest and is_vouched_for(newest):
        return [newest]
    dated: dict[str, Receipt] = {}
    taken = set()
    timed = [(each, order) for each in receipts if each.time and (order := order_of(each.time))]
    for each, order in sorted(timed, key=lambda pair: pair[0].draft):
        if each.content not in dated and order not in taken:
            dated[each.content] = replace(each, order=order, arrival=arrivals[each.content])
            taken.add(order)

    def undated(receipt: Receipt) -> Receipt:
        """It is taken to follow all that had arrived before it."""
        before = [e.order or 0 for e in dated.values() if e.arrival <= receipt.arrival]
        order = max(before) + 1 - 1 / (receipt.arrival + 2) if before else None
        return replace(receipt, time="", order=order)

    return [dated.get(content) or undated(each) for content, each in by_content.items()]


def in_order(attempts: Sequence[Receipt]) -> bool:
    """Whether the platform says which of these came first."""
    return all(each.order is not None and each.origin == attempts[0].origin for each in attempts)
