from fractions import Fraction

import pytest

from grader.generators import draws, exact
from grader.support.errors import UserError
from tests.types.helpers import draw, mark, spec_of

# a·b = 9, ‖a‖² = 9 + 16 = 25 and ‖b‖² = 10.
LINE = {"A": [[3], [4]], "b": [-1, 3]}
# The lectures' example: x̂ = (−3, 5) and p = (5, 2, −1).
PLANE = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}


@pytest.mark.parametrize(
    ("given", "answers"),
    [
        (
            LINE,
            {
                "coefficients": "9/25",
                "matrix": "[[0.36, 0.48], [0.48, 0.64]]",
                "projection": "[27/25, 36/25]",
                "perpendicular": "[-2.08, 1.56]",
                "distance": "2.6",
            },
        ),
        (
            PLANE,
            {
                "coefficients": "[-3, 5]",
                "matrix": "(1/6)*[[5, 2, -1], [2, 2, 2], [-1, 2, 5]]",
                "projection": "[5, 2, -1]",
                "perpendicular": "[1, -2, 1]",
                "distance": "sqrt(6)",
            },
        ),
        (
            {"A": [[1, 2], [1, 2], [0, 0]], "b": [1, 3, 1]},
            {"coefficients": "[0, 1]", "matrix": "[[.5, .5, 0], [.5, .5, 0], [0, 0, 0]]"},
        ),
    ],
)
def test_worked_examples(given, answers):
    assert {m.status for m in mark("projection", given, answers).values()} == {"correct"}


def test_the_perpendicular_part_ignores_the_residual_convention():
    marks = mark("projection", PLANE, {"perpendicular": "[1, -2, 1]"}, residual="b-Ax")
    assert marks["perpendicular"].status == "correct"


@pytest.mark.parametrize(
    ("given", "part", "answer", "mistake"),
    [
        (LINE, "coefficients", "9", "not_divided"),
        (LINE, "coefficients", "9/5", "norm_for_square"),
        (LINE, "coefficients", "0.9", "roles_swapped"),
        (LINE, "projection", "[27, 36]", "not_divided"),
        (LINE, "projection", "[5.4, 7.2]", "norm_for_square"),
        (LINE, "projection", "[-0.9, 2.7]", "roles_swapped"),
        (LINE, "matrix", "[[9, 12], [12, 16]]", "not_divided"),
        (LINE, "matrix", "[[0.64, -0.48], [-0.48, 0.36]]", "complement"),
        (LINE, "distance", "6.76", "square_for_norm"),
        (LINE, "distance", "1.8", "length_of_projection"),
        (PLANE, "coefficients", "[5, 2, -1]", "fit_for_solution"),
        (PLANE, "matrix", "[[1, 1, 1], [1, 2, 3], [1, 3, 5]]", "inverse_left_out"),
        (PLANE, "projection", "[2, 2, 2]", "sum_of_projections"),
        (PLANE, "projection", "[1, -2, 1]", "perpendicular_for_projection"),
        (PLANE, "projection", "[-3, 5]", "solution_for_fit"),
        (PLANE, "perpendicular", "[-1, 2, -1]", "residual_sign"),
        (PLANE, "perpendicular", "[5, 2, -1]", "projection_for_perpendicular"),
    ],
)
def test_named_mistakes(given, part, answer, mistake):
    result = mark("projection", given, {part: answer})[part]
    assert (result.mistake, result.share < 1) == (mistake, True)


def test_an_unnamed_error_gets_the_property_it_breaks():
    result = mark("projection", PLANE, {"projection": "[7, 1, 9]"})["projection"]
    assert result.mistake is None
    assert "does not lie in the span" in result.feedback


def test_one_error_is_charged_once():
    answers = {
        "coefficients": "[-2, 4]",
        "projection": "[4, 2, 0]",
        "perpendicular": "[2, -2, 0]",
        "distance": "sqrt(8)",
    }
    shares = [m.share for m in mark("projection", PLANE, answers).values()]
    assert shares == [0, 0.5, 0.5, 0.5]


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_numbers_suit_hand_work(difficulty):
    for rubric in draw("projection", 25, difficulty=difficulty):
        assert draws.small(rubric.given.A, rubric.given.b)
        assert exact.denominator(rubric.system.x) <= 12
        assert exact.denominator(rubric.P) <= 30
        assert rubric.system.objective > Fraction(0)


def test_impossible_problems_are_refused():
    with pytest.raises(UserError, match="must exceed `cols`"):
        spec_of("projection", rows=2, cols=2)
    with pytest.raises(UserError, match="all zeros"):
        spec_of("projection", given={"A": [[0], [0]], "b": [1, 2]})
    with pytest.raises(UserError, match="at most 30 rows"):
        draw("projection", 1, difficulty="computer", rows=31, ask=["matrix"])


@pytest.mark.parametrize(
    ("part", "answer", "mistake", "share"),
    [
        ("projection", "[8/3, -2/3, -2/3]", None, 1),
        ("distance", "1", None, 1),
        ("projection", "[1/3, 2/3, 2/3]", "perpendicular_for_projection", 0.25),
        ("projection", "[0, -6, -6]", "not_divided", 0),
        ("projection", "[2, -2, -2]", "norm_for_square", 0.5),
        ("matrix", "[1 2 2; 2 4 4; 2 4 4]/9", "complement", 0.25),
    ],
)
def test_a_plane_given_by_its_equation(part, answer, mistake, share):
    result = mark("projection", {"C": [[1, 2, 2]], "b": [3, 0, 0]}, {part: answer})[part]
    assert (result.mistake, result.share) == (mistake, share)
