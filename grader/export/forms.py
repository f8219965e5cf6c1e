"""Parts with many right answers, asked so that one is right and a platform can compare with it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from grader.marking.rubric import OneAnswer, Part
from grader.wording import PartWording, Wording


@dataclass(eq=False)
class _Demanding(PartWording):
    original: PartWording
    demand: str

    @cached_property
    def prompt(self) -> str:
        return f"{self.original.prompt} {self.demand}"


class Narrowed(NamedTuple):
    wording: Wording
    padded: set[str]  # the parts whose 0s and 1s the form may have put there


def narrowed(wordings: Sequence[Wording]) -> list[Narrowed]:
    """Each variant of a problem in that form."""
    forms: list[dict[str, OneAnswer]] = [{} for _ in wordings]
    for name in wordings[0].rubric.ask:
        parts = [wording.rubric.part(name) for wording in wordings]
        found = [part.one_answer() if part.one_answer else None for part in parts]
        demands = {form.demand for form in found if form}
        for own, part, form in zip(forms, parts, found, strict=True):
            if form:
                own[name] = form
            elif len(demands) == 1 and not part.verify:  # or the demand would tell which has many
                own[name] = OneAnswer(min(demands), part)
    return [
        Narrowed(_with_forms(wording, own), set(own))
        for wording, own in zip(wordings, forms, strict=True)
    ]


def _with_forms(wording: Wording, forms: dict[str, OneAnswer]) -> Wording:
    if not forms:
        return wording
    parts = {
        name: _with_mistakes(form.part, wording.rubric.part(name)) for name, form in forms.items()
    }
    keyed = copy(wording)
    keyed.rubric = wording.rubric.with_parts(parts)
    shown = copy(wording)  # its worked solution is still that of the part as it was set
    shown.parts = [
        _Demanding(keyed, part.id, part.name, part.points, part, forms[part.name].demand)
        if part.name in forms
        else part
        for part in wording.parts
    ]
    shown.rubric = keyed.rubric
    return shown


def _with_mistakes(form: Part, original: Part) -> Part:
    return form if form.slips else replace(form, mistakes=original.mistakes)
