"""What can be practised: topics, their exercises, and each exercise's skills."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import fields

from grader.errors import UserError
from grader.problems import CODE, Problem
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.loader import built_in_sets, load_spec
from grader.spec.model import Entry, Spec
from grader.wording import Wording, word

# The built-in sets that make up the course, in teaching order.
FAMILIES = ("least-squares", "projections", "subspaces", "definiteness")


@dataclass(frozen=True, eq=False)
class Exercise:
    """One problem of a spec, of which a learner meets many variants. Each part is a skill."""

    id: str  # TOPIC/PROBLEM
    entry: Entry
    spec: Spec

    @property
    def type(self) -> str:
        return self.entry.problem.type

    @property
    def is_drawn(self) -> bool:
        return self.entry.options is not None

    @cached_property
    def key(self) -> str:
        """Names the mathematics, so progress outlives a new id and is shared between specs."""
        options, problem = self.entry.options, self.entry.problem
        chosen: dict[str, Any] = {
            field.name: repr(getattr(options, field.name))
            for field in (fields(options) if options else ())
            if getattr(options, field.name) != field.default
        }
        if options is None:
            chosen = msgspec.to_builtins(problem.given)
        return f"{problem.type}:{fingerprint(chosen).hex()}"

    @property
    def turn(self) -> str:
        """Tells apart exercises that ask different parts about the same mathematics."""
        return f"{self.key}.{','.join(self.parts)}"

    @cached_property
    def parts(self) -> dict[str, str]:
        """A summary of each asked part, by its name."""
        catalog, problem = self.spec.catalog, self.entry.problem
        if problem.type == CODE:
            task, _ = catalog.task(problem)
            return {task.name: task.summary}
        declared = catalog.rubric_type(problem.type).declared
        return {name: declared[name].summary for name in catalog.asked(problem)}

    @cached_property
    def title(self) -> str:
        return self.entry.problem.title or self.word(self.variant("title")).title

    def skill(self, part: str) -> str:
        return f"{self.key}.{part}"

    def variant(self, seed: str) -> Problem:
        return Issuer(self.spec.catalog, self.spec.conventions, seed).variant(self.entry, "")

    def word(self, problem: Problem) -> Wording:
        return word(problem, self.spec.conventions, self.spec.catalog, self.spec.templates)


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    exercises: tuple[Exercise, ...]


def topic_of(name: str, spec: Spec, code: bool = True) -> Topic:
    """Every problem of the spec, pools included. Copies of one problem are one exercise."""
    distinct: dict[tuple[str, tuple[str, ...], str], Exercise] = {}
    for entry in spec.entries:
        problem = entry.problem
        if code or problem.type != CODE:
            exercise = Exercise(f"{name}/{problem.id}", entry, spec)
            distinct.setdefault((exercise.key, problem.ask, problem.text), exercise)
    if not distinct:
        raise UserError("This set holds only code tasks. Practise them with `grade quiz`.")
    return Topic(name, spec.conventions.title, tuple(distinct.values()))


def course() -> list[Topic]:
    sets = built_in_sets()
    return [topic_of(name, load_spec(sets[name]), code=False) for name in FAMILIES if name in sets]
