"""The instructor's own files in the output folder. A run reads them and never changes them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from grader.batch import policy as policies
from grader.batch.policy import Policy, parse_extension, read_policy
from grader.support.dates import parse_time
from grader.support.errors import UserError, did_you_mean, nearest, suggest
from grader.support.files import write_atomic
from grader.support.tables import header_key, read_rows, under_header

POLICY = "policy.yaml"
OVERRIDES = "overrides.csv"
EXTENSIONS = "extensions.csv"
ASSIGN = "assign.csv"
COLUMNS = {
    OVERRIDES: ("student", "part", "score", "who", "why"),
    EXTENSIONS: ("student", "until", "who", "why"),
    ASSIGN: ("file", "student", "handed_in"),
}
OPTIONAL = {OVERRIDES: {"part"}, EXTENSIONS: {"who", "why"}, ASSIGN: {"student", "handed_in"}}
FILES = (POLICY, *COLUMNS)
SAVED_AS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".yaml", ".yml")
SYNONYMS = {"id": "student", "studentid": "student", "by": "who", "reason": "why"}
SCORE = re.compile(r"(\d{1,9}(?:\.\d*|,\d\d?)?|\.\d+) ?(%?)")
WAIVED = timedelta(days=36500)


class Override(Struct, frozen=True):
    part: str  # empty for the whole score
    score: float | None  # None when excused
    who: str
    why: str
    out_of: float = 0.0  # what the part or the set is worth now, if the score is given in points

    @property
    def wording(self) -> str:
        return repr((self.part, self.score, self.who, self.why))


class Assignment(NamedTuple):
    where: str  # the file and row that say so
    students: tuple[str, ...] = ()  # none: whoever the platform says
    ignore: bool = False
    handed_in: datetime | None = None


@dataclass(frozen=True)
class Term:
    policy: Policy
    overrides: Mapping[str, Sequence[Override]]  # by student
    extensions: Mapping[str, timedelta]  # by student
    assignments: Mapping[str, Assignment]  # by path in the download

    def ignores(self, path: str) -> bool:
        """Whether assign.csv sets aside this file, or a folder or an archive that holds it."""
        while path and self.assignments:
            if path in self.assignments and self.assignments[path].ignore:
                return True
            path = path.rpartition("/")[0]
        return False


def write_blanks(folder: Path) -> None:
    """Start each file that does not exist yet, so that there is one to fill in."""
    blanks = {POLICY: policies.TEMPLATE} | {n: ",".join(c) + "\n" for n, c in COLUMNS.items()}
    for name, text in blanks.items():
        if not os.path.lexists(folder / name):
            write_atomic(folder / name, text)


def read_term(
    folder: Path, students: Sequence[str], points_of: Callable[[str], Mapping[str, float]]
) -> Term:
    """`points_of` gives a student's parts and what each is worth."""
    _refuse_misnamed(folder)
    by_folded = {student.casefold(): student for student in students}

    def student_called(text: str) -> str:
        if student := by_folded.get(text.casefold()):
            return student
        unpadded = [known for known in students if known.lstrip("0") == text]
        close = unpadded[0] if unpadded else nearest(text, students)
        raise UserError(f"no student has the id `{text}`.{did_you_mean(close)}")

    policy = read_policy(folder / POLICY)
    overrides: dict[str, list[Override]] = defaultdict(list)
    for where, row in _rows(folder, OVERRIDES):
        with _located(where):
            student = student_called(row["student"])
            override = _override(row, points_of(student))
            if any(earlier.part == override.part for earlier in overrides[student]):
                raise UserError(f"an earlier row already overrides this score of `{student}`.")
            overrides[student].append(override)

    extensions: dict[str, timedelta] = {}
    for where, row in _rows(folder, EXTENSIONS):
        with _located(where):
            student, until = student_called(row["student"]), row["until"]
            if student in extensions:
                raise UserError(f"an earlier row already gives `{student}` an extension.")
            waived = until.lower() == "waived"
            extensions[student] = (
                WAIVED if waived else parse_extension(until, policy.deadline, policy.zone)
            )

    assignments: dict[str, Assignment] = {}
    for where, row in _rows(folder, ASSIGN):
        with _located(where):
            path = row["file"].replace("\\", "/").rstrip("/")
            who, when = row["student"], row["handed_in"]
            if not who and not when:
                raise UserError(
                    "give a student's id, the word `ignore`, or a time under `handed_in`."
                )
            ignore = who.lower() == "ignore"
            earlier = assignments.get(path, Assignment(where))
            if path in assignments and (ignore or not who or not earlier.students):
                raise UserError(f"an earlier row already deals with `{path}`.")
            added = [student_called(who)] if who and not ignore else []
            time = parse_time(when, policy.zone) if when else earlier.handed_in
            owners = tuple(dict.fromkeys([*earlier.students, *added]))
            assignments[path] = Assignment(where, owners, ignore, time)
    return Term(policy, dict(overrides), extensions, assignments)


