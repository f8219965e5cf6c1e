"""The sets written in YAML, solved again in SymPy from what their sheets print.

Each function takes a variant's givens and returns a right answer to every part. `Many` holds
several right answers and some wrong ones. A formula is text, as a student would type it.
"""

from collections import Counter
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace

import sympy as sp

from grader.answers import Typed
from grader.marking.marks import mark_answers
from grader.spec.issuer import Issuer
from grader.spec.loader import load_spec
from tests.oracle.harness import perturbed, rounded, written

SETS = ("derivations", "orthogonality", "eigenvalues", "models")


@dataclass
class Many:
    right: list
    wrong: list


@dataclass
class Formula:
    """A wrong one differs by a sign, a factor or a term."""

    right: str
    wrong: str


def least_squares(A, b):
    return A.pinv() * b


def unit(v):
    return v / v.norm()


def unsigned(v):
    return Many([v, -v], [2 * v, 0 * v])


def direction(v):
    aside = sp.Matrix([v[1], -v[0], *[0] * (len(v) - 2)]) if any(v[:2]) else sp.eye(len(v))[:, 0]
    return Many([v, -3 * v, unit(v)], [0 * v, v + aside / 10])


def basis(vectors, size):
    outside = next(iter(sp.Matrix.hstack(*vectors).T.nullspace()))
    mixed = [sum(vectors[: k + 1], sp.zeros(size, 1)) * -2 for k in range(len(vectors))]
    wrong = [[vectors[0] + outside, *vectors[1:]], [*vectors, 2 * vectors[0]]]
    return Many([vectors, mixed], wrong + ([vectors[1:]] if len(vectors) > 1 else []))


def in_any_order(numbers):
    return Many([numbers, numbers[::-1]], [[numbers[0] + 1, *numbers[1:]]])


def spectrum(S):
    return S.charpoly().real_roots()


def top_vector(S):
    return (S - spectrum(S)[-1] * sp.eye(S.rows)).nullspace()[0]


def first(g):
    return {
        "linear": Formula(f"{g.k}c", f"{g.k}x"),
        "square": Formula(f"{g.p}(x + x)", f"{g.p}x"),
        "distance": Formula(f"{2 * g.q}({g.q}x - c)", f"2({g.q}x - c)"),
    }


def quadratic(g):
    return {
        "general": Formula(f"{g.p}Qx + {g.p}Q'x", f"{2 * g.p}Qx"),
        "symmetric": Formula(f"{g.q}(Q + Q^T)x - {g.k}c", f"{g.q}Qx - {g.k}c"),
        "minimiser": Formula(f"({2 * g.q}Q)^-1 ({g.k}c)", f"-({2 * g.q}Q)^-1 ({g.k}c)"),
    }


def objective(g):
    x = sp.Matrix(sp.symbols("x1 x2"))
    error = g.A * x - g.b
    gradient = (g.k * error.T * error).jacobian(x).T.subs(dict(zip(x, g.x, strict=True)))
    return {
        "gradient": Formula(f"{2 * g.k}(AᵀAx − Aᵀb)", f"{2 * g.k}Aᵀ(b − Ax)"),
        "hessian": Formula(f"{2 * g.k}A'A", f"{2 * g.k}AA'"),
        "g": gradient,
    }


def normal(g):
    return {
        "minimiser": Formula("pinv(A) @ b", "A'b"),
        "scaled": Formula(f"({g.p}A)^+ (-{g.q}b)", f"({g.p}A)^+ ({g.q}b)"),
        "x_hat": least_squares(g.A, g.b),
    }


def inverse(g):
    return {
        "tall": Formula(f"({g.p**2}A'A)^-1 ({g.p}A)'", f"{g.p}(A'A)^-1 A'"),
        "wide": Formula(f"({g.q}B)'({g.q**2}BB')^-1", f"(B'B)^-1 B'/{g.q}"),
        "C": g.A.pinv(),
    }


