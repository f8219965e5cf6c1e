from sympy import Matrix, Rational, zeros

EVERY_PART = ["residual", "objective", "normal_residual", "optimal", "excess", "better"]
SETTINGS = [
    {},
    *({"difficulty": level, "ask": EVERY_PART} for level in ("easy", "normal", "hard")),
    {"difficulty": "computer", "rows": 9, "cols": 2, "ask": EVERY_PART},
]
MANY = {"better"}


def solved(given):
    A, b, x = (Matrix(given[name]).applyfunc(Rational) for name in "Abx")
    return A, b, x, (A.T * A).solve(A.T * b)


def solve(given):
    A, b, x, best = solved(given)
    residual, least = A * x - b, A * best - b
    excess = residual.dot(residual) - least.dot(least)
    return {
        "residual": residual,
        "objective": residual.dot(residual),
        "normal_residual": A.T * residual,
        "optimal": excess == 0,
        "excess": excess,
        "better": best if excess else None,
    }


def alternatives(given, rng):
    _, _, x, best = solved(given)
    if x != best:
        yield {"better": best + (x - best) * Rational(rng.randint(-99, 99), 100)}


def impostors(given, rng):
    _, _, x, best = solved(given)
    yield {"better": x}
    yield {"better": zeros(x.rows, 1)}
    if x == best:
        yield {"better": x * Rational(1000001, 1000000)}
    else:
        yield {"better": None}
        yield {"better": 2 * best - x}
        yield {"better": x + (x - best) / 10**6}
