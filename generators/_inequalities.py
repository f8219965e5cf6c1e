"""Finds a point that meets linear conditions, exactly, by Fourier-Motzkin elimination."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ._sets import Relation

# Whole coefficients and then the constant, compared with 0.
Row = tuple[tuple[int, ...], Relation]

_MOST_ROWS_COMBINED = 200_000


class Undecided(ValueError):
    """The question is past what can be settled exactly and quickly."""


class Search:
    """The work on one set. It is counted, so that an intricate set is refused everywhere alike."""

    def __init__(self) -> None:
        self._work = 0

    def point(
        self, rows: Sequence[Row], width: int, alternatives: Sequence[Sequence[Row]] = ()
    ) -> list[Fraction] | None:
        """A point that meets all `rows` and one row of each list of `alternatives`, if any does."""
        found = self._solve(rows, width)
        if found is None or not alternatives:
            return found
        points = (self.point([*rows, row], width, alternatives[1:]) for row in alternatives[0])
        return next((point for point in points if point is not None), None)

    def _solve(self, rows: Iterable[Row], width: int) -> list[Fraction] | None:
        """Each row has `width` unknowns left, and the last is eliminated first."""
        rows = list(dict.fromkeys(rows))
        if not width:
            met = (
                c == 0 if sign == "=" else c > 0 if sign == ">" else c >= 0 for (c,), sign in rows
            )
            return [] if all(met) else None
        last = width - 1
        bounds = [row for row in rows if row[0][last]]
        reduced = [((*row[:last], row[-1]), sign) for row, sign in rows if not row[last]]
        if equation := next((row for row in bounds if row[1] == "="), None):
            pairs = [(row, equation) for row in bounds if row != equation]
            bounds = [equation]
        else:
            lower, upper = ([row for row in bounds if side * row[0][last] > 0] for side in (1, -1))
            self.spend(len(lower) * len(upper))
            pairs = [(low, high) for low in lower for high in upper]
        self.spend(len(rows))
        point = self._solve(reduced + [_cancelled(*pair, last) for pair in pairs], last)
        return None if point is None else [*point, _simplest(bounds, point)]

    def spend(self, rows: int) -> None:
        self._work += rows
        if self._work > _MOST_ROWS_COMBINED:
            raise Undecided("`set` has too many cases to settle exactly; describe it more simply")


def _cancelled(first: Row, second: Row, column: int) -> Row:
    """A positive multiple of `first` plus the multiple of `second` that clears the column."""
    (a, relation), (b, other) = first, second
    times_a, times_b = abs(b[column]), -a[column] * (1 if b[column] > 0 else -1)
    row = [times_a * a[i] + times_b * b[i] for i in (*range(column), -1)]
    divisor = math.gcd(*row) or 1
    return tuple(entry // divisor for entry in row), ">" if other == ">" else relation


def _simplest(bounds: Sequence[Row], point: Sequence[Fraction]) -> Fraction:
    """A value of the next unknown that meets the bounds: a small whole one, if possible."""
    low = high = None
    for (*factors, own, constant), relation in bounds:
        rest = sum((a * x for a, x in zip(factors, point, strict=True)), Fraction(constant))
        edge = -rest / own
        if relation == "=":
            return edge
        if own > 0:
            low = edge if low is None else max(low, edge)
        else:
            high = edge if high is None else min(high, edge)
    whole = 0
    if low is not None and low >= 0:
        whole = math.floor(low) + 1
    elif high is not None and high <= 0:
        whole = math.ceil(high) - 1
    if low is None or high is None or low < whole < high:
        return Fraction(whole)
    return (low + high) / 2
