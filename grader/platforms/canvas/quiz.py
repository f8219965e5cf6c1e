"""A Canvas QTI 1.2 package: groups that each draw questions of one number or one choice."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count
from statistics import median_high

import numpy as np

from grader.platforms.quiz import (
    Bank,
    BankProblem,
    Field,
    Grid,
    Option,
    Pick,
    QuizWriter,
    Shown,
    Slot,
    Target,
    Ticks,
    evened,
)
from grader.platforms.quiz_markup import render
from grader.support.archive import zipped
from grader.support.assets import Assets
from grader.support.errors import UserError
from grader.typeset.markdown import one_line

_FOLDER = "attachments"
_FILES = f"%24IMS-CC-FILEBASE%24/{_FOLDER}/"
_DECIMALS = 4  # Classic Quizzes round what a student types
_MOST_RADIO_BUTTONS = 8
_VERDICT_SHARE = 1 / 3
_BLANK = "orthogradeanswer"
_LONGEST_TEXT = 15_500  # Canvas discards one of over 16,384 characters, with its own longer links


@dataclass(frozen=True)
class _Item:
    page: Shown
    part: str
    type: str
    options: Sequence[Option] = ()
    is_verdict: bool = False
    entry: tuple[int, ...] = ()  # its place in a vector or matrix, counted from 1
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


@dataclass(frozen=True)
class _Group:
    """Canvas draws one of the items."""

    title: str
    items: list[_Item]
    points: float


def objection(fields: Sequence[Field]) -> str | None:
    if len(fields) == 1 and isinstance(fields[0], Grid) and fields[0].verdict:
        return "with one variant, asking for its numbers would show whether it has any"
    return None


def canvas_zip(bank: Bank) -> bytes:
    groups = [group for slot in bank.slots for group in _slot_groups(slot)]
    assets = bank.assets
    texts = [[_question(item, assets) for item in group.items] for group in groups]
    title = one_line(bank.conventions.title)[:250] or "Problem set"
    # Canvas overwrites what an earlier import brought under the same identifier.
    content = [title, *(question.text for group in texts for question in group)]
    ident = "q" + hashlib.sha256(repr(content).encode()).hexdigest()[:24]
    attachments = {
        f"{_FOLDER}/{file.name}": file.data
        for group in groups
        for item in group.items
        for file in (*item.page.question_files, *item.page.solution_files)
    }
    context = {
        "ident": ident,
        "title": title,
        "description": render("canvas_description.html", assets, set=bank.conventions),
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
    written = {path: render(name, assets, **context).encode() for path, name in documents.items()}
    return zipped(written | attachments)


def _question(item: _Item, assets: Assets) -> _Written:
    text = render("canvas_question.html", assets, item=item, files=_FILES, blank=_BLANK)
    if len(text) > _LONGEST_TEXT:
        raise UserError(
            f"Problem `{item.page.problem.id}` takes {len(text):,} characters of HTML, and "
            f"Canvas keeps about {_LONGEST_TEXT:,}. Shorten its text, or give it smaller data."
        )
    solution = render("solution.html", assets, page=item.page, parts=[item.part], files=_FILES)
    return _Written(item, text, solution, render("canvas_slips.html", assets, item=item))


def _slot_groups(slot: Slot) -> list[_Group]:
    """A pool's problems share groups: as many as the one with the fewest has."""
    each = [list(_problem_groups(problem)) for problem in slot.problems]
    if len(each) == 1:
        return each[0]
    places = min(map(len, each))
    groups = []
    for place in range(places):
        offers = [[item for group in own[place::places] for item in group.items] for own in each]
        groups.append(_Group(slot.title, list(evened(offers)), slot.worth / places))
    return groups


def _problem_groups(problem: BankProblem) -> Iterator[_Group]:
    pages = [variant.page for variant in problem.variants]
    for name, points in problem.points.items():
        title = pages[0].problem.part_id(name)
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
        entries = _entries(grids, name, every=len(pages) == 1)
        for_choices = 0.0
        if choices:
            for_choices = points * _VERDICT_SHARE if entries else points
            yield _Group(title, choices, for_choices)
        for items in entries:
            yield _Group(title, items, (points - for_choices) / len(entries))


def _choice(page: Shown, name: str, field: Pick | Ticks) -> _Item:
    """Canvas gives an option full marks or none."""
    if isinstance(field, Ticks):
        options = [replace(option, credit=option.credit > 0) for option in field.options]
        return _Item(page, name, "multiple_answers_question", options)
    is_long = len(field.options) > _MOST_RADIO_BUTTONS
    kind = "multiple_dropdowns_question" if is_long else "multiple_choice_question"
    return _Item(page, name, kind, field.options)


def _entries(grids: list[tuple[Shown, Grid]], name: str, every: bool) -> list[list[_Item]]:
    """The items of each group. Each question has its own givens and would mean working the part
    again, so variants take turns over the entries. A lone variant asks `every` entry."""
    asked = [
        (page, grid, place, _power_needed(grid.key, place))
        for turn, (page, grid) in enumerate((page, grid) for page, grid in grids if grid.key)
        if grid.key
        for place in (range(grid.key.values.size) if every else [turn % grid.key.values.size])
    ]
    if not asked:
        return []
    # One power serves all the variants, so that it says nothing about one of them. The few that
    # need more are dropped, which spares most students the multiplying.
    power = (max if every else median_high)([needed for *_, needed in asked])
    items = [
        _numerical(page, name, grid, place, power)
        for page, grid, place, needed in asked
        if needed <= power
    ]
    return [[item] for item in items] if every else [items]


def _power_needed(key: Target, place: int) -> int:
    """The least at which Canvas's rounding leaves the number alone, or well within its margin."""
    value, margin = Decimal(str(key.values[place])), key.margins[place]
    return next(
        power
        for power in count()
        if margin * 10 ** (power + _DECIMALS) >= 5
        or (scaled := value.scaleb(power + _DECIMALS)) == scaled.to_integral_value()
    )


def _numerical(page: Shown, name: str, grid: Grid, place: int, power: int) -> _Item:
    assert grid.key
    value, margin = grid.key.values[place], grid.key.margins[place]

    def typed(number: float, digits: int = 15) -> str:
        return np.format_float_positional(number * 10**power, digits, fractional=False, trim="-")

    return _Item(
        page,
        name,
        "numerical_question",
        entry=tuple(int(index) + 1 for index in np.unravel_index(place, grid.shape)),
        bounds=(typed(value - margin), typed(value + margin)),
        slips=[
            (typed(mistake.values[place], 6), mistake.feedback)
            for mistake in grid.mistakes
            if abs(mistake.values[place] - value) > margin
        ],
        power=power,
        is_finite=grid.verdict is not None,
    )


WRITER = QuizWriter(
    ".zip",
    canvas_zip,
    "Import it as a QTI .zip file. The quiz arrives unpublished, with responses hidden.",
    objection,
)
