"""A mark that a person gave to one part, and the answer that it belongs to."""

import hashlib

from msgspec import Struct, msgpack

from grader.model.result import PartResult, format_points
from grader.support.phrases import counted


class HandMark(Struct, frozen=True):
    student: str
    part: str
    score: float
    who: str
    comment: str = ""
    items: tuple[str, ...] = ()  # of the rubric; the score follows what they are worth
    answer: str = ""  # its `answer_digest`; empty if the row does not say
    when: str = ""
    rubric: tuple[tuple[str, float], ...] = ()  # every item and its worth, if it went by them
    work: str = ""  # the files that held the answer, where a batch has noted them
    row: str = ""  # tells its row of marks.csv from the others, wherever that is moved

    @property
    def account(self) -> tuple[str, ...]:
        """For the student: the items that were met, and those that were not."""
        worth = dict.fromkeys(self.items, "") | {
            item: f" ({counted(format_points(points), 'point')})" for item, points in self.rubric
        }
        return tuple(f"{'✓' if item in self.items else '✗'} {item}{worth[item]}" for item in worth)

    def applies_to(self, part: PartResult | None, work: str = "") -> bool:
        """Unchanged files keep their mark, even if their code draws its plot a little otherwise."""
        if not (self.answer or self.work):
            return True
        is_same_answer = bool(self.answer and part and self.answer == answer_digest(part))
        return is_same_answer or bool(work and self.work == work)


def answer_digest(part: PartResult) -> str:
    """Equal for identical answers, and empty where no answer was read."""
    text = " ".join((part.answer or "").split())
    if not (text or part.pictures):
        return ""
    # The letter keeps a spreadsheet from taking it for a number.
    return "a" + hashlib.sha256(msgpack.encode((text, sorted(part.pictures)))).hexdigest()[:20]
