"""How close a number must be. Each entry is judged alone."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.answers import is_numeric
from grader.model.problems import Tolerance

Floats = NDArray[np.float64]

# "Less than" must hold for the decimals as typed: in floats, 1.001 − 1 falls just below 0.001.
_STRICTLY = 1 - 1e-9
# A tolerance of 0 still has to let floating-point arithmetic through.
NOISE_AT_ZERO, RELATIVE_NOISE = 1e-9, 1e-12

# The default rule as a table: sizes from one edge up to the next share a unit. Zero has its own.
_POWERS = [power for power in range(-300, 309) if power not in (-1, 0)]
EDGES = [0.0, 5e-324, *(10.0**power * (1 - 2 * RELATIVE_NOISE) for power in _POWERS), math.inf]
UNITS = [
    unit * _STRICTLY
    for unit in (
        1e-3,
        1e-303,
        *(10.0 ** (p - 2 if p < -2 else max(p, 0) - 3) for p in _POWERS),
        1e-3,
    )
]
_EDGES, _UNITS = np.array(EDGES[1:]), np.array(UNITS)


def allowance(truth: Any, tolerance: Tolerance | None) -> Floats:
    """The largest error that each entry of `truth` accepts."""
    size = np.abs(np.asarray(truth, dtype=np.float64))
    if tolerance is None:
        return np.asarray(_UNITS[_EDGES.searchsorted(size, "right")])
    size = np.where(np.isfinite(size), size, 0.0)
    noise = np.where(size == 0, NOISE_AT_ZERO, RELATIVE_NOISE * size)
    return np.asarray(tolerance.atol + tolerance.rtol * size + noise)


def within(value: Any, truth: Any, tolerance: Tolerance | None) -> NDArray[np.bool_]:
    """Which entries are right, for two arrays of one shape. NaN compares false, so it fails."""
    value, truth = np.asarray(value, dtype=np.float64), np.asarray(truth, dtype=np.float64)
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray((value == truth) | (np.abs(value - truth) <= allowance(truth, tolerance)))


def _is_far(value: float, truth: float) -> bool:
    """Whether it is off by more than twice what the default tolerance ever allows."""
    return abs(value - truth) > 0.002 * max(abs(truth), 1.0)


def close(value: Any, truth: Any, tolerance: Tolerance | None) -> bool:
    """Whether numbers are `truth`. Nothing is broadcast."""
    value, truth = np.asarray(value, dtype=np.float64), np.asarray(truth, dtype=np.float64)
    if value.shape != truth.shape:
        return False
    if tolerance is None and truth.size and _is_far(value.item(0), truth.item(0)):
        return False  # most comparisons end here or on the next line, at a tenth of the cost
    return value.tolist() == truth.tolist() or bool(within(value, truth, tolerance).all())


def matches(value: Any, truth: Any, tolerance: Tolerance | None) -> bool:
    """Whether an answer, be it numbers or words, is `truth`."""
    if is_numeric(value) and is_numeric(truth):
        return close(value, truth, tolerance)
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
