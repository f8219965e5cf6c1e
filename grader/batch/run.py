"""From a download to a gradebook, in a way that can stop at any moment and carry on."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader import gradebook
from grader.batch import folder
from grader.batch.assigning import check_placements
from grader.batch.changes import Change, Published, change, change_rows
from grader.batch.decisions import ASSIGN, Decisions, read_decisions, write_blanks
from grader.batch.intake import Intake, take_in
from grader.batch.planning import Planner
from grader.batch.pool import run_locally
from grader.batch.state import Cached, Destination, State, verdict_name
from grader.batch.store import open_store
from grader.batch.version import grader_version
from grader.batch.worker import Done, Job, Setup
from grader.gradebook.records import Concern, Standing, StudentRecord
from grader.platforms.registry import directory_of
from grader.release import Release
from grader.support.errors import UserError
from grader.support.files import write_atomic
from grader.support.parallel import Progress, cores
from grader.support.phrases import some


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    jobs: int | None = None  # None: one for each core
    scheduler: str | None = None
    worksheet: Path | None = None
    column: str | None = None
    out_of: float | None = None
    solutions: bool = False
    trust: bool = False
    regrade: bool = False


@dataclass
class BatchSummary:
    standings: Counter[Standing] = field(default_factory=Counter)
    newly_graded: int = 0
    concerns: list[Concern] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    unconfined: str | None = None
    destination: Destination = field(default_factory=Destination)
    written: list[Path] = field(default_factory=list)
    edited: list[Path] = field(default_factory=list)  # files changed by hand, and so set aside


def grade_class(
    submissions: Path,
    release_folder: Path,
    out: Path,
    options: BatchOptions,
    progress: Progress = lambda label, total: nullcontext(lambda: None),
) -> BatchSummary:
    release = Release.load(release_folder)
    folder.check_out(out, submissions, release_folder)
    with open_store(out) as store:
        state = State(store)
        decisions = open_decisions(out, release, state)
        setup = make_setup(release, options, private=(submissions, release_folder, out))
        directory = directory_of(release.roster())
        run = _Run(out, release, state, setup)
        with take_in(
            submissions, directory, release.students, decisions, options.worksheet
        ) as intake:
            write_blanks(out)
            destination = _destination(state, intake, options)
            check_placements(intake, decisions, state)
            state.destination[""] = destination
            folder.prepare(out)
            state.remember(release)
            planner = Planner(intake, decisions, state, reuse=None if options.regrade else setup)
            outcomes = _outcomes(setup, run.jobs(planner), options)
            with progress("Grading", len(release.students)) as advance, closing(outcomes):
                for done in outcomes:
                    run.accept(done)
                    advance()
        return run.publish(intake, planner, destination)


def _destination(state: State, intake: Intake, options: BatchOptions) -> Destination:
    last = state.destination.get("") or Destination()
    # The worksheet itself is not kept: an old one would give new work an old time.
    if last.had_worksheet and intake.origin == "moodle" and not intake.worksheet:
        raise UserError(
            "An earlier run had Moodle's grading worksheet, which says whose the files are and "
            "when they came. Give the one of this download with --worksheet."
        )
    return Destination(
        last.column if options.column is None else options.column,
        options.out_of or last.out_of,
        intake.origin or last.platform,
        last.had_worksheet or bool(intake.worksheet),
    )


def open_decisions(out: Path, release: Release, state: State) -> Decisions:
    if not state.is_for(release):
        raise UserError(f"{out} holds the grades of another release. Each needs its own --out.")
    return read_decisions(out, release)


def make_setup(release: Release, options: BatchOptions, private: Iterable[Path]) -> Setup:
    return Setup(
        plugins=release.catalog.plugins,
        assets=release.catalog.assets,
        cases_seed=release.cases_seed,
        trust=options.trust,
        solutions=options.solutions,
        version=grader_version(),
        private=tuple(str(path.resolve()) for path in private),
    )


def _outcomes(
    setup: Setup, jobs: Iterable[Job], options: BatchOptions
) -> Generator[Done, None, None]:
    if options.scheduler:
        from grader.batch.cluster import run_on_cluster

        return run_on_cluster(setup, jobs, options.scheduler)
    return run_locally(setup, jobs, options.jobs or cores())


class _Records:
    """The class in roster order, read from the store one student at a time."""

    def __init__(self, release: Release, state: State) -> None:
        self._release, self._state = release, state

    def __iter__(self) -> Iterator[StudentRecord]:
        for student in self._release.students:
            columns = self._release.columns[student]
            yield replace(self._state.records[student], columns=columns)


class _Run:
    def __init__(self, out: Path, release: Release, state: State, setup: Setup) -> None:
        self._out, self._release, self._state, self._setup = out, release, state, setup
        self._summary = BatchSummary()
        self._under_way: dict[str, tuple[Job, str]] = {}
        self._to_publish: dict[str, Published] = {}
        self._blank: list[str] = []

    def jobs(self, planner: Planner) -> Iterator[Job]:
        for student, problem_set in self._release.students.items():
            self._under_way[student] = planner.job(student, problem_set)
            yield self._under_way[student][0]

    def accept(self, done: Done) -> None:
        state, summary, record = self._state, self._summary, done.record
        job, work = self._under_way.pop(record.id)
        for digest, verdict in done.fresh.items():
            if verdict.lasting:
                key = self._setup.key(job.problem_set, digest)
                state.verdicts[verdict_name(record.id, digest)] = Cached(key, verdict)
            else:
                del state.verdicts[verdict_name(record.id, digest)]
        state.records[record.id] = record
        state.commit()
        folder.write_student(self._out, record, done.page)

        summary.standings[record.status] += 1
        summary.newly_graded += bool(done.fresh)
        summary.unconfined = summary.unconfined or done.unconfined
        if (
            record.score == 0
            and record.result
            and not record.adjustments
            and all(p.status == "missing" for p in record.result.parts)
        ):
            self._blank.append(record.id)
        before, after = state.published.get(record.id), Published.of(record, work)
        if before != after:
            self._to_publish[record.id] = after
        if before and (found := change(record, before, after)):
            summary.changes.append(found)

    def publish(self, intake: Intake, planner: Planner, destination: Destination) -> BatchSummary:
        out, state, summary = self._out, self._state, self._summary
        summary.destination = destination
        for student in state.records:
            if student not in self._release.students:
                folder.remove_student(out, student)
                del state.records[student]
        concerns = [*self._class_concerns(planner), *intake.concerns, *planner.concerns]
        settings = gradebook.GradebookOptions(
            column=destination.column,
            out_of=destination.out_of,
            platform=destination.platform,
            platform_ids=planner.accounts,
            worksheet=intake.worksheet.rows if intake.worksheet else [],
            worksheet_students=intake.worksheet_students,
        )
        with folder.keeping_edits(out, state) as summary.edited:
            records = _Records(self._release, state)
            summary.written = gradebook.write_gradebook(
                out, records, self._release, concerns, settings, warn=summary.concerns.append
            )
            summary.concerns += concerns
            for stale in {out / name for name in gradebook.FILES} - set(summary.written):
                stale.unlink(missing_ok=True)
            self._log_changes()
        return summary

    def _class_concerns(self, planner: Planner) -> Iterator[Concern]:
        if why := self._summary.unconfined:
            outcome = (
                "It was run anyway, because of --trust."
                if self._setup.trust
                else "Typed answers were graded, and whatever needs running was left ungraded. "
                "Use Linux (WSL 2, a virtual machine or a container), or add --trust."
            )
            yield Concern("Student code is not confined here", f"{why} {outcome}")
        if planner.kept:
            yield Concern(
                "Earlier work still counts",
                f"This download has nothing to replace {some(planner.kept)}. "
                f"To withdraw a file, set it to `ignore` in {ASSIGN}.",
            )
        if planner.untimed:
            yield Concern(
                "Lateness unknown",
                f"There is no trustworthy time of handing in for {some(planner.untimed)}, so no "
                f"penalty was charged. Times can be given under `handed_in` in {ASSIGN}.",
            )
        if self._blank:
            yield Concern(
                "No answers",
                f"The files of {some(sorted(self._blank))} answer nothing, and score 0. "
                "They may be untouched starters, or meant for another assignment.",
            )

    def _log_changes(self) -> None:
        """The log and the standings that it compares with are committed together, or not at all."""
        state = self._state
        run = int((state.facts.get("runs") or ["0"])[0]) + 1
        state.facts["runs"] = [str(run)]
        for student, published in self._to_publish.items():
            state.published[student] = published
        if self._summary.changes:
            state.changes[f"{run:09}"] = self._summary.changes
        if runs := [(number, state.changes[number]) for number in state.changes]:
            write_atomic(self._out / folder.CHANGES, gradebook.csv_bytes(change_rows(runs[::-1])))
