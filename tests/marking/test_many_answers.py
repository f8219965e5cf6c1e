"""Parts with many right answers, on an author's badly scaled data and on a platform."""

import numpy as np
import pytest

from grader.catalog import built_in_types
from grader.marking.marks import is_right
from grader.typeset import to_html
from tests.types.helpers import draw, mark, spec_of

TALL = {"A": [[1, 1000], [1, 2000], [1, 4000]], "b": [1, 2, 3]}
REDUNDANT = {
    "A": [[1, 1, 0, 100], [1, 0, 1, 200], [1, 1, 0, 400], [1, 0, 1, 700]],
    "b": [2.15, 1.3, 2.6, 2.05],
}
STEEP = {"C": [[1, 1, -500]]}


@pytest.mark.parametrize(
    ("type", "given", "part", "answer", "right"),
    [
        ("least_squares", TALL, "left_inverse", "[[1, 0.5, -0.5], [0, 0, 0]]", False),
        ("least_squares", TALL, "left_inverse", "[[1, 0.5, -0.5], [-1/3000, 0, 0.000333]]", True),
        ("least_squares", REDUNDANT, "x", "[1, 1, 0, 0.0024]", False),
        ("least_squares", REDUNDANT, "x", "[1, 1, 0, 0.0015]", True),
        ("basis", STEEP, "basis", "[[1, -1, 0], [1, 0, 0.0011]]", False),
        ("basis", STEEP, "basis", "[[1, -1, 0], [1, 0, 0.002]]", True),
        ("basis", STEEP, "basis", "[[1, -1, 0], [1, -1, 0.0004]]", False),
        ("basis", {"C": [[0, 0, 1]]}, "basis", "[[3e-9, 1e-9, 2e-9], [1e-9, 5e-9, 4e-9]]", False),
        ("definiteness", {"Q": [[1, -1.0002], [-1.0002, 1.0004]]}, "witness", "[1, 1]", True),
        ("definiteness", {"Q": [[1e-4, -1], [-1, 9999]]}, "witness", "[1, 0.000101]", True),
        ("definiteness", {"Q": [[1e-4, -1], [-1, 9999]]}, "witness", "[1, 0.000104]", False),
    ],
)
def test_one_tolerance(type, given, part, answer, right):
    assert (mark(type, given, {part: answer})[part].status == "correct") == right


def test_three_decimals_of_a_small_entry_earn_half():
    marks = mark("basis", {"C": [[1, 1, -300]]}, {"basis": "[[1, -1, 0], [1, 0, 0.003]]"})
    assert (marks["basis"].mistake, marks["basis"].share) == ("rounded_too_far", 0.5)


SETTINGS = [
    *((type, {}) for type in built_in_types() if type != "choice"),
    ("basis", {"form": "equations", "ask": ["dependence", "basis", "orthogonal", "orthonormal"]}),
    ("least_squares", {"rows": 4, "cols": 3, "rank": 2, "ask": ["x", "left_inverse"]}),
    ("least_squares", {"ask": ["left_inverse"]}),
]


def unpadded(name, kind, value):
    if name == "T":
        return value[:, value.any(axis=0)]
    return value[value.any(axis=1)] if name == "W" or kind.layout.control == "vectors" else value


@pytest.mark.parametrize(("type", "keys"), SETTINGS)
def test_the_one_answer_for_a_platform_is_right_and_its_size_tells_nothing(type, keys):
    for rubric in draw(type, 8, **keys):
        forms = {n: p.one_answer() for n, p in rubric.parts.items() if p.one_answer}
        values = {
            name: unpadded(name, rubric.part(name).kind, form.part.answer)
            for name, form in forms.items()
        }
        for name, value in values.items():
            assert "$" not in to_html(forms[name].demand)
            assert forms[name].part.kind.fits(forms[name].part.answer)
            if name == "certificate":
                assert len(value) == max(rubric.given.A.shape)
                value = value[: rubric.given.A.shape[rubric.inside]]
            if name != "spanning" or not rubric.S.breaches:
                assert is_right(rubric, name, value, values), name


def test_the_one_basis_is_the_reduced_echelon_one():
    spec = spec_of("basis", given={"A": [[2, 0, 2], [2, 3, 5], [0, 3, 3]]})
    part = spec.catalog.rubric(spec.entries[0].problem, spec.conventions).part("basis")
    assert np.array_equal(part.one_answer().part.answer, [[1, 0, -1], [0, 1, 1], [0, 0, 0]])
