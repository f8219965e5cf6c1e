import msgspec
import pytest

from grader.answers import Typed
from grader.marking.marks import mark_answers
from grader.spec.issuer import Issuer
from grader.spec.loader import load_spec
from grader.wording import word
from tests.sets import oracle


@pytest.mark.parametrize("name", oracle.SETS)
def test_no_false_verdict(name):
    counts, false = oracle.compare(name, 6, "slice")
    assert false == []
    assert counts["variants"] >= 36 and counts["impostor"] and counts["perturbed"]


@pytest.mark.parametrize("name", oracle.SETS)
def test_every_part_has_a_hint(name):
    spec = load_spec(name)
    for entry in spec.entries:
        problem = Issuer(spec.catalog, spec.conventions, "hints").variant(entry, "s")
        assert all(part.hints for part in word(problem, spec.conventions, spec.catalog).parts)


def test_derivations_follow_the_notation():
    spec = load_spec("derivations")
    conventions = msgspec.structs.replace(spec.conventions, notation="xw")
    entry = next(entry for entry in spec.entries if entry.problem.id == "normal")
    problem = Issuer(spec.catalog, conventions, "xw").variant(entry, "s")
    rubric = spec.catalog.rubric(problem, conventions)
    assert (
        mark_answers(rubric, {"minimiser": Typed("(X'X)^-1 X'y")})["minimiser"].status == "correct"
    )
    solution = word(problem, conventions, spec.catalog).solution
    assert r"X^\top X \hat{w} = X^\top y" in solution and r"A^\top" not in solution
