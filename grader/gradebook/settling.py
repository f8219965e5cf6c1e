"""From the verdicts on a student's attempts, and the staff's decisions, to their record."""

import math
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.gradebook.overrides import OVERRIDES, Override
from grader.gradebook.records import Adjustment, Standing, StudentRecord
from grader.judge.scores import part_result, total
from grader.model.problems import ProblemSet
from grader.model.result import Mark, PartResult, Result, Status


class Verdict(Struct, frozen=True, omit_defaults=True):
    """What grading made of one attempt."""

    result: Result | None = None
    files: tuple[str, ...] = ()  # those that were graded, where the attempt had several
    unreadable: str = ""  # why there is no result
    failure: str = ""  # the same, when it is the grader's doing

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


def settle(
    problem_set: ProblemSet,
    catalog: Catalog,
    attempts: Sequence[Graded],
    overrides: Sequence[Override] = (),
    *,
    hold: str = "",
    absent: str = "Nothing was handed in.",
) -> StudentRecord:
    """Of competing attempts, the best counts.

    `hold` is a reason for which the record has to wait, and `absent` that for having no attempt.
    """

    def record(attempt: Graded | None) -> StudentRecord:
        judged = attempt.verdict.result if attempt else None
        unchanged = judged or _blank(problem_set, catalog)
        result, adjustments = _with_parts_overridden(unchanged, overrides)
        start = StudentRecord(
            id=problem_set.student or "",
            name=problem_set.name,
            status="graded",
            score=result.score,
            max_score=result.max_score,
            result=result if judged or adjustments else None,
            adjustments=adjustments,
            source=_source(attempt) if attempt else "",
        )
        if whole := next((override for override in overrides if not override.part), None):
            return _with_whole_overridden(start, whole)
        if hold:
            return replace(start, status="review", score=None, reason=hold)
        if not result.complete:
            status, reason = _why_unscored(attempt, start.result) or ("missing", absent)
            return replace(start, status=status, score=None, reason=reason)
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
    part = replace(part, score=min(score, part.max_score), feedback=feedback)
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


def _why_unscored(attempt: Graded | None, result: Result | None) -> tuple[Standing, str] | None:
    by_hand = f"To mark by hand, add a row to {OVERRIDES}."
    if attempt and attempt.verdict.failure:
        return "review", f"{attempt.verdict.failure} {by_hand}"
    if result:
        left = [part for part in result.parts if part.score is None]
        causes = dict.fromkeys(part.feedback for part in left if part.feedback)
        names = ", ".join(part.id for part in left)
        return "review", " ".join([f"No score yet for {names}.", *causes, by_hand])
    return ("unreadable", attempt.verdict.unreadable) if attempt else None


def _with_penalty(record: StudentRecord, score: float, lateness: Lateness) -> StudentRecord:
    if lateness.doubt and score:
        return replace(record, status="review", score=None, reason=lateness.doubt)
    if not lateness.description:
        return record
    cost = lateness.cost(score, record.max_score)
    charge = f"−{cost:.4g}" if cost else "no penalty"
    change = Adjustment("late", f"{lateness.description}: {charge}.")
    return replace(record, score=_tidy(score - cost), adjustments=(*record.adjustments, change))
