"""One student's job, from files to feedback page. It touches no disk, so it can run anywhere."""

import hashlib
import sys
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct, msgpack

from grader.batch.choosing import grade_work
from grader.batch.lateness import Lateness
from grader.batch.standing import Graded, Verdict, settle
from grader.batch.term import Override
from grader.batch.work import Work
from grader.catalog import Catalog
from grader.gradebook.records import StudentRecord
from grader.judge import Judge
from grader.judge.scores import total
from grader.model.plugins import ENTRY_POINTS
from grader.model.problems import ProblemSet
from grader.model.result import PartResult, Result
from grader.sandbox import Sandbox
from grader.support.errors import UserError


class Setup(Struct, frozen=True, kw_only=True):
    """What is the same for every job of a run."""

    plugins: dict[str, str]
    cases_seed: str
    trust: bool = False
    solutions: bool = False
    version: str
    private: tuple[str, ...] = ()  # local paths that student code must not reach

    def key(self, problem_set: ProblemSet, digest: str) -> str:
        """Changes with anything that could change the verdict on this work."""
        causes = self.plugins, self.cases_seed, self.trust, self.version, problem_set, digest
        return hashlib.sha256(msgpack.encode(causes, order="deterministic")).hexdigest()


class Try(Struct, frozen=True):
    """An attempt that counts: its verdict if that is known, or else its work."""

    source: str
    digest: str
    lateness: Lateness
    verdict: Verdict | None = None
    work: Work | None = None


class Job(Struct, frozen=True):
    student: str
    problem_set: ProblemSet
    tries: tuple[Try, ...] = ()
    overrides: tuple[Override, ...] = ()
    doubtful: bool = False


class Done(Struct, frozen=True):
    record: StudentRecord
    page: str
    fresh: dict[str, Verdict]  # those made for this job, by the work's digest
    unconfined: str | None = None  # why, if code was not confined where they were made


@cache
def grader_version() -> str:
    """A digest of our code and installed plugins, so that no upgrade leaves a stale verdict."""
    import numpy

    installed = sorted({entry.module for entry in entry_points(group=ENTRY_POINTS)})
    digest = hashlib.sha256(f"{numpy.__version__} {sys.version_info[:2]}".encode())
    for name in ("grader", "grader.generators", *(name.partition(".")[0] for name in installed)):
        for path in _sources(name):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _sources(module: str) -> list[Path]:
    spec = find_spec(module)
    if spec and spec.submodule_search_locations:
        found = (
            path for top in spec.submodule_search_locations for path in Path(top).rglob("*.py")
        )
        return sorted(found, key=Path.as_posix)
    return [Path(spec.origin)] if spec and spec.origin else []


class Marker:
    """Does jobs one at a time, with a sandbox of its own that is proved before its first use."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._catalog = Catalog(setup.plugins)
        self._sandbox = Sandbox()
        self._judge: Judge | None = None
        self._unconfined: str | None = None

    def close(self) -> None:
        self._sandbox.close()

    def run(self, job: Job) -> Done:
        from grader.gradebook import feedback_page

        problem_set, fresh = job.problem_set, {}
        graded = []
        for each in job.tries:
            if each.work is not None and each.digest not in fresh:
                fresh[each.digest] = self._verdict(each.work, problem_set)
            graded.append(Graded(each.source, each.verdict or fresh[each.digest], each.lateness))
        record = settle(
            graded,
            job.overrides,
            lambda: self._blank(problem_set),
            student=job.student,
            name=problem_set.name,
            doubtful=job.doubtful,
        )
        page = feedback_page(record, problem_set, self._catalog, self.setup.solutions)
        return Done(record, page, fresh, self._unconfined if fresh else None)

    def _verdict(self, work: Work, problem_set: ProblemSet) -> Verdict:
        judge = self._ready_judge()
        names = self._catalog.answer_names(problem_set.problems)
        for _ in range(2):  # a sandbox that failed starts afresh, and so may succeed
            try:
                verdict = grade_work(work, names, lambda file: judge.grade(file, problem_set))
            except Exception as error:  # one student's odd file must not stop the class
                cause = (
                    error if isinstance(error, UserError) else f"{type(error).__name__}: {error}."
                )
                verdict = Verdict(failure=f"The grader failed on this work. {cause}")
            if verdict.lasting or judge.sandbox is None:
                break
        return verdict

    def _ready_judge(self) -> Judge:
        if self._judge is None:
            self._unconfined = self._sandbox.prove(self.setup.private)
            usable = self.setup.trust or not self._unconfined
            self._judge = Judge(
                self._catalog, self._sandbox if usable else None, self.setup.cases_seed
            )
        return self._judge

    def _blank(self, problem_set: ProblemSet) -> Result:
        parts = tuple(
            PartResult(id=part, problem=problem.id, score=None, max_score=points, status="ungraded")
            for problem in problem_set.problems
            for part, points in self._catalog.points(problem).items()
        )
        return total(problem_set, parts)


def given_up(job: Job, cause: str) -> Job:
    """The same job with nothing left to grade, for work that brings its worker down."""
    verdict = Verdict(failure=f"The grader failed on this work. {cause}")
    tries = tuple(Try(t.source, t.digest, t.lateness, t.verdict or verdict) for t in job.tries)
    return Job(job.student, job.problem_set, tries, job.overrides, job.doubtful)
