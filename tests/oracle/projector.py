from sympy import Matrix, Rational, eye

from tests.oracle.basis import other_basis, wrong_bases

SETTINGS = [{}, {"difficulty": "easy"}, {}, {"difficulty": "hard"}]
MANY = {"range", "complement"}
KINDS = ("orthogonal", "oblique", "neither")


def matrices(given):
    P = Matrix(given["P"]).applyfunc(Rational)
    return {"range": P, "complement": eye(P.rows) - P}


def kind(P):
    return "neither" if P * P != P else "orthogonal" if P == P.T else "oblique"


def solve(given):
    both = matrices(given)
    bases = {name: M.columnspace() for name, M in both.items()}
    return {"kind": kind(both["range"]), "rank": len(bases["range"]), **bases}


def alternatives(given, rng):
    yield {name: other_basis(M.columnspace(), rng) for name, M in matrices(given).items()}


def impostors(given, rng):
    both = matrices(given)
    yield from ({"kind": other} for other in KINDS if other != kind(both["range"]))
    name = rng.choice(sorted(both))
    for wrong in wrong_bases(both[name].columnspace(), both[name].T.nullspace()):
        yield {name: wrong}
