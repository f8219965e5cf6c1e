"""One student's job, from files to feedback page. It touches no disk, so it can run anywhere."""

import hashlib

from msgspec import Struct, msgpack
from msgspec.structs import replace

from grader.batch.confined import ConfinedJudge, failed
from grader.batch.decisions import ASSIGN
from grader.batch.work import Work, own_name
from grader.catalog import Catalog
from grader.gradebook.annotating import Annotator
from grader.gradebook.copying import keys_of
from grader.gradebook.feedback import feedback_page
from grader.gradebook.handmarks import HandMark
from grader.gradebook.overrides import Override
from grader.gradebook.records import StudentRecord
from grader.gradebook.settling import Graded, Lateness, Verdict, settle
from grader.model.problems import ProblemSet
from grader.support.assets import NO_ASSETS, Assets

_REMEDY = f"Set the files that should not count to `ignore` in {ASSIGN}."


class Setup(Struct, frozen=True, kw_only=True):
    """What is the same for every job of a run."""

    plugins: dict[str, str]
    assets: Assets = NO_ASSETS
    cases_seed: str
    trust: bool = False
    version: str
    private: tuple[str, ...] = ()  # local paths that student code must not reach

    def key(self, *more: object) -> str:
        """Changes with anything in the setup that could change a verdict, and with `more`."""
        causes = self.plugins, self.assets.digest, self.cases_seed, self.trust, self.version, more
        return hashlib.sha256(msgpack.encode(causes, order="deterministic")).hexdigest()


class JobAttempt(Struct, frozen=True):
    """An attempt that counts. It has its work if there is no verdict yet, or a file to return."""

    source: str
    digest: str
    content: str
    lateness: Lateness
    returns: dict[str, str] = {}  # by its files' names: what to call each, with feedback in it
    verdict: Verdict | None = None
    work: Work | None = None


class StudentJob(Struct, frozen=True):
    student: str
    problem_set: ProblemSet
    attempts: tuple[JobAttempt, ...] = ()
    overrides: tuple[Override, ...] = ()
    marks: tuple[HandMark, ...] = ()
    hold: str = ""
    solutions: bool = False
    withheld: tuple[str, ...] = ()  # the problems whose solutions wait all the same

    @property
    def work(self) -> str:
        """Changes when the work that counts does."""
        return " ".join(sorted({each.content[:16] for each in self.attempts}))

    @property
    def needs_grading(self) -> bool:
        return any(each.verdict is None for each in self.attempts)

    def settled(self, catalog: Catalog) -> StudentRecord:
        graded = [
            Graded(
                each.source,
                each.verdict or failed("It was not graded."),
                each.lateness,
                each.content,
            )
            for each in self.attempts
        ]
        return settle(
            self.problem_set, catalog, graded, self.overrides, marks=self.marks, hold=self.hold
        )


class Done(Struct, frozen=True):
    record: StudentRecord
    page: str
    fresh: dict[str, Verdict]  # those made for this job, by the work's digest
    pictures: dict[str, bytes]  # taken out of those
    returned: dict[str, bytes]  # the student's own files with feedback in them, by name in a zip
    unconfined: str | None = None  # why, if code was not confined where they were made


class JobRunner:
    """Does jobs one at a time, with a sandbox of its own."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._catalog = Catalog(setup.plugins, setup.assets)
        self._judge = ConfinedJudge(
            self._catalog, setup.cases_seed, setup.private, trust=setup.trust
        )

    def close(self) -> None:
        self._judge.close()

    def run(self, job: StudentJob) -> Done:
        fresh: dict[str, Verdict] = {}
        pictures: dict[str, bytes] = {}
        for each in job.attempts:
            if each.work and not each.verdict and each.digest not in fresh:
                verdict = self._judge.grade_work(each.work, job.problem_set, _REMEDY)
                if verdict.result:
                    pictures |= verdict.result.pictures
                    verdict = replace(verdict, result=replace(verdict.result, pictures={}))
                fresh[each.digest] = verdict
        attempts = (replace(e, verdict=e.verdict or fresh[e.digest]) for e in job.attempts)
        job = replace(job, attempts=tuple(attempts))
        record = job.settled(self._catalog)
        if record.result:  # while the variant's rubrics are at hand
            wrong = {part.id for part in record.result.parts if part.status != "correct"}
            record = replace(record, keys=keys_of(job.problem_set, self._catalog, wrong))
        page = feedback_page(record, job.problem_set, self._catalog, job.solutions, job.withheld)
        unconfined = self._judge.unconfined if fresh and self._judge.has_met_code else None
        return Done(record, page, fresh, pictures, self._returned(job, record, page), unconfined)

    def _returned(self, job: StudentJob, record: StudentRecord, page: str) -> dict[str, bytes]:
        counted = (each for each in reversed(job.attempts) if each.content == record.work)
        attempt = next(counted, None)
        if not (attempt and attempt.returns and attempt.work and attempt.verdict):
            return {}
        if record.status != "graded":
            return {}
        graded = attempt.verdict.files or tuple(attempt.work.files)
        solved = {each.id for each in job.problem_set.problems if job.solutions} - {*job.withheld}
        annotator = Annotator(record, job.problem_set, self._catalog, solved)
        return {
            address: data
            for name, address in attempt.returns.items()
            if any(path == own_name(name) or path.startswith(f"{name}/") for path in graded)
            if (data := annotator.returned(own_name(name), attempt.work.files, page))
        }


def given_up(job: StudentJob, cause: str) -> StudentJob:
    """The same job with nothing left to grade, for work that brings its worker down."""
    attempts = (replace(each, verdict=each.verdict or failed(cause)) for each in job.attempts)
    return replace(job, attempts=tuple(attempts))
