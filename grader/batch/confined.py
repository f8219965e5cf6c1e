"""The judge for work that is handed in: it runs code only in a sandbox that it has proved."""

from collections.abc import Iterable
from functools import cached_property, partial
from os import PathLike
from typing import Self

from msgspec.structs import replace

from grader.batch.choosing import grade_files
from grader.batch.work import Work
from grader.catalog import Catalog
from grader.gradebook.settling import Verdict
from grader.judge import Judge
from grader.model.problems import ProblemSet
from grader.model.result import Result
from grader.sandbox import Sandbox
from grader.submission import Submission
from grader.support.errors import UserError


class ConfinedJudge:
    """Student code must not reach the `private` paths. With `trust` it is run even if it can."""

    def __init__(
        self,
        catalog: Catalog,
        cases_seed: str,
        private: Iterable[str | PathLike[str]],
        *,
        trust: bool = False,
        sandbox: Sandbox | None = None,
        discreet: bool = False,
    ) -> None:
        self._catalog, self._private, self._trust = catalog, list(private), trust
        self._sandbox = sandbox or Sandbox(fetch=not trust)
        self._make_judge = partial(Judge, catalog, cases_seed=cases_seed, discreet=discreet)
        self._without_sandbox = self._make_judge(None)
        self.has_met_code = self._ran = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._sandbox.close()

    @cached_property
    def unconfined(self) -> str | None:
        """Why code is not confined here, or None if the proof holds."""
        return self._sandbox.prove(self._private)

    @cached_property
    def _judge(self) -> Judge:
        return self._make_judge(self._sandbox if not self.unconfined or self._trust else None)

    def grade(self, submission: Submission, problem_set: ProblemSet) -> Result:
        if not self.has_met_code:  # a class of typed answers never starts a sandbox
            result = self._without_sandbox.grade(submission, problem_set)
            if not self._without_sandbox.met_code:
                return result
            self.has_met_code = True
        result = self._judge.grade(submission, problem_set)
        self._ran |= self._judge.sandbox is not None and self._judge.met_code
        if result.complete or self._judge.sandbox is None:
            return result
        # A sandbox that failed starts afresh, and so may succeed.
        return self._judge.grade(submission, problem_set)

    def grade_work(self, work: Work, problem_set: ProblemSet, remedy: str) -> Verdict:
        """`remedy` tells the reader what to do about files that cannot all count."""
        try:
            outline = [
                part for each in problem_set.problems for part in self._catalog.outline(each)
            ]
            self._ran = False
            verdict = grade_files(work, outline, lambda file: self.grade(file, problem_set), remedy)
            return replace(verdict, sandbox=self._sandbox.name) if self._ran else verdict
        except UserError as error:
            return failed(str(error))
        except Exception as error:  # one student's odd file must not stop the class
            return failed(f"{type(error).__name__}: {error}.")


def failed(cause: str) -> Verdict:
    return Verdict(failure=f"The grader failed on this work. {cause}")
