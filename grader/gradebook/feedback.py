"""One student's feedback, as a page that needs no other file."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from grader.catalog import Catalog
from grader.gradebook.pages import render
from grader.gradebook.records import StudentRecord
from grader.model.problems import Problem, ProblemSet
from grader.model.result import PartResult
from grader.release.sheets.handout import Section
from grader.typeset import to_html
from grader.wording import word


class _PartView(NamedTuple):
    id: str
    is_written: bool
    letter: str = ""
    prompt: str = ""
    key: str = ""
    has_many_answers: bool = False


class _ProblemView(NamedTuple):
    """A variant as the page words it."""

    title: str
    parts: list[_PartView]
    statement: str = ""
    solution: str = ""
    figures: Sequence[tuple[Markup, str]] = ()


@dataclass(frozen=True)
class _Variant:
    """Equal for all who have the same problem, so that it is worded once."""

    encoded: bytes
    catalog: Catalog
    solutions: bool
    problem: Problem = field(compare=False)
    problem_set: ProblemSet = field(compare=False)


def feedback_page(
    record: StudentRecord,
    problem_set: ProblemSet,
    catalog: Catalog,
    solutions: bool,
    withheld: Container[str] = (),
) -> str:
    """It has no key and no worked solution without `solutions`, nor for a `withheld` problem."""
    results: dict[str, dict[str, PartResult]] = {}
    for part in record.result.parts if record.result else ():
        results.setdefault(part.problem, {})[part.id] = part
    conventions = msgspec.structs.replace(problem_set, student=None, name="", problems=())
    sections = []
    for number, problem in enumerate(problem_set.problems, 1):
        parts = results.get(problem.id, {})
        is_solved = solutions and problem.id not in withheld
        if parts or is_solved:
            encoded = msgspec.msgpack.encode((problem, conventions))
            view = _view(_Variant(encoded, catalog, is_solved, problem, problem_set))
            scores = [part.score for part in parts.values() if part.score is not None]
            score = sum(scores) if parts and len(scores) == len(parts) else None
            sections.append((number, view, parts, score, sum(p.max_score for p in parts.values())))
    waits = solutions and any(each.id in withheld for each in problem_set.problems)
    return render("feedback", record=record, info=problem_set, sections=sections, waits=waits)


@lru_cache(maxsize=128)
def _view(variant: _Variant) -> _ProblemView:
    problem = variant.problem
    bare = [_PartView(part.id, part.written) for part in variant.catalog.outline(problem)]
    try:
        return _worded(variant, bare)
    except Exception:  # faulty wording must not cost a student their marks
        solution = "This solution cannot be shown." if variant.solutions else ""
        return _ProblemView(problem.title or problem.id, bare, solution=solution)


def _worded(variant: _Variant, bare: list[_PartView]) -> _ProblemView:
    wording, solutions = (
        word(variant.problem, variant.problem_set, variant.catalog),
        variant.solutions,
    )
    section = Section(0, wording)
    parts = [
        _PartView(
            part.wording.id,
            part.is_written,
            part.letter,
            Markup(to_html(part.wording.prompt)),
            Markup(to_html(part.key, inline=True)) if solutions else "",
            solutions and not part.is_written and part.has_many_answers,
        )
        for part in section.questions
    ]
    return _ProblemView(
        wording.title,
        parts or bare,
        Markup(to_html(wording.statement)),
        Markup(to_html(wording.solution)) if solutions else "",
        [(Markup(each.svg), each.description) for each in section.pictures(solution=solutions)],
    )
