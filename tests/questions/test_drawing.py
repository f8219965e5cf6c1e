from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.expressions import Expression
from grader.questions.frozen import freeze, thaw
from grader.spec.issuer import Issuer
from tests.questions.helpers import marks, question, spec_of, variants

RIDGE = {
    "let": {"A": "random_matrix(4, 2)", "b": "random_vector(4)", "lam": "random_integer(1, 3)"},
    "text": "${{ A }}$, ${{ b }}$, ${{ lam }}$",
    "parts": {"x": {"key": "solve(A.T @ A + lam * eye(2), A.T @ b)"}},
}


def test_draws_are_distinct_fit_for_hand_work_and_rightly_solved():
    drawn = variants(spec_of(RIDGE), 40)
    assert len({str(each.problem.given) for each in drawn}) == 40
    small = 0
    for wording in drawn:
        A, b = (sympy.Matrix(wording.problem.given[name]) for name in "Ab")
        x = (A.T * A + wording.problem.given["lam"] * sympy.eye(2)).inv() * A.T * b
        assert list(x) == list(wording.rubric.part("x").key)
        small += sympy.ilcm(*(entry.q for entry in x)) <= 12
    assert small >= 38


def test_conditions_hold_and_may_use_keys():
    drawn = variants(spec_of(RIDGE | {"require": ["x[0] > 0", "lam != 2"]}), 15)
    assert all(w.rubric.part("x").key[0] > 0 and w.problem.given["lam"] != 2 for w in drawn)


def test_no_variant_lets_a_named_mistake_pass():
    part = {"key": "a * c", "mistakes": {"added": {"value": "a + c", "say": "Multiply."}}}
    let = {"a": "random_integer(2, 3)", "c": "random_integer(2, 3)"}
    spec = spec_of({"let": let, "text": "{{ a }} {{ c }}", "parts": {"p": part}})
    for seed in range(20):
        problem = Issuer(spec.catalog, spec.conventions, str(seed)).variant(spec.entries[0], "")
        assert problem.given != {"a": 2, "c": 2}


def test_the_wish_for_nice_numbers_does_not_tilt_a_verdict_or_show_in_the_form():
    let = {"k": "random_integer(1, 2)", "A": "random_matrix(2, 2, rank=k, low=-9, high=9)"}
    part = {"key": "inv(A) if det(A) != 0 else None"}
    drawn = variants(spec_of({"let": let, "text": "{{ A }}", "parts": {"B": part}}), 60)
    assert 18 <= Counter(each.rubric.part("B").key is None for each in drawn)[True] <= 42
    assert {each.parts[0].form for each in drawn} == {"a matrix, as a list of rows, or None"}


def test_students_receive_just_what_is_printed_whole_or_given():
    let = dict.fromkeys(("shown", "row", "entry", "tested", "handed", "x"), "random_vector(2)")
    text = "{{ shown }} ${{ f.row(row) }}$ {{ entry[0] }} {% if tested[0] > 0 %}up{% endif %}"
    parts = {"x": {"key": "x", "hints": ["{{ x }}"], "solution": "{{ tested }}"}}
    wording = question(parts, let, text=text, give=["handed"])
    assert list(wording.givens) == ["q_given_shown", "q_given_row", "q_given_handed"]
    assert "handed" in wording.statement.splitlines()[-1]
    assert set(wording.rubric.given.private) == {"entry", "tested", "x"}


def test_values_print_as_mathematics_in_prose_too_and_may_be_named_n_or_f():
    let = {"n": 3, "f": "1/2", "v": [1, 2]}
    text = r"It costs $5, or {{ n }} and {{ f }}: $\frac{{{ n }}}{2} {{ f }}$"
    wording = question({"a": {"key": "n * f"}}, let, text=text, give=[])
    assert wording.statement == r"It costs $5, or 3 and $\frac{1}{2}$: $\frac{ 3}{2} \frac{1}{2}$"


def test_an_authors_decimals_are_shown_as_decimals():
    let = {"step": "0.1", "v": "step * [2, 5]"}
    wording = question({"a": {"key": "sum(v)"}}, let, text="${{ step }}, {{ f.row(v) }}$", give=[])
    assert wording.statement == "$0.1, (0.2, 0.5)$"


def test_an_inexact_given_is_the_number_that_the_sheet_shows():
    wording = question({"a": {"key": "1000 * s"}}, {"s": "sin(1)"}, text="${{ s }}$")
    assert "0.841471" in wording.statement
    assert wording.rubric.part("a").key == Fraction(841471, 1000)


def test_a_solution_is_derived_or_replaced():
    parts = {"G": {"key": "A.T @ A"}, "d": {"key": "det(G)", "solution": "So {{ d }}."}}
    solution = question(parts).solution
    assert r"A^\top A" in solution and r"5 & 3 \\ 3 & 3" in solution
    assert solution.endswith("**(b)** So 6.")
    framed = question(parts, solution="First.\n\n{{ steps }}").solution
    assert framed == f"First.\n\n{solution}"


def test_a_question_that_uses_the_notation_follows_it():
    part = {"key": "A.T @ b", "mistakes": {"m": {"value": "b", "say": "This is ${{ n.b }}$."}}}
    problem = {"let": {"A": [[1, 2], [3, 4]], "b": [1, 1]}, "text": "{{ A }} {{ b }}"}
    (wording,) = variants(spec_of(problem | {"parts": {"rhs": part}}, notation="xw"), 1)
    assert r"X^\top y" in wording.solution
    assert marks(wording, rhs="1 1")["rhs"].feedback == "This is y."


@pytest.mark.parametrize(
    "source",
    [
        "1/3",
        "2**80",
        "1 + sqrt(8)/3",
        "[[1, sqrt(2)]]",
        "sin(1)",
        "'12'",
        "['a', 'b']",
        "None",
        "True",
        "null_space(eye(2))",
        "[eye(2), eye(3)]",
        "inf",
    ],
)
def test_a_value_is_the_same_when_thawed(source):
    value = Expression.parse(source).evaluate({})
    assert repr(thaw(freeze(value))) == repr(value)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.fractions(), min_size=2, max_size=2), min_size=1, max_size=3))
def test_any_rational_matrix_is_the_same_when_thawed(rows):
    assert thaw(freeze(np.array(rows, dtype=object))).tolist() == rows


def test_a_formula_is_built_once_unless_it_uses_a_draw():
    parts = {
        "same": {"formula": "2 * t", "symbols": {"t": []}},
        "own": {"formula": "k * t", "symbols": {"t": []}},
    }
    problem = {"let": {"k": "random_integer(2, 99)"}, "text": "{{ k }}", "parts": parts}
    drawn = variants(spec_of(problem), 3)
    assert len({id(each.rubric.part("same")) for each in drawn}) == 1
    for each in drawn:
        assert marks(each, own=f"{each.problem.given['k']}t")["own"].status == "correct"
