"""Pairs of formulas, made by rewriting or spoiling one. SymPy decides whether they are equal.

A formula is a tuple: its operation, its shape, and its operands.
"""

from collections import Counter
from random import Random

import sympy as sp

from grader.expressions import Expression, FormulaKey, Lettering

SHAPES = {"A": "mn", "B": "mn", "Q": "nn", "S": "nn", "x": "n1", "y": "n1", "b": "m1", "lam": "11"}
SYMBOLS = {name: [size for size in shape if size != "1"] for name, shape in SHAPES.items()}
SYMBOLS["S"] = {"shape": ["n", "n"], "is": "symmetric"}
STYLES = {
    "numpy": {"T": "{}.T", "inv": "np.linalg.inv({})", "square": "norm({})**2", "lam": "lam"},
    "plain": {"T": "{}^T", "inv": "{}^-1", "square": "||{}||^2", "lam": "lambda"},
    "unicode": {"T": "{}ᵀ", "inv": "{}⁻¹", "square": "‖{}‖²", "lam": "λ"},
    "matlab": {"T": "{}'", "inv": "inv({})", "square": "norm({})^2", "lam": "lambda"},
    "tex": {
        "T": r"{}^\top ",
        "inv": "{}^{{-1}}",
        "square": r"\lVert {} \rVert^2",
        "lam": r"\lambda ",
    },
}


def times(left, right):
    shape = (
        right[1] if left[1] == "11" else left[1] if right[1] == "11" else left[1][0] + right[1][1]
    )
    return "*", shape, left, right


def turned(formula):
    return "T", formula[1][::-1], formula


def number(value):
    return "number", "11", value


def build(rng, shape, depth):
    names = [name for name, own in SHAPES.items() if shape in (own, own[::-1])]
    if depth <= 0 and names:
        name = rng.choice(names)
        leaf = ("name", SHAPES[name], name)
        return leaf if SHAPES[name] == shape else turned(leaf)
    choice, inner = rng.randrange(7) if depth > 0 else 6, rng.choice("mn") if depth > 0 else "n"
    if choice == 0:
        return rng.choice("+-"), shape, build(rng, shape, depth - 1), build(rng, shape, depth - 1)
    if choice == 1:
        scale = rng.choice((number(2), number(3), build(rng, "11", depth - 2)))
        return times(scale, build(rng, shape, depth - 1))
    if choice == 2 and shape == "11":
        return "square", shape, build(rng, inner + "1", depth - 1)
    if choice == 2 and shape in ("nn", "mm"):
        shift = times(("name", "11", "lam"), ("I", shape))
        return "inv", shape, ("+", shape, build(rng, shape, depth - 1), shift)
    if choice == 3:
        return "/", shape, build(rng, shape, depth - 1), ("square", "11", build(rng, "n1", 0))
    if choice == 4 and "1" not in shape:
        inner = "1"
    return times(build(rng, shape[0] + inner, depth - 1), build(rng, inner + shape[1], depth - 1))


def _changed_somewhere(rng, formula, change):
    places = [i for i, each in enumerate(formula) if isinstance(each, tuple)]
    if places and rng.random() < 0.55:
        at = rng.choice(places)
        return *formula[:at], _changed_somewhere(rng, formula[at], change), *formula[at + 1 :]
    return change(formula)


def rewritten(formula):
    """By a law of algebra."""
    match formula:
        case ("+", shape, a, b):
            return "+", shape, b, a
        case ("-", shape, a, b):
            return "+", shape, times(number(-1), b), a
        case ("*", shape, a, ("+" | "-" as sign, _, b, c)):
            return sign, shape, times(a, b), times(a, c)
        case ("*", _, a, b):
            return turned(times(turned(b), turned(a)))
        case ("square", _, v):
            return times(turned(v), v)
        case ("inv", shape, a):
            return turned(("inv", shape, turned(a)))
        case ("name", _, "S"):
            return turned(formula)
        case ("name", shape, _):
            return "-", shape, times(number(2), formula), formula
    return formula


