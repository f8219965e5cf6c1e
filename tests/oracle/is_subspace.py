"""Reads the description as NumPy, and tries the axioms on every point of two grids.

Whole numbers and sixteenths are exact in floats. Drawn sets have their counterexamples within 12.
"""

import operator
import re
from functools import cache, lru_cache, reduce
from itertools import product

import numpy as np
from sympy import Matrix, Rational

SETTINGS = [{}, {"difficulty": "easy"}, {}, {"space": 2}]
MANY = {"spanning", "axiom", "counterexample"}
RELATIONS = {
    "=": operator.eq,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


@cache
def grid(space):
    whole = sorted(product(range(-12, 13), repeat=space), key=lambda point: sum(map(abs, point)))
    return np.vstack([whole, np.array(whole[: len(whole) // 4]) / 16])


def inside(description, points):
    names = {f"x{index + 1}": column for index, column in enumerate(np.atleast_2d(points).T)}

    def chain(text):
        words = re.split("(<=|>=|=|<|>)", re.sub(r"(?<=[\d)])(?=[x(])", "*", text))
        sides = [eval(side.strip().replace("^", "**"), {}, names) for side in words[::2]]
        links = zip(words[1::2], sides, sides[1:], strict=False)
        return reduce(operator.and_, (RELATIONS[sign](a, b) for sign, a, b in links))

    cases = [re.split(",| and ", case) for case in description.split(" or ")]
    return reduce(operator.or_, (reduce(operator.and_, map(chain, case)) for case in cases))


def exactly(*points):
    return [Matrix([Rational(entry) for entry in point]) for point in points]


@lru_cache(maxsize=1)
def _solved(description, space):
    """Members that span the set, and a counterexample to each axiom found to fail."""
    members = grid(space)[inside(description, grid(space))]
    spanning, off = [], members[members.any(axis=1)]
    while len(off):
        spanning.append(off[0])
        normals = [
            z.T * max(e.q for e in z) ** space
            for z in Matrix.hstack(*exactly(*spanning)).T.nullspace()
        ]
        products = off @ np.array(normals, dtype=float).reshape(-1, space).T
        off = off[(np.abs(products) > 1e-6).any(axis=1)]
    failures = {}
    if not inside(description, np.zeros(space)).all():
        failures["zero"] = exactly(spanning[0], spanning[0] * 0)
    for factor in (-1, 0, 64, 0.5):
        if len(out := members[~inside(description, members * factor)]):
            failures.setdefault("scaling", exactly(out[0], out[0] * factor))
    for u in spanning:
        if len(out := members[~inside(description, members + u)]):
            failures.setdefault("addition", exactly(u, out[0], u + out[0]))
    return exactly(*spanning), failures


def solved(given):
    return _solved(given["set"], given["space"])


def solve(given):
    spanning, failures = solved(given)
    axiom = next(iter(failures), None)
    return {
        "subspace": not failures,
        "spanning": spanning,
        "axiom": axiom,
        "counterexample": failures.get(axiom),
    }


def alternatives(given, rng):
    spanning, failures = solved(given)
    for axiom, vectors in failures.items():
        yield {"axiom": axiom, "counterexample": vectors}
    if not failures:
        yield {"spanning": [vector / rng.choice((-3, 7)) for vector in spanning[::-1]]}
    elif "scaling" not in failures:
        yield {"counterexample": [vector * Rational(10, 7) for vector in failures["addition"]]}


def impostors(given, rng):
    spanning, failures = solved(given)
    u = spanning[0]
    yield {"spanning": spanning[1:]}
    yield {"counterexample": [u, u]}
    yield from ({"axiom": axiom} for axiom in ("zero", "scaling") if axiom not in failures)
    if "scaling" not in failures:
        rounded = (u / 7).evalf(4)
        yield {"counterexample": [rounded, rounded * 10**4]}
    if failures:
        yield {"axiom": None}
        yield {"counterexample": None}
        *members, outsider = next(iter(failures.values()))
        yield {"counterexample": [outsider, outsider * 2]}
        yield {"spanning": [*members, *spanning, outsider]}
    else:
        yield {"axiom": "addition"}
