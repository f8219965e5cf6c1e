from collections import Counter

import pytest

from grader.generators import exact
from grader.support.errors import UserError
from tests.types.helpers import draw, mark, spec_of

ORTHOGONAL = {"P": [["1/5", "2/5"], ["2/5", "4/5"]]}
OBLIQUE = {"P": [[-1, 1], [-2, 2]]}
SYMMETRIC_ONLY = {"P": [[1, 2], [2, 4]]}


@pytest.mark.parametrize(
    ("given", "kind", "rank", "range", "complement"),
    [
        (ORTHOGONAL, "Orthogonal projection", "1", "[1, 2]", "[[0.8, -0.4]]"),
        (OBLIQUE, "oblique", "1", "[[-3, -6]]", "[1, 1]"),
        (SYMMETRIC_ONLY, "not a projection", "1", "[1, 2]", "[[1, 0], [0, 1]]"),
        ({"P": [[0, 0], [0, 0]]}, "orthogonal", "0", "[]", "[[1, 0], [1, 1]]"),
        ({"P": [[1]]}, "orthogonal", "1", "[5]", "[]"),
        (
            {"P": [["1/30", "1/30"], ["1/15", "1/15"]]},
            "None",
            "1",
            "[0.033, 0.067]",
            "[[1, 0], [0, 1]]",
        ),
    ],
)
def test_worked_examples(given, kind, rank, range, complement):
    answers = {"kind": kind, "rank": rank, "range": range, "complement": complement}
    assert {m.status for m in mark("projector", given, answers).values()} == {"correct"}


@pytest.mark.parametrize(
    ("given", "part", "answer", "mistake"),
    [
        (SYMMETRIC_ONLY, "kind", "orthogonal", "symmetry_alone"),
        (OBLIQUE, "kind", "orthogonal", "symmetry_unchecked"),
        (ORTHOGONAL, "kind", "oblique", None),
        (ORTHOGONAL, "rank", "2", "count_as_dimension"),
        (SYMMETRIC_ONLY, "rank", "5", "trace_as_rank"),
        (ORTHOGONAL, "range", "[2, -1]", "complement"),
        (ORTHOGONAL, "complement", "[1, 2]", "complement"),
        (ORTHOGONAL, "range", "[1, 0]", "echelon_columns"),
        (ORTHOGONAL, "range", "[[1, 2], [2, 4]]", "dependent_spanning_set"),
        (OBLIQUE, "range", "[-1, 1]", "rows_for_columns"),
        (OBLIQUE, "range", "[0, 0]", "zero_vector"),
    ],
)
def test_look_alikes(given, part, answer, mistake):
    result = mark("projector", given, {part: answer})[part]
    assert (result.mistake, result.share) == (mistake, 0)


def test_kinds_are_balanced_and_symmetry_does_not_settle_them():
    rubrics = draw("projector", 120)
    kinds = Counter(rubric.part("kind").key for rubric in rubrics)
    assert len(kinds) == 3
    assert min(kinds.values()) >= 28
    assert {bool(rubric.lopsided) for rubric in rubrics if rubric.changed} == {True, False}
    assert all(1 < exact.denominator(rubric.given.P) <= 30 for rubric in rubrics)


def test_the_matrix_must_be_square():
    with pytest.raises(UserError, match="must be square"):
        spec_of("projector", given={"P": [[1, 0]]})


def test_a_rank_that_never_varies_is_not_asked():
    assert {len(r.kept.pivots) for r in draw("projector", 12, difficulty="easy")} == {1, 2}
    for keys in ({"size": 2}, {"rank": 2}):
        assert "rank" not in draw("projector", 1, **keys)[0].ask
