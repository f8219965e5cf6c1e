"""What grading decides. One result feeds the terminal, JSON, HTML and the gradebook."""

from typing import Any, Literal

from msgspec import Struct

Status = Literal[
    "correct",
    "partial",
    "wrong",
    "missing",
    "unreadable",
    "error",
    "timeout",
    "ungraded",  # through no doing of the student's
    "unmarked",  # it waits for a person
]
UNSCORED = ("ungraded", "unmarked")

MOST_FOR_A_FLAWED_ANSWER = 0.9
FOLLOW_THROUGH = "follow_through"  # the `mistake` of right work on a wrong earlier answer


class Mark(Struct, frozen=True):
    """The verdict on one part, before points are attached. All its text is plain text."""

    status: Status
    share: float = 0.0
    feedback: str = ""  # the lesson
    mistake: str | None = None
    answer: str | None = None  # how the answer was read
    value: Any = None  # the same, as the kind read it
    typed: str | None = None  # as the student wrote it
    tex: str | None = None
    details: tuple[str, ...] = ()  # lines to show verbatim, such as a failing call
    scoring: str = ""  # how this student's credit came about, which teaches the class nothing
    cause: str | None = None  # why it is ungraded: a phrase that is the same for every student
    pictures: tuple[bytes, ...] = ()  # of a written answer


NOT_ANSWERED = Mark("missing", scoring="Not answered.")


def flawed(share: float, feedback: str, mistake: str | None = None) -> Mark:
    """The mark for an answer that was read and is not right."""
    share = min(share, MOST_FOR_A_FLAWED_ANSWER)
    return Mark("partial" if share > 0 else "wrong", share, feedback, mistake)


class PartResult(Struct, frozen=True, kw_only=True):
    id: str
    score: float | None  # None when ungraded or unmarked
    max_score: float
    status: Status
    mistake: str | None = None
    feedback: str = ""  # the lesson, and then its scoring
    lesson: str = ""
    problem: str = ""
    answer: str | None = None
    value: Any = None  # the same as numbers, if they are few, or as the words of its options
    typed: str | None = None  # as the student wrote it, unless it was computed
    tex: str | None = None  # a formula, as it was read
    details: tuple[str, ...] = ()
    hint: str | None = None
    cause: str | None = None
    pictures: tuple[str, ...] = ()  # keys of `Result.pictures`


class Result(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    student: str | None
    title: str = ""
    score: float
    max_score: float
    parts: tuple[PartResult, ...]
    notes: tuple[str, ...] = ()  # about the file as a whole, such as a skipped statement
    pictures: dict[str, bytes] = {}  # by SHA-256

    @property
    def complete(self) -> bool:
        return all(part.status != "ungraded" for part in self.parts)


def format_points(points: float) -> str:
    """Points as people read them: 4, 0.5, 1.33."""
    return f"{points:.2f}".rstrip("0").rstrip(".")
