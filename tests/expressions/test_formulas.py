import msgspec
import pytest
import sympy as sp

from grader.answers import Typed, Unreadable
from grader.expressions import Expression, ExpressionError, Formula, FormulaKey, Lettering
from grader.model.notation import Notation
from grader.model.problems import Conventions
from tests.expressions import formula_oracle
from tests.expressions.helpers import scope_of

FIT = {"B": ["m", "n"], "w": ["n"], "y": ["m"], "lam": {"shape": [], "is": "positive"}}
PAIR = {"u": ["n"], "v": ["n"]}
GRADIENT = "2 * B.T @ (B @ w - y)"


def part_of(formula, symbols=FIT, lettering=None, mistakes=(), **scope):
    key = FormulaKey(
        Expression.parse(formula), symbols, scope_of(**scope), lettering or Lettering()
    )
    return key.part([(name, Expression.parse(text), "Said.", 0.25) for name, text in mistakes])


def is_right(part, text):
    return part.kind.matches(part.kind.read(Typed(text)), part.key, None)


def named(part, text):
    answer = part.kind.read(text)
    return [m.name for m in part.mistakes() if part.kind.matches(answer, m.value, None)]


def test_generated_pairs_get_the_verdict_that_sympy_gives():
    counts, wrong = formula_oracle.compare(160, "slice")
    assert wrong == []
    assert min(counts["equal"], counts["unequal"]) > 50


CASES = [
    (
        GRADIENT,
        FIT,
        [
            "2*B.T@(B@w - y)",
            "2B^T(Bw - y)",
            "2Bᵀ(Bw − y)",
            "2 B'(B w - y)",
            "2 B’*(B*w – y);",
            r"2B^\top(Bw-y)",
            r"$\nabla f(w) = 2\mathbf{B}^{\mathrm{T}}\left(B w-y\right).$",
            r"\(2B^{\intercal}Bw - 2B^t y\)",
            "2𝐁ᵀ(𝐁𝐰 − 𝐲)",
            "2BTBw - 2BTy",
            "-2 transpose(B) [y - B w]",
            "2 * (B @ w - y) @ B",
            "2 * (B @ w - y).T @ B",
            "2 * np.dot(B.T, B.dot(w) - y)",
            '"2B^T(Bw - y)"',
            "B'(Bw - y)/0,5",
        ],
        ["B^T(Bw - y)", "2(Bw - y)^T B", "2B(Bw - y)", "0", "2.001B^T(Bw - y)"],
    ),
    (
        "solve(B.T @ B + lam * I, B.T @ y)",
        FIT,
        [
            "(BᵀB + λI)⁻¹Bᵀy",
            "B^T (B B^T + lambda I_m)^(-1) y",
            r"(B^\top B + \lambda I)^{-1} B^\top y",
            r"(B'*B + lam*eye(n)) \ (B'*y)",
            "np.linalg.inv(B.T @ B + lam * np.eye(B.shape[1])) @ B.T @ y",
            "(I + B'B/λ)^-T B'y/λ",
        ],
        ["pinv(B) y", "(B'B + lam)^-1 B'y", "(B'B + I)^-1 B'y", "B'y/(B'B + λI)"],
    ),
    (
        "norm(B @ w - y)**2 / (2 * m)",
        FIT,
        ["½‖Bw − y‖²/m", r"\frac{1}{2m}\|Bw-y\|_2^2", "mean((B@w - y)**2)/2", "|y - Bw|^2/(2m)"],
        ["‖Bw − y‖²/(2n)", "‖Bw − y‖/(2m)", "(Bw - y)^2/(2m)"],
    ),
    (
        "u @ v / (u @ u) * u",
        PAIR,
        ["u u^T v / u^T u", "(u·v)/‖u‖² u", r"\frac{\langle u, v\rangle}{\|u\|^2} u", "u u^+ v"],
        ["u'v/‖u‖ u", "v v^T u / v^T v", "v"],
    ),
    ("outer(u, v)", PAIR, ["u v^T", "u @ v.T", "(v u')'"], ["v u^T", "u^T v"]),
    ("abs(u @ v)", PAIR, ["|u'v|", "sqrt((v'u)^2)"], ["u'v", "-u'v", "‖u‖‖v‖"]),
    ("sum(abs(u * v))", PAIR, ["sum(|u .* v|)", "‖diag(u) v‖_1", "abs(u)'abs(v)"], ["|u'v|"]),
    ("u / norm(u)", PAIR, ["u/√(uᵀu)", "(u'u)^(-1/2) u"], ["u/(u'u)", "u"]),
    ("u - mean(u)", PAIR, [r"(I - \mathbf{1}\mathbf{1}^\top/n) u", "u - ones(n) sum(u)/n"], ["u"]),
    ("sum(Q**2)", {"Q": ["n", "n"]}, ["‖Q‖_F²", "tr(QᵀQ)", "np.sum(Q*Q)"], ["tr(Q^2)"]),
    ("T.T @ (2 * e1)", {"T": ["m", "n"], "e1": ["m"]}, ["T^T(2e1)", "2T.T@e_1"], ["2Te1"]),
    (
        "-u / (1 + exp(u @ v))",
        PAIR,
        ["(1/(1 + e^(-u'v)) - 1) u", "-exp(-u'v) u/(1 + exp(-u'v))"],
        ["-u/(1 + exp(-u'v))"],
    ),
    (
        "[[7, -2], [2, -9]] @ x",
        {"x": [2]},
        ["[7 -2; 2 -9]x", "[[7 -2] [2 -9]] x", "[7 2; -2 -9]'x", "[7 x1 -2 x2; 2 x1 - 9 x2]"],
        ["[7 2; 2 9]x", "[7 - 2; 2 - 9]x"],
    ),
    (
        "[[cos(t), -sin(t)], [sin(t), cos(t)]]",
        {"t": []},
        ["[cos(t) -sin(t); sin(t) cos(t)]"],
        ["[cos(t) sin(t); -sin(t) cos(t)]"],
    ),
    ("t / 3", {"t": []}, ["0.333t", "t/3", "3^-1 t"], ["0.33t", "|t|/3"]),
    ("exp(2 * t)", {"t": []}, ["e^(2t)", "(e^t)^2", r"\exp\left(2t\right)"], ["e^2t"]),
    ("x_hat - x0", {"x_hat": ["n"], "x0": ["n"]}, ["x̂ − x₀", r"\hat{x} - x_{0}", "xhat - x_0"], []),
]


