"""Q is half the Hessian of the polynomial, which Python reads in SymPy's polynomial ring."""

import re
from functools import lru_cache

from sympy import QQ, Matrix, Rational, ring

from tests.oracle.definiteness import SHAPES, classify, matrix

SETTINGS = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"written": "matrix"},
    {"difficulty": "computer", "size": 3},
]
MANY = set()


@lru_cache(maxsize=1)
def _solved(polynomial, B, point):
    _, *x = ring([f"x{i + 1}" for i in range(len(point))], QQ)
    if polynomial:
        source = re.sub(r"(?<=\d) (?=x)", "*", polynomial).replace("^", "**")
        source = re.sub(r"(\d+)/(\d+)", r"QQ(\1, \2)", source)
        f = eval(source, {"QQ": QQ, **{str(variable): variable for variable in x}})
    else:
        entries = matrix(B)
        f = sum(u * v * entries[i, j] for i, u in enumerate(x) for j, v in enumerate(x))
    Q = Matrix([[f.diff(u).diff(v).as_expr() / 2 for v in x] for u in x])
    value = QQ.to_sympy(f(*(QQ.from_sympy(Rational(entry)) for entry in point)))
    return {"Q": Q, "value": value, "class": classify(Q)}


def solve(given):
    B = tuple(map(tuple, given.get("B", ())))
    return _solved(given.get("polynomial"), B, tuple(given["point"]))


def impostors(given, rng):
    key = solve(given)
    yield {"class": rng.choice(sorted(set(SHAPES) - {key["class"]}))}
    yield {"Q": key["Q"].upper_triangular() + key["Q"].upper_triangular(1)}
