"""A sealed problem gives the open judge's verdict, or none. Built-in types are the sample."""

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from grader.answers import is_numeric
from grader.catalog import built_in_types
from grader.judge.sheet import mark_problem
from grader.model.problems import ProblemSet
from grader.selfcheck.handout import seal
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec


def raw(value):
    return sorted(value) if isinstance(value, frozenset) else value


def tries(part):
    yield part.answer
    yield from (slip.answer for slip in part.slips)
    if is_numeric(part.key) and np.size(part.key):
        key = np.asarray(part.answer)
        first = np.arange(key.size).reshape(key.shape) == 0
        yield from (key + 0.00099, key - 0.00099, key + 0.0011, key + 7 * first, key.T)
        yield from (np.round(key, 1), np.round(key, 4), np.where(first, -key, key))


def variants(name, count):
    spec = parse_spec(f"problems: [{{id: p, type: {name}}}]")
    issuer = Issuer(spec.catalog, spec.conventions, "seed")
    for student in map(str, range(count)):
        problem = issuer.variant(spec.entries[0], student)
        issued = ProblemSet(student=student, problems=(problem,))
        data = msgspec.to_builtins(seal(problem, issued, spec.catalog))
        yield problem, replace(problem, given={}, sealed=data), issued, spec.catalog


@pytest.mark.parametrize("name", [name for name in built_in_types() if name != "choice"])
def test_one_answer_gets_the_same_mark(name):
    decided = 0
    for problem, sealed, issued, catalog in variants(name, 3):
        for place, (part_name, part) in enumerate(catalog.rubric(problem, issued).parts.items()):
            for value in tries(part):
                true, checked = (
                    mark_problem(each, issued, catalog, {part_name: raw(value)})[place]
                    for each in (problem, sealed)
                )
                assert checked.max_score == true.max_score
                if checked.status == "ungraded":
                    assert part.verify, checked
                    continue
                decided += 1
                assert (checked.status == "correct") == (true.status == "correct"), (true, checked)
                if not part.verify and true.mistake != "rounded_too_far":
                    assert (checked.score, checked.mistake) == (true.score, true.mistake)
    assert decided >= 6 or name == "is_subspace"


def test_work_on_a_rounded_answer_is_never_called_wrong():
    waited, options = 0, "least_squares, difficulty: hard, ask: [x, residual, objective]"
    for problem, sealed, issued, catalog in variants(options, 15):
        rubric = catalog.rubric(problem, issued)
        A, b = (np.array(each, dtype=float) for each in (rubric.given.A, rubric.given.b))
        x = rubric.part("x").answer + 0.0009
        answers = {"x": x, "residual": A @ x - b, "objective": 12345.0}
        marks = mark_problem(sealed, issued, catalog, answers)
        assert marks[0].status == "correct"
        assert marks[1].status in ("correct", "ungraded")
        assert marks[2].status == "wrong"
        waited += marks[1].status == "ungraded"
    assert waited
