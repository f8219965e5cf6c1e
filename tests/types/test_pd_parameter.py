import math
from fractions import Fraction

import pytest

from grader.generators import draws
from grader.model.numerals import Numerals
from grader.support.errors import UserError
from grader.typeset import to_text
from grader.wording import word
from tests.types.helpers import draw, mark, spec_of

RAY = [["t", 2], [2, "t + 3"]]  # det = (t − 1)(t + 4)
ROOTS = [[2, "t"], ["t", 3]]
PATH = [["t", 1, 0], [1, "t", 1], [0, 1, "t"]]  # eigenvalues t, t ± √2


@pytest.mark.parametrize(
    ("given", "lower", "upper"),
    [
        ({"Q": RAY}, "1", "inf"),
        ({"Q0": [[0, 2], [2, 3]], "Q1": [[1, 0], [0, 1]]}, "1", "∞"),
        ({"Q": ROOTS}, "-sqrt(6)", "√6"),
        ({"Q": [["t", 1], [1, "3 - t"]]}, "(3 - sqrt(5))/2", "(3 + sqrt(5))/2"),
        ({"Q": [["1 − t/2"]]}, "-inf", "2"),
        ({"Q": [[1, "t", "t"], ["t", 1, "t"], ["t", "t", 1]]}, "-1/2", "1"),
        ({"Q": PATH}, "sqrt(2)", "inf"),
        ({"Q": [["-t", 0, 0], [0, "-t", 0], [0, 0, "-2*t"]]}, "-inf", "0"),
        ({"Q": [["t", 0], [0, "0.000001 - t"]]}, "0", "1e-6"),
        ({"Q": [["t", 1], [1, "t + 100000000"]]}, "1e-8", "inf"),
    ],
)
def test_bounds_are_right_to_the_last_digit(given, lower, upper):
    exact = {"rtol": 0, "atol": 0}
    marks = mark("pd_parameter", given, {"lower": lower, "upper": upper}, tolerance=exact)
    assert {each.status for each in marks.values()} == {"correct"}


def test_a_root_of_a_quadratic_is_printed_exactly():
    (rubric,) = draw("pd_parameter", 1, given={"Q": [["t", 1], [1, "3 - t"]]})  # t² − 3t + 1
    keys = [part.kind.source(part.key) for part in rubric.parts.values()]
    assert keys == ["3/2 - sqrt(5)/2", "3/2 + sqrt(5)/2"]
    assert Numerals().tex(rubric.part("lower").key) == r"\frac{3}{2} - \frac{\sqrt{5}}{2}"


@pytest.mark.parametrize(
    ("Q", "part", "answer", "mistake"),
    [
        (RAY, "lower", "0", "judged_by_diagonal"),
        (RAY, "lower", "-4", "judged_by_determinant"),
        (RAY, "upper", "1", "bounds_swapped"),
        (ROOTS, "upper", "inf", "judged_by_diagonal"),
        (ROOTS, "lower", "-6", "root_not_taken"),
        (PATH, "lower", "1", "minor_left_out"),
        (RAY, "upper", "1e300", None),
        (RAY, "upper", "-inf", None),
    ],
)
def test_mistakes_are_named(Q, part, answer, mistake):
    result = mark("pd_parameter", {"Q": Q}, {part: answer})[part]
    assert (result.mistake, result.share) == (
        mistake,
        0.5 * (mistake in ("bounds_swapped", "root_not_taken")),
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"Q": [["t", 1], [1, "-t"]]}, "no t makes"),
        ({"Q": [["t", 0], [0, "-t"]]}, "no t makes"),
        ({"Q": [["t", 0], [0, 0]]}, "no t makes"),
        ({"Q": [[1, 0], [0, 1]]}, "depends on t"),
        ({"Q": [["t^2"]]}, "plus a multiple of t"),
        ({"Q": [["a"]]}, "plus a multiple of t"),
        ({"Q": [[1, "t"], [0, 1]]}, "symmetric"),
        ({"Q": [["t", 1], [1]]}, "square"),
        ({"Q0": [[1]]}, "both `Q0` and `Q1`"),
        ({"Q0": [[1]], "Q1": [[1, 0], [0, 1]]}, "differ in size"),
    ],
)
def test_bad_matrices_are_refused(given, message):
    with pytest.raises(UserError, match=message):
        spec_of("pd_parameter", given=given)


def test_the_solution_keeps_roots_exact():
    spec = spec_of("pd_parameter", given={"Q": [["t", 1], [1, "3 - t"]]})
    solution = word(spec.entries[0].problem, spec.conventions, spec.catalog).solution
    assert "3/2 − √5/2 < t < 3/2 + √5/2" in to_text(solution)


def test_draws_are_small_and_seldom_unbounded():
    rubrics = draw("pd_parameter", 120)
    assert all(draws.small(r.given.pencil.constant, r.given.pencil.slope) for r in rubrics)
    keys = [part.key for r in rubrics for part in r.parts.values()]
    assert all(key.denominator <= 12 for key in keys if isinstance(key, Fraction))
    assert 0.08 < sum(math.isinf(float(key)) for key in keys) / len(keys) < 0.25


def test_a_cubic_with_a_whole_root_is_solved_exactly():
    spec = spec_of("pd_parameter", given={"Q": PATH})
    solution = word(spec.entries[0].problem, spec.conventions, spec.catalog).solution
    assert "positive when −√2 < t < 0 or √2 < t < ∞" in to_text(solution, width=1000)


def test_a_cubic_without_one_is_solved_in_decimals():
    Q = [["t", 1, 0], [1, "t", 1], [0, 1, "t + 1"]]  # t³ + t² − 2t − 1 is 0 at 2cos(2π/7)
    lower = str(2 * math.cos(2 * math.pi / 7))
    marks = mark("pd_parameter", {"Q": Q}, {"lower": lower}, tolerance={"rtol": 0, "atol": 0})
    assert marks["lower"].status == "correct"


def test_an_infinity_at_the_wrong_end_is_told_nothing_false():
    feedback = mark("pd_parameter", {"Q": RAY}, {"lower": "inf"})["lower"].feedback
    assert "not positive definite" not in feedback
