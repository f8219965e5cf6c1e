"""Which names hold a typed answer, and what later statements see in them."""

import json
from math import inf, sqrt

import numpy as np
import pytest

from grader.answers import Matrix, Number, Unreadable, Vector
from tests.submission.helpers import broken, notebook, run, script, texts


@pytest.mark.parametrize(
    ("literal", "seen"),
    [
        ("2^2", 4),
        ("2^-1", 0.5),
        ("2²", 4),
        ("−3", -3),
        ("0,667", 0.667),
        ("√3/3", sqrt(3) / 3),
        ("sqrt(3)/3", sqrt(3) / 3),
        ("math.sqrt(4)", 2),
        ("2(3)", 6),
        ("-inf", -inf),
        (r"\frac{1}{4}", 0.25),
        ("[1 -2]", [1, -2]),
        ("[2^2, 1]", [4, 1]),
        ("[–1,\u00a02]", [-1, 2]),
        ("[1,2]", [1, 2]),
        ("... [1, 2]", [1, 2]),
        ("[1, 2]...", [1, 2]),
        ("3,4", (3, 4)),
        ("[0]*3", [0, 0, 0]),
        ("1 -2", -1),
        ("[1, -1]/2", np.array([0.5, -0.5])),
        ("(1/2)*[1, -1]", np.array([0.5, -0.5])),
        ("-[1, 2]", np.array([-1, -2])),
        ("[1; 2]", np.array([1, 2])),
        ("1; 2", np.array([1, 2])),
        ("(0,5; 1,5)", np.array([0.5, 1.5])),
        ("[1 2; 3 4]", np.array([[1, 2], [3, 4]])),
        ("[1,2;3,4]", np.array([[1, 2], [3, 4]])),
        ("1, 2; 3, 4", np.array([[1, 2], [3, 4]])),
        ("1 2\n    3 4", np.array([[1, 2], [3, 4]])),
        ("\n1 2\n3 4", np.array([[1, 2], [3, 4]])),
        ("[[1 2]\n [3 4]]", np.array([[1, 2], [3, 4]])),
        ("⎡1 2⎤\n    ⎣3 4⎦", np.array([[1, 2], [3, 4]])),
        ("np.array([1, 2])", np.array([1, 2])),
        ("np.array([2^2, 1]).T", np.array([4, 1])),
        ("'[1, 2]'", "[1, 2]"),
        ("“psd”", "psd"),
        ("indefinite", "indefinite"),
        ("positive definite", "positive definite"),
        ("positive-definite", "positive-definite"),
        ("[a, c]", "[a, c]"),
        ('["a", "c"]', ["a", "c"]),
        ("true", True),
        ("no", False),
        ("False", False),
        ("DNE", None),
        ("None", None),
    ],
)
def test_a_literal_is_typed_and_later_code_sees_what_was_meant(literal, seen):
    submission = script(f"before = 1\nx = {literal}  # mine\nafter = x\n")
    assert set(submission.typed) == {"before", "x"}
    assert submission.computed == {"after"}
    value = run(submission)["after"]
    assert type(value) is type(seen)
    assert np.array_equal(value, seen)


def test_the_parser_gets_the_text_as_it_was_written():
    submission = script("""
        a = [1 -2]
        b = "1/3"
        c: list[float] = [1/4, 2^3]
        d: [1, 2]
        é = 1; f = g = 0,5
        h = "\\frac{1}{2}"
        i = [[1, 2],  # first row
             [3, 4]]
    """)
    assert Vector(2).read(submission.typed["a"]).tolist() == [1, -2]
    assert Vector(2).read(submission.typed["c"]).tolist() == [0.25, 8]
    assert Vector(2).read(submission.typed["d"]).tolist() == [1, 2]
    assert Matrix(2, 2).read(submission.typed["i"]).tolist() == [[1, 2], [3, 4]]
    assert [Number().read(submission.typed[name]) for name in "béfgh"] == [1 / 3, 1, 0.5, 0.5, 0.5]


