from random import Random

import numpy as np
import pytest
from scipy.optimize import linprog

from grader.expressions import Expression, Lettering, agrees, unmet
from grader.generators import exact
from grader.model.problems import Tolerance
from tests.expressions import condition_cases
from tests.expressions.helpers import LINE, scope_of

SCOPE = scope_of(
    LINE, S="[[2, 1], [1, 2]]", N="[[1, 1, -500]]", T="[[1, 1000], [1, 2000], [1, 4000]]"
)


def failure(condition, answer, tolerance=None, **options):
    answers = {"z": np.array(answer, dtype=float)[()] if answer is not None else None}
    return unmet(Expression.parse(condition), SCOPE, answers, tolerance, Lettering(), **options)


CASES = {
    "inv(z) == z.T": ([[[0.7071, 0.7071], [-0.7071, 0.7071]]], [[[1, 1], [1, 1.003]]]),
    "z != 1 and z * (z - 1) == 0": ([0, 1e-17, 0.0004], [1, 0.9999, 0.5]),
    "rank(z) == 1": ([[[1, 1e-17], [2, 3e-17]]], [[[4e-4, 1e-4], [1e-4, 3e-4]]]),
    "not z in [1/3, 2]": ([1], [0.3333, 2]),
    "z > 1": ([2, 1.0001], [1, 0.99]),
    "all(z)": ([[1, 2]], [[0, 1]]),
    "z @ z == z and z != eye(2)": ([[[1, 1e-17], [1e-17, 1e-17]]], [[[1, 1e-17], [-2e-17, 1]]]),
    "z @ z.T == [[4e-8, 2e-8], [2e-8, 2e-8]]": (
        [[[2e-4, 0], [1e-4, 1e-4]]],
        [[[2e-4, 0], [2e-4, 1e-4]]],
    ),
    "rref(z) == [[1, 2, 3], [0, 0, 0]]": (
        [[[1, 2, 3], [2, 4, 6]], [[0.3333, 0.6667, 1], [1, 2, 3]]],
        [[[1, 2, 3], [1, 2, 4]], [[1, 2, 9], [2, 4, 7]], [[1, 3, 3], [2, 6, 6]]],
    ),
    "rref(z) == [[1, 0, 2], [0, 1, 3]]": (
        [[[0.7071, 0.7071, 3.5355], [0.7071, -0.7071, -0.7071]]],
        [[[1, 1, 5], [1, -1, -1.1]], [[1, 0, 2], [2, 0, 4]]],
    ),
    "projector(z) == projector([1, 2])": (
        [[[1, 2], [2, 4]], [[0.4472], [0.8944]]],
        [[[1, 3], [3, 9]], [[1, 0], [2, 1]]],
    ),
    "z in eigenvalues([[2, 1], [1, 1]])": ([2.618, 0.382], [2.62, 1, 0]),
    "z @ [1, 2, 2] == 0 and denominator(z) == 1": (
        [[0, 1, -1], [2, -1, 0]],
        [[1, -0.5, 0], [1, 1, 1]],
    ),
    "primitive(z) == [1, 2, 2]": ([[2, 4, 4], [0.3333, 0.6667, 0.6667]], [[2, 4, 5]]),
    "definiteness(z) == 'positive_semidefinite'": (
        [[[1, 0.3333], [0.3333, 0.1111]]],
        [[[1, 0.3333], [0.3333, 0.2]], [[1, 2], [2, 1]]],
    ),
    "A.T @ z == 0 and z != 0": (
        [[1, -2, 1], [0.4082, -0.8165, 0.4082], [1e-9, -2e-9, 1e-9], [3333, -6667, 3333]],
        [[0, 0, 0], [1, -2, 1.01], [0.0004, 0, 0], [1e-9, 1e-9, 1e-9], [1e9, 1, 1], [1, 2], None],
    ),
    "norm(A.T @ z) == 0 and norm(z) == 1": (
        [[0.408, -0.816, 0.408], [-0.4082, 0.8165, -0.4082]],
        [[0.41, -0.82, 0.41], [1, -2, 1], [1, 0, 0]],
    ),
    "z @ T == eye(2)": (
        [[[2, -1, 0], [-0.001, 0.001, 0]], [[1.333, 0, -0.3333], [-0.000333, 0, 0.000333]]],
        [[[1, 0.5, -0.5], [0, 0, 0]]],
    ),
    "z.T @ z == eye(2) and S @ z == z @ diag([1, 3])": (
        [[[0.707, 0.707], [-0.707, 0.707]], [[-0.7071, 0.7071], [0.7071, 0.7071]]],
        [[[0.71, 0.71], [-0.71, 0.71]], [[1, 0], [0, 1]]],
    ),
    "z @ z == z and trace(z) == 1": (
        [[[0.3333, 0.4714], [0.4714, 0.6667]], [[1, 5], [0, 0]]],
        [[[0.33, 0.47], [0.47, 0.66]], [[1, 0], [0, 1]]],
    ),
    "N @ z == 0 and rank(z) == 2": (
        [[[1, 500], [-1, 0], [0, 1]], [[1, 1], [-1, 0], [0, 0.002]]],
        [[[1, 1], [-1, 0], [0, 0.0011]], [[1, 0.3333], [2, 0.6667], [0.006, 0.002]]],
    ),
    "rank(column_stack([A, z])) == 2": ([[0.3333, 0.6667, 1]], [[0.32, 0.6667, 1]]),
    "rank(vstack([A.T, z])) == 3": ([[0.32, 0.6667, 1]], [[0.3333, 0.6667, 1]]),
    "z >= 0 and sum(z) == 1 and z[0] <= 1/3": (
        [[0.3334, 0.3333, 0.3333], [0, 0, 1]],
        [[0.335, 0.335, 0.33], [0, -0.5, 1.5]],
    ),
    "z @ (S - 2 * eye(2)) @ z < 0": ([[1, -1], [1e-9, -1e-9]], [[1, 0], [0, 0]]),
    "z == 1/3 or z in [2, 5]": ([0.333, 5], [0.33, 3]),
    "z**2 == 2 and not z > 0": ([-1.414], [1.414, -1.41]),
    "z == None if rank(A) < 3 else z == 1": ([None], [1]),
    "z[0] + z[1] == 1.0015 and z[0] - z[1] == 0.0015": ([[0.501, 0.5]], [[0.5, 0.5]]),
}


