"""Which attempt counts, and what the gradebook is told."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from grader.gradebook.records import StudentRecord
from grader.gradebook.settling import Graded, Verdict, settle
from grader.judge.scores import total
from grader.model.result import FOLLOW_THROUGH, NOT_ANSWERED, Mark, PartResult
from grader.web.quiz.decisions import StaffDecisions
from grader.web.quiz.edition import Edition, ProblemMarks
from grader.web.quiz.rules import Quiz
from grader.web.quiz.schedule import Phase
from grader.web.quiz.store import Attempts, Sitting, StoredAttempt

_WORKING = "Still working. The score is final once they finish or time is up."
_WAITING = Mark("ungraded", feedback="This code is waiting to be run.")


def counting(edition: Edition, attempts: Sequence[StoredAttempt]) -> StoredAttempt | None:
    """The best or the last. Code left half edited never displaces code that scored more."""
    if not attempts:
        return None
    rivals = attempts
    if edition.rules.counting == "last":
        is_code_draft = attempts[-1].automatic and attempts[-1].version is not None
        rivals = attempts[-2:] if is_code_draft else attempts[-1:]

    def merit(attempt: StoredAttempt) -> tuple[bool, float]:
        # A score that is not known yet might be the best, so it outranks those that are.
        marks = edition.marks(attempt)
        return (False, marks.score) if marks and marks.judged else (True, 0.0)

    return max(reversed(rivals), key=merit)


@dataclass
class Candidate:
    """One student's quiz so far."""

    edition: Edition
    sitting: Sitting
    phase: Phase
    deadline: float
    attempts: Attempts
    decisions: StaffDecisions

    @property
    def id(self) -> str:
        return self.sitting.student

    @property
    def name(self) -> str:
        return self.edition.release.names[self.id]

    @cached_property
    def counted(self) -> dict[str, StoredAttempt | None]:
        return {
            id: counting(self.edition, self.attempts[id]) for id in self.edition.problems(self.id)
        }

    @property
    def handed_in(self) -> int:
        return sum(bool(self.attempts[id]) for id in self.edition.problems(self.id))

    @property
    def waiting(self) -> int:
        """How many of their attempts hold code that is still to be run."""
        attempts = (each for id in self.counted for each in self.attempts[id])
        return sum(each.version is not None and not self.edition.marks(each) for each in attempts)

    @cached_property
    def record(self) -> StudentRecord:
        release, problem_set = self.edition.release, self.edition.problem_set(self.id)
        judged = [self._marks(id, attempt) for id, attempt in self.counted.items()]
        parts = (self._written.get(part.id, part) for marks in judged for part in marks.parts)
        result = total(problem_set, parts, (note for marks in judged for note in marks.notes))
        counted = ((id, attempt) for id, attempt in self.counted.items() if attempt)
        source = ", ".join(f"{id}: attempt {attempt.number}" for id, attempt in counted)
        started = self.sitting.started is not None
        record = settle(
            problem_set,
            release.catalog,
            [Graded(source, Verdict(result))] if self.handed_in else [],
            self.decisions.overrides.get(self.id, ()),
            marks=self.decisions.marks_of(self.id),
            hold=self.decisions.trouble or (_WORKING if self.may_hand_in else ""),
            absent="Started, but answered nothing." if started else "Did not start.",
        )
        return replace(record, columns=release.columns[self.id])

    @cached_property
    def _written(self) -> dict[str, PartResult]:
        """By part, the latest written answer. It has no score yet by which to be the best."""
        return {
            part.id: part
            for id in self.edition.with_writing & self.counted.keys()
            for attempt in self.attempts[id]
            for part in self._marks(id, attempt).parts
            if part.status == "unmarked"
        }

    @property
    def may_hand_in(self) -> bool:
        left = (self.edition.attempts_left(self.attempts[id]) for id in self.counted)
        return self.phase == "working" and any(left)

    def _marks(self, id: str, attempt: StoredAttempt | None) -> ProblemMarks:
        if attempt and (marks := self.edition.marks(attempt)):
            return marks
        return self.edition.all_parts(
            self.edition.problems(self.id)[id], _WAITING if attempt else NOT_ANSWERED
        )

    @cached_property
    def marks(self) -> dict[str, ProblemMarks]:
        """By problem, with what staff have decided."""
        if result := self.record.result:
            parts = {
                id: [part for part in result.parts if part.problem == id] for id in self.counted
            }
            return {id: ProblemMarks(tuple(parts[id])) for id in parts}
        return {id: self._marks(id, None) for id in self.counted}

    @property
    def parts(self) -> tuple[PartResult, ...]:
        return self.record.result.parts if self.record.result else ()

    def lacks_writing(self, attempt: StoredAttempt) -> bool:
        """Whether a written answer that counts is not this attempt's."""
        own = self._marks(attempt.problem, attempt).parts
        return any(self._written.get(part.id, part) != part for part in own)

    def marks_of(self, attempt: StoredAttempt) -> ProblemMarks | None:
        """Its parts that count have what staff have decided."""
        marks = self.edition.marks(attempt)
        if marks is None:
            return None

        def shown(own: PartResult, settled: PartResult) -> PartResult:
            if own.id not in self._written:
                return settled if attempt == self.counted[attempt.problem] else own
            if own == self._written[own.id]:
                return settled
            return replace(own, feedback="The latest written answer counts, and this is not it.")

        return replace(
            marks, parts=tuple(map(shown, marks.parts, self.marks[attempt.problem].parts))
        )

    @property
    def score(self) -> float:
        """So far, unless the record is settled."""
        record = self.record
        if record.score is not None:
            return record.score
        return record.result.score if record.result else 0.0


def candidate(quiz: Quiz, student: str) -> Candidate:
    with quiz.database.transaction():
        sitting, phase = quiz.settle(student)
        deadline = quiz.schedule.deadline(sitting)
        edition, attempts = quiz.edition, quiz.store.attempts(student)
    return Candidate(edition, sitting, phase, deadline, attempts, edition.decisions.read())


def candidates(quiz: Quiz) -> list[Candidate]:
    """In roster order."""
    now = quiz.clock()  # read first, so that whoever has ended by now has their drafts handed in
    quiz.settle_all()
    with quiz.database.transaction():
        edition, schedule = quiz.edition, quiz.schedule
        sittings, attempts = quiz.store.sittings(), quiz.store.everyones_attempts()
    decisions = edition.decisions.read()
    return [
        Candidate(
            edition,
            each,
            schedule.phase(each, now),
            schedule.deadline(each),
            attempts[id],
            decisions,
        )
        for id in edition.release.students
        for each in [sittings.get(id) or Sitting(id)]
    ]


def commonest_mistakes(everyone: Sequence[Candidate]) -> Iterator[tuple[PartResult, int]]:
    """An example of each named mistake in each part, and how many students ever made it."""
    students: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], PartResult] = {}
    for who in everyone:
        made = {
            (part.id, part.mistake): part
            for problem in who.counted
            for attempt in who.attempts[problem]
            if (marks := who.edition.marks(attempt))
            for part in marks.parts
            if part.mistake and part.mistake != FOLLOW_THROUGH
        }
        students.update(made.keys())
        examples |= made
    return ((examples[key], count) for key, count in students.most_common())
