"""From the verdicts on a student's attempts, and the staff's decisions, to their record."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.gradebook.handmarks import HandMark
from grader.gradebook.overrides import Override
from grader.gradebook.records import UNMARKED, Adjustment, StudentRecord
from grader.judge.scores import part_result, total
from grader.model.problems import ProblemSet
from grader.model.result import Mark, PartResult, Result, Status


class Verdict(Struct, frozen=True, omit_defaults=True):
    """What grading made of one attempt."""

    result: Result | None = None
    files: tuple[str, ...] = ()  # those that were graded, where the attempt had several
    unreadable: str = ""  # why there is no result
    failure: str = ""  # the same, when it is the grader's doing
    sandbox: str = ""  # the name of the one that ran its code, if any was run

    @property
    def lasting(self) -> bool:
        """Whether grading the same work again would be a waste."""
        return not self.failure and (self.result is None or self.result.complete)


class Amount(Struct, frozen=True):
    share: float = 0.0
    points: float = 0.0

    def of(self, whole: float) -> float:
        return self.share * whole + self.points


class Lateness(Struct, frozen=True):
    description: str = ""  # empty when on time
    penalty: Amount = Amount()
    cap: Amount | None = None
    of_score: bool = False
    doubt: str = ""  # why the penalty cannot be worked out
    untimed: bool = False  # there is a deadline, and no time to compare with it

    def cost(self, score: float, max_score: float) -> float:
        whole = score if self.of_score else max_score
        return min(score, self.penalty.of(whole), self.cap.of(whole) if self.cap else math.inf)


class Graded(Struct, frozen=True):
    source: str
    verdict: Verdict
    lateness: Lateness = Lateness()
    work: str = ""  # a digest of its files


def settle(
    problem_set: ProblemSet,
    catalog: Catalog,
    attempts: Sequence[Graded],
    overrides: Sequence[Override] = (),
    *,
    marks: Sequence[HandMark] = (),
    hold: str = "",
    absent: str = "Nothing was handed in.",
) -> StudentRecord:
    """Of competing attempts, the best counts.

    `hold` is a reason for which the record has to wait, and `absent` that for having no attempt.
    """

    def record(attempt: Graded | None) -> StudentRecord:
        judged = attempt.verdict.result if attempt else None
        unchanged = judged or _blank(problem_set, catalog)
        work = attempt.work if attempt else ""
        marked = _with_hand_marks(unchanged, marks, work)
        result, adjustments = _with_parts_overridden(marked, overrides)
        start = StudentRecord(
            id=problem_set.student or "",
            name=problem_set.name,
            status="graded",
            score=result.score,
            max_score=result.max_score,
            result=result if judged or result is not unchanged else None,
            adjustments=adjustments,
            source=_source(attempt) if attempt else "",
            work=work,
        )
        if whole := next((override for override in overrides if not override.part), None):
            return _with_whole_overridden(start, whole)
        if hold:
            return _in_review(start, hold, [hold])
        if any(part.score is None for part in result.parts):
            return _unscored(start, attempt, absent)
        return _with_penalty(start, result.score, attempt.lateness) if attempt else start

    # A score that is not known yet might be the best, so it outranks those that are.
    records = [record(attempt) for attempt in reversed(attempts)] or [record(None)]
    return max(
        records, key=lambda each: (each.status == "review", each.score is not None, each.score or 0)
    )


def with_parts(result: Result, parts: Sequence[PartResult]) -> Result:
    return replace(result, parts=tuple(parts), score=_tidy(sum(part.score or 0 for part in parts)))


def _tidy(score: float) -> float:
    return round(score, 6)


def _blank(problem_set: ProblemSet, catalog: Catalog) -> Result:
    parts = (
        part_result(part, problem, points, Mark("ungraded"))
        for problem in problem_set.problems
        for part, points in catalog.points(problem).items()
    )
    return total(problem_set, parts)


def _source(attempt: Graded) -> str:
    files = attempt.verdict.files
    return f"{attempt.source} ({', '.join(files)})" if files else attempt.source


def _with_hand_marks(result: Result, marks: Sequence[HandMark], work: str) -> Result:
    """Of the marks that were given to a part's present answer, the latest counts."""
    parts = []
    for part in result.parts if marks else ():
        given = [mark for mark in marks if mark.part == part.id and mark.applies_to(part, work)]
        if given:
            mark = given[-1]
            part = _rescored(part, mark.score, f"{mark.comment} (Marked by {mark.who}.)".strip())
            part = replace(part, mistake=None, lesson=mark.comment, details=mark.account)
        parts.append(part)
    return with_parts(result, parts) if parts and tuple(parts) != result.parts else result


