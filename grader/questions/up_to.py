"""The ways in which a right answer may differ from its key. A basis has one vector a row."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import permutations, product
from typing import Any

import numpy as np

from grader.generators import exact
from grader.marking import properties
from grader.marking.rubric import Flaw
from grader.marking.tolerance import Floats, matches
from grader.model.problems import Tolerance
from grader.support.phrases import counted

Verify = Callable[[Any, Mapping[str, Any]], Flaw | None]

# The numbers of axes that the key's expression may have.
AXES = {
    "scale": (1, 2),
    "sign": (0, 1, 2),
    "order": (1,),
    "span": (1, 2),
    "column_signs": (2,),
    "column_scales": (2,),
}
# What the true numbers behind a valid answer meet, where there are too many answers to count.
EQUATIONS = {
    "scale": "answer * sum(key * key) == key * sum(key * answer)",
    "column_scales": "answer * sum(key * key, 0) == key * sum(key * answer, 0)",
    "span": "projector(key) @ answer == answer",
}
_FACTORS = (-2, 3, -5, 7)


def verify(up_to: str, key: Any, tolerance: Tolerance | None) -> Verify:
    def flaw(value: Any, _: Mapping[str, Any]) -> Flaw | None:
        if up_to == "span" and value is not None:
            return _as_basis(np.asarray(value), key, tolerance)
        if value is None or np.shape(value) != np.shape(key):
            return Flaw("This is not right.")
        return _TESTS[up_to](np.asarray(value), np.asarray(key), tolerance)

    return flaw


def _direction(vector: exact.Array) -> exact.Array:
    """A rational vector along this one, or as nearly along it as floats are."""
    if all(isinstance(entry, Fraction | int) for entry in vector):
        return vector
    roots = [entry for entry in vector if isinstance(entry, exact.Surd) and not entry.rational]
    if len(roots) == np.count_nonzero(vector) and len({root.radicand for root in roots}) == 1:
        return exact.array([getattr(entry, "coefficient", 0) for entry in vector])
    return exact.array(exact.floats(vector))


def _as_multiple(value: Floats, key: exact.Array, tolerance: Tolerance | None) -> Flaw | None:
    if not exact.floats(key).any():
        return Flaw("This is not right.") if value.any() else None
    if not value.any():
        return Flaw("Zero does not count: it has no direction.", "zero_vector")
    if properties.in_span(_direction(key.ravel())[:, None], value.ravel(), tolerance):
        return None
    return Flaw("This has the wrong direction. Any nonzero multiple of a right answer passes.")


def _with_either_sign(value: Floats, key: exact.Array, tolerance: Tolerance | None) -> Flaw | None:
    truth = exact.floats(key)
    if matches(value, truth, tolerance) or matches(-value, truth, tolerance):
        return None
    if value.size > 1 and _as_multiple(value, key, tolerance) is None:
        return Flaw("This has the right direction, but the wrong length.", "wrong_length")
    return Flaw("This is not right, with either sign.")


def _in_any_order(value: Floats, key: exact.Array, tolerance: Tolerance | None) -> Flaw | None:
    if matches(np.sort(value), np.sort(exact.floats(key)), tolerance):
        return None
    return Flaw("These are not the right numbers, in any order.")


def _by_column(test: Callable[..., Flaw | None]) -> Callable[..., Flaw | None]:
    def first_flaw(value: Floats, key: exact.Array, tolerance: Tolerance | None) -> Flaw | None:
        for column, pair in enumerate(zip(value.T, key.T, strict=True), 1):
            if flaw := test(*pair, tolerance):
                return Flaw(f"Look at column {column}. {flaw.feedback}", flaw.mistake)
        return None

    return first_flaw


_TESTS: dict[str, Callable[..., Flaw | None]] = {
    "scale": _as_multiple,
    "sign": _with_either_sign,
    "order": _in_any_order,
    "column_signs": _by_column(_with_either_sign),
    "column_scales": _by_column(_as_multiple),
}


def _as_basis(vectors: Floats, key: exact.Array, tolerance: Tolerance | None) -> Flaw | None:
    if vectors.shape[1:] != key.shape[1:]:
        return Flaw(f"Each vector must have {counted(key.shape[1], 'number')}.")
    if not len(key):
        is_empty = not vectors.any() and len(vectors) <= 1  # {0} names the same space
        return None if is_empty else Flaw("Vector 1 does not lie in the space.", "outside_space")
    columns = np.column_stack([_direction(row) for row in key])
    if len(vectors) and properties.is_basis_of(columns, vectors, tolerance):
        return None
    for number, vector in enumerate(vectors, 1):
        if not properties.in_span(columns, vector, tolerance):
            return Flaw(f"Vector {number} does not lie in the space.", "outside_space")
    if not properties.independent(vectors, tolerance):
        return Flaw("These vectors lie in the space, but are not independent.", "dependent")
    return Flaw("These vectors do not span the whole space.", "too_few")


def examples(up_to: str, key: Any) -> Iterator[Any]:
    """Other right answers, between which all that the choice affects will differ."""
    if not np.size(key):
        return
    if up_to == "sign":
        yield -key
    elif up_to == "scale":
        yield key * _FACTORS[0]
    elif up_to == "order":
        yield from (key[::-1], np.roll(key, 1))
    elif up_to == "span":
        mixed = key[::-1] * np.resize(_FACTORS, len(key))[:, None].astype(object)
        yield np.cumsum(mixed, axis=0)
    elif up_to == "column_scales":
        yield key * np.resize(_FACTORS, key.shape[1]).astype(object)
    else:
        yield from (key * signs for signs in (1 - 2 * np.eye(key.shape[1], dtype=int)).tolist())


def meant(up_to: str, key: Any, answer: Floats) -> Any:
    """The exact answer that a valid one stands for, where they can be counted."""
    if up_to == "order":
        return key[np.argsort(exact.floats(key))][answer.argsort().argsort()]
    along = np.sum(exact.floats(key) * answer, axis=0 if up_to == "column_signs" else None)
    return key * np.where(along < 0, -1, 1).tolist()


def alternatives(up_to: str, key: Any) -> Iterator[Any]:
    """Every right answer where they can be counted, and else the key alone."""
    if up_to == "sign":
        yield from (key, -key)
    elif up_to == "order":
        yield from (key[list(order)] for order in permutations(range(len(key))))
    elif up_to == "column_signs":
        yield from (key * list(signs) for signs in product((1, -1), repeat=key.shape[1]))
    else:
        yield key
