"""Moodle XML: a category of cloze questions for each place in the quiz."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice

from markupsafe import Markup

from grader.export.bank import Bank, Family, Slot, Variant
from grader.export.cloze import Gap, gaps_for, whole_weights
from grader.export.fields import Field, Grid
from grader.export.page import Attachment, Page, render
from grader.model.result import format_points
from grader.support.assets import Assets
from grader.typeset.markdown import one_line

_FILES = "@@PLUGINFILE@@/"
_NARROWEST_BOX, _LONGEST_NAME = 8, 150
_PLACEHOLDER = re.compile("<gap ([0-9]+)>")  # wording is escaped, so it holds no such tag
_WOULD_OPEN_A_GAP = re.compile(r"\{(?=[0-9]*:|#)")
# Moodle strips tags from a name, and reads a slash as a subcategory.
_LOOK_ALIKES = str.maketrans("<>/", "＜＞∕")


@dataclass(frozen=True)
class _Answer:
    """One part's gaps, laid out."""

    lead: Markup  # a dropdown, or ticks
    rows: list[list[Markup]]


@dataclass(frozen=True)
class _Question:
    text: str
    solution: str
    page: Page


def moodle_xml(bank: Bank) -> bytes:
    digits = len(str(len(bank.slots)))
    categories = [
        (f"{number:0{digits}} {_category_name(slot)}", list(_questions(slot, bank.assets)))
        for number, slot in enumerate(bank.slots, 1)
    ]
    title = _name(bank.conventions.title) or "Problem set"
    return render(
        "moodle.xml", bank.assets, title=title, categories=categories, encoded=_encoded
    ).encode()


def _name(text: str) -> str:
    return one_line(text).translate(_LOOK_ALIKES)[:_LONGEST_NAME]


def _encoded(file: Attachment) -> str:
    return base64.b64encode(file.data).decode()


def _category_name(slot: Slot) -> str:
    ids = _name(", ".join(family.id for family in slot.families))
    return f"{ids} (mark {format_points(slot.worth)})"


def _questions(slot: Slot, assets: Assets) -> Iterator[tuple[str, _Question]]:
    """A pool's problems get equally many questions, so that each is equally likely."""
    most = max(len(family.variants) for family in slot.families)
    for family in slot.families:
        gaps = [{name: gaps_for(f) for name, f in one.fields.items()} for one in family.variants]
        widths = (gap.width for parts in gaps for part in parts.values() for gap in part)
        width = max(_NARROWEST_BOX, *widths)
        questions = [
            _question(family, variant, parts, width, assets)
            for variant, parts in zip(family.variants, gaps, strict=True)
        ]
        for number, question in enumerate(islice(cycle(questions), most), 1):
            yield f"{_name(family.id)} {number:0{len(str(most))}}", question


def _question(
    family: Family, variant: Variant, gaps: dict[str, list[Gap]], width: int, assets: Assets
) -> _Question:
    written = _weighted(family, gaps, width)
    places = (Markup(f"<gap {place}>") for place in range(len(written)))
    answers = {
        name: _laid_out(field, list(islice(places, len(gaps[name]))))
        for name, field in variant.fields.items()
    }
    page = Page(variant.wording)
    text = render(
        "moodle_question.html", assets, page=page, answers=answers, family=family, files=_FILES
    )
    text = _PLACEHOLDER.sub(lambda at: written[int(at[1])], _WOULD_OPEN_A_GAP.sub("&#123;", text))
    solution = render("solution.html", assets, page=page, parts=variant.fields, files=_FILES)
    return _Question(text, solution, page)


def _weighted(family: Family, gaps: dict[str, list[Gap]], width: int) -> list[str]:
    parts = {
        name: Fraction(points / family.worth if family.worth else 1).limit_denominator(1000)
        for name, points in family.points.items()
    }
    flat = [(gap, parts[name] * gap.share) for name, part in gaps.items() for gap in part]
    weights = whole_weights([share for _, share in flat])
    return [gap.written(weight, width) for (gap, _), weight in zip(flat, weights, strict=True)]


def _laid_out(field: Field, places: list[Markup]) -> _Answer:
    if not isinstance(field, Grid):
        return _Answer(places[0], [])
    lead, boxes = (places[0], places[1:]) if field.verdict else (Markup(), places)
    columns = field.shape[1] if len(field.shape) == 2 else 1
    return _Answer(lead, [boxes[at : at + columns] for at in range(0, len(boxes), columns)])