def test_a_matrix_is_read_as_the_starter_prints_it():
    submission = script("a = 1\n    ⎡  2  0 ⎤\nG = ⎢ −1  1 ⎥\n    ⎣  0  2 ⎦\n")
    assert Matrix(3, 2).read(submission.typed["G"]).tolist() == [[2, 0], [-1, 1], [0, 2]]
    assert submission.typed["a"].text == "1"


def test_python_keeps_its_own_types():
    names = run(
        script("""
        import numpy as np
        from fractions import Fraction
        a = np.array([1, 2])
        b = Fraction(1, 3)
        c = 10**400
        d = 2j
    """)
    )
    assert (names["a"].dtype.kind, names["b"].denominator) == ("i", 3)
    assert (names["c"], names["d"]) == (10**400, 2j)


@pytest.mark.parametrize("literal", ["1/0", "9^9^9^9", "9**9**9**9", "[1, 2", "1,000", "3 dollars"])
def test_a_bad_literal_is_unreadable_without_running(literal):
    submission = script(f"x = {literal}\ny = 2\n")
    assert texts(submission) == {"x": literal, "y": "2"}
    with pytest.raises(Unreadable):
        Number().read(submission.typed["x"])


@pytest.mark.parametrize(
    "source",
    [
        "x = np.linalg.solve([[1]], [1])",
        "x = np.array([1, 2])**2",
        "x = np.array([1, 2]) @ np.array([1, 2])",
        "x = np.zeros(2)",
        "x = 7 // 2",
        "x = 1 < 2",
        "x = [1, 2][0]",
        "x = [[5]][0]",
        "x = undefined * 2",
        "x = undefined(data)",
        "x = undefined[index]",
        "x = max",
        "x = not True",
        "x = ... solve(A, b)",
        "x = f'{1}'",
        "x = lambda: 1",
        "pi = 3\nx = 2*pi",
        "def sqrt(v): return v\nx = sqrt(4)",
        "indefinite = 3\nx = indefinite",
        "from helpers import answer\nx = answer",
        "x, y = 1, 2",
        "x = 1\nx = x + 1",
        "x = 1\nx *= 2",
        "x = 1\ndel x",
        "x = 1\nif flag:\n    x = 2",
        "x = 1\nfor x in range(3): pass",
        "x = 1\nprint(x := 2)",
        "x = 1\nfrom math import e as x",
        "x = 1\nx = solve(A, b",
        "x = 1\nif flag\n    x = 2",
        "x = 1\nglobals()['x'] = 2",
        "x = 1\ndef f():\n    global x\n    x = 2\nf()",
        "x = [1, 2]\nx[0] = 1",
        "x = [[1, 2]]\nx[0][1] += 1",
        "x = [1, 2]\nx.sort()",
        "x = [1, 2]\ny = x\ny[0] = 5",
        "x = y = [1, 2]\ny.append(5)",
        "x = np.array([1, 2])\ny = x.T\nz = y[:]\nz *= 2",
        "x = np.array([1, 2])\ny = x.reshape(2, 1)\ny[0] = 5",
        "x = np.array([1, 2])\nx.shape = 2, 1",
        "x = [[1, 2]]\nfor row in x:\n    row.reverse()",
        "x = [[1, 2]]\n[row.reverse() for row in x]",
        "x = [1, 2]\nall_of = []\nall_of.append(x)\nall_of[0][0] = 5",
        "x = [[1, 2]]\ny = x.copy()\ny[0][0] = 5",
        "x = [[1, 2]]\ny = x + []\ny[0][0] = 5",
        "x = np.array([[1]])\nnp.fill_diagonal(x, 0)",
        "x = np.array([1.0])\nnp.negative(x, out=x)",
        "x = [1, 2]\ndef f(v):\n    w = v\n    w[0] = 5\nf(x)",
        "x = [1, 2]\ndef g(v): v.pop()\ndef f(v): g(v)\ny = f(x)",
        "x = [1, 2]\ndef f(): x[0] = 5\nf()",
        "x = [1, 2]\ndef f(): x[0] = 5\ng = f\ng()",
        "x = [1, 2]\ndef f(): return x\ny = f()\ny[0] = 5",
        "x = [1, 2]\nclass C:\n    def m(self, v): v[0] = 5\nc = C()\nc.m(x)",
        "x = [1, 2]\nfrom helpers import scale\nscale(x)",
    ],
)
def test_a_name_that_code_sets_or_changes_is_computed(source):
    submission = script(source, helpers="def scale(v): v[0] *= 2")
    assert "x" in submission.computed
    assert "x" not in submission.typed


