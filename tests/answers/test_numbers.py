"""Typed numbers, vectors and matrices, in each notation that students use."""

from math import inf, pi, sqrt

import numpy as np
import pytest

from grader.answers import Matrix, Number, Typed, Unreadable, Vector, VectorSet


def assert_reads(kind, text, expected, decimal=None):
    value = kind.read(Typed(text), decimal)
    assert np.shape(value) == np.shape(expected)
    np.testing.assert_allclose(value, expected, rtol=1e-14)


# fmt: off
NUMBERS = {
    1 / 3: [
        "1/3", "1 / 3", "(1/3)", "[1/3]", "[[1/3]]", "3^-1", "3**-1", "3^(-1)", "3^{-1}", "3⁻¹",
        "⅓", "¹⁄₃", "1⁄3", "1÷3", r"\frac{1}{3}", r"\frac13", r"$\dfrac{1}{3}$", r"\(\frac 1 3\)",
        "Fraction(1, 3)", "Fraction(1,3)", "fractions.Fraction('1/3')", "sp.Rational(1, 3)",
        '"1/3"', "'1/3'", "“1/3”", "`1/3`", "x = 1/3", "x̂ ≈ 1/3", "= 1/3", "1/3  # by hand",
        "1/3;", "1 - 2/3", "1 -2/3", "1-2/3", "\u00a01/3\u200b", "１／３", r"\boxed{\frac{1}{3}}",
        r'"\\frac{1}{3}"', r'r"\frac{1}{3}"', "(1\n - 2/3)",
        "1/3 = 0.33", "x = 1/3 ≈ 0.333", "||r||^2 = 1/3",
    ],
    0.3333: [".3333", "0.3333", "3.333e-1", "3.333E-01", "3.333×10^-1", "3.333 x 10⁻¹", "0,3333",
             "0.3333.", "+0.3333", "np.float64(0.3333)", "0{,}3333", "0.3333+0j", "0.3333…"],
    sqrt(3) / 3: ["sqrt(3)/3", "√3/3", "√(3)/3", "1/√3", "np.sqrt(3)/3", "math.sqrt(1/3)",
                  "SQRT(3)/3", r"\frac{\sqrt{3}}{3}", r"\frac{1}{\sqrt3}", "3^(1/2)/3", "3**-.5",
                  "sqrt 3/3", "(1/3)√3", "⅓√3"],
    2 * sqrt(3): ["2√3", "2 √3", "2sqrt(3)", "2 sqrt(3)", "2*sqrt(3)", "2·√3", r"2\sqrt{3}",
                  r"2 \cdot \sqrt 3", "√12", "(2)(√3)"],
    -2.0: ["-2", "−2", "–2", "－2", "﹣2", "- 2", "-2.", "---2", "-(2)", "-2,0"],
    -4.0: ["-2^2", "-2²", "-2**2"],
    512.0: ["2^3^2", "2**9"],
    1.5: ["1½", "1 1/2", "1,5", "3/2"],
    -1.5: ["-1½", "-1 1/2", "−1,5"],
    0.667: ["0,667"],
    1234.5: ["1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1_234.5", "$1234.50"],
    1e6: ["1,000,000", "1 000 000", "1e6", "10^6", "10⁶"],
    pi / 2: ["pi/2", "π/2", "np.pi / 2", r"\frac{\pi}{2}", "0.5pi"],
}

