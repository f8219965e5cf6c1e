"""Blackboard: its Grade Center export, its download and its import."""

import os
import re
from collections.abc import Iterator, Sequence

from grader.platforms.cells import Cell
from grader.platforms.directory import Directory
from grader.platforms.downloads import DownloadedFile
from grader.platforms.importing import (
    DECIMALS,
    POINTS,
    Importer,
    ImportFile,
    ScoreLine,
    Scores,
    usable,
)
from grader.platforms.platform import Platform
from grader.platforms.roster import cells_of
from grader.platforms.uploads import Person, Upload, Worksheet, merged
from grader.support.tables import Row, header_key

_NAME = re.compile(
    r"(?P<who>[^/]+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:[_/](?P<file>.+)|\.txt)"
)
COLUMN = re.compile(rf"(?P<title>.+?) *(\[[^:\[]+: {POINTS}[^\[]*\])? *\|\d+")


class Blackboard(Platform):
    name = "blackboard"
    import_names = ("import-blackboard.csv",)

    def exports(self, headers: Sequence[str]) -> bool:
        keys = set(map(header_key, headers))
        return "username" in keys and (
            bool(keys & {"lastaccess", "availability"})
            or {"lastname", "firstname", "studentid"} <= keys
            or any(re.search(r"\|\d+$", header) for header in headers)
        )

    def students_among(self, header: list[str], body: list[Row]) -> list[Row]:
        def is_preview(row: Row) -> bool:
            logins = cells_of(dict(zip(header, row.cells, strict=True)), "login")
            return any(login.endswith("_previewuser") for login in logins)

        return [row for row in body if not is_preview(row)]

    def is_key(self, title: str) -> bool:
        return header_key(title) == "username"

    def claims(self, path: str) -> bool:
        return bool(_NAME.fullmatch(path))

    def uploads(self, files: Sequence[DownloadedFile], worksheet: Worksheet | None) -> list[Upload]:
        uploads = merged(_upload(found, f) for f in files if (found := _NAME.fullmatch(f.path)))
        # Titles and usernames may both hold underscores, but the title is the same for all.
        shared = len(os.path.commonprefix([upload.key for upload in uploads]))  # noqa: RUF071
        for upload in uploads:
            ends = [index + 1 for index, sign in enumerate(upload.key[:shared]) if sign == "_"]
            upload.people = (Person("", tuple(upload.key[end:] for end in ends)),)
            attached = [(name, file) for name, file in upload.files if name]
            receipt = upload.files[0][1]._replace(fault="is a receipt, with no file attached")
            upload.files = attached or [(receipt.path, receipt)]
        return uploads

    def account(self, upload: Upload, directory: Directory) -> str:
        return next(filter(directory.known_as, upload.people[0].ids), "")

    def importers(self, scores: Scores) -> Iterator[tuple[str, Importer]]:
        yield self.import_names[0], _grades


def _upload(found: re.Match[str], file: DownloadedFile) -> Upload:
    time = f"{found['day']} {found['time'].replace('-', ':')}"
    source, order = file.path[: found.end("time")], int(re.sub(r"\D", "", time))
    files = [(found["file"] or "", file)]
    return Upload(source, Blackboard.name, found["who"], files=files, time=time, order=order)


def _grades(file: ImportFile, scores: Scores) -> None:
    column = scores.column(COLUMN)
    file.advice.append("In Blackboard's Grade Center: Work Offline, then Upload.")
    if not column.exists:
        file.trouble.append(
            f"The roster has no column `{column.title}`, so Blackboard would make a new text "
            f"column. Give {scores.controls.column} the whole header from a Grade Center download, "
            "such as `HW1 [Total Pts: 10 Score] |4567`."
        )
    out_of = scores.scale(file, scores.options.out_of or column.points)
    file.rows, file.quote_all = [["Username", column.header]], True

    def row_of(line: ScoreLine) -> list[Cell] | None:
        logins = [scores.account(Blackboard.name, line), *cells_of(line.columns, "login"), line.id]
        username = usable(next(filter(None, logins)))
        return [username, round(line.scaled(out_of), DECIMALS)] if username else None

    scores.fill(file, row_of)
    scores.excuse_by_hand(file)
