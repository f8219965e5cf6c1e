"""`type: code`: a code task as a problem of one part, which is answered by a function."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace

from grader import tasks
from grader.answers import Function
from grader.marking.rubric import Part, PartInfo, Rubric
from grader.model import givens
from grader.model.plugins import Plugins, defined_in, modules
from grader.model.problems import Problem
from grader.support.errors import Place, UserError, suggest
from grader.tasks import CodeTask, TaskOptions, Trial

if TYPE_CHECKING:
    from grader.model.document import Document

Keys = TaskOptions

_POINTS = 4.0


class TaskRubric(Rubric[TaskOptions]):
    task: ClassVar[CodeTask]
    Given = TaskOptions
    runs_code = True
    correctable = ("time_limit", "forbid", "boundary")

    @classmethod
    def names_of(cls, problem: Problem, part: str) -> tuple[str, str]:
        return problem.id, part

    @property
    def template(self) -> str:
        return f"tasks/{self.name}.md.j2"

    def template_names(self) -> dict[str, Any]:
        return {"options": self.given, "model": self._model, "signature": self._signature}

    def trial(self, seed: str) -> Trial:
        return Trial(self.task, self.given, seed, self.conventions.notation)

    def hints_block(self, part: str) -> str:
        return "hints"

    @property
    def _signature(self) -> str:
        return f"def {self.name}({', '.join(self.task.parameters)}):"

    @cached_property
    def _model(self) -> str:
        return self.task.model(self.given)

    def _function(self) -> Part:
        return Part(Function(self._signature), self._model)


def authors_tasks(plugins: Plugins) -> dict[str, CodeTask]:
    found = []
    for module in modules(plugins):
        found += [value for value in vars(module).values() if isinstance(value, CodeTask)]
        found += [task() for task in defined_in(module, CodeTask) if hasattr(task, "methods")]
    return {task.name: task for task in found}


def task_names(plugins: Plugins) -> list[str]:
    return list(dict.fromkeys([*tasks.NAMES, *authors_tasks(plugins)]))


def find_task(name: str, plugins: Plugins) -> CodeTask:
    if name in tasks.NAMES:
        return tasks.load(name)
    if found := authors_tasks(plugins).get(name):
        return found
    raise UserError(f"There is no code task `{name}`. {suggest(name, task_names(plugins))}")


def read(
    problem: Problem,
    written: Mapping[str, Any],
    document: "Document",
    place: Place,
    plugins: Plugins,
) -> tuple[Problem, None]:
    options = document.convert(written, TaskOptions, place)
    with document.blaming(*place, "function"):
        task = find_task(options.function, plugins)
    # Tried one key at a time, so that the error stands on the line of the key at fault.
    tried = TaskOptions(function=options.function)
    for key in sorted(written, key=lambda key: key != "function"):
        tried = replace(tried, **{key: getattr(options, key)})
        with document.blaming(*place, key):
            task.validate(tried)
    return replace(problem, given=givens.encode(options)), None


def define(problem: Problem, plugins: Plugins) -> type[TaskRubric]:
    task = find_task(str(problem.given.get("function")), plugins)
    members = {
        "__module__": task.__module__,
        "task": task,
        "name": task.name,
        "summary": task.summary,
        "wording": task.wording,
        "default_ask": (task.name,),
        "function": PartInfo(task.name, task.summary, _POINTS, (), TaskRubric._function),
    }
    return type(task.name, (TaskRubric,), members)
