"""Feedback's way back: a zip for the platform, and a mail merge for whoever that cannot reach."""

import zipfile
from collections.abc import Iterator, Mapping

from grader.batch import folder
from grader.batch.grading import ClassGrader
from grader.gradebook.records import StudentRecord
from grader.gradebook.report import NextStep
from grader.platforms.cells import Cell, csv_bytes
from grader.platforms.moodle.handing import folder_for
from grader.platforms.registry import PLATFORMS
from grader.platforms.roster import cells_of
from grader.support.files import write_atomic
from grader.support.phrases import counted

_MAIL_HEADER = ["id", "name", "email", "status", "score", "max_score", "attachment"]
_MAIL_ADVICE = (
    "For a mail merge: each row has a student's address, and under `attachment` their page."
)
_QUICK = 1  # pages shrink almost as much as at the slowest level


class FeedbackReturn:
    """`addresses` are the places in a zip that the download has named, by student."""

    def __init__(self, grader: ClassGrader, addresses: Mapping[str, str]) -> None:
        self._out, self._state = grader.out.resolve(), grader.state
        destination = grader.destination
        self._platform = PLATFORMS.get(destination.platform or "")
        header, *body = destination.worksheet or [[]]
        self._addresses = {
            student: name
            for row in body
            if (student := destination.worksheet_students.get(row[0]))
            if (name := folder_for(dict(zip(["Identifier", *header[1:]], row, strict=False))))
        } | dict(addresses)
        self._members: dict[str, list[str]] = {}
        for student, name in self._addresses.items():
            self._members.setdefault(name, []).append(student)
        self._zipped: list[str] = []
        self._scores: dict[str, float | None] = {}  # on the page at each address
        self._mailed: list[list[Cell]] = []

    def add(self, record: StudentRecord) -> None:
        if record.status == "review":
            return
        name = self._addresses.get(record.id, "")
        if self._platform and self._platform.returns_own_files:
            name = name if self._state.returned.get(record.id) else ""
        # A group's address reaches every member, so it takes one page, with nothing personal on it.
        is_shared = len(self._members.get(name, ())) > 1
        is_personal = record.status == "excused" or any(
            each.kind == "override" for each in record.adjustments
        )
        fits = (
            not (is_shared and is_personal) and self._scores.get(name, record.score) == record.score
        )
        if name and fits:
            if name not in self._scores:
                self._zipped.append(record.id)
            self._scores[name] = record.score
        else:
            known = cells_of(record.columns, "email") or [
                record.id,
                *cells_of(record.columns, "login"),
            ]
            address = next((cell for cell in known if "@" in cell), "")
            page = str(folder.page_of(self._out, record.id))
            self._mailed.append(
                [
                    record.id,
                    record.name,
                    address,
                    record.status,
                    record.score,
                    record.max_score,
                    page,
                ]
            )

    def write(self) -> list[NextStep]:
        steps = []
        if self._platform and self._platform.feedback_advice and self._zipped:
            name = f"feedback-{self._platform.name}.zip"
            draft = self._out / folder.ZIP_DRAFT  # a large class's would not fit in memory
            with zipfile.ZipFile(draft, "w") as archive:
                for member, data in self._files():
                    archive.writestr(zipfile.ZipInfo(member), data, zipfile.ZIP_DEFLATED, _QUICK)
            draft.replace(self._out / name)
            steps.append(NextStep(name, len(self._zipped), self._platform.feedback_advice))
        if self._mailed:
            write_atomic(self._out / folder.MAIL, csv_bytes([_MAIL_HEADER, *self._mailed]))
            lead = "The zip cannot reach these. " if steps else ""
            steps.append(NextStep(folder.MAIL, len(self._mailed), lead + self._mail_advice()))
        return steps

    def _mail_advice(self) -> str:
        blank = sum(not row[_MAIL_HEADER.index("email")] for row in self._mailed)
        if blank == len(self._mailed):
            return "The roster gives them no address. Hand each the page under `attachment`."
        rest = f" Fill in `email` where the roster gives none: {counted(blank, 'row')}."
        return _MAIL_ADVICE + (rest if blank else "")

    def _files(self) -> Iterator[tuple[str, bytes]]:
        for student in self._zipped:
            if self._platform and self._platform.returns_own_files:
                yield from self._state.returned[student].items()
            else:
                page = folder.page_of(self._out, student).read_bytes()
                yield f"{self._addresses[student]}/feedback.html", page
