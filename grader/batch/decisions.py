"""The instructor's own files in the output folder. A run reads them and never changes them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from grader.batch import policy as policies
from grader.batch.policy import Policy, parse_extension, read_policy
from grader.gradebook.marks import MARKS, RUBRIC
from grader.gradebook.overrides import OVERRIDES, Override, read_overrides, start_overrides
from grader.gradebook.staff_tables import StaffTable, StudentIds, located
from grader.release import Release
from grader.support.dates import parse_time
from grader.support.errors import UserError, nearest
from grader.support.files import write_atomic

POLICY = "policy.yaml"
EXTENSIONS = "extensions.csv"
ASSIGN = "assign.csv"
_EXTENSIONS = StaffTable(EXTENSIONS, ("student", "until", "who", "why"), optional=("who", "why"))
_ASSIGN = StaffTable(
    ASSIGN,
    ("file", "student", "handed_in"),
    optional=("student", "handed_in"),
    further=("variant",),
)
FILES = (POLICY, OVERRIDES, EXTENSIONS, ASSIGN, MARKS.name, RUBRIC.name)
SAVED_AS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".yaml", ".yml")
ADMIT = "admit-"  # which also keeps a spreadsheet from taking the code for a number
WAIVED = timedelta(days=36500)


class Placement(NamedTuple):
    where: str  # the file and row that say so
    students: tuple[str, ...] = ()  # none: whoever the platform says
    ignore: bool = False
    handed_in: datetime | None = None
    variant: str = ""  # the student whose problems the work answers, whatever its stamp says


@dataclass(frozen=True)
class Decisions:
    policy: Policy
    overrides: Mapping[str, Sequence[Override]]  # by student
    extensions: Mapping[str, timedelta]  # by student
    placements: Mapping[str, Placement]  # by path in the download
    admitted: frozenset[str] = frozenset()  # the codes of downloads that were set aside

    def time_for(self, source: str) -> datetime | None:
        return row.handed_in if (row := self.placements.get(source)) else None

    def variant_for(self, source: str) -> str:
        """Whose problems a person has said that this work answers."""
        return row.variant if (row := self.placements.get(source)) else ""

    @cached_property
    def ignores_any(self) -> bool:
        return any(row.ignore for row in self.placements.values())

    def ignores(self, path: str) -> bool:
        """Whether assign.csv sets aside this file, or a folder or an archive that holds it."""
        while path and self.placements:
            if path in self.placements and self.placements[path].ignore:
                return True
            path = path.rpartition("/")[0]
        return False


def write_blanks(folder: Path, release: Release) -> None:
    """Start each file that does not exist yet, so that there is one to fill in."""
    if not os.path.lexists(folder / POLICY):
        write_atomic(folder / POLICY, policies.TEMPLATE)
    start_overrides(folder)
    _EXTENSIONS.start(folder)
    _ASSIGN.start(folder)
    if has_written_parts(release):
        MARKS.start(folder)


def has_written_parts(release: Release) -> bool:
    return any(part.written for each in release.problems for part in release.catalog.outline(each))


def read_decisions(folder: Path, release: Release) -> Decisions:
    _refuse_misnamed(folder)
    student_called = StudentIds(release.students).find
    policy, overrides = read_policy(folder / POLICY), read_overrides(folder, release)
    extensions: dict[str, timedelta] = {}
    for where, row in _EXTENSIONS.rows(folder):
        with located(where):
            student, until = student_called(row["student"]), row["until"]
            if student in extensions:
                raise UserError(f"an earlier row already gives `{student}` an extension.")
            waived = until.lower() == "waived"
            extensions[student] = (
                WAIVED
                if waived
                else parse_extension(until, policy.deadline, policy.zone or policy.clock)
            )

    placements: dict[str, Placement] = {}
    admitted = set()
    for where, row in _ASSIGN.rows(folder):
        with located(where):
            if row["file"] == "*":
                if not (code := row["variant"].lower()).startswith(ADMIT):
                    raise UserError(f"with `*`, give the report's `{ADMIT}…` under `variant`.")
                admitted.add(code.removeprefix(ADMIT))
                continue
            path = row["file"].replace("\\", "/").rstrip("/")
            who, when = row["student"], row["handed_in"]
            if not (who or when or row["variant"]):
                raise UserError(
                    "give a student's id, the word `ignore`, or a time under `handed_in`."
                )
            ignore = who.lower() == "ignore"
            earlier = placements.get(path, Placement(where))
            if path in placements and (ignore or not who or not earlier.students):
                raise UserError(f"an earlier row already deals with `{path}`.")
            added = [student_called(who)] if who and not ignore else []
            time = parse_time(when, policy.zone) if when else earlier.handed_in
            variant = student_called(row["variant"]) if row["variant"] else earlier.variant
            owners = tuple(dict.fromkeys([*earlier.students, *added]))
            placements[path] = Placement(where, owners, ignore, time, variant)
    return Decisions(policy, overrides, extensions, placements, frozenset(admitted))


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
