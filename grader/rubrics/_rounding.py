"""How much rounding an answer can hold, going by the digits that it shows."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np

from grader.marking import properties
from grader.marking.rubric import Flaw
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Tolerance

_SINGLE_PRECISION, _FLOAT_NOISE = 1e-6, 1e-12
_TWO_DECIMALS = Tolerance(atol=0.008)  # admits 0.66 for 2/3, but not 1.02 beside 1


def rounded_too_far(answer: Floats, passes: Callable[[Tolerance], bool]) -> Flaw | None:
    """The flaw of an answer that stops at two decimals, and `passes` to within them."""
    is_short = (np.round(answer, 2) == answer).all() and (np.round(answer) != answer).any()
    if not (is_short and passes(_TWO_DECIMALS)):
        return None
    feedback = "This is rounded too far. Give exact values, or at least four significant digits."
    return Flaw(feedback, "rounded_too_far", 0.5)


def visible_rounding(vector: Floats, tolerance: Tolerance | None) -> Floats:
    """How far each entry may lie from what was meant. Small whole numbers are taken as exact.

    The sheet's tolerance alone is too wide for showing that something is *not* zero: it would
    doubt an answer that was computed to sixteen digits.
    """
    size = np.abs(vector)
    largest = size.max(initial=0)
    if properties.is_small_and_whole(vector):
        return np.zeros_like(vector)
    last_place = [
        10.0 ** int(Decimal(repr(x)).normalize().as_tuple().exponent) for x in size.tolist()
    ]
    shown = np.maximum(last_place, _SINGLE_PRECISION * size) * (size > 0)
    cap = properties.most_relative_rounding(tolerance) * largest
    return np.asarray(
        np.minimum(shown, allowance(size, tolerance)).clip(max=cap) + _FLOAT_NOISE * largest
    )
