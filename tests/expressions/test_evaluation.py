import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from grader.expressions import Expression, ExpressionError, Undefined, work
from grader.expressions.errors import TooMuchWork
from grader.expressions.evaluation import Evaluation
from grader.generators import exact
from tests.expressions import oracle
from tests.expressions.helpers import LINE, evaluate


def test_random_expressions_have_the_values_that_sympy_gives():
    assert oracle.compare(250, "slice") == []


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("0.1 + 0.2", "3/10"),
        ("2^3^2 - 2*3^2", "494"),
        ("7 // 2 + 7 % 2 + -7 % 2", "5"),
        ("np.linalg.lstsq(A, b)", "[-3, 5]"),
        ("A.T.dot(b) + A.shape", "[3, 8]"),
        ("sqrt(8) * sqrt(6)", "4*sqrt(3)"),
        ("1 / (1 + sqrt(2))", "sqrt(2) - 1"),
        ("sqrt(1009**2 * 2) - sqrt(2)", "1008*sqrt(2)"),
        ("(9/4) ** -1.5", "8/27"),
        ("[cos(pi / 6), sin(-pi / 4), sin(pi)]", "[sqrt(3)/2, -sqrt(2)/2, 0]"),
        ("eigenvalues([[2, 1, 0], [1, 2, 1], [0, 1, 2]])", "[2 - sqrt(2), 2, 2 + sqrt(2)]"),
        ("eigenvalues(ones(3, 3) / 2)", "[0, 0, 3/2]"),
        ("eigenvectors([[2, 1], [1, 2]])", "[[1, 1], [-1, 1]]"),
        ("singular_values([[3, 0], [4, 5]])", "[3*sqrt(5), sqrt(5)]"),
        ("low_rank([[3, 0], [4, 5]], 1)", "[[3/2, 3/2], [9/2, 9/2]]"),
        ("eigenvalues([[0.8, 0.25], [0.2, 0.75]])", "[11/20, 1]"),
        ("eigenvalues([[1, 1, 0], [-1, 3, 1], [0, 0, 2]])", "[2, 2, 2]"),
        ("eigenvalues([[1, 2], [3, 4]])", "[(5 - sqrt(33))/2, (5 + sqrt(33))/2]"),
        ("eigenvectors([[1, 2], [0, 3]])", "[[1, 1], [0, 1]]"),
        ("[cond([[3, 0], [4, 5]]), norm([[3, 0], [4, 5]], 2)]", "[3, 3*sqrt(5)]"),
        ("triu(ones(2, 2)) * tan(radians(60))", "[[sqrt(3), sqrt(3)], [0, sqrt(3)]]"),
        ("null_space(A.T)", "[[1], [-2], [1]]"),
        ("column_space([[1, 2, 0], [2, 4, 1]])", "[[1, 0], [2, 1]]"),
        ("lstsq([[1, 1]], [2])", "[1, 1]"),
        ("inv(orthonormal([[1, 1], [1, 0]]))", "[[1/sqrt(2), 1/sqrt(2)], [1/sqrt(2), -1/sqrt(2)]]"),
        ("det(orthonormal([[1, 1], [1, 0]]))", "-1"),
        ("vstack([A[0], b[1:]])", "[[0, 1], [0, 0]]"),
        ("hstack([A, b[:, None]])[0]", "[0, 1, 6]"),
        ("diag([1, 2]) @ vander([2, 3], 2)", "[[2, 1], [6, 2]]"),
        ("mean(b > 0) + count_different(b, 0)", "4/3"),
        ("A[b < 1, 0]", "[1, 2]"),
        ("where(b > 0, 1, -1)", "[1, -1, -1]"),
        ("[norm([3, -4], 1), norm([3, -4], inf), norm(A, 'fro')**2]", "[7, 4, 8]"),
        ("[std([1, 3]), argmax(b), len(A), denominator([1/4, 1/6])]", "[1, 0, 3, 12]"),
        ("cross([1, 0, 0], [0, 1, 0]) + sort(arange(3, 0, -1))", "[1, 2, 4]"),
        ("round(primitive([1/2, 1/3]) / 7, 2)", "[43/100, 29/100]"),
    ],
)
def test_values_are_exact(text, truth):
    expected = sp.sympify(truth)
    got = oracle.as_sympy(evaluate(text, **LINE))
    assert not got.atoms(sp.Float)
    assert got == (sp.Matrix(expected) if isinstance(expected, list) else expected)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("A.T @ (A @ lstsq(A, b) - b) == 0", True),
        ("b == 0", False),
        ("b != 0 and not b[1] != 0", True),
        ("0 <= b <= 5", False),
        ("sqrt(2) + sqrt(3) - sqrt(3) == sqrt(2)", True),
        ("1 - sqrt(2) < -0.41421356237", True),
        ("definiteness([[1, 4], [0, 1]])", "indefinite"),
        ("definiteness(A @ A.T) in ['positive_semidefinite', 'x']", True),
        ("inv(A @ A.T) if det(A @ A.T) != 0 else None", None),
        ("['tall', 'wide'][0 if len(A) > 2 else 1]", "tall"),
        ("degrees(arccos(1 / 2)) == 60", True),
        ("true", True),
    ],
)
def test_verdicts(text, truth):
    assert evaluate(text, **LINE) == truth


def test_names_of_other_problems_and_lambda():
    scope = {"ls.A": LINE["A"], "lambda": Fraction(2)}
    assert Expression.parse("lambda * ls.A.T[0, 2]").evaluate(scope) == 4
    assert Expression.parse("lambda * ls.A.T[0, pi > 3]").names == {"ls.A", "lambda"}


