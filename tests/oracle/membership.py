from functools import lru_cache

from sympy import Matrix, Rational, zeros

SETTINGS = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"rows": 4, "cols": 2},
    {"rows": 3, "cols": 3},
    {"rows": 3, "cols": 4, "rank": 2},
    {"difficulty": "computer", "rows": 6, "cols": 2},
]
MANY = {"certificate"}


@lru_cache(maxsize=1)
def _solved(rows, entries):
    """Weights if there are any, and the vectors orthogonal to the columns."""
    A, v = Matrix(rows).applyfunc(Rational), Matrix(entries).applyfunc(Rational)
    reduced, pivots = A.row_join(v).rref()
    weights = None
    if A.cols not in pivots:
        weights = zeros(A.cols, 1)
        for row, column in enumerate(pivots):
            weights[column] = reduced[row, -1]
    return A, v, weights, A.T.nullspace()


def solved(given):
    return _solved(tuple(map(tuple, given["A"])), tuple(given["v"]))


def best(normals, v):
    return max(normals, key=lambda z: abs(z.dot(v)) / max(abs(z)))


def solve(given):
    _, v, weights, normals = solved(given)
    if weights is not None:
        return {"member": True, "certificate": weights}
    return {"member": False, "certificate": best(normals, v)}


def alternatives(given, rng):
    A, v, weights, normals = solved(given)
    if weights is None:
        yield {"certificate": best(normals, v) * Rational(rng.choice((-1, 1000, 3)), 7)}
    else:
        for shift in A.nullspace():
            yield {
                "certificate": weights + shift / max(abs(shift)) * Rational(rng.randint(1, 9), 7)
            }


def impostors(given, rng):
    A, v, weights, normals = solved(given)
    column = A.col(0) / max(abs(A.col(0)))
    yield {"certificate": zeros(A.rows, 1)}
    if weights is not None:
        yield {"certificate": weights + A.row(0).T / max(abs(A.row(0))) / 20}
        if A.rows != A.cols:
            yield {"certificate": normals[0]}
        return
    z = best(normals, v)
    yield {"certificate": z / max(abs(z)) + column / 20}
    for blind in A.row_join(v).T.nullspace()[:1]:
        yield {"certificate": (blind / max(abs(blind)) * Rational(5, 7)).evalf(4)}
