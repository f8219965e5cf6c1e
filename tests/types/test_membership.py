import numpy as np
import pytest

from grader.generators import draws, exact
from tests.types.helpers import draw, mark

PLANE = [[1, 0], [1, 1], [0, 1]]  # its normal is (1, −1, 1)
INSIDE = {"A": PLANE, "v": [2, 5, 3]}
OUTSIDE = {"A": PLANE, "v": [2, 5, 4]}
SQUARE = [[1, 2], [3, 6]]  # the columns lie along (1, 3), and A sends (2, −1) to zero
LINE = {"A": [[1], [-1], [0]], "v": [1, 1, 1]}


def certificate(given, answer, **others):
    return mark("membership", given, {**others, "certificate": answer})["certificate"]


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        (INSIDE, "[2, 3]"),
        (OUTSIDE, "[1, -1, 1]"),
        (OUTSIDE, "[-0.577, 0.577, -0.577]"),
        (OUTSIDE, "[1e-9, -1e-9, 1e-9]"),
        (OUTSIDE, "[1e200, -1e200, 1e200]"),
        ({"A": SQUARE, "v": [1, 3]}, "[1, 0]"),
        ({"A": SQUARE, "v": [1, 3]}, "[0.333, 0.333]"),
        ({"A": SQUARE, "v": [1, 4]}, "[3, -1]"),
        ({"A": SQUARE, "v": [0, 0]}, "[0, 0]"),
        (LINE, "[1000, 1000, -1999]"),
        (LINE, "[0, 0, 0.5]"),
    ],
)
def test_valid_certificates(given, answer):
    assert certificate(given, answer).status == "correct"


@pytest.mark.parametrize(
    ("given", "answer", "mistake"),
    [
        (INSIDE, "[1, -1, 1]", "orthogonal_to_both"),
        (INSIDE, "[7, 8]", "rhs_as_solution"),
        (INSIDE, "[2, -3]", "one_sign"),
        (INSIDE, "[2, 3.002]", None),
        (OUTSIDE, "[0, 0, 0]", "zero_vector"),
        (OUTSIDE, "[2, 5, 4]", "vector_as_certificate"),
        (OUTSIDE, "[2, 3]", "first_equations_only"),
        (OUTSIDE, "[5/3, 11/3]", "least_squares_weights"),
        (OUTSIDE, "[1, -1, 1.02]", None),
        (OUTSIDE, "[1e-9, 0, 0]", None),
        ({"A": SQUARE, "v": [1, 4]}, "[2, -1]", "rows_for_columns"),
        ({"A": SQUARE, "v": [2, 6]}, "[3, -1]", "orthogonal_to_both"),
        ({"A": SQUARE, "v": [1, 3]}, "[2e15, -1e15]", None),
        (LINE, "[1, 1, -2]", "orthogonal_to_both"),
        (LINE, "[0.333, 0.333, -0.667]", "orthogonal_to_both"),
        (LINE, "[1, 1, -2.0000000000000004]", "orthogonal_to_both"),
        (LINE, [float(np.float32(x)) for x in (0.1, 0.1, -0.2000001)], "orthogonal_to_both"),
    ],
)
def test_look_alikes(given, answer, mistake):
    result = certificate(given, answer)
    assert (result.share < 1, result.mistake) == (True, mistake)


def test_with_a_square_matrix_feedback_follows_the_verdict():
    given = {"A": SQUARE, "v": [1, 4]}
    assert "as weights" in certificate(given, "[1, 1]", member="True").feedback
    assert "as z" in certificate(given, "[1, 1]", member="False").feedback


def test_any_computed_null_vector_of_a_tall_matrix_passes():
    A = np.random.default_rng(0).integers(-9, 10, (200, 4))
    given = {"A": A[:, :3].tolist(), "v": A[:, 3].tolist()}
    normals = np.linalg.svd(A[:, :3])[0].T[3:]
    weakest = sorted(normals, key=lambda z: abs(z @ A[:, 3]))[:3]
    assert [certificate(given, z.tolist()).status for z in weakest] == ["correct"] * 3


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
def test_draws_are_small_balanced_and_alike_in_form(difficulty):
    rubrics = draw("membership", 80, difficulty=difficulty)
    assert 28 <= sum(rubric.inside for rubric in rubrics) <= 52
    assert len({rubric.part("certificate").kind.form for rubric in rubrics}) == 1
    for rubric in rubrics:
        assert draws.small(rubric.given.A, rubric.given.v)
        assert exact.denominator(rubric.part("certificate").key) <= 12
        assert all(picture.reveals_answer for picture in rubric.pictures())


@pytest.mark.parametrize(("v", "share"), [([1, 0, 1], 0.5), ([3, 0, -1], 0)])
def test_a_z_to_two_decimals_earns_a_share_only_if_it_separates(v, share):
    given = {"A": [[3, 0], [0, 3], [-1, 2]], "v": v}
    marks = mark("membership", given, {"certificate": "[0.33, -0.67, 1]"})
    assert marks["certificate"].share == share


@pytest.mark.parametrize("given", [INSIDE, OUTSIDE])
def test_a_wrong_length_is_told_both_lengths_whatever_the_verdict(given):
    feedback = certificate(given, "[1, 2, 3, 4]").feedback
    assert feedback == "You gave 4 numbers; the answer is a list of 2 or 3 numbers."
