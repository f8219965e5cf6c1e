"""Conditions that instructors write, with true answers built in exact arithmetic, in any units.

Each case gives the condition, its data, a true answer and wrong ones. A wrong one misses some
equation by far more than the tolerance of all its terms, or is degenerate by construction.
"""

from fractions import Fraction
from random import Random

import numpy as np

CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def exact(rows):
    return np.frompyfunc(Fraction, 1, 1)(np.array(rows, dtype=object))


class Maker(Random):
    def __init__(self, seed, spread):
        super().__init__(seed)
        self.spread = spread

    def unit(self):
        return Fraction(10) ** self.randint(-self.spread, self.spread)

    def units(self, n=3):
        return np.array([self.unit() for _ in range(n)])

    def factor(self):
        return self.unit() * Fraction(self.choice((-1, 1)) * self.randint(300, 999), 317)

    def factors(self, n=3):
        return np.array([self.factor() for _ in range(n)])

    def pair(self):
        """A matrix and its inverse, well conditioned, and neither with a zero."""
        while True:
            M = np.reshape(self.choices((-3, -2, -1, 1, 2, 3), k=9), (3, 3))
            adjugate = np.cross(M[[1, 2, 0]], M[[2, 0, 1]]).T
            if adjugate.all() and np.linalg.cond(M) < 5:
                return exact(M.tolist()), exact(adjugate.tolist()) / int(M[0] @ adjugate[:, 0])

    def scaled_pair(self):
        (M, W), rows, cols = self.pair(), self.units(), self.factors()
        return rows[:, None] * M * cols, W / rows / cols[:, None]

    def rotation(self):
        v = exact(self.sample((2, 4, 5, -7), 3))
        return exact(np.eye(3, dtype=int).tolist()) - 2 * np.outer(v, v) / (v @ v)

    def spoilt(self, answer):
        """With one entry that is not tiny off by a third."""
        wrong = np.array(answer)
        places = np.flatnonzero(abs(wrong) > 0)
        wrong.flat[self.choice(places.tolist())] *= Fraction(4, 3)
        return wrong


@case
def null_vector(m):
    M, W = m.scaled_pair()
    z = W[:, 2] * m.factor()
    nonzero = m.choice(("z != 0", "norm(z) > 0", "not z == 0", "any(abs(z) > 0)", "z @ z != 0"))
    return f"A @ z == 0 and {nonzero}", {"A": M[:2]}, z, [m.spoilt(z), 0 * z]


@case
def small_residual(m):
    (M, _), x = m.pair(), m.factors()
    A = m.units()[:, None] * M / x
    size = m.choice(("norm(R)", "max(abs(R))", "norm(R)**2", "sum(abs(R))", "abs(R)"))
    condition = m.choice(("S == 0", "0 == S", "S < 1e-12", "S <= 1e-12", "1e-12 > S"))
    condition = condition.replace("S", size.replace("R", "A @ z - b"))
    return condition, {"A": A, "b": A @ x}, x, [m.spoilt(x)]


@case
def unit_normal(m):
    Q = m.rotation()
    A = m.factors(2)[:, None] * Q[:2]
    return "A @ z == 0 and norm(z) == 1", {"A": A}, -Q[2], [m.spoilt(Q[2]), Q[2] * 1.01, 0 * Q[2]]


@case
def eigenvector(m):
    (M, W), roots = m.scaled_pair(), exact([0, 2, -3]) * m.unit()
    z = M[:, 1]
    condition = m.choice(("A @ z == t * z and z != 0", "rank(column_stack([z, A @ z])) == 1"))
    return condition, {"A": M * roots @ W, "t": roots[1]}, z, [m.spoilt(z), 0 * z]


@case
def eigenbasis(m):
    (M, W), roots = m.scaled_pair(), exact([2, 2, -3]) * m.unit()
    twice = np.column_stack([M[:, 0], M[:, 0] * m.factor(), M[:, 2]])
    invertible = m.choice(("det(z) != 0", "rank(z) == 3", "not rank(z) < 3", "abs(det(z)) > 0"))
    data = {"A": M * roots @ W, "D": np.diag(roots) + Fraction(0)}
    return f"A @ z == z @ D and {invertible}", data, M, [m.spoilt(M), twice, M * [1, 0, 1]]


@case
def left_inverse(m):
    M, W = m.scaled_pair()
    return "z @ A == eye(2)", {"A": M[:, :2]}, W[:2], [m.spoilt(W[:2]), 0 * W[:2]]


@case
def another_solution(m):
    M, W = m.pair()
    shortest = m.factor() * M[0]
    data = {"A": M[:1], "b": M[:1] @ shortest}
    other = shortest + W[:, 1] * shortest[0]
    return "A @ z == b and z != lstsq(A, b)", data, other, [shortest]


@case
def singular(m):
    M, _ = m.pair()
    units = np.outer(m.factors(), m.factors())
    flat = np.array([M[0], M[1], M[0] + 4 * M[1]])
    condition = m.choice(("det(z) == 0 and z != 0", "rank(z) == 2", "not rank(z) == 3 and z != 0"))
    wrong = [M * units] if abs(M * units).min() > 0.001 else []  # a speck may stand for 0
    return condition, {}, flat * units, [*wrong, 0 * M]


@case
def invertible(m):
    M, _ = m.pair()
    units = np.outer(m.factors(), m.factors())
    flat = np.array([M[0], M[1], M[0] + 4 * M[1]])
    condition = m.choice(("det(z) != 0", "rank(z) == 3", "not det(z) == 0", "rank(z) > 2"))
    return condition, {}, M * units, [flat * units, np.outer(M[0], M[1]) * units, 0 * M]


