"""Writes one student's files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.model.problems import Problem, ProblemSet
from grader.platforms.roster import folder_name
from grader.release.sheets import Style, student_files


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def without_keys(problem_set: ProblemSet, catalog: Catalog) -> ProblemSet:
    def public(problem: Problem) -> Problem:
        private = catalog.type_of(problem).Given.private
        given = {key: value for key, value in problem.given.items() if key not in private}
        # An author's template may hold comments that were never meant to be seen.
        return replace(problem, given=given, text="")

    return replace(problem_set, problems=tuple(map(public, problem_set.problems)))


@dataclass(frozen=True)
class Handouts:
    catalog: Catalog
    style: Style
    folder: Path

    def write(self, problem_set: ProblemSet) -> tuple[str, dict[str, str]]:
        """The student's id, and the digest of each file by its path in the release."""
        assert problem_set.student is not None
        files = student_files(problem_set, self.catalog, self.style) | {
            "students/problems.json": msgspec.json.encode(without_keys(problem_set, self.catalog)),
            "solutions/problems.json": msgspec.json.encode(replace(problem_set, self_check="full")),
        }
        digests = {}
        for name, data in files.items():
            side, _, rest = name.partition("/")
            path = f"{side}/{folder_name(problem_set.student)}/{rest}"
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(data)
            digests[path] = digest(data)
        return problem_set.student, digests
