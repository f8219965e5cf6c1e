"""Writes the files that cover the whole class."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from grader.files import write_atomic
from grader.gradebook.cells import Cell, csv_bytes
from grader.gradebook.pages import render
from grader.gradebook.records import Concern, GradebookOptions, StudentRecord
from grader.release import Release

FILES = (
    "grades.csv",
    "grades.xlsx",
    "report.html",
    "canvas.csv",
    "moodle.csv",
    "moodle-worksheet.csv",
    "blackboard.csv",
    "brightspace.csv",
)


def write_gradebook(
    out: Path,
    records: Iterable[StudentRecord],
    release: Release,
    concerns: Sequence[Concern],
    options: GradebookOptions,
) -> list[Path]:
    parts = [part for problem in release.problems for part in release.catalog.points(problem)]
    waiting = []

    def rows() -> Iterator[list[Cell]]:
        yield ["id", "name", "score", "max_score", "status", *parts]
        for record in records:
            if record.status in ("review", "unreadable"):
                waiting.append(Concern(record.id, record.reason))
            scored = record.result.parts if record.result and record.status == "graded" else ()
            scores = {part.id: part.score for part in scored}
            head = [record.id, record.name, record.score, record.max_score, record.status]
            yield [*head, *map(scores.get, parts)]

    write_atomic(out / "grades.csv", csv_bytes(rows()))
    page = render("report", info=release.conventions, concerns=[*waiting, *concerns])
    write_atomic(out / "report.html", page)
    return [out / "grades.csv", out / "report.html"]
