"""Moodle's lists of participants, and its download of submissions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import DownloadedFile
from grader.platforms.importing import Importer, Scores
from grader.platforms.moodle import grades, handing
from grader.platforms.moodle.worksheet import has_groups, is_label, participant_number
from grader.platforms.platform import Platform
from grader.platforms.roster import Student, cells_of, role_of
from grader.platforms.uploads import Participant, Person, Upload, Worksheet
from grader.support.tables import Row, header_key

_NAME = re.compile(
    r"(?P<name>[^/]*?)(?:_(?P<number>\d+))?_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)"
)
_GIVE_WORKSHEET = "Give Moodle's grading worksheet with --worksheet."
_ANONYMOUS = Match(
    (),
    "Moodle hides whose it is. Reveal the students' identities, and download the worksheet again.",
    anonymous=True,
)
_OWN_HEADERS = ("identifier", "emailaddress", "emailadresse", "adressedecourriel")


class Moodle(Platform):
    name = "moodle"
    import_names = (grades.GRADEBOOK, grades.WORKSHEET)
    typed_pages = ("onlinetext.html",)
    feedback_advice = handing.ADVICE
    has_vague_headers = True
    reuses_sources = True

    def exports(self, headers: Sequence[str]) -> bool:
        return any(header_key(header) in _OWN_HEADERS for header in headers)

    def retitled(self, header: list[str], body: list[Row]) -> list[str]:
        """A German worksheet has its participants' labels under `ID`."""
        is_worksheet = body and all(
            is_label(row.cells[0]) and participant_number(row.cells[0]) for row in body
        )
        return ["Identifier", *header[1:]] if is_worksheet and len(header) > 2 else header

    def is_key(self, title: str) -> bool:
        return role_of(title) == "id"

    def claims(self, path: str) -> bool:
        return bool(_NAME.fullmatch(path))

    def uploads(self, files: Sequence[DownloadedFile], worksheet: Worksheet | None) -> list[Upload]:
        """The number in a name is a participant's or a group's, and never a student's id."""
        groups = _groups(worksheet)
        uploads: dict[tuple[str, str], Upload] = {}
        for file in files:
            if not (found := _NAME.fullmatch(file.path)):
                continue
            name, number = found["name"], found["number"] or ""
            if (number, name) not in uploads:
                upload = Upload(file.path.partition("/")[0], self.name, number, (Person(name),))
                if groups:
                    upload.key, rows = f"group {number}", groups.get(header_key(name), [])
                else:
                    row = worksheet.participants.get(number) if worksheet else None
                    rows = [row] if row else []
                if rows:
                    upload.time, upload.draft = rows[0].time, rows[0].status == "draft"
                if number:
                    upload.returns[""] = handing.folder(name, number)
                uploads[number, name] = upload
            uploads[number, name].files.append((found["file"], file))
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
        if groups := _groups(worksheet):
            names = (header_key(upload.people[0].name) for upload in uploads)
            return [_match_group(groups.get(name, []), directory) for name in names]
        # A worksheet may have been the roster. No other assignment has the same numbers.
        listed = {
            participant_number(cell): student
            for student in directory.students
            for cell in cells_of(student.columns, "participant")
            if not has_groups(student.columns)
        }
        return [_match(upload, directory, worksheet, listed.get(upload.key)) for upload in uploads]

    def importers(self, scores: Scores) -> Iterator[tuple[str, Importer]]:
        if scores.options.worksheet:
            yield grades.WORKSHEET, grades.fill_worksheet
        yield grades.GRADEBOOK, grades.fill_gradebook


def _groups(worksheet: Worksheet | None) -> dict[str, list[Participant]]:
    """By the name that is left of each in a file's name."""
    groups = defaultdict(list)
    for row in worksheet.participants.values() if worksheet else ():
        if row.group:
            groups[header_key(row.group)].append(row)
    return groups


def _match_group(rows: list[Participant], directory: Directory) -> Match:
    if not rows:
        return Match((), "The grading worksheet has no group of this name.", anonymous=True)
    if not any(row.person.name or row.person.ids for row in rows):
        return _ANONYMOUS
    match = directory.match_group([row.person for row in rows])
    if len({row.group for row in rows}) > 1:
        suspects = match.suspects.union(match.students)
        return Match((), "Two groups have names like this one.", suspects)
    return match


def _match(
    upload: Upload, directory: Directory, worksheet: Worksheet | None, listed: Student | None
) -> Match:
    name = upload.people[0].name
    namesakes, is_hidden = directory.called(name), is_label(name)
    row = worksheet.participants.get(upload.key) if worksheet else None
    if worksheet and not row:
        return Match((), "The grading worksheet does not list it.", namesakes, anonymous=is_hidden)
    if listed and (listed.id in namesakes or is_hidden or not (listed.name or namesakes)):
        return Match((listed.id,))
    if row is None:
        # A name that the roster lacks may be a group's.
        return directory.match_name(name, _GIVE_WORKSHEET)._replace(anonymous=not namesakes)
    if not (row.person.name or row.person.ids or namesakes):
        return _ANONYMOUS
    known = {header_key(text) for text in (row.person.name, row.word)}
    if row.person.name and header_key(name) not in known:
        return Match((), "The grading worksheet gives its number to someone else.", namesakes)
    return directory.match_person(row.person._replace(name=row.person.name or name))
