"""Short ways to mark and draw problems of one type."""

import json

from msgspec.structs import asdict

from grader.answers import Typed
from grader.marking.marks import mark_answers
from grader.model.problems import ProblemSet
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec


def spec_of(type, conventions=None, **keys):
    problem = {"id": "p", "type": type, **keys}
    return parse_spec(
        json.dumps({**(conventions or {}), "problems": [problem]}, ensure_ascii=False)
    )


def mark(type, given, answers, **conventions):
    """Marks by part, asking just the parts answered. Text is read as typed."""
    spec = spec_of(type, conventions, given=given, ask=list(answers))
    rubric = spec.catalog.rubric(spec.entries[0].problem, spec.conventions)
    raw = {name: Typed(a) if isinstance(a, str) else a for name, a in answers.items()}
    return mark_answers(rubric, raw)


def draw(type, count, **keys):
    """The rubrics of `count` students."""
    spec = spec_of(type, **keys)
    issuer = Issuer(spec.catalog, spec.conventions, "tests")
    problems = (issuer.variant(spec.entries[0], f"s{index}") for index in range(count))
    return [spec.catalog.rubric(problem, spec.conventions) for problem in problems]


def draw_set(issuer, spec, student, name=""):
    """One student's problems, without a release."""
    problems = tuple(issuer.variant(entry, student) for entry in issuer.picks(spec, student))
    return ProblemSet(**asdict(spec.conventions), student=student, name=name, problems=problems)