@pytest.mark.parametrize("condition", CASES)
def test_rounded_true_answers_pass_and_no_others(condition):
    right, wrong = CASES[condition]
    assert [answer for answer in right if failure(condition, answer)] == []
    assert [answer for answer in wrong if not failure(condition, answer)] == []


@pytest.mark.parametrize("case", condition_cases.CASES)
def test_usual_conditions_are_judged_rightly_in_any_units(case):
    for seed in range(6):
        for condition, data, z, is_right in condition_cases.trials(case, seed, seed % 3 * 2):
            said = unmet(Expression.parse(condition), data, {"z": z}, None, Lettering())
            assert (said is None) == is_right, (condition, z)


@pytest.mark.parametrize(("case", "seed"), [("invertible", 26), ("spectrum", 25)])
def test_a_condition_may_have_no_value_where_a_speck_is_zero(case, seed):
    for condition, data, z, is_right in condition_cases.trials(case, seed, 4):
        said = unmet(Expression.parse(condition), data, {"z": z}, None, Lettering())
        assert (said is None) == is_right


def test_linear_conditions_agree_with_a_linear_program():
    rng, atol, verdicts = Random(0), 0.01, []
    for _ in range(60):
        M = np.array(
            [[rng.randint(-3, 3) * 10 ** rng.randint(0, 2) for _ in range(4)] for _ in range(2)]
        )
        true = np.array([rng.randint(-5, 5) for _ in range(4)])
        typed = true + np.array([rng.uniform(-2.5, 2.5) * atol for _ in range(4)])
        bounds = [(entry - atol, entry + atol) for entry in typed]
        verdicts.append(linprog(np.zeros(4), A_eq=M, b_eq=M @ true, bounds=bounds).success)
        scope = {"M": exact.array(M), "c": exact.array(M @ true)}
        said = unmet(
            Expression.parse("M @ z == c"), scope, {"z": typed}, Tolerance(atol=atol), Lettering()
        )
        assert (said is None) == verdicts[-1]
    assert 10 < sum(verdicts) < 50


