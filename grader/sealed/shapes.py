"""The form in which an answer opens a lock: one that all the right answers of a part share."""

from typing import Any

import numpy as np

from grader.answers import Kind, is_numeric
from grader.marking.tolerance import Floats
from grader.model.problems import Tolerance
from grader.sealed.locks import Lattice

_DEFAULT = Lattice(0.001, 0.001)
_DIRECTIONS = Lattice(0.1, 0.001)
_ROUNDING = 0.001
_MOST_DRIFT = 0.03  # of a direction, for `_DIRECTIONS` to be sure of it
_BY_DIRECTION = ("scale", "span", "column_scales")
_BY_SIZE = ("sign", "column_signs")


def grid_for(up_to: str, tolerance: Tolerance | None) -> Lattice:
    if up_to in _BY_DIRECTION:
        return _DIRECTIONS
    if tolerance is None:
        return _DEFAULT
    return Lattice(max(tolerance.atol, 1e-6), max(tolerance.rtol, 1e-6))


def _columns(kind: Kind, value: Any) -> Floats:
    array = np.atleast_1d(np.asarray(value, dtype=float))
    return array.T if kind.layout.control == "vectors" else array.reshape(len(array), -1)


def _spans(kind: Kind, value: Any, up_to: str) -> list[Floats]:
    columns = _columns(kind, value)
    if up_to == "column_scales":
        return list(columns.T[:, :, None])
    return [columns if up_to == "span" else columns.reshape(-1, 1)]


def password(kind: Kind, value: Any, up_to: str = "") -> Floats | str:
    if not is_numeric(value):
        return "None" if value is None else kind.fingerprint(value)
    array: Floats = np.asarray(value, dtype=float)
    if up_to in _BY_SIZE:
        return np.abs(array)
    if up_to == "order":
        return np.sort(array, axis=None)
    if up_to not in _BY_DIRECTION:
        return array
    if up_to == "span" and not array.any():
        return np.zeros((1, *array.shape[-1:]))
    # A span is known by the projection onto it of a vector that no problem singles out.
    frames = [np.linalg.qr(span)[0] for span in _spans(kind, value, up_to)]
    return np.array([frame @ (frame.T @ np.cos(np.arange(len(frame)) ** 2)) for frame in frames])


def is_steady(kind: Kind, value: Any, up_to: str, tolerance: Tolerance | None) -> bool:
    """Whether the answer's rounding is too small to keep it from opening its lock."""
    if up_to not in _BY_DIRECTION or not is_numeric(value) or not np.any(value):
        return True
    unit, share = (tolerance.atol, tolerance.rtol) if tolerance else (_ROUNDING, _ROUNDING)
    for span in _spans(kind, value, up_to):
        lengths = np.linalg.norm(span, axis=0)
        if lengths.all() and span.shape[1] <= len(span):
            apart = np.linalg.svd(span / lengths, compute_uv=False)[-1]
            drift = max(unit / lengths.min(), share) * np.sqrt(len(span))
            if apart > 1e-12 and drift > _MOST_DRIFT * apart:
                return False
    return True
