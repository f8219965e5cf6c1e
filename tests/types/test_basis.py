import pytest

from grader.generators import draws
from grader.support.errors import UserError
from grader.wording import word
from tests.types.helpers import draw, mark, spec_of

# Column 3 is the sum of the others, and the span is the plane x₁ − x₂ + x₃ = 0.
SPAN = {"A": [[1, 0, 1], [1, 1, 2], [0, 1, 1]]}
ALL_EQUAL = {"C": [[1, -1, 0], [0, 1, -1], [1, 0, -1]]}
FIRST_TWO_EQUAL = {"C": [[1, -1, 0]]}
FLOOR = {"C": [[0, 0, 1]]}
ORTHONORMAL = "[[0.707, 0.707, 0], [-0.408, 0.408, 0.816]]"


@pytest.mark.parametrize(
    ("given", "answers"),
    [
        (SPAN, {"dimension": "2", "independent": "no", "dependence": "[-0.5, -0.5, 0.5]"}),
        (SPAN, {"basis": "[[1, 2, 1], [0.333, 0, -0.333]]", "orthonormal": ORTHONORMAL}),
        (SPAN, {"basis": "[[1, 0], [1, 1], [0, 1]]"}),
        (SPAN, {"basis": "[[1e-8, 1e-8, 0], [0, 1e8, 1e8]]"}),
        (SPAN, {"basis": "[[1/7, 1/7, 0], [1000/7, 1001/7, 1/7]]"}),
        (ALL_EQUAL, {"dimension": "1", "orthonormal": "[1, 1, 1]/sqrt(3)"}),
        (ALL_EQUAL, {"dependence": "[1, 1, -1]", "orthonormal": "[-0.577, -0.577, -0.577]"}),
        (FIRST_TWO_EQUAL, {"dimension": "2", "basis": "[[1, 1, 0], [0, 0, 1]]"}),
        (FIRST_TWO_EQUAL, {"independent": "True", "dependence": "None"}),
        (FLOOR, {"dimension": "2", "orthonormal": "[[0.6, 0.8, 0.0004], [0.8, -0.6, 0]]"}),
        ({"C": [[1, 0], [0, 1]]}, {"dimension": "0", "basis": "[]", "orthonormal": "None"}),
        ({"A": [[1, 1], [1, "1.0005"], [0, 0]]}, {"basis": "[[1, 1, 0], [1, 1.0005, 0]]"}),
    ],
)
def test_valid_answers(given, answers):
    assert {m.status for m in mark("basis", given, answers).values()} == {"correct"}


