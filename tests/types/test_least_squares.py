from fractions import Fraction

import numpy as np
import pytest
import sympy

from grader.generators import exact
from tests.types.helpers import draw, mark

BOOK = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}
THIRDS = {"A": [[2, 0], [-1, 1], [0, 2]], "b": [1, 0, -1]}
DEPENDENT = {"A": [[1, 2], [1, 2], [0, 0]], "b": [1, 3, 1]}


def last(given, conventions=None, **answers):
    *_, final = mark("least_squares", given, answers, **(conventions or {})).values()
    return final


@pytest.mark.parametrize(
    ("given", "answers"),
    [
        (THIRDS, {"x": "1/3, -1/3", "residual": "(-1/3, -2/3, 1/3)", "objective": "2/3"}),
        (
            BOOK,
            {
                "consistent": "no",
                "gram": "[5 3; 3 3]",
                "rhs": "0 6",
                "gram_inverse": "[[1/2, -1/2], [-1/2, 5/6]]",
                "left_inverse": "[[-1, 1, 0], [1, 0, 0]]",
                "x": "[-3, 5]",
                "fit": "[5, 2, -1]",
                "residual": "[-1, 2, -1]",
            },
        ),
        (DEPENDENT, {"x": "(2, 0)", "gram_inverse": "None", "left_inverse": "None"}),
        (DEPENDENT, {"x": "(-22.67, 12.33)"}),
        (DEPENDENT | {"b": [1, -1, 1]}, {"x": "(4e-16, 1e-17)"}),
    ],
)
def test_right_answers(given, answers):
    marks = mark("least_squares", given, answers)
    assert {name: each.status for name, each in marks.items()} == dict.fromkeys(answers, "correct")


@pytest.mark.parametrize("x", ["(2.01, 0)", "(2e6, -999998)", "(2e17, -1e17)", "(0, 0)", "2"])
def test_look_alikes_of_a_minimiser(x):
    assert last(DEPENDENT, x=x).status == "wrong"


@pytest.mark.parametrize(
    ("part", "answer", "mistake", "share"),
    [
        ("residual", "[1, -2, 1]", "residual_sign", 0.5),
        ("objective", "sqrt(6)", "norm_for_square", 0.5),
        ("gram", "[[1, 1, 1], [1, 2, 3], [1, 3, 5]]", "gram_reversed", 0),
        ("x", "[0, 6]", "rhs_as_solution", 0),
        ("x", "[18, 18]", "inverse_left_out", 0),
        ("x", "[-6, 6]", "first_equations_only", 0),
        ("x", "[-18, 30]", "inverse_without_determinant", 0.5),
        ("x", "[2, 2]", "inverse_entrywise", 0),
        ("x", "[3, 3]", "inverse_without_swap_and_signs", 0.25),
        ("fit", "[-3, 5]", "solution_for_fit", 0),
        ("fit", "[5, 2, 1]", "one_sign", 0.5),
        ("fit", "[5, 2, 7]", "one_entry", 0),
        ("gram", "[[5, 3], [3, 4]]", "one_entry", 0.5),
        ("gram_inverse", "[[0.5, -0.5], [-0.5, 0.83]]", "rounded_too_far", 0.5),
        ("pinv", "[[-1/2, 5/6], [0, 1/3], [1/2, -1/6]]", "transposed", 0.5),
    ],
)
def test_named_mistakes(part, answer, mistake, share):
    found = last(BOOK, **{part: answer})
    assert (found.mistake, found.share) == (mistake, share)


def test_an_unknown_error_gets_the_property_that_it_breaks():
    found = last(BOOK, residual="[3, 0, 0]")
    assert found.mistake is None
    assert "not orthogonal to column 2" in found.feedback


def test_the_course_sets_the_sign_and_the_letters():
    course = {"residual": "b-Ax", "notation": "xw"}
    assert last(BOOK, course, residual="[1, -2, 1]").status == "correct"
    assert "r = y − Xŵ" in last(BOOK, course, residual="[-1, 2, -1]").feedback


def test_an_error_is_charged_once():
    found = last(BOOK, x="[-2, 4]", fit="[4, 2, 0]")
    assert (found.mistake, found.share) == ("follow_through", 0.5)
    assert last(BOOK, {"follow_through": 0.8}, x="[-2, 4]", fit="[4, 2, 0]").share == 0.8


def test_work_from_an_accepted_rounded_answer_is_correct():
    inverse = "[[0.5, -0.5], [-0.5, 0.833]]"
    assert last(BOOK, gram_inverse=inverse, x="[-3, 4.998]").status == "correct"
    assert last(BOOK, x="[-3, 4.998]").status != "correct"


