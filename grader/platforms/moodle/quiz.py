"""Moodle XML: a category of cloze questions for each place in the quiz."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice

from markupsafe import Markup

from grader.model.result import format_points
from grader.platforms.moodle.quiz_gaps import Gap, gaps_for, whole_weights
from grader.platforms.quiz import (
    Attachment,
    Bank,
    BankProblem,
    BankVariant,
    Field,
    Grid,
    QuizWriter,
    Shown,
    Slot,
)
from grader.platforms.quiz_markup import render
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
class _Cloze:
    text: str
    solution: str
    page: Shown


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
    return f"{_name(slot.title)} (mark {format_points(slot.worth)})"


def _questions(slot: Slot, assets: Assets) -> Iterator[tuple[str, _Cloze]]:
    """A pool's problems get equally many questions, so that each is equally likely."""
    most = max(len(problem.variants) for problem in slot.problems)
    for problem in slot.problems:
        gaps = [{name: gaps_for(f) for name, f in one.fields.items()} for one in problem.variants]
        widths = (gap.width for parts in gaps for part in parts.values() for gap in part)
        width = max(_NARROWEST_BOX, *widths)
        questions = [
            _question(problem, variant, parts, width, assets)
            for variant, parts in zip(problem.variants, gaps, strict=True)
        ]
        for number, question in enumerate(islice(cycle(questions), most), 1):
            yield f"{_name(problem.id)} {number:0{len(str(most))}}", question


def _question(
    problem: BankProblem,
    variant: BankVariant,
    gaps: dict[str, list[Gap]],
    width: int,
    assets: Assets,
) -> _Cloze:
    written = _weighted(problem, gaps, width)
    places = (Markup(f"<gap {place}>") for place in range(len(written)))
    answers = {
        name: _laid_out(field, list(islice(places, len(gaps[name]))))
        for name, field in variant.fields.items()
    }
    page = variant.page
    text = render(
        "moodle_question.html", assets, page=page, answers=answers, family=problem, files=_FILES
    )
    text = _PLACEHOLDER.sub(lambda at: written[int(at[1])], _WOULD_OPEN_A_GAP.sub("&#123;", text))
    solution = render("solution.html", assets, page=page, parts=variant.fields, files=_FILES)
    return _Cloze(text, solution, page)


def _weighted(problem: BankProblem, gaps: dict[str, list[Gap]], width: int) -> list[str]:
    parts = {
        name: Fraction(points / problem.worth if problem.worth else 1).limit_denominator(1000)
        for name, points in problem.points.items()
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


WRITER = QuizWriter(
    ".xml",
    moodle_xml,
    "Import it into the question bank as Moodle XML. Then add one random question from each "
    "category to a quiz, with the mark in the category's name.",
)
