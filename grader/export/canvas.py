"""A Canvas QTI 1.2 package: groups that each draw questions of one number or one choice."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import count, cycle, islice

import numpy as np

from grader.export.archive import zipped
from grader.export.bank import Bank, Family, Slot
from grader.export.fields import Field, Grid, Option, Pick, Target, Ticks
from grader.export.page import Page, render
from grader.typeset.markdown import one_line

_FOLDER = "attachments"
_FILES = f"%24IMS-CC-FILEBASE%24/{_FOLDER}/"
_DECIMALS = 4  # Classic Quizzes round what a student types
_MOST_RADIO_BUTTONS = 8
_VERDICT_SHARE = 1 / 3
_BLANK = "orthogradeanswer"


@dataclass(frozen=True)
class _Item:
    page: Page
    part: str
    type: str
    options: Sequence[Option] = ()
    is_verdict: bool = False
    entry: tuple[int, ...] = ()  # its place in a vector or matrix, counted from 1
    bounds: tuple[str, str] | None = None
    power: int = 0  # the number is typed times 10 to this power
    is_finite: bool = False  # told to the student, where the part need not have a number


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
    overrides = bank.templates

    def text(item: _Item) -> str:
        return render("canvas_question.html", overrides, item=item, files=_FILES, blank=_BLANK)

    def solution(item: _Item) -> str:
        return render("solution.html", overrides, page=item.page, parts=[item.part], files=_FILES)

    texts = [[(item, text(item), solution(item)) for item in group.items] for group in groups]
    title = one_line(bank.conventions.title)[:250] or "Problem set"
    # Canvas overwrites what an earlier import brought under the same identifier.
    content = [title, *(question for group in texts for _, question, _ in group)]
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
        "description": render("canvas_description.html", overrides, set=bank.conventions),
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
        path: render(name, overrides, **context).encode() for path, name in documents.items()
    }
    return zipped(written | attachments)


def _slot_groups(slot: Slot) -> list[_Group]:
    """A pool's problems share groups: as many as the one with the fewest has."""
    each = [list(_family_groups(family)) for family in slot.families]
    if len(each) == 1:
        return each[0]
    places = min(map(len, each))
    groups = []
    for place in range(places):
        offers = [[item for group in own[place::places] for item in group.items] for own in each]
        most = max(map(len, offers))
        items = [item for offer in offers for item in islice(cycle(offer), most)]
        title = ", ".join(family.id for family in slot.families)
        groups.append(_Group(title, items, slot.worth / places))
    return groups


def _family_groups(family: Family) -> Iterator[_Group]:
    pages = [Page(variant.wording) for variant in family.variants]
    for name, points in family.points.items():
        title = pages[0].wording.problem.part_id(name)
        fields = [variant.fields[name] for variant in family.variants]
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
        for_choices = points * (_VERDICT_SHARE if entries else 1) * bool(choices)
        if choices:
            yield _Group(title, choices, for_choices)
        for items in entries:
            yield _Group(title, items, (points - for_choices) / len(entries))


def _choice(page: Page, name: str, field: Pick | Ticks) -> _Item:
    """Canvas gives an option full marks or none."""
    if isinstance(field, Ticks):
        options = [replace(option, credit=option.credit > 0) for option in field.options]
        return _Item(page, name, "multiple_answers_question", options)
    is_long = len(field.options) > _MOST_RADIO_BUTTONS
    kind = "multiple_dropdowns_question" if is_long else "multiple_choice_question"
    return _Item(page, name, kind, field.options)


def _entries(grids: list[tuple[Page, Grid]], name: str, every: bool) -> list[list[_Item]]:
    """The items of each group. Each question has its own givens and would mean working the part
    again, so variants take turns over the entries. A lone variant asks `every` entry."""
    asked = [
        (page, grid, grid.key, place % grid.key.values.size)
        for turn, (page, grid) in enumerate(grids)
        if grid.key
        for place in (range(grid.key.values.size) if every else [turn])
    ]
    # One power serves all the variants, so that it says nothing about one of them.
    power = max((_power_needed(key, place) for *_, key, place in asked), default=0)
    items = [
        _Item(
            page,
            name,
            "numerical_question",
            entry=tuple(int(index) + 1 for index in np.unravel_index(place, grid.shape or (1,)))
            * bool(grid.shape),
            bounds=_bounds(key, place, power),
            power=power,
            is_finite=grid.verdict is not None,
        )
        for page, grid, key, place in asked
    ]
    return [[item] for item in items] if every else [items] * bool(items)


def _power_needed(key: Target, place: int) -> int:
    """The least at which Canvas's rounding leaves the number alone, or well within its margin."""
    value, margin = Decimal(str(key.values[place])), key.margins[place]
    return next(
        power
        for power in count()
        if margin * 10 ** (power + _DECIMALS) >= 5
        or (scaled := value.scaleb(power + _DECIMALS)) == scaled.to_integral_value()
    )


def _bounds(key: Target, place: int, power: int) -> tuple[str, str]:
    """The least and the greatest right answer that can be typed."""
    value, margin = (
        Decimal(str(number[place])).scaleb(power + _DECIMALS)
        for number in (key.values, key.margins)
    )
    low, high = (
        f"{Decimal(end).scaleb(-_DECIMALS):f}"
        for end in (math.ceil(value - margin), math.floor(value + margin))
    )
    return low, high
