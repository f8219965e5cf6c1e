"""Answers as people paste and annotate them: each has one value in every kind of file, or none."""

from math import sqrt

import numpy as np
import pytest

from grader.answers import Choice, Matrix, Number, Truth, Typed, Unreadable, Vector, VectorSet
from grader.submission import read_submission
from tests.submission.helpers import broken, run, script, texts

N, V, M = Number(), Vector(2), Matrix(2, 2)
SET = VectorSet(3)
G = [[1, -2], [3, 4]]
LETTER = Choice(("a", "b", "c"))
CLASS = Choice(("positive_definite", "indefinite"), {"pd": "positive_definite"})


def typed(text, *files):
    """The text as it comes from a quiz, and from each kind of file."""
    saved = (read_submission(name, f"p_x = {text}\np_y = 1\n".encode()) for name in files)
    return [Typed(text), *(submission.typed["p_x"] for submission in saved)]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        *((V, f"[{minus}1, 2]", [-1, 2]) for minus in "\u2212\u2013\uff0d\ufe63"),
        (N, "2 ½", 2.5),
        *((N, text, 6) for text in ("6 e0", "0.6 E+01", "60 e -1", "1\n+ 4\n+ 1", "8\n  - 2")),
        *((N, text, 6) for text in ("7\n-1", "1\n+5", "1 +\n5", "1  # first\n+ 5  # second")),
        (V, "[1, 2]\n+ [3, 4]", [4, 6]),
        (V, "1\n -2", [1, -2]),
        (V, "1\n-2", [1, -2]),
        (Vector(3), "(1,222; 2,444; 2,444)", [1.222, 2.444, 2.444]),
        *((M, text, G) for text in ("matrix([1,-2],[3,4])", "np.array([1, -2], [3, 4])")),
        *((M, text, G) for text in ("rbind(c(1,-2), c(3,4))", "cbind(c(1,3), c(-2,4))")),
        *((SET, text, np.empty((0, 3))) for text in ("{0}", "span{0}", "{(0, 0, 0)}", "trivial")),
        (SET, r"\{\vec{0}\}", np.empty((0, 3))),
        *(
            (SET, text, [[-1, 1, 0], [2, 0, 3]])
            for text in (
                "{c(-1,1,0), c(2,0,3)}",
                "s(-1,1,0) + t(2,0,3)",
                "x2*[-1, 1, 0] + x3*[2, 0, 3]",
                "{α(-1,1,0)ᵀ + β(2,0,3)ᵀ : α, β ∈ ℝ}",
                "x = s[-1; 1; 0] + t[2; 0; 3], s, t in R",
                "b1 = (-1,1,0) and b2 = (2,0,3)",
            )
        ),
        (VectorSet(2), "u=(1,0), v=(0,1), u+v=(1,1)", [[1, 0], [0, 1], [1, 1]]),
        (VectorSet(2), "u = (1, 2), c = -1, cu = (-1, -2) not in S", [[1, 2], [-1, -2]]),
        (VectorSet(2), "\nu = (1, 2)\n-u = (-1, -2)", [[1, 2], [-1, -2]]),
        (N, r"-2\frac{1}{2}", -2.5),
        (N, r"2\frac{3}{2}", 3),
        (V, "[1 ½, 2]", [1.5, 2]),
        (V, "[1 ½]", [1, 0.5]),
        (N, "0,5.", 0.5),
        (N, "1{,}234.5", 1234.5),
        (N, "0.667 (2/3)", 2 / 3),
        (N, "2/3 (≈ 0.67)", 2 / 3),
        (N, "0.33 = 1/3", 1 / 3),
        (N, "0.004 ≈ 0", 0.004),
        (N, r"\frac{1}{3} \approx 0.33", 1 / 3),
        (N, "sqrt(1 + 1) = sqrt(2) = 1.41", sqrt(2)),
        (N, "2/6\n    = 1/3", 1 / 3),
        (V, "ans =\n\n   1.0e+03 *\n\n    0.5000\n   -2.0000", [500, -2000]),
        (M, "1/2 *\n  2 -4\n  6 8", G),
        (M, "[1 3; ...\n -2 4].';  % by hand", G),
        (V, "[1]  0.5 -2.0", [0.5, -2]),
        (M, "\n     [,1] [,2]\n[1,]    1   -2\n[2,]    3    4", G),
        (M, "2×2 Matrix{Rational{Int64}}:\n 1//1  -2//1\n 3//1   4//1", G),
        (V, "[1/2]\n[   ]\n[-2 ]", [0.5, -2]),
        (V, "[1, -4]\n/ 2", [0.5, -2]),
        (V, "0.5,\n-2", [0.5, -2]),
        (M, "[1, -2]\n[3, 4]", G),
        (M, "1;-2\n3;4", G),
        (VectorSet(3), "(1 0 2)^T\n(0 1 3)'", [[1, 0, 2], [0, 1, 3]]),
    ],
)
def test_numbers(kind, text, value):
    for answer in typed(text, "a.py", "a.txt"):
        assert np.shape(kind.read(answer)) == np.shape(value)
        np.testing.assert_allclose(kind.read(answer), value, rtol=1e-14)


