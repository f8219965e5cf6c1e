"""What all import files share. A student without a score has no row, so none is blanked."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from grader.model.result import format_points
from grader.platforms.cells import Cell, csv_bytes, is_formula, read_points
from grader.platforms.roster import role_of
from grader.support.errors import UserError
from grader.support.phrases import some
from grader.support.tables import header_key

DECIMALS = 4
POINTS = r"(?P<points>\d[\d.,]*)"  # in the pattern of a column's header

_NO_KEY = "the id is absent, or a spreadsheet would run it as a formula"


class GradebookOptions(Struct, frozen=True, kw_only=True):
    column: str | None = None  # the platform's column for this assignment: its header or title
    out_of: float | None = None  # its maximum there, which comes before what the roster says
    from_form: bool = False  # those two are fields of the instructor's page, and not options
    platform: str | None = None  # where the download came from
    platform_ids: Mapping[str, str] = {}  # by student: the account named in the download
    worksheet: list[list[str]] = []  # Moodle's grading worksheet, header first
    worksheet_students: Mapping[str, str] = {}  # by the worksheet's identifier


class Controls(NamedTuple):
    """What advice calls the means by which the reader changes an import file."""

    column: str = "`--column`"
    out_of: str = "`--out-of`"
    again: str = "grade again"
    for_ids: str = "Give --worksheet."


_FORM = Controls(
    "the field “Column in your course platform”",
    "the field “Its maximum there”",
    "download again",
    "Use a roster with ids or addresses.",
)


class ScoreLine(Struct, frozen=True, gc=False):
    id: str
    name: str
    status: str
    score: float | None
    max_score: float
    note: str  # why there is no score, or how it was adjusted
    columns: Mapping[str, str]

    def scaled(self, out_of: float) -> float:
        """The score on another scale. Work that is worth no points keeps what it was given."""
        score = self.score or 0.0
        return score * out_of / self.max_score if out_of and self.max_score else score

    def cell(self, key: str) -> str:
        return next((cell for head, cell in self.columns.items() if header_key(head) == key), "")


@dataclass
class ImportFile:
    name: str
    rows: list[list[Cell]] = field(default_factory=list)  # the header first; none if it failed
    advice: list[str] = field(default_factory=list)  # how to import it, and what it assumes
    trouble: list[str] = field(default_factory=list)
    quote_all: bool = False

    def content(self) -> bytes:
        return csv_bytes(self.rows, self.quote_all)


class GradeColumn(NamedTuple):
    header: str
    title: str
    points: float | None  # the maximum on the platform, if the export says
    exists: bool = True


class Scores:
    """A class's scores. `row` is a row of the roster, and `roster` the platform that it is from."""

    def __init__(
        self,
        lines: Sequence[ScoreLine],
        title: str,
        options: GradebookOptions,
        row: Mapping[str, str],
        roster: str | None,
    ) -> None:
        self.lines, self.title, self.options = lines, title, options
        self.row, self.roster = row, roster
        self.graded = [line for line in lines if line.status == "graded"]
        self.excused = [line for line in lines if line.status == "excused"]
        self.max_score = max((line.max_score for line in lines), default=0.0)
        self.controls = _FORM if options.from_form else Controls()

    def column(self, pattern: re.Pattern[str]) -> GradeColumn:
        """The one asked for, or else the one with the set's title. `pattern` reads a header."""
        wanted = (self.options.column or self.title).strip()
        parsed = (_parse(pattern, *pair) for pair in self.row.items() if not role_of(pair[0]))
        columns = [column for column in parsed if column]
        found = [column for column in columns if wanted in (column.header, column.title)] or [
            column
            for column in columns
            if _spelling(wanted) in (_spelling(column.header), _spelling(column.title))
        ]
        if len(found) > 1:
            headers = " or ".join(f"`{column.header}`" for column in found)
            raise UserError(
                f"Which column is this assignment's: {headers}? Say with {self.controls.column}."
            )
        if found:
            return found[0]
        named = _parse(pattern, wanted) if self.options.column else None
        return named or GradeColumn(wanted, wanted, None, exists=False)

    def scale(self, file: ImportFile, stated: float | None) -> float:
        """The maximum to scale to, of which the file's advice tells."""
        out_of = stated or self.max_score
        advice = f"Scores are out of {format_points(out_of)}"
        if not stated:
            again = f"{self.controls.again} with {self.controls.out_of}"
            advice += f". If the platform's maximum is another, {again}"
        elif abs(out_of - self.max_score) > 1e-6:
            advice += f", scaled from {format_points(self.max_score)}"
        file.advice.append(f"{advice}.")
        return out_of

    def account(self, platform: str, line: ScoreLine) -> str:
        from_there = self.options.platform == platform
        return self.options.platform_ids.get(line.id, "") if from_there else ""

    def fill(
        self,
        file: ImportFile,
        row_of: Callable[[ScoreLine], list[Cell] | None],
        why_not: str = _NO_KEY,
        lines: Sequence[ScoreLine] | None = None,
    ) -> None:
        """Add the graded students' rows, and say whose are absent."""
        absent = []
        for line in self.graded if lines is None else lines:
            if row := row_of(line):
                file.rows.append(row)
            else:
                absent.append(line.id)
        if absent:
            file.trouble.append(f"Enter the scores of {some(absent)} by hand: {why_not}.")

    def excuse_by_hand(self, file: ImportFile) -> None:
        if self.excused:
            excused = some([line.id for line in self.excused])
            file.advice.append(f"The file cannot excuse anyone. Do that for {excused}.")


Importer = Callable[[ImportFile, Scores], None]


def usable(key: str) -> str:
    """An id that had to be defused would match no one."""
    return "" if is_formula(key) else key


def _parse(pattern: re.Pattern[str], header: str, cell: str = "") -> GradeColumn | None:
    """Where a header does not hold the column's points, the roster's `cell` may."""
    if not (found := pattern.fullmatch(header)):
        return None
    points = found.groupdict().get("points") or cell
    may_be_thousands = re.fullmatch(r"\d+(,\d{3}|\.\d00)", points)
    return GradeColumn(header, found["title"], None if may_be_thousands else read_points(points))


def _spelling(title: str) -> str:
    """Punctuation is kept, for HW 1.1 is not HW 11."""
    return "".join(title.casefold().split())