VECTORS = {
    (1, -2): [
        "[1, -2]", "[1,-2]", "(1, -2)", "<1, -2>", "⟨1, −2⟩", "{1, -2}", "1 -2", "1, -2", "1,-2",
        "[1 -2]", "(1 -2)", "[1; -2]", "1; -2", "1\n-2", "1\t-2", "[[1], [-2]]", "[[1, -2]]",
        "[1, -2,]", "[1, -2];", "[1, -2].", "[1, -2].T", "[1, -2]^T", "(1, -2)ᵀ", "[1 -2]'",
        "[1 -2]’", r"(1, -2)^\top", r"[1, -2]^{\mathsf{T}}", "- 1\n- -2", "[ 1. -2.]",
        "array([ 1., -2.])", "np.array([1, -2], dtype=float)", "np.array([1, -2], np.float32)",
        "np.array([1, -2], dtype='int64')", "np.array([[1, -2]]).T", "Matrix([1, -2])",
        "[np.float64(1.0), np.float64(-2.0)]", "[\n  1,  # first\n  -2,\n]", '["1", "-2"]',
        "['1', '-2']", "[1,\u00a0−2]", "⎡ 1⎤\n⎣-2⎦", "⎛1 ⎞\n⎜  ⎟\n⎝-2⎠", "-[-1, 2]", "[2, -4]/2",
        r"\begin{pmatrix} 1 \\ -2 \end{pmatrix}", r"\left[ 1,\; -2 \right]", "[1, 0] - [0, 2]",
        "[1, 0] + [0, -2]", "2*[0.5, -1]", "[1 - 0, 0 -2]", "[(3 -2) -2]", '"[1, -2]"',
        "[1.+0.j, -2.+0.j]", "x = [1, -2]", "[1\n -2]", "x1 = 1, x2 = -2", "(x1, x2) = (1, -2)",
        "    ⎡  1 ⎤\nb = ⎣ −2 ⎦.",
    ],
    (1 / 3, -1 / 3): [
        "[1/3, -1/3]", "[1/3 -1/3]", "(1/3)*[1, -1]", "[1, -1]/3", "1/3[1, -1]", "1/3 [1 -1]",
        "(1/3)(1, -1)", "⅓·(1, −1)", "np.array([1, -1]) / 3", "[Fraction(1,3), Fraction(-1,3)]",
        r"\frac{1}{3} \begin{bmatrix} 1 \\ -1 \end{bmatrix}", r"[\frac{1}{3}, -\frac{1}{3}]",
    ],
    (0.5, 1.5): ["(0,5; 1,5)", "[0,5; 1,5]", "0,5 1,5", "0,5\t1,5", "0,5\n1,5", "[0,5, 1,5]",
                 "[0.5,1.5]", "[.5,1.5]", "[0.5,3/2]", "- 0,5\n- 1,5", '["0,5", "1,5"]'],
    (1, 2): ["[1,2]", "(1,2)", "1,2", "1 2", "[1 2]", "[1 +2]", "np.array([1,2])"],
    (1, 100): ["[1,100]", "(1,100)", "1,100"],
    (1, 200, 300): ["[1,200,300]"],
    (0, 0, 0): ["[0]*3", "[0] + [0, 0]"],
    (2, sqrt(3)): ["[2 sqrt(3)]", "2 √3", "[2, √3]"],
    (2 * sqrt(3), 1): ["[2 sqrt(3), 1]", r"\begin{bmatrix} 2 \sqrt{3} \\ 1 \end{bmatrix}"],
    (-1,): ["[1 - 2]", "[1-2]", "-1", "(-1,)"],
    (0.5,): ["0,5", "[0,5]"],
}

MATRICES = [
    "[[1, -2], [3, 4]]", "[[1,-2],[3,4]]", "[1 -2; 3 4]", "[1,-2;3,4]", "[1, -2; 3, 4;]",
    "1 -2\n3 4", "1\t-2\r\n3\t4\r\n", "1,-2\n3,4", "1;-2\n3;4", "[1, -2]\n[3, 4]", "[1 -2\n 3 4]",
    "((1, -2), (3, 4))", "{{1, -2}, {3, 4}}", "[[ 1. -2.]\n [ 3.  4.]]", "[[1 -2][3 4]]",
    "array([[ 1, -2],\n       [ 3,  4]])", "np.matrix('1 -2; 3 4')", "Matrix([[1, -2], [3, 4]])",
    "[[1, 3], [-2, 4]].T", "[1 3; -2 4]'", "[2 -4; 6 8]/2", "½[2 -4; 6 8]", "⎡1  −2⎤\n⎣3   4⎦",
    "- [1, -2]\n- [3, 4]", "- - 1\n  - -2\n- - 3\n  - 4", "-\n  - 1\n  - -2\n-\n  - 3\n  - 4",
    r"$$\begin{bmatrix} 1 & -2 \\ 3 & 4 \\ \end{bmatrix}$$", "[1 -2, 3 4]", "[[1, -2]; [3, 4]]",
    "\\left(\\begin{array}{rr}\n1 & -2 \\\\[2pt]\n3 & 4\n\\end{array}\\right)",
    '"""\n1 -2\n3 4\n"""', r'"1 -2\n3 4"', "[np.array([1, -2]), np.array([3, 4])]",
]
# fmt: on


@pytest.mark.parametrize(("text", "value"), [(t, v) for v, ts in NUMBERS.items() for t in ts])
def test_number(text, value):
    assert_reads(Number(), text, value)


@pytest.mark.parametrize(("text", "value"), [(t, v) for v, ts in VECTORS.items() for t in ts])
def test_vector(text, value):
    assert_reads(Vector(len(value)), text, value)


@pytest.mark.parametrize("text", MATRICES)
def test_matrix(text):
    assert_reads(Matrix(2, 2), text, [[1, -2], [3, 4]])


