"""What a graded quiz does between requests: run code, and hand in drafts when time is up."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Self

from msgspec.structs import asdict

from grader.judge import Judge
from grader.judge.scores import failure, part_result
from grader.model.problems import ProblemSet
from grader.model.result import Mark
from grader.sandbox import Sandbox
from grader.support.errors import UserError
from grader.support.parallel import cores
from grader.web import code
from grader.web.quiz.ledger import Attempt
from grader.web.quiz.paper import Marks, Paper
from grader.web.quiz.rules import Quiz

_PAUSE_SECONDS = 2.0
_MOST_SANDBOXES = 4

log = logging.getLogger(__name__)


class CodeRunner:
    """The queue is the table of attempts itself, so a restart loses nothing from it."""

    def __init__(self, quiz: Quiz, taken: set[int]) -> None:
        self._quiz, self._taken = quiz, taken  # the attempts that some runner is busy with
        self._sandbox = Sandbox()
        self._judge: tuple[Paper, Judge] | None = None
        self.unconfined: str | None = None

    def judge(self, paper: Paper) -> Judge:
        """It gets the sandbox only if that has just been proved to confine code."""
        if self._judge is None or self._judge[0] is not paper:
            quiz, release = self._quiz, paper.release
            self.unconfined = self._sandbox.prove([quiz.folder, quiz.database.path])
            sandbox = None if self.unconfined else self._sandbox
            self._judge = paper, Judge(release.catalog, sandbox, release.cases_seed)
        return self._judge[1]

    def run_next(self) -> bool:
        """False if nothing is waiting."""
        paper, ledger = self._quiz.paper, self._quiz.ledger
        with self._quiz.database.transaction():
            waiting = ledger.to_run(paper.stamps, _MOST_SANDBOXES)
            attempt = next((each for each in waiting if each.id not in self._taken), None)
            if attempt is None:
                return False
            self._taken.add(attempt.id)
        try:
            marks = self._marks(paper, attempt)
            lasting = marks.parts and marks.complete
            ledger.store_result(attempt, paper.stamps[0 if lasting else 1], marks)
        finally:
            self._taken.remove(attempt.id)
        return True

    def _marks(self, paper: Paper, attempt: Attempt) -> Marks:
        release = paper.release
        problems = paper.problems(attempt.student) if attempt.student in release.students else {}
        if (problem := problems.get(attempt.problem)) is None:
            return Marks(())  # dropped from the release
        alone = ProblemSet(**asdict(release.conventions), problems=(problem,))
        (entry,) = attempt.answers.values()
        try:
            for _ in range(2):  # a sandbox that failed starts afresh, and so may succeed
                result = self.judge(paper).grade(code.submission(entry.text), alone)
                if result.complete:
                    break
            return Marks(result.parts, result.notes)
        except UserError as error:
            mark = Mark("unreadable", feedback=str(error))
        except Exception as error:  # one odd answer must not block the queue, or become a zero
            mark = failure(error)
        points = paper.points[problem.id][problem.id]
        return Marks((part_result(problem.id, problem, points, mark),))

    def close(self) -> None:
        self._sandbox.close()


class Workers:
    """Threads that run while this context is open."""

    def __init__(self, quiz: Quiz) -> None:
        self._quiz = quiz
        self._stopping = threading.Event()
        self._warmed: Paper | None = None
        taken: set[int] = set()
        count = min(max(cores() - 1, 1), _MOST_SANDBOXES)
        self.runners = [CodeRunner(quiz, taken) for _ in range(count)]
        self._threads: list[threading.Thread] = []

    @property
    def unconfined(self) -> str | None:
        return next(filter(None, (runner.unconfined for runner in self.runners)), None)

    def __enter__(self) -> Self:
        if self._quiz.paper.has_code:
            self.runners[0].judge(self._quiz.paper)
        self._start(self._keep_house)
        self._start(self._mark_ahead)
        for runner in self.runners:
            self._start(partial(self._run_code, runner))
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._quiz.code_arrived.set()
        for thread in self._threads:
            thread.join()
        for runner in self.runners:
            runner.close()

    def _start(self, step: Callable[[], None]) -> None:
        def repeat() -> None:
            while not self._stopping.is_set():
                try:
                    step()
                except Exception:  # such as a full disk, which may be put right
                    log.exception("A background step failed, and will be tried again.")
                    self._stopping.wait(_PAUSE_SECONDS)

        self._threads.append(threading.Thread(target=repeat, daemon=True))
        self._threads[-1].start()

    def _keep_house(self) -> None:
        self._quiz.database.sync()
        self._quiz.refresh()
        self._quiz.settle_all()
        self._stopping.wait(_PAUSE_SECONDS)

    def _mark_ahead(self) -> None:
        """After a start or an amendment, so that the instructor's page need not do it all."""
        if (paper := self._quiz.paper) is not self._warmed:
            self._warmed = paper
            everyone = self._quiz.ledger.everyones_attempts()
            for student in everyone.keys() & paper.release.students.keys():
                for problem in paper.problems(student):
                    for attempt in everyone[student][problem]:
                        if self._stopping.wait(0.001):  # requests come first
                            return
                        paper.marks(attempt)
        self._stopping.wait(_PAUSE_SECONDS)

    def _run_code(self, runner: CodeRunner) -> None:
        if not runner.run_next():
            self._quiz.code_arrived.wait(_PAUSE_SECONDS)
            if not self._stopping.is_set():
                self._quiz.code_arrived.clear()
