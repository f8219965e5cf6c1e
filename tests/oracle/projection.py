from sympy import Matrix, Rational, sqrt

SETTINGS = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"rows": 3, "cols": 1},
    {"rows": 5, "cols": 3},
    {"difficulty": "computer", "rows": 8, "cols": 2},
]
MANY = set()


def solve(given):
    A, b = Matrix(given["A"]).applyfunc(Rational), Matrix(given["b"]).applyfunc(Rational)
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
