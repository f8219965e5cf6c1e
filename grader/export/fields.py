"""A part as boxes and lists that a platform can mark by comparison alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import inf
from typing import Any

import numpy as np

from grader.answers import Choice, Choices, Matrix, Number, Truth, Typed, Vector, VectorSet
from grader.marking.marks import as_answer, mark_answers
from grader.marking.rubric import Part, Rubric
from grader.marking.tolerance import Floats, allowance, is_numeric
from grader.model.numerals import MOST_COLUMNS_SHOWN, MOST_ROWS_SHOWN, is_large
from grader.model.result import Mark

# A platform's tolerance includes its ends, so ours moves by this share to keep each end's verdict.
EDGE = 1e-6
_MOST_OPTIONS_TO_COMBINE = 6
_FINEST_TOLERANCE, _MOST_EXACT_DECIMALS = 1e-10, 8


class Unmarkable(Exception):
    """A platform cannot mark this part. The message says why, as a clause."""


@dataclass(frozen=True)
class Option:
    label: str
    credit: float
    feedback: str = ""


@dataclass(frozen=True)
class Pick:
    """One option is chosen."""

    options: tuple[Option, ...]


@dataclass(frozen=True)
class Ticks:
    """Any options are chosen, and their credits add up. A wrong option's is negative."""

    options: tuple[Option, ...]


@dataclass(frozen=True)
class Target:
    """Numbers, each matched by anything within its margin, ends included."""

    values: Floats
    margins: Floats
    credit: float = 1.0
    feedback: str = ""


@dataclass(frozen=True)
class Grid:
    """Boxes for numbers. Where the answer may be None or infinite, a `verdict` is picked first,
    and the boxes stand there all the same: they then have no `key`."""

    shape: tuple[int, ...]
    key: Target | None
    mistakes: tuple[Target, ...]
    verdict: Pick | None


Field = Pick | Ticks | Grid


def obstacle(part: Part) -> str | None:
    """Why no boxes can take this part, if that is plain from its declaration."""
    kind = part.kind
    if isinstance(kind, Truth | Choice | Choices):
        return None
    if not isinstance(kind, Number | Vector | Matrix | VectorSet):
        return "its kind of answer has no counterpart there"
    if part.verify:
        return "it has many right answers"
    if (
        isinstance(kind, VectorSet)
        or (isinstance(kind, Vector) and len(kind.lengths) != 1)
        or (isinstance(kind, Matrix) and kind.hidden)
    ):
        return "the number of boxes would give the answer away"
    if is_large(np.empty(_shape(kind))):
        return f"its answer is larger than {MOST_ROWS_SHOWN}×{MOST_COLUMNS_SHOWN}"
    return None


def field_for(rubric: Rubric[Any], name: str) -> Field:
    """For a part with no `obstacle`. Every credit and remark is what our own marking gives."""
    kind = rubric.part(name).kind
    if isinstance(kind, Choices):
        return _several(rubric, name, kind)
    if isinstance(kind, Truth | Choice):
        answers: list[Any] = list(kind.options) if isinstance(kind, Choice) else [True, False]
        return _pick(rubric, name, answers + [None] * kind.optional)
    assert isinstance(kind, Number | Vector | Matrix)
    return _grid(rubric, name, kind)


def _shape(kind: Number | Vector | Matrix) -> tuple[int, ...]:
    if isinstance(kind, Matrix):
        return kind.rows, kind.cols
    return kind.lengths if isinstance(kind, Vector) else ()


def _mark(rubric: Rubric[Any], name: str, answer: Any) -> Mark:
    part = rubric.part(name)
    alone = {name: sorted(answer) if isinstance(answer, frozenset) else answer}
    mark = mark_answers(rubric, alone)[name]
    if part.verify and len(rubric.ask) > 1:
        keys = {other: Typed(p.kind.source(p.key)) for other, p in rubric.parts.items()}
        if mark_answers(rubric, keys | alone)[name].share != mark.share:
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


def _several(rubric: Rubric[Any], name: str, kind: Choices) -> Pick | Ticks:
    """Platforms add up ticks, so a list that is all or nothing is picked whole."""
    part = rubric.part(name)
    if part.key and not kind.optional and not list(part.examples()):
        near = {option: _mark(rubric, name, part.key ^ {option}) for option in kind.options}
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
    if len(kind.options) > _MOST_OPTIONS_TO_COMBINE:
        raise Unmarkable(
            f"only the exact list of its {len(kind.options)} options earns credit, and ticks "
            f"would be added up (up to {_MOST_OPTIONS_TO_COMBINE} options fit one dropdown)"
        )
    sizes = range(len(kind.options) + 1)
    lists = [frozenset(some) for size in sizes for some in combinations(kind.options, size)]
    return _pick(rubric, name, [*lists, *[None] * kind.optional])


def _grid(rubric: Rubric[Any], name: str, kind: Number | Vector | Matrix) -> Grid:
    shape, answer = _shape(kind), as_answer(rubric.part(name).key)
    key = _target(rubric, answer) if _fills(answer, shape) else None
    if key:
        exact = np.round(key.values, _MOST_EXACT_DECIMALS) == key.values
        if ((key.margins < _FINEST_TOLERANCE * np.abs(key.values)) & ~exact).any():
            raise Unmarkable("no decimal meets its tolerance")
    others = [None] * kind.optional + [-inf, inf] * (isinstance(kind, Number) and kind.infinite)
    verdict = None
    if others:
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
    answers = (as_answer(mistake.value) for mistake in rubric.part(name).mistakes())
    distinct = {tuple(np.ravel(answer)): answer for answer in answers if _fills(answer, shape)}
    for answer in distinct.values():
        if (mark := _mark(rubric, name, answer)).status != "correct":
            yield _target(rubric, answer, mark.share, mark.feedback)
