"""Import files for course platforms. A student without a score has no row, so none is blanked."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import get_args

from grader.gradebook.cells import Cell, csv_bytes, is_formula, number_text
from grader.gradebook.columns import Column, find_column
from grader.gradebook.records import Concern, GradebookOptions
from grader.gradebook.tally import Line
from grader.gradebook.worksheet import read_layout
from grader.model.result import format_points
from grader.platforms.roster import Platform, cells_of, platform_of, role_of
from grader.support.errors import UserError
from grader.support.phrases import some
from grader.support.tables import header_key

FILES = {
    "canvas": "import-canvas.csv",
    "moodle": "import-moodle.csv",
    "worksheet": "import-moodle-worksheet.csv",
    "blackboard": "import-blackboard.csv",
    "brightspace": "import-brightspace.csv",
}

Row = list[Cell]

_DECIMALS = 4
_NO_KEY = "the id is absent, or a spreadsheet would run it as a formula"
_FIELDS = {
    "column": "the field “Column in your course platform”",
    "out-of": "the field “Its maximum there”",
}
_PLATFORMS: tuple[Platform, ...] = get_args(Platform)
_CANVAS_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


@dataclass
class Upload:
    file: str
    rows: list[Row] = field(default_factory=list)  # the header first; none if it failed
    advice: list[str] = field(default_factory=list)  # how to import it, and what it assumes
    trouble: list[str] = field(default_factory=list)

    def content(self) -> bytes:
        return csv_bytes(self.rows, quote_all=self.file == FILES["blackboard"])

    def concerns(self) -> list[Concern]:
        return [Concern(self.file, message) for message in self.trouble]


def _cell(line: Line, key: str) -> str:
    return next((cell for head, cell in line.columns.items() if header_key(head) == key), "")


def _usable(key: str) -> str:
    """An id that had to be defused would match no one."""
    return "" if is_formula(key) else key


def _for_the_form(text: str) -> str:
    """`grade serve` has fields on the instructor's page where `grade batch` has options."""
    text = text.replace("grade again", "download again")
    text = text.replace("Give --worksheet.", "Use a roster with ids or addresses.")
    return re.sub("`?--(column|out-of)`?", lambda option: _FIELDS[option[1]], text)


