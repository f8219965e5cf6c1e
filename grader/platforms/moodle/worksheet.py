"""Moodle's grading worksheet, which says who each participant number is and when they handed in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from grader.platforms.cells import Cell, number_text, read_points
from grader.platforms.directory import Directory
from grader.platforms.roster import cells_of, name_in
from grader.platforms.uploads import Participant, Person, Upload, Worksheet
from grader.support.errors import UserError
from grader.support.tables import header_key, parse_rows

IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")

_LABELS = ("particip", "partecip", "teilnehm", "deelnem", "deltag", "deltak", "uczestnik")
_GROUP = ("group", "gruppe", "groupe", "grupo", "groep", "gruppo")
_NEVER = ("-", "'-")
_TIME = re.compile(r"(?=.*\d{4}).*\d[:.h]\d\d.{0,20}")


def participant_number(cell: str) -> str | None:
    """Of a label such as `Participant 583`, which an id such as `s583` is not."""
    found = IDENTIFIER.fullmatch(cell)
    return found[2] if found and (" " in cell or header_key(found[1]).startswith(_LABELS)) else None


def has_groups(headers: Iterable[str]) -> bool:
    return any(header_key(title) in _GROUP for title in headers)


def read_worksheet(data: bytes, name: str) -> Worksheet:
    rows = [row.cells for row in parse_rows(data, name)]
    start = next(
        (i for i, cells in enumerate(rows) if IDENTIFIER.fullmatch(cells[0]) and cells[2:]), 0
    )
    if not start or not all(IDENTIFIER.fullmatch(cells[0]) for cells in rows[start:]):
        raise UserError(
            f"{name} is not a Moodle grading worksheet, whose rows start like `Participant 583`."
        )
    header = rows[start - 1]
    body = [cells + [""] * (len(header) - len(cells)) for cells in rows[start:]]
    participants = {}
    for cells in body:
        row = dict(zip(header[1:], cells[1:], strict=False))
        ids = {*cells_of(row, "id", "login", "email"), *(c for c in cells[1:5] if "@" in c)}
        times = [
            cell for title, cell in row.items() if header_key(title) == "lastmodifiedsubmission"
        ]
        word, number = IDENTIFIER.findall(cells[0])[0]
        person = Person(name_in(row), tuple(sorted(ids)))
        participants[number] = Participant(cells[0], word, person, "".join(times).strip("-"))
    return Worksheet([header, *body], participants)


def students_by_row(
    worksheet: Worksheet, uploads: Mapping[str, Sequence[Upload]], directory: Directory
) -> dict[str, str]:
    """Whose row each one is: by the work handed in under it, else by what the row says."""
    owners = defaultdict(list)
    for student, theirs in uploads.items():
        for number in {upload.key for upload in theirs if upload.origin == "moodle"}:
            owners[number].append(student)
    stated = {
        number: directory.match_person(row.person).students
        for number, row in worksheet.participants.items()
    }
    claims = Counter(student for found in stated.values() for student in found)
    placed = {student for students in owners.values() for student in students}
    students = {}
    for number, row in worksheet.participants.items():
        said = [student for student in stated[number] if claims[student] == 1]
        sure = [s for s in said if s in owners[number] or not (owners[number] or s in placed)]
        if sure or (len(owners[number]) == 1 and not said):
            students[row.identifier] = (sure or owners[number])[0]
    return students


class WorksheetColumns(NamedTuple):
    """Where the grade goes. The headers follow the user's language."""

    kept: list[int]  # comments are left out, so that an upload cannot alter them
    grade: int
    maximum: float
    decimal_mark: str

    def filled(self, row: Sequence[str], score: float) -> list[Cell]:
        cells = ["" if cell in _NEVER else cell for cell in row]
        cells[self.grade] = number_text(score, 4).replace(".", self.decimal_mark)
        return [cells[index] for index in self.kept]


def grade_columns(header: Sequence[str], body: Sequence[Sequence[str]]) -> WorksheetColumns:
    keys = list(map(header_key, header))
    cells = [{row[index] for row in body} for index in range(len(header))]

    def is_maximum(index: int) -> bool:
        """One number in every row, between the grades and the words "Yes" and "No"."""
        return (
            len(cells[index]) == 1
            and bool(read_points(body[0][index]))
            and all(not cell or read_points(cell) is not None for cell in cells[index - 1])
            and all(cell[:1].isalpha() for cell in cells[index + 1])
        )

    if {"grade", "maximumgrade"} <= set(keys):
        grade, most = keys.index("grade"), keys.index("maximumgrade")
    else:
        most = next(filter(is_maximum, range(len(header) - 2, 2, -1)), 0)
        grade = most - 1
    maximum = read_points(body[0][most]) if most else None
    if not maximum:
        raise UserError(
            "The worksheet has no maximum grade. Set the assignment to grade in points."
        )
    times = [index for index, key in enumerate(keys) if key == "lastmodifiedgrade"] or [
        index
        for index in range(most + 1, len(header))
        if all(cell in _NEVER or _TIME.fullmatch(cell) for cell in cells[index])
    ]
    if not times:
        raise UserError("The worksheet lacks `Last modified (grade)`. Download it again.")
    mark = "," if "," in body[0][most] else "."
    return WorksheetColumns(sorted({0, 1, grade, most, *times}), grade, maximum, mark)
