"""Fields as the gaps of a Moodle cloze question."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from grader.platforms.quiz import EDGE, Field, Grid, Option, Pick, Target, Ticks
from grader.typeset.markdown import one_line

_MOST_MARKS = 9999  # Moodle stores a question's mark with five digits before the point
_SPECIAL = re.compile(r"""[{}~#\\=%&<>"$]""")


class Alternative(NamedTuple):
    percent: int
    answer: str
    feedback: str = ""
    margin: str = ""

    def written(self) -> str:
        credit = "=" if self.percent == 100 else f"%{self.percent}%"
        margin = f":{self.margin}" if self.margin else ""
        feedback = f"#{_protected(self.feedback)}" if self.feedback else ""
        return credit + _protected(self.answer) + margin + feedback


@dataclass(frozen=True)
class Gap:
    type: str
    share: Fraction  # of its part
    alternatives: tuple[Alternative, ...]

    @property
    def width(self) -> int:
        """Moodle makes a box as wide as its longest answer."""
        is_box = self.type == "NUMERICAL"
        return max(len(alternative.answer) for alternative in self.alternatives) if is_box else 0

    def written(self, weight: int, width: int) -> str:
        """A last, worthless answer of `width` characters keeps a box's size from telling."""
        filler = [Alternative(0, "0.".ljust(width, "0"), margin="0")] if self.width else []
        alternatives = "~".join(one.written() for one in (*self.alternatives, *filler))
        return f"{{{weight}:{self.type}:{alternatives}}}"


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
    size = math.prod(field.shape)
    if field.key is None:
        assert field.verdict
        anything = (Alternative(100, "0", margin="0"),)
        return [_dropdown(field.verdict, Fraction(1))] + [
            Gap("NUMERICAL", Fraction(0), anything)
        ] * size
    share = Fraction(1, size + bool(field.verdict))
    boxes = [Gap("NUMERICAL", share, answers) for answers in _boxes(field, field.key)]
    return [_dropdown(field.verdict, share), *boxes] if field.verdict else boxes


def whole_weights(shares: Sequence[Fraction]) -> list[int]:
    """Whole numbers in the same proportions, exactly unless that takes too many marks."""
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


def _number(target: Target, place: int, credit: float, feedback: str = "") -> Alternative:
    value, margin = target.values[place], target.margins[place]
    decimals = max(0, math.ceil(-math.log10(margin * EDGE) - 1e-3))
    return Alternative(
        _percent(credit),
        np.format_float_positional(value, decimals, trim="-"),
        feedback,
        np.format_float_positional(margin, 8, fractional=False, trim="-"),
    )


def _boxes(grid: Grid, key: Target) -> Iterator[tuple[Alternative, ...]]:
    """Moodle takes the first answer that matches, so the key leads."""
    credits = [_credit_per_entry(grid, key, mistake) for mistake in grid.mistakes]
    lead = "This entry fits a known slip in the whole answer. " if key.values.size > 1 else ""
    for place in range(key.values.size):
        slips = [
            (mistake, mistake.values[place], credit)
            for mistake, credit in zip(grid.mistakes, credits, strict=True)
            if abs(mistake.values[place] - key.values[place]) > key.margins[place]
        ]
        answers: dict[str, Alternative] = {}
        for mistake, value, _ in slips:
            # One box cannot tell two mistakes apart where they meet, so the lower credit holds.
            # A zero is too easy a guess to earn any.
            reach = 2 * mistake.margins[place]
            credit = min(c for _, other, c in slips if abs(other - value) <= reach) if value else 0
            answer = _number(mistake, place, credit, lead + mistake.feedback)
            answers.setdefault(answer.answer, answer)
        yield (_number(key, place, 1), *answers.values())


def _credit_per_entry(grid: Grid, key: Target, mistake: Target) -> float:
    """What each wrong entry adds to the right ones, for the whole to earn the mistake's credit."""
    wrong = int((np.abs(mistake.values - key.values) > key.margins).sum())
    gaps = key.values.size + bool(grid.verdict)
    return max(0.0, mistake.credit * gaps - (gaps - wrong)) / max(wrong, 1)
