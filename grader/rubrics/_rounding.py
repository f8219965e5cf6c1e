"""What the digits of an answer say: the fractions behind them, or that they are too few."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from grader.generators import exact
from grader.marking.ranges import is_whole
from grader.marking.rubric import Flaw
from grader.marking.tolerance import Floats
from grader.model.problems import Tolerance

_FLOAT_NOISE, _LARGEST_TYPED_DENOMINATOR = 1e-12, 10**4
_CUT_OFF = 0.8  # units of the last place: admits 0.66 for 2/3, but not 1.02 beside 1


def as_meant(typed: Floats) -> exact.Array:
    """The exact numbers behind floats: 1/3 for 0.3333333333333333, and 0 for 4e-17 beside 1."""
    if is_whole(typed):
        return exact.array(typed.astype(int))
    noise = _FLOAT_NOISE * min(np.abs(typed).max(), 1.0)

    def meant(entry: float) -> Fraction:
        simple = Fraction(entry).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
        is_near = abs(simple - entry) <= noise
        return simple if is_near else exact.number(entry)

    return exact.array(list(map(meant, typed.ravel().tolist()))).reshape(typed.shape)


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
