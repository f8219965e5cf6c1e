"""What to tell a student whose answer was not found."""

from collections.abc import Iterable

from grader.model.result import NOT_ANSWERED, Mark
from grader.submission import Submission
from grader.support.errors import nearest

_MOST_STRAYS = 1000


def unanswered(submission: Submission, name: str, wanted: Iterable[str]) -> Mark:
    if where := submission.mentions.get(name.casefold()):
        advice = (
            f" {where} has `{name}`, but gives it no value. Start a line with `{name} =` and "
            "the answer, outside any comment or function."
        )
    elif not (advice := _near_miss(submission, name, wanted)):
        return NOT_ANSWERED
    return Mark("missing", feedback=f"Not answered.{advice}")


def unwritten(submission: Submission, function: str, wanted: Iterable[str]) -> Mark:
    advice = _near_miss(submission, function, wanted)
    return Mark("missing", feedback=f"The function `{function}` is not written.{advice}")


def _near_miss(submission: Submission, name: str, wanted: Iterable[str]) -> str:
    folded = sorted(each.casefold() for each in wanted)
    strays = sorted(
        written
        for written in (*submission.typed, *submission.computed)
        if written.casefold() not in folded and "_given_" not in written
    )
    # A stray name is a near miss only of the wanted name that it is most like.
    stray = nearest(name, strays[:_MOST_STRAYS], cutoff=0.75)
    if stray and nearest(stray, folded) == name.casefold():
        return f" If `{stray}` is it, rename it `{name}`."
    return ""
