"""`release.json`: the instructor's private record of what was issued to whom."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import asdict, replace

from grader.catalog import Catalog
from grader.model.problems import Conventions, Problem, ProblemSet
from grader.model.stamp import DIGITS, Stamp
from grader.platforms.roster import Student
from grader.spec.quiz import QuizRules
from grader.support.assets import NO_ASSETS, Assets
from grader.support.errors import UserError
from grader.support.files import MEGABYTE, read_bytes

FILE = "release.json"
FORMAT = 1
_MOST_BYTES = 2048 * MEGABYTE

# A student's givens by problem id; None where they are the problem's own fixed ones.
Variants = dict[str, dict[str, Any] | None]
_read_variants = msgspec.json.Decoder(Variants).decode


class Recipe(Struct, frozen=True):
    """How a problem was first issued. It outlives a dropped problem, which may come back."""

    problem: Problem
    options: dict[str, Any] | None
    pool: tuple[str, ...]  # the problems among which it may or may not be picked
    pick: int


class Enrolment(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    columns: dict[str, str]
    encoded_variants: Raw = msgspec.field(name="variants")  # decoded one student at a time
    inputs: str = msgspec.field(default="", name="stamp")  # a digest of what made the files
    files: dict[str, str] = {}  # digests, by path in the release

    @property
    def variants(self) -> Variants:
        return _read_variants(self.encoded_variants)


class Amendment(Struct, frozen=True):
    when: str
    changes: tuple[str, ...]


class Plan(Struct, frozen=True, kw_only=True):
    """The spec as it now stands for this release."""

    conventions: Conventions
    problems: tuple[Problem, ...]
    quiz: QuizRules
    plugins: dict[str, str]
    assets: Assets = NO_ASSETS

    def problem_set(self, student: Enrolment) -> ProblemSet:
        variants = student.variants
        problems = tuple(
            problem if (given := variants[problem.id]) is None else replace(problem, given=given)
            for problem in self.problems
            if problem.id in variants
        )
        return ProblemSet(
            **asdict(self.conventions), student=student.id, name=student.name, problems=problems
        )


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    secret: str
    seed: str | None = None  # as it was given; the secret mixes the set into it
    plan: Plan
    recipes: dict[str, Recipe]
    formats: tuple[str, ...]
    class_files: tuple[str, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    students: list[Enrolment]

    def stamp(self, student: str) -> Stamp:
        """Made of what no amendment changes."""
        release = "\0".join(["stamp", self.secret, *sorted(self.recipes)])
        digests = (hashlib.sha256(text.encode()) for text in (release, f"{student}\n{release}"))
        return Stamp(*(each.hexdigest()[:DIGITS] for each in digests))


class _Version(Struct):
    format: int


def read_manifest(path: Path) -> Manifest:
    data = read_bytes(path, _MOST_BYTES)
    try:
        if (version := msgspec.json.decode(data, type=_Version).format) != FORMAT:
            raise UserError(f"{path} has format {version}, which needs a newer Orthograde.")
        return msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from error


class _ProblemSets(Mapping[str, ProblemSet]):
    def __init__(self, manifest: Manifest) -> None:
        self._plan = manifest.plan
        self._students = {student.id: student for student in manifest.students}

    def __getitem__(self, student: str) -> ProblemSet:
        return self._plan.problem_set(self._students[student])

    def __contains__(self, student: object) -> bool:
        return student in self._students

    def __iter__(self) -> Iterator[str]:
        return iter(self._students)

    def __len__(self) -> int:
        return len(self._students)


class Release:
    """A release, for reading. `students` is in roster order, and its problems hold every key."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.secret, self.quiz = manifest.secret, manifest.plan.quiz
        self.conventions, self.problems = manifest.plan.conventions, manifest.plan.problems
        self.recipes = manifest.recipes
        self.catalog = Catalog(manifest.plan.plugins, manifest.plan.assets)
        self.students: Mapping[str, ProblemSet] = _ProblemSets(manifest)
        self.names = {student.id: student.name for student in manifest.students}
        self.columns = {student.id: student.columns for student in manifest.students}
        self.cases_seed = hashlib.sha256(f"cases\0{manifest.secret}".encode()).hexdigest()

    def stamp(self, student: str) -> Stamp:
        return self.manifest.stamp(student)

    def holder(self, stamp: Stamp) -> str | None:
        """The student whose starter bears it."""
        return self._holders.get(stamp)

    @cached_property
    def _holders(self) -> dict[Stamp, str]:
        return {self.stamp(student): student for student in self.names}

    def roster(self) -> list[Student]:
        return [Student(id, name, self.columns[id]) for id, name in self.names.items()]

    @classmethod
    def load(cls, folder: Path) -> "Release":
        path = folder if folder.name == FILE else folder / FILE
        if not path.is_file():
            raise UserError(f"{folder} is not a release: it has no {FILE}. See `grade generate`.")
        return cls(read_manifest(path))
