"""Writes the files that cover the whole class."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from grader.gradebook.copying import ClassAnswers
from grader.gradebook.records import Concern, StudentRecord
from grader.gradebook.report import NextStep, report_page
from grader.gradebook.tally import Tally
from grader.gradebook.workbook import workbook
from grader.platforms.cells import csv_bytes
from grader.platforms.importing import GradebookOptions
from grader.platforms.registry import IMPORT_NAMES, import_files
from grader.release import Release
from grader.support.files import write_atomic

GRADES, WORKBOOK, REPORT = "grades.csv", "grades.xlsx", "report.html"
FILES = (GRADES, WORKBOOK, REPORT, *IMPORT_NAMES)


class Gradebook:
    """What one pass over a class's records leaves."""

    def __init__(self, release: Release, records: Iterable[StudentRecord]) -> None:
        self._release, self.tally = release, Tally(release)
        varied = [each for each in release.problems if release.recipes[each.id].options is not None]
        self._answers = ClassAnswers(release, varied) if varied else None
        for record in records:
            self.tally.add(record)
            if self._answers:
                self._answers.add(record)

    def write(
        self,
        out: Path,
        concerns: Sequence[Concern],
        options: GradebookOptions,
        later_steps: Sequence[NextStep] = (),
        remark: str = "",
    ) -> tuple[list[str], list[Concern]]:
        """Returns the names of the files written, and any trouble with an import file."""
        tally, release = self.tally, self._release
        write_atomic(out / GRADES, csv_bytes(chain([tally.header()], tally.rows())))
        steps, trouble = [], []
        for file in import_files(tally.lines, release.conventions.title, options):
            trouble += [Concern(file.name, text) for text in file.trouble]
            if file.rows:
                write_atomic(out / file.name, file.content())
                steps.append(NextStep(file.name, len(file.rows) - 1, " ".join(file.advice)))
        write_atomic(out / WORKBOOK, workbook(tally, [*tally.waiting(), *trouble, *concerns]))
        leads = self._answers.leads() if self._answers else None
        page = report_page(tally, release, [*trouble, *concerns], leads, steps, later_steps, remark)
        write_atomic(out / REPORT, page)
        return [GRADES, *(step.name for step in steps), WORKBOOK, REPORT], trouble


def write_gradebook(
    out: Path,
    records: Iterable[StudentRecord],
    release: Release,
    concerns: Sequence[Concern],
    options: GradebookOptions,
    warn: Callable[[Concern], object] = lambda concern: None,
) -> list[Path]:
    """Returns the files written. `warn` is told of any trouble with an import file."""
    names, trouble = Gradebook(release, records).write(out, concerns, options)
    for concern in trouble:
        warn(concern)
    return [out / name for name in names]
