"""Finds wrong answers that are right for another student's variant, and unlikely by chance."""

import math
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from grader.catalog import Catalog
from grader.gradebook.records import StudentRecord
from grader.marking.rubric import as_answer
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Problem, ProblemSet
from grader.release import Release

# A lead stands if the class would hold fewer like it by chance. The estimate errs on the high side.
_FALSE_LEADS = 0.5
# However small the class, a lead must be rarer than this, and one of a single answer far rarer.
_RARE, _RARE_FOR_ONE_ANSWER = 1e-4, 1e-6
# An answer that more variants share supports a lead but starts none, which keeps the work linear.
_MOST_OWNERS = 30
_LARGEST_DENOMINATOR = 30
_MOST_ENTRIES = 400
_DECIMALS = 6  # to which two right answers agree, if they are the same one


class Numbers(NamedTuple):
    """An answer's value, small and fit to be a key."""

    shape: tuple[int, ...]
    entries: bytes

    @classmethod
    def of(cls, value: Any) -> "Numbers | None":
        array = np.asarray(value)
        if array.dtype.kind != "f" or not array.size or not np.isfinite(array).all():
            return None
        return cls(array.shape, (array.round(_DECIMALS) + 0.0).tobytes())

    @property
    def flat(self) -> Floats:
        return np.frombuffer(self.entries)


class Evidence(NamedTuple):
    part: str
    answer: str


class Lead(NamedTuple):
    student: str
    sources: list[str]  # the students whose variants all of the evidence fits
    evidence: list[Evidence]
    chance: float


class _Fit(NamedTuple):
    evidence: Evidence
    owners: frozenset[int]
    chance: float  # that an honest wrong answer fits one given variant like this


@lru_cache(maxsize=4096)
def _ways(number: float) -> float:
    """About how many numbers are as simple as this one."""
    denominators = range(1, _LARGEST_DENOMINATOR)
    near = (q for q in denominators if abs(number * q - round(number * q)) < q * 6e-4)
    return min(2 * abs(number) + 2, 1000) * next(near, _LARGEST_DENOMINATOR)


class _SortedKeys:
    """The right answers of one shape, sorted along one direction for a search by bisection."""

    def __init__(self, answers: Sequence[tuple[Floats, frozenset[int]]]) -> None:
        values = np.array([numbers for numbers, _ in answers])
        self._direction = np.sqrt(np.arange(values.shape[1]) * math.pi + 1)
        places = values @ self._direction
        order = np.argsort(places)
        self._places, self._values = places[order], values[order]
        self._owners = [answers[index][1] for index in order]

    def near(self, value: Floats) -> tuple[frozenset[int], ...]:
        slack = allowance(value, None)
        place, reach = value @ self._direction, slack @ self._direction
        low, high = self._places.searchsorted([place - reach, place + reach])
        if low == high:
            return ()
        close = (abs(self._values[low:high] - value) <= slack).all(axis=1)
        return tuple(self._owners[low + index] for index in np.flatnonzero(close))


class KeyIndex:
    """Whose right answer, to one part, a given answer is. None stands for one with no numbers."""

    def __init__(self, right: Mapping[int, Numbers | None]) -> None:
        owners = defaultdict(list)
        for student, numbers in right.items():
            owners[numbers].append(student)
        shapes = defaultdict(list)
        for numbers, students in owners.items():
            if numbers:
                shapes[numbers.shape].append((numbers.flat, frozenset(students)))
        self._by_shape = {shape: _SortedKeys(answers) for shape, answers in shapes.items()}
        self._unions: dict[tuple[frozenset[int], ...], frozenset[int]] = {}
        self._variants = count = max(len(right), 2)
        pairs = sum(len(students) * (len(students) - 1) for students in owners.values())
        self._coincidence = pairs / (count * (count - 1))

    def fit(self, evidence: Evidence, numbers: Numbers) -> _Fit | None:
        keys = self._by_shape.get(numbers.shape)
        if keys is None or not (groups := keys.near(numbers.flat)):
            return None
        if groups not in self._unions:
            self._unions[groups] = frozenset().union(*groups)
        owners = self._unions[groups]
        by_simplicity = 1 / math.prod(map(_ways, set(numbers.flat.tolist())))
        by_sharing = (len(owners) - 1) / self._variants
        return _Fit(evidence, owners, max(by_simplicity, by_sharing, self._coincidence))


