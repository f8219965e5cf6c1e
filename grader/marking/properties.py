"""Tests of a defining property, for parts that have many right answers.

Each asks whether rounding some true answer could have given the numbers as typed. The room for
rounding is capped, so that a huge, tiny or nearly dependent answer gains nothing.
"""

import numpy as np

from grader.generators import exact
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Tolerance

_LARGEST_RELATIVE_ROUNDING = 0.005
_RELATIVE_ROUNDING_AT_THREE_DECIMALS = 0.02  # (0.029, 0.057) is a fair way to write (1, 2)/35
_ORDINARY_SIZE = 10.0
_FIRST_WITHOUT_DECIMALS = 1000  # at four significant digits
_FLOAT_NOISE = 1e-12


def rounding(answer: Floats, key: exact.Array, tolerance: Tolerance | None) -> Floats:
    """How far rounding may have moved each entry of an answer whose size `key` sets."""
    scale = float(np.abs(exact.floats(key)).max(initial=0))
    sizes = np.clip(np.abs(answer), min(scale or 1.0, 1.0), max(scale, _ORDINARY_SIZE))
    return allowance(sizes, tolerance)


def most_relative_rounding(tolerance: Tolerance | None) -> float:
    """As a share of a vector's largest entry."""
    return max(_LARGEST_RELATIVE_ROUNDING, float(allowance(1.0, tolerance)))


def direction(vector: Floats, tolerance: Tolerance | None) -> tuple[Floats, Floats]:
    """A nonzero vector scaled to a largest entry of 1, and how far rounding may have moved it."""
    largest = np.abs(vector).max()
    cap = most_relative_rounding(tolerance)
    if 0.01 <= largest < 1 and (vector == np.round(vector, 3)).all():
        cap = max(cap, _RELATIVE_ROUNDING_AT_THREE_DECIMALS)
    # The student chose the scale, so no entry of theirs is held to three significant digits.
    slack = allowance(np.maximum(np.abs(vector), 0.01), tolerance)
    with np.errstate(over="ignore"):
        return vector / largest, np.minimum(slack / largest, cap)


def solves(
    matrix: exact.Array, answer: Floats, key: exact.Array, tolerance: Tolerance | None
) -> bool:
    """Whether `matrix @ answer` is `matrix @ key`. Columns of a 2-D answer are tested alike."""
    onto_rows = exact.projector(matrix.T)
    # In floats, a huge multiple of a null vector would swallow the error.
    error = exact.floats(exact.product(onto_rows, exact.array(answer) - key))
    room = np.abs(exact.floats(onto_rows)) @ rounding(answer, key, tolerance)
    return bool((np.abs(error) <= room).all())


def _offset_is_rounding(
    columns: exact.Array, vector: Floats, tolerance: Tolerance | None, *, from_span: bool
) -> bool:
    """Whether rounding explains the distance from the span, or else from its complement."""
    if not vector.any():
        return True
    spanning = exact.floats(columns[:, exact.pivot_columns(columns)])
    frame = np.linalg.qr(spanning)[0]
    projector = np.eye(len(vector)) - frame @ frame.T if from_span else frame @ frame.T
    scaled, slack = direction(vector, tolerance)
    return bool((np.abs(projector @ scaled) <= np.abs(projector) @ slack + _FLOAT_NOISE).all())


def in_span(columns: exact.Array, vector: Floats, tolerance: Tolerance | None) -> bool:
    """Whether a vector of any scale lies in the span of the columns. Zero does."""
    return _offset_is_rounding(columns, vector, tolerance, from_span=True)


def in_null_space(matrix: exact.Array, vector: Floats, tolerance: Tolerance | None) -> bool:
    """Whether `matrix @ vector` is 0, for a vector of any scale."""
    return _offset_is_rounding(matrix.T, vector, tolerance, from_span=False)


def is_whole(answer: Floats) -> bool:
    """Whole numbers of ordinary size were not rounded, so exact arithmetic can judge them."""
    return bool((answer == np.round(answer)).all() and np.abs(answer).max(initial=0) < 1e9)


def is_small_and_whole(answer: Floats) -> bool:
    """Whether it cannot be a rounding, as 1234 may be of 1234.4."""
    return is_whole(answer) and bool(np.abs(answer).max(initial=0) < _FIRST_WITHOUT_DECIMALS)


def independent(vectors: Floats, tolerance: Tolerance | None) -> bool:
    """Whether the rows are independent by more than their rounding could explain."""
    if len(vectors) > vectors.shape[1] or not vectors.any(axis=1).all():
        return False
    if not len(vectors):
        return True
    scaled, slack = zip(*(direction(vector, tolerance) for vector in vectors), strict=True)
    return bool(np.linalg.svd(scaled, compute_uv=False)[-1] > np.linalg.norm(slack, 2))


def is_basis_of(columns: exact.Array, vectors: Floats, tolerance: Tolerance | None) -> bool:
    """Whether the rows of `vectors` are a basis of the span of the columns."""
    dimension = exact.rank(columns)
    if len(vectors) != dimension:
        return False
    if is_whole(vectors):
        typed = exact.array(vectors).T
        if exact.rank(typed) == exact.rank(np.hstack([columns, typed])) == dimension:
            return True
    return independent(vectors, tolerance) and all(
        in_span(columns, vector, tolerance) for vector in vectors
    )
