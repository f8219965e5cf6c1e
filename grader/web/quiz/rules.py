"""The rules of a graded quiz, enforced. Every change is one transaction."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.release import FILE, Release
from grader.spec.quiz import Showing
from grader.support.errors import UserError
from grader.web.database import Database
from grader.web.drafts import Drafts, Edit, encode
from grader.web.forms.inputs import Answers
from grader.web.forms.problem import ProblemForm
from grader.web.quiz.decisions import state_of
from grader.web.quiz.edition import Edition, purpose_of
from grader.web.quiz.links import PrivateLinks
from grader.web.quiz.pictures import PictureStore
from grader.web.quiz.schedule import Phase, Schedule
from grader.web.quiz.store import QuizStore, Sitting, StoredAttempt
from grader.web.refusal import Refusal

DATABASE = "quiz.db"
MOST_WAITING = 1000  # attempts at code tasks
RECOVERY_SECONDS = 15 * 60  # for the instructor to give back the time that an outage took


class Quiz:
    def __init__(
        self, folder: Path, database: Path | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        self.folder, self.clock = folder.parent if folder.name == FILE else folder, clock
        self._seen = state_of(self.folder / FILE)
        release = Release.load(self.folder)
        self.database = Database(database or self.folder / DATABASE, purpose_of(release))
        self.store, self.drafts = QuizStore(self.database), Drafts(self.database)
        self.links, self.pictures = PrivateLinks(self.database), PictureStore(self.database)
        self.code_arrived = threading.Event()
        self.trouble = ""  # why a changed release was not taken up
        self._adopt(release)
        # Whoever sees a solution cannot be given more time, so none shows straight after an outage.
        interrupted = any(map(self.unsubmitted, self._enrolled_with_drafts()))
        self._hidden_until = clock() + RECOVERY_SECONDS if interrupted else -math.inf

    def _enrolled_with_drafts(self) -> list[str]:
        return [
            id for id in self.drafts.people_with_pending() if id in self.edition.release.students
        ]

    def _adopt(self, release: Release) -> None:
        edition = Edition(release, self.folder)
        replaced = purpose_of(release) != self.database.get("purpose")
        for student, seen in self.store.variants().items():
            current = edition.variants(student) if student in release.students else {}
            replaced |= any(current.get(id, digest) != digest for id, digest in seen.items())
        if replaced:
            raise UserError(
                f"{self.folder} was issued anew, and {self.database.path} holds answers to the "
                "old variants. Restore the old release, or name a new file with --database."
            )
        self.links.enrol(release.students)
        self.edition = edition

    def refresh(self) -> None:
        """Take up an amended release, or late enrolments."""
        if (stat := state_of(self.folder / FILE)) == self._seen:
            return
        self._seen = stat
        try:
            self._adopt(Release.load(self.folder))
            self.trouble = ""
        except UserError as error:
            self.trouble = str(error)
        self.code_arrived.set()

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.edition.timing, self.database.get("closed"))

    def phase(self, sitting: Sitting) -> Phase:
        return self.schedule.phase(sitting, self.clock())

    def last_closing(self) -> float:
        return self.schedule.last_closing(self.store.latest_own_closing())

    def held_until(self) -> float | None:
        """When an outage stops holding back what the closing would show by now."""
        rules, now = self.edition.rules, self.clock()
        is_held = self.last_closing() < now <= self._hidden_until
        return (
            self._hidden_until
            if is_held and "after_close" in (rules.feedback, rules.solutions)
            else None
        )

    def release_marks(self) -> None:
        self._hidden_until = -math.inf

    def shows(self, when: Showing, phase: Phase) -> bool:
        """Whether a student in this phase may see something that the spec shows `when`."""
        if when == "immediate":
            return phase in ("working", "ended")
        if phase != "ended" or when == "never":
            return False
        return when == "after_finish" or self.clock() > max(self.last_closing(), self._hidden_until)

    def start(self, student: str) -> None:
        variants = encode(self.edition.variants(student))
        with self.database.transaction():
            sitting = self.store.sitting(student)
            if self.phase(sitting) == "ready":
                self.store.save_sitting(replace(sitting, started=self.clock(), variants=variants))

    def save(self, student: str, problem: str, edit: Edit) -> int:
        with self.database.unsynced():
            self._require_open(student, self.store.attempts(student)[problem])
            return self._keep(student, problem, edit)

    def _keep(self, student: str, problem: str, edit: Edit) -> int:
        def pictures() -> list[str]:
            answers = self.drafts.get(student, problem).answers
            return [id for each in answers.values() for id in each.pictures]

        before, revision = pictures(), self.drafts.save(student, problem, edit)
        self.pictures.changed(student, before, pictures())
        return revision

    def add_picture(self, student: str, data: bytes) -> str:
        self._require_open(student, ())
        return self.pictures.add(student, data)

    def _require_open(self, student: str, attempts: Sequence[StoredAttempt]) -> None:
        if self.phase(self.store.sitting(student)) != "working":
            message = "The quiz is over for you. The answers that were saved have been handed in."
            raise Refusal(409, "over", message)
        if not self.edition.attempts_left(attempts):
            raise Refusal(409, "handed_in", "This problem has been handed in, and is now locked.")

    def submit(self, student: str, form: ProblemForm, edit: Edit) -> None:
        """Returns once the attempt is on the disk. Sending the same one again changes nothing."""
        answers = form.filled(edit.answers)
        readings = form.read(answers)  # before the transaction, which stops every other request
        faulty = any(reading.faulty for reading in readings.values())
        with self.database.transaction():
            attempts = self.store.attempts(student)[form.id]
            if any(each.number == edit.attempt and each.answers == answers for each in attempts):
                return
            self._require_open(student, attempts)
            if edit.attempt != len(attempts) + 1:
                message = "This problem was handed in meanwhile, so this did not count. Reload it."
                raise Refusal(409, "handed_in", message)
            self._keep(student, form.id, edit)
            # Refusing inside the transaction would undo the draft.
            if not (refusal := self._objection(form, answers, faulty, attempts)):
                attempt = self._add(student, form, answers, attempts, automatic=False)
        if refusal:
            raise refusal
        self.edition.marks(attempt)

    def _objection(
        self, form: ProblemForm, answers: Answers, faulty: bool, attempts: Sequence[StoredAttempt]
    ) -> Refusal | None:
        free = "No attempt was used."
        if faulty:
            return Refusal(422, "unreadable", f"An answer cannot be read. {free}")
        if not answers:
            return Refusal(422, "blank", f"Nothing is answered yet. {free}")
        if attempts and form.repeats(answers, attempts[-1].answers):
            return Refusal(422, "same", f"These answers are already handed in. {free}")
        if attempts and attempts[-1].version == "":
            return Refusal(429, "busy", f"Your last attempt has not been run yet. {free}")
        if form.runs_code and self.store.waiting() >= MOST_WAITING:
            return Refusal(503, "busy", f"Too much code is waiting; try again shortly. {free}")
        return None

    def _add(
        self,
        student: str,
        form: ProblemForm,
        answers: Answers,
        earlier: Sequence[StoredAttempt],
        automatic: bool,
    ) -> StoredAttempt:
        self.drafts.settle(student, form.id)
        if form.runs_code:
            self.code_arrived.set()
        return self.store.add(
            student,
            form.id,
            len(earlier) + 1,
            answers,
            received=self.clock(),
            automatic=automatic,
            runs_code=form.runs_code,
        )

    def unsubmitted(self, student: str) -> dict[str, Answers]:
        """By problem, what would be handed in if the sitting ended now."""
        edition, found = self.edition, {}
        drafts = self.drafts.pending(student)
        attempts = self.store.attempts(student)
        for problem in drafts.keys() & edition.problems(student).keys():
            form, earlier = edition.form(student, problem), attempts[problem]
            before = earlier[-1].answers if earlier else {}
            draft = form.filled(drafts[problem])
            if before:  # an answer caught in the middle of an edit must not undo a finished one
                readings = form.read(draft)
                draft = {k: v for k, v in draft.items() if not (readings[k].faulty and k in before)}
            if edition.attempts_left(earlier) and not form.repeats(before | draft, before):
                found[problem] = before | draft
        return found

    def settle(self, student: str) -> tuple[Sitting, Phase]:
        """The sitting; if it has ended, its drafts are handed in first."""
        with self.database.transaction():
            sitting = self.store.sitting(student)
            phase = self.phase(sitting)
            if phase == "ended" and (drafts := self.drafts.pending(student)):
                attempts = self.store.attempts(student)
                for problem, answers in self.unsubmitted(student).items():
                    form = self.edition.form(student, problem)
                    self._add(student, form, answers, attempts[problem], automatic=True)
                # A dropped problem's draft stays pending, as the problem may come back.
                for problem in drafts.keys() & self.edition.problems(student).keys():
                    self.drafts.settle(student, problem)
            if phase == "ended":
                self.pictures.tidy(student)
            return sitting, phase

    def settle_all(self) -> None:
        schedule, sittings, now = self.schedule, self.store.sittings(), self.clock()
        for student in self._enrolled_with_drafts():
            if schedule.phase(sittings.get(student, Sitting(student)), now) == "ended":
                self.settle(student)

    def finish(self, student: str) -> None:
        with self.database.transaction():
            sitting = self.store.sitting(student)
            if self.phase(sitting) == "working":
                self.store.save_sitting(replace(sitting, finished=self.clock()))
            self.settle(student)

    def unlock_solutions(self, student: str) -> bool:
        """Whether they may be shown. Once they are, a later `closes` cannot reopen the sitting."""
        with self.database.transaction():
            sitting = self.store.sitting(student)
            if not self.shows(self.edition.rules.solutions, self.phase(sitting)):
                return False
            if sitting.finished is None or not sitting.saw_solutions:
                finished = sitting.finished or self.clock()
                self.store.save_sitting(replace(sitting, finished=finished, saw_solutions=True))
            return True

    def extend(self, students: Sequence[str], seconds: float) -> None:
        with self.database.transaction():
            for student in students:
                sitting = self.store.sitting(student)
                self.store.save_sitting(self.schedule.extended(sitting, seconds, self.clock()))

    def close(self) -> None:
        with self.database.transaction():
            self.database.set("closed", self.clock() - 1e-3)
            self.store.forget_own_closings()
        self.release_marks()
        self.settle_all()

    def reopen(self) -> None:
        self.database.set("closed", None)
