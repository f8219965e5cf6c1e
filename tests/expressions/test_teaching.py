"""The TeX, worked solutions and slips that a key's expression gives."""

import numpy as np
import pytest

from grader.expressions import Expression, Lettering, Solution, slips, tex
from grader.expressions.pieces import as_text
from grader.generators import exact
from grader.model.notation import Notation
from grader.model.numerals import Numerals
from grader.model.problems import Conventions
from grader.typeset import to_text
from tests.expressions.helpers import LINE, scope_of

SCOPE = scope_of(LINE, lam="2", x_hat="[-3, 5]", a1="[1, 2, 2]", S="[[2, 1], [1, 2]]")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("solve(A.T @ A + lam * eye(2), A.T @ b)", "(AᵀA + λI)⁻¹Aᵀb"),
        ("x_hat @ S @ x_hat", "x̂ᵀSx̂"),
        ("(A @ x_hat - b) @ A * 2", "2Aᵀ(Ax̂ − b)"),
        ("(a1 @ b) * a1 - outer(a1, b) @ b", "(a₁ᵀb)a₁ − a₁bᵀb"),
        ("b - (b - a1)", "b − (b − a₁)"),
        ("norm(A[:, 1])**2 + b[-1] * 2", "‖a₂‖² + b₃ · 2"),
        ("S @ S * sum(b)", "(∑ᵢ bᵢ)S²"),
        ("(-lam)**2", "(−λ)²"),
    ],
)
def test_tex(text, written):
    assert as_text(tex(Expression.parse(text), SCOPE, Lettering())) == written


def test_tex_in_the_other_notation():
    xw = Lettering.of(Notation.of(Conventions(notation="xw")))
    assert as_text(tex(Expression.parse("A @ x_hat - b + a1"), SCOPE, xw)) == "Xŵ − y + x₁"


def worked(definitions=(), **keys):
    private = {name: Expression.parse(text) for name, text in dict(definitions).items()}
    parsed, scope = {name: Expression.parse(text) for name, text in keys.items()}, dict(SCOPE)
    for name, expression in (private | parsed).items():
        scope[name] = expression.evaluate(scope)
    solution = Solution(scope, Numerals(6), Lettering(), private)
    return [solution.part(name, key) for name, key in parsed.items()]


@pytest.mark.parametrize(
    ("key", "steps"),
    [
        ("lstsq(A, b)", ["normal equations", "0² + 1² + 2² = 5", "5 · 3 − 3 · 3 = 6"]),
        ("norm(A @ x_hat - b)**2", ["0 · (−3) + 1 · 5 = 5", "(−1)² + 2² + (−1)² = 6"]),
        ("a1 @ b / (a1 @ a1) * a1", ["1 · 6 + 2 · 0 + 2 · 0 = 6", "1² + 2² + 2² = 9"]),
        ("eigenvalues(S)", ["λ² − 4λ + 3 = (λ − 1)(λ − 3)", "they are 1 and 3"]),
        ("singular_values(S)", ["(λ − 1)(λ − 9)", "are 3 and 1"]),
        ("null_space(A.T)", ["Reduce the rows of Aᵀ", "spanned by z₁ = (1, −2, 1)"]),
        ("orthonormal(A)", ["‖v₁‖ = √5"]),
        ("solve([[2, 1], [0, 3]], x_hat)", ["3z₂ = 5", "2z₁ + z₂ = −3"]),
        ("definiteness(-S)", ["−3 and −1", "All are negative", "negative definite"]),
        ("inv(S) if det(S) != 0 else None", ["2 · 2 − 1 · 1 = 3", "swap its diagonal entries"]),
        ("x_hat @ S @ x_hat", ["Each entry of Sx̂", "(−3) · (−1) + 5 · 7 = 38"]),
        ("cross(a1, b)", ["2 · 6 − 1 · 0"]),
        ("mean(b > 0)", ["In 1 of the 3 entries"]),
    ],
)
def test_a_solution_shows_its_steps_in_order(key, steps):
    text = " ".join(to_text(worked(z=key)[0], 500).split())
    places = [text.index(step) for step in steps]
    assert places == sorted(places)


def test_no_step_is_shown_twice():
    gram, solution = worked(M="A.T @ A", x="inv(A.T @ A) @ (A.T @ b)")
    assert "0^2 + 1^2 + 2^2" in gram
    assert "two columns" not in solution and "0^2 + 1^2" not in solution


def test_a_private_letter_is_introduced_and_a_private_word_is_not():
    (text,) = worked({"r": "A @ x_hat - b", "secret": "r @ r"}, s="secret / 3")
    assert r"r = A \hat{x} - b" in text and "secret" not in text


def found(key, **options):
    mistakes = slips(Expression.parse(key), SCOPE, None, Lettering(), **options)
    return [(each.name, exact.floats(each.value).tolist()) for each in mistakes]


@pytest.mark.parametrize(
    ("key", "name", "value"),
    [
        ("A.T @ A", "gram_reversed", [[1, 1, 1], [1, 2, 3], [1, 3, 5]]),
        ("S @ A[:2]", "product_reversed", [[1, 2], [3, 3]]),
        ("A[1:].T @ x_hat", "transpose_left_out", [2, -1]),
        ("solve(S, x_hat)", "inverse_left_out", [-1, 7]),
        ("inv(S)", "inverse_without_determinant", [[2, -1], [-1, 2]]),
        ("A @ x_hat - b", "difference_reversed", [1, -2, 1]),
        ("b + a1", "wrong_sign", [5, -2, -2]),
        ("2 * S @ x_hat", "factor_two_missing", [-1, 7]),
        ("x_hat @ S @ x_hat / 2", "factor_two_kept", 38),
        ("norm(a1)**2", "norm_for_square", 3),
        ("norm(a1)", "square_for_norm", 9),
        ("A.T @ A + lam * eye(2)", "term_left_out", [[5, 3], [3, 3]]),
    ],
)
def test_the_usual_slips(key, name, value):
    assert (name, value) in found(key)


def test_a_slip_is_named_only_when_it_alone_explains_the_value():
    # With λ = 2, to lose the 2 is to lose λ.
    assert [9, 18, 18] not in [value for _, value in found("2 * lam * a1 * 4.5")]
    assert found("S @ S @ x_hat", taken=[np.array([-5.0, -13.0])]) == [
        pair for pair in found("S @ S @ x_hat") if pair[1] != [-5, -13]
    ]
    assert "product_reversed" not in dict(found("S @ (S + eye(2))"))


def test_a_slip_names_no_private_letter_and_copying_earns_nothing():
    key = Expression.parse("2 * b + lam * a1")
    assert any("λ" in slip.feedback for slip in slips(key, SCOPE, None, Lettering()))
    assert all("λ" not in s.feedback for s in slips(key, SCOPE, None, Lettering(), hidden=["lam"]))
    assert {slip.credit for slip in slips(Expression.parse("2 * b"), SCOPE, None, Lettering())} == {
        0
    }


@pytest.mark.parametrize(
    "key",
    [
        "primitive(b) / norm(primitive(b))",
        "primitive(gram_schmidt(A))",
        "sort(b) / len(b)",
        "A.shape[0] * triu(S)",
        "where(b > 0, b, a1)",
    ],
)
def test_a_solution_names_no_function_of_the_spec(key):
    solution = Solution(SCOPE, Numerals(), Lettering()).part("x", Expression.parse(key))
    assert "operatorname" not in solution
