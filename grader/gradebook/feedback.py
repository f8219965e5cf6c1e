"""One student's feedback, as a page that needs no other file."""

from grader.catalog import Catalog
from grader.gradebook.pages import render
from grader.gradebook.records import StudentRecord
from grader.problems import ProblemSet


def feedback_page(
    record: StudentRecord, problem_set: ProblemSet, catalog: Catalog, solutions: bool
) -> str:
    return render("feedback", record=record, info=problem_set)
