"""From verdicts on a student's attempts, and the instructor's decisions, to their grade."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.batch.lateness import Lateness
from grader.batch.term import ASSIGN, OVERRIDES, Override
from grader.gradebook.records import Adjustment, Standing, StudentRecord
from grader.model.result import PartResult, Result, Status


class Verdict(Struct, frozen=True, omit_defaults=True):
    """What grading made of one attempt."""

    result: Result | None = None
    file: str = ""  # the one that was graded, where there were several
    unreadable: str = ""  # why there is no result
    failure: str = ""  # the same, when it is the grader's doing

    @property
    def lasting(self) -> bool:
        """Whether grading the same work again would be a waste."""
        return not self.failure and (self.result is None or self.result.complete)


class Graded(Struct, frozen=True):
    source: str
    verdict: Verdict
    lateness: Lateness


def settle(
    attempts: Sequence[Graded],
    overrides: Sequence[Override],
    blank: Callable[[], Result],
    *,
    student: str,
    name: str,
    doubtful: bool = False,
) -> StudentRecord:
    """Of competing attempts the best counts. `blank` makes a result with every part ungraded.

    `doubtful`: a file that could not be matched may be this student's.
    """

    def record(attempt: Graded | None) -> StudentRecord:
        judged = attempt.verdict.result if attempt else None
        result, adjustments = _with_parts_overridden(judged or blank(), overrides)
        start = StudentRecord(
            id=student,
            name=name,
            status="graded",
            score=result.score,
            max_score=result.max_score,
            result=result if judged or adjustments else None,
            adjustments=adjustments,
            source=_source(attempt),
        )
        if whole := next((override for override in overrides if not override.part), None):
            return _with_whole_overridden(start, whole)
        if doubtful:
            reason = f"A file that matches no student may be this one's. Place it in {ASSIGN}."
            return replace(start, status="review", score=None, reason=reason)
        if not result.complete:
            status, reason = _why_unscored(attempt, start.result)
            return replace(start, status=status, score=None, reason=reason)
        return _with_penalty(start, result.score, attempt.lateness) if attempt else start

    # A score that is not known yet might be the best, so it outranks those that are.
    records = [record(attempt) for attempt in reversed(attempts)] or [record(None)]
    return max(
        records, key=lambda each: (each.status == "review", each.score is not None, each.score or 0)
    )


def total(result: Result, parts: Sequence[PartResult]) -> Result:
    return replace(result, parts=tuple(parts), score=_tidy(sum(part.score or 0 for part in parts)))


def _tidy(score: float) -> float:
    return round(score, 6)


def _source(attempt: Graded | None) -> str:
    if attempt is None:
        return ""
    file = attempt.verdict.file
    return f"{attempt.source} ({file})" if file else attempt.source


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
            score = min(override.score, part.max_score)
            full = score >= part.max_score - 1e-6
            status: Status = "correct" if full else "partial" if score else "wrong"
            part = replace(
                part,
                score=score,
                status=status,
                feedback=f"Marked by {override.who}: {override.why}",
            )
            if full:
                part = replace(part, mistake=None, hint=None, details=())
        parts.append(part)
    return (total(result, parts), tuple(adjustments)) if adjustments else (result, ())


def _with_whole_overridden(record: StudentRecord, override: Override) -> StudentRecord:
    signed = f"by {override.who}: {override.why}"
    if override.score is None:
        return replace(record, status="excused", score=None, reason=f"Excused {signed}")
    change = Adjustment("override", f"Score set to {override.score:.6g} {signed}")
    return replace(record, score=_tidy(override.score), adjustments=(*record.adjustments, change))


def _why_unscored(attempt: Graded | None, result: Result | None) -> tuple[Standing, str]:
    by_hand = f"To mark by hand, add a row to {OVERRIDES}."
    if attempt and attempt.verdict.failure:
        return "review", f"{attempt.verdict.failure} {by_hand}"
    if result:
        left = [part for part in result.parts if part.status == "ungraded"]
        causes = " ".join(dict.fromkeys(part.feedback for part in left if part.feedback))
        names = ", ".join(part.id for part in left)
        return "review", " ".join(filter(None, [f"No score yet for {names}.", causes, by_hand]))
    if attempt:
        return "unreadable", attempt.verdict.unreadable
    return "missing", "Nothing was handed in."


def _with_penalty(record: StudentRecord, score: float, lateness: Lateness) -> StudentRecord:
    if lateness.doubt and score:
        return replace(record, status="review", score=None, reason=lateness.doubt)
    if not lateness.description:
        return record
    cost = lateness.cost(score, record.max_score)
    change = Adjustment(
        "late", f"{lateness.description}: {f'−{cost:.4g}' if cost else 'no penalty'}."
    )
    return replace(record, score=_tidy(score - cost), adjustments=(*record.adjustments, change))
