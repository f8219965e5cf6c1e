"""Canvas takes one number a question, so a vector or matrix is asked as a weighted sum."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count
from operator import mul
from random import Random
from statistics import median_high
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.platforms.quiz import Grid, Target

_DECIMALS = 4  # Classic Quizzes round what a student types
_MOST_TERMS, _TRIES = 9, 60
_FOR_A_GUESS = 0.1  # the share of a part that one constant answer may earn


class Asked(NamedTuple):
    """A sum of entries, which are counted row by row."""

    places: list[int]
    weights: list[int]

    def of(self, entries: NDArray[np.float64]) -> float:
        return float(sum(map(mul, map(entries.item, self.places), self.weights)))


class _Choice(NamedTuple):
    variant: int
    key: Target
    asked: Asked
    value: float

    @classmethod
    def of(cls, variant: int, key: Target, asked: Asked) -> "_Choice":
        return cls(variant, key, asked, float(f"{asked.of(key.values):.6g}"))


def numbers_to_ask(
    grids: Sequence[Grid], is_alone: bool
) -> tuple[list[list[tuple[int, Asked]]], int]:
    """Each group's variants with what they ask, and the power of ten that all are typed by."""
    keyed = [(variant, grid.key, grid) for variant, grid in enumerate(grids) if grid.key]
    if not keyed:
        return [], 0
    variant, key, _ = keyed[0]
    if is_alone and np.isin(key.values, (0, 1)).mean() <= _FOR_A_GUESS:
        each = [_Choice.of(variant, key, Asked([place], [1])) for place in range(key.values.size)]
        return [[(one.variant, one.asked)] for one in each], max(map(_power_needed, each))
    taken: set[float] = set()
    choices = []
    for variant, key, grid in keyed:
        choices.append(_best_sum(variant, key, grid, taken))
        taken.add(choices[-1].value)
    # One power serves all the variants, so that it says nothing about one of them. The few that
    # need more are dropped, which spares most students the multiplying.
    power = median_high(map(_power_needed, choices))
    kept = _thinned([one for one in choices if _power_needed(one) <= power])
    return [[(one.variant, one.asked) for one in kept]], power


def _best_sum(variant: int, key: Target, grid: Grid, taken: set[float]) -> _Choice:
    """One that no named mistake gives, nor a guess, nor another variant."""
    if key.values.size == 1:
        return _Choice.of(variant, key, Asked([0], [1]))
    guesses = [0 * key.values, np.where(key.values == 1, 1.0, 0.0)]
    errors = np.array([*guesses, *(mistake.values for mistake in grid.mistakes)]) - key.values
    errors = errors[(np.abs(errors) > key.margins).any(axis=1)]
    tried = []
    for asked in _sums(key.values.size, Random(variant)):
        choice = _Choice.of(variant, key, asked)
        passing = np.abs(errors[:, asked.places] @ asked.weights) <= 2 * asked.of(key.margins)
        tried.append(((int(np.count_nonzero(passing)), choice.value in taken), choice))
        if tried[-1][0] == (0, False):
            break
    return min(tried, key=lambda one: one[0])[1]


def _sums(size: int, random: Random) -> Iterator[Asked]:
    """Small weights first. A few entries get different ones, or their order would not count."""
    terms = min(size, _MOST_TERMS)
    for attempt in range(_TRIES):
        small = range(1, min(5 + attempt // 3, 10))
        weights = random.sample(small, terms) if terms <= 4 else random.choices(small, k=terms)
        yield Asked(sorted(random.sample(range(size), terms)), weights)


def _thinned(choices: list[_Choice]) -> list[_Choice]:
    """Without the variants that would make one answer too good a guess, if it has many values."""
    counts = Counter(one.value for one in choices).values()
    fitting = (
        most
        for most in range(max(counts), 0, -1)
        if most <= _FOR_A_GUESS * sum(min(each, most) for each in counts)
    )
    most, seen, kept = next(fitting, len(choices)), Counter[float](), []
    for one in choices:
        seen[one.value] += 1
        if seen[one.value] <= most:
            kept.append(one)
    return kept


def _power_needed(choice: _Choice) -> int:
    """The least at which Canvas's rounding leaves the number alone, or well within its margin."""
    value = Decimal(str(choice.asked.of(choice.key.values)))
    margin = choice.asked.of(choice.key.margins)
    return next(
        power
        for power in count()
        if margin * 10 ** (power + _DECIMALS) >= 5
        or (scaled := value.scaleb(power + _DECIMALS)) == scaled.to_integral_value()
    )
