"""Each claim is stated again here. Every counterexample is checked against it before use."""

from sympy import Matrix, Rational, diag, eye, ones, zeros

from tests.oracle.definiteness import classify, matrix, minors, other_vectors, witness

PLAIN = [
    *("positive_entries", "positive_diagonal", "positive_determinant"),
    *("positive_trace_and_determinant", "inverse"),
]
SETTINGS = [{}, {"difficulty": "hard"}, {}, {"difficulty": "easy"}, {"claims": PLAIN}]
MANY = {"counterexample"}


def definite(M):
    return M.is_symmetric(simplify=False) and all(minor > 0 for minor in minors(M))


def symmetric(test):
    return lambda A, B: B.is_symmetric(simplify=False) and test(A, B)


CONDITIONS = {
    "definite": lambda A, B: definite(B),
    "semidefinite": symmetric(lambda A, B: classify(B).startswith("positive")),
    "positive_entries": symmetric(lambda A, B: min(B) > 0),
    "positive_diagonal": symmetric(lambda A, B: min(B.diagonal()) > 0),
    "positive_determinant": symmetric(lambda A, B: B.det() > 0),
    "positive_trace_and_determinant": symmetric(lambda A, B: B.det() > 0 and B.trace() > 0),
    "invertible": symmetric(lambda A, B: B.det() != 0),
    "nonzero_entries": symmetric(lambda A, B: all(B)),
    "independent_columns": lambda A, B: (B.T * B).det() != 0,
    "independent_rows": lambda A, B: (B * B.T).det() != 0,
    "nonzero_columns": lambda A, B: all((B.T * B).diagonal()),
    "above": lambda A, B: definite(B - A),
    "entries_above": symmetric(lambda A, B: min(B - A) > 0),
    "any": lambda A, B: True,
}
FORMULAS = {
    "B": lambda A, B, c: B,
    "sum": lambda A, B, c: A + B,
    "difference": lambda A, B, c: A - B,
    "multiple": lambda A, B, c: c * B,
    "gram": lambda A, B, c: B.T * B,
    "outer_gram": lambda A, B, c: B * B.T,
    "inverse": lambda A, B, c: B.inv(),
    "square": lambda A, B, c: B * B,
    "congruence": lambda A, B, c: B.T * A * B,
    "product": lambda A, B, c: A * B + B * A,
}
IRREGULAR = {
    "shifted_gram": ("any", lambda A, B, c: B.T * B + c * eye(2)),
    "order_from_entries": ("entries_above", lambda A, B, c: B - A),
    "order_of_multiple": ("above", lambda A, B, c: c * B - A),
    "order_of_inverses": ("above", lambda A, B, c: A.inv() - B.inv()),
    "order_of_squares": ("above", lambda A, B, c: B * B - A * A),
}
THIN, RANK_ONE = diag(500, Rational(1, 50)), Matrix([[3, 1], [1, Rational(1, 3)]])
COUNTEREXAMPLES = {
    "positive_entries": lambda A: RANK_ONE,
    "positive_diagonal": lambda A: Matrix([[2, -3], [-3, 1]]),
    "positive_determinant": lambda A: diag(-2, -3),
    "sum_with_positive_entries": lambda A: Matrix([[2, 50], [50, 3]]),
    "sum_with_positive_determinant": lambda A: -A,
    "difference_with_definite": lambda A: A,
    "multiple_of_semidefinite": lambda A: RANK_ONE,
    "gram_of_nonzero_columns": lambda A: Matrix([1, 2, 5]) * Matrix([[2, Rational(-3, 7)]]),
    "outer_gram_of_independent_columns": lambda A: Matrix([[1, 2], [3, 4], [5, Rational(1, 3)]]),
    "inverse_of_positive_determinant": lambda A: diag(-2, -3),
    "order_from_entries": lambda A: A + ones(2),
    "order_of_squares": lambda A: A + THIN,
    "square_of_nonzero_entries": lambda A: -RANK_ONE,
    "congruence_by_nonzero_columns": lambda A: RANK_ONE / 7,
    "product_with_definite": lambda A: THIN,
}


def read(given):
    """The claim's name, A, B, the test of a general claim's condition, and M for any B."""
    name, c = given.get("claim", "order"), Rational(given.get("c", 1))
    A, B = (matrix(given[key]) if key in given else None for key in "AB")
    if name in ("order", "sum"):
        return name, A, B, None, lambda B: A + B if name == "sum" else A - B
    if name in FORMULAS:
        return name, A, A, None, lambda B: FORMULAS[name](None, B, c)
    if name in IRREGULAR:
        condition, formula = IRREGULAR[name]
    else:
        first, _, condition = (
            name.replace("_with_", "_of_").replace("_by_", "_of_").rpartition("_of_")
        )
        formula = FORMULAS[first or "B"]
    return name, A, B, lambda B: CONDITIONS[condition](A, B), lambda B: formula(A, B, c)


def solve(given):
    name, A, B, allows, M = read(given)
    if allows is None:
        counterexample = witness(M(B))
    elif (counterexample := COUNTEREXAMPLES.get(name, lambda A: None)(A)) is not None:
        assert allows(counterexample) and not definite(M(counterexample))
    return {
        "matrix": M(B),
        "minors": minors(M(B)),
        "holds": counterexample is None,
        "counterexample": counterexample,
    }


def candidates(given, rng):
    """(an answer, whether it is a counterexample)"""
    name, _, B, allows, M = read(given)
    if allows is None:
        yield from other_vectors(M(B), rng)
        return
    yield None, name not in COUNTEREXAMPLES
    drawn = Matrix(*B.shape, lambda i, j: rng.randint(-3, 4))
    for trial in (B, zeros(*B.shape), drawn + drawn.T if drawn.is_square else drawn):
        yield trial, bool(allows(trial) and not definite(M(trial)))


def alternatives(given, rng):
    return ({"counterexample": x} for x, valid in candidates(given, rng) if valid)


def impostors(given, rng):
    return ({"counterexample": x} for x, valid in candidates(given, rng) if not valid)