def _with_parts_overridden(
    result: Result, overrides: Sequence[Override]
) -> tuple[Result, tuple[Adjustment, ...]]:
    by_part = {override.part: override for override in overrides if override.part}
    parts, adjustments = [], []
    for part in result.parts:
        if (override := by_part.get(part.id)) and override.score is not None:
            was = "" if part.score is None else f" from {part.score:.4g}"
            change = f"{part.id} set{was} to {override.score:.4g} by {override.who}: {override.why}"
            adjustments.append(Adjustment("override", change))
            part = _rescored(part, override.score, f"Marked by {override.who}: {override.why}")
        parts.append(part)
    return (with_parts(result, parts), tuple(adjustments)) if adjustments else (result, ())


def _rescored(part: PartResult, score: float, feedback: str) -> PartResult:
    part = replace(part, score=min(score, part.max_score), feedback=feedback, cause=None)
    if score >= part.max_score - 1e-6:
        return replace(part, status="correct", mistake=None, hint=None, details=())
    status: Status = "partial" if score else "wrong"
    return replace(part, status=status)


def _with_whole_overridden(record: StudentRecord, override: Override) -> StudentRecord:
    signed = f"by {override.who}: {override.why}"
    if override.score is None:
        return replace(record, status="excused", score=None, reason=f"Excused {signed}")
    change = Adjustment("override", f"Score set to {override.score:.6g} {signed}")
    return replace(record, score=_tidy(override.score), adjustments=(*record.adjustments, change))


def _in_review(record: StudentRecord, reason: str, causes: Iterable[str]) -> StudentRecord:
    distinct = tuple(dict.fromkeys(causes))
    return replace(record, status="review", score=None, reason=reason, causes=distinct)


def _unscored(record: StudentRecord, attempt: Graded | None, absent: str) -> StudentRecord:
    by_hand = "To mark by hand, use `grade mark`."
    if attempt and (failure := attempt.verdict.failure):
        return _in_review(record, f"{failure} {by_hand}", [failure])
    if record.result:
        left = [part for part in record.result.parts if part.score is None]
        reasons = dict.fromkeys(p.feedback for p in left if p.feedback and p.status == "ungraded")
        lead = f"No score yet for {', '.join(part.id for part in left)}."
        return _in_review(record, " ".join([lead, *reasons, by_hand]), map(_cause, left))
    if attempt:
        return replace(record, status="unreadable", score=None, reason=attempt.verdict.unreadable)
    return replace(record, status="missing", score=None, reason=absent)


def _cause(part: PartResult) -> str:
    if part.status == "unmarked":
        return UNMARKED
    if phrase := part.cause:
        return f"{phrase[:1].upper()}{phrase[1:].rstrip('.')}."
    return part.feedback or "Some parts are marked by hand, and others not yet."


def _with_penalty(record: StudentRecord, score: float, lateness: Lateness) -> StudentRecord:
    if lateness.doubt and score:
        return _in_review(record, lateness.doubt, ["The time of handing in is in doubt."])
    if not lateness.description:
        return record
    cost = lateness.cost(score, record.max_score)
    charge = f"−{cost:.4g}" if cost else "no penalty"
    change = Adjustment("late", f"{lateness.description}: {charge}.")
    return replace(record, score=_tidy(score - cost), adjustments=(*record.adjustments, change))
