import pytest

from grader.generators import draws, exact
from grader.support.errors import UserError
from tests.types.helpers import draw, mark, spec_of

# The lecture's system: A = [[2, 0], [−1, 1], [0, 2]] and b = (1, 0, −1).
LECTURE = {"objective": "(2x1 - 1)^2 + (-x1 + x2)^2 + (2x2 + 1)^2", "point": [1, 3]}
WRITTEN = {"A": "[2 0; -1 1; 0 2]", "b": "[1, 0, -1]"}
REARRANGED = {"A": "[0 -2; 2 0; 1 -1]", "b": "[1, 1, 0]"}


def marks(answers, given=LECTURE):
    return mark("sum_of_squares", given, answers)


def passed(answers, given=LECTURE):
    return {name for name, result in marks(answers, given).items() if result.status == "correct"}


def test_the_lectures_objective():
    answers = WRITTEN | {
        "combination": "[2, 2, 6]",
        "gram": "[5 -1; -1 5]",
        "rhs": "[2, -2]",
        "constant": "2",
        "x": "[1/3, -1/3]",
    }
    assert passed(answers) == set(answers)


@pytest.mark.parametrize(
    "objective",
    [
        "(2*x_1 − 1)² + (x₂ − x₁)² + (1 + 2 x_{2})^{2}",
        "(w1 + w1 - 1)**2 + (-w1+w2)**2 + (4/2*w2 + .5 + 1/2)**2",
        "(4x1/2 - 1.0)^2\n + (-x1 + x2 + 0)^2 + (+2x2 + 1)^2",
    ],
)
def test_spellings_of_an_objective(objective):
    assert passed(WRITTEN, {"objective": objective}) == {"A", "b"}


@pytest.mark.parametrize(
    "objective",
    [
        *("", "(x1 - 1)", "2(x1 - 1)^2", "(x1)^2 - (x2)^2", "(x1 - 1)^2 +", "(x1 - 1)^22"),
        *("(x1x2)^2", "(x1^2)^2", "(x0)^2", "(x99)^2", "(3)^2", "(x1 - 1/0)^2", "(x1 -)^2"),
        *("(x1 - 1 2)^2", "(x1 2)^2", "(x1 - y)^2", "(x1 - 1,5)^2"),
    ],
)
def test_anything_else_is_refused(objective):
    with pytest.raises(UserError, match="`objective`"):
        spec_of("sum_of_squares", given={"objective": objective})


def test_rows_in_any_order_and_sign_carry_over_to_the_combination():
    assert passed(REARRANGED | {"combination": "[-6, 2, -2]"}) == {"A", "b", "combination"}
    assert passed(REARRANGED | {"combination": "[2, 2, 6]"}) == {"A", "b"}
    slip = marks(REARRANGED | {"combination": "[-7, 1, -2]"})["combination"]
    assert slip.mistake == "residual_for_fit"


@pytest.mark.parametrize(
    ("answers", "right"),
    [
        (REARRANGED | {"b": WRITTEN["b"]}, {"A"}),
        (WRITTEN | {"A": "[-2 0; -1 1; 0 2]"}, {"A"}),
        ({"A": "[2 0; 2 0; 0 2]", "b": "[1, 1, -1]"}, set()),
        ({"A": "[4 0; -2 2; 0 4]", "b": "[2, 0, -2]"}, set()),
        ({"A": "[0 0; 0 0; 0 0]", "b": "[0, 0, 0]"}, set()),
        (REARRANGED | {"A": "[0 -2; 2 0; 1 -1.002]"}, {"b"}),
        (WRITTEN | {"A": "[1e308 -1e308; 1e308 1e308; 0 1e308]"}, {"b"}),
    ],
)
def test_look_alikes(answers, right):
    assert passed(answers) == right


def test_equal_rows_are_told_apart_by_their_targets():
    given = {"objective": "(x1 - 1)^2 + (x1 - 2)^2 + (5 - x1)^2"}
    assert passed({"A": "[1, 1, -1]", "b": "[5, 1, -2]"}, given) == {"A", "b"}
    assert passed({"A": "[1, 1, -1]", "b": "[5, 1, -1]"}, given) == {"A"}


@pytest.mark.parametrize(
    ("answers", "mistake"),
    [
        (WRITTEN | {"b": "[-1, 0, 1]"}, "target_sign"),
        (REARRANGED | {"b": "[-1, -1, 0]"}, "target_sign"),
        ({"b": WRITTEN["b"], "A": "[2 0 -1; -1 1 0; 0 2 1]"}, "constants_in_matrix"),
        ({"b": WRITTEN["b"], "A": "[2 -1 0; 0 1 2]"}, "transposed"),
        ({"gram": "[5 -2; -2 5]"}, "cross_term_not_halved"),
        ({"gram": "[4 -2 0; -2 2 2; 0 2 4]"}, "gram_reversed"),
        ({"rhs": "[-4, 4]"}, "factor_two_kept"),
        ({"constant": "sqrt(2)"}, "norm_for_square"),
        ({"constant": "0"}, "square_of_sum"),
        (WRITTEN | {"A": "[2 0; -1 1; 0 3]", "gram": "[5 -1; -1 10]"}, "follow_through"),
    ],
)
def test_mistakes(answers, mistake):
    assert marks(answers)[list(answers)[-1]].mistake == mistake


def test_a_neighbours_rows_earn_no_follow_through():
    answers = {"A": "[1 3; 3 1; 1 1]", "b": "[4, 4, 4]", "gram": "[11 7; 7 11]"}
    assert {result.share for result in marks(answers).values()} == {0}


def test_negated_rows_without_their_targets_excuse_no_wrong_sign():
    assert passed({"A": "[-2 0; 1 -1; 0 -2]", "b": "oops", "rhs": "[-2, 2]"}) == {"A"}


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_numbers_are_fit_for_hand_work(difficulty):
    for rubric in draw("sum_of_squares", 15, difficulty=difficulty):
        system = rubric.system
        assert draws.small(system.A, system.b)
        assert exact.denominator(system.x) <= 12
        assert any(system.residual)
