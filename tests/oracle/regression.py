from sympy import Matrix, Pow, Rational, S, ones, sympify

STORIES = ("line", "advertising", "housing", "admissions", "weather", "stocks")
SETTINGS = [
    *({"story": story, "difficulty": level} for story in STORIES for level in ("normal", "hard")),
    {"difficulty": "easy"},
    *({"model": model} for model in ([1, "t", "t^2"], ["t"], ["t^2", 1], [1, "t1", "t2", "t1*t2"])),
    {"model": ["t", "t^2"], "intercept": True, "difficulty": "hard"},
    {"model": [1, "t", "t^2", "t^3"], "difficulty": "computer", "rows": 14},
    {"intercept": False},
    *({"story": story, "difficulty": "computer", "rows": 14} for story in ("housing", "stocks")),
]
MANY = set()


def solve(given):
    table = Matrix(given.get("t") or given["features"]).applyfunc(Rational)
    y, at = (Matrix(given[name]).applyfunc(Rational) for name in ("y", "at"))
    if "model" in given:
        terms = [sympify(term) for term in given["model"]]

        def values(row):
            point = {"t": row[0]} | {f"t{index}": entry for index, entry in enumerate(row, 1)}
            return [term.subs(point) for term in terms]

        table, at = Matrix([values(row) for row in table.tolist()]), Matrix(values(list(at)))
    elif given.get("intercept", True):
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
