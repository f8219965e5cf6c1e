"""overrides.csv: scores that staff set themselves, and excusals."""

import re
from collections.abc import Collection, Mapping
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


def set_override(
    folder: Path, release: Release, student: str, part: str, score: str, who: str, why: str
) -> None:
    """Replace the student's row for this part, or with an empty `score` remove it."""
    student = StudentIds(release.students).find(student)
    points = points_of(release, student)
    cells = (student, part and find_part(part, points), score.strip(), who.strip(), why.strip())
    new = dict(zip(_TABLE.columns, cells, strict=True))
    if new["score"]:
        _TABLE.check(new)
        parse_override(new["part"], new["score"], who, why, points)

    def key(row: Mapping[str, str]) -> tuple[str, str]:
        return row["student"].casefold(), row["part"].casefold()

    kept = [row for _, row in _TABLE.rows(folder) if key(row) != key(new)]
    try:
        _TABLE.rewrite(folder, [*kept, new] if new["score"] else kept)
    except OSError as error:
        raise UserError(f"Cannot write {folder / OVERRIDES}: {error.strerror}.") from error


def points_of(release: Release, student: str) -> dict[str, float]:
    """What each of the student's parts is worth."""
    problems = release.students[student].problems
    return {id: worth for each in problems for id, worth in release.catalog.points(each).items()}


def parse_override(
    part: str, score: str, who: str, why: str, points: Mapping[str, float]
) -> Override:
    part = part and find_part(part, points)
    if score.lower() in ("excused", "excuse", "ex"):
        if part:
            raise UserError("only a whole assignment can be excused. Leave `part` empty.")
        return Override("", None, who, why)
    most = points[part] if part else sum(points.values())
    earned = parse_score(score, most, part, "Write points (2.5), a share (80%) or `excused`.")
    out_of = round(most, 6) if earned and not score.endswith("%") else 0.0
    return Override(part, earned, who, why, out_of)


def find_part(text: str, parts: Collection[str]) -> str:
    if text in parts:
        return text
    if part := next((part for part in parts if part.casefold() == text.casefold()), None):
        return part
    raise UserError(f"there is no part `{text}`. {suggest(text, parts)}")


def parse_score(
    text: str, most: float, part: str, advice: str = "Write points (2.5) or a share (80%)."
) -> float:
    if not (match := _SCORE.fullmatch(text)):
        raise UserError(f"`{text}` is not a score. {advice}")
    number = Fraction(match[1].replace(",", ".").rstrip("."))
    score = float(number * Fraction(most) / 100 if match[2] else number)
    if score > most + 0.005:  # a part's points may be shown rounded
        raise UserError(f"{text} is more than the {most:.4g} that `{part or 'the set'}` is worth.")
    return min(score, most)
