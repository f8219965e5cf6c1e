"""Writes one student's files."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from grader.catalog import Catalog
from grader.model.problems import ProblemSet
from grader.model.stamp import Stamp
from grader.platforms.roster import folder_name
from grader.release.sheets import Style, student_files
from grader.support.files import MEGABYTE

_WORTH_SHARING = MEGABYTE


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


class Handouts:
    def __init__(self, catalog: Catalog, style: Style, folder: Path) -> None:
        self.catalog, self.style, self.folder = catalog, style, folder
        self._shared: dict[bytes, tuple[Path, str]] = {}  # the first copy, and its digest

    def write(self, job: tuple[ProblemSet, Stamp]) -> tuple[str, dict[str, str]]:
        """The student's id, and the digest of each file by its path in the release."""
        problem_set, stamp = job
        assert problem_set.student is not None
        own = folder_name(problem_set.student)
        for side in ("students", "solutions"):
            (self.folder / side / own).mkdir(parents=True, exist_ok=True)
        digests = {}
        for name, data in student_files(problem_set, self.catalog, self.style, stamp).items():
            side, _, rest = name.partition("/")
            path = f"{side}/{own}/{rest}"
            digests[path] = self._store(self.folder / path, data)
        return problem_set.student, digests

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
