"""From a download to a gradebook, in a way that can stop at any moment and carry on."""

from pathlib import Path

from msgspec.structs import replace

from grader.batch import folder
from grader.batch.assigning import check_placements
from grader.batch.decisions import write_blanks
from grader.batch.grading import ClassGrader
from grader.batch.intake import Intake, take_in
from grader.batch.publishing import publish
from grader.batch.receiving import Receiver
from grader.batch.state import Destination
from grader.batch.store import open_store
from grader.batch.summary import BatchOptions, BatchSummary
from grader.batch.unchanged import LastRun
from grader.platforms.registry import directory_of
from grader.release import Release
from grader.support.errors import UserError
from grader.support.parallel import Progress


def grade_class(
    submissions: Path,
    release_folder: Path,
    out: Path,
    options: BatchOptions,
    last_run: LastRun,
    progress: Progress,
) -> BatchSummary:
    release = Release.load(release_folder)
    folder.check_out(out, submissions, release_folder)
    with open_store(out) as store:
        write_blanks(out, release)
        last_run.begin(store)
        grader = ClassGrader(release, store, out, private=(submissions, release_folder, out))
        state, decisions = grader.state, grader.decisions
        directory = directory_of(release.roster())
        with take_in(submissions, directory, release, decisions, options.worksheet) as intake:
            check_placements(intake, decisions, state)
            receiver = Receiver(intake, grader, options)
            destination = state.destination.get("") or Destination()
            if not receiver.is_another_assignment:
                destination = _with_download(destination, intake)
            receiver.receive()
        state.destination[""] = replace(
            destination,
            column=destination.column if options.column is None else options.column,
            out_of=options.out_of or destination.out_of,
            solutions=options.solutions,
            trust=options.trust,
            concerns=receiver.concerns,
        )
        state.remember(release)
        summary = last_run.unaffected(store) or publish(grader, grader.grade(options, progress))
        last_run.end(store, summary)
        return summary


def _with_download(last: Destination, intake: Intake) -> Destination:
    if intake.worksheet:
        rows, students = intake.worksheet.rows, intake.worksheet_students
        last = replace(last, had_worksheet=True, worksheet=rows, worksheet_students=students)
    elif last.had_worksheet and intake.origin == "moodle":
        # The one that is kept would give new work an old time.
        raise UserError(
            "An earlier run had Moodle's grading worksheet, which says whose the files are and "
            "when they came. Give the one of this download with --worksheet."
        )
    return replace(last, platform=intake.origin or last.platform)
