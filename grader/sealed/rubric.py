"""A sealed problem as a problem type, so that the one judge marks it like any other."""

from functools import partial
from typing import Any

import msgspec

from grader.generators import base
from grader.marking.rubric import Part, PartInfo, Rubric
from grader.model.problems import Problem
from grader.sealed.marking import Marker
from grader.sealed.seal import Seal, SealedPart, kind_from
from grader.sealed.tasks import sealed_task_type
from grader.support.errors import UserError


class _Unread(base.BaseGiven, frozen=True, forbid_unknown_fields=False):
    """The givens are there for the student. Marking needs none of them."""


def _build(seal: Seal, part: SealedPart, rubric: Rubric[Any]) -> Part:
    kind = kind_from(part.kind)
    return Part(kind, None, mark=Marker(rubric, seal, part, kind))


def define(problem: Problem) -> type[Rubric[Any]]:
    try:
        seal = msgspec.convert(problem.sealed, Seal)
    except msgspec.ValidationError as error:
        raise UserError(f"Problem `{problem.id}` is not as it was issued: {error}.") from error
    if seal.task:
        return sealed_task_type(seal, seal.task)
    members = {
        "name": problem.type,
        "Given": _Unread,
        "default_ask": tuple(part.name for part in seal.parts),
        "names_of": staticmethod(lambda _, name: (ids[name], ids[name])),
        "ready_hints": {part.name: part.hint for part in seal.parts if part.hint},
    }
    ids = {part.name: part.id or problem.part_id(part.name) for part in seal.parts}
    parts = {
        f"part {part.name}": PartInfo(
            part.name, "", part.weight, (), partial(_build, seal, part), part.written
        )
        for part in seal.parts
    }
    return type("SealedRubric", (Rubric,), members | parts)
