"""Moodle's grading worksheet, which says who each participant number is and when they handed in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from grader.platforms.cells import Cell, number_text, read_points
from grader.platforms.directory import Directory
from grader.platforms.roster import cells_of, name_in
from grader.platforms.uploads import Participant, Person, Upload, Worksheet
from grader.support.errors import UserError
from grader.support.tables import header_key, parse_rows

IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")

_LABELS = ("particip", "partecip", "teilnehm", "deelnem", "deltag", "deltak", "uczestnik")
_GROUP = ("group", "gruppe", "groupe", "grupo", "groep", "gruppo")
_STATUS = ("status", "statut", "estado", "stato")
_DRAFT = ("draft", "entwurf", "brouillon", "borrador", "concept", "bozza", "rascunho")
_SUBMITTED = ("submitted", "zurbewertung", "remispour", "enviadopara", "ingestuurd", "consegnato")
_NO = ("no", "nein", "non", "nee", "nao")
_MONTHS = {
    name: number
    for number, names in enumerate(
        [
            "januar janner janvier enero januari gennaio janeiro",
            "februar fevrier febrero februari febbraio fevereiro",
            "marz mars marzo maart marco",
            "april avril abril aprile",
            "mai mayo mei maggio maio",
            "juni juin junio giugno junho",
            "juli juillet julio luglio julho",
            "august aout agosto augustus",
            "september septembre septiembre settembre setembro",
            "oktober octobre octubre ottobre outubro",
            "november novembre noviembre novembro",
            "dezember decembre diciembre december dicembre dezembro",
        ],
        start=1,
    )
    for name in names.split()
}
_TRANSLATED_TIME = re.compile(
    r"\b(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+) (?:de )?(?P<year>\d{4}),? "
    r"(?P<hour>\d\d?)[:.h](?P<rest>\d\d)$"
)
# The one date that a status can hold follows "Extension granted until:".
_GRANTED = re.compile(r": ((?:(?! - )[^:])*\d{4},? \d\d?[:.h]\d\d(?:\s?[AP]M)?)")
_NEVER = ("-", "'-")
_TIME = re.compile(r"(?=.*\d{4}).*\d[:.h]\d\d.{0,20}")


def is_label(text: str) -> bool:
    """Whether it starts with the word for a participant."""
    return header_key(text).startswith(_LABELS)


def participant_number(cell: str) -> str | None:
    """Of a label such as `Participant 583`, which an id such as `s583` is not."""
    found = IDENTIFIER.fullmatch(cell)
    return found[2] if found and (" " in cell or is_label(cell)) else None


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
    columns = _Columns(header, body)
    # The column of due dates is there if someone has their own. The commonest is the class's.
    usual_due = Counter(columns.cell(cells, "duedate") for cells in body).most_common(1)[0][0]
    participants = {}
    for cells in body:
        row = dict(zip(header[1:], cells[1:], strict=False))
        ids = {*cells_of(row, "id", "login", "email"), *(c for c in cells[1:5] if "@" in c)}
        word, number = IDENTIFIER.findall(cells[0])[0]
        status, due = columns.cell(cells, *_STATUS), columns.cell(cells, "duedate")
        granted = _GRANTED.search(status)
        participants[number] = Participant(
            cells[0],
            word,
            Person(name_in(row), tuple(sorted(ids))),
            _in_english(cells[columns.submitted]) if columns.submitted else "",
            columns.cell(cells, *_GROUP),
            _status_in(header_key(status)),
            _in_english(granted[1] if granted else "" if due == usual_due else due),
        )
    return Worksheet([header, *body], participants)


def _status_in(key: str) -> Literal["draft", "submitted", ""]:
    return "draft" if key.startswith(_DRAFT) else "submitted" if key.startswith(_SUBMITTED) else ""


def _in_english(time: str) -> str:
    found = _TRANSLATED_TIME.search(time)
    if found and (month := _MONTHS.get(header_key(found["month"]))):
        return f"{found['year']}-{month:02}-{int(found['day']):02} {found['hour']}:{found['rest']}"
    return "" if time in _NEVER else time


def without_files(worksheet: Worksheet, uploads: Sequence[Upload]) -> list[Participant]:
    """The rows that say "Submitted", where Moodle's download has nothing under their name."""
    ours = [upload for upload in uploads if upload.origin == "moodle"]
    numbers, names = {each.key for each in ours}, {header_key(e.people[0].name) for e in ours}
    return [
        row
        for number, row in worksheet.participants.items()
        if row.status == "submitted"
        and (header_key(row.group) not in names if row.group else number not in numbers)
    ]


