"""Draws the problems that have expressions, which may use earlier problems' data."""

from collections.abc import Callable, Mapping
from typing import Any

from grader.answers import is_numeric
from grader.catalog import Catalog
from grader.expressions import Draws
from grader.generators import base
from grader.marking.rubric import Rubric
from grader.model.numerals import Numerals
from grader.model.problems import Problem
from grader.questions.definition import Definition
from grader.questions.derived import Derivation
from grader.questions.frozen import freeze, thaw
from grader.questions.rubric import QuestionRubric
from grader.questions.source import QuestionSource
from grader.questions.texts import mentioned
from grader.spec.model import SpecEntry
from grader.support.errors import Misplaced, suggest


class Sampler:
    def __init__(self, problem: Problem, catalog: Catalog) -> None:
        rubric_type = catalog.type_of(problem)
        self._recipe: Definition | Derivation = (
            rubric_type.definition
            if issubclass(rubric_type, QuestionRubric)
            else Derivation(QuestionSource.of(problem.definition), rubric_type)
        )
        self._borrowed = self._recipe.lets.borrowed
        self.is_random = self._recipe.lets.is_random

    def stands_alone(self, problem: Problem) -> bool:
        if isinstance(self._recipe, Definition):
            return not any(self._recipe.unseen(self._borrowed.keys()))
        used = mentioned(problem.text, *(part.ask for part in problem.parts.values()))
        return not problem.text or "statement" in used or self._recipe.borrowing() <= used

    def sources(self, earlier: Mapping[str, SpecEntry | None]) -> tuple[SpecEntry, ...]:
        """`earlier` has None for a problem that not every student gets. Raises Misplaced."""
        found = {}
        for name, place in self._borrowed.items():
            id = name.partition(".")[0]
            if id not in earlier:
                advice = suggest(id, earlier) if earlier else ""
                raise Misplaced(place, f"there is no problem `{id}` above. {advice}".strip())
            if (entry := earlier[id]) is None:
                raise Misplaced(place, f"`{id}` is in a pool, so not every student has its data.")
            found[id] = entry
        return tuple(found.values())

    def drawing(
        self, entry: SpecEntry, sources: Mapping[str, Rubric[Any]]
    ) -> Callable[[base.Draw], base.BaseGiven]:
        borrowed = {}
        for name, place in self._borrowed.items():
            id, _, own = name.partition(".")
            with entry.blaming():
                data = _data_of(sources[id], own)
                if own not in data:
                    raise Misplaced(place, f"`{id}` has no `{own}`. {suggest(own, data)}")
            borrowed[name] = data[own]

        def draw(request: base.Draw) -> base.BaseGiven:
            assert entry.options is not None
            with entry.blaming():
                return self._recipe.draw(Draws(request, entry.options.difficulty), borrowed)

        return draw


def try_out(rubric: Rubric[Any]) -> None:
    """Raises Misplaced for a fault that only a variant's values show."""
    parts = rubric.parts
    if isinstance(rubric, QuestionRubric):
        for name in parts:
            rubric.prompt(name, Numerals())
            rubric.hints(name, Numerals())
        rubric.statement(Numerals())
        rubric.solution(Numerals(digits=6))


def _data_of(rubric: Rubric[Any], wanted: str) -> dict[str, Any]:
    """A variant's givens, and its keys if need be. A basis is a matrix of columns."""
    if isinstance(rubric, QuestionRubric):
        return rubric.values
    fields = {name: getattr(rubric.given, name) for name in rubric.given.__struct_fields__}
    data = {name: value for name, value in fields.items() if is_numeric(value)}
    for name, part in rubric.parts.items() if wanted not in data else ():
        is_basis = part.kind.layout.control == "vectors" and part.key is not None
        data.setdefault(name, part.key.T if is_basis else part.key)
    return {name: thaw(freeze(value)) if name == wanted else value for name, value in data.items()}
