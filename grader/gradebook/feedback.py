"""One student's feedback, as a page that needs no other file."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from grader.catalog import Catalog
from grader.gradebook.pages import render
from grader.gradebook.records import StudentRecord
from grader.model.problems import Problem, ProblemSet
from grader.model.result import PartResult


class _PartView(NamedTuple):
    id: str
    result: PartResult | None
    letter: str = ""
    prompt: str = ""
    key: str = ""
    has_many_answers: bool = False


class _ProblemView(NamedTuple):
    """A problem as the page words it."""

    title: str
    parts_shown: list[_PartView]
    statement: str = ""
    solution: str = ""
    figures: Sequence[tuple[Markup, str]] = ()


def feedback_page(
    record: StudentRecord, problem_set: ProblemSet, catalog: Catalog, solutions: bool
) -> str:
    """Without `solutions`, the page holds no key and no worked solution."""
    results: dict[str, list[PartResult]] = {}
    for part in record.result.parts if record.result else ():
        results.setdefault(part.problem, []).append(part)
    # A code task's name says enough, and a batch of them then never loads the typesetter.
    worded = {p.id for p in problem_set.problems if solutions or not catalog.type_of(p).runs_code}
    sections = []
    for number, problem in enumerate(problem_set.problems, 1):
        parts = results.get(problem.id, [])
        if not parts and not solutions:
            continue
        text = _bare(problem, parts, catalog)
        if problem.id in worded:
            try:
                text = _worded(problem, problem_set, catalog, parts, solutions)
            except Exception:  # faulty wording must not cost a student their marks
                text = text._replace(solution="This solution cannot be shown." if solutions else "")
        scores = [part.score for part in parts if part.score is not None]
        score = sum(scores) if parts and len(scores) == len(parts) else None
        sections.append((number, text, score, sum(part.max_score for part in parts)))
    return render(
        "feedback", record=record, info=problem_set, sections=sections, has_formulas=bool(worded)
    )


def _bare(problem: Problem, parts: Sequence[PartResult], catalog: Catalog) -> _ProblemView:
    outline = {part.id: part.answer for part in catalog.outline(problem)}
    name = outline.get(problem.id, problem.id)
    title = problem.title or Markup("<code>{}</code>").format(name)
    return _ProblemView(title, [_PartView("" if p.id == problem.id else p.id, p) for p in parts])


def _worded(
    problem: Problem,
    problem_set: ProblemSet,
    catalog: Catalog,
    parts: Sequence[PartResult],
    solutions: bool,
) -> _ProblemView:
    from grader.release.sheets.handout import Section
    from grader.typeset import to_html
    from grader.wording import word

    wording = word(problem, problem_set, catalog)
    section, results = Section(0, wording), {part.id: part for part in parts}
    parts_shown = [
        _PartView(
            question.wording.id,
            results.get(question.wording.id),
            question.letter,
            Markup(to_html(question.wording.prompt)),
            Markup(to_html(question.wording.key, inline=True)) if solutions else "",
            solutions and question.has_many_answers,
        )
        for question in section.questions
    ] or _bare(problem, parts, catalog).parts_shown
    if not solutions:
        return _ProblemView(wording.title, parts_shown)
    return _ProblemView(
        wording.title,
        parts_shown,
        Markup(to_html(wording.statement)),
        Markup(to_html(wording.solution)),
        [(Markup(figure.svg), figure.description) for figure in section.pictures(solution=True)],
    )
