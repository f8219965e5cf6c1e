"""Canvas's gradebook export, and its download of submissions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from grader.platforms.canvas import grades
from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import DownloadedFile
from grader.platforms.importing import Importer, Scores
from grader.platforms.platform import Platform
from grader.platforms.roster import IDENTIFYING, cells_of, name_in, role_of
from grader.platforms.uploads import Person, Upload, Worksheet
from grader.support.tables import Row, header_key

# What Canvas adds to a file name that the student has used before.
REUSED = re.compile(r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.[\w.]+$)")

_NAME = re.compile(
    r"(?:(?P<name>[^/]*?)_)??(?:(?P<late>LATE|late)_)?(?P<user>anon_[0-9A-Za-z]{5}|\d+)_"
    r"(?:(?P<upload>\d{1,18})_(?P<file>[^/]+)|(?P<page>(?:text|link)\.html))"
)


class Canvas(Platform):
    name = grades.PLATFORM
    import_names = ("import-canvas.csv",)
    typed_pages = ("text.html",)
    feedback_advice = "On the assignment's page in Canvas: Re-Upload Submissions."
    returns_own_files = True
    has_vague_file_names = True

    def exports(self, headers: Sequence[str]) -> bool:
        keys = set(map(header_key, headers))
        has_sis = bool(keys & {"sisloginid", "sisuserid"})
        return "id" in keys and (has_sis or {"student", "section"} <= keys)

    def students_among(self, header: list[str], body: list[Row]) -> list[Row]:
        return [
            row
            for index, row in enumerate(body)
            if not _is_filler(dict(zip(header, row.cells, strict=True)), index)
        ]

    def points_possible(self, header: list[str], body: list[Row]) -> dict[str, str]:
        rows = (dict(zip(header, row.cells, strict=True)) for row in body)
        return {
            title: cell
            for row in rows
            if not cells_of(row, *IDENTIFYING)
            for title, cell in row.items()
            if grades.COLUMN.fullmatch(title) and cell[:1].isdigit()
        }

    def private_id(self, columns: Mapping[str, str]) -> str:
        return next((cell for title, cell in columns.items() if header_key(title) == "id"), "")

    def claims(self, path: str) -> bool:
        found = _NAME.fullmatch(path)
        return bool(found and (found["name"] is not None or "anon" in found["user"]))

    def uploads(self, files: Sequence[DownloadedFile], worksheet: Worksheet | None) -> list[Upload]:
        """A download holds one attempt of each student, but a folder may hold several downloads."""
        named = [(found, file) for file in files if (found := _NAME.fullmatch(file.path))]
        uploads = []
        current: dict[str, Upload] = {}
        for found, file in sorted(named, key=lambda pair: int(pair[0]["upload"] or 0)):
            name, late, user = found["file"] or found["page"], bool(found["late"]), found["user"]
            upload = current.get(user)
            earlier = {name for name, _ in upload.files[-100:]} if upload else set()
            if not upload or upload.late != late or earlier & {name, REUSED.sub("", name)}:
                people = (Person(found["name"] or ""),)
                upload = current[user] = Upload(file.path, self.name, user, people, late=late)
                upload.order = int(found["upload"]) if found["upload"] else None
                uploads.append(upload)
            upload.files.append((name, file))
            if found["upload"] and user.isdigit():
                # Canvas takes the first two numbers, and passes over a name that ends in `link…`.
                who = re.sub(r"[\W\d_]", "", found["name"] or "") or "student"
                ending = PurePosixPath(name).suffix
                upload.returns[name] = f"{who}_{user}_{found['upload']}_feedback{ending}"
        for upload in uploads:
            upload.name_all_files()
        return uploads

    def match(
        self,
        uploads: Sequence[Upload],
        directory: Directory,
        worksheet: Worksheet | None,
        is_minority: bool,
    ) -> list[Match]:
        by_number = [_by_number(upload, directory, is_minority) for upload in uploads]
        if all(upload.key.startswith("anon") for upload in uploads):
            return by_number
        if directory.by_private_id:
            return _with_groups(uploads, by_number, directory)
        advice = "A roster exported from Canvas would settle it."
        by_name = [directory.match_name(upload.people[0].name, advice) for upload in uploads]

        def accounts(matches: list[Match]) -> int:
            return len({each.key for each, m in zip(uploads, matches, strict=True) if m.students})

        # A plain roster's ids may be Canvas's, or another kind of number that agrees by chance.
        if 2 * accounts(by_number) < max(accounts(by_name), 1):
            return by_name
        return _with_groups(uploads, by_number, directory)

    def account(self, upload: Upload, directory: Directory) -> str:
        return upload.key if upload.key.isdigit() else ""

    def importers(self, scores: Scores) -> Iterator[tuple[str, Importer]]:
        yield self.import_names[0], grades.fill


def _is_filler(row: Mapping[str, str], index: int) -> bool:
    name = header_key(name_in(row))
    if not cells_of(row, *IDENTIFYING, "group", "other"):
        # The rows of posting policies and of points come first, and are translated.
        under_grades = any(cell and role_of(title) is None for title, cell in row.items())
        return name in ("", "pointspossible") or (index < 2 and under_grades)
    enrolled = any(cell and header_key(title) == "sisuserid" for title, cell in row.items())
    return name in ("studenttest", "teststudent") and not enrolled


def _with_groups(
    uploads: Sequence[Upload], matches: list[Match], directory: Directory
) -> list[Match]:
    """A group's file has the group's name, and the number of one member."""
    found = []
    for upload, match in zip(uploads, matches, strict=True):
        name, members = upload.people[0].name, directory.group_called(upload.people[0].name)
        if match.students and match.students[0] in members:
            match = Match(tuple(dict.fromkeys([*match.students, *members])))
        elif match.students and not directory.resembles(match.students[0], name):
            match = match._replace(has_partners=True)
        found.append(match)
    # A few strange names among students' own are nicknames, or were changed.
    of_groups = sum(each.has_partners or len(each.students) > 1 for each in found)
    return found if 2 * of_groups >= len(found) else [e._replace(has_partners=False) for e in found]


def _by_number(upload: Upload, directory: Directory, is_minority: bool) -> Match:
    """A few among other files may be no uploads at all, but names like hw_3_2_final.py."""
    namesakes, exported = directory.called(upload.people[0].name), directory.by_private_id
    student = exported.get(upload.key) if exported else directory.named_by_hand(upload.key)
    if upload.key.startswith("anon"):
        return Match(
            (), "Canvas hides whose it is: download it once grades are posted.", anonymous=True
        )
    if student is None:
        return Match((), f"The roster has no Canvas id {upload.key}.", namesakes)
    if not exported and namesakes and student not in namesakes:
        return Match((), "Its number and its name are two students'.", namesakes | {student})
    if is_minority and student not in namesakes:
        return Match((), "Its name is no student's id.", namesakes | {student})
    return Match((student,))
