"""What a kind tells its callers, so that none of them asks which kind it is."""

from fractions import Fraction

import numpy as np
import pytest
from grader.generators.exact import Surd

from grader.answers import (
    Choice,
    Choices,
    Layout,
    Matrix,
    Number,
    Truth,
    Vector,
    VectorSet,
    is_numeric,
)
from grader.model.numerals import Numerals


@pytest.mark.parametrize(
    ("kind", "layout"),
    [
        (Number(), Layout("line")),
        (Vector(3), Layout("vector", 3, 1)),
        (Vector(2, 3), Layout("vector", 0, 1)),
        (Matrix(2, 3), Layout("matrix", 2, 3)),
        (Matrix(2, 3, hidden=True), Layout("matrix", 0, 0)),
        (VectorSet(4), Layout("vectors", 4, 0)),
        (Truth(), Layout("one", options=("True", "False"))),
        (Choice("ab"), Layout("one", options=("a", "b"))),
        (Choices("ab"), Layout("several", options=("a", "b"))),
    ],
)
def test_a_layout_states_no_hidden_size(kind, layout):
    assert kind.layout == kind.public.layout == layout


def test_kinds_that_hide_different_sizes_look_alike_in_public():
    assert Matrix(2, 3, hidden=True).public == Matrix(4, 1, hidden=True).public
    assert Vector(2, 3).public == Vector(4, 5).public


def test_a_misfit_names_both_shapes():
    assert not Vector(2, 3).fits(np.eye(2))
    assert Vector(2, 3).misfit(np.eye(2)) == (
        "You gave a 2×2 matrix; the answer is a list of 2 or 3 numbers."
    )
    assert Matrix(2, 3, hidden=True).fits(np.eye(5))
    assert Vector(2, optional=True).fits(None)


def test_only_numbers_are_compared_by_the_tolerance():
    assert Number().matches(1.0, 2.0, lambda value, truth: True)
    assert not Number(optional=True).matches(None, 2.0, lambda value, truth: True)
    assert not Truth().matches(True, False, lambda value, truth: True)


def test_a_value_of_a_new_kind_is_not_taken_for_numbers():
    assert all(map(is_numeric, [1, 0.5, Fraction(1, 3), Surd(Fraction(1), 2), [], np.eye(2)]))
    assert not any(map(is_numeric, [None, True, "1", frozenset(), object()]))


def test_keys_and_values_as_tex():
    assert VectorSet(2).key_tex([[1, 2], [3, 4]], Numerals()) == r"[(1, 2),\ (3, 4)]"
    column = r"\begin{bmatrix}1/3 \\ 1/2\end{bmatrix}"
    assert Vector(2).value_tex(np.array([1 / 3, 0.5])) == column
    assert Vector(13).value_tex(np.ones(13)) is None
    assert Truth().key_tex(True, Numerals()) is None
