"""Slips that can happen to any number, vector or matrix."""

import numpy as np

from grader.marking.rubric import Flaw
from grader.marking.tolerance import Floats, matches, within
from grader.model.problems import Tolerance

_SLIP_CREDIT = 0.5
_ROUGHEST = 0.11  # the largest relative error of a rounding that still shows real work


def _place(index: tuple[int, ...]) -> str:
    if len(index) == 1:
        return f"Entry {index[0] + 1}"
    return f"The entry in row {index[0] + 1}, column {index[1] + 1}"


def _rounded_too_far(value: Floats, truth: Floats, wrong: np.ndarray) -> bool:
    """Whether each wrong entry is a shortened truth that still shows real work."""
    for typed, true in zip(value[wrong].tolist(), truth[wrong].tolist(), strict=True):
        if (error := abs(typed - true)) > _ROUGHEST * abs(true):
            return False
        digits = np.format_float_positional(typed, trim="-")
        last_place = 10.0 ** -len(digits.partition(".")[2])
        cut_off = abs(typed) < abs(true) and error < last_place * (1 - 1e-9)
        if not (cut_off or error <= last_place / 2 * (1 + 1e-9)):
            return False
        if last_place == 1 and abs(typed) < 10:
            return False
    return True


def _is_unrelated(value: list[float], truth: list[float]) -> bool:
    """Whether two entries are off by more than any rounding."""
    pairs = zip(value, truth, strict=True)
    return sum(abs(typed - true) > _ROUGHEST * abs(true) + 0.001 for typed, true in pairs) > 1


def find_slip(answer: Floats | float, key: Floats, tolerance: Tolerance | None) -> Flaw | None:
    value, truth = np.atleast_1d(answer), np.atleast_1d(key)
    if truth.ndim == 2 and matches(value.T, truth, tolerance):
        feedback = "This is the transpose of the answer: each inner list should be one row."
        return Flaw(feedback, "transposed", _SLIP_CREDIT)
    if value.shape != truth.shape or not (np.isfinite(value) & np.isfinite(truth)).all():
        return None
    if tolerance is None and _is_unrelated(value.ravel()[:8].tolist(), truth.ravel()[:8].tolist()):
        return None  # most wrong answers end here, at a tenth of the cost
    wrong = ~within(value, truth, tolerance)
    if _rounded_too_far(value, truth, wrong):
        feedback = "This is rounded too far. Give fractions, or at least four significant digits."
        return Flaw(feedback, "rounded_too_far", _SLIP_CREDIT)
    # Zeros and lone entries are too easy to hit by chance to count as work.
    right_and_nonzero = np.count_nonzero(truth[~wrong])
    if wrong.sum() != 1 or not right_and_nonzero:
        return None
    index = tuple(int(i) for i in np.argwhere(wrong)[0])
    if matches(-value[index], truth[index], tolerance):
        feedback = f"{_place(index)} has the wrong sign; the rest is right."
        return Flaw(feedback, "one_sign", _SLIP_CREDIT)
    if truth.size < 3:
        return None
    earned = right_and_nonzero >= 3 and value[index] != 0
    feedback = f"{_place(index)} is wrong; the rest is right. Check its arithmetic."
    return Flaw(feedback, "one_entry", _SLIP_CREDIT if earned else 0.0)