class Uploads:
    """The files for the platforms that the roster and the download came from, or else for all."""

    def __init__(self, lines: Sequence[Line], title: str, options: GradebookOptions) -> None:
        self._lines, self._title, self._options = lines, title, options
        self._graded = [line for line in lines if line.status == "graded"]
        self._excused = [line for line in lines if line.status == "excused"]
        # The latest roster's students come first. Those who have left keep an older one's points.
        platform = cache(platform_of)
        exported = (line.columns for line in lines if platform(tuple(line.columns)))
        self._row = next(exported, lines[0].columns if lines else {})
        self._ours = max((line.max_score for line in lines), default=0.0)
        self._roster = platform_of(self._row)
        origins = {self._roster, options.platform, "moodle" if options.worksheet else None}
        self._known = [platform for platform in _PLATFORMS if platform in origins]

    def __iter__(self) -> Iterator[Upload]:
        builders: dict[str, Callable[[Upload], None]] = {
            "canvas": self._canvas,
            "worksheet": self._worksheet,
            "moodle": self._moodle,
            "blackboard": self._blackboard,
            "brightspace": self._brightspace,
        }
        names: list[str] = list(self._known or _PLATFORMS)
        for name in ["worksheet"] * bool(self._options.worksheet) + names:
            upload = Upload(FILES[name])
            try:
                builders[name](upload)
            except UserError as error:
                upload = Upload(upload.file, trouble=[f"Not written. {error}"])
            if self._options.from_form:
                upload.advice = list(map(_for_the_form, upload.advice))
                upload.trouble = list(map(_for_the_form, upload.trouble))
            if not self._known:  # nobody may want this file
                upload.advice, upload.trouble = upload.advice + upload.trouble, []
            yield upload

    def _column(self, platform: Platform) -> Column:
        return find_column(platform, self._row, self._options.column, self._title)

    def _out_of(self, upload: Upload, theirs: float | None, overridable: bool = True) -> float:
        """The maximum to scale to."""
        stated = (self._options.out_of if overridable else None) or theirs
        out_of = stated or self._ours
        scores = f"Scores are out of {format_points(out_of)}"
        if not stated:
            scores += ". If the platform's maximum is another, grade again with `--out-of`"
        elif abs(out_of - self._ours) > 1e-6:
            scores += f", scaled from {format_points(self._ours)}"
        upload.advice.append(f"{scores}.")
        return out_of

    def _account(self, platform: Platform, line: Line) -> str:
        from_there = self._options.platform == platform
        return self._options.platform_ids.get(line.id, "") if from_there else ""

    def _fill(self, upload: Upload, row_of: Callable[[Line], Row | None], why_not: str) -> None:
        """Add the graded students' rows, and say whose are absent."""
        absent = []
        for line in self._graded:
            if row := row_of(line):
                upload.rows.append(row)
            else:
                absent.append(line.id)
        if absent:
            upload.trouble.append(f"Enter the scores of {some(absent)} by hand: {why_not}.")

    def _excuse_by_hand(self, upload: Upload) -> None:
        if self._excused:
            excused = some([line.id for line in self._excused])
            upload.advice.append(f"The file cannot excuse anyone. Do that for {excused}.")

    def _canvas(self, upload: Upload) -> None:
        column = self._column("canvas")
        if total := _CANVAS_TOTAL.search(column.header):
            raise UserError(
                f"Canvas ignores a column named `{total[0]}`. Name another with --column."
            )
        upload.advice.append("In Canvas: Grades, then Import.")
        if not column.exists:
            upload.advice.append(
                f"Canvas asks which assignment is meant, if none is `{column.title}`."
            )
        # Canvas scales a percentage itself, so that one is right whatever its maximum is.
        as_points = self._options.out_of or column.points is not None
        out_of = self._out_of(upload, column.points) if as_points else 100
        if not as_points:
            upload.advice.append("Scores are percentages, which Canvas turns into its own points.")

        upload.rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column.header]]
        namesakes = Counter(line.name for line in self._lines)

        def row_of(line: Line) -> Row | None:
            keys = list(map(_usable, self._canvas_keys(line)))
            # Canvas falls back on the name, and takes a row so named for the assignment's points.
            name = line.name.replace("Points Possible", "points possible")
            if namesakes[line.name] > 1 and not keys[0]:
                name = f"{name} ({line.id})"
            score = number_text(line.scaled(out_of), _DECIMALS) + ("" if as_points else "%")
            grade = "EX" if line.status == "excused" else score
            return [name, *keys, _cell(line, "section"), grade] if any(keys) else None

        self._fill(upload, row_of, _NO_KEY)
        upload.rows += filter(None, map(row_of, self._excused))

    def _canvas_keys(self, line: Line) -> list[str]:
        account = self._account("canvas", line)
        if self._roster == "canvas":
            keys = [
                _cell(line, "id") or account,
                _cell(line, "sisuserid"),
                _cell(line, "sisloginid"),
            ]
            return keys if any(keys) else ["", line.id, line.id]
        # A student number under `ID` could be another student's Canvas number.
        logins = cells_of(line.columns, "login") or cells_of(line.columns, "email")
        return [account, line.id, logins[0] if logins else line.id]

    def _moodle(self, upload: Upload) -> None:
        # Moodle gives the grade of a row without a key to the student of the row before.
        keys = [
            head
            for head in self._row
            if role_of(head) in ("id", "login", "email")
            and all(line.columns.get(head) for line in self._graded)
        ]
        if not keys and cells_of(self._row, "participant"):
            if not self._options.worksheet:
                raise UserError("The roster has participant numbers only. Give --worksheet.")
            return
        title = self._column("moodle").title
        upload.advice.append(
            "In Moodle: Grades, then Import, CSV file. Map one column of ids to the user, "
            "and one column of scores to the grade item."
        )
        scales = [self._options.out_of] if self._options.out_of else [self._ours, 100.0]
        scales = list(dict.fromkeys(scales))
        if len(scales) > 1:
            upload.advice.append("Take the one with the item's maximum, or give `--out-of`.")
        heads = [f"{title} (out of {format_points(scale)})" for scale in scales]
        upload.rows = [[*(keys or ["id"]), *heads]]

        def row_of(line: Line) -> Row | None:
            ids = [line.columns[head] for head in keys] or [line.id]
            scores = (round(line.scaled(scale), _DECIMALS) for scale in scales)
            return [*ids, *scores] if all(map(_usable, ids)) else None

        self._fill(upload, row_of, _NO_KEY)
        self._excuse_by_hand(upload)

    def _worksheet(self, upload: Upload) -> None:
        header, *body = self._options.worksheet
        layout = read_layout(header, body)
        upload.advice.append(
            "In Moodle's assignment: Upload grading worksheet. Moodle skips a student who was "
            "graded there after the worksheet was downloaded."
        )
        out_of = self._out_of(upload, layout.maximum, overridable=False)
        upload.rows = [[header[index] for index in layout.kept]]
        rows = {self._options.worksheet_students.get(row[0]): row for row in body}

        def row_of(line: Line) -> Row | None:
            score = min(line.scaled(out_of), out_of)
            return layout.filled(rows[line.id], score) if line.id in rows else None

        self._fill(upload, row_of, "no row of the worksheet is known to be theirs")
        if above := [line.id for line in self._graded if line.scaled(out_of) > out_of + 1e-6]:
            upload.trouble.append(
                f"Moodle allows no more than the maximum: {some(above)} get that."
            )
        self._excuse_by_hand(upload)

    def _blackboard(self, upload: Upload) -> None:
        column = self._column("blackboard")
        upload.advice.append("In Blackboard's Grade Center: Work Offline, then Upload.")
        if not column.exists:
            upload.trouble.append(
                f"The roster has no column `{column.title}`, so Blackboard would make a new text "
                "column. Give --column the whole header from a Grade Center download, "
                "such as `HW1 [Total Pts: 10 Score] |4567`."
            )
        out_of = self._out_of(upload, column.points)
        upload.rows = [["Username", column.header]]

        def row_of(line: Line) -> Row | None:
            logins = [self._account("blackboard", line), *cells_of(line.columns, "login"), line.id]
            username = _usable(next(filter(None, logins)))
            return [username, round(line.scaled(out_of), _DECIMALS)] if username else None

        self._fill(upload, row_of, _NO_KEY)
        self._excuse_by_hand(upload)

    def _brightspace(self, upload: Upload) -> None:
        column = self._column("brightspace")
        upload.advice.append("In Brightspace: Grades, then Import.")
        if not column.exists:
            upload.advice.append(
                f"It needs a grade item `{column.title}`; `--column` names another."
            )
        out_of = self._out_of(upload, column.points)
        keys = {"OrgDefinedId": "orgdefinedid", "Username": "username"}
        keys = {head: key for head, key in keys.items() if key in map(header_key, self._row)}
        numbers = all(line.id.isdigit() for line in self._lines)
        heads = list(keys) or ["OrgDefinedId" if numbers else "Username"]
        upload.rows = [[*heads, f"{column.title} Points Grade", "End-of-Line Indicator"]]

        def row_of(line: Line) -> Row | None:
            ids = list(map(_usable, [_cell(line, key) for key in keys.values()] or [line.id]))
            return [*ids, round(line.scaled(out_of), _DECIMALS), "#"] if any(ids) else None

        self._fill(upload, row_of, _NO_KEY)
        self._excuse_by_hand(upload)