@pytest.mark.parametrize(("formula", "symbols", "right", "wrong"), CASES, ids=[c[0] for c in CASES])
def test_spellings(formula, symbols, right, wrong):
    part = part_of(formula, symbols)
    kind = part.kind
    printed = [kind.source(part.key), f"${kind.key_tex(part.key, None)}$", kind.show(part.key)]
    assert [text for text in right + printed if not is_right(part, text)] == []
    assert [text for text in wrong if is_right(part, text)] == []
    prints = [kind.fingerprint(kind.read(text)) for text in right + wrong]
    assert [each == kind.fingerprint(part.key) for each in prints] == [
        t in right for t in right + wrong
    ]


@pytest.mark.parametrize(
    ("shape", "word", "formula", "answer"),
    [
        (["n", "n"], "symmetric", "(M + M.T) @ x", "2Mx"),
        (["n", "n"], "positive_definite", "x @ M @ x", "|x'Mx|"),
        (["m", "n"], "independent_columns", "pinv(M) @ M @ x", "x"),
        (["m", "n"], "orthonormal_columns", "norm(M @ x)", "‖x‖"),
        (["n"], "unit", "projector(M) @ x", "M M' x"),
        ([], "positive", "norm(M * x)", "M ‖x‖"),
    ],
)
def test_a_property_makes_formulas_equal(shape, word, formula, answer):
    assert is_right(part_of(formula, {"M": {"shape": shape, "is": word}, "x": ["n"]}), answer)
    assert not is_right(part_of(formula, {"M": shape, "x": ["n"]}), answer)


def test_formulas_are_compared_only_where_the_key_has_a_value():
    part = part_of("inv(B.T @ B) @ B.T @ y")
    assert is_right(part, "B^+ y")
    assert "has no value" in part.explain(part.kind.read("B'(BB')^-1 y"))


def test_a_variants_numbers_are_multiplied_out_and_cannot_be_named():
    part = part_of("x @ A @ x", {"x": [2]}, A="[[1, -3], [-1, 0]]")
    assert part.kind.show(part.key) == "x₁² − 4x₁x₂"
    assert is_right(part, "x1(x_1 - 4x[1])")
    with pytest.raises(Unreadable, match="`A` is not one of"):
        part.kind.read("x'Ax")
    gradient = part_of("(A + A.T) @ [s, t]", {"s": [], "t": []}, A="[[1, -3], [-1, 0]]")
    assert all(is_right(gradient, text) for text in ("(2s - 4t, -4s)", "[2s-4t; -4s]"))


def test_rational_formulas_are_compared_exactly():
    assert not is_right(part_of("t / 3", {"t": []}), "t/3 + 1e-20")


def test_a_long_way_round_is_still_right():
    detour = "(B'B + λI)^-1 (B'B + λI)^+ (B'B + λI)^2 "
    assert is_right(part_of(GRADIENT), detour * 4 + "(2B'Bw - 2B'y)")


def test_a_question_cannot_be_answered_by_restating_it():
    formula = Expression.parse("inv(B.T @ B) @ B.T")
    kind = FormulaKey(formula, FIT, {}, Lettering(), without=["pinv"]).kind
    assert kind.fits(kind.read("(B'B)^-1 B'"))
    for restated in ("B^+", "pinv(B)", "B \\ I"):
        with pytest.raises(Unreadable, match="without a pseudo-inverse"):
            kind.read(restated)


