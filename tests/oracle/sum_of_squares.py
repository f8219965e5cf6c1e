import re
from functools import lru_cache

from sympy import Matrix, Rational, diag

EVERY_PART = ["A", "b", "combination", "gram", "rhs", "constant", "x"]
SETTINGS = [
    {"difficulty": level, "ask": EVERY_PART} for level in ("easy", "normal", "hard", "computer")
]
MANY = set()


@lru_cache(maxsize=1)
def system(objective):
    """A and b, found by evaluating each bracket at the origin and at the unit vectors."""
    cols = max(map(int, re.findall(r"x(\d+)", objective)))
    rows, targets = [], []
    for bracket in re.findall(r"\((.*?)\)\^2", objective):
        source = re.sub(r"(?<![x\d])[\d.]+", r"R('\g<0>')", bracket).replace(")x", ")*x")
        constant, *values = (
            eval(source, {"R": Rational} | {f"x{j}": int(j == unit) for j in range(1, cols + 1)})
            for unit in range(cols + 1)
        )
        rows.append([value - constant for value in values])
        targets.append(-constant)
    return Matrix(rows), Matrix(targets)


def solve(given):
    A, b = system(given["objective"])
    return {
        "A": A,
        "b": b,
        "combination": A * Matrix(given["point"]),
        "gram": A.T * A,
        "rhs": A.T * b,
        "constant": b.dot(b),
        "x": (A.T * A).solve(A.T * b),
    }


def rearranged(given, rng):
    A, b = system(given["objective"])
    signs = diag(*rng.choices((-1, 1), k=A.rows))
    P = signs[rng.sample(range(A.rows), A.rows), :]
    return P * A, P * b


def alternatives(given, rng):
    A, b = rearranged(given, rng)
    yield {"A": A, "b": b, "combination": A * Matrix(given["point"])}


def impostors(given, rng):
    A, b = rearranged(given, rng)
    yield {"A": 2 * A, "b": 2 * b}
    if any(A.T * b):
        yield {"A": A, "b": -b}
    if any(combination := A * Matrix(given["point"])):
        yield {"A": A, "b": b, "combination": -combination}