def spoilt(formula):
    match formula:
        case ("+" | "-" as sign, shape, a, b):
            return "+" if sign == "-" else "-", shape, a, b
        case ("*", "nn" | "mm", a, b) if a[1] == b[1]:
            return times(b, a)
        case ("inv" | "/", _, a, *_):
            return a
        case ("name", shape, "A" | "B" | "x" | "y" as name):
            return "name", shape, {"A": "B", "B": "A", "x": "y", "y": "x"}[name]
        case (_, "nn" | "mm", *_):
            return turned(formula)
    return times(number(2), formula)


def spelt(formula, style):
    def operand(each, bare=("name", "I")):
        return spelt(each, style) if each[0] in bare else f"({spelt(each, style)})"

    forms, factors = STYLES[style], ("name", "I", "T", "inv")
    match formula:
        case ("name", _, name):
            return forms.get(name, name) if name == "lam" else name
        case ("number", _, value):
            return str(value)
        case ("I", shape):
            return f"eye({shape[0]})" if style in ("numpy", "matlab") else "I"
        case ("+" | "-" as sign, _, a, b):
            return f"{spelt(a, style)} {sign} {operand(b, (*factors, '*'))}"
        case ("*", _, a, b):
            is_scaling = "11" in (a[1], b[1])
            joint = {"numpy": "*" if is_scaling else " @ ", "matlab": "*"}.get(style, " ")
            return operand(a, (*factors, "*")) + joint + operand(b, factors)
        case ("/", _, a, b) if style == "tex":
            return rf"\frac{{{spelt(a, style)}}}{{{spelt(b, style)}}}"
        case ("/", _, a, b):
            return f"{operand(a)}/{operand(b, ('square',))}"
    return forms[formula[0]].format(operand(formula[2]))


def value(formula, point):
    match formula:
        case ("name", _, name):
            return point[name]
        case ("number", _, entry):
            return sp.Matrix([entry])
        case ("I", shape):
            return sp.eye(point[shape[0]])
    op, _, *operands = formula
    a, *rest = (value(each, point) for each in operands)
    match op, *rest:
        case ("*", b):
            return a[0] * b if a.shape == (1, 1) else a * b[0] if b.shape == (1, 1) else a * b
        case ("/", b):
            return a / b[0]
        case (_, b):
            return a + b if op == "+" else a - b
    return a.T if op == "T" else a.inv() if op == "inv" else a.T * a


def are_equal(rng, first, second):
    for m, n in ((2, 3), (4, 3)):
        point = {"m": m, "n": n, "1": 1}
        for name, (rows, cols) in SHAPES.items():
            point[name] = sp.Matrix(
                point[rows], point[cols], lambda *_: rng.randint(-999, 999) or 1
            )
        point["S"] += point["S"].T
        if value(first, point) != value(second, point):
            return False
    return True


def compare(count, seed):
    """How many pairs were equal and unequal, and those on which the verdict is not SymPy's."""
    rng, counts, wrong = Random(seed), Counter(), []
    for index in range(count):
        key = answer = build(rng, rng.choice(("11", "n1", "m1", "nn", "mn")), rng.randint(1, 3))
        for change in [spoilt] * (index % 2) + [rewritten] * 3:
            answer = _changed_somewhere(rng, answer, change)
        text = spelt(answer, rng.choice(list(STYLES)))
        part = FormulaKey(Expression.parse(spelt(key, "numpy")), SYMBOLS, {}, Lettering()).part()
        kind, is_equal = part.kind, are_equal(rng, key, answer)
        counts["equal" if is_equal else "unequal"] += 1
        reading = kind.read(text)
        same_print = kind.fingerprint(reading) == kind.fingerprint(part.key)
        if not kind.matches(reading, part.key, None) == same_print == is_equal:
            wrong.append(f"{text} against {spelt(key, 'numpy')}")
        for printed in (kind.source(part.key), f"${part.key.tex}$") if index % 4 == 0 else ():
            if not kind.matches(kind.read(printed), part.key, None):
                wrong.append(f"{printed} is not read back as {spelt(key, 'numpy')}")
    return counts, wrong
