"""A part as boxes and lists that a platform can mark by comparison alone."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.answers import Kind, Layout, is_numeric
from grader.marking.marks import mark_values
from grader.marking.rubric import Part, Rubric
from grader.marking.tolerance import allowance
from grader.model.numerals import MOST_COLUMNS_SHOWN, MOST_ROWS_SHOWN, is_large
from grader.model.result import Mark
from grader.platforms.quiz import EDGE, Essay, Field, Grid, Option, Pick, Target, Ticks

_MOST_OPTIONS_TO_COMBINE = 6
_FINEST_TOLERANCE, _MOST_EXACT_DECIMALS = 1e-10, 8


class Unmarkable(Exception):
    """A platform cannot mark this part. The message says why, as a clause."""


def obstacle(part: Part) -> str | None:
    """Why no boxes can take this part, if that is plain from its declaration."""
    kind = part.kind
    if not kind.numeric:
        return None
    if part.verify:
        return "it has many right answers"
    if kind.hides_size or kind.layout.control == "vectors":
        return "the number of boxes would give the answer away"
    if is_large(np.empty(_shape(kind.layout))):
        return f"its answer is larger than {MOST_ROWS_SHOWN}×{MOST_COLUMNS_SHOWN}"
    return None


def field_for(rubric: Rubric[Any], name: str, is_padded: bool) -> Field:
    """For a part with no `obstacle`. Every credit and remark is what our own marking gives."""
    kind = rubric.part(name).kind
    match kind.layout.control:
        case "several":
            return _several(rubric, name, kind)
        case "one":
            return _pick(rubric, name, kind.named_values)
    if not kind.numeric:
        return Essay(is_formula=not kind.by_hand)
    return replace(_grid(rubric, name, kind), is_padded=is_padded)


def _shape(layout: Layout) -> tuple[int, ...]:
    shapes = {"matrix": (layout.rows, layout.cols), "vector": (layout.rows,)}
    return shapes.get(layout.control, ())


def _mark(rubric: Rubric[Any], name: str, answer: Any) -> Mark:
    part = rubric.part(name)
    mark = mark_values(rubric, {name: answer})[name]
    if part.verify and len(rubric.ask) > 1:
        keys = {
            other: each.answer
            for other, each in rubric.parts.items()
            if each.kind.numeric or each.kind.layout.is_choice
        }
        backed = mark_values(rubric, keys | {name: answer})[name]
        if mark.status == "partial":  # it lacks only evidence, which is asked for apart
            return backed
        if backed.share != mark.share:
            raise Unmarkable("its mark depends on the student's other answers")
    return mark


def _options(rubric: Rubric[Any], name: str, answers: Iterable[Any]) -> tuple[Option, ...]:
    kind = rubric.part(name).kind
    options = []
    for answer in answers:
        if isinstance(answer, bool):
            label = "Yes (true)" if answer else "No (false)"
        elif isinstance(answer, float):
            label = "inf" if answer > 0 else "-inf"
        else:
            label = kind.show(answer).replace("_", " ")
        mark = _mark(rubric, name, answer)
        options.append(Option(label, mark.share, mark.feedback))
    return tuple(options)


def _pick(rubric: Rubric[Any], name: str, answers: Iterable[Any]) -> Pick:
    options = _options(rubric, name, answers)
    if not any(option.credit == 1 for option in options):
        raise Unmarkable("none of its options earns full marks")
    return Pick(options)


def _several(rubric: Rubric[Any], name: str, kind: Kind) -> Pick | Ticks:
    """Platforms add up ticks, so a list that is all or nothing is picked whole."""
    part, options = rubric.part(name), kind.layout.options
    if part.key and not kind.optional and not list(part.examples()):
        near = {option: _mark(rubric, name, part.key ^ {option}) for option in options}
        shares = [mark.share for mark in near.values()]
        if 0 < max(shares) < 1:
            return Ticks(
                tuple(
                    Option(option, 1 / len(part.key))
                    if option in part.key
                    else Option(option, mark.share - 1, mark.feedback)
                    for option, mark in near.items()
                )
            )
    if len(options) > _MOST_OPTIONS_TO_COMBINE:
        raise Unmarkable(
            f"only the exact list of its {len(options)} options earns credit, and ticks "
            f"would be added up (up to {_MOST_OPTIONS_TO_COMBINE} options fit one dropdown)"
        )
    sizes = range(len(options) + 1)
    lists = [frozenset(some) for size in sizes for some in combinations(options, size)]
    return _pick(rubric, name, [*lists, *kind.named_values])


def _grid(rubric: Rubric[Any], name: str, kind: Kind) -> Grid:
    shape, answer = _shape(kind.layout), rubric.part(name).answer
    key = _target(rubric, answer) if _fills(answer, shape) else None
    if key:
        exact = np.round(key.values, _MOST_EXACT_DECIMALS) == key.values
        if ((key.margins < _FINEST_TOLERANCE * np.abs(key.values)) & ~exact).any():
            raise Unmarkable("no decimal meets its tolerance")
    verdict = None
    if others := kind.named_values:
        label = "It exists" if kind.optional else "A finite number"
        verdict = Pick((Option(label, float(bool(key))), *_options(rubric, name, others)))
    if not (key or (verdict and any(option.credit == 1 for option in verdict.options))):
        raise Unmarkable("its key does not fit its kind of answer")
    return Grid(shape, key, tuple(_mistakes(rubric, name, shape)) if key else (), verdict)


def _fills(answer: Any, shape: tuple[int, ...]) -> bool:
    return is_numeric(answer) and np.shape(answer) == shape and bool(np.isfinite(answer).all())


def _target(rubric: Rubric[Any], answer: Any, credit: float = 1.0, feedback: str = "") -> Target:
    values = np.ravel(answer).astype(np.float64) + 0.0  # no negative zero
    edge = 1 - EDGE if rubric.tolerance is None else 1 + EDGE
    return Target(values, allowance(values, rubric.tolerance) * edge, credit, feedback)


def _mistakes(rubric: Rubric[Any], name: str, shape: tuple[int, ...]) -> Iterator[Target]:
    answers = (mistake.answer for mistake in rubric.part(name).slips)
    distinct = {np.asarray(answer).tobytes(): answer for answer in answers if _fills(answer, shape)}
    for answer in distinct.values():
        if (mark := _mark(rubric, name, answer)).status != "correct":
            yield _target(rubric, answer, mark.share, mark.feedback)
