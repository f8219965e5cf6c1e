from collections import Counter

import numpy as np
import pytest

from grader.generators import draws
from grader.support.errors import UserError
from grader.typeset import to_text
from grader.wording import word
from tests.types.helpers import draw, mark, spec_of

TROUGH = [[9, -3], [-3, 1]]  # (3x₁ − x₂)²
SADDLE = [[1, 2], [2, 1]]
CONE = [[2, 0], [0, -1]]  # 0 along (1, ±√2)
BOWL = [[2, -1, 0], [-1, 2, -1], [0, -1, 2]]
CAP = [[-2, 1, 0], [1, -2, 1], [0, 1, -2]]


def one(Q, part, answer, **conventions):
    return mark("definiteness", {"Q": Q}, {part: answer}, **conventions)[part]


@pytest.mark.parametrize(
    ("Q", "kind", "shape", "minors"),
    [
        ([[1, 0], [0, 1]], "PD", "bowl", "1, 1"),
        ([[-1, 0], [0, -1]], "Negative definite", "cap", "-1, 1"),
        ([[-1, 0], [0, 1]], "indefinite", "Saddle", "-1, -1"),
        (TROUGH, "psd", "trough", "9, 0"),
        ([[0, 0], [0, -1]], "negative semi-definite", "ridge", "0, 0"),
        ([[1, 0, 0], [0, 0, 0], [0, 0, -1]], "indefinite", "saddle", "1, 0, 0"),
        (BOWL, "positive_definite", "bowl", "2, 3, 4"),
        ([[-3]], "nd", "cap", "-3"),
    ],
)
def test_known_matrices(Q, kind, shape, minors):
    marks = mark("definiteness", {"Q": Q}, {"class": kind, "shape": shape, "minors": minors})
    assert {each.status for each in marks.values()} == {"correct"}


@pytest.mark.parametrize(
    ("Q", "witness"),
    [
        (BOWL, "None"),
        (CAP, "[5, 0, 7]"),
        (SADDLE, "[1e-200, -1e-200]"),
        (SADDLE, "[1e200, -1e200]"),
        (TROUGH, "[-1, -3]"),
        (TROUGH, "[1/3, 1]"),
        (TROUGH, "[0.333, 1]"),
        (TROUGH, "[0.316, 0.949]"),
        (TROUGH, "[3333, 10000]"),
        (TROUGH, np.linalg.eigh(TROUGH)[1][:, 0]),
        (CONE, "[1, sqrt(2)]"),
        (CONE, "[1, 1.414]"),
        ([[9, -3], [-3, "0.999999999999"]], "[0.333, 1]"),
    ],
)
def test_valid_witnesses_pass(Q, witness):
    assert one(Q, "witness", witness).status == "correct"


@pytest.mark.parametrize(
    ("Q", "witness"),
    [
        (SADDLE, "None"),
        (SADDLE, "[1, 1]"),
        (SADDLE, "[1e-200, 1e-200]"),
        (SADDLE, "[1, -1, 0]"),
        (TROUGH, "[0.35, 1]"),
        (TROUGH, "[333, 998]"),
        (TROUGH, "[0.0001, 0.0001]"),
        (CONE, "[1, 1.41]"),
        (CONE, "[408, 576]"),
        ([[1, 0], [0, -(10**9)]], "[0.5, 0]"),
        ([["1e-25", 0], [0, "1e-25"]], "[0.5, 0.5]"),
        ([[9, -3], [-3, "1.000000000000000000001"]], "[1/3, 1]"),
        ([[1, 0, 0], [0, "1e-12", 0], [0, 0, 0]], "[0, 0.5, 0.5]"),
    ],
)
def test_look_alikes_earn_nothing(Q, witness):
    assert one(Q, "witness", witness).share == 0


