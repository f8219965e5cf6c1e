"""Marks one problem's answers against its rubric."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.answers import Unreadable, is_numeric
from grader.marking.rubric import Agrees, Flaw, Follow, Part, Rubric
from grader.marking.rubric import as_answer as as_answer
from grader.marking.slips import find_slip
from grader.marking.tolerance import close, matches
from grader.model.result import FOLLOW_THROUGH, NOT_ANSWERED, Mark, flawed

_ROUNDING_NOISE = 1e-12
_CORRECT = Mark("correct", 1.0)


def read_answers(
    rubric: Rubric[Any], raw: Mapping[str, object]
) -> tuple[dict[str, Any], dict[str, Mark]]:
    """The values that can be read, and a mark for each part that has none."""
    values: dict[str, Any] = {}
    marks: dict[str, Mark] = {}
    for name, part in rubric.parts.items():
        if name not in raw:
            marks[name] = NOT_ANSWERED
            continue
        try:
            values[name] = part.kind.read(raw[name], rubric.conventions.decimal)
        except Unreadable as reason:
            marks[name] = Mark("unreadable", feedback=str(reason))
    return values, marks


def mark_answers(rubric: Rubric[Any], raw: Mapping[str, object]) -> dict[str, Mark]:
    """A mark for each asked part, from raw answers by part name."""
    values, marks = read_answers(rubric, raw)
    for name, mark in mark_values(rubric, values).items():
        marks[name] = replace(
            mark, answer=rubric.part(name).kind.show(values[name]), value=values[name]
        )
    return {name: marks[name] for name in rubric.ask}


def mark_values(rubric: Rubric[Any], values: Mapping[str, Any]) -> dict[str, Mark]:
    """A mark for each of these values, which have been read already."""
    usable = {name: value for name, value in values.items() if rubric.part(name).kind.fits(value)}
    marks: dict[str, Mark] = {}
    with np.errstate(all="ignore"):
        for name in rubric.declared:
            if name in values:
                marks[name] = _mark_part(rubric, name, values[name], usable, marks)
    return marks


def is_right(
    rubric: Rubric[Any], name: str, value: Any, others: Mapping[str, Any] | None = None
) -> bool:
    """Whether a value is right in itself, with the `others` that it is judged together with."""
    part = rubric.part(name)
    if part.verify is None:
        return _is_same(rubric, part, value, part.answer)
    with np.errstate(all="ignore"):
        return part.kind.fits(value) and part.verify(value, {**(others or {}), name: value}) is None


def fits(part: Part, value: Any) -> bool:
    return part.kind.fits(value)


def _is_same(rubric: Rubric[Any], part: Part, value: Any, truth: Any) -> bool:
    return part.kind.matches(value, truth, lambda a, b: close(a, b, rubric.tolerance))


def _mark_part(
    rubric: Rubric[Any], name: str, value: Any, usable: Mapping[str, Any], marks: Mapping[str, Mark]
) -> Mark:
    part = rubric.part(name)
    if part.mark:
        return part.mark(value, usable, marks)
    flaw = None
    if part.verify is None:
        if _is_same(rubric, part, value, part.answer):
            return _CORRECT
    elif name in usable and (flaw := part.verify(value, usable)) is None:
        return _CORRECT
    followed = [
        mark
        for follow in part.follows
        if (mark := _follow_through(rubric, part, follow, value, usable, marks))
    ]
    diagnosed = next(_diagnoses(rubric, part, value, flaw))
    own = flawed(diagnosed.credit, diagnosed.feedback, diagnosed.mistake)
    return max([*followed, own], key=lambda mark: mark.share)


def _diagnoses(rubric: Rubric[Any], part: Part, value: Any, flaw: Flaw | None) -> Iterator[Flaw]:
    """What can be said of a wrong answer, the most telling first."""
    # On an author's own data, several mistakes may give one value, and one may give plain zeros.
    if made := [slip for slip in part.slips if _is_same(rubric, part, value, slip.answer)]:
        mistake = max(made, key=lambda slip: slip.credit)
        shows_work = not is_numeric(value) or np.any(value)
        yield Flaw(mistake.feedback, mistake.name, mistake.credit if shows_work else 0.0)
    if flaw:
        yield flaw
    numeric = is_numeric(value) and is_numeric(part.key)
    if numeric and (slip := find_slip(value, part.answer, rubric.tolerance)):
        yield slip
    if not part.kind.fits(value):
        yield Flaw(part.kind.misfit(value))
    if part.explain and (reason := part.explain(value)):
        yield Flaw(reason)
    yield Flaw("This is not right.")


def _is_right(rubric: Rubric[Any], part: Part, value: Any) -> bool:
    if _is_same(rubric, part, value, part.answer):
        return True
    return part.verify is not None and part.kind.fits(value) and part.verify(value, {}) is None


def _computed(follow: Follow, inputs: list[Any], noise: float) -> Any:
    """What the inputs lead to, or None if, like a singular matrix, they lead nowhere."""
    if any(entry is None for entry in inputs):
        return None
    try:
        result = np.asarray(follow.compute(*inputs), dtype=np.float64)
    except (np.linalg.LinAlgError, ArithmeticError, ValueError):
        return None
    return np.where(np.abs(result) < noise, 0.0, result) if np.isfinite(result).all() else None


def _follow_through(
    rubric: Rubric[Any],
    part: Part,
    follow: Follow | Agrees,
    value: Any,
    usable: Mapping[str, Any],
    marks: Mapping[str, Mark],
) -> Mark | None:
    """Credit for a value that was rightly computed from the student's own earlier answers."""
    own = [name for name in follow.uses if name in usable]
    if isinstance(follow, Agrees):
        earned = own and marks[follow.source].status == "partial" and part.kind.fits(value)
        if not (earned and follow.test(value, usable[follow.source])):
            return None
        feedback = f"This follows from your `{follow.source}`, which is wrong. The method is right."
        return flawed(rubric.conventions.follow_through, feedback, FOLLOW_THROUGH)
    partners = {other for name in own for other in rubric.declared[name].together}
    # The key may stand in for an absent answer, but not for one half of a student's own pair.
    if not own or not is_numeric(value) or partners & (set(follow.uses) - set(own)):
        return None
    keys = {name: rubric.part(name).answer for name in follow.uses}
    inputs = [usable.get(name, key) for name, key in keys.items()]
    # The keys set the scale: a huge answer would have its true results taken for noise.
    size = max((np.abs(key).max(initial=0) for key in keys.values() if key is not None), default=0)
    for noise in (_ROUNDING_NOISE * float(size), 0.0):  # the inverse of a large matrix is no noise
        ideal = _computed(follow, list(keys.values()), noise)
        if ideal is not None and _is_right(rubric, part, ideal):
            break
    else:
        # A method that fails even on the keys, as inverting a singular matrix does, earns nothing.
        return None
    if not matches(value, _computed(follow, inputs, noise), rubric.tolerance):
        return None
    wrong = [name for name in own if marks[name].status != "correct"]
    if not wrong:
        return Mark("correct", 1.0, f"Right, as computed from your rounded `{own[0]}`.")
    lead = f"This follows from your `{wrong[0]}`, which is wrong"
    trivial = (
        not np.any(value)
        or any(_is_blank(usable[name]) for name in wrong)
        or any(matches(value, usable[name], rubric.tolerance) for name in own)
        or (follow.trivial and follow.trivial(*inputs))
    )
    if trivial:
        return flawed(0.0, f"{lead} and left nothing to work out here.")
    share = rubric.conventions.follow_through
    return flawed(share, f"{lead}. The method is right.", FOLLOW_THROUGH)


def _is_blank(value: Any) -> bool:
    """Zeros, or an identity matrix: what one writes down to make the next step vanish."""
    entries = np.asarray(value, dtype=np.float64)
    identity = entries.ndim == 2 and entries.size > 1 and (entries == np.eye(*entries.shape)).all()
    return bool(identity or (np.abs(entries) < 1e-3).all())
