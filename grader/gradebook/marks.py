"""marks.csv and rubric.csv. Rows are only ever added, and of two that compete the later counts."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec.structs import replace

from grader.gradebook.handmarks import HandMark, answer_digest
from grader.gradebook.overrides import find_part, parse_score, points_of
from grader.gradebook.records import StudentRecord
from grader.gradebook.staff_tables import StaffTable, StudentIds, located
from grader.platforms.cells import number_text
from grader.release import Release
from grader.support.errors import UserError

__all__ = ["HandMark", "MarkConflict", "MarkingSource", "MarksFile", "answer_digest"]

MARKS = StaffTable(
    "marks.csv",
    ("student", "part", "score", "who", "comment"),
    optional=("comment",),
    further=("out_of", "items", "answer", "when"),
)
RUBRIC = StaffTable("rubric.csv", ("part", "item", "points", "who"), further=("out_of", "when"))

Key = tuple[str, str]  # a student and a part


class MarkConflict(Exception):
    """Someone else has marked meanwhile. `current` is their mark, unless it has been removed."""

    def __init__(self, current: HandMark | None) -> None:
        super().__init__(current)
        self.current = current


class MarksFile:
    """Safe for several threads. `bind` may say which answer a mark belongs to.

    `out_of` keeps what its part was worth when a row that does not say was first read.
    """

    def __init__(
        self,
        folder: Path,
        release: Release,
        bind: Callable[[HandMark], HandMark] = lambda mark: mark,
        out_of: dict[str, float] | None = None,
    ) -> None:
        self._folder, self._release, self._bind = folder, release, bind
        self._out_of = {} if out_of is None else out_of
        outline = release.catalog.outline
        self._parts = {part.id: part for problem in release.problems for part in outline(problem)}
        self._ids, self._points_of = (
            StudentIds(release.students),
            cache(partial(points_of, release)),
        )
        self._lock = threading.RLock()
        self._read_at: object = None
        self._worth: dict[str, dict[str, float]] = {}
        self._by_student: dict[str, list[HandMark]] = {}
        self._latest: dict[Key, HandMark] = {}

    def marks(self) -> Mapping[Key, HandMark]:
        """The latest of each student and part, whatever answer it was for."""
        self._refresh()
        return self._latest

    def of(self, student: str) -> tuple[HandMark, ...]:
        """All of a student's, the earliest first, as `settle` takes them."""
        self._refresh()
        return tuple(self._by_student.get(student, ()))

    def items(self, part: str) -> dict[str, float]:
        """The part's rubric: the spec's, with what markers have changed and added."""
        self._refresh()
        return dict(self._worth[part])

    def save(self, marks: Sequence[HandMark], seen: Mapping[Key, HandMark | None]) -> None:
        """All or none. `seen` is what the marker knew of each."""
        with self._lock:
            self._refresh()
            for key in ((mark.student, mark.part) for mark in marks):
                current, known = self._latest.get(key), seen.get(key)
                if _as_given(current) != _as_given(known):
                    raise MarkConflict(current)
            now = _now()
            rows = [self._row_for(replace(mark, when=now)) for mark in marks]
            read = [self._mark_in(row) for row in rows]
            MARKS.append(self._folder, rows)
            for mark in filter(None, read):
                self._add(mark)
            self._read_at = self._state_of_files()

    def set_worth(self, part: str, item: str, points: float, who: str) -> None:
        """Change or add an item. Everyone who has it gets the new worth."""
        with self._lock:
            before = {key: mark.score for key, mark in self.marks().items()}
            row = {"part": part, "item": " ".join(item.split()), "points": number_text(points)}
            row |= {"who": who, "out_of": number_text(self._parts[part].points), "when": _now()}
            RUBRIC.check(row)
            self._set_worth_by(row)
            self._read_at = None
            RUBRIC.append(self._folder, [row])
            # The scores follow without these rows, which are for whoever reads the file.
            moved = [mark for key, mark in self.marks().items() if mark.score != before.get(key)]
            MARKS.append(self._folder, [self._row_for(mark) for mark in moved if mark.answer])

    def forget(self) -> None:
        """Have the files read again, for `bind` now answers otherwise."""
        with self._lock:
            self._read_at = None

    def _state_of_files(self) -> object:
        paths = (self._folder / table.name for table in (MARKS, RUBRIC))
        return [
            (s.st_ino, s.st_size, s.st_mtime_ns) for p in paths if p.exists() for s in [p.stat()]
        ]

    def _refresh(self) -> None:
        with self._lock:
            if (state := self._state_of_files()) == self._read_at:
                return
            self._read_at = None
            self._worth = {id: dict(part.rubric_items) for id, part in self._parts.items()}
            self._by_student, self._latest = {}, {}
            for where, row in RUBRIC.rows(self._folder):
                with located(where):
                    self._set_worth_by(row)
            for where, row in MARKS.rows(self._folder):
                with located(where):
                    if mark := self._mark_in(row):
                        self._add(mark)
            self._read_at = state

    def _add(self, mark: HandMark) -> None:
        earlier = self._by_student.setdefault(mark.student, [])
        repeats = sum(each.row.startswith(mark.row) for each in earlier)
        earlier.append(self._bind(replace(mark, row=f"{mark.row} {repeats}")))
        self._latest[mark.student, mark.part] = earlier[-1]

    def _was_dropped(self, row: Mapping[str, str]) -> bool:
        """Whether the row is about a part that an amendment has taken away, and may bring back."""
        if row["part"] in self._parts:
            return False
        issued = (recipe.problem for recipe in self._release.recipes.values())
        points = self._release.catalog.points
        return bool(row["out_of"]) or any(row["part"] in points(problem) for problem in issued)

    def _scaled(self, row: Mapping[str, str], column: str, part: str) -> tuple[float, float]:
        """The row's points, and the factor by which the part's have changed since."""
        most, key = self._parts[part].points, f"{part} {_digest(row)}"
        then = (
            parse_score(row["out_of"], 1e6, part) if row["out_of"] else self._out_of.get(key, most)
        )
        points, factor = parse_score(row[column], then, part), most / then if then else 1.0
        if not row["out_of"]:
            self._out_of[key] = then
        return points * factor, factor

    def _set_worth_by(self, row: Mapping[str, str]) -> None:
        if not self._was_dropped(row):
            part = find_part(row["part"], self._parts)
            self._worth[part][row["item"]] = self._scaled(row, "points", part)[0]

    def _mark_in(self, row: Mapping[str, str]) -> HandMark | None:
        MARKS.check(row)
        student = self._ids.find(row["student"])
        if self._was_dropped(row):
            return None
        part = find_part(row["part"], self._points_of(student))
        score, factor = self._scaled(row, "score", part)
        try:
            items = msgspec.json.decode(row["items"] or "{}", type=dict[str, float])
        except msgspec.DecodeError as error:
            raise UserError("`items` is damaged. Empty that cell to keep the score.") from error
        most, worth = self._parts[part].points, self._worth[part]
        then = sum(items.values()) * factor
        now = sum(worth.get(item, points * factor) for item, points in items.items())
        # A score that is not the sum of its items was adjusted, and keeps that adjustment.
        score = now if abs(score - min(then, most)) < 1e-4 else score + now - then
        is_by_rubric = items or (row["out_of"] and not score)
        return HandMark(
            student,
            part,
            round(min(max(score, 0.0), most), 6),
            row["who"],
            row["comment"],
            tuple(items),
            row["answer"],
            row["when"],
            rubric=tuple(worth.items()) if is_by_rubric else (),
            row=_digest(row),
        )

    def _row_for(self, mark: HandMark) -> dict[str, str]:
        part = find_part(mark.part, self._parts)
        items = {item: self._worth[part].get(item, 0.0) for item in mark.items}
        return {
            "student": mark.student,
            "part": part,
            "score": number_text(mark.score),
            "who": mark.who.strip(),
            "comment": mark.comment.strip(),
            "out_of": number_text(self._parts[part].points),
            "items": msgspec.json.encode(items).decode() if items else "",
            "answer": mark.answer,
            "when": mark.when,
        }


def _digest(row: Mapping[str, str]) -> str:
    """To correct a row's comment or its marker's name is not to mark again."""
    names = ("student", "part", "score", "when", "item", "points")
    cells = (row.get(name, "") for name in names)
    return hashlib.sha256("\0".join(cells).rstrip("\0").encode()).hexdigest()[:16]


def _as_given(mark: HandMark | None) -> object:
    """A mark is the same one after its items' worth has changed."""
    return mark and (mark.who, mark.when, mark.items, mark.items or mark.score)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class MarkingSource(Protocol):
    """A class's work, as the marking page needs it."""

    @property
    def release(self) -> Release: ...

    @property
    def marks(self) -> MarksFile: ...

    def records(self) -> Iterable[StudentRecord]:
        """As they would be without hand marks."""

    def held(self) -> Iterable[StudentRecord]:
        """Those that stay in review however their parts are marked."""

    def override(self, student: str, score: float | None, who: str, why: str) -> None:
        """Set the whole score, or with None excuse the student."""

    def picture(self, key: str) -> bytes: ...

    def files(self, student: str) -> Mapping[str, bytes]:
        """Of the attempt that counts."""

    def publish(self) -> None:
        """Bring the gradebook, the feedback and the report up to date with the marks."""