def test_a_true_zero_is_not_left_as_float_noise():
    scope = {"A": exact.floats(LINE["A"]) / 7, "x": np.array([-21.0, 35.0]), "b": LINE["b"]}
    assert evaluate("A.T @ (A @ x - b)", **scope).tolist() == [0, 0]
    assert evaluate("exp(log(3)) - 3") == 0


def test_badly_scaled_floats_keep_their_rank():
    A = np.array([[1e9, 1e-6], [2e9, 1e-6], [4e9, 1e-6]])
    assert evaluate("lstsq(A, A @ [1e-9, 1e6])", A=A) == pytest.approx([1e-9, 1e6])


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        ("A.T @ bb", "bb", "Did you mean `b`?"),
        ("2 * lstq(A, b)", "lstq", "Did you mean `lstsq`?"),
        ("b + A @ b", "A @ b", "a 3×2 matrix and a vector of 3 numbers"),
        ("A.T * A", "A.T * A", "Write `@`"),
        ("b - A[:, :1]", "b - A[:, :1]", "a vector of 3 numbers and a 3×1 matrix"),
        ("λ^2 + Ab", "λ", "not defined"),
        ("2^2 + Ab", "Ab", "`A @ b`"),
        ("A^T", "T", "`A.T`"),
        ("A.T @ A + I", "I", "`eye(n)`"),
        ("(A.T @ A)^-1", "(A.T @ A)^-1", "`inv(A)`"),
        ("(A.T @ A)**-1", "(A.T @ A)**-1", "`inv(A)`"),
        ("b @ b.T", "b @ b.T", "`outer(u, v)`"),
        ("hstack(A, A)", "hstack(A, A)", "one list"),
        ("hstack([A, A.T])", "hstack([A, A.T])", "a 3×2 matrix and a 2×3 matrix"),
        ("random_matrix(2, 2, rnak=1)", "rnak=1", "rank="),
        ("inv(A)", "inv(A)", "square matrix"),
        ("(A @ b", "(", "no partner"),
        ("x = 2", "=", "`==`"),
        ("b^T b", "b", "`r.T @ r`"),
        ("2 A", "A", "missing"),
        ("1 if b else 2", "b", "where a condition is due"),
        ("[[1, 2], [3]]", "[[1, 2], [3]]", "lengths 2, 1"),
        ("__import__('os').system('true')", "__import__('os').system", "not a function"),
        ("[x for x in b]", "[x for x in b]", "not part of the language"),
    ],
)
def test_an_error_has_its_place_and_its_cure(text, marked, said):
    with pytest.raises(ExpressionError) as caught:
        evaluate(text, **LINE)
    assert not isinstance(caught.value, Undefined)
    assert caught.value.place.words == marked
    assert said in caught.value.reason


@pytest.mark.parametrize(
    "text",
    [
        "inv(A @ A.T)",
        "1 / b",
        "solve(A, b)",
        "sqrt(-b)",
        "log(b)",
        "null_space(A)[:, 0]",
        "low_rank(eye(2), 1)",
        "9**9**9**9",
        "exp(1000)",
        "arccos(2)",
        "eigenvalues([[0, -1], [1, 0]])",
        "eigenvectors([[1, 1], [0, 1]])",
        "1e29**20",
    ],
)
def test_numbers_without_a_result_ask_for_another_draw(text):
    with pytest.raises(Undefined):
        evaluate(text, **LINE)


@pytest.mark.parametrize(
    "text",
    [
        "eye(10**6)",
        "ones(5000, 1) @ ones(1, 5000)",
        "projector(ones(5000))",
        "arange(10**12)",
        "random_matrix(1000, 1000)",
        "-" * 500 + "1",
        "(" * 500 + "1" + ")" * 500,
        "1" + "+1" * 5000,
        "1" + " " * 10 + "+ 1.0" * 10**4,
    ],
    ids=lambda text: text[:30],
)
def test_what_is_past_a_limit_is_refused(text):
    with pytest.raises(ExpressionError, match="limit"):
        evaluate(text)


def test_work_is_refused_before_it_is_done():
    evaluation = Evaluation({"M": np.eye(1000)})
    with pytest.raises(TooMuchWork):
        evaluation(Expression.parse("inv(M)").tree)
    assert evaluation.spent > work.MOST_WORK


def test_a_table_of_a_thousand_rows_is_fitted_exactly_and_a_larger_one_in_floats():
    for rows, cols, is_exact in ((1000, 4, True), (5000, 30, False)):
        table = np.random.default_rng(0).integers(-999, 999, (rows, cols + 1))
        X, y = exact.array(table[:, :-1]) / 100, exact.array(table[:, -1])
        weights = evaluate("lstsq(X, y)", X=X, y=y)
        assert (weights.dtype == object) == is_exact
        truth = np.linalg.lstsq(table[:, :-1] / 100, table[:, -1])[0]
        assert exact.floats(weights) == pytest.approx(truth)


def test_what_a_key_says_of_itself():
    key = Expression.parse("null_space(A).T if rank(A) < 2 else None if b[0] > 0 else 'no'")
    assert (key.outermost, key.words, key.may_be_none) == ("if", ("no",), True)
    assert Expression.parse("null_space(A).T").outermost == "null_space"
    assert Expression.parse(["1/2", "pi"]).evaluate({}).tolist() == [0.5, math.pi]