def test_the_other_notation():
    xw = Lettering.of(Notation.of(Conventions(notation="xw")))
    part = part_of("A @ x - b", {"A": ["m", "n"], "x": ["n"], "b": ["m"]}, xw)
    assert (part.kind.form, part.key.tex) == ("a formula in X, w and y", "X w - y")
    assert is_right(part, "Xw - y")


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("Bw + w", "Bw is a column of m entries and w is a column of n entries"),
        ("B y", "B is an m×n matrix and y is a column of m entries"),
        ("B^-1 y", "only a square matrix has an inverse"),
        ("(B'B + λ)w", "Multiply the number by I"),
        ("w'", "gives a row of n entries, but the answer is a column of n entries"),
    ],
)
def test_shapes_that_do_not_fit_are_named(answer, said):
    kind = part_of(GRADIENT).kind
    assert not kind.fits(kind.read(answer))
    assert said in kind.misfit(kind.read(answer))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("2B^T(Bw - Y)", "Did you mean `y`?"),
        ("2B^T(Bw - y", "`)` is missing"),
        ("Bw)", "closes no bracket"),
        ("w/2λ", "Write (w/2)λ or w/(2λ)"),
        ("w +", "ends too soon"),
        ("w2", "`2` cannot stand after `w`"),
        ("__import__('os')", "not one of this formula's letters"),
        ("(" * 40 + "w" + ")" * 40, "limited"),
        ("w+" * 200 + "w", "limited"),
        ("w" * 2000, "limited"),
        ("λ" * 290 + "w", "limited"),
        ("(" * 5 + "w" + ("/2" * 20 + ")") * 5, "limited"),
        ("(" * 3 + "w" + ("/2" * 20 + ")") * 3, "limited"),
        ([1.0, 2.0], "in quotes"),
    ],
    ids=lambda text: str(text)[:20],
)
def test_what_cannot_be_read(answer, said):
    with pytest.raises(Unreadable) as caught:
        part_of(GRADIENT).kind.read(answer)
    assert said in str(caught.value)


def test_the_small_case_is_true():
    part = part_of("-(u @ v) / (v @ v)", PAIR)
    case, results = part.explain(part.kind.read("-u'v/u'u")).replace("−", "-").split(". ")
    u, v = (sp.Matrix(sp.sympify(text)) for text in case.removeprefix("Try u = ").split(", v = "))
    theirs, truth = -u.dot(v) / u.dot(u), -u.dot(v) / v.dot(v)
    assert theirs != truth
    assert results == f"Your formula gives {theirs} there, but the answer is {truth}."


def test_slips_are_named_and_the_authors_come_first():
    part = part_of(GRADIENT, mistakes=[("half", "B.T @ (B @ w - y)")])
    assert named(part, "B'Bw - B'y") == ["half"]
    assert named(part, "2B'(y - Bw)") == ["difference_reversed"]
    assert named(part, "2(Bw - y)") == ["transpose_left_out"]
    assert named(part, "2B'Bw") == ["term_left_out"]
    assert named(part, "2(Bw - y)'B") == ["transposed"]
    assert named(part, "2B'(Bw - y)") == []


def test_the_kind_is_plain_data():
    part = part_of(GRADIENT)
    copy = msgspec.convert(msgspec.json.decode(msgspec.json.encode(part.kind)), Formula)
    assert copy.fingerprint(copy.read("2B'Bw - 2B'y")) == part.kind.fingerprint(part.key)


@pytest.mark.parametrize(
    ("formula", "symbols", "said"),
    [
        ("B @ y", FIT, "an m×n matrix and y is a column of m entries"),
        ("B * w", FIT, "`@` is the matrix product"),
        ("lamda * w", FIT, "Did you mean `lam`?"),
        ("inv(outer(u, v))", PAIR, "has no value"),
        ("rank(B)", FIT, "cannot be used so"),
    ],
)
def test_an_authors_mistake(formula, symbols, said):
    with pytest.raises(ExpressionError) as caught:
        part_of(formula, symbols)
    assert said in caught.value.reason and caught.value.text == formula


@pytest.mark.parametrize(
    ("symbols", "said"),
    [
        ({"x": "n"}, "must be like"),
        ({"x": {"shape": ["n", "n"], "is": "symetric"}}, "Did you mean `symmetric`"),
        ({"x": {"shape": ["m", "n"], "is": "symmetric"}}, "needs a square matrix"),
        ({"x": ["n"], "n": []}, "both a symbol and a size"),
        ({"x": [500]}, "limit"),
    ],
)
def test_bad_symbols(symbols, said):
    with pytest.raises(ValueError, match=said):
        part_of("x", symbols)


def test_fingerprints_in_students_files_stay_valid():
    symbols = FIT | {"S": {"shape": ["n", "n"], "is": "positive_definite"}}
    symbols |= {"u": {"shape": ["n"], "is": "unit"}}
    symbols |= {"Q": {"shape": ["m", "n"], "is": "orthonormal_columns"}}
    part = part_of("B @ S @ (w + u) + lam * y + Q @ w", symbols)
    assert part.kind.fingerprint(part.key)[:16] == "9e723f9befbf7634"
