"""`type: question`: from a spec's keys to a problem, and from that to its type."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from grader.generators import base
from grader.model.plugins import Plugins
from grader.model.problems import Problem
from grader.questions import texts
from grader.questions.definition import Definition
from grader.questions.keys import QuestionKeys
from grader.questions.rubric import QuestionRubric, rubric_type
from grader.questions.source import QuestionSource
from grader.support.errors import Place, placing, suggest

if TYPE_CHECKING:
    from grader.model.document import Document

Keys = QuestionKeys


def read(
    problem: Problem,
    written: Mapping[str, Any],
    document: "Document",
    place: Place,
    plugins: Plugins,
) -> tuple[Problem, base.BaseOptions]:
    keys = document.convert(written, QuestionKeys, place)
    with document.blaming(*place):
        return spelt_out(problem, keys)


def define(problem: Problem, plugins: Plugins) -> type[QuestionRubric]:
    return rubric_type("question", QuestionSource.of(problem.definition), QuestionRubric)


def spelt_out(problem: Problem, keys: QuestionKeys) -> tuple[Problem, base.BaseOptions]:
    """The text goes into the definition too, as it may use private names."""
    source = QuestionSource(
        let=list(keys.let.items()),
        require=keys.require,
        text=problem.text,
        parts=list(keys.parts.items()),
        solution=keys.solution,
    )
    with_values = [name for name, part in Definition(source).parts.items() if part.key]
    shown: set[str] = set()
    has_notation = False
    with placing("give"):
        for name in set(keys.give) - keys.let.keys():
            raise ValueError(f"`{name}` is not under `let`. {suggest(name, keys.let)}")
    for place, text, is_on_sheet in _texts(source):
        known = [*keys.let] if is_on_sheet else [*keys.let, *with_values]
        with placing(*place):
            used, printed = texts.names_in(
                text, [*known, "steps"] if "solution" in place else known
            )
        shown |= printed if is_on_sheet else set()
        has_notation |= "n" in used and "n" not in known
    public = tuple(name for name in keys.let if name in shown or name in keys.give)
    unprinted = tuple(name for name in public if name not in shown)
    source = replace(source, public=public, unprinted=unprinted, has_notation=has_notation)
    problem = replace(problem, definition=source.plain(), text="", tolerance=keys.tolerance)
    problem = replace(problem, ask=keys.ask or tuple(keys.parts))
    return problem, base.BaseOptions(difficulty=keys.difficulty)


def _texts(source: QuestionSource) -> Iterator[tuple[Place, str, bool]]:
    """Each with its place, and whether it stands on the sheet."""
    yield ("text",), source.text, True
    yield ("solution",), source.solution, False
    for name, part in source.parts:
        yield ("parts", name, "ask"), part.ask, True
        yield ("parts", name, "solution"), part.solution, False
        for index, hint in enumerate(part.hints):
            yield ("parts", name, "hints", index), hint, False
        for mistake, keys in part.mistakes.items():
            yield ("parts", name, "mistakes", mistake, "say"), keys.say, False
