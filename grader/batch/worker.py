"""One student's job, from files to feedback page. It touches no disk, so it can run anywhere."""

import hashlib

from msgspec import Struct, msgpack

from grader.batch.confined import ConfinedJudge, failed
from grader.batch.decisions import ASSIGN
from grader.batch.work import Work
from grader.catalog import Catalog
from grader.gradebook import feedback_page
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
    solutions: bool = False
    version: str
    private: tuple[str, ...] = ()  # local paths that student code must not reach

    def key(self, problem_set: ProblemSet, digest: str) -> str:
        """Changes with anything that could change the verdict on this work."""
        supplied = self.plugins, self.assets.digest
        causes = supplied, self.cases_seed, self.trust, self.version, problem_set, digest
        return hashlib.sha256(msgpack.encode(causes, order="deterministic")).hexdigest()


class JobAttempt(Struct, frozen=True):
    """An attempt that counts: its verdict if that is known, or else its work."""

    source: str
    digest: str
    lateness: Lateness
    verdict: Verdict | None = None
    work: Work | None = None


class Job(Struct, frozen=True):
    student: str
    problem_set: ProblemSet
    attempts: tuple[JobAttempt, ...] = ()
    overrides: tuple[Override, ...] = ()
    hold: str = ""


class Done(Struct, frozen=True):
    record: StudentRecord
    page: str
    fresh: dict[str, Verdict]  # those made for this job, by the work's digest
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

    def run(self, job: Job) -> Done:
        problem_set, fresh = job.problem_set, {}
        graded = []
        for each in job.attempts:
            if each.work is not None and each.digest not in fresh:
                fresh[each.digest] = self._judge.grade_work(each.work, problem_set, _REMEDY)
            graded.append(Graded(each.source, each.verdict or fresh[each.digest], each.lateness))
        record = settle(problem_set, self._catalog, graded, job.overrides, hold=job.hold)
        page = feedback_page(record, problem_set, self._catalog, self.setup.solutions)
        return Done(record, page, fresh, self._judge.unconfined if fresh else None)


def given_up(job: Job, cause: str) -> Job:
    """The same job with nothing left to grade, for work that brings its worker down."""
    verdict = failed(cause)
    attempts = tuple(
        JobAttempt(t.source, t.digest, t.lateness, t.verdict or verdict) for t in job.attempts
    )
    return Job(job.student, job.problem_set, attempts, job.overrides, job.hold)
