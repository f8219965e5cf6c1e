"""Brings each student's record, result and feedback up to date with the work in the store."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.batch import folder
from grader.batch.decisions import ASSIGN, EXTENSIONS, POLICY, read_decisions
from grader.batch.history import History
from grader.batch.lateness import UNKNOWN
from grader.batch.planning import Planner, bound
from grader.batch.pool import run_locally
from grader.batch.state import Cached, Destination, LastWritten, State, verdict_name
from grader.batch.store import Store
from grader.batch.summary import BatchOptions
from grader.batch.version import grader_version
from grader.batch.worker import Done, JobAttempt, Setup, StudentJob
from grader.gradebook.marks import MarksFile
from grader.gradebook.records import Concern
from grader.gradebook.settling import Verdict
from grader.release import Release
from grader.sandbox import Sandbox
from grader.support.errors import UserError
from grader.support.parallel import Progress, cores
from grader.support.phrases import some


@dataclass
class PassFindings:
    """What a pass over the class came upon."""

    newly_graded: int = 0
    remarks: list[Concern] = field(default_factory=list)
    work: dict[str, str] = field(default_factory=dict)  # each student's `Job.work`
    accounts: dict[str, str] = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)  # in a zip of feedback, by student
    untimed: list[str] = field(default_factory=list)
    working: dict[str, datetime] = field(default_factory=dict)  # whom solutions wait for, till when
    withheld: set[str] = field(default_factory=set)  # problems, from the pages of others
    holds_until: float = math.inf
    sandbox: str = ""
    unconfined: str | None = None

    def concerns(self, trust: bool) -> Iterator[Concern]:
        if self.unconfined:
            outcome = (
                "It was run anyway, because of --trust."
                if trust
                else "Typed answers were graded, and whatever needs running was left ungraded. "
                "Use Linux (WSL 2, a virtual machine or a container), or add --trust."
            )
            yield Concern("Student code is not confined here", f"{self.unconfined} {outcome}")
        if self.working:
            yield Concern("Solutions wait", " ".join(self._why_solutions_wait()))
        if self.untimed:
            yield Concern(
                "Lateness unknown",
                f"There is no trustworthy time of handing in for {some(self.untimed)}, so no "
                f"penalty was charged. Times can be given under `handed_in` in {ASSIGN}.",
            )

    def _why_solutions_wait(self) -> Iterator[str]:
        yield f"The pages of {some(list(self.working))} have none, as they can still hand in."
        if self.withheld:
            yield f"Other pages leave out what would help them: {some(sorted(self.withheld))}."
        if UNKNOWN in self.working.values():
            yield (
                "The sheet's `due` or an extension is no date that can be read, and so may be yet "
                f"to come. Give the `deadline` in {POLICY}, and any extension in {EXTENSIONS}."
            )
        else:
            yield f"Run again when their time is over, as {POLICY} or else the sheet has it."


class ClassGrader:
    def __init__(self, release: Release, store: Store, out: Path, private: Iterable[Path]) -> None:
        self.release, self.state, self.out = release, State(store), out
        if not self.state.is_for(release):
            raise UserError(f"{out} holds the grades of another release. Each needs its own --out.")
        self.decisions = read_decisions(out, release)
        self.planner = Planner(release, self.decisions, self.state)
        self.out_of = self.state.out_of.get("") or {}
        self.marks = MarksFile(out, release, partial(bound, state=self.state), self.out_of)
        self.marks.marks()  # before any work is taken in, and so that a bad row stops the run
        self._private = tuple(str(path.resolve()) for path in private)

    @property
    def destination(self) -> Destination:
        return self.state.destination.get("") or Destination()

    def setup(self, trust: bool) -> Setup:
        return Setup(
            plugins=self.release.catalog.plugins,
            assets=self.release.catalog.assets,
            cases_seed=self.release.cases_seed,
            trust=trust,
            version=grader_version(),
            private=self._private,
        )

    def history(self, student: str) -> History:
        return self.state.histories.get(student) or History()

    def stored_verdict(self, job: StudentJob, attempt: JobAttempt, setup: Setup) -> Verdict | None:
        cached = self.state.verdicts.get(verdict_name(job.student, attempt.digest))
        is_current = cached and cached.key == setup.key(job.problem_set, attempt.digest)
        return cached.verdict if cached and is_current else None

    def outcomes(
        self, jobs: Iterable[StudentJob], options: BatchOptions
    ) -> Generator[Done, None, None]:
        setup = self.setup(options.trust)
        if options.scheduler:
            from grader.batch.cluster import run_on_cluster

            return run_on_cluster(setup, jobs, options.scheduler)
        return run_locally(setup, jobs, options.jobs or cores())

    def grade(self, options: BatchOptions, progress: Progress, retry: bool = True) -> PassFindings:
        """Without `retry`, what the last batch left ungraded is not tried again."""
        folder.prepare(self.out)
        self.state.out_of[""] = self.out_of
        return _Pass(self, options, retry).run(progress)


class _Pass:
    def __init__(self, grader: ClassGrader, options: BatchOptions, retry: bool) -> None:
        self._grader, self._state, self._options, self._retry = grader, grader.state, options, retry
        self._setup = grader.setup(options.trust)
        # A cluster's workers choose their own.
        self._sandbox = "" if options.scheduler else Sandbox(fetch=not options.trust).name
        self._found = PassFindings()
        self._under_way: dict[str, tuple[StudentJob, str]] = {}

    def run(self, progress: Progress) -> PassFindings:
        with progress("Grading", len(self._grader.release.students)) as advance:

            def jobs() -> Iterator[StudentJob]:
                for student in self._grader.release.students:
                    if job := self._job(student):
                        yield job
                    else:
                        advance()

            with closing(self._grader.outcomes(jobs(), self._options)) as outcomes:
                for done in outcomes:
                    self._accept(done)
                    advance()
        return self._found

    def _job(self, student: str) -> StudentJob | None:
        """None if the student's record and files are as the job would leave them."""
        grader, history = self._grader, self._grader.history(student)
        job = grader.planner.job(student, history, grader.marks, self._options.solutions)
        if (noted := grader.planner.noted(history, job)) != history:
            self._state.histories[student] = noted
        self._note(job, noted)
        key, last = self._setup.key(job), self._state.written.get(student)
        is_unchanged = last and last.key == key and self._may_reuse(last.sandbox)
        if last and is_unchanged and last.files == folder.student_files(grader.out, student):
            self._note_sandbox(last.sandbox)
            return None
        job = replace(job, attempts=tuple(self._loaded(job, each) for each in job.attempts))
        self._under_way[student] = job, key
        return job

    def _may_reuse(self, sandbox: str) -> bool:
        is_same = not (sandbox and self._sandbox) or sandbox == self._sandbox
        return (is_same or not self._retry) and not self._options.regrade

    def _loaded(self, job: StudentJob, attempt: JobAttempt) -> JobAttempt:
        verdict = self._grader.stored_verdict(job, attempt, self._setup)
        is_final = verdict and (verdict.lasting or not self._retry)
        if not (verdict and is_final and self._may_reuse(verdict.sandbox)):
            verdict = None
        work = None if verdict and not attempt.returns else self._state.works[attempt.digest]
        return replace(attempt, verdict=verdict, work=work)

    def _note(self, job: StudentJob, history: History) -> None:
        found, planner, student = self._found, self._grader.planner, job.student
        found.work[student] = job.work
        found.withheld.update(job.withheld)
        found.remarks += [Concern(student, text) for text in planner.remarks(history, job)]
        if history.account and job.attempts:
            found.accounts[student] = history.account
        digests = {each.digest for each in job.attempts}
        for receipt in history.seen:
            if receipt.digest in digests and receipt.returns:
                found.addresses[student] = min(receipt.returns.items())[1]
        if any(each.lateness.untimed for each in job.attempts):
            found.untimed.append(student)
        if self._options.solutions and (until := planner.working.get(student)):
            found.working[student] = until
            found.holds_until = min(found.holds_until, until.timestamp())

    def _note_sandbox(self, name: str) -> None:
        if name and self._found.sandbox not in ("", name):
            raise UserError(
                f"Some of the class's code ran in the sandbox `{self._found.sandbox}`, and some in "
                f"`{name}`. Set ORTHOGRADE_SANDBOX alike on every machine, and add --regrade."
            )
        self._found.sandbox = self._found.sandbox or name

    def _accept(self, done: Done) -> None:
        state, found, student = self._state, self._found, done.record.id
        job, key = self._under_way.pop(student)
        verdicts = [
            each.verdict or done.fresh[each.digest]
            for each in job.attempts
            if each.verdict or each.digest in done.fresh
        ]
        sandbox = max((each.sandbox for each in verdicts), default="")
        self._note_sandbox(sandbox)
        for digest, verdict in done.fresh.items():
            cached = Cached(self._setup.key(job.problem_set, digest), verdict)
            state.verdicts[verdict_name(student, digest)] = cached
        for name, picture in done.pictures.items():
            state.pictures[name] = picture
        state.records[student], state.returned[student] = done.record, done.returned
        del state.written[student]
        state.commit()
        folder.write_student(self._grader.out, done.record, done.page)
        if len(verdicts) == len(job.attempts) and all(each.lasting for each in verdicts):
            state.written[student] = LastWritten(
                key, folder.student_files(self._grader.out, student), sandbox
            )
        else:
            found.holds_until = 0
        found.newly_graded += bool(done.fresh)
        found.unconfined = found.unconfined or done.unconfined
