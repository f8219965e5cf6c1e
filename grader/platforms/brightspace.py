"""Brightspace: its export of grades, its download and its import."""

import re
from collections.abc import Iterator, Sequence

from grader.platforms.cells import Cell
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
from grader.platforms.uploads import Person, Upload, Worksheet, merged, order_of
from grader.support.tables import Row, header_key

_NAME = re.compile(
    r"(?P<user>\d+)-\d+ ?- (?P<who>[^/]+?) ?- (?P<day>(?:(?! - )[^/]){0,20}?20\d\d),? "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<half>\s?[AP]M)?(?:/| - )(?P<file>.+)"
)
COLUMN = re.compile(rf"(?P<title>.+) Points Grade( <(.*?MaxPoints:{POINTS})?.*>)?")


class Brightspace(Platform):
    name = "brightspace"
    import_names = ("import-brightspace.csv",)

    def exports(self, headers: Sequence[str]) -> bool:
        return any(header_key(each) in ("orgdefinedid", "endoflineindicator") for each in headers)

    def students_among(self, header: list[str], body: list[Row]) -> list[Row]:
        # It puts # before ids, to keep them text.
        return [Row(n, [cell.removeprefix("#") or cell for cell in cells]) for n, cells in body]

    def is_key(self, title: str) -> bool:
        return header_key(title) == "orgdefinedid"

    def claims(self, path: str) -> bool:
        return bool(_NAME.fullmatch(path))

    def is_index(self, path: str) -> bool:
        return path == "index.html"

    def uploads(self, files: Sequence[DownloadedFile], worksheet: Worksheet | None) -> list[Upload]:
        return merged(_upload(found, f) for f in files if (found := _NAME.fullmatch(f.path)))

    def importers(self, scores: Scores) -> Iterator[tuple[str, Importer]]:
        yield self.import_names[0], _grades


def _upload(found: re.Match[str], file: DownloadedFile) -> Upload:
    time = f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
    fields = found["who"].split(" - ")
    people = (Person(max(fields, key=lambda text: text.count(" ")), tuple(fields)),)
    source = file.path[: found.start("file")].removesuffix("/").removesuffix(" - ")
    files = [(found["file"], file)]
    return Upload(
        source, Brightspace.name, found["user"], people, files, time, order=order_of(time)
    )


def _grades(file: ImportFile, scores: Scores) -> None:
    column = scores.column(COLUMN)
    file.advice.append("In Brightspace: Grades, then Import.")
    if not column.exists:
        other = scores.controls.column
        file.advice.append(f"It needs a grade item `{column.title}`; {other} names another.")
    out_of = scores.scale(file, scores.options.out_of or column.points)
    in_roster = set(map(header_key, scores.row))
    keys = [head for head in ("OrgDefinedId", "Username") if head.lower() in in_roster]
    numbers = all(line.id.isdigit() for line in scores.lines)
    heads = keys or ["OrgDefinedId" if numbers else "Username"]
    file.rows = [[*heads, f"{column.title} Points Grade", "End-of-Line Indicator"]]

    def row_of(line: ScoreLine) -> list[Cell] | None:
        ids = list(map(usable, [line.cell(key.lower()) for key in keys] or [line.id]))
        return [*ids, round(line.scaled(out_of), DECIMALS), "#"] if any(ids) else None

    scores.fill(file, row_of)
    scores.excuse_by_hand(file)
