"""Seeded property tests: the reader never crashes, and it agrees with exact arithmetic."""

import math
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
from grader.generators import exact

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

KINDS = [
    Number(infinite=True),
    Vector(1, 2, optional=True),
    Matrix(2, 2),
    VectorSet(2),
    Truth(),
    Choice(("a", "b")),
    Choices(("a", "b")),
]
FRAGMENTS = [
    *"0125 ,;.\n\t+-*/^'\"[](){}<>√½²ᵀ−⎡⎦#$&=je\\",
    *("1e308", "inf", "sqrt", "np.array(", "Fraction(", ".T", "**", "dtype=", "- ", "[1, 2]", "[]"),
    *(r"\frac", r"\begin{bmatrix}", r"\end{bmatrix}", r"\\", "None", "span", "1,000", "0,5"),
]
fractions = st.builds(Fraction, st.integers(-2000, 2000), st.integers(1, 12))
decimals = st.builds(Fraction, st.integers(-99_999, 99_999), st.sampled_from([1, 10, 100]))


def tables(entries):
    return st.integers(1, 4).flatmap(
        lambda cols: st.lists(
            st.lists(entries, min_size=cols, max_size=cols), min_size=1, max_size=4
        )
    )


def floats(rows):
    return [[float(entry) for entry in row] for row in rows]


@settings(seeded, max_examples=600)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused(text):
    for kind in KINDS:
        with suppress(Unreadable):
            assert "nan" not in kind.show(kind.read(Typed(text)))


LAYOUTS = [  # opening, between entries, between rows, closing
    ("[[", ", ", "], [", "]]"),
    ("[[", ",", "],[", "]]"),
    ("[", " ", "; ", "]"),
    ("[", ",", ";", "]"),
    ("[[", " ", "]\n [", "]]"),
    ("", "\t", "\n", ""),
    ("np.array([[", ",", "],\n[", "]])"),
    (r"\begin{bmatrix}", " & ", r" \\ ", r"\end{bmatrix}"),
]


@seeded
@given(tables(fractions), st.sampled_from(LAYOUTS), st.sampled_from("-−–"))
def test_a_matrix_is_read_in_any_layout(rows, layout, minus):
    opening, entry, row, closing = layout
    text = opening + row.join(entry.join(map(str, line)) for line in rows) + closing
    value = Matrix(len(rows), len(rows[0])).read(Typed(text.replace("-", minus)))
    assert value.tolist() == floats(rows)


@seeded
@given(st.lists(decimals, min_size=1, max_size=5), st.sampled_from(["; ", ";", "\n", "\t"]))
def test_decimal_commas_are_read_by_the_shape(entries, separator):
    text = separator.join(f"{float(entry):g}".replace(".", ",") for entry in entries)
    assert Vector(len(entries)).read(Typed(f"({text})")).tolist() == list(map(float, entries))


@seeded
@given(
    st.lists(st.integers(-2000, 2000) | st.floats(-1e6, 1e6), min_size=1, max_size=5),
    st.sampled_from([",", ", "]),
    st.sampled_from([None, "point", "comma"]),
)
def test_a_python_list_is_never_refused_or_misread(entries, separator, decimal):
    text = f"[{separator.join(map(repr, entries))}]"
    for kind in (Vector(len(entries)), Vector(1, 2, 3, 4, 5)):
        assert kind.read(Typed(text), decimal).tolist() == entries


@seeded
@given(tables(fractions | st.builds(exact.Surd, fractions, st.sampled_from([2, 3, 5, 6]))))
def test_a_key_reads_back_as_python_evaluates_it(rows):
    kind = Matrix(len(rows), len(rows[0]))
    source = kind.source(rows)
    np.testing.assert_allclose(kind.read(Typed(source)), floats(rows), rtol=1e-14)
    np.testing.assert_allclose(eval(source, {"sqrt": math.sqrt}), floats(rows), rtol=1e-14)


expressions = st.recursive(
    st.integers(1, 9).map(lambda digit: f"F({digit})"),
    lambda inner: (
        st.tuples(inner, st.sampled_from(["+", " - ", "-", "*", "/", " * -"]), inner).map("".join)
        | inner.map("({})".format)
        | inner.map("-({})**2".format)
    ),
    max_leaves=6,
)


@seeded
@given(expressions)
def test_precedence_agrees_with_exact_arithmetic(expression):
    with suppress(ZeroDivisionError):
        truth = eval(expression, {"F": Fraction})
        text = expression.replace("F", "").replace("**", "^")
        assert Number().read(Typed(text)) == pytest.approx(float(truth), abs=1e-9)
