"""Sorts a class's answers into piles, each of which takes one mark."""

import hashlib
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import msgspec

from grader.catalog import PartOutline
from grader.gradebook.marks import HandMark, MarksFile, answer_digest
from grader.gradebook.records import StudentRecord
from grader.model.problems import Problem
from grader.model.result import PartResult
from grader.release import Release


@dataclass(frozen=True, slots=True)
class PartAnswer:
    """One student's answer to one part. It has no `result` if their file could not be read."""

    record: StudentRecord
    part: str
    result: PartResult | None
    digest: str
    alike: str  # equal for the same answer to the same variant


@dataclass(eq=False, slots=True)
class Pile:
    """Identical answers that have the same mark, or none yet."""

    id: str
    answers: list[PartAnswer]
    mark: HandMark | None
    number: int = 0

    @property
    def first(self) -> PartAnswer:
        return self.answers[0]

    @property
    def version(self) -> str:
        return _version(self.mark)


@dataclass
class PileCount:
    answers: int = 0
    points: float = 0.0


@dataclass
class Stack:
    """One part across the class. It keeps its own totals, so that no step looks at every pile."""

    part: PartOutline
    piles: dict[str, Pile] = field(default_factory=dict)
    waiting: OrderedDict[str, Pile] = field(default_factory=OrderedDict)
    size: int = 0
    by_marker: dict[str, PileCount] = field(default_factory=dict)
    comments: dict[str, None] = field(default_factory=dict)  # in the order of their first use
    precedents: dict[str, HandMark] = field(default_factory=dict)  # by `alike`

    @property
    def marked(self) -> int:
        return sum(tally.answers for tally in self.by_marker.values())

    def add(self, pile: Pile) -> None:
        self.piles[pile.id] = self.waiting[pile.id] = pile
        self.size += len(pile.answers)
        pile.number = len(self.piles)
        if mark := pile.mark:
            pile.mark = None
            self.set_mark(pile, mark)

    def set_mark(self, pile: Pile, mark: HandMark) -> None:
        for each, sign in ((pile.mark, -1), (mark, 1)):
            if each:
                tally = self.by_marker.setdefault(each.who, PileCount())
                tally.answers += sign * len(pile.answers)
                tally.points += sign * len(pile.answers) * each.score
        pile.mark = self.precedents[pile.first.alike] = mark
        self.waiting.pop(pile.id, None)


def answers_to_mark(release: Release, records: Iterable[StudentRecord]) -> list[PartAnswer]:
    """Written answers, and whatever the judge left open or could not read."""
    found: list[PartAnswer] = []
    for record in records:
        if record.status == "excused" or (record.result is None and not record.source):
            continue
        results = {part.id: part for part in record.result.parts} if record.result else {}
        open_problems = {part.problem for part in results.values() if _needs_a_person(part)}
        if results and not open_problems:
            continue
        for problem in release.students[record.id].problems:
            if not results or problem.id in open_problems:
                found += _answers(record, problem, release.catalog.outline(problem), results)
    return found


def _needs_a_person(part: PartResult) -> bool:
    return part.score is None or part.status == "unreadable"


def _answers(
    record: StudentRecord,
    problem: Problem,
    parts: list[PartOutline],
    results: dict[str, PartResult],
) -> Iterator[PartAnswer]:
    for part in parts:
        result = results.get(part.id)
        if result is None or _needs_a_person(result):
            digest = answer_digest(result) if result else ""
            # The same words may be right about one student's numbers, and wrong about another's.
            alike = _hashed(digest, problem.given) if digest else _hashed(record.id, record.work)
            yield PartAnswer(record, part.id, result, digest, alike)


def stacks(release: Release, answers: list[PartAnswer], marks: MarksFile) -> dict[str, Stack]:
    """In the order of the sheet. Piles are shuffled, so that their order names nobody."""
    piles: dict[tuple[str, str, str], Pile] = {}
    for answer in answers:
        mark = mark_of(answer, marks)
        if (key := (answer.part, answer.alike, _version(mark))) not in piles:
            name = _hashed(release.secret, answer.part, answer.record.id, answer.alike)
            piles[key] = Pile(name, [], mark)
        piles[key].answers.append(answer)
    outline = release.catalog.outline
    found = {part.id: Stack(part) for problem in release.problems for part in outline(problem)}
    for pile in sorted(piles.values(), key=lambda pile: pile.id):
        found[pile.first.part].add(pile)
    for mark in sorted(marks.marks().values(), key=lambda mark: mark.when):
        if mark.comment:
            found[mark.part].comments[mark.comment] = None
    return {part: stack for part, stack in found.items() if stack.piles}


def mark_of(answer: PartAnswer, marks: MarksFile) -> HandMark | None:
    given = (mark for mark in reversed(marks.of(answer.record.id)) if mark.part == answer.part)
    return next(
        (mark for mark in given if mark.applies_to(answer.result, answer.record.work)), None
    )


def _version(mark: HandMark | None) -> str:
    """Changes when someone marks again, but not when an item's worth does."""
    if mark is None:
        return ""
    return _hashed(mark.who, mark.when, mark.comment, mark.items or mark.score)


def _hashed(*facts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:16]
