"""What to teach again: the named mistakes and the wrong options, by how many students had each."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from grader.gradebook.tally import PartTally, Tally
from grader.release import Release
from grader.support.errors import UserError
from grader.wording import word


class Lesson(NamedTuple):
    students: int
    name: str  # of a mistake, or what was done with `option`
    parts: Counter[str]
    texts: Counter[str]  # the feedback that was given, as plain text
    option: str = ""  # in Markdown, as is the next
    question: str = ""


def lessons(tally: Tally, release: Release) -> list[Lesson]:
    """The commonest first."""
    found = [Lesson(m.students, m.name, m.parts, m.lessons) for m in tally.mistakes.values()]
    for part in tally.parts:
        for (deed, option), count in wrong_options(part, release).items():
            parts = Counter({part.id: count})
            found.append(Lesson(count, deed, parts, Counter(), option, question_of(part, release)))
    return sorted(found, key=lambda each: (-each.students, each.name, each.option))


def wrong_options(tally: PartTally, release: Release) -> Counter[tuple[str, str]]:
    """By what was done and the option's own text, as its letter differs between students."""
    counts: Counter[tuple[str, str]] = Counter()
    right = _right_options(tally, release) if tally.options else None
    for ticked, students in tally.options.items():
        for option in ticked:
            counts["chose", option] += 0 if right and option in right else students
        for option in sorted((right or set()).difference(ticked)):
            counts["left out", option] += students
    return +counts


def _right_options(tally: PartTally, release: Release) -> set[str] | None:
    """Where several can be ticked. Where one can, that of a wrong answer is wrong."""
    catalog = release.catalog
    name = next(part.name for part in catalog.outline(tally.problem) if part.id == tally.id)
    with suppress(UserError):
        part = catalog.rubric(tally.problem, release.conventions).part(name)
        if isinstance(part.key, frozenset):
            return {part.labels[letter] for letter in part.key}
    return None


def question_of(tally: PartTally, release: Release) -> str:
    """The author's own words, if any, with the numbers of the first student who had them."""
    problem = tally.problem
    if isinstance(question := problem.given.get("question"), str):
        return question
    if not problem.definition or release.catalog.type_of(problem).runs_code:
        return ""
    sets = release.students.values()
    variant = next(
        (each for one in sets for each in one.problems if each.id == problem.id), problem
    )
    with suppress(UserError):
        wording = word(variant, release.conventions, release.catalog)
        prompt = next(part.prompt for part in wording.parts if part.id == tally.id)
        return prompt or wording.statement
    return ""
