"""Fields as the gaps of a Moodle cloze question."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.platforms.quiz import EDGE, Field, Grid, Option, Pick, Target, Ticks
from grader.typeset.markdown import one_line

_MOST_MARKS = 9999  # Moodle stores a question's mark with five digits before the point
# Moodle stores a number by its value, to 14 digits. Every start of this one keeps its length.
_FILLER, _NARROWEST = "-0.00016666666666666", 8
_FOR_PADDING = Fraction(1, 10)  # of a part, at most
_ONE_OF_SEVERAL = "This entry fits a known slip in the whole answer."
_TINY = 1e-9
_SPECIAL = re.compile(r"""[{}~#\\=%&<>"$]""")

Flags = NDArray[np.bool_]


class Alternative(NamedTuple):
    percent: int
    answer: str
    feedback: str = ""
    margin: str = ""


@lru_cache(maxsize=4096)
def _written(one: Alternative) -> str:
    credit = "=" if one.percent == 100 else f"%{one.percent}%"
    margin = f":{one.margin}" if one.margin else ""
    feedback = f"#{_protected(one.feedback)}" if one.feedback else ""
    return credit + _protected(one.answer) + margin + feedback


class Gap(NamedTuple):
    type: str
    share: Fraction  # of its part
    alternatives: tuple[Alternative, ...]

    @property
    def width(self) -> int:
        """Moodle makes a box as wide as its longest answer."""
        return max([len(each.answer) for each in self.alternatives]) if self._is_box else 0

    @property
    def _is_box(self) -> bool:
        return self.type == "NUMERICAL"

    def written(self, weight: int, width: int) -> str:
        """A last, worthless answer of `width` characters keeps a box's size from telling."""
        filler = [Alternative(0, _FILLER[: max(width, _NARROWEST)], margin="0")] * self._is_box
        alternatives = "~".join(map(_written, (*self.alternatives, *filler)))
        return f"{{{weight}:{self.type}:{alternatives}}}"


@lru_cache(maxsize=4096)
def _protected(text: str) -> str:
    """Moodle decodes entities once on import, and what is left is shown as HTML. An entity's own
    `#` would end an answer."""
    return _SPECIAL.sub(lambda match: rf"&amp;\#{ord(match[0])};", one_line(text))


def gaps_for(field: Field) -> list[Gap]:
    """A verdict's dropdown comes first, then the boxes row by row."""
    if isinstance(field, Pick):
        return [_dropdown(field, Fraction(1))]
    if isinstance(field, Ticks):
        # Moodle shares full marks among the options that are marked right.
        options = [Option(o.label, 1) if o.credit > 0 else o for o in field.options]
        return [Gap("MULTIRESPONSE_H", Fraction(1), _listed(options))]
    assert isinstance(field, Grid)
    size = math.prod(field.shape)
    if field.key is None:
        assert field.verdict
        anything = (Alternative(100, "0", margin="0"),)
        return [_dropdown(field.verdict, Fraction(1))] + [
            Gap("NUMERICAL", Fraction(0), anything)
        ] * size
    share = Fraction(1, size + bool(field.verdict))
    shares = [share] * size
    if field.is_padded:
        shares = [share * size * own for own in _padded_shares(field.key)]
    answers = _boxes(field.key, field.mistakes, np.array(shares, dtype=np.float64))
    boxes = [Gap("NUMERICAL", *box) for box in zip(shares, answers, strict=True)]
    return [_dropdown(field.verdict, share), *boxes] if field.verdict else boxes


def _padded_shares(key: Target) -> list[Fraction]:
    """Equal, except that the 0s and 1s of an echelon form earn little, as anyone can guess them."""
    size = key.values.size
    for guessed in (np.isin(key.values, (0, 1)), key.values == 0):
        if _FOR_PADDING * size < (many := int(guessed.sum())) < size:
            return [
                _FOR_PADDING / many if one else (1 - _FOR_PADDING) / (size - many)
                for one in guessed
            ]
    return [Fraction(1, size)] * size


@lru_cache(maxsize=64)
def whole_weights(parts: Sequence[tuple[float, Sequence[Fraction]]]) -> list[int]:
    """From each part's points and its gaps' shares: exact, unless that takes too many marks."""
    whole = sum(points for points, _ in parts)
    shares = [
        Fraction(points / whole if whole else 1).limit_denominator(1000) * share
        for points, own in parts
        for share in own
    ]
    total = sum(shares)
    scale = Fraction(math.lcm(*(Fraction(share / total).denominator for share in shares)))
    scale = min(scale, Fraction(_MOST_MARKS - len(shares)))
    return [math.ceil(share / total * scale) for share in shares]


def _percent(credit: float) -> int:
    return math.floor(100 * credit + 1e-9)


def _listed(options: Iterable[Option]) -> tuple[Alternative, ...]:
    return tuple(Alternative(_percent(o.credit), o.label, o.feedback) for o in options)


def _dropdown(pick: Pick, share: Fraction) -> Gap:
    return Gap("MULTICHOICE", share, _listed(pick.options))


def _number(target: Target, place: int, percent: int, feedback: str = "") -> Alternative:
    answer, margin = _decimals(target.values.item(place), target.margins.item(place))
    return Alternative(percent, answer, feedback, margin)


@lru_cache(maxsize=4096)
def _decimals(value: float, margin: float) -> tuple[str, str]:
    decimals = max(0, math.ceil(-math.log10(margin * EDGE) - 1e-3))
    return (
        np.format_float_positional(value, decimals, trim="-"),
        np.format_float_positional(margin, 8, fractional=False, trim="-"),
    )


def _boxes(
    key: Target, mistakes: Sequence[Target], shares: NDArray[np.float64]
) -> Iterator[tuple[Alternative, ...]]:
    """Moodle takes the first answer that matches, so the key leads."""
    places = range(key.values.size)
    if not mistakes:
        yield from ((_number(key, place, 100),) for place in places)
        return
    values, margins = (
        np.array([m.values for m in mistakes]),
        np.array([m.margins for m in mistakes]),
    )
    wrong = np.abs(values - key.values) > key.margins
    # Whether two mistakes put much the same wrong number in a box, which cannot tell them apart.
    meet = (np.abs(values[:, None] - values) <= margins[:, None] + margins) & wrong
    own = wrong & (meet.sum(axis=1) == 1)
    percents = _percents(mistakes, shares, wrong, meet, own).tolist()
    has_own, meetings = own.any(axis=1).tolist(), meet.transpose(2, 0, 1).tolist()
    for place, is_wrong in enumerate(wrong.T.tolist()):
        answers: dict[str, Alternative] = {}
        for index in compress(count(), is_wrong):
            met = list(compress(count(), meetings[place][index]))
            is_told_elsewhere = len(met) > 1 and all(has_own[n] for n in met)
            said = dict.fromkeys(() if is_told_elsewhere else (mistakes[n].feedback for n in met))
            feedback = " Or: ".join(said)
            if len(places) > 1:
                feedback = f"{_ONE_OF_SEVERAL} {feedback}".strip()
            answer = _number(mistakes[index], place, percents[index][place], feedback)
            answers.setdefault(answer.answer, answer)
        yield (_number(key, place, 100), *answers.values())


def _percents(
    mistakes: Sequence[Target], shares: NDArray[np.float64], wrong: Flags, meet: Flags, own: Flags
) -> NDArray[np.int64]:
    """What each wrong entry earns, so that with the right ones a mistake earns its credit."""
    credits = np.array([mistake.credit for mistake in mistakes])
    pays = wrong & np.array([mistake.values != 0 for mistake in mistakes])  # a zero is a guess
    owed = np.maximum(credits - (1 - wrong @ shares), 0)
    even = owed / np.maximum(pays @ shares, _TINY)
    # Where mistakes meet, the lower credit holds. The difference is made up in a mistake's own
    # boxes, and then in those that it shares with no mistake of less credit.
    each = np.where(meet, even[:, None], 1).min(axis=1) * pays
    unspoilt = ~(meet & (credits < credits[:, None])[:, :, None]).any(axis=1)
    for boxes in (own & pays, unspoilt & pays):
        short = np.maximum(owed - each @ shares, 0)
        each = np.minimum(each + (short / np.maximum(boxes @ shares, _TINY))[:, None] * boxes, 0.99)
    each = np.where(meet, each, 0).max(axis=1) * pays
    return np.array(np.ceil(100 * each - 1e-6), dtype=np.int64)
