from fractions import Fraction
from random import Random

import pytest
import sympy as sp
from grader.generators.base import Draw

from grader.expressions import Draws, Expression, ExpressionError, awkwardness
from tests.expressions.helpers import evaluate
from tests.expressions.oracle import as_sympy

DIFFICULTIES = ("easy", "normal", "hard", "computer")


def drawn(text, difficulty="normal", count=12):
    return [as_sympy(evaluate(text, seed, difficulty)) for seed in range(count)]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize(
    ("m", "n", "rank"), [(4, 2, 2), (3, 4, 2), (3, 3, 1), (2, 5, 2), (5, 4, 3)]
)
def test_a_matrix_has_its_rank_and_no_empty_row_or_column(m, n, rank, difficulty):
    for matrix in drawn(f"random_matrix({m}, {n}, rank={rank})", difficulty, 5):
        assert (matrix.shape, matrix.rank()) == ((m, n), rank)
        assert all(map(any, matrix.tolist() + matrix.T.tolist()))
        assert difficulty == "computer" or all(e.is_integer and abs(e) <= 9 for e in matrix)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("size", [2, 3, 4, 6])
def test_an_orthogonal_matrix_is_rational_and_no_mere_permutation(size, difficulty):
    for matrix in drawn(f"random_orthogonal({size})", difficulty, 4):
        assert matrix.T * matrix == sp.eye(size)
        assert all(e.is_rational for e in matrix) and not all(e.is_integer for e in matrix)


@pytest.mark.parametrize("spectrum", [[1, 3], [-2, 3], [0, 3, 3], [1, 2, 4], [-1, 1, 3, 5]])
def test_a_symmetric_matrix_has_its_eigenvalues_and_whole_entries(spectrum):
    for matrix in drawn(f"random_symmetric({spectrum})", count=4):
        assert matrix.is_symmetric() and not matrix.is_diagonal()
        assert matrix.charpoly().real_roots() == spectrum
        assert all(entry.is_integer for entry in matrix)


def test_difficulty_sets_the_size_of_entries():
    easy, hard = (
        max(abs(e) for v in drawn("random_vector(4)", d) for e in v) for d in ("easy", "hard")
    )
    assert easy < hard <= 6
    assert {abs(matrix.det()) for matrix in drawn("random_invertible(3)", "easy")} == {1}


def test_bounds_and_lists():
    assert set(drawn("random_integer(-1, 1)", count=30)) == {-1, 0, 1}
    assert {e for v in drawn("random_vector(3, low=1, high=2)") for e in v} == {1, 2}
    assert {evaluate("random_choice(['a', 'b'])", seed) for seed in range(9)} == {"a", "b"}
    assert all(sorted(v) == [1, 2, 3] for v in drawn("shuffled([1, 2, 3])"))
    samples = drawn("sample_rows(column_stack([arange(50), 2 * arange(50)]), 5)")
    assert all(len(set(s[:, 0])) == 5 and s[:, 1] == 2 * s[:, 0] for s in samples)
    assert len({tuple(sample) for sample in samples}) == len(samples)


def test_a_steady_choice_outlasts_redraws():
    choice, rng = Expression.parse("random_integer(0, 999, steady=True)"), Random(0)
    assert len({choice.evaluate({}, Draws(Draw(rng, Random(1), ()))) for _ in range(5)}) == 1


def test_a_key_cannot_draw():
    with pytest.raises(ExpressionError, match="only `let`"):
        Expression.parse("random_vector(2)").evaluate({})


def test_awkwardness_grows_with_the_arithmetic():
    tidy = ["[1/2, 5/12]", "[1, 2, 3] / sqrt(14)", "True", "inv([[5, 2], [2, 5]])"]
    assert [awkwardness(evaluate(text)) for text in tidy] == [0] * len(tidy)
    sizes = [awkwardness(evaluate(f"[1, 1/{bottom}]")) for bottom in (13, 97, 1009)]
    assert 0 < sizes[0] < sizes[1] < sizes[2]
    assert awkwardness(evaluate("[0, 0]")) > 0 == awkwardness(Fraction(1, 1009), "computer")
