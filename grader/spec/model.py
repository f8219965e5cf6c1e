"""A validated spec."""

import hashlib
import pickle
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from grader.catalog import Catalog
from grader.generators import base
from grader.model import givens
from grader.model.problems import Conventions, Problem
from grader.spec.quiz import QuizRules
from grader.support.errors import Place, UserError

if TYPE_CHECKING:
    from grader.model.document import Document


@dataclass(frozen=True)
class SpecEntry:
    """One problem of a spec. With `options` its givens are drawn; without, they are fixed."""

    problem: Problem
    options: base.BaseOptions | None = None
    origin: "tuple[Document, Place] | None" = field(default=None, compare=False, repr=False)
    sources: "tuple[SpecEntry, ...]" = ()  # the earlier problems whose data it uses
    stands_alone: bool = True  # it shows all that it borrows, so it can be set without those
    borrowers: "list[SpecEntry]" = field(default_factory=list, compare=False, repr=False)

    def blaming(self, *errors: type[Exception]) -> AbstractContextManager[None]:
        """Give an error in the block its line in the spec: any of a user's, or just these."""
        if self.origin is None:
            return nullcontext()
        document, place = self.origin
        return document.blaming(*place, errors=errors or (UserError, ValueError))


@dataclass(frozen=True)
class Pool:
    """Each student gets `pick` of the entries. An ordinary problem is a pool of one."""

    entries: tuple[SpecEntry, ...]
    pick: int = 1


@dataclass(frozen=True)
class Spec:
    conventions: Conventions
    pools: tuple[Pool, ...]
    catalog: Catalog
    quiz: QuizRules
    paper: Literal["a4", "letter"]
    exam: bool

    @property
    def entries(self) -> list[SpecEntry]:
        return [entry for pool in self.pools for entry in pool.entries]

    def __reduce__(self) -> tuple[Any, ...]:
        others = {name: value for name, value in vars(self).items() if name != "catalog"}
        return _restored, (self.catalog, pickle.dumps(others))

    def processes(self, wanted: int) -> int:
        """One, if it cannot be sent to others: a plugin's options may be made in a function."""
        if wanted > 1:
            try:
                pickle.dumps(self)
            except (pickle.PicklingError, AttributeError):
                return 1
        return wanted

    def salted(self, seed: str) -> str:
        """A secret for this set alone, so that two sets with one seed share no numbers or cases."""
        problems = [
            (entry.problem, givens.encode(entry.options) if entry.options else None)
            for entry in self.entries
        ]
        heading = (self.conventions.title, self.conventions.course, self.conventions.due)
        return hashlib.sha256(msgspec.json.encode([seed, heading, problems])).hexdigest()[:32]


def _restored(catalog: Catalog, others: bytes) -> Spec:
    catalog.check_plugins()  # their classes must exist before their options are read
    return Spec(catalog=catalog, **pickle.loads(others))