@pytest.mark.parametrize(
    "text", ["c(3, -2)", "x = 3 and y = -2", "x_{1} = 3, x_{2} = -2", "(A^T A)^-1 A^T b = [3, -2]"]
)
def test_notation_that_would_be_code_in_python(text):
    assert [V.read(answer).tolist() for answer in typed(text, "a.txt")] == [[3, -2]] * 2


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        *((N, text, "inequality") for text in ("t >= 2", "t != 2", "t < 2", "+-2", "2 +- 0.1")),
        (V, "(1,000; 2,000)", "two readings"),
        (SET, "(1, 1, 1) + s(1, 0, 0)", "not a number"),
        (SET, "t(1, 0, 0) + t(0, 1, 0)", "not a number"),
        (N, "1{,}000", "1 and 1000"),
        (N, "sqrt(4) = 3", "2 and 3"),
        (N, "0.5 (2/3)", "two readings"),
        (V, "[1, 1]\n  = [3, 5]", "two readings"),
        (V, "y = 1, x = 2", "not a number"),
        (M, "1/6 * [1 -2]\n      [3 4]", "one row or all"),
        (M, "[1, -2], [3, 4] / 6", "one row or all"),
    ],
)
def test_no_single_value(kind, text, cause):
    for answer in typed(text, "a.txt"):
        with pytest.raises(Unreadable, match=cause):
            kind.read(answer)


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (Truth(), "No, it is not", False),
        (Truth(), "Yes, it is", True),
        (Truth(), "yes because the residual is 0", True),
        (Truth(), "No, the rank is 1", False),
        (Truth(), "[1] TRUE", True),
        (LETTER, "(b) The rank is 2", "b"),
        (LETTER, "Option B", "b"),
        (CLASS, "P.D.", "positive_definite"),
        (CLASS, "indefinite, since det < 0", "indefinite"),
    ],
)
def test_a_verdict_may_come_with_its_reason(kind, text, value):
    assert [kind.read(answer) for answer in typed(text, "a.txt")] == [value] * 2


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *((Truth(), text) for text in ("no idea", "No, yes", "Yes, it is not", "yes, maybe")),
        *((Truth(), text) for text in ("T, or not", "y, the response", "true (false for A)")),
        *((LETTER, text) for text in ("b, c", "b, and c too", "b (not c)", "a matrix", "b - Ax")),
        (CLASS, "indefinite, then positive definite"),
    ],
)
def test_a_hedge_is_no_verdict(kind, text):
    with pytest.raises(Unreadable):
        kind.read(text)


@pytest.mark.parametrize(
    "line",
    [
        *(f"{lead} p_x = [1, 2]" for lead in (">>", "Q1.", "1.1", "Problem 2(a):", "Answer:")),
        *("`p_x = [1, 2]`", "**p_x = [1, 2]**", r"$p\_x = [1, 2]$", "p_x <- c(1, 2)"),
        *(">> p_x = A\\b\n\np_x =\n\n  1\n  2", "p_x = [1, 2]\n3.1", "p_x = 1,\nsqrt(4)"),
    ],
)
def test_what_stands_around_an_answer_in_a_typed_file(line):
    assert V.read(read_submission("a.txt", line.encode()).typed["p_x"]).tolist() == [1, 2]


def test_typed_answers_may_share_a_line_of_python():
    assert texts(script("x = [1 2]; y = [3; 4]; z = 5")) == {"x": "[1 2]", "y": "[3; 4]", "z": "5"}


def test_code_may_start_below_its_name():
    assert run(script("x =\n    max(1,\n        2)\ny = x"))["y"] == 2


def test_pasted_output_and_scratch_work_join_no_answer():
    names = run(script("a = [[1, 2]]\nx = a[0]\n[1, 2]\ny = 6\n2 + 3\nz = [1, 2]\n\n[3, 4]"))
    assert [names[name] for name in "xyz"] == [[1, 2], 6, [1, 2]]


def test_an_unreadable_answer_is_a_failed_statement_only_for_code_that_uses_it():
    assert broken(script("x = 10.2 m\ny = abs(1)")) == {}
    assert broken(script("x = 10.2 m\ndef f(): return x")) == {1: {"x"}}