def keys_of(problem_set: ProblemSet, catalog: Catalog, parts: Container[str]) -> dict[str, Any]:
    """As plain numbers, or None for one that is not a few of them."""
    keys = {}
    for problem in problem_set.problems:
        for part in catalog.outline(problem):
            # A faulty rubric has left its parts ungraded, which is reported.
            with suppress(Exception):
                if part.id in parts:
                    key = np.asarray(
                        as_answer(catalog.rubric(problem, problem_set).part(part.name).key)
                    )
                    is_small = key.dtype.kind == "f" and key.size <= _MOST_ENTRIES
                    keys[part.id] = key.tolist() if is_small else None
    return keys


class ClassAnswers:
    """The class's answers to the problems that differ between students."""

    def __init__(self, release: Release, varied: Sequence[Problem]) -> None:
        self._release = release
        self._students: list[str] = []
        self._parts = {problem.id: list(release.catalog.points(problem)) for problem in varied}
        parts = [part for parts in self._parts.values() for part in parts]
        self._right: dict[str, dict[int, Numbers | None]] = {part: {} for part in parts}
        self._wrong: dict[str, dict[int, tuple[str, Numbers]]] = {part: {} for part in parts}

    def add(self, record: StudentRecord) -> None:
        student = len(self._students)
        self._students.append(record.id)
        for id, key in record.keys.items():
            if id in self._right:
                self._right[id][student] = Numbers.of(key)
        overridden = any(each.kind == "override" for each in record.adjustments)
        for part in record.result.parts if record.result else ():
            if part.id not in self._right or part.answer is None:
                continue
            if part.status == "correct":
                # An accepted answer saves working out the key, and is what a friend would copy.
                if not overridden:
                    self._right[part.id][student] = Numbers.of(part.value)
            elif not part.mistake and (numbers := Numbers.of(part.value)):
                # A named mistake explains the answer from the student's own variant.
                self._wrong[part.id][student] = part.answer, numbers

    def leads(self) -> list[Lead]:
        """The strongest first."""
        if not any(self._wrong.values()):
            return []
        self._work_out_keys()
        fits = defaultdict(list)
        for part, wrong in self._wrong.items():
            index = KeyIndex(self._right[part]) if wrong else None
            for student, (answer, numbers) in wrong.items():
                fit = index.fit(Evidence(part, answer), numbers) if index else None
                if fit and student not in fit.owners:
                    fits[student].append(fit)
        comparisons = sum(map(len, self._wrong.values())) * len(self._students)
        found = (self._lead(student, fits[student]) for student in sorted(fits))
        leads = [lead for lead in found if lead and lead.chance * comparisons < _FALSE_LEADS]
        return sorted(leads, key=lambda lead: lead.chance)

    def _work_out_keys(self) -> None:
        asked = [part for part, wrong in self._wrong.items() if wrong]
        for number, student in enumerate(self._students):
            if needed := {part for part in asked if number not in self._right[part]}:
                keys = keys_of(self._release.students[student], self._release.catalog, needed)
                for part, key in keys.items():
                    self._right[part][number] = Numbers.of(key)

    def _lead(self, student: int, fits: Sequence[_Fit]) -> Lead | None:
        def chance(source: int) -> float:
            return math.prod(fit.chance for fit in fits if source in fit.owners)

        rare = {owner for fit in fits if len(fit.owners) <= _MOST_OWNERS for owner in fit.owners}
        if not rare:
            return None
        best = min(sorted(rare), key=chance)
        shared = [fit for fit in fits if best in fit.owners]
        if chance(best) >= (_RARE if len(shared) > 1 else _RARE_FOR_ONE_ANSWER):
            return None
        sources = [other for other in sorted(rare) if all(other in fit.owners for fit in shared)]
        return Lead(
            self._students[student],
            [self._students[source] for source in sources],
            [fit.evidence for fit in shared],
            chance(best),
        )
