"""Marks the problems whose answers are values, not code."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from grader.catalog import Catalog
from grader.judge.scores import failure, part_result
from grader.marking.marks import mark_answers, read_answers
from grader.marking.rubric import Rubric
from grader.model import datafiles
from grader.model.problems import Conventions, Problem
from grader.model.result import Mark, PartResult


class SheetProblem:
    def __init__(self, problem: Problem, conventions: Conventions, catalog: Catalog) -> None:
        self.problem, self.outline = problem, catalog.outline(problem)
        self.rubric: Rubric[Any] = catalog.rubric(problem, conventions)

    def data_files(self) -> dict[str, bytes]:
        """What the starter loads. The judge supplies it, so that no student has to hand it in."""
        files = datafiles.csv_files(datafiles.arrays(self.problem, self.rubric.given))
        return {name: text.encode() for name, text in files.items()}

    def marks(self, answers: Mapping[str, object], form_only: bool = False) -> dict[str, Mark]:
        """From raw answers. Both go by the part's name."""
        try:
            if form_only or self.rubric.withheld:
                return self._check_form(answers)
            return mark_answers(self.rubric, answers)
        except Exception as error:  # a faulty rubric must not become a student's zero
            return dict.fromkeys(self.rubric.ask, failure(error))

    def _check_form(self, answers: Mapping[str, object]) -> dict[str, Mark]:
        values, marks = read_answers(self.rubric, answers)
        for name, value in values.items():
            part = self.rubric.part(name)
            mark = Mark("ungraded", feedback="It can be read, and is marked at hand-in.")
            if not part.kind.fits(value):
                mark = Mark("unreadable", feedback=f"Write {part.kind.form}.")
            marks[name] = replace(mark, answer=part.kind.show(value))
        return marks


def mark_problem(
    problem: Problem, conventions: Conventions, catalog: Catalog, answers: Mapping[str, object]
) -> list[PartResult]:
    """Mark raw answers, by part name, to one problem. Nothing is run."""
    posed = SheetProblem(problem, conventions, catalog)
    marks = posed.marks(answers)
    return [part_result(part.id, problem, part.points, marks[part.name]) for part in posed.outline]
