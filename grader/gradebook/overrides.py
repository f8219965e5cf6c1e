"""overrides.csv: scores that staff set themselves, and excusals."""

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from msgspec import Struct

from grader.gradebook.staff_tables import StaffTable, StudentIds, located
from grader.release import Release
from grader.support.errors import UserError, suggest

OVERRIDES = "overrides.csv"

_TABLE = StaffTable(OVERRIDES, ("student", "part", "score", "who", "why"), optional=("part",))
_SCORE = re.compile(r"(\d{1,9}(?:\.\d*|,\d\d?)?|\.\d+) ?(%?)")

start_overrides = _TABLE.start


class Override(Struct, frozen=True):
    part: str  # empty for the whole score
    score: float | None  # None when excused
    who: str
    why: str
    out_of: float = 0.0  # what the part or the set is worth now, if the score is given in points

    @property
    def wording(self) -> str:
        return repr((self.part, self.score, self.who, self.why))


def read_overrides(folder: Path, release: Release) -> dict[str, tuple[Override, ...]]:
    """By student."""
    ids = StudentIds(release.students)
    overrides: dict[str, tuple[Override, ...]] = {}
    for where, row in _TABLE.rows(folder):
        with located(where):
            student = ids.find(row["student"])
            points = points_of(release, student)
            override = parse_override(row["part"], row["score"], row["who"], row["why"], points)
            earlier = overrides.get(student, ())
            if any(each.part == override.part for each in earlier):
                raise UserError(f"an earlier row already overrides this score of `{student}`.")
            overrides[student] = (*earlier, override)
    return overrides


def points_of(release: Release, student: str) -> dict[str, float]:
    """What each of the student's parts is worth."""
    problems = release.students[student].problems
    return {id: worth for each in problems for id, worth in release.catalog.points(each).items()}


def parse_override(
    part: str, score: str, who: str, why: str, points: Mapping[str, float]
) -> Override:
    part = {name.casefold(): name for name in points}.get(part.casefold(), part)
    if part and part not in points:
        raise UserError(f"there is no part `{part}`. {suggest(part, points)}")
    if score.lower() in ("excused", "excuse", "ex"):
        if part:
            raise UserError("only a whole assignment can be excused. Leave `part` empty.")
        return Override("", None, who, why)
    match = _SCORE.fullmatch(score)
    if not match:
        raise UserError(
            f"`{score}` is not a score. Write points (2.5), a share (80%) or `excused`."
        )
    most = points[part] if part else sum(points.values())
    number = Fraction(match[1].replace(",", ".").rstrip("."))
    earned = float(number * Fraction(most) / 100 if match[2] else number)
    if earned > most + 0.005:  # a part's points may be shown rounded
        raise UserError(f"{score} is more than the {most:.4g} that `{part or 'the set'}` is worth.")
    out_of = round(most, 6) if earned and not match[2] else 0.0
    return Override(part, min(earned, most), who, why, out_of)