def _override(row: Mapping[str, str], points: Mapping[str, float]) -> Override:
    part = {name.casefold(): name for name in points}.get(row["part"].casefold(), row["part"])
    if part and part not in points:
        raise UserError(f"there is no part `{part}`. {suggest(part, points)}")
    text = row["score"]
    if text.lower() in ("excused", "excuse", "ex"):
        if part:
            raise UserError("only a whole assignment can be excused. Leave `part` empty.")
        return Override("", None, row["who"], row["why"])
    match = SCORE.fullmatch(text)
    if not match:
        raise UserError(f"`{text}` is not a score. Write points (2.5), a share (80%) or `excused`.")
    most = points[part] if part else sum(points.values())
    number = Fraction(match[1].replace(",", ".").rstrip("."))
    score = float(number * Fraction(most) / 100 if match[2] else number)
    if score > most + 0.005:  # a part's points may be shown rounded
        raise UserError(f"{text} is more than the {most:.4g} that `{part or 'the set'}` is worth.")
    out_of = round(most, 6) if score and not match[2] else 0.0
    return Override(part, min(score, most), row["who"], row["why"], out_of)


def _rows(folder: Path, name: str) -> Iterator[tuple[str, dict[str, str]]]:
    path, columns = folder / name, COLUMNS[name]
    rows = read_rows(path) if path.exists() else []
    if not rows:
        return
    known = SYNONYMS | {header_key(column): column for column in columns}

    def is_header(cells: list[str]) -> bool:
        return sum(known.get(header_key(cell)) in columns for cell in cells) >= 2

    found = under_header(rows, is_header, str(path))
    # A row above the header is a title only if it has too few cells to be a decision.
    if not found or any(
        len(row.cells) > 2 for row in rows[: [r.cells for r in rows].index(found[0])]
    ):
        raise UserError(f"{path} should start with the header `{','.join(columns)}`.")
    header = [known.get(header_key(title), title) for title in found[0]]
    for index, title in enumerate(header):
        # A further column is for the instructor's own use, unless it may stand for a missing one.
        if title and title not in columns and not set(columns) <= set(header):
            raise UserError(f"{path}: unknown column `{title}`. {suggest(title, columns)}")
        if title in columns and title in header[:index]:
            raise UserError(f"{path} has the column `{title}` twice.")
    for number, cells in found[1]:
        row = dict.fromkeys(columns, "") | dict(zip(header, cells, strict=True))
        for column in columns:
            if not row[column] and column not in OPTIONAL[name]:
                raise UserError(f"{path}, row {number}: `{column}` is empty.")
        yield f"{path}, row {number}", row


@contextmanager
def _located(where: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from error


def _refuse_misnamed(folder: Path) -> None:
    """Decisions saved as overrides.xlsx or policy.yml would otherwise be passed over in silence."""
    stems = {name.partition(".")[0]: name for name in FILES}
    for path in sorted(folder.iterdir()):
        meant = nearest(path.name.partition(".")[0], stems, cutoff=0.88)
        if meant and path.suffix.lower() in SAVED_AS and path.name not in FILES:
            right = folder / stems[meant]
            if not (right.exists() and path.samefile(right)):
                raise UserError(
                    f"{path} would not be read. Save it as {right.name}, or move it away."
                )
