"""An error is charged once, but numbers that were made up to save work earn nothing."""

import pytest

from tests.types.helpers import mark

LS = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}  # x̂ = (−3, 5), and r = (−1, 2, −1)


@pytest.mark.parametrize(
    ("type", "answers"),
    [
        ("least_squares", {"residual": "[1, 0, 0]", "objective": "1"}),
        ("least_squares", {"residual": "[0, 0, 2.5]", "objective": "6.25"}),
        ("least_squares", {"residual": "[3, 4, 0]", "objective": "25"}),
        ("least_squares", {"residual": "[0.5, 0.5, 0.5]", "objective": "0.75"}),
        ("least_squares", {"x": "[1, 0]", "fit": "[0, 1, 2]"}),
        ("least_squares", {"gram": "[2 0; 0 4]", "gram_inverse": "[0.5 0; 0 0.25]"}),
        ("least_squares", {"gram": "[2 0; 0 2]", "rhs": "[0, 6]", "x": "[0, 3]"}),
        ("least_squares", {"gram": "[2 1; 1 1]", "rhs": "[3, 2]", "x": "[1, 1]"}),
        ("projection", {"perpendicular": "[3, 0, 4]", "distance": "5"}),
    ],
)
def test_made_up_numbers_earn_nothing(type, answers):
    *_, last = mark(type, LS, answers).values()
    assert (last.share, "nothing to work out" in last.feedback) == (0, True)


@pytest.mark.parametrize(
    "answers",
    [
        {"residual": "[-1, 2, 0]", "objective": "5"},
        {"residual": "[-1.5, 1.25, -2]", "objective": "7.8125"},
        {"x": "[-2, 4]", "residual": "[-2, 2, 0]", "objective": "8"},
        {"x": "[0, 5]", "fit": "[5, 5, 5]"},
        {"gram": "[5 3; 3 3]", "rhs": "[6, 0]", "x": "[3, -3]"},
    ],
)
def test_real_work_on_a_wrong_answer_earns_a_share(answers):
    *_, last = mark("least_squares", LS, answers).values()
    assert (last.share, last.mistake) == (0.5, "follow_through")


def test_the_earlier_part_is_named_by_its_letter():
    marks = mark("least_squares", LS, {"gram": "[5 3; 3 3]", "rhs": "[1, 6]", "x": "[-2.5, 4.5]"})
    assert "your answer to (b)" in marks["x"].feedback
