"""Whatever is typed gives a value or a message, and whatever has a value can be typeset."""

import os
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from grader.answers import Unreadable
from grader.expressions import (
    Expression,
    ExpressionError,
    FormulaKey,
    Lettering,
    Solution,
    awkwardness,
    slips,
    unmet,
)
from grader.expressions.formulas import spelling
from grader.expressions.functions import FUNCTIONS, parameters
from grader.model.numerals import Numerals
from grader.typeset import to_html
from tests.expressions.helpers import LINE, evaluate, scope_of

ROUNDS = int(os.environ.get("ORTHOGRADE_FUZZ", "1500"))
SCOPE = scope_of(
    LINE,
    S="[[2, 1], [1, 2]]",
    T="[[1, 2, 0], [2, 1, 1], [0, 1, 3]]",
    x="[1, -0.5]",
    Q="orthonormal(A)",
    F="S * pi",
    E="null_space(A)",
    k="2",
)
ATOMS = [
    *SCOPE,
    *SCOPE,
    "0",
    "1",
    "3",
    "-1",
    "0.5",
    "1e29",
    "pi",
    "inf",
    "None",
    "True",
    "'a'",
    "[]",
]
FORMS = ["({} @ {})", "({} @ {})", "{}.T", "(-{})", "[{}, {}]", "{}[{}]", "{}[:, {}]", "{}[{}:]"]
FORMS += [f"({{}} {sign} {{}})" for sign in "+ - * / ** ^ // % == != < >= in and or".split()]  # noqa: SIM905
FORMS += ["({} if {} else {})", "(not {})"]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(ATOMS)
    if rng.random() < 0.5:
        form = rng.choice(FORMS)
    else:
        function = rng.choice(list(FUNCTIONS))
        count = sum(due or rng.random() < 0.3 for due in parameters(function).values())
        form = f"{function}({', '.join(['{}'] * count)})"
    return form.format(*(expression(rng, depth - 1) for _ in range(form.count("{}"))))


def garbled(rng, text, pieces):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice(pieces) + text[at + rng.randint(0, 2) :]
    return text


def test_expressions():
    rng, valued = Random(0), 0
    for _ in range(2 * ROUNDS):
        text = expression(rng, rng.randint(1, 3))
        if rng.random() < 0.2:
            text = garbled(rng, text, [*"()[]{},:.=*'\"\\#λ²\0\ud800 ", "lambda ", "0x1", "1j", ""])
        try:
            value = evaluate(text, **SCOPE)
        except ExpressionError as error:
            assert 0 <= error.start <= len(error.text) and str(error), text
            continue
        valued += 1
        assert awkwardness(value) >= 0, text
        if not (key := Expression.parse(text)).is_random:
            assert to_html(Solution(SCOPE, Numerals(6), Lettering()).part("z", key)), text
            assert all(slip.feedback for slip in slips(key, SCOPE, None, Lettering())), text
            said = unmet(key, SCOPE, {"x": np.array([0.333, 2.0]), "k": 1.5}, None, Lettering())
            assert said is None or said.startswith("This does not"), text
    assert valued > ROUNDS / 3


SYMBOLS = {"B": ["m", "n"], "Q": ["n", "n"], "w": ["n"], "y": ["m"], "lam": [], "c": [2]}
LETTERS = [*"BQwyλcInm𝟙e02", "0.5", "1e29", "c_1", "[λ, 2]"]
SHAPES = ["{} {}", "{}{}", "({} + {})", "({} - {})", "{}^T", "({})'", "({})^-1", "‖{}‖", "|{}|"]
SHAPES += [
    "{}^({})",
    "({}, {})",
    "[{}; {}]",
    "<{}, {}>",
    r"\frac{{{}}}{{{}}}",
    "{}[0]",
    "-{}",
    "√{}",
]
SHAPES += [f"{{}} {sign} {{}}" for sign in "*@/·⊙\\"]


def formula(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(LETTERS)
    form = rng.choice(SHAPES)
    if rng.random() < 0.25:
        form = rng.choice(list(spelling.FUNCTIONS)) + rng.choice(
            ("({})", "({})", "({}, {})", " {}")
        )
    return form.format(*(formula(rng, depth - 1) for _ in range(form.count("{}"))))


def test_formulas():
    part = FormulaKey(Expression.parse("B.T @ y"), SYMBOLS, {}, Lettering()).part()
    kind, rng, shaped = part.kind, Random(0), 0
    for _ in range(ROUNDS):
        text = formula(rng, rng.randint(1, 3))
        if rng.random() < 0.3:
            text = garbled(
                rng, text, [*"()[]{}‖|,;._^\\&=$²ᵀ₁\u0302½\0\ud800 ", r"\frac", ".T", ""]
            )
        try:
            answer = kind.read(text)
        except Unreadable:
            continue
        assert to_html(f"${kind.value_tex(answer)}$") and kind.show(answer), text
        assert part.explain(answer) if kind.fits(answer) else kind.misfit(answer), text
        if answer.sizes:
            shaped += 1
            assert (
                replace(kind, shape=answer.sizes).read(kind.source(answer)).equals(answer, (0, 1))
            ), text
    assert shaped > ROUNDS / 6


def test_authors_formulas():
    rng, made = Random(1), 0
    symbols = {"A": ["m", "n"], "S": ["n", "n"], "x": ["n"], "b": ["m"], "k": []}
    for _ in range(ROUNDS):
        with suppress(ExpressionError):
            text = expression(rng, rng.randint(1, 2))
            part = FormulaKey(Expression.parse(text), symbols, SCOPE, Lettering()).part()
            assert to_html(f"${part.key.tex}$"), text
            assert not any(part.kind.matches(m.value, part.key, None) for m in part.mistakes()), (
                text
            )
            made += 1
    assert made > ROUNDS / 10
