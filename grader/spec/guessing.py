"""What a student earns without doing the work."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from grader.answers import is_numeric
from grader.marking.marks import mark_values
from grader.marking.rubric import Rubric
from grader.model.result import Mark


class Solved(NamedTuple):
    """A variant, with its keys as they are typed and as they are then read."""

    rubric: Rubric[Any]
    typed: dict[str, str]
    values: dict[str, Any]


def _mean_share(variants: Sequence[Solved], marks: Iterable[Mapping[str, Mark]]) -> float:
    rubric = variants[0].rubric
    weights = {name: rubric.declared[name].weight for name in rubric.ask}
    earned = (sum(mark.share * weights[name] for name, mark in each.items()) for each in marks)
    return fmean(earned) / (sum(weights.values()) or 1)


def copied_share(variants: Sequence[Solved]) -> float:
    marks = (mark_values(mine.rubric, theirs.values) for mine, theirs in pairwise(variants))
    return _mean_share(variants, marks)


def guessed_share(variants: Sequence[Solved]) -> float:
    """The mean share of one fixed set of answers, improved part by part."""
    guess: dict[str, Any] = {}
    marks: list[dict[str, Mark]] = [{} for _ in variants]
    for name in variants[0].values:
        settled = [
            _unaffected(each.rubric, m, name) for each, m in zip(variants, marks, strict=True)
        ]
        tried = []
        for candidate in _candidates(variants, name):
            attempt = guess | {name: candidate}
            pairs = zip(variants, settled, strict=True)
            tried.append((attempt, [mark_values(each.rubric, attempt, m) for each, m in pairs]))
        guess, marks = max(tried, key=lambda each: _mean_share(variants, each[1]))
    return _mean_share(variants, marks)


def _candidates(variants: Sequence[Solved], name: str) -> list[Any]:
    by_text = {each.typed[name]: each.values[name] for each in variants}
    commonest = Counter(each.typed[name] for each in variants).most_common(2)
    candidates = [by_text[text] for text, _ in commonest]
    if is_numeric(first := variants[0].values[name]):
        for plain in (np.zeros(np.shape(first))[()], np.ones(np.shape(first))[()]):
            if not any(np.array_equal(plain, each) for each in candidates):
                candidates.append(plain)
    return candidates


def _unaffected(rubric: Rubric[Any], marks: dict[str, Mark], added: str) -> dict[str, Mark]:
    """The marks that an answer to one more part cannot change: it follows them, and is apart."""
    order = list(rubric.declared)
    if any(order.index(name) > order.index(added) for name in marks):
        return {}
    return {name: m for name, m in marks.items() if added not in rubric.declared[name].together}
