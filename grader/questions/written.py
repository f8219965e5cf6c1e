"""`type: written`: a question of one written part, which is answered under the problem's id."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from grader.generators import base
from grader.model.plugins import Plugins
from grader.model.problems import Problem
from grader.questions.keys import PartKeys, QuestionKeys, WrittenKeys
from grader.questions.question import spelt_out
from grader.questions.rubric import QuestionRubric, rubric_type
from grader.questions.source import QuestionSource
from grader.support.errors import Misplaced, Place

if TYPE_CHECKING:
    from grader.model.document import Document

Keys = WrittenKeys

_PART = "answer"


class WrittenRubric(QuestionRubric):
    summary = "A proof, an explanation or a plot, which a person marks."
    title = "In your own words"

    @classmethod
    def names_of(cls, problem: Problem, part: str) -> tuple[str, str]:
        return problem.id, problem.id


def read(
    problem: Problem,
    written: Mapping[str, Any],
    document: "Document",
    place: Place,
    plugins: Plugins,
) -> tuple[Problem, base.BaseOptions]:
    keys = asdict(document.convert(written, WrittenKeys, place))
    if not problem.text.strip():
        raise document.error(place, "a written problem needs a `text`.")
    own = {key: keys.pop(key) for key in ("rubric", "hints", "solution")}
    question = QuestionKeys(**keys, parts={_PART: PartKeys(written=True, **own)})
    with document.blaming(*place):
        try:
            return spelt_out(problem, question)
        except Misplaced as error:  # the part's keys stand in the problem itself
            inner = error.place[2:] if error.place[:2] == ("parts", _PART) else error.place
            raise Misplaced(inner, str(error)) from error


def define(problem: Problem, plugins: Plugins) -> type[QuestionRubric]:
    return rubric_type("written", QuestionSource.of(problem.definition), WrittenRubric)
