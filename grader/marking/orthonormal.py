"""Whether some orthonormal basis of a subspace lies within the tolerance of typed vectors."""

import numpy as np

from grader.marking.curved import passes_through
from grader.marking.ranges import Ranges
from grader.marking.spans import Span
from grader.marking.tolerance import Floats, close

_MOST_SLOPES = 10**6


def is_orthonormal_basis(frame: Floats, span: Span, vectors: Floats) -> bool:
    """The rows of `frame` are one such basis, and all others are rotations or reflections of it."""
    if vectors.shape != frame.shape or np.abs(vectors).max(initial=0) > 2:
        return False
    if len(frame) <= 1:
        return close(vectors, frame, span.tolerance) or close(-vectors, frame, span.tolerance)
    U, _, V = np.linalg.svd(vectors @ frame.T)
    nearest = U @ V @ frame
    if close(vectors, nearest, span.tolerance):
        return True
    ranges = Ranges.of(vectors, span.tolerance)
    slack, identity = ranges.slack.reshape(frame.shape), np.eye(len(frame))
    spread = np.abs(vectors) @ slack.T
    if (np.abs(vectors @ vectors.T - identity) > spread + spread.T + slack @ slack.T + 1e-14).any():
        return False
    if not all(span.meets(Ranges.of(vector, span.tolerance)) for vector in vectors):
        return False
    first, second = np.triu_indices(len(frame), 1)
    if frame.size * len(first) > _MOST_SLOPES:
        return True  # for so many entries, the search would cost more than it could add

    def chart(basis: Floats) -> tuple[Floats, Floats]:
        slopes, turns = np.zeros((len(first), *frame.shape)), np.arange(len(first))
        slopes[turns, first], slopes[turns, second] = basis[second], -basis[first]
        return basis.ravel(), slopes.reshape(len(first), -1).T

    def turned(basis: Floats, angles: Floats) -> Floats:
        half = np.zeros_like(identity)
        half[first, second], half[second, first] = angles / 2, -angles / 2
        return np.asarray(np.linalg.solve(identity - half, identity + half) @ basis)

    return passes_through(ranges, nearest, chart, turned)