@case
def barely_invertible(m):
    n = m.randint(30, 900)
    condition = m.choice(("det(z) != 0", "rank(z) == 2", "det(z) > 0", "z @ [1, -1] != 0"))
    return condition, {}, exact([[n, n + 1], [n - 1, n]]), [exact([[n, n], [n - 1, n - 1]])]


@case
def definite(m):
    (M, _), units = m.pair(), m.factors()
    forms = {
        "positive_definite": [1, 1, 1],
        "positive_semidefinite": [1, 1, 0],
        "indefinite": [1, -1, 1],
        "negative_semidefinite": [-1, 0, 0],
    }
    forms = {name: M * signs @ M.T * np.outer(units, units) for name, signs in forms.items()}
    name = m.choice(list(forms))
    true = forms.pop(name)
    wrong = [each for each in forms.values() if abs(each).min() > 0.001 or "semi" not in name]
    return f"z == z.T and definiteness(z) == '{name}'", {}, true, wrong


@case
def spectrum(m):
    roots = exact(m.choice(([1, 1, 4], [-1, 2, 5], [0, 0, 3]))) * abs(m.factor())
    M, W = m.choice((m.pair(), [m.rotation()] * 2))
    wrong = M * (roots * [1, 1, Fraction(3, 2)]) @ W
    tiny = abs(wrong).min() < 0.001
    return "eigenvalues(z) == t", {"t": roots}, M * roots @ W, [] if tiny else [wrong]


@case
def no_negative_eigenvalue(m):
    Q, size = m.rotation(), 10 * abs(m.factor()) + 1
    condition = m.choice(("eigenvalues(z) >= 0", "not min(eigenvalues(z)) < 0"))
    true, wrong = (Q * roots @ Q * size for roots in ([0, 0, 3], [-1, 0, 3]))
    return f"z == z.T and {condition}", {}, true, [wrong]


@case
def idempotent(m):
    M, W = m.scaled_pair()
    P = M[:, :2] @ W[:2]
    return "z @ z == z and z != 0 and z != eye(3)", {}, P, [P * 2, 0 * P, M @ W]


@case
def nilpotent(m):
    M, W = m.scaled_pair()
    N, P = np.outer(M[:, 0], W[1]), np.outer(M[:, 0], W[0])
    return "z @ z == 0 and z != 0", {}, N, [0 * N, P * 1000]


@case
def cholesky(m):
    L = m.factors()[:, None] * np.tril(m.pair()[0]) + Fraction(0)
    L = L * np.sign(L.diagonal())
    condition = "z @ z.T == S and z == tril(z) and diag(z) > 0"
    return condition, {"S": L @ L.T}, L, [m.spoilt(L), -L]


@case
def orthogonal_factor(m):
    Q = m.rotation()
    A = Q @ np.triu(m.pair()[0]) * m.factors()
    condition = "z.T @ z == eye(3) and z.T @ A == triu(z.T @ A)"
    return condition, {"A": A}, Q * [1, -1, 1], [m.spoilt(Q), Q[:, ::-1]]


@case
def lower_factor(m):
    M, rows = m.pair()[0], m.factors()
    L = np.tril(M) / M.diagonal() * rows[:, None] / rows
    A = L @ (rows[:, None] * np.triu(m.pair()[0]) * m.factors())
    condition = "z == tril(z) and diag(z) == 1 and solve(z, A) == triu(solve(z, A))"
    return condition, {"A": A}, L, [m.spoilt(L)]


@case
def two_null_vectors(m):
    M, W = m.scaled_pair()
    twice = np.column_stack([W[:, 1], W[:, 1] * m.factor()])
    return "A @ z == 0 and rank(z) == 2", {"A": M[:1]}, W[:, 1:], [twice, W[:, :2], twice * [1, 0]]


@case
def outside_a_span(m):
    M, _ = m.scaled_pair()
    inside = M[:, :2] @ (np.array([m.randint(1, 9), 1]) / M[0, :2]) * m.factor()
    return "rank(column_stack([A, z])) == 3", {"A": M[:, :2]}, M[:, 2], [inside, 0 * inside]


@case
def negative_direction(m):
    (M, W), units = m.pair(), m.factors()
    M, W = units[:, None] * M * m.factor(), W / units
    condition = m.choice(("z @ S @ z < 0", "not z @ S @ z >= 0"))
    wrong = [M[:, 0]] if abs(M[:, 0]).min() > 0.001 else []
    return condition, {"S": W.T * [1, -1, 1] @ W}, M[:, 1], [*wrong, 0 * M[:, 0]]


@case
def on_the_edge(m):
    t = m.factor()
    condition = m.choice(("z <= t", "not z > t", "z < t or z == t", "not any([z, z] > t)"))
    return condition, {"t": t}, t, [t + abs(t) / 20 + Fraction(1, 300)]


@case
def no_eigenvalue(m):
    roots = m.factors()
    condition = m.choice(("not (z in eigenvalues(A))", "det(A - z * eye(3)) != 0"))
    return condition, {"A": np.diag(roots) + Fraction(0)}, 2 * max(abs(roots)), [roots[0]]


@case
def not_commuting(m):
    M, W = m.scaled_pair()
    A, B = M * [1, 2, 4] @ W, M * [3, -1, 2] @ W * m.factor()
    return "A @ z != z @ A", {"A": A}, np.outer(M[:, 0], W[2]), [B, 0 * B]


def typed(answer, digits):
    return np.vectorize(lambda entry: float(f"{float(entry):.{digits}g}"))(answer)[()]


def trials(name, seed, spread):
    """The condition, its data, a typed answer, and whether that is right."""
    condition, data, true, wrong = CASES[name](Maker(seed, spread))
    for digits in (17, 4):
        yield condition, data, typed(true, digits), True
        yield from ((condition, data, typed(each, digits), False) for each in wrong)
