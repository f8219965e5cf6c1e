from sympy import Matrix, Rational, sqrt

SETTINGS = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"rows": 3, "cols": 1},
    {"form": "equations"},
    {"form": "equations", "rows": 4, "cols": 2},
    {"form": "equations", "difficulty": "computer", "rows": 5},
    {"rows": 5, "cols": 3},
    {"difficulty": "computer", "rows": 8, "cols": 2},
]
MANY = set()


def solve(given):
    A, b = (Matrix(rows).applyfunc(Rational) for rows in (given.get("A") or given["C"], given["b"]))
    if "C" in given:
        A = Matrix.hstack(*A.nullspace())
    pinv = (A.T * A).inv() * A.T
    P = A * pinv
    rest = b - P * b
    return {
        "coefficients": pinv * b,
        "matrix": P,
        "projection": P * b,
        "perpendicular": rest,
        "distance": sqrt(rest.dot(rest), evaluate=False),
    }
