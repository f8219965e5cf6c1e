"""Who gained and who lost since the gradebook was last written, and why."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from grader.gradebook.records import Standing, StudentRecord

HEADER = ("run", "id", "name", "before", "after", "change", "why")


class Published(Struct, frozen=True):
    """A student's line of the gradebook, in brief."""

    status: Standing
    score: float | None
    max_score: float
    parts: dict[str, float | None]
    adjustments: tuple[str, ...]
    work: str  # changes with the files that counted

    @classmethod
    def of(cls, record: StudentRecord, work: str) -> "Published":
        parts = {part.id: part.score for part in record.result.parts} if record.result else {}
        adjustments = tuple(adjustment.description for adjustment in record.adjustments)
        return cls(record.status, record.score, record.max_score, parts, adjustments, work)

    def __str__(self) -> str:
        return self.status if self.score is None else f"{self.score:.6g} of {self.max_score:.6g}"


class Change(Struct, frozen=True):
    id: str
    name: str
    before: str
    after: str
    points: float | None  # of the new maximum; None without a score both before and after
    why: str


def change(record: StudentRecord, before: Published, after: Published) -> Change | None:
    if str(before) == str(after) and (before.parts == after.parts or after.score is None):
        return None
    points = None
    if before.score is not None and after.score is not None:
        # The platform gets a share, so a higher maximum is in itself no gain.
        scale = after.max_score / before.max_score if before.max_score else 1
        points = round(after.score - before.score * scale, 4) + 0.0
    why = "; ".join(filter(None, [record.reason, *_causes(before, after)]))
    return Change(record.id, record.name, str(before), str(after), points, why)


def _causes(before: Published, after: Published) -> Iterator[str]:
    if before.work != after.work:
        yield (
            "other work" if before.work and after.work else "new work" if after.work else "no work"
        )
    yield from (text for text in after.adjustments if text not in before.adjustments)
    yield from (
        f"no longer: {text}" for text in before.adjustments if text not in after.adjustments
    )
    for part, score in before.parts.items() if after.parts else ():
        if part not in after.parts:
            yield f"{part} dropped"
        elif score != after.parts[part]:
            yield f"{part} {_shown(score)} to {_shown(after.parts[part])}"


def _shown(score: float | None) -> str:
    return "ungraded" if score is None else f"{score:.4g}"


def change_rows(
    runs: Iterable[tuple[str, list[Change]]],
) -> Iterator[tuple[str | float | None, ...]]:
    yield HEADER
    for run, changes in runs:
        for each in sorted(changes, key=lambda each: (each.points or 0, each.id)):
            yield int(run), each.id, each.name, each.before, each.after, each.points, each.why
