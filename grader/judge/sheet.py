"""Marks the problems whose answers are values, not code."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from grader.catalog import Catalog
from grader.judge.scores import Question, failure, scored
from grader.marking.marks import fits, mark_answers, read_answers
from grader.marking.rubric import Rubric
from grader.model import datafiles
from grader.model.problems import Conventions, Problem
from grader.model.result import Mark, PartResult


class SheetProblem(Question):
    def __init__(self, problem: Problem, conventions: Conventions, catalog: Catalog) -> None:
        super().__init__(problem, catalog)
        self.rubric: Rubric[Any] = catalog.rubric(problem, conventions)
        self.ids = {name: problem.part_id(name) for name in self.rubric.ask}

    def data_files(self) -> dict[str, bytes]:
        """What the starter loads. The judge supplies it, so that no student has to hand it in."""
        files = datafiles.csv_files(datafiles.arrays(self.problem, self.rubric.given))
        return {name: text.encode() for name, text in files.items()}

    def marks(self, answers: Mapping[str, object], form_only: bool = False) -> dict[str, Mark]:
        """Marks by part id, from raw answers by part name."""
        try:
            if form_only or self.rubric.withheld:
                marks = self._check_form(answers)
            else:
                marks = mark_answers(self.rubric, answers)
        except Exception as error:  # a faulty rubric must not become a student's zero
            marks = dict.fromkeys(self.ids, failure(error))
        return {part_id: marks[name] for name, part_id in self.ids.items()}

    def _check_form(self, answers: Mapping[str, object]) -> dict[str, Mark]:
        values, marks = read_answers(self.rubric, answers)
        for name, value in values.items():
            part = self.rubric.part(name)
            mark = Mark("ungraded", feedback="It can be read, and is marked at hand-in.")
            if not fits(part, value):
                mark = Mark("unreadable", feedback=f"Write {part.kind.form}.")
            marks[name] = replace(mark, answer=part.kind.show(value))
        return marks


def mark_problem(
    problem: Problem, conventions: Conventions, catalog: Catalog, answers: Mapping[str, object]
) -> list[PartResult]:
    """Mark raw answers, by part name, to one problem. Nothing is run."""
    question = SheetProblem(problem, conventions, catalog)
    return scored(question, question.marks(answers))
