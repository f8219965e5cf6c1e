"""Writes one student's files."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.model.problems import ProblemSet
from grader.platforms.roster import folder_name
from grader.release.manifest import Enrolment, Manifest
from grader.release.sheets import Style, student_files
from grader.release.staging import Staging
from grader.support.files import MEGABYTE

_WORTH_SHARING = MEGABYTE

# With the digest of each new file by its path in the release, unless the old ones still hold.
Written = tuple[Enrolment, dict[str, str] | None]


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


class Handouts:
    def __init__(
        self, manifest: Manifest, catalog: Catalog, style: Style, staging: Staging
    ) -> None:
        self.manifest, self.catalog, self.style = manifest, catalog, style
        self.release, self.folder = staging.release, staging.folder
        assets = catalog.assets
        supplied = (*assets.templates.values(), *assets.figures.values(), *assets.files.values())
        looks = [*map(digest, supplied), *assets.files]
        self._inputs = msgspec.json.encode(
            [style.formats, style.paper, style.exam, looks, manifest.plan.plugins]
        )
        self._shared: dict[bytes, tuple[Path, str]] = {}  # the first copy, and its digest

    def update(self, student: Enrolment) -> Written:
        problem_set = self.manifest.plan.problem_set(student)
        inputs = digest(self._inputs + msgspec.json.encode(problem_set))
        if inputs == student.inputs and all((self.release / f).exists() for f in student.files):
            return student, None
        return replace(student, inputs=inputs), self.write(student.id, problem_set)

    def write(self, student: str, problem_set: ProblemSet) -> dict[str, str]:
        own, stamp = folder_name(student), self.manifest.stamp(student)
        for side in ("students", "solutions"):
            (self.folder / side / own).mkdir(parents=True, exist_ok=True)
        digests = {}
        for name, data in student_files(problem_set, self.catalog, self.style, stamp).items():
            side, _, rest = name.partition("/")
            path = f"{side}/{own}/{rest}"
            digests[path] = self._store(self.folder / path, data)
        return digests

    def _store(self, path: Path, data: bytes) -> str:
        """Large data that everyone gets takes room once, where the disk allows links."""
        if first := self._shared.get(data) if len(data) > _WORTH_SHARING else None:
            with suppress(OSError):
                os.link(first[0], path)
                return first[1]
        path.write_bytes(data)
        written = digest(data)
        if data in self.catalog.assets.files.values():
            self._shared[data] = path, written
        return written
