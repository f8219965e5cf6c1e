"""Writes the files that cover the whole class."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from grader.gradebook.records import Concern, StudentRecord
from grader.gradebook.report import report_page, waiting
from grader.gradebook.tally import Tally
from grader.gradebook.workbook import workbook
from grader.platforms.cells import csv_bytes
from grader.platforms.importing import GradebookOptions
from grader.platforms.registry import IMPORT_NAMES, import_files
from grader.release import Release
from grader.support.files import write_atomic

GRADES, WORKBOOK, REPORT = "grades.csv", "grades.xlsx", "report.html"
FILES = (GRADES, WORKBOOK, REPORT, *IMPORT_NAMES)


def write_gradebook(
    out: Path,
    records: Iterable[StudentRecord],
    release: Release,
    concerns: Sequence[Concern],
    options: GradebookOptions,
    warn: Callable[[Concern], object] = lambda concern: None,
) -> list[Path]:
    """Returns the files written. `warn` is told of any trouble with an import file."""
    tally, answers = Tally(release), None
    varied = [p for p in release.problems if release.recipes[p.id].options is not None]
    if varied:
        from grader.gradebook.copying import ClassAnswers

        answers = ClassAnswers(release, varied)
    for record in records:
        tally.add(record)
        if answers:
            answers.add(record)

    written = []

    def write(name: str, content: bytes | str) -> None:
        write_atomic(out / name, content)
        written.append(out / name)

    write(GRADES, csv_bytes(chain([tally.header()], tally.rows())))
    files = list(import_files(tally.lines, release.conventions.title, options))
    for file in files:
        if file.rows:
            write(file.name, file.content())
    trouble = [Concern(file.name, text) for file in files for text in file.trouble]
    to_check = [*waiting(tally), *trouble, *concerns]
    write(WORKBOOK, workbook(tally, to_check))
    leads = answers.leads() if answers else None
    write(REPORT, report_page(tally, release, to_check, leads, files))
    for concern in trouble:
        warn(concern)
    return written