@pytest.mark.parametrize(
    ("Q", "part", "answer", "mistake", "share"),
    [
        (SADDLE, "class", "pd", "judged_by_entries", 0),
        (BOWL, "class", "indefinite", "judged_by_entries", 0),
        ([[1, -2], [-2, 1]], "class", "pd", "judged_by_diagonal", 0),
        ([[-1, 0], [0, -2]], "class", "pd", "judged_by_determinant", 0),
        (TROUGH, "shape", "bowl", "semidefinite_as_definite", 0),
        (BOWL, "class", "psd", "definite_as_semidefinite", 0),
        (CAP, "class", "indefinite", "minors_as_eigenvalues", 0),
        ([[0, 0], [0, -1]], "class", "psd", "semidefinite_from_leading_minors", 0),
        (BOWL, "class", "nsd", None, 0),
        (TROUGH, "witness", "None", "semidefinite_as_definite", 0),
        (TROUGH, "witness", "[0, 0]", "zero_vector", 0),
        (BOWL, "minors", "2, 2, 2", "diagonal_for_minors", 0),
        (BOWL, "minors", "2, 3/2, 4/3", "pivots_for_minors", 0.5),
        (BOWL, "minors", "4, 3, 2", "minors_reversed", 0.5),
        ([[5, 1], [1, 2]], "minors", "2, 9", "trailing_minors", 0.5),
        ([[5, 1], [1, 2]], "minors", "5, 11", "determinant_sign", 0.25),
    ],
)
def test_mistakes_are_named(Q, part, answer, mistake, share):
    result = one(Q, part, answer)
    assert (result.mistake, result.share) == (mistake, share)


def test_feedback_uses_the_course_s_letters():
    assert one(SADDLE, "witness", "[1, 1]", notation="xw").feedback.startswith("wᵀQw is positive")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"given": {"Q": [[1, 2], [3, 4]]}}, r"entries \(1, 2\) and \(2, 1\) differ"),
        ({"given": {"Q": [[1, 2]]}}, "square"),
        ({"given": {"Q": [[0, 0], [0, 0]]}}, "is zero"),
        ({"given": {"Q": np.diag([1e-28] * 12).tolist()}}, "too small to type"),
        ({"size": 8}, "difficulty: computer"),
    ],
)
def test_bad_problems_are_refused(keys, message):
    with pytest.raises(UserError, match=message):
        spec_of("definiteness", **keys)


def test_draws_are_small_balanced_and_misleading():
    forms = [rubric.form for rubric in draw("definiteness", 250)]
    assert all(draws.small(form.Q) and not draws.is_diagonal(form.Q) for form in forms)
    counts = Counter(form.kind for form in forms)
    assert len(counts) == 5 and min(counts.values()) >= 30
    assert any(form.kind == "indefinite" and (form.Q > 0).all() for form in forms)
    assert any(form.kind == "indefinite" and form.minors[-1] > 0 < form.Q[0, 0] for form in forms)
    assert any(form.is_definite and (form.Q < 0).any() for form in forms)
    assert len({str(form.Q) for form in forms}) == 250


def test_the_sheet_gives_no_class_away():
    rubrics = draw("definiteness", 20, ask=["minors", "class", "witness", "shape"])
    assert len({tuple(part.kind.form for part in r.parts.values()) for r in rubrics}) == 1
    assert all(picture.reveals_answer for r in rubrics for picture in r.pictures())


def test_the_solution_completes_the_square():
    spec = spec_of("definiteness", given={"Q": [[2, -4, 0], [-4, 11, -3], [0, -3, 3]]})
    solution = to_text(word(spec.entries[0].problem, spec.conventions, spec.catalog).solution, 200)
    assert "2(x₁ − 2x₂)² + 3(x₂ − x₃)²" in solution
    assert "x = (2, 1, 1) gives xᵀQx = 0" in solution


@pytest.mark.parametrize(
    ("minors", "kind", "share"),
    [("[2, -3]", "indefinite", 0.5), ("[2, -3]", "nd", 0), ("[1, -1]", "indefinite", 0)],
)
def test_a_class_follows_only_from_minors_that_show_work(minors, kind, share):
    marks = mark("definiteness", {"Q": [[2, 1], [1, 2]]}, {"minors": minors, "class": kind})
    assert marks["class"].share == share


@pytest.mark.parametrize(("answer", "mistake"), [("-0.33", "rounded_too_far"), ("-0.35", None)])
def test_a_witness_to_two_decimals_is_rounded_too_far(answer, mistake):
    marks = mark("definiteness", {"Q": [[1, 3], [3, 9]]}, {"witness": f"[1, {answer}]"})
    assert marks["witness"].mistake == mistake