@pytest.mark.parametrize(
    ("given", "part", "answer", "mistake", "share"),
    [
        (SPAN, "dimension", "3", "count_as_dimension", 0),
        (ALL_EQUAL, "dimension", "2", "rank_as_dimension", 0),
        (ALL_EQUAL, "dimension", "0", "every_equation_counted", 0),
        (SPAN, "dependence", "[0, 0, 0]", "zero_vector", 0),
        (SPAN, "dependence", "None", None, 0),
        (SPAN, "dependence", "[1e-9, 0, 0]", None, 0),
        (FIRST_TWO_EQUAL, "dependence", "[1e-9]", None, 0),
        (SPAN, "basis", "[[1, 1, 0], [0, 1, 1], [1, 2, 1]]", "dependent_spanning_set", 0),
        (SPAN, "basis", "[[1, 1, 0]]", "too_few_vectors", 0),
        (SPAN, "basis", "[[0.33, 1, 0.66], [1, 1, 0]]", "rounded_too_far", 0.5),
        (SPAN, "dependence", "[0.33, 0.33, -0.34]", "rounded_too_far", 0.5),
        (FIRST_TWO_EQUAL, "dependence", "[0.01]", None, 0),
        (SPAN, "basis", "[]", "too_few_vectors", 0),
        (SPAN, "basis", "[[1, 1, 0], [0, 0, 0]]", "zero_vector", 0),
        (SPAN, "basis", "[[1, 0, 0], [0, 1, 0]]", "echelon_columns", 0),
        (SPAN, "basis", "[[1, 0, 1], [0, 1, 1]]", "rows_for_columns", 0),
        (SPAN, "basis", "[[1, 1, -1]]", "null_space_for_span", 0),
        (SPAN, "basis", "[[1, 3, 2], [0.333, 1, 0.667]]", "dependent_vectors", 0),
        (FIRST_TWO_EQUAL, "basis", "[[1, -1, 0]]", "rows_for_solutions", 0),
        (FIRST_TWO_EQUAL, "basis", "[[-1, 1, 0], [0, 0, 1]]", "pivot_signs", 0.5),
        (SPAN, "orthonormal", "[[1, 1, 0], [-1, 1, 2]]", "not_unit", 0.5),
        (SPAN, "orthonormal", "[[1, 1, 0], [0, 1, 1]]", "not_orthogonal", 0),
        (SPAN, "orthonormal", "[[0.707, 0.707, 0], [0, 0.707, 0.707]]", "not_orthogonal", 0.25),
        (SPAN, "orthonormal", "[[0.71, 0.71, 0], [-0.41, 0.41, 0.82]]", "rounded_too_far", 0.5),
        (SPAN, "orthonormal", "[[1, 0, 0], [0, 1, 0]]", None, 0),
        (ALL_EQUAL, "orthonormal", "[0.579, 0.579, 0.579]", "not_unit", 0),
    ],
)
def test_look_alikes(given, part, answer, mistake, share):
    result = mark("basis", given, {part: answer})[part]
    assert (result.mistake, result.share) == (mistake, share)


def test_a_rounded_copy_of_one_vector_is_no_second_direction():
    given = {"A": [[0, 1], [1, 0], [-1, 0], [-1, 0]]}
    assert (
        mark("basis", given, {"basis": "[[0, 1, -1, -1], [0, 1, -1, -0.998]]"})["basis"].share == 0
    )


def test_gram_schmidt_on_a_basis_with_one_wrong_vector_earns_a_share():
    own = {
        "basis": "[[1, 1, 0], [0, 2, 1]]",
        "orthonormal": "[[0.707, 0.707, 0], [-0.577, 0.577, 0.577]]",
    }
    assert mark("basis", SPAN, own)["orthonormal"].share == 0.5
    anyones = {"basis": "[[1, 0, 0], [1, 2, 0]]", "orthonormal": "[[1, 0, 0], [0, 1, 0]]"}
    assert mark("basis", SPAN, anyones)["orthonormal"].share == 0


@pytest.mark.parametrize("form", ["span", "equations"])
def test_draws_are_small_and_the_shape_hides_the_verdict(form):
    rubrics = draw("basis", 70, form=form, ask=["independent", "orthonormal"])
    assert 24 <= sum(rubric.part("independent").key for rubric in rubrics) <= 46
    assert len({rubric.matrix.shape for rubric in rubrics}) == 1
    for rubric in rubrics:
        assert draws.small(rubric.matrix)
        assert all(vector @ vector <= 45 for vector in rubric.subspace.orthogonal)


def test_lines_in_the_plane_vary():
    rubrics = draw("basis", 40, form="equations", space=2)
    assert len({tuple(rubric.subspace.basis[0]) for rubric in rubrics}) >= 15


def test_exactly_one_representation_is_given():
    with pytest.raises(UserError, match="either `A`"):
        spec_of("basis", given=SPAN | FLOOR)


def test_gram_schmidt_is_shown_step_by_step_only_in_small_numbers():
    for given, shown in ((SPAN, True), ({"A": [[97, 13], [-58, 71], [23, 89]]}, False)):
        spec = spec_of("basis", given=given)
        solution = word(spec.entries[0].problem, spec.conventions, spec.catalog).solution
        assert ("so take" in solution) == shown