def test_a_tiny_answer_gains_nothing_from_a_wide_tolerance():
    condition, wide = "A.T @ z == 0 and z != 0", Tolerance(atol=0.05)
    assert failure(condition, [0.01, 0.01, 0.01], wide)
    assert not failure(condition, [0.01, -0.02, 0.01], wide)


def test_feedback_names_the_clause_but_no_private_name():
    condition = "A.T @ z == 0 and z != 0"
    assert failure(condition, [1, 1, 1]) == "This does not satisfy Aᵀz = 0."
    assert failure(condition, [0, 0, 0]) == "This does not satisfy z ≠ 0."
    assert "A" not in failure(condition, [1, 1, 1], hidden=["A"])


def test_an_exact_r_goes_with_a_rounded_q():
    A = np.array([[30.0, 70], [30, 10], [30, 40]])
    Q, R = np.linalg.qr(A)
    key, scope, own = Expression.parse("Q.T @ A"), {"A": exact.array(A)}, {"Q": Q.round(3)}
    assert agrees(key, np.triu(R), scope, own, None)
    assert not agrees(key, -R, scope, own, None)
    assert not agrees(key, R * 1.01, scope, own, None)


def test_a_large_answer_is_judged_too():
    frame = np.linalg.qr(np.random.default_rng(0).normal(size=(60, 5)))[0]
    projection = frame @ frame.T
    rounded = np.array([float(f"{entry:.3g}") for entry in projection.flat]).reshape(60, 60)
    assert not failure("z @ z == z and z != 0", rounded)
    assert failure("z @ z == z and z != 0", 1.1 * projection)


@pytest.mark.parametrize("seed", range(60))
def test_a_rank_does_not_depend_on_the_units_of_rows_and_columns(seed):
    rng = Random(seed)
    rows, cols, inner = rng.randint(2, 4), rng.randint(2, 4), rng.randint(1, 3)
    left, right = (
        np.reshape(rng.choices((-1, 0, 1, 2), k=n * inner), (n, -1)) for n in (rows, cols)
    )
    whole = left @ right.T
    rank = np.linalg.matrix_rank(whole)
    units = np.outer(*(rng.choices((1, 100, 10_000), k=n) for n in whole.shape))
    verdicts = [failure(f"rank(z) == {each}", whole * units) is None for each in range(5)]
    assert verdicts == [each == rank for each in range(5)]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    "condition",
    [
        "norm(A @ z - b) == norm(A @ best - b)",
        "norm(A @ z - b)**2 <= norm(A @ best - b)**2",
        "(z - best) @ (z - best) == 0",
    ],
)
def test_a_minimum_is_held_to_the_tolerance(condition, seed):
    rng = Random(seed)
    A = np.array([[1, t] for t in rng.sample(range(-4, 5), 4)])
    best = np.array([rng.choice((-1, 1)) * rng.randint(2, 8) + 0.25 for _ in range(2)])
    residual = exact.floats(exact.null_space(A.T)[0])
    scope = {"A": exact.array(A), "b": exact.array(A @ best + residual), "best": exact.array(best)}

    def passes(*shares):
        answers = {"z": best + 0.001 * np.array(shares) * rng.choices((-1, 1), k=2)}
        return unmet(Expression.parse(condition), scope, answers, None, Lettering()) is None

    assert passes(0, 0) and passes(0.4, 0.1) and passes(0.95, 0.95) and passes(0, 0.95)
    assert not any([passes(1.5, 0), passes(0.5, 1.5), passes(2, 2), passes(0, 2.8)])


@pytest.mark.parametrize("seed", range(12))
def test_any_of_many_minimisers_passes(seed):
    rng = Random(seed)
    A = np.array([[1, t, 1 + t] for t in rng.sample(range(-4, 5), 4)])
    best = np.array([rng.uniform(3, 6) for _ in range(3)]).round(2)
    b = exact.product(A, exact.array(best)) + exact.null_space(A.T)[0]
    scope = {"A": exact.array(A), "b": b, "best": exact.array(best)}
    condition = Expression.parse("norm(A @ z - b) == norm(A @ best - b)")
    other = best + rng.uniform(-1, 1) * np.array([1, 1, -1])
    for z, is_right in ((other.round(3), True), (other + np.array([0.0015, 0, 0.0015]), False)):
        assert (unmet(condition, scope, {"z": z}, None, Lettering()) is None) == is_right
