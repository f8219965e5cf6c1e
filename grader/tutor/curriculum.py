"""What can be practised: topics, their exercises, and each exercise's skills."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec.structs import fields, replace

from grader.model.problems import Problem
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.loader import built_in_sets, load_spec
from grader.spec.model import Spec, SpecEntry
from grader.support.errors import UserError
from grader.wording import Wording, word

# The built-in sets that make up the course, in teaching order.
COURSE = (
    *("least-squares", "derivations", "projections", "subspaces"),
    *("orthogonality", "definiteness", "eigenvalues", "models"),
)


@dataclass(frozen=True, eq=False)
class Exercise:
    """One problem of a spec, of which a learner meets many variants. Each part is a skill."""

    id: str  # TOPIC/PROBLEM
    entry: SpecEntry
    spec: Spec
    peers: "list[Exercise]" = field(default_factory=list, repr=False)  # its whole topic

    @property
    def type(self) -> str:
        return self.entry.problem.type

    @property
    def subject(self) -> str:
        """Within which a mistake's name means one thing: a type, or one question."""
        return self.key if self.entry.problem.definition else self.type

    @property
    def is_drawn(self) -> bool:
        return self.entry.options is not None

    @cached_property
    def key(self) -> str:
        """Names the mathematics, so progress outlives a new id and is shared between specs."""
        options, problem = self.entry.options, self.entry.problem
        chosen: dict[str, Any] = {
            option.name: repr(getattr(options, option.name))
            for option in (fields(options) if options else ())
            if getattr(options, option.name) != option.default
        }
        if options is None:
            chosen = problem.given
        named = {"data": chosen, "text": problem.text}
        if problem.definition:
            named["definition"] = problem.definition
        return f"{problem.type}:{fingerprint(named).hex()}"

    @property
    def turn(self) -> str:
        """Tells apart exercises that ask different parts about the same mathematics."""
        return f"{self.key}.{','.join(self.parts)}"

    @cached_property
    def parts(self) -> dict[str, str]:
        """A summary of each part that the tutor can mark, by its name."""
        outline = self.spec.catalog.outline(self.entry.problem)
        return {part.name: part.summary for part in outline if not part.written}

    @cached_property
    def _heading(self) -> str:
        return self.entry.problem.title or self.word(self.variant("title")).title

    @cached_property
    def title(self) -> str:
        """For menus, so no two in a topic are alike."""
        others = (peer for peer in self.peers if peer is not self and peer.type == self.type)
        is_shared = any(peer._heading == self._heading for peer in others)
        return f"{self._heading} ({self.entry.problem.id})" if is_shared else self._heading

    def with_drawn_data(self) -> "Exercise":
        """The same questions about random data, in place of an author's own."""
        problem = replace(self.entry.problem, given={}, title="", text="", tolerance=None)
        options = self.spec.catalog.type_of(problem).Options()
        return Exercise(self.id, SpecEntry(problem, options), self.spec)

    def skill(self, part: str) -> str:
        return f"{self.key}.{part}"

    def variant(self, seed: str) -> Problem:
        return Issuer(self.spec.catalog, self.spec.conventions, seed).variant(self.entry, "")

    def word(self, problem: Problem) -> Wording:
        return word(problem, self.spec.conventions, self.spec.catalog)


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    exercises: tuple[Exercise, ...]


def topic_of(name: str, spec: Spec, code: bool = True) -> Topic:
    """Every problem that can be set alone, pools included. Copies of one are one exercise."""
    distinct: dict[str, Exercise] = {}
    peers: list[Exercise] = []
    for entry in spec.entries:
        problem = entry.problem
        if entry.stands_alone and (code or not spec.catalog.type_of(problem).runs_code):
            exercise = Exercise(f"{name}/{problem.id}", entry, spec, peers)
            distinct.setdefault(exercise.turn, exercise)
    if not distinct:
        raise UserError("This set holds only code tasks. Practise them with `grade quiz`.")
    peers += distinct.values()
    return Topic(name, spec.conventions.title, tuple(peers))


def course() -> list[Topic]:
    sets = built_in_sets()
    return [topic_of(name, load_spec(sets[name]), code=False) for name in COURSE]
