from functools import lru_cache

from sympy import GramSchmidt, Matrix, Rational, eye, zeros

SETTINGS = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"difficulty": "computer", "rows": 6, "cols": 5},
]
MANY = {"T", "W"}


@lru_cache(maxsize=1)
def _completed(table):
    """The full rows bound the rank from below; each other row must fit their span in one way."""
    full = Matrix([row for row in table if None not in row]).applyfunc(Rational)
    reduced, pivots = full.rref()
    W, weights = reduced[: len(pivots), :], []
    for row in table:
        shown = [j for j, entry in enumerate(row) if entry is not None]
        equations = W[:, shown].T.row_join(Matrix([Rational(row[j]) for j in shown]))
        solution, used = equations.rref()
        assert used == tuple(range(W.rows)), "the shown entries do not determine the table"
        weights.append(list(solution[: W.rows, -1]))
    return Matrix(weights), W


def completed(given):
    return _completed(tuple(map(tuple, given["X"])))


def solve(given):
    T, W = completed(given)
    X = T * W
    # Some independent rows of X: unlike an echelon form, they are of the size of the ratings.
    full = [i for i, row in enumerate(given["X"]) if None not in row]
    profiles = X[[full[i] for i in T[full, :].T.rref()[1]], :]
    return {
        "rank": W.rows,
        "T": (X * profiles.T * (profiles * profiles.T).inv()).tolist(),
        "W": profiles,
        "missing": [
            X[i, j] for i, row in enumerate(given["X"]) for j, e in enumerate(row) if e is None
        ],
    }


def alternatives(given, rng):
    T, W = completed(given)
    # Orthogonal profiles, as nearly dependent ones need not survive rounding.
    X, W = (
        T * W,
        Matrix([row / max(abs(row)) for row in GramSchmidt([W[i, :] for i in range(W.rows)])]),
    )
    T = X * W.T * (W * W.T).inv()
    yield {"T": T.tolist(), "W": W}
    M = eye(W.rows) * Rational(rng.randint(1, 20), rng.choice((-7, 3)))
    M[-1, 0] *= 2
    M[0, -1] += M[0, 0] / 3
    yield {"T": (T * M).tolist(), "W": M.inv() * W}


def impostors(given, rng):
    T, W = completed(given)
    yield {"T": eye(T.rows), "W": T * W}
    yield {"T": T.row_join(zeros(T.rows, 1)), "W": W.col_join(W[0, :])}
    yield {"T": (T * Rational(51, 50)).tolist(), "W": W}
    yield {"T": (T * 10**6).tolist(), "W": W * Rational(51, 50) / 10**6}
    if W.rows > 1:
        yield {"T": T[:, 1:].tolist(), "W": W[1:, :]}
