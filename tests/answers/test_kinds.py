"""Words, computed values, and what each kind says about itself."""

import math
from fractions import Fraction

import numpy as np
import pytest

from grader.answers import (
    Choice,
    Choices,
    Matrix,
    Number,
    Truth,
    Typed,
    Unreadable,
    Vector,
    VectorSet,
)
from grader.sandbox.protocol import Opaque

CLASSES = Choice(
    ("positive_definite", "positive_semidefinite", "indefinite"), {"psd": "positive_semidefinite"}
)
LETTERS = Choices(("a", "b", "c", "d"))


@pytest.mark.parametrize(
    "raw", ["True", "true", "YES", "y", "T", "1", '"yes"', "Yes.", "np.True_", "np.bool_(True)",
     True, 1, 1.0, np.True_, np.array([True]), np.array(True), [True]],
)  # fmt: skip
def test_true(raw):
    assert Truth().read(raw) is True


@pytest.mark.parametrize("raw", ["False", "no", "N", "0", "‘no’", False, 0, np.False_, -0.0])
def test_false(raw):
    assert Truth().read(raw) is False


@pytest.mark.parametrize(
    "raw", ["maybe", "", "not true", "-1", "2", ".1", "yes/no", "True or False", 2, 0.5, None,
     math.nan, [True, False], [], np.array([True, True]), Opaque("a function"), 10**400],
)  # fmt: skip
def test_neither_true_nor_false(raw):
    with pytest.raises(Unreadable, match="Write True or False"):
        Truth().read(raw)


@pytest.mark.parametrize(
    "text",
    ["positive_semidefinite", "Positive semi-definite", "'PSD'", "psd.", "POSITIVE SEMIDEFINITE"],
)
def test_choice_ignores_case_spaces_and_hyphens(text):
    assert CLASSES.read(Typed(text)) == "positive_semidefinite"


@pytest.mark.parametrize(
    "raw", ["positive", "not indefinite", "psd, indefinite", "", 3, None, [1, 2]]
)
def test_choice_lists_its_options_when_none_is_named(raw):
    with pytest.raises(Unreadable, match='Write one of "positive_definite", '):
        CLASSES.read(raw)


def test_options_that_differ_only_in_sign_or_case_stay_apart():
    assert Choice(("1", "-1")).read(Typed("(−1)")) == "-1"
    assert Choice(("1", "-1")).read(1) == "1"
    assert Choice(("x", "X")).read(Typed('"X"')) == "X"
    assert Choice(("yes", "no")).read(True) == "yes"
    assert Choice(("some", "none"), optional=True).read(Typed("None")) == "none"


@pytest.mark.parametrize(
    "raw",
    [
        "a, c",
        "A C",
        "ca",
        "[a, c]",
        '["a", "c"]',
        "{'a','c'}",
        "(a) and (c)",
        "a; c",
        "- a\n- c",
        ["c", "A"],
        ("a", "c", "a"),
    ],
)
def test_several_choices(raw):
    assert LETTERS.read(raw) == {"a", "c"}


def test_no_choice_and_unknown_choices():
    assert LETTERS.read("[]") == LETTERS.read("none") == LETTERS.read([]) == frozenset()
    for raw in ("a, e", "", "all", "not a", None):
        with pytest.raises(Unreadable, match="not the letter of an option"):
            LETTERS.read(raw)


@pytest.mark.parametrize("raw", [None, "None", "none", "DNE", "null", "does not exist", "N/A", "~"])
def test_none_is_an_answer_only_where_it_is_optional(raw):
    for kind in (Number, Truth):
        assert kind(optional=True).read(raw) is None
        with pytest.raises(Unreadable):
            kind().read(raw)
    assert VectorSet(2, optional=True).read(raw) is None


@pytest.mark.parametrize(
    "raw",
    [
        (0.5, -2),
        [[0.5], [-2]],
        np.array([[0.5, -2]]),
        np.array([0.5, -2], dtype=np.float32),
        np.array([0.5, -2], dtype=complex),
        np.array([[0.5], [-2]]).view(np.matrix),
        [Fraction(1, 2), np.int64(-2)],
        [np.array([0.5]), np.array([-2])],
        (0.5, np.array([-2])),
        ["1/2", "−2"],
        "[0,5; -2]",
    ],
)
def test_computed_vectors(raw):
    value = Vector(2).read(raw)
    assert (type(value), value.dtype, value.tolist()) == (np.ndarray, np.float64, [0.5, -2])


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ([1, math.nan], "NaN"),
        (np.array([1, math.inf]), "infinity"),
        (np.array([1, 1e-9j]), "imaginary"),
        ([1, 10**400], "too large"),
        ([1, None], "holds None"),
        ([True, False], "holds True"),
        ({"x": 1}, "a dictionary"),
        (Opaque("a function"), "is a function"),
        ((np.ones(2), 3.0), "same length"),
    ],
)
def test_computed_values_that_are_not_vectors(raw, cause):
    with pytest.raises(Unreadable, match=cause):
        Vector(2).read(raw)


def test_hidden_sizes_are_in_neither_the_form_nor_the_feedback():
    assert Vector(3).form == "a list of 3 numbers"
    assert Matrix(2, 3).form == "a 2×3 matrix, as a list of rows"

    def said(kind):
        with pytest.raises(Unreadable) as refusal:
            kind.read(Typed("what"))
        return kind.form, str(refusal.value)

    assert said(Vector(2, 3)) == said(Vector(4, 5))
    assert said(Matrix(2, 3, hidden=True)) == said(Matrix(4, 1, hidden=True))


@pytest.mark.parametrize(
    ("kind", "key", "source"),
    [
        (Number(infinite=True), -math.inf, "-inf"),
        (Number(), np.float64(0.1), "0.1"),
        (Vector(2, optional=True), None, "None"),
        (Vector(2), np.array([Fraction(1, 3), Fraction(-2)]), "[1/3, -2]"),
        (VectorSet(2), np.empty((0, 2)), "[]"),
        (Truth(), np.True_, "True"),
        (CLASSES, "indefinite", '"indefinite"'),
        (LETTERS, frozenset("ca"), '["a", "c"]'),
    ],
)
def test_source(kind, key, source):
    assert kind.source(key) == source


def test_show():
    assert Vector(3).show(np.array([1 / 3, -0.0, 1234567])) == "[0.333333, 0, 1234567]"
    assert Vector(50).show(np.ones(50)).endswith("1, …]")
    assert LETTERS.show(frozenset("ca")) == "a, c"


def test_an_answer_with_a_problem_is_refused_whatever_it_says():
    with pytest.raises(Unreadable, match=r"^Given twice\.$"):
        Number().read(Typed("1", problem="Given twice."))
