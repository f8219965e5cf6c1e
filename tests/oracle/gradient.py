from itertools import combinations

from sympy import Matrix, Rational, eye, zeros

EVERY_PART = ["gradient", "hessian", "stationary", "kind"]
SETTINGS = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"difficulty": "computer", "size": 3},
    *({"form": form, "ask": EVERY_PART} for form in ("linear", "squared_norm", "least_squares")),
]
MANY = {"stationary"}
_last = {}


def function(given):
    data = {name: Matrix(value).applyfunc(Rational) for name, value in given.items()}
    if "A" in data:
        return lambda x: (misfit := data["A"] * x - data["b"]).dot(misfit)
    size = len(given["point"])
    Q = data.get("Q", zeros(size) if "c" in data else eye(size))
    return lambda x: x.dot(Q * x + data.get("c", zeros(size, 1)))


def derivatives(given):
    """The Hessian and the gradient at 0, by differences, which are exact for a quadratic."""
    if _last.get("given") != given:
        f, size = function(given), len(given["point"])
        units = [eye(size).col(i) for i in range(size)]
        origin, ahead = f(zeros(size, 1)), [f(unit) for unit in units]
        H = zeros(size)
        for i in range(size):
            for j in range(i + 1):
                H[i, j] = H[j, i] = f(units[i] + units[j]) - ahead[i] - ahead[j] + origin
        slope = Matrix([ahead[i] - origin - H[i, i] / 2 for i in range(size)])
        _last.update(given=given, found=(H, slope, stationary(H, slope)))
    return _last["found"]


def stationary(H, slope):
    reduced, pivots = H.row_join(-slope).rref()
    if H.cols in pivots:
        return None
    return Matrix([reduced[pivots.index(j), -1] if j in pivots else 0 for j in range(H.cols)])


def is_semidefinite(H):
    subsets = (list(s) for size in range(H.rows) for s in combinations(range(H.rows), size + 1))
    return all(H[subset, subset].det() >= 0 for subset in subsets)


def solve(given):
    H, slope, point = derivatives(given)
    kind = None
    if point is not None:
        kind = "minimum" if is_semidefinite(H) else "maximum" if is_semidefinite(-H) else "saddle"
    gradient = H * Matrix(given["point"]).applyfunc(Rational) + slope
    return {"gradient": gradient, "hessian": H, "stationary": point, "kind": kind}


def alternatives(given, rng):
    H, _, point = derivatives(given)
    if point is not None:
        for flat in H.nullspace():
            yield {"stationary": point + Rational(rng.randint(-20, 20), 7) * flat / max(abs(flat))}


def impostors(given, rng):
    H, slope, point = derivatives(given)
    if point is None:
        yield {"stationary": -slope}
        yield {"kind": rng.choice(("minimum", "maximum", "saddle"))}
        return
    row = next(H.col(j) for j in range(H.cols) if any(H.col(j)))
    yield {"stationary": None}
    yield {"kind": None}
    yield {"stationary": point + row / max(abs(row)) / 5}
    # With a zero in it, the answer has an entry of ordinary size, and the tolerance alone decides.
    for flat in filter(all, H.nullspace()):
        yield {"stationary": point + row / max(abs(row)) + 10**6 * flat}
