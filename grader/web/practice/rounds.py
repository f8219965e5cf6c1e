"""Each learner's practice, kept between requests. The tutor makes every decision."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct, field

from grader.answers import Numeric
from grader.answers.writing import source_numbers
from grader.model.problems import Problem
from grader.support.errors import UserError
from grader.tutor.attempt import Attempt, Round
from grader.tutor.learner import Learner, record
from grader.tutor.tutor import Tutor
from grader.web.database import Database
from grader.web.drafts import Drafts, Edit, encode
from grader.web.entries import Answers
from grader.web.question import Question
from grader.web.refusal import Refusal

KEPT_SECONDS = 400 * 86400  # as long as a browser keeps a cookie
MOST_LEARNERS = 100_000
_LOCKS, _QUESTIONS_KEPT = 64, 1024


class Desk(Struct, kw_only=True):
    """A learner and the problem in front of them."""

    learner: Learner = field(default_factory=Learner)
    choice: str | None = None  # the topic or exercise that they chose
    round: Round | None = None
    number: int = 0  # of the problem, so that a tab that shows an earlier one is noticed
    checks: int = 0  # on this problem
    checked: Answers = {}  # each part's latest answer that was marked
    latest: list[str] = []  # the parts that the last check marked


class Practice:
    def __init__(self, tutor: Tutor, database: Path) -> None:
        self.tutor, self.database = tutor, Database(database, "practice")
        self.drafts = Drafts(self.database)
        self._locks = [threading.Lock() for _ in range(_LOCKS)]
        self._question = lru_cache(_QUESTIONS_KEPT)(self._make_question)
        with self.database.transaction():
            self.database.run("DELETE FROM learners WHERE seen < ?", time.time() - KEPT_SECONDS)
            self.database.run("DELETE FROM drafts WHERE person NOT IN (SELECT id FROM learners)")

    def knows(self, person: str) -> bool:
        return bool(self.database.value("SELECT 1 FROM learners WHERE id = ?", person))

    def desk(self, person: str) -> Desk:
        state = self.database.value("SELECT state FROM learners WHERE id = ?", person)
        try:
            desk = msgspec.json.decode(state, type=Desk) if state else Desk()
        except msgspec.DecodeError as error:
            raise UserError("Your progress was saved by a newer Orthograde. Upgrade.") from error
        if desk.choice not in self.choices:
            desk.choice = None
        return desk

    @property
    def choices(self) -> set[str]:
        return {*self.tutor.exercises, *(topic.id for topic in self.tutor.topics)}

    @contextmanager
    def _changing(self, person: str) -> Iterator[Desk]:
        with self._locks[hash(person) % _LOCKS]:
            desk = self.desk(person)
            yield desk
            row = person, time.time(), encode(desk)
            self.database.run("REPLACE INTO learners VALUES (?, ?, ?)", *row)

    def current(self, desk: Desk) -> tuple[Attempt, Question] | None:
        if desk.round:
            with suppress(UserError):  # it was dealt from another spec
                question = self._question(desk.round.exercise, encode(desk.round.problem))
                return self.tutor.open(desk.round), question
        return None

    def _make_question(self, exercise: str, problem: str) -> Question:
        if exercise not in self.tutor.exercises:
            raise UserError("That problem is no longer in this set.")
        spec = self.tutor.exercises[exercise].spec
        variant = msgspec.json.decode(problem, type=Problem)
        return Question(variant, spec.conventions, spec.catalog)

    def require(self, desk: Desk, number: int) -> tuple[Attempt, Question]:
        if desk.number != number or not (current := self.current(desk)):
            message = "You have moved on to another problem in another tab. Reload this page."
            raise Refusal(409, "moved_on", message)
        return current

    def deal(self, person: str, after: int, choice: str | None, skipping: bool = False) -> None:
        """The problem that follows number `after`. Asking twice deals once."""
        is_new = not self.knows(person)
        if is_new and self.database.value("SELECT count(*) FROM learners") >= MOST_LEARNERS:
            raise Refusal(
                503, "full", f"This server is at its limit of {MOST_LEARNERS:,} learners."
            )
        with self._changing(person) as desk:
            if desk.number != after and desk.choice == choice and self.current(desk):
                return
            avoid = desk.round.exercise if skipping and desk.round else None
            desk.round = self.tutor.deal(desk.learner, f"{person}/{after}", choice, avoid=avoid)
            desk.choice, desk.number = choice, desk.number + 1
            desk.checks, desk.checked, desk.latest = 0, {}, []
            self.drafts.discard(person)

    def save(self, person: str, number: int, edit: Edit) -> tuple[int, Question]:
        desk = self.desk(person)
        attempt, question = self.require(desk, number)
        _require_turn(desk, attempt, edit)
        with self.database.unsynced():
            return self.drafts.save(person, str(number), edit), question

    def check(self, person: str, number: int, edit: Edit) -> None:
        """Marks the parts being asked. Sending the same check again changes nothing."""
        with self._changing(person) as desk:
            attempt, question = self.require(desk, number)
            answers = question.filled(edit.answers)
            before = {name: desk.checked[name] for name in desk.latest if name in desk.checked}
            if edit.attempt == desk.checks and answers == before:
                return
            _require_turn(desk, attempt, edit)
            asked = [part.name for part in attempt.asking]
            answers = {name: answers[name] for name in asked if name in answers}
            if not answers:
                raise Refusal(422, "blank", "Nothing is answered yet.")
            if answers == {name: desk.checked[name] for name in asked if name in desk.checked}:
                raise Refusal(422, "same", "That is what you answered before. No try was used.")
            record(desk.learner, attempt.submit(_as_text(question, answers)))
            kept = {name: entry for name, entry in desk.checked.items() if name not in asked}
            desk.checks, desk.checked, desk.latest = desk.checks + 1, kept | answers, asked

    def hint(self, person: str, number: int, part: str, shown: int) -> None:
        """The hint after the `shown` ones. Asking twice shows one."""
        with self._changing(person) as desk:
            attempt, _ = self.require(desk, number)
            is_asked = any(each.name == part for each in attempt.asking)
            if is_asked and attempt.round.hints.get(part, 0) == shown:
                attempt.hint(part)

    def give_up(self, person: str, number: int) -> None:
        with self._changing(person) as desk:
            attempt, _ = self.require(desk, number)
            if not attempt.finished:
                record(desk.learner, attempt.give_up())

    def forget(self, person: str) -> None:
        if self.knows(person):
            with self._changing(person) as desk:
                desk.learner, desk.round, desk.choice = Learner(), None, None
                self.drafts.discard(person)


def _require_turn(desk: Desk, attempt: Attempt, edit: Edit) -> None:
    if attempt.finished or edit.attempt != desk.checks + 1:
        raise Refusal(409, "handed_in", "This was checked in another tab. Reload this page.")


def _as_text(question: Question, answers: Answers) -> dict[str, str]:
    """Exactly the values that the learner was shown, written for the tutor to read."""
    readings, typed = question.read(answers), {}
    for each in question.fields:
        reading = readings[each.name]
        if reading.faulty:
            raise Refusal(422, "unreadable", f"{reading.remark} No try was used.")
        if each.kind and reading.status == "read":
            numeric = isinstance(each.kind, Numeric) and reading.value is not None
            typed[each.name] = (source_numbers if numeric else each.kind.source)(reading.value)
    return typed