@pytest.mark.parametrize(
    "text", ["inf", "∞", "+∞", "np.inf", 'float("inf")', "Infinity", r"\infty", "oo", ".inf"]
)
def test_infinity_is_read_only_where_it_may_be_the_answer(text):
    assert Number(infinite=True).read(Typed(text)) == inf
    assert Number(infinite=True).read(Typed("-" + text)) == -inf
    with pytest.raises(Unreadable, match="infinity"):
        Number().read(Typed(text))


@pytest.mark.parametrize("shape", [(40,), (3, 20), (2, 12)])
def test_numpy_output_with_wrapped_rows(shape):
    array = (np.arange(np.prod(shape)).reshape(shape) - 7) / 64
    kind = Vector(*shape) if len(shape) == 1 else Matrix(*shape)
    assert_reads(kind, str(array), array)
    assert_reads(kind, repr(array), array)


@pytest.mark.parametrize(
    ("kind", "text", "one", "other"),
    [
        (Number(), "1,000", "1", "1000"),
        (Number(), "12,345", "12.345", "12345"),
        (Number(), "1/2 = 2", "0.5", "2"),
        (Number(), "1/2√4", "1", "0.25"),
        (Vector(2), "[1,000; 2]", "[1, 2]", "[1000, 2]"),
        (Vector(2), "[1/2sqrt(4), 3]", "[1, 3]", "[0.25, 3]"),
        (Vector(2, 3), "[1 -2, 3]", "[1, -2, 3]", "[-1, 3]"),
        (Vector(2), "[1 -0,5]", "[1, 5]", "[1, -0.5]"),
        (Vector(2, 4), "2*[1, 3]", "[2, 6]", "[1, 3, 1, 3]"),
        (VectorSet(2), "(0,5; 1,5)", "[[0, 5], [1, 5]]", "[[0.5], [1.5]]"),
        (Matrix(2, 2), "[[1; 2]; [3; 4]]", "[[1, 2], [3, 4]]", "[[1, 3], [2, 4]]"),
    ],
)
def test_two_readings_are_both_shown(kind, text, one, other):
    with pytest.raises(Unreadable, match="two readings") as refusal:
        kind.read(Typed(text))
    assert f": {one} and {other}." in str(refusal.value)


def test_the_decimal_setting_settles_two_readings():
    assert_reads(Number(), "1,000", 1, "comma")
    assert_reads(Number(), "1,000", 1000, "point")
    assert_reads(VectorSet(2), "(0,5; 1,5)", [[0.5, 1.5]], "comma")
    assert_reads(VectorSet(2), "(0,5; 1,5)", [[0, 5], [1, 5]], "point")
    assert_reads(Vector(2, 4), "[0,5, 1,5]", [0.5, 1.5], "comma")


@pytest.mark.parametrize("decimal", [None, "comma", "point"])
def test_ordinary_python_keeps_its_meaning(decimal):
    assert_reads(Vector(1, 2), "[1,2]", [1, 2], decimal)
    assert_reads(Vector(1, 2), "[1,100]", [1, 100], decimal)
    assert_reads(Vector(2, 3), "[0.5,1.5]", [0.5, 1.5], decimal)
    assert_reads(VectorSet(2), "[[1,2],[3,4]]", [[1, 2], [3, 4]], decimal)


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (Vector(3), "5", 5),
        (Vector(3), "[1; 2]", [1, 2]),
        (Vector(2), "[]", []),
        (Vector(2), "[[1,2],[3,4]]", [[1, 2], [3, 4]]),
        (Vector(2), "[1 -2; 3 -4]", [[1, -2], [3, -4]]),
        (Vector(4), "[1 2\n 3 4]", [[1, 2], [3, 4]]),
        (Number(), "[1,2]", [1, 2]),
        (Number(), "[1 -2]", [1, -2]),
        (Matrix(2, 2), "[1, 2, 3, 4]", [1, 2, 3, 4]),
        (Matrix(1, 2), "[1; 2]", [[1], [2]]),
        (Matrix(2, 3), "[1 2; 3 4; 5 6]", [[1, 2], [3, 4], [5, 6]]),
    ],
)
def test_a_wrong_shape_is_kept_for_the_judge(kind, text, value):
    assert_reads(kind, text, value)


def test_a_flat_list_serves_for_one_row_or_column():
    assert_reads(Matrix(1, 2), "[1, 2]", [[1, 2]])
    assert_reads(Matrix(2, 1, hidden=True), "[1, 2]", [[1], [2]])
    assert_reads(Matrix(1, 1), "7", [[7]])


