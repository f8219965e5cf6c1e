"""What a student earns without doing the work."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from grader.answers import is_numeric
from grader.marking.marks import mark_values
from grader.marking.rubric import Rubric


class Solved(NamedTuple):
    """A variant, with its keys as they are typed and as they are then read."""

    rubric: Rubric[Any]
    typed: dict[str, str]
    values: dict[str, Any]


def _share(rubric: Rubric[Any], values: Mapping[str, Any]) -> float:
    weights = {name: rubric.declared[name].weight for name in rubric.ask}
    marks = mark_values(rubric, values)
    earned = sum(mark.share * weights[name] for name, mark in marks.items())
    return earned / (sum(weights.values()) or 1)


def copied_share(variants: Sequence[Solved]) -> float:
    return fmean(_share(mine.rubric, theirs.values) for mine, theirs in pairwise(variants))


def guessed_share(variants: Sequence[Solved]) -> float:
    """The mean share of one fixed set of answers, improved part by part."""
    guess: dict[str, Any] = {}
    best = 0.0
    for name, first in variants[0].values.items():
        by_text = {each.typed[name]: each.values[name] for each in variants}
        commonest = Counter(each.typed[name] for each in variants).most_common(2)
        candidates = [by_text[text] for text, _ in commonest]
        if is_numeric(first):
            candidates += [np.zeros(np.shape(first))[()], np.ones(np.shape(first))[()]]
        attempts = [guess | {name: candidate} for candidate in candidates]
        shares = [fmean(_share(each.rubric, attempt) for each in variants) for attempt in attempts]
        best = max(shares)
        guess = attempts[shares.index(best)]
    return best
