from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.generators import exact

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
entries = st.sampled_from([0, 0, 1, -1, 2, -3, Fraction(1, 2), Fraction(-2, 3)])


def matrices(square=False):
    def of_size(size):
        rows, cols = (size[0], size[0]) if square else size
        return st.lists(
            st.lists(entries, min_size=cols, max_size=cols), min_size=rows, max_size=rows
        )

    return st.tuples(st.integers(1, 4), st.integers(1, 4)).flatmap(of_size)


@seeded
@given(matrices())
def test_elimination_agrees_with_sympy(rows):
    ours, theirs = exact.array(rows), sympy.Matrix(rows)
    reduced, pivots = exact.rref(ours)
    assert (sympy.Matrix(reduced), tuple(pivots)) == theirs.rref()
    assert sympy.Matrix(exact.elimination(ours)[-1]) == theirs.rref()[0]
    assert sympy.Matrix(exact.pinv(ours)) == theirs.pinv()
    assert sympy.Matrix(exact.projector(ours)) == theirs * theirs.pinv()
    null = exact.null_space(ours)
    assert len(null) == len(theirs.nullspace())
    assert not any(any(ours @ vector) or not any(vector) for vector in null)


@seeded
@given(matrices(square=True))
def test_determinant_and_definiteness_agree_with_sympy(rows):
    ours = exact.array(rows)
    assert exact.det(ours) == sympy.Matrix(rows).det()
    for symmetric in (ours + ours.T, ours.T @ ours, -ours.T @ ours):
        if symmetric.any():
            theirs = sympy.Matrix(symmetric)
            classes = [
                f"{sign}_{kind}"
                for sign in ("positive", "negative")
                for kind in ("definite", "semidefinite")
                if getattr(theirs, f"is_{sign}_{kind}")
            ]
            assert exact.definiteness(symmetric) == [*classes, "indefinite"][0]


def test_roots_are_simplified():
    assert str(exact.sqrt(Fraction(8, 3))) == "2*sqrt(6)/3"
    assert exact.sqrt(Fraction(9, 4)) == Fraction(3, 2)
    assert list(map(str, exact.unit(exact.array([1, -1, 0])))) == ["sqrt(2)/2", "-sqrt(2)/2", "0"]


def test_a_float_counts_as_its_decimal():
    assert exact.array(np.array([0.1, 2.0])).tolist() == [Fraction(1, 10), 2]


@pytest.mark.parametrize("scale", [1, 10**12])
def test_a_long_product_stays_in_unbounded_integers(scale):
    vector = exact.array([scale * k for k in range(300)])
    assert exact.dot(vector, vector) ** 9 == (scale**2 * 299 * 300 * 599 // 6) ** 9
