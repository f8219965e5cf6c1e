"""Whether a variant exposes a mistake: made again there, it gives a wrong answer that is named.

A recipe is a way to make a wrong answer on any variant. A rubric lists some, but the generic slips
and the flaws that `verify` finds have no list, so theirs are built here from the key and givens.
The judge alone decides what a recipe's answer is called.
"""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
from msgspec.structs import asdict

from grader.answers import is_numeric
from grader.generators import exact
from grader.marking.marks import mark_answers
from grader.marking.rubric import Rubric, as_answer
from grader.marking.tolerance import Floats, matches

_MOST_ROWS = 30

_Answers = dict[str, Any]


def find_recipe(rubric: Rubric[Any], part: str, mistake: str, answer: Any) -> str | None:
    """The recipe that gives the learner's very answer, or else any that gives their mistake."""
    fitting = [
        (recipe, answers[part])
        for recipe, answers in _recipes(rubric, part, mistake)
        if _is_named(rubric, part, answers, mistake)
    ]
    same = (recipe for recipe, value in fitting if matches(answer, value, rubric.tolerance))
    return next(same, fitting[0][0] if fitting else None)


def exposes(rubric: Rubric[Any], part: str, mistake: str, recipe: str | None) -> bool:
    """With no recipe, all that can be asked is that the part has a real answer to get wrong."""
    if part not in rubric.ask:
        return False
    if recipe is None:
        return rubric.part(part).key is not None
    return any(
        _is_named(rubric, part, answers, mistake)
        for name, answers in _recipes(rubric, part, mistake)
        if name == recipe
    )


def _is_named(rubric: Rubric[Any], part: str, answers: Mapping[str, Any], mistake: str) -> bool:
    keys = {name: as_answer(rubric.part(name).key) for name in rubric.declared[part].together}
    return mark_answers(rubric, keys | dict(answers))[part].mistake == mistake


def _recipes(rubric: Rubric[Any], name: str, mistake: str) -> Iterator[tuple[str, _Answers]]:
    part = rubric.part(name)
    for slip in part.mistakes():
        if slip.name == mistake:
            # Who takes semidefinite for positive definite may never do so on the negative side.
            word = f" as {slip.value}" if isinstance(slip.value, str | bool) else ""
            yield f"listed{word}", {name: as_answer(slip.value)}
    if part.verify:
        for recipe, value in chain(_borrowed(rubric, name), part.kind.guesses()):
            yield recipe, {name: value}
    if not is_numeric(part.key) or not np.size(part.key):
        return
    key = np.asarray(as_answer(part.key))
    for recipe, value in _slips(key):
        yield recipe, {name: value}
    if part.kind.layout.control == "vectors":
        for recipe, value in _spoilt_sets(key):
            yield recipe, {name: value}
    for partner in rubric.declared[name].together:
        other = np.asarray(as_answer(rubric.part(partner).key))
        yield "swapped", {name: other, partner: key}
        if key.ndim == other.ndim == 2:
            # Either of two factors may be the left one.
            for side, (a, b) in enumerate([(key, other), (other.T, key.T)]):
                longer = np.column_stack([a, 0 * a[:, 0]]), np.vstack([b, b[0]])
                for recipe, (c, d) in (("longer", longer), ("shorter", (a[:, 1:], b[1:]))):
                    own, theirs = (d.T, c.T) if side else (c, d)
                    yield recipe, {name: own, partner: theirs}


def _slips(key: Floats) -> Iterator[tuple[str, Floats]]:
    yield "zeros", np.zeros_like(key)
    yield "negated", -key
    yield "transposed", key.T
    for decimals in (2, 1):
        yield f"{decimals} decimals", np.round(key, decimals)
    largest = np.zeros(key.shape, dtype=bool)
    largest.flat[np.abs(key).argmax()] = True
    yield "one sign", np.where(largest, -key, key)
    yield "one entry", np.where(largest, 3 * key + 1, key)


def _spoilt_sets(vectors: Floats) -> Iterator[tuple[str, Floats]]:
    if len(vectors) > 1:
        yield "one short", vectors[:-1]
        yield "one repeated", np.vstack([vectors[:-1], 2 * vectors[0]])
        sheared = np.cumsum(vectors, axis=0)
        yield "sheared", sheared / np.linalg.norm(sheared, axis=1, keepdims=True)
    yield "one extra", np.vstack([vectors, vectors.sum(axis=0)])
    yield "doubled", 2 * vectors
    yield "first twice", vectors[[0, 0]]


def _borrowed(rubric: Rubric[Any], name: str) -> Iterator[tuple[str, Any]]:
    """Right answers to other questions about the same givens."""
    arrays = {
        field: value
        for field, value in asdict(rubric.given).items()
        if isinstance(value, np.ndarray) and len(value) <= _MOST_ROWS
    }
    if len(arrays) > 1 and len({len(array) for array in arrays.values()}) == 1:
        arrays["all"] = np.column_stack(list(arrays.values()))
    as_set = rubric.part(name).kind.layout.control == "vectors"
    for field, array in arrays.items():
        if array.ndim == 1:
            yield field, exact.floats(array)
            continue
        for side, rows in (("rows", array), ("columns", array.T)):
            sets = {side: rows, f"normals to the {side}": exact.null_space(rows)}
            for label, vectors in sets.items():
                if len(vectors):
                    yield f"{label} of {field}", exact.floats(vectors if as_set else vectors[0])
    for other in rubric.ask:
        if other != name and is_numeric(key := rubric.part(other).key):
            yield f"key of {other}", as_answer(key)
