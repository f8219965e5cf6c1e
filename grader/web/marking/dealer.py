"""Hands out piles so that no two markers hold the same, and takes their marks."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from msgspec import Meta, Struct

from grader.gradebook.marks import HandMark, MarkConflict, MarkingSource
from grader.model.result import format_points
from grader.support.errors import UserError
from grader.web.marking.holds import Holds
from grader.web.marking.piles import PartAnswer, Pile, Stack, answers_to_mark, mark_of, stacks
from grader.web.refusal import Refusal

QUIET_SECONDS = 15  # without a new mark, before the gradebook is written again

log = logging.getLogger(__name__)


class Decision(Struct, forbid_unknown_fields=True):
    version: str  # of the pile's mark, as the marker saw it
    items: Annotated[tuple[str, ...], Meta(max_length=200)] = ()
    score: float | None = None  # if it is not the sum of the items
    comment: Annotated[str, Meta(max_length=5000)] = ""


class Dealer:
    """Whoever deals, saves or takes a hold does so within `stacks()`."""

    def __init__(self, source: MarkingSource, holds: Holds | None = None) -> None:
        self.source, self.holds = source, holds or Holds()
        self.trouble = ""  # why the gradebook is behind the marks
        self._lock, self._publishing = threading.RLock(), threading.Lock()
        self._answers: list[PartAnswer] | None = None
        self._stacks: dict[str, Stack] = {}
        self._marks_read: object = None
        self._timer: threading.Timer | None = None

    def take_in_work(self) -> None:
        """This looks at the whole class, so others go on marking meanwhile."""
        answers = answers_to_mark(self.source.release, self.source.records())
        with self._lock:
            self._answers, self._marks_read = answers, None

    @contextmanager
    def stacks(self) -> Iterator[dict[str, Stack]]:
        """A marks.csv that was edited by hand is noticed at once."""
        if self._answers is None:
            self.take_in_work()
        with self._lock:
            if (marks := self.source.marks.marks()) is not self._marks_read:
                self._stacks = stacks(self.source.release, self._answers or [], self.source.marks)
                self._marks_read = marks
            yield self._stacks

    def deal(self, stack: Stack, tab: str, who: str, skipping: str = "") -> Pile | None:
        """The pile that this tab holds already, or else the first that nobody does."""
        if skipping in stack.waiting:
            stack.waiting.move_to_end(skipping)
        own, taken = self.holds.of(tab), self.holds.by_others(tab)
        free = (pile for pile in stack.waiting.values() if pile.id not in taken)
        pile = stack.waiting[own] if own in stack.waiting and own != skipping else next(free, None)
        self.holds.take(tab, pile.id if pile else "", who)
        return pile

    def save(self, stack: Stack, pile: Pile, who: str, decision: Decision) -> None:
        marks, most = self.source.marks, stack.part.points
        worth = marks.items(stack.part.id)
        if not worth.keys() >= set(decision.items):
            raise Refusal(409, "rubric", "The rubric has changed. Reload this page.")
        score = decision.score
        if score is None:
            score = min(sum(worth[item] for item in decision.items), most)
        if not 0 <= score <= most + 1e-6:
            raise Refusal(422, "score", f"A score here is from 0 to {format_points(most)}.")
        score, comment = min(score, most), decision.comment.strip()
        if (old := pile.mark) and (old.items, old.comment) == (decision.items, comment):
            is_repeat = old.who == who or decision.version == pile.version
            if is_repeat and abs(old.score - score) < 1e-4:
                return
        if decision.version != pile.version:
            raise _conflict(pile)
        given = [
            HandMark(each.record.id, each.part, score, who, comment, decision.items, each.digest)
            for each in pile.answers
        ]
        latest = marks.marks()
        if latest is not self._marks_read:
            raise _edited()
        try:
            marks.save(given, {(m.student, m.part): latest.get((m.student, m.part)) for m in given})
        except MarkConflict:
            raise _edited() from None
        if saved := mark_of(pile.first, marks):
            stack.set_mark(pile, saved)
        if comment:
            stack.comments[comment] = None
        self.publish_soon()

    def publish_soon(self, seconds: float = QUIET_SECONDS) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(seconds, self.publish)
        self._timer.daemon = True
        self._timer.start()

    def publish(self) -> None:
        with self._publishing:
            try:
                self.source.publish()
                self.trouble = ""
            except (UserError, OSError) as error:
                self.trouble = str(error)
                log.warning("The marks are saved, but the gradebook is not up to date. %s", error)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self.publish()


def _conflict(pile: Pile) -> Refusal:
    theirs = "The mark on this answer was taken away meanwhile."
    if mark := pile.mark:
        said = f", with the comment “{mark.comment}”" if mark.comment else ""
        theirs = f"{mark.who} has meanwhile given this answer {format_points(mark.score)}{said}."
    message = f"{theirs} Enter replaces that with your mark, and → leaves it."
    return Refusal(409, "conflict", message, version=pile.version)


def _edited() -> Refusal:
    return Refusal(409, "edited", "marks.csv has just been changed. Press Enter again.")
