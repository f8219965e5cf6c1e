"""Seals a variant: its kinds stay in the clear, and each key and mistake becomes a lock."""

import math
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from grader.answers import is_numeric
from grader.marking.marks import mark_answers
from grader.marking.ranges import is_whole
from grader.marking.rubric import Follow, Part, Rubric
from grader.marking.slips import find_slip
from grader.marking.tolerance import allowance, matches
from grader.model.result import Mark, flawed
from grader.sealed.locks import Lattice, Lock, disguised, hide, lock
from grader.sealed.seal import Opened, SealedLesson, SealedPart, exact_as_text
from grader.sealed.shapes import grid_for, password

_PROBES, _SAFETY = 2, 20
_ROOM = 250  # bytes, to which a key of hidden size is padded


def seal_part(rubric: Rubric[Any], form: SealedPart, salt: str) -> SealedPart:
    name = form.name
    part, info = rubric.part(name), rubric.declared[name]
    up_to = part.up_to if is_numeric(part.key) else ""
    key = password(part.kind, part.answer, up_to) if form.kind and not form.written else ""
    if isinstance(key, str) and not key:
        return form
    if part.verify and _marked_alone(rubric, name, part.answer).status != "correct":
        return form  # it is judged with other answers
    grid, plain = grid_for(part.up_to, rubric.tolerance), grid_for("", rubric.tolerance)
    uses = [
        *(used for follow in part.follows for used in follow.uses),
        *info.together,
        *part.judged_with,
    ]
    # Other right answers are tested against the key, so it must then be exact.
    kept = np.vectorize(exact_as_text, otypes=[str])(part.key) if up_to else part.answer
    mistakes: list[Lock] = []
    lessons = []
    for value, mark in _flawed_answers(rubric, name):
        if not isinstance(opener := password(part.kind, value), str) or opener:
            text = msgspec.msgpack.encode(SealedLesson(mark.share, mark.feedback, mark.mistake))
            lesson, hidden = hide(salt, text)
            place = f"{salt}/{name}/{len(mistakes)}"
            mistakes.append(lock(place, opener, _message(value, lesson), plain))
            lessons.append(hidden)
    is_hidden = part.kind.optional or part.kind.hides_size or part.kind.layout.control == "vectors"
    message = _message(kept, room=_ROOM if is_hidden else 1)
    locked = lock(f"{salt}/{name}", key, message, grid, spare=not up_to)
    return replace(
        form,
        uses=tuple(used for used in dict.fromkeys(uses) if used in rubric.ask),
        has_many=part.verify is not None and not part.unique,
        up_to=part.up_to,
        key=disguised(locked) if is_hidden else locked,
        mistakes=tuple(mistakes),
        lessons=tuple(lessons),
        near=_near(rubric, part, f"{salt}/{name}/near"),
    )


def _message(answer: Any, lesson: bytes = b"", room: int = 1) -> bytes:
    numbers = np.asarray(answer) if is_numeric(answer) else None
    if numbers is not None and numbers.dtype == float and is_whole(numbers):
        numbers = numbers.astype(int)  # a ninth of the room
    opened = Opened(None if numbers is None else numbers.tolist(), lesson, b" ")
    padding = bytes(1 + -len(msgspec.msgpack.encode(opened)) % room) if room > 1 else b""
    return msgspec.msgpack.encode(replace(opened, padding=padding))


def _marked_alone(rubric: Rubric[Any], name: str, answer: Any) -> Mark:
    raw = sorted(answer) if isinstance(answer, frozenset) else answer
    return mark_answers(rubric, {name: raw})[name]


def _flawed_answers(rubric: Rubric[Any], name: str) -> Iterator[tuple[Any, Mark]]:
    """In the order in which the judge would name them."""
    part = rubric.part(name)
    for slip in sorted(part.slips, key=lambda slip: -slip.credit):
        if part.verify and not part.up_to:
            yield slip.answer, _marked_alone(rubric, name, slip.answer)
        else:
            shows_work = not is_numeric(slip.answer) or np.any(slip.answer)
            yield slip.answer, flawed(slip.credit if shows_work else 0, slip.feedback, slip.name)
    if part.verify or not is_numeric(part.key):
        return
    for decimals in range(4):
        rounded = np.round(part.answer, decimals)
        if matches(rounded, part.answer, rubric.tolerance):
            return
        if flaw := find_slip(rounded, part.answer, rubric.tolerance):
            yield rounded, flawed(flaw.credit, flaw.feedback, flaw.mistake)


def _near(rubric: Rubric[Any], part: Part, salt: str) -> tuple[Lattice, Lock] | None:
    """A lock that opens for whatever follows from earlier answers that were right, but rounded."""
    follows = [follow for follow in part.follows if isinstance(follow, Follow)]
    if not follows or not is_numeric(part.key):
        return None
    rng = np.random.default_rng(0)
    drift = float(allowance(part.answer, rubric.tolerance).max(initial=1e-3))
    for follow in follows * _PROBES:
        keys = [rubric.part(used).answer for used in follow.uses]
        nudged = [
            key + allowance(key, rubric.tolerance) * rng.normal(size=np.shape(key))
            if is_numeric(key)
            else key
            for key in keys
        ]
        try:
            with np.errstate(all="ignore"):
                moved = np.asarray(follow.compute(*nudged), dtype=float) - part.answer
        except (np.linalg.LinAlgError, ArithmeticError, ValueError, TypeError):
            return None
        drift = max(float(np.abs(moved).max(initial=0)), drift)
    if not math.isfinite(drift):
        return None
    grid = Lattice(2.0 ** math.ceil(math.log2(_SAFETY * drift)), 0.001)
    return grid, lock(salt, np.asarray(part.answer, dtype=float), b"", grid)
