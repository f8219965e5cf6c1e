"""Answers of any scale that would be right with more digits."""

from collections.abc import Callable

from grader.marking.ranges import is_whole
from grader.marking.rubric import Flaw
from grader.marking.tolerance import Floats
from grader.model.problems import Tolerance

_CUT_OFF = 0.8  # units of the last place: admits 0.66 for 2/3, but not 1.02 beside 1


def short_places(answer: Floats) -> int | None:
    """2 or 3, if the answer stops at so many decimals. Whole numbers were not rounded."""
    places = (k for k in (2, 3) if (answer.round(k) == answer).all())
    return None if is_whole(answer) else next(places, None)


def rounded_too_far(answer: Floats, passes: Callable[[Tolerance], bool]) -> Flaw | None:
    """The flaw of an answer that stops at two or three decimals, and `passes` to within them."""
    places = short_places(answer)
    if not places or not passes(Tolerance(atol=_CUT_OFF / 10**places)):
        return None
    feedback = "This is rounded too far. Give exact values, or at least four significant digits."
    return Flaw(feedback, "rounded_too_far", 0.5)
