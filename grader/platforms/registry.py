"""The platforms that are known."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from grader.platforms.blackboard import Blackboard
from grader.platforms.brightspace import Brightspace
from grader.platforms.canvas.platform import Canvas
from grader.platforms.directory import Directory
from grader.platforms.gradescope.platform import Gradescope
from grader.platforms.importing import GradebookOptions, ImportFile, ScoreLine, Scores
from grader.platforms.moodle.platform import Moodle
from grader.platforms.platform import Platform
from grader.platforms.roster import Student
from grader.support.errors import UserError

_ALL = (
    Canvas(),
    Moodle(),
    Blackboard(),
    Brightspace(),
    Gradescope(),
)
PLATFORMS: Mapping[str, Platform] = {platform.name: platform for platform in _ALL}
IMPORT_NAMES = tuple(name for platform in _ALL for name in platform.import_names)

_BY_HEADERS = sorted(_ALL, key=lambda platform: platform.has_vague_headers)
_BY_FILE_NAMES = sorted(_ALL, key=lambda platform: platform.has_vague_file_names)


@lru_cache(maxsize=64)
def exporter_of(headers: tuple[str, ...]) -> Platform | None:
    return next((platform for platform in _BY_HEADERS if platform.exports(headers)), None)


def claimant_of(path: str) -> Platform | None:
    return next((platform for platform in _BY_FILE_NAMES if platform.claims(path)), None)


def directory_of(students: Sequence[Student]) -> Directory:
    private_ids = {
        student.id: found
        for student in students
        if (platform := exporter_of(tuple(student.columns)))
        if (found := platform.private_id(student.columns))
    }
    return Directory(students, private_ids)


def import_files(
    lines: Sequence[ScoreLine], title: str, options: GradebookOptions
) -> Iterator[ImportFile]:
    """For the platforms that the roster and the download came from, or else for all."""
    # The latest roster's students come first. Those who have left keep an older one's points.
    exported = (line.columns for line in lines if exporter_of(tuple(line.columns)))
    row = next(exported, lines[0].columns if lines else {})
    roster = exporter_of(tuple(row))
    scores = Scores(lines, title, options, row, roster.name if roster else None)
    origins = (scores.roster, options.platform, Moodle.name if options.worksheet else None)
    known = [platform for platform in _ALL if platform.name in origins and platform.import_names]
    for platform in known or _ALL:
        for name, fill in platform.importers(scores):
            file = ImportFile(name)
            try:
                fill(file, scores)
            except UserError as error:
                file = ImportFile(name, trouble=[f"Not written. {error}"])
            if not known:  # nobody may want this file
                file.advice, file.trouble = file.advice + file.trouble, []
            yield file
