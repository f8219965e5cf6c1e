"""The simplex method against Farkas's lemma, and the ranges against the tolerance itself."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from sympy import Matrix

from grader.generators import exact
from grader.marking.flats import Flat
from grader.marking.ranges import Ranges
from grader.marking.tolerance import within
from grader.model.problems import Tolerance


def meets(M, target, low, high):
    """A box misses the solutions exactly when a combination of equations with few terms says so."""
    for columns in combinations(range(M.cols), M.rows - 1):
        for y in M[:, list(columns)].T.nullspace():
            ends = [sorted((a * lo, a * hi)) for a, lo, hi in zip(y.T * M, low, high, strict=True)]
            if not sum(e[0] for e in ends) <= y.dot(target) <= sum(e[1] for e in ends):
                return False
    return True


@pytest.mark.parametrize("number", [exact.array, exact.floats])
def test_a_flat_meets_a_box_exactly_when_no_certificate_says_otherwise(number):
    rng, verdicts = Random(1), []
    while len(verdicts) < 150:
        M = Matrix(rng.randint(2, 3), 5, lambda *_: rng.randint(-4, 4))
        if M.rank() < M.rows:
            continue
        low = [rng.randint(-3, 1) for _ in range(5)]
        high = [end + rng.randint(0, 4) for end in low]
        target = [rng.randint(-4, 4) for _ in range(M.rows)]
        rows = np.array(M.tolist(), dtype=int)
        # The last equation adds nothing.
        flat = Flat.solving(number([*rows, rows.sum(axis=0)]), number([*target, sum(target)]))
        point = flat.point_in(exact.floats(low), exact.floats(high), np.zeros(5))
        verdicts.append(meets(M, target, low, high))
        assert (point is not None) == verdicts[-1], (M, target, low, high)
        if point is not None:
            assert np.allclose(rows @ point, target)
            assert np.allclose(point, point.clip(low, high))
    assert 30 < sum(verdicts) < 110


@pytest.mark.parametrize(
    "tolerance", [None, Tolerance(rtol=0.01), Tolerance(rtol=0.001, atol=0.005)]
)
def test_ranges_hold_just_the_truths_that_would_accept_the_typed_number(tolerance):
    rng = np.random.default_rng(0)
    edges = rng.choice([0, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 1000], 20000) * rng.choice([-1, 1], 20000)
    near = [
        edges * (1 + rng.normal(0, 1, 20000) * 10.0 ** rng.integers(-4, 0, 20000))
        + rng.normal(0, 0.001, 20000) * (rng.random(20000) < 0.3)
        for _ in range(2)
    ]
    right = within(*near, tolerance)
    assert 0.2 < right.mean() < 0.9
    assert (Ranges.of(near[0], tolerance).hold(near[1]) == right).all()
