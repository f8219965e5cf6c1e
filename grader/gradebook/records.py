"""A graded class, as the gradebook files and the class report receive it."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.model.result import Result

Standing = Literal["graded", "missing", "excused", "unreadable", "review"]

UNMARKED = "Written answers wait to be marked."  # a cause of review that casts no doubt


class Adjustment(Struct, frozen=True):
    """A change to the judge's score, already included in the record's score."""

    kind: Literal["override", "late"]
    description: str  # what changed, and for an override who changed it and why


class StudentRecord(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    status: Standing
    score: float | None  # only when graded
    max_score: float
    result: Result | None = None  # with overrides of single parts applied
    reason: str = ""  # why the status is not `graded`, and what to do
    causes: tuple[str, ...] = ()  # of a review, in words that are the same for every student
    adjustments: tuple[Adjustment, ...] = ()
    source: str = ""  # the file or attempt that counted
    work: str = ""  # a digest of its files
    keys: dict[str, Any] = {}  # to the parts that are not right, to compare with others' answers
    columns: Mapping[str, str] = {}  # the student's roster row, by its own headers


class Concern(Struct, frozen=True):
    """Something for a person to look at, such as a file that matches no student."""

    subject: str
    message: str


def result_json(record: StudentRecord) -> bytes:
    """As `grade FILE --json` prints it, with `final` added where the gradebook says otherwise."""
    fields = (
        msgspec.structs.asdict(record.result) | {"pictures": {}}
        if record.result
        else {"format": 1, "student": record.id}
    )
    if record.adjustments or record.status != "graded":
        fields["final"] = {
            "status": record.status,
            "score": record.score,
            "reason": record.reason,
            "adjustments": record.adjustments,
        }
    return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"