@pytest.mark.parametrize(
    "text",
    [
        "[[1, 0, 2], [0, 1, 3]]",
        "{(1, 0, 2), (0, 1, 3)}",
        "span{(1,0,2), (0,1,3)}",
        "(1, 0, 2), (0, 1, 3)",
        "(1, 0, 2) and (0, 1, 3)",
        "[1 0; 0 1; 2 3]",
        "[[1; 0; 2], [0; 1; 3]]",
        "[(1, 0, 2)ᵀ, (0, 1, 3)ᵀ]",
        "[[2, 0, 4]/2, [0, 1, 3]]",
        "⎡1  0⎤\n⎢0  1⎥\n⎣2  3⎦",
    ],
)
def test_a_set_of_vectors_has_one_row_for_each(text):
    assert_reads(VectorSet(3), text, [[1, 0, 2], [0, 1, 3]])


def test_sets_of_one_vector_or_none():
    for text in ("[1, 0, 2]", "[[1, 0, 2]]", "[1; 0; 2]", "{(1, 0, 2)}"):
        assert_reads(VectorSet(3), text, [[1, 0, 2]])
    for text in ("[]", "{}", "∅", "empty", "None"):
        assert VectorSet(3).read(Typed(text)).shape == (0, 3)


def test_a_square_set_has_two_readings_unless_its_vectors_are_columns():
    def readings(text):
        return [reading.tolist() for reading in VectorSet(2).readings(Typed(text))]

    assert readings("[[1, 2], [3, 4]]") == [[[1, 2], [3, 4]], [[1, 3], [2, 4]]]
    assert readings("[[1; 2], [3; 4]]") == [[[1, 2], [3, 4]]]
    assert readings("[[1, 2]]") == [[[1, 2]]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("1/0", "divides by zero"),
        ("[1/0,5]", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("9^9^9^9", "too large"),
        ("1e999", "too large"),
        ("1e200*1e200", "too large"),
        ("9" * 5000, "too large"),
        ("[" * 5000, "nested"),
        ("√(" * 5000 + "2", "nested"),
        ("2^" * 5000 + "2", "nested"),
        ("- " * 500 + "1\n- 1", "nested"),
        ("1 " * 300_000, "longer than"),
        (f"[{'1, ' * 20_000}]{'/1' * 300}", "too much arithmetic"),
        (f"[{'1/2(3) -1,5, [1]*2, ' * 19_000}]", "so many notations"),
        ("[nan, 1]", "NaN"),
        ("inf - inf", "NaN"),
        ("sqrt(-1)", "imaginary"),
        ("(-8)^(1/3)", "imaginary"),
        ("[1+2j, 1]", "imaginary"),
        ("1 + i", "imaginary"),
        ("[[1, 2], [3]]", "same length"),
        ("[1, 2", "never closed"),
        ("[1, 2)", "no partner"),
        ("[1,, 2]", "`,`"),
        ("[1, ..., 2]", "dots"),
        ("1.2.3", "cannot be read"),
        ("2 +", "stops"),
        ("0.1(6)", "repeating decimal"),
        ("x2 = 1, x1 = 2", "not a number"),
        ("[1, 2] + 1", "different shapes"),
        ("[[2, 0], [0, 2]]^-1", "Work out"),
        ("np.array([1.5, 2], dtype=int)", "would change"),
        ("[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]", "levels of brackets"),
        ("__import__('os').getcwd()", "not a number"),
        ("None", "not an answer"),
        ("True", "not a number"),
        (r"\sqrt[3]{8}", "cannot be read"),
        (r"\begin{vmatrix} 1 \end{vmatrix}", "cannot be read"),
        ("1/3 ⎡1⎤\n    ⎣2⎦ ⎡3⎤", "never closed"),
    ],
    ids=lambda text: text[:20],
)
def test_refusal_names_its_cause_and_gives_an_example(text, cause):
    with pytest.raises(Unreadable, match=cause) as refusal:
        Vector(2).read(Typed(text))
    assert str(refusal.value).endswith("Write a list of 2 numbers, as in `[-2/7, 0.125]`.")


def test_a_large_table_is_read():
    table = np.random.default_rng(0).normal(size=(1000, 6))
    assert_reads(Matrix(1000, 6), str(table.tolist()), table)
    assert_reads(Matrix(1000, 6), "\n".join("\t".join(map(str, row)) for row in table), table)


def test_and_parts_vectors_but_not_numbers():
    assert_reads(VectorSet(2), "(3, 4)/5 and 1/5 (4, -3)", [[0.6, 0.8], [0.8, -0.6]])
    with pytest.raises(Unreadable):
        Vector(2).read("1 and 1/2")
