"""What a run is asked to do, and what it has to say afterwards."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from grader.batch.changes import Change
from grader.gradebook.records import Concern


class BatchOptions(NamedTuple):
    jobs: int | None = None  # None: one for each core
    scheduler: str | None = None
    worksheet: Path | None = None
    column: str | None = None
    out_of: float | None = None
    solutions: bool = False
    trust: bool = False
    regrade: bool = False


class BatchSummary(Struct):
    standings: dict[str, int] = {}
    newly_graded: int = 0
    concerns: list[Concern] = []
    changes: list[Change] = []
    column: str | None = None
    out_of: float | None = None
    to_upload: list[str] = []  # names in the output folder, in the order of uploading
    edited: list[str] = []  # files changed by hand, and so set aside
    holds_until: float = float("inf")  # the time at which the same run could end otherwise
