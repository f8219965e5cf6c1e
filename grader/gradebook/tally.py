"""What is kept of a class after one pass over its records: a line and some numbers each."""

import math
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.gradebook.records import UNMARKED, Concern, StudentRecord
from grader.model.problems import Problem
from grader.model.result import FOLLOW_THROUGH, PartResult, Status
from grader.platforms.cells import Cell
from grader.platforms.importing import ScoreLine
from grader.release import Release

HEADER = ("id", "name", "score", "max_score", "status")

_MOST_TEXTS = 200


def label(student: str, name: str) -> str:
    return f"{name} ({student})" if name and name != student else student


def _count_text(texts: Counter[str], text: str) -> None:
    """A text that is common turns up early, so later rarities need not be remembered."""
    if len(texts) < _MOST_TEXTS or text in texts:
        texts[text] += 1


@dataclass
class PartTally:
    id: str
    problem: Problem
    points: float
    is_same_for_all: bool
    # By line. NaN: the student is not graded, or was not given this part.
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    statuses: Counter[Status] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)
    wrong_answers: Counter[str] = field(default_factory=Counter)
    wrong_formulas: Counter[str] = field(default_factory=Counter)  # as TeX
    options: Counter[tuple[str, ...]] = field(default_factory=Counter)  # as ticked in wrong answers
    failed: int = 0
    unmarked: int = 0

    def add(self, part: PartResult | None) -> None:
        if part is None or part.score is None:
            self.scores.append(math.nan)
            self.unmarked += part is not None
            return
        self.scores.append(part.score)
        self.statuses[part.status] += 1
        if part.status == "correct":
            return
        self.failed += part.score < part.max_score / 2 * (1 - 1e-6)
        if part.mistake:
            self.mistakes[part.mistake] += 1
        if isinstance(part.value, list) and all(isinstance(each, str) for each in part.value):
            self.options[tuple(sorted(part.value))] += 1
        # On different data, one verdict or one number is right for some and wrong for others.
        elif part.tex:
            _count_text(self.wrong_formulas, part.tex)
        elif part.answer is not None and self.is_same_for_all:
            _count_text(self.wrong_answers, part.answer)


@dataclass
class MistakeTally:
    name: str
    students: int = 0
    parts: Counter[str] = field(default_factory=Counter)
    lessons: Counter[str] = field(default_factory=Counter)


class Tally:
    def __init__(self, release: Release) -> None:
        self.lines: list[ScoreLine] = []
        self.parts = [
            PartTally(part.id, problem, part.points, is_fixed and not part.written)
            for problem in release.problems
            for is_fixed in [release.recipes[problem.id].options is None]
            for part in release.catalog.outline(problem)
        ]
        self.mistakes: dict[str, MistakeTally] = {}
        self.adjusted: Counter[str] = Counter()  # students, by the kind of adjustment
        self.judged = 0  # students whose parts are counted
        self.causes: dict[str, list[ScoreLine]] = {}  # of the reviews

    def add(self, record: StudentRecord) -> None:
        note = record.reason or " ".join(each.description for each in record.adjustments)
        self.lines.append(
            ScoreLine(
                record.id,
                record.name,
                record.status,
                record.score,
                record.max_score,
                note,
                record.columns,
            )
        )
        for cause in record.causes or ([record.reason] if record.status == "review" else []):
            self.causes.setdefault(cause, []).append(self.lines[-1])
        graded = record.status == "graded"
        if graded and record.adjustments:
            self.adjusted.update({each.kind for each in record.adjustments})
        # What the judge has marked tells of the class before the proofs are read.
        result = record.result if graded or record.causes == (UNMARKED,) else None
        marked = {part.id: part for part in result.parts} if result else {}
        self.judged += bool(marked)
        for part in self.parts:
            part.add(marked.get(part.id))
        made = set()
        for each in marked.values():
            name = each.mistake
            if name and name != FOLLOW_THROUGH and each.status != "correct":
                mistake = self.mistakes.get(name) or MistakeTally(name)
                self.mistakes[name] = mistake
                mistake.students += name not in made
                mistake.parts[each.id] += 1
                _count_text(mistake.lessons, each.lesson)
                made.add(name)

    def waiting(self) -> list[Concern]:
        """The students who handed something in, and have no score."""
        return [
            Concern(label(line.id, line.name), f"{status.capitalize()}: {line.note}")
            for status in ("review", "unreadable")
            for line in self.lines
            if line.status == status
        ]

    def header(self) -> list[str]:
        # A code task may be called `score`, and must not pass for the total.
        parts = (f"{part.id} (part)" if part.id in HEADER else part.id for part in self.parts)
        return [*HEADER, *parts]

    def rows(self) -> Iterator[list[Cell]]:
        for line, *scores in zip(self.lines, *(part.scores for part in self.parts), strict=True):
            head: list[Cell] = [line.id, line.name, line.score, line.max_score, line.status]
            yield head + [None if math.isnan(score) else score for score in scores]
