import math
import random
from fractions import Fraction
from itertools import combinations
from statistics import correlation, covariance, mean, stdev, variance

import numpy as np
import pytest

from grader.gradebook.statistics import discriminations, reliability

POINTS = np.array([1.0, 2.0, 4.0, 4.0])


def invented_scores(seed, students=40):
    rng = random.Random(seed)
    skills = [rng.random() for _ in range(students)]
    return [[worth * (rng.random() < skill) for worth in POINTS] for skill in skills]


def alpha_from_covariances(columns):
    """Another form of alpha: k·c / (v + (k − 1)·c), for the mean variance and covariance."""
    k, v = len(columns), mean(map(variance, columns))
    c = mean(covariance(a, b) for a, b in combinations(columns, 2))
    return k * c / (v + (k - 1) * c)


@pytest.mark.parametrize("seed", range(5))
def test_statistics_agree_with_the_standard_library(seed):
    rows = invented_scores(seed)
    columns, totals = list(zip(*rows, strict=True)), list(map(sum, rows))
    found, alpha = reliability(np.array(rows), POINTS), alpha_from_covariances(columns)
    assert found.alpha == pytest.approx(alpha)
    assert found.error == pytest.approx(stdev(totals) * math.sqrt(1 - alpha))
    assert discriminations(np.array(rows), POINTS) == pytest.approx(
        [correlation(own, [t - s for t, s in zip(totals, own, strict=True)]) for own in columns]
    )


def test_alpha_of_a_ladder_worked_by_hand():
    # The items' variances are 3/16, 1/4 and 3/16, and that of the totals 0 to 3 is 5/4.
    rows = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]] * 3, dtype=float)
    expected = Fraction(3, 2) * (1 - Fraction(10, 16) / Fraction(5, 4))
    assert reliability(rows, np.ones(3)).alpha == pytest.approx(float(expected))


def test_a_pool_is_one_item_and_its_parts_are_judged_by_their_own_students():
    rows = invented_scores(7)
    table = np.array([*rows, [math.nan] * 4])  # the last student is not graded
    table[0:40:2, 2] = table[1:40:2, 3] = math.nan
    pooled = [row[3 - index % 2] for index, row in enumerate(rows)]
    first, second, *_ = zip(*rows, strict=True)
    found = reliability(table, POINTS)
    assert (found.students, found.pooled) == (40, True)
    assert found.alpha == pytest.approx(alpha_from_covariances([first, second, pooled]))
    expected = correlation(pooled[::2], [row[0] + row[1] for row in rows[::2]])
    assert discriminations(table, POINTS)[3] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([[0, 0], [1, 1]] * 4, "10 or more graded students"),
        ([[0], [1]] * 9, "two or more parts"),
        ([[1, 1]] * 20, "same total"),
        ([[0.1, 0.2], [0.3, 0.0]] * 9, "same total"),
    ],
)
def test_an_undefined_alpha_says_why(rows, why):
    found = reliability(np.array(rows, dtype=float), np.ones(len(rows[0])))
    assert found.alpha is None
    assert why in found.why_not


def test_a_part_that_everyone_got_right_has_no_discrimination():
    rows = np.array([[1, 0, 1], [1, 1, 0]] * 6, dtype=float)
    assert discriminations(rows, np.ones(3)) == [None, pytest.approx(-1), pytest.approx(-1)]
