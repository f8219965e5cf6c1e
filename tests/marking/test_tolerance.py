from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest

from grader.generators import exact
from grader.marking import properties
from grader.marking.tolerance import matches
from grader.model.problems import Tolerance


@pytest.mark.parametrize(
    ("value", "truth", "right"),
    [
        (0.333, 1 / 3, True),
        (0.334, 1 / 3, True),
        (0.33, 1 / 3, False),
        (1.001, 1, False),
        (0.499, 0.5, False),
        (1401, 1400, False),
        (1400.9, 1400, True),
        (12.35, 12.3456, True),
        (12.3, 12.3456, False),
        (4e-16, 0, True),
        (-0.0, 0, True),
        (0, 0.0002, False),
        (0.000123, 0.00012345, True),
        (0.00012, 0.00012345, False),
        (0.0105, 0.01, True),
        ([1000, 0], [1000, 0.0002], False),
        ([1e6, 0.34], [1e6, 1 / 3], False),
        (np.nan, 1, False),
        (np.inf, np.inf, True),
        (1e300, np.inf, False),
        (-np.inf, np.inf, False),
        (1, [1, 1], False),
        ([], [0], False),
        (True, 1.0, False),
        (None, 0.0, False),
    ],
)
def test_the_default_rule(value, truth, right):
    assert matches(value, truth, None) == right


def test_every_small_fraction_passes_at_three_decimals_with_either_tie():
    for truth in {Fraction(top, bottom) for top in range(-60, 61) for bottom in range(1, 33)}:
        precise = Decimal(truth.numerator) / truth.denominator
        for rule in (ROUND_HALF_UP, ROUND_HALF_DOWN):
            assert matches(float(precise.quantize(Decimal("0.001"), rule)), float(truth), None)


@pytest.mark.parametrize(
    ("value", "truth", "tolerance", "right"),
    [
        (101.001, 100, Tolerance(rtol=0.01, atol=0.001), True),
        (101.002, 100, Tolerance(rtol=0.01, atol=0.001), False),
        (4e-16, 0, Tolerance(rtol=1e-6), True),
        (0.1 + 0.2, 0.3, Tolerance(), True),
        (0.333333, 1 / 3, Tolerance(), False),
    ],
)
def test_a_set_tolerance(value, truth, tolerance, right):
    assert matches(value, truth, tolerance) == right


PLANE = exact.array([[0, 1, -1, -1], [1, 0, 0, 0]]).T


@pytest.mark.parametrize(
    ("vectors", "right"),
    [
        ([[0, 0.577, -0.577, -0.577], [1, 0, 0, 0]], True),
        ([[0, 0.029, -0.028, -0.029], [1, 0, 0, 0]], True),
        ([[0, 0.01, -0.009, -0.01], [1, 0, 0, 0]], False),
        ([[0, 1e-9, -1e-9, -1e-9], [5e12, 0, 0, 0]], True),
        ([[1000, 1001, -1001, -1001], [1001, 1002, -1002, -1002]], True),
        ([[0, 1, -1, -1], [0, 1, -1, -0.998]], False),
        ([[1, 3, -3, -3], [0.333, 1, -1, -1]], False),
        ([[0, 1e-9, 0, 0], [1, 0, 0, 0]], False),
        ([[0, 0, 0, 0], [1, 0, 0, 0]], False),
        ([[0, 1, -1, -1]], False),
    ],
)
def test_a_basis_is_judged_by_its_property(vectors, right):
    assert properties.is_basis_of(PLANE, np.array(vectors, dtype=float), None) == right