def line(g):
    return {
        "step": Formula(f"-{g.k} b'a/‖{g.k}a‖²", f"-b'a/({g.k}‖a‖)"),
        "matrix": Formula("a(a'a)^-1 a'", "aa'"),
        "p": g.a * least_squares(g.a, g.b),
    }


def span(g):
    return {
        "matrix": Formula("A A^+", "AA'"),
        "stretch": Formula(f"{g.j}QQ' + {g.k}(I - QQ')", f"{g.k}QQ' + {g.j}(I - QQ')"),
        "p": g.A * least_squares(g.A, g.b),
    }


def learning(g):
    return {
        "gradient": Formula(f"2({g.p}X'(Xw - y)/m + {g.k}w)", f"2({g.p}X'(Xw - y) + {g.k}w)"),
        "minimiser": Formula(f"X'(XX' + ({g.k}m/{g.p})I)^-1 y", f"(X'X + ({g.k}/{g.p})I)^-1 X'y"),
    }


def frame(g):
    q3 = g.q1.cross(g.q2)
    weights = [sp.Matrix.hstack(g.q1, g.q2, q).solve(g.b) for q in (q3, -q3)]
    return {"q3": unsigned(q3), "c": Many(weights, [weights[0] + sp.ones(3, 1)])}


def schmidt(g):
    _, v2, v3 = sp.GramSchmidt([g.a1, g.a2, g.a3])
    return {"v2": direction(v2), "v3": direction(v3), "q3": unsigned(unit(v3))}


def qr(g):
    (Q, R), flip = g.A.QRdecomposition(), sp.diag(1, -1)
    x = least_squares(g.A, g.b)
    return {
        "Q": Many([Q, Q * flip], [Q[:, ::-1], 2 * Q]),
        "R": Many([R, flip * R], [R.T]),
        "x": x,
        "d": (g.A * x - g.b).norm(),
    }


def complement(g):
    vectors = g.A.T.nullspace()
    return {"dimension": sp.Integer(len(vectors)), "basis": basis(vectors, 5)}


def split(g):
    p = g.A * least_squares(g.A, g.b)
    return {"z": direction(g.A[:, 0].cross(g.A[:, 1])), "r": g.b - p, "p": p}


def four(g):
    return {
        "columns": basis(g.A.columnspace(), 3),
        "rows": basis(g.A.T.columnspace(), 4),
        "kernel": basis(g.A.nullspace(), 4),
        "left": basis(g.A.T.nullspace(), 3),
    }


def pair(g):
    return {"lam": in_any_order(spectrum(g.S)), "v": direction(top_vector(g.S))}


def rebuild(g):
    (u,) = g.v.T.nullspace()
    V = g.v.row_join(u)
    return {"u": direction(u), "S": V * sp.diag(g.lam1, g.lam2) * V.inv()}


def signs(g):
    classes = ("positive_definite", "positive_semidefinite", "negative_definite")
    classes += ("negative_semidefinite", "indefinite")
    kind = next(name for name in classes if getattr(g.S, f"is_{name}"))
    return {
        "lam": in_any_order(spectrum(g.S)),
        "kind": Many([kind], [name for name in classes if name != kind]),
        "largest": 4 * spectrum(g.S)[-1],
    }


def shift(g):
    return {
        "lam": in_any_order(spectrum(g.S)),
        "t": spectrum(-g.S)[-1],
        "mu": in_any_order(spectrum(g.S**2 - g.k * sp.eye(2))),
    }


def singular(g):
    v = unit(top_vector(g.A.T * g.A))
    sizes = g.A.singular_values()
    return {"sigma": in_any_order(sizes), "v": unsigned(v), "u": unsigned(g.A * v / max(sizes))}


def nearest(g):
    u = top_vector(g.A * g.A.T)
    B = u * least_squares(u, g.A)
    return {"v": direction(g.A.T * u), "B": B, "error": min(g.A.singular_values()) ** 2}


def ridge(g):
    x = sp.Matrix(sp.symbols("x1 x2"))
    loss = (g.A * x - g.b).dot(g.A * x - g.b) + g.lam * x.dot(x)
    best = sp.solve([loss.diff(entry) for entry in x], list(x))
    return {"M": sp.hessian(loss, list(x)) / 2, "x_hat": x.subs(best)}


