"""Marks the problems whose answers are values, not code."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.answers import Typed, is_numeric
from grader.catalog import Catalog
from grader.judge.scores import MOST_TYPED, failure, part_result
from grader.marking.marks import mark_answers
from grader.marking.rubric import Part, Rubric, check_form
from grader.model import datafiles
from grader.model.problems import Conventions, Problem
from grader.model.result import Mark, PartResult
from grader.support.phrases import counted

_MOST_ENTRIES = 400


class SheetProblem:
    def __init__(self, problem: Problem, conventions: Conventions, catalog: Catalog) -> None:
        self.problem, self.outline = problem, catalog.outline(problem)
        self.rubric: Rubric[Any] = catalog.rubric(problem, conventions)

    def data_files(self) -> dict[str, bytes]:
        """What the starter loads. The judge supplies it, so that no student has to hand it in."""
        files = datafiles.files(self.problem, self.rubric.data_files)
        return {name: text.encode() for name, text in files.items()}

    def marks(self, answers: Mapping[str, object], form_only: bool = False) -> dict[str, Mark]:
        """From raw answers. Both go by the part's name."""
        try:
            marks = mark_answers(self._as_marked(form_only), answers)
            return {n: _with_answer(marks[n], self.rubric.part(n), answers.get(n)) for n in marks}
        except Exception as error:  # a faulty rubric must not become a student's zero
            return dict.fromkeys(self.rubric.ask, failure(error))

    def resting_on(self, name: str) -> list[str]:
        """The parts that may follow from this one."""
        parts = self.rubric.parts.items()
        return [later for later, part in parts if any(name in each.uses for each in part.follows)]

    def _as_marked(self, form_only: bool) -> Rubric[Any]:
        """The rubric, in which any part that cannot be judged here only says so."""
        rubric, waiting = self.rubric, {}
        for outline in self.outline:
            if outline.written or form_only or rubric.withheld:
                part = rubric.part(outline.name)
                mark = _for_a_person if outline.written else partial(check_form, part.kind)
                waiting[outline.name] = dataclasses.replace(part, mark=mark)
        return rubric.with_parts(waiting) if waiting else rubric


def _for_a_person(writing: Any, *_: object) -> Mark:
    pictures = writing.pictures
    found = f"Found, with {counted(len(pictures), 'picture')}" if pictures else "Found"
    return Mark("unmarked", feedback=f"{found}. A person marks it.", pictures=pictures)


def _with_answer(mark: Mark, part: Part, raw: object) -> Mark:
    """With the answer as plain data, for reports and pages."""
    value, plain = mark.value, None
    if is_numeric(value):
        numbers = np.asarray(value, dtype=float)
        if numbers.size <= _MOST_ENTRIES and np.isfinite(numbers).all():
            plain = numbers.tolist()
    elif part.labels and value is not None:
        picked = value if isinstance(value, frozenset) else [value]
        plain = [label for option, label in part.labels.items() if option in picked]
    typed = raw.text[:MOST_TYPED] if isinstance(raw, Typed) else None
    tex = part.kind.value_tex(value) if value is not None and not part.kind.numeric else None
    return replace(mark, value=plain, typed=typed, tex=tex)


def mark_problem(
    problem: Problem, conventions: Conventions, catalog: Catalog, answers: Mapping[str, object]
) -> list[PartResult]:
    """Mark raw answers, by part name, to one problem. Nothing is run."""
    posed = SheetProblem(problem, conventions, catalog)
    marks = posed.marks(answers)
    return [part_result(part.id, problem, part.points, marks[part.name]) for part in posed.outline]
