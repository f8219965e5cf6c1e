"""Writes what covers the whole class, once every student's record is up to date."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from grader.batch import folder
from grader.batch.changes import Change, Published, change, change_rows
from grader.batch.grading import ClassGrader, PassFindings
from grader.batch.returning import FeedbackReturn
from grader.batch.state import State
from grader.batch.summary import BatchSummary
from grader.gradebook.records import Concern, StudentRecord
from grader.gradebook.writing import Gradebook
from grader.platforms.cells import csv_bytes
from grader.platforms.importing import GradebookOptions
from grader.support.files import write_atomic
from grader.support.phrases import some

_SANDBOXES = {
    "kernel": "Students’ code ran in Linux’s kernel sandbox.",
    "wasm": "Students’ code ran in the WebAssembly sandbox.",
    "unconfined": "Students’ code ran in no sandbox.",
}


def publish(grader: ClassGrader, found: PassFindings) -> BatchSummary:
    out, state, release, destination = grader.out, grader.state, grader.release, grader.destination
    for student in state.records:
        if student not in release.students:
            folder.remove_student(out, student)
            del state.records[student]
    survey, returning = _Survey(state, found), FeedbackReturn(grader, found.addresses)

    def records() -> Iterator[StudentRecord]:
        for student in release.students:
            record = replace(state.records[student], columns=release.columns[student])
            survey.add(record)
            returning.add(record)
            yield record

    options = GradebookOptions(
        column=destination.column,
        out_of=destination.out_of,
        platform=destination.platform,
        platform_ids=found.accounts,
        worksheet=destination.worksheet,
        worksheet_students=destination.worksheet_students,
    )
    with folder.keeping_edits(out, state) as edited:
        book = Gradebook(release, records())
        concerns = [*found.concerns(destination.trust), *destination.concerns, *found.remarks]
        concerns += survey.concerns()
        steps = returning.write()
        remark = _SANDBOXES.get(found.sandbox, "")
        written, trouble = book.write(out, concerns, options, steps, remark)
        written += [step.name for step in steps]
        for stale in set(folder.CLASS_FILES) - {*written, folder.CHANGES}:
            (out / stale).unlink(missing_ok=True)
        survey.log_changes(grader)
    causes = [
        Concern(f"To review, {some([line.id for line in lines], 5)}", cause)
        for cause, lines in book.tally.causes.items()
    ]
    return BatchSummary(
        dict(survey.standings),
        found.newly_graded,
        [*causes, *trouble, *concerns],
        survey.changes,
        destination.column,
        destination.out_of,
        [name for name in written if name.startswith(("import-", "feedback-"))],
        [path.name for path in edited],
        found.holds_until,
    )


class _Survey:
    def __init__(self, state: State, found: PassFindings) -> None:
        self._state, self._work = state, found.work
        self.standings: Counter[str] = Counter()
        self.changes: list[Change] = []
        self._to_publish: dict[str, Published] = {}
        self._blank: list[str] = []

    def add(self, record: StudentRecord) -> None:
        self.standings[record.status] += 1
        is_own_zero = record.score == 0 and not record.adjustments
        if (
            is_own_zero
            and record.result
            and all(p.status == "missing" for p in record.result.parts)
        ):
            self._blank.append(record.id)
        before = self._state.published.get(record.id)
        after = Published.of(record, self._work[record.id])
        if before != after:
            self._to_publish[record.id] = after
            if before and (found := change(record, before, after)):
                self.changes.append(found)

    def concerns(self) -> Iterator[Concern]:
        if self._blank:
            yield Concern(
                "No answers",
                f"The files of {some(sorted(self._blank))} answer nothing, and score 0. "
                "They may be untouched starters, or meant for another assignment.",
            )

    def log_changes(self, grader: ClassGrader) -> None:
        """The log and the standings that it compares with are committed together, or not at all."""
        state = self._state
        run = int((state.facts.get("runs") or ["0"])[0]) + 1
        state.facts["runs"] = [str(run)]
        for student, published in self._to_publish.items():
            state.published[student] = published
        if self.changes:
            state.changes[f"{run:09}"] = self.changes
        if runs := [(number, state.changes[number]) for number in state.changes]:
            write_atomic(grader.out / folder.CHANGES, csv_bytes(change_rows(runs[::-1])))
