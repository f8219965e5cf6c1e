"""What a graded quiz does between requests: run code, and hand in drafts when time is up."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Self

from msgspec.structs import replace

from grader.batch.confined import ConfinedJudge
from grader.judge.scores import failure
from grader.model.result import Mark
from grader.support.errors import UserError
from grader.support.parallel import cores
from grader.web.forms import code
from grader.web.quiz.edition import Edition, ProblemMarks
from grader.web.quiz.rules import Quiz
from grader.web.quiz.store import StoredAttempt

_PAUSE_SECONDS = 2.0
_MOST_SANDBOXES = 4

log = logging.getLogger(__name__)


class CodeRunner:
    """The queue is the table of attempts itself, so a restart loses nothing from it."""

    def __init__(self, quiz: Quiz, taken: set[int]) -> None:
        self._quiz, self._taken = quiz, taken  # the attempts that some runner is busy with
        self._judge: tuple[Edition, ConfinedJudge] | None = None
        self.unconfined: str | None = None

    def judge(self, edition: Edition) -> ConfinedJudge:
        if self._judge is None or self._judge[0] is not edition:
            self.close()
            release, private = edition.release, [self._quiz.folder, self._quiz.database.path]
            self._judge = edition, ConfinedJudge(release.catalog, release.cases_seed, private)
            self.unconfined = self._judge[1].unconfined
        return self._judge[1]

    def run_next(self) -> bool:
        """False if nothing is waiting."""
        edition, store = self._quiz.edition, self._quiz.store
        with self._quiz.database.transaction():
            waiting = store.to_run(edition.versions, _MOST_SANDBOXES)
            attempt = next((each for each in waiting if each.id not in self._taken), None)
            if attempt is None:
                return False
            self._taken.add(attempt.id)
        try:
            marks = self._marks(edition, attempt)
            lasting = marks.parts and marks.complete
            store.store_result(attempt, edition.versions[0 if lasting else 1], marks)
        finally:
            self._taken.remove(attempt.id)
        return True

    def _marks(self, edition: Edition, attempt: StoredAttempt) -> ProblemMarks:
        release = edition.release
        problems = edition.problems(attempt.student) if attempt.student in release.students else {}
        if (problem := problems.get(attempt.problem)) is None:
            return ProblemMarks(())  # dropped from the release
        alone = replace(edition.problem_set(attempt.student), problems=(problem,))
        (entered,) = attempt.answers.values()
        try:
            result = self.judge(edition).grade(code.submission(entered.text), alone)
        except UserError as error:
            return edition.all_parts(problem, Mark("unreadable", feedback=str(error)))
        except Exception as error:  # one odd answer must not block the queue, or become a zero
            return edition.all_parts(problem, failure(error))
        return ProblemMarks(
            tuple(replace(part, typed=entered.text) for part in result.parts), result.notes
        )

    def close(self) -> None:
        if self._judge:
            self._judge[1].close()


class Workers:
    """Threads that run while this context is open."""

    def __init__(self, quiz: Quiz) -> None:
        self._quiz = quiz
        self._stopping = threading.Event()
        self._warmed: Edition | None = None
        taken: set[int] = set()
        count = min(max(cores() - 1, 1), _MOST_SANDBOXES)
        self.runners = [CodeRunner(quiz, taken) for _ in range(count)]
        self._threads: list[threading.Thread] = []

    @property
    def unconfined(self) -> str | None:
        return next(filter(None, (runner.unconfined for runner in self.runners)), None)

    def __enter__(self) -> Self:
        if self._quiz.edition.has_code:
            self.runners[0].judge(self._quiz.edition)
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
        if (edition := self._quiz.edition) is not self._warmed:
            self._warmed = edition
            everyone = self._quiz.store.everyones_attempts()
            for student in everyone.keys() & edition.release.students.keys():
                for problem in edition.problems(student):
                    for attempt in everyone[student][problem]:
                        if self._stopping.wait(0.001):  # requests come first
                            return
                        edition.marks(attempt)
        self._stopping.wait(_PAUSE_SECONDS)

    def _run_code(self, runner: CodeRunner) -> None:
        if not runner.run_next():
            self._quiz.code_arrived.wait(_PAUSE_SECONDS)
            if not self._stopping.is_set():
                self._quiz.code_arrived.clear()