def students_by_row(
    worksheet: Worksheet, uploads: Mapping[str, Sequence[Upload]], directory: Directory
) -> dict[str, str]:
    """Whose row each one is: by the work handed in under it, else by what the row says."""
    owners = defaultdict(list)
    for student, theirs in uploads.items():
        for number in {
            upload.key for upload in theirs if upload.origin == "moodle" and upload.key.isdigit()
        }:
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


class _Columns:
    """Where things stand. The headers follow the user's language, but their order does not."""

    def __init__(self, header: Sequence[str], body: Sequence[Sequence[str]]) -> None:
        self._keys = list(map(header_key, header))
        cells = [{row[index] for row in body} for index in range(len(header))]

        def is_maximum(index: int) -> bool:
            """One number in every row, between the grades and the words "Yes" and "No"."""
            return (
                len(cells[index]) == 1
                and bool(read_points(body[0][index]))
                and all(not cell or read_points(cell) is not None for cell in cells[index - 1])
                and all(cell[:1].isalpha() for cell in cells[index + 1])
            )

        # The first column is the identifier, so 0 stands for none.
        self.maximum = self._find("maximumgrade") or next(
            filter(is_maximum, range(len(header) - 2, 2, -1)), 0
        )
        self.grade = self._find("grade") or self.maximum - 1
        times = [
            index
            for index in range(self.maximum + 1, len(header))
            if all(cell in _NEVER or _TIME.fullmatch(cell) for cell in cells[index])
        ]
        graded = self._find("lastmodifiedgrade")
        self.times = [graded] if graded else times
        is_told_by_order = self.maximum and not graded and len(times) > 1
        self.submitted = self._find("lastmodifiedsubmission") or (
            times[0] if is_told_by_order else 0
        )
        self.changeable = self._find("gradecanbechanged") or (
            times[0] - 1 if is_told_by_order else 0
        )
        self.has_workflow = self.changeable == self.maximum + 2

    def _find(self, *keys: str) -> int:
        return next((index for index, key in enumerate(self._keys) if key in keys), 0)

    def cell(self, row: Sequence[str], *keys: str) -> str:
        return row[index] if (index := self._find(*keys)) else ""


class GradeSheet:
    """A worksheet to fill in. Comments are left out, so that an upload cannot alter them."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        header, *self.body = rows
        self._columns = columns = _Columns(header, self.body)
        written = self.body[0][columns.maximum] if columns.maximum else ""
        self.maximum = read_points(written) or 0.0
        if not self.maximum:
            raise UserError(
                "The worksheet has no maximum grade. Set the assignment to grade in points."
            )
        if not columns.times:
            raise UserError("The worksheet lacks `Last modified (grade)`. Download it again.")
        self._decimal_mark = "," if "," in written else "."
        self._kept = sorted({0, 1, columns.grade, columns.maximum, *columns.times})
        self.header: list[Cell] = [header[index] for index in self._kept]
        self.has_workflow = columns.has_workflow

    def is_locked(self, row: Sequence[str]) -> bool:
        changeable = self._columns.changeable
        return bool(changeable) and header_key(row[changeable]) in _NO

    def filled(self, row: Sequence[str], score: float) -> list[Cell]:
        cells = ["" if cell in _NEVER else cell for cell in row]
        cells[self._columns.grade] = number_text(score, 4).replace(".", self._decimal_mark)
        return [cells[index] for index in self._kept]