def weighted(g):
    rows = [row for row in range(3) for _ in range(g.D[row, row])]  # a weight repeats its row
    A, b = g.A[rows, :], g.b[rows, :]
    return {
        "rule": Formula("((DA)'A)^-1 (DA)'b", "(DA)^+ Db"),
        "M": A.T * A,
        "x_hat": least_squares(A, b),
    }


def shortest(g):
    x, (null,) = least_squares(g.A, g.b), g.A.nullspace()
    others = Many([x + null, x - null / 3], [x, x + null + g.A[0, :].T / 50])
    return {"z": least_squares(g.A.T, x), "x_hat": x, "u": others}


def redundant(g):
    x = least_squares(g.A, g.b)
    return {"t": x[0] + g.k * x[1], "x_hat": x}


def error_rate(X, w, labels):
    return sp.Rational(sum(bool(p * y < 0) for p, y in zip(X * w, labels, strict=True)), X.rows)


def threshold(g):
    w = least_squares(g.t.row_join(sp.ones(4, 1)), g.y)
    return {"w": w, "c": -w[1] / w[0], "error": error_rate(g.s.row_join(sp.ones(8, 1)), w, g.u)}


def classifier(g):
    w = (g.X.T * g.X).solve(g.X.T * g.y)
    return {"w": w, "error": error_rate(g.X_test, w, g.y_test)}


def _exact(plain):
    if not isinstance(plain, list):
        return sp.Rational(plain)
    return sp.Matrix(
        [
            [sp.Rational(entry) for entry in (row if isinstance(row, list) else [row])]
            for row in plain
        ]
    )


def _attempts(answers, rng):
    """(kind, typed answers, whether they should pass). Alternatives go together by position."""
    many = {name: each for name, each in answers.items() if isinstance(each, Many)}
    formulas = {name: each for name, each in answers.items() if isinstance(each, Formula)}
    single = {name: each for name, each in answers.items() if name not in many | formulas}
    for index in range(max((len(each.right) for each in many.values()), default=1)):
        chosen = single | {name: each.right[index % len(each.right)] for name, each in many.items()}
        typed = {name: each.right for name, each in formulas.items()}
        yield (
            "alternative" if index else "exact",
            typed | {n: written(v) for n, v in chosen.items()},
            True,
        )
        yield "rounded", {name: written(value, rounded) for name, value in chosen.items()}, True
    for name, value in single.items():
        yield "perturbed", {name: perturbed(value, rng)}, False
    for name, each in many.items():
        yield from (("impostor", {name: written(value)}, False) for value in each.wrong)
    for name, each in formulas.items():
        yield "impostor", {name: each.wrong}, False


def compare(name, variants, seed):
    """Counts of verdicts by kind, and a line for each false one. `variants` are of each problem."""
    spec, rng, counts, false = load_spec(name), Random(seed), Counter(), []
    issuer = Issuer(spec.catalog, spec.conventions, seed)
    for entry in (entry for entry in spec.entries if entry.problem.type == "question"):
        for index in range(variants):
            problem = issuer.variant(entry, f"s{index}")
            rubric = spec.catalog.rubric(problem, spec.conventions)
            public = {
                k: _exact(v) for k, v in problem.given.items() if k not in rubric.given.private
            }
            answers = globals()[problem.id](SimpleNamespace(**public))
            assert list(answers) == list(rubric.ask), problem.id
            counts["variants"] += 1
            for kind, typed, should_pass in _attempts(answers, rng):
                marks = mark_answers(rubric, {part: Typed(text) for part, text in typed.items()})
                counts[kind] += bool(typed)
                verdicts = {part: (marks[part].status, marks[part].feedback) for part in typed}
                statuses = {status for status, _ in verdicts.values()}
                if statuses - {"correct"} if should_pass else statuses & {"correct", "unreadable"}:
                    false.append(f"{problem.id} {kind}: {problem.given} {typed} -> {verdicts}")
    return counts, false
