"""Tests each gap between the real roots of det Q(t), which SymPy isolates exactly."""

import re
from functools import lru_cache
from itertools import pairwise

from sympy import QQ, Matrix, Poly, Rational, Symbol, oo, sympify
from sympy.polys.matrices import DomainMatrix

from tests.oracle.definiteness import classify, matrix

SETTINGS = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"difficulty": "computer", "size": 3},
]
MANY = set()
t = Symbol("t")


@lru_cache(maxsize=1000)
def entry(written):
    return sympify(re.sub(r"(?<=\d) t", "*t", str(written)))


def solve(given):
    if "Q" in given:
        Q = Matrix([list(map(entry, row)) for row in given["Q"]])
    else:
        Q = matrix(given["Q0"]) + t * matrix(given["Q1"])
    determinant = QQ[t].to_sympy(DomainMatrix.from_Matrix(Q).convert_to(QQ[t]).det())
    roots = [low for (low, _), _ in Poly(determinant, t).intervals(eps=Rational(1, 10**12))]
    for low, high in pairwise([-oo, *roots, oo]):
        inside = high - 1 if low == -oo else low + 1 if high == oo else (low + high) / 2
        if classify(Q.xreplace({t: inside})) == "positive_definite":
            return {"lower": low, "upper": high}
    raise AssertionError("no t works")


def impostors(given, rng):
    yield {"lower": -oo, "upper": oo}
