"""The zip with which Moodle hands each student their own folder."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.platforms.moodle.handing import folder_for
from grader.release.manifest import Enrolment
from grader.release.staging import Staging
from grader.support.archive import write_zip

FILE = "handout-moodle.zip"


def stage_handout_zip(students: Iterable[Enrolment], staging: Staging) -> bool:
    """Whether there is one, which takes a grading worksheet for a roster."""
    folders = [(name, each.files) for each in students if (name := folder_for(each.columns))]

    def members() -> Iterator[tuple[str, bytes]]:
        for folder, paths in folders:
            for path in paths:
                if path.startswith("students/"):
                    yield f"{folder}/{Path(path).name}", staging.latest(path).read_bytes()

    if folders:
        with (staging.folder / FILE).open("wb") as file:
            write_zip(file, members())
    return bool(folders)
