from collections import Counter

import pytest

from grader.generators import draws
from grader.support.errors import UserError
from tests.types.helpers import draw, mark, spec_of

FORM = {"polynomial": "2 x1^2 - 3 x1 x2 + 4 x2^2", "point": [1, -2]}  # 2 + 6 + 16 = 24


@pytest.mark.parametrize(
    "given",
    [
        FORM,
        {"polynomial": "2x^2-3xy+4y^2"},
        {"polynomial": "2*x_1**2 − 3*x_1*x_2 + 4*x_2**2"},
        {"polynomial": "4w₂² − w₁w₂ − 2w₂w₁ + 2w₁²"},
        {"polynomial": r"$2x_{1}^{2} - \frac{6}{2} x_1 x_2 + 8x_2x_2/2$"},
        {"polynomial": "(4/2) X1^2 + -3.0 X1 X2 + 4 X2^2"},
        {"B": [[2, 1], [-4, 4]]},
    ],
)
def test_every_spelling_is_the_same_form(given):
    answers = {"Q": "[2 -1.5; -1.5 4]", "value": "24", "class": "PD"}
    marks = mark("quadratic_form", given | {"point": [1, -2]}, answers)
    assert {each.status for each in marks.values()} == {"correct"}


def test_a_longer_point_adds_variables():
    given = {"polynomial": "x1^2", "point": [3, 5]}
    marks = mark("quadratic_form", given, {"Q": "[1 0; 0 0]", "value": "9", "class": "psd"})
    assert {each.status for each in marks.values()} == {"correct"}


@pytest.mark.parametrize(
    ("answers", "mistake", "share"),
    [
        ({"Q": "[2 -3; -3 4]"}, "cross_term_not_halved", 0.25),
        ({"Q": "[2 -3; 0 4]"}, "not_symmetric", 0.25),
        ({"Q": "[4 -3; -3 8]"}, "hessian_for_matrix", 0.25),
        ({"Q": "[1 -1.5; -1.5 2]"}, "diagonal_halved", 0.25),
        ({"value": "21"}, "cross_term_counted_once", 0),
        ({"value": "30"}, "cross_term_not_halved", 0),
        ({"value": "[5, -9.5]"}, "product_unfinished", 0),
        ({"class": "indefinite"}, "cross_term_not_halved", 0),
        ({"Q": "[2 -3; -3 4]", "value": "30"}, "follow_through", 0.5),
        ({"Q": "[2 0; 0 4]", "value": "18"}, None, 0),
    ],
)
def test_mistakes_are_named(answers, mistake, share):
    *_, result = mark("quadratic_form", FORM, answers).values()
    assert (result.mistake, result.share) == (mistake, share)


def test_copying_the_given_matrix_earns_nothing():
    result = mark("quadratic_form", {"B": [[2, 1], [-4, 4]]}, {"Q": "[2 1; -4 4]"})["Q"]
    assert (result.mistake, result.share) == ("not_symmetric", 0)


def test_a_wrong_matrix_is_told_which_term_it_misses():
    assert "coefficient of x₁x₂" in mark("quadratic_form", FORM, {"Q": "[2 7; 7 4]"})["Q"].feedback


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"polynomial": "x1^2 + 3 x2"}, "degree 2, and `3 x2`"),
        ({"polynomial": "(x1 - x2)^2"}, "without brackets"),
        ({"polynomial": "x1^2 3 x2^2"}, "cannot read"),
        ({"polynomial": "x1^2 +"}, "cannot read"),
        ({"polynomial": "x1^2/0"}, "divides by zero"),
        ({"polynomial": "x0^2 + x1^2"}, "name the variables"),
        ({"polynomial": "x1 y1"}, "name the variables"),
        ({"polynomial": "x1 x2 - x2 x1"}, "0 everywhere"),
        ({"polynomial": "x99^2"}, "limit is 30"),
        ({"polynomial": "x1 x3", "point": [1, 2]}, "has 2 entries"),
        ({"B": [[1, 2]]}, "square"),
        ({"point": [1]}, "either"),
    ],
)
def test_bad_forms_are_refused(given, message):
    with pytest.raises(UserError, match=message):
        spec_of("quadratic_form", given=given)


def test_a_value_needs_a_point():
    given = {"polynomial": "xy"}
    assert spec_of("quadratic_form", given=given).entries[0].problem.ask == ("Q", "class")
    with pytest.raises(UserError, match="needs a `point`"):
        spec_of("quadratic_form", given=given, ask=["value"])


def test_draws_are_small_and_balanced():
    rubrics = draw("quadratic_form", 150)
    assert all(draws.small(r.given.coefficients, r.given.point) for r in rubrics)
    counts = Counter(r.form.kind for r in rubrics)
    assert len(counts) == 5 and min(counts.values()) >= 15
    assert any(not draws.small(r.form.Q) for r in rubrics), "no cross term is odd"


def test_a_cross_term_left_whole_is_charged_once():
    answers = {"Q": "[[1, 1], [1, 1]]", "class": "psd"}
    result = mark("quadratic_form", {"polynomial": "x^2 + xy + y^2"}, answers)["class"]
    assert (result.mistake, result.share) == ("follow_through", 0.5)
