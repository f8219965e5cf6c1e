"""Moodle XML: a category of cloze or essay questions for each place in the quiz."""

import base64
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice

from markupsafe import Markup

from grader.model.result import format_points
from grader.platforms.moodle.quiz_gaps import Gap, gaps_for, whole_weights
from grader.platforms.quiz import (
    Attachment,
    Bank,
    BankProblem,
    BankVariant,
    Essay,
    Field,
    Grid,
    Lot,
    QuizWriter,
    Shown,
)
from grader.platforms.quiz_markup import render, render_xml, with_figures
from grader.support.assets import Assets
from grader.typeset.markdown import one_line

_FILES = "@@PLUGINFILE@@/"
_LONGEST_NAME = 150
_PLACEHOLDER = re.compile("<gap ([0-9]+)>")  # wording is escaped, so it holds no such tag
_WOULD_OPEN_A_GAP = re.compile(r"\{(?=[0-9]*:|#)")
# Moodle strips tags from a name, and reads a slash as a subcategory.
_LOOK_ALIKES = str.maketrans("<>/", "＜＞∕")
_render = partial(render, _FILES)


@dataclass(frozen=True)
class _Answer:
    """One part's gaps, laid out."""

    lead: Markup  # a dropdown, or ticks
    rows: list[list[Markup]]


@dataclass(frozen=True)
class _Linked:
    """The files that a question's two texts link."""

    question_files: list[Attachment]
    solution_files: list[Attachment]


@dataclass(frozen=True)
class _Posed:
    problem: str
    text: str
    solution: str
    page: _Linked
    essay: Essay | None = None
    points: float = 0.0


def moodle_xml(bank: Bank) -> bytes:
    digits = len(str(len(bank.lots)))
    categories = [
        (f"{n:0{digits}} {_name(lot.title)} (mark {format_points(lot.points)})", list(_named(lot)))
        for n, lot in enumerate(bank.lots, 1)
    ]
    title = _name(bank.conventions.title) or "Problem set"
    return render_xml(
        _FILES, "moodle.xml", bank.assets, title=title, categories=categories, encoded=_encoded
    )


def _name(text: str) -> str:
    return one_line(text).translate(_LOOK_ALIKES)[:_LONGEST_NAME]


def _encoded(file: Attachment) -> str:
    return base64.b64encode(file.data).decode()


def _named(lot: Lot[_Posed]) -> Iterator[tuple[str, _Posed]]:
    for problem, group in groupby(lot.items, key=lambda question: question.problem):
        questions = list(group)
        for number, question in enumerate(questions, 1):
            yield f"{_name(problem)} {number:0{len(str(len(questions)))}}", question


def _lots(problem: BankProblem, assets: Assets) -> list[Lot[_Posed]]:
    """One cloze question holds all that Moodle can mark. Each essay is a question of its own."""
    sample = problem.variants[0]
    essays = {name: field for name, field in sample.fields.items() if isinstance(field, Essay)}
    points = {name: worth for name, worth in problem.points.items() if name not in essays}
    lots = []
    if points:
        clozes = _clozes(problem, points, assets)
        lots.append(Lot(problem.id, clozes, sum(points.values())))
    for name, essay in essays.items():
        title, worth = sample.page.part_id(name), problem.points[name]
        questions = []
        for page, _ in problem.variants:
            text = _render("essay.html", assets, page=page, name=name, essay=essay)
            questions.append(
                replace(_posed(title, text, page, [name], assets), essay=essay, points=worth)
            )
        lots.append(Lot(title, questions, worth))
    return lots


def _posed(title: str, text: str, page: Shown, parts: Iterable[str], assets: Assets) -> _Posed:
    text, figures = with_figures(text, _FILES)
    solved = _render("solution.html", assets, page=page, parts=parts)
    solution, more = with_figures(solved, _FILES)
    return _Posed(
        title, text, solution, _Linked(page.question_files + figures, page.solution_files + more)
    )


def _clozes(problem: BankProblem, points: dict[str, float], assets: Assets) -> list[_Posed]:
    gaps = [{name: gaps_for(one.fields[name]) for name in points} for one in problem.variants]
    width = max(gap.width for parts in gaps for part in parts.values() for gap in part)
    return [
        _cloze(problem, variant, parts, _weighted(points, parts, width), assets)
        for variant, parts in zip(problem.variants, gaps, strict=True)
    ]


def _cloze(
    problem: BankProblem,
    variant: BankVariant,
    gaps: dict[str, list[Gap]],
    written: list[str],
    assets: Assets,
) -> _Posed:
    places = (Markup(f"<gap {place}>") for place in range(len(written)))
    answers = {
        name: _laid_out(variant.fields[name], list(islice(places, len(own))))
        for name, own in gaps.items()
    }
    page = variant.page
    text = _render("moodle_question.html", assets, page=page, answers=answers, family=problem)
    text = _PLACEHOLDER.sub(lambda at: written[int(at[1])], _WOULD_OPEN_A_GAP.sub("&#123;", text))
    return _posed(problem.id, text, page, answers, assets)


def _weighted(points: dict[str, float], gaps: dict[str, list[Gap]], width: int) -> list[str]:
    shares = tuple((points[name], tuple(gap.share for gap in own)) for name, own in gaps.items())
    flat = (gap for own in gaps.values() for gap in own)
    return [gap.written(n, width) for gap, n in zip(flat, whole_weights(shares), strict=True)]


def _laid_out(field: Field, places: list[Markup]) -> _Answer:
    if not isinstance(field, Grid):
        return _Answer(places[0], [])
    lead, boxes = (places[0], places[1:]) if field.verdict else (Markup(), places)
    columns = field.shape[1] if len(field.shape) == 2 else 1
    return _Answer(lead, [boxes[at : at + columns] for at in range(0, len(boxes), columns)])


WRITER = QuizWriter(
    ".xml",
    _lots,
    moodle_xml,
    "Import it into the question bank as Moodle XML. Then add one random question from each "
    "category to a quiz, with the mark in the category's name.",
)
