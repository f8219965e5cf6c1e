"""Moodle's lists of participants, and its download of submissions."""

import re
from collections.abc import Iterator, Sequence

from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import DownloadedFile
from grader.platforms.importing import Importer, Scores
from grader.platforms.moodle import grades
from grader.platforms.moodle.worksheet import IDENTIFIER
from grader.platforms.platform import Platform
from grader.platforms.roster import cells_of, role_of
from grader.platforms.uploads import Person, Upload, Worksheet
from grader.support.tables import header_key

_NAME = re.compile(
    r"(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)"
)
_OWN_HEADERS = ("identifier", "emailaddress", "emailadresse", "adressedecourriel")


class Moodle(Platform):
    name = "moodle"
    import_names = (grades.GRADEBOOK, grades.WORKSHEET)
    typed_pages = ("onlinetext.html",)
    has_vague_headers = True
    reuses_sources = True

    def exports(self, headers: Sequence[str]) -> bool:
        return any(header_key(header) in _OWN_HEADERS for header in headers)

    def is_key(self, title: str) -> bool:
        return role_of(title) == "id"

    def claims(self, path: str) -> bool:
        return bool(_NAME.fullmatch(path))

    def uploads(self, files: Sequence[DownloadedFile], worksheet: Worksheet | None) -> list[Upload]:
        uploads: dict[tuple[str, str], Upload] = {}
        for file in files:
            if found := _NAME.fullmatch(file.path):
                name, number = found["name"], found["number"]
                row = worksheet.participants.get(number) if worksheet else None
                source, time = file.path.partition("/")[0], row.time if row else ""
                first = Upload(source, self.name, number, (Person(name),), time=time)
                uploads.setdefault((number, name), first).files.append((found["file"], file))
        for upload in uploads.values():
            upload.name_all_files()
        return list(uploads.values())

    def match(
        self,
        uploads: Sequence[Upload],
        directory: Directory,
        worksheet: Worksheet | None,
        is_minority: bool,
    ) -> list[Match]:
        # A worksheet may have been the roster. No other assignment has the same numbers.
        listed = {
            found[2]: student.id
            for student in directory.students
            for cell in cells_of(student.columns, "participant")
            if (found := IDENTIFIER.fullmatch(cell)) and " " in cell
        }
        return [_match(upload, directory, worksheet, listed.get(upload.key)) for upload in uploads]

    def importers(self, scores: Scores) -> Iterator[tuple[str, Importer]]:
        if scores.options.worksheet:
            yield grades.WORKSHEET, grades.fill_worksheet
        yield grades.GRADEBOOK, grades.fill_gradebook


def _match(
    upload: Upload, directory: Directory, worksheet: Worksheet | None, listed: str | None
) -> Match:
    """The number in the name is a participant's, which only the worksheet explains."""
    name = upload.people[0].name
    row = worksheet.participants.get(upload.key) if worksheet else None
    if worksheet and not row:
        return Match((), "The grading worksheet does not list it.", directory.called(name))
    if listed and listed in (directory.called(name) or {listed}):
        return Match((listed,))
    if row is None:
        return directory.match_name(name, "Give Moodle's grading worksheet with --worksheet.")
    known = {header_key(text) for text in (row.person.name, row.word)}
    if row.person.name and header_key(name) not in known:
        doubt = "The grading worksheet gives its number to someone else."
        return Match((), doubt, directory.called(name))
    return directory.match_person(row.person._replace(name=row.person.name or name))
