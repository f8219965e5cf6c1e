"""A validated spec."""

from dataclasses import dataclass
from typing import Literal

from grader.catalog import Catalog
from grader.generators import base
from grader.model.problems import Conventions, Problem
from grader.spec.quiz import QuizRules


@dataclass(frozen=True)
class SpecEntry:
    """One problem of a spec. With `options` its givens are drawn; without, they are fixed."""

    problem: Problem
    options: base.BaseOptions | None = None
    where: str = "spec"  # the file and line, for errors


Entry = SpecEntry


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
