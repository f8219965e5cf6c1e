"""Marks one problem's answers against its rubric."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.answers import Unreadable, is_numeric
from grader.marking.following import follow_through
from grader.marking.rubric import Flaw, Part, Rubric
from grader.marking.slips import find_slip
from grader.marking.tolerance import close
from grader.model.result import NOT_ANSWERED, Mark, flawed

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


def mark_values(
    rubric: Rubric[Any], values: Mapping[str, Any], settled: Mapping[str, Mark] | None = None
) -> dict[str, Mark]:
    """A mark for each of these values, which have been read already. `settled` marks stand."""
    usable = {name: value for name, value in values.items() if rubric.part(name).kind.fits(value)}
    marks = dict(settled or {})
    with np.errstate(all="ignore"):
        for name in rubric.declared:
            if name in values and name not in marks:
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
        if (mark := follow_through(rubric, name, follow, value, usable, marks))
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
