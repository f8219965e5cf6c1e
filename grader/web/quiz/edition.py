"""A release as it stands at one moment. An amendment makes a new one, and so new marks."""

import hashlib
import secrets
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.batch.version import grader_version
from grader.judge.scores import part_result
from grader.model.problems import Problem
from grader.model.result import Mark, PartResult
from grader.release import Release
from grader.spec.issuer import fingerprint
from grader.web.forms.problem import ProblemForm
from grader.web.quiz.decisions import DecisionFiles
from grader.web.quiz.store import StoredAttempt

_FORMS_KEPT = 4096


class ProblemMarks(Struct, frozen=True):
    parts: tuple[PartResult, ...]
    notes: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        return all(part.score is not None for part in self.parts)

    @property
    def judged(self) -> bool:
        """Whether all is known but what a person marks."""
        return all(part.status != "ungraded" for part in self.parts)

    @property
    def score(self) -> float:
        return round(sum(part.score or 0 for part in self.parts), 6)


def purpose_of(release: Release) -> str:
    return hashlib.sha256(f"quiz\0{release.secret}".encode()).hexdigest()


class Edition:
    def __init__(self, release: Release, folder: Path) -> None:
        self.release, self.rules, self.timing = release, release.quiz, release.quiz.timing()
        self.problem_set = lru_cache(None)(release.students.__getitem__)
        self.problems = lru_cache(None)(self._problems)
        self.form = lru_cache(_FORMS_KEPT)(self._form)
        self.points = {each.id: release.catalog.points(each) for each in release.problems}
        self.with_writing = {
            each.id
            for each in release.problems
            for part in release.catalog.outline(each)
            if part.written
        }
        self.decisions = DecisionFiles(folder, release)
        self._marks: dict[int, ProblemMarks] = {}
        tasks = [each for each in release.problems if release.catalog.type_of(each).runs_code]
        self.has_code = bool(tasks)
        info, catalog = release.conventions, release.catalog
        supplied = catalog.plugins, catalog.assets.files
        causes = tasks, info.notation, info.libraries, supplied, grader_version()
        version = hashlib.sha256(msgspec.json.encode(causes, order="sorted")).hexdigest()
        # Code that could not be run gets the second, which no later start will accept.
        self.versions = version, secrets.token_hex(16)

    @property
    def strangers(self) -> list[str]:
        """Ids under `extra_time` that are not on the roster: someone is missing their time."""
        return [id for id in self.rules.extra_time if id not in self.release.students]

    def _problems(self, student: str) -> dict[str, Problem]:
        return {problem.id: problem for problem in self.problem_set(student).problems}

    def _form(self, student: str, problem: str) -> ProblemForm:
        release = self.release
        return ProblemForm(self.problems(student)[problem], release.conventions, release.catalog)

    def variants(self, student: str) -> dict[str, str]:
        """Digests of the student's random givens, which no amendment changes."""
        recipes = self.release.recipes
        return {
            id: fingerprint(problem.given).hex()
            for id, problem in self.problems(student).items()
            if recipes[id].options is not None
        }

    def attempts_left(self, attempts: Sequence[StoredAttempt]) -> int:
        """A draft handed in at the end uses none, in case the sitting is reopened."""
        return max(self.rules.attempts - sum(not each.automatic for each in attempts), 0)

    def all_parts(self, problem: Problem, mark: Mark) -> ProblemMarks:
        points = self.points[problem.id]
        return ProblemMarks(tuple(part_result(id, problem, points[id], mark) for id in points))

    def marks(self, attempt: StoredAttempt) -> ProblemMarks | None:
        """None while code waits to be run. Other marks are never stored, so are never stale."""
        if attempt.id not in self._marks:
            if attempt.version is None:
                form = self.form(attempt.student, attempt.problem)
                self._marks[attempt.id] = ProblemMarks(tuple(form.mark(attempt.answers)))
            elif attempt.result and attempt.version in self.versions:
                self._marks[attempt.id] = msgspec.json.decode(attempt.result, type=ProblemMarks)
        return self._marks.get(attempt.id)
