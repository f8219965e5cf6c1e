"""The tolerance, turned round: which true numbers each typed number may stand for."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, islice
from typing import Any

import numpy as np

from grader.marking.tolerance import EDGES, NOISE_AT_ZERO, RELATIVE_NOISE, UNITS, Floats, allowance
from grader.model.problems import Tolerance

_FIRST_WITHOUT_DECIMALS = 1000  # at four significant digits
_SINGLE_PRECISION, _FLOAT_NOISE = 1e-6, 1e-13
_COMPUTED_ZEROS = 1e-10, 1e-5  # beside the largest entry, in double and in single precision
_MOST_TURN = 0.1  # of a direction's largest entry: what three decimals can do to 0.01
_MOST_BOXES, _MOST_WORK, _MARGIN = 200, 20_000, 0.001
_MOST_READINGS = 64


@dataclass(frozen=True)
class Ranges:
    """Each entry has up to three pieces, of which the first holds the typed number.

    So 0.0004 stands for about 0.0004 or for exactly 0, and 9.995 for about 9.995 or for 10 to
    10.005, where the unit is larger. A piece that an entry lacks repeats its first.
    """

    typed: Floats
    lows: Floats
    highs: Floats

    @classmethod
    def of(cls, answer: Any, tolerance: Tolerance | None) -> "Ranges":
        typed = np.asarray(answer, dtype=np.float64).ravel()
        ends = [_pieces(entry, tolerance) for entry in typed.tolist()]
        table = np.array(ends).reshape(len(typed), 6).T
        return cls(typed, table[0::2], table[1::2])

    @classmethod
    def of_direction(cls, vector: Floats, tolerance: Tolerance | None) -> "Ranges":
        """For an answer of any scale, which must gain nothing by being tiny."""
        turn = _MOST_TURN
        if tolerance:
            turn = min(max(turn, float(allowance(1.0, tolerance))), 0.5)
        return cls.of(vector, tolerance).within(turn * np.abs(vector).max(initial=0))

    @classmethod
    def joined(cls, each: list["Ranges"]) -> "Ranges":
        return cls(*map(np.hstack, zip(*((r.typed, r.lows, r.highs) for r in each), strict=True)))

    @property
    def low(self) -> Floats:
        return np.asarray(self.lows[0])

    @property
    def high(self) -> Floats:
        return np.asarray(self.highs[0])

    @property
    def hull(self) -> tuple[Floats, Floats]:
        return self.lows.min(axis=0), self.highs.max(axis=0)

    @property
    def slack(self) -> Floats:
        """How far from the typed number each truth can be."""
        low, high = self.hull
        return np.maximum(self.typed - low, high - self.typed)

    @property
    def specks(self) -> np.ndarray:
        """Which entries may stand for exactly 0, as well as for themselves."""
        return np.asarray((self.lows[2] == 0) & (self.lows[2] != self.low))

    def read_with(self, zeros: Any) -> "Ranges":
        """With these specks taken for 0, and all others for themselves."""
        typed, lows, highs = (np.where(zeros, 0.0, a) for a in (self.typed, self.lows, self.highs))
        return Ranges(typed, lows[[0, 1, 0]], highs[[0, 1, 0]])

    def readings(self) -> Iterator["Ranges"]:
        """Each way to tell which specks are 0, from the fewest on."""
        places, every = np.flatnonzero(self.specks), np.arange(len(self.typed))
        sets = (each for count in range(len(places) + 1) for each in combinations(places, count))
        return (self.read_with(np.isin(every, each)) for each in islice(sets, _MOST_READINGS))

    def within(self, distance: Any) -> "Ranges":
        lows = np.maximum(self.lows, self.typed - distance)
        highs = np.minimum(self.highs, self.typed + distance)
        kept = lows <= highs
        return Ranges(self.typed, np.where(kept, lows, lows[0]), np.where(kept, highs, highs[0]))

    def around(self, distance: Any) -> "Ranges":
        """With everything within `distance` of the typed numbers too."""
        lows, highs = self.lows.copy(), self.highs.copy()
        lows[0] = np.minimum(self.low, self.typed - distance)
        highs[0] = np.maximum(self.high, self.typed + distance)
        return Ranges(self.typed, lows, highs)

    def scaled(self, factor: Any) -> "Ranges":
        """By a positive number."""
        return Ranges(self.typed * factor, self.lows * factor, self.highs * factor)

    def widened(self, noise: Any) -> "Ranges":
        return Ranges(self.typed, self.lows - noise, self.highs + noise)

    def extended(self, start: Floats, low: Floats, high: Floats) -> "Ranges":
        """With further unknowns, which lie between `low` and `high`."""
        return Ranges.joined([self, Ranges(start, np.array([low] * 3), np.array([high] * 3))])

    def hold(self, point: Floats) -> np.ndarray:
        """For each entry of a true point, whether the typed one may stand for it."""
        return np.asarray(((self.lows <= point) & (point <= self.highs)).any(axis=0))

    def search(self, find: Callable[[Floats, Floats], Floats | None]) -> Floats | None:
        """A point in these ranges, from `find`, which looks for one in a box. Branch and bound."""
        sizes, (least, most) = np.abs(self.typed), self.hull
        low, high = self.low, self.high
        if (point := find(low, high)) is not None or ((least == low) & (most == high)).all():
            return point
        for noise in _COMPUTED_ZEROS:
            zero = (sizes < noise * sizes.max()) & (self.lows[2] != low)
            low, high = np.where(zero, self.lows[2], low), np.where(zero, self.highs[2], high)
            if zero.any() and (point := find(low, high)) is not None:
                return point
        # With 0 on its edge, a box may touch a flat in one point, which floats would miss.
        margin = np.where((least == 0) | (most == 0), _MARGIN * (most - least), 0.0)
        boxes = [(least - margin, most + margin)]
        for _ in range(min(_MOST_BOXES, _MOST_WORK // len(sizes) + 1)):
            if not boxes:
                break
            low, high = boxes.pop()
            if (point := find(low, high)) is None:
                continue
            held = self.hold(point.clip(low, high))
            if held.all():
                return point
            at = held.argmin()
            pieces = set(zip(self.lows[:, at], self.highs[:, at], strict=True))
            for piece in sorted(pieces, key=lambda ends: -abs(ends[0] - point[at])):
                boxes.append((low.copy(), high.copy()))
                boxes[-1][0][at], boxes[-1][1][at] = piece
        return None


def _pieces(typed: float, tolerance: Tolerance | None) -> tuple[float, ...]:
    """The ends of the piece around the number, of one further from 0, and of 0 itself."""
    size = abs(typed)
    if tolerance:
        atol, rtol = tolerance.atol, tolerance.rtol + RELATIVE_NOISE
        low = (size - atol) / (1 + rtol if size > atol else 1 - rtol)
        own = above = low, (size + atol) / (1 - rtol)
        zero = (0.0, 0.0) if size <= atol + NOISE_AT_ZERO and low > 0 else own
    elif size < EDGES[2]:
        own = above = zero = 0.0, size
    else:
        band = bisect_right(EDGES, size) - 1
        finer, unit, coarser = UNITS[band - 1 : band + 2]
        bottom, top = EDGES[band : band + 2]
        low = size - unit if size - unit >= bottom else min(bottom, size - finer)
        own = low, size + (unit if size + unit < top else coarser)
        above = (top, size + coarser) if size + unit < top <= size + coarser else own
        zero = (0.0, 0.0) if size <= UNITS[0] else own
    if typed < 0:
        return -own[1], -own[0], -above[1], -above[0], -zero[1], -zero[0]
    return *own, *above, *zero


def most_slack(vector: Floats, tolerance: Tolerance | None) -> float:
    """A quick bound on the `slack` of every entry of a direction."""
    largest = float(np.abs(vector).max(initial=0))
    return min(0.51 * largest, 2 * float(allowance(max(2 * largest, 1.0), tolerance)))


def is_whole(answer: Floats) -> bool:
    """Whole numbers of ordinary size were not rounded, so exact arithmetic can judge them."""
    return bool((answer == answer.round()).all() and np.abs(answer).max(initial=0) < 1e9)


def is_small_and_whole(answer: Floats) -> bool:
    """Whether it cannot be a rounding, as 1234 may be of 1234.4."""
    return is_whole(answer) and bool(np.abs(answer).max(initial=0) < _FIRST_WITHOUT_DECIMALS)


def shown_rounding(vector: Floats) -> Floats:
    """How far each entry may lie from what was meant, going by the digits that it shows.

    The tolerance is too wide for showing that something is *not* zero: it would doubt an answer
    that was computed to sixteen digits.
    """
    size = np.abs(vector)
    last_place = [
        10.0 ** int(Decimal(repr(entry)).normalize().as_tuple().exponent) if entry else 0.0
        for entry in size.tolist()
    ]
    shown = np.maximum(0.999 * np.array(last_place), _SINGLE_PRECISION * size)
    return np.asarray(shown + float_noise(vector))


def float_noise(vector: Floats) -> float:
    """What computing a vector may leave in place of a 0."""
    return _FLOAT_NOISE * float(np.abs(vector).max(initial=0))
