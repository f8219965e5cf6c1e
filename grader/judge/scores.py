"""Attaches points to marks."""

import math
from collections.abc import Iterable

from grader.model.problems import Problem, ProblemSet
from grader.model.result import UNSCORED, Mark, PartResult, Result
from grader.support.errors import UserError

MOST_TYPED = 4000  # characters of an answer that a result repeats
_PART_DECIMALS, _TOTAL_DECIMALS = 9, 6  # so that thirds of a point add up to a whole one


def not_marked(cause: str) -> Mark:
    """`cause` is a phrase, such as "the temporary folder is full"."""
    return Mark("ungraded", feedback=f"Not marked here: {cause}.", cause=cause)


def failure(error: Exception) -> Mark:
    known = isinstance(error, UserError)
    cause = str(error) if known else f"The grader failed ({type(error).__name__}: {error})."
    return Mark("ungraded", feedback=f"Not marked, through no fault of yours. {cause}", cause=cause)


def picture_key(picture: bytes) -> str:
    from hashlib import sha256

    return sha256(picture).hexdigest()


def part_result(part_id: str, problem: Problem, points: float, mark: Mark) -> PartResult:
    return PartResult(
        id=part_id,
        score=None if mark.status in UNSCORED else round(points * mark.share, _PART_DECIMALS),
        max_score=round(points, _PART_DECIMALS),
        status=mark.status,
        mistake=mark.mistake,
        feedback=" ".join(filter(None, [mark.feedback, mark.scoring])),
        lesson=mark.feedback,
        problem=problem.id,
        answer=mark.answer,
        value=mark.value,
        typed=mark.typed,
        tex=mark.tex,
        details=mark.details,
        cause=mark.cause,
        pictures=tuple(map(picture_key, mark.pictures)),
    )


def total(
    problem_set: ProblemSet, parts: Iterable[PartResult], notes: Iterable[str] = ()
) -> Result:
    listed = tuple(parts)
    return Result(
        student=problem_set.student,
        title=problem_set.title,
        score=round(math.fsum(part.score or 0 for part in listed), _TOTAL_DECIMALS),
        max_score=round(math.fsum(part.max_score for part in listed), _TOTAL_DECIMALS),
        parts=listed,
        notes=tuple(notes),
    )
