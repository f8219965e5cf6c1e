from functools import lru_cache

from sympy import Matrix, Rational, sqrt

EVERY_PART = ["dimension", "independent", "dependence", "basis", "orthogonal", "orthonormal"]
SETTINGS = [
    {},
    {"form": "equations"},
    {"ask": EVERY_PART},
    {"form": "equations", "ask": EVERY_PART},
    {"difficulty": "easy", "ask": EVERY_PART},
    {"difficulty": "hard"},
    {"form": "equations", "space": 3, "rank": 3, "ask": EVERY_PART},
    {"space": 4, "vectors": 3, "rank": 3, "ask": ["orthogonal"]},
    {"difficulty": "computer", "space": 5, "vectors": 3, "rank": 2, "ask": EVERY_PART},
]
MANY = {"dependence", "basis", "orthogonal", "orthonormal"}


def orthogonal(vectors):
    frame = []
    for vector in vectors:
        for earlier in frame:
            vector = vector - earlier * earlier.dot(vector) / earlier.dot(earlier)
        frame.append(vector)
    return frame


def orthonormal(vectors):
    return [vector / sqrt(vector.dot(vector)) for vector in orthogonal(vectors)]


@lru_cache(maxsize=1)
def _solved(name, rows):
    """A basis, the vectors orthogonal to it, and the relations among the given vectors."""
    M = Matrix(rows).applyfunc(Rational)
    if name == "A":
        return M.columnspace(), M.T.nullspace(), M.nullspace()
    return M.nullspace(), M.T.columnspace(), M.T.nullspace()


def solved(given):
    ((name, rows),) = given.items()
    return _solved(name, tuple(map(tuple, rows)))


def solve(given):
    basis, _, relations = solved(given)
    return {
        "dimension": len(basis),
        "independent": not relations,
        "dependence": relations[0] if relations else None,
        "basis": basis,
        "orthogonal": orthogonal(basis),
        "orthonormal": orthonormal(basis),
    }


def other_basis(basis, rng):
    sizes = [Rational(size, 7) for size in (-2, 10, 5000)]
    return [v / max(abs(v)) * rng.choice(sizes) for v in orthogonal(basis[::-1])]


def wrong_bases(basis, normals):
    first, *rest = basis
    yield [first * 0, *rest]
    yield [*basis, sum(rest, first) * 2]
    for normal in normals[:1]:
        yield [first / max(abs(first)) + normal / max(abs(normal)) / 20, *rest]
    if rest:
        yield rest
        yield [(rest[0] / max(abs(rest[0])) / 3).evalf(4), *rest]


def alternatives(given, rng):
    basis, _, relations = solved(given)
    yield {"basis": other_basis(basis, rng), "orthonormal": orthonormal(basis[::-1])}
    yield {"orthogonal": other_basis(basis, rng)}
    if relations:
        yield {"dependence": relations[-1] * Rational(-3, 7)}


def impostors(given, rng):
    basis, normals, relations = solved(given)
    if not basis:
        yield from ({name: normals[:1]} for name in ("basis", "orthogonal", "orthonormal"))
        return
    for wrong in wrong_bases(basis, normals):
        yield {"basis": wrong}
    for wrong in wrong_bases(orthogonal(basis), normals):
        yield {"orthogonal": wrong}
    first, *rest = orthonormal(basis)
    yield {"orthonormal": [first * Rational(101, 100), *rest]}
    if rest:
        slanted = [first.evalf() + rest[0].evalf() / 100, *rest]
        yield from ({name: slanted} for name in ("orthogonal", "orthonormal"))
    count = len(given["A"][0] if "A" in given else given["C"])
    yield {"dependence": [0] * count}
    yield {"dependence": None if relations else [1] * count}
