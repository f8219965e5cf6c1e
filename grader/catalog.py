"""Finds a problem's type: built in, in an author's files, installed, or defined by the problem."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

import msgspec

from grader import rubrics, tasks
from grader.generators import base
from grader.marking.rubric import Rubric
from grader.model import givens
from grader.model.plugins import Plugins, defined_in, modules
from grader.model.problems import CODE, Conventions, Problem
from grader.support.assets import NO_ASSETS, Assets
from grader.support.errors import Place, UserError, suggest
from grader.support.files import MEGABYTE, read_text
from grader.tasks.rubric import authors_tasks, task_names

if TYPE_CHECKING:
    from grader.model.document import Document

# The values of `type` whose parts the problem itself decides, each with its `Family` module.
FAMILIES = {
    CODE: "grader.tasks.rubric",
    "question": "grader.questions.question",
    "written": "grader.questions.written",
}

_agreed = attrgetter(*Conventions.__struct_fields__)  # without whose set it is


class Family(Protocol):
    Keys: type[msgspec.Struct]  # in a spec, beside those that every problem has

    def read(
        self,
        problem: Problem,
        written: Mapping[str, Any],
        document: "Document",
        place: Place,
        plugins: Plugins,
    ) -> tuple[Problem, base.BaseOptions | None]:
        """The problem with its own keys worked in, and the options of its draw, if it has one."""

    def define(self, problem: Problem, plugins: Plugins) -> type[Rubric[Any]]: ...


class PartOutline(NamedTuple):
    """What is known of an asked part without a variant."""

    id: str  # in results and gradebooks
    answer: str  # in the student's file
    name: str  # in the rubric
    summary: str
    points: float
    written: bool
    rubric_items: tuple[tuple[str, float], ...]  # each with its points


def family(name: str) -> Family | None:
    return cast(Family, import_module(FAMILIES[name])) if name in FAMILIES else None


@cache
def built_in_types() -> list[str]:
    return sorted(each.name for each in iter_modules(rubrics.__path__) if each.name[0] != "_")


def _types_in(module: ModuleType) -> dict[str, type[Rubric[Any]]]:
    return {found.name: found for found in defined_in(module, Rubric) if "name" in vars(found)}


@cache
def _built_in_type(name: str) -> type[Rubric[Any]]:
    return _types_in(import_module(f"grader.rubrics.{name}"))[name]


class Catalog:
    """It carries all that an author supplied, so every page that has it uses their templates."""

    def __init__(self, plugins: Plugins | None = None, assets: Assets = NO_ASSETS) -> None:
        self.plugins, self.assets = dict(plugins or {}), assets
        self._defined: dict[bytes, type[Rubric[Any]]] = {}
        self._recent: dict[str, tuple[Problem, tuple[Any, ...], Rubric[Any]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Catalog, (self.plugins, self.assets)

    def authors_types(self) -> dict[str, type[Rubric[Any]]]:
        found = map(_types_in, modules(self.plugins))
        return {name: rubric for types in found for name, rubric in types.items()}

    def check_plugins(self) -> None:
        """Refuse a plugin that fails to load, lacks a declaration or takes a built-in name."""
        if not self.plugins:
            return
        for name, rubric in self.authors_types().items():
            if name in (*built_in_types(), *FAMILIES):
                raise UserError(f"`{name}` is a built-in type. Give yours another `name`.")
            for needed in ("summary", "Options", "Given", "draw", "default_ask"):
                if not hasattr(rubric, needed):
                    raise UserError(f"The type `{name}` must declare `{needed}`.")
        for name in authors_tasks(self.plugins):
            if name in tasks.NAMES:
                raise UserError(f"`{name}` is a built-in code task. Give yours another name.")

    def type_names(self) -> list[str]:
        return [*built_in_types(), *self.authors_types()]

    def named_type(self, name: str) -> type[Rubric[Any]]:
        if name in built_in_types():
            return _built_in_type(name)
        if found := self.authors_types().get(name):
            return found
        if name in task_names(self.plugins):
            raise UserError(f"`{name}` is a code task. Write `type: code` and `function: {name}`.")
        hint = suggest(name, [*self.type_names(), *FAMILIES])
        raise UserError(f"There is no problem type `{name}`. {hint}")

    def type_of(self, problem: Problem) -> type[Rubric[Any]]:
        if problem.sealed:
            from grader.sealed.rubric import define

            key = msgspec.json.encode(problem.sealed)
            if key not in self._defined:
                self._defined[key] = define(problem)
            return self._defined[key]
        # An older release may hold an author's own type that is named like a family.
        is_defined = problem.definition or problem.type == CODE
        if not (is_defined and (defining := family(problem.type))):
            return self.named_type(problem.type)
        key = msgspec.json.encode([problem.type, problem.definition or problem.given])
        if key not in self._defined:
            self._defined[key] = defining.define(problem, self.plugins)
        return self._defined[key]

    def rubric(self, problem: Problem, conventions: Conventions) -> Rubric[Any]:
        """The latest is kept, so that fixed data is worked out once for a whole class."""
        recent, agreed = self._recent.get(problem.id), _agreed(conventions)
        if recent and recent[:2] == (problem, agreed):
            return recent[2]
        rubric_type = self.type_of(problem)
        try:
            given = givens.decode(problem.given, rubric_type.Given)
            rubric = rubric_type(given, self.asked(problem), conventions, problem.tolerance)
            if problem.text:
                rubric.n = rubric.n.as_in(problem.text)
            rubric.validate()
        except (msgspec.ValidationError, ValueError) as error:
            raise UserError(f"Problem `{problem.id}` is not valid: {error}.") from error
        self._recent[problem.id] = problem, agreed, rubric
        return rubric

    def asked(self, problem: Problem) -> tuple[str, ...]:
        rubric_type = self.type_of(problem)
        for name in problem.ask:
            if name not in rubric_type.declared:
                hint = suggest(name, rubric_type.declared)
                raise UserError(f"`{problem.type}` has no part `{name}`. {hint}")
        return problem.ask or rubric_type.default_ask

    def outline(self, problem: Problem) -> list[PartOutline]:
        rubric_type = self.type_of(problem)
        asked = [rubric_type.declared[name] for name in self.asked(problem)]
        if problem.parts:
            own = {name: part.points for name, part in problem.parts.items()}
            asked = [p if (w := own.get(p.name)) is None else replace(p, weight=w) for p in asked]
        scale = 1.0 if problem.points is None else problem.points / sum(p.weight for p in asked)
        return [
            PartOutline(
                *rubric_type.names_of(problem, p.name),
                p.name,
                p.summary,
                p.weight * scale,
                p.written,
                tuple((text, worth * scale) for text, worth in p.rubric_items),
            )
            for p in asked
        ]

    def answer_names(self, problems: Iterable[Problem]) -> list[str]:
        return [part.answer for problem in problems for part in self.outline(problem)]

    def points(self, problem: Problem) -> dict[str, float]:
        """The points of each part, by its id."""
        return {part.id: part.points for part in self.outline(problem)}


def load_catalog(plugins: Iterable[Path]) -> Catalog:
    catalog = Catalog({path.name: read_text(path, MEGABYTE) for path in plugins})
    catalog.check_plugins()
    return catalog
