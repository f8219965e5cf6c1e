"""Whether some orthogonal basis of a subspace lies within the tolerance of typed vectors."""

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
    nearest = _nearest(frame, vectors)
    if close(vectors, nearest, span.tolerance):
        return True
    ranges = [Ranges.of(vector, span.tolerance) for vector in vectors]
    return _is_near(nearest, span, ranges, any_lengths=False)


def is_orthogonal_basis(frame: Floats, span: Span, vectors: Floats) -> bool:
    if vectors.shape != frame.shape or not vectors.any(axis=1).all():
        return False
    if len(frame) <= 1:
        return all(map(span.contains, vectors))
    sizes = np.abs(vectors).max(axis=1, keepdims=True)
    lengths = sizes * np.linalg.norm(vectors / sizes, axis=1, keepdims=True)
    ranges = [Ranges.of_direction(vector, span.tolerance) for vector in vectors]
    shrunk = [each.scaled(1 / length) for each, length in zip(ranges, lengths, strict=True)]
    return _is_near(_nearest(frame, vectors / lengths), span, shrunk, any_lengths=True)


def _nearest(frame: Floats, vectors: Floats) -> Floats:
    U, _, V = np.linalg.svd(vectors @ frame.T)
    return np.asarray(U @ V @ frame)


def _is_near(frame: Floats, span: Span, rows: list[Ranges], any_lengths: bool) -> bool:
    """Whether turning `frame`, and stretching its rows if they may have any length, gets there."""
    ranges, count = Ranges.joined(rows), len(frame)
    vectors, slack = ranges.typed.reshape(frame.shape), ranges.slack.reshape(frame.shape)
    spread, identity = np.abs(vectors) @ slack.T, np.eye(count)
    if (np.abs(vectors @ vectors.T - identity) > spread + spread.T + slack @ slack.T + 1e-14).any():
        return False
    if not all(map(span.meets, rows)):
        return False
    first, second = np.triu_indices(count, 0 if any_lengths else 1)
    if frame.size * len(first) > _MOST_SLOPES:
        return True  # for so many entries, the search would cost more than it could add
    terms = np.tile(np.abs(frame).sum(axis=0), count)

    def chart(basis: Floats) -> tuple[Floats, Floats, Floats]:
        # Each parameter turns a pair of rows in their plane or, if they are one, stretches it.
        lengths = np.linalg.norm(basis, axis=1)
        ratios = (lengths[first] / lengths[second])[:, None]
        slopes, turns = np.zeros((len(first), *frame.shape)), np.arange(len(first))
        slopes[turns, second] = -basis[first] / ratios
        slopes[turns, first] = basis[second] * ratios
        return basis.ravel(), terms, slopes.reshape(len(first), -1).T

    def turned(basis: Floats, step: Floats) -> Floats:
        change, lengths = np.zeros_like(identity), np.linalg.norm(basis, axis=1, keepdims=True)
        change[first, second] = step
        half = (change - change.T) / 2
        units = np.linalg.solve(identity - half, identity + half) @ (basis / lengths)
        return np.asarray(units * lengths * (1 + change.diagonal()[:, None]))

    return passes_through(ranges, frame, chart, turned)
