"""A Canvas QTI 1.2 package: groups that each draw questions of one number or one choice."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import msgspec
import numpy as np
from markupsafe import Markup

from grader.platforms.canvas.quiz_numbers import Asked, numbers_to_ask
from grader.platforms.quiz import (
    Attachment,
    Bank,
    BankProblem,
    Essay,
    Field,
    Grid,
    Lot,
    Option,
    Pick,
    QuizWriter,
    Shown,
    Ticks,
)
from grader.platforms.quiz_markup import render, render_xml, with_figures
from grader.support.archive import zipped
from grader.support.assets import Assets
from grader.support.errors import UserError
from grader.typeset.figures import link_figures
from grader.typeset.markdown import one_line

_FOLDER = "attachments"
_FILES = f"%24IMS-CC-FILEBASE%24/{_FOLDER}/"
_MOST_RADIO_BUTTONS = 8
_VERDICT_SHARE = 1 / 3
_BLANK = "orthogradeanswer"
_LONGEST_TEXT = 15_500  # Canvas discards one of over 16,384 characters, with its own longer links
_render = partial(render, _FILES)


@dataclass(frozen=True)
class _Item:
    page: Shown
    part: str
    type: str
    options: Sequence[Option] = ()
    is_verdict: bool = False
    entry: tuple[int, ...] = ()  # its place in a vector or matrix, counted from 1
    terms: Sequence[tuple[int, tuple[int, ...]]] = ()  # or else a sum: each weight and place
    essay: Essay | None = None
    bounds: tuple[str, str] | None = None
    slips: Sequence[tuple[str, str]] = ()  # what each named mistake gives, and its feedback
    power: int = 0  # the number is typed times 10 to this power
    is_finite: bool = False  # told to the student, where the part need not have a number


@dataclass(frozen=True)
class _Written:
    """An item in HTML."""

    item: _Item
    text: str
    solution: str
    if_wrong: str
    files: list[Attachment]


def objection(fields: Sequence[Field]) -> str | None:
    if len(fields) == 1 and isinstance(fields[0], Grid) and fields[0].verdict:
        return "with one variant, asking for its numbers would show whether it has any"
    return None


def canvas_zip(bank: Bank) -> bytes:
    assets, groups = bank.assets, bank.lots
    texts = [group.items for group in groups]
    title = one_line(bank.conventions.title)[:250] or "Problem set"
    # Canvas overwrites what an earlier import brought under the same identifier.
    content = [title, *(question.text for group in texts for question in group)]
    ident = "q" + hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:24]
    instructions = link_figures(bank.conventions.instructions, assets.figures)
    described = msgspec.structs.replace(bank.conventions, instructions=instructions)
    description, figures = with_figures(
        _render("canvas_description.html", assets, set=described), _FILES
    )
    files = [*figures, *(file for group in texts for question in group for file in question.files)]
    attachments = {f"{_FOLDER}/{file.name}": file.data for file in files}
    context = {
        "ident": ident,
        "title": title,
        "description": description,
        "points": bank.worth,
        "groups": list(zip(groups, texts, strict=True)),
        "blank": _BLANK,
        "attachments": list(attachments),
    }
    documents = {
        "imsmanifest.xml": "canvas_manifest.xml",
        f"{ident}/{ident}.xml": "canvas_quiz.xml",
        f"{ident}/assessment_meta.xml": "canvas_meta.xml",
    }
    written = {
        path: render_xml(_FILES, name, assets, **context) for path, name in documents.items()
    }
    return zipped(written | attachments)


def _pose(problem: BankProblem, assets: Assets) -> list[Lot[_Written]]:
    return [
        Lot(lot.title, [_question(item, assets) for item in lot.items], lot.points)
        for lot in _lots(problem)
    ]


def _question(item: _Item, assets: Assets) -> _Written:
    page = item.page
    if item.essay:
        text = _render("essay.html", assets, page=page, name=item.part, essay=item.essay)
    else:
        total = Markup(_render("canvas_sum.html", assets, terms=item.terms) if item.terms else "")
        text = _render("canvas_question.html", assets, item=item, blank=_BLANK, sum=total)
        if total not in text:  # an instructor's own template need not know of it
            text += str(total)
    text, figures = with_figures(text, _FILES)
    if len(text) > _LONGEST_TEXT:
        raise UserError(
            f"Problem `{item.page.problem.id}` takes {len(text):,} characters of HTML, and "
            f"Canvas keeps about {_LONGEST_TEXT:,}. Shorten its text, or give it smaller data."
        )
    solution = _render("solution.html", assets, page=item.page, parts=[item.part])
    solution, more = with_figures(solution, _FILES)
    files = [*page.question_files, *page.solution_files, *figures, *more]
    return _Written(item, text, solution, _render("canvas_slips.html", assets, item=item), files)


def _lots(problem: BankProblem) -> Iterator[Lot[_Item]]:
    pages = [variant.page for variant in problem.variants]
    for name, points in problem.points.items():
        title = pages[0].part_id(name)
        fields = [variant.fields[name] for variant in problem.variants]
        grids = [(page, f) for page, f in zip(pages, fields, strict=True) if isinstance(f, Grid)]
        choices = [
            _choice(page, name, field)
            for page, field in zip(pages, fields, strict=True)
            if not isinstance(field, Grid)
        ]
        choices += [
            replace(_choice(page, name, grid.verdict), is_verdict=True)
            for page, grid in grids
            if grid.verdict
        ]
        numbers, power = numbers_to_ask([grid for _, grid in grids], is_alone=len(pages) == 1)
        entries = [
            [_numerical(grids[n][0], name, grids[n][1], asked, power) for n, asked in group]
            for group in numbers
        ]
        for_choices = 0.0
        if choices:
            for_choices = points * _VERDICT_SHARE if entries else points
            yield Lot(title, choices, for_choices)
        for items in entries:
            yield Lot(title, items, (points - for_choices) / len(entries))


def _choice(page: Shown, name: str, field: Pick | Ticks | Essay) -> _Item:
    """Canvas gives an option full marks or none."""
    if isinstance(field, Essay):
        return _Item(page, name, "essay_question", essay=field)
    if isinstance(field, Ticks):
        options = [replace(option, credit=option.credit > 0) for option in field.options]
        return _Item(page, name, "multiple_answers_question", options)
    is_long = len(field.options) > _MOST_RADIO_BUTTONS
    kind = "multiple_dropdowns_question" if is_long else "multiple_choice_question"
    return _Item(page, name, kind, field.options)


def _numerical(page: Shown, name: str, grid: Grid, asked: Asked, power: int) -> _Item:
    def typed(number: float, digits: int = 15) -> str:
        return np.format_float_positional(number * 10**power, digits, fractional=False, trim="-")

    assert grid.key
    value, margin = asked.of(grid.key.values), asked.of(grid.key.margins)
    terms = [
        (weight, tuple(int(index) + 1 for index in np.unravel_index(place, grid.shape)))
        for place, weight in zip(asked.places, asked.weights, strict=True)
    ]
    return _Item(
        page,
        name,
        "numerical_question",
        entry=terms[0][1] if len(terms) == 1 else (),
        terms=terms if len(terms) > 1 else (),
        bounds=(typed(value - margin), typed(value + margin)),
        slips=[
            (typed(slip, 6), mistake.feedback)
            for mistake in grid.mistakes
            if abs((slip := asked.of(mistake.values)) - value) > margin
        ],
        power=power,
        is_finite=grid.verdict is not None,
    )


WRITER = QuizWriter(
    ".zip",
    _pose,
    canvas_zip,
    "Import it as a QTI .zip file. The quiz arrives unpublished, with responses hidden.",
    objection,
)
