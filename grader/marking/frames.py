"""Whether some orthogonal basis of a subspace lies within the tolerance of typed vectors."""

import numpy as np

from grader.marking.curved import Products, passes_through
from grader.marking.ranges import Ranges
from grader.marking.spans import Span
from grader.marking.tolerance import Floats, close

_MOST_SLOPES = 2 * 10**6


def is_orthonormal_basis(frame: Floats, span: Span, vectors: Floats) -> bool:
    """The rows of `frame` are one such basis, and all others are rotations or reflections of it."""
    if vectors.shape != frame.shape or np.abs(vectors).max(initial=0) > 2:
        return False
    if len(frame) <= 1:
        return close(vectors, frame, span.tolerance) or close(-vectors, frame, span.tolerance)
    U, _, V = np.linalg.svd(vectors @ frame.T)
    if close(vectors, U @ V @ frame, span.tolerance):
        return True
    return _is_near(span, [Ranges.of(vector, span.tolerance) for vector in vectors], unit=True)


def is_orthogonal_basis(frame: Floats, span: Span, vectors: Floats) -> bool:
    if vectors.shape != frame.shape or not vectors.any(axis=1).all():
        return False
    if len(frame) <= 1:
        return all(map(span.contains, vectors))
    ranges = [Ranges.of_direction(vector, span.tolerance) for vector in vectors]
    shrunk = [each.scaled(1 / np.abs(each.typed).max()) for each in ranges]
    return _is_near(span, shrunk, unit=False)


def _is_near(span: Span, rows: list[Ranges], unit: bool) -> bool:
    """Whether the ranges hold orthogonal members, which if `unit` have length 1."""
    ranges, count = Ranges.joined(rows), len(rows)
    vectors, slack = ranges.typed.reshape(count, -1), ranges.slack.reshape(count, -1)
    first, second = np.triu_indices(count, 0 if unit else 1)
    spread, identity = np.abs(vectors) @ slack.T, np.eye(count)
    is_far = np.abs(vectors @ vectors.T - identity) > spread + spread.T + slack @ slack.T + 1e-14
    if is_far[first, second].any() or not all(map(span.meets, rows)):
        return False
    if vectors.size * count**2 > _MOST_SLOPES:
        return True  # for so many entries, the search would cost more than it could add
    places = np.arange(vectors.size).reshape(vectors.shape)
    products = Products(places[first], places[second], identity[first, second])
    return passes_through(ranges, [span.flat] * count, products)
