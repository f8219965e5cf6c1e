from functools import lru_cache

from sympy import Matrix, Rational

EVERY_PART = [
    *("consistent", "unique", "gram", "rhs", "gram_inverse", "pinv", "left_inverse"),
    *("x", "fit", "residual", "objective"),
]
SETTINGS = [
    {"ask": EVERY_PART},
    {},
    {"difficulty": "easy", "ask": EVERY_PART},
    {"difficulty": "hard"},
    {"rows": 3, "cols": 3, "ask": EVERY_PART},
    {"rows": 2, "cols": 3, "rank": 2, "ask": EVERY_PART},
    {"rows": 4, "cols": 3, "rank": 2, "ask": EVERY_PART},
    {"difficulty": "computer", "rows": 8, "cols": 2, "ask": ["gram", "x", "objective"]},
]
MANY = {"x", "left_inverse"}


@lru_cache(maxsize=1)
def _solved(rows, targets):
    A, b = Matrix(rows).applyfunc(Rational), Matrix(targets).applyfunc(Rational)
    columns, echelon = A.rank_decomposition()
    pinv = echelon.T * (echelon * echelon.T).inv() * (columns.T * columns).inv() * columns.T
    return A, b, pinv, columns.cols == A.cols


def solved(given):
    return _solved(tuple(map(tuple, given["A"])), tuple(given["b"]))


def solve(given):
    A, b, pinv, independent = solved(given)
    residual = A * pinv * b - b
    return {
        "consistent": not any(residual),
        "unique": independent,
        "gram": A.T * A,
        "rhs": A.T * b,
        "gram_inverse": (A.T * A).inv() if independent else None,
        "pinv": pinv,
        "left_inverse": pinv if independent else None,
        "x": pinv * b,
        "fit": A * pinv * b,
        "residual": residual,
        "objective": residual.dot(residual),
    }


def alternatives(given, rng):
    A, b, pinv, independent = solved(given)
    if independent and A.is_square:
        return
    if independent:
        weights = Matrix([Rational(rng.randint(-3, 3), 3) for _ in range(A.cols)])
        vector = A.T.nullspace()[0]
        yield {"left_inverse": pinv + weights * vector.T / max(abs(vector))}
    else:
        yield {"x": pinv * b + Rational(rng.randint(-20, 20), 7) * A.nullspace()[0]}


def impostors(given, rng):
    A, b, pinv, independent = solved(given)
    x, row = pinv * b, A.row(0).T / max(abs(A.row(0)))
    yield {"x": x + row / 20}
    yield {"left_inverse": None if independent else pinv}
    yield {"left_inverse": pinv * Rational(51, 50)}
    if not independent and all(A.nullspace()[0]):
        yield {"x": x + row + 10**6 * A.nullspace()[0]}
