"""How close a number must be. Each entry is judged alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.answers import is_numeric as is_numeric
from grader.model.problems import Tolerance

Floats = NDArray[np.float64]

# "Less than" must hold for the decimals as typed: in floats, 1.001 − 1 falls just below 0.001.
_STRICTLY = 1 - 1e-9
# A tolerance of 0 still has to let floating-point arithmetic through.
_NOISE_AT_ZERO, _RELATIVE_NOISE = 1e-9, 1e-12


def allowance(truth: Any, tolerance: Tolerance | None) -> Floats:
    """The largest error that each entry of `truth` accepts."""
    size = np.abs(np.asarray(truth, dtype=np.float64))
    size = np.where(np.isfinite(size), size, 0.0)
    if tolerance is not None:
        noise = np.where(size == 0, _NOISE_AT_ZERO, _RELATIVE_NOISE * size)
        return np.asarray(tolerance.atol + tolerance.rtol * size + noise)
    leading_digit = 10.0 ** np.floor(np.log10(np.where(size == 0, 1.0, size)) + _RELATIVE_NOISE)
    unit = np.where(leading_digit < 0.005, leading_digit / 100, np.maximum(leading_digit, 1) / 1000)
    return np.asarray(unit * _STRICTLY)


def within(value: Any, truth: Any, tolerance: Tolerance | None) -> NDArray[np.bool_]:
    """Which entries are right, for two arrays of one shape. NaN compares false, so it fails."""
    value, truth = np.asarray(value, dtype=np.float64), np.asarray(truth, dtype=np.float64)
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray((value == truth) | (np.abs(value - truth) <= allowance(truth, tolerance)))


def _is_far(value: float, truth: float) -> bool:
    """Whether it is off by more than twice what the default tolerance ever allows."""
    return abs(value - truth) > 0.002 * max(abs(truth), 1.0)


def matches(value: Any, truth: Any, tolerance: Tolerance | None) -> bool:
    """Whether an answer, of any kind, is `truth`. Nothing is broadcast."""
    if is_numeric(value) and is_numeric(truth):
        value, truth = np.asarray(value, dtype=np.float64), np.asarray(truth, dtype=np.float64)
        if value.shape != truth.shape:
            return False
        if tolerance is None and truth.size and _is_far(value.item(0), truth.item(0)):
            return False  # most comparisons end here, at a tenth of the cost
        return bool(within(value, truth, tolerance).all())
    return type(value) is type(truth) and bool(value == truth)


def describe(tolerance: Tolerance | None) -> str:
    """The rule as a sheet states it."""
    if tolerance is None:
        return (
            "A number is right when it is off by less than 0.001, or by less than one unit of its "
            "fourth significant digit. A nonzero number under 0.01 needs three significant digits."
        )
    terms = [f"{tolerance.atol:g}"] if tolerance.atol else []
    terms += [f"{100 * tolerance.rtol:g}% of the true value"] if tolerance.rtol else []
    if not terms:
        return "A number must be exact: give fractions and roots as they are."
    return f"A number is right when it is off by at most {' plus '.join(terms)}."
