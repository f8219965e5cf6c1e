"""What staff decide about a quiz's grades. The files are those of a batch, in the release."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from grader.gradebook.marks import HandMark, MarksFile
from grader.gradebook.overrides import OVERRIDES, Override, read_overrides
from grader.release import Release
from grader.support.errors import UserError


@dataclass(frozen=True)
class StaffDecisions:
    overrides: Mapping[str, tuple[Override, ...]] = field(default_factory=dict)
    hand_marks: MarksFile | None = None
    trouble: str = ""  # why they cannot be read, which holds back every grade

    def marks_of(self, student: str) -> tuple[HandMark, ...]:
        return self.hand_marks.of(student) if self.hand_marks else ()


class DecisionFiles:
    """Each is read again when it changes."""

    def __init__(self, folder: Path, release: Release) -> None:
        self.hand_marks, self._path = MarksFile(folder, release), folder / OVERRIDES
        self._overrides = lru_cache(1)(lambda _: read_overrides(folder, release))

    def read(self) -> StaffDecisions:
        try:
            self.hand_marks.marks()
            return StaffDecisions(self._overrides(state_of(self._path)), self.hand_marks)
        except UserError as error:
            return StaffDecisions(trouble=str(error))


def state_of(path: Path) -> tuple[int, int, int] | None:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size
