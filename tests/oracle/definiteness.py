"""The class comes from the characteristic polynomial, and witnesses from Schur complements."""

from functools import lru_cache
from itertools import pairwise

from sympy import QQ, Matrix, Rational, zeros
from sympy.polys.matrices import DomainMatrix

EVERY_PART = ["minors", "class", "witness", "shape"]
SETTINGS = [
    {},
    {"ask": EVERY_PART},
    {"difficulty": "hard"},
    {"size": 3, "ask": EVERY_PART, "classes": ["positive_semidefinite", "indefinite"]},
    {"difficulty": "computer", "size": 4},
]
MANY = {"witness"}
SHAPES = {
    "positive_definite": "bowl",
    "negative_definite": "cap",
    "positive_semidefinite": "trough",
    "negative_semidefinite": "ridge",
    "indefinite": "saddle",
}


def matrix(rows):
    return Matrix(rows).applyfunc(Rational)


def over_rationals(Q):
    return DomainMatrix.from_Matrix(Q).convert_to(QQ)


def minors(Q):
    exact = over_rationals(Q)
    return [QQ.to_sympy(exact[:k, :k].det()) for k in range(1, Q.rows + 1)]


def classify(Q):
    """All the roots are real, so Descartes's rule of signs counts the positive ones exactly."""
    coefficients = over_rationals(Q).charpoly()
    rank = max(index for index, value in enumerate(coefficients) if value)
    positive = sum(a * b < 0 for a, b in pairwise(filter(None, coefficients)))
    if 0 < positive < rank:
        return "indefinite"
    sign = "positive" if positive == rank else "negative"
    return f"{sign}_{'' if rank == Q.rows else 'semi'}definite"


def witness(Q):
    """At the first minor that is not positive, the best x that ends in 1 there."""
    k = next((k for k, minor in enumerate(minors(Q)) if minor <= 0), None)
    if k is None:
        return None
    head = -Q[:k, :k].LUsolve(Q[:k, k]) if k else []
    return Matrix([*head, 1, *[0] * (Q.rows - k - 1)])


def other_vectors(Q, rng):
    """(a vector, whether it is a witness)"""
    found = witness(Q)
    yield zeros(Q.rows, 1), False
    yield None, found is None
    for scale in (1, Rational(1, 10**9), 10**9):
        x = Matrix([rng.randint(-3, 3) for _ in range(Q.rows)])
        if any(x):
            value = x.dot(Q * x)
            # Scaled, a vector may count as rounded, so it must be clear of the boundary.
            if scale == 1 or value <= 0 or value > sum(abs(Q)) * max(abs(x)) ** 2 / 50:
                yield x * scale, bool(value <= 0)
    if found is not None:
        yield found * Rational(rng.choice((-1, 1)) * rng.randint(3, 60), 7), True
        yield found / 10**7, True


@lru_cache(maxsize=1)
def _matrix(rows):
    return matrix(rows)


def given_matrix(given):
    return _matrix(tuple(map(tuple, given["Q"])))


def solve(given):
    Q = given_matrix(given)
    kind = classify(Q)
    return {"minors": minors(Q), "class": kind, "witness": witness(Q), "shape": SHAPES[kind]}


def alternatives(given, rng):
    return ({"witness": x} for x, valid in other_vectors(given_matrix(given), rng) if valid)


def impostors(given, rng):
    Q = given_matrix(given)
    other = rng.choice(sorted(set(SHAPES) - {classify(Q)}))
    yield {"class": other}
    yield {"shape": SHAPES[other]}
    yield from ({"witness": x} for x, valid in other_vectors(Q, rng) if not valid)