@pytest.mark.parametrize(
    "source",
    [
        "x = [1, 2]\nprint(x, x[0], len(x), sorted(x))",
        "x = [1, 2]\ny = A @ x - np.linalg.solve(A, x)\ny[0] = 5",
        "x = [1, 2]\ny = np.array(x)\ny *= 2",
        "x = [1, 2]\ny = np.sort(x)",
        "x = [1, 2]\ny = x.copy()\ny[0] = 5",
        "x = [1, 2]\nM = np.eye(2)\nM[:, 0] = x\nM[1, 1] = x[0]",
        "x = [1, 2]\ny = []\ny.append(x)\ny.append(3)",
        "x = [1, 2]\ny = x\ny = [3]\ny[0] = 5",
        "x = [1, 2]\ny = [x for x in range(3)]",
        "x = [1, 2]\ndef f(v):\n    x = np.zeros(2)\n    x[0] = v[0]\n    return x\nf(x)",
        "x = [1, 2]\ndef never_called(): x[0] = 5",
        "x = 1\ny = x\ny += 1",
        "x = compute()\nx = [1, 2]",
        "x = [1, 2]\ndef f(:\n    x = 3",
    ],
)
def test_reading_a_name_keeps_it_typed(source):
    submission = script(source)
    assert "x" in submission.typed
    assert "x" not in submission.computed


def test_a_caret_in_computed_code_earns_a_note():
    assert [note[:6] for note in script("a = 2^2\nb = a^2\nc = '^' * a").notes] == ["Line 2"]


def test_a_star_import_may_define_a_bare_word():
    names = run(script("from numpy.linalg import *\nrank = matrix_rank\nverdict = indefinite"))
    assert (names["rank"], names["verdict"]) == (np.linalg.matrix_rank, "indefinite")


def test_a_star_import_brings_the_names_of_a_file_handed_in():
    submission = script("from helpers import *", helpers="import os\ndef rank(A): return 1")
    assert submission.computed == {"rank"}
    assert texts(script("from helpers import *\nx = 1", helpers="\0")) == {"x": "1"}


@pytest.mark.parametrize(
    "blank", ["...", "...  # your answer", "…", "[...]", "[..., ...]", "", "?"]
)
def test_a_placeholder_is_no_answer_and_overwrites_none(blank):
    submission = script(f"a = [1, 2]\nb = len(a)\na = {blank}\nb = {blank}\nc = {blank}\n")
    assert (texts(submission), submission.computed) == ({"a": "[1, 2]"}, {"b"})
    assert (run(submission)["b"], broken(submission)) == (2, {})


@pytest.mark.parametrize("body", [" ...", '\n    """Solve it."""\n    ...', "\n    return ..."])
def test_an_untouched_function_is_no_answer_and_overwrites_none(body):
    submission = notebook("def f(A, b):\n    return 1", f"def f(A, b):{body}", f"def g(A):{body}")
    assert submission.computed == {"f"}
    assert run(submission)["f"](0, 0) == 1


def test_a_name_is_found_in_another_letter_case():
    submission = script("LS_X = 1\nfit_T = 2\nfit_t = 3\ndef Rank(A): return 1")
    assert [submission.find(name) for name in ("ls_x", "fit_T", "fit_t", "rank", "other")] == [
        *("LS_X", "fit_T", "fit_t", "Rank", None)
    ]


@pytest.mark.parametrize(
    "written",
    [[["1/2", "2,0"], ["\\frac{3}{1}", "sqrt(16)"]], "0.5\t2\n3\tsqrt(16)", ["1/2 2", "3 2²"]],
)
def test_strings_are_read_by_their_values_and_each_alone(written):
    typed = script(f"G = {json.dumps(written)}").typed["G"]
    assert Matrix(2, 2).read(typed).tolist() == [[0.5, 2], [3, 4]]
