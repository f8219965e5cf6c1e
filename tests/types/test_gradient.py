from collections import Counter

import pytest

from grader.generators import draws
from grader.support.errors import UserError
from tests.types.helpers import draw, mark, spec_of

# f = x₁² + 2x₁x₂ + 3x₂² − 4x₁ − 8x₂
BOWL = {"Q": [[1, 2], [0, 3]], "c": [-4, -8], "point": [2, -1]}
# f = (x₁ + x₂)² − 2(x₁ + x₂), and a trough that slopes along its floor
TROUGH = {"Q": [[1, 2], [0, 1]], "c": [-2, -2], "point": [1, 1]}
SLOPE = TROUGH | {"c": [-2, 0]}
LECTURE = {"A": [[2, 0], [-1, 1], [0, 2]], "b": [1, 0, -1], "point": [1, 1]}


def one(given, part, answer):
    return mark("gradient", given, {part: answer})[part]


@pytest.mark.parametrize(
    ("given", "answers"),
    [
        (BOWL, ["[-2, -10]", "[2 2; 2 6]", "[1, 1]", "Min"]),
        (TROUGH, ["[2, 2]", "[2 2; 2 2]", "[1, 0]", "minimum"]),
        (SLOPE, ["[2, 4]", "[2 2; 2 2]", "None", "None"]),
        (LECTURE, ["[4, 12]", "[10 -2; -2 10]", "[1/3, -1/3]", "global minimum"]),
        ({"c": [3, -1], "point": [5, 5]}, ["[3, -1]", "[0 0; 0 0]", "DNE", "none"]),
        ({"point": [1, -2]}, ["[2, -4]", "[2 0; 0 2]", "[0, 0]", "minimum"]),
        ({"Q": [[0, 1], [0, 0]], "point": [1, 2]}, ["[2, 1]", "[0 1; 1 0]", "0 0", "saddle point"]),
        ({"Q": [[0, 0], [0, -1]], "point": [1, 2]}, ["[0, -4]", "[0 0; 0 -2]", "7 0", "max"]),
        ({"Q": [[-1]], "c": [4], "point": [0]}, ["4", "-2", "2", "maximum"]),
    ],
)
def test_worked_examples(given, answers):
    parts = dict(zip(["gradient", "hessian", "stationary", "kind"], answers, strict=True))
    assert {m.status for m in mark("gradient", given, parts).values()} == {"correct"}


@pytest.mark.parametrize("answer", ["[0.333, 0.667]", "[-99, 100]", "[1/7, 6/7]"])
def test_any_stationary_point_passes(answer):
    assert one(TROUGH, "stationary", answer).status == "correct"


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        *((TROUGH, answer) for answer in ("None", "[0, 0]", "[0.5, 0.51]", "[1e18, -1e18]")),
        *((SLOPE, answer) for answer in ("[0, 0]", "[1, 0]", "[1e18, -1e18]")),
        (BOWL, "None"),
        (BOWL, "[1, 1.002]"),
    ],
)
def test_look_alikes_fail(given, answer):
    assert one(given, "stationary", answer).status != "correct"


def test_a_rounded_singular_hessian_yields_no_stationary_point():
    answers = {"hessian": "[2 2; 2 2.0005]", "stationary": "[4001, -4000]"}
    assert mark("gradient", SLOPE, answers)["stationary"].share == 0


@pytest.mark.parametrize(
    ("given", "part", "answer", "mistake"),
    [
        (BOWL, "gradient", "[-4, -14]", "symmetry_assumed"),
        (BOWL, "gradient", "[-3, -9]", "factor_two_missing"),
        (BOWL, "gradient", "[2, -2]", "linear_term_left_out"),
        (BOWL, "gradient", "3", "value_for_gradient"),
        (BOWL, "hessian", "[2 4; 0 6]", "symmetry_assumed"),
        (BOWL, "hessian", "[1 1; 1 3]", "factor_two_missing"),
        (BOWL, "stationary", "[-1, -1]", "wrong_sign"),
        (BOWL, "stationary", "[-2/3, 4/3]", "symmetry_assumed"),
        (LECTURE, "gradient", "[2, 6]", "factor_two_missing"),
        (LECTURE, "gradient", "[2, 0, 6]", "transpose_left_out"),
        (LECTURE, "gradient", "10", "value_for_gradient"),
        ({"Q": [[1, 6], [0, 1]], "point": [1, 1]}, "kind", "minimum", "judged_by_diagonal"),
    ],
)
def test_mistakes(given, part, answer, mistake):
    result = one(given, part, answer)
    assert result.mistake == mistake
    assert result.share <= (0 if part == "kind" else 0.5)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"given": BOWL | {"point": [1]}}, "`point` has 1"),
        ({"given": BOWL | {"Q": [[1, 2]]}}, "square"),
        ({"given": LECTURE | {"c": [1, 1]}}, "either"),
        ({"given": {"Q": [[0, 1], [-1, 0]], "point": [1, 1]}}, "constant"),
        ({"form": "linear", "symmetric": True}, "form: quadratic"),
        ({"size": 6}, "difficulty: computer"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(UserError, match=message):
        spec_of("gradient", **keys)


def test_kinds_are_balanced_and_a_zero_determinant_settles_nothing():
    rubrics = draw("gradient", 200)
    kinds = Counter(rubric.verdict for rubric in rubrics)
    assert len(kinds) == 4
    assert min(kinds.values()) >= 35
    singular = {rubric.verdict for rubric in rubrics if not rubric.minors[-1]}
    assert singular == {"minimum", "maximum", None}
    assert {rubric.is_unsymmetric for rubric in rubrics} == {True, False}
    assert all(draws.small(r.given.Q, r.given.c, r.given.point) for r in rubrics)


def test_a_wrong_hessian_is_followed_where_the_true_one_is_singular():
    given = {"Q": [[1, 1], [1, 1]], "c": [2, 2], "point": [1, 1]}
    answers = {"hessian": "[2 2; 2 -2]", "stationary": "[-1, 0]", "kind": "saddle"}
    assert mark("gradient", given, answers)["kind"].mistake == "follow_through"
    answers = {"hessian": "[2 1; 1 2]", "stationary": "[-2/3, -2/3]"}
    assert mark("gradient", given, answers)["stationary"].mistake == "follow_through"


def test_a_point_found_from_2q_is_named_where_there_is_none():
    given = {"Q": [[1, 2], [0, 1]], "c": [2, 4], "point": [1, 1]}
    result = mark("gradient", given, {"stationary": "[3, -2]"})["stationary"]
    assert result.mistake == "symmetry_assumed"
