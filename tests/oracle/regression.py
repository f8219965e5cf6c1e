from sympy import Matrix, Pow, Rational, S, ones

STORIES = ("line", "advertising", "housing", "admissions", "weather", "stocks")
SETTINGS = [
    *({"story": story, "difficulty": level} for story in STORIES for level in ("normal", "hard")),
    {"difficulty": "easy"},
    *({"story": story, "difficulty": "computer", "rows": 14} for story in ("housing", "stocks")),
]
MANY = set()


def solve(given):
    table = Matrix(given.get("t") or given["features"]).applyfunc(Rational)
    y, at = (Matrix(given[name]).applyfunc(Rational) for name in ("y", "at"))
    if given.get("intercept", True):
        table, at = ones(table.rows, 1).row_join(table), ones(1, 1).col_join(at)
    weights = (table.T * table).solve(table.T * y)
    residual = table * weights - y
    return {
        "design": table.tolist(),
        "weights": weights,
        "prediction": at.dot(weights),
        # Evaluating the root would factorise its radicand.
        "rms": Pow(residual.dot(residual) / table.rows, S.Half, evaluate=False),
    }
