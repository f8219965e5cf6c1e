"""Finds problem types and code tasks: built in, in an author's files, or installed."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from grader import tasks
from grader.model.problems import CODE, Conventions, Problem
from grader.support.errors import PLUGIN_PREFIX, UserError, plugin_fault, suggest
from grader.support.files import MEGABYTE, read_text
from grader.tasks import CodeTask, TaskOptions

if TYPE_CHECKING:
    from grader.marking.rubric import Rubric

ENTRY_POINTS = "orthograde.plugins"
POINTS_FOR_A_TASK = 4.0

T = TypeVar("T")


@cache
def built_in_types() -> list[str]:
    folder = Path(__file__).with_name("rubrics")
    return sorted(path.stem for path in folder.glob("[a-z]*.py"))


@cache
def _run_plugin(filename: str, source: str) -> ModuleType:
    import hashlib
    import linecache

    module = ModuleType(f"{PLUGIN_PREFIX}{hashlib.sha256(source.encode()).hexdigest()[:16]}")
    # A model answer is printed from its source, and a release keeps that source but no file.
    module.__file__ = origin = f"{module.__name__}/{filename}"
    linecache.cache[origin] = (len(source), None, source.splitlines(keepends=True), origin)
    sys.modules[module.__name__] = module  # where msgspec and dataclasses look up annotations
    try:
        exec(compile(source, origin, "exec"), vars(module))
    except Exception as error:
        raise UserError(plugin_fault(error) or f"{filename}: {error}") from error
    return module


@cache
def _installed_plugins() -> list[ModuleType]:
    from importlib.metadata import entry_points

    return [entry.load() for entry in entry_points(group=ENTRY_POINTS)]


def _defined_in(module: ModuleType, parent: type[T]) -> list[type[T]]:
    return [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, parent)
        if value.__module__ == module.__name__
    ]


def _types_in(module: ModuleType) -> dict[str, "type[Rubric[Any]]"]:
    from grader.marking.rubric import Rubric

    return {found.name: found for found in _defined_in(module, Rubric) if "name" in vars(found)}


@cache
def _built_in_type(name: str) -> "type[Rubric[Any]]":
    return _types_in(import_module(f"grader.rubrics.{name}"))[name]


class Catalog:
    """`plugins` maps the names of an author's Python files to their source, which is trusted."""

    def __init__(self, plugins: Mapping[str, str] | None = None) -> None:
        self.plugins = dict(plugins or {})
        self._recent: dict[str, tuple[Problem, Conventions, Rubric[Any]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Catalog, (self.plugins,)

    def _extra_modules(self) -> Iterator[ModuleType]:
        yield from (_run_plugin(name, source) for name, source in self.plugins.items())
        yield from _installed_plugins()

    def extra_types(self) -> dict[str, "type[Rubric[Any]]"]:
        return {
            name: rubric
            for module in self._extra_modules()
            for name, rubric in _types_in(module).items()
        }

    def extra_tasks(self) -> dict[str, CodeTask]:
        found = []
        for module in self._extra_modules():
            found += [value for value in vars(module).values() if isinstance(value, CodeTask)]
            found += [task() for task in _defined_in(module, CodeTask) if hasattr(task, "methods")]
        return {task.name: task for task in found}

    def check_plugins(self) -> None:
        """Refuse a plugin that fails to load, lacks a declaration or takes a built-in name."""
        if not self.plugins:
            return
        for name, rubric in self.extra_types().items():
            if name in (*built_in_types(), CODE):
                raise UserError(f"`{name}` is a built-in type. Give yours another `name`.")
            for needed in ("summary", "Options", "Given", "draw", "default_ask"):
                if not hasattr(rubric, needed):
                    raise UserError(f"The type `{name}` must declare `{needed}`.")
        for name in self.extra_tasks():
            if name in tasks.NAMES:
                raise UserError(f"`{name}` is a built-in code task. Give yours another name.")

    def type_names(self) -> list[str]:
        return [*built_in_types(), *self.extra_types()]

    def task_names(self) -> list[str]:
        return list(dict.fromkeys([*tasks.NAMES, *self.extra_tasks()]))

    def rubric_type(self, name: str) -> "type[Rubric[Any]]":
        if name in built_in_types():
            return _built_in_type(name)
        if found := self.extra_types().get(name):
            return found
        if name in self.task_names():
            raise UserError(f"`{name}` is a code task. Write `type: code` and `function: {name}`.")
        hint = suggest(name, [*self.type_names(), CODE])
        raise UserError(f"There is no problem type `{name}`. {hint}")

    def code_task(self, name: str) -> CodeTask:
        if name in tasks.NAMES:
            return tasks.load(name)
        if found := self.extra_tasks().get(name):
            return found
        raise UserError(f"There is no code task `{name}`. {suggest(name, self.task_names())}")

    def rubric(self, problem: Problem, conventions: Conventions) -> "Rubric[Any]":
        """The judge and then the wording ask for the same one, so the latest is kept."""
        from grader.model import givens

        recent = self._recent.get(problem.id)
        if recent and recent[0] is problem and recent[1] is conventions:
            return recent[2]
        rubric_type = self.rubric_type(problem.type)
        try:
            given = givens.decode(problem.given, rubric_type.Given)
            rubric = rubric_type(given, self.asked(problem), conventions, problem.tolerance)
            rubric.validate()
        except (msgspec.ValidationError, ValueError) as error:
            raise UserError(f"Problem `{problem.id}` is not valid: {error}.") from error
        self._recent[problem.id] = problem, conventions, rubric
        return rubric

    def task(self, problem: Problem) -> tuple[CodeTask, TaskOptions]:
        try:
            options = msgspec.convert(problem.given, TaskOptions)
        except msgspec.ValidationError as error:
            raise UserError(f"Problem `{problem.id}` is not valid: {error}.") from error
        return self.code_task(options.function), options

    def asked(self, problem: Problem) -> tuple[str, ...]:
        rubric_type = self.rubric_type(problem.type)
        for name in problem.ask:
            if name not in rubric_type.declared:
                hint = suggest(name, rubric_type.declared)
                raise UserError(f"`{problem.type}` has no part `{name}`. {hint}")
        return problem.ask or rubric_type.default_ask

    def answer_names(self, problems: Iterable[Problem]) -> list[str]:
        """The names that a student defines: each part's, and each task's function."""
        return [
            name
            for problem in problems
            for name in (
                [problem.given["function"]] if problem.type == CODE else self.points(problem)
            )
        ]

    def points(self, problem: Problem) -> dict[str, float]:
        """The points of each part, by its id."""
        if problem.type == CODE:
            return {problem.id: POINTS_FOR_A_TASK if problem.points is None else problem.points}
        declared = self.rubric_type(problem.type).declared
        weights = {problem.part_id(name): declared[name].weight for name in self.asked(problem)}
        scale = 1.0 if problem.points is None else problem.points / sum(weights.values())
        return {part_id: weight * scale for part_id, weight in weights.items()}


def load_catalog(plugins: Iterable[Path]) -> Catalog:
    catalog = Catalog({path.name: read_text(path, MEGABYTE) for path in plugins})
    catalog.check_plugins()
    return catalog
