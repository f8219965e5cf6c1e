"""Each learner's practice, kept between requests. The tutor makes every decision."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.model.problems import Problem
from grader.support.errors import UserError
from grader.tutor.learner import Learner, record
from grader.tutor.round import Round, RoundState
from grader.tutor.tutor import Tutor
from grader.web.database import Database
from grader.web.drafts import Drafts, Edit, encode
from grader.web.forms.inputs import Answers
from grader.web.forms.problem import ProblemForm
from grader.web.refusal import Refusal

KEPT_SECONDS = 400 * 86400  # as long as a browser keeps a cookie
MOST_LEARNERS = 100_000
_LOCKS, _FORMS_KEPT = 64, 1024


class SetAside(Struct):
    """A round that was left with work in it. It resumes when its exercise is next dealt."""

    round: RoundState
    checks: int
    checked: Answers
    draft: Answers


class PracticeState(Struct, kw_only=True):
    """A learner and the problem in front of them."""

    learner: Learner = msgspec.field(default_factory=Learner)
    choice: str | None = None  # the topic or exercise that they chose
    round: RoundState | None = None
    number: int = 0  # of the problem, so that a tab that shows an earlier one is noticed
    checks: int = 0  # on this problem
    checked: Answers = {}  # each part's latest answer that was marked
    latest: list[str] = []  # the parts that the last check marked
    set_aside: dict[str, SetAside] = {}  # by exercise


class Practice:
    def __init__(self, tutor: Tutor, database: Path) -> None:
        self.tutor, self.database = tutor, Database(database, "practice")
        self.drafts = Drafts(self.database)
        self._locks = [threading.Lock() for _ in range(_LOCKS)]
        self._form = lru_cache(_FORMS_KEPT)(self._make_form)
        with self.database.transaction():
            self.database.run("DELETE FROM learners WHERE seen < ?", time.time() - KEPT_SECONDS)
            self.database.run("DELETE FROM drafts WHERE person NOT IN (SELECT id FROM learners)")

    def knows(self, person: str) -> bool:
        return bool(self.database.value("SELECT 1 FROM learners WHERE id = ?", person))

    def state(self, person: str) -> PracticeState:
        state = self.database.value("SELECT state FROM learners WHERE id = ?", person)
        try:
            state = msgspec.json.decode(state, type=PracticeState) if state else PracticeState()
        except msgspec.DecodeError as error:
            raise UserError("Your progress was saved by a newer Orthograde. Upgrade.") from error
        if state.choice not in self.choices:
            state.choice = None
        return state

    @property
    def choices(self) -> set[str]:
        return {*self.tutor.exercises, *(topic.id for topic in self.tutor.topics)}

    @contextmanager
    def _changing(self, person: str) -> Iterator[PracticeState]:
        with self._locks[hash(person) % _LOCKS]:
            state = self.state(person)
            yield state
            self._store(person, state)

    def _store(self, person: str, state: PracticeState) -> None:
        row = person, time.time(), encode(state)
        self.database.run("REPLACE INTO learners VALUES (?, ?, ?)", *row)

    def current(self, state: PracticeState) -> tuple[Round, ProblemForm] | None:
        if state.round:
            with suppress(UserError):  # it was dealt from another spec
                form = self._form(state.round.exercise, encode(state.round.problem))
                return self.tutor.start(state.round), form
        return None

    def _make_form(self, exercise: str, problem: str) -> ProblemForm:
        if exercise not in self.tutor.exercises:
            raise UserError("That problem is no longer in this set.")
        spec = self.tutor.exercises[exercise].spec
        variant = msgspec.json.decode(problem, type=Problem)
        return ProblemForm(variant, spec.conventions, spec.catalog)

    def require(self, state: PracticeState, number: int) -> tuple[Round, ProblemForm]:
        if state.number != number or not (current := self.current(state)):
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
        with self._locks[hash(person) % _LOCKS]:
            state = self.state(person)
            if state.number != after and state.choice == choice and self.current(state):
                return
            if not skipping:
                self._set_aside(person, state)
            avoid = state.round.exercise if skipping and state.round else None
            dealt = self.tutor.deal(state.learner, f"{person}/{after}", choice, avoid=avoid)
            work = state.set_aside.pop(dealt.exercise, SetAside(dealt, 0, {}, {}))
            state.round, state.checks, state.checked = work.round, work.checks, work.checked
            state.choice, state.number, state.latest = choice, state.number + 1, []
            with self.database.transaction():
                self.drafts.discard(person)
                self.drafts.save(person, str(state.number), Edit(answers=work.draft))
                self._store(person, state)

    def _set_aside(self, person: str, state: PracticeState) -> None:
        if (current := self.current(state)) and is_open(current[0]):
            round, form = current
            draft = form.filled(self.drafts.get(person, str(state.number)).answers)
            if draft or state.checked:
                work = SetAside(round.state, state.checks, state.checked, draft)
                state.set_aside[round.state.exercise] = work

    def save(self, person: str, number: int, edit: Edit) -> tuple[int, ProblemForm]:
        state = self.state(person)
        round, form = self.require(state, number)
        if not is_writing(round):
            _require_turn(state, round, edit)
        with self.database.unsynced():
            return self.drafts.save(person, str(number), edit), form

    def check(self, person: str, number: int, edit: Edit) -> None:
        """Marks the parts being asked. Sending the same check again changes nothing."""
        with self._changing(person) as state:
            round, form = self.require(state, number)
            answers = form.filled(edit.answers)
            before = {name: state.checked[name] for name in state.latest if name in state.checked}
            if edit.attempt == state.checks and answers == before:
                return
            _require_turn(state, round, edit)
            asked = [part.name for part in round.asking]
            answers = {name: answers[name] for name in asked if name in answers}
            if not answers:
                raise Refusal(422, "blank", "Nothing is answered yet.")
            earlier = {name: state.checked[name] for name in asked if name in state.checked}
            if form.repeats(answers, earlier):
                raise Refusal(422, "same", "That is what you answered before. No try was used.")
            if faulty := [each for each in form.read(answers).values() if each.faulty]:
                raise Refusal(422, "unreadable", f"{faulty[0].remark} No try was used.")
            if not edit.anyway:
                _require_attention(form, round, answers, earlier)
            kept = {name: each for name, each in state.checked.items() if name not in asked}
            record(state.learner, round.submit(form.values(kept | answers)))
            state.checks, state.checked, state.latest = state.checks + 1, kept | answers, asked

    def hint(self, person: str, number: int, part: str, shown: int) -> None:
        """The hint after the `shown` ones. Asking twice shows one."""
        with self._changing(person) as state:
            round, _ = self.require(state, number)
            is_asked = any(each.name == part for each in round.asking)
            if is_asked and round.state.hints.get(part, 0) == shown:
                record(state.learner, round.hint(part))

    def give_up(self, person: str, number: int) -> None:
        with self._changing(person) as state:
            round, _ = self.require(state, number)
            if not round.finished or is_writing(round):
                record(state.learner, round.give_up())

    def forget(self, person: str) -> None:
        if self.knows(person):
            with self._changing(person) as state:
                state.learner, state.round, state.choice = Learner(), None, None
                state.set_aside = {}
                self.drafts.discard(person)


def is_writing(round: Round) -> bool:
    """Whether only the written parts are left, whose model answers have not been asked for."""
    return round.finished and bool(round.written) and not round.state.gave_up


def is_open(round: Round) -> bool:
    return not round.finished or is_writing(round)


def _require_turn(state: PracticeState, round: Round, edit: Edit) -> None:
    if round.finished or edit.attempt != state.checks + 1:
        raise Refusal(409, "handed_in", "This was checked in another tab. Reload this page.")


def _require_attention(form: ProblemForm, round: Round, answers: Answers, earlier: Answers) -> None:
    """A part that is blank, or as wrong as before, is a slip more often than it is meant."""
    untouched, results = form.unchanged(answers, earlier), round.state.results
    asked = {part.name for part in round.asking}
    for field in form.fields:
        name = field.name
        was_right = name in results and results[name].status == "correct"
        if name in asked and (name not in answers or (name in untouched and not was_right)):
            state = "is as it was before" if name in answers else "is not answered"
            raise Refusal(422, "untouched", f"Part ({field.letter}) {state}.")