@pytest.mark.parametrize(
    "answers",
    [
        {"x": "[0, 0]", "fit": "[0, 0, 0]"},
        {"x": "[0, 0]", "residual": "[-6, 0, 0]"},
        {"gram": "[[1, 0], [0, 1]]", "rhs": "[1, 2]", "x": "[1, 2]"},
        {"gram": "[[1, 1], [1, 1]]", "rhs": "[1, 1]", "x": "[1, 0]"},
    ],
)
def test_no_follow_through_from_an_answer_that_leaves_no_work(answers):
    assert last(BOOK, **answers).share == 0


@pytest.mark.parametrize(
    "x",
    [
        np.array([[-3.0], [5.0]]),
        np.array([[-3.0, 5.0]]),
        (-3, 5),
        "−3; 5",
    ],
)
def test_equivalent_forms(x):
    assert last(BOOK, x=x).status == "correct"


@pytest.mark.parametrize("x", [5.0, [], [np.nan, 5], np.array([-3 + 1j, 5])])
def test_nothing_is_broadcast_or_dropped(x):
    assert last(BOOK, x=x).share == 0


def test_inverting_a_rounded_singular_matrix_earns_nothing():
    gram = "[[2.0001, 4], [4, 8]]"
    inverse = "[[10000, -5000], [-5000, 2500.125]]"
    assert last(DEPENDENT, gram=gram, gram_inverse=inverse).share == 0


def test_a_class_gets_distinct_problems_fit_for_hand_work():
    variants = draw("least_squares", 300)
    assert len({str(variant.given) for variant in variants}) == 300
    for variant in variants[:60]:
        A, b = sympy.Matrix(variant.given.A), sympy.Matrix(variant.given.b)
        inverse = (A.T * A).inv()
        x = inverse * A.T * b
        assert all(entry.is_integer and abs(entry) <= 12 for entry in [*A, *b])
        assert max(entry.q for entry in x) <= 12
        assert max(entry.q for entry in inverse) <= 30
        assert all(x) and any(A * x - b) and not inverse.is_diagonal()


def test_b_is_in_the_span_half_the_time_when_that_is_asked():
    variants = draw("least_squares", 120, ask=["consistent"])
    solvable = [exact.solve(v.given.A, v.given.b) is not None for v in variants]
    assert Fraction(1, 3) < Fraction(sum(solvable), len(solvable)) < Fraction(2, 3)


def test_a_left_inverse_follows_from_the_students_own_inverse():
    given = {"A": [[0, 1], [1, 1], [20, 1]], "b": [6, 0, 0]}  # AᵀA = [[401, 21], [21, 3]]
    answers = {
        "gram_inverse": "[0.00394 -0.028; -0.028 0.526]",
        "left_inverse": "[-0.028 -0.02406 0.0508; 0.526 0.498 -0.034]",
    }
    assert {m.status for m in mark("least_squares", given, answers).values()} == {"correct"}


def test_the_tiny_inverse_of_a_rounded_large_gram_matrix_is_followed():
    given = {"A": [[1, 1851], [1, 2103], [1, 2397]], "b": [1, 2, 4]}
    det = 3 * 13590000 - 6351**2
    answers = {
        "gram": [[3, 6351], [6351, 13590000]],
        "gram_inverse": [[13590000 / det, -6351 / det], [-6351 / det, 3 / det]],
    }
    assert {m.status for m in mark("least_squares", given, answers).values()} == {"correct"}


def test_a_huge_minimiser_does_not_make_zeros_right():
    given = {"A": [[1, 1], [1, 1]], "b": [1, 3]}
    answers = {"x": [10**14 + 2, -(10**14)], "fit": [0, 0], "objective": 0}
    assert [m.share for m in mark("least_squares", given, answers).values()] == [1, 0, 0]


def test_a_wrong_gram_matrix_of_dependent_columns_is_followed():
    given = {"A": [[1, 1], [1, 1]], "b": [1, 3]}
    marks = mark("least_squares", given, {"gram": "[2 1; 1 2]", "x": "[4/3, 4/3]"})
    assert marks["x"].mistake == "follow_through"


def test_of_two_mistakes_with_one_value_the_milder_is_named():
    given = {"A": [[2, 0], [-1, 1], [0, 2]], "b": [1, 0, -1]}  # AᵀA has equal diagonal entries
    result = mark("least_squares", given, {"gram_inverse": "[5/24 -1/24; -1/24 5/24]"})
    assert result["gram_inverse"].mistake == "inverse_without_signs"
