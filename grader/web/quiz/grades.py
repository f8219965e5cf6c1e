"""Which attempt counts, and what the gradebook is told."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from grader.gradebook.records import Standing as Status
from grader.gradebook.records import StudentRecord
from grader.gradebook.tally import lesson
from grader.judge.scores import part_result, total
from grader.model.result import FOLLOW_THROUGH, Mark, PartResult
from grader.web.quiz.ledger import Attempt, Attempts, Sitting
from grader.web.quiz.paper import Marks, Paper
from grader.web.quiz.rules import Quiz
from grader.web.quiz.schedule import Phase

_MISSING = Mark("missing", feedback="Not answered.")
_WAITING = Mark("ungraded", feedback="This code is waiting to be run.")


def counting(paper: Paper, attempts: Sequence[Attempt]) -> Attempt | None:
    """The best or the last. Code left half edited never displaces code that scored more."""
    if not attempts:
        return None
    rivals = attempts
    if paper.rules.counting == "last":
        is_code_draft = attempts[-1].automatic and attempts[-1].stamp is not None
        rivals = attempts[-2:] if is_code_draft else attempts[-1:]

    def merit(attempt: Attempt) -> tuple[bool, float]:
        # A score that is not known yet might be the best, so it outranks those that are.
        marks = paper.marks(attempt)
        return (False, marks.score) if marks and marks.complete else (True, 0.0)

    return max(reversed(rivals), key=merit)


@dataclass
class Standing:
    """One student's quiz so far."""

    paper: Paper
    sitting: Sitting
    phase: Phase
    deadline: float
    attempts: Attempts

    @property
    def id(self) -> str:
        return self.sitting.student

    @property
    def name(self) -> str:
        return self.paper.release.names[self.id]

    @cached_property
    def counted(self) -> dict[str, Attempt | None]:
        return {id: counting(self.paper, self.attempts[id]) for id in self.paper.problems(self.id)}

    @property
    def handed_in(self) -> int:
        return sum(bool(self.attempts[id]) for id in self.paper.problems(self.id))

    @cached_property
    def marks(self) -> dict[str, Marks]:
        return {id: self._marks(id, attempt) for id, attempt in self.counted.items()}

    def _marks(self, id: str, attempt: Attempt | None) -> Marks:
        if attempt and (marks := self.paper.marks(attempt)):
            return marks
        problem, mark = self.paper.problems(self.id)[id], _WAITING if attempt else _MISSING
        points = self.paper.points[id]
        return Marks(tuple(part_result(part, problem, points[part], mark) for part in points))

    @cached_property
    def overall(self) -> Marks:
        parts = tuple(part for marks in self.marks.values() for part in marks.parts)
        return Marks(parts, tuple(note for marks in self.marks.values() for note in marks.notes))

    @property
    def max_score(self) -> float:
        points = (self.paper.points[id] for id in self.paper.problems(self.id))
        return round(sum(sum(each.values()) for each in points), 6)

    def record(self) -> StudentRecord:
        release, overall = self.paper.release, self.overall
        status, reason = self._status()
        result = total(release.students[self.id], overall.parts, overall.notes)
        counted = ((id, attempt) for id, attempt in self.counted.items() if attempt)
        return StudentRecord(
            id=self.id,
            name=self.name,
            status=status,
            score=result.score if status == "graded" else None,
            max_score=result.max_score,
            result=result if self.handed_in else None,
            reason=reason,
            source=", ".join(f"{id}: attempt {attempt.number}" for id, attempt in counted),
            columns=release.columns[self.id],
        )

    def _status(self) -> tuple[Status, str]:
        left = (self.paper.attempts_left(self.attempts[id]) for id in self.counted)
        if self.phase == "working" and any(left):
            return "review", "Still working. The score is final once they finish or time is up."
        if not self.handed_in:
            started = self.sitting.started is not None
            return "missing", "Started, but answered nothing." if started else "Did not start."
        if unmarked := [part for part in self.overall.parts if part.score is None]:
            names = ", ".join(part.id for part in unmarked)
            return "review", f"No score yet for {names}. {unmarked[0].feedback}"
        return "graded", ""


def standing_of(quiz: Quiz, student: str) -> Standing:
    with quiz.database.transaction():
        sitting, phase = quiz.settle(student)
        deadline = quiz.schedule.deadline(sitting)
        return Standing(quiz.paper, sitting, phase, deadline, quiz.ledger.attempts(student))


def class_standings(quiz: Quiz) -> list[Standing]:
    """In roster order."""
    now = quiz.clock()  # read first, so that whoever has ended by now has their drafts handed in
    quiz.settle_all()
    with quiz.database.transaction():
        paper, schedule = quiz.paper, quiz.schedule
        sittings, attempts = quiz.ledger.sittings(), quiz.ledger.everyones_attempts()
    return [
        Standing(paper, each, schedule.phase(each, now), schedule.deadline(each), attempts[id])
        for id in paper.release.students
        for each in [sittings.get(id) or Sitting(id)]
    ]


def commonest_mistakes(standings: Sequence[Standing]) -> Iterator[tuple[PartResult, int]]:
    """An example of each named mistake in each part, and how many students ever made it."""
    students: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], PartResult] = {}
    for standing in standings:
        made = {
            (part.id, part.mistake): replace(part, feedback=lesson(part))
            for problem in standing.counted
            for attempt in standing.attempts[problem]
            if (marks := standing.paper.marks(attempt))
            for part in marks.parts
            if part.mistake and part.mistake != FOLLOW_THROUGH
        }
        students.update(made.keys())
        examples |= made
    return ((examples[key], count) for key, count in students.most_common())
